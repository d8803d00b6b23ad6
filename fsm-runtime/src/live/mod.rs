//! Machines that follow their `.fsm` files while the game runs, and machines from mods.
//!
//! [`Live`] is one enemy. A [`Blueprint`] is the text that all enemies of one kind share.

mod blueprint;
mod enemy;
mod error;
mod files;
mod link;
pub(crate) mod lock;
#[cfg(feature = "studio")]
mod offer;
mod revision;
mod running;
#[cfg(feature = "serde")]
mod saves;
mod shared;
mod watcher;
mod words;

use core::fmt;
use core::ops::{Deref, DerefMut};
use core::time::Duration;
use std::vec::Vec;

pub use blueprint::Blueprint;
pub use error::Error;
use fsm_layout::Slot;
#[doc(hidden)]
pub use running::Running;

use self::running::Acts;
use crate::reflect::{Described, EventOf, Reflect, Relay, Relayed, Single};
pub use crate::snapshot::{Change, Item, Mismatch};
use crate::trace::relay::relay_steps;
use crate::trace::{Move, Step, Traced};
use crate::{Machine, Seeded};

/// The machine `M`, run from its text as that is now.
///
/// It has the constructors, steps and getters of `M`, so a type alias can put it in its place. It
/// is `Clone` but not `Copy`. An edit takes effect at its next step. If `M` has queries, the steps
/// are those of [`Asking`](crate::Asking) and [`AskingAll`](crate::AskingAll).
pub struct Live<M: Linked>(M::Getters);

/// A [`Linked`] machine that has no queries, and so is a [`Machine`].
pub trait Reloadable: Linked + Reflect {}

impl<M: Linked + Reflect> Reloadable for M {}

/// A machine, or the enum of a family, that [`Live`] can stand in for. `fsm!` implements it.
pub trait Linked: Described {
    /// The getters of `Self`, as [`Live`] has them.
    type Getters;

    /// The params, vars, latches and `let`s that have getters.
    #[doc(hidden)]
    const VALUES: &'static [Slot];
    /// The paths of the states that have getters.
    #[doc(hidden)]
    const STATES: &'static [&'static str];
    /// For each enum of states, the position there of each variant.
    #[doc(hidden)]
    const LEAVES: &'static [&'static [usize]];

    #[doc(hidden)]
    fn wrap(running: Running<Self>) -> Self::Getters;
    #[doc(hidden)]
    fn running(getters: &Self::Getters) -> &Running<Self>;
    #[doc(hidden)]
    fn running_mut(getters: &mut Self::Getters) -> &mut Running<Self>;
}

impl<M: Linked> Live<M> {
    /// A machine of [`Blueprint::shared`] that has not started.
    ///
    /// Should an edit bring in chance, each draws its own.
    #[must_use]
    pub fn new() -> Self
    where
        M: Single + Default,
    {
        let blueprint = Blueprint::shared();
        blueprint.spawn(blueprint.0.next_seed())
    }

    /// A machine of [`Blueprint::shared`] that has not started.
    #[must_use]
    pub fn seeded(seed: u64) -> Self
    where
        M: Single,
    {
        Blueprint::shared().spawn(seed)
    }

    /// What it is run from.
    #[must_use]
    pub fn blueprint(&self) -> Blueprint<M> {
        Blueprint::new(self.running().shared().clone())
    }

    /// Why an edit made it start again, if one has since this was last called.
    pub fn take_restart(&mut self) -> Option<Mismatch> {
        M::running_mut(&mut self.0).take_restart()
    }

    /// What edits have made it drop, reset or convert since this was last called.
    pub fn take_changes(&mut self) -> Vec<Change> {
        core::mem::take(&mut M::running_mut(&mut self.0).enemy.changes)
    }

    /// [`Machine::is_done`].
    #[must_use]
    pub fn is_done(&self) -> bool {
        self.running().is_done()
    }

    /// [`Machine::active`], which names the states that were not compiled too.
    pub fn active(&self) -> impl Iterator<Item = &'static str> + use<M> {
        self.running().active().into_iter()
    }

    fn running(&self) -> &Running<M> {
        M::running(&self.0)
    }
}

impl<M: Reloadable> Live<M> {
    /// [`Machine::start`].
    pub fn start(&mut self, inputs: &M::Inputs, act: impl FnMut(M::Action)) {
        M::running_mut(&mut self.0).step(Step::Start, inputs, &mut Acts(act), None);
    }

    /// [`Machine::stop`].
    pub fn stop(&mut self, inputs: &M::Inputs, act: impl FnMut(M::Action)) {
        M::running_mut(&mut self.0).step(Step::Stop, inputs, &mut Acts(act), None);
    }

    /// [`Machine::tick`].
    pub fn tick(&mut self, dt: Duration, inputs: &M::Inputs, act: impl FnMut(M::Action)) -> bool {
        M::running_mut(&mut self.0).step(Step::Tick(dt), inputs, &mut Acts(act), None)
    }

    /// [`Machine::send`].
    pub fn send(
        &mut self,
        event: M::Event,
        inputs: &M::Inputs,
        act: impl FnMut(M::Action),
    ) -> bool {
        M::running_mut(&mut self.0).step(Step::Send(event), inputs, &mut Acts(act), None)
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

/// Carries on from where a compiled machine is.
impl<M: Linked> From<M> for Live<M> {
    fn from(machine: M) -> Self {
        let blueprint = Blueprint::<M>::of_kind(machine.kind());
        Self(M::wrap(Running::taking_over(blueprint.0, &machine)))
    }
}

impl<M: Linked> Deref for Live<M> {
    type Target = M::Getters;

    fn deref(&self) -> &M::Getters {
        &self.0
    }
}

/// For the setters of `pub var`s.
impl<M: Linked> DerefMut for Live<M> {
    fn deref_mut(&mut self) -> &mut M::Getters {
        &mut self.0
    }
}

impl<M: Linked> Clone for Live<M> {
    fn clone(&self) -> Self {
        Self(M::wrap(self.running().clone()))
    }
}

impl<M: Linked> fmt::Debug for Live<M> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        (formatter.debug_struct("Live"))
            .field("machine", &self.running().shared().name)
            .field("active", &self.running().active())
            .finish_non_exhaustive()
    }
}

impl<M: Linked + Single + Default> Default for Live<M> {
    fn default() -> Self {
        Self::new()
    }
}

impl<M: Reloadable> Machine for Live<M> {
    crate::machine::forward_steps!(M);

    fn is_done(&self) -> bool {
        Self::is_done(self)
    }

    fn active(&self) -> impl Iterator<Item = &'static str> {
        Self::active(self)
    }
}

impl<M: Reloadable + Seeded> Seeded for Live<M> {
    fn from_seed(seed: u64) -> Self {
        Self::seeded(seed)
    }
}

impl<M: Reloadable> Traced for Live<M> {
    fn step_traced(
        &mut self,
        step: Step<M::Event>,
        inputs: &M::Inputs,
        act: &mut dyn FnMut(M::Action),
        observe: &mut dyn FnMut(Move),
    ) -> bool {
        M::running_mut(&mut self.0).step(step, inputs, &mut Acts(act), Some(observe))
    }
}

impl<M: Linked> Relayed<M::Interface> for Live<M> {
    fn step_relayed(
        &mut self,
        step: Step<EventOf<M>>,
        inputs: &M::Interface,
        game: &mut dyn Relay<M::Interface>,
        observe: Option<&mut dyn FnMut(Move)>,
    ) -> bool {
        M::running_mut(&mut self.0).step(step, inputs, game, observe)
    }
}

relay_steps!(Live: Linked);
