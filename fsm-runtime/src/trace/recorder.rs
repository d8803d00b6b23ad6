//! A machine that writes its steps down.

use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Deref;
use core::time::Duration;

use fsm_core::script::Command;

use super::script::Script;
use super::{Move, Step, Traced};
use crate::reflect::{Interface, Reflect};
use crate::{Machine, Seeded, arith};

/// A machine, and the script of every step that it has taken.
///
/// It has the steps and the getters of the machine inside, so a type alias can put it in its place.
#[derive(Clone, Debug)]
pub struct Recorder<M> {
    machine: M,
    script: Script,
}

impl<M: Reflect> Recorder<M> {
    /// A machine that has not started, and that uses no chance.
    #[must_use]
    pub fn new() -> Self
    where
        M: Seeded + Default,
    {
        Self::seeded(0)
    }

    /// A machine that has not started. One that uses no chance ignores the seed.
    #[must_use]
    pub fn seeded(seed: u64) -> Self
    where
        M: Seeded,
    {
        Self::member::<M>(seed)
    }

    /// The same, where `M` is the enum of a family and `Member` is one of its machines.
    #[must_use]
    pub fn member<Member: Seeded + Into<M>>(seed: u64) -> Self {
        let machine: M = Member::from_seed(seed).into();
        let script = Script::new(M::KINDS[machine.kind()], M::Inputs::PORTS, seed);
        Self { machine, script }
    }

    /// The steps so far, for `fsm run`.
    #[must_use]
    pub fn script(&self) -> &str {
        self.script.text()
    }

    /// The steps so far as a `test` block, which ends by expecting the states that are active now.
    #[must_use]
    pub fn to_test(&self, name: &str) -> String {
        self.script.to_test(name, &mut self.machine.active())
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

    fn record(&mut self, step: Step<M::Event>, inputs: &M::Inputs) {
        let hosts = &mut Vec::new();
        self.script.set(inputs.words(hosts).as_ref());
        match step {
            Step::Start => self.script.write(Command::Start),
            Step::Stop => self.script.write(Command::Stop),
            Step::Tick(dt) => self.script.write(Command::Tick(arith::micros(dt))),
            Step::Send(event) => {
                let (position, payload) = M::Inputs::event(event, hosts);
                self.script.send(position, &payload);
            }
        }
    }
}

impl<M: Reflect + Seeded + Default> Default for Recorder<M> {
    fn default() -> Self {
        Self::new()
    }
}

impl<M> Deref for Recorder<M> {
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
