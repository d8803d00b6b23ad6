//! The lines that `fsm run` prints.

use super::{Happening, Instance};
use crate::model::{ActionId, Machine, QueryId, Value};
use crate::program::{ArmId, Note, Program};

/// The arms that choices, picks and bests have taken for a rule that has yet to fire or hold.
#[derive(Default)]
pub struct Decision(Vec<ArmId>);

impl Decision {
    /// Takes a step's next note. If a rule fires, gives the arms that it took, outer first.
    pub fn follow(&mut self, note: Note) -> Vec<ArmId> {
        match note {
            Note::Took(arm) => self.0.push(arm),
            Note::Held(_) => self.0.clear(),
            Note::Fired(_) => return std::mem::take(&mut self.0),
            Note::Arrived(_) => {}
        }
        Vec::new()
    }
}

/// The line for a happening, if it has one.
pub fn trace_line(machine: &Machine, happening: Happening) -> Option<String> {
    match happening {
        Happening::Entered(state) => Some(format!("enter {}", machine.name_of(state))),
        Happening::Exited(state) => Some(format!("exit {}", machine.name_of(state))),
        Happening::Called(action, arguments) => {
            Some(format!("call {}", show_call(machine, action, arguments)))
        }
        Happening::Played(clip) => Some(format!("play {}", machine.clips[clip].decl.name)),
        Happening::Asked(query, arguments, answer) => {
            let answer = machine.types.show(answer.get());
            Some(format!(
                "ask {} = {answer}",
                show_question(machine, query, arguments)
            ))
        }
        Happening::Raised(..) | Happening::Noted(_) => None,
    }
}

/// An action as it would be written: `fire(2.0)`.
pub fn show_call(machine: &Machine, action: ActionId, arguments: &[Value]) -> String {
    show_applied(machine, &machine.actions[action].decl.name, arguments)
}

/// A query as it would be written: `sight(_1)`, or `visible`.
pub fn show_question(machine: &Machine, query: QueryId, arguments: &[Value]) -> String {
    let name = &machine.queries[query].message.decl.name;
    match arguments {
        [] => name.clone(),
        _ => show_applied(machine, name, arguments),
    }
}

fn show_applied(machine: &Machine, name: &str, arguments: &[Value]) -> String {
    let arguments = Vec::from_iter(arguments.iter().map(|&it| machine.types.show(it)));
    format!("{name}({})", arguments.join(", "))
}

pub(super) fn show_states(program: &Program, instance: &Instance) -> String {
    let names: Vec<_> = instance
        .active(program)
        .into_iter()
        .map(|state| program.machine.name_of(state))
        .collect();
    names.join(" ")
}
