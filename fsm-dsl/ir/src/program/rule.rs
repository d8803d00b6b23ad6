//! What lowering says of each rule, so that nothing after it has to know what the keywords mean.

use super::{Expr, FlagId, TimerId, Wait};
use crate::model::{ChoiceId, ClipId, EventId, NodeId};
use crate::source::Span;

/// A rule fires in a search for its `occasion` that reaches it, if it is `due` and its `guard` is true.
#[derive(Clone, Debug)]
pub struct Rule {
    /// The search that tries it.
    pub occasion: Occasion,
    /// Whether its wait is over and it is not spent; for `on anim_end`, whether its clip is current.
    pub due: Expr,
    /// The condition of a `when`, or the `if` of another rule.
    pub guard: Expr,
    /// What it waits for, if it keeps time.
    pub timing: Option<Timing>,
    /// Its place on the agenda, if it is tried at its own moment and not once a tick.
    pub slot: Option<usize>,
    /// Whether it holds, and does not move, when its target is already active.
    pub holds: bool,
    /// As written, on one line and without its block.
    pub label: String,
    /// Where that is written.
    pub span: Span,
}

/// An arm of a choice, a `pick` or a `best`.
#[derive(Clone, Debug)]
pub struct Arm {
    /// The choice and the position in it, if it is an arm of one.
    pub choice: Option<(ChoiceId, usize)>,
    /// As written, on one line and without its block. A decision inside it is cut to its keyword.
    pub label: String,
    /// Where that is written.
    pub span: Span,
}

/// What starts a search.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Occasion {
    /// A tick.
    Tick,
    /// The end of the clip that the rule's state names; `None` if it names none.
    AnimEnd(Option<ClipId>),
    /// An event, sent or raised.
    Event(EventId),
    /// A node has become `done`, or a sequence has come to this step, which leaves.
    Done(NodeId),
}

/// How a [`Rule`] keeps time.
#[derive(Clone, Debug)]
pub struct Timing {
    /// What is timed.
    pub kind: TimingKind,
    /// A clock that has to reach the wait, or a countdown from it.
    pub timer: TimerId,
    /// How long it waits.
    pub wait: Wait,
    /// Set once it has fired in this visit, if it could otherwise fire again.
    pub spent: Option<FlagId>,
    /// What saves know it by.
    pub identity: Identity,
}

/// What a [`Timing`] times.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TimingKind {
    /// One wait from the state's entry.
    Once,
    /// A wait that starts again whenever the rule fires.
    Repeating,
    /// How long the guard has been true.
    Lasting,
}

/// When a timed rule fires, and what it does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Identity {
    /// `after`, `every` or `when`.
    pub keyword: &'static str,
    /// Its wait, or the D of `when C for D`.
    pub wait: String,
    /// Its guard, or that C; empty if it has none.
    pub condition: String,
    /// Its target and its block.
    pub effect: String,
    /// What the effect leads to, calls, assigns, starts and raises, sorted, without any values.
    pub subjects: Vec<String>,
    /// Its text without what formatting can change, by which saves of format 1 know it.
    pub source: String,
}
