//! Scripts: the body of a `test`, and the input of `fsm run`.

use super::{Call, Expr, Name, Path, Setting};
use fsm_dsl_ir::source::Span;

/// A list of commands.
#[derive(Clone, Debug, Default)]
pub struct Script {
    /// The commands, in the order written.
    pub commands: Vec<Command>,
    /// Whether a syntax error was reported in it, which may have hidden a `set`.
    pub has_errors: bool,
}

/// One command of a [`Script`].
#[derive(Clone, Debug)]
pub struct Command {
    /// What it is.
    pub kind: CommandKind,
    /// Its text, without a `;`.
    pub span: Span,
}

/// What a [`Command`] is.
#[derive(Clone, Debug)]
pub enum CommandKind {
    /// `given in(Attack), hits = 3`.
    Given(Vec<Fact>),
    /// `seed 7`.
    Seed(u64),
    /// `rate 35`.
    Rate(u64),
    /// `repeat 10 { .. }`.
    Repeat {
        /// How many rounds there are.
        count: u64,
        /// The text before the `{`.
        head: Span,
        /// The commands of a round.
        body: Vec<Command>,
    },
    /// `set sees = true, distance = 1.5`.
    Set(Vec<Setting>),
    /// `start`.
    Start,
    /// `stop`.
    Stop,
    /// `tick` or `tick 250ms`.
    Tick(Option<Expr>),
    /// `wait 2s`.
    Wait(Expr),
    /// `send hit(3)`, `send bash` or `send anim_end(hurt)`.
    Send(Call),
    /// `expect EXPR`.
    Expect(Expr),
    /// `expect [not] called ..` or `expect [not] played ..`.
    ExpectOutput {
        /// Whether `not` is written.
        negated: bool,
        /// What to look for.
        output: Output,
        /// The number before `times`.
        times: Option<u64>,
    },
    /// Text that could not be read.
    Error,
}

/// What an `expect called` or `expect played` looks for.
#[derive(Clone, Debug)]
pub enum Output {
    /// An action, with arguments if there are parentheses.
    Called(Name, Option<Vec<Expr>>),
    /// A query, likewise.
    Asked(Name, Option<Vec<Expr>>),
    /// A clip.
    Played(Name),
}

/// One part of a `given`: `in(Attack)`, `elapsed(Attack) = 1s`, `hits = 3` or `stopped`.
#[derive(Clone, Debug)]
pub struct Fact {
    /// The word before its parentheses, if it has any.
    pub property: Option<Name>,
    /// What is in them, or else what stands in their place.
    pub subjects: Vec<Subject>,
    /// What follows `=`.
    pub value: Option<Expr>,
    /// Its text.
    pub span: Span,
}

/// What a [`Fact`] is about: `Attack`, `Attack.hits` or `Attack.every 2`.
#[derive(Clone, Debug)]
pub struct Subject {
    /// Its names. Before a number, the last is a kind.
    pub path: Path,
    /// Which of that kind it is.
    pub number: Option<u64>,
    /// Its text.
    pub span: Span,
}
