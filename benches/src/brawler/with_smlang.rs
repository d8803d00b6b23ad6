use super::{Action, Clip, Event, Inputs, is_detected, stuns};
use super::{CHARGE, GLANCE, IDLE, REACH, SEARCH, STUN, WIND_UP};
use crate::tally::Tally;
use crate::workload::{Dt, Enemy, state_code};

smlang::statemachine! {
    temporary_context: &mut Tally,
    transitions: {
        *Move + Tick(&'a Inputs) [near] / alert = PlayerDetected,
        Move + Tick(&'a Inputs) [at_edge] / rest = Idle,
        Idle + Tick(&'a Inputs) [near] / alert = PlayerDetected,
        Idle + Tick(&'a Inputs) [over] / turn_back = Move,
        PlayerDetected + Tick(&'a Inputs) [!detected] / search = LookForPlayer,
        PlayerDetected + Tick(&'a Inputs) [close] / swing = MeleeAttack,
        PlayerDetected + Tick(&'a Inputs) [in_charge_range] / run = Charge,
        LookForPlayer + Tick(&'a Inputs) [detected] / alert = PlayerDetected,
        LookForPlayer + Tick(&'a Inputs) [over] / walk = Move,
        LookForPlayer + Tick(&'a Inputs) [glance_due] / glance,
        MeleeAttack + Tick(&'a Inputs) [over] / strike,
        MeleeAttack + MeleeEnded(&'a Inputs) [detected] / alert = PlayerDetected,
        MeleeAttack + MeleeEnded(&'a Inputs) / search = LookForPlayer,
        Stun + Tick(&'a Inputs) [over && detected] / run_late = Charge,
        Stun + Tick(&'a Inputs) [over] / search_late = LookForPlayer,
        Charge + Tick(&'a Inputs) [over && close] / swing_late = MeleeAttack,
        Charge + Tick(&'a Inputs) [over && detected] / alert = PlayerDetected,
        Charge + Tick(&'a Inputs) [over] / search_late = LookForPlayer,
        Move | Idle | PlayerDetected | LookForPlayer | MeleeAttack | Stun | Charge
            + Stunned(&'a Inputs) / reel = Stun,
        Move | Idle | PlayerDetected | LookForPlayer | MeleeAttack | Stun | Charge
            + Killed(&'a Inputs) / die = Destroyed,
    }
}

pub type Machine<const INLINE: bool> = StateMachine<Brawler<INLINE>>;

#[derive(Default)]
pub struct Brawler<const INLINE: bool> {
    detected: bool,
    hits: i32,
    // Each is below zero once it is overdue.
    wait: i32,
    glance: i32,
}

macro_rules! guards {
    ($($name:ident: |$this:pat_param, $inputs:pat_param| $value:expr,)+) => {$(
        fn $name(&self, _: &mut Tally, $inputs: &Inputs) -> Result<bool, ()> {
            let $this = self;
            Ok($value)
        }
    )+};
}

macro_rules! entries {
    ($($name:ident: $clip:ident for $wait:expr,)+) => {$(
        fn $name(&mut self, tally: &mut Tally, _: &Inputs) -> Result<(), ()> {
            (self.wait, self.glance) = (u32::cast_signed($wait), GLANCE.cast_signed());
            tally.done::<INLINE>(Action::Play(Clip::$clip))
        }
    )+};
}

/// Entries whose waits count from when the last one ended.
macro_rules! late_entries {
    ($($name:ident: $entry:ident,)+) => {$(
        fn $name(&mut self, tally: &mut Tally, inputs: &Inputs) -> Result<(), ()> {
            let overdue = self.wait;
            self.$entry(tally, inputs)?;
            self.wait += overdue;
            self.glance += overdue;
            Ok(())
        }
    )+};
}

impl<const INLINE: bool> StateMachineContext for Brawler<INLINE> {
    guards! {
        near: |_, inputs| inputs.distance < inputs.min_range,
        at_edge: |_, inputs| inputs.at_edge,
        close: |_, inputs| inputs.distance < REACH,
        in_charge_range: |_, inputs| inputs.distance < inputs.charge_range,
        detected: |this, _| this.detected,
        over: |this, _| this.wait <= 0,
        glance_due: |this, _| this.glance <= 0,
    }

    entries! {
        walk: Walk for 0,
        rest: Idle for IDLE,
        alert: Alert for 0,
        search: Idle for SEARCH,
        swing: Melee for WIND_UP,
        run: Run for CHARGE,
        reel: Dizzy for STUN,
        die: Die for 0,
    }

    late_entries! {
        search_late: search,
        swing_late: swing,
        run_late: run,
    }

    fn turn_back(&mut self, tally: &mut Tally, inputs: &Inputs) -> Result<(), ()> {
        tally.act::<INLINE>(Action::Turn);
        self.walk(tally, inputs)
    }

    fn glance(&mut self, tally: &mut Tally, _: &Inputs) -> Result<(), ()> {
        self.glance += GLANCE.cast_signed();
        tally.done::<INLINE>(Action::Turn)
    }

    fn strike(&mut self, tally: &mut Tally, _: &Inputs) -> Result<(), ()> {
        self.wait = i32::MAX;
        tally.done::<INLINE>(Action::Strike)
    }
}

// An error from `process_event` says only that no rule applied.
impl<const INLINE: bool> Enemy<super::Brawler> for Machine<INLINE> {
    fn spawn(_: u64) -> Self {
        Self::new(Brawler::default())
    }

    #[inline]
    fn tick(&mut self, dt: Dt, inputs: &Inputs, _: &(), tally: &mut Tally) {
        let brawler = self.context_mut();
        brawler.detected = is_detected(brawler.detected, inputs);
        brawler.wait = brawler.wait.wrapping_sub_unsigned(dt.micros);
        brawler.glance = brawler.glance.wrapping_sub_unsigned(dt.micros);
        let _ = self.process_event(tally, Events::Tick(inputs));
    }

    #[inline]
    fn send(&mut self, event: Event, inputs: &Inputs, _: &(), tally: &mut Tally) {
        let event = match event {
            Event::Damaged { hp: ..=0 } => Events::Killed(inputs),
            Event::Damaged { .. } if stuns(&mut self.context_mut().hits, inputs) => {
                Events::Stunned(inputs)
            }
            Event::AnimEnd(Clip::Melee) => Events::MeleeEnded(inputs),
            _ => return,
        };
        let _ = self.process_event(tally, event);
    }

    fn state_code(&self) -> u64 {
        state_code!(self.state(), States:
            Move Idle PlayerDetected LookForPlayer MeleeAttack Stun Charge Destroyed)
    }
}
