//! How many steps a slice says are left to a goal, and which slots are to blame where it misleads.

use super::run::Run;
use crate::logic::{Budgeted, Dd, Logic, Variable};
use crate::slice::Slice;
use crate::step::{Slot, Step};
use fsm_dsl_ir::sort::sort_by_key;
use fsm_dsl_ir::sorted::{Map, Set};

/// A situation is given by what each slot's variables spell.
pub struct Guide<'s, 'a> {
    step: &'a Step<'a>,
    logic: &'a Logic,
    pub slice: &'s Slice<'a>,
    /// The condition on the last step.
    pub goal: Dd,
    /// The situations from which the last step is at most so many steps away.
    pub within: Vec<Dd>,
    /// Those that only the last of `within` holds.
    frontier: Dd,
}

impl<'s, 'a> Guide<'s, 'a> {
    pub fn new(step: &'a Step<'a>, slice: &'s Slice<'a>, goal: Dd) -> Budgeted<Self> {
        let logic = step.logic;
        let goal = logic.without(logic.and(goal, slice.facts)?, step.kinds.start)?;
        let frontier = slice.situations(goal)?;
        Ok(Self {
            step,
            logic,
            slice,
            goal,
            within: vec![frontier],
            frontier,
        })
    }

    /// The first of `within` that passes a test, which all later ones pass too.
    pub fn first(&mut self, test: &dyn Fn(Dd) -> Budgeted<bool>) -> Budgeted<Option<usize>> {
        let logic = self.logic;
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

    pub fn distance(&mut self, situation: &[u64]) -> Budgeted<Option<usize>> {
        let step = self.step;
        self.first(&|near| Ok(step.given(near, situation, &|_| true)? == Dd::TRUE))
    }

    /// The steps that bring the goal nearer from a situation, of which only some slots are known.
    pub fn wanted(
        &self,
        situation: &[u64],
        distance: usize,
        is_known: &dyn Fn(usize) -> bool,
    ) -> Budgeted<Dd> {
        let Some(nearer) = distance.checked_sub(1) else {
            return self.step.given(self.goal, situation, is_known);
        };
        let given = |diagram| self.step.given(diagram, situation, is_known);
        let steps = self.slice.steps_into(self.within[nearer], &given)?;
        self.logic.without(steps, self.step.kinds.start)
    }

    /// A few slots that the slice does not follow, and whose values rule out the next step. There are
    /// none if a rough slice has overlooked the order of terms.
    fn obstacles(&self, situation: &[u64], distance: usize) -> Budgeted<Set<usize>> {
        let (step, followed) = (self.step, &self.slice.cone.slots);
        let wanted = self.wanted(situation, distance, &|index| followed.contains(&index))?;
        let is_ruled_out_by = |slots: &Set<usize>| {
            Ok(step.given(wanted, situation, &|index| slots.contains(&index))? == Dd::FALSE)
        };
        let mut slots = step.slots_in(wanted)?;

        // Those that cost most to follow are let off first.
        let mut suspects = slots.to_vec();
        sort_by_key(&mut suspects, |&index| {
            match step.storage.stored[index].slot {
                Slot::Var(_) => 0,
                Slot::Timer(..) => 1,
                _ => 2,
            }
        });
        for index in suspects {
            slots.remove(&index);
            if !is_ruled_out_by(&slots)? {
                slots.insert(index);
            }
        }
        Ok(slots)
    }

    /// An empty script whose inputs start the machine as near to the goal as it can be.
    pub fn beginning(&mut self, seed: u64) -> Budgeted<Run<'a>> {
        let (step, logic, slice) = (self.step, self.step.logic, self.slice);
        let plain = Run::new(step, seed, Run::default_inputs(step.machine));
        let Some(distance) = self.first(&|near| logic.intersects(near, slice.initial))? else {
            return Ok(plain);
        };
        let at_start = |diagram| step.at_start(diagram);
        let starts = logic.and(
            slice.steps_into(self.within[distance], &at_start)?,
            step.kinds.start,
        )?;
        let planned = plain.plan(starts, 0)?.into_iter().next();
        Ok(planned.map_or(plain, |first| Run::new(step, seed, first.inputs)))
    }

    /// The nearest of these situations; if possible, one without an obstacle.
    pub fn nearest(&mut self, situations: &[Vec<u64>]) -> Budgeted<Option<Vec<u64>>> {
        let step = self.step;
        let among = |near| {
            let mut found = Vec::new();
            for situation in situations {
                if step.given(near, situation, &|_| true)? == Dd::TRUE {
                    found.push(situation);
                }
            }
            Ok(found)
        };
        let Some(distance) = self.first(&|near| Ok(!among(near)?.is_empty()))? else {
            return Ok(None);
        };
        let nearest = among(self.within[distance])?;
        for &situation in &nearest {
            if self.wanted(situation, distance, &|_| true)? != Dd::FALSE {
                return Ok(Some(situation.clone()));
            }
        }
        Ok(nearest.first().copied().cloned())
    }

    /// The first obstacles on the way from a situation, with every slot kept up to date. If the way is
    /// clear, then following more slots would not rule the goal out. Adds to `passed` each situation
    /// on the way.
    pub fn blame(
        &mut self,
        mut situation: Vec<u64>,
        passed: &mut Vec<Vec<u64>>,
    ) -> Budgeted<Option<Set<usize>>> {
        while let Some(distance) = self.distance(&situation)? {
            let wanted = self.wanted(&situation, distance, &|_| true)?;
            if wanted == Dd::FALSE {
                return self.obstacles(&situation, distance).map(Some);
            }
            if distance == 0 {
                break;
            }
            situation = self.after(&situation, wanted)?;
            passed.push(situation.clone());
        }
        Ok(None)
    }

    /// The situation after one of these steps, in which little has changed that need not.
    fn after(&self, situation: &[u64], steps: Dd) -> Budgeted<Vec<u64>> {
        let (step, logic) = (self.step, self.logic);
        let mut keys = Map::default();
        let satisfy = |keys: &mut Map<Variable, u64>, condition| {
            for constraint in logic.path(condition, |_| 0) {
                keys.insert(constraint.variable, *constraint.keys.start());
            }
        };
        satisfy(&mut keys, steps);
        let mut after = situation.to_vec();
        for (index, number) in after.iter_mut().enumerate() {
            let key = |it| step.digit_in(situation, it).or(keys.get(&it).copied());
            let cases = logic.cases(logic.restrict(step.next(index)?, &key)?)?;
            if let Some(&(least, condition)) = cases.iter().min_by_key(|it| it.0.abs_diff(*number))
            {
                satisfy(&mut keys, condition);
                *number = least;
            }
        }
        Ok(after)
    }
}
