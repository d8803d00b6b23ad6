//! The game's window and keys.

mod draw;
mod game;
mod options;

use std::process::ExitCode;

use macroquad::input::{KeyCode, is_key_down, is_key_pressed};
use macroquad::math::vec2;
use macroquad::time::get_frame_time;
use macroquad::window::{Conf, next_frame};
use pit_sim::DT;
use pit_sim::arena::Wave;
use pit_sim::player::Controls;

use crate::game::Game;
use crate::options::{Options, USAGE};

/// After a longer frame than this the game slows down instead of jumping.
const LONGEST_FRAME: f32 = 0.1;

fn main() -> ExitCode {
    let options = match Options::from_command_line() {
        Ok(Some(options)) => options,
        Ok(None) => {
            println!("{USAGE}");
            return ExitCode::SUCCESS;
        }
        Err(error) => {
            eprintln!("error: {error}\n\n{USAGE}");
            return ExitCode::from(2);
        }
    };
    match options.studio {
        Some(Some(port)) => fsm_runtime::studio::connect_at(port),
        Some(None) => fsm_runtime::studio::connect(),
        None => {}
    }
    let window = Conf {
        window_title: "The dragon's pit".to_owned(),
        window_width: draw::WINDOW.x as i32,
        window_height: draw::WINDOW.y as i32,
        sample_count: 4,
        ..Conf::default()
    };
    macroquad::Window::from_config(window, play(options));
    ExitCode::SUCCESS
}

async fn play(options: Options) {
    let mut game = Game::new(options.wave, &options);
    let mut controls = Controls::default();
    let mut logged = Vec::new();
    let mut owed = 0.0;

    while !is_key_pressed(KeyCode::Escape) {
        if let Some(wave) = chosen_level(game.wave()) {
            game = Game::new(wave, &options);
        }
        read_keys(&mut controls);
        owed += get_frame_time().min(LONGEST_FRAME);
        while owed >= DT {
            owed -= DT;
            game.step(controls);
            (controls.swing, controls.bash) = (false, false);
        }
        if options.log {
            let facts = game.facts();
            for fact in facts.iter().filter(|fact| !logged.contains(*fact)) {
                println!("{fact}");
            }
            logged = facts;
        }
        draw::frame(&game);
        next_frame().await;
    }
}

/// The level that a key asks for: a wave of the arena, or with none the pit.
fn chosen_level(current: Option<Wave>) -> Option<Option<Wave>> {
    use KeyCode::{Key1, Key2, Key3, Key4, Key5, Key6, Key7, Key8, R};
    let waves = [Key2, Key3, Key4, Key5, Key6, Key7, Key8]
        .into_iter()
        .zip(Wave::ALL.map(Some));
    [(R, current), (Key1, None)]
        .into_iter()
        .chain(waves)
        .find_map(|(key, level)| is_key_pressed(key).then_some(level))
}

fn read_keys(controls: &mut Controls) {
    // A tap may begin and end within one frame, and a frame may run no step.
    let held = |key| is_key_down(key) || is_key_pressed(key);
    let axis = |less, more| f32::from(held(more)) - f32::from(held(less));
    controls.walk = vec2(
        axis(KeyCode::Left, KeyCode::Right),
        axis(KeyCode::Up, KeyCode::Down),
    );
    controls.sneak = held(KeyCode::LeftShift) || held(KeyCode::RightShift);
    controls.swing |= held(KeyCode::X) || held(KeyCode::Space);
    controls.bash |= held(KeyCode::C);
}
