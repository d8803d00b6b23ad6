//! Writes down what the watched enemy does, and leaves that in the outbox.

use std::mem;
use std::string::ToString;
use std::vec::Vec;

use fsm_dsl::attach::{Beginning, News, Offer};

use super::{Form, Offerable, outbox};
use crate::reflect::Described;
use crate::trace::transcript::Transcript;

/// How many steps come between two situations, by which the studio checks its replay.
const STEPS_TO_A_CHECK: usize = 60;

pub(super) struct Tape<M: Offerable> {
    /// The outbox's number for this unbroken time of being watched.
    pub story: u64,
    pub transcript: Transcript<<M::Compiled as Described>::Interface>,
    form: Form,
    /// The machine's storage after its last step, with host values as the script numbers them.
    words: Vec<u64>,
    steps: usize,
}

impl<M: Offerable> Tape<M> {
    pub fn begin(story: u64, enemy: u64, offer: Offer, why: Beginning, machine: &M) -> Self {
        let form = machine.form();
        let mut tape = Self {
            story,
            transcript: Transcript::new(form.layout, form.ports),
            form,
            words: Vec::new(),
            steps: 0,
        };
        tape.words = tape.read(machine);
        tape.tell(News::Began {
            enemy,
            offer,
            why,
            source: form.source(),
            given: form.layout.situation(&tape.words).to_string(),
        });
        tape
    }

    /// Notes the `pub var`s that have been written since the last step. False if more has changed.
    pub fn note_writes(&mut self, machine: &M) -> bool {
        if !self.form.is(&machine.form()) {
            return false;
        }
        let (words, layout) = (self.read(machine), self.form.layout);
        let ([.., vars, _], mut writes) = (layout.offsets(), Vec::new());
        for at in (0..words.len()).filter(|&at| words[at] != self.words[at]) {
            match layout.public_vars.iter().find(|&var| vars + var == at) {
                Some(&var) => writes.push((var, words[at])),
                None => return false,
            }
        }
        self.transcript.script.set_vars(&writes);
        true
    }

    /// Sends the step that has just been written. False if the machine's text changed in it.
    pub fn send(&mut self, machine: &M) -> bool {
        if !self.form.is(&machine.form()) {
            return false;
        }
        let text = mem::take(&mut self.transcript.script.text);
        self.tell(News::Steps(text));
        self.steps += 1;
        if self.steps.is_multiple_of(STEPS_TO_A_CHECK) {
            let mut hosts = Vec::new();
            let given = (self.transcript).begin_chapter(machine.storage(&mut hosts), &hosts);
            self.transcript.keep_values_of(2);
            self.tell(News::Reached(given));
        }
        self.words = self.read(machine);
        true
    }

    fn read(&mut self, machine: &M) -> Vec<u64> {
        let mut hosts = Vec::new();
        (self.transcript).number_vars(machine.storage(&mut hosts), &hosts)
    }

    fn tell(&self, news: News) {
        outbox::open().tell(self.story, news);
    }
}
