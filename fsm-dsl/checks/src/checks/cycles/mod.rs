//! `oscillation` and `flicker`: states that keep trading places while no time passes.
//!
//! `still` finds the situations and inputs from which a region can never come to rest. `spin` runs the
//! interpreter from one of them until it is back where it was; `tremble` picks the two values that
//! an input takes in turn; `message` and `latch` word the warning and the mend.

mod latch;
mod message;
mod spin;
mod still;
mod tremble;

use super::{Checker, DETOURS};
use crate::evidence::{Act, Run};
use crate::logic::{Dd, Work};
use fsm_dsl_ir::diagnostic::Code;
use fsm_dsl_ir::model::{DEFAULT_TICK, Value};
use fsm_dsl_ir::program::RegionId;
use spin::Cycle;
use still::{Motion, Still};

/// The most cycles that are looked for in one region with still inputs, and at each threshold.
const MAX_CYCLES: usize = 8;

/// With more states than this on cycles, a region is first tried on so many samples of its inputs.
const TANGLE: usize = 32;
const SAMPLES: u64 = 3;
/// The work that is left for a tangle that oscillates, and so has to be mended anyway.
const TANGLE_WORK: u64 = 150_000;

pub fn check(checker: &Checker) -> Work<()> {
    let mut known = Vec::new();
    // Where this check cannot finish, more work finds little more.
    checker.logic.allow(checker.logic.work_left() / 3 * 2);
    for region in checker.step.program.regions.indices() {
        check_region(checker, region, &mut known)?;
    }
    Ok(())
}

/// `known` holds the cycles found so far, so that each is reported once.
fn check_region(checker: &Checker, region: RegionId, known: &mut Vec<Cycle>) -> Work<()> {
    let logic = checker.logic;
    let Some(still) = Still::new(checker, region)? else {
        return Ok(());
    };
    let hold: Spin = &|run, inputs| {
        let cycle = Cycle::find(&still, run, &[inputs.to_vec()])?;
        cycle.map_or(Ok(None), |cycle| cycle.staged(&still, run, &[]))
    };
    // A tangle may be too much to go through for all inputs, though a few of them show its fault.
    let earlier = known.len();
    for seed in 0..if still.states > TANGLE { SAMPLES } else { 0 } {
        let (motion, inputs) = still.sample(seed)?;
        find_cycles(&still, &motion, (motion.restless()?, inputs), known, hold)?;
        if known[earlier..]
            .iter()
            .any(|cycle| !message::is_allowed(checker.machine, cycle))
        {
            logic.allow(logic.work_left().min(TANGLE_WORK));
            break;
        }
    }
    let motion = still.motion();
    let oscillating = motion.restless()?;
    find_cycles(&still, &motion, (oscillating, Dd::TRUE), known, hold)?;
    if checker.report.is_allowed_throughout(Code::Flicker) {
        return Ok(());
    }
    for threshold in &still.thresholds {
        let motion = still.trembling(threshold)?;
        let mut restless = motion.restless()?;
        if restless == Dd::FALSE {
            continue;
        }
        for key in threshold.sides {
            let anyway = logic.and(logic.fix(oscillating, threshold.variable, key)?, restless)?;
            restless = logic.without(restless, motion.leading_to(anyway)?)?;
        }
        let goal = (restless, threshold.is_near(logic)?);
        find_cycles(&still, &motion, goal, known, &|run, inputs| {
            threshold.find_cycle(&still, run, inputs)
        })?;
    }
    Ok(())
}

type Spin<'f, 'a> = &'f dyn Fn(&Run<'a>, &[Value]) -> Work<Option<Cycle>>;

fn find_cycles<'a>(
    still: &Still<'_, 'a>,
    motion: &Motion,
    (mut restless, is_near): (Dd, Dd),
    known: &mut Vec<Cycle>,
    spin: Spin<'_, 'a>,
) -> Work<()> {
    let (checker, logic) = (still.checker, still.checker.logic);
    for _ in 0..MAX_CYCLES {
        if restless == Dd::FALSE {
            break;
        }
        let (goal, mut found) = (
            logic.all([restless, is_near, checker.step.kinds.tick])?,
            None,
        );
        checker.show(&still.slice, goal, DETOURS, &mut |run, next| {
            if next.act == Act::Tick(DEFAULT_TICK) {
                found = spin(run, &next.inputs)?;
            }
            Ok(found.is_some())
        })?;
        let Some(cycle) = found else { break };
        if !known.iter().any(|earlier| cycle.repeats(earlier)) {
            message::report(checker, &cycle);
        }
        let fires = logic.any(
            cycle
                .rules
                .iter()
                .map(|&rule| checker.step.seen.fired[rule]),
        )?;
        let repeats = logic.and(motion.within_a_round(still.freeze(fires)?)?, restless)?;
        restless = logic.without(restless, motion.leading_to(repeats)?)?;
        known.push(cycle);
    }
    Ok(())
}
