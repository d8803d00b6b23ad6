//! The traced steps of a machine with queries.

use core::time::Duration;

use super::relay::{Asks, Direct, Relayed};
use super::{Move, Step};
use crate::machine::check_lengths;
use crate::{Asking, AskingAll};

/// [`Traced`](super::Traced), for a machine whose queries `G` answers.
pub trait TracedAsking<G: ?Sized>: Asking<G> {
    /// Takes any step. True as the plain step would be, and false for a start or a stop.
    fn step_traced(
        &mut self,
        step: Step<Self::Event>,
        inputs: &Self::Inputs,
        game: &mut G,
        observe: &mut dyn FnMut(Move),
    ) -> bool;

    /// [`Asking::start`], where the moves are those of raised events.
    fn start_traced(&mut self, inputs: &Self::Inputs, game: &mut G, mut observe: impl FnMut(Move)) {
        self.step_traced(Step::Start, inputs, game, &mut observe);
    }

    /// [`Asking::tick`].
    fn tick_traced(
        &mut self,
        dt: Duration,
        inputs: &Self::Inputs,
        game: &mut G,
        mut observe: impl FnMut(Move),
    ) -> bool {
        self.step_traced(Step::Tick(dt), inputs, game, &mut observe)
    }

    /// [`Asking::send`].
    fn send_traced(
        &mut self,
        event: Self::Event,
        inputs: &Self::Inputs,
        game: &mut G,
        mut observe: impl FnMut(Move),
    ) -> bool {
        self.step_traced(Step::Send(event), inputs, game, &mut observe)
    }
}

/// The traced twin of [`AskingAll`].
pub trait TracedAskingAll<G: ?Sized>: AskingAll<G> {
    /// [`AskingAll::tick_all`], one machine after another. `observe` is given the index too.
    ///
    /// # Panics
    /// If the slices differ in length, before any machine is touched.
    fn tick_all_traced(
        machines: &mut [Self],
        dt: Duration,
        inputs: &[Self::Inputs],
        game: &mut G,
        observe: impl FnMut(usize, Move),
    );
}

impl<G: ?Sized, I: Asks<G>, M> TracedAsking<G> for M
where
    M: Asking<G, Inputs = I, Event = I::Event> + Relayed<I>,
{
    fn step_traced(
        &mut self,
        step: Step<I::Event>,
        inputs: &I,
        game: &mut G,
        observe: &mut dyn FnMut(Move),
    ) -> bool {
        self.step_relayed(step, inputs, &mut Direct(game, ()), Some(observe))
    }
}

impl<G: ?Sized, I: Asks<G, usize>, M: AskingAll<G, Inputs = I> + Relayed<I>> TracedAskingAll<G>
    for M
{
    #[track_caller]
    fn tick_all_traced(
        machines: &mut [Self],
        dt: Duration,
        inputs: &[I],
        game: &mut G,
        mut observe: impl FnMut(usize, Move),
    ) {
        check_lengths(machines.len(), inputs.len());
        for (index, (machine, inputs)) in machines.iter_mut().zip(inputs).enumerate() {
            let (game, observe) = (&mut Direct(game, index), &mut |it| observe(index, it));
            machine.step_relayed(Step::Tick(dt), inputs, game, Some(observe));
        }
    }
}
