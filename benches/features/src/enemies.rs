//! The reference enemies, each compiled with every feature off and with them on.

use std::hint::black_box;

use fsm_runtime::Live;
use fsm_runtime::trace::Traced;

use crate::horde::{FRAME, Game, Horde, horde};

macro_rules! compile_twice {
    ($($path:literal),+) => {
        /// What `fsm!` prints when the runtime has no features.
        mod off {
            fsm_runtime::__expand! { fsm_runtime [] ($($path),+) }
        }

        pub mod on {
            fsm_runtime::fsm!($($path),+);
        }
    };
}

compile_twice!(
    "../../examples/enemies/grunt.fsm",
    "../../examples/enemies/dragon.fsm",
    "../../examples/enemies/turret.fsm",
    "../../examples/enemies/guard.fsm",
    "../../examples/enemies/boss.fsm",
    "../../examples/enemies/brawler.fsm",
    "../../examples/enemies/archer.fsm",
    "../../examples/enemies/fighter.fsm",
    "../../examples/enemies/mage.fsm",
    "../../examples/enemies/troll.fsm"
);

macro_rules! game {
    ($version:ident::$module:ident, $distance:ident => $inputs:tt) => {
        Game {
            inputs: |$distance| $version::$module::Inputs $inputs,
            end: |action| match action {
                $version::$module::Action::Play(clip) => Some($version::$module::Event::AnimEnd(clip)),
                _ => None,
            },
        }
    };
}

macro_rules! enemies {
    ($distance:ident => $($module:ident::$ty:ident $inputs:tt)+) => {
        &[$((stringify!($ty), || [
            horde::<off::$ty>(game!(off::$module, $distance => $inputs), plain),
            horde::<on::$ty>(game!(on::$module, $distance => $inputs), plain),
            horde::<on::$ty>(game!(on::$module, $distance => $inputs), traced),
            horde::<Live<on::$ty>>(game!(on::$module, $distance => $inputs), plain),
        ])),+]
    };
}

/// An enemy's name, and its hordes: features off, features on, traced and live.
type Enemy = (&'static str, fn() -> [Horde; 4]);

pub const ALL: &[Enemy] = enemies! { distance =>
    grunt::Grunt { distance, sees: distance < 9.0 }
    dragon::Dragon { distance, angle: distance * 3.0, has_path: true }
    turret::Turret { distance }
    guard::Guard { distance, dx: distance - 3.0, dy: 1.0 }
    boss::Boss { distance, health: 0.3 + distance / 15.0 }
    brawler::Brawler { distance, at_edge: distance > 14.0, min_range: 4.0, max_range: 8.0, stun_resistance: 3, charge_range: 6.0 }
    archer::Archer { distance, at_edge: distance > 14.0, min_range: 4.0, max_range: 8.0, stun_resistance: 3, charge_range: 6.0 }
    fighter::Fighter { distance, visible: true, wounded: false, noise: 0.0 }
    mage::Mage { distance, visible: true, wounded: false, noise: 0.0 }
    troll::Troll { distance, visible: true, wounded: false, noise: 0.0 }
};

fn plain<M: fsm_runtime::Machine>(
    machine: &mut M,
    inputs: &M::Inputs,
    actions: &mut Vec<(usize, M::Action)>,
    index: usize,
) -> bool {
    machine.tick(FRAME, inputs, |action| actions.push((index, action)))
}

fn traced<M: Traced>(
    machine: &mut M,
    inputs: &M::Inputs,
    actions: &mut Vec<(usize, M::Action)>,
    index: usize,
) -> bool {
    machine.tick_traced(
        FRAME,
        inputs,
        |action| actions.push((index, action)),
        |moved| _ = black_box(moved),
    )
}
