//! One exploration of a machine on the interpreter, which all questions share.
//!
//! What it has seen happen needs no proof, and in a sound enemy that is nearly everything. Its runs
//! also bring a search near to its goal, however deep that lies.

use std::cell::{Cell, RefCell};

use index_vec::{IndexVec, index_vec};

use super::explorer::Explorer;
use super::run::{Move, Run};
use crate::logic::{Budgeted, Dd};
use crate::step::{Slot, Step};
use fsm_dsl_ir::model::RuleId;
use fsm_dsl_ir::program::Note;
use fsm_dsl_ir::sorted::Set;

/// The most work that exploring gets for each rule.
const WORK_PER_RULE: u64 = 2_500;

pub struct Explored<'a> {
    pub step: &'a Step<'a>,
    is_begun: Cell<bool>,
    /// The first run to give each slot each of its values.
    pub(super) runs: RefCell<Vec<Run<'a>>>,
    values: RefCell<Set<(usize, u64)>>,
    /// Where those runs end, and other situations that no slice can rule out.
    pub situations: RefCell<Vec<Vec<u64>>>,
    /// The conditions of [`Step::seen`] that some run has met.
    pub(super) happened: RefCell<Set<Dd>>,
    /// The last move to fire each rule.
    pub(super) moves: RefCell<IndexVec<RuleId, Option<Move>>>,
}

impl<'a> Explored<'a> {
    pub fn new(step: &'a Step<'a>) -> Self {
        Self {
            step,
            is_begun: Cell::new(false),
            runs: RefCell::default(),
            values: RefCell::default(),
            situations: RefCell::default(),
            happened: RefCell::default(),
            moves: RefCell::new(index_vec![None; step.machine.rules.len()]),
        }
    }

    /// Whether a condition is one of [`Step::seen`], and some run has met it.
    pub fn has_met(&self, condition: Dd) -> bool {
        self.begin();
        self.happened.borrow().contains(&condition)
    }

    /// Whether a run ends in one of these situations.
    pub fn has_run_among(&self, situations: Dd) -> Budgeted<bool> {
        Ok(!self.positions_among(situations, 1)?.is_empty())
    }

    /// Some scripts that end in one of these situations, the earliest first. If the earliest run
    /// needs luck that no seed gives, it is forgotten, and there may be none.
    pub fn scripts_among(&self, situations: Dd, most: usize) -> Budgeted<Vec<Run<'a>>> {
        let positions = self.positions_among(situations, most)?;
        let mut runs = self.runs.borrow_mut();
        if let Some(&first) = positions.first().filter(|&&first| runs[first].is_steered) {
            let Some(script) = runs[first].by_seed()? else {
                runs.remove(first);
                return Ok(Vec::new());
            };
            runs[first] = script;
        }
        let found = positions.into_iter().map(|at| &runs[at]);
        Ok(found.filter(|run| !run.is_steered).cloned().collect())
    }

    fn positions_among(&self, situations: Dd, most: usize) -> Budgeted<Vec<usize>> {
        self.begin();
        let mut found = Vec::new();
        for (at, run) in self.runs.borrow().iter().enumerate() {
            if found.len() < most && run.is_among(situations)? {
                found.push(at);
            }
        }
        Ok(found)
    }

    /// Takes note of a run's last move.
    pub fn record(&self, run: &Run<'a>, last: &Move) {
        let (seen, mut happened) = (&self.step.seen, self.happened.borrow_mut());
        happened.extend(run.entered.iter().map(|&node| seen.entered[node]));
        for note in &run.notes {
            happened.insert(match *note {
                Note::Fired(rule) => {
                    self.moves.borrow_mut()[rule] = Some(last.clone());
                    seen.fired[rule]
                }
                Note::Held(rule) => seen.held[rule],
                Note::Took(arm) => seen.took[arm],
                Note::Arrived(_) => continue,
            });
        }
        let (mut values, mut is_new) = (self.values.borrow_mut(), false);
        for (index, stored) in self.step.storage.stored.iter().enumerate() {
            is_new |= !matches!(stored.slot, Slot::Timer(..))
                && values.insert((index, run.numbers[index]));
        }
        if is_new && !run.instance.is_done(self.step.program) {
            self.keep(run.clone());
        }
    }

    fn keep(&self, run: Run<'a>) {
        self.situations.borrow_mut().push(run.numbers.clone());
        self.runs.borrow_mut().push(run);
    }

    /// Explores, on work of its own, when it is first needed. What it misses is left to the prover.
    fn begin(&self) {
        if self.is_begun.replace(true) {
            return;
        }
        let (step, logic) = (self.step, self.step.logic);
        let start = Run::new(step, 0, Run::default_inputs(step.machine));
        self.keep(start);
        let work = logic.work_left();
        logic.allow(work.min(WORK_PER_RULE * step.machine.rules.len() as u64));
        _ = Explorer::new(self).explore();
        logic.allow(work);
    }
}
