//! A machine that writes its steps down.

use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Deref;
use core::time::Duration;

use fsm_core::script::Command;

use super::recording::Recording;
use super::relay::{Relay, Relayed, relay_steps};
use super::transcript::Transcript;
use super::{Move, Step, Traced};
use crate::reflect::{Described, EventOf, Interface, Reflect, Single};
use crate::{Machine, Seeded, arith};

/// A machine, and the script of the steps that it has taken.
///
/// As the script nears the size that `fsm run` reads, it drops its oldest steps and begins with a
/// `given` in their place.
///
/// It has the steps and the getters of the machine inside, so a type alias can put it in its place.
/// If that has queries, the steps are those of [`Asking`](crate::Asking) and
/// [`AskingAll`](crate::AskingAll).
#[derive(Clone, Debug)]
pub struct Recorder<M: Described> {
    machine: M,
    recording: Recording<M::Interface>,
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
        let layout = M::KINDS[machine.kind()];
        let mut transcript = Transcript::new(layout, M::Interface::PORTS);
        if layout.uses_chance {
            transcript.script.write(Command::Seed(seed));
        }
        let recording = Recording::new(transcript);
        Self { machine, recording }
    }

    /// Has it keep only about the last `time` of its ticks: no less, if there is room for that.
    #[must_use]
    pub fn keeping_last(mut self, time: Duration) -> Self {
        self.recording.window = arith::micros(time);
        self
    }

    /// The steps so far, for `fsm run`.
    #[must_use]
    pub fn script(&self) -> &str {
        &self.recording.transcript.script.text
    }

    /// The steps so far as a `test` block, which ends by expecting the states that are active now.
    #[must_use]
    pub fn to_test(&self, name: &str) -> String {
        self.recording
            .transcript
            .script
            .to_test(name, &mut self.active())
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
        let (transcript, mut changes) = (
            prepare(&mut self.recording, &self.machine, None),
            Vec::new(),
        );
        for &var in layout.public_vars.iter() {
            let (ty, at) = (&layout.vars[var].ty, vars + var);
            old[at] = transcript.number(ty, old[at], &old_hosts);
            let word = transcript.number(ty, new[at], &new_hosts);
            changes.extend((word != old[at]).then_some((var, word)));
        }
        transcript.script.set_vars(&changes);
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
    fn record(&mut self, step: Step<M::Event>, inputs: &M::Inputs) {
        prepare(&mut self.recording, &self.machine, Some(step)).step(step, inputs, &[]);
    }

    /// [`Machine::start`].
    pub fn start(&mut self, inputs: &M::Inputs, act: impl FnMut(M::Action)) {
        self.record(Step::Start, inputs);
        self.machine.start(inputs, act);
    }

    /// [`Machine::stop`].
    pub fn stop(&mut self, inputs: &M::Inputs, act: impl FnMut(M::Action)) {
        self.record(Step::Stop, inputs);
        self.machine.stop(inputs, act);
    }

    /// [`Machine::tick`].
    pub fn tick(&mut self, dt: Duration, inputs: &M::Inputs, act: impl FnMut(M::Action)) -> bool {
        self.record(Step::Tick(dt), inputs);
        self.machine.tick(dt, inputs, act)
    }

    /// [`Machine::send`].
    pub fn send(
        &mut self,
        event: M::Event,
        inputs: &M::Inputs,
        act: impl FnMut(M::Action),
    ) -> bool {
        self.record(Step::Send(event), inputs);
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
        self.record(step, inputs);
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
        let transcript = prepare(&mut self.recording, &self.machine, Some(step));
        let mut listener = transcript.listen(step, inputs, game);
        self.machine
            .step_relayed(step, inputs, &mut listener, observe)
    }
}

relay_steps!(Recorder: Relayed<I>);

/// Makes room in a machine's recording for a step, or for a `set`.
fn prepare<'a, M: Described>(
    recording: &'a mut Recording<M::Interface>,
    machine: &M,
    step: Option<Step<EventOf<M>>>,
) -> &'a mut Transcript<M::Interface> {
    let dt = match step {
        Some(Step::Tick(dt)) => arith::micros(dt),
        _ => 0,
    };
    recording.prepare(dt, |hosts| machine.words(hosts))
}
