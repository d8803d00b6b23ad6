//! All that one step can do, from running the step program on unknown storage and inputs.

mod ages;
mod bands;
mod chance;
mod evaluate;
mod execute;
mod kinds;
mod moments;
mod paths;
mod placement;
mod precedence;
mod queries;
mod slot;
mod storage;
mod time;

use std::cell::RefCell;

pub use kinds::Kinds;
pub use precedence::{may_remain, soonest};
pub use slot::Slot;
pub use storage::{Storage, is_in_one_way, node_of};

use super::logic::{
    Budgeted, Dd, Logic, MAX_GROUP, Meaning, OrderFacts, Source, Term, Variable, VariableKind,
    key_of,
};

use crate::reading::{Through, asks_alike, parts_of};
use ages::Ages;
use execute::{Executor, Seen};
use fsm_dsl_ir::model::{Claim, Expr, ExprKind, Machine, NodeId, QueryId, Supplied, Type};
use fsm_dsl_ir::program::{self, Place, Program, TempRole};
use fsm_dsl_ir::sorted::Set;
use paths::{Held, Path};
use placement::Placed;
use queries::{Game, Meant};
use storage::{Stored, band_of};

/// A point in a step at which an expression can be evaluated.
#[derive(Clone, Copy)]
pub enum Moment {
    Before,
    /// In a tick, when time has passed and the latches have updated.
    Sensed,
    After,
}

/// Conditions on the storage before a step, on which step it is, and on what the game gives it.
pub struct Step<'a> {
    pub logic: &'a Logic,
    pub program: &'a Program,
    pub machine: &'a Machine,
    pub storage: &'a Storage<'a>,
    pub kinds: &'a Kinds,
    pub seen: Seen,
    /// Each `assume`, for the steps that it speaks of.
    pub assumptions: Vec<Dd>,
    /// The same, except that those about `dt` let a tick take no time, as the search for cycles needs.
    pub lenient_assumptions: Vec<Dd>,
    /// What scripts keep to besides, since an `assume` may speak of it. Nothing is proved from it.
    pub precautions: Vec<Dd>,
    pub order: OrderFacts,
    /// That the rest of a tick is taken just when one is under way.
    sequence: Dd,
    ages: Ages,
    executor: RefCell<Executor<'a>>,
    moments: [Vec<Held>; 3],
    next: RefCell<Vec<Option<Dd>>>,
}

impl<'a> Step<'a> {
    pub fn new(logic: &'a Logic, storage: &'a Storage<'a>, kinds: &'a Kinds) -> Budgeted<Self> {
        let program = storage.program;
        let mut executor = Executor::new(logic, storage, kinds)?;
        let mut before = executor.path.values.clone();
        executor.run_all()?;
        let mut after = executor.path.values.clone();
        if let Some(dt) = program.temps.position(|temp| temp.role == TempRole::Dt) {
            // An assumption speaks of the tick's `dt`. Between steps it is zero.
            let index = executor.index_of(Place::Temp(dt));
            let in_a_tick = Held::Known(logic.leaf(kinds.dt.0));
            after[index] = std::mem::replace(&mut before[index], in_a_tick);
        }
        let sensed = executor.sensed.take().unwrap_or_else(|| before.clone());
        let mut step = Self {
            logic,
            program,
            machine: &program.machine,
            storage,
            kinds,
            seen: std::mem::take(&mut executor.seen),
            assumptions: Vec::new(),
            lenient_assumptions: Vec::new(),
            precautions: Vec::new(),
            order: OrderFacts::default(),
            sequence: logic.choose(
                storage.mid_tick(),
                logic.or(kinds.resumes, kinds.start)?,
                logic.not(kinds.resumes)?,
            )?,
            ages: Ages::new(std::mem::take(&mut executor.timeline)),
            executor: RefCell::new(executor),
            moments: [before, sensed, after],
            next: RefCell::new(vec![None; storage.stored.len()]),
        };
        for assumption in &program.machine.assumptions {
            step.assume(assumption)?;
        }
        // Their comparisons must exist by the time that all are related. One that is too much
        // work is left to its own check, so that it does not stop the others.
        for assertion in &program.machine.assertions {
            if let Claim::Never(claim) = &assertion.claim {
                _ = logic.with_half(|| step.eval(Moment::After, claim));
            }
        }
        // Cycles use only the facts about a few terms at a time, so they can afford a meter's bands.
        let max_group = MAX_GROUP * if kinds.game == Game::Steady { 3 } else { 1 };
        step.order = logic.order_facts(&|source| kinds.can_read(source), max_group)?;
        Ok(step)
    }

    fn assume(&mut self, expr: &Expr) -> Budgeted<()> {
        let (logic, holds) = (self.logic, self.for_every_answer(expr)?);
        let support = logic.support(&[holds])?;
        let parts = parts_of(self.machine, &[expr], Through::Lets);
        let reads_dt = parts.iter().any(|part| matches!(part.kind, ExprKind::Dt));
        let mut speaks_of = if reads_dt {
            self.kinds.in_tick
        } else {
            Dd::TRUE
        };
        if support
            .iter()
            .any(|&variable| self.speaks_of_storage(variable))
        {
            let is_exempt = logic.or(self.kinds.start, self.kinds.resumes)?;
            speaks_of = logic.without(speaks_of, is_exempt)?;
        }
        let strict = logic.implies(speaks_of, holds)?;
        let applies = if reads_dt {
            self.kinds.time_passes
        } else {
            Dd::TRUE
        };
        let mut forms = [strict, logic.implies(applies, strict)?];
        if self.kinds.game == Game::Any && !asks_alike(self.program, &[expr]) {
            // Which of the answers it speaks of is not followed.
            self.precautions.push(forms[1]);
            forms = [Dd::TRUE; 2];
        }
        self.assumptions.push(forms[0]);
        self.lenient_assumptions.push(forms[1]);
        Ok(())
    }

    /// That a condition holds before the step, whichever answer is put for each query in it.
    fn for_every_answer(&self, expr: &Expr) -> Budgeted<Dd> {
        let logic = self.logic;
        let holds = self.at(Moment::Before, |executor| {
            let choices = executor.queries.most.clone().into_iter();
            let choices = choices.map(|most| executor.luck(most + 1)).collect();
            executor.queries.mean(Meant::Chosen(choices));
            executor.eval(&self.program.expr(expr))
        })?;
        let is_choice = |variable: Variable| variable.is(VariableKind::Arbitrary);
        logic.not(logic.exists(logic.not(holds)?, &is_choice)?)
    }

    /// The most that a query is asked afresh in a step.
    pub fn most_askings(&self, query: QueryId) -> usize {
        self.executor.borrow().queries.most[query]
    }

    fn speaks_of_storage(&self, variable: Variable) -> bool {
        let is_stored = |&term: &Term| match self.logic.source(term) {
            Some(Source::Input(Supplied::Var(var))) => self.storage.assigned.contains(&var),
            Some(Source::Var(..) | Source::Timer(..) | Source::Lost) => true,
            _ => false,
        };
        variable.is(VariableKind::Before) || self.logic.unknowns(variable).iter().any(is_stored)
    }

    /// The assumptions, and what is true of ticks anyway.
    pub fn premises(&self) -> impl Iterator<Item = Dd> {
        self.lenient_assumptions
            .iter()
            .chain([&self.sequence])
            .copied()
    }

    fn at<T>(
        &self,
        moment: Moment,
        job: impl FnOnce(&mut Executor<'a>) -> Budgeted<T>,
    ) -> Budgeted<T> {
        let mut executor = self.executor.borrow_mut();
        let values = self.moments[moment as usize].clone();
        self.logic.spend(values.len() / 16)?;
        let draws = executor.path.draws;
        executor.go_to(Path {
            condition: Dd::TRUE,
            since_call: Dd::TRUE,
            draws,
            values,
        });
        executor.queries.mean(match moment {
            Moment::Before | Moment::Sensed => Meant::First,
            Moment::After => Meant::AfterTheStep,
        });
        // What a timer showed before the step is not what it shows once time has passed.
        let readings = executor.readings;
        if let Moment::Before = moment {
            executor.readings = 0;
        }
        let outcome = job(&mut executor);
        executor.readings = readings;
        outcome
    }

    pub fn eval(&self, moment: Moment, expr: &Expr) -> Budgeted<Dd> {
        self.eval_lowered(moment, &self.program.expr(expr))
    }

    pub fn eval_lowered(&self, moment: Moment, expr: &program::Expr) -> Budgeted<Dd> {
        self.at(moment, |executor| executor.eval(expr))
    }

    pub fn is_in(&self, moment: Moment, node: NodeId) -> Budgeted<Dd> {
        self.at(moment, |executor| executor.is_in(node))
    }

    /// Whether a node is active after a step that meets a condition. Other steps are not looked at.
    pub fn is_in_after(&self, node: NodeId, condition: Dd) -> Budgeted<Dd> {
        self.at(Moment::After, |executor| {
            executor.path.condition = condition;
            executor.is_in(node)
        })
    }

    /// Whether the machine is done before the step.
    pub fn is_done(&self) -> Budgeted<Dd> {
        self.at(Moment::Before, |executor| {
            executor.eval(&self.program.done[NodeId::ROOT])
        })
    }

    /// The term that a var holds after the step.
    pub fn value_after(&self, index: usize) -> Budgeted<Dd> {
        self.at(Moment::After, |executor| executor.read(index))
    }

    /// What a slot's variables spell after the step.
    pub fn next(&self, index: usize) -> Budgeted<Dd> {
        if let Some(known) = self.next.borrow()[index] {
            return Ok(known);
        }
        let (logic, stored) = (self.logic, &self.storage.stored[index]);
        let next = self.at(Moment::After, |executor| match stored.slot {
            Slot::Timer(..) => executor.final_band(index),
            Slot::Duration(cooldown) => executor.final_duration(cooldown, index),
            Slot::Var(var) => logic.map(executor.read(index)?, &mut |term| {
                logic.postpone(
                    Term(term),
                    self.storage.placement.position(Placed::Within(var)),
                );
                self.band(Term(term), &self.storage.bands.vars[var])
            }),
            _ => logic.map(executor.read(index)?, &mut |leaf| {
                Ok(logic.leaf(band_of(&stored.leaves, leaf)))
            }),
        })?;
        self.next.borrow_mut()[index] = Some(next);
        Ok(next)
    }

    /// Which band a term is in.
    fn band(&self, term: Term, starts: &[u64]) -> Budgeted<Dd> {
        let (logic, range) = (self.logic, self.logic.range(term));
        if let Some(value) = logic.value(term) {
            return Ok(logic.leaf(band_of(starts, key_of(value))));
        }
        let (first, last) = (band_of(starts, range.low), band_of(starts, range.top()));
        (first + 1..=last).try_fold(logic.leaf(first), |below, band| {
            logic.choose(
                logic.reaches(term, starts[band as usize])?,
                logic.leaf(band),
                below,
            )
        })
    }

    /// The slot that a variable is a digit of.
    pub fn slot_of(&self, variable: Variable) -> Option<usize> {
        match self.logic.meaning(variable) {
            Meaning::Stored(index) => Some(index),
            _ => None,
        }
    }

    /// The slots that a diagram reads.
    pub fn slots_in(&self, diagram: Dd) -> Budgeted<Set<usize>> {
        let support = self.logic.support(&[diagram])?.into_iter();
        Ok(support
            .filter_map(|variable| self.slot_of(variable))
            .collect())
    }

    /// A diagram for a step before which the known slots spell these numbers.
    pub fn given(
        &self,
        diagram: Dd,
        numbers: &[u64],
        is_known: &dyn Fn(usize) -> bool,
    ) -> Budgeted<Dd> {
        self.logic.restrict(diagram, &|variable| {
            let is_given = variable.is(VariableKind::Before) && is_known(self.slot_of(variable)?);
            self.digit_in(numbers, variable).filter(|_| is_given)
        })
    }

    /// A diagram for the step that starts the machine.
    pub fn at_start(&self, diagram: Dd) -> Budgeted<Dd> {
        let digits = &self.kinds.digits.variables;
        self.logic
            .restrict(diagram, &|variable| digits.contains(&variable).then_some(0))
    }

    /// What a variable for storage holds when the slots spell these numbers.
    pub fn digit_in(&self, numbers: &[u64], variable: Variable) -> Option<u64> {
        let index = self.slot_of(variable)?;
        Some(
            self.storage.stored[index]
                .digits
                .digit(variable, numbers[index]),
        )
    }

    /// The condition that what a variable speaks of is not NaN.
    pub fn is_number(&self, variable: Variable) -> Budgeted<Dd> {
        match self
            .slot_of(variable)
            .map(|index| &self.storage.stored[index])
        {
            Some(Stored {
                slot: Slot::Var(var),
                digits,
                ..
            }) if self.machine.vars[*var].ty == Type::Float => {
                digits.within(self.logic, 0, digits.size - 1)
            }
            _ => self.logic.is_number(variable),
        }
    }

    /// Whether a variable is the value of a var, or of arithmetic on vars alone, within a band.
    pub fn is_guess(&self, variable: Variable) -> bool {
        let is_var = |&term: &Term| {
            matches!(
                self.logic.source(term),
                Some(Source::Var(..) | Source::Lost)
            )
        };
        variable.is(VariableKind::Number) && self.logic.unknowns(variable).iter().all(is_var)
    }
}
