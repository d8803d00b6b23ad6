//! Why did it do that? Each move of a machine with its rule, and recordings that `fsm run` replays.

mod arms;
mod asking;
mod recorder;
pub(crate) mod recording;
pub(crate) mod relay;
mod script;
pub(crate) mod transcript;
mod watch;

use core::fmt;
use core::time::Duration;

pub use arms::{Arm, Arms};
pub use asking::{TracedAsking, TracedAskingAll};
pub use recorder::Recorder;
#[doc(hidden)]
pub use watch::{Watch, Watching};

use crate::Machine;

/// A machine whose steps can report each move. The plain steps pay nothing for this.
pub trait Traced: Machine {
    /// Takes any step. True as the plain step would be, and false for a start or a stop.
    fn step_traced(
        &mut self,
        step: Step<Self::Event>,
        inputs: &Self::Inputs,
        act: &mut dyn FnMut(Self::Action),
        observe: &mut dyn FnMut(Move),
    ) -> bool;

    /// [`Machine::start`], where the moves are those of raised events.
    fn start_traced(
        &mut self,
        inputs: &Self::Inputs,
        mut act: impl FnMut(Self::Action),
        mut observe: impl FnMut(Move),
    ) {
        self.step_traced(Step::Start, inputs, &mut act, &mut observe);
    }

    /// [`Machine::tick`].
    fn tick_traced(
        &mut self,
        dt: Duration,
        inputs: &Self::Inputs,
        mut act: impl FnMut(Self::Action),
        mut observe: impl FnMut(Move),
    ) -> bool {
        self.step_traced(Step::Tick(dt), inputs, &mut act, &mut observe)
    }

    /// [`Machine::send`].
    fn send_traced(
        &mut self,
        event: Self::Event,
        inputs: &Self::Inputs,
        mut act: impl FnMut(Self::Action),
        mut observe: impl FnMut(Move),
    ) -> bool {
        self.step_traced(Step::Send(event), inputs, &mut act, &mut observe)
    }

    /// [`Machine::tick_all`], one machine after another. `observe` is given the index too.
    ///
    /// # Panics
    /// If the slices differ in length, before any machine is touched.
    #[track_caller]
    fn tick_all_traced(
        machines: &mut [Self],
        dt: Duration,
        inputs: &[Self::Inputs],
        mut act: impl FnMut(usize, Self::Action),
        mut observe: impl FnMut(usize, Move),
    ) where
        Self: Sized,
    {
        assert_eq!(
            machines.len(),
            inputs.len(),
            "each machine needs its inputs"
        );
        for (index, (machine, inputs)) in machines.iter_mut().zip(inputs).enumerate() {
            machine.tick_traced(dt, inputs, |it| act(index, it), |it| observe(index, it));
        }
    }
}

/// What the game does to a machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step<Event> {
    /// [`Machine::start`].
    Start,
    /// [`Machine::tick`].
    Tick(Duration),
    /// [`Machine::send`].
    Send(Event),
    /// [`Machine::stop`].
    Stop,
}

/// One change of state, reported once its entries have run.
///
/// It displays as ``Grunt: Idle -> Attack, by `when sees -> Attack` at grunt.fsm:17``, followed
/// by any arms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Move {
    /// The machine's name.
    pub machine: &'static str,
    /// The innermost state that was left. Of several regions, it is in the rule's or the target's.
    pub from: &'static str,
    /// The innermost state that is active now in the target's region.
    pub to: &'static str,
    /// The rule as written, on one line and without its block.
    pub rule: &'static str,
    /// The rule's file.
    pub file: &'static str,
    /// The rule's first line, from 1.
    pub line: usize,
    /// The arms of choices, `pick`s and `best`s that led from the rule to its target.
    pub arms: Arms,
}

impl fmt::Display for Move {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            machine,
            from,
            to,
            rule,
            file,
            line,
            arms,
        } = self;
        write!(
            formatter,
            "{machine}: {from} -> {to}, by `{rule}` at {file}:{line}"
        )?;
        if !arms.is_empty() {
            write!(formatter, ", taking {arms}")?;
        }
        Ok(())
    }
}

/// An observer that makes each move an `INFO` event of the `tracing` crate, with the target `fsm`.
#[cfg(feature = "tracing")]
pub fn log(moved: Move) {
    let Move {
        machine,
        from,
        to,
        rule,
        file,
        line,
        arms,
    } = moved;
    let arms = (!arms.is_empty()).then(|| tracing::field::display(arms));
    tracing::info!(target: "fsm", machine, from, to, rule, file, line, arms, "moved");
}
