use std::time::Duration;

use super::GAP;
use crate::contender::Enemy;
use crate::world::{Deed, Stimulus, Turn};

// The waits, in microseconds.
const GLANCE: u32 = 200_000;
const WIND_UP: u32 = 300_000;

#[derive(Clone, Copy, PartialEq)]
enum State {
    Wait,
    Hunt,
    WindUp,
    FollowThrough,
    Dead,
}

#[derive(Clone, Copy)]
pub struct Monster {
    state: State,
    wait: u32,
}

impl Monster {
    #[inline]
    pub fn tick(&mut self, dt: u32, turn: &mut Turn) {
        match dt.checked_sub(self.wait) {
            None => self.wait -= dt,
            Some(late) => self.decide(late, turn),
        }
        if self.state == State::Hunt {
            turn.world.chase(turn.enemy, GAP);
        }
    }

    /// Its wait ran out `late` microseconds ago, and the next counts from then.
    #[inline]
    fn decide(&mut self, late: u32, turn: &mut Turn) {
        self.wait = GLANCE - late;
        let next = match self.state {
            State::Wait
                if turn.world.distance(turn.enemy) < 12.0 && turn.world.sees_player(turn.enemy) =>
            {
                State::Hunt
            }
            State::Hunt => match turn.world.distance(turn.enemy) {
                distance if distance > 16.0 || !turn.world.sees_player(turn.enemy) => State::Wait,
                ..5.0 => State::WindUp,
                _ => return,
            },
            State::WindUp => State::FollowThrough,
            _ => return,
        };
        self.enter(next, late, turn);
    }

    fn enter(&mut self, state: State, late: u32, turn: &mut Turn) {
        let (deed, wait) = match state {
            State::Wait => (Deed::Rest, GLANCE),
            State::Hunt => (Deed::Run, GLANCE),
            State::WindUp => (Deed::Attack, WIND_UP),
            State::FollowThrough => (Deed::Hit, u32::MAX),
            State::Dead => (Deed::Die, u32::MAX),
        };
        (self.state, self.wait) = (state, wait - late);
        turn.world.perform(turn.enemy, deed);
    }
}

impl Enemy for Monster {
    fn spawn(age: Duration, turn: &mut Turn) -> Self {
        let mut monster = Self {
            state: State::Wait,
            wait: 0,
        };
        monster.enter(State::Wait, 0, turn);
        monster.tick(age.as_micros() as u32, turn);
        monster
    }

    fn feel(&mut self, stimulus: Stimulus, turn: &mut Turn) {
        let next = match (stimulus, self.state) {
            (_, State::Dead) => return,
            (Stimulus::Killed, _) => State::Dead,
            (Stimulus::AttackEnded, State::WindUp | State::FollowThrough) => State::Hunt,
            _ => return,
        };
        self.enter(next, 0, turn);
    }
}
