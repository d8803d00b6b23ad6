//! Writes a machine's steps down as a script.

use fsm_core::arith::Micros;
use fsm_core::script::{self, Command, DEFAULT_TICK, Test};

use super::{Machine, Signal, Value};

/// A script so far, one command to a line.
#[derive(Debug)]
pub struct ScriptWriter<'a> {
    machine: &'a Machine,
    text: String,
    /// What each input holds by now.
    inputs: Vec<Option<Value>>,
}

impl<'a> ScriptWriter<'a> {
    /// An empty script.
    pub fn new(machine: &'a Machine) -> Self {
        Self {
            machine,
            text: String::new(),
            inputs: machine.inputs.iter().map(|input| input.default).collect(),
        }
    }

    /// Adds any command.
    pub fn write(&mut self, command: Command<String>) {
        self.text += &format!("{command}\n");
    }

    /// Sets the inputs that hold something else.
    pub fn set(&mut self, inputs: &[Value]) {
        let mut changes = Vec::new();
        for (at, input) in self.machine.inputs.iter().enumerate() {
            if self.inputs[at].replace(inputs[at]) != Some(inputs[at]) {
                changes.push((&*input.decl.name, self.machine.types.show(inputs[at])));
            }
        }
        if !changes.is_empty() {
            self.write(Command::Set(&changes));
        }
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
