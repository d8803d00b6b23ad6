//! The kinds of step, as variables.

use index_vec::Idx;

use super::placement;
use super::queries::Game;
use crate::logic::{Budgeted, Dd, Digits, Logic, Meaning, Range, Source, Term, VariableKind};
use fsm_dsl_ir::model::{ClipId, EventId, Type, Value};
use fsm_dsl_ir::program::Program;

/// Which step is taken: a start, a tick, or the send of an event or of a clip's end, in that order.
///
/// With timed rules, a tick can search any number of times, so three more kinds follow. An opening
/// senses and makes the first search; each further search is a step; a closing does the rest.
/// Between them the machine is [mid-tick](super::Slot::MidTick). Together they cover every tick,
/// while `tick` is the plain one that scripts aim for: all that is due fires at its end.
pub struct Kinds {
    pub digits: Digits,
    pub start: Dd,
    pub tick: Dd,
    pub sends: Vec<Dd>,
    pub closing: Dd,
    /// An opening or a further search, which ends mid-tick.
    pub pauses: Dd,
    /// A further search or a closing, which begins mid-tick.
    pub resumes: Dd,
    /// A tick, or any part of one.
    pub in_tick: Dd,
    /// A tick's `dt`.
    pub dt: Term,
    pub time_passes: Dd,
    pub game: Game,
    events: usize,
}

impl Kinds {
    /// The number of a tick.
    pub const TICK: u64 = 1;
    /// The number of the first send.
    pub const SEND: u64 = 2;

    pub fn new(program: &Program, logic: &Logic) -> Budgeted<Self> {
        let machine = &program.machine;
        let opening = Self::SEND + (machine.events.len() + machine.clips.len()) as u64;
        let size = opening + if program.agenda_slots > 0 { 3 } else { 0 };
        let digits = Digits::new(
            logic,
            placement::FIRST,
            VariableKind::Step,
            Meaning::Other,
            size,
        );
        let any_time = Range::anything(Type::Duration);
        let dt = logic.unknown(Source::Dt, Type::Duration, any_time, placement::FIRST);
        let sends = (Self::SEND..opening).map(|kind| digits.is(logic, kind));
        let tick = digits.is(logic, Self::TICK)?;
        Ok(Self {
            start: digits.is(logic, 0)?,
            tick,
            closing: digits.is(logic, opening + 2)?,
            pauses: digits.within(logic, opening, opening + 2)?,
            resumes: digits.at_least(logic, opening + 1)?,
            in_tick: logic.or(tick, digits.at_least(logic, opening)?)?,
            sends: sends.collect::<Budgeted<_>>()?,
            time_passes: logic.reaches(dt, 1)?,
            digits,
            dt,
            game: Game::Any,
            events: machine.events.len(),
        })
    }

    /// The kinds if every step is a plain tick that takes no time, in a steady game.
    pub fn of_zero_time(&self, logic: &Logic) -> Self {
        Self {
            digits: self.digits.clone(),
            start: Dd::FALSE,
            tick: Dd::TRUE,
            sends: vec![Dd::FALSE; self.sends.len()],
            closing: Dd::FALSE,
            pauses: Dd::FALSE,
            resumes: Dd::FALSE,
            in_tick: Dd::TRUE,
            dt: logic.constant(Value::Duration(0)),
            time_passes: Dd::FALSE,
            game: Game::Steady,
            events: self.events,
        }
    }

    /// Whether a step of these kinds can read such an unknown.
    pub fn can_read(&self, source: Source) -> bool {
        self.game == Game::Any
            || !matches!(
                source,
                Source::Answer(..) | Source::Payload(..) | Source::Dt | Source::Timer(_, _, 1..)
            )
    }

    pub fn send(&self, event: EventId) -> Dd {
        self.sends[event.index()]
    }

    pub fn anim_end(&self, clip: ClipId) -> Dd {
        self.sends[self.events + clip.index()]
    }
}
