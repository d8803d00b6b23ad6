//! The Grunt in seldom_state, with the faster of each choice that it offers: states in sparse
//! sets, and triggers that implement its trait instead of being systems.
#![expect(clippy::duplicate_mod, reason = "the same game, on another Bevy")]

mod engine;
#[path = "../game.rs"]
pub mod game;
#[path = "../perception.rs"]
mod perception;

use bevy_ecs::prelude::*;
use old_app::FixedUpdate;
use old_ecs as bevy_ecs;
use old_time::Time;
use seldom_state::prelude::*;
use seldom_state::set::StateSet;

use crate::contender::{Contender, Executor};
use crate::grunt::{Action, Clip, Event, State};
use crate::rules::{Reload, micros};
use engine::Act;
use game::Part;
use perception::{Perception, Sight, perceive};

#[derive(Component, Clone)]
#[component(storage = "SparseSet")]
struct Idle;

#[derive(Component, Clone)]
#[component(storage = "SparseSet")]
struct Attack(Reload);

#[derive(Component, Clone)]
#[component(storage = "SparseSet")]
struct Approach;

#[derive(Component, Clone)]
#[component(storage = "SparseSet")]
struct Patrol;

#[derive(Component, Clone)]
#[component(storage = "SparseSet")]
struct Hit;

#[derive(Component, Clone)]
#[component(storage = "SparseSet")]
struct Dead;

pub fn contender(count: usize, executor: Executor) -> Box<dyn Contender> {
    let systems = (perceive, shoot).chain().before(StateSet::Transition);
    let mut app = game::with_messages();
    app.add_plugins(StateMachinePlugin::default().schedule(FixedUpdate))
        .configure_sets(FixedUpdate, StateSet::Transition.in_set(Part::Think))
        .add_systems(FixedUpdate, systems.in_set(Part::Think));
    let equip = |it: &mut EntityWorldMut| _ = it.insert((Perception::default(), Idle, machine()));
    game::start(app, count, executor, equip, state)
}

/// It takes one transition in a frame, so the end of a clip leads past the state that fsm's Grunt
/// leaves in the same frame.
fn machine() -> StateMachine {
    let sees = |sight| When(move |it: &Perception| it.sight == sight);
    let recovers = |sight| {
        When(move |it: &Perception| {
            it.event == Some(Event::AnimEnd(Clip::Hurt)) && it.sight == sight
        })
    };
    let dies = When(|it: &Perception| matches!(it.event, Some(Event::Damaged { hp: ..=0 })));
    let rises = When(|it: &Perception| it.event == Some(Event::AnimEnd(Clip::Die)));
    let play = |clip| does(Action::Play(clip));
    StateMachine::default()
        .trans::<NotState<Dead>, _>(dies, Dead)
        .trans::<NotState<Dead>, _>(When(Perception::is_damaged), Hit)
        .trans::<Idle, _>(sees(Sight::Close), Attack(Reload::FULL))
        .trans::<Idle, _>(sees(Sight::Far), Approach)
        .trans::<Idle, _>(sees(Sight::Unseen), Patrol)
        .trans::<Attack, _>(sees(Sight::Unseen), Idle)
        .trans::<Attack, _>(sees(Sight::Far), Approach)
        .trans::<Approach, _>(sees(Sight::Unseen), Idle)
        .trans::<Approach, _>(sees(Sight::Close), Attack(Reload::FULL))
        .trans::<Patrol, _>(sees(Sight::Unseen).not(), Idle)
        .trans::<Hit, _>(recovers(Sight::Close), Attack(Reload::FULL))
        .trans::<Hit, _>(recovers(Sight::Far), Approach)
        .trans::<Hit, _>(recovers(Sight::Unseen), Patrol)
        .trans::<Dead, _>(rises, Idle)
        .on_exit::<Dead>(does(Action::Revive))
        .on_exit_from::<OneOfState<(Attack, Hit, Dead)>, NotState<OneOfState<(Hit, Dead)>>>(play(
            Clip::Walk,
        ))
        .on_enter::<Attack>(play(Clip::Attack))
        .on_enter::<Hit>(play(Clip::Hurt))
        .on_enter::<Dead>(play(Clip::Die))
}

struct When<F>(F);

impl<F: Fn(&Perception) -> bool + Send + Sync + 'static> EntityTrigger for When<F> {
    type Out = bool;

    fn init(&mut self, _: &mut World) {}

    fn check(&mut self, entity: Entity, world: &World) -> Result<bool> {
        Ok(world.get::<Perception>(entity).is_some_and(&self.0))
    }
}

fn does(action: Action) -> impl Fn(&mut EntityCommands) {
    move |enemy| {
        let entity = enemy.id();
        enemy.commands().write_message(Act { entity, action });
    }
}

fn shoot(
    time: Res<Time>,
    mut attackers: Query<(Entity, &mut Attack, &Perception)>,
    mut acts: MessageWriter<Act>,
) {
    let (dt, action) = (micros(time.delta()), Action::Shoot);
    for (entity, mut attack, perception) in &mut attackers {
        if attack.0.falls_due(dt) && !perception.is_damaged() {
            acts.write(Act { entity, action });
        }
    }
}

fn state(world: &World, enemy: Entity) -> State {
    let enemy = world.entity(enemy);
    let states = [
        (enemy.contains::<Idle>(), State::Idle),
        (enemy.contains::<Attack>(), State::Attack),
        (enemy.contains::<Approach>(), State::Approach),
        (enemy.contains::<Patrol>(), State::Patrol),
        (enemy.contains::<Hit>(), State::Hit),
        (enemy.contains::<Dead>(), State::Dead),
    ];
    states.iter().find(|it| it.0).expect("it is in a state").1
}
