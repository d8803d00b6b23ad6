//! A run as a `test` block.

use std::collections::{BTreeMap, BTreeSet};

use fsm_dsl::model::{DEFAULT_TICK, Machine, NodeId, Signal, Value, show_duration};

use super::run::{Cause, Effect, Run, Step};

/// The steps up to the place that is shown, expecting each move and each action that they gave.
pub fn as_test(run: &Run) -> String {
    let machine = &run.program.machine;
    let mut lines = Vec::new();
    if run.program.uses_chance {
        lines.push(format!("seed {}", run.seed));
    }
    let mut inputs = None;
    let mut active = BTreeSet::new();
    let mut stretches = run.past().chunk_by(can_share_a_wait).peekable();
    while let Some(stretch) = stretches.next() {
        lines.extend(set(machine, inputs, &stretch[0].inputs));
        inputs = Some(&stretch[0].inputs);
        lines.push(match (&stretch[0].cause, stretch.len() as u64) {
            (Cause::Start, _) => "start".to_owned(),
            (Cause::Stop, _) => "stop".to_owned(),
            (Cause::Send(signal), _) => format!("send {}", self::signal(machine, signal)),
            (Cause::Tick(DEFAULT_TICK), 1) => "tick".to_owned(),
            (Cause::Tick(dt), 1) => format!("tick {}", show_duration(*dt)),
            (Cause::Tick(_), ticks) => format!("wait {}", show_duration(roundest_wait(ticks))),
        });

        let mut calls = BTreeMap::<_, usize>::new();
        for effect in stretch.iter().flat_map(|step| &step.effects) {
            match effect {
                Effect::Entered(state) => _ = active.insert(*state),
                Effect::Exited(state) => _ = active.remove(state),
                Effect::Called(action, _) => *calls.entry(*action).or_default() += 1,
                Effect::Played(_) | Effect::Noted(_) => {}
            }
        }
        if stretch.iter().any(Step::has_moved) || stretches.peek().is_none() {
            lines.extend(expect_states(machine, &active));
        }
        for (action, count) in calls {
            let name = &machine.actions[action].decl.name;
            lines.push(match count {
                1 => format!("expect called {name}"),
                _ => format!("expect called {name} {count} times"),
            });
        }
    }
    let body: String = lines.iter().map(|line| format!("    {line}\n")).collect();
    let name = &machine.decl.name;
    format!("test \"a run from the studio\" for {name} {{\n{body}}}\n")
}

fn can_share_a_wait(step: &Step, next: &Step) -> bool {
    let are_ticks = step.cause == Cause::TICK && next.cause == Cause::TICK;
    are_ticks && step.inputs == next.inputs && !step.has_moved()
}

/// The duration with the fewest digits that `wait` turns into this many ticks.
fn roundest_wait(ticks: u64) -> u64 {
    let longest = ticks * DEFAULT_TICK;
    let mut rounded = [1_000_000, 100_000, 10_000]
        .into_iter()
        .map(|unit| longest - longest % unit);
    rounded
        .find(|wait| wait.div_ceil(DEFAULT_TICK) == ticks)
        .unwrap_or(longest)
}

/// Sets what differs from the step before, or at first from the defaults.
fn set(machine: &Machine, before: Option<&[Value]>, inputs: &[Value]) -> Option<String> {
    let changes: Vec<String> = (machine.inputs.iter().zip(inputs).enumerate())
        .filter(|&(at, (input, &value))| {
            before.map_or(input.default, |before| Some(before[at])) != Some(value)
        })
        .map(|(_, (input, &value))| format!("{} = {}", input.decl.name, machine.types.show(value)))
        .collect();
    (!changes.is_empty()).then(|| format!("set {}", changes.join(", ")))
}

/// A signal as it is written after `send`.
pub fn signal(machine: &Machine, signal: &Signal) -> String {
    match signal {
        Signal::AnimEnd(clip) => format!("anim_end({})", machine.clips[*clip].decl.name),
        Signal::Event(event, payload) => {
            let name = &machine.events[*event].decl.name;
            if payload.is_empty() {
                return name.clone();
            }
            let values: Vec<String> = payload.iter().map(|&any| machine.types.show(any)).collect();
            format!("{name}({})", values.join(", "))
        }
    }
}

fn expect_states(machine: &Machine, active: &BTreeSet<NodeId>) -> Option<String> {
    let innermost: Vec<String> = (active.iter())
        .filter(|&&state| machine.nodes[state].children.is_empty())
        .map(|&state| format!("in({})", machine.name_of(state)))
        .collect();
    (!innermost.is_empty()).then(|| format!("expect {}", innermost.join(" && ")))
}
