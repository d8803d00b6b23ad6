//! The reference enemies, each compiled with every feature off and with them on.

use std::hint::black_box;

use fsm_runtime::trace::{Traced, TracedAsking};
use fsm_runtime::{Asking, AskingAll, Live, Offered};

use crate::horde::{FRAME, Game, Horde, Turn, Turns, horde, horde_of_slices};
use crate::studio::offer;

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

/// Answers the queries of the Turret and both families, as compiled in one version.
macro_rules! answer {
    ($($version:ident),+) => {$(
        impl $version::platformer::Game for Turn<'_, $version::platformer::Action> {
            fn act(&mut self, action: $version::platformer::Action) {
                self.push(action);
            }

            fn visible(&mut self) -> bool {
                true
            }

            fn at_edge(&mut self) -> bool {
                false
            }
        }

        impl $version::turret::Game for Turn<'_, $version::turret::Action> {
            fn act(&mut self, action: $version::turret::Action) {
                self.push(action);
            }

            fn visible(&mut self) -> bool {
                true
            }
        }

        impl $version::squad::Game for Turn<'_, $version::squad::Action> {
            fn act(&mut self, action: $version::squad::Action) {
                self.push(action);
            }

            fn visible(&mut self) -> bool {
                true
            }
        }
    )+};
}

answer!(off, on);

macro_rules! answer_all {
    ($($module:ident { $($query:ident: $answer:literal),+ })+) => {$(
        impl on::$module::IndexedGame for Turns<'_, on::$module::Action> {
            fn act(&mut self, index: usize, action: on::$module::Action) {
                self.push(index, action);
            }

            $(fn $query(&mut self, _: usize) -> bool {
                $answer
            })+
        }
    )+};
}

answer_all!(platformer { visible: true, at_edge: false } turret { visible: true } squad { visible: true });

/// In each group, `$game` is the last argument of its machines' steps, and `$all` of `tick_all`.
macro_rules! enemies {
    (@each $spawn:expr, $feed:expr, $turn:ident, $game:expr) => {
        horde(
            $spawn,
            $feed,
            |machine, event, inputs, $turn| machine.send(event, inputs, $game),
            |machine, inputs, $turn| machine.tick(FRAME, inputs, $game),
        )
    };
    (@all $ty:ty, $spawn:expr, $feed:expr, $turn:ident, $game:expr, $all:expr) => {
        horde_of_slices(
            $spawn,
            $feed,
            |machine, event, inputs, $turn| machine.send(event, inputs, $game),
            |machines, inputs, $turn| {
                <$ty>::tick_all(machines, FRAME, inputs, $all);
                0
            },
        )
    };
    ($seed:ident, $distance:ident, $turn:ident => $($game:expr, $all:expr => {
        $($module:ident::$ty:ident::$new:ident $arguments:tt $inputs:tt)+
    })+) => {
        &[$($((stringify!($ty), || [
            horde::<off::$ty, _, _, _>(
                |$seed| off::$ty::$new $arguments,
                game!(off::$module, $distance => $inputs),
                |machine, event, inputs, $turn| machine.send(event, inputs, $game),
                |machine, inputs, $turn| machine.tick(FRAME, inputs, $game),
            ),
            enemies!(@each |$seed| on::$ty::$new $arguments, game!(on::$module, $distance => $inputs), $turn, $game),
            horde::<on::$ty, _, _, _>(
                |$seed| on::$ty::$new $arguments,
                game!(on::$module, $distance => $inputs),
                |machine, event, inputs, $turn| machine.send(event, inputs, $game),
                |machine, inputs, $turn| machine.tick_traced(FRAME, inputs, $game, |it| _ = black_box(it)),
            ),
            horde::<Live<on::$ty>, _, _, _>(
                |$seed| Live::from(on::$ty::$new $arguments),
                game!(on::$module, $distance => $inputs),
                |machine, event, inputs, $turn| machine.send(event, inputs, $game),
                |machine, inputs, $turn| machine.tick(FRAME, inputs, $game),
            ),
        ], [
            || [
                enemies!(@each |$seed| on::$ty::$new $arguments, game!(on::$module, $distance => $inputs), $turn, $game),
                enemies!(@each |$seed| offer(on::$ty::$new $arguments, $seed), game!(on::$module, $distance => $inputs), $turn, $game),
            ],
            || [
                enemies!(@all on::$ty, |$seed| on::$ty::$new $arguments, game!(on::$module, $distance => $inputs), $turn, $game, $all),
                enemies!(@all Offered<on::$ty>, |$seed| offer(on::$ty::$new $arguments, $seed), game!(on::$module, $distance => $inputs), $turn, $game, $all),
            ],
        ])),+),+]
    };
}

/// An enemy's name, and its hordes: features off, features on, traced and live. Then plain and on
/// offer to the studio, by `tick` and by `tick_all`.
type Enemy = (&'static str, fn() -> [Horde; 4], [fn() -> [Horde; 2]; 2]);

pub const ALL: &[Enemy] = enemies! { _seed, distance, turn =>
    |action| turn.push(action), |index, action| turn.push(index, action) => {
        grunt::Grunt::new() { distance, sees: distance < 9.0 }
        dragon::Dragon::seeded(_seed) { distance, angle: distance * 3.0, has_path: true }
        guard::Guard::new() { distance, dx: distance - 3.0, dy: 1.0 }
        boss::Boss::seeded(_seed) { distance, health: 0.3 + distance / 15.0 }
    }
    turn, turn => {
        turret::Turret::new() { distance }
        brawler::Brawler::new() { distance }
        archer::Archer::new() { distance }
        fighter::Fighter::new() { distance, wounded: false, noise: 0.0 }
        mage::Mage::new() { distance, wounded: false, noise: 0.0 }
        troll::Troll::seeded(_seed) { distance, wounded: false, noise: 0.0 }
    }
};
