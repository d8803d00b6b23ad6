//! How the steps of a machine with queries reach a game whose type they do not know.

use alloc::vec::Vec;

use super::{Move, Step};
use crate::reflect::Interface;

/// Any game, whose questions and answers are words. Generated code makes it a `Game`.
pub trait Relay<I: Interface> {
    /// Does an action.
    fn act(&mut self, action: I::Action);

    /// Answers the query at a position.
    fn ask(&mut self, query: usize, arguments: &[u64], hosts: &mut Vec<I::Host>) -> u64;
}

/// An interface whose queries `G` answers. `At` is `()` for a `Game`, and an `IndexedGame`'s index.
pub trait Asks<G: ?Sized, At = ()>: Interface {
    /// [`Relay::act`].
    fn act(game: &mut G, at: At, action: Self::Action);

    /// [`Relay::ask`].
    fn ask(game: &mut G, at: At, query: usize, words: &[u64], hosts: &mut Vec<Self::Host>) -> u64;
}

/// A machine with queries, or a wrapper of one, that can take any step through a [`Relay`].
pub trait Relayed<I: Interface> {
    /// True as the plain step would be, and false for a start or a stop.
    fn step_relayed(
        &mut self,
        step: Step<I::Event>,
        inputs: &I,
        game: &mut dyn Relay<I>,
        observe: Option<&mut dyn FnMut(Move)>,
    ) -> bool;
}

/// The game itself.
pub(crate) struct Direct<'a, G: ?Sized, At>(pub &'a mut G, pub At);

impl<G: ?Sized, At: Copy, I: Asks<G, At>> Relay<I> for Direct<'_, G, At> {
    fn act(&mut self, action: I::Action) {
        I::act(self.0, self.1, action);
    }

    fn ask(&mut self, query: usize, arguments: &[u64], hosts: &mut Vec<I::Host>) -> u64 {
        I::ask(self.0, self.1, query, arguments, hosts)
    }
}

/// `Asking` and `AskingAll` for a wrapper that is [`Relayed`] if its `M` has these bounds.
macro_rules! relay_steps {
    ($wrapper:ident: $($bounds:tt)+) => {
        const _: () = {
            use core::time::Duration;

            use $crate::reflect::{Asks, Described, Interface, Relayed};
            use $crate::trace::{Step, relay::Direct};

            impl<G: ?Sized, I: Asks<G>, M> $crate::Asking<G> for $wrapper<M>
            where
                M: Described<Interface = I> + $($bounds)+,
            {
                type Inputs = I;
                type Event = <I as Interface>::Event;
                type Action = <I as Interface>::Action;

                fn start(&mut self, inputs: &I, game: &mut G) {
                    self.step_relayed(Step::Start, inputs, &mut Direct(game, ()), None);
                }

                fn tick(&mut self, dt: Duration, inputs: &I, game: &mut G) -> bool {
                    self.step_relayed(Step::Tick(dt), inputs, &mut Direct(game, ()), None)
                }

                fn send(&mut self, event: Self::Event, inputs: &I, game: &mut G) -> bool {
                    self.step_relayed(Step::Send(event), inputs, &mut Direct(game, ()), None)
                }

                fn stop(&mut self, inputs: &I, game: &mut G) {
                    self.step_relayed(Step::Stop, inputs, &mut Direct(game, ()), None);
                }

                fn is_done(&self) -> bool {
                    Self::is_done(self)
                }

                fn active(&self) -> impl Iterator<Item = &'static str> {
                    Self::active(self)
                }
            }

            impl<G: ?Sized, I: Asks<G, usize>, M> $crate::AskingAll<G> for $wrapper<M>
            where
                M: Described<Interface = I> + $($bounds)+,
            {
                type Inputs = I;

                #[track_caller]
                fn tick_all(machines: &mut [Self], dt: Duration, inputs: &[I], game: &mut G) {
                    $crate::machine::check_lengths(machines.len(), inputs.len());
                    for (index, (machine, inputs)) in machines.iter_mut().zip(inputs).enumerate() {
                        machine.step_relayed(Step::Tick(dt), inputs, &mut Direct(game, index), None);
                    }
                }
            }
        };
    };
}

pub(crate) use relay_steps;
