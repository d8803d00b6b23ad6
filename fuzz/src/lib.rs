//! What the fuzz targets share.

mod mutate;

pub use mutate::mutate;

use fsm_dsl::diagnostic::Diagnostic;
use fsm_dsl::interpret::run_script;
use fsm_dsl::model::{Command, CommandKind, Script};
use fsm_dsl::program::Program;
use fsm_dsl::render::{Style, render};
use fsm_dsl::source::Sources;

/// Rendering costs more than all else, so each input gets this many renderings.
const RENDERED: usize = 3;

/// A longer `wait` is within the language's limit, but would look like a hang.
const TICKS: u64 = 500;

/// Panics unless each diagnostic points at whole characters and can be shown and applied.
pub fn inspect(diagnostics: &[Diagnostic], sources: &Sources) {
    for diagnostic in diagnostics {
        for label in diagnostic.related.iter().chain([&diagnostic.primary]) {
            sources.text(label.span);
        }
        let mut edits: Vec<_> = diagnostic.fix.iter().flat_map(|fix| &fix.edits).collect();
        edits.sort();
        for (span, _) in &edits {
            sources.text(*span);
        }
        let are_apart = edits
            .windows(2)
            .all(|pair| pair[0].0.end <= pair[1].0.start);
        assert!(are_apart, "the edits of {diagnostic:?} overlap");
    }
    for diagnostic in diagnostics.iter().take(RENDERED) {
        render(diagnostic, sources, Style::Plain);
    }
}

/// Cuts each `wait` and `repeat` short, so that no command takes more than `most` turns.
fn shorten(commands: &mut [Command], most: u64) {
    for command in commands {
        match &mut command.kind {
            CommandKind::Tick { count, .. } => *count = most.min(*count),
            CommandKind::Repeat { count, body } => {
                *count = most.min(*count);
                shorten(body, most / (*count).max(1));
            }
            _ => {}
        }
    }
}

/// Runs a script, cut short.
pub fn play(program: &Program, mut script: Script, sources: &Sources) {
    shorten(&mut script.commands, TICKS);
    if let Err(failure) = run_script(program, &script, &mut drop) {
        inspect(&[failure], sources);
    }
}
