//! A draft to a machine: every name first, so that any text can use any of them, then the text.

use std::mem;
use std::sync::Arc;

use index_vec::IndexVec;

use super::attributes::check_former_names_in;
use super::checker::{Site, TypeChecker};
use super::draft::{Draft, DraftNodeId, Heading};
use super::report::Report;
use super::scope::Scope;
use super::types::TypeScope;
use crate::syntax::tree::{self, MemberKind};
use fsm_dsl_ir::model::{Machine, MachineId, Member, Symbol, Types};

/// One machine under construction.
pub struct Builder<'a, 't> {
    pub id: MachineId,
    pub draft: &'a Draft<'t>,
    pub base: Option<&'a Machine>,
    pub machine: Machine,
    pub scope: Scope,
    pub types: TypeScope<'a>,
    pub report: &'a mut Report,
}

/// A machine with the draft's name and nothing in it.
pub fn empty(
    draft: &Draft,
    written: &tree::Machine,
    base: Option<MachineId>,
    types: Arc<Types>,
) -> Machine {
    let (body, members) = (written.body.span, &written.body.members);
    let is_value = |member: &&tree::Member| {
        matches!(
            member.kind,
            MemberKind::Variable(_) | MemberKind::Let(..) | MemberKind::Latch(..)
        )
    };
    let after_values = members
        .iter()
        .rfind(is_value)
        .map_or(body.start + 1, |last| last.span.end);
    Machine {
        decl: draft.decl(&draft.nodes[DraftNodeId::ROOT].heading, &Vec::new()),
        body,
        insertion: members
            .first()
            .map(|first| [first.span.start, after_values]),
        is_abstract: written.is_abstract,
        base,
        has_errors: false,
        types,
        inputs: IndexVec::new(),
        queries: IndexVec::new(),
        vars: IndexVec::new(),
        params: IndexVec::new(),
        lets: IndexVec::new(),
        latches: IndexVec::new(),
        cooldowns: IndexVec::new(),
        events: IndexVec::new(),
        actions: IndexVec::new(),
        clips: IndexVec::new(),
        nodes: IndexVec::new(),
        rules: IndexVec::new(),
        choices: IndexVec::new(),
        assumptions: Vec::new(),
        assertions: Vec::new(),
    }
}

impl Builder<'_, '_> {
    /// The machine, and its names for the tests that run it.
    pub fn build(mut self) -> (Machine, Scope) {
        let declarations = self.declare();
        let drafts = self.number_nodes();
        self.scope = Scope::of(&self.machine, Some(self.id));
        for &(space, name) in &self.draft.doubtful {
            self.scope.doubt(space, name);
        }
        self.check_declarations(&declarations);
        self.check_nodes(&drafts);
        self.check_claims();
        check_former_names_in(&self.machine, self.report);
        let unresolved = mem::take(&mut self.report.unresolved_targets);
        self.check_targets(&unresolved);
        self.check_parallel_regions(&drafts);
        (self.machine, self.scope)
    }

    pub fn checker(&mut self, site: Site) -> TypeChecker<'_> {
        TypeChecker::new(&self.machine, &self.scope, self.types, self.report, site)
    }

    /// Records that a heading declares `member`.
    pub fn define(&mut self, heading: &Heading, member: Member) {
        let (symbol, span) = (Symbol::Member(self.id, member), heading.name.span);
        for &mention in heading.mentions.iter().chain([&span]) {
            self.report.refer(mention, symbol, span);
        }
        if let Some(replaced) = heading.replaces {
            self.report.refer(span, symbol, replaced);
        }
    }
}
