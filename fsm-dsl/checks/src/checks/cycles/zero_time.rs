//! What a tick does when it takes no time and the game is steady.

use std::cell::RefCell;

use index_vec::IndexVec;

use super::facts::Facts;
use crate::logic::{Budgeted, Dd, Drift, Term, Variable, VariableKind};
use crate::step::{Slot, Step, node_of, soonest};
use fsm_dsl_ir::model::{Machine, RuleId};
use fsm_dsl_ir::program::{Occasion, Program, RegionId, TimingKind};
use fsm_dsl_ir::sorted::{Map, Set};

pub struct ZeroTime<'z> {
    /// It has the variables of the step that the other checks ask about.
    pub step: &'z Step<'z>,
    pub facts: Facts<'z>,
    pub regions: IndexVec<RegionId, Region>,
    drifts: RefCell<Map<usize, Dd>>,
    keeping_to: RefCell<Map<(usize, Dd, Dd), Dd>>,
}

/// What counts as a move in a region.
pub struct Region {
    pub cursor: usize,
    /// For each of the cursor's numbers, the first that looks the same to the player: the steps of
    /// a sequence differ only if their clips do.
    pub looks: Vec<u64>,
    /// Relates each number to itself.
    pub is_the_same: Dd,
    /// Relates each number to those that look the same.
    pub looks_the_same: Dd,
    /// The ticks that fire one of its rules that has a target and may have no wait. They may end
    /// where they began.
    pub restarts: Dd,
}

impl<'z> ZeroTime<'z> {
    pub fn new(step: &'z Step<'z>) -> Budgeted<Self> {
        let regions = step.program.regions.indices();
        let regions = regions.map(|region| Region::new(step, region));
        Ok(Self {
            step,
            facts: Facts::new(step)?,
            regions: regions.collect::<Budgeted<_>>()?,
            drifts: RefCell::default(),
            keeping_to: RefCell::default(),
        })
    }

    /// That a slot holds this after the tick.
    pub fn becomes(&self, index: usize, next: Dd) -> Budgeted<Dd> {
        let (logic, after) = (
            self.step.logic,
            self.step.storage.stored[index].digits.after(),
        );
        logic.map(next, &mut |number| after.is(logic, number))
    }

    /// The ticks in which a slot's next number is one that a relation allows.
    pub fn keeping_to(&self, index: usize, next: Dd, allowed: Dd) -> Budgeted<Dd> {
        if let Some(&known) = self.keeping_to.borrow().get(&(index, next, allowed)) {
            return Ok(known);
        }
        let (logic, after) = (
            self.step.logic,
            self.step.storage.stored[index].digits.after(),
        );
        let ticks = logic.map(next, &mut |number| {
            let is_after = |variable: Variable| variable.is(VariableKind::After);
            logic.and_exists(allowed, after.is(logic, number)?, &is_after)
        })?;
        (self.keeping_to.borrow_mut()).insert((index, next, allowed), ticks);
        Ok(ticks)
    }

    /// The ticks that end in these situations.
    pub fn before(&self, situations: Dd) -> Budgeted<Dd> {
        let (logic, step) = (self.step.logic, self.step);
        let mut ticks = logic.shift(situations, VariableKind::After)?;
        for &index in self.slots_in(&[situations])?.iter() {
            let becomes = self.becomes(index, step.next(index)?)?;
            ticks = logic.and_exists(ticks, becomes, &|variable| {
                variable.is(VariableKind::After) && step.slot_of(variable) == Some(index)
            })?;
        }
        Ok(ticks)
    }

    /// The slots that these diagrams test.
    pub fn slots_in(&self, diagrams: &[Dd]) -> Budgeted<Set<usize>> {
        let variables = self.step.logic.support(diagrams)?.into_iter();
        Ok(variables.filter_map(|it| self.step.slot_of(it)).collect())
    }

    /// The [`Drift`] of a var in each tick.
    pub fn drift(&self, index: usize) -> Budgeted<Dd> {
        if let Some(&known) = self.drifts.borrow().get(&index) {
            return Ok(known);
        }
        let (logic, stored) = (self.step.logic, &self.step.storage.stored[index]);
        let (value, mut drift) = (self.step.value_after(index)?, logic.leaf(Drift::NONE.0));
        for (number, &from) in (0..).zip(&stored.leaves) {
            let here = logic.map(self.at(index, number, value)?, &mut |to| {
                Ok(logic.leaf(logic.drift(Term(from), Term(to)).0))
            })?;
            drift = logic.choose(stored.digits.is(logic, number)?, here, drift)?;
        }
        self.drifts.borrow_mut().insert(index, drift);
        Ok(drift)
    }

    /// A diagram where a slot has this number before the tick.
    pub fn at(&self, index: usize, number: u64, diagram: Dd) -> Budgeted<Dd> {
        let digits = &self.step.storage.stored[index].digits;
        self.step.logic.restrict(diagram, &|variable| {
            (digits.variables.contains(&variable)).then(|| digits.digit(variable, number))
        })
    }

    /// The numbers that a slot can have in these situations.
    pub fn numbers_in(&self, index: usize, situations: Dd) -> Budgeted<Vec<u64>> {
        let logic = self.step.logic;
        let own = logic.exists(situations, &|variable| {
            self.step.slot_of(variable) != Some(index)
        })?;
        let mut numbers =
            logic.leaves(logic.choose(own, self.number(index)?, logic.leaf(u64::MAX))?)?;
        numbers.retain(|&number| number != u64::MAX);
        Ok(numbers)
    }

    /// What a slot's variables spell before the tick.
    pub fn number(&self, index: usize) -> Budgeted<Dd> {
        let digits = &self.step.storage.stored[index].digits;
        digits.select(self.step.logic, &Vec::from_iter(0..digits.size))
    }
}

impl Region {
    fn new(step: &Step, region: RegionId) -> Budgeted<Self> {
        let (logic, cursor) = (step.logic, step.storage.index(Slot::Cursor(region)));
        let stored = &step.storage.stored[cursor];
        let (looks, after) = (looks(step.machine, &stored.leaves), stored.digits.after());
        let mut alike = vec![Dd::FALSE; looks.len()];
        for (number, &look) in (0..).zip(&looks) {
            alike[look as usize] = logic.or(alike[look as usize], after.is(logic, number)?)?;
        }
        let numbers = stored
            .digits
            .select(logic, &Vec::from_iter(0..after.size))?;
        let look = stored.digits.select(logic, &looks)?;
        Ok(Self {
            cursor,
            is_the_same: logic.map(numbers, &mut |number| after.is(logic, number))?,
            looks,
            looks_the_same: logic.map(look, &mut |look| Ok(alike[look as usize]))?,
            restarts: leaves_at_once(step, region)?,
        })
    }
}

fn looks(machine: &Machine, leaves: &[u64]) -> Vec<u64> {
    let mut firsts = Map::default();
    let first_like = |(number, &leaf)| {
        let look = node_of(leaf).map(|node| (machine.shown_as(node), machine.nodes[node].clip));
        *firsts.get_or_insert_with(look, || number)
    };
    (0..).zip(leaves).map(first_like).collect()
}

/// Whether a rule can undo a move in the tick that made it: it is an `on done` or a sequence's `->`.
pub fn follows_at_once(program: &Program, rule: RuleId) -> bool {
    matches!(program.rules[rule].occasion, Occasion::Done(_))
        && !program.machine.rules[rule].goes_onward()
}

fn leaves_at_once(step: &Step, region: RegionId) -> Budgeted<Dd> {
    let (program, machine) = (step.program, step.machine);
    let nodes = program.regions[region].nodes.iter();
    let rules = nodes.flat_map(|&node| &machine.nodes[node].rules);
    let instant = rules.filter(|&&rule| {
        let is_once =
            matches!(&program.rules[rule].timing, Some(timing) if timing.kind == TimingKind::Once);
        machine.rules[rule].target.is_some()
            && (follows_at_once(program, rule) || (is_once && soonest(program, rule) == 0))
    });
    step.logic.any(instant.map(|&rule| step.seen.fired[rule]))
}
