//! How many steps a slice says are left to a goal, and which slots are to blame where it misleads.

use crate::logic::{Budgeted, Dd, Logic, VariableKind};
use crate::slice::{Slice, leading_to};
use crate::step::{Slot, Step};
use fsm_dsl_ir::sort::sort_by_key;
use fsm_dsl_ir::sorted::Set;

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
        let steps = self.step.given(self.slice.steps, situation, is_known)?;
        let steps = leading_to(self.logic, steps, self.within[nearer])?;
        self.logic.without(steps, self.step.kinds.start)
    }

    /// A few slots that the slice does not follow, and whose values rule out the next step.
    pub fn obstacles(&self, situation: &[u64], distance: usize) -> Budgeted<Set<usize>> {
        let (step, followed) = (self.step, &self.slice.cone.slots);
        let wanted = self.wanted(situation, distance, &|index| followed.contains(&index))?;
        let is_ruled_out_by = |slots: &Set<usize>| {
            Ok(step.given(wanted, situation, &|index| slots.contains(&index))? == Dd::FALSE)
        };
        let mut slots = step.slots_in(wanted)?;
        if !is_ruled_out_by(&slots)? {
            return Ok(Set::default());
        }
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

    /// The obstacles that are met on the way from a situation, with every slot kept up to date. If
    /// there are none, then following more slots would not rule the goal out.
    pub fn blame(&mut self, situation: &[u64]) -> Budgeted<Set<usize>> {
        let mut situation = situation.to_vec();
        while let Some(distance) = self.distance(&situation)? {
            let obstacles = self.obstacles(&situation, distance)?;
            if distance == 0 || !obstacles.is_empty() {
                return Ok(obstacles);
            }
            situation = self.nearer(&situation, distance)?;
        }
        Ok(Set::default())
    }

    /// A situation that is one step nearer, in which as little as can be has changed.
    fn nearer(&self, situation: &[u64], distance: usize) -> Budgeted<Vec<u64>> {
        let (step, logic) = (self.step, self.logic);
        let here = |condition| step.given(condition, situation, &|_| true);
        let mut steps = logic.shift(self.within[distance - 1], VariableKind::After)?;
        steps = logic.and(
            steps,
            here(logic.without(self.slice.facts, step.kinds.start)?)?,
        )?;
        for &index in self.slice.cone.slots.iter() {
            steps = logic.and(steps, step.becomes(index, here(step.next(index)?)?)?)?;
        }
        let mut after = situation.to_vec();
        for (index, number) in after.iter_mut().enumerate() {
            let next = here(step.next(index)?)?;
            let mut numbers = logic.leaves(next)?;
            sort_by_key(&mut numbers, |other| other.abs_diff(*number));
            for candidate in numbers {
                let is_it = logic.map(next, &mut |it| Ok(Dd::of(it == candidate)))?;
                let narrowed = logic.and(steps, is_it)?;
                if narrowed != Dd::FALSE {
                    (steps, *number) = (narrowed, candidate);
                    break;
                }
            }
        }
        Ok(after)
    }
}
