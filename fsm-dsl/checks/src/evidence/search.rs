//! Steers the interpreter toward a goal, by how many steps the diagrams say are left.

use std::cmp::Reverse;

use super::explore::Explored;
use super::guide::Guide;
use super::run::{Move, Run};
use crate::logic::{Budgeted, Dd, key_of};
use crate::slice::Slice;
use crate::step::Step;
use fsm_dsl_ir::sorted::{Map, Set};

/// How many seeds are tried for a script in which every pick goes the right way.
const SEEDS: u64 = 48;
/// How many plans are made from one situation.
const ATTEMPTS: u64 = 4;
/// How many of the explored runs a search begins with.
const STARTS: usize = 4;

/// Tries a move that should meet the goal, and says whether it really does.
pub type Finish<'f, 'a> = &'f mut dyn FnMut(&Run<'a>, &Move) -> Budgeted<bool>;

pub struct Search<'s, 'a> {
    step: &'a Step<'a>,
    guide: Guide<'s, 'a>,
    explored: &'s Explored<'a>,
    /// The distance and the situation of the best run so far. One that has no obstacle is better.
    nearest: Option<((usize, bool), Vec<u64>)>,
}

impl<'s, 'a> Search<'s, 'a> {
    pub fn new(explored: &'s Explored<'a>, slice: &'s Slice<'a>, goal: Dd) -> Budgeted<Self> {
        Ok(Self {
            step: explored.step,
            guide: Guide::new(explored.step, slice, goal)?,
            explored,
            nearest: None,
        })
    }

    /// Looks for a script that keeps to the slice from the start, and so is a shortest one.
    pub fn directly(&mut self, finish: Finish<'_, 'a>) -> Budgeted<bool> {
        for seed in 0..self.seeds(SEEDS) {
            let first = self.guide.beginning(seed)?;
            if self.pursue(vec![first], ATTEMPTS as usize, finish)? {
                return Ok(true);
            }
            if self.is_obstructed() {
                break;
            }
        }
        Ok(false)
    }

    /// Looks for a script that may take `detours` more moves than the slice says.
    pub fn try_from_start(&mut self, detours: usize, finish: Finish<'_, 'a>) -> Budgeted<bool> {
        for seed in 0..self.seeds(2) {
            let first = self.guide.beginning(seed)?;
            if self.pursue(vec![first], detours, finish)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The same, but it goes on from the nearest of the runs that have been explored.
    pub fn try_from_nearby(&mut self, detours: usize, finish: Finish<'_, 'a>) -> Budgeted<bool> {
        let explored = self.explored;
        let mut starts = Vec::new();
        while starts.is_empty() {
            starts = match self.guide.first(&|near| explored.has_run_among(near))? {
                Some(distance) => explored.scripts_among(self.guide.within[distance], STARTS)?,
                None => vec![self.guide.beginning(0)?],
            };
        }
        self.pursue(starts, detours, finish)
    }

    /// Whether the best run so far was stopped by a slot that the slice does not follow.
    pub fn is_obstructed(&self) -> bool {
        self.nearest.as_ref().is_some_and(|nearest| nearest.0.1)
    }

    /// The slots that stand between the best run so far and the goal, though the slice does not
    /// follow them.
    pub fn blame(&mut self) -> Budgeted<Option<Set<usize>>> {
        match &self.nearest {
            Some((_, situation)) => self.guide.blame(situation.clone(), &mut Vec::new()),
            None => Ok(None),
        }
    }

    /// The timers there that the slice does not follow, though it could tell their order.
    pub fn blame_timers(&self) -> Budgeted<Set<usize>> {
        match &self.nearest {
            Some((_, situation)) => self
                .step
                .racing_slots(situation, &self.guide.slice.cone.slots),
            None => Ok(Set::default()),
        }
    }

    /// The step that the best run so far did not manage.
    pub fn missed_step(&self) -> Budgeted<Dd> {
        match &self.nearest {
            Some(((distance, _), situation)) => self.guide.wanted(situation, *distance, &|_| true),
            None => Ok(self.guide.goal),
        }
    }

    fn seeds(&self, most: u64) -> u64 {
        if self.step.program.uses_chance {
            most
        } else {
            1
        }
    }

    fn pursue(
        &mut self,
        starts: Vec<Run<'a>>,
        detours: usize,
        finish: Finish<'_, 'a>,
    ) -> Budgeted<bool> {
        // The nearest first, then the least tried, then the newest.
        let mut pending = Map::default();
        let mut turns = detours;
        for (rank, start) in starts.into_iter().rev().enumerate() {
            let distance = self.guide.distance(&start.numbers)?.unwrap_or(0);
            turns = turns.max(distance + detours + rank);
            pending.insert((Reverse((distance, 0)), rank), start);
        }
        let mut seen = Set::default();
        for turn in 1..=turns {
            let Some(((Reverse((distance, attempt)), _), run)) = pending.pop_last() else {
                break;
            };
            let wanted = self.guide.wanted(&run.numbers, distance, &|_| true)?;
            let merit = (distance, wanted == Dd::FALSE);
            if self.nearest.as_ref().is_none_or(|best| merit < best.0) {
                self.nearest = Some((merit, run.numbers.clone()));
            }
            let mut moves = run.plan(wanted, attempt)?;
            if run.is_empty() && attempt == 0 {
                // The first step also starts the machine, so its inputs may have to stay put.
                moves.extend(run.idle_moves());
            }
            let (count, mut onward, mut has_lost_ground) = (moves.len(), Vec::new(), false);
            for (rank, next) in moves.iter().enumerate() {
                if distance == 0 && finish(&run, next)? {
                    return Ok(true);
                }
                let Some(longer) = run.then(next)? else {
                    continue;
                };
                self.explored.record(&longer, next);
                // One tick may take several of the diagrams' steps.
                if distance > 0 && longer.has_fired_on_time() && finish(&run, next)? {
                    return Ok(true);
                }
                let left = self.guide.distance(&longer.numbers)?;
                has_lost_ground |= left.is_none_or(|left| left > distance);
                if let Some(left) = left
                    && seen.insert(identity(&longer))
                {
                    onward.push((left, turn << 8 | (count - rank), longer));
                    if left < distance {
                        break;
                    }
                }
            }
            // If waiting out a plan loses ground, then a short tick of it only puts that off.
            for (left, order, longer) in onward {
                let is_put_off = has_lost_ground && left == distance;
                let tried = if is_put_off { attempt + 1 } else { 0 };
                pending.insert((Reverse((left, tried)), order), longer);
            }
            if count > 0 && attempt + 1 < ATTEMPTS {
                pending.insert((Reverse((distance, attempt + 1)), turn << 8), run);
            }
        }
        Ok(false)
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
