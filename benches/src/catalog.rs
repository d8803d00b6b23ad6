//! The workloads that this build has.

use std::time::Duration;

use crate::measure::{Row, Trial, measure};
use crate::workload::Workload;
use crate::world::Regime;

pub const WORKLOADS: &[Listed] = &[
    #[cfg(feature = "lecture")]
    Listed::of::<crate::lecture::Grunt>(),
    #[cfg(feature = "brawler")]
    Listed::of::<crate::brawler::Brawler>(),
    #[cfg(feature = "boss")]
    Listed::of::<crate::boss::Boss>(),
    #[cfg(feature = "wide")]
    Listed::of::<crate::wide::Wide>(),
    #[cfg(feature = "dragon")]
    Listed::of::<crate::dragon::Dragon>(),
    #[cfg(feature = "turret")]
    Listed::of::<crate::turret::Turret>(),
    #[cfg(feature = "warlord")]
    Listed::of::<crate::warlord::Warlord>(),
    #[cfg(feature = "ghoul")]
    Listed::of::<crate::monsters::Ghoul>(),
    #[cfg(feature = "shaman")]
    Listed::of::<crate::monsters::Shaman>(),
    #[cfg(feature = "soldier")]
    Listed::of::<crate::soldier::Soldier>(),
    #[cfg(feature = "duelist")]
    Listed::of::<crate::duelist::Duelist>(),
    #[cfg(feature = "hero")]
    Listed::of::<crate::hero::Hero>(),
    #[cfg(feature = "sentinel")]
    Listed::of::<crate::sentinel::Sentinel>(),
    #[cfg(feature = "stalker")]
    Listed::of::<crate::stalker::Stalker>(),
];

/// A [`Workload`] without its type.
#[derive(Clone, Copy)]
pub struct Listed {
    pub name: &'static str,
    pub has_events: bool,
    pub dt: fn(Regime) -> Duration,
    pub inlined: fn(Trial) -> Result<Row, String>,
    pub called: fn(Trial) -> Result<Row, String>,
    #[cfg(feature = "threads")]
    pub threaded: fn(Trial) -> Result<Row, String>,
}

impl Listed {
    const fn of<W: Workload>() -> Self {
        Self {
            name: W::NAME,
            has_events: W::HAS_EVENTS,
            dt: W::dt,
            inlined: measure::<W, true>,
            called: measure::<W, false>,
            #[cfg(feature = "threads")]
            threaded: crate::threads::measure::<W>,
        }
    }

    pub fn trial(&self, regime: Regime, count: usize) -> Trial {
        Trial {
            regime,
            count,
            dt: (self.dt)(regime),
            rounds: (4_000_000 / count).clamp(15, 400),
        }
    }
}
