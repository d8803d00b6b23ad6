//! The player.

use avian2d::prelude::*;
use bevy::prelude::*;

use crate::room::{Shapes, walker};

const SPEED: f32 = 220.0;
const KEYS: [([KeyCode; 2], Vec2); 4] = [
    ([KeyCode::ArrowUp, KeyCode::KeyW], Vec2::Y),
    ([KeyCode::ArrowLeft, KeyCode::KeyA], Vec2::NEG_X),
    ([KeyCode::ArrowDown, KeyCode::KeyS], Vec2::NEG_Y),
    ([KeyCode::ArrowRight, KeyCode::KeyD], Vec2::X),
];

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn)
        .add_systems(FixedUpdate, steer);
}

#[derive(Component)]
pub struct Thief;

fn spawn(mut commands: Commands, mut shapes: Shapes) {
    let (cloak, hood) = (Color::srgb_u8(84, 200, 140), Color::srgb_u8(32, 110, 78));
    commands.spawn((
        Thief,
        walker(vec2(-140.0, 0.0), 15.0),
        children![
            shapes.at(Vec3::ZERO, Circle::new(15.0), cloak),
            shapes.at(Vec3::Z * 0.1, Circle::new(8.0), hood),
        ],
    ));
}

fn steer(
    time: Res<Time>,
    keys: Res<ButtonInput<KeyCode>>,
    mut velocity: Single<&mut LinearVelocity, With<Thief>>,
) {
    let held = KEYS.iter().filter(|(codes, _)| keys.any_pressed(*codes));
    let way: Vec2 = held.map(|(_, way)| way).sum();
    let wish = way.normalize_or_zero() * SPEED;
    velocity.0.smooth_nudge(&wish, 10.0, time.delta_secs());
}
