//! What cannot go on for ever: a timer that runs but does not run out, and a number that keeps
//! moving one way.

use super::effects::is_given;
use crate::logic::{Budgeted, Dd, Direction, Gain, Range, RangeOf, Term, from_number};
use crate::step::{Moment, Slot, Step};
use fsm_dsl_ir::model::{Comparison, Type, VarId};
use fsm_dsl_ir::program::{Expr, Place};

/// What comparing a new value with the old costs, in steps of a diagram.
const GAIN_WORK: usize = 20;
/// What the game tries for its own part in how far a number moves, as in `light * secs(dt)`.
const RATES: [f64; 2] = [1.0, 0.1];

/// No run takes only these steps from these situations.
pub struct Measure {
    pub situations: Dd,
    pub steps: Dd,
}

pub fn is_number(step: &Step, index: usize) -> bool {
    matches!(step.storage.stored[index].slot, Slot::Var(var)
        if matches!(step.machine.vars[var].ty, Type::Int | Type::Float | Type::Duration))
}

/// The measure of a slot of timers, for ticks that take time and meet `care`.
pub fn of_timers(step: &Step, slot: usize, care: Dd) -> Budgeted<Measure> {
    let (logic, stored) = (step.logic, &step.storage.stored[slot]);
    let mut is_running = Dd::FALSE;
    for &timer in &stored.timers {
        let last = step.storage.bands.timers[timer].len() as u64 - 1;
        let is_in_use = step.is_in(Moment::Before, step.program.timers[timer].owner)?;
        let runs = logic.without(is_in_use, stored.digits.at_least(logic, last)?)?;
        is_running = logic.or(is_running, runs)?;
    }
    Ok(Measure {
        situations: is_running,
        steps: step.runs_undisturbed(slot, logic.and(care, is_running)?)?,
    })
}

/// The measures of a number, up and down. The first ranges hold in every step, and the second
/// again and again.
pub fn of_number(
    step: &Step,
    var: VarId,
    care: Dd,
    ranges: [RangeOf; 2],
) -> Budgeted<Vec<Measure>> {
    let (logic, slot) = (step.logic, step.storage.index(Slot::Var(var)));
    let bands = logic.cases(step.storage.stored[slot].before)?;
    // A number whose every band is one value gains only by changing its band, which shows anyway.
    let wide = bands
        .iter()
        .filter(|band| logic.value(Term(band.0)).is_none());
    let is_in_wide_band = logic.any(wide.map(|band| band.1))?;
    if !logic.intersects(is_in_wide_band, care)? {
        return Ok(Vec::new());
    }
    let after = step.eval_lowered(Moment::After, &Expr::Get(Place::Var(var)))?;
    let mut steps = [Dd::FALSE; 2];
    for &(old, was_so) in bands.iter() {
        let here = logic.and(was_so, care)?;
        if here == Dd::FALSE {
            continue;
        }
        let after = logic.simplify(after, here)?;
        for (steps, direction) in steps.iter_mut().zip([Direction::Up, Direction::Down]) {
            let gains = logic.map(after, &mut |new| {
                gains(step, [old, new].map(Term), direction, ranges)
            })?;
            *steps = logic.choose(was_so, gains, *steps)?;
        }
    }
    let steps = steps.into_iter().filter(|&steps| steps != Dd::FALSE);
    let measure = |steps| Measure {
        situations: Dd::TRUE,
        steps,
    };
    Ok(steps.map(measure).collect())
}

/// Where a new value is never behind the old, and again and again is beyond it.
fn gains(
    step: &Step,
    [old, new]: [Term; 2],
    direction: Direction,
    ranges: [RangeOf; 2],
) -> Budgeted<Dd> {
    let logic = step.logic;
    let mut rates = logic.unknowns_in(new);
    rates.retain(|&unknown| is_given(step, unknown));
    let mut steps = Dd::FALSE;
    for rate in RATES {
        logic.spend(GAIN_WORK)?;
        let value = |unknown| from_number(logic.type_of(unknown), rate);
        let [always, often] = ranges.map(|range_of| {
            logic.gain(
                new,
                old,
                direction,
                &|unknown| match rates.contains(&unknown) {
                    true => Range::of(value(unknown)),
                    false => range_of(unknown),
                },
            )
        });
        if always >= Gain::NoLoss && often == Gain::Strict {
            let is_set =
                |&it: &Term| logic.compare(it, Comparison::Equal, logic.constant(value(it)));
            let are_set = rates.iter().map(is_set).collect::<Budgeted<Vec<_>>>()?;
            steps = logic.or(steps, logic.all(are_set)?)?;
        }
        if rates.is_empty() {
            break;
        }
    }
    Ok(steps)
}
