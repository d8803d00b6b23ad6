//! Saving, loading and cloning.

use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use bevy::world_serialization::serde::WorldDeserializer;
use bevy::world_serialization::{DynamicWorld, DynamicWorldBuilder};
use fsm_bevy::prelude::*;
use serde::de::DeserializeSeed;

use crate::game::{Game, STEP, note_acts};
use avenger::{Action, Event};

#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect, serde::Serialize, serde::Deserialize)]
pub struct Grudge {
    witnesses: [Option<Entity>; 2],
    place: Vec3,
}

fsm! {
    machine Avenger {
        type Foe = Option<Entity>
        type Story = Grudge
        enum Manner { Polite, Rude }
        input friend: Foe
        input manner: Manner
        var foe: Foe
        var story: Story
        event hurt(by: Foe, how: Story)
        action strike(whom: Foe, roll: i32)

        state Calm { on hurt(by, how) if by != friend || manner == Manner::Rude -> Angry { foe = by  story = how } }
        state Angry { play roar  every 1s { strike(foe, random(0..1000000)) }  after 5s -> Calm }
    }
}

#[derive(Component, Clone)]
struct Angry;

fn game() -> Game {
    let assets = AssetPlugin {
        watch_for_changes_override: Some(false),
        ..default()
    };
    let plugin = FsmPlugin::<Avenger>::new().with_marker(Angry, |it| it.in_angry());
    let mut game = Game::new((assets, plugin, note_acts::<Avenger>));
    game.insert_resource(ClipLengths::<Avenger>::new(|_| STEP));
    game
}

fn grudge(witness: Entity) -> Grudge {
    let (witnesses, place) = ([None, Some(witness)], Vec3::Y);
    Grudge { witnesses, place }
}

/// An avenger who is six steps from his first blow, his foe and his friend.
fn feud(game: &mut Game) -> [Entity; 3] {
    let [foe, friend] = [(); 2].map(|()| game.spawn(()));
    let inputs = avenger::Inputs {
        friend: Some(friend),
        manner: avenger::Manner::Rude,
    };
    let avenger = game.spawn((Brain::new(Avenger::seeded(7)), inputs));
    let (by, how) = (Some(foe), grudge(friend));
    game.tell::<Avenger>(avenger, Event::Hurt { by, how });
    game.steps(4);
    game.acts::<Avenger>();
    [avenger, foe, friend]
}

fn save(game: &Game, entities: [Entity; 3]) -> String {
    let registry = game.world().resource::<AppTypeRegistry>().read();
    let scene = DynamicWorldBuilder::from_world(game.world(), &registry);
    let scene = scene.extract_entities(entities.into_iter()).build();
    scene.serialize(&registry).unwrap()
}

fn parse(game: &Game, text: &str) -> Result<DynamicWorld, ron::Error> {
    let deserializer = WorldDeserializer {
        type_registry: &game.world().resource::<AppTypeRegistry>().read(),
        load_from_path: &mut game.world().resource::<AssetServer>(),
    };
    deserializer.deserialize(&mut ron::Deserializer::from_str(text).unwrap())
}

/// The next blow: in how many steps it comes, whom it hits, and its roll.
fn next_blow(game: &mut Game) -> (usize, Option<Entity>, i32) {
    let blow = (1..=10).find_map(|step| {
        game.update();
        match game.acts::<Avenger>()[..] {
            [(_, Action::Strike { whom, roll })] => Some((step, whom, roll)),
            _ => None,
        }
    });
    blow.unwrap()
}

#[test]
fn a_scene_keeps_states_timers_and_chance_and_remaps_every_entity() {
    let mut first = game();
    let saved = feud(&mut first);
    let text = save(&first, saved);
    let (steps, _, roll) = next_blow(&mut first);
    assert_eq!(steps, 6);

    let mut second = game();
    second.world_mut().spawn_batch([(); 50]).for_each(drop);
    let mut map = EntityHashMap::default();
    let scene = parse(&second, &text).unwrap();
    scene.write_to_world(second.world_mut(), &mut map).unwrap();
    let loaded @ [avenger, foe, friend] = saved.map(|it| map[&it]);
    assert!(loaded.iter().all(|it| !saved.contains(it)));

    assert_eq!(second.brain::<Avenger>(avenger).story(), grudge(friend));
    let inputs = second.get::<avenger::Inputs>(avenger);
    assert_eq!(
        (inputs.friend, inputs.manner),
        (Some(friend), avenger::Manner::Rude)
    );
    assert_eq!(next_blow(&mut second), (steps, Some(foe), roll));
    assert!(second.entity(avenger).contains::<Angry>());
}

#[test]
fn a_scene_that_is_loaded_over_its_entities_turns_them_back() {
    let mut game = game();
    let entities = feud(&mut game);
    let scene = parse(&game, &save(&game, entities)).unwrap();
    let blow = next_blow(&mut game);
    let mut map = EntityHashMap::from_iter(entities.map(|it| (it, it)));
    scene.write_to_world(game.world_mut(), &mut map).unwrap();
    assert_eq!(next_blow(&mut game), blow);
}

#[test]
fn a_scene_with_a_damaged_brain_is_refused() {
    let mut game = game();
    let entities = feud(&mut game);
    let text = save(&game, entities);
    assert!(text.contains("fsm_bevy::Brain<headless::scenes::avenger::Avenger>"));
    let error = parse(&game, &text.replace("Angry", "Sorry")).err().unwrap();
    assert!(error.to_string().contains("checksum"), "{error}");
}

#[test]
fn a_cloned_entity_carries_on_as_its_original_does() {
    let mut game = game();
    let [original, ..] = feud(&mut game);
    let clone = game.entity(original).clone_and_spawn();
    game.steps(6);
    let acts = game.acts::<Avenger>();
    assert_eq!(acts, [(original, acts[0].1), (clone, acts[0].1)]);
}
