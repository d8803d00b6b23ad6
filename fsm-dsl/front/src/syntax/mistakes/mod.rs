//! Turns what the grammar missed or stepped over into errors: one for each mistake.

mod junk;
mod missing;
mod slips;

use std::ops::Range;

use super::grammar::{Rule, is_mistake};
use super::parse_tree::{ParseTree, Part};
use super::report::{SyntaxErrors, with_replacement};
use super::token::{Token, TokenKind, Tokens};

/// Reports the mistakes, and notes in the parse tree what they leave in doubt.
pub(super) fn report(tokens: &Tokens<'_>, parsed: &mut ParseTree, report: &mut SyntaxErrors) {
    let list = &tokens.list[..];
    // The wake of the latest mistake. What goes wrong in it is put down to that mistake.
    let mut wake: Option<Wake> = None;
    for index in 1..parsed.parts.len() {
        let part = &parsed.parts[index];
        let parent = parsed.parts[part.parent].rule;
        let at = part.tokens.start;
        if part.rule == Rule::lone_equals {
            let error = report.error(list[at].range(), "`=` assigns, and cannot compare");
            if wake.is_none() {
                report.push(with_replacement(error, "=="));
            }
        } else if is_mistake(part.rule) {
            let is_junk = part.rule == Rule::junk;
            if is_junk && list[at].is_supplied() && list[at].is(";") {
                continue;
            }
            let begins_line = is_junk && list[at].starts_line && list[at].is_word();
            if !begins_line {
                parsed.cuts.push(at);
            }
            let is_new = wake.as_ref().is_none_or(|wake| {
                begins_line && (at > wake.end || list[at].indent <= wake.indent)
            });
            let indent = match wake {
                Some(wake) if !is_new => wake.indent,
                _ if is_junk => list[at].indent,
                _ => list[at - 1].indent,
            };
            if is_new && !report.is_full() && (is_junk || !is_blamed_already(list, at, report)) {
                let error = match is_junk {
                    true => junk::error(list, at, parent, report),
                    false => missing::error(list, at, part.rule, parent, report),
                };
                report.push(slips::mend(error, tokens, &parsed.parts, index, report));
            }
            let end = part.tokens.end;
            wake = Some(Wake { end, indent });
        } else if let (Rule::stray | Rule::stray_head, Some(wake)) = (part.rule, &mut wake) {
            wake.end = part.tokens.end;
        } else if is_list(parent)
            && let Some(Wake { end, .. }) = &mut wake
        {
            // A `pick` that is written the wrong way is so in each of its entries.
            if parent == Rule::chances && part.has_trouble && !list[at].starts_line {
                *end = part.tokens.end;
            } else if at > *end || list[at].starts_line {
                wake = None;
            } else if !is_unmistakable(part) {
                *end = part.tokens.end;
                parsed.parts[index].is_debris = true;
            }
        }
    }
    // The second reading goes by lines, and so could accept what the first would not.
    if report.is_empty() {
        report.advise(0..0, "this text can be read in two ways", AMBIGUITY_HELP);
    }
}

const AMBIGUITY_HELP: &str = "put a `;` at the end of any line whose last word is also a keyword";

struct Wake {
    /// The first token after it.
    end: usize,
    /// That of the line with the mistake.
    indent: usize,
}

/// Whether the parts of this rule each stand alone.
pub(super) fn is_list(rule: Rule) -> bool {
    matches!(
        rule,
        Rule::file
            | Rule::script_file
            | Rule::body
            | Rule::block
            | Rule::script
            | Rule::arms
            | Rule::variants
            | Rule::chances
    )
}

fn is_unmistakable(part: &Part) -> bool {
    matches!(
        part.rule,
        Rule::node | Rule::machine | Rule::variant | Rule::odds
    )
}

/// Whether the text stops here because of a mistake that has its own error.
fn is_blamed_already(tokens: &[Token<'_>], at: usize, report: &SyntaxErrors) -> bool {
    tokens[at - 1].kind == TokenKind::BadString
        || match tokens.get(at) {
            Some(token) => token.is_supplied() && !token.is(";"),
            None => report.ends_early,
        }
}

fn begins_entry(tokens: &[Token<'_>], at: usize) -> bool {
    tokens[at].starts_line || at == 0 || tokens[at - 1].is_any(&["{", "}", ";"])
}

/// For each token, whether the grammar stopped at it or stepped over it.
pub(super) fn rejected(parsed: &ParseTree, tokens: usize) -> Vec<bool> {
    let mut rejected = vec![false; tokens + 1];
    for part in &parsed.parts {
        if is_mistake(part.rule) || matches!(part.rule, Rule::stray | Rule::stray_head) {
            let Range { start, end } = part.tokens;
            rejected[start..end.max(start + 1)].fill(true);
        }
    }
    rejected
}

/// A token as a message shows it.
fn shown(token: &Token<'_>) -> String {
    const LONGEST: usize = 40;
    match (token.kind, token.text.char_indices().nth(LONGEST)) {
        (TokenKind::String | TokenKind::BadString, _) => "a string".to_owned(),
        (TokenKind::RustType, _) => "a type".to_owned(),
        (_, Some((cut, _))) => format!("`{}..`", &token.text[..cut]),
        (_, None) => format!("`{}`", token.text),
    }
}

/// What to write in place of a symbol that other languages use and this one does not.
fn advice_on_symbol(tokens: &[Token<'_>], at: usize) -> Option<&'static str> {
    let next = tokens.get(at + 1).map_or("", |next| next.text);
    let previous = at.checked_sub(1).map_or("", |at| tokens[at].text);
    Some(match (previous, tokens.get(at)?.text, next) {
        ("->", ..) => return None,
        (_, ".", _) => "there are no fields or methods, and a variant is written `Facing::Up`",
        (_, "?", _) => "there is no `?`: write `if CONDITION { a } else { b }`",
        (_, "^", _) | ("*", "*", _) => "there are no powers: write `x * x`",
        (_, "+", "+") | ("+", "+", _) => "write `+= 1`",
        (_, "*" | "/" | "%", "=") => "only `=`, `+=` and `-=` assign: write `x = x * 2`",
        ("=" | "(" | ",", "[", _) => {
            "there are no lists: a `type` carries any Rust value, and a script writes `_` for one"
        }
        (_, "[", _) => "there are no lists, and a guard is written `if CONDITION`",
        (_, "as", _) => "there are no casts: an `i32` widens to `f32` by itself",
        _ => return None,
    })
}
