//! What the tests of the checks share.

use fsm_dsl::diagnostic::Diagnostic;
use fsm_dsl::interpret::{Happening, Player};
use fsm_dsl::model::{Command, Machine, NodeId, NodeKind, Script};
use fsm_dsl::program::Program;
use fsm_dsl::render::{Style, render_all};
use fsm_dsl::{Compilation, compile_script};

pub fn shown(compilation: &Compilation) -> String {
    render_all(&compilation.diagnostics, &compilation.sources, Style::Plain)
}

/// The program of the text's one concrete machine.
pub fn program_of(compilation: &Compilation) -> Option<&Program> {
    compilation
        .root_programs()
        .next()
        .map(|(_, program)| &**program)
}

/// Whether a state is a child of a `one_way` region.
pub fn is_one_way(machine: &Machine, state: NodeId) -> bool {
    let parent = machine.nodes[state]
        .parent
        .filter(|_| machine.nodes[state].is_shown());
    parent.is_some_and(|parent| machine.nodes[parent].kind == NodeKind::Region { one_way: true })
}

/// Reads a script as `fsm run` does.
pub fn script(compilation: &Compilation, text: &str) -> Script {
    let machine = &program_of(compilation).unwrap().machine;
    let read = compile_script(machine, &mut compilation.sources.clone(), "script", text);
    read.unwrap_or_else(|errors| panic!("{errors:?} in\n{text}"))
}

/// Runs a finding's evidence, every `expect` of which must hold.
pub fn replay<'a>(
    compilation: &'a Compilation,
    finding: &Diagnostic,
    observe: &mut dyn FnMut(&Command, Happening),
) -> Player<'a> {
    let script = script(compilation, finding.evidence.as_ref().expect("a script"));
    let mut player = Player::new(program_of(compilation).unwrap(), script.seed);
    for command in &script.commands {
        let outcome = player.run(command, &mut |happening| observe(command, happening));
        assert!(outcome.is_ok(), "{outcome:?} in\n{}", shown(compilation));
    }
    player
}

/// The text with a finding's fix applied.
pub fn fixed(text: &str, finding: &Diagnostic) -> Option<String> {
    let (mut text, mut edits) = (text.to_owned(), finding.fix.clone()?.edits);
    edits.sort();
    for (span, new) in edits.iter().rev() {
        text.replace_range(span.range(), new);
    }
    Some(text)
}
