//! Source text, made fit for a label.

use textwrap::core::{Word, break_words};
use textwrap::wrap_algorithms::wrap_first_fit;

use crate::model::{Stmt, StmtKind};
use crate::source::{Sources, Span};

/// Whether a line may break at the space between these two texts.
type Joint = fn(&str, &str) -> bool;

/// From the loosest to the tightest.
const JOINTS: &[Joint] = &[
    |before, after| {
        let is_setting = before.ends_with(',') && after.split(' ').nth(1) == Some("=");
        let starts = ["if ", "until ", "{ ", "else ", "-> "];
        is_setting || before.ends_with(';') || starts.iter().any(|word| after.starts_with(word))
    },
    |_, after| after.starts_with("|| "),
    |_, after| after.starts_with("&& "),
    |before, after| !before.ends_with('{') && !after.starts_with('}'),
];

/// Only a word longer than this is broken.
const LONGEST_WORD: usize = 60;

/// The text under a span, on one line and without its comments.
pub fn as_written(sources: &Sources, span: Span) -> String {
    let mut kept = String::new();
    let mut depth = 0_usize;
    let mut rest = sources.text(span);
    while let Some(next) = rest.chars().next() {
        let length = if rest.starts_with("/*") {
            depth += 1;
            2
        } else if depth > 0 && rest.starts_with("*/") {
            depth -= 1;
            kept.push(' ');
            2
        } else if depth == 0 && rest.starts_with("//") {
            rest.find('\n').unwrap_or(rest.len())
        } else {
            kept.extend((depth == 0).then_some(next));
            next.len_utf8()
        };
        rest = &rest[length..];
    }
    one_line(&kept)
}

/// Each statement of a block on one line. Those inside an `if` get the `;` that a line break was.
pub fn statements(sources: &Sources, block: &[Stmt]) -> Vec<String> {
    let statement = |stmt: &Stmt| {
        let StmtKind::If(condition, then, otherwise) = &stmt.kind else {
            return as_written(sources, stmt.span);
        };
        let inner = |block| statements(sources, block).join("; ");
        let start = format!(
            "if {} {{ {} }}",
            as_written(sources, condition.span),
            inner(then)
        );
        match &otherwise[..] {
            [] => start,
            [only] if matches!(only.kind, StmtKind::If(..)) => {
                format!("{start} else {}", inner(otherwise))
            }
            _ => format!("{start} else {{ {} }}", inner(otherwise)),
        }
    };
    block.iter().map(statement).collect()
}

/// Single spaces in place of white space and of what XML cannot hold.
pub fn one_line(text: &str) -> String {
    let is_gap = |c: char| c.is_whitespace() || c.is_control() || "\u{fffe}\u{ffff}".contains(c);
    let words: Vec<&str> = text.split(is_gap).filter(|word| !word.is_empty()).collect();
    words.join(" ")
}

/// Breaks text into lines of about `width` characters, between clauses if it can.
pub fn wrap(text: &str, width: usize) -> Vec<String> {
    let pieces = break_words(clauses(text, width, JOINTS), LONGEST_WORD.max(width));
    let join = |line: &[Word]| {
        let parts = line.iter().flat_map(|piece| [piece.word, piece.whitespace]);
        parts.collect::<String>().trim_end().to_owned()
    };
    wrap_first_fit(&pieces, &[width as f64])
        .into_iter()
        .map(join)
        .collect()
}

/// Cuts text at its loosest joints, and at tighter ones only in the pieces that are still too wide.
fn clauses<'a>(text: &'a str, width: usize, joints: &[Joint]) -> Vec<Word<'a>> {
    let is_wide = text.trim_end().chars().count() > width;
    let Some((is_joint, tighter)) = joints.split_first().filter(|_| is_wide) else {
        return vec![Word::from(text)];
    };
    let spaces = text.match_indices(' ').map(|(at, _)| at);
    let inner = spaces
        .filter(|&at| is_joint(&text[..at], &text[at + 1..]))
        .map(|at| at + 1);
    let cuts: Vec<usize> = [0].into_iter().chain(inner).chain([text.len()]).collect();
    let pieces = cuts.windows(2).map(|cut| &text[cut[0]..cut[1]]);
    pieces
        .flat_map(|piece| clauses(piece, width, tighter))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::{as_written, wrap};
    use crate::source::{Sources, Span};

    #[test]
    fn comments_and_line_breaks_become_one_space() {
        let text = "a // b /* c\n  && d/* e /* f */ // g */>\t1 / 2";
        let mut sources = Sources::default();
        let (file, start, end) = (sources.add("a.fsm", text), 0, text.len());
        let written = as_written(&sources, Span { file, start, end });
        assert_eq!(written, "a && d > 1 / 2");
    }

    #[test]
    fn lines_break_between_clauses_then_words_then_letters() {
        let lines = |text| wrap(text, 12);
        assert_eq!(lines("on hit if a > 10"), ["on hit", "if a > 10"]);
        assert_eq!(lines("when distance > 10"), ["when", "distance >", "10"]);
        assert_eq!(lines("a_name_that_is_wide"), ["a_name_that_is_wide"]);
        assert_eq!(wrap(&"é".repeat(61), 12), ["é".repeat(60), "é".to_owned()]);
    }
}
