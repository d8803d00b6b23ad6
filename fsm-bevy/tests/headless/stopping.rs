//! A brain that goes is stopped.

use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use fsm_bevy::prelude::*;

use crate::game::{Game, Notes, note_acts, notes};
use miner::Action;

fsm! {
    machine Miner {
        query depth: f32
        action dig()
        action drop_pick(depth: f32)

        state Work { every 0.2s { dig() }  exit { drop_pick(depth) } }
    }
}

#[derive(SystemParam)]
struct Mine<'w, 's>(Query<'w, 's, &'static Transform, Allow<Disabled>>);

impl miner::Queries for Mine<'_, '_> {
    fn depth(&mut self, entity: Entity) -> f32 {
        self.0.get(entity).unwrap().translation.y
    }
}

const DROP_PICK: Action = Action::DropPick { depth: 7.0 };

/// A miner who has not started, with an observer that notes his actions.
fn mine() -> (Game, Entity) {
    let plugin = FsmPlugin::<Miner, Mine>::new();
    let mut game = Game::new((plugin, note_acts::<Miner>, notes::<Action>));
    let miner = game.spawn((Brain::new(Miner::new()), Transform::from_xyz(0.0, 7.0, 0.0)));
    let note = |act: On<Act<Miner>>, mut notes: ResMut<Notes<Action>>| notes.push(act.action);
    game.entity(miner).observe(note);
    (game, miner)
}

fn is_stopped_once_by(end: fn(EntityWorldMut)) {
    let (mut game, miner) = mine();
    game.update();
    end(game.entity(miner));
    assert_eq!(game.notes::<Action>(), [DROP_PICK]);
    game.update();
    assert_eq!(game.acts::<Miner>(), [(miner, DROP_PICK)]);
}

#[test]
fn by_a_despawn() {
    is_stopped_once_by(|miner| miner.despawn());
}

#[test]
fn by_its_parent_s_despawn() {
    is_stopped_once_by(|miner| {
        let child = miner.id();
        let mut parent = miner.into_world_mut().spawn_empty();
        parent.add_child(child);
        parent.despawn();
    });
}

#[test]
fn by_a_despawn_while_disabled() {
    is_stopped_once_by(|mut miner| {
        miner.insert(Disabled);
        miner.despawn();
    });
}

#[test]
fn by_a_removal() {
    is_stopped_once_by(|mut miner| _ = miner.remove::<(Brain<Miner>, miner::Inputs)>());
}

#[test]
fn by_a_replacement() {
    is_stopped_once_by(|mut miner| _ = miner.insert(Brain::new(Miner::new())));
}

#[test]
fn by_an_observer_of_its_own_action() {
    let (mut game, miner) = mine();
    game.add_observer(|act: On<Act<Miner>>, mut commands: Commands| {
        if act.action == Action::Dig {
            commands.entity(act.entity).despawn();
        }
    });
    game.steps(5);
    let acts = [(miner, Action::Dig), (miner, DROP_PICK)];
    assert_eq!(game.acts::<Miner>(), acts);
}

#[test]
fn one_that_never_started_has_nothing_to_give_back() {
    let (mut game, miner) = mine();
    game.entity(miner).despawn();
    game.update();
    assert_eq!(game.acts::<Miner>(), []);
}
