//! What passes between the game and a machine.

use fsm_dsl_ir::model::{Clip, Input, Machine, Message, Type};

/// The inputs, events, actions and clips of a machine, or of a whole family.
#[derive(Clone, Copy)]
pub struct Interface<'a> {
    pub(super) inputs: &'a [Input],
    pub(super) events: &'a [Message],
    pub(super) actions: &'a [Message],
    pub(super) clips: &'a [Clip],
}

impl<'a> Interface<'a> {
    /// A machine's own.
    pub fn of(machine: &'a Machine) -> Self {
        Self {
            inputs: &machine.inputs.raw,
            events: &machine.events.raw,
            actions: &machine.actions.raw,
            clips: &machine.clips.raw,
        }
    }

    /// The types of the inputs and payloads.
    pub(super) fn types(self) -> impl Iterator<Item = Type> {
        let messages = self.events.iter().chain(self.actions);
        let fields = messages.flat_map(|message| &message.fields);
        let inputs = self.inputs.iter().map(|input| input.ty);
        inputs.chain(fields.map(|field| field.ty))
    }
}
