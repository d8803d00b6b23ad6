// The game whose build is timed with fsm.

use std::time::Duration;

use grunt::{Event, Inputs};

fsm_runtime::fsm!("enemy.fsm");

fn main() {
    let mut enemy = Grunt::new();
    let inputs = Inputs {
        sees: true,
        distance: 1.0,
    };
    let act = |action| println!("{action:?}");
    enemy.tick(Duration::from_millis(16), &inputs, act);
    enemy.send(Event::Damaged { hp: 1 }, &inputs, act);
}
