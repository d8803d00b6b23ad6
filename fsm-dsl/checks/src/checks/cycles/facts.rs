//! What is known or taken for granted of the few things that a candidate tests.

use crate::logic::{Budgeted, Dd, Source, Term};
use crate::step::{Moment, Slot, Step};
use fsm_dsl_ir::model::{Comparison, Value};
use fsm_dsl_ir::program;
use fsm_dsl_ir::sorted::Set;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Subject {
    Slot(usize),
    Unknown(Term),
}

/// Conditions, each with what it speaks of.
type Statements = Vec<(Dd, Set<Subject>)>;

pub struct Facts<'z> {
    step: &'z Step<'z>,
    assumptions: Statements,
    orders: Statements,
    /// No wait that the inputs set is zero, and no radius that is scaled is negative.
    usual: Statements,
}

impl<'z> Facts<'z> {
    pub fn new(step: &'z Step<'z>) -> Budgeted<Self> {
        let logic = step.logic;
        let statements = |conditions: &[Dd]| -> Budgeted<Statements> {
            let statement = |&condition: &Dd| Ok((condition, subjects(step, &[condition])?));
            conditions.iter().map(statement).collect()
        };
        let mut usual = [step.order.usual.clone(), waits_above_zero(step)?].concat();
        for condition in &mut usual {
            *condition = logic.exists(*condition, &|variable| !logic.is_of_inputs(variable))?;
        }
        let mut orders = statements(&step.order.certain)?;
        for (order, subjects) in &mut orders {
            *order = logic.implies(is_in_their_bands(step, subjects)?, *order)?;
        }
        Ok(Self {
            step,
            assumptions: statements(&step.lenient_assumptions)?,
            orders,
            usual: statements(&usual)?,
        })
    }

    /// Those that bear on these conditions. The order of an input among others that they do not
    /// test, as among the scores of a `best`, would cost much and tell nothing.
    pub fn about(&self, conditions: &[Dd]) -> Budgeted<Dd> {
        let logic = self.step.logic;
        let (mut tested, mut facts) = (subjects(self.step, conditions)?, Dd::TRUE);
        let meet = |a: &Set<Subject>, b: &Set<Subject>| a.iter().any(|it| b.contains(it));
        let mut others = self.assumptions.clone();
        while let Some(at) = others.iter().position(|other| meet(&other.1, &tested)) {
            let (assumption, subjects) = others.remove(at);
            tested.extend(subjects.iter().copied());
            facts = logic.and(facts, assumption)?;
        }
        for (order, _) in self.orders.iter().filter(|it| tested.is_superset(&it.1)) {
            facts = logic.and(facts, *order)?;
        }
        for &(usual, _) in self.usual.iter().filter(|it| meet(&it.1, &tested)) {
            if logic.intersects(usual, facts)? {
                facts = logic.and(facts, usual)?;
            }
        }
        Ok(facts)
    }
}

/// A var's value in one band matters only while it is there. Facts about all bands would multiply.
fn is_in_their_bands(step: &Step, subjects: &[Subject]) -> Budgeted<Dd> {
    let (logic, storage, mut is_in) = (step.logic, step.storage, Dd::TRUE);
    for &subject in subjects {
        if let Subject::Unknown(unknown) = subject
            && let Some(Source::Var(var, start)) = logic.source(unknown)
        {
            let digits = &storage.stored[storage.index(Slot::Var(var))].digits;
            let band = storage.bands.vars[var].partition_point(|&other| other < start);
            is_in = logic.and(is_in, digits.is(logic, band as u64)?)?;
        }
    }
    Ok(is_in)
}

fn subjects(step: &Step, conditions: &[Dd]) -> Budgeted<Set<Subject>> {
    let mut subjects = Set::default();
    for variable in step.logic.support(conditions)? {
        subjects.extend(step.slot_of(variable).map(Subject::Slot));
        subjects.extend(
            step.logic
                .unknowns(variable)
                .into_iter()
                .map(Subject::Unknown),
        );
    }
    Ok(subjects)
}

fn waits_above_zero(step: &Step) -> Budgeted<Vec<Dd>> {
    let (program, machine, mut waits) = (step.program, step.machine, Vec::new());
    for cooldown in &machine.cooldowns {
        waits.push(program.expr(&cooldown.duration));
    }
    for latch in &machine.latches {
        for phrase in [&latch.on, &latch.off] {
            waits.extend(phrase.lasting.iter().map(|wait| program.expr(wait)));
        }
    }
    for timing in program.rules.iter().filter_map(|rule| rule.timing.as_ref()) {
        waits.extend(timing.wait.exprs().into_iter().cloned());
    }
    waits.retain(|wait| !matches!(wait, program::Expr::Const(_)));
    let is_above_zero = |wait| {
        let zero = program::Expr::Const(Value::Duration(0));
        let is_above = program::Expr::compare(wait, Comparison::Greater, zero);
        step.eval_lowered(Moment::Before, &is_above)
    };
    waits.into_iter().map(is_above_zero).collect()
}
