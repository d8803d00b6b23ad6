//! The kinds of step, as variables.

use index_vec::Idx;

use super::placement;
use crate::logic::{Budgeted, Dd, Digits, Logic, Meaning, Range, Source, Term, VariableKind};
use fsm_dsl_ir::model::{ClipId, EventId, Machine, Type};

/// Which step is taken: a start, a tick, or the send of an event or of a clip's end, in that order.
pub struct Kinds {
    pub digits: Digits,
    pub start: Dd,
    pub tick: Dd,
    pub sends: Vec<Dd>,
    /// A tick's `dt`.
    pub dt: Term,
    pub time_passes: Dd,
    events: usize,
}

impl Kinds {
    /// The number of a tick.
    pub const TICK: u64 = 1;
    /// The number of the first send.
    pub const SEND: u64 = 2;

    pub fn new(machine: &Machine, logic: &Logic) -> Budgeted<Self> {
        let size = Self::SEND + (machine.events.len() + machine.clips.len()) as u64;
        let digits = Digits::new(
            logic,
            placement::FIRST,
            VariableKind::Step,
            Meaning::Other,
            size,
        );
        let any_time = Range::anything(Type::Duration);
        let dt = logic.unknown(Source::Dt, Type::Duration, any_time, placement::FIRST);
        let sends = (Self::SEND..size).map(|kind| digits.is(logic, kind));
        Ok(Self {
            start: digits.is(logic, 0)?,
            tick: digits.is(logic, Self::TICK)?,
            sends: sends.collect::<Budgeted<_>>()?,
            time_passes: logic.reaches(dt, 1)?,
            digits,
            dt,
            events: machine.events.len(),
        })
    }

    pub fn send(&self, event: EventId) -> Dd {
        self.sends[event.index()]
    }

    pub fn anim_end(&self, clip: ClipId) -> Dd {
        self.sends[self.events + clip.index()]
    }
}
