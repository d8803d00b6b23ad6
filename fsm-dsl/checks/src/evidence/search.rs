//! Steers the interpreter toward a goal, by how many steps the diagrams say are left.

use std::cmp::Reverse;

use super::run::{Move, Run};
use crate::logic::{Budgeted, Dd, VariableKind, key_of};
use crate::slice::{Slice, leading_to};
use crate::step::Step;
use fsm_dsl_ir::sorted::{Map, Set};

/// How many seeds are tried for a script in which every pick goes the right way.
const SEEDS: u64 = 48;
/// How many plans are made from one situation.
const ATTEMPTS: u64 = 4;

/// Tries a move that should meet the goal, and says whether it really does.
pub type Finish<'f, 'a> = &'f mut dyn FnMut(&Run<'a>, &Move) -> Budgeted<bool>;

pub struct Search<'s, 'a> {
    step: &'a Step<'a>,
    slice: &'s Slice<'a>,
    /// The condition on the last step.
    goal: Dd,
    /// The situations from which the last step is at most so many steps away.
    within: Vec<Dd>,
    /// Those that only the last of `within` holds.
    frontier: Dd,
}

impl<'s, 'a> Search<'s, 'a> {
    pub fn new(step: &'a Step<'a>, slice: &'s Slice<'a>, goal: Dd) -> Budgeted<Self> {
        let goal = step
            .logic
            .without(step.logic.and(goal, slice.facts)?, step.kinds.start)?;
        let frontier = slice.situations(goal)?;
        Ok(Self {
            step,
            slice,
            goal,
            within: vec![frontier],
            frontier,
        })
    }

    /// Looks for a shortest script, and then for one with up to `detours` more moves.
    pub fn find(mut self, detours: usize, finish: Finish<'_, 'a>) -> Budgeted<bool> {
        let seeds = if self.step.program.uses_chance {
            SEEDS.min(detours as u64 / 2)
        } else {
            1
        };
        let direct = (0..seeds).map(|seed| (seed, ATTEMPTS as usize));
        for (seed, detours) in direct.chain((0..seeds.min(2)).map(|seed| (seed, detours))) {
            if self.explore(seed, detours, finish)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The first of `within` that passes a test, which all later ones pass too.
    fn distance(&mut self, test: &dyn Fn(Dd) -> Budgeted<bool>) -> Budgeted<Option<usize>> {
        let logic = self.step.logic;
        while !test(self.within[self.within.len() - 1])? {
            let known = self.within[self.within.len() - 1];
            self.frontier = logic.without(self.slice.predecessors(self.frontier)?, known)?;
            if self.frontier == Dd::FALSE {
                return Ok(None);
            }
            self.within.push(logic.or(known, self.frontier)?);
        }
        let (mut low, mut high) = (0, self.within.len() - 1);
        while low < high {
            let middle = low.midpoint(high);
            (low, high) = if test(self.within[middle])? {
                (low, middle)
            } else {
                (middle + 1, high)
            };
        }
        Ok(Some(low))
    }

    /// An empty script whose inputs start the machine as near to the goal as it can be.
    fn beginning(&mut self, seed: u64) -> Budgeted<Run<'a>> {
        let (step, logic, initial) = (self.step, self.step.logic, self.slice.initial);
        let plain = Run::new(step, seed, Run::default_inputs(step.machine));
        let Some(distance) = self.distance(&|near| logic.intersects(near, initial))? else {
            return Ok(plain);
        };
        let starts = logic.and(
            self.slice.steps_into(self.within[distance])?,
            step.kinds.start,
        )?;
        let planned = plain.plan(starts, 0)?.into_iter().next();
        Ok(planned.map_or(plain, |first| Run::new(step, seed, first.inputs)))
    }

    fn explore(&mut self, seed: u64, detours: usize, finish: Finish<'_, 'a>) -> Budgeted<bool> {
        let logic = self.step.logic;
        let first = self.beginning(seed)?;
        let distance = self.distance(&|near| first.is_among(near))?.unwrap_or(0);
        // The nearest first, then the least tried, then the newest.
        let mut pending = Map::default();
        pending.insert((Reverse((distance, 0)), 0), first);
        let mut seen = Set::default();
        for turn in 1..=distance + detours {
            let Some(((Reverse((distance, attempt)), _), run)) = pending.pop_last() else {
                break;
            };
            let wanted = match distance {
                0 => self.goal,
                _ => logic.without(self.steps_nearer(&run, distance)?, self.step.kinds.start)?,
            };
            let mut moves = run.plan(wanted, attempt)?;
            if run.is_empty() && attempt == 0 {
                // The first step also starts the machine, so its inputs may have to stay put.
                moves.extend(run.idle_moves());
            }
            let count = moves.len();
            for (rank, next) in moves.iter().enumerate() {
                if distance == 0 && finish(&run, next)? {
                    return Ok(true);
                }
                let longer = run.then(next)?;
                // One tick may take several of the diagrams' steps.
                if distance > 0
                    && longer.as_ref().is_some_and(Run::has_fired_on_time)
                    && finish(&run, next)?
                {
                    return Ok(true);
                }
                if let Some(longer) = longer
                    && seen.insert(identity(&longer))
                    && let Some(left) = self.distance(&|near| longer.is_among(near))?
                {
                    pending.insert((Reverse((left, 0)), turn << 8 | (count - rank)), longer);
                    if left < distance {
                        break;
                    }
                }
            }
            if attempt + 1 < ATTEMPTS {
                pending.insert((Reverse((distance, attempt + 1)), turn << 8), run);
            }
        }
        Ok(false)
    }

    fn steps_nearer(&self, run: &Run, distance: usize) -> Budgeted<Dd> {
        let logic = self.step.logic;
        let from_here = logic.restrict(self.slice.steps, &|variable| {
            run.stored_key(variable)
                .filter(|_| variable.is(VariableKind::Before))
        })?;
        leading_to(logic, from_here, self.within[distance - 1])
    }
}

/// What makes a situation worth trying again. The time on a clock does not, within its band.
fn identity(run: &Run) -> Vec<u64> {
    let mut keys = run.numbers.clone();
    for &var in &run.instance.vars {
        keys.push(key_of(var));
    }
    keys.push(run.instance.chance.state());
    keys
}
