//! The Grunt in bevy_gearbox, with the faster of each choice that it offers: a message only when
//! something has changed, validators instead of guards, and no asset plugin, which `bsn!` would need.

use bevy::prelude::*;
use bevy_gearbox::Matched;
use bevy_gearbox::prelude::*;

use crate::contender::{Contender, Executor};
use crate::engine::Act;
use crate::game::{self, Part};
use crate::grunt::{Action, Clip, Event, State};
use crate::perception::{Perception, Sight, perceive};
use crate::rules::{Reload, micros};

/// One type for all, since each type costs a system in every pass of the chart's schedule.
#[derive(Message, Clone, TypePath, GearboxMessage)]
#[gearbox(validator = Cause)]
struct Stimulus {
    #[gearbox(target)]
    machine: Entity,
    cause: Cause,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Cause {
    Sees(Sight),
    Recovers(Sight),
    #[default]
    Hurt,
    Killed,
    Rises,
}

impl MessageValidator<Stimulus> for Cause {
    fn matches(&self, stimulus: &Stimulus) -> bool {
        *self == stimulus.cause
    }
}

/// On the root: the sight that the chart has acted on.
#[derive(Component)]
struct Known(Option<Sight>);

/// On each leaf.
#[derive(Component)]
struct Leaf(State);

/// On the state `Attack`.
#[derive(Component)]
struct Gun(Reload);

/// On each edge.
#[derive(Component)]
struct Does(&'static [Action]);

pub fn contender(count: usize, executor: Executor) -> Box<dyn Contender> {
    let systems = (perceive, (stimulate, shoot)).chain().before(GearboxSet);
    let mut app = game::with_messages();
    app.add_plugins(GearboxPlugin::default().schedule(FixedUpdate))
        .configure_sets(FixedUpdate, GearboxSet.in_set(Part::Think))
        .add_systems(FixedUpdate, systems.in_set(Part::Think))
        .add_systems(
            GearboxSchedule,
            follow.in_set(GearboxPhase::SideEffectPhase),
        );
    game::start(app, count, executor, equip, state)
}

/// An edge's cause, target and actions.
type Edge = (Cause, Entity, &'static [Action]);

/// The end of a clip leads past the state that fsm's Grunt leaves in the same frame.
fn equip(enemy: &mut EntityWorldMut) {
    use Cause::{Hurt, Killed, Recovers, Rises, Sees};
    use Sight::{Close, Far, Unseen};
    const WALK: Action = Action::Play(Clip::Walk);
    const ATTACK: Action = Action::Play(Clip::Attack);

    let root = enemy.id();
    let alive = enemy.world_scope(|world| {
        let alive = world.spawn(SubstateOf(root)).id();
        let dead = world.spawn((SubstateOf(root), Leaf(State::Dead))).id();
        let [idle, attack, approach, patrol, hit] = [
            State::Idle,
            State::Attack,
            State::Approach,
            State::Patrol,
            State::Hit,
        ]
        .map(|state| world.spawn((SubstateOf(alive), Leaf(state))).id());
        world.entity_mut(alive).insert(InitialState(idle));
        world.entity_mut(attack).insert(Gun(Reload::FULL));
        let mut from = |source, edges: &[Edge]| {
            for &(cause, target, actions) in edges {
                let edge = MessageEdge::<Stimulus>::new(Some(cause));
                world.spawn((Source(source), Target(target), edge, Does(actions)));
            }
        };
        from(
            alive,
            &[
                (Killed, dead, &[Action::Play(Clip::Die)]),
                (Hurt, hit, &[Action::Play(Clip::Hurt)]),
            ],
        );
        from(
            idle,
            &[
                (Sees(Close), attack, &[ATTACK]),
                (Sees(Far), approach, &[]),
                (Sees(Unseen), patrol, &[]),
            ],
        );
        from(
            attack,
            &[
                (Sees(Unseen), idle, &[WALK]),
                (Sees(Far), approach, &[WALK]),
            ],
        );
        from(
            approach,
            &[(Sees(Unseen), idle, &[]), (Sees(Close), attack, &[ATTACK])],
        );
        from(patrol, &[(Sees(Far), idle, &[]), (Sees(Close), idle, &[])]);
        from(
            hit,
            &[
                (Recovers(Close), attack, &[WALK, ATTACK]),
                (Recovers(Far), approach, &[WALK]),
                (Recovers(Unseen), patrol, &[WALK]),
            ],
        );
        from(dead, &[(Rises, idle, &[Action::Revive, WALK])]);
        alive
    });
    let chart = (StateMachine::new(), InitialState(alive));
    enemy.insert((chart, Perception::default(), Known(None)));
}

fn stimulate(
    mut enemies: Query<(Entity, &Perception, &mut Known)>,
    mut stimuli: MessageWriter<Stimulus>,
) {
    for (machine, &Perception { sight, event, .. }, mut known) in &mut enemies {
        let cause = match event {
            Some(Event::Damaged { hp: ..=0 }) => Cause::Killed,
            Some(Event::Damaged { .. }) => Cause::Hurt,
            Some(Event::AnimEnd(Clip::Hurt)) => Cause::Recovers(sight),
            Some(Event::AnimEnd(Clip::Die)) => Cause::Rises,
            _ if known.0 == Some(sight) => continue,
            _ => Cause::Sees(sight),
        };
        known.0 = Some(sight);
        stimuli.write(Stimulus { machine, cause });
    }
}

fn shoot(
    time: Res<Time>,
    mut guns: Query<(&Active, &mut Gun)>,
    enemies: Query<&Perception>,
    mut acts: MessageWriter<Act>,
) -> Result {
    let (dt, action) = (micros(time.delta()), Action::Shoot);
    for (&Active { machine: entity }, mut gun) in &mut guns {
        if gun.0.falls_due(dt) && !enemies.get(entity)?.is_damaged() {
            acts.write(Act { entity, action });
        }
    }
    Ok(())
}

/// Does what goes with each edge. No two edges match one message, so none is ever blocked.
fn follow(
    mut taken: MessageReader<Matched<Stimulus>>,
    edges: Query<&Does>,
    mut leaves: Query<(&Leaf, Option<&mut Gun>)>,
    mut enemies: Query<&mut Known>,
    mut acts: MessageWriter<Act>,
) -> Result {
    for taken in taken.read() {
        let (entity, actions) = (taken.machine, edges.get(taken.edge)?.0);
        acts.write_batch(actions.iter().map(|&action| Act { entity, action }));
        match leaves.get_mut(taken.target)? {
            (_, Some(mut gun)) => gun.0 = Reload::FULL,
            // It moves on in the next frame, whatever it sees.
            (Leaf(State::Idle), _) => enemies.get_mut(entity)?.0 = None,
            _ => {}
        }
    }
    Ok(())
}

fn state(world: &World, enemy: Entity) -> State {
    let machine = world.get::<StateMachine>(enemy).expect("it has a chart");
    let leaf = (machine.active_leaves.iter()).find_map(|&leaf| world.get::<Leaf>(leaf));
    leaf.expect("it is in a state").0
}
