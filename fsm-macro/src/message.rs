//! A diagnostic as the text of a rustc message. A full renderer would slow every game's build.

use fsm_dsl::diagnostic::{Diagnostic, Label};
use fsm_dsl::source::Sources;

/// The characters of a long line that are shown on each side of a place's start.
const REACH: usize = 100;

/// The message. `shows_primary` is false where rustc will point at the text itself.
pub fn render(diagnostic: &Diagnostic, sources: &Sources, shows_primary: bool) -> String {
    let primary = &diagnostic.primary;
    let mut lines = vec![match diagnostic.code.name() {
        // A warning's name is that of the deprecated item.
        code if diagnostic.is_error() => format!("[{code}] {}", diagnostic.title),
        _ => diagnostic.title.clone(),
    }];
    if shows_primary {
        lines.push(snippet(primary, sources, "-->", '^'));
    } else if !primary.text.is_empty() {
        lines.push(format!("= here: {}", primary.text));
    }
    let related = diagnostic.related.iter();
    lines.extend(related.map(|label| snippet(label, sources, ":::", '-')));
    lines.extend(
        diagnostic
            .notes
            .iter()
            .map(|note| format!("= note: {note}")),
    );
    lines.extend(diagnostic.help.iter().map(|help| format!("= help: {help}")));
    if let Some(script) = &diagnostic.evidence {
        lines.push("= evidence: this script shows it, under `fsm run` or in a `test`:".to_owned());
        lines.extend(script.lines().map(|line| format!("    {line}")));
    }
    lines.join("\n")
}

/// A place's `path:line:column`, and its first line with marks under it.
fn snippet(label: &Label, sources: &Sources, arrow: &str, mark: char) -> String {
    let (file, span) = (&sources[label.span.file], label.span);
    let position = sources.position(span);
    let (number, column) = (position.line, position.column);
    let place = format!("{arrow} {}:{number}:{column}", file.path.display());
    let line = file.line_range(number).unwrap_or_default();
    if line.is_empty() {
        return format!("{place} {}", label.text).trim_end().to_owned();
    }

    let before = &file.text[line.start..span.start];
    let before: String = before.chars().skip(column.saturating_sub(REACH)).collect();
    let before = before.replace('\t', "    ");
    let rest: String = file.text[span.start..line.end]
        .chars()
        .take(REACH)
        .collect();
    let width = sources
        .text(span)
        .chars()
        .take(rest.chars().count())
        .count();
    let gutter = " ".repeat(number.to_string().len());
    let indent = " ".repeat(before.chars().count());
    let marks = mark.to_string().repeat(width.max(1));
    let text = format!(
        "{place}\n{number} | {before}{rest}\n{gutter} | {indent}{marks} {}",
        label.text
    );
    text.trim_end().to_owned()
}
