//! `assert can_reach`: that ordinary ticks and sends can always bring the enemy to a state.
//!
//! At first every situation is in doubt. One is cleared when the game can make sure of getting
//! from it to the state, or to one that is cleared. If some are left, either they hold a trap or
//! more slots have to be followed.

mod arena;
mod blame;
mod effects;
mod local;
mod moves;
mod progress;
mod ticks;
mod trap;

use super::analysis::{Analysis, Answer};
use super::assertions::Verdict;
use super::doubt::Doubt;
use crate::logic::{Budgeted, Dd, Variable};
use crate::slice::closure;
use crate::step::{Moment, Slot};
use arena::Arena;
use effects::{Effects, Pace};
use fsm_dsl_ir::model::{Assertion, NodeId};
use fsm_dsl_ir::sorted::Set;
use moves::Moves;
use ticks::Ticks;

/// One assertion, and how far its proof has got.
#[derive(Clone)]
struct Claim<'c, 'a> {
    analysis: &'c Analysis<'a>,
    assertion: &'c Assertion,
    state: NodeId,
    is_there: Dd,
    /// The ticks and sends that enter the state.
    enters: Dd,
    /// The situations in which the machine has finished somewhere else.
    lost: Dd,
    /// Where it may start.
    initial: Dd,
    ticks: &'c Ticks,
    followed: Set<usize>,
    /// Every real situation that is not yet known to lead to the state, and is not lost.
    doubtful: Dd,
    extras: Extras,
}

/// What is costly and seldom needed, and so left out of the moves until all else has failed.
#[derive(Clone, Copy, PartialEq)]
struct Extras {
    /// What is known of timers together.
    facts: Dd,
    /// The steps that count though they may leave the state again.
    enters: Dd,
    /// Whether the game's values are chosen with an eye to what `dt` multiplies them by.
    has_rates: bool,
}

pub fn can_reach(analysis: &Analysis, assertion: &Assertion, state: NodeId) -> Budgeted<Verdict> {
    let (logic, step) = (analysis.logic, analysis.step);
    let (is_done, is_there) = (step.is_done()?, step.is_in(Moment::Before, state)?);
    let mut followed = analysis.cursors_around(&[state]);
    let read = logic.support(&[is_done])?;
    followed.extend(read.into_iter().filter_map(|it| step.slot_of(it)));
    let mut claim = Claim {
        analysis,
        assertion,
        state,
        is_there,
        enters: logic.without(step.seen.entered[state], step.kinds.start)?,
        lost: logic.without(is_done, is_there)?,
        initial: Dd::FALSE,
        ticks: &Ticks::new(step)?,
        followed,
        doubtful: logic.not(logic.or(is_done, is_there)?)?,
        extras: Extras {
            facts: Dd::TRUE,
            enters: Dd::FALSE,
            has_rates: false,
        },
    };
    Ok(claim.settle().unwrap_or(Verdict::OutOfWork(claim.followed)))
}

impl<'a> Claim<'_, 'a> {
    fn settle(&mut self) -> Budgeted<Verdict> {
        let (analysis, logic) = (self.analysis, self.analysis.logic);
        let slice = analysis.slice_of(&self.followed, &[])?;
        self.initial = logic.exists(slice.initial, &|variable| !self.follows(variable))?;
        self.keep_only(slice.reachable)?;
        let (mut effects, mut is_first) = (self.effects()?, true);
        loop {
            let before = self.doubtful;
            let mut arenas = self.clear_by(&mut effects)?;
            // A trap is looked for early, but not while things go well.
            if (is_first || self.doubtful == before) && self.has_no_way(&arenas)? {
                if let Some(verdict) = self.look_for_trap()? {
                    return Ok(verdict);
                }
                self.clear_with(&mut arenas)?;
            }
            let blamed = self.clear_locally(&mut arenas)?;
            if self.doubtful == Dd::FALSE {
                return Ok(Verdict::Holds);
            }
            let tried = (self.followed.len(), self.extras);
            self.refine(blamed, &arenas)?;
            if tried == (self.followed.len(), self.extras) {
                return self.conclude(&mut arenas);
            }
            is_first = false;
        }
    }

    fn effects(&self) -> Budgeted<[Effects<'a>; 2]> {
        let of_pace = |pace| Effects::new(self.analysis.step, pace, self.ticks);
        Ok([of_pace(Pace::Instant)?, of_pace(Pace::Waiting)?])
    }

    /// Follows more, if there is more. What is likeliest to help, for the least work, goes first.
    fn refine(&mut self, mut blamed: Vec<usize>, arenas: &[Arena]) -> Budgeted<()> {
        let (logic, step) = (self.analysis.logic, self.analysis.step);
        if blamed.is_empty() {
            if arenas.iter().any(|arena| arena.moves.lacks_rates) {
                self.extras.has_rates = true;
                return Ok(());
            }
            let (ages, before) = (step.age_facts(&self.followed)?, self.extras);
            self.extras.facts = logic.all(ages.facts.iter().copied())?;
            self.extras.enters = self.enters;
            blamed.extend(ages.slots.iter().filter(|it| !self.followed.contains(it)));
            if self.extras == before {
                blamed.extend(self.blame_any(arenas)?);
            }
        }
        self.follow(&blamed)
    }

    /// Clears what the followed slots are enough for, and gives the arenas that it tried.
    fn clear_by(&mut self, effects: &mut [Effects<'a>]) -> Budgeted<Vec<Arena<'a>>> {
        let mut arenas = Vec::new();
        for effects in effects {
            if self.doubtful != Dd::FALSE {
                effects.update(&self.followed, self.doubtful)?;
                let moves = Moves::new(self, effects)?;
                arenas.push(Arena::new(self, moves)?);
                self.clear_with(&mut arenas)?;
            }
        }
        Ok(arenas)
    }

    fn clear_with(&mut self, arenas: &mut [Arena]) -> Budgeted<()> {
        while self.doubtful != Dd::FALSE {
            let before = self.doubtful;
            for arena in &mut *arenas {
                self.doubtful = arena.step_back(self.doubtful, self.lost)?;
            }
            for arena in &mut *arenas {
                if self.doubtful == before {
                    self.doubtful = arena.persist(self.doubtful, self.lost)?;
                }
            }
            if self.doubtful == before {
                break;
            }
        }
        Ok(())
    }

    /// Whether from some doubtful situation the moves lead nowhere, even with the adversary's help.
    fn has_no_way(&self, arenas: &[Arena]) -> Budgeted<bool> {
        let logic = self.analysis.logic;
        let hopeful = closure(logic, self.frontier(arenas)?, &|goal| {
            let ways = arenas.iter().map(|arena| arena.predecessors(goal));
            logic.any(ways.collect::<Budgeted<Vec<_>>>()?)
        })?;
        Ok(logic.without(self.doubtful, hopeful)? != Dd::FALSE)
    }

    /// The doubtful situations from which a step may end the doubt.
    fn frontier(&self, arenas: &[Arena]) -> Budgeted<Dd> {
        let parts = arenas
            .iter()
            .map(|it| it.frontier(self.doubtful, self.lost));
        self.analysis
            .logic
            .any(parts.collect::<Budgeted<Vec<_>>>()?)
    }

    fn cleared(&self) -> Budgeted<Dd> {
        let logic = self.analysis.logic;
        logic.not(logic.or(self.doubtful, self.lost)?)
    }

    fn follows(&self, variable: Variable) -> bool {
        let slot = self.analysis.step.slot_of(variable);
        slot.is_some_and(|slot| self.followed.contains(&slot))
    }

    fn follow(&mut self, slots: &[usize]) -> Budgeted<()> {
        let (analysis, step) = (self.analysis, self.analysis.step);
        for &slot in slots {
            self.followed.insert(slot);
            if let Slot::Timer(Some(region), _) = step.storage.stored[slot].slot {
                self.followed
                    .insert(step.storage.index(Slot::Cursor(region)));
            }
            // Most of a number's bands, such as NaN, never occur and have no way out.
            if progress::is_number(step, slot) {
                self.keep_only(analysis.slice_of(&Set::from_iter([slot]), &[])?.reachable)?;
            }
        }
        Ok(())
    }

    /// Clears all but these situations, which hold every real one.
    fn keep_only(&mut self, reachable: Dd) -> Budgeted<()> {
        let (logic, step) = (self.analysis.logic, self.analysis.step);
        let is_resting = logic.not(step.storage.mid_tick())?;
        let occurs = logic.and_exists(reachable, is_resting, &|it| !self.follows(it))?;
        self.doubtful = logic.and(self.doubtful, occurs)?;
        Ok(())
    }

    /// With nothing more to follow, the claim holds only if no doubtful situation ever occurs.
    fn conclude(&mut self, arenas: &mut [Arena]) -> Budgeted<Verdict> {
        if let Some(verdict) = self.look_for_trap()? {
            return Ok(verdict);
        }
        self.clear_with(arenas)?;
        let slice = self.analysis.slice_of(&self.followed, &[self.enters])?;
        Ok(match self.ask_for(&slice, self.doubtful, &mut |_| {})? {
            Answer::Never => Verdict::Holds,
            Answer::Open(Doubt::OutOfWork(slots)) => Verdict::OutOfWork(slots),
            _ => Verdict::Open(self.explain(arenas)?),
        })
    }
}
