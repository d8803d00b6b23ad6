//! The error for something that is missing.

use super::{advice_on_symbol, shown};
use crate::syntax::grammar::{Rule, expected};
use crate::syntax::report::SyntaxErrors;
use crate::syntax::token::Token;
use crate::syntax::words;
use fsm_dsl_ir::diagnostic::Diagnostic;

/// The error for `missing`, which belongs to `parent` and should stand before the token `at`.
pub(super) fn error(
    tokens: &[Token<'_>],
    at: usize,
    missing: Rule,
    parent: Rule,
    report: &SyntaxErrors,
) -> Diagnostic {
    let previous = &tokens[at - 1];
    let expected = match (missing, parent) {
        (Rule::no_close, Rule::arguments | Rule::fields | Rule::names) => "`,` or `)`",
        (Rule::no_expr, Rule::phrase | Rule::guard | Rule::case | Rule::arm | Rule::assume)
            if !previous.is("for") =>
        {
            "a condition"
        }
        (Rule::no_expr, Rule::period | Rule::wait | Rule::phrase) => "a duration",
        _ => expected(missing).unwrap_or("more"),
    };
    let found = tokens
        .get(at)
        .filter(|token| !token.starts_line && !token.is_supplied());
    let Some(found) = found else {
        let title = format!("expected {expected} after {}", shown(previous));
        let error = report.error(previous.end..previous.end, title);
        return with_help(error, advice(missing, parent, ""));
    };
    let wants_name = matches!(missing, Rule::no_name | Rule::no_event | Rule::no_target)
        || (missing == Rule::no_close && previous.is_any(&["(", ","]));
    let is_guard = missing == Rule::no_event && tokens.get(at + 1).is_some_and(Token::is_word);
    if wants_name && !is_guard && found.is_any(words::RESERVED) {
        let title = format!("`{}` is a reserved word, and cannot be a name", found.text);
        let help = format!("choose another name, or write `r#{}`", found.text);
        return report.error(found.range(), title).help(help);
    }
    let title = format!("expected {expected}, found {}", shown(found));
    let help = advice_on_symbol(tokens, at).or_else(|| advice(missing, parent, found.text));
    with_help(report.error(found.range(), title), help)
}

fn with_help(mut error: Diagnostic, help: Option<&str>) -> Diagnostic {
    error.help = help.map(str::to_owned);
    error
}

fn advice(missing: Rule, parent: Rule, found: &str) -> Option<&'static str> {
    Some(match (missing, parent, found) {
        (Rule::no_tail, Rule::when, "if") => "join the two conditions with `&&`",
        (Rule::no_tail, _, "when" | "&&") => "a guard is written `if CONDITION`",
        (Rule::no_tail, Rule::on, "<" | ">" | "<=" | ">=" | "==" | "!=") => {
            "`on` takes an event; a rule with only a condition begins with `when`"
        }
        (Rule::no_tail, Rule::on, "," | "||") => "write a rule for each event",
        (Rule::no_tail, _, "for") => "only a `when` rule and a latch take `for`",
        (Rule::no_tail, ..) => "a rule ends with `-> Target`, `{ statements }` or both",
        (Rule::no_arrow, Rule::otherwise, _) => {
            "an `else` must lead somewhere; what runs on every tick goes in `update { }`"
        }
        (Rule::no_target, ..) => {
            "name a state or a choice, or write `stay`, `resume`, `pick` or `best`"
        }
        (Rule::no_annotation, ..) | (Rule::no_type, Rule::variable | Rule::field, _) => {
            "the types are `bool`, `i32`, `f32`, `duration`, and any `enum` or `type`"
        }
        (Rule::no_type, ..) => "write a Rust type, such as `Option<Entity>`",
        (Rule::no_value, ..) => "a param needs the value that it has where no state sets it",
        (Rule::no_equals, Rule::definition | Rule::latch, ":") => "its type is never written",
        (Rule::no_else, ..) | (Rule::no_brace, Rule::conditional, _) => {
            "an `if` that gives a value is written `if CONDITION { a } else { b }`"
        }
        (Rule::no_while, ..) => "write `pause while CONDITION`",
        (Rule::no_brace, Rule::routine, _) => {
            "a `fn` has statements; what the game carries out is an `action`"
        }
        (Rule::no_until, ..) => "a latch is written `latch close = ON until OFF`",
        (Rule::no_close, Rule::names, ":") => "the types belong in the event's declaration",
        (Rule::no_close, Rule::arguments, ":") => "arguments go by position, without names",
        (Rule::no_colon, ..) => "each entry is written `WEIGHT: Target`",
        (Rule::no_attribute, ..) => {
            "the attributes are `#[allow(warning)]`, `#[was(OldName)]` and `#[thorough]`"
        }
        (Rule::no_brace, Rule::machine, ":" | "(") => "a base is written `extends Base`",
        (Rule::no_brace, Rule::case | Rule::branch, _) => "each branch of an `if` goes in braces",
        (Rule::no_for | Rule::no_title, ..) => "write `test \"what it shows\" for Machine { }`",
        (_, Rule::repeat, _) => "write `repeat 10 { .. }`",
        (_, Rule::rate, _) => "write the ticks in a second, as in `rate 30`",
        (Rule::no_claim, ..) => "write `assert never CONDITION` or `assert can_reach State`",
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::{Rule, expected};

    #[test]
    fn just_the_rules_for_missing_things_have_words() {
        for &rule in Rule::all_rules() {
            let is_missing = format!("{rule:?}").starts_with("no_");
            assert_eq!(expected(rule).is_some(), is_missing, "{rule:?}");
        }
    }
}
