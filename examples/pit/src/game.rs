//! Whichever level is being played.

use macroquad::miniquad::date;
use pit_sim::Outcome;
use pit_sim::arena::{Arena, Wave};
use pit_sim::brain::LiveDragon;
use pit_sim::lair::Lair;
use pit_sim::map::cell_of;
use pit_sim::player::Controls;
use pit_sim::scene::Scene;

use crate::options::Options;

pub enum Game {
    Lair(Lair),
    Arena(Arena),
}

impl Game {
    /// The arena at a wave, or with none the pit.
    pub fn new(wave: Option<Wave>, options: &Options) -> Self {
        let seed = options.seed.unwrap_or_else(|| date::now().to_bits());
        match (wave, &options.live) {
            (None, None) => Self::Lair(Lair::new(seed)),
            (None, Some(live)) => {
                Self::Lair(Lair::with_brain(Box::new(LiveDragon::new(live, seed))))
            }
            (Some(wave), _) => Self::Arena(Arena::new(wave, seed)),
        }
    }

    pub fn step(&mut self, controls: Controls) {
        match self {
            Self::Lair(lair) => lair.step(controls),
            Self::Arena(arena) => arena.step(controls),
        }
    }

    pub fn wave(&self) -> Option<Wave> {
        match self {
            Self::Lair(_) => None,
            Self::Arena(arena) => Some(arena.wave),
        }
    }

    pub fn scene(&self) -> &Scene {
        match self {
            Self::Lair(lair) => &lair.scene,
            Self::Arena(arena) => &arena.scene,
        }
    }

    pub fn outcome(&self) -> Option<Outcome> {
        match self {
            Self::Lair(lair) => lair.outcome,
            Self::Arena(arena) => arena.outcome,
        }
    }

    /// What `--log` prints, each line when it first becomes true.
    pub fn facts(&self) -> Vec<String> {
        let player = &self.scene().player;
        let cell = cell_of(player.position);
        let mut facts = vec![
            format!("Column: {}", cell.x),
            format!("Row: {}", cell.y),
            format!("Health: {}", player.hp),
        ];
        match self {
            Self::Lair(lair) => {
                let complaint = lair.brain.complaint().unwrap_or_default();
                facts.push(format!("Dragon: {}", lair.brain.mind().state));
                facts.push(format!(
                    "Complaint: {}",
                    complaint.lines().next().unwrap_or("none")
                ));
            }
            Self::Arena(arena) => {
                for foe in arena.foes() {
                    let (kind, hp) = (foe.body().kind, foe.body().hp);
                    facts.push(format!("{kind:?}: {}", foe.states().join(" ")));
                    facts.push(format!("{kind:?} health: {hp}"));
                }
            }
        }
        facts.extend(
            self.outcome()
                .map(|outcome| format!("Outcome: {outcome:?}")),
        );
        facts
    }
}
