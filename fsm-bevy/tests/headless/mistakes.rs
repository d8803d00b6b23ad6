//! A brain that cannot think says why.

use std::sync::Mutex;

use bevy::prelude::*;
use fsm_bevy::prelude::*;

use crate::game::Game;

fsm! {
    machine Stray { state Sit {} }
    machine Blind {
        input distance: f32
        state Wait { when distance < 1.0 -> Gone }
        final state Gone {}
    }
}

struct Log(Mutex<Vec<String>>);

static LOG: Log = Log(Mutex::new(Vec::new()));

impl log::Log for Log {
    fn enabled(&self, _: &log::Metadata) -> bool {
        true
    }

    fn log(&self, record: &log::Record) {
        self.0.lock().unwrap().push(record.args().to_string());
    }

    fn flush(&self) {}
}

/// Spawns two brains in a game that has only the plugin of `Blind`, and gives the errors with a word.
fn errors_about(word: &str, brain: impl Bundle + Clone) -> Vec<String> {
    _ = log::set_logger(&LOG);
    log::set_max_level(log::LevelFilter::Error);
    let mut game = Game::of::<Blind>();
    game.spawn(brain.clone());
    game.spawn(brain);
    game.steps(3);
    let errors = LOG.0.lock().unwrap();
    Vec::from_iter(errors.iter().filter(|it| it.contains(word)).cloned())
}

#[test]
fn without_a_plugin() {
    let error = "a `Brain<Stray>` will not think: the app has no `FsmPlugin<Stray>`";
    assert_eq!(errors_about("Stray", Brain::new(Stray::new())), [error]);
}

#[test]
fn without_inputs() {
    let errors = errors_about("Blind", Brain::new(Blind::new()));
    assert_eq!(errors.len(), 1);
    assert!(errors[0].contains("spawn its `Inputs` too"));
}
