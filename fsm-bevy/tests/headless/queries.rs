//! Queries, answered by a `SystemParam`.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use fsm_bevy::prelude::*;

use crate::game::{Game, Notes, note_acts, notes};

fsm! {
    machine Soldier {
        type Foe = Option<Entity>
        input foe: Foe
        input alert: bool
        query gap(to: Foe): f32
        query take_slot: bool
        event ordered
        action give_back()

        state Wait {
            when alert && gap(foe) < 5.0 && take_slot -> Attack
            on ordered if take_slot -> Attack
        }
        state Attack { exit { give_back() }  after 1s -> Wait }
    }
}

#[derive(Resource)]
struct Slots(u32);

#[derive(Component)]
struct Holder;

#[derive(SystemParam)]
struct Field<'w, 's> {
    places: Query<'w, 's, &'static Transform>,
    slots: ResMut<'w, Slots>,
    measured: ResMut<'w, Notes<Entity>>,
    commands: Commands<'w, 's>,
}

impl soldier::Queries for Field<'_, '_> {
    fn gap(&mut self, entity: Entity, to: Option<Entity>) -> f32 {
        self.measured.push(entity);
        let [from, to] = self.places.get_many([entity, to.unwrap()]).unwrap();
        from.translation.distance(to.translation)
    }

    fn take_slot(&mut self, entity: Entity) -> bool {
        let is_free = self.slots.0 > 0;
        if is_free {
            self.slots.0 -= 1;
            self.commands.entity(entity).insert(Holder);
        }
        is_free
    }
}

/// Soldiers at these distances from their foe, with two slots between them.
fn squad<const N: usize>(alert: bool, gaps: [f32; N]) -> (Game, [Entity; N]) {
    let plugin = FsmPlugin::<Soldier, Field>::new();
    let mut game = Game::new((plugin, note_acts::<Soldier>, notes::<Entity>));
    game.insert_resource(Slots(2));
    let foe = Some(game.spawn(Transform::default()));
    let soldiers = gaps.map(|gap| {
        let place = Transform::from_xyz(gap, 0.0, 0.0);
        let inputs = soldier::Inputs { foe, alert };
        game.spawn((Brain::new(Soldier::new()), inputs, place))
    });
    (game, soldiers)
}

#[test]
fn each_enemy_is_answered_for_itself_and_in_turn() {
    let (mut game, soldiers) = squad(true, [9.0, 1.0, 2.0, 3.0]);
    game.update();
    assert_eq!(game.notes::<Entity>(), soldiers);
    let attacks = soldiers.map(|it| game.brain::<Soldier>(it).in_attack());
    assert_eq!(attacks, [false, true, true, false]);
    let holds = soldiers.map(|it| game.entity(it).contains::<Holder>());
    assert_eq!(holds, attacks);
}

#[test]
fn nothing_is_asked_before_it_matters() {
    let (mut game, _) = squad(false, [1.0]);
    game.steps(3);
    assert_eq!(game.notes::<Entity>(), []);
}

#[test]
fn the_guard_of_an_event_can_ask() {
    let (mut game, soldiers) = squad(false, [9.0; 3]);
    for &soldier in soldiers.iter().rev() {
        game.tell::<Soldier>(soldier, soldier::Event::Ordered);
    }
    game.steps(10);
    let given_back = [1, 2].map(|it| (soldiers[it], soldier::Action::GiveBack));
    let mut acts = game.acts::<Soldier>();
    acts.sort_by_key(|act| act.0.index_u32());
    assert_eq!(acts, given_back);
}

#[test]
fn a_step_that_bevy_skips_does_not_repeat_the_actions_of_the_last() {
    #[derive(SystemParam)]
    struct Duel<'w, 's>(Single<'w, 's, &'static Transform>);

    impl soldier::Queries for Duel<'_, '_> {
        fn gap(&mut self, _: Entity, _: Option<Entity>) -> f32 {
            self.0.translation.length()
        }

        fn take_slot(&mut self, _: Entity) -> bool {
            true
        }
    }

    let mut game = Game::new((FsmPlugin::<Soldier, Duel>::new(), notes::<Entity>));
    game.add_observer(|act: On<Act<Soldier>>, mut notes: ResMut<Notes<Entity>>| {
        notes.push(act.entity)
    });
    let foe = game.spawn(Transform::default());
    let inputs = soldier::Inputs {
        foe: Some(foe),
        alert: true,
    };
    let soldier = game.spawn((Brain::new(Soldier::new()), inputs));
    game.steps(11);
    assert_eq!(game.notes::<Entity>(), [soldier]);
    game.entity(foe).despawn();
    game.steps(3);
    assert_eq!(game.notes::<Entity>(), []);
}
