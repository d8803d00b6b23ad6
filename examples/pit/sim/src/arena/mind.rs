//! One way to step a machine, whether or not it has queries.

use fsm_examples::{Boss, Duelist, Grunt, Guard, Monster, Platformer, Soldier, Squad, Turret};
use fsm_examples::{boss, duelist, grunt, guard, monster, platformer, soldier, squad, turret};
use fsm_runtime::studio::{Offerable, Offered};

use crate::STEP;
use crate::body::Body;
use crate::scene::Scene;

/// The game as a machine meets it in one step: it answers queries, and keeps actions for later.
pub struct Turn<'a, Action> {
    /// Whose turn it is.
    pub body: &'a Body,
    /// What lies around it.
    pub scene: &'a mut Scene,
    /// What it has decided so far.
    pub actions: Vec<Action>,
}

/// A machine that the arena can step.
pub trait Mind: Offerable {
    /// What it is told at every step.
    type Inputs;
    /// What it can be sent.
    type Event;
    /// What it can decide.
    type Action;

    /// Passes on an event.
    fn send(
        machine: &mut Offered<Self>,
        event: Self::Event,
        inputs: &Self::Inputs,
        turn: &mut Turn<Self::Action>,
    );
    /// Lets one step pass.
    fn tick(machine: &mut Offered<Self>, inputs: &Self::Inputs, turn: &mut Turn<Self::Action>);
    /// The names of its active states.
    fn states(&self) -> Vec<&'static str>;
}

/// Implements [`Mind`] for machines whose steps take `$game` as their last argument.
macro_rules! minds {
    ($($module:ident::$machine:ident),+ => |$turn:ident| $game:expr) => {$(
        impl Mind for $machine {
            type Inputs = $module::Inputs;
            type Event = $module::Event;
            type Action = $module::Action;

            fn send(machine: &mut Offered<Self>, event: Self::Event, inputs: &Self::Inputs, $turn: &mut Turn<Self::Action>) {
                machine.send(event, inputs, $game);
            }

            fn tick(machine: &mut Offered<Self>, inputs: &Self::Inputs, $turn: &mut Turn<Self::Action>) {
                machine.tick(STEP, inputs, $game);
            }

            fn states(&self) -> Vec<&'static str> {
                self.active().collect()
            }
        }
    )+};
}

// Without queries a machine takes a closure for its actions. With them it takes its module's `Game`.
minds!(grunt::Grunt, guard::Guard, duelist::Duelist, boss::Boss => |turn| |it| turn.actions.push(it));
minds!(platformer::Platformer, squad::Squad, turret::Turret, monster::Monster, soldier::Soldier => |turn| turn);
