//! Events in, actions out, and pauses.

use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use fsm_bevy::prelude::*;

use crate::game::{Game, Notes, note_acts, notes};
use parrot::{Action, Event};

fsm! {
    machine Parrot {
        input pitch: i32 = 0
        event hear(word: i32)
        action say(word: i32)
        action squawk()

        on hear(word) { say(word + pitch) }
        state Perched { every 1s { squawk() } }
    }
}

fn hear(entity: Entity, word: i32) -> Tell<Parrot> {
    Tell::new(entity, Event::Hear { word })
}

fn say(entity: Entity, word: i32) -> (Entity, Action) {
    (entity, Action::Say { word })
}

fn parrots<const N: usize>(game: &mut Game) -> [Entity; N] {
    [(); N].map(|()| game.spawn(Brain::new(Parrot::new())))
}

#[test]
fn triggers_and_messages_arrive_at_the_next_step_in_one_order() {
    let mut game = Game::of::<Parrot>();
    let [one, other] = parrots(&mut game);
    game.world_mut().trigger(hear(other, 1));
    game.world_mut().write_message(hear(one, 2));
    game.world_mut().trigger(hear(one, 3));
    game.update();
    let said = [say(other, 1), say(one, 2), say(one, 3)];
    assert_eq!(game.acts::<Parrot>(), said);
    game.steps(3);
    assert_eq!(game.acts::<Parrot>(), []);
}

#[test]
fn what_is_sensed_and_told_in_sense_counts_in_that_step() {
    let sense = |parrots: Query<(Entity, &mut parrot::Inputs)>, mut commands: Commands| {
        for (entity, mut inputs) in parrots {
            inputs.pitch += 10;
            commands.trigger(hear(entity, 1));
        }
    };
    let mut game = Game::of::<Parrot>();
    game.add_systems(FixedUpdate, sense.in_set(FsmSystems::Sense));
    let [parrot] = parrots(&mut game);
    game.steps(2);
    assert_eq!(game.acts::<Parrot>(), [say(parrot, 11), say(parrot, 21)]);
}

#[test]
fn an_entity_s_observer_hears_only_its_own_actions() {
    let mut game = Game::new((FsmPlugin::<Parrot>::new(), notes::<Action>));
    let [observed, other] = parrots(&mut game);
    let note = |act: On<Act<Parrot>>, mut notes: ResMut<Notes<Action>>| notes.push(act.action);
    game.entity(observed).observe(note);
    game.world_mut().trigger(hear(other, 1));
    game.world_mut().trigger(hear(observed, 2));
    game.steps(10);
    let heard = [Action::Say { word: 2 }, Action::Squawk];
    assert_eq!(game.notes::<Action>(), heard);
}

#[test]
fn an_observer_s_reply_waits_for_the_next_step() {
    let mut game = Game::of::<Parrot>();
    game.add_observer(|act: On<Act<Parrot>>, mut commands: Commands| {
        if let Action::Say { word } = act.action {
            commands.trigger(hear(act.entity, word + 1));
        }
    });
    let [parrot] = parrots(&mut game);
    game.world_mut().trigger(hear(parrot, 0));
    for word in 0..3 {
        game.update();
        assert_eq!(game.acts::<Parrot>(), [say(parrot, word)]);
    }
}

#[test]
fn an_event_for_an_entity_without_a_brain_is_dropped() {
    let mut game = Game::of::<Parrot>();
    let [gone, parrot] = parrots(&mut game);
    for entity in [gone, game.spawn(()), parrot] {
        game.world_mut().trigger(hear(entity, 1));
    }
    game.entity(gone).despawn();
    game.update();
    assert_eq!(game.acts::<Parrot>(), [say(parrot, 1)]);
}

/// Half a second, a long pause with an event in it, and then the rest of the second.
fn loses_nothing_in_a_pause(mut game: Game, set_paused: fn(&mut World, bool)) {
    let [parrot] = parrots(&mut game);
    game.steps(5);
    set_paused(game.world_mut(), true);
    game.world_mut().write_message(hear(parrot, 1));
    game.steps(30);
    assert_eq!(game.acts::<Parrot>(), []);

    set_paused(game.world_mut(), false);
    game.steps(4);
    assert_eq!(game.acts::<Parrot>(), [say(parrot, 1)]);
    game.update();
    assert_eq!(game.acts::<Parrot>(), [(parrot, Action::Squawk)]);
}

#[test]
fn virtual_time_pauses_every_enemy() {
    loses_nothing_in_a_pause(Game::of::<Parrot>(), |world, is_paused| {
        let mut time = world.resource_mut::<Time<Virtual>>();
        match is_paused {
            true => time.pause(),
            false => time.unpause(),
        }
    });
}

#[test]
fn a_run_condition_pauses_every_enemy() {
    #[derive(Resource, PartialEq)]
    struct Paused(bool);

    let mut game = Game::new((FsmPlugin::<Parrot>::new(), note_acts::<Parrot>));
    let think = FsmSystems::Think.run_if(resource_equals(Paused(false)));
    game.insert_resource(Paused(false))
        .configure_sets(FixedUpdate, think);
    loses_nothing_in_a_pause(game, |world, it| world.insert_resource(Paused(it)));
}

#[test]
fn a_disabled_enemy_stands_still_and_hears_nothing() {
    let mut game = Game::of::<Parrot>();
    let [parrot] = parrots(&mut game);
    game.steps(9);
    game.entity(parrot).insert(Disabled);
    game.world_mut().trigger(hear(parrot, 1));
    game.steps(30);
    game.entity(parrot).remove::<Disabled>();
    game.update();
    assert_eq!(game.acts::<Parrot>(), [(parrot, Action::Squawk)]);
}
