//! The part that each word and literal plays.

use crate::syntax::grammar::Rule;
use crate::syntax::parse_tree::At;
use crate::syntax::report::SyntaxErrors;
use crate::syntax::token::{Token, TokenKind};
use fsm_dsl_ir::source::{FileId, Sources, Span};

/// What a piece of text is, going only by where it stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenRole {
    /// A comment.
    Comment,
    /// A word that is a keyword here.
    Keyword,
    /// A number or a duration.
    Number,
    /// A string.
    Text,
    /// What follows the `=` of a `type`.
    RustType,
    /// A name that is declared here.
    NewName,
    /// The name of a field of an event or action, or a rule's name for one.
    Field,
    /// The machine after `extends`.
    Base,
    /// The abstract state after `extends`.
    BaseState,
    /// The machine that a test is for.
    Tested,
    /// A type.
    Type,
    /// What follows `::`.
    Variant,
    /// The state, region or choice after `extend` or `override`.
    Inherited,
    /// A state.
    State,
    /// A state or a choice, after `->`.
    Target,
    /// An event.
    Event,
    /// An action, a `fn`, `start` or `clear`.
    Action,
    /// The query after `asked`.
    Query,
    /// A clip.
    Clip,
    /// What a script sets.
    Input,
    /// What a `given` says of something, or the var or latch that it sets.
    Fact,
    /// What a block assigns.
    Var,
    /// What a `with` sets.
    Param,
    /// A cooldown.
    Cooldown,
    /// A name in an expression.
    Value,
    /// What an expression calls.
    Function,
    /// A name in `#[allow(..)]`.
    Warning,
}

/// The comments, and the words and literals that could be read, in order.
pub fn roles(sources: &Sources, file: FileId) -> Vec<(Span, TokenRole)> {
    let mut report = SyntaxErrors::new(file);
    let Some((tokens, parsed)) = crate::syntax::read(&sources[file].text, Rule::file, &mut report)
    else {
        return Vec::new();
    };
    let mut roles: Vec<_> = tokens.list.iter().map(plain_role).collect();
    for at in parsed.parts() {
        let range = at.part().tokens.clone();
        if at.rule() == Rule::name {
            roles[range.start] = Some(role_of_name(at, &tokens.list));
        } else if is_skipped(at) {
            for role in &mut roles[range] {
                role.take_if(|role| *role == TokenRole::Keyword);
            }
        }
    }
    let words = tokens.list.iter().zip(roles);
    let words = words.filter_map(|(token, role)| Some((token.range(), role?)));
    let comments = tokens.comments.iter();
    let comments = comments.map(|comment| (comment.range.clone(), TokenRole::Comment));
    let mut found: Vec<_> = (words.chain(comments))
        .map(|(range, role)| (report.span(range), role))
        .collect();
    found.sort_by_key(|(span, _)| span.start);
    // A Rust type can hold a comment, and a mended word can be two tokens.
    found.dedup_by(|(later, _), (earlier, _)| later.start < earlier.end);
    found
}

fn plain_role(token: &Token<'_>) -> Option<TokenRole> {
    match token.kind {
        TokenKind::Word | TokenKind::RawWord => Some(TokenRole::Keyword),
        TokenKind::Number | TokenKind::BadNumber => Some(TokenRole::Number),
        TokenKind::String | TokenKind::BadString => Some(TokenRole::Text),
        TokenKind::RustType => Some(TokenRole::RustType),
        TokenKind::Symbol => None,
    }
}

/// Whether the grammar only stepped over a part.
pub(super) fn is_skipped(at: At<'_>) -> bool {
    matches!(at.rule(), Rule::junk | Rule::stray | Rule::stray_head)
}

pub(super) fn role_of_name(name: At<'_>, tokens: &[Token<'_>]) -> TokenRole {
    let (parent, at) = (name.parent(), name.part().tokens.start);
    let follows = |words: &[&str]| tokens[at - 1].is_any(words);
    let precedes = |symbol| tokens.get(at + 1).is_some_and(|next| next.is(symbol));
    match parent.rule() {
        Rule::base if parent.parent().rule() != Rule::machine => TokenRole::BaseState,
        Rule::fact => TokenRole::Fact,
        Rule::subject => role_in_subject(parent, at, tokens),
        Rule::inner if parent.parent().rule() == Rule::subject => {
            role_in_subject(parent.parent(), at, tokens)
        }
        Rule::inner => match parent.parent().rule() {
            Rule::assert | Rule::resume | Rule::qualified => TokenRole::State,
            _ => TokenRole::Target,
        },
        Rule::base => TokenRole::Base,
        Rule::test => TokenRole::Tested,
        Rule::variable | Rule::field if follows(&[":"]) => TokenRole::Type,
        Rule::names if parent.parent().child(Rule::was).is_some() => TokenRole::NewName,
        Rule::names if parent.parent().rule() == Rule::attribute => TokenRole::Warning,
        Rule::field | Rule::names => TokenRole::Field,
        Rule::node | Rule::choice => {
            let keywords = &tokens[parent.part().tokens.start..at];
            match keywords.iter().any(|it| it.is_any(&["extend", "override"])) {
                true => TokenRole::Inherited,
                false => TokenRole::NewName,
            }
        }
        Rule::clip | Rule::played => TokenRole::Clip,
        Rule::setting if parent.parent().rule() == Rule::with => TokenRole::Param,
        Rule::setting => TokenRole::Input,
        Rule::assert | Rule::resume | Rule::qualified => TokenRole::State,
        Rule::on if !follows(&["->"]) => TokenRole::Event,
        Rule::raise | Rule::send | Rule::awaiting => TokenRole::Event,
        Rule::on | Rule::when | Rule::after | Rule::every | Rule::otherwise => TokenRole::Target,
        Rule::arm | Rule::odds | Rule::leave => TokenRole::Target,
        Rule::call | Rule::called => TokenRole::Action,
        Rule::asked => TokenRole::Query,
        Rule::assignment => TokenRole::Var,
        Rule::path => TokenRole::Variant,
        Rule::expr if precedes("(") => TokenRole::Function,
        Rule::expr if precedes("::") => TokenRole::Type,
        Rule::expr if follows(&["("]) => role_of_argument(parent.parent(), tokens),
        Rule::expr => TokenRole::Value,
        _ => TokenRole::NewName,
    }
}

/// A few words take a name, and not a value, in their parentheses.
fn role_of_argument(list: At<'_>, tokens: &[Token<'_>]) -> TokenRole {
    if list.rule() != Rule::arguments {
        return TokenRole::Value;
    }
    let callee = tokens[list.part().tokens.start - 1].text;
    match (list.parent().rule(), callee) {
        (Rule::expr, "in" | "elapsed") => TokenRole::State,
        (Rule::expr, "ready" | "remaining") | (Rule::call, "start" | "clear") => {
            TokenRole::Cooldown
        }
        (Rule::send, "anim_end") => TokenRole::Clip,
        _ => TokenRole::Value,
    }
}

/// The role of the name that is the token `at`, in what a `given` is about.
fn role_in_subject(subject: At<'_>, at: usize, tokens: &[Token<'_>]) -> TokenRole {
    let list = subject.parent();
    let property =
        (list.rule() == Rule::subjects).then(|| tokens[list.part().tokens.start - 1].text);
    match (property, tokens.get(at + 1)) {
        (_, Some(next)) if next.is(".") => TokenRole::State,
        (_, Some(next)) if next.kind == TokenKind::Number => TokenRole::Keyword,
        (None | Some("rising" | "falling"), _) => TokenRole::Fact,
        (Some("remaining"), _) => TokenRole::Cooldown,
        _ => TokenRole::State,
    }
}
