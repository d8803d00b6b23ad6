//! The order of the fights.

/// Who comes out together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wave {
    /// The Grunt, the Guard and the Turret.
    Sentries,
    /// The Brawler and the Archer.
    Duo,
    /// The Fighter, both Mages and the Troll.
    Squad,
    /// Two Ghouls and a Shaman.
    Monsters,
    /// Three Soldiers.
    Soldiers,
    /// The Duelist.
    Duelist,
    /// The Boss.
    Boss,
}

impl Wave {
    /// Every wave, in order.
    pub const ALL: [Self; 7] = [
        Self::Sentries,
        Self::Duo,
        Self::Squad,
        Self::Monsters,
        Self::Soldiers,
        Self::Duelist,
        Self::Boss,
    ];

    /// Its place in the order, from 1.
    pub fn number(self) -> usize {
        self as usize + 1
    }

    /// The wave that follows.
    pub fn next(self) -> Option<Self> {
        Self::ALL.get(self.number()).copied()
    }
}
