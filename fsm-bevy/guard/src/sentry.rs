//! The guard's senses and limbs: all that joins `guard.fsm` to the game.

use std::time::Duration;

use avian2d::prelude::*;
use bevy::animation::AnimatedBy;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use fsm_bevy::prelude::*;

use crate::clips::{self, Part};
use crate::guard::{self, Action, Guard, Inputs};
use crate::room::{Shapes, Wall, walker};
use crate::thief::Thief;

/// They lie beyond every obstacle, so a guard who slides along walls always finds his way back.
const POSTS: [Vec2; 2] = [Vec2::new(260.0, 170.0), Vec2::new(260.0, -170.0)];

pub fn plugin(app: &mut App) {
    let brains = FsmPlugin::<Guard, Eyes>::new().with_marker(Alarmed, |brain| brain.in_alert());
    app.add_plugins(brains)
        .add_systems(Startup, spawn)
        .add_systems(FixedUpdate, sense.in_set(FsmSystems::Sense))
        .add_systems(FixedUpdate, walk.in_set(FsmSystems::Act))
        .add_observer(obey);
}

/// On a guard while he is in `Alert`.
#[derive(Component, Clone)]
pub struct Alarmed;

/// Where a guard is going.
#[derive(Component, Default)]
struct Goal(Vec2);

/// Answers the machine's queries.
#[derive(SystemParam)]
pub struct Eyes<'w, 's> {
    space: SpatialQuery<'w, 's>,
    walls: Query<'w, 's, (), With<Wall>>,
    positions: Query<'w, 's, &'static Position>,
    thieves: Query<'w, 's, &'static Position, With<Thief>>,
}

impl Eyes<'_, '_> {
    /// Where the first wall between two points is.
    pub fn obstacle(&self, from: Vec2, to: Vec2) -> Option<Vec2> {
        let (direction, length) = Dir2::new_and_length(to - from).ok()?;
        let is_wall = |entity| self.walls.contains(entity);
        self.space
            .cast_ray_predicate(from, direction, length, true, &default(), &is_wall)
            .map(|hit| from + direction * hit.distance)
    }
}

impl guard::Queries for Eyes<'_, '_> {
    fn sight(&mut self, guard: Entity) -> bool {
        match (self.positions.get(guard), self.thieves.single()) {
            (Ok(guard), Ok(thief)) => self.obstacle(guard.0, thief.0).is_none(),
            _ => false,
        }
    }
}

fn spawn(
    mut commands: Commands,
    mut shapes: Shapes,
    mut animations: ResMut<Assets<AnimationClip>>,
    mut graphs: ResMut<Assets<AnimationGraph>>,
) {
    let mut graph = AnimationGraph::new();
    let animated = Animated::<Guard>::new(|clip| {
        graph.add_clip(animations.add(clips::build(clip)), 1.0, graph.root)
    });
    let guard = commands
        .spawn((
            Brain::new(Guard::new()),
            animated.with_fade(Duration::from_millis(120)),
            AnimationPlayer::default(),
            AnimationGraphHandle(graphs.add(graph)),
            Goal::default(),
            walker(POSTS[0], 20.0),
        ))
        .id();

    let (cloth, steel) = (Color::srgb_u8(66, 120, 200), Color::srgb_u8(205, 214, 226));
    let wood = Color::srgb_u8(168, 120, 72);
    let point = Triangle2d::new(vec2(16.0, 0.0), vec2(0.0, 6.0), vec2(0.0, -6.0));
    let body = children![
        shapes.at(vec3(0.0, 0.0, 0.2), Ellipse::new(14.0, 23.0), cloth),
        shapes.at(vec3(2.0, 0.0, 0.3), Circle::new(11.0), steel),
        shapes.at(vec3(10.0, 0.0, 0.4), Ellipse::new(3.0, 7.0), Color::BLACK),
    ];
    let spear = children![
        shapes.at(vec3(4.0, -20.0, 0.0), Rectangle::new(64.0, 4.0), wood),
        shapes.at(vec3(34.0, -20.0, 0.1), point, steel),
    ];
    let part = |part: Part| {
        let place = (ChildOf(guard), Transform::default(), Visibility::default());
        (part.id(), AnimatedBy(guard), place)
    };
    commands.spawn((part(Part::Body), body));
    commands.spawn((part(Part::Spear), spear));
}

fn sense(guards: Query<(&mut Inputs, &Position, &Goal)>, thief: Single<&Position, With<Thief>>) {
    for (mut inputs, position, goal) in guards {
        inputs.distance = position.distance(thief.0);
        inputs.arrived = position.distance(goal.0) < 5.0;
    }
}

fn obey(
    act: On<Act<Guard>>,
    mut guards: Query<(&Position, &mut Goal)>,
    thief: Single<(&Position, &mut LinearVelocity), With<Thief>>,
) {
    let Ok((position, mut goal)) = guards.get_mut(act.entity) else {
        return;
    };
    let (thief, mut knockback) = thief.into_inner();
    match act.action {
        Action::HeadForPost => goal.0 = POSTS[usize::from(position.y > 0.0)],
        Action::HeadForThief => goal.0 = thief.0,
        Action::Strike => {
            info!("the thief is hit");
            knockback.0 = (thief.0 - position.0).normalize_or_zero() * 900.0;
        }
        // `Animated` sees to these.
        Action::Play(_) => {}
    }
}

fn walk(
    time: Res<Time>,
    guards: Query<(
        &Brain<Guard>,
        &Goal,
        &Position,
        &mut Rotation,
        &mut LinearVelocity,
    )>,
) {
    for (brain, goal, position, mut rotation, mut velocity) in guards {
        let way = goal.0 - position.0;
        velocity.0 = (way / time.delta_secs()).clamp_length_max(brain.speed());
        if way.length() > 5.0 {
            let facing = Rotation::radians(way.to_angle());
            *rotation = rotation.slerp(facing, 10.0 * time.delta_secs());
        }
    }
}
