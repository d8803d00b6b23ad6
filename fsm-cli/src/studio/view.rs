//! What the page shows of a run.

use std::collections::{BTreeSet, HashMap};

use fsm_dsl::emit::diagram::{End, Subject};
use fsm_dsl::lower::{Expr, Note};
use fsm_dsl::model::{ActionId, Decl, Machine, NodeId, Value};
use fsm_dsl::source::Sources;
use index_vec::{Idx, IndexVec};

use super::export;
use super::protocol::{Entry, Named, Reading, View};
use super::reasons::{headline, reasons};
use super::run::{Cause, Effect, Run, Step};
use super::situation::{Knob, Situation, seconds, show_time, to_number};
use super::thresholds::Thresholds;

/// The lines of the log.
const LOG_LINES: usize = 60;
/// How many steps back the log looks.
const LOG_STEPS: usize = 3600;
/// For how many steps a rule that moves nothing stays lit.
const GLOW_STEPS: usize = 12;
/// Visits closer together than this part of the run are drawn as one.
const TIMELINE_PARTS: usize = 2000;

/// The run at the place that is shown.
pub fn view(
    run: &Run,
    payloads: &[Vec<Value>],
    thresholds: &Thresholds,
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
    let mut read = |knob, &value| Reading {
        value: to_number(value),
        marks: marks.remove(&knob).unwrap_or_default(),
    };
    let inputs = machine.inputs.indices().zip(now.inputs);
    let effects = run.past().iter().flat_map(|step| &step.effects);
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
        clip: effects.rev().find_map(|effect| match effect {
            Effect::Played(clip) => Some(clip.index()),
            _ => None,
        }),
        inputs: inputs
            .map(|(id, value)| read(Knob::Input(id), value))
            .collect(),
        payloads: (machine.events.indices().zip(payloads))
            .map(|(id, values)| {
                let fields = values.iter().enumerate();
                fields
                    .map(|(at, value)| read(Knob::Field(id, at), value))
                    .collect()
            })
            .collect(),
        values: values(now, clocks(run, &states)),
        rules: reasons(now, &active, sources),
        log: log(run, sources),
        visits: visits(run),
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
        let mut arms = Vec::new();
        for note in step.effects.iter().filter_map(Effect::note) {
            match note {
                Note::Chose(choice, arm) => arms.push(Subject::Arm(choice, arm)),
                Note::Fired(rule) => {
                    ids.extend(arms.drain(..).chain([Subject::Rule(rule)]).map(Subject::id));
                }
                Note::Held(_) | Note::Arrived(_) => arms.clear(),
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
            Some(0) if !is_entered_by_a_move(&past[0], state) => 0,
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

/// Sends, moves, clips and actions, latest first. Between other lines, the calls of one action
/// share a line, or an `update` would drown the rest.
fn log(run: &Run, sources: &Sources) -> Vec<Entry> {
    let machine = &run.program.machine;
    let mut lines: Vec<(usize, String, usize)> = Vec::new();
    let mut repeated = HashMap::<ActionId, usize>::new();
    for (index, step) in run.past().iter().enumerate().rev().take(LOG_STEPS) {
        for effect in step.effects.iter().rev() {
            if let Effect::Called(action, text) = effect {
                let line = *repeated.entry(*action).or_insert_with(|| {
                    lines.push((index, text.clone(), 0));
                    lines.len() - 1
                });
                lines[line].2 += 1;
            } else if let Some(text) = describe(machine, effect, sources) {
                lines.push((index, text, 1));
                repeated.clear();
            }
        }
        if let Cause::Send(signal) = &step.cause {
            lines.push((index, export::send(machine, signal), 1));
            repeated.clear();
        }
        if lines.len() >= LOG_LINES {
            break;
        }
    }
    let entry = |(index, text, count): (usize, String, usize)| Entry {
        step: index + 1,
        seconds: seconds(run.steps[index].time),
        text: if count > 1 {
            format!("{text} ×{count}")
        } else {
            text
        },
    };
    lines.into_iter().map(entry).collect()
}

fn describe(machine: &Machine, effect: &Effect, sources: &Sources) -> Option<String> {
    match *effect {
        Effect::Entered(state) => Some(format!("enter {}", machine.name_of(state))),
        Effect::Played(clip) => Some(format!("play {}", machine.clips[clip].decl.name)),
        Effect::Noted(Note::Fired(rule)) if machine.rules[rule].target.is_some() => {
            Some(headline(&machine.rules[rule], sources))
        }
        _ => None,
    }
}

fn visits(run: &Run) -> Vec<Vec<[usize; 2]>> {
    let nodes = &run.program.machine.nodes;
    let mut visits: IndexVec<NodeId, Vec<[usize; 2]>> = nodes.iter().map(|_| Vec::new()).collect();
    let (end, least_gap) = (run.steps.len() + 1, run.steps.len() / TIMELINE_PARTS);
    for (position, step) in (1..).zip(&run.steps) {
        for effect in &step.effects {
            let (Effect::Entered(state) | Effect::Exited(state)) = *effect else {
                continue;
            };
            match (effect, visits[state].last_mut()) {
                (Effect::Exited(_), Some([_, to])) => *to = position,
                (_, Some([_, to])) if position - *to < least_gap => *to = end,
                _ => visits[state].push([position, end]),
            }
        }
    }
    let tracks = visits.into_iter().zip(nodes);
    tracks
        .filter(|(_, node)| node.is_state())
        .map(|(visits, _)| visits)
        .collect()
}
