use std::time::Duration;

use super::is_wounded;
use crate::contender::Enemy;
use crate::world::{Deed, Stimulus, Turn};

const REACH: f32 = 1.5;
// The waits, in microseconds.
const MEMORY: u32 = 2_000_000;
const RECOVERY: u32 = 1_000_000;
const WIND_UP: u32 = 350_000;
const STUN: u32 = 1_500_000;
const PATIENCE: u32 = 4_000_000;

#[derive(Clone, Copy, PartialEq)]
enum State {
    Patrol,
    Chase,
    Attack,
    Stunned,
    RespondToCall,
    Dead,
}

#[derive(Clone, Copy)]
pub struct Fighter {
    state: State,
    /// How long it will go on hunting a player that it cannot see. Zero if it senses none.
    memory: u32,
    recovery: u32,
    wait: u32,
}

impl Fighter {
    #[inline]
    pub fn tick(&mut self, dt: u32, distance: f32, turn: &mut Turn) {
        if self.state == State::Dead {
            return;
        }
        self.recovery = self.recovery.saturating_sub(dt);
        if self.memory == 0 {
            if distance < 7.0 && turn.world.sees_player(turn.enemy) {
                self.memory = MEMORY;
            }
        } else if distance <= 10.0 && turn.world.sees_player(turn.enemy) {
            self.memory = MEMORY;
        } else {
            self.memory = self.memory.saturating_sub(dt);
        }

        match self.state {
            State::Patrol if self.memory == 0 => return turn.world.patrol(turn.enemy),
            State::Patrol => self.enter(State::Chase, turn),
            State::Chase | State::Attack if self.memory == 0 => self.enter(State::Patrol, turn),
            State::Chase if distance < REACH && self.recovery == 0 => {
                self.enter(State::Attack, turn);
            }
            State::Attack if self.wait > 0 && runs_out(&mut self.wait, dt) => {
                turn.world.perform(turn.enemy, Deed::Hit);
            }
            State::Stunned | State::RespondToCall if runs_out(&mut self.wait, dt) => {
                self.enter(State::Patrol, turn);
            }
            _ => {}
        }
        match self.state {
            State::Patrol => turn.world.patrol(turn.enemy),
            State::Chase => turn.world.chase(turn.enemy, REACH * 0.8),
            State::RespondToCall => turn.world.retreat(turn.enemy),
            _ => {}
        }
    }

    fn enter(&mut self, state: State, turn: &mut Turn) {
        if self.state == State::Attack {
            self.recovery = RECOVERY;
        }
        match [self.state, state].map(|it| matches!(it, State::Chase | State::Attack)) {
            [false, true] => turn.world.perform(turn.enemy, Deed::Focus),
            [true, false] => turn.world.perform(turn.enemy, Deed::DropFocus),
            _ => {}
        }
        let (clip, wait) = match state {
            State::Patrol => (Deed::Walk, 0),
            State::Chase => (Deed::Run, 0),
            State::Attack => (Deed::Attack, WIND_UP),
            State::Stunned => (Deed::Reel, STUN),
            State::RespondToCall => (Deed::Run, PATIENCE),
            State::Dead => (Deed::Die, 0),
        };
        (self.state, self.wait) = (state, wait);
        turn.world.perform(turn.enemy, clip);
    }
}

/// Lets `dt` pass, and says whether the wait is over.
#[inline]
fn runs_out(left: &mut u32, dt: u32) -> bool {
    *left = left.saturating_sub(dt);
    *left == 0
}

impl Enemy for Fighter {
    fn spawn(age: Duration, turn: &mut Turn) -> Self {
        let mut fighter = Self {
            state: State::Patrol,
            memory: 0,
            recovery: 0,
            wait: 0,
        };
        fighter.enter(State::Patrol, turn);
        let distance = turn.world.distance(turn.enemy);
        fighter.tick(age.as_micros() as u32, distance, turn);
        fighter
    }

    fn feel(&mut self, stimulus: Stimulus, turn: &mut Turn) {
        let next = match (stimulus, self.state) {
            (_, State::Dead) | (Stimulus::Called, State::Stunned) => return,
            (Stimulus::Killed, _) => State::Dead,
            (Stimulus::Bashed, _) => State::Stunned,
            (Stimulus::Called, _) if is_wounded(turn.enemy) => State::RespondToCall,
            (Stimulus::Healed, State::RespondToCall) => State::Patrol,
            (Stimulus::AttackEnded, State::Attack) => State::Chase,
            _ => return,
        };
        self.enter(next, turn);
    }
}
