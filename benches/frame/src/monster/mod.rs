//! A monster that looks five times a second. Nobody measures its distance in between.

mod by_hand;

use std::time::Duration;

use fsm_runtime::At;

use crate::contender::{Contender, Enemy};
use crate::world::{Deed, Stimulus, Turn, World};
use monster::{Action, Clip, Columns, Crowd, Event, Inputs};

fsm_runtime::fsm!("monster.fsm");

/// How near it runs to the player.
const GAP: f32 = 1.0;

pub fn lineup(world: &World) -> [Contender; 4] {
    let inputs = vec![Inputs {}; world.enemies()];
    [
        Contender::new(world, |horde: &mut Vec<by_hand::Monster>, dt, world| {
            let dt = dt.as_micros() as u32;
            for (enemy, monster) in horde.iter_mut().enumerate() {
                monster.tick(dt, &mut Turn { world, enemy });
            }
        }),
        Contender::new(world, |horde: &mut Vec<Monster>, dt, world| {
            for (enemy, monster) in horde.iter_mut().enumerate() {
                monster.tick(dt, &Inputs {}, &mut At(world, enemy));
            }
        }),
        Contender::new(world, move |horde: &mut Vec<Monster>, dt, world| {
            Monster::tick_all(horde, dt, &inputs, world);
        }),
        Contender::new(world, |horde: &mut Crowd, dt, world| {
            horde.tick(dt, Columns {}, world);
        }),
    ]
}

impl monster::IndexedGame for World {
    #[inline]
    fn act(&mut self, enemy: usize, action: Action) {
        let deed = match action {
            Action::Approach => return self.chase(enemy, GAP),
            Action::Shoot => Deed::Hit,
            Action::Play(Clip::Idle) => Deed::Rest,
            Action::Play(Clip::Run) => Deed::Run,
            Action::Play(Clip::Attack) => Deed::Attack,
            Action::Play(Clip::Die) => Deed::Die,
        };
        self.perform(enemy, deed);
    }

    #[inline]
    fn distance(&mut self, enemy: usize) -> f32 {
        World::distance(self, enemy)
    }

    #[inline]
    fn visible(&mut self, enemy: usize) -> bool {
        self.sees_player(enemy)
    }
}

impl Enemy for Monster {
    fn spawn(age: Duration, turn: &mut Turn) -> Self {
        let mut monster = Self::new();
        monster.tick(age, &Inputs {}, &mut At(turn.world, turn.enemy));
        monster
    }

    fn feel(&mut self, stimulus: Stimulus, turn: &mut Turn) {
        let event = match stimulus {
            Stimulus::AttackEnded => Event::AnimEnd(Clip::Attack),
            Stimulus::Killed => Event::Killed,
            _ => return,
        };
        self.send(event, &Inputs {}, &mut At(turn.world, turn.enemy));
    }
}
