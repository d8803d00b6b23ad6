use core::fmt::Debug;
use core::time::Duration;

/// What all machines can do, so that one generic system can drive any of them.
///
/// Each generated type has the same methods of its own, which need no import.
pub trait Machine {
    /// What the game gives at each step.
    type Inputs: Copy + Debug + PartialEq;
    /// What the game sends.
    type Event: Copy + Debug + PartialEq;
    /// What the game is asked to do.
    type Action: Copy + Debug + PartialEq;

    /// Enters the initial states now, and not at the first step. Later calls do nothing.
    fn start(&mut self, inputs: &Self::Inputs, act: impl FnMut(Self::Action));

    /// Lets `dt` pass and tries the polled and timed rules. True if anything moved.
    fn tick(&mut self, dt: Duration, inputs: &Self::Inputs, act: impl FnMut(Self::Action)) -> bool;

    /// Ticks every machine with the inputs at its index, which `act` is given too.
    ///
    /// The actions come in the same order as from ticking the machines one by one.
    ///
    /// # Panics
    /// If the slices differ in length, before any machine is touched.
    #[track_caller]
    fn tick_all(
        machines: &mut [Self],
        dt: Duration,
        inputs: &[Self::Inputs],
        act: impl FnMut(usize, Self::Action),
    ) where
        Self: Sized,
    {
        tick_each(machines, dt, inputs, act);
    }

    /// Tries the rules for an event. True if any fired.
    fn send(
        &mut self,
        event: Self::Event,
        inputs: &Self::Inputs,
        act: impl FnMut(Self::Action),
    ) -> bool;

    /// Finishes it wherever it is, as on a despawn: the active states' `exit` blocks run, and then
    /// its own. One that has not started, or has finished, runs nothing.
    fn stop(&mut self, inputs: &Self::Inputs, act: impl FnMut(Self::Action));

    /// Whether it has finished, and ignores every further step.
    fn is_done(&self) -> bool;

    /// The names of the active states, in the order written.
    fn active(&self) -> impl Iterator<Item = &'static str>;
}

/// A machine that generic code can make. The enum of a family is not one.
pub trait Seeded: Machine {
    /// A machine that has not started. One that uses no chance ignores the seed.
    fn from_seed(seed: u64) -> Self;
}

/// Ticks each machine in turn.
///
/// # Panics
/// If the slices differ in length.
#[inline]
#[track_caller]
pub fn tick_each<M: Machine>(
    machines: &mut [M],
    dt: Duration,
    inputs: &[M::Inputs],
    mut act: impl FnMut(usize, M::Action),
) {
    check_lengths(machines.len(), inputs.len());
    for (enemy, (machine, inputs)) in machines.iter_mut().zip(inputs).enumerate() {
        let act = &mut act;
        machine.tick(dt, inputs, move |action| act(enemy, action));
    }
}

#[inline]
#[track_caller]
pub(crate) fn check_lengths(enemies: usize, inputs: usize) {
    if enemies != inputs {
        unequal(enemies, inputs);
    }
}

#[cold]
#[track_caller]
fn unequal(enemies: usize, inputs: usize) -> ! {
    panic!("there are {enemies} enemies, but inputs for {inputs}")
}

/// The steps of `Machine`, for a type that has them as its own methods. `$stop` is its `stop`.
#[doc(hidden)]
#[macro_export]
macro_rules! forward_steps_to_inherent_methods {
    ($stop:ident) => {
        #[inline]
        fn start(&mut self, inputs: &Self::Inputs, act: impl FnMut(Self::Action)) {
            Self::start(self, inputs, act);
        }

        #[inline]
        fn stop(&mut self, inputs: &Self::Inputs, act: impl FnMut(Self::Action)) {
            Self::$stop(self, inputs, act);
        }

        #[inline]
        fn tick(
            &mut self,
            dt: ::core::time::Duration,
            inputs: &Self::Inputs,
            act: impl FnMut(Self::Action),
        ) -> bool {
            Self::tick(self, dt, inputs, act)
        }

        #[inline]
        fn send(
            &mut self,
            event: Self::Event,
            inputs: &Self::Inputs,
            act: impl FnMut(Self::Action),
        ) -> bool {
            Self::send(self, event, inputs, act)
        }
    };
}

/// All the methods of `Machine`, for a generated type.
#[doc(hidden)]
#[macro_export]
macro_rules! forward_to_inherent_methods {
    ($stop:ident) => {
        $crate::forward_steps_to_inherent_methods!($stop);

        #[inline]
        #[track_caller]
        fn tick_all(
            machines: &mut [Self],
            dt: ::core::time::Duration,
            inputs: &[Self::Inputs],
            act: impl FnMut(usize, Self::Action),
        ) {
            Self::tick_all(machines, dt, inputs, act);
        }

        #[inline]
        fn is_done(&self) -> bool {
            Self::is_done(self)
        }

        fn active(&self) -> impl Iterator<Item = &'static str> {
            Self::active(self)
        }
    };
}

/// The types and steps of `Machine`, for a wrapper of `$inner`.
#[cfg(feature = "trace")]
macro_rules! forward_steps {
    ($inner:ident) => {
        type Inputs = $inner::Inputs;
        type Event = $inner::Event;
        type Action = $inner::Action;

        $crate::forward_steps_to_inherent_methods!(stop);
    };
}

#[cfg(feature = "trace")]
pub(crate) use forward_steps;
