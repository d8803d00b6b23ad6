//! What a run has done, in words.

use std::collections::HashMap;
use std::mem;

use fsm_dsl::interpret::show_question;
use fsm_dsl::model::{ActionId, Machine, QueryId, Value};
use fsm_dsl::program::Note;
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
}

/// The steps in which something happened, latest first.
///
/// In a stretch of steps that only call actions and ask queries, each is listed once, or an `update`
/// would drown the rest.
pub fn log(run: &Run, sources: &Sources) -> Vec<Entry> {
    let machine = &run.program.machine;
    let mut entries = Vec::<Entry>::new();
    // The entry, the line and the count of each action and asking in this stretch.
    let mut stretch = HashMap::<Repeated, (usize, usize, usize)>::new();
    for (index, step) in run.past().iter().enumerate().rev().take(MOST_STEPS) {
        let mut lines = Vec::new();
        if is_eventful(step) {
            stretch.clear();
            lines = describe(machine, step, Some(index) == run.start(), sources);
        } else {
            for effect in &step.effects {
                let (repeated, line) = match effect {
                    Effect::Called(action, call) => {
                        (Repeated::Action(*action), line("call", call.clone()))
                    }
                    Effect::Asked(query, arguments, answer) => (
                        Repeated::Query(*query),
                        asking(machine, *query, arguments, *answer),
                    ),
                    _ => continue,
                };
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

fn is_eventful(step: &Step) -> bool {
    matches!(step.cause, Cause::Send(_) | Cause::Write(..)) || step.has_moved()
}

fn describe(machine: &Machine, step: &Step, is_first: bool, sources: &Sources) -> Vec<Line> {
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
    for effect in &step.effects {
        match effect {
            Effect::Noted(Note::Fired(fired)) => {
                rule = sources.one_line(machine.rules[*fired].head);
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
                    && machine.nodes[state].children.is_empty()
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

fn asking(machine: &Machine, query: QueryId, arguments: &[Value], answer: Value) -> Line {
    let asked = show_question(machine, query, arguments);
    line("ask", format!("{asked} = {}", machine.types.show(answer)))
}

fn line(kind: &'static str, text: String) -> Line {
    let remark = String::new();
    Line { kind, text, remark }
}
