//! The situations from which a series of moves is sure to end the doubt.

use super::Claim;
use super::moves::Moves;
use crate::logic::{Budgeted, Dd, Logic, Variable, VariableKind};
use crate::slice::{closure, leading_to};

pub struct Arena<'a> {
    logic: &'a Logic,
    pub moves: Moves<'a>,
    /// The outcomes, less those that change nothing and cannot go on for ever.
    changes: Dd,
    /// Relates a situation to those that may follow it, with the marks of the step.
    successors: Dd,
    /// The situations from which a step may enter the state.
    may_enter: Dd,
    /// What was in doubt at the last step back, and at the last try of each measure.
    last_tried: Option<Dd>,
    last_measured: Vec<Option<Dd>>,
}

fn is_after(variable: Variable) -> bool {
    variable.is(VariableKind::After)
}

impl<'a> Arena<'a> {
    pub fn new(claim: &Claim<'_, 'a>, moves: Moves<'a>) -> Budgeted<Self> {
        let (logic, step) = (claim.analysis.logic, claim.analysis.step);
        let is_mark = |variable| is_after(variable) && step.slot_of(variable).is_none();
        let mut changes = moves.outcomes;
        if !moves.measures.is_empty() {
            let mut is_same = Dd::TRUE;
            for &slot in claim.followed.iter() {
                let digits = &step.storage.stored[slot].digits;
                let number = digits.select(logic, &Vec::from_iter(0..digits.size))?;
                let stays = logic.map(number, &mut |it| digits.after().is(logic, it))?;
                is_same = logic.and(is_same, stays)?;
            }
            let idles = logic.and_exists(changes, is_same, &|it| is_after(it) && !is_mark(it))?;
            let mut ends = Dd::FALSE;
            for &(situations, mark) in &moves.measures {
                let may_stall = logic.and_exists(idles, logic.not(mark)?, &is_mark)?;
                ends = logic.or(ends, logic.without(situations, may_stall)?)?;
            }
            changes = logic.exists(changes, &is_mark)?;
            changes = logic.without(changes, logic.and(ends, is_same)?)?;
        }
        Ok(Self {
            logic,
            changes,
            successors: logic.exists(moves.outcomes, &|it| moves.is_chosen(it))?,
            may_enter: logic.and_exists(moves.legal, moves.enters, &|it| !claim.follows(it))?,
            last_tried: None,
            last_measured: vec![None; moves.measures.len()],
            moves,
        })
    }

    /// Makes ready for a doubt that is not what is left of the last one.
    pub fn forget_tries(&mut self) {
        self.last_tried = None;
        self.last_measured.fill(None);
    }

    /// Those of these situations in which some choice is sure to avoid a condition on the outcome.
    fn avoiding(&self, outcomes: Dd, situations: Dd, failure: Dd) -> Budgeted<Dd> {
        let logic = self.logic;
        let may_fail = logic.and_exists(outcomes, logic.and(situations, failure)?, &is_after)?;
        let sure = logic.without(logic.and(self.moves.legal, situations)?, may_fail)?;
        logic.exists(sure, &|it| self.moves.is_chosen(it))
    }

    /// The doubtful situations from which a step may lead to one that has been cleared since then.
    fn helped(&self, doubtful: Dd, lost: Dd, since: Option<Dd>) -> Budgeted<Dd> {
        let logic = self.logic;
        let helped = match since {
            Some(then) => self.predecessors(logic.without(then, doubtful)?)?,
            None => self.frontier(doubtful, lost)?,
        };
        logic.and(helped, doubtful)
    }

    /// The doubtful situations, less those from which one move, made again for as long as nothing
    /// changes, is sure to leave both them and the lost ones.
    pub fn step_back(&mut self, doubtful: Dd, lost: Dd) -> Budgeted<Dd> {
        let (logic, since) = (self.logic, self.last_tried.replace(doubtful));
        let helped = self.helped(doubtful, lost, since)?;
        let fails = logic.shift(logic.or(doubtful, lost)?, VariableKind::After)?;
        logic.without(doubtful, self.avoiding(self.changes, helped, fails)?)
    }

    /// The same where the game can keep up a measure, by any moves, until a step leaves them.
    pub fn persist(&mut self, doubtful: Dd, lost: Dd) -> Budgeted<Dd> {
        let logic = self.logic;
        let fails = logic.shift(logic.or(doubtful, lost)?, VariableKind::After)?;
        for (at, &(situations, mark)) in self.moves.measures.iter().enumerate() {
            let since = self.last_measured[at].replace(doubtful);
            let within = logic.and(doubtful, situations)?;
            if !logic.intersects(self.helped(doubtful, lost, since)?, within)? {
                continue;
            }
            let marked = logic.and(self.successors, logic.and(within, mark)?)?;
            let last = logic.and(self.frontier(doubtful, lost)?, within)?;
            let mut kept = closure(logic, last, &|goal| leading_to(logic, marked, goal))?;
            let mut shaken = kept;
            while shaken != Dd::FALSE {
                let goes_on = logic.and(logic.shift(kept, VariableKind::After)?, mark)?;
                let failure = logic.without(fails, goes_on)?;
                let safe = self.avoiding(self.moves.outcomes, shaken, failure)?;
                let dropped = logic.without(shaken, safe)?;
                kept = logic.without(kept, dropped)?;
                shaken = logic.and(leading_to(logic, marked, dropped)?, kept)?;
            }
            if kept != Dd::FALSE {
                return logic.without(doubtful, kept);
            }
        }
        Ok(doubtful)
    }

    /// The doubtful situations from which a step may end the doubt, if the adversary helps.
    pub fn frontier(&self, doubtful: Dd, lost: Dd) -> Budgeted<Dd> {
        let logic = self.logic;
        let leaves = self.predecessors(logic.not(logic.or(doubtful, lost)?)?)?;
        logic.and(logic.or(leaves, self.may_enter)?, doubtful)
    }

    pub fn predecessors(&self, situations: Dd) -> Budgeted<Dd> {
        leading_to(self.logic, self.successors, situations)
    }

    pub fn successors(&self, situations: Dd, claim: &Claim) -> Budgeted<Dd> {
        let is_kept = |variable| is_after(variable) && claim.follows(variable);
        let next = (self.logic).and_exists(situations, self.successors, &|it| !is_kept(it))?;
        self.logic.shift(next, VariableKind::Before)
    }
}
