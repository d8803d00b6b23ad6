//! An enemy's place on the studio's list.

use std::boxed::Box;
use std::sync::Arc;

use fsm_dsl::attach::Beginning;

use super::Offerable;
use super::outbox::{self, Label, UNLISTED};
use super::tape::Tape;

/// Takes the enemy off the list when dropped.
pub(super) struct Ticket<M: Offerable> {
    pub id: u64,
    /// Out of line, since a horde's ticks pay for each byte of an enemy.
    extras: Option<Box<Extras<M>>>,
}

struct Extras<M: Offerable> {
    name: Option<Arc<str>>,
    tape: Option<Box<Tape<M>>>,
}

impl<M: Offerable> Ticket<M> {
    pub const fn new() -> Self {
        Self {
            id: UNLISTED,
            extras: None,
        }
    }

    pub fn set_name(&mut self, name: Arc<str>, machine: &M) {
        self.extras().name = Some(name);
        self.relabel(machine);
    }

    fn relabel(&self, machine: &M) {
        if self.id != UNLISTED {
            outbox::open().relabel(self.id, self.label(machine));
        }
    }

    pub fn list(&mut self, machine: &M) {
        if self.id == UNLISTED {
            self.id = outbox::open().list(self.label(machine));
        }
    }

    /// Lists the enemy, and leaves it a tape only if it is being watched.
    pub fn before_step(&mut self, machine: &M) {
        self.list(machine);
        match (outbox::story_for(self.id), self.tape()) {
            (None, None) => {}
            (None, Some(_)) => self.extras().tape = None,
            (Some((story, _)), Some(tape)) if tape.story == story => {
                if !tape.note_writes(machine) {
                    self.begin(story, Beginning::Replaced, machine);
                }
            }
            (Some((story, why)), _) => self.begin(story, why, machine),
        }
    }

    pub fn tape(&mut self) -> Option<&mut Tape<M>> {
        self.extras.as_mut()?.tape.as_deref_mut()
    }

    /// Sends what the tape has of the step.
    pub fn after_step(&mut self, machine: &M) {
        let Some(tape) = self.tape() else { return };
        // An edit takes effect within a step, which is then one of neither text.
        if !tape.send(machine) {
            let story = tape.story;
            self.begin(story, Beginning::Edited, machine);
        }
    }

    fn begin(&mut self, story: u64, why: Beginning, machine: &M) {
        self.relabel(machine);
        let tape = Tape::begin(story, self.id, self.label(machine).offer(), why, machine);
        self.extras().tape = Some(Box::new(tape));
    }

    fn name(&self) -> Option<Arc<str>> {
        self.extras.as_ref()?.name.clone()
    }

    fn label(&self, machine: &M) -> Label {
        Label {
            machine: machine.machine_name(),
            name: self.name(),
        }
    }

    fn extras(&mut self) -> &mut Extras<M> {
        let (name, tape) = (None, None);
        (self.extras).get_or_insert_with(|| Box::new(Extras { name, tape }))
    }
}

/// That of another enemy of the same name.
impl<M: Offerable> Clone for Ticket<M> {
    fn clone(&self) -> Self {
        let mut ticket = Self::new();
        if let Some(name) = self.name() {
            ticket.extras().name = Some(name);
        }
        ticket
    }
}

impl<M: Offerable> Drop for Ticket<M> {
    fn drop(&mut self) {
        if self.id != UNLISTED {
            let tape = self.extras.as_ref().and_then(|it| it.tape.as_ref());
            outbox::open().strike_off(self.id, tape.map(|it| it.story));
        }
    }
}
