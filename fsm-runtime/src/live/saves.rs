//! A live machine's saves, which are the compiled machine's.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::running::defaults;
use super::{Blueprint, Live, Reloadable};
use crate::save::support::{self, HostText};
use crate::save::{Error, Save, Saved};

impl<M: Reloadable + HostText> Blueprint<M> {
    /// An enemy of this blueprint, in the state that was saved.
    ///
    /// # Errors
    /// As [`Saved::load`].
    pub fn load(&self, save: &Save) -> Result<Live<M>, Error> {
        let mut live = self.spawn(0);
        let running = M::running_mut(&mut live.0);
        let (edition, hosts) = (&running.enemy.edition, &mut running.hosts);
        save.kind(&[&edition.layout])?;
        let new = edition.new_words(save.seed(), &mut defaults(hosts));
        let words = save.restore::<M>(&edition.layout, new, hosts)?;
        running.enemy.instance = edition.instance(&words);
        Ok(live)
    }
}

/// Loading gives an enemy of [`Blueprint::shared`]; for another, use [`Blueprint::load`].
impl<M: Reloadable + HostText> Saved for Live<M> {
    fn save(&self) -> Result<Save, Error> {
        let running = self.running();
        let edition = &running.enemy.edition;
        let words = edition.words(&running.enemy.instance);
        Save::new::<M>(&edition.layout, &words, &running.hosts)
    }

    fn load(save: &Save) -> Result<Self, Error> {
        Blueprint::of_kind(save.kind(M::KINDS)?).load(save)
    }
}

impl<M: Reloadable + HostText> Serialize for Live<M> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        support::serialize(self, serializer)
    }
}

impl<'de, M: Reloadable + HostText> Deserialize<'de> for Live<M> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        support::deserialize(deserializer)
    }
}
