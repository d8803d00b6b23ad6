use super::{Action, Clip, Event, Inputs, RELOAD, is_close};
use crate::periodic::falls_due;
use crate::tally::Tally;
use crate::workload::{Dt, Enemy, state_code};
use graph::{Input, Output, State};

// It has no guards, so what the enemy senses is sorted into three inputs first.
rust_fsm::state_machine! {
    graph(Idle)

    Idle => {
        Near => Attack [Attack], Far => Approach, Unseen => Patrol,
        Killed => Dead [Die], Hurt => Hit [Hurt]
    },
    Attack => {
        Far => Approach [Walk], Unseen => Idle [Walk],
        Killed => Dead [Die], Hurt => Hit [Hurt]
    },
    Approach => {
        Near => Attack [Attack], Unseen => Idle,
        Killed => Dead [Die], Hurt => Hit [Hurt]
    },
    Patrol => { Near => Idle, Far => Idle, Killed => Dead [Die], Hurt => Hit [Hurt] },
    Hit => { HurtEnded => Idle [Walk], Killed => Dead [Die], Hurt => Hit [Hurt] },
    Dead(DieEnded) => Respawn [Revive],
    Respawn => { Near => Idle [Walk], Far => Idle [Walk], Unseen => Idle [Walk] }
}

pub struct Grunt<const INLINE: bool> {
    states: graph::StateMachine,
    close: bool,
    reload: u32,
}

impl<const INLINE: bool> Grunt<INLINE> {
    #[inline]
    fn consume(&mut self, input: &Input, tally: &mut Tally) {
        let Ok(Some(output)) = self.states.consume(input) else {
            return;
        };
        tally.act::<INLINE>(match output {
            Output::Attack => {
                self.reload = RELOAD;
                Action::Play(Clip::Attack)
            }
            Output::Walk => Action::Play(Clip::Walk),
            Output::Hurt => Action::Play(Clip::Hurt),
            Output::Die => Action::Play(Clip::Die),
            Output::Revive => Action::Revive,
        });
    }
}

impl<const INLINE: bool> Enemy<super::Grunt> for Grunt<INLINE> {
    fn spawn(_: u64) -> Self {
        Self {
            states: graph::StateMachine::new(),
            close: false,
            reload: 0,
        }
    }

    #[inline]
    fn tick(&mut self, dt: Dt, inputs: &Inputs, _: &(), tally: &mut Tally) {
        self.close = is_close(self.close, inputs.distance);
        let is_attacking = matches!(self.states.state(), State::Attack);
        if is_attacking && falls_due(&mut self.reload, dt.micros, RELOAD) {
            tally.act::<INLINE>(Action::Shoot);
        }
        let input = match (inputs.sees, self.close) {
            (false, _) => Input::Unseen,
            (true, false) => Input::Far,
            (true, true) => Input::Near,
        };
        self.consume(&input, tally);
    }

    #[inline]
    fn send(&mut self, event: Event, _: &Inputs, _: &(), tally: &mut Tally) {
        let input = match event {
            Event::AnimEnd(Clip::Hurt) => Input::HurtEnded,
            Event::AnimEnd(Clip::Die) => Input::DieEnded,
            Event::AnimEnd(_) => return,
            Event::Damaged { hp: ..=0 } => Input::Killed,
            Event::Damaged { .. } => Input::Hurt,
        };
        self.consume(&input, tally);
    }

    fn state_code(&self) -> u64 {
        state_code!(self.states.state(), State: Idle Attack Approach Patrol Hit Dead Respawn)
    }
}
