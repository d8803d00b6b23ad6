use super::{Action, Clip, Event, Inputs, State, is_detected, overrun, runs_out, stuns};
use super::{CHARGE, GLANCE, IDLE, REACH, SEARCH, STUN, WIND_UP};
use crate::periodic::falls_due;
use crate::tally::Tally;
use crate::workload::{Dt, Enemy};

pub struct Brawler<const INLINE: bool> {
    state: State,
    detected: bool,
    hits: i32,
    wait: u32,
    glance: u32,
}

impl<const INLINE: bool> Brawler<INLINE> {
    #[inline]
    fn enter(&mut self, state: State, tally: &mut Tally) {
        self.enter_late(state, 0, tally);
    }

    /// Its waits count from `late` microseconds ago.
    #[inline]
    fn enter_late(&mut self, state: State, late: u32, tally: &mut Tally) {
        let (clip, wait) = match state {
            State::Move => (Clip::Walk, 0),
            State::Idle => (Clip::Idle, IDLE),
            State::PlayerDetected => (Clip::Alert, 0),
            State::LookForPlayer => (Clip::Idle, SEARCH),
            State::MeleeAttack => (Clip::Melee, WIND_UP),
            State::Stun => (Clip::Dizzy, STUN),
            State::Destroyed => (Clip::Die, 0),
            State::Charge => (Clip::Run, CHARGE),
        };
        (self.state, self.wait, self.glance) = (state, wait.wrapping_sub(late), GLANCE - late);
        tally.act::<INLINE>(Action::Play(clip));
    }

    #[inline]
    fn if_detected(&self, state: State) -> State {
        if self.detected {
            state
        } else {
            State::LookForPlayer
        }
    }
}

impl<const INLINE: bool> Enemy<super::Brawler> for Brawler<INLINE> {
    fn spawn(_: u64) -> Self {
        Self {
            state: State::Move,
            detected: false,
            hits: 0,
            wait: 0,
            glance: 0,
        }
    }

    #[inline]
    fn tick(&mut self, Dt { micros: dt, .. }: Dt, inputs: &Inputs, _: &(), tally: &mut Tally) {
        self.detected = is_detected(self.detected, inputs);
        let distance = inputs.distance;
        let next = match self.state {
            State::Move | State::Idle if distance < inputs.min_range => State::PlayerDetected,
            State::Move if inputs.at_edge => State::Idle,
            State::Idle if runs_out(&mut self.wait, dt) => {
                tally.act::<INLINE>(Action::Turn);
                State::Move
            }
            State::PlayerDetected if !self.detected => State::LookForPlayer,
            State::PlayerDetected if distance < REACH => State::MeleeAttack,
            State::PlayerDetected if distance < inputs.charge_range => State::Charge,
            State::LookForPlayer if self.detected => State::PlayerDetected,
            State::LookForPlayer if runs_out(&mut self.wait, dt) => State::Move,
            State::LookForPlayer if falls_due(&mut self.glance, dt, GLANCE) => {
                return tally.act::<INLINE>(Action::Turn);
            }
            State::MeleeAttack if self.wait > 0 && runs_out(&mut self.wait, dt) => {
                return tally.act::<INLINE>(Action::Strike);
            }
            State::Stun | State::Charge => {
                let Some(late) = overrun(&mut self.wait, dt) else {
                    return;
                };
                let next = match self.state {
                    State::Stun => self.if_detected(State::Charge),
                    _ if distance < REACH => State::MeleeAttack,
                    _ => self.if_detected(State::PlayerDetected),
                };
                return self.enter_late(next, late, tally);
            }
            _ => return,
        };
        self.enter(next, tally);
    }

    #[inline]
    fn send(&mut self, event: Event, inputs: &Inputs, _: &(), tally: &mut Tally) {
        match (event, self.state) {
            (_, State::Destroyed) => {}
            (Event::Damaged { hp: ..=0 }, _) => self.enter(State::Destroyed, tally),
            (Event::Damaged { .. }, _) if stuns(&mut self.hits, inputs) => {
                self.enter(State::Stun, tally)
            }
            (Event::AnimEnd(Clip::Melee), State::MeleeAttack) => {
                self.enter(self.if_detected(State::PlayerDetected), tally);
            }
            _ => {}
        }
    }

    fn state_code(&self) -> u64 {
        self.state as u64
    }
}
