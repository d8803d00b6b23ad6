//! What the page shows of a run.

use std::collections::BTreeSet;

use fsm_dsl::diagram::{End, Subject};
use fsm_dsl::model::{Decl, NodeId, Supplied, Value};
use fsm_dsl::program::{Expr, Note};
use fsm_dsl::source::Sources;
use index_vec::Idx;

use super::log::log;
use super::protocol::{Named, Reading, View};
use super::reasons::reasons;
use super::run::{Effect, Run, Step};
use super::situation::{Knob, Situation, seconds, show_time, to_number};
use super::thresholds::Thresholds;
use super::timeline::Rows;

/// For how many steps a rule that moves nothing stays lit.
const GLOW_STEPS: usize = 12;

/// The run at the place that is shown.
pub fn view(
    run: &Run,
    payloads: &[Vec<Value>],
    thresholds: &Thresholds,
    rows: &Rows,
    sources: &Sources,
) -> View {
    let (program, machine) = (&*run.program, &*run.program.machine);
    let now = Situation {
        program,
        instance: &run.instance,
        inputs: &run.inputs,
        payloads,
    };
    let states = run.instance.active(program);
    let nodes = states.iter().flat_map(|&state| machine.lineage(state));
    let active = Vec::from_iter(BTreeSet::from_iter(nodes.chain([NodeId::ROOT])));

    let mut marks = thresholds.marks(now);
    let mut read = |knob, value| Reading {
        value: to_number(value),
        marks: marks.remove(&knob).unwrap_or_default(),
    };
    View {
        step: run.position,
        steps: run.steps.len(),
        seconds: seconds(run.time()),
        seed: run.seed.to_string(),
        is_done: run.instance.is_done(program),
        active: active[1..]
            .iter()
            .map(|&node| End::Node(node).id())
            .collect(),
        fired: fired(run),
        clip: run.clip().map(|(clip, _)| clip.index()),
        inputs: Supplied::all(machine)
            .map(|each| read(Knob::Supplied(each), now.supplied(each)))
            .collect(),
        payloads: (machine.events.indices().zip(payloads))
            .map(|(id, values)| {
                let fields = values.iter().enumerate();
                fields
                    .map(|(at, &value)| read(Knob::Field(id, at), value))
                    .collect()
            })
            .collect(),
        values: values(now, clocks(run, &states)),
        rules: reasons(now, &active, sources),
        log: log(run, sources),
        timeline: rows.timeline(run),
    }
}

/// The rules and arms of the latest move, and those that have only just fired.
fn fired(run: &Run) -> Vec<String> {
    let past = run.past();
    let moves = |step: &&Step| {
        let mut notes = step.effects.iter().filter_map(Effect::note);
        notes.any(|note| matches!(note, Note::Arrived(_)))
    };
    let recent = past
        .iter()
        .rev()
        .take(GLOW_STEPS)
        .filter(|step| !moves(step));
    let mut ids = BTreeSet::new();
    for step in recent.chain(past.iter().rfind(moves)) {
        // A choice is made before its rule fires, and also when that rule only holds.
        let (mut chosen, mut path) = (Vec::new(), Vec::new());
        for note in step.effects.iter().filter_map(Effect::note) {
            match note {
                Note::Took(_) => {} // TEMPORARY
                Note::Held(_) => chosen.clear(),
                Note::Fired(rule) => {
                    path = vec![Subject::Rule(rule)];
                    for (choice, arm) in chosen.drain(..) {
                        ids.extend(path.last().map(|by| by.id_of_odds(End::of_choice(choice))));
                        path.push(Subject::Arm(choice, arm));
                    }
                    ids.extend(path.iter().copied().map(Subject::id));
                }
                Note::Arrived(state) => {
                    ids.extend(path.last().map(|by| by.id_of_odds(End::Node(state))));
                }
            }
        }
    }
    Vec::from_iter(ids)
}

/// How long each active state has been so. The machine itself keeps only the clocks that it reads.
fn clocks(run: &Run, states: &[NodeId]) -> Vec<(NodeId, u64)> {
    let since = |state: NodeId| {
        let is_entry = |effect: &Effect| matches!(effect, Effect::Entered(any) if *any == state);
        let past = run.past();
        match past
            .iter()
            .rposition(|step| step.effects.iter().any(is_entry))
        {
            // Starting comes before the first tick's time passes, and a move after it.
            Some(step)
                if Some(step) == run.start() && !is_entered_by_a_move(&past[step], state) =>
            {
                0
            }
            Some(step) => past[step].time,
            None => 0,
        }
    };
    (states
        .iter()
        .map(|&state| (state, run.time() - since(state))))
    .collect()
}

/// Whether a move, and not the start, made this step's last entry of a state.
fn is_entered_by_a_move(step: &Step, state: NodeId) -> bool {
    let is_entry = |effect: &&Effect| matches!(effect, Effect::Entered(any) if *any == state);
    let mut before = step
        .effects
        .iter()
        .rev()
        .skip_while(|effect| !is_entry(effect));
    before.any(|effect| matches!(effect, Effect::Exited(_)))
}

fn values(now: Situation, clocks: Vec<(NodeId, u64)>) -> Vec<Named> {
    let Situation {
        program, instance, ..
    } = now;
    let machine = &program.machine;
    let mut values = Vec::new();
    let mut add = |kind, decl: &Decl, value| {
        let name = decl.name.clone();
        values.push(Named { kind, name, value });
    };
    for (latch, is_on) in machine.latches.iter().zip(&instance.latches) {
        add("latch", &latch.decl, is_on.to_string());
    }
    for (var, &value) in machine.vars.iter().zip(&instance.vars) {
        add("var", &var.decl, now.show(value));
    }
    for named in &machine.lets {
        add("let", &named.decl, now.show(now.value(&named.value)));
    }
    for (param, &function) in machine.params.iter().zip(&program.params) {
        add(
            "param",
            &param.decl,
            now.show(now.evaluate(&Expr::Function(function))),
        );
    }
    for (cooldown, &timer) in machine.cooldowns.iter().zip(&program.cooldowns) {
        let value = match instance.left(program, timer) {
            0 => "ready".to_owned(),
            left => format!("{} left", show_time(left)),
        };
        add("cooldown", &cooldown.decl, value);
    }
    for (state, time) in clocks {
        add("time in", &machine.nodes[state].decl, show_time(time));
    }
    values
}
