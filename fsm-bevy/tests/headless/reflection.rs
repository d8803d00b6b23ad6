//! What an inspector sees and edits.

use std::any::TypeId;
use std::time::Duration;

use bevy::prelude::*;
use bevy::reflect::{ReflectRef, TypeInfo};
use fsm_bevy::prelude::*;

use crate::game::Game;
use crab::Mood;

fsm! {
    machine Crab {
        enum Mood { Calm, Cross }
        input distance: f32 = 9.0
        param speed: f32 = 0.0
        var mood: Mood
        pub var reach: f32 = 2.0
        pub var patience: duration = 1s
        latch near = distance < reach until distance > reach + 1.0

        state Alive {
            state Hide { when near -> Pinch { mood = Mood::Cross } }
            state Pinch { with speed = 3.0  after patience -> Hide }
        }
    }
}

const BRAIN: TypeId = TypeId::of::<Brain<Crab>>();

fn crab() -> (Game, Entity) {
    let mut game = Game::of::<Crab>();
    let crab = game.spawn(Brain::new(Crab::new()));
    game.update();
    (game, crab)
}

fn read<T: Reflect + Clone>(game: &Game, crab: Entity, path: &str) -> T {
    let brain = game.world().get_reflect(crab, BRAIN).unwrap();
    brain.path::<T>(path).unwrap().clone()
}

fn write<T: Reflect>(game: &mut Game, crab: Entity, component: TypeId, path: &str, value: T) {
    let mut component = game.world_mut().get_reflect_mut(crab, component).unwrap();
    *component.path_mut::<T>(path).unwrap() = value;
}

#[test]
fn the_fields_are_the_states_and_the_getters_and_their_types_are_registered() {
    let (game, crab) = crab();
    let registry = game.world().resource::<AppTypeRegistry>().read();
    let registration = registry.get_with_short_type_path("Brain<Crab>").unwrap();
    let TypeInfo::Struct(info) = registration.type_info() else {
        panic!("it is not a struct");
    };
    let names = ["active", "speed", "mood", "reach", "patience", "near"];
    assert_eq!(info.field_names(), names);

    let brain = game.world().get_reflect(crab, BRAIN).unwrap();
    let ReflectRef::Struct(brain) = brain.reflect_ref() else {
        panic!("it is not a struct");
    };
    for (index, field) in info.iter().enumerate() {
        assert_eq!(brain.name_at(index), Some(field.name()));
        let value = brain.field_at(index).unwrap();
        assert_eq!(value.reflect_type_path(), field.type_path());
        assert!(registry.contains(field.type_id()), "{}", field.name());
    }
}

#[test]
fn the_values_follow_the_machine() {
    let (mut game, crab) = crab();
    let active = |game: &Game| read::<Vec<String>>(game, crab, "active");
    assert_eq!(active(&game), ["Alive", "Hide"]);
    assert_eq!(read::<Mood>(&game, crab, "mood"), Mood::Calm);

    let inputs = TypeId::of::<crab::Inputs>();
    write(&mut game, crab, inputs, "distance", 1.0_f32);
    game.update();
    assert_eq!(active(&game), ["Alive", "Pinch"]);
    assert_eq!(read::<Mood>(&game, crab, "mood"), Mood::Cross);
    assert_eq!(read::<f32>(&game, crab, "speed"), 3.0);

    game.get_mut::<Brain<Crab>>(crab).set_reach(4.0);
    assert_eq!(read::<f32>(&game, crab, "reach"), 4.0);
}

#[test]
fn an_edit_of_a_pub_var_counts_in_the_next_step() {
    let (mut game, crab) = crab();
    write(&mut game, crab, BRAIN, "reach", 10.0_f32);
    write(&mut game, crab, BRAIN, "patience", Duration::from_secs(7));
    game.update();
    let brain = game.brain::<Crab>(crab);
    assert!(brain.in_pinch());
    assert_eq!(brain.patience(), Duration::from_secs(7));
}

#[test]
fn an_edit_of_anything_else_is_undone_by_the_next_step() {
    let (mut game, crab) = crab();
    write(&mut game, crab, BRAIN, "mood", Mood::Cross);
    game.update();
    assert_eq!(read::<Mood>(&game, crab, "mood"), Mood::Calm);
}
