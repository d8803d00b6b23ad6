//! Source text, made fit for a label.

use fsm_dsl_ir::model::{Expr, ExprKind};
use fsm_dsl_ir::source::Sources;

/// Whether a line may break at the space between these two texts.
type Joint = fn(&str, &str) -> bool;

/// From the loosest to the tightest.
const JOINTS: &[Joint] = &[
    |_, after| after.starts_with("else "),
    |before, _| before.ends_with(';'),
    |before, after| {
        let is_setting = before.ends_with(',') && after.split(' ').nth(1) == Some("=");
        let starts = ["if ", "until ", "{ ", "-> "];
        let follows_else = before.ends_with("else");
        is_setting || (!follows_else && starts.iter().any(|word| after.starts_with(word)))
    },
    |_, after| after.starts_with("|| "),
    |_, after| after.starts_with("&& "),
    |before, after| !before.ends_with('{') && !after.starts_with('}'),
];

/// Only a word longer than this is broken.
const LONGEST_WORD: usize = 60;

/// One level of nesting, in spaces that no renderer drops.
pub const INDENT: &str = "\u{a0}\u{a0}\u{a0}";

/// A node's `pause while`. Several are given as one.
pub fn pause_text(sources: &Sources, condition: &Expr) -> String {
    let parts = match &condition.kind {
        // What joins several has the place of the first.
        ExprKind::Any(parts) if parts[0].span == condition.span => parts,
        _ => std::slice::from_ref(condition),
    };
    let parts = Vec::from_iter(parts.iter().map(|part| sources.one_line(part.span)));
    format!("pause while {}", parts.join(" || "))
}

/// Single spaces in place of white space and of what XML cannot hold.
pub fn one_line(text: &str) -> String {
    let is_gap = |c: char| c.is_whitespace() || c.is_control() || "\u{fffe}\u{ffff}".contains(c);
    let words: Vec<&str> = text.split(is_gap).filter(|word| !word.is_empty()).collect();
    words.join(" ")
}

/// Breaks prose into lines of about `width` characters. Its `if` and `;` begin no new line.
pub fn wrap_prose(text: &str, width: usize) -> Vec<String> {
    wrap_at(text, width, &[|_, _| true])
}

/// Breaks code into lines of about `width` characters, between clauses if it can.
pub fn wrap(text: &str, width: usize) -> Vec<String> {
    wrap_at(text, width, JOINTS)
}

/// Wraps text among other lines, where the rest of it would look like a line of its own unmarked.
pub fn hanging(text: &str, width: usize) -> Vec<String> {
    let mut lines = wrap(text, width);
    (lines.iter_mut().skip(1)).for_each(|line| line.insert_str(0, "… "));
    lines
}

/// Whether a line has at most `width` characters.
pub fn fits(line: &str, width: usize) -> bool {
    line.chars().nth(width).is_none()
}

/// Fills lines with the pieces between the loosest joints. One that is too wide gets lines of its
/// own, broken at tighter ones.
fn wrap_at(text: &str, width: usize, joints: &[Joint]) -> Vec<String> {
    let Some((is_joint, tighter)) = joints.split_first() else {
        let letters = Vec::from_iter(text.chars());
        return letters
            .chunks(LONGEST_WORD)
            .map(String::from_iter)
            .collect();
    };
    let fits = |line: &str| fits(line, width);
    let spaces = text.match_indices(' ').map(|(at, _)| at);
    let cuts = spaces.filter(|&at| is_joint(&text[..at], &text[at + 1..]));
    let mut lines = Vec::<String>::new();
    let (mut start, mut is_open) = (0, false);
    for end in cuts.chain([text.len()]) {
        let piece = &text[start..end];
        start = end + 1;
        match lines.last_mut() {
            Some(line) if is_open && fits(&format!("{line} {piece}")) => line.extend([" ", piece]),
            _ if fits(piece) => lines.push(piece.to_owned()),
            _ => lines.extend(wrap_at(piece, width, tighter)),
        }
        is_open = fits(piece);
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::{wrap, wrap_prose};

    #[test]
    fn prose_fills_its_lines() {
        let lines = wrap_prose("Heals if it can, and else runs", 16);
        assert_eq!(lines, ["Heals if it can,", "and else runs"]);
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
