//! The reference Fighter, who watches on every tick and patrols while there is nothing to see.

mod by_hand;

use std::time::Duration;

use fsm_runtime::At;

use crate::contender::{Contender, Enemy};
use crate::world::{Deed, Stimulus, Turn, World};
use fighter::{Action, Clip, Columns, Crowd, Event, Inputs};

fsm_runtime::fsm!("../../examples/enemies/fighter.fsm");

pub fn lineup(world: &World) -> [Contender; 4] {
    let wounded = || Vec::from_iter((0..world.enemies()).map(is_wounded));
    let distances = || vec![0.0; world.enemies()];
    [
        Contender::new(world, {
            let mut distances = distances();
            move |horde: &mut Vec<by_hand::Fighter>, dt, world| {
                measure(&mut distances, world);
                let dt = dt.as_micros() as u32;
                for (enemy, (fighter, &distance)) in horde.iter_mut().zip(&distances).enumerate() {
                    fighter.tick(dt, distance, &mut Turn { world, enemy });
                }
            }
        }),
        Contender::new(world, {
            let mut distances = distances();
            move |horde: &mut Vec<Fighter>, dt, world| {
                measure(&mut distances, world);
                for (enemy, (fighter, &distance)) in horde.iter_mut().zip(&distances).enumerate() {
                    fighter.tick(dt, &inputs(enemy, distance), &mut At(world, enemy));
                }
            }
        }),
        Contender::new(world, {
            let mut all = Vec::from_iter((0..world.enemies()).map(|enemy| inputs(enemy, 0.0)));
            move |horde: &mut Vec<Fighter>, dt, world| {
                for (inputs, distance) in all.iter_mut().zip(world.distances()) {
                    inputs.distance = distance;
                }
                Fighter::tick_all(horde, dt, &all, world);
            }
        }),
        Contender::new(world, {
            let (mut distances, wounded) = (distances(), wounded());
            move |horde: &mut Crowd, dt, world| {
                measure(&mut distances, world);
                let columns = Columns {
                    distance: &distances,
                    wounded: &wounded,
                };
                horde.tick(dt, columns, world);
            }
        }),
    ]
}

fn measure(distances: &mut [f32], world: &World) {
    for (slot, distance) in distances.iter_mut().zip(world.distances()) {
        *slot = distance;
    }
}

fn is_wounded(enemy: usize) -> bool {
    enemy.is_multiple_of(2)
}

#[inline]
fn inputs(enemy: usize, distance: f32) -> Inputs {
    let wounded = is_wounded(enemy);
    Inputs { distance, wounded }
}

impl fighter::IndexedGame for World {
    #[inline]
    fn act(&mut self, enemy: usize, action: Action) {
        let deed = match action {
            Action::Patrol => return self.patrol(enemy),
            Action::Chase { gap } => return self.chase(enemy, gap),
            Action::Flock => return self.retreat(enemy),
            Action::Focus => Deed::Focus,
            Action::DropFocus => Deed::DropFocus,
            Action::Slash => Deed::Hit,
            Action::Play(Clip::Walk) => Deed::Walk,
            Action::Play(Clip::Run) => Deed::Run,
            Action::Play(Clip::Attack) => Deed::Attack,
            Action::Play(Clip::Dizzy) => Deed::Reel,
            Action::Play(Clip::Die) => Deed::Die,
        };
        self.perform(enemy, deed);
    }

    #[inline]
    fn visible(&mut self, enemy: usize) -> bool {
        self.sees_player(enemy)
    }
}

impl Enemy for Fighter {
    fn spawn(age: Duration, turn: &mut Turn) -> Self {
        let mut fighter = Self::new();
        let inputs = inputs(turn.enemy, turn.world.distance(turn.enemy));
        fighter.tick(age, &inputs, &mut At(turn.world, turn.enemy));
        fighter
    }

    fn feel(&mut self, stimulus: Stimulus, turn: &mut Turn) {
        let event = match stimulus {
            Stimulus::AttackEnded => Event::AnimEnd(Clip::Attack),
            Stimulus::Bashed => Event::Bash,
            Stimulus::Killed => Event::Damaged { hp: 0 },
            Stimulus::Called => Event::Call,
            Stimulus::Healed => Event::Healed,
            Stimulus::Respawned => return,
        };
        let inputs = inputs(turn.enemy, turn.world.distance(turn.enemy));
        self.send(event, &inputs, &mut At(turn.world, turn.enemy));
    }
}
