use core::fmt::Debug;
use core::time::Duration;

/// [`Machine`](crate::Machine) for a machine with queries, whose steps take a game `G` in place of
/// the closure. Each implements it for every `G` that implements its module's `Game`.
pub trait Asking<G: ?Sized> {
    /// What the game gives at each step.
    type Inputs: Copy + Debug + PartialEq;
    /// What the game sends.
    type Event: Copy + Debug + PartialEq;
    /// What the game is asked to do.
    type Action: Copy + Debug + PartialEq;

    /// [`Machine::start`](crate::Machine::start).
    fn start(&mut self, inputs: &Self::Inputs, game: &mut G);

    /// [`Machine::tick`](crate::Machine::tick).
    fn tick(&mut self, dt: Duration, inputs: &Self::Inputs, game: &mut G) -> bool;

    /// [`Machine::send`](crate::Machine::send).
    fn send(&mut self, event: Self::Event, inputs: &Self::Inputs, game: &mut G) -> bool;

    /// [`Machine::stop`](crate::Machine::stop).
    fn stop(&mut self, inputs: &Self::Inputs, game: &mut G);

    /// [`Machine::is_done`](crate::Machine::is_done).
    fn is_done(&self) -> bool;

    /// [`Machine::active`](crate::Machine::active).
    fn active(&self) -> impl Iterator<Item = &'static str>;
}

/// `tick_all` for a machine with queries, and a game `G` that implements its module's `IndexedGame`.
pub trait AskingAll<G: ?Sized>: Sized {
    /// What the game gives at each step.
    type Inputs;

    /// Ticks every machine with the inputs at its index, which the game is given too.
    ///
    /// Questions and actions come in the same order as from ticking the machines one by one.
    ///
    /// # Panics
    /// If the slices differ in length, before any machine is touched.
    fn tick_all(machines: &mut [Self], dt: Duration, inputs: &[Self::Inputs], game: &mut G);
}

/// An `IndexedGame` as the `Game` of the enemy at one index.
#[derive(Debug)]
pub struct At<'a, G: ?Sized>(pub &'a mut G, pub usize);

/// Ticks each machine in turn.
///
/// # Panics
/// If the slices differ in length.
#[inline]
#[track_caller]
pub fn tick_each_asking<M, I, G: ?Sized>(
    machines: &mut [M],
    dt: Duration,
    inputs: &[I],
    game: &mut G,
) where
    M: for<'a> Asking<At<'a, G>, Inputs = I>,
{
    crate::machine::check_lengths(machines.len(), inputs.len());
    for (enemy, (machine, inputs)) in machines.iter_mut().zip(inputs).enumerate() {
        machine.tick(dt, inputs, &mut At(game, enemy));
    }
}

/// Implements [`Asking`] and [`AskingAll`] by a generated type's own methods. `$stop` is its `stop`.
#[doc(hidden)]
#[macro_export]
macro_rules! impl_asking {
    ($machine:ty, $stop:ident) => {
        #[allow(clippy::inline_always)]
        impl<G: Game + ?Sized> $crate::Asking<G> for $machine {
            type Inputs = Inputs;
            type Event = Event;
            type Action = Action;

            #[inline]
            fn start(&mut self, inputs: &Inputs, game: &mut G) {
                Self::start(self, inputs, game);
            }

            #[inline(always)]
            fn tick(&mut self, dt: ::core::time::Duration, inputs: &Inputs, game: &mut G) -> bool {
                Self::tick(self, dt, inputs, game)
            }

            #[inline]
            fn send(&mut self, event: Event, inputs: &Inputs, game: &mut G) -> bool {
                Self::send(self, event, inputs, game)
            }

            #[inline]
            fn stop(&mut self, inputs: &Inputs, game: &mut G) {
                Self::$stop(self, inputs, game);
            }

            #[inline]
            fn is_done(&self) -> bool {
                Self::is_done(self)
            }

            fn active(&self) -> impl Iterator<Item = &'static str> {
                Self::active(self)
            }
        }

        impl<G: IndexedGame + ?Sized> $crate::AskingAll<G> for $machine {
            type Inputs = Inputs;

            #[inline]
            #[track_caller]
            fn tick_all(
                machines: &mut [Self],
                dt: ::core::time::Duration,
                inputs: &[Inputs],
                game: &mut G,
            ) {
                Self::tick_all(machines, dt, inputs, game);
            }
        }
    };
}
