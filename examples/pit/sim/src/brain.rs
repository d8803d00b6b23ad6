//! The seam between the pit and whatever runs `dragon.fsm`.

use fsm_examples::Dragon;
use fsm_examples::dragon::{Action, Event, Inputs};
use fsm_runtime::live::{Blueprint, Live, Mismatch};
use fsm_runtime::studio::{Offerable, Offered};

use crate::{DT, STEP};

const NOTICE_SECONDS: f32 = 4.0;

/// Runs the dragon's machine.
pub trait Brain {
    /// Lets one step pass.
    fn tick(&mut self, inputs: &Inputs, act: &mut dyn FnMut(Action));
    /// Passes on an event.
    fn send(&mut self, event: Event, inputs: &Inputs, act: &mut dyn FnMut(Action));
    /// What she has in mind now.
    fn mind(&self) -> Mind;
    /// Text to show over the level, such as why an edited file was refused.
    fn complaint(&self) -> Option<String> {
        None
    }
}

/// What the game reads from the dragon's machine.
#[derive(Clone, Debug)]
pub struct Mind {
    /// The name of her state.
    pub state: String,
    /// Tiles a second.
    pub speed: f32,
    /// Whether she sees the player, by distance.
    pub sees: Latch,
    /// The same, by degrees off her heading.
    pub cone: Latch,
    /// Whether she can attack.
    pub can_attack: Latch,
}

/// A latch and its two thresholds.
#[derive(Clone, Copy, Debug)]
pub struct Latch {
    /// Whether it is on.
    pub held: bool,
    /// It turns on below this.
    pub on: f32,
    /// It turns off above this.
    pub off: f32,
}

/// The compiled dragon and the live one have the same getters, though no trait says so.
macro_rules! mind_of {
    ($dragon:expr) => {{
        let (dragon, latch) = ($dragon, |held, on, off| Latch { held, on, off });
        Mind {
            state: Vec::from_iter(dragon.active()).join(" "),
            speed: dragon.speed(),
            sees: latch(dragon.sees(), dragon.sight(), dragon.sight_lost()),
            cone: latch(dragon.sees(), dragon.cone(), dragon.cone_lost()),
            can_attack: latch(dragon.can_attack(), dragon.reach(), dragon.reach_lost()),
        }
    }};
}

/// Offers her to the studio, which is to watch her at once if the game calls one.
pub fn star<M: Offerable>(machine: M) -> Offered<M> {
    let mut dragon = Offered::wrap(machine);
    dragon.offer_as("The dragon");
    dragon.watch_in_studio();
    dragon
}

impl Brain for Offered<Dragon> {
    fn tick(&mut self, inputs: &Inputs, act: &mut dyn FnMut(Action)) {
        Self::tick(self, STEP, inputs, act);
    }

    fn send(&mut self, event: Event, inputs: &Inputs, act: &mut dyn FnMut(Action)) {
        Self::send(self, event, inputs, act);
    }

    fn mind(&self) -> Mind {
        mind_of!(self)
    }
}

/// A dragon who follows her file as it is edited.
pub struct LiveDragon {
    dragon: Offered<Live<Dragon>>,
    /// Why an edit restarted her, and for how many more seconds to say so.
    restart: Option<(Mismatch, f32)>,
}

impl LiveDragon {
    /// One who has not started.
    pub fn new(blueprint: &Blueprint<Dragon>, seed: u64) -> Self {
        Self {
            dragon: star(blueprint.spawn(seed)),
            restart: None,
        }
    }
}

impl Brain for LiveDragon {
    fn tick(&mut self, inputs: &Inputs, act: &mut dyn FnMut(Action)) {
        self.dragon.tick(STEP, inputs, act);
        let new = self.dragon.take_restart().map(|why| (why, NOTICE_SECONDS));
        let old = self.restart.take().map(|(why, left)| (why, left - DT));
        self.restart = new.or(old).filter(|(_, left)| *left > 0.0);
    }

    fn send(&mut self, event: Event, inputs: &Inputs, act: &mut dyn FnMut(Action)) {
        self.dragon.send(event, inputs, act);
    }

    fn mind(&self) -> Mind {
        mind_of!(&self.dragon)
    }

    fn complaint(&self) -> Option<String> {
        let refusal = self
            .dragon
            .blueprint()
            .error()
            .map(|error| error.to_string());
        let restart = self.restart.as_ref();
        refusal.or_else(|| restart.map(|(why, _)| format!("She has started again: {why}.")))
    }
}
