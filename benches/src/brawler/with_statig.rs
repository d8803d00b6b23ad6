use statig::Outcome::{self, Handled, Super, Transition};
use statig::blocking::{InitializedStateMachine, IntoStateMachineExt};
use statig::state_machine;

use super::{Action, Clip, Event, Inputs, is_detected, overrun, runs_out, stuns};
use super::{CHARGE, GLANCE, IDLE, REACH, SEARCH, STUN, WIND_UP};
use crate::periodic::falls_due;
use crate::tally::Tally;
use crate::workload::{Dt, Enemy, state_code};

pub struct Machine<const INLINE: bool> {
    states: InitializedStateMachine<Brawler<INLINE>>,
    detected: bool,
}

pub struct Brawler<const INLINE: bool> {
    hits: i32,
}

pub struct Step<'a> {
    /// `None` in a tick.
    sent: Option<Event>,
    dt: u32,
    inputs: &'a Inputs,
    detected: bool,
}

#[state_machine(initial = "State::move_()")]
impl<const INLINE: bool> Brawler<INLINE> {
    #[superstate]
    fn alive(&mut self, event: &Step<'_>, context: &mut Tally) -> Outcome<State> {
        match event.sent {
            Some(Event::Damaged { hp: ..=0 }) => Self::go(State::destroyed(), Clip::Die, context),
            Some(Event::Damaged { .. }) if stuns(&mut self.hits, event.inputs) => {
                Self::go(State::stun(STUN), Clip::Dizzy, context)
            }
            _ => Handled,
        }
    }

    #[state(superstate = "alive")]
    fn move_(event: &Step<'_>, context: &mut Tally) -> Outcome<State> {
        match event.sent {
            Some(_) => Super,
            None if event.inputs.distance < event.inputs.min_range => Self::alert(context),
            None if event.inputs.at_edge => Self::go(State::idle(IDLE), Clip::Idle, context),
            None => Handled,
        }
    }

    #[state(superstate = "alive")]
    fn idle(wait: &mut u32, event: &Step<'_>, context: &mut Tally) -> Outcome<State> {
        match event.sent {
            Some(_) => Super,
            None if event.inputs.distance < event.inputs.min_range => Self::alert(context),
            None if runs_out(wait, event.dt) => {
                context.act::<INLINE>(Action::Turn);
                Self::go(State::move_(), Clip::Walk, context)
            }
            None => Handled,
        }
    }

    #[state(superstate = "alive")]
    fn player_detected(event: &Step<'_>, context: &mut Tally) -> Outcome<State> {
        match event.sent {
            Some(_) => Super,
            None if !event.detected => Self::search(0, context),
            None if event.inputs.distance < REACH => Self::swing(0, context),
            None if event.inputs.distance < event.inputs.charge_range => Self::run(0, context),
            None => Handled,
        }
    }

    #[state(superstate = "alive")]
    fn look_for_player(
        wait: &mut u32,
        glance: &mut u32,
        event: &Step<'_>,
        context: &mut Tally,
    ) -> Outcome<State> {
        match event.sent {
            Some(_) => Super,
            None if event.detected => Self::alert(context),
            None if runs_out(wait, event.dt) => Self::go(State::move_(), Clip::Walk, context),
            None if falls_due(glance, event.dt, GLANCE) => Self::stay(Action::Turn, context),
            None => Handled,
        }
    }

    #[state(superstate = "alive")]
    fn melee_attack(wait: &mut u32, event: &Step<'_>, context: &mut Tally) -> Outcome<State> {
        match event.sent {
            Some(Event::AnimEnd(Clip::Melee)) => Self::regroup(event, 0, context),
            Some(_) => Super,
            None if *wait > 0 && runs_out(wait, event.dt) => Self::stay(Action::Strike, context),
            None => Handled,
        }
    }

    #[state(superstate = "alive")]
    fn stun(wait: &mut u32, event: &Step<'_>, context: &mut Tally) -> Outcome<State> {
        match event.sent {
            Some(_) => Super,
            None => match overrun(wait, event.dt) {
                None => Handled,
                Some(late) if event.detected => Self::run(late, context),
                Some(late) => Self::search(late, context),
            },
        }
    }

    #[state(superstate = "alive")]
    fn charge(wait: &mut u32, event: &Step<'_>, context: &mut Tally) -> Outcome<State> {
        match event.sent {
            Some(_) => Super,
            None => match overrun(wait, event.dt) {
                None => Handled,
                Some(late) if event.inputs.distance < REACH => Self::swing(late, context),
                Some(late) => Self::regroup(event, late, context),
            },
        }
    }

    #[state]
    fn destroyed() -> Outcome<State> {
        Handled
    }
}

impl<const INLINE: bool> Brawler<INLINE> {
    fn go(state: State, clip: Clip, tally: &mut Tally) -> Outcome<State> {
        tally.act::<INLINE>(Action::Play(clip));
        Transition(state)
    }

    fn stay(action: Action, tally: &mut Tally) -> Outcome<State> {
        tally.act::<INLINE>(action);
        Handled
    }

    fn alert(tally: &mut Tally) -> Outcome<State> {
        Self::go(State::player_detected(), Clip::Alert, tally)
    }

    fn search(late: u32, tally: &mut Tally) -> Outcome<State> {
        Self::go(
            State::look_for_player(SEARCH - late, GLANCE - late),
            Clip::Idle,
            tally,
        )
    }

    fn swing(late: u32, tally: &mut Tally) -> Outcome<State> {
        Self::go(State::melee_attack(WIND_UP - late), Clip::Melee, tally)
    }

    fn run(late: u32, tally: &mut Tally) -> Outcome<State> {
        Self::go(State::charge(CHARGE - late), Clip::Run, tally)
    }

    fn regroup(step: &Step, late: u32, tally: &mut Tally) -> Outcome<State> {
        if step.detected {
            Self::alert(tally)
        } else {
            Self::search(late, tally)
        }
    }
}

impl<const INLINE: bool> Machine<INLINE> {
    #[inline]
    fn step(&mut self, sent: Option<Event>, dt: u32, inputs: &Inputs, tally: &mut Tally) {
        let detected = self.detected;
        self.states.handle_with_context(
            &Step {
                sent,
                dt,
                inputs,
                detected,
            },
            tally,
        );
    }
}

impl<const INLINE: bool> Enemy<super::Brawler> for Machine<INLINE> {
    fn spawn(_: u64) -> Self {
        let states = Brawler { hits: 0 }.uninitialized_state_machine();
        Self {
            states: states.init_with_context(&mut Tally::default()),
            detected: false,
        }
    }

    #[inline]
    fn tick(&mut self, dt: Dt, inputs: &Inputs, _: &(), tally: &mut Tally) {
        self.detected = is_detected(self.detected, inputs);
        self.step(None, dt.micros, inputs, tally);
    }

    #[inline]
    fn send(&mut self, event: Event, inputs: &Inputs, _: &(), tally: &mut Tally) {
        self.step(Some(event), 0, inputs, tally);
    }

    fn state_code(&self) -> u64 {
        state_code!(self.states.state(), State:
            Move Idle PlayerDetected LookForPlayer MeleeAttack Stun Charge Destroyed)
    }
}
