//! `oscillation` and `flicker`: states that keep trading places while no time passes.
//!
//! `zero_time` finds the situations and inputs from which a region can never come to rest. `replay`
//! runs the interpreter from one of them until it is back where it was; `jitter` picks two values
//! around a `threshold` for an input to take in turn; `message` and `latch` word the warning and the fix.

mod jitter;
mod latch;
mod message;
mod replay;
mod threshold;
mod zero_time;

use super::analysis::{Analysis, DETOURS};
use crate::evidence::{Act, Run};
use crate::logic::{Budgeted, Dd};
use fsm_dsl_ir::diagnostic::Code;
use fsm_dsl_ir::model::{DEFAULT_TICK, Value};
use fsm_dsl_ir::program::RegionId;
use replay::Cycle;
use zero_time::{Motion, ZeroTimeTicks};

/// The most cycles that are looked for in one region with constant inputs, and at each threshold.
const MAX_CYCLES: usize = 8;

/// With more states than this on cycles, a region is first tried on so many samples of its inputs.
const LARGE_REGION: usize = 32;
const SAMPLES: u64 = 3;
/// The work that is left for such a region if it oscillates, and so has to be mended anyway.
const LARGE_REGION_WORK: u64 = 150_000;

pub fn check(analysis: &Analysis) -> Budgeted<()> {
    let mut known = Vec::new();
    // Where this check cannot finish, more work finds little more.
    analysis.logic.allow(analysis.logic.work_left() / 3 * 2);
    for region in analysis.step.program.regions.indices() {
        check_region(analysis, region, &mut known)?;
    }
    Ok(())
}

/// `known` holds the cycles found so far, so that each is reported once.
fn check_region(analysis: &Analysis, region: RegionId, known: &mut Vec<Cycle>) -> Budgeted<()> {
    let logic = analysis.logic;
    let Some(zero_time) = ZeroTimeTicks::new(analysis, region)? else {
        return Ok(());
    };
    let hold: Replay = &|run, inputs| {
        let cycle = Cycle::find(&zero_time, run, &[inputs.to_vec()])?;
        cycle.map_or(Ok(None), |cycle| cycle.staged(&zero_time, run, &[]))
    };
    // A large region may be too much to go through for all inputs, though a few of them show its fault.
    let earlier = known.len();
    for seed in 0..if zero_time.states > LARGE_REGION {
        SAMPLES
    } else {
        0
    } {
        let (motion, inputs) = zero_time.sample(seed)?;
        find_cycles(
            &zero_time,
            &motion,
            (motion.unsettled()?, inputs),
            known,
            hold,
        )?;
        if known[earlier..]
            .iter()
            .any(|cycle| !message::is_allowed(analysis.machine, cycle))
        {
            logic.allow(logic.work_left().min(LARGE_REGION_WORK));
            break;
        }
    }
    let motion = zero_time.motion();
    let oscillating = motion.unsettled()?;
    find_cycles(&zero_time, &motion, (oscillating, Dd::TRUE), known, hold)?;
    if analysis.findings.is_allowed_throughout(Code::Flicker) {
        return Ok(());
    }
    for threshold in &zero_time.thresholds {
        let motion = zero_time.jittering(threshold)?;
        let mut unsettled = motion.unsettled()?;
        if unsettled == Dd::FALSE {
            continue;
        }
        for key in threshold.sides {
            let anyway = logic.and(logic.fix(oscillating, threshold.variable, key)?, unsettled)?;
            unsettled = logic.without(unsettled, motion.leading_to(anyway)?)?;
        }
        let goal = (unsettled, threshold.is_near(logic)?);
        find_cycles(&zero_time, &motion, goal, known, &|run, inputs| {
            jitter::find_cycle(threshold, &zero_time, run, inputs)
        })?;
    }
    Ok(())
}

type Replay<'f, 'a> = &'f dyn Fn(&Run<'a>, &[Value]) -> Budgeted<Option<Cycle>>;

fn find_cycles<'a>(
    zero_time: &ZeroTimeTicks<'_, 'a>,
    motion: &Motion,
    (mut unsettled, is_near): (Dd, Dd),
    known: &mut Vec<Cycle>,
    replay: Replay<'_, 'a>,
) -> Budgeted<()> {
    let (analysis, logic) = (zero_time.analysis, zero_time.analysis.logic);
    for _ in 0..MAX_CYCLES {
        if unsettled == Dd::FALSE {
            break;
        }
        let (goal, mut found) = (
            logic.all([unsettled, is_near, analysis.step.kinds.tick])?,
            None,
        );
        analysis.show(&zero_time.slice, goal, DETOURS, &mut |run, next| {
            if next.act == Act::Tick(DEFAULT_TICK) {
                found = replay(run, &next.inputs)?;
            }
            Ok(found.is_some())
        })?;
        let Some(cycle) = found else { break };
        if !known.iter().any(|earlier| cycle.repeats(earlier)) {
            message::report(analysis, &cycle);
        }
        let fires = logic.any(
            cycle
                .rules
                .iter()
                .map(|&rule| analysis.step.seen.fired[rule]),
        )?;
        let repeats = logic.and(motion.within_a_round(zero_time.freeze(fires)?)?, unsettled)?;
        unsettled = logic.without(unsettled, motion.leading_to(repeats)?)?;
        known.push(cycle);
    }
    Ok(())
}
