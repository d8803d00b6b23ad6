use super::{Action, Clip, Event, Inputs, RELOAD, is_close};
use crate::periodic::falls_due;
use crate::tally::Tally;
use crate::workload::{Dt, Enemy, state_code};

smlang::statemachine! {
    temporary_context: &mut Tally,
    transitions: {
        *Idle + Tick [sees && close] / attack = Attack,
        Idle + Tick [sees] = Approach,
        Idle + Tick = Patrol,
        Attack + Tick [!sees] / walk = Idle,
        Attack + Tick [!close] / walk = Approach,
        Approach + Tick [!sees] = Idle,
        Approach + Tick [close] / attack = Attack,
        Patrol + Tick [sees] = Idle,
        Respawn + Tick / walk = Idle,
        Idle | Attack | Approach | Patrol | Hit + Killed / die = Dead,
        Idle | Attack | Approach | Patrol | Hit + Hurt / hurt = Hit,
        Hit + HurtEnded / walk = Idle,
        Dead + DieEnded / revive = Respawn,
    }
}

pub type Machine<const INLINE: bool> = StateMachine<Grunt<INLINE>>;

#[derive(Default)]
pub struct Grunt<const INLINE: bool> {
    sees: bool,
    close: bool,
    reload: u32,
}

impl<const INLINE: bool> StateMachineContext for Grunt<INLINE> {
    fn sees(&self, _: &mut Tally) -> Result<bool, ()> {
        Ok(self.sees)
    }

    fn close(&self, _: &mut Tally) -> Result<bool, ()> {
        Ok(self.close)
    }

    fn attack(&mut self, tally: &mut Tally) -> Result<(), ()> {
        self.reload = RELOAD;
        tally.done::<INLINE>(Action::Play(Clip::Attack))
    }

    fn walk(&mut self, tally: &mut Tally) -> Result<(), ()> {
        tally.done::<INLINE>(Action::Play(Clip::Walk))
    }

    fn die(&mut self, tally: &mut Tally) -> Result<(), ()> {
        tally.done::<INLINE>(Action::Play(Clip::Die))
    }

    fn hurt(&mut self, tally: &mut Tally) -> Result<(), ()> {
        tally.done::<INLINE>(Action::Play(Clip::Hurt))
    }

    fn revive(&mut self, tally: &mut Tally) -> Result<(), ()> {
        tally.done::<INLINE>(Action::Revive)
    }
}

// An error from `process_event` says only that no rule applied.
impl<const INLINE: bool> Enemy<super::Grunt> for Machine<INLINE> {
    fn spawn(_: u64) -> Self {
        Self::new(Grunt::default())
    }

    #[inline]
    fn tick(&mut self, dt: Dt, inputs: &Inputs, _: &(), tally: &mut Tally) {
        let is_attacking = matches!(self.state(), States::Attack);
        let grunt = self.context_mut();
        grunt.sees = inputs.sees;
        grunt.close = is_close(grunt.close, inputs.distance);
        if is_attacking && falls_due(&mut grunt.reload, dt.micros, RELOAD) {
            tally.act::<INLINE>(Action::Shoot);
        }
        let _ = self.process_event(tally, Events::Tick);
    }

    #[inline]
    fn send(&mut self, event: Event, _: &Inputs, _: &(), tally: &mut Tally) {
        let event = match event {
            Event::Damaged { hp: ..=0 } => Events::Killed,
            Event::Damaged { .. } => Events::Hurt,
            Event::AnimEnd(Clip::Hurt) => Events::HurtEnded,
            Event::AnimEnd(Clip::Die) => Events::DieEnded,
            Event::AnimEnd(_) => return,
        };
        let _ = self.process_event(tally, event);
    }

    fn state_code(&self) -> u64 {
        state_code!(self.state(), States: Idle Attack Approach Patrol Hit Dead Respawn)
    }
}
