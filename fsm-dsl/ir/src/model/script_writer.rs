//! Writes a machine's steps down as a script.

use fsm_core::arith::Micros;
use fsm_core::script::{self, Command, DEFAULT_TICK, Test};

use super::{Machine, Sequences, Signal, Supplied, Value, VarId};

/// A script so far, one command to a line.
#[derive(Debug)]
pub struct ScriptWriter<'a> {
    machine: &'a Machine,
    text: String,
    /// What each input and query holds by now.
    held: Vec<Option<Value>>,
}

impl<'a> ScriptWriter<'a> {
    /// An empty script.
    pub fn new(machine: &'a Machine) -> Self {
        Self {
            machine,
            text: String::new(),
            held: Vec::from_iter(Supplied::held(machine).map(|each| each.default(machine))),
        }
    }

    /// A script that begins with these lines, which set no input.
    pub fn after(machine: &'a Machine, text: String) -> Self {
        Self {
            text,
            ..Self::new(machine)
        }
    }

    /// Adds any command.
    pub fn write(&mut self, command: Command<String>) {
        self.text += &format!("{command}\n");
    }

    /// Sets the inputs and answers that hold something else. `values` are in the order of
    /// [`Supplied::held`], and the next step must use up the `sequences`.
    pub fn set(&mut self, values: &[Value], sequences: &Sequences) {
        let (machine, mut changes) = (self.machine, Vec::new());
        for (at, supplied) in Supplied::held(machine).enumerate() {
            let mut values = match supplied {
                Supplied::Answer(query) if !sequences.of(query).is_empty() => sequences.of(query),
                _ => &values[at..=at],
            };
            while matches!(values, [.., one, other] if one == other) {
                values = &values[..values.len() - 1];
            }
            let last = values.last().copied();
            if std::mem::replace(&mut self.held[at], last) != last || values.len() > 1 {
                let shown = Vec::from_iter(values.iter().map(|&value| machine.types.show(value)));
                changes.push((&*supplied.decl(machine).name, shown.join(" then ")));
            }
        }
        if !changes.is_empty() {
            self.write(Command::Set(&changes));
        }
    }

    /// Writes a `pub var`.
    pub fn set_var(&mut self, var: VarId, value: Value) {
        let name = &*self.machine.vars[var].decl.name;
        self.write(Command::Set(&[(name, self.machine.types.show(value))]));
    }

    /// Adds ticks of one length.
    pub fn ticks(&mut self, dt: Micros, count: u64) {
        match dt {
            DEFAULT_TICK => self.write(Command::DefaultTicks(count)),
            _ => (0..count).for_each(|_| self.write(Command::Tick(dt))),
        }
    }

    /// Adds a `send`.
    pub fn send(&mut self, signal: &Signal) {
        let mut payload = Vec::new();
        self.write(Command::Send(spell(self.machine, signal, &mut payload)));
    }

    /// The commands, with no line break after the last.
    pub fn text(&self) -> &str {
        self.text.trim_end()
    }

    /// The commands as a `test` block.
    pub fn to_test(&self, name: &str) -> String {
        let (machine, script) = (&*self.machine.decl.name, &*self.text);
        Test {
            name,
            machine,
            script,
        }
        .to_string()
    }
}

impl Signal {
    /// As it is written after `send`.
    pub fn show(&self, machine: &Machine) -> String {
        spell(machine, self, &mut Vec::new()).to_string()
    }
}

fn spell<'a>(
    machine: &'a Machine,
    signal: &Signal,
    literals: &'a mut Vec<String>,
) -> script::Signal<'a, String> {
    match signal {
        Signal::AnimEnd(clip) => script::Signal::AnimEnd(&machine.clips[*clip].decl.name),
        Signal::Event(event, payload) => {
            literals.extend(payload.iter().map(|&value| machine.types.show(value)));
            script::Signal::Event(&machine.events[*event].decl.name, literals)
        }
    }
}
