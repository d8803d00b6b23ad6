//! Writes down the steps and situations of any machine, given its layout and ports.

use alloc::string::{String, ToString};
use alloc::vec::Vec;

use fsm_core::script::Command;
use fsm_layout::{Layout, Ports, Slot, Type};

use super::Step;
use super::relay::Relay;
use super::script::Script;
use crate::arith;
use crate::reflect::{Host, Interface, kept};

/// A script, and what its `_1`, `_2` and so on stand for.
///
/// It comes in chapters, numbered from 0. Each after the first is a script of its own once its
/// situation is put before it.
#[derive(Clone, Debug)]
pub(crate) struct Transcript<I: Interface> {
    pub script: Script,
    chapter: u64,
    /// The oldest first.
    numbered: Vec<Numbered<I::Host>>,
    /// The numbers of forgotten values.
    spare: Vec<u64>,
}

#[derive(Clone, Debug)]
struct Numbered<H> {
    value: H,
    number: u64,
    last_chapter: u64,
}

impl<I: Interface> Transcript<I> {
    /// One with no text. `ports` are in the order of `I`'s.
    pub fn new(layout: &'static Layout, ports: &'static Ports) -> Self {
        Self {
            script: Script::new(layout, ports),
            chapter: 0,
            numbered: Vec::new(),
            spare: Vec::new(),
        }
    }

    /// Begins a chapter where the machine has this storage. Gives its situation, as `seed` and `given`.
    pub fn begin_chapter(&mut self, words: Vec<u64>, hosts: &[I::Host]) -> String {
        self.chapter += 1;
        self.script.forget_settings();
        let words = self.number_vars(words, hosts);
        self.script.layout.situation(&words).to_string()
    }

    /// A machine's storage, with the host values in it as the script has them.
    pub fn number_vars(&mut self, mut words: Vec<u64>, hosts: &[I::Host]) -> Vec<u64> {
        let layout = self.script.layout;
        let [.., vars, _] = layout.offsets();
        for (var, word) in layout.vars.iter().zip(&mut words[vars..]) {
            *word = self.number(&var.ty, *word, hosts);
        }
        words
    }

    /// Frees the numbers of the host values that none of the latest so many chapters has.
    pub fn keep_values_of(&mut self, chapters: usize) {
        self.numbered.retain(|it| {
            let is_kept = self.chapter - it.last_chapter < chapters as u64;
            self.spare.extend((!is_kept).then_some(it.number));
            is_kept
        });
    }

    /// Each answer comes after the position of its query, and is already numbered.
    pub fn step(&mut self, step: Step<I::Event>, inputs: &I, answers: &[(usize, u64)]) {
        let (ports, hosts) = (I::PORTS, &mut Vec::new());
        let words = inputs.words(hosts);
        let words = self.number_all(&ports.inputs, words.as_ref(), hosts);
        self.script.set(&words, answers);
        match step {
            Step::Start => self.script.write(Command::Start),
            Step::Stop => self.script.write(Command::Stop),
            Step::Tick(dt) => self.script.write(Command::Tick(arith::micros(dt))),
            Step::Send(event) => {
                let (position, mut payload) = I::event(event, hosts);
                if let Some((_, fields)) = ports.events.get(position) {
                    payload = self.number_all(fields, &payload, hosts);
                }
                self.script.send(position, &payload);
            }
        }
    }

    /// The game for a step with queries, which is written down when this is dropped.
    pub fn listen<'a>(
        &'a mut self,
        step: Step<I::Event>,
        inputs: &'a I,
        game: &'a mut dyn Relay<I>,
    ) -> impl Relay<I> + 'a {
        Listener {
            transcript: self,
            game,
            step,
            inputs,
            answers: Vec::new(),
        }
    }

    fn number_all(&mut self, slots: &[Slot], words: &[u64], hosts: &[I::Host]) -> Vec<u64> {
        let pairs = slots.iter().zip(words);
        pairs
            .map(|((_, ty), &word)| self.number(ty, word, hosts))
            .collect()
    }

    /// The word as the script has it, where equal values of a host type have one number.
    pub fn number(&mut self, ty: &Type, word: u64, hosts: &[I::Host]) -> u64 {
        let Type::Host(rust) = ty else { return word };
        if word == 0 {
            return 0;
        }
        let (value, last_chapter) = (kept(hosts, word, rust), self.chapter);
        if value.is_default() {
            return 0;
        }
        // A value is most likely a recent one.
        if let Some(known) = self.numbered.iter_mut().rfind(|it| it.value == value) {
            known.last_chapter = last_chapter;
            return known.number;
        }
        let number = self.spare.pop().unwrap_or(self.numbered.len() as u64 + 1);
        self.numbered.push(Numbered {
            value,
            number,
            last_chapter,
        });
        number
    }
}

/// Notes the game's answers during one step. It writes the step when dropped, so that a recording
/// ends with the step in which the game panicked.
struct Listener<'a, I: Interface> {
    transcript: &'a mut Transcript<I>,
    game: &'a mut dyn Relay<I>,
    step: Step<I::Event>,
    inputs: &'a I,
    answers: Vec<(usize, u64)>,
}

impl<I: Interface> Relay<I> for Listener<'_, I> {
    fn act(&mut self, action: I::Action) {
        self.game.act(action);
    }

    fn ask(&mut self, query: usize, arguments: &[u64], hosts: &mut Vec<I::Host>) -> u64 {
        let word = self.game.ask(query, arguments, hosts);
        let (_, (_, ty)) = &I::PORTS.queries[query];
        self.answers
            .push((query, self.transcript.number(ty, word, hosts)));
        word
    }
}

impl<I: Interface> Drop for Listener<'_, I> {
    fn drop(&mut self) {
        self.transcript.step(self.step, self.inputs, &self.answers);
    }
}
