//! The ticks that a proof may use: those that really go as the diagrams' plain tick does.
//!
//! The game makes each tick very short, and ends it early if a timed rule falls due. Everything
//! then happens at the tick's end, in one search, but for the cases found here.

use fsm_core::arith::Micros;

use crate::logic::{Budgeted, Dd, Source, Term};
use crate::reading::walk_through_calls;
use crate::step::{Moment, Step, may_remain};
use fsm_dsl_ir::model::{Machine, NodeId, RuleId, Stmt, StmtKind, Supplied};
use fsm_dsl_ir::program::{Expr, Place, Wait};

/// Any `assume` that only caps `dt` allows so long a tick.
const LONGEST: Micros = 1_000;

pub struct Ticks {
    /// The length of a tick that nothing cuts short. Timed rules are too few, and too far apart,
    /// to cut every tick short.
    pub length: Micros,
    /// The rules that can give a tick a further search, each with the steps in which it may.
    pub irregular: Vec<(RuleId, Dd)>,
}

impl Ticks {
    pub fn new(step: &Step) -> Budgeted<Self> {
        let (logic, program) = (step.logic, step.program);
        let rules = program.rules.indices();
        let timed = Vec::from_iter(rules.filter(|&rule| program.rules[rule].slot.is_some()));
        let (mut soonest, mut moments, mut irregular) = (Micros::MAX, 1, Vec::new());
        for &rule in &timed {
            let waits = least_waits(step, rule)?;
            let least = waits.iter().copied().min().unwrap_or(0);
            (soonest, moments) = (soonest.min(least), moments + waits.len() as u64);
            let mut causes = vec![hides_others(step, rule, &timed)?, is_revised(step, rule)?];
            if least == 0 {
                causes.push(is_due_at_once(step, rule, &timed)?);
            }
            let steps = logic.and(logic.any(causes)?, step.kinds.tick)?;
            irregular.extend((steps != Dd::FALSE).then_some((rule, steps)));
        }
        Ok(Self {
            length: (soonest / moments).clamp(1, LONGEST),
            irregular,
        })
    }
}

/// A rule's wait, and by what to divide it for the least that it is. Chance is taken to draw from
/// the upper half of a range.
fn wait_of(step: &Step, rule: RuleId) -> Budgeted<(Dd, u64)> {
    let (wait, divisor) = match &step.program.timing(rule).wait {
        Wait::Exactly(wait) => (wait, 1),
        Wait::Between(_, high) => (high, 2),
    };
    Ok((step.eval_lowered(Moment::Before, wait)?, divisor))
}

fn least_waits(step: &Step, rule: RuleId) -> Budgeted<Vec<Micros>> {
    let (wait, divisor) = wait_of(step, rule)?;
    let least = |&term: &u64| step.logic.range(Term(term)).low / divisor;
    Ok(step.logic.leaves(wait)?.iter().map(least).collect())
}

/// The steps in which a wait that can be zero may start so. Only the game's values stay put in a step.
fn may_start_at_zero(step: &Step, rule: RuleId) -> Budgeted<Dd> {
    let (logic, (wait, divisor)) = (step.logic, wait_of(step, rule)?);
    let stays_put = |&unknown: &Term| match logic.source(unknown) {
        Some(Source::Input(Supplied::Var(var))) => !step.storage.assigned.contains(&var),
        source => matches!(source, Some(Source::Input(Supplied::Input(_)))),
    };
    match logic.as_leaf(wait).map(Term) {
        Some(wait) if logic.unknowns_in(wait).iter().all(stays_put) => {
            logic.not(logic.reaches(wait, divisor)?)
        }
        _ => Ok(Dd::TRUE),
    }
}

fn is_on_a_clock(step: &Step, rule: RuleId) -> bool {
    let timer = step.program.timing(rule).timer;
    !step.program.timers[timer].role.is_countdown()
}

fn is_entered(step: &Step, node: NodeId) -> Dd {
    let mut around = step.machine.lineage(node);
    let state = around.find(|&node| step.machine.nodes[node].is_state());
    state.map_or(Dd::FALSE, |state| step.seen.entered[state])
}

/// A wait of zero is due as the tick begins, or as soon as a timed rule has started it.
fn is_due_at_once(step: &Step, rule: RuleId, timed: &[RuleId]) -> Budgeted<Dd> {
    let (logic, node) = (step.logic, step.machine.rules[rule].node);
    let starts = logic.and(is_entered(step, node), may_start_at_zero(step, rule)?)?;
    let mut steps = Dd::FALSE;
    for &other in timed {
        steps = logic.or(steps, logic.and(step.seen.fired[other], starts)?)?;
    }
    if !is_on_a_clock(step, rule) {
        return Ok(steps);
    }
    let is_due = Expr::all([Expr::In(node), step.program.rules[rule].due.clone()]);
    let is_due = step.eval_lowered(Moment::Before, &is_due)?;
    logic.or(steps, logic.and(is_due, step.kinds.time_passes)?)
}

/// A rule that ends the search but not its state leaves the others there to a further search.
fn hides_others(step: &Step, rule: RuleId, timed: &[RuleId]) -> Budgeted<Dd> {
    let (logic, machine) = (step.logic, step.machine);
    let node = machine.rules[rule].node;
    if !may_remain(machine, &machine.rules[rule]) {
        return Ok(Dd::FALSE);
    }
    let own = machine.nodes[node].rules.iter();
    let above = Vec::from_iter(own.take_while(|&&other| other != rule));
    let mut steps = Dd::FALSE;
    for &other in timed {
        let inner = machine.rules[other].node;
        if machine.contains(node, inner) && other != rule && !above.contains(&&other) {
            let is_due = step.eval_lowered(Moment::Sensed, &step.program.rules[other].due)?;
            let waits = logic.all([step.seen.fired[rule], is_due, stays(step, inner)?])?;
            steps = logic.or(steps, waits)?;
        }
    }
    Ok(steps)
}

/// Whether an `update` can set off moves, after the searches of a tick.
fn is_raised_late(machine: &Machine) -> bool {
    let mut raises = false;
    for node in &machine.nodes {
        let mut visit = |stmt: &Stmt| raises |= matches!(stmt.kind, StmtKind::Raise(..));
        walk_through_calls(machine, &node.update, &mut visit);
    }
    raises
}

/// The steps throughout whose first search a node may be active.
fn stays(step: &Step, node: NodeId) -> Budgeted<Dd> {
    let (logic, was_active) = (step.logic, step.is_in(Moment::Before, node)?);
    if is_raised_late(step.machine) {
        return Ok(was_active);
    }
    let lasts = logic.and(was_active, step.is_in_after(node, was_active)?)?;
    logic.without(lasts, is_entered(step, node))
}

/// An `after` whose wait changes in one search may be due for a further one.
fn is_revised(step: &Step, rule: RuleId) -> Budgeted<Dd> {
    let (logic, program, node) = (step.logic, step.program, step.machine.rules[rule].node);
    let mut pending = program.timing(rule).wait.exprs();
    // Where it changes for good, and where it may have had a value that it no longer has.
    let (mut changes, mut wavers) = (Dd::FALSE, Dd::FALSE);
    while let Some(expr) = pending.pop().filter(|_| is_on_a_clock(step, rule)) {
        logic.spend(1)?;
        pending.extend(expr.operands());
        let mut nodes: &[NodeId] = &[];
        match expr {
            Expr::In(node) => nodes = std::slice::from_ref(node),
            Expr::ByState(read, _) => nodes = read,
            Expr::Function(function) => pending.push(&program.functions[*function].body),
            Expr::Get(Place::Var(var)) => {
                let assignments = step.seen.assignments.iter().filter(|it| it.0 == *var);
                wavers = logic.any(assignments.map(|it| it.1).chain([wavers]))?;
            }
            // The diagrams have such a rule due at any time, so not even its firing is sure.
            Expr::Elapsed(_) | Expr::Left(_) | Expr::Ask(..) => {
                return step.is_in(Moment::Before, node);
            }
            _ => {}
        }
        for &read in nodes {
            let [was_in, is_in] = [Moment::Before, Moment::After].map(|at| step.is_in(at, read));
            let (was_in, is_in, enters) = (was_in?, is_in?, is_entered(step, read));
            changes = logic.any([changes, enters, logic.without(was_in, is_in)?])?;
            wavers = logic.or(wavers, logic.and(enters, logic.implies(is_in, was_in)?)?)?;
        }
    }
    if changes == Dd::FALSE && wavers == Dd::FALSE {
        return Ok(Dd::FALSE);
    }
    let is_due = match is_raised_late(step.machine) {
        true => Dd::TRUE,
        false => step.eval_lowered(Moment::After, &program.rules[rule].due)?,
    };
    logic.and(
        logic.or(logic.and(changes, is_due)?, wavers)?,
        stays(step, node)?,
    )
}
