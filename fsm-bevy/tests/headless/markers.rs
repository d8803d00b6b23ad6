//! Selecting enemies by state.

use bevy::prelude::*;
use fsm_bevy::prelude::*;

use crate::game::{Game, Notes, note_entities, notes};

fsm! {
    machine Bat {
        event flash
        action reel()

        state Flying { on flash -> Stunned }
        state Stunned { enter { reel() }  after 0.3s -> Flying }
    }
}

#[derive(Component, Clone)]
struct Flying;

#[derive(Component, Clone)]
#[component(storage = "SparseSet")]
struct Stunned;

fn plugin() -> FsmPlugin<Bat> {
    FsmPlugin::<Bat>::new()
        .with_marker(Flying, |bat| bat.in_flying())
        .with_marker(Stunned, |bat| bat.in_stunned())
}

/// Which of two bats pass a filter after each step, if the second is flashed before the second step.
fn found<F: bevy::ecs::query::QueryFilter + 'static>() -> [Vec<usize>; 5] {
    let mut game = Game::new((plugin(), note_entities::<F>));
    let bats = [(); 2].map(|()| game.spawn(Brain::new(Bat::new())));
    std::array::from_fn(|step| {
        if step == 1 {
            game.tell::<Bat>(bats[1], bat::Event::Flash);
        }
        game.update();
        let found = game.notes::<Entity>();
        (0..2).filter(|&it| found.contains(&bats[it])).collect()
    })
}

#[test]
fn with_finds_those_in_the_state() {
    assert_eq!(found::<With<Stunned>>(), [&[][..], &[1], &[1], &[], &[]]);
    let flying = [&[0, 1][..], &[0], &[0], &[0, 1], &[0, 1]];
    assert_eq!(found::<With<Flying>>(), flying);
}

#[test]
fn added_finds_those_that_have_just_entered_it() {
    assert_eq!(found::<Added<Stunned>>(), [&[][..], &[1], &[], &[], &[]]);
    assert_eq!(found::<Added<Flying>>(), [&[0, 1][..], &[], &[], &[1], &[]]);
}

#[test]
fn an_observer_of_an_action_sees_the_markers_of_that_step() {
    let mut game = Game::new((plugin(), notes::<bool>));
    game.add_observer(
        |act: On<Act<Bat>>, stunned: Query<&Stunned>, mut notes: ResMut<Notes<bool>>| {
            notes.push(stunned.contains(act.entity));
        },
    );
    let bat = game.spawn(Brain::new(Bat::new()));
    game.tell::<Bat>(bat, bat::Event::Flash);
    game.update();
    assert_eq!(game.notes::<bool>(), [true]);
}

#[test]
fn markers_follow_a_new_brain_and_go_with_the_last() {
    let mut game = Game::new(plugin());
    let bat = game.spawn(Brain::new(Bat::new()));
    let markers = |game: &mut Game| {
        let bat = game.entity(bat);
        (bat.contains::<Flying>(), bat.contains::<Stunned>())
    };
    game.tell::<Bat>(bat, bat::Event::Flash);
    game.update();
    assert_eq!(markers(&mut game), (false, true));
    game.entity(bat).insert(Brain::new(Bat::new()));
    game.update();
    assert_eq!(markers(&mut game), (true, false));
    game.entity(bat).remove::<Brain<Bat>>();
    assert_eq!(markers(&mut game), (false, false));
}
