//! A guard who sees by raycast and plays clips. `guard.fsm` decides, and `sentry.rs` connects it.

mod clips;
mod display;
mod room;
mod sentry;
mod thief;

use avian2d::prelude::*;
use bevy::prelude::*;

fsm_bevy::fsm!("guard.fsm");

fn main() -> AppExit {
    let window = Window {
        title: "The guard".into(),
        resolution: (880, 600).into(),
        ..default()
    };
    App::new()
        .add_plugins(DefaultPlugins.set(WindowPlugin {
            primary_window: Some(window),
            ..default()
        }))
        .add_plugins(PhysicsPlugins::default().with_length_unit(30.0))
        .insert_resource(Gravity::ZERO)
        .insert_resource(DefaultFriction(Friction::ZERO))
        .add_plugins((room::plugin, thief::plugin, sentry::plugin, display::plugin))
        .run()
}
