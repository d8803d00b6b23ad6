//! One plugin for the heirs of a base.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use fsm_bevy::prelude::*;

use crate::game::{Game, STEP, note_acts};
use beast::{Action, Clip, Event};

fsm! {
    abstract machine Beast {
        input sees: bool
        pub var pace: f32 = 1.0
        param speed: f32 = 0.0
        state Graze { when sees -> React }
    }
    machine Deer extends Beast {
        query has_cover: bool
        state React { with speed = pace * 9.0  when has_cover -> Hide }
        state Hide { after 3s -> Graze }
    }
    machine Boar extends Beast {
        event poked
        action snort()
        on poked -> React
        state React { play stamp  enter { snort() }  on anim_end -> Graze }
    }
}

#[derive(Component)]
struct Cover;

#[derive(Component, Clone)]
struct Reacting;

#[derive(SystemParam)]
struct Woods<'w, 's>(Query<'w, 's, (), With<Cover>>);

impl beast::Queries for Woods<'_, '_> {
    fn has_cover(&mut self, entity: Entity) -> bool {
        self.0.contains(entity)
    }
}

fn herd() -> (Game, [Entity; 2]) {
    let is_reacting = |brain: &Brain<Beast>| brain.active().eq(["React"]);
    let plugin = FsmPlugin::<Beast, Woods>::new().with_marker(Reacting, is_reacting);
    let mut game = Game::new((plugin, note_acts::<Beast>));
    game.insert_resource(ClipLengths::<Beast>::new(|_| 2 * STEP));
    let beasts: [Beast; 2] = [Deer::new().into(), Boar::new().into()];
    let herd = beasts.map(|it| game.spawn(Brain::new(it)));
    (game, herd)
}

#[test]
fn each_member_follows_its_own_rules() {
    let (mut game, [deer, boar]) = herd();
    game.get_mut::<Brain<Beast>>(deer).set_pace(2.0);
    for beast in [deer, boar] {
        game.get_mut::<beast::Inputs>(beast).sees = true;
    }
    game.update();
    let speeds = [deer, boar].map(|it| game.brain::<Beast>(it).speed());
    assert_eq!(speeds, [18.0, 0.0]);
    let stamp = Action::Play(Clip::Stamp);
    assert_eq!(game.acts::<Beast>(), [(boar, Action::Snort), (boar, stamp)]);

    game.entity(deer).insert(Cover);
    game.update();
    let reacts = [deer, boar].map(|it| game.entity(it).contains::<Reacting>());
    assert_eq!(reacts, [false, true]);
}

#[test]
fn a_member_ignores_the_events_of_its_kin_and_hears_its_own_clips_end() {
    let (mut game, herd) = herd();
    for beast in herd {
        game.tell::<Beast>(beast, Event::Poked);
    }
    let grazes = |game: &Game| herd.map(|it| game.brain::<Beast>(it).in_graze());
    game.steps(2);
    assert_eq!(grazes(&game), [true, false]);
    game.update();
    assert_eq!(grazes(&game), [true, true]);
}

#[test]
fn a_member_can_have_a_plugin_of_its_own() {
    let mut game = Game::new(FsmPlugin::<Deer, Woods>::new());
    let inputs = beast::Inputs { sees: true };
    let deer = game.spawn((Brain::new(Deer::new()), inputs, Cover));
    game.steps(2);
    assert!(game.brain::<Deer>(deer).in_hide());
}
