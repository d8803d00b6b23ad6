use fsm_runtime::Chance;

use super::{Action, Clip, Duty, Event, Goal, Inputs, Line, Torch, state_code};
use crate::tally::Tally;
use crate::timer::{Timer, draw};
use crate::workload::{Dt, Enemy};

const MS: i32 = 1_000;
const UNEASY: f32 = 30.0;
const CERTAIN: f32 = 100.0;
/// His suspicion when he knows of the player but not where he is.
const BAFFLED: f32 = 60.0;

/// In order of alertness, so that a comparison tells the groups apart.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum State {
    Unconscious,
    Patrol,
    Stand,
    Doze,
    Notice,
    Investigate,
    Peer,
    Roam,
    Shrug,
    Challenge,
    RunToBell,
    RingBell,
    Chase,
    Windup,
    Recover,
}

impl State {
    #[inline]
    fn is_unaware(self) -> bool {
        (Self::Patrol..=Self::Doze).contains(&self)
    }

    #[inline]
    fn is_wary(self) -> bool {
        (Self::Notice..=Self::Shrug).contains(&self)
    }

    #[inline]
    fn is_alarmed(self) -> bool {
        self >= Self::Challenge
    }
}

/// Keeps count of how long something has been true, and says whether that is long enough.
#[inline]
fn has_lasted(clock: &mut i32, is_true: bool, dt: Dt, length: i32) -> bool {
    *clock = (*clock + dt.micros.cast_signed()) * i32::from(is_true);
    *clock >= length
}

pub struct Sentinel<const INLINE: bool> {
    state: State,
    torch: Torch,
    sees: bool,
    /// The places left to search, or the pulls left at the bell.
    left: u8,
    suspicion: f32,
    wait: Timer,
    bell: Timer,
    /// For how long the player has been hidden, while he still `sees`.
    hidden: i32,
    /// For how long a search or a chase has been in vain.
    in_vain: i32,
    /// For how long the torch has had reason to change.
    torch_clock: i32,
    chance: Chance,
}

impl<const INLINE: bool> Sentinel<INLINE> {
    /// Its wait counts from `late` microseconds ago.
    fn enter(&mut self, state: State, late: i32, tally: &mut Tally) {
        let go = |to| Some(Action::Go { to });
        let say = |line| Some(Action::Say { line });
        let (action, clip, wait) = match state {
            State::Unconscious => (None, Clip::Collapse, 6_000 * MS),
            State::Patrol => (go(Goal::Waypoint), Clip::Walk, Timer::NEVER),
            State::Stand => (
                None,
                Clip::Idle,
                draw(&mut self.chance, 1_500 * MS, 3_000 * MS),
            ),
            State::Doze => (None, Clip::Doze, 5_000 * MS),
            State::Notice => (say(Line::WhoIsThere), Clip::Startle, 800 * MS),
            State::Investigate => (go(Goal::Clue), Clip::Creep, 5_000 * MS),
            State::Peer => (
                None,
                Clip::Peer,
                draw(&mut self.chance, 800 * MS, 1_600 * MS),
            ),
            State::Roam => (go(Goal::Nearby), Clip::Walk, Timer::NEVER),
            State::Shrug => (say(Line::JustRats), Clip::Shrug, 1_000 * MS),
            State::Challenge => (say(Line::Halt), Clip::Point, 600 * MS),
            State::RunToBell => (go(Goal::Bell), Clip::Run, Timer::NEVER),
            State::RingBell => (None, Clip::Pull, 400 * MS),
            State::Chase => {
                self.in_vain = 0;
                (go(Goal::Player), Clip::Run, Timer::NEVER)
            }
            State::Windup => (None, Clip::Slash, 400 * MS),
            State::Recover => {
                (self.state, self.wait) = (state, Timer::of(500 * MS, late));
                return tally.act::<INLINE>(Action::Swing);
            }
        };
        (self.state, self.wait) = (state, Timer::of(wait, late));
        if let Some(action) = action {
            tally.act::<INLINE>(action);
        }
        tally.act::<INLINE>(Action::Play(clip));
    }

    #[inline]
    fn begin_search(&mut self) -> State {
        (self.left, self.in_vain) = (3, 0);
        State::Peer
    }

    #[inline]
    fn set_torch(&mut self, torch: Torch, tally: &mut Tally) {
        let on = torch == Torch::Lit;
        if on || self.torch == Torch::Lit {
            tally.act::<INLINE>(Action::Light { on });
        }
        (self.torch, self.torch_clock) = (torch, 0);
    }

    #[inline]
    fn tick_torch(&mut self, dt: Dt, dark: bool, tally: &mut Tally) {
        let (has_reason, length, next) = match self.torch {
            Torch::Stowed => (
                dark & (self.state != State::Doze),
                400 * MS,
                Torch::Kindling,
            ),
            Torch::Kindling => (true, 600 * MS, Torch::Lit),
            Torch::Lit => (!dark, 1_000 * MS, Torch::Stowed),
            Torch::Wet => (true, 4_000 * MS, Torch::Stowed),
        };
        if has_lasted(&mut self.torch_clock, has_reason, dt, length) {
            self.set_torch(next, tally);
        }
    }

    /// Where he goes without waiting, if anywhere.
    #[inline]
    fn react(&mut self, dt: Dt, distance: f32, tally: &mut Tally) -> Option<State> {
        match self.state {
            State::Patrol | State::Stand | State::Doze => {
                (self.suspicion >= UNEASY).then_some(State::Notice)
            }
            state if state.is_wary() && self.suspicion >= CERTAIN => Some(State::Challenge),
            State::Peer | State::Roam => {
                has_lasted(&mut self.in_vain, self.suspicion <= 0.0, dt, 1_000 * MS)
                    .then_some(State::Shrug)
            }
            State::RunToBell if distance < 1.5 => Some(State::Windup),
            State::Chase if self.sees & (distance < 2.0) => Some(State::Windup),
            State::Chase if has_lasted(&mut self.in_vain, !self.sees, dt, 1_500 * MS) => {
                self.suspicion = BAFFLED;
                tally.act::<INLINE>(Action::Say {
                    line: Line::LostHim,
                });
                Some(self.begin_search())
            }
            _ => None,
        }
    }

    /// His wait ran out `late` microseconds ago.
    #[inline]
    fn go_on(&mut self, late: i32, distance: f32, tally: &mut Tally) {
        let next = match self.state {
            State::Unconscious => {
                self.suspicion = BAFFLED;
                self.begin_search()
            }
            State::Stand | State::Doze => State::Patrol,
            State::Notice if self.suspicion >= UNEASY => State::Investigate,
            State::Notice => State::Shrug,
            State::Investigate => self.begin_search(),
            State::Peer => State::Roam,
            State::Shrug => {
                self.suspicion = self.suspicion.min(15.0);
                State::Patrol
            }
            State::Challenge if self.bell.was_ready(late) && distance > 4.0 => State::RunToBell,
            State::RingBell => {
                tally.act::<INLINE>(Action::Ring);
                self.left -= 1;
                if self.left > 0 {
                    return self.wait = Timer::of(400 * MS, late);
                }
                State::Chase
            }
            State::Windup => State::Recover,
            State::Challenge | State::Recover => State::Chase,
            State::Patrol | State::Roam | State::RunToBell | State::Chase => {
                return self.wait = Timer::of(Timer::NEVER, 0);
            }
        };
        self.enter(next, late, tally);
    }

    #[inline]
    fn move_meter(&mut self, exposure: f32, secs: f32) {
        if exposure > 0.0 {
            let keenness = match self.state {
                State::Doze => 20.0,
                state if state.is_wary() => 120.0,
                _ => 80.0,
            };
            let glare = if self.torch == Torch::Lit { 1.5 } else { 1.0 };
            self.suspicion = (self.suspicion + keenness * glare * exposure * secs).min(CERTAIN);
        } else {
            self.suspicion = (self.suspicion - 12.0 * secs).max(0.0);
        }
    }
}

impl<const INLINE: bool> Enemy<super::Sentinel> for Sentinel<INLINE> {
    fn spawn(seed: u64) -> Self {
        Self {
            state: State::Patrol,
            torch: Torch::Stowed,
            sees: false,
            left: 0,
            suspicion: 0.0,
            wait: Timer::of(Timer::NEVER, 0),
            bell: Timer::READY,
            hidden: 0,
            in_vain: 0,
            torch_clock: 0,
            chance: Chance::seeded(seed),
        }
    }

    #[inline]
    fn tick(&mut self, dt: Dt, inputs: &Inputs, _: &(), tally: &mut Tally) {
        self.wait.pass(dt);
        self.bell.pass(dt);
        let is_hidden = self.sees & (inputs.exposure < 0.1);
        let is_lost = has_lasted(&mut self.hidden, is_hidden, dt, 500 * MS);
        self.sees = (inputs.exposure > 0.4) | (self.sees & !is_lost);
        if self.state != State::Unconscious {
            self.tick_torch(dt, inputs.dark, tally);
        }
        if let Some(next) = self.react(dt, inputs.distance, tally) {
            self.enter(next, 0, tally);
        } else if let Some(late) = self.wait.overrun() {
            // Every wait is longer than a tick, so at most one ends.
            self.go_on(late, inputs.distance, tally);
        }
        // In an alarm the meter is full, and stays so.
        if self.state.is_unaware() || self.state.is_wary() {
            self.move_meter(inputs.exposure, dt.secs);
        }
    }

    #[inline]
    fn send(&mut self, event: Event, _: &Inputs, _: &(), tally: &mut Tally) {
        let next = match (event, self.state) {
            (_, State::Unconscious) => return,
            (Event::Blackjacked, state) if !state.is_alarmed() => {
                self.set_torch(Torch::Stowed, tally);
                State::Unconscious
            }
            (Event::Noise { loudness }, state) => {
                self.suspicion = (self.suspicion + loudness).min(CERTAIN);
                if !state.is_wary() || state == State::Notice {
                    return;
                }
                State::Investigate
            }
            (Event::Splashed, _) if self.torch == Torch::Lit => {
                return self.set_torch(Torch::Wet, tally);
            }
            (Event::Alerted, state) if !state.is_alarmed() => {
                self.suspicion = CERTAIN;
                State::Chase
            }
            (Event::Arrived, State::Patrol) => match self.chance.pick(&[4, 1]) {
                Some(0) => State::Stand,
                _ => State::Doze,
            },
            (Event::Arrived, State::Investigate) => self.begin_search(),
            (Event::Arrived, State::Roam) if self.left == 1 => State::Shrug,
            (Event::Arrived, State::Roam) => {
                self.left -= 1;
                State::Peer
            }
            (Event::Arrived, State::RunToBell) => {
                (self.left, self.bell) = (3, Timer::of(20_000 * MS, 0));
                State::RingBell
            }
            _ => return,
        };
        self.enter(next, 0, tally);
    }

    fn state_code(&self) -> u64 {
        let duty = match self.state {
            State::Unconscious => return state_code(None, self.suspicion),
            State::Patrol => Duty::Patrol,
            State::Stand => Duty::Stand,
            State::Doze => Duty::Doze,
            State::Notice => Duty::Notice,
            State::Investigate => Duty::Investigate,
            State::Peer | State::Roam => Duty::Search,
            State::Shrug => Duty::Shrug,
            State::Challenge => Duty::Challenge,
            State::RunToBell => Duty::RunToBell,
            State::RingBell => Duty::RingBell,
            State::Chase => Duty::Chase,
            State::Windup | State::Recover => Duty::Strike,
        };
        state_code(Some((self.torch, duty)), self.suspicion)
    }
}
