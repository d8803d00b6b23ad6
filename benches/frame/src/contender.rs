//! The frame that every contender runs. They differ only in how the horde is stored and ticked.

use std::hint::black_box;
use std::time::Duration;

use fastrand::Rng;
use fsm_runtime::{AskingCrowd, Stored};

use crate::world::{FRAME, Stimulus, Turn, World};

/// One enemy's decisions, generated or written by hand.
pub trait Enemy: Copy {
    /// One that has started, and then taken a tick of `age`.
    fn spawn(age: Duration, turn: &mut Turn) -> Self;
    fn feel(&mut self, stimulus: Stimulus, turn: &mut Turn);
}

pub trait Horde: FromIterator<Self::Enemy> {
    type Enemy: Enemy;

    fn update(&mut self, enemy: usize, change: impl FnOnce(&mut Self::Enemy));
}

impl<E: Enemy> Horde for Vec<E> {
    type Enemy = E;

    fn update(&mut self, enemy: usize, change: impl FnOnce(&mut E)) {
        change(&mut self[enemy]);
    }
}

impl<E: Enemy + Stored> Horde for AskingCrowd<E> {
    type Enemy = E;

    fn update(&mut self, enemy: usize, change: impl FnOnce(&mut E)) {
        let mut machine = self.get(enemy);
        change(&mut machine);
        self.set(enemy, machine);
    }
}

pub const NAMES: [&str; 4] = ["match", "tick", "tick_all", "Crowd"];

/// Makes the contenders that [`NAMES`] names, each in its own copy of a world.
pub type Lineup = fn(&World) -> [Contender; 4];

pub struct Contender {
    pub world: World,
    frame: Box<dyn FnMut(&mut World)>,
}

impl Contender {
    /// `tick` senses, thinks and acts for the whole horde.
    pub fn new<H: Horde + 'static>(
        world: &World,
        mut tick: impl FnMut(&mut H, Duration, &mut World) + 'static,
    ) -> Self {
        let (mut copy, mut rng) = (world.clone(), Rng::with_seed(2));
        let world = &mut copy;
        // Enemies enter a game at different times, so they do not all look in the same frame.
        let mut horde = H::from_iter((0..world.enemies()).map(|enemy| {
            let age = Duration::from_micros(rng.u64(..200_000));
            Enemy::spawn(age, &mut Turn { world, enemy })
        }));
        let frame = move |world: &mut World| {
            world.begin_frame();
            while let Some((enemy, stimulus)) = world.next_stimulus() {
                horde.update(enemy, |machine| match stimulus {
                    Stimulus::Respawned => {
                        world.put_home(enemy);
                        *machine = Enemy::spawn(Duration::ZERO, &mut Turn { world, enemy });
                    }
                    _ => machine.feel(stimulus, &mut Turn { world, enemy }),
                });
            }
            tick(&mut horde, black_box(FRAME), world);
        };
        Self {
            world: copy,
            frame: Box::new(frame),
        }
    }

    pub fn run(&mut self, frames: usize) {
        for _ in 0..frames {
            (self.frame)(&mut self.world);
        }
    }
}
