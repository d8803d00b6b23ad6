//! Each monster has a state for every wait, so that a tick tests one timer and nothing else.

use fsm_runtime::Chance;

use super::{Action, Answers, Clip, Event, Id, Inputs, ghoul, shaman};
use crate::tally::{Tally, with_value};
use crate::timer::Timer;
use crate::workload::{Dt, Enemy};

/// In microseconds, 35 to the second.
const FRAME: i32 = 28_571;
/// In frames: longer than any other wait.
const FOR_EVER: i32 = Timer::NEVER / FRAME;

#[derive(Clone, Copy, PartialEq)]
enum State {
    Doze,
    Hunt,
    Pain,
    PainHowl,
    Dead,
    // The Ghoul's.
    Claw,
    ClawAim,
    ClawHit,
    Pounce,
    PounceLeap,
    Rise,
    // The Shaman's.
    Ritual,
    Curse,
    CurseAim,
    CurseAimAgain,
    CurseMark,
    CurseBlast,
}

struct Monster<const INLINE: bool> {
    state: State,
    wait: Timer,
    grudge: Timer,
    target: Id,
    chance: Chance,
}

impl<const INLINE: bool> Monster<INLINE> {
    fn new(seed: u64) -> Self {
        Self {
            state: State::Doze,
            wait: Timer::of(14 * FRAME, 0),
            grudge: Timer::READY,
            target: None,
            chance: Chance::seeded(seed),
        }
    }

    #[inline]
    fn pass(&mut self, dt: Dt) {
        self.wait.pass(dt);
        self.grudge.pass(dt);
    }

    /// Its wait counts from `late` microseconds ago.
    #[inline]
    fn enter(&mut self, state: State, late: i32, tally: &mut Tally) {
        let face = Action::Face { whom: self.target };
        let mut act = |action| tally.act::<INLINE>(action);
        let (action, frames) = match state {
            State::Doze => {
                self.grudge = Timer::READY;
                (Action::Play(Clip::Idle), 14)
            }
            State::Hunt => (Action::Play(Clip::Run), 5),
            State::Pain => (Action::Play(Clip::Hurt), 3),
            State::PainHowl => (Action::Howl, 5),
            State::Dead => (Action::Play(Clip::Die), FOR_EVER),
            State::Claw => {
                act(face);
                (Action::Play(Clip::Melee), 9)
            }
            State::ClawAim => (face, 9),
            State::ClawHit => (
                Action::Claw {
                    damage: self.chance.between_ints(1, 3),
                },
                12,
            ),
            State::Pounce => {
                act(face);
                (Action::Play(Clip::Jump), 14)
            }
            State::PounceLeap => (Action::Leap, 10),
            State::Rise => (Action::Play(Clip::Rise), 30),
            State::Ritual => (Action::Play(Clip::Channel), 50),
            State::Curse => {
                act(face);
                (Action::Play(Clip::Cast), 5)
            }
            State::CurseAim | State::CurseAimAgain => (face, 5),
            State::CurseMark => (Action::Mark { whom: self.target }, 28),
            State::CurseBlast => (
                Action::Blast {
                    damage: self.chance.between_ints(1, 4),
                },
                10,
            ),
        };
        act(action);
        (self.state, self.wait) = (state, Timer::of(frames * FRAME, late));
    }

    /// Its wait ran out `late` microseconds ago. Gives the next state, if it is not to wait again.
    #[inline]
    fn next(
        &mut self,
        late: i32,
        player: Id,
        answers: &Answers,
        tally: &mut Tally,
    ) -> Option<State> {
        let frames = match self.state {
            State::Doze if answers.distance(player) < 12.0 && answers.sight(player) => {
                self.target = player;
                tally.act::<INLINE>(Action::Howl);
                return Some(State::Hunt);
            }
            State::Doze => 14,
            State::Hunt => 5,
            State::Pain => return Some(State::PainHowl),
            State::PainHowl => return Some(State::Hunt),
            _ => FOR_EVER,
        };
        self.wait = Timer::of(frames * FRAME, late);
        None
    }

    /// Gives the state that the wound leads to, if any.
    #[inline]
    fn hurt(&mut self, hp: i32, by: Id, pain_chance: i32) -> Option<State> {
        if self.state == State::Dead {
            return None;
        }
        if hp <= 0 {
            return Some(State::Dead);
        }
        if by == self.target || self.grudge.is_ready() {
            (self.target, self.grudge) = (by, Timer::of(140 * FRAME, 0));
        }
        if self.chance.between_ints(0, 100) < pain_chance {
            Some(State::Pain)
        } else {
            (self.state == State::Doze).then_some(State::Hunt)
        }
    }

    fn code(&self, state: u64) -> u64 {
        with_value(state, self.target.unwrap_or(0))
    }
}

pub struct Ghoul<const INLINE: bool>(Monster<INLINE>);

impl<const INLINE: bool> Enemy<super::Ghoul> for Ghoul<INLINE> {
    fn spawn(seed: u64) -> Self {
        Self(Monster::new(seed))
    }

    #[inline]
    fn tick(&mut self, dt: Dt, inputs: &Inputs, answers: &Answers, tally: &mut Tally) {
        let body = &mut self.0;
        body.pass(dt);
        while let Some(late) = body.wait.overrun() {
            let attack = match body.state {
                State::Hunt if !answers.alive(body.target) => Some(State::Doze),
                State::Hunt => match answers.distance(body.target) {
                    ..1.5 => Some(State::Claw),
                    ..4.0 if answers.sight(body.target) => {
                        (body.chance.pick(&[1, 5]) == Some(0)).then_some(State::Pounce)
                    }
                    _ => None,
                },
                State::Claw => Some(State::ClawAim),
                State::ClawAim => Some(State::ClawHit),
                State::Pounce => Some(State::PounceLeap),
                State::ClawHit | State::PounceLeap => Some(State::Hunt),
                State::Rise => Some(State::Doze),
                _ => None,
            };
            if let Some(next) = attack.or_else(|| body.next(late, inputs.player, answers, tally)) {
                body.enter(next, late, tally);
            }
        }
    }

    #[inline]
    fn send(&mut self, event: Event, _: &Inputs, _: &Answers, tally: &mut Tally) {
        let next = match event {
            Event::Hurt { hp, by } => self.0.hurt(hp, by, 70),
            Event::Revived if self.0.state == State::Dead => Some(State::Rise),
            _ => None,
        };
        if let Some(next) = next {
            self.0.enter(next, 0, tally);
        }
    }

    fn state_code(&self) -> u64 {
        self.0.code(match self.0.state {
            State::Doze => ghoul::State::Doze,
            State::Hunt => ghoul::State::Hunt,
            State::Pain | State::PainHowl => ghoul::State::Pain,
            State::Claw | State::ClawAim | State::ClawHit => ghoul::State::Claw,
            State::Pounce | State::PounceLeap => ghoul::State::Pounce,
            State::Rise => ghoul::State::Rise,
            _ => ghoul::State::Dead,
        } as u64)
    }
}

pub struct Shaman<const INLINE: bool> {
    body: Monster<INLINE>,
    rest: Timer,
    chosen: Id,
}

impl<const INLINE: bool> Shaman<INLINE> {
    #[inline]
    fn think(&mut self, late: i32, answers: &Answers, tally: &mut Tally) -> Option<State> {
        let target = self.body.target;
        if !answers.alive(target) {
            Some(State::Doze)
        } else if !self.rest.was_ready(late) {
            None
        } else if let whom @ Some(_) = answers.corpse() {
            self.chosen = whom;
            tally.act::<INLINE>(Action::Face { whom });
            Some(State::Ritual)
        } else {
            (answers.distance(target) < 8.0 && answers.sight(target)).then_some(State::Curse)
        }
    }

    /// However a spell ends, she rests.
    #[inline]
    fn enter(&mut self, state: State, late: i32, tally: &mut Tally) {
        let is_spell = |state| state as u8 >= State::Ritual as u8;
        if is_spell(self.body.state) && !is_spell(state) {
            self.rest = Timer::of(105 * FRAME, late);
        }
        self.body.enter(state, late, tally);
    }
}

impl<const INLINE: bool> Enemy<super::Shaman> for Shaman<INLINE> {
    fn spawn(seed: u64) -> Self {
        Self {
            body: Monster::new(seed),
            rest: Timer::READY,
            chosen: None,
        }
    }

    #[inline]
    fn tick(&mut self, dt: Dt, inputs: &Inputs, answers: &Answers, tally: &mut Tally) {
        self.body.pass(dt);
        self.rest.pass(dt);
        while let Some(late) = self.body.wait.overrun() {
            let spell = match self.body.state {
                State::Hunt => self.think(late, answers, tally),
                State::Ritual => {
                    tally.act::<INLINE>(Action::Revive { whom: self.chosen });
                    Some(State::Hunt)
                }
                State::Curse => Some(State::CurseAim),
                State::CurseAim => Some(State::CurseAimAgain),
                State::CurseAimAgain if answers.sight(self.body.target) => Some(State::CurseMark),
                State::CurseMark => Some(State::CurseBlast),
                State::CurseAimAgain | State::CurseBlast => Some(State::Hunt),
                _ => None,
            };
            if let Some(next) =
                spell.or_else(|| self.body.next(late, inputs.player, answers, tally))
            {
                self.enter(next, late, tally);
            }
        }
    }

    #[inline]
    fn send(&mut self, event: Event, _: &Inputs, _: &Answers, tally: &mut Tally) {
        if let Event::Hurt { hp, by } = event
            && let Some(next) = self.body.hurt(hp, by, 25)
        {
            self.enter(next, 0, tally);
        }
    }

    fn state_code(&self) -> u64 {
        self.body.code(match self.body.state {
            State::Doze => shaman::State::Doze,
            State::Hunt => shaman::State::Hunt,
            State::Pain | State::PainHowl => shaman::State::Pain,
            State::Ritual => shaman::State::Ritual,
            State::Dead => shaman::State::Dead,
            _ => shaman::State::Curse,
        } as u64)
    }
}
