use fsm_runtime::Chance;

use super::{Action, Clip, Event, Inputs, State, Stroke};
use crate::tally::Tally;
use crate::timer::Timer;
use crate::workload::{Dt, Enemy};

const MS: i32 = 1_000;
const HIT_STOP: i32 = 100 * MS;
const REACH: f32 = 3.0;

/// A choice between two, and how often in a row each has been made.
#[derive(Default)]
struct Streaks([u8; 2]);

impl Streaks {
    /// Whether it is the first. An option that has reached its limit sits out.
    #[inline]
    fn pick(&mut self, chance: &mut Chance, weights: [i32; 2], limits: [u8; 2]) -> bool {
        let weights = [0, 1].map(|arm| weights[arm] * i32::from(self.0[arm] < limits[arm]));
        let is_first = chance.pick(&weights) == Some(0);
        self.0 = if is_first {
            [self.0[0] + 1, 0]
        } else {
            [0, self.0[1] + 1]
        };
        is_first
    }
}

pub struct Duelist<const INLINE: bool> {
    state: State,
    has_struck: bool,
    has_landed: bool,
    wounds: u8,
    light_or_whirl: Streaks,
    combo_or_lunge: Streaks,
    wait: Timer,
    hit_stop: Timer,
    chance: Chance,
}

impl<const INLINE: bool> Duelist<INLINE> {
    /// Its wait counts from `late` microseconds ago.
    #[inline]
    fn enter(&mut self, state: State, late: i32, tally: &mut Tally) {
        let (clip, wait) = match state {
            State::Stalk => (Clip::Walk, self.chance.between(500_000, 1_000_000) as i32),
            State::Forehand | State::Finisher => (Clip::Swing, 500 * MS),
            State::Backhand => (Clip::Swing, 400 * MS),
            State::Lunge => (Clip::Lunge, 700 * MS),
            State::Whirl => (Clip::Whirl, 900 * MS),
            State::Stagger => (Clip::Dizzy, 1_200 * MS),
            State::Beaten => (Clip::Die, Timer::NEVER),
        };
        (self.state, self.wait) = (state, Timer::of(wait, late));
        (self.has_struck, self.has_landed) = (false, false);
        tally.act::<INLINE>(Action::Play(clip));
    }

    #[inline]
    fn strike(&mut self, late: i32, tally: &mut Tally) {
        let (stroke, damage, opening) = match self.state {
            State::Finisher => (Stroke::Cut, 2, 1_000 * MS),
            State::Lunge => (Stroke::Thrust, 1, 800 * MS),
            State::Whirl => (Stroke::Spin, 2, 1_200 * MS),
            _ => (Stroke::Cut, 1, 300 * MS),
        };
        (self.has_struck, self.wait) = (true, Timer::of(opening, late));
        tally.act::<INLINE>(Action::Strike { stroke, damage });
    }

    #[inline]
    fn choose_attack(&mut self) -> State {
        if !self.light_or_whirl.pick(&mut self.chance, [5, 1], [5, 2]) {
            State::Whirl
        } else if self.combo_or_lunge.pick(&mut self.chance, [3, 2], [2, 2]) {
            State::Forehand
        } else {
            State::Lunge
        }
    }
}

impl<const INLINE: bool> Enemy<super::Duelist> for Duelist<INLINE> {
    fn spawn(seed: u64) -> Self {
        let mut new = Self {
            state: State::Stalk,
            has_struck: false,
            has_landed: false,
            wounds: 0,
            light_or_whirl: Streaks::default(),
            combo_or_lunge: Streaks::default(),
            wait: Timer::READY,
            hit_stop: Timer::READY,
            chance: Chance::seeded(seed),
        };
        new.enter(State::Stalk, 0, &mut Tally::default());
        new
    }

    #[inline]
    fn tick(&mut self, dt: Dt, &Inputs { distance }: &Inputs, _: &(), tally: &mut Tally) {
        if !self.hit_stop.is_ready() {
            self.hit_stop.pass(dt);
            if self.state != State::Stagger {
                return;
            }
        }
        self.wait.pass(dt);
        // Every wait is longer than a tick, so at most one ends.
        if !self.wait.is_ready() {
            return;
        }
        let late = self.wait.carried(dt);
        let next = match self.state {
            State::Stalk if distance < REACH => self.choose_attack(),
            State::Stalk | State::Beaten => return,
            State::Stagger => {
                self.wounds = 0;
                State::Stalk
            }
            _ if !self.has_struck => return self.strike(late, tally),
            State::Forehand if distance < REACH => State::Backhand,
            State::Backhand if self.has_landed => State::Finisher,
            _ => State::Stalk,
        };
        self.enter(next, late, tally);
    }

    #[inline]
    fn send(&mut self, event: Event, _: &Inputs, _: &(), tally: &mut Tally) {
        match (event, self.state) {
            (_, State::Beaten) => {}
            (Event::Hurt { hp: ..=0 }, _) => self.enter(State::Beaten, 0, tally),
            (_, State::Stagger) | (Event::Connected, State::Stalk) => {}
            (Event::Hurt { .. }, _) => {
                (self.wounds, self.hit_stop) = (self.wounds + 1, Timer::of(HIT_STOP, 0));
                if self.wounds >= 8 {
                    self.enter(State::Stagger, 0, tally);
                }
            }
            (Event::Connected, _) => {
                (self.has_landed, self.hit_stop) = (true, Timer::of(HIT_STOP, 0))
            }
            (Event::Parried, State::Lunge) => self.enter(State::Stagger, 0, tally),
            _ => {}
        }
    }

    fn state_code(&self) -> u64 {
        self.state as u64
    }
}
