//! The steps of an offered machine: the machine's own, unless it is new or is being watched.

use core::time::Duration;
use std::vec;
use std::vec::Vec;

use super::{Inner, Offerable, Offered, outbox};
use crate::asking::tick_each_asking;
use crate::machine::{check_lengths, tick_each};
use crate::reflect::{Asks, Described, EventOf, Interface, Relay, Relayed};
use crate::trace::relay::Direct;
use crate::trace::{Move, Step, Traced};
use crate::{Asking, AskingAll, At, Machine, Seeded};

/// How many machines are put side by side for the vector instructions of `tick_all`.
const BATCH: usize = 1024;
const FEWEST_FOR_BATCHES: usize = 256;

/// An [`Offerable`] machine that has no queries.
pub trait Plain:
    Machine<Inputs: Interface<Event = Self::Event>>
    + Offerable<Compiled: Described<Interface = Self::Inputs>>
{
}

impl<M> Plain for M
where
    M: Machine<Inputs: Interface<Event = <M as Machine>::Event>>,
    M: Offerable<Compiled: Described<Interface = <M as Machine>::Inputs>>,
{
}

impl<M: Plain> Offered<M> {
    /// [`Machine::start`].
    #[inline]
    pub fn start(&mut self, inputs: &M::Inputs, act: impl FnMut(M::Action)) {
        self.take(Step::Start, inputs, act);
    }

    /// [`Machine::stop`].
    #[inline]
    pub fn stop(&mut self, inputs: &M::Inputs, act: impl FnMut(M::Action)) {
        self.take(Step::Stop, inputs, act);
    }

    /// [`Machine::tick`].
    #[inline(always)]
    pub fn tick(&mut self, dt: Duration, inputs: &M::Inputs, act: impl FnMut(M::Action)) -> bool {
        self.take(Step::Tick(dt), inputs, act)
    }

    /// [`Machine::send`].
    #[inline]
    pub fn send(
        &mut self,
        event: M::Event,
        inputs: &M::Inputs,
        act: impl FnMut(M::Action),
    ) -> bool {
        self.take(Step::Send(event), inputs, act)
    }

    /// [`Machine::tick_all`].
    #[inline]
    #[track_caller]
    pub fn tick_all(
        machines: &mut [Self],
        dt: Duration,
        inputs: &[M::Inputs],
        mut act: impl FnMut(usize, M::Action),
    ) {
        if !(cfg!(feature = "crowd") && M::IS_COMPILED && machines.len() >= FEWEST_FOR_BATCHES) {
            return tick_each(machines, dt, inputs, act);
        }
        check_lengths(machines.len(), inputs.len());
        let mut batch = vec![machines[0].0.machine.clone(); machines.len().min(BATCH)];
        let mut wanted = Vec::new();
        let chunks = machines.chunks_mut(BATCH).zip(inputs.chunks(BATCH));
        for (first, (enemies, inputs)) in (0..).step_by(BATCH).zip(chunks) {
            let batch = &mut batch[..enemies.len()];
            Self::gather(enemies, batch, &mut wanted);
            M::tick_all(batch, dt, inputs, |it, action| act(first + it, action));
            Self::scatter(batch, enemies);
            for it in wanted.drain(..) {
                enemies[it].0.after_step(Step::Tick(dt), &inputs[it]);
            }
        }
    }

    /// Copies the machines out, and notes which of them have more to do after their step.
    #[inline(never)]
    fn gather(enemies: &mut [Self], batch: &mut [M], wanted: &mut Vec<usize>) {
        let (wants, mut is_any_wanted) = (outbox::wanted(), false);
        for (Offered(enemy), copy) in enemies.iter().zip(batch) {
            is_any_wanted |= wants(enemy.ticket.id);
            copy.clone_from(&enemy.machine);
        }
        if is_any_wanted {
            wanted.extend((0..enemies.len()).filter(|&it| wants(enemies[it].0.ticket.id)));
            wanted.iter().for_each(|&it| enemies[it].0.before_step());
        }
    }

    #[inline(never)]
    fn scatter(batch: &[M], enemies: &mut [Self]) {
        for (copy, Offered(enemy)) in batch.iter().zip(enemies) {
            enemy.machine.clone_from(copy);
        }
    }

    #[inline(always)]
    fn take(
        &mut self,
        step: Step<M::Event>,
        inputs: &M::Inputs,
        act: impl FnMut(M::Action),
    ) -> bool {
        let is_wanted = self.0.is_wanted();
        if is_wanted {
            self.0.before_step();
        }
        let machine = &mut self.0.machine;
        let mut result = false;
        match step {
            Step::Start => machine.start(inputs, act),
            Step::Stop => machine.stop(inputs, act),
            Step::Tick(dt) => result = machine.tick(dt, inputs, act),
            Step::Send(event) => result = machine.send(event, inputs, act),
        }
        if is_wanted {
            self.0.after_step(step, inputs);
        }
        result
    }
}

impl<M: Plain> Machine for Offered<M> {
    crate::machine::forward_steps!(M);

    #[inline]
    #[track_caller]
    fn tick_all(
        machines: &mut [Self],
        dt: Duration,
        inputs: &[M::Inputs],
        act: impl FnMut(usize, M::Action),
    ) {
        Self::tick_all(machines, dt, inputs, act);
    }

    fn is_done(&self) -> bool {
        self.0.machine.is_done()
    }

    fn active(&self) -> impl Iterator<Item = &'static str> {
        self.0.machine.active()
    }
}

impl<M: Plain + Seeded> Seeded for Offered<M> {
    fn from_seed(seed: u64) -> Self {
        Self::wrap(M::from_seed(seed))
    }
}

impl<M: Plain + Traced> Traced for Offered<M> {
    fn step_traced(
        &mut self,
        step: Step<M::Event>,
        inputs: &M::Inputs,
        act: &mut dyn FnMut(M::Action),
        observe: &mut dyn FnMut(Move),
    ) -> bool {
        let is_wanted = self.0.is_wanted();
        if is_wanted {
            self.0.before_step();
        }
        let result = self.0.machine.step_traced(step, inputs, act, observe);
        if is_wanted {
            self.0.after_step(step, inputs);
        }
        result
    }
}

type InputsOf<M> = <<M as Offerable>::Compiled as Described>::Interface;

impl<M: Offerable> Inner<M> {
    #[inline(always)]
    fn is_wanted(&self) -> bool {
        outbox::wanted()(self.ticket.id)
    }

    #[cold]
    #[inline(never)]
    fn before_step(&mut self) {
        self.ticket.before_step(&self.machine);
    }

    #[cold]
    #[inline(never)]
    fn after_step(&mut self, step: Step<EventOf<M::Compiled>>, inputs: &InputsOf<M>) {
        if let Some(tape) = self.ticket.tape() {
            tape.transcript.step(step, inputs, &[]);
        }
        self.ticket.after_step(&self.machine);
    }
}

impl<I: Interface, M> Inner<M>
where
    M: Offerable<Compiled: Described<Interface = I>> + Relayed<I>,
{
    /// [`Asking::start`].
    #[inline]
    pub fn start<G: ?Sized>(&mut self, inputs: &I, game: &mut G)
    where
        M: Asking<G, Inputs = I, Event = I::Event>,
        I: Asks<G>,
    {
        self.take(Step::Start, inputs, game);
    }

    /// [`Asking::stop`].
    #[inline]
    pub fn stop<G: ?Sized>(&mut self, inputs: &I, game: &mut G)
    where
        M: Asking<G, Inputs = I, Event = I::Event>,
        I: Asks<G>,
    {
        self.take(Step::Stop, inputs, game);
    }

    /// [`Asking::tick`].
    #[inline(always)]
    pub fn tick<G: ?Sized>(&mut self, dt: Duration, inputs: &I, game: &mut G) -> bool
    where
        M: Asking<G, Inputs = I, Event = I::Event>,
        I: Asks<G>,
    {
        self.take(Step::Tick(dt), inputs, game)
    }

    /// [`Asking::send`].
    #[inline]
    pub fn send<G: ?Sized>(&mut self, event: I::Event, inputs: &I, game: &mut G) -> bool
    where
        M: Asking<G, Inputs = I, Event = I::Event>,
        I: Asks<G>,
    {
        self.take(Step::Send(event), inputs, game)
    }

    #[inline(always)]
    fn take<G: ?Sized>(&mut self, step: Step<I::Event>, inputs: &I, game: &mut G) -> bool
    where
        M: Asking<G, Inputs = I, Event = I::Event>,
        I: Asks<G>,
    {
        if self.is_wanted() {
            return self.take_wanted(step, inputs, &mut Direct(game, ()), None);
        }
        match step {
            Step::Start => self.machine.start(inputs, game),
            Step::Stop => self.machine.stop(inputs, game),
            Step::Tick(dt) => return self.machine.tick(dt, inputs, game),
            Step::Send(event) => return self.machine.send(event, inputs, game),
        }
        false
    }

    #[cold]
    #[inline(never)]
    fn take_wanted(
        &mut self,
        step: Step<I::Event>,
        inputs: &I,
        game: &mut dyn Relay<I>,
        observe: Option<&mut dyn FnMut(Move)>,
    ) -> bool {
        self.before_step();
        let machine = &mut self.machine;
        let result = match self.ticket.tape() {
            Some(tape) => {
                let listener = &mut tape.transcript.listen(step, inputs, game);
                machine.step_relayed(step, inputs, listener, observe)
            }
            None => machine.step_relayed(step, inputs, game, observe),
        };
        self.ticket.after_step(&self.machine);
        result
    }
}

impl<I: Interface, M> Relayed<I> for Offered<M>
where
    M: Offerable<Compiled: Described<Interface = I>> + Relayed<I>,
{
    fn step_relayed(
        &mut self,
        step: Step<I::Event>,
        inputs: &I,
        game: &mut dyn Relay<I>,
        observe: Option<&mut dyn FnMut(Move)>,
    ) -> bool {
        if self.0.is_wanted() {
            self.0.take_wanted(step, inputs, game, observe)
        } else {
            self.0.machine.step_relayed(step, inputs, game, observe)
        }
    }
}

impl<G: ?Sized, I: Asks<G>, M> Asking<G> for Offered<M>
where
    M: Offerable<Compiled: Described<Interface = I>> + Relayed<I>,
    M: Asking<G, Inputs = I, Event = I::Event>,
{
    type Inputs = I;
    type Event = I::Event;
    type Action = <M as Asking<G>>::Action;

    #[inline]
    fn start(&mut self, inputs: &I, game: &mut G) {
        self.0.start(inputs, game);
    }

    #[inline(always)]
    fn tick(&mut self, dt: Duration, inputs: &I, game: &mut G) -> bool {
        self.0.tick(dt, inputs, game)
    }

    #[inline]
    fn send(&mut self, event: I::Event, inputs: &I, game: &mut G) -> bool {
        self.0.send(event, inputs, game)
    }

    #[inline]
    fn stop(&mut self, inputs: &I, game: &mut G) {
        self.0.stop(inputs, game);
    }

    fn is_done(&self) -> bool {
        self.0.machine.is_done()
    }

    fn active(&self) -> impl Iterator<Item = &'static str> {
        self.0.machine.active()
    }
}

impl<G: ?Sized, I, M> AskingAll<G> for Offered<M>
where
    M: Offerable<Compiled: Described<Interface = I>>,
    Self: for<'a> Asking<At<'a, G>, Inputs = I>,
{
    type Inputs = I;

    #[inline]
    #[track_caller]
    fn tick_all(machines: &mut [Self], dt: Duration, inputs: &[I], game: &mut G) {
        tick_each_asking(machines, dt, inputs, game);
    }
}
