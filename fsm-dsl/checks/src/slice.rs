//! The situations that a machine can get into, for just the storage that bears on a question.
//!
//! What a slot depends on is read off the diagram of its next value, so regions that do not affect
//! each other are explored apart, however the text is arranged.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::rc::Rc;

use super::logic::{Budgeted, Dd, Logic, OutOfWork, Variable, VariableKind};
use super::step::{Slot, Step};
use fsm_dsl_ir::model::NodeId;
use fsm_dsl_ir::sort::sort_by_key;
use fsm_dsl_ir::sorted::{Map, Set};

/// The slots that are followed, and the facts that bear on them.
#[derive(Clone, Default)]
pub struct Cone {
    pub slots: Set<usize>,
    facts: Set<Dd>,
    /// Whether it leaves out nothing that its slots depend on.
    pub is_whole: bool,
}

impl Cone {
    fn covers(&self, other: &Cone) -> bool {
        self.slots.is_superset(&other.slots)
            && self.facts.is_superset(&other.facts)
            && self.is_whole >= other.is_whole
    }

    /// Whether it follows the cursor that says if a node is active.
    pub fn follows_region_of(&self, step: &Step, node: NodeId) -> bool {
        let region = step.program.region_of[node];
        region.is_some_and(|region| {
            self.slots
                .contains(&step.storage.index(Slot::Cursor(region)))
        })
    }
}

/// Every real situation, cut down to the cone, is in `reachable`; the reverse need not be so.
pub struct Slice<'a> {
    logic: &'a Logic,
    pub cone: Cone,
    /// By variable index.
    is_followed: Vec<bool>,
    pub facts: Dd,
    /// Relates a situation, a step and the situation after it.
    pub steps: Dd,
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
        let mut slots = cone.slots.to_vec();
        sort_by_key(&mut slots, |&index| {
            Reverse(step.storage.stored[index].position)
        });
        // What a script cannot steer is quantified away as soon as no other slot depends on it.
        let mut last_reader = Map::default();
        for &index in &slots {
            for &variable in slicer.support_of_next(index)?.iter() {
                if variable.is(VariableKind::Arbitrary)
                    || (step.is_beyond_steering(variable) && slicer.facts.get(&variable).is_none())
                {
                    last_reader.insert(variable, index);
                }
            }
        }
        let (mut steps, mut is_followed) = (ages, Vec::new());
        for index in slots {
            let after = step.storage.stored[index].digits.after();
            let becomes = step.becomes(index, step.next(index)?)?;
            let spent = Vec::from_iter(
                last_reader
                    .iter()
                    .filter(|entry| entry.1 == index)
                    .map(|entry| entry.0),
            );
            steps = match spent.is_empty() {
                true => logic.and(steps, becomes)?,
                false => logic.and_exists(steps, becomes, &|variable| {
                    spent.binary_search(&variable).is_ok()
                })?,
            };
            for variable in after.variables {
                is_followed.resize(is_followed.len().max(variable.index() + 1), false);
                is_followed[variable.index()] = true;
            }
        }
        let steps = logic.and(steps, facts)?;
        let initial = logic.and_exists(steps, step.kinds.start, &|variable| {
            !variable.is(VariableKind::After)
        })?;
        let initial = logic.shift(initial, VariableKind::Before)?;
        let mut slice = Self {
            logic,
            cone,
            is_followed,
            facts,
            steps,
            successors: Dd::FALSE,
            initial,
            reachable: initial,
            possible: Dd::FALSE,
            work,
        };
        let has_started = logic.not(step.kinds.start)?;
        slice.successors =
            logic.and_exists(steps, has_started, &|variable| !slice.follows(variable))?;
        let mut newest = initial;
        while newest != Dd::FALSE {
            let next = logic.and_exists(newest, slice.successors, &|variable| {
                variable.is(VariableKind::Before)
            })?;
            newest = logic.without(logic.shift(next, VariableKind::Before)?, slice.reachable)?;
            slice.reachable = logic.or(slice.reachable, newest)?;
        }
        slice.possible = logic.all([slice.reachable, facts, ages])?;
        slice.work = work - logic.work_left();
        Ok(slice)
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

    /// The steps that end in one of these situations.
    pub fn steps_into(&self, situations: Dd) -> Budgeted<Dd> {
        leading_to(self.logic, self.steps, situations)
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

/// The variables that a diagram depends on.
type Support = Rc<[Variable]>;

/// Makes slices, and reuses one for every question that it covers.
pub struct Slicer<'a> {
    step: &'a Step<'a>,
    /// The facts about each variable, and the variables of each of those.
    facts: Map<Variable, Vec<(Dd, Support)>>,
    supports: RefCell<Map<usize, Support>>,
    explored: RefCell<Vec<Rc<Slice<'a>>>>,
    /// The cones that could not be explored, each with the budget at the time.
    too_large: RefCell<Vec<(Cone, u64)>>,
}

impl<'a> Slicer<'a> {
    pub fn new(step: &'a Step<'a>) -> Budgeted<Self> {
        let mut facts: Map<_, Vec<_>> = Map::default();
        for fact in step.facts() {
            let support: Rc<[_]> = step.logic.support(&[fact])?.into();
            for variable in support
                .iter()
                .filter(|variable| !variable.is(VariableKind::Step))
            {
                facts
                    .get_or_default(*variable)
                    .push((fact, support.clone()));
            }
        }
        Ok(Self {
            step,
            facts,
            supports: RefCell::default(),
            explored: RefCell::default(),
            too_large: RefCell::default(),
        })
    }

    /// All that these conditions depend on, in this step or through earlier ones.
    pub fn cone(&self, conditions: &[Dd]) -> Budgeted<Cone> {
        self.cone_within(conditions, &|_| true)
    }

    /// Like [`cone`](Self::cone), but a slot that is not followed may hold anything at each step.
    pub fn cone_within(
        &self,
        conditions: &[Dd],
        follows: &dyn Fn(usize) -> bool,
    ) -> Budgeted<Cone> {
        let (mut cone, mut seen) = (Cone::default(), Set::default());
        cone.is_whole = true;
        let mut pending = self.step.logic.support(conditions)?;
        while let Some(variable) = pending.pop() {
            self.step.logic.spend(1)?;
            if !seen.insert(variable) {
                continue;
            }
            for (fact, support) in self.facts.get(&variable).map_or(&[][..], Vec::as_slice) {
                if cone.facts.insert(*fact) {
                    pending.extend(support.iter());
                }
            }
            match self.step.slot_of(variable) {
                Some(index) if !follows(index) => cone.is_whole = false,
                Some(index) if cone.slots.insert(index) => {
                    pending.extend(self.support_of_next(index)?.iter())
                }
                _ => {}
            }
        }
        for &index in self.step.age_facts(&cone.slots)?.slots.iter() {
            if !cone.slots.contains(&index) {
                let conditions = [conditions, &[self.step.storage.stored[index].before]].concat();
                return self.cone_within(&conditions, &|slot| slot == index || follows(slot));
            }
        }
        Ok(cone)
    }

    fn support_of_next(&self, index: usize) -> Budgeted<Support> {
        if let Some(known) = self.supports.borrow().get(&index) {
            return Ok(known.clone());
        }
        let support: Rc<[_]> = self.step.logic.support(&[self.step.next(index)?])?.into();
        self.supports.borrow_mut().insert(index, support.clone());
        Ok(support)
    }

    /// What the facts say about one step that these conditions speak of.
    pub fn facts_about(&self, conditions: &[Dd]) -> Budgeted<Dd> {
        let cone = self.cone_within(conditions, &|_| false)?;
        self.step.logic.all(cone.facts.iter().copied())
    }

    /// A slice that has been made already and that rules a step out.
    pub fn refuting(&self, condition: Dd, slots: &Set<usize>) -> Budgeted<Option<Rc<Slice<'a>>>> {
        for slice in self.explored.borrow().iter() {
            if slice.cone.slots.is_superset(slots) && !slice.allows(condition)? {
                return Ok(Some(slice.clone()));
            }
        }
        Ok(None)
    }

    /// A slice that covers the cone. One that is too large uses up only half of the budget.
    pub fn slice(&self, cone: Cone) -> Budgeted<Rc<Slice<'a>>> {
        if let Some(slice) = self
            .explored
            .borrow()
            .iter()
            .find(|slice| slice.cone.covers(&cone))
        {
            return Ok(slice.clone());
        }
        let work = self.step.logic.work_left();
        let is_hopeless =
            |(failed, had): &(Cone, u64)| work / 3 <= *had && cone.slots.is_superset(&failed.slots);
        if self.too_large.borrow().iter().any(is_hopeless) {
            return Err(OutOfWork);
        }
        let slice = self
            .step
            .logic
            .with_half(|| Slice::explore(self, cone.clone()));
        let slice = Rc::new(slice.inspect_err(|_| self.too_large.borrow_mut().push((cone, work)))?);
        self.explored.borrow_mut().push(slice.clone());
        Ok(slice)
    }
}
