//! The text of a recording.

use alloc::borrow::ToOwned;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt::Write;

use fsm_core::literal;
use fsm_core::script::{Command, Signal, Test};
use fsm_layout::{Layout, Ports, Type};

use crate::reflect::Word;

/// Commands, one to a line.
#[derive(Clone, Debug)]
pub(super) struct Script {
    layout: &'static Layout,
    ports: &'static Ports,
    text: String,
    /// The inputs of the latest step; empty before the first.
    inputs: Vec<u64>,
}

impl Script {
    pub fn new(layout: &'static Layout, ports: &'static Ports, seed: u64) -> Self {
        let mut script = Self {
            layout,
            ports,
            text: String::new(),
            inputs: Vec::new(),
        };
        if layout.uses_chance {
            script.write(Command::Seed(seed));
        }
        script
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn to_test(&self, name: &str, active: &mut dyn Iterator<Item = &str>) -> String {
        let mut script = self.clone();
        active.for_each(|state| script.write(Command::ExpectIn(&[state])));
        let (machine, script) = (self.layout.name, script.text());
        Test {
            name,
            machine,
            script,
        }
        .to_string()
    }

    /// Sets the inputs that have changed.
    pub fn set(&mut self, inputs: &[u64]) {
        let [foreign, ..] = &self.layout.foreign;
        let slots = self.ports.inputs.iter().zip(inputs).enumerate();
        let changed = slots
            .filter(|&(at, (_, word))| self.inputs.get(at) != Some(word) && !foreign.contains(&at));
        let settings = changed.map(|(_, ((name, ty), &word))| (*name, literal(ty, word)));
        let settings: Vec<_> = settings.collect();
        if !settings.is_empty() {
            self.write(Command::Set(&settings));
        }
        inputs.clone_into(&mut self.inputs);
    }

    /// What only others of the family have rules for can do no more than start the machine.
    pub fn send(&mut self, event: usize, payload: &[u64]) {
        let [_, foreign_events, foreign_clips] = &self.layout.foreign;
        let Some((name, fields)) = self.ports.events.get(event) else {
            let clip = payload[0] as usize;
            if foreign_clips.contains(&clip) {
                return self.write(Command::Start);
            }
            return self.write(Command::Send(Signal::AnimEnd(self.ports.clips[clip].0)));
        };
        let values = fields.iter().zip(payload);
        let values: Vec<_> = values.map(|((_, ty), &word)| literal(ty, word)).collect();
        if foreign_events.contains(&event) {
            self.write(Command::Start);
        } else {
            self.write(Command::Send(Signal::Event(name, &values)));
        }
    }

    pub fn write(&mut self, command: Command<'_, String>) {
        writeln!(self.text, "{command}").expect("a string takes any text");
    }
}

/// A value as a script writes it, so that it reads back exactly.
fn literal(ty: &Type, word: u64) -> String {
    match ty {
        Type::Bool => bool::from_word(word).to_string(),
        Type::Int => i32::from_word(word).to_string(),
        Type::Float => literal::Float(f32::from_word(word)).to_string(),
        Type::Duration => literal::Time(word).to_string(),
        Type::Enum(name, variants) => format!("{name}::{}", variants[word as usize].0),
        Type::Host(_) => "_".into(),
    }
}
