use super::{Action, Clip, Event, Inputs, RELOAD, State, is_close};
use crate::periodic::falls_due;
use crate::tally::Tally;
use crate::workload::{Dt, Enemy};

pub struct Grunt<const INLINE: bool> {
    state: State,
    close: bool,
    reload: u32,
}

impl<const INLINE: bool> Grunt<INLINE> {
    #[inline]
    fn go(&mut self, state: State, clip: Clip, tally: &mut Tally) {
        self.state = state;
        tally.act::<INLINE>(Action::Play(clip));
    }

    #[inline]
    fn attack(&mut self, tally: &mut Tally) {
        self.reload = RELOAD;
        self.go(State::Attack, Clip::Attack, tally);
    }
}

impl<const INLINE: bool> Enemy<super::Grunt> for Grunt<INLINE> {
    fn spawn(_: u64) -> Self {
        Self {
            state: State::Idle,
            close: false,
            reload: 0,
        }
    }

    #[inline]
    fn tick(&mut self, dt: Dt, inputs: &Inputs, _: &(), tally: &mut Tally) {
        self.close = is_close(self.close, inputs.distance);
        match self.state {
            State::Idle if !inputs.sees => self.state = State::Patrol,
            State::Idle if self.close => self.attack(tally),
            State::Idle => self.state = State::Approach,
            State::Attack => {
                if falls_due(&mut self.reload, dt.micros, RELOAD) {
                    tally.act::<INLINE>(Action::Shoot);
                }
                if !inputs.sees {
                    self.go(State::Idle, Clip::Walk, tally);
                } else if !self.close {
                    self.go(State::Approach, Clip::Walk, tally);
                }
            }
            State::Approach if !inputs.sees => self.state = State::Idle,
            State::Approach if self.close => self.attack(tally),
            State::Patrol if inputs.sees => self.state = State::Idle,
            State::Respawn => self.go(State::Idle, Clip::Walk, tally),
            State::Approach | State::Patrol | State::Hit | State::Dead => {}
        }
    }

    #[inline]
    fn send(&mut self, event: Event, _: &Inputs, _: &(), tally: &mut Tally) {
        match (event, self.state) {
            (Event::Damaged { .. }, State::Dead | State::Respawn) => {}
            (Event::Damaged { hp: ..=0 }, _) => self.go(State::Dead, Clip::Die, tally),
            (Event::Damaged { .. }, _) => self.go(State::Hit, Clip::Hurt, tally),
            (Event::AnimEnd(Clip::Hurt), State::Hit) => self.go(State::Idle, Clip::Walk, tally),
            (Event::AnimEnd(Clip::Die), State::Dead) => {
                self.state = State::Respawn;
                tally.act::<INLINE>(Action::Revive);
            }
            (Event::AnimEnd(_), _) => {}
        }
    }

    fn state_code(&self) -> u64 {
        self.state as u64
    }
}
