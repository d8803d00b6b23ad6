//! The states around a place, and the names that blocks have given on the way to it.

use std::ops::Range;

use crate::syntax::grammar::Rule;
use crate::syntax::parse_tree::At;
use crate::syntax::token::Token;
use fsm_dsl_ir::source::{FileId, Span};

/// What bears on the meaning of a name at a place.
#[derive(Debug, Default)]
pub struct Scope {
    /// The states and regions around it, outermost first.
    pub holders: Vec<Holder>,
    /// The names of a `fn`'s parameters, of blocks' `let`s and of an earlier `await`, that still
    /// stand, in the order written.
    pub locals: Vec<Span>,
}

/// A state or a region in the text.
#[derive(Clone, Copy, Debug)]
pub struct Holder {
    /// Its name.
    pub name: Span,
    /// Whether it is an `abstract state`.
    pub is_abstract: bool,
}

impl Scope {
    /// The scope just before the token `place`.
    pub(super) fn new(root: At<'_>, tokens: &[Token<'_>], place: usize, file: FileId) -> Self {
        let span = |name: At<'_>| {
            let Range { start, end } = tokens[name.part().tokens.start].range();
            Span { file, start, end }
        };
        let is_before = |it: &At<'_>| it.part().tokens.start < place;
        let is_open = |it: &At<'_>| {
            let end = it.part().tokens.end;
            place < end || !tokens[end - 1].is("}")
        };
        let mut scope = Self::default();
        let mut at = root;
        while let Some(inner) = at.children().take_while(is_before).last().filter(is_open) {
            match (at.rule(), inner.rule()) {
                (Rule::node | Rule::abstract_state, Rule::body) => {
                    scope
                        .holders
                        .extend(at.child(Rule::name).map(|name| Holder {
                            name: span(name),
                            is_abstract: at.rule() == Rule::abstract_state,
                        }));
                }
                (Rule::routine, Rule::block) => {
                    let fields = at.all(Rule::fields).flat_map(At::children);
                    let names = fields.filter_map(|field| field.child(Rule::name));
                    scope.locals.extend(names.map(span));
                }
                // From the second round on, its steps come after its wait.
                (Rule::repetition, Rule::block) if waits(inner) => scope.locals.clear(),
                (Rule::block, _) => {
                    let start = inner.part().tokens.start;
                    for earlier in at
                        .children()
                        .take_while(|it| it.part().tokens.start < start)
                    {
                        if waits(earlier) {
                            scope.locals.clear();
                        }
                        scope.locals.extend(given_by(earlier).into_iter().map(span));
                    }
                }
                _ => {}
            }
            at = inner;
        }
        scope
    }
}

/// The names that a statement gives to those after it.
fn given_by(statement: At<'_>) -> Vec<At<'_>> {
    match statement.rule() {
        Rule::binding => Vec::from_iter(statement.child(Rule::name)),
        Rule::awaiting => {
            let lists = statement.all(Rule::names);
            lists.flat_map(|list| list.all(Rule::name)).collect()
        }
        _ => Vec::new(),
    }
}

fn waits(at: At<'_>) -> bool {
    matches!(at.rule(), Rule::wait_for | Rule::awaiting) || at.children().any(waits)
}
