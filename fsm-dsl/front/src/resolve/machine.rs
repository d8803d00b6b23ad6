//! A draft to a machine: every name first, so that any text can use any of them, then the text.

use std::mem;
use std::sync::Arc;

use index_vec::IndexVec;

use super::attributes::check_former_names_in;
use super::checker::{Site, TypeChecker};
use super::draft::{Draft, DraftNodeId, Heading};
use super::hidden::HiddenVars;
use super::numbering::{Drafts, StepCounts};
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
    pub hidden: HiddenVars,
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
        routines: IndexVec::new(),
        assumptions: Vec::new(),
        assertions: Vec::new(),
    }
}

impl<'a, 't> Builder<'a, 't> {
    /// The machine, and its names for the tests that run it.
    pub fn build(mut self) -> (Machine, Scope) {
        let step_counts = self.count_steps();
        let (drafts, declarations) = self.outline(&step_counts);
        self.check_routines(&declarations);
        self.check_nodes(&drafts);
        self.check_claims();
        self.machine.vars.raw.append(&mut self.hidden.vars);
        check_former_names_in(&self.machine, self.report);
        let unresolved = mem::take(&mut self.report.unresolved_targets);
        self.check_targets(&unresolved);
        self.check_calls();
        self.assign_layers(&drafts);
        self.check_parallel_regions(&drafts);
        (self.machine, self.scope)
    }

    /// Every name, and all that a sequence's shape can depend on.
    fn outline(
        &mut self,
        step_counts: &StepCounts,
    ) -> (Drafts<'a, 't>, Vec<(Member, &'t MemberKind)>) {
        let drafts = self.number_nodes(step_counts);
        let declarations = self.declare(&drafts);
        self.scope = Scope::of(&self.machine, Some(self.id));
        self.scope.machine_names = self.draft.layers.iter().map(|it| it.text.clone()).collect();
        for &(space, name) in &self.draft.doubtful {
            self.scope.doubt(space, name);
        }
        self.check_declarations(&declarations);
        self.check_settings_and_choices(&drafts);
        (drafts, declarations)
    }

    /// Steps are numbered among the states, yet only typed text tells how many a sequence has. So
    /// the sequences are first expanded in a copy of the machine that has no room for them.
    fn count_steps(&self) -> StepCounts {
        if self.draft.nodes.iter().all(|node| node.sequence.is_none()) {
            return StepCounts::new();
        }
        let mut trial = Builder {
            machine: self.machine.clone(),
            scope: Scope::default(),
            hidden: HiddenVars::default(),
            report: &mut Report::default(),
            ..*self
        };
        let (drafts, _) = trial.outline(&StepCounts::new());
        let counts = drafts
            .nodes
            .iter()
            .filter_map(|&(id, node, _)| Some(trial.expand_sequence(id, node)?.len()));
        counts.collect()
    }

    pub fn checker(&mut self, site: Site) -> TypeChecker<'_> {
        TypeChecker::new(
            &self.machine,
            &self.scope,
            self.types,
            self.report,
            &mut self.hidden,
            site,
        )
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
