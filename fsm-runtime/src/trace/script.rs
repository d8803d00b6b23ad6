//! The text of a recording.

use alloc::borrow::ToOwned;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt::Write;

use fsm_core::script::{Command, Signal, Test};
use fsm_layout::{Layout, Ports};

/// Commands, one to a line.
#[derive(Clone, Debug)]
pub(crate) struct Script {
    pub layout: &'static Layout,
    ports: &'static Ports,
    pub text: String,
    /// How many lines it has ever had.
    pub lines: usize,
    /// The inputs of the latest step; empty before the first.
    inputs: Vec<u64>,
    /// What each query is answered with from now on, once that is set.
    answers: Vec<Option<u64>>,
    /// The same, or else zero, and kept when the settings are forgotten.
    last_answers: Vec<u64>,
}

impl Script {
    pub fn new(layout: &'static Layout, ports: &'static Ports) -> Self {
        Self {
            layout,
            ports,
            text: String::new(),
            lines: 0,
            inputs: Vec::new(),
            answers: alloc::vec![None; ports.queries.len()],
            last_answers: alloc::vec![0; ports.queries.len()],
        }
    }

    /// Makes the next step set every input and answer.
    pub fn forget_settings(&mut self) {
        self.inputs.clear();
        self.answers.fill(None);
    }

    pub fn to_test(&self, name: &str, active: &mut dyn Iterator<Item = &str>) -> String {
        let mut script = self.clone();
        active.for_each(|state| script.write(Command::ExpectIn(&[state])));
        let (machine, script) = (self.layout.name, &*script.text);
        Test {
            name,
            machine,
            script,
        }
        .to_string()
    }

    /// Sets the inputs that have changed, and the next step's answers, each after its query.
    pub fn set(&mut self, inputs: &[u64], answers: &[(usize, u64)]) {
        let [foreign, ..] = &self.layout.foreign;
        let slots = self.ports.inputs.iter().zip(inputs).enumerate();
        let changed = slots
            .filter(|&(at, (_, word))| self.inputs.get(at) != Some(word) && !foreign.contains(&at));
        let settings = changed.map(|(_, ((name, ty), &word))| (*name, ty.literal(word)));
        let mut settings: Vec<_> = settings.collect();
        for (query, (name, (_, ty))) in self.ports.queries.iter().enumerate() {
            let given = answers.iter().filter(|it| it.0 == query);
            let mut words: Vec<_> = given.map(|it| it.1).collect();
            let standing = &mut self.answers[query];
            // A script must have an answer ready, though this one is replaced before it is read.
            if words.is_empty() && standing.is_none() && self.layout.needs_answer.contains(&query) {
                words.push(self.last_answers[query]);
            }
            while matches!(words[..], [.., before, last] if before == last) {
                words.pop();
            }
            if words.iter().any(|&word| Some(word) != *standing) {
                *standing = words.last().copied();
                self.last_answers[query] = standing.unwrap_or(0);
                let values: Vec<_> = words.iter().map(|&word| ty.literal(word)).collect();
                settings.push((name, values.join(" then ")));
            }
        }
        self.write_settings(&settings);
        inputs.clone_into(&mut self.inputs);
    }

    /// Sets the vars at these positions.
    pub fn set_vars(&mut self, changes: &[(usize, u64)]) {
        let settings = changes.iter().map(|&(var, word)| {
            let var = &self.layout.vars[var];
            (var.name, var.ty.literal(word))
        });
        self.write_settings(&Vec::from_iter(settings));
    }

    fn write_settings(&mut self, settings: &[(&str, String)]) {
        if !settings.is_empty() {
            self.write(Command::Set(settings));
        }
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
        let values: Vec<_> = values.map(|((_, ty), &word)| ty.literal(word)).collect();
        if foreign_events.contains(&event) {
            self.write(Command::Start);
        } else {
            self.write(Command::Send(Signal::Event(name, &values)));
        }
    }

    pub fn write(&mut self, command: Command<'_, String>) {
        self.lines += 1;
        writeln!(self.text, "{command}").expect("a string takes any text");
    }
}
