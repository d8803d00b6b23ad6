//! What the agenda comes to in a tick in which at most one timed rule falls due.
//!
//! That rule is tried in the first search. Its moment is [`LATE`] before the tick's end, and
//! follows from its timer as the tick began.

use fsm_core::LONGEST_ORDINARY_TICK;
use fsm_core::arith::Micros;
use fsm_dsl_ir::model::{Comparison, Op, Type, Value};
use fsm_dsl_ir::program::{CellId, Expr, Place, Program, TempId, TimerId};
use index_vec::Idx;

/// A temp beyond the program's own.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Extra {
    /// How long after the tick's start the rule falls due; zero if it was due before.
    DueIn,
    /// How long before the tick's end that is.
    Late,
    /// What a cell held as the tick began. It is never assigned.
    Before(CellId),
}

pub(super) use Extra::{DueIn as DUE_IN, Late as LATE};

impl Extra {
    const FIRST: usize = 1 << 30;

    pub fn of(temp: TempId) -> Option<Self> {
        Some(match temp.index().checked_sub(Self::FIRST)? {
            0 => Self::DueIn,
            1 => Self::Late,
            later => Self::Before(CellId::from_usize(later - 2)),
        })
    }

    pub fn place(self) -> Place {
        let position = match self {
            Self::DueIn => 0,
            Self::Late => 1,
            Self::Before(cell) => 2 + cell.index(),
        };
        Place::Temp(TempId::from_usize(Self::FIRST + position))
    }

    pub fn get(self) -> Expr {
        Expr::Get(self.place())
    }
}

pub(super) fn time(micros: Micros) -> Expr {
    Expr::Const(Value::Duration(micros))
}

pub(super) fn minus(time: Expr, less: Expr) -> Expr {
    match (&time, &less) {
        (Expr::Const(Value::Duration(time)), Expr::Const(Value::Duration(less))) => {
            self::time(time.saturating_sub(*less))
        }
        _ if time == Expr::NO_TIME => time,
        _ => Expr::Apply(Op::SubTime, vec![time, less]),
    }
}

pub(super) fn is_zero(time: Expr) -> Expr {
    Expr::compare(time, Comparison::Equal, Expr::NO_TIME)
}

fn before(program: &Program, timer: TimerId) -> Expr {
    Extra::Before(program.timers[timer].cell).get()
}

fn is_longer_than(micros: Micros) -> Expr {
    Expr::compare(Expr::TickDt, Comparison::Greater, time(micros))
}

/// [`DUE_IN`] for a countdown, or for a clock with this wait.
pub(super) fn due_in(program: &Program, timer: TimerId, wait: Option<Expr>) -> Expr {
    let mark = wait.map_or(Expr::NO_TIME, |wait| minus(time(program.span(timer)), wait));
    minus(before(program, timer), mark)
}

/// [`LATE`] for what was due in this time. Nothing is late that was due before, or in a stall.
pub(super) fn lateness(due_in: Expr) -> Expr {
    let is_on_time = Expr::any([
        is_zero(due_in.clone()),
        is_longer_than(LONGEST_ORDINARY_TICK),
    ]);
    let late = minus(Expr::TickDt, due_in);
    Expr::choose(Type::Duration, is_on_time, Expr::NO_TIME, late)
}

/// How long before the tick's end a cooldown starts: at the moment, or else when it ran out.
pub(super) fn cooldown_lateness(program: &Program, cooldown: TimerId, has_moment: bool) -> Expr {
    let left = before(program, cooldown);
    lateness(match has_moment {
        true => Expr::choose(Type::Duration, is_zero(DUE_IN.get()), left, DUE_IN.get()),
        false => left,
    })
}

/// What a cell that has not been set in this tick holds at the moment.
pub(super) fn left_then(program: &Program, timer: TimerId) -> Expr {
    let is_cooldown = program.cooldowns.contains(&timer);
    match is_cooldown {
        true => minus(before(program, timer), minus(Expr::TickDt, LATE.get())),
        false => Expr::Apply(Op::AddTime, vec![Expr::Left(timer), LATE.get()]),
    }
}

/// A condition without which a wait of at least `least`, begun at the moment, outlasts the tick.
pub(super) fn may_end_too(wait: Expr, least: Micros) -> Expr {
    match least {
        0 => Expr::compare(wait, Comparison::LessOrEqual, LATE.get()),
        LONGEST_ORDINARY_TICK.. => Expr::FALSE,
        _ => Expr::all([
            is_longer_than(least),
            !is_longer_than(LONGEST_ORDINARY_TICK),
        ]),
    }
}

/// A time that a folded duration is never below.
pub(super) fn least(duration: &Expr) -> Micros {
    let values = match duration {
        Expr::Const(Value::Duration(micros)) => return *micros,
        Expr::If(_, parts) => &parts[1..],
        Expr::ByState(_, values) => values,
        _ => &[],
    };
    values.iter().map(least).min().unwrap_or(0)
}
