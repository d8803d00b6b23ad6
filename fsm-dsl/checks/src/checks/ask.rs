//! The one question that checks put to a machine: can a step meet this condition?
//!
//! A proof begins with a slice of a few slots. What that allows is only a lead, for a search on the
//! interpreter. Where the search is stopped by slots that the slice left out, they are added, and
//! the proof is tried again. So the cost follows the question, and not the size of the machine.

use super::analysis::Analysis;
use super::doubt::Doubt;
use crate::evidence::{Finish, Guide, Search};
use crate::logic::{Budgeted, Dd, OutOfWork};
use crate::slice::Slice;
use crate::step::Slot;
use fsm_dsl_ir::model::NodeId;
use fsm_dsl_ir::sorted::Set;

/// How many moves beyond the fewest possible are tried for a script.
pub const DETOURS: usize = 24;
/// The same for an error, whose script may have to count a var a long way.
pub const LONG_DETOURS: usize = 400;
/// The same while following more slots may be the quicker way.
const SHORT_DETOURS: usize = 8;

/// The work that a search for a script gets for each detour, state and rule.
const SEARCH_WORK: u64 = 800;
/// The work that is well spent on making a script as short as can be.
const BREVITY_WORK: u64 = 30_000;

#[derive(Clone, Copy)]
pub struct Question<'q> {
    /// What it is about. A proof begins by following only the regions around these.
    pub nodes: &'q [NodeId],
    pub goal: Dd,
    /// How many moves beyond the fewest possible are tried for a script.
    pub detours: usize,
}

#[derive(Clone)]
pub enum Answer {
    /// `finish` has accepted a script.
    Shown,
    /// It is proved that no step does.
    Never,
    Open(Doubt),
}

/// What comes of one slice that allows a goal.
enum Round {
    Settled(Answer),
    /// These slots have to be followed too, or if there are none the order of terms.
    Blamed(Set<usize>),
}

impl<'a> Analysis<'a> {
    /// Proves that no step meets the goal, or offers `finish` scripts whose next move may.
    pub fn ask(&self, question: Question, finish: Finish<'_, 'a>) -> Answer {
        self.ask_following(&mut self.cursors_around(question.nodes), question, finish)
    }

    /// The same, beginning with these slots. It adds those that it needs.
    pub fn ask_following(
        &self,
        slots: &mut Set<usize>,
        question: Question,
        finish: Finish<'_, 'a>,
    ) -> Answer {
        let Question { goal, detours, .. } = question;
        self.refine(slots, goal, &mut |slice, goal| {
            let search = &mut Search::new(&self.explored, slice, goal)?;
            if self.attempt(BREVITY_WORK, || search.directly(finish))? {
                return Ok(Round::Settled(Answer::Shown));
            }
            let can_be_brief = search.is_obstructed() && slice.work < BREVITY_WORK;
            if !can_be_brief && search.try_from_nearby(SHORT_DETOURS, finish)? {
                return Ok(Round::Settled(Answer::Shown));
            }
            if let Some(blamed) = search.blame()? {
                return Ok(Round::Blamed(blamed));
            }
            // A var may only need counting further, and timers would make that search dearer.
            let timers = search.blame_timers()?;
            let is_var =
                |&index: &usize| matches!(self.step.storage.stored[index].slot, Slot::Var(_));
            let is_worth_trying = timers.is_empty() || slice.cone.slots.iter().any(is_var);
            Ok(
                if is_worth_trying && self.persevere(search, detours, finish)? {
                    Round::Settled(Answer::Shown)
                } else if timers.is_empty() {
                    Round::Settled(Answer::Open(
                        self.doubt_about(&[search.missed_step()?], slice)?,
                    ))
                } else {
                    Round::Blamed(timers)
                },
            )
        })
    }

    /// Whether it is proved that no step meets a condition on a node's region.
    pub fn is_impossible(&self, node: NodeId, condition: Dd) -> Budgeted<bool> {
        Ok(self.proof_against(node, condition)?.is_some())
    }

    /// The slots that have to be followed to prove that. If the work runs out, that is recorded.
    pub fn proof_against(&self, node: NodeId, goal: Dd) -> Budgeted<Option<Set<usize>>> {
        if goal != Dd::FALSE && self.explored.has_met(goal) {
            return Ok(None);
        }
        if let Some(known) = self.proofs.borrow().get(&(node, goal)) {
            return Ok(known.clone());
        }
        let (step, logic) = (self.step, self.logic);
        let mut slots = self.cursors_around(&[node]);
        let round = &mut |slice: &Slice<'a>, goal| {
            let mut guide = Guide::new(step, slice, goal)?;
            let known = &mut *self.explored.situations.borrow_mut();
            let blamed = match guide.nearest(known)? {
                _ if logic.intersects(goal, step.kinds.start)? => None,
                Some(nearest) => guide.blame(nearest, known)?,
                None => {
                    let start = guide.beginning(0)?.numbers;
                    guide.blame(start, known)?
                }
            };
            Ok(blamed.map_or(Round::Settled(Answer::Open(Doubt::NoScript)), Round::Blamed))
        };
        let proof = match self.refine(&mut slots, goal, round) {
            Answer::Never => Some(slots),
            Answer::Open(Doubt::OutOfWork(slots)) => {
                self.cut_short(slots);
                return Ok(None);
            }
            Answer::Shown | Answer::Open(_) => None,
        };
        self.proofs.borrow_mut().insert((node, goal), proof.clone());
        Ok(proof)
    }

    fn refine(
        &self,
        slots: &mut Set<usize>,
        goal: Dd,
        round: &mut dyn FnMut(&Slice<'a>, Dd) -> Budgeted<Round>,
    ) -> Answer {
        let mut settle = || {
            let goal = self.logic.and(goal, self.slicer.facts_about(&[goal])?)?;
            if goal == Dd::FALSE {
                return Ok(Answer::Never);
            }
            if let Some(slice) = self.slicer.refuting(goal, slots)? {
                *slots = slice.cone.slots.clone();
                return Ok(Answer::Never);
            }
            let mut is_rough = true;
            loop {
                let mut cone = self.cone_of(slots, &[])?;
                cone.is_rough = is_rough;
                let slice = self.slicer.slice(cone)?;
                *slots = slice.cone.slots.clone();
                if !slice.allows(goal)? {
                    return Ok(Answer::Never);
                }
                match round(&slice, goal)? {
                    Round::Settled(answer) => return Ok(answer),
                    Round::Blamed(blamed) if blamed.is_empty() => is_rough = false,
                    Round::Blamed(blamed) => {
                        blamed.iter().for_each(|&index| self.follow(slots, index))
                    }
                }
            }
        };
        settle().unwrap_or_else(|OutOfWork| Answer::Open(Doubt::OutOfWork(slots.clone())))
    }

    /// A cursor or a region's timer means little without the cursors around it.
    fn follow(&self, slots: &mut Set<usize>, index: usize) {
        slots.insert(index);
        if let Slot::Cursor(region) | Slot::Timer(Some(region), _) =
            self.step.storage.stored[index].slot
        {
            let top = self.step.program.regions[region].nodes[0];
            slots.extend(self.cursors_around(&[top]).iter().copied());
        }
    }

    fn persevere(
        &self,
        search: &mut Search<'_, 'a>,
        detours: usize,
        finish: Finish<'_, 'a>,
    ) -> Budgeted<bool> {
        let parts = self.machine.nodes.len() + self.machine.rules.len();
        let work = SEARCH_WORK * (detours + parts) as u64 / 2;
        Ok(
            self.attempt(work, || search.try_from_nearby(detours, finish))?
                || self.attempt(work, || search.try_from_start(detours, finish))?,
        )
    }

    /// A lead that comes to nothing must not use up the work that others need.
    fn attempt(&self, work: u64, search: impl FnOnce() -> Budgeted<bool>) -> Budgeted<bool> {
        let is_last_chance = work >= self.logic.work_left();
        match self.logic.with_at_most(work, search) {
            Err(OutOfWork) if !is_last_chance => Ok(false),
            outcome => outcome,
        }
    }
}
