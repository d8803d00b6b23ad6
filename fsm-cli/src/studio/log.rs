//! What a run has done, in words.

use std::collections::HashMap;
use std::mem;
use std::ops::Range;

use fsm_dsl::interpret::{Decision, show_question};
use fsm_dsl::model::{Machine, QueryId, Value};
use fsm_dsl::program::{ArmId, Note, Program};
use fsm_dsl::source::Sources;

use super::protocol::{Entry, Line};
use super::run::{Cause, Effect, Run, Step};
use super::situation::{seconds, show_time};
use crate::console::counted;

/// The most steps that are listed.
const MOST_ENTRIES: usize = 60;
/// The most of them between two eventful steps.
const MOST_IN_A_STRETCH: usize = 12;
/// How many steps are searched for repeats, since the log is made anew for each frame.
const MOST_ROUTINE_STEPS: usize = 3600;

/// The steps in which something happened, latest first, and a sentence on any that are older.
///
/// In a stretch of steps that only call actions, ask queries and take arms, equal lines are listed
/// once, or an `update` would drown the rest.
pub fn log(run: &Run, sources: &Sources) -> (Vec<Entry>, String) {
    let (mut entries, mut budget, start) = (Vec::new(), MOST_ROUTINE_STEPS, run.start());
    let mut rest = run.past();
    while entries.len() < MOST_ENTRIES && !rest.is_empty() {
        let last = rest.len() - 1;
        if is_eventful(&rest[last]) {
            let lines = describe(&run.program, &rest[last], Some(last) == start, sources);
            entries.push(entry(run, last, lines));
            rest = &rest[..last];
        } else {
            let first = rest.iter().rposition(is_eventful).map_or(0, |at| at + 1);
            entries.extend(routine(run, first..rest.len(), &mut budget));
            rest = &rest[..first];
        }
    }
    let unlisted = rest.iter().rfind(|it| is_eventful(it) || has_routine(it));
    let omitted = match unlisted {
        Some(step) => format!(
            "What happened up to {} is not listed. Go back to see it.",
            show_time(step.time)
        ),
        None if run.first_step > 0 => format!(
            "What happened up to {} is no longer kept.",
            show_time(run.time_at(0))
        ),
        None => String::new(),
    };
    (entries, omitted)
}

fn entry(run: &Run, index: usize, lines: Vec<Line>) -> Entry {
    Entry {
        step: run.first_step + index + 1,
        seconds: seconds(run.steps[index].time),
        lines,
    }
}

/// The entries for a stretch of steps that are not eventful.
fn routine(run: &Run, stretch: Range<usize>, budget: &mut usize) -> Vec<Entry> {
    let mut entries = Vec::<Entry>::new();
    // The entry, the line and the count of each text.
    let mut seen = HashMap::<(&str, String), (usize, usize, usize)>::new();
    let mut busy = stretch.rev().filter(|&at| has_routine(&run.steps[at]));
    while let Some(index) = busy.next() {
        if *budget == 0 || entries.len() == MOST_IN_A_STRETCH {
            let steps = counted(1 + busy.count(), "more step");
            let text = format!("{steps} with calls, askings or arms; go back to see them");
            entries.push(entry(run, index, vec![line("more", text)]));
            break;
        }
        *budget -= 1;
        let mut lines = Vec::new();
        for line in routine_lines(&run.program, &run.steps[index]) {
            let place = seen.entry((line.kind, line.text.clone()));
            let (entry, at, count) = place.or_insert_with(|| {
                lines.push(line);
                (entries.len(), lines.len() - 1, 0)
            });
            *count += 1;
            if *count > 1 {
                let later = entries.get_mut(*entry).map(|entry| &mut entry.lines);
                later.unwrap_or(&mut lines)[*at].remark = format!("×{count}");
            }
        }
        entries.extend((!lines.is_empty()).then(|| entry(run, index, lines)));
    }
    entries
}

/// Whether [`routine_lines`] has any.
fn has_routine(step: &Step) -> bool {
    let mut decision = Decision::default();
    step.effects.iter().any(|effect| match effect {
        Effect::Called(..) | Effect::Asked(..) => true,
        Effect::Noted(note) => !decision.follow(*note).is_empty(),
        Effect::Entered(_) | Effect::Exited(_) | Effect::Played(_) => false,
    })
}

/// What a step that is not eventful did.
fn routine_lines(program: &Program, step: &Step) -> Vec<Line> {
    let (mut lines, mut decision) = (Vec::new(), Decision::default());
    for effect in &step.effects {
        match effect {
            Effect::Called(_, call) => lines.push(line("call", call.clone())),
            Effect::Asked(query, arguments, answer) => {
                lines.push(asking(&program.machine, *query, arguments, *answer));
            }
            Effect::Noted(note) => {
                let arms = decision.follow(*note).into_iter();
                lines.extend(arms.map(|arm| taking(program, arm)));
            }
            Effect::Entered(_) | Effect::Exited(_) | Effect::Played(_) => {}
        }
    }
    lines
}

fn is_eventful(step: &Step) -> bool {
    let plays = |effect: &Effect| matches!(effect, Effect::Played(_));
    matches!(step.cause, Cause::Send(_) | Cause::Write(..))
        || step.has_moved()
        || step.effects.iter().any(plays)
}

fn describe(program: &Program, step: &Step, is_first: bool, sources: &Sources) -> Vec<Line> {
    let machine = &program.machine;
    let mut lines = Vec::new();
    match &step.cause {
        Cause::Send(signal) => lines.push(line("send", signal.show(machine))),
        Cause::Write(var, value) => {
            let (name, value) = (&machine.vars[*var].decl.name, machine.types.show(*value));
            lines.push(line("set", format!("{name} = {value}")));
        }
        Cause::Start | Cause::Stop | Cause::Tick(_) => {}
    }
    let mut rule = if is_first { "at the start" } else { "" }.to_owned();
    // A move's line stands where it begins, and gains each innermost state that it enters.
    let mut current = None;
    let mut decision = Decision::default();
    for effect in &step.effects {
        for arm in effect
            .note()
            .map_or_else(Vec::new, |it| decision.follow(it))
        {
            lines.push(taking(program, arm));
        }
        match effect {
            Effect::Noted(Note::Fired(fired)) => {
                let written = &machine.rules[*fired];
                rule = match machine.nodes[written.node].step {
                    Some(_) => program.rules[*fired].label.clone(),
                    None => sources.one_line(written.head),
                };
                current = None;
            }
            Effect::Entered(_) | Effect::Exited(_) => {
                let at = *current.get_or_insert_with(|| {
                    lines.push(Line {
                        remark: mem::take(&mut rule),
                        ..line("move", String::new())
                    });
                    lines.len() - 1
                });
                if let Effect::Entered(state) = *effect
                    && machine.is_innermost(state)
                {
                    let names = &mut lines[at].text;
                    *names += if names.is_empty() { "" } else { ", " };
                    *names += machine.name_of(state);
                }
            }
            Effect::Called(_, call) => lines.push(line("call", call.clone())),
            Effect::Asked(query, arguments, answer) => {
                lines.push(asking(machine, *query, arguments, *answer))
            }
            Effect::Played(clip) => {
                lines.push(line("play", machine.clips[*clip].decl.name.clone()));
            }
            Effect::Noted(_) => {}
        }
    }
    lines
}

fn taking(program: &Program, arm: ArmId) -> Line {
    line("take", program.arms[arm].label.clone())
}

fn asking(machine: &Machine, query: QueryId, arguments: &[Value], answer: Value) -> Line {
    let asked = show_question(machine, query, arguments);
    line("ask", format!("{asked} = {}", machine.types.show(answer)))
}

fn line(kind: &'static str, text: String) -> Line {
    let remark = String::new();
    Line { kind, text, remark }
}
