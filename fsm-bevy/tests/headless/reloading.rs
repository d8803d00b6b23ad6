//! Hot reload through Bevy's assets.

use std::fs;
use std::path::Path;

use bevy::asset::io::{AssetSourceBuilder, AssetSourceId};
use bevy::prelude::*;
use fsm_bevy::prelude::*;
use fsm_bevy::runtime::live::Blueprint;

use crate::game::Game;

fsm!("assets/wolf.fsm");

const WOLF: &str = include_str!("../../assets/wolf.fsm");

#[derive(Component, Clone)]
struct Fast;

fn write_wolf(folder: &Path, speed: &str) {
    let text = WOLF.replace("with speed = 5.0", &format!("with speed = {speed}"));
    fs::write(folder.join("wolf.fsm"), text).unwrap();
}

/// The file that was compiled is never touched, so only Bevy's assets can bring the edits.
#[test]
fn an_enemy_takes_on_each_sound_edit_where_it_stands() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().canonicalize().unwrap();
    write_wolf(&path, "6.0");
    let source = path.to_str().unwrap().to_owned();
    let assets = move |app: &mut App| {
        let source = AssetSourceBuilder::platform_default(&source, None);
        app.register_asset_source(AssetSourceId::Default, source);
    };
    let wolves = FsmPlugin::<Wolf>::new().with_marker(Fast, |wolf| wolf.speed() > 6.5);
    let mut game = Game::new((wolves, assets, AssetPlugin::default()));
    let wolf = game.spawn((Brain::new(Wolf::new()), wolf::Inputs { distance: 5.0 }));
    let speed = |game: &Game| game.brain::<Wolf>(wolf).speed();
    game.step_until(|game| speed(game) == 6.0);

    // A new wolf would not begin to chase from here.
    game.get_mut::<wolf::Inputs>(wolf).distance = 10.0;
    write_wolf(&path, "7.0");
    game.step_until(|game| speed(game) == 7.0);
    assert!(game.entity(wolf).contains::<Fast>());

    write_wolf(&path, "sped");
    let error = || Blueprint::<Wolf>::shared().error();
    game.step_until(|_| error().is_some_and(|it| it.to_string().contains("sped")));
    game.update();
    assert_eq!(speed(&game), 7.0);

    write_wolf(&path, "2.0");
    game.step_until(|game| speed(game) == 2.0);
    assert!(!game.entity(wolf).contains::<Fast>());
}
