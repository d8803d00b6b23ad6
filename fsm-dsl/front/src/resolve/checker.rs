//! What resolving and typing a piece of text needs to know.

use super::report::Report;
use super::scope::Scope;
use super::types::TypeScope;
use crate::syntax::tree::Name;
use fsm_dsl_ir::model::{EventId, Machine, NodeId};

/// Turns text into typed expressions, statements, rules and commands.
pub struct TypeChecker<'a> {
    /// The machine, with at least every name and type filled in.
    pub machine: &'a Machine,
    pub scope: &'a Scope,
    pub types: TypeScope<'a>,
    pub report: &'a mut Report,
    pub site: Site,
    /// The event of the rule that the text stands in.
    pub event: Option<EventId>,
    /// That rule's names for the payload.
    pub bindings: &'a [Name],
}

/// Where text stands, which decides what `elapsed` and `done` mean.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Site {
    /// A guard of this node, or a block of it that does not move.
    Node(NodeId),
    /// The block of a rule that can move.
    Move,
    /// An `assert`.
    Assertion,
    /// A script.
    Script,
    /// Somewhere that belongs to no state, in words.
    Stateless(&'static str),
}

impl<'a> TypeChecker<'a> {
    pub fn new(
        machine: &'a Machine,
        scope: &'a Scope,
        types: TypeScope<'a>,
        report: &'a mut Report,
        site: Site,
    ) -> Self {
        Self {
            machine,
            scope,
            types,
            report,
            site,
            event: None,
            bindings: &[],
        }
    }
}
