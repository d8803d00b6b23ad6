//! The text of a recording.

use alloc::borrow::ToOwned;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use fsm_core::literal;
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
            script.line(&format!("seed {seed}"));
        }
        script
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn to_test(&self, name: &str, active: &mut dyn Iterator<Item = &str>) -> String {
        let mut test = format!("test {name:?} for {} {{\n", self.layout.name);
        test.extend(self.text.lines().flat_map(|line| ["    ", line, "\n"]));
        test.extend(active.flat_map(|state| ["    expect in(", state, ")\n"]));
        test + "}\n"
    }

    /// Sets the inputs that have changed.
    pub fn set(&mut self, inputs: &[u64]) {
        let [foreign, ..] = &self.layout.foreign;
        let slots = self.ports.inputs.iter().zip(inputs).enumerate();
        let changed = slots
            .filter(|&(at, (_, word))| self.inputs.get(at) != Some(word) && !foreign.contains(&at));
        let settings =
            changed.map(|(_, ((name, ty), &word))| format!("{name} = {}", literal(ty, word)));
        let settings: Vec<_> = settings.collect();
        if !settings.is_empty() {
            self.line(&format!("set {}", settings.join(", ")));
        }
        inputs.clone_into(&mut self.inputs);
    }

    pub fn start(&mut self) {
        self.line("start");
    }

    pub fn stop(&mut self) {
        self.line("stop");
    }

    pub fn tick(&mut self, micros: u64) {
        self.line(&format!("tick {}", literal::Time(micros)));
    }

    /// What only others of the family have rules for can do no more than start the machine.
    pub fn send(&mut self, event: usize, payload: &[u64]) {
        let [_, foreign_events, foreign_clips] = &self.layout.foreign;
        let Some((name, fields)) = self.ports.events.get(event) else {
            let clip = payload[0] as usize;
            if foreign_clips.contains(&clip) {
                return self.start();
            }
            return self.line(&format!("send anim_end({})", self.ports.clips[clip].0));
        };
        let values = fields.iter().zip(payload);
        let values: Vec<_> = values.map(|((_, ty), &word)| literal(ty, word)).collect();
        if foreign_events.contains(&event) {
            self.start();
        } else if values.is_empty() {
            self.line(&format!("send {name}"));
        } else {
            self.line(&format!("send {name}({})", values.join(", ")));
        }
    }

    fn line(&mut self, command: &str) {
        self.text.extend([command, "\n"]);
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
