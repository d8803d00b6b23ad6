//! `assert can_reach`: that there is always a way to a state.

use super::analysis::{Analysis, LONG_DETOURS};
use super::assertions::Verdict;
use crate::findings::list;
use crate::logic::{Budgeted, Dd};
use crate::slice::closure;
use crate::step::Moment;
use fsm_dsl_ir::diagnostic::{Code, Diagnostic};
use fsm_dsl_ir::model::{Assertion, NodeId};

pub fn can_reach(analysis: &Analysis, assertion: &Assertion, state: NodeId) -> Budgeted<Verdict> {
    let (logic, step, name) = (
        analysis.logic,
        analysis.step,
        analysis.machine.name_of(state),
    );
    let (is_done, is_there) = (step.is_done()?, step.is_in(Moment::Before, state)?);
    let enters = logic.without(step.seen.entered[state], step.kinds.start)?;
    let slice = analysis.slice_for(&[is_done, is_there, enters], &[state])?;
    let arrived = logic.or(
        logic.and(is_there, slice.reachable)?,
        slice.situations(enters)?,
    )?;
    let hopeful = closure(logic, arrived, &|goal| slice.predecessors(goal))?;
    let is_exempt = logic.any([hopeful, is_done, step.storage.mid_tick()])?;
    let lost = logic.without(slice.reachable, is_exempt)?;

    if lost == Dd::FALSE {
        if !slice.cone.is_whole {
            return Ok(Verdict::OutOfWork(Default::default()));
        }
        // The diagrams allow more than really happens, so the state has to be seen.
        let is_seen = logic.intersects(slice.initial, is_there)?
            || !slice.allows(enters)?
            || analysis.show(&slice, enters, LONG_DETOURS, &mut |run, next| {
                Ok(run
                    .then(next)?
                    .is_some_and(|run| run.entered.contains(&state)))
            })?;
        return Ok(if is_seen {
            Verdict::Holds
        } else {
            Verdict::Open("nothing rules it out, but no script was found that gets there".into())
        });
    }

    let mut verdict = Verdict::Open(
        "there may be a point of no return, but no script was found that gets to one".into(),
    );
    analysis.show(
        &slice,
        slice.steps_into(lost)?,
        LONG_DETOURS,
        &mut |run, next| {
            let Some(mut run) = run.then(next)? else {
                return Ok(false);
            };
            if !run.is_among(lost)? {
                return Ok(false);
            }
            let resting = run.resting_states(&slice.cone);
            resting.iter().for_each(|&state| run.expect_in(state));
            let place = list(
                resting
                    .iter()
                    .map(|&state| analysis.machine.name_of(state))
                    .collect(),
            );
            let error = Diagnostic::new(
                Code::Assertion,
                assertion.span,
                format!("the enemy can get to where nothing leads to `{name}`"),
            )
            .label(format!("not once the script below has left it in {place}"))
            .help(format!("give it a way from there toward `{name}`"));
            verdict = Verdict::Broken(Box::new(error.evidence(run.script())));
            Ok(true)
        },
    )?;
    Ok(verdict)
}
