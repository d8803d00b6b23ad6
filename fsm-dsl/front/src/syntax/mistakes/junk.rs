//! The error for text that fits nowhere.

use super::{advice_on_symbol, shown};
use crate::syntax::grammar::Rule;
use crate::syntax::report::{SyntaxErrors, with_replacement};
use crate::syntax::token::Token;
use crate::syntax::words;
use fsm_dsl_ir::diagnostic::Diagnostic;

/// The error for the token `at`, where an entry of `list` should begin.
pub(super) fn error(
    tokens: &[Token<'_>],
    at: usize,
    list: Rule,
    report: &SyntaxErrors,
) -> Diagnostic {
    let token = &tokens[at];
    let (expected, keywords) = match list {
        Rule::file => (
            "`machine`, `test`, `import`, `enum` or `type`",
            words::ITEMS.to_vec(),
        ),
        Rule::body => (
            "a state, a rule or a declaration",
            words::member_starts().collect(),
        ),
        Rule::block => ("a statement", [&["raise", "let"], words::STEPS].concat()),
        Rule::outcome => ("`}`", Vec::new()),
        Rule::arms => ("`when` or `else`", vec!["when", "else"]),
        Rule::variants => ("a variant's name", Vec::new()),
        Rule::chances => ("a weight", Vec::new()),
        _ => ("a command", words::COMMANDS.to_vec()),
    };
    let begins_entry = super::begins_entry(tokens, at);
    let title = if begins_entry {
        format!("expected {expected}, found {}", shown(token))
    } else {
        let found = shown(token);
        let found = found.trim_start_matches("a ");
        format!("unexpected {found} after {}", shown(&tokens[at - 1]))
    };
    let mut error = report.error(token.range(), title);
    let advice = advice(tokens, at, list);
    if advice.is_none()
        && let Some(keyword) = keyword_meant(token.text, &keywords)
    {
        return with_replacement(error, keyword);
    }
    error.help = advice
        .or_else(|| form(list).filter(|_| begins_entry))
        .map(str::to_owned);
    error
}

fn keyword_meant(word: &str, keywords: &[&'static str]) -> Option<&'static str> {
    let word = word.to_lowercase();
    let synonym = match word.as_str() {
        "entry" | "on_enter" | "onenter" | "on_entry" | "onentry" => "enter",
        "on_exit" | "onexit" | "leave" => "exit",
        "tick" | "on_update" | "onupdate" | "during" => "update",
        "function" | "func" | "def" => "fn",
        "const" => "param",
        "use" | "include" => "import",
        "send" | "emit" => "raise",
        other => other,
    };
    let distance = |keyword: &str| strsim::osa_distance(synonym, keyword);
    let near = keywords.iter().copied().filter(|keyword| {
        synonym.len() <= keyword.len() + 2 && distance(keyword) <= keyword.len() / 3
    });
    near.min_by_key(|keyword| distance(keyword))
}

fn advice(tokens: &[Token<'_>], at: usize, list: Rule) -> Option<&'static str> {
    let token = &tokens[at];
    let next_is = |texts| tokens.get(at + 1).is_some_and(|next| next.is_any(texts));
    let is_member = words::member_starts().any(|word| token.is(word));
    let is_statement =
        token.is("raise") || (token.is_word() && (next_is(&["("]) || next_is(words::ASSIGNMENTS)));
    Some(match (list, token.text) {
        (Rule::file, _) if is_member => "this belongs inside `machine Name { }`",
        (Rule::body, _) if token.is_any(words::ITEMS) => "this belongs outside the machine",
        (Rule::body, _) if is_statement && !token.is("if") => {
            "a statement belongs in a block, such as `enter { }` or `update { }`"
        }
        (Rule::body, "->") => "a rule begins with `on`, `when`, `else`, `after` or `every`",
        (Rule::body, "<") => "give a Rust type a name first: `type Target = Option<Entity>`",
        (Rule::body | Rule::block | Rule::arms, ",") => "remove it: nothing needs to stand between",
        (Rule::block, "var") => {
            "declare it in the state or the machine; a block names a value with `let`"
        }
        (Rule::block, "else") => "an `else` must directly follow the block of an `if`",
        (Rule::block, "for") => {
            "only a `do` has loops, and they are `repeat N { }` and `while CONDITION { }`"
        }
        (Rule::block, _) if is_member => "this belongs in the state, outside the block",
        (Rule::block, _) if token.is_word() => return advice_on_symbol(tokens, at + 1),

        _ => return advice_on_symbol(tokens, at),
    })
}

/// What the entries of a list look like.
fn form(list: Rule) -> Option<&'static str> {
    match list {
        Rule::body => Some(
            "a state is written `state Name { }`, and a rule begins with `on`, `when`, `else`, `after` or `every`",
        ),
        Rule::block => {
            Some("a statement is `action()`, `var = VALUE`, `raise event`, `let` or `if`")
        }
        Rule::script | Rule::script_file => Some(
            "the commands are `given`, `seed`, `rate`, `set`, `start`, `stop`, `tick`, `wait`, `send`, `expect` and `repeat`",
        ),
        _ => None,
    }
}
