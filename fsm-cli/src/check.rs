//! `fsm check`.

use std::path::PathBuf;

use fsm_dsl::checks::Effort;
use fsm_dsl::diagnostic::Diagnostic;
use fsm_dsl::render::{Style, render};
use fsm_dsl::source::{Sources, Span};
use serde_json::{Value, json};

use crate::console::{self, counted};
use crate::outcome::{Failure, Outcome};
use crate::project::Project;

/// Find mistakes and design bugs: every check that `fsm!` makes
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fsm check grunt.fsm
  fsm check enemies/ --deny-warnings
  fsm check enemies/ --thorough --deny-warnings
  fsm check enemies/ --format json")]
pub struct Args {
    /// Files, and folders to search for .fsm files
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Fail on warnings too
    #[arg(long)]
    deny_warnings: bool,
    /// Work up to 50 times as long as a build does, to decide what it leaves unproved
    #[arg(long)]
    thorough: bool,
    /// How to show what is found
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    /// For people, on standard error
    Text,
    /// One object to a line, on standard output
    Json,
}

/// Runs the command.
pub fn run(args: &Args) -> Outcome {
    let effort = match args.thorough {
        true => Effort::Thorough,
        false => Effort::Usual,
    };
    let project = Project::load(&args.paths)?.checked(effort);
    let (mut errors, mut warnings) = (0, 0);
    for (found, sources) in project.diagnostics() {
        match args.format {
            Format::Text => console::report(found, sources),
            Format::Json => console::print(format!("{}\n", to_json(found, sources)))?,
        }
        errors += usize::from(found.is_error());
        warnings += usize::from(!found.is_error());
    }
    if args.format == Format::Text {
        let files = project.compilations.iter().map(|unit| unit.roots.len());
        console::say(&format!(
            "checked {}: {}, {}",
            counted(files.sum(), "file"),
            counted(errors, "error"),
            counted(warnings, "warning")
        ));
    }
    if errors > 0 || (args.deny_warnings && warnings > 0) {
        return Err(Failure::Reported);
    }
    Ok(())
}

/// A diagnostic as `--format json` prints it.
pub fn to_json(found: &Diagnostic, sources: &Sources) -> Value {
    let place = |span: Span, text: &str| {
        let file = &sources[span.file];
        let (start, end) = (file.position(span.start), file.position(span.end));
        json!({
            "file": file.path.to_string_lossy(),
            "line": start.line,
            "column": start.column,
            "end_line": end.line,
            "end_column": end.column,
            "text": text,
        })
    };
    let related = found.related.iter();
    let fix = found.fix.as_ref().map(|fix| {
        let edits = fix.edits.iter().map(|(span, text)| place(*span, text));
        json!({ "title": fix.title, "edits": edits.collect::<Value>() })
    });
    json!({
        "level": found.code.level().name(),
        "code": found.code.name(),
        "title": found.title,
        "place": place(found.primary.span, &found.primary.text),
        "related": related.map(|label| place(label.span, &label.text)).collect::<Value>(),
        "notes": found.notes,
        "help": found.help,
        "evidence": found.evidence,
        "machine": found.machine,
        "fix": fix,
        "rendered": render(found, sources, Style::Plain),
    })
}
