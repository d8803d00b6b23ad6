//! Several plugins in one app.

use bevy::ecs::schedule::{LogLevel, ScheduleBuildSettings};
use bevy::prelude::*;
use fsm_bevy::Fsm;
use fsm_bevy::prelude::*;

use crate::game::{Game, Notes, notes};

fsm! {
    machine Cat {
        action call()
        state Sit { update { call() } }
    }
    machine Dog {
        action call()
        state Sit { update { call() } }
    }
}

fn note<M: Fsm>(name: &'static str) -> impl Fn(On<Act<M>>, ResMut<Notes<&'static str>>) {
    move |_, mut notes| notes.push(name)
}

/// Who calls in two updates, of a cat and a dog on one entity.
fn calls<Marker>(plugins: impl bevy::app::Plugins<Marker>) -> Vec<&'static str> {
    let mut game = Game::new((plugins, notes::<&str>));
    game.add_observer(note::<Cat>("cat"))
        .add_observer(note::<Dog>("dog"));
    game.spawn((Brain::<Cat>::default(), Brain::<Dog>::default()));
    game.steps(2);
    game.notes()
}

#[test]
fn they_act_in_the_order_of_adding() {
    let (cats, dogs) = (FsmPlugin::<Cat>::new, FsmPlugin::<Dog>::new);
    assert_eq!(calls((cats(), dogs())), ["cat", "dog", "cat", "dog"]);
    assert_eq!(calls((dogs(), cats())), ["dog", "cat", "dog", "cat"]);
}

#[test]
fn each_can_have_its_own_schedule() {
    let cats = FsmPlugin::<Cat>::new().in_schedule(Update);
    let calls = calls((cats, FsmPlugin::<Dog>::new()));
    assert_eq!(calls, ["dog", "cat", "dog", "cat"]);
}

#[test]
fn their_systems_have_no_ambiguous_order() {
    mod with_clips {
        fsm_bevy::fsm! {
            machine Owl { state Sit { loop sit } }
            machine Elk { state Sit { loop sit } }
        }
    }
    #[derive(Component, Clone)]
    struct Sitting;

    let strict = |app: &mut App| {
        app.edit_schedule(FixedUpdate, |schedule| {
            schedule.set_build_settings(ScheduleBuildSettings {
                ambiguity_detection: LogLevel::Error,
                ..default()
            });
        });
    };
    let cats = FsmPlugin::<Cat>::new().with_marker(Sitting, |cat| cat.in_sit());
    let owls = FsmPlugin::<with_clips::Owl>::new();
    let elks = FsmPlugin::<with_clips::Elk>::new();
    assert_eq!(calls((cats, owls, elks, strict)), ["cat", "cat"]);
}
