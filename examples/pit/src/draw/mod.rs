//! Draws a level with plain shapes. It changes nothing.

mod creatures;
mod effects;
mod ground;
mod hud;
mod lair;
mod pen;

use macroquad::camera::{Camera2D, set_camera};
use macroquad::math::{Vec2, vec2};
use macroquad::window::{clear_background, screen_height, screen_width};

use crate::game::Game;

/// The map and the panel under it, in tiles.
const VIEW: Vec2 = vec2(32.0, 19.0);
const PIXELS_PER_TILE: f32 = 40.0;
/// The window's first size, in pixels.
pub const WINDOW: Vec2 = vec2(VIEW.x * PIXELS_PER_TILE, VIEW.y * PIXELS_PER_TILE);

pub fn frame(game: &Game) {
    let screen = vec2(screen_width(), screen_height());
    set_camera(&Camera2D {
        target: VIEW / 2.0,
        zoom: 2.0 * (screen / VIEW).min_element() / screen,
        ..Camera2D::default()
    });
    clear_background(pen::NIGHT);

    let scene = game.scene();
    ground::floor(scene);
    effects::pools(scene);
    if let Game::Lair(level) = game {
        lair::markings(level);
    }
    ground::ruins(scene);
    match game {
        Game::Lair(level) => lair::inhabitants(level),
        Game::Arena(arena) => {
            for foe in arena.foes() {
                creatures::enemy(foe.body(), scene.time);
            }
            hud::tags(arena);
        }
    }
    creatures::player(&scene.player, scene.time);
    effects::in_the_air(scene);
    hud::draw(game);
}
