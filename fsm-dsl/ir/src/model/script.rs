//! Checked scripts: the body of a `test`, and the input of `fsm run`.

use fsm_core::arith::Micros;

use super::{ActionId, ClipId, EventId, Expr, InputId, MachineId, Value};
use crate::source::Span;

pub use fsm_core::script::DEFAULT_TICK;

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
    /// The other commands.
    pub commands: Vec<Command>,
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
    Set(Vec<(InputId, Value)>),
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
    /// An action, with these arguments if any are written. A host value matches any.
    Called(ActionId, Option<Vec<Value>>),
    /// A clip.
    Played(ClipId),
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
