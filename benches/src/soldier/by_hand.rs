use fsm_runtime::Chance;

use super::{Action, Answers, Clip, Event, Goal, Inputs, State};
use crate::tally::{Tally, with_value};
use crate::timer::{Timer, draw};
use crate::workload::{Dt, Enemy};

const MS: i32 = 1_000;
const GLANCE: i32 = 300 * MS;
/// How long the player must be seen, or lost, to interrupt a schedule.
const CERTAINTY: u32 = 300_000;
const MAGAZINE: u8 = 6;

pub struct Soldier<const INLINE: bool> {
    state: State,
    clip: Clip,
    /// Whether the schedule's first task is over.
    is_under_way: bool,
    ammo: u8,
    /// Those left in this burst.
    shots: u8,
    /// How many times running he has chosen to flank.
    flanks: u8,
    wait: Timer,
    grenade: Timer,
    /// For how long the schedule's interruption has been true.
    certainty: u32,
    chance: Chance,
}

#[inline]
fn can_shoot(distance: f32, answers: &Answers) -> bool {
    distance < 9.0 && answers.visible()
}

#[inline]
fn notices(distance: f32, answers: &Answers) -> bool {
    distance < 12.0 && answers.visible()
}

impl<const INLINE: bool> Soldier<INLINE> {
    #[inline]
    fn play(&mut self, clip: Clip, tally: &mut Tally) {
        self.clip = clip;
        tally.act::<INLINE>(Action::Play(clip));
    }

    /// Its wait counts from `late` microseconds ago.
    fn enter(&mut self, state: State, late: i32, tally: &mut Tally) {
        match self.state {
            State::Burst | State::Grenade => tally.act::<INLINE>(Action::FreeSlot),
            State::Advance
            | State::Search
            | State::Flank
            | State::TakeCover
            | State::Retire
            | State::Dodge => {
                tally.act::<INLINE>(Action::Halt);
            }
            _ => {}
        }
        let mut go = |to| {
            tally.act::<INLINE>(Action::Go { to });
            (Clip::Run, Timer::NEVER)
        };
        let (clip, wait) = match state {
            State::Advance => go(Goal::Player),
            State::Flank => go(Goal::Flank),
            State::TakeCover | State::Retire => go(Goal::Cover),
            State::Dodge => go(Goal::Away),
            State::Watch => (Clip::Idle, GLANCE),
            State::Alarm => {
                tally.act::<INLINE>(Action::Shout);
                (Clip::Signal, Timer::NEVER)
            }
            State::Burst => {
                self.shots = self.ammo.min(3);
                (Clip::Aim, 600 * MS)
            }
            State::Grenade => (Clip::Throw, 500 * MS),
            State::Search => (Clip::Idle, draw(&mut self.chance, 2_000 * MS, 3_000 * MS)),
            State::Reload => (Clip::Reload, Timer::NEVER),
            State::Kick => (Clip::Melee, 500 * MS),
            State::Cower => (Clip::Crouch, 1_500 * MS),
            State::Flinch => (Clip::Hurt, Timer::NEVER),
            State::Regroup => (Clip::Idle, draw(&mut self.chance, 400 * MS, 900 * MS)),
            State::Dead => (Clip::Die, Timer::NEVER),
        };
        // A loop goes on from one state into another.
        if clip != self.clip || !clip.is_looping() || state == self.state {
            self.play(clip, tally);
        }
        (self.state, self.wait) = (state, Timer::of(wait, late));
        (self.is_under_way, self.certainty) = (false, 0);
    }

    fn plan(&mut self, late: i32, distance: f32, answers: &Answers) -> State {
        if distance < 1.5 {
            State::Kick
        } else if self.ammo == 0 {
            State::Retire
        } else if !can_shoot(distance, answers) {
            State::Advance
        } else if answers.take_slot() {
            match self
                .chance
                .pick(&[3, 2 * i32::from(self.grenade.was_ready(late))])
            {
                Some(0) => State::Burst,
                _ => State::Grenade,
            }
        } else if self.chance.pick(&[2 * i32::from(self.flanks < 2), 1]) == Some(0) {
            self.flanks += 1;
            State::Flank
        } else {
            self.flanks = 0;
            State::TakeCover
        }
    }

    /// His wait ran out `late` microseconds ago.
    #[inline]
    fn go_on(&mut self, late: i32, distance: f32, answers: &Answers, tally: &mut Tally) {
        let mut wait = Timer::NEVER;
        match self.state {
            State::Watch if notices(distance, answers) => {
                return self.enter(State::Alarm, late, tally);
            }
            State::Watch => wait = GLANCE,
            State::Burst if self.shots == 0 => return self.enter(State::Regroup, late, tally),
            State::Burst => {
                tally.act::<INLINE>(Action::Shoot);
                (self.ammo, self.shots, wait) = (self.ammo - 1, self.shots - 1, 200 * MS);
            }
            State::Grenade if !self.is_under_way => {
                tally.act::<INLINE>(Action::ThrowGrenade);
                (self.grenade, self.is_under_way) = (Timer::of(8_000 * MS, late), true);
            }
            State::Kick if !self.is_under_way => {
                tally.act::<INLINE>(Action::Kick);
                self.is_under_way = true;
            }
            State::Search if !self.is_under_way => {
                tally.act::<INLINE>(Action::Go { to: Goal::Post });
                self.play(Clip::Run, tally);
                self.is_under_way = true;
            }
            State::TakeCover if !self.is_under_way => {}
            State::TakeCover | State::Cower | State::Regroup => {
                let next = self.plan(late, distance, answers);
                return self.enter(next, late, tally);
            }
            _ => {}
        }
        self.wait = Timer::of(wait, late);
    }

    #[inline]
    fn is_certain(&mut self, is_true: bool, dt: Dt) -> bool {
        self.certainty = if is_true {
            self.certainty + dt.micros
        } else {
            0
        };
        self.certainty >= CERTAINTY
    }
}

impl<const INLINE: bool> Enemy<super::Soldier> for Soldier<INLINE> {
    fn spawn(seed: u64) -> Self {
        Self {
            state: State::Watch,
            clip: Clip::Idle,
            is_under_way: false,
            ammo: MAGAZINE,
            shots: 0,
            flanks: 0,
            wait: Timer::of(GLANCE, 0),
            grenade: Timer::READY,
            certainty: 0,
            chance: Chance::seeded(seed),
        }
    }

    #[inline]
    fn tick(
        &mut self,
        dt: Dt,
        &Inputs { distance }: &Inputs,
        answers: &Answers,
        tally: &mut Tally,
    ) {
        self.wait.pass(dt);
        self.grenade.pass(dt);
        let state = self.state;
        match state {
            State::Burst if self.is_certain(!answers.visible(), dt) => {
                self.enter(State::Advance, 0, tally)
            }
            State::Advance if self.is_certain(can_shoot(distance, answers), dt) => {
                self.enter(State::Regroup, 0, tally)
            }
            State::Search if self.is_certain(notices(distance, answers), dt) => {
                self.enter(State::Alarm, 0, tally)
            }
            _ => {}
        }
        while let Some(late) = self.wait.overrun() {
            self.go_on(late, distance, answers, tally);
        }
    }

    #[inline]
    fn send(
        &mut self,
        event: Event,
        &Inputs { distance }: &Inputs,
        answers: &Answers,
        tally: &mut Tally,
    ) {
        let next = match (event, self.state) {
            (_, State::Dead) => return,
            (Event::Hurt { hp: ..=0 }, _) => State::Dead,
            (Event::Hurt { .. }, State::Watch) => State::Alarm,
            (Event::Hurt { .. }, State::Grenade | State::Dodge) => return,
            (Event::Hurt { .. }, _) => State::Flinch,
            (Event::Danger, _) => State::Dodge,
            (Event::Failed, State::Flank) => State::TakeCover,
            (Event::Failed, State::Retire) => State::Reload,
            (Event::Failed, State::Dodge) => State::Cower,
            (Event::Failed, _) => State::Regroup,
            (Event::Arrived, State::Advance) => State::Search,
            (Event::Arrived, State::Search) if self.is_under_way => State::Watch,
            (Event::Arrived, State::Retire) => State::Reload,
            (Event::Arrived, State::TakeCover) if !self.is_under_way => {
                self.wait = Timer::of(draw(&mut self.chance, 1_000 * MS, 2_000 * MS), 0);
                self.is_under_way = true;
                return self.play(Clip::Crouch, tally);
            }
            (Event::AnimEnd(Clip::Throw), State::Grenade) if self.is_under_way => State::TakeCover,
            (Event::AnimEnd(Clip::Melee), State::Kick) if self.is_under_way => State::Dodge,
            (Event::AnimEnd(Clip::Reload), State::Reload) => {
                self.ammo = MAGAZINE;
                self.plan(0, distance, answers)
            }
            (Event::Alerted, State::Watch)
            | (Event::Arrived, State::Flank | State::Dodge)
            | (Event::AnimEnd(Clip::Signal), State::Alarm)
            | (Event::AnimEnd(Clip::Hurt), State::Flinch) => self.plan(0, distance, answers),
            _ => return,
        };
        self.enter(next, 0, tally);
    }

    fn state_code(&self) -> u64 {
        with_value(self.state as u64, self.ammo.into())
    }
}
