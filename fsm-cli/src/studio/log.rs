//! What a run has done, in words.

use std::collections::HashMap;
use std::mem;

use fsm_dsl::interpret::{Decision, show_question};
use fsm_dsl::model::{ActionId, Machine, QueryId, Value};
use fsm_dsl::program::{ArmId, Note, Program};
use fsm_dsl::source::Sources;

use super::protocol::{Entry, Line};
use super::run::{Cause, Effect, Run, Step};
use super::situation::seconds;

/// The most steps that are listed.
const MOST_ENTRIES: usize = 40;
/// How many steps back the log looks.
const MOST_STEPS: usize = 3600;

/// What may happen on every tick.
#[derive(PartialEq, Eq, Hash)]
enum Repeated {
    Action(ActionId),
    Query(QueryId),
    Arm(ArmId),
}

/// The steps in which something happened, latest first.
///
/// In a stretch of steps that only call actions, ask queries and take arms, each is listed once, or an `update`
/// would drown the rest.
pub fn log(run: &Run, sources: &Sources) -> Vec<Entry> {
    let mut entries = Vec::<Entry>::new();
    // The entry, the line and the count of each such thing in this stretch.
    let mut stretch = HashMap::<Repeated, (usize, usize, usize)>::new();
    for (index, step) in run.past().iter().enumerate().rev().take(MOST_STEPS) {
        let mut lines = Vec::new();
        if is_eventful(step) {
            stretch.clear();
            lines = describe(&run.program, step, Some(index) == run.start(), sources);
        } else {
            for (repeated, line) in routine_lines(&run.program, step) {
                let (entry, at, count) = stretch.entry(repeated).or_insert_with(|| {
                    lines.push(line);
                    (entries.len(), lines.len() - 1, 0)
                });
                *count += 1;
                if *count > 1 {
                    let earlier = entries.get_mut(*entry).map(|entry| &mut entry.lines);
                    earlier.unwrap_or(&mut lines)[*at].remark = format!("×{count}");
                }
            }
        }
        if entries.len() == MOST_ENTRIES && !lines.is_empty() {
            break;
        }
        entries.extend((!lines.is_empty()).then(|| Entry {
            step: index + 1,
            seconds: seconds(step.time),
            lines,
        }));
    }
    entries
}

/// What a step that is not eventful did.
fn routine_lines(program: &Program, step: &Step) -> Vec<(Repeated, Line)> {
    let (mut lines, mut decision) = (Vec::new(), Decision::default());
    for effect in &step.effects {
        match effect {
            Effect::Called(action, call) => {
                lines.push((Repeated::Action(*action), line("call", call.clone())));
            }
            Effect::Asked(query, arguments, answer) => {
                let line = asking(&program.machine, *query, arguments, *answer);
                lines.push((Repeated::Query(*query), line));
            }
            Effect::Noted(note) => {
                let arms = decision.follow(*note).into_iter();
                lines.extend(arms.map(|arm| (Repeated::Arm(arm), taking(program, arm))));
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
