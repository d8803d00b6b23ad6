//! A run as a `test` block.

use std::collections::{BTreeMap, BTreeSet};

use fsm_dsl::model::{ScriptLine, ScriptWriter};
use fsm_dsl::source::Sources;

use super::run::{Cause, Effect, Run, Step};

/// The steps up to the place that is shown, expecting each move and each action that they gave.
pub fn as_test(run: &Run, sources: &Sources) -> String {
    let machine = &run.program.machine;
    let situation = run.situation(sources);
    let needs_seed = run.program.uses_chance && situation.is_none();
    let mut script = ScriptWriter::after(machine, situation.unwrap_or_default());
    if needs_seed {
        script.write(ScriptLine::Seed(run.record.seed));
    }
    let mut active = BTreeSet::from_iter(run.states_at_origin());
    let mut stretches = run.past().chunk_by(can_share_a_wait).peekable();
    while let Some(stretch) = stretches.next() {
        script.set(&stretch[0].inputs, &stretch[0].answers);
        match &stretch[0].cause {
            Cause::Start => script.write(ScriptLine::Start),
            Cause::Stop => script.write(ScriptLine::Stop),
            Cause::Send(signal) => script.send(signal),
            Cause::Write(var, value) => script.set_var(*var, *value),
            Cause::Tick(dt) => script.ticks(*dt, stretch.len() as u64),
        }

        let mut calls = BTreeMap::<_, usize>::new();
        for effect in stretch.iter().flat_map(|step| &step.effects) {
            match effect {
                Effect::Entered(state) => _ = active.insert(*state),
                Effect::Exited(state) => _ = active.remove(state),
                Effect::Called(action, _) => *calls.entry(*action).or_default() += 1,
                Effect::Asked(..) | Effect::Played(_) | Effect::Noted(_) => {}
            }
        }
        if stretch.iter().any(Step::has_moved) || stretches.peek().is_none() {
            let innermost: Vec<&str> = (active.iter())
                .filter(|&&state| machine.is_innermost(state))
                .map(|&state| machine.name_of(state))
                .collect();
            if !innermost.is_empty() {
                script.write(ScriptLine::ExpectIn(&innermost));
            }
        }
        for (action, count) in calls {
            script.write(ScriptLine::ExpectCalled(
                &machine.actions[action].decl.name,
                count,
            ));
        }
    }
    script.to_test("a run from the studio")
}

fn can_share_a_wait(step: &Step, next: &Step) -> bool {
    let are_ticks = step.cause == Cause::TICK && next.cause == Cause::TICK;
    let are_steady = step.answers.0.is_empty() && next.answers.0.is_empty();
    are_ticks && are_steady && step.inputs == next.inputs && !step.has_moved()
}
