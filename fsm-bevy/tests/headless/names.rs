//! Names that are Rust's, Bevy's or the plugin's own.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use fsm_bevy::prelude::*;

use crate::game::{Game, STEP, note_acts};

/// It has no glob of Bevy's prelude, so the generated code cannot lean on one.
mod awkward {
    fsm_bevy::fsm! {
        machine Match {
            type Entity = Option<bevy::ecs::entity::Entity>
            enum Option { Some, None }
            enum Result { Ok, Err }
            enum Vec { Box, String }
            enum Component { Reflect }
            enum Duration { Default }

            input type: Option
            input entity: Entity
            input result: Result
            pub var move: Vec
            pub var value: duration
            var machine: Component
            var blueprint: Duration
            var stop: i32
            var clone: i32
            var mind: i32
            var view: i32
            var left: i32
            param take_changes: i32 = 4
            param offer_as: i32 = 5

            query keep(entity: Entity, index: i32, in: i32): i32
            query param: bool
            query fn: bool
            event act(entity: Entity)
            action tell(entity: Entity, action: i32)

            on act(who) if type == Option::None && result == Result::Err && entity != who { stop += 1  tell(who, keep(who, 20, 3)) }
            region Brain {
                state Mut { play async  on anim_end if param && fn -> Ref }
                state Ref { loop dyn  after 1s -> Mut }
            }
            region Step {
                state Send { loop mod  after 1s -> Sync }
                state Sync { after 1s -> Send }
            }
        }
    }
}

use awkward::{Match, r#match};

#[derive(SystemParam)]
struct Answers;

impl r#match::Queries for Answers {
    fn keep(&mut self, entity: Entity, whom: Option<Entity>, index: i32, r#in: i32) -> i32 {
        assert_eq!(Some(entity), whom);
        index + r#in
    }

    fn param(&mut self, _: Entity) -> bool {
        true
    }

    fn r#fn(&mut self, _: Entity) -> bool {
        true
    }
}

#[test]
fn they_step_and_reflect_like_any_others() {
    let mut game = Game::new((FsmPlugin::<Match, Answers>::new(), note_acts::<Match>));
    game.insert_resource(ClipLengths::<Match>::new(|_| STEP));
    let inputs = r#match::Inputs {
        r#type: r#match::Option::None,
        entity: None,
        result: r#match::Result::Err,
    };
    let enemy = game.spawn((Brain::new(Match::new()), inputs));
    let entity = Some(enemy);
    game.tell::<Match>(enemy, r#match::Event::Act { entity });
    game.steps(2);
    let told = r#match::Action::Tell { entity, action: 23 };
    assert!(game.acts::<Match>().contains(&(enemy, told)));

    let brain = game.brain::<Match>(enemy);
    assert!(brain.in_ref());
    assert_eq!(brain.path("stop"), Ok(&1));
    assert_eq!(brain.path("offer_as"), Ok(&5));
    assert_eq!(brain.path("move"), Ok(&r#match::Vec::Box));
    assert_eq!(inputs.path("result"), Ok(&r#match::Result::Err));
}
