//! One way through a tick, part of the way along.

use std::collections::VecDeque;

use fsm_dsl_ir::model::{NodeId, RuleId, Step};
use fsm_dsl_ir::program::{Block, Expr, ProcId, Program, RegionId, Stmt};

use crate::fold::Known;
use crate::footprint::{Footprint, Part};

#[derive(Clone, Default)]
pub(super) struct Path<'a> {
    /// What remains to be done, the next last.
    pub pending: Vec<Work<'a>>,
    pub known: Known,
    /// What has been found of the machine as sensing left it.
    pub facts: Vec<(Expr, bool)>,
    /// What has been done since the last fork that had to wait for it.
    pub code: Block,
    /// Whether there has been such a fork.
    pub has_forked: bool,
    pub depth: usize,
    pub writes: Footprint,
    /// What the searches wrote, once they are over.
    pub searches_wrote: Option<Footprint>,
    pub has_updated: bool,
    pub has_offered: bool,
    /// The timed rules whose turn has not come.
    pub untried: Vec<RuleId>,
    /// Whether it is the moment of a timed rule.
    pub is_late: bool,
    /// The waits on clocks that began at that moment.
    pub started: Vec<&'a Expr>,
    /// The search for each raised event, and whether it was raised at that moment.
    pub queue: VecDeque<(Option<ProcId>, bool)>,
}

#[derive(Clone)]
pub(super) enum Work<'a> {
    Run(&'a [Stmt]),
    /// Does a statement that leads nowhere else.
    Effect(&'a Stmt),
    /// Where a `Return` goes on.
    Caller,
    /// Where the search goes into regions that have tables of their own.
    Regions,
    /// Leaves the tick to the ordinary code if this is true.
    GiveUpIf(Expr),
    /// The moment of this rule begins.
    Moment(RuleId),
    /// The searches are over.
    Searched,
    /// Offers the raised events until this is true.
    Offer(&'a Expr),
    OfferNext(&'a Expr),
}

impl<'a> Path<'a> {
    /// Does these first, in order.
    pub fn begin(
        &mut self,
        work: impl IntoIterator<Item = Work<'a>, IntoIter: DoubleEndedIterator>,
    ) {
        self.pending.extend(work.into_iter().rev());
    }

    pub fn call(&mut self, body: &'a [Stmt]) {
        self.begin([Work::Run(body), Work::Caller]);
    }

    pub fn emit(&mut self, program: &Program, stmt: Stmt) {
        self.writes.add_writes(program, &stmt);
        self.code.push(stmt);
    }

    pub fn set_cursor(&mut self, program: &Program, region: RegionId, node: Option<NodeId>) {
        let machine = &program.machine;
        let changed = match self.known.cursors.insert(region, node) {
            None => program.regions[region].nodes.clone(),
            Some(old) => {
                let holds =
                    |it, cursor: Option<_>| cursor.is_some_and(|at| machine.contains(it, at));
                let around = old
                    .into_iter()
                    .chain(node)
                    .flat_map(|it| machine.lineage(it));
                let own = around.filter(|&it| program.region_of[it] == Some(region));
                own.filter(|&it| holds(it, old) != holds(it, node))
                    .collect()
            }
        };
        self.writes.0.extend(changed.into_iter().map(Part::Node));
        self.code.push(Stmt::SetCursor(region, node));
    }

    pub fn learn(&mut self, condition: &Expr, truth: bool) {
        match (condition, truth) {
            (Expr::Not(operand), _) => self.learn(operand, !truth),
            (Expr::All(parts), true) | (Expr::Any(parts), false) => {
                parts.iter().for_each(|part| self.learn(part, truth));
            }
            _ => self.facts.push((condition.clone(), truth)),
        }
    }

    /// Simplifies a condition that nothing on the path has changed.
    pub fn given_facts(&self, program: &Program, condition: &Expr) -> Expr {
        let given = |part| self.given_facts(program, part);
        match (self.facts.iter().find(|it| it.0 == *condition), condition) {
            (Some((_, true)), _) => Expr::TRUE,
            (Some((_, false)), _) => Expr::FALSE,
            // Only a load leaves a cursor there, and that region's table sees to it.
            (_, Expr::In(node)) if program.machine.nodes[*node].step == Some(Step::Start) => {
                Expr::FALSE
            }
            (_, Expr::Not(operand)) => !given(operand),
            (_, Expr::All(parts)) => Expr::all(parts.iter().map(given)),
            (_, Expr::Any(parts)) => Expr::any(parts.iter().map(given)),
            _ => condition.clone(),
        }
    }
}
