//! The situations that a machine can get into, for just the storage that bears on a question.
//!
//! Slots that are not followed may hold anything at each step.

mod slicer;

use std::cmp::Reverse;

pub use slicer::{Cone, Slicer};

use super::logic::{Budgeted, Dd, Logic, Variable, VariableKind};
use super::step::Step;
use fsm_dsl_ir::sort::sort_by_key;
use fsm_dsl_ir::sorted::Set;

/// Every real situation, cut down to the cone, is in `reachable`; the reverse need not be so.
pub struct Slice<'a> {
    step: &'a Step<'a>,
    logic: &'a Logic,
    pub cone: Cone,
    /// By variable index.
    is_followed: Vec<bool>,
    /// The slots in the order in which they are related, each with the variables that later ones read.
    order: Vec<(usize, Set<Variable>)>,
    /// What the cone's facts and the ages of its timers say of a step.
    pub facts: Dd,
    /// Those of them by which it works out what is reachable.
    heeded: Dd,
    /// Relates a situation to those that one tick or send leads to.
    successors: Dd,
    pub initial: Dd,
    pub reachable: Dd,
    /// The steps that are allowed from a reachable situation.
    pub possible: Dd,
    /// What it cost to make.
    pub work: u64,
}

impl<'a> Slice<'a> {
    fn explore(slicer: &Slicer<'a>, cone: Cone) -> Budgeted<Self> {
        let (step, logic) = (slicer.step, slicer.step.logic);
        let work = logic.work_left();
        let facts = logic.all(cone.facts.iter().copied())?;
        let ages = logic.all(step.age_facts(&cone.slots)?.facts.iter().copied())?;
        let heeded = logic.and(facts, ages)?;
        let facts = logic.and(heeded, logic.all(cone.order.iter().copied())?)?;
        let heeded = if cone.is_rough { heeded } else { facts };
        // The slot that reads most comes last, when all that is not followed can be dropped.
        let mut supports = Vec::new();
        for &index in cone.slots.iter() {
            supports.push((index, slicer.support(step.next(index)?)?));
        }
        sort_by_key(&mut supports, |(_, support)| Reverse(support.len()));
        let (mut order, mut later, mut is_followed) = (Vec::new(), Set::default(), Vec::new());
        for (index, support) in supports {
            order.insert(0, (index, later.clone()));
            later.extend(support.iter().copied());
            for variable in &step.storage.stored[index].digits.variables {
                is_followed.resize(is_followed.len().max(variable.index() + 1), false);
                is_followed[variable.index()] = true;
            }
        }
        let mut slice = Self {
            step,
            logic,
            cone,
            is_followed,
            order,
            facts,
            heeded,
            successors: Dd::FALSE,
            initial: Dd::FALSE,
            reachable: Dd::FALSE,
            possible: Dd::FALSE,
            work,
        };
        let at_start = |diagram| step.at_start(diagram);
        let initial = slice.relate(Dd::TRUE, &at_start, &|it| it.is(VariableKind::After))?;
        let initial = logic.shift(initial, VariableKind::Before)?;
        (slice.initial, slice.reachable) = (initial, initial);
        slice.successors = slice.successors_by(Dd::TRUE)?;
        let mut newest = initial;
        while newest != Dd::FALSE {
            let next = logic.and_exists(newest, slice.successors, &|variable| {
                variable.is(VariableKind::Before)
            })?;
            newest = logic.without(logic.shift(next, VariableKind::Before)?, slice.reachable)?;
            slice.reachable = logic.or(slice.reachable, newest)?;
        }
        slice.possible = logic.and(slice.reachable, slice.facts)?;
        slice.work = work - logic.work_left();
        Ok(slice)
    }

    /// Relates the steps that meet a condition to the situations after them. `given` may first narrow
    /// each diagram down. The result speaks only of the variables that are kept.
    pub fn relate(
        &self,
        condition: Dd,
        given: &dyn Fn(Dd) -> Budgeted<Dd>,
        is_kept: &dyn Fn(Variable) -> bool,
    ) -> Budgeted<Dd> {
        let (step, logic) = (self.step, self.logic);
        let mut steps = logic.and(given(condition)?, given(self.heeded)?)?;
        for (index, later) in &self.order {
            let (next, after) = (
                given(step.next(*index)?)?,
                step.storage.stored[*index].digits.after(),
            );
            let is_spent = |variable| !is_kept(variable) && !later.contains(&variable);
            steps = logic.map_exists(
                next,
                &mut |number| after.is(logic, number),
                steps,
                &is_spent,
            )?;
        }
        match self.order.is_empty() {
            true => logic.exists(steps, &|variable| !is_kept(variable)),
            false => Ok(steps),
        }
    }

    /// Relates a situation to those that a tick or send leads to, if it meets a condition.
    pub fn successors_by(&self, condition: Dd) -> Budgeted<Dd> {
        let condition = self.logic.without(condition, self.step.kinds.start)?;
        self.relate(condition, &Ok, &|variable| self.follows(variable))
    }

    /// Whether a variable is part of a situation, before or after the step.
    pub fn follows(&self, variable: Variable) -> bool {
        let index = variable.index();
        index < self.is_followed.len() && self.is_followed[index]
    }

    /// False only if no real step meets the condition.
    pub fn allows(&self, condition: Dd) -> Budgeted<bool> {
        self.logic.intersects(condition, self.possible)
    }

    /// The reachable situations from which some step meets the condition.
    pub fn situations(&self, condition: Dd) -> Budgeted<Dd> {
        self.logic
            .and_exists(condition, self.possible, &|variable| {
                !self.follows(variable)
            })
    }

    /// The steps that end in one of these situations. `given` may first narrow each diagram down.
    pub fn steps_into(&self, situations: Dd, given: &dyn Fn(Dd) -> Budgeted<Dd>) -> Budgeted<Dd> {
        let (step, logic) = (self.step, self.logic);
        let mut steps = logic.shift(situations, VariableKind::After)?;
        for &(index, _) in &self.order {
            let (next, after) = (
                given(step.next(index)?)?,
                step.storage.stored[index].digits.after(),
            );
            let mut with = |number| {
                let digit = |it| {
                    after
                        .variables
                        .contains(&it)
                        .then(|| after.digit(it, number))
                };
                logic.restrict(steps, &digit)
            };
            steps = logic.map(next, &mut with)?;
        }
        logic.and(steps, given(self.facts)?)
    }

    /// The reachable situations from which one tick or send leads to one of these.
    pub fn predecessors(&self, situations: Dd) -> Budgeted<Dd> {
        self.logic.and(
            leading_to(self.logic, self.successors, situations)?,
            self.reachable,
        )
    }
}

/// What a relation relates to one of these situations.
pub fn leading_to(logic: &Logic, relation: Dd, situations: Dd) -> Budgeted<Dd> {
    let after = logic.shift(situations, VariableKind::After)?;
    logic.and_exists(relation, after, &|variable| {
        variable.is(VariableKind::After)
    })
}

/// The goal, with whatever leads to it by any number of `predecessors`.
pub fn closure(logic: &Logic, goal: Dd, predecessors: &dyn Fn(Dd) -> Budgeted<Dd>) -> Budgeted<Dd> {
    let (mut all, mut newest) = (goal, goal);
    while newest != Dd::FALSE {
        newest = logic.without(predecessors(newest)?, all)?;
        all = logic.or(all, newest)?;
    }
    Ok(all)
}
