//! What the page shows of a run.

use std::collections::BTreeSet;

use fsm_dsl::diagram::{End, Subject};
use fsm_dsl::interpret::Decision;
use fsm_dsl::model::{self, Decl, Machine, NodeId, RuleId, Supplied, Value};
use fsm_dsl::program::{Expr, Note, TimerRole, TimingKind};
use index_vec::Idx;

use super::log::log;
use super::protocol::{Named, Reading, View, Zoom};
use super::reasons::reasons;
use super::run::{Effect, Run, Step};
use super::situation::{Knob, Situation, seconds, show_time, to_number};
use super::typed;
use super::version::Version;

/// For how many steps a rule that moves nothing stays lit.
const GLOW_STEPS: usize = 12;

/// The run at the place that is shown.
pub fn view(run: &Run, payloads: &[Vec<Value>], version: &Version, zoom: Zoom) -> View {
    let sources = &version.compilation.sources;
    let (program, machine) = (&*run.program, &*run.program.machine);
    let now = Situation {
        program,
        instance: &run.instance,
        inputs: &run.inputs,
        payloads,
    };
    let active = now.active();
    let waits = Vec::from_iter(waits(machine, &active));
    let boxes = active[1..]
        .iter()
        .filter(|&&it| machine.nodes[it].step.is_none());
    let lit_waits = waits
        .iter()
        .map(|&wait| Subject::of_rule(machine, wait).id());
    let paused = run.paused();

    let mut marks = version.thresholds.marks(now);
    let mut read = |knob, value| Reading {
        text: typed::write(value, &machine.types),
        value: to_number(value),
        marks: marks.remove(&knob).unwrap_or_default(),
    };
    let (log, log_omitted) = log(run, sources);
    View {
        step: run.first_step + run.position,
        first_step: run.first_step,
        steps: run.first_step + run.steps.len(),
        replaced: None,
        seconds: seconds(run.time()),
        seed: run.record.seed.to_string(),
        is_done: run.instance.is_done(program),
        active: (boxes.map(|&node| End::Node(node).id()).chain(lit_waits)).collect(),
        fired: fired(run),
        entered: entered(run),
        clips: run.clips().iter().map(|(clip, _)| clip.index()).collect(),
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
        values: values(now, &active, &clocks(run), &paused),
        rules: reasons(now, &paused, sources),
        log,
        log_omitted,
        timeline: version.rows.timeline(run, zoom),
    }
}

/// The waits that the active sequences are at.
fn waits(machine: &Machine, active: &[NodeId]) -> impl Iterator<Item = RuleId> {
    let nodes = active.iter().map(|&node| &machine.nodes[node]);
    let waiting = nodes.filter(|node| node.step == Some(model::Step::Wait));
    waiting.flat_map(|node| node.rules.iter().copied())
}

/// The states that the latest move entered and did not leave again.
fn entered(run: &Run) -> Vec<String> {
    let latest = run.past().iter().rfind(|step| step.has_moved());
    let effects = latest.into_iter().flat_map(|step| &step.effects);
    let states = effects.filter_map(|effect| match *effect {
        Effect::Entered(state) if run.instance.is_in(&run.program, state) => Some(state),
        _ => None,
    });
    let states = BTreeSet::from_iter(states).into_iter();
    states.map(|state| End::Node(state).id()).collect()
}

/// The rules and arms of the latest move, and those that have only just fired.
fn fired(run: &Run) -> Vec<String> {
    let (past, machine) = (run.past(), &*run.program.machine);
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
        let mut decision = Decision::default();
        for note in step.effects.iter().filter_map(Effect::note) {
            let arms = decision.follow(note);
            let Note::Fired(rule) = note else { continue };
            // A wait is lit while it lasts, and not once it is over.
            if machine.rules[rule].goes_onward() {
                continue;
            }
            let mut subject = Subject::of_rule(machine, rule);
            ids.insert(subject.id());
            for arm in arms.into_iter().map(|arm| &run.program.arms[arm]) {
                ids.insert(match arm.choice {
                    Some((choice, position)) => {
                        subject = Subject::Arm(choice, position);
                        subject.id()
                    }
                    None => subject.id_of_odds(machine, arm.span),
                });
            }
        }
    }
    Vec::from_iter(ids)
}

/// How long each active state has been so, pauses aside. The machine itself keeps only the clocks
/// that it reads.
fn clocks(run: &Run) -> Vec<(NodeId, String)> {
    let (past, machine) = (run.past(), &run.program.machine);
    let time_in = |state: NodeId| {
        let is_entry = |effect: &Effect| matches!(effect, Effect::Entered(any) if *any == state);
        let entry = past
            .iter()
            .rposition(|step| step.effects.iter().any(is_entry));
        let first = match entry {
            // Starting comes before the first tick's time passes, and a move after it.
            Some(step) if entry == run.start() && !is_entered_by_a_move(&past[step], state) => step,
            Some(step) => step + 1,
            None => 0,
        };
        let running =
            (past[first..].iter()).filter(|step| !is_paused(machine, &step.paused, state));
        let time = running.fold(0, |time: u64, step| time.saturating_add(step.cause.dt()));
        if entry.is_some() || !run.origin().has_started() {
            return show_time(time);
        }
        // It was entered before the run begins, and a clock stops once no rule can tell.
        let clock = run.program.timer_of.get(&TimerRole::Elapsed(state));
        let before = clock.map_or(0, |&clock| run.origin().elapsed(&run.program, clock));
        format!("at least {}", show_time(time.saturating_add(before)))
    };
    let states = run.instance.active(&run.program).into_iter();
    states.map(|state| (state, time_in(state))).collect()
}

fn is_paused(machine: &Machine, paused: &[NodeId], node: NodeId) -> bool {
    paused.iter().any(|&outer| machine.contains(outer, node))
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

/// A state's own values are shown while it is active.
fn values(
    now: Situation,
    active: &[NodeId],
    clocks: &[(NodeId, String)],
    paused: &[NodeId],
) -> Vec<Named> {
    let Situation {
        program, instance, ..
    } = now;
    let machine = &program.machine;
    let mut values = Vec::new();
    let mut add = |kind, decl: &Decl, value| {
        let name = decl.name.clone();
        values.push(Named { kind, name, value });
    };
    for (id, latch) in machine.latches.iter_enumerated() {
        let is_on = instance.latches[id];
        let value = match now.time_to_flip(id) {
            Some(left) => format!("{is_on}, {} in {}", !is_on, show_time(left)),
            None => is_on.to_string(),
        };
        add("latch", &latch.decl, value);
    }
    for (var, &value) in machine.vars.iter().zip(&instance.vars) {
        if !var.is_hidden && active.contains(&var.owner) {
            add("var", &var.decl, now.show(value));
        }
    }
    for named in machine.lets.iter().filter(|it| active.contains(&it.owner)) {
        add("let", &named.decl, now.show(now.value(&named.value)));
    }
    let params = machine.params.iter().zip(&program.params);
    for (param, &function) in params.filter(|(it, _)| active.contains(&it.owner)) {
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
    let with_pause = |node, time: String| match is_paused(machine, paused, node) {
        true => time + ", paused",
        false => time,
    };
    for (state, time) in clocks {
        let time = with_pause(*state, time.clone());
        add("time in", &machine.nodes[*state].decl, time);
    }
    for wait in waits(machine, active) {
        let (rule, node) = (&program.rules[wait], machine.rules[wait].node);
        let is_timed = (rule.timing.as_ref()).is_some_and(|it| it.kind == TimingKind::Once);
        let left = now.time_left(wait).filter(|_| is_timed);
        let left = left.map_or_else(String::new, |it| format!(", {} left", show_time(it)));
        let step = with_pause(node, format!("{}{left}", rule.label));
        add("do in", &machine.nodes[machine.shown_as(node)].decl, step);
    }
    values
}
