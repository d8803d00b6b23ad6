//! Checked scripts: the body of a `test`, and the input of `fsm run`.

use std::fmt::Display;

use fsm_core::arith::Micros;

use super::{
    ActionId, ClipId, EventId, Expr, InputId, LatchId, MachineId, NodeId, QueryId, RuleId, Value,
    VarId,
};
use crate::diagnostic::Diagnostic;
use crate::program::TimerRole;
use crate::source::Span;

pub use fsm_core::script::{DEFAULT_TICK, tick_at_rate};

/// `test "name" for Machine { .. }`.
#[derive(Clone, Debug)]
pub struct Test {
    /// Its name.
    pub name: String,
    /// Where the name is written.
    pub span: Span,
    /// The machine that it runs.
    pub machine: MachineId,
    /// Its body.
    pub script: Script,
}

/// Commands for one machine. Every input has a value before anything reads it.
#[derive(Clone, Debug, Default)]
pub struct Script {
    /// What `seed` says, or 0.
    pub seed: u64,
    /// The situation that it begins in.
    pub given: Vec<Fact>,
    /// The other commands.
    pub commands: Vec<Command>,
}

/// One part of a `given`.
#[derive(Clone, Copy, Debug)]
pub struct Fact {
    /// What it says.
    pub kind: FactKind,
    /// Its text.
    pub span: Span,
}

/// What a [`Fact`] says.
#[derive(Clone, Copy, Debug)]
pub enum FactKind {
    /// A node is active. For the machine itself, that is `started`.
    In(NodeId),
    /// The game has stopped the machine.
    Stopped,
    /// The first node was last left with the second active.
    Last(NodeId, NodeId),
    /// An `after` has fired in this visit.
    Fired(RuleId),
    /// The time gone by on a clock, or left of a countdown.
    Time(TimerRole, Micros),
    /// A var's value.
    Var(VarId, Value),
    /// A latch's.
    Latch(LatchId, bool),
}

/// One command of a [`Script`].
#[derive(Clone, Debug)]
pub struct Command {
    /// What it does.
    pub kind: CommandKind,
    /// Its text.
    pub span: Span,
}

/// What a [`Command`] does.
#[derive(Clone, Debug)]
pub enum CommandKind {
    /// `set`.
    Set(Vec<Given>),
    /// `start`.
    Start,
    /// `stop`.
    Stop,
    /// `tick` or `wait`.
    Tick {
        /// The duration of each tick.
        dt: Micros,
        /// How many there are.
        count: u64,
    },
    /// `repeat`.
    Repeat {
        /// How many rounds there are.
        count: u64,
        /// The commands of a round.
        body: Vec<Command>,
    },
    /// `send`.
    Send(Signal),
    /// `expect EXPR`. It names no `elapsed`; its `done` is the machine's.
    Expect(Expr),
    /// `expect [not] called ..` or `expect [not] played ..`.
    ExpectOutput {
        /// Whether `not` is written.
        negated: bool,
        /// What to look for among what the latest `tick`, `wait` or `send` gave.
        output: OutputPattern,
        /// How often exactly; `None` is at least once.
        times: Option<u64>,
    },
}

/// One part of a `set`.
#[derive(Clone, Debug, PartialEq)]
pub enum Given {
    /// An input's value.
    Input(InputId, Value),
    /// A `pub var`'s.
    Var(VarId, Value),
    /// A query's successive answers, for these arguments or for any. The last one stays.
    Answers(QueryId, Option<Vec<Value>>, Vec<Value>),
}

/// Something that the game sends.
#[derive(Clone, Debug, PartialEq)]
pub enum Signal {
    /// An event with its payload.
    Event(EventId, Vec<Value>),
    /// The end of a clip.
    AnimEnd(ClipId),
}

/// What an `expect called` or `expect played` looks for.
#[derive(Clone, Debug)]
pub enum OutputPattern {
    /// An action, with these arguments if any are written.
    Called(ActionId, Option<Vec<Value>>),
    /// A query, likewise.
    Asked(QueryId, Option<Vec<Value>>),
    /// A clip.
    Played(ClipId),
}

/// For each `repeat` around a command, outermost first: the round, from 1, and how many it has.
#[derive(Clone, Debug, Default)]
pub struct Rounds<N = u64>(pub Vec<(N, u64)>);

impl<N: Display> Rounds<N> {
    /// `in round 2 of 3, within round 1 of 5`, or nothing outside any `repeat`.
    pub fn show(&self) -> Option<String> {
        let rounds = self.0.iter().rev();
        let rounds = Vec::from_iter(rounds.map(|(round, of)| format!("round {round} of {of}")));
        (!rounds.is_empty()).then(|| format!("in {}", rounds.join(", within ")))
    }
}

impl Rounds {
    /// Makes a failure say in which round it came.
    pub fn locate(&self, mut failure: Diagnostic) -> Diagnostic {
        if let Some(rounds) = self.show() {
            failure.primary.text = format!("{rounds}: {}", failure.primary.text);
        }
        failure
    }
}

/// Visits the commands in the order in which they run, with each `repeat` replaced by its rounds.
///
/// # Errors
/// The first that `visit` gives.
pub fn unroll<E>(
    commands: &[Command],
    mut visit: impl FnMut(&Command, &Rounds) -> Result<(), E>,
) -> Result<(), E> {
    unroll_in(commands, &mut Rounds::default(), &mut visit)
}

fn unroll_in<E>(
    commands: &[Command],
    rounds: &mut Rounds,
    visit: &mut impl FnMut(&Command, &Rounds) -> Result<(), E>,
) -> Result<(), E> {
    for command in commands {
        let CommandKind::Repeat { count, body } = &command.kind else {
            visit(command, rounds)?;
            continue;
        };
        for round in 1..=*count {
            rounds.0.push((round, *count));
            unroll_in(body, rounds, visit)?;
            rounds.0.pop();
        }
    }
    Ok(())
}

impl CommandKind {
    /// Whether it is a `start`, `stop`, `tick`, `wait` or `send`.
    pub fn is_step(&self) -> bool {
        matches!(
            self,
            CommandKind::Start
                | CommandKind::Stop
                | CommandKind::Tick { .. }
                | CommandKind::Send(_)
        )
    }
}
