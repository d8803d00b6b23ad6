//! Which slots and facts a slice needs, and the slices that have been made.

use std::cell::RefCell;
use std::rc::Rc;

use super::Slice;
use crate::logic::{Budgeted, Dd, Meaning, OutOfWork, Variable, VariableKind};
use crate::step::{Slot, Step};

use fsm_dsl_ir::sorted::{Map, Set};

/// The slots that are followed, and the facts that bear on them.
#[derive(Clone, Default)]
pub struct Cone {
    pub slots: Set<usize>,
    pub(super) facts: Set<Dd>,
    /// Those about the order of terms, which are costly and seldom decide what is reachable.
    pub(super) order: Set<Dd>,
    /// Whether `order` is left out in working out what is reachable.
    pub is_rough: bool,
}

impl Cone {
    fn covers(&self, other: &Cone) -> bool {
        self.slots.is_superset(&other.slots)
            && self.facts.is_superset(&other.facts)
            && self.order.is_superset(&other.order)
            && self.is_rough <= other.is_rough
    }
}

/// Facts about the order of terms, with all others that share a comparison with one of them.
#[derive(Default)]
struct OrderGroup {
    facts: Vec<Dd>,
    /// The variables that are worked out from others. Where none is read, the facts say nothing.
    derived: Set<Variable>,
}

/// Makes slices, and reuses one for every question that it covers.
pub struct Slicer<'a> {
    pub(super) step: &'a Step<'a>,
    /// The assumptions that speak of each variable.
    premises: Map<Variable, Vec<Dd>>,
    orders: Vec<OrderGroup>,
    supports: RefCell<Map<Dd, Rc<[Variable]>>>,
    /// The facts of a group, for just the states in which a diagram needs them.
    local_facts: RefCell<Map<(Dd, usize), Dd>>,
    explored: RefCell<Vec<Rc<Slice<'a>>>>,
    /// The slots that could not be followed together, each with the budget at the time.
    too_large: RefCell<Vec<(Set<usize>, u64)>>,
}

impl<'a> Slicer<'a> {
    pub fn new(step: &'a Step<'a>) -> Budgeted<Self> {
        let logic = step.logic;
        let mut premises: Map<_, Vec<_>> = Map::default();
        for premise in step.premises() {
            for variable in logic.support(&[premise])? {
                if !variable.is(VariableKind::Step) {
                    premises.get_or_default(variable).push(premise);
                }
            }
        }
        let is_derived = |&variable: &Variable| match logic.meaning(variable) {
            Meaning::Value(term) => logic.source(term).is_none(),
            _ => true,
        };
        let mut orders: Vec<OrderGroup> = Vec::new();
        for &fact in &step.order.certain {
            let mut group = OrderGroup {
                facts: vec![fact],
                derived: logic
                    .support(&[fact])?
                    .into_iter()
                    .filter(is_derived)
                    .collect(),
            };
            logic.spend(orders.len())?;
            for other in std::mem::take(&mut orders) {
                if other.derived.iter().any(|it| group.derived.contains(it)) {
                    group.facts.extend(other.facts);
                    group.derived.extend(other.derived.iter().copied());
                } else {
                    orders.push(other);
                }
            }
            orders.push(group);
        }
        Ok(Self {
            step,
            premises,
            orders,
            supports: RefCell::default(),
            local_facts: RefCell::default(),
            explored: RefCell::default(),
            too_large: RefCell::default(),
        })
    }

    /// What these conditions depend on, in this step or through earlier ones, among the slots that
    /// it may follow.
    pub fn cone_within(
        &self,
        conditions: &[Dd],
        follows: &dyn Fn(usize) -> bool,
    ) -> Budgeted<Cone> {
        let step = self.step;
        let (mut cone, mut seen, mut pending) =
            (Cone::default(), Set::default(), conditions.to_vec());

        while let Some(diagram) = pending.pop() {
            let support = self.support(diagram)?;
            let mut variables = support.to_vec();
            for (number, group) in self.orders.iter().enumerate() {
                step.logic.spend(1)?;
                if group
                    .derived
                    .iter()
                    .any(|it| support.binary_search(it).is_ok())
                {
                    cone.order.insert(self.facts_where_read(diagram, number)?);
                    for &fact in &group.facts {
                        variables.extend(self.support(fact)?.iter());
                    }
                }
            }
            step.logic.spend(variables.len())?;
            for variable in variables.into_iter().filter(|&it| seen.insert(it)) {
                let premises = self.premises.get(&variable).into_iter().flatten();
                pending.extend(premises.filter(|&&premise| cone.facts.insert(premise)));
                if let Some(index) = step.slot_of(variable)
                    && follows(index)
                    && cone.slots.insert(index)
                {
                    pending.push(step.next(index)?);
                }
            }
        }
        for &index in step.age_facts(&cone.slots)?.slots.iter() {
            if !cone.slots.contains(&index) {
                let conditions = [conditions, &[step.storage.stored[index].before]].concat();
                return self.cone_within(&conditions, &|slot| slot == index || follows(slot));
            }
        }
        Ok(cone)
    }

    /// Applied everywhere, the facts about one state's `best` would multiply the steps of all states.
    fn facts_where_read(&self, diagram: Dd, number: usize) -> Budgeted<Dd> {
        if let Some(&known) = self.local_facts.borrow().get(&(diagram, number)) {
            return Ok(known);
        }
        let (step, logic, group) = (self.step, self.step.logic, &self.orders[number]);
        let is_cursor = |variable| {
            let slot = step
                .slot_of(variable)
                .map(|index| step.storage.stored[index].slot);
            matches!(slot, Some(Slot::Cursor(_))) || variable.is(VariableKind::Step)
        };
        let is_read = logic.reads(diagram, &|it| group.derived.contains(&it), &is_cursor)?;
        let facts = logic.implies(is_read, logic.all(group.facts.iter().copied())?)?;
        self.local_facts
            .borrow_mut()
            .insert((diagram, number), facts);
        Ok(facts)
    }

    /// The variables that a diagram depends on, sorted.
    pub fn support(&self, diagram: Dd) -> Budgeted<Rc<[Variable]>> {
        if let Some(known) = self.supports.borrow().get(&diagram) {
            return Ok(known.clone());
        }
        let support: Rc<[_]> = self.step.logic.support(&[diagram])?.into();
        self.supports.borrow_mut().insert(diagram, support.clone());
        Ok(support)
    }

    /// What the facts say about one step that these conditions speak of.
    pub fn facts_about(&self, conditions: &[Dd]) -> Budgeted<Dd> {
        let cone = self.cone_within(conditions, &|_| false)?;
        self.step
            .logic
            .all(cone.facts.iter().chain(cone.order.iter()).copied())
    }

    /// A slice that has been made already, follows these slots, and rules a step out.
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
        let explored = self.explored.borrow();
        let covering = explored.iter().filter(|slice| slice.cone.covers(&cone));
        if let Some(slice) = covering.min_by_key(|slice| slice.cone.slots.len()) {
            return Ok(slice.clone());
        }
        drop(explored);
        let (logic, slots) = (self.step.logic, cone.slots.clone());
        let work = logic.work_left();
        let is_hopeless =
            |(failed, had): &(Set<usize>, u64)| work / 2 <= *had && slots.is_superset(failed);
        if self.too_large.borrow().iter().any(is_hopeless) {
            return Err(OutOfWork);
        }
        let slice = logic.with_half(|| Slice::explore(self, cone));
        let slice =
            Rc::new(slice.inspect_err(|_| self.too_large.borrow_mut().push((slots, work)))?);
        self.explored.borrow_mut().push(slice.clone());
        Ok(slice)
    }
}
