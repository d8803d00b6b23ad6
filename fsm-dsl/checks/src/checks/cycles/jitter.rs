//! Finds the two values of an input, one on each side of a threshold, that set off a cycle.

use super::replay::{Cycle, Watch};
use super::threshold::Threshold;
use crate::evidence::{Act, Move, Run};
use crate::logic::Budgeted;
use fsm_dsl_ir::model::Value;

/// The cycle, if any, that the least jitter sets off from here, with the other inputs held.
pub fn find_cycle(
    threshold: &Threshold,
    watch: &Watch,
    run: &Run,
    inputs: &[Value],
) -> Budgeted<Option<Cycle>> {
    for &input in &threshold.inputs {
        let at = input.index(run.step.machine);
        let with = |value: f32| {
            let mut inputs = inputs.to_vec();
            inputs[at] = Value::Float(value);
            inputs
        };
        let key_at = |value| run.key_in(&Move::new(with(value), Act::Tick(0)), threshold.variable);
        run.step.logic.spend(400)?;
        let Some((centre, least)) = threshold.straddle(inputs[at], &key_at) else {
            continue;
        };
        if let Some(mut cycle) = Cycle::find(watch, run, &least.map(with))? {
            cycle.jittering = Some(input);
            let sign = if least[0] < least[1] { 1.0 } else { -1.0 };
            let around = |by: f64| {
                [-by, by]
                    .map(|by| with((centre + sign * by) as f32))
                    .to_vec()
            };
            // A whole unit is a tremble only where an `f32` is too coarse for less.
            let steps: &[f64] = if centre.abs() < 2e4 {
                &[0.01, 0.001]
            } else {
                &[0.01, 0.001, 1.0]
            };
            return cycle.staged(
                watch,
                run,
                &Vec::from_iter(steps.iter().copied().map(around)),
            );
        }
    }
    Ok(None)
}
