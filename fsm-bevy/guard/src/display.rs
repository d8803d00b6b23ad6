//! Shows what the guard is doing and what he can see.

use avian2d::prelude::*;
use bevy::prelude::*;
use fsm_bevy::prelude::*;

use crate::guard::Guard;
use crate::sentry::{Alarmed, Eyes};
use crate::thief::Thief;

const FAINT: Color = Color::srgb_u8(140, 150, 170);
const SEEN: Color = Color::srgb_u8(240, 80, 80);
const ALARM: Color = Color::srgb_u8(255, 210, 60);

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn)
        .add_systems(FixedUpdate, show_states.in_set(FsmSystems::Act))
        .add_systems(Update, (show_sight, show_alarm));
}

#[derive(Component)]
struct Caption;

#[derive(Component)]
struct SightLine;

#[derive(Component)]
struct AlarmSign;

fn spawn(mut commands: Commands) {
    let text = |words: &str, size: f32, colour: Color, y: f32| {
        let place = Transform::from_xyz(0.0, y, 5.0);
        let font = TextFont::from_font_size(size);
        (Text2d::new(words), font, TextColor(colour), place)
    };
    commands.spawn((Caption, text("", 22.0, Color::WHITE, 274.0)));
    commands.spawn(text(
        "Move with the arrow keys or WASD",
        16.0,
        FAINT,
        -274.0,
    ));
    commands.spawn((AlarmSign, text("!", 48.0, ALARM, 0.0)));
    commands.spawn((SightLine, Sprite::default()));
}

fn show_states(
    time: Res<Time>,
    brain: Single<&Brain<Guard>, Changed<Brain<Guard>>>,
    mut text: Single<&mut Text2d, With<Caption>>,
) {
    text.0 = format!("Body: {:?}   Spear: {:?}", brain.body(), brain.spear());
    info!("at {:.2} s, {}", time.elapsed_secs(), text.0);
}

fn show_sight(
    eyes: Eyes,
    guard: Single<&Position, With<Brain<Guard>>>,
    thief: Single<&Position, With<Thief>>,
    line: Single<(&mut Sprite, &mut Transform), With<SightLine>>,
) {
    let (end, colour) = match eyes.obstacle(guard.0, thief.0) {
        Some(wall) => (wall, FAINT),
        None => (thief.0, SEEN),
    };
    let (mut sprite, mut transform) = line.into_inner();
    let ray = end - guard.0;
    *sprite = Sprite::from_color(colour, vec2(ray.length(), 2.5));
    transform.translation = guard.midpoint(end).extend(1.0);
    transform.rotation = Quat::from_rotation_z(ray.to_angle());
}

fn show_alarm(
    alarmed: Option<Single<&Position, With<Alarmed>>>,
    sign: Single<(&mut Visibility, &mut Transform), With<AlarmSign>>,
) {
    let (mut visibility, mut transform) = sign.into_inner();
    *visibility = Visibility::Hidden;
    if let Some(guard) = alarmed {
        *visibility = Visibility::Visible;
        transform.translation = (guard.0 + Vec2::Y * 50.0).extend(5.0);
    }
}
