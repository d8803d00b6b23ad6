//! The seam between the pit and whatever runs `dragon.fsm`.

use fsm_examples::Dragon;
use fsm_examples::dragon::{Action, Event, Inputs};

use crate::STEP;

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

impl Brain for Dragon {
    fn tick(&mut self, inputs: &Inputs, act: &mut dyn FnMut(Action)) {
        Dragon::tick(self, STEP, inputs, act);
    }

    fn send(&mut self, event: Event, inputs: &Inputs, act: &mut dyn FnMut(Action)) {
        Dragon::send(self, event, inputs, act);
    }

    fn mind(&self) -> Mind {
        let latch = |held, on, off| Latch { held, on, off };
        Mind {
            state: format!("{:?}", self.state()),
            speed: self.speed(),
            sees: latch(self.sees(), self.sight(), self.sight_lost()),
            cone: latch(self.sees(), self.cone(), self.cone_lost()),
            can_attack: latch(self.can_attack(), self.reach(), self.reach_lost()),
        }
    }
}
