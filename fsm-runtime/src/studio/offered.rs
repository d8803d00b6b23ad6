//! A machine that the studio can watch.

use core::fmt;
use core::ops::{Deref, DerefMut};
use std::sync::Arc;

use super::ticket::Ticket;
use super::{Offerable, outbox};
use crate::reflect::Single;

/// The machine `M`, on offer to `fsm studio` from its first step after [`connect`](super::connect).
///
/// It has the constructors, steps, getters and setters of `M`, so a type alias can put it in its
/// place. It is `Clone` but not `Copy`. A clone is another enemy, but `clone_from` leaves an enemy
/// who it was.
pub struct Offered<M: Offerable>(pub(super) Inner<M>);

/// What an [`Offered`] derefs to on the way to its machine. It has the steps that take a game, which
/// would otherwise be found on the machine and go unseen.
#[doc(hidden)]
#[derive(Clone)]
pub struct Inner<M: Offerable> {
    pub(super) machine: M,
    pub(super) ticket: Ticket<M>,
}

impl<M: Offerable> Offered<M> {
    /// A machine that has not started.
    #[must_use]
    pub fn new() -> Self
    where
        M: Default,
    {
        Self::wrap(M::default())
    }

    /// A machine that has not started. One that uses no chance ignores the seed.
    #[must_use]
    pub fn seeded(seed: u64) -> Self
    where
        M::Compiled: Single,
    {
        Self::wrap(M::from_a_seed(seed))
    }

    /// Offers a machine, wherever it has come to.
    #[must_use]
    pub const fn wrap(machine: M) -> Self {
        let ticket = Ticket::new();
        Self(Inner { machine, ticket })
    }

    /// Takes whatever `M::from` does, such as a member of a family.
    #[must_use]
    pub fn from(machine: impl Into<M>) -> Self {
        Self::wrap(machine.into())
    }

    /// Gives it a name in the studio's list.
    pub fn offer_as(&mut self, name: impl Into<Arc<str>>) {
        self.0.ticket.set_name(name.into(), &self.0.machine);
    }

    /// Has the studio watch this enemy, now or as soon as there is a studio.
    pub fn watch_in_studio(&mut self) {
        self.0.ticket.list(&self.0.machine);
        outbox::open().watch(self.0.ticket.id);
    }

    /// The machine.
    #[must_use]
    pub fn machine(&self) -> &M {
        &self.0.machine
    }

    /// The machine, as to load another in its place. The studio sees the change at the next step.
    pub fn machine_mut(&mut self) -> &mut M {
        &mut self.0.machine
    }
}

impl<M: Offerable> From<M> for Offered<M> {
    fn from(machine: M) -> Self {
        Self::wrap(machine)
    }
}

impl<M: Offerable + Default> Default for Offered<M> {
    fn default() -> Self {
        Self::new()
    }
}

impl<M: Offerable> Clone for Offered<M> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }

    fn clone_from(&mut self, source: &Self) {
        self.0.machine.clone_from(&source.0.machine);
    }
}

impl<M: Offerable + PartialEq> PartialEq for Offered<M> {
    fn eq(&self, other: &Self) -> bool {
        self.0.machine == other.0.machine
    }
}

impl<M: Offerable + fmt::Debug> fmt::Debug for Offered<M> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.machine.fmt(formatter)
    }
}

impl<M: Offerable> Deref for Offered<M> {
    type Target = Inner<M>;

    fn deref(&self) -> &Inner<M> {
        &self.0
    }
}

impl<M: Offerable> DerefMut for Offered<M> {
    fn deref_mut(&mut self) -> &mut Inner<M> {
        &mut self.0
    }
}

impl<M: Offerable> Deref for Inner<M> {
    type Target = M;

    fn deref(&self) -> &M {
        &self.machine
    }
}

impl<M: Offerable> DerefMut for Inner<M> {
    fn deref_mut(&mut self) -> &mut M {
        &mut self.machine
    }
}

#[cfg(feature = "serde")]
mod saves {
    use core::any::Any;
    use std::vec::Vec;

    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::{Offerable, Offered};
    use crate::reflect::Hosting;
    use crate::save::{Change, Error, Save, Saved};

    impl<M: Offerable + Hosting> Hosting for Offered<M> {
        fn edit_hosts(&mut self, edit: &mut dyn FnMut(&mut dyn Any)) {
            self.machine_mut().edit_hosts(edit);
        }
    }

    impl<M: Offerable + Saved> Saved for Offered<M> {
        fn save(&self) -> Result<Save, Error> {
            self.machine().save()
        }

        fn load_seeded(save: &Save, seed: u64) -> Result<(Self, Vec<Change>), Error> {
            M::load_seeded(save, seed).map(|(machine, changes)| (Self::wrap(machine), changes))
        }
    }

    impl<M: Offerable + Serialize> Serialize for Offered<M> {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            self.machine().serialize(serializer)
        }
    }

    impl<'de, M: Offerable + Deserialize<'de>> Deserialize<'de> for Offered<M> {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            M::deserialize(deserializer).map(Self::wrap)
        }
    }
}
