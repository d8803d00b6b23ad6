//! A live machine's saves, which are the compiled machine's.

use core::any::Any;
use std::vec::Vec;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Blueprint, Linked, Live};
use crate::reflect::{Host, Hosting};
use crate::save::support::{self, HostText};
use crate::save::{Change, Error, Save, Saved};

impl<M: Linked + HostText> Blueprint<M> {
    /// An enemy of this blueprint, in the state that was saved.
    ///
    /// # Errors
    /// As [`Saved::load`].
    pub fn load(&self, save: &Save) -> Result<Live<M>, Error> {
        Ok(self.load_reporting(save)?.0)
    }

    /// [`Saved::load_reporting`], for this blueprint.
    ///
    /// # Errors
    /// As [`Saved::load`].
    pub fn load_reporting(&self, save: &Save) -> Result<(Live<M>, Vec<Change>), Error> {
        self.load_seeded(save, save.next_seed())
    }

    /// [`Saved::load_seeded`], for this blueprint.
    ///
    /// # Errors
    /// As [`Saved::load`].
    pub fn load_seeded(&self, save: &Save, seed: u64) -> Result<(Live<M>, Vec<Change>), Error> {
        let mut live = self.spawn(0);
        let running = M::running_mut(&mut live.0);
        let (revision, hosts) = (&running.enemy.revision, &mut running.hosts);
        save.kind(&[&revision.layout])?;
        let new = revision.new_words(seed);
        let (words, changes) = save.restore::<M>(&revision.layout, new, hosts)?;
        running.enemy.instance = revision.instance(&words);

        Ok((live, changes))
    }
}

/// Loading gives an enemy of [`Blueprint::shared`]; for another, use [`Blueprint::load`].
impl<M: Linked + HostText> Saved for Live<M> {
    fn save(&self) -> Result<Save, Error> {
        let running = self.running();
        let revision = &running.enemy.revision;
        let words = revision.words(&running.enemy.instance);
        Save::new::<M>(&revision.layout, &words, &running.hosts)
    }

    fn load_seeded(save: &Save, seed: u64) -> Result<(Self, Vec<Change>), Error> {
        let kind = save.kind(M::KINDS).or_else(|error| {
            // An edit may have renamed the machine since the game was built.
            let is_its = |&kind: &usize| {
                let revision = Blueprint::<M>::of_kind(kind).0.revision();
                save.kind(&[&revision.layout]).is_ok()
            };
            (0..M::KINDS.len()).find(is_its).ok_or(error)
        });
        Blueprint::of_kind(kind?).load_seeded(save, seed)
    }
}

impl<M: Linked + HostText> Serialize for Live<M> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        support::serialize(self, serializer)
    }
}

impl<'de, M: Linked + HostText> Deserialize<'de> for Live<M> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        support::deserialize(deserializer)
    }
}

impl<M: Linked> Hosting for Live<M> {
    fn edit_hosts(&mut self, edit: &mut dyn FnMut(&mut dyn Any)) {
        let hosts = &mut M::running_mut(&mut self.0).hosts;
        hosts.iter_mut().for_each(|it| edit(it.value_mut()));
    }
}
