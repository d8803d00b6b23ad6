//! A machine that writes its steps down.

use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Deref;
use core::time::Duration;

use fsm_core::script::Command;
use fsm_layout::{Slot, Type};

use super::relay::{Relay, Relayed, relay_steps};
use super::script::Script;
use super::{Move, Step, Traced};
use crate::reflect::{Described, EventOf, Host, HostOf, Interface, Reflect, Single, keep, kept};
use crate::{Machine, Seeded, arith};

/// A machine, and the script of every step that it has taken.
///
/// It has the steps and the getters of the machine inside, so a type alias can put it in its place.
/// If that has queries, the steps are those of [`Asking`](crate::Asking) and
/// [`AskingAll`](crate::AskingAll).
#[derive(Clone, Debug)]
pub struct Recorder<M: Described> {
    machine: M,
    recording: Recording<M>,
}

impl<M: Described> Recorder<M> {
    /// A machine that has not started, and that uses no chance.
    #[must_use]
    pub fn new() -> Self
    where
        M: Single + Default,
    {
        Self::seeded(0)
    }

    /// A machine that has not started. One that uses no chance ignores the seed.
    #[must_use]
    pub fn seeded(seed: u64) -> Self
    where
        M: Single,
    {
        Self::member::<M>(seed)
    }

    /// The same, where `M` is the enum of a family and `Member` is one of its machines.
    #[must_use]
    pub fn member<Member: Single + Into<M>>(seed: u64) -> Self {
        let machine: M = Member::single(seed).into();
        let recording = Recording {
            script: Script::new(M::KINDS[machine.kind()], M::Interface::PORTS, seed),
            numbered: Vec::new(),
        };
        Self { machine, recording }
    }

    /// The steps so far, for `fsm run`.
    #[must_use]
    pub fn script(&self) -> &str {
        self.recording.script.text()
    }

    /// The steps so far as a `test` block, which ends by expecting the states that are active now.
    #[must_use]
    pub fn to_test(&self, name: &str) -> String {
        self.recording.script.to_test(name, &mut self.active())
    }

    /// Lends the machine to `write`, for the setters of its `pub var`s, and records what they change.
    ///
    /// # Panics
    /// If `write` changes anything else, as by a step, since no script could replay that.
    #[track_caller]
    pub fn tune(&mut self, write: impl FnOnce(&mut M)) {
        let mut tuned = self.machine;
        write(&mut tuned);
        let layout = M::KINDS[self.machine.kind()];
        let [.., vars, _] = layout.offsets();
        let (mut old_hosts, mut new_hosts) = (Vec::new(), Vec::new());
        let (mut old, new) = (
            self.machine.words(&mut old_hosts),
            tuned.words(&mut new_hosts),
        );
        let is_public = |at: usize| layout.public_vars.iter().any(|var| vars + var == at);
        assert!(
            tuned.kind() == self.machine.kind()
                && (0..old.len()).all(|at| old[at] == new[at] || is_public(at)),
            "`tune` may only write `pub var`s"
        );
        let mut changes = Vec::new();
        for &var in layout.public_vars.iter() {
            let (ty, at) = (&layout.vars[var].ty, vars + var);
            old[at] = self.recording.number(ty, old[at], &old_hosts);
            let word = self.recording.number(ty, new[at], &new_hosts);
            changes.extend((word != old[at]).then_some((var, word)));
        }
        self.recording.script.set_vars(&changes);
        self.machine = tuned;
    }

    /// [`Machine::is_done`].
    #[must_use]
    pub fn is_done(&self) -> bool {
        self.machine.has_finished()
    }

    /// [`Machine::active`].
    pub fn active(&self) -> impl Iterator<Item = &'static str> + use<M> {
        self.machine.active_states().into_iter()
    }
}

impl<M: Reflect> Recorder<M> {
    /// [`Machine::start`].
    pub fn start(&mut self, inputs: &M::Inputs, act: impl FnMut(M::Action)) {
        self.recording.step(Step::Start, inputs, &[]);
        self.machine.start(inputs, act);
    }

    /// [`Machine::stop`].
    pub fn stop(&mut self, inputs: &M::Inputs, act: impl FnMut(M::Action)) {
        self.recording.step(Step::Stop, inputs, &[]);
        self.machine.stop(inputs, act);
    }

    /// [`Machine::tick`].
    pub fn tick(&mut self, dt: Duration, inputs: &M::Inputs, act: impl FnMut(M::Action)) -> bool {
        self.recording.step(Step::Tick(dt), inputs, &[]);
        self.machine.tick(dt, inputs, act)
    }

    /// [`Machine::send`].
    pub fn send(
        &mut self,
        event: M::Event,
        inputs: &M::Inputs,
        act: impl FnMut(M::Action),
    ) -> bool {
        self.recording.step(Step::Send(event), inputs, &[]);
        self.machine.send(event, inputs, act)
    }

    /// [`Machine::tick_all`].
    #[track_caller]
    pub fn tick_all(
        machines: &mut [Self],
        dt: Duration,
        inputs: &[M::Inputs],
        act: impl FnMut(usize, M::Action),
    ) {
        <Self as Machine>::tick_all(machines, dt, inputs, act);
    }
}

impl<M: Described + Single + Default> Default for Recorder<M> {
    fn default() -> Self {
        Self::new()
    }
}

impl<M: Described> Deref for Recorder<M> {
    type Target = M;

    fn deref(&self) -> &M {
        &self.machine
    }
}

impl<M: Reflect> Machine for Recorder<M> {
    crate::machine::forward_steps!(M);

    fn is_done(&self) -> bool {
        self.machine.is_done()
    }

    fn active(&self) -> impl Iterator<Item = &'static str> {
        self.machine.active()
    }
}

impl<M: Reflect + Seeded> Seeded for Recorder<M> {
    fn from_seed(seed: u64) -> Self {
        Self::seeded(seed)
    }
}

impl<M: Reflect + Traced> Traced for Recorder<M> {
    fn step_traced(
        &mut self,
        step: Step<M::Event>,
        inputs: &M::Inputs,
        act: &mut dyn FnMut(M::Action),
        observe: &mut dyn FnMut(Move),
    ) -> bool {
        self.recording.step(step, inputs, &[]);
        self.machine.step_traced(step, inputs, act, observe)
    }
}

impl<I: Interface, M: Described<Interface = I> + Relayed<I>> Relayed<I> for Recorder<M> {
    fn step_relayed(
        &mut self,
        step: Step<I::Event>,
        inputs: &I,
        game: &mut dyn Relay<I>,
        observe: Option<&mut dyn FnMut(Move)>,
    ) -> bool {
        let mut listener = Listener {
            recording: &mut self.recording,
            game,
            step,
            inputs,
            answers: Vec::new(),
        };
        self.machine
            .step_relayed(step, inputs, &mut listener, observe)
    }
}

relay_steps!(Recorder: Relayed<I>);

/// A script, and what its `_1`, `_2` and so on stand for.
#[derive(Clone, Debug)]
struct Recording<M: Described> {
    script: Script,
    numbered: Vec<HostOf<M>>,
}

impl<M: Described> Recording<M> {
    /// Each answer comes after the position of its query, and is already numbered.
    fn step(&mut self, step: Step<EventOf<M>>, inputs: &M::Interface, answers: &[(usize, u64)]) {
        let (ports, hosts) = (M::Interface::PORTS, &mut Vec::new());
        let words = inputs.words(hosts);
        let words = self.number_all(&ports.inputs, words.as_ref(), hosts);
        self.script.set(&words, answers);
        match step {
            Step::Start => self.script.write(Command::Start),
            Step::Stop => self.script.write(Command::Stop),
            Step::Tick(dt) => self.script.write(Command::Tick(arith::micros(dt))),
            Step::Send(event) => {
                let (position, mut payload) = M::Interface::event(event, hosts);
                if let Some((_, fields)) = ports.events.get(position) {
                    payload = self.number_all(fields, &payload, hosts);
                }
                self.script.send(position, &payload);
            }
        }
    }

    fn number_all(&mut self, slots: &[Slot], words: &[u64], hosts: &[HostOf<M>]) -> Vec<u64> {
        let pairs = slots.iter().zip(words);
        pairs
            .map(|((_, ty), &word)| self.number(ty, word, hosts))
            .collect()
    }

    /// The word as the script has it, where equal values of a host type have one number.
    fn number(&mut self, ty: &Type, word: u64, hosts: &[HostOf<M>]) -> u64 {
        let Type::Host(rust) = ty else { return word };
        let value = kept(hosts, word, rust);
        if value.is_default() {
            return 0;
        }
        // A value is most likely a recent one.
        match self.numbered.iter().rposition(|it| *it == value) {
            Some(position) => position as u64 + 1,
            None => keep(&mut self.numbered, value),
        }
    }
}

/// Notes the game's answers during one step. It writes the step when dropped, so that a recording
/// ends with the step in which the game panicked.
struct Listener<'a, M: Described> {
    recording: &'a mut Recording<M>,
    game: &'a mut dyn Relay<M::Interface>,
    step: Step<EventOf<M>>,
    inputs: &'a M::Interface,
    answers: Vec<(usize, u64)>,
}

impl<I: Interface, M: Described<Interface = I>> Relay<I> for Listener<'_, M> {
    fn act(&mut self, action: I::Action) {
        self.game.act(action);
    }

    fn ask(&mut self, query: usize, arguments: &[u64], hosts: &mut Vec<I::Host>) -> u64 {
        let word = self.game.ask(query, arguments, hosts);
        let (_, (_, ty)) = &I::PORTS.queries[query];
        self.answers
            .push((query, self.recording.number(ty, word, hosts)));
        word
    }
}

impl<M: Described> Drop for Listener<'_, M> {
    fn drop(&mut self) {
        self.recording.step(self.step, self.inputs, &self.answers);
    }
}
