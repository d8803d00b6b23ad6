//! A run written down by name, so that it belongs to no one version of its machine.
//!
//! A save never changes the record. What a version lacks is only passed over when it is replayed.

use std::collections::BTreeMap;
use std::rc::Rc;

use fsm_dsl::model::{Machine, Sequences, Signal, Types, Value};

use super::run::Cause;
use super::script::Source;

/// Values by the name of the input, query or field that has them.
pub type Settings = Rc<BTreeMap<String, Literal>>;

/// All that it takes to make a run again.
#[derive(Clone, Default)]
pub struct Record {
    pub seed: u64,
    /// The `seed` and `given` that it begins with, unless the machine is fresh.
    pub situation: Option<String>,
    /// The script that made the first entries, and how many it made.
    pub script: Option<(Source, usize)>,
    pub entries: Vec<Entry>,
    /// How many of the entries lie before the place that is shown.
    pub shown: usize,
    /// What has been set, at that place. The rest follows its default.
    pub settings: Settings,
    /// What the studio chose for inputs with no default. A save must not change them under a run.
    pub guesses: Settings,
}

/// One step.
#[derive(Clone)]
pub struct Entry {
    pub deed: Deed,
    pub settings: Settings,
    /// Each query whose answers vary within the step.
    pub answers: Vec<(String, Vec<Literal>)>,
}

/// A [`Cause`], by name.
#[derive(Clone)]
pub enum Deed {
    Start,
    Stop,
    Tick(u64),
    Send(String, Settings),
    EndClip(String),
    Write(String, Literal),
}

/// A value, with a variant known by its name.
#[derive(Clone)]
pub enum Literal {
    Variant(String),
    Plain(Value),
}

impl Record {
    /// Whether loading its script would make all of it again.
    pub fn is_only_a_script(&self) -> bool {
        matches!(self.script, Some((_, length)) if length == self.entries.len())
    }
}

impl Entry {
    /// Writes a step down.
    pub fn new(machine: &Machine, cause: &Cause, settings: Settings, answers: &Sequences) -> Self {
        let literal = |value: &Value| Literal::new(*value, &machine.types);
        let deed = match cause {
            Cause::Start => Deed::Start,
            Cause::Stop => Deed::Stop,
            Cause::Tick(dt) => Deed::Tick(*dt),
            Cause::Write(var, value) => {
                Deed::Write(machine.vars[*var].decl.name.clone(), literal(value))
            }
            Cause::Send(Signal::AnimEnd(clip)) => {
                Deed::EndClip(machine.clips[*clip].decl.name.clone())
            }
            Cause::Send(Signal::Event(event, payload)) => {
                let event = &machine.events[*event];
                let names = event.fields.iter().map(|field| field.decl.name.clone());
                let payload = names.zip(payload.iter().map(literal)).collect();
                Deed::Send(event.decl.name.clone(), Rc::new(payload))
            }
        };
        let answers = answers.0.iter().map(|(query, answers)| {
            let name = machine.queries[*query].message.decl.name.clone();
            (name, answers.iter().map(literal).collect())
        });
        Self {
            deed,
            settings,
            answers: answers.collect(),
        }
    }
}

impl Literal {
    /// Writes a value down.
    pub fn new(value: Value, types: &Types) -> Self {
        match value {
            Value::Enum(id, variant) => {
                Self::Variant(types.enums[id].variants[variant].decl.name.clone())
            }
            _ => Self::Plain(value),
        }
    }
}
