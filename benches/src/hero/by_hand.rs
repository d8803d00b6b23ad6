use super::{Action, Clip, Event, Inputs, State};
use crate::tally::{Tally, with_value};
use crate::timer::Timer;
use crate::workload::{Dt, Enemy};

// The waits, in microseconds.
const COYOTE_TIME: i32 = 100_000;
const BUFFER: i32 = 120_000;
const CROUCH: i32 = 50_000;
const DASH: i32 = 150_000;

pub struct Hero<const INLINE: bool> {
    state: State,
    has_dash: bool,
    is_crouching: bool,
    coyote_time: Timer,
    jump_buffer: Timer,
    dash_buffer: Timer,
    dash: Timer,
}

impl<const INLINE: bool> Hero<INLINE> {
    #[inline]
    fn go(&mut self, state: State, clip: Clip, tally: &mut Tally) {
        self.state = state;
        tally.act::<INLINE>(Action::Play(clip));
    }

    #[inline]
    fn leap(&mut self, power: f32, tally: &mut Tally) {
        (self.jump_buffer, self.coyote_time) = (Timer::READY, Timer::READY);
        tally.act::<INLINE>(Action::Jump { power });
        self.go(State::Jump, Clip::Jump, tally);
    }

    #[inline]
    fn keep_dashing(&mut self, dt: Dt, grounded: bool, tally: &mut Tally) {
        self.dash.pass(dt);
        if self.is_crouching && self.dash.is_ready() {
            self.is_crouching = false;
            self.dash.restart(DASH, dt);
            tally.act::<INLINE>(Action::Dash);
            tally.act::<INLINE>(Action::Play(Clip::Dash));
        }
        match (self.dash.is_ready(), grounded) {
            (false, _) => {}
            (true, true) => self.go(State::Run, Clip::Run, tally),
            (true, false) => self.go(State::Fall, Clip::Fall, tally),
        }
    }
}

impl<const INLINE: bool> Enemy<super::Hero> for Hero<INLINE> {
    fn spawn(_: u64) -> Self {
        Self {
            state: State::Run,
            has_dash: true,
            is_crouching: false,
            coyote_time: Timer::READY,
            jump_buffer: Timer::READY,
            dash_buffer: Timer::READY,
            dash: Timer::READY,
        }
    }

    #[inline]
    fn tick(&mut self, dt: Dt, &Inputs { grounded, rising }: &Inputs, _: &(), tally: &mut Tally) {
        self.coyote_time.pass(dt);
        self.jump_buffer.pass(dt);
        self.dash_buffer.pass(dt);
        let wants_jump = !self.jump_buffer.is_ready();
        let can_jump = wants_jump & (grounded | !self.coyote_time.is_ready());
        self.has_dash |= grounded & (self.state != State::Dash);
        match self.state {
            State::Dash if can_jump => self.leap(1.4, tally),
            State::Dash => self.keep_dashing(dt, grounded, tally),
            _ if self.has_dash & !self.dash_buffer.is_ready() => {
                (self.dash_buffer, self.dash) = (Timer::READY, Timer::of(CROUCH, 0));
                (self.has_dash, self.is_crouching) = (false, true);
                self.go(State::Dash, Clip::Crouch, tally);
            }
            State::Run if wants_jump => self.leap(1.0, tally),
            State::Run if !grounded => {
                self.coyote_time.restart(COYOTE_TIME, dt);
                self.go(State::Fall, Clip::Fall, tally);
            }
            State::Jump if !rising => self.go(State::Fall, Clip::Fall, tally),
            State::Fall if can_jump => self.leap(1.0, tally),
            State::Fall if grounded => self.go(State::Run, Clip::Run, tally),
            State::Run | State::Jump | State::Fall => {}
        }
    }

    #[inline]
    fn send(&mut self, event: Event, _: &Inputs, _: &(), tally: &mut Tally) {
        match event {
            Event::PressJump => self.jump_buffer = Timer::of(BUFFER, 0),
            Event::PressDash => self.dash_buffer = Timer::of(BUFFER, 0),
            Event::ReleaseJump if self.state == State::Jump => {
                tally.act::<INLINE>(Action::CutJumpShort);
                self.go(State::Fall, Clip::Fall, tally);
            }
            _ => {}
        }
    }

    fn state_code(&self) -> u64 {
        with_value(self.state as u64, self.has_dash.into())
    }
}
