use statig::Outcome::{self, Handled, Super, Transition};
use statig::blocking::{InitializedStateMachine, IntoStateMachineExt};
use statig::state_machine;

use super::{Action, Clip, Event, Inputs, RELOAD, is_close};
use crate::periodic::falls_due;
use crate::tally::Tally;
use crate::workload::{Dt, Enemy, state_code};

pub struct Machine<const INLINE: bool> {
    states: InitializedStateMachine<Grunt<INLINE>>,
    close: bool,
}

pub struct Grunt<const INLINE: bool>;

pub enum Step {
    Tick { dt: u32, sees: bool, close: bool },
    Sent(Event),
}

#[state_machine(initial = "State::idle()")]
impl<const INLINE: bool> Grunt<INLINE> {
    #[superstate]
    fn alive(event: &Step, context: &mut Tally) -> Outcome<State> {
        match event {
            Step::Sent(Event::Damaged { hp: ..=0 }) => Self::go(State::dead(), Clip::Die, context),
            Step::Sent(Event::Damaged { .. }) => Self::go(State::hit(), Clip::Hurt, context),
            _ => Handled,
        }
    }

    #[state(superstate = "alive")]
    fn idle(event: &Step, context: &mut Tally) -> Outcome<State> {
        match event {
            Step::Tick { sees: false, .. } => Transition(State::patrol()),
            Step::Tick { close: true, .. } => {
                Self::go(State::attack(RELOAD), Clip::Attack, context)
            }
            Step::Tick { .. } => Transition(State::approach()),
            Step::Sent(_) => Super,
        }
    }

    #[state(superstate = "alive")]
    fn attack(reload: &mut u32, event: &Step, context: &mut Tally) -> Outcome<State> {
        let Step::Tick { dt, sees, close } = *event else {
            return Super;
        };
        if falls_due(reload, dt, RELOAD) {
            context.act::<INLINE>(Action::Shoot);
        }
        match (sees, close) {
            (false, _) => Self::go(State::idle(), Clip::Walk, context),
            (_, false) => Self::go(State::approach(), Clip::Walk, context),
            _ => Handled,
        }
    }

    #[state(superstate = "alive")]
    fn approach(event: &Step, context: &mut Tally) -> Outcome<State> {
        match event {
            Step::Tick { sees: false, .. } => Transition(State::idle()),
            Step::Tick { close: true, .. } => {
                Self::go(State::attack(RELOAD), Clip::Attack, context)
            }
            Step::Tick { .. } => Handled,
            Step::Sent(_) => Super,
        }
    }

    #[state(superstate = "alive")]
    fn patrol(event: &Step) -> Outcome<State> {
        match event {
            Step::Tick { sees: true, .. } => Transition(State::idle()),
            Step::Tick { .. } => Handled,
            Step::Sent(_) => Super,
        }
    }

    #[state(superstate = "alive")]
    fn hit(event: &Step, context: &mut Tally) -> Outcome<State> {
        match event {
            Step::Sent(Event::AnimEnd(Clip::Hurt)) => Self::go(State::idle(), Clip::Walk, context),
            Step::Tick { .. } => Handled,
            Step::Sent(_) => Super,
        }
    }

    #[state]
    fn dead(event: &Step, context: &mut Tally) -> Outcome<State> {
        let Step::Sent(Event::AnimEnd(Clip::Die)) = event else {
            return Handled;
        };
        context.act::<INLINE>(Action::Revive);
        Transition(State::respawn())
    }

    #[state]
    fn respawn(event: &Step, context: &mut Tally) -> Outcome<State> {
        match event {
            Step::Tick { .. } => Self::go(State::idle(), Clip::Walk, context),
            Step::Sent(_) => Handled,
        }
    }
}

impl<const INLINE: bool> Grunt<INLINE> {
    #[inline]
    fn go(state: State, clip: Clip, tally: &mut Tally) -> Outcome<State> {
        tally.act::<INLINE>(Action::Play(clip));
        Transition(state)
    }
}

impl<const INLINE: bool> Enemy<super::Grunt> for Machine<INLINE> {
    fn spawn(_: u64) -> Self {
        Self {
            states: (Grunt.uninitialized_state_machine()).init_with_context(&mut Tally::default()),
            close: false,
        }
    }

    #[inline]
    fn tick(&mut self, dt: Dt, inputs: &Inputs, _: &(), tally: &mut Tally) {
        self.close = is_close(self.close, inputs.distance);
        let step = Step::Tick {
            dt: dt.micros,
            sees: inputs.sees,
            close: self.close,
        };
        self.states.handle_with_context(&step, tally);
    }

    #[inline]
    fn send(&mut self, event: Event, _: &Inputs, _: &(), tally: &mut Tally) {
        self.states.handle_with_context(&Step::Sent(event), tally);
    }

    fn state_code(&self) -> u64 {
        state_code!(self.states.state(), State: Idle Attack Approach Patrol Hit Dead Respawn)
    }
}
