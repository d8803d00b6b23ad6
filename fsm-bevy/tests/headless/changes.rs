//! `Changed` means that a getter shows something else.

use bevy::prelude::*;
use fsm_bevy::prelude::*;

use crate::game::{Game, note_entities};
use lamp::Event;

fsm! {
    machine Lamp {
        input near: bool
        var level: f32
        latch lit = near until !near for 0.2s
        cooldown rest = 0.3s
        let rested = ready(rest)

        event set(to: f32)
        event tire
        event knock
        event flicker
        event smash
        action hum()

        on set(to) { level = to }
        on tire { start(rest) }
        on smash -> Broken

        state Steady {
            var hums: i32
            every 0.1s { hums += 1  hum() }
            on knock -> Steady
            on flicker -> Flicker
        }
        state Flicker {
            do {
                play dim
                wait 0.2s
                hum()
                wait 0.2s
                play flare
                wait 0.2s
                -> Steady
            }
        }
        final state Broken {}
    }
}

/// Does something to a lamp, and gives the steps, of the next ten, after which it was `Changed`.
fn changes_after(prepare: impl FnOnce(&mut Game, Entity)) -> Vec<usize> {
    let plugin = FsmPlugin::<Lamp>::new();
    let mut game = Game::new((plugin, note_entities::<Changed<Brain<Lamp>>>));
    let lamp = game.spawn(Brain::new(Lamp::new()));
    game.update();
    prepare(&mut game, lamp);
    game.notes::<Entity>();
    let mut is_changed = || {
        game.update();
        game.notes::<Entity>() == [lamp]
    };
    (1..=10).filter(|_| is_changed()).collect()
}

fn changes_on(event: Event) -> Vec<usize> {
    changes_after(|game, lamp| game.tell::<Lamp>(lamp, event))
}

#[test]
fn timers_actions_and_a_state_s_own_vars_are_no_change() {
    assert_eq!(changes_after(|_, _| {}), [0; 0]);
}

#[test]
fn entering_the_same_state_again_is_no_change() {
    assert_eq!(changes_on(Event::Knock), [0; 0]);
}

#[test]
fn a_var_changes_only_with_its_value() {
    assert_eq!(changes_on(Event::Set { to: 0.0 }), [0; 0]);
    assert_eq!(changes_on(Event::Set { to: 1.0 }), [1]);
    assert_eq!(changes_on(Event::Set { to: f32::NAN }), [1]);
}

#[test]
fn a_let_that_reads_a_clock_changes_as_time_passes() {
    assert_eq!(changes_on(Event::Tire), [1, 3]);
}

#[test]
fn a_sequence_changes_with_its_clips_and_not_with_its_waits() {
    assert_eq!(changes_on(Event::Flicker), [1, 4, 6]);
}

#[test]
fn a_latch_changes_when_it_turns() {
    let changes = changes_after(|game, lamp| {
        game.get_mut::<lamp::Inputs>(lamp).near = true;
        game.update();
        game.get_mut::<lamp::Inputs>(lamp).near = false;
    });
    assert_eq!(changes, [2]);
}

#[test]
fn finishing_is_the_last_change() {
    assert_eq!(changes_on(Event::Smash), [1]);
}
