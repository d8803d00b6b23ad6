//! Tells a machine that was renamed, or whose file was, from one that is gone.

use std::collections::{BTreeMap, BTreeSet};

use super::catalog::{Catalog, MachineKey};

/// What earlier saves have shown.
#[derive(Default)]
pub struct Renames {
    /// None of these is a newcomer, even if a half-written file lacked it for a moment.
    known: BTreeSet<MachineKey>,
    /// Where each machine whose file was renamed stood at first.
    homes: BTreeMap<MachineKey, MachineKey>,
}

impl Renames {
    /// Notes the machines of a save that is about to be replaced.
    pub fn remember(&mut self, catalog: &Catalog) {
        (self.known).extend(catalog.machines.iter().map(|it| it.key.clone()));
    }

    /// What a machine is now called, if that has changed to a key that is free.
    pub fn follow(
        &mut self,
        old: &MachineKey,
        catalog: &Catalog,
        is_free: impl Fn(&MachineKey) -> bool,
    ) -> Option<MachineKey> {
        // An editor may save by renaming the file to a backup, which it then keeps.
        let home = self.homes.get(old).filter(|it| catalog.find(it).is_some());
        let new = home.or_else(|| self.newcomer(old, catalog));
        let new = new.filter(|new| is_free(new))?.clone();
        let home = self.homes.remove(old).unwrap_or_else(|| old.clone());
        if home.name == new.name && home != new {
            self.homes.insert(new.clone(), home);
        }
        self.known.remove(old);
        Some(new)
    }

    /// The one new machine with the name of one that is gone, or in its file.
    fn newcomer<'a>(&self, old: &MachineKey, catalog: &'a Catalog) -> Option<&'a MachineKey> {
        let keys = catalog.machines.iter().map(|listing| &listing.key);
        let mut heirs = keys
            .filter(|key| key.name == old.name || key.file == old.file)
            .filter(|key| !self.known.contains(key));
        (heirs.next()).filter(|_| heirs.next().is_none() && catalog.find(old).is_none())
    }
}
