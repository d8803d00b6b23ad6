//! What resolving and typing a piece of text needs to know.

use super::decisions::ArmCounts;
use super::hidden::HiddenVars;
use super::locals::Locals;
use super::report::Report;
use super::scope::{Scope, Space};
use super::types::TypeScope;
use crate::syntax::tree::Name;
use fsm_dsl_ir::model::{EventId, Machine, Member, NodeId};

/// Turns text into typed expressions, statements, rules and commands.
pub struct TypeChecker<'a> {
    /// The machine, with at least every name and type filled in.
    pub machine: &'a Machine,
    pub scope: &'a Scope,
    pub types: TypeScope<'a>,
    pub report: &'a mut Report,
    pub site: Site,
    /// The node that names are looked up from.
    pub node: NodeId,
    pub hidden: &'a mut HiddenVars,
    pub locals: Locals,
    /// Whether `random` may stand here.
    pub may_draw: bool,
    /// The innermost arm of a `pick` that the text stands in.
    pub arm: Option<ArmCounts>,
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
        hidden: &'a mut HiddenVars,
        site: Site,
    ) -> Self {
        Self {
            machine,
            scope,
            types,
            report,
            site,
            node: match site {
                Site::Node(node) => node,
                _ => NodeId::ROOT,
            },
            hidden,
            locals: Locals::default(),
            may_draw: false,
            arm: None,
            event: None,
            bindings: &[],
        }
    }

    /// The same for text that stands in a node, though not as its state's.
    pub fn within(self, node: NodeId) -> Self {
        Self { node, ..self }
    }

    /// What the machine or a state around here declares by a name.
    pub fn declared(&self, space: Space, name: &str) -> Option<Member> {
        self.scope
            .find(self.node, space, name)
            .map(|(member, _)| member)
    }

    /// Whether the text has, or may have, its own meaning for a name, which hides the language's.
    pub fn is_taken(&self, space: Space, name: &str) -> bool {
        self.declared(space, name).is_some()
            || self.scope.is_doubtful(space, name)
            || (space == Space::Value && self.bound_at(name).is_some())
    }

    /// Checks something in which `random` may stand, or may not.
    pub fn drawing<T>(&mut self, may_draw: bool, check: impl FnOnce(&mut Self) -> T) -> T {
        let around = std::mem::replace(&mut self.may_draw, may_draw);
        let checked = check(self);
        self.may_draw = around;
        checked
    }
}
