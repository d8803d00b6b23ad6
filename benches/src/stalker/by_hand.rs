use fsm_runtime::Chance;

use super::{Action, Answers, Blow, Clip, Event, Goal, Inputs, State};
use crate::tally::{Tally, with_value};
use crate::timer::{Timer, draw};
use crate::workload::{Dt, Enemy};

const MS: i32 = 1_000;
const GLANCE: i32 = 500 * MS;
/// The longest that a bite may take, with its run-up.
const BITE: i32 = 1_500 * MS;
const RING: f32 = 6.0;

#[inline]
fn is_wandering(state: State) -> bool {
    matches!(state, State::Roam | State::Track | State::Sniff)
}

#[inline]
fn is_shadowing(state: State) -> bool {
    matches!(
        state,
        State::Stalk | State::Freeze | State::Circle | State::Snarl
    )
}

#[inline]
fn is_attacking(state: State) -> bool {
    matches!(state, State::Bite | State::Swipe | State::Pounce)
}

/// Keeps count of how long something has been true, and says whether that is long enough.
#[inline]
fn has_lasted(clock: &mut i32, is_true: bool, dt: Dt, length: i32) -> bool {
    *clock = (*clock + dt.micros.cast_signed()) * i32::from(is_true);
    *clock >= length
}

pub struct Stalker<const INLINE: bool> {
    state: State,
    /// How many of this state's waits are over.
    step: u8,
    is_wounded: bool,
    wait: Timer,
    /// It runs only while wandering.
    glance: Timer,
    howl: Timer,
    swipe: Timer,
    pounce: Timer,
    /// For how long the prey has been out of sight, while shadowing.
    unseen: i32,
    /// For how long it has been safe to stop freezing or fleeing.
    safe: i32,
    chance: Chance,
}

impl<const INLINE: bool> Stalker<INLINE> {
    /// Its wait counts from `late` microseconds ago.
    fn enter(&mut self, state: State, late: i32, tally: &mut Tally) {
        if is_attacking(self.state) {
            tally.act::<INLINE>(Action::FreeSlot);
        }
        if !is_wandering(self.state) {
            self.glance = Timer::of(GLANCE, late);
        }
        if !is_shadowing(self.state) {
            self.unseen = 0;
        }
        let mut go = |to, clip, wait| {
            tally.act::<INLINE>(Action::Go { to });
            (clip, wait)
        };
        let (clip, wait) = match state {
            State::Roam => go(Goal::Anywhere, Clip::Trot, Timer::NEVER),
            State::Track => go(Goal::LastSeen, Clip::NoseDown, Timer::NEVER),
            State::Sniff => (Clip::Sniff, draw(&mut self.chance, 1_000 * MS, 2_500 * MS)),
            State::Howl => {
                self.howl = Timer::of(15_000 * MS, late);
                (Clip::Howl, 500 * MS)
            }
            State::Stalk => go(Goal::Prey, Clip::Prowl, Timer::NEVER),
            State::Freeze => (Clip::Crouch, Timer::NEVER),
            State::Circle => go(
                Goal::Ring,
                Clip::Sidle,
                draw(&mut self.chance, 600 * MS, 1_400 * MS),
            ),
            State::Snarl => (Clip::Snarl, 700 * MS),
            State::Bite => go(Goal::Prey, Clip::Sprint, BITE),
            State::Swipe => {
                self.swipe = Timer::of(3_000 * MS, late);
                (Clip::Swipe, 300 * MS)
            }
            State::Pounce => {
                self.pounce = Timer::of(6_000 * MS, late);
                (Clip::Coil, 500 * MS)
            }
            State::BackOff => (Clip::HopBack, 500 * MS),
            State::Flinch => (Clip::Yelp, 400 * MS),
            State::Flee => go(Goal::Den, Clip::Limp, Timer::NEVER),
            State::Hide => (Clip::Lick, Timer::NEVER),
            State::Dead => (Clip::Die, Timer::NEVER),
        };
        (self.state, self.wait) = (state, Timer::of(wait, late));
        (self.step, self.safe) = (0, 0);
        tally.act::<INLINE>(Action::Play(clip));
    }

    fn engage(&mut self, late: i32, inputs: &Inputs, answers: &Answers) -> State {
        if !answers.sees_prey() || !answers.claim_slot() {
            return match self.chance.pick(&[2, 1]) {
                Some(0) => State::Circle,
                _ => State::Snarl,
            };
        }
        let is_close = inputs.distance < 3.0;
        let can_swipe = is_close & self.swipe.was_ready(late);
        let can_pounce = !is_close && self.pounce.was_ready(late) && answers.has_room();
        let pounce = if inputs.watched { 2 } else { 6 };
        let weights = [3, 4 * i32::from(can_swipe), pounce * i32::from(can_pounce)];
        match self.chance.pick(&weights) {
            Some(0) => State::Bite,
            Some(1) => State::Swipe,
            _ => State::Pounce,
        }
    }

    #[inline]
    fn wander(&mut self, dt: Dt, distance: f32, answers: &Answers, tally: &mut Tally) {
        self.glance.pass(dt);
        let Some(late) = self.glance.overrun() else {
            return;
        };
        if distance > 18.0 || !answers.sees_prey() {
            return self.glance = Timer::of(GLANCE, late);
        }
        // A sniff that ended before the glance still sets it roaming first.
        if self.state == State::Sniff && self.wait.was_ready(late + 1) {
            self.enter(State::Roam, late, tally);
        }
        if self.howl.was_ready(late) {
            self.enter(State::Howl, late, tally);
        } else {
            self.enter(State::Stalk, late, tally);
        }
    }

    /// Where it goes without waiting, if anywhere.
    #[inline]
    fn react(
        &mut self,
        dt: Dt,
        inputs: &Inputs,
        answers: &Answers,
        tally: &mut Tally,
    ) -> Option<State> {
        let distance = inputs.distance;
        match self.state {
            State::Roam | State::Track | State::Sniff => {
                self.wander(dt, distance, answers, tally);
                None
            }
            State::Dead => None,
            State::Flee | State::Hide if !self.is_wounded => Some(State::Track),
            State::Flee => {
                let is_safe = distance > 12.0 && !answers.sees_prey();
                has_lasted(&mut self.safe, is_safe, dt, 1_000 * MS).then_some(State::Hide)
            }
            State::Hide => (distance < 5.0 && answers.sees_prey()).then_some(State::Flee),
            _ if self.is_wounded => Some(State::Flee),
            State::Stalk | State::Freeze | State::Circle | State::Snarl
                if has_lasted(&mut self.unseen, !answers.sees_prey(), dt, 1_500 * MS) =>
            {
                Some(State::Track)
            }
            State::Stalk | State::Freeze if distance < RING => Some(State::Circle),
            State::Stalk => inputs.watched.then_some(State::Freeze),
            State::Freeze => {
                has_lasted(&mut self.safe, !inputs.watched, dt, 400 * MS).then_some(State::Stalk)
            }
            State::Circle => (distance > 9.0).then_some(State::Stalk),
            State::Bite if self.step == 0 && distance < 2.0 && !self.wait.is_ready() => {
                tally.act::<INLINE>(Action::Strike { blow: Blow::Fangs });
                tally.act::<INLINE>(Action::Play(Clip::Bite));
                self.step = 1;
                // It backs off when the bite is over or its time is up, whichever is first.
                if !self.wait.was_ready(-400 * MS) {
                    self.wait = Timer::of(400 * MS, 0);
                }
                None
            }
            _ => None,
        }
    }

    /// Its wait ran out `late` microseconds ago.
    #[inline]
    fn go_on(&mut self, late: i32, inputs: &Inputs, answers: &Answers, tally: &mut Tally) {
        let wait = match (self.state, self.step) {
            (State::Howl, 0) => {
                tally.act::<INLINE>(Action::CallPack);
                700 * MS
            }
            (State::Swipe, 0 | 1) => {
                tally.act::<INLINE>(Action::Strike { blow: Blow::Claws });
                300 * MS
            }
            (State::Pounce, 0) => {
                tally.act::<INLINE>(Action::Leap);
                tally.act::<INLINE>(Action::Play(Clip::Pounce));
                350 * MS
            }
            (State::Pounce, 1) => {
                if inputs.distance < 2.5 {
                    tally.act::<INLINE>(Action::Strike { blow: Blow::Weight });
                }
                500 * MS
            }
            (state, _) => {
                let next = match state {
                    State::Sniff => State::Roam,
                    State::Howl => State::Stalk,
                    State::Circle => self.engage(late, inputs, answers),
                    State::Bite | State::Swipe | State::Pounce => State::BackOff,
                    State::Snarl | State::BackOff | State::Flinch => State::Circle,
                    _ => return self.wait = Timer::of(Timer::NEVER, 0),
                };
                return self.enter(next, late, tally);
            }
        };
        (self.step, self.wait) = (self.step + 1, Timer::of(wait, late));
    }
}

impl<const INLINE: bool> Enemy<super::Stalker> for Stalker<INLINE> {
    fn spawn(seed: u64) -> Self {
        Self {
            state: State::Roam,
            step: 0,
            is_wounded: false,
            wait: Timer::of(Timer::NEVER, 0),
            glance: Timer::of(GLANCE, 0),
            howl: Timer::READY,
            swipe: Timer::READY,
            pounce: Timer::READY,
            unseen: 0,
            safe: 0,
            chance: Chance::seeded(seed),
        }
    }

    #[inline]
    fn tick(&mut self, dt: Dt, inputs: &Inputs, answers: &Answers, tally: &mut Tally) {
        self.wait.pass(dt);
        self.howl.pass(dt);
        self.swipe.pass(dt);
        self.pounce.pass(dt);
        self.is_wounded = (inputs.health < 0.25) | (self.is_wounded & (inputs.health <= 0.6));
        if let Some(next) = self.react(dt, inputs, answers, tally) {
            self.enter(next, 0, tally);
        } else if let Some(late) = self.wait.overrun() {
            // Every wait is longer than a tick, so at most one ends.
            self.go_on(late, inputs, answers, tally);
        }
    }

    #[inline]
    fn send(&mut self, event: Event, _: &Inputs, _: &Answers, tally: &mut Tally) {
        let next = match (event, self.state) {
            (_, State::Dead) => return,
            (Event::Hurt { fatal: true }, _) => State::Dead,
            (Event::Hurt { .. }, State::Pounce | State::Flee) => return,
            (Event::Hurt { .. }, State::Hide) => State::Flee,
            (Event::Hurt { .. }, _) => State::Flinch,
            (Event::Blocked, state) if is_attacking(state) => State::Flinch,
            (Event::Called, state) if is_wandering(state) => State::Stalk,
            (Event::Arrived, State::Roam | State::Track) => State::Sniff,
            (Event::Arrived, State::Flee) => State::Hide,
            _ => return,
        };
        self.enter(next, 0, tally);
    }

    fn state_code(&self) -> u64 {
        with_value(self.state as u64, self.is_wounded.into())
    }
}
