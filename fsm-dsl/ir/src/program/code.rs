//! The statements and expressions of a step program.

use std::ops::Range;

use super::{
    ArmId, CellId, FlagId, FunctionId, MemoryId, ProcId, RegionId, RouteId, Routes, TempId, TimerId,
};
use crate::model::{
    ActionId, ClipId, Comparison, EventId, InputId, LatchId, NodeId, Op, QueryId, RuleId, Type,
    Value, VarId,
};

/// Statements, run in order.
pub type Block = Vec<Stmt>;

/// One instruction.
#[derive(Clone, Debug, PartialEq)]
pub enum Stmt {
    /// Runs the first block if the condition is true, and otherwise the second.
    If(Expr, Block, Block),
    /// Runs the arm, if any, whose node is or holds the subject's. The arms' nodes are in the
    /// subject's region, sorted, and none holds another.
    Match(Subject, Vec<(NodeId, Block)>),
    /// Runs the arm, if any, for the step's route. The arms are sorted.
    MatchRoute(Vec<(RouteId, Block)>),
    /// Runs the arm that chance draws by these weights, all `i32` or all `f32`, or else the last block.
    Pick(Vec<(Expr, Block)>, Block),
    /// Runs the block for each search that the [`fsm_core::Agenda`] asks for, until this is true.
    EachMoment(Expr, Block),
    /// Runs the block if the search under way is for it.
    Turn(Turn, Block),
    /// Tells the agenda something, and changes nothing else.
    Plan(Plan),
    /// Runs a procedure.
    Run(ProcId),
    /// Ends the procedure.
    Return,

    /// Moves a region's cursor straight up, exiting the nodes passed, or one node down, entering it.
    SetCursor(RegionId, Option<NodeId>),
    /// Copies its region's cursor into a memory.
    Remember(MemoryId),
    /// Assigns.
    Set(Place, Expr),
    /// Sets the step's route.
    SetRoute(RouteId),

    /// Lets [`Expr::TickDt`] pass on every cell.
    AdvanceTimers,
    /// The same for one cell, in a tick in which others are paused.
    Advance(CellId),
    /// Sets a clock to no time elapsed: [as of now](super::Program::is_read_as_of_now), or at the tick's end.
    Restart(TimerId),
    /// Starts a countdown at the agenda's moment.
    Arm(TimerId, Wait),
    /// Zeroes a cell whose timers, if any was in use, have just lost their owner.
    Clear(CellId),

    /// Puts a query's answer in a temp, which only this statement's block reads. The game is not
    /// asked if the query last had these arguments, in this step and since the last action.
    Ask(QueryId, Vec<Expr>, TempId),
    /// Draws a value of the temp's type from a range into it. Only this statement's block reads it.
    Draw(Box<[Expr; 2]>, TempId),
    /// Gives the game an action.
    Call(ActionId, Vec<Expr>),
    /// Gives the game `Action::Play`.
    Play(ClipId),
    /// Adds an event to the queue.
    Raise(EventId, Vec<Expr>),
    /// Adds to the queue the search of [`on_done`](super::Program::on_done) for a node.
    RaiseDone(NodeId),
    /// Runs the search for what the game sent.
    OfferSent,
    /// Takes each event from the queue and runs its search, until there is none or this is true.
    OfferRaised(Expr),

    /// Says what is happening, and changes nothing.
    Note(Note),
}

/// Which of a tick's searches a [`Stmt::Turn`] is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Turn {
    /// The first.
    Polled,
    /// That of this rule's moment, which then becomes the present. The rule is [due](super::Rule::due).
    Timed(RuleId),
    /// Any that has tried a timed rule. The block only [plans](Stmt::Plan).
    Review,
}

/// What a [`Stmt::Plan`] tells the agenda.
#[derive(Clone, Debug, PartialEq)]
pub enum Plan {
    /// A tick begins.
    Begin,
    /// When a rule on a clock falls due, given its wait. Timers have not yet advanced.
    Foresee(RuleId, Expr),
    /// The same of a countdown, a rule's or a cooldown's.
    ForeseeCountdown(TimerId),
    /// A rule on a clock has been entered, and has this wait.
    Start(RuleId, Expr),
    /// Its wait is now this.
    Revise(RuleId, Expr),
    /// A rule's guard is false.
    Hold(RuleId),
    /// The nodes with these [bits](super::Timer::pauses) are paused for this tick, or no longer are.
    Pause(u64, bool),
    /// The rules in these slots wait for the next tick.
    Skip(Range<usize>),
}

/// What a [`Stmt::Match`] looks at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    /// A region's cursor.
    Cursor(RegionId),
    /// A memory.
    Memory(MemoryId),
}

/// What a [`Stmt::Set`] assigns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    /// A var.
    Var(VarId),
    /// A latch.
    Latch(LatchId),
    /// A flag.
    Flag(FlagId),
    /// A temp.
    Temp(TempId),
}

/// How long a [`Stmt::Arm`] waits.
#[derive(Clone, Debug, PartialEq)]
pub enum Wait {
    /// This long.
    Exactly(Expr),
    /// As long as [`fsm_core::Chance::between`] draws.
    Between(Expr, Expr),
}

impl Wait {
    /// The duration, or both ends of the range.
    pub fn exprs(&self) -> Vec<&Expr> {
        match self {
            Wait::Exactly(wait) => vec![wait],
            Wait::Between(low, high) => vec![low, high],
        }
    }
}

/// What a [`Stmt::Note`] says.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Note {
    /// A rule fires. Its exits, block and entries follow.
    Fired(RuleId),
    /// A rule holds.
    Held(RuleId),
    /// A choice, a `pick` or a `best` takes an arm. The rule then fires or holds.
    Took(ArmId),
    /// The move of the rule that last fired has entered this target and all below it.
    Arrived(NodeId),
}

/// A value. Evaluating one has no effect and cannot fail, so it need not short-circuit.
#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    /// A constant.
    Const(Value),
    /// An input.
    Input(InputId),
    /// A query. It stands only in what is published: in code, a [`Stmt::Ask`] has taken its place.
    Ask(QueryId, Vec<Expr>),
    /// `random`, likewise: in code it is a [`Stmt::Draw`].
    Random(Type, Box<[Expr; 2]>),
    /// A var, latch, flag or temp.
    Get(Place),
    /// A field, by position, of the event being offered.
    Payload(EventId, usize),
    /// The `dt` given to this tick.
    TickDt,
    /// A shared expression.
    Function(FunctionId),
    /// Whether a node is active. For the machine itself: whether it has started.
    In(NodeId),
    /// The value at the position of the first of these nodes that is active, or else the one after.
    ByState(Vec<NodeId>, Vec<Expr>),
    /// Whether the step's route is one of these.
    RouteIn(Routes),
    /// The time on a clock: [as of now](super::Program::is_read_as_of_now), or at the tick's end.
    Elapsed(TimerId),
    /// What remains of a countdown, likewise.
    Left(TimerId),
    /// The second if the first is true, and otherwise the third. Both have this type.
    If(Type, Box<[Expr; 3]>),
    /// `!a`.
    Not(Box<Expr>),
    /// Whether all of two or more are true.
    All(Vec<Expr>),
    /// Whether any of two or more is true.
    Any(Vec<Expr>),
    /// A comparison of two values of one type.
    Compare(Comparison, Box<[Expr; 2]>),
    /// Arithmetic.
    Apply(Op, Vec<Expr>),
}

impl Expr {
    /// `true`.
    pub const TRUE: Expr = Expr::Const(Value::Bool(true));
    /// `false`.
    pub const FALSE: Expr = Expr::Const(Value::Bool(false));

    /// A duration of zero.
    pub const NO_TIME: Expr = Expr::Const(Value::Duration(0));

    /// Whether a countdown is at zero.
    pub fn has_run_out(countdown: TimerId) -> Expr {
        Expr::compare(Expr::Left(countdown), Comparison::Equal, Expr::NO_TIME)
    }

    /// Whether all are true, with constants folded away.
    pub fn all(operands: impl IntoIterator<Item = Expr>) -> Expr {
        Self::join(operands, true)
    }

    /// Whether any is true, with constants folded away.
    pub fn any(operands: impl IntoIterator<Item = Expr>) -> Expr {
        Self::join(operands, false)
    }

    fn join(operands: impl IntoIterator<Item = Expr>, is_all: bool) -> Expr {
        let mut kept = Vec::new();
        for operand in operands {
            match operand {
                Expr::Const(value) if value.is_true() == is_all => {}
                Expr::Const(_) => return operand,
                Expr::All(inner) if is_all => kept.extend(inner),
                Expr::Any(inner) if !is_all => kept.extend(inner),
                _ => kept.push(operand),
            }
        }
        match kept.len() {
            0 => Expr::Const(Value::Bool(is_all)),
            1 => kept.remove(0),
            _ if is_all => Expr::All(kept),
            _ => Expr::Any(kept),
        }
    }

    /// An `i32`.
    pub const fn int(value: i32) -> Expr {
        Expr::Const(Value::Int(value))
    }

    /// One of two values of a type, with a constant condition folded away.
    pub fn choose(ty: Type, condition: Expr, then: Expr, otherwise: Expr) -> Expr {
        match condition {
            Expr::Const(value) if value.is_true() => then,
            Expr::Const(_) => otherwise,
            _ => Expr::If(ty, Box::new([condition, then, otherwise])),
        }
    }

    /// A comparison.
    pub fn compare(left: Expr, comparison: Comparison, right: Expr) -> Expr {
        Expr::Compare(comparison, Box::new([left, right]))
    }

    /// The expressions directly inside this one. A function is not looked into.
    pub fn operands(&self) -> &[Expr] {
        match self {
            Expr::Not(operand) => std::slice::from_ref(operand),
            Expr::Compare(_, operands) | Expr::Random(_, operands) => &operands[..],
            Expr::If(_, operands) => &operands[..],
            Expr::All(operands)
            | Expr::Any(operands)
            | Expr::ByState(_, operands)
            | Expr::Ask(_, operands)
            | Expr::Apply(_, operands) => operands,
            _ => &[],
        }
    }

    /// Whether it holds a query, or `random`, which is asked of chance. No function that code calls does.
    pub fn asks(&self) -> bool {
        matches!(self, Expr::Ask(..) | Expr::Random(..)) || self.operands().iter().any(Expr::asks)
    }

    /// Visits this expression and all those inside it, outermost first.
    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(&'a Expr)) {
        visit(self);
        for operand in self.operands() {
            operand.walk(visit);
        }
    }
}

impl std::ops::Not for Expr {
    type Output = Expr;

    fn not(self) -> Expr {
        match self {
            Expr::Const(value) => Expr::Const(Value::Bool(!value.is_true())),
            Expr::Not(operand) => *operand,
            _ => Expr::Not(Box::new(self)),
        }
    }
}

impl Stmt {
    /// The blocks directly inside this statement.
    pub fn blocks(&self) -> Vec<&Block> {
        match self {
            Stmt::If(_, then, otherwise) => vec![then, otherwise],
            Stmt::EachMoment(_, block) | Stmt::Turn(_, block) => vec![block],
            Stmt::Match(_, arms) => arms.iter().map(|(_, arm)| arm).collect(),
            Stmt::MatchRoute(arms) => arms.iter().map(|(_, arm)| arm).collect(),
            Stmt::Pick(arms, none) => arms.iter().map(|(_, arm)| arm).chain([none]).collect(),
            _ => Vec::new(),
        }
    }

    /// The expressions that this statement itself evaluates.
    pub fn exprs(&self) -> Vec<&Expr> {
        match self {
            Stmt::If(value, ..)
            | Stmt::Set(_, value)
            | Stmt::OfferRaised(value)
            | Stmt::EachMoment(value, _)
            | Stmt::Plan(
                Plan::Foresee(_, value) | Plan::Start(_, value) | Plan::Revise(_, value),
            ) => vec![value],
            Stmt::Arm(_, wait) => wait.exprs(),
            Stmt::Draw(range, _) => range.iter().collect(),
            Stmt::Pick(arms, _) => arms.iter().map(|(weight, _)| weight).collect(),
            Stmt::Ask(_, values, _) | Stmt::Call(_, values) | Stmt::Raise(_, values) => {
                values.iter().collect()
            }
            _ => Vec::new(),
        }
    }
}

/// Visits every statement of a block, outermost first. A procedure is not looked into.
pub fn walk_block<'a>(block: &'a [Stmt], visit: &mut dyn FnMut(&'a Stmt)) {
    for stmt in block {
        visit(stmt);
        for inner in stmt.blocks() {
            walk_block(inner, visit);
        }
    }
}
