//! What passes between the game and a machine.

use fsm_dsl_ir::model::{Clip, Input, Machine, Message, Query, Type};

/// The inputs, queries, events, actions and clips of a machine, or of a whole family.
#[derive(Clone, Copy)]
pub struct Interface<'a> {
    pub(super) inputs: &'a [Input],
    pub(super) queries: &'a [Query],
    pub(super) events: &'a [Message],
    pub(super) actions: &'a [Message],
    pub(super) clips: &'a [Clip],
}

impl<'a> Interface<'a> {
    /// A machine's own.
    pub fn of(machine: &'a Machine) -> Self {
        Self {
            inputs: &machine.inputs.raw,
            queries: &machine.queries.raw,
            events: &machine.events.raw,
            actions: &machine.actions.raw,
            clips: &machine.clips.raw,
        }
    }

    /// Whether its steps take a `Game`, and not a closure.
    pub(super) fn asks(self) -> bool {
        !self.queries.is_empty()
    }

    /// The name and type of the last parameter of a step.
    pub(super) fn receiver(self) -> (&'static str, &'static str) {
        match self.asks() {
            true => ("game", "&mut (impl Game + ?Sized)"),
            false => ("act", "impl FnMut(Action)"),
        }
    }

    /// The types of the inputs, answers and payloads.
    pub(super) fn types(self) -> impl Iterator<Item = Type> {
        let messages = self
            .events
            .iter()
            .chain(self.actions)
            .chain(self.queries.iter().map(|it| &it.message));
        let fields = messages.flat_map(|message| &message.fields);
        let inputs = self.inputs.iter().map(|input| input.ty);
        inputs
            .chain(fields.map(|field| field.ty))
            .chain(self.queries.iter().map(|it| it.ty))
    }
}
