//! Typed expressions and statements.

use super::{
    ActionId, Comparison, CooldownId, EventId, InputId, LatchId, LetId, NodeId, Op, ParamId,
    QueryId, RoutineId, Type, Value, VarId,
};
use crate::source::Span;

/// An expression with every name resolved and every widening written out.
#[derive(Clone, Debug)]
pub struct Expr {
    /// What it computes.
    pub kind: ExprKind,
    /// Its type.
    pub ty: Type,
    /// Its text.
    pub span: Span,
}

/// What an [`Expr`] computes. Only a query and `random` have effects.
#[derive(Clone, Debug)]
pub enum ExprKind {
    /// A literal, or an operation on literals.
    Const(Value),
    /// An input.
    Input(InputId),
    /// A query, with its arguments.
    Ask(QueryId, Vec<Expr>),
    /// A var.
    Var(VarId),
    /// A param, as the active states set it.
    Param(ParamId),
    /// A `let`.
    Let(LetId),
    /// A latch.
    Latch(LatchId),
    /// A field, by position, of the event that the rule is for.
    Payload(EventId, usize),
    /// A block's `let`, or a parameter of a `fn`.
    Local(Local),
    /// `in(State)`.
    In(NodeId),
    /// `ready(cooldown)`.
    Ready(CooldownId),
    /// `remaining(cooldown)`.
    Remaining(CooldownId),
    /// `elapsed(State)`.
    TimeIn(NodeId),
    /// `random(low..high)`.
    Random(Box<[Expr; 2]>),
    /// `if C { a } else { b }`.
    If(Box<[Expr; 3]>),
    /// `dt`.
    Dt,
    /// `elapsed`, in this node's text.
    Elapsed(NodeId),
    /// `done`, in this node's text.
    Done(NodeId),
    /// `!a`.
    Not(Box<Expr>),
    /// `a && b && ..`.
    All(Vec<Expr>),
    /// `a || b || ..`.
    Any(Vec<Expr>),
    /// A comparison.
    Compare(Comparison, Box<[Expr; 2]>),
    /// Arithmetic.
    Apply(Op, Vec<Expr>),
    /// Stands in after a reported mistake.
    Error,
}

/// A name for a value within a block. It is bound before it is read, in the same step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Local {
    /// The node in whose text it stands, which tells the copies of an abstract state apart.
    pub node: NodeId,
    /// Where its name is declared.
    pub name: Span,
    /// Its type.
    pub ty: Type,
}

impl Expr {
    /// The expressions directly inside this one. A `let` is not looked into.
    pub fn operands(&self) -> &[Expr] {
        match &self.kind {
            ExprKind::Not(operand) => std::slice::from_ref(operand),
            ExprKind::Compare(_, operands) | ExprKind::Random(operands) => &operands[..],
            ExprKind::If(operands) => &operands[..],
            ExprKind::All(operands)
            | ExprKind::Any(operands)
            | ExprKind::Ask(_, operands)
            | ExprKind::Apply(_, operands) => operands,
            _ => &[],
        }
    }

    /// The first of this expression and those inside it, outermost first, that passes a test.
    pub fn find(&self, test: &dyn Fn(&Expr) -> bool) -> Option<&Expr> {
        if test(self) {
            return Some(self);
        }
        self.operands()
            .iter()
            .find_map(|operand| operand.find(test))
    }

    /// Visits this expression and all those inside it, outermost first.
    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(&'a Expr)) {
        visit(self);
        for operand in self.operands() {
            operand.walk(visit);
        }
    }
}

/// A statement of a block.
#[derive(Clone, Debug)]
pub struct Stmt {
    /// What it does.
    pub kind: StmtKind,
    /// Its text.
    pub span: Span,
}

/// What a [`Stmt`] does.
#[derive(Clone, Debug)]
pub enum StmtKind {
    /// `fire(2.0)`.
    Call(ActionId, Vec<Expr>),
    /// `hits = 0`; `+=` and `-=` are written out.
    Assign(VarId, Expr),
    /// `start(shot)`.
    Start(CooldownId),
    /// `clear(shot)`.
    Clear(CooldownId),
    /// `let roll = ..`, or an argument of the `fn` that is run next.
    Bind(Local, Expr),
    /// Runs a `fn`, or the rest of a sequence.
    Run(RoutineId),
    /// Enters a step of a sequence. It is the last statement on its path.
    Goto {
        /// The step.
        step: NodeId,
        /// Whether the game is told to play the step's clip.
        plays: bool,
    },
    /// Raises what the node's `on done` rules are for.
    RaiseDone(NodeId),
    /// `raise hit(1)`.
    Raise(EventId, Vec<Expr>),
    /// `if C { } else { }`.
    If(Expr, Vec<Stmt>, Vec<Stmt>),
}

impl Stmt {
    /// The expressions that this statement itself evaluates.
    pub fn exprs(&self) -> &[Expr] {
        match &self.kind {
            StmtKind::Call(_, values) | StmtKind::Raise(_, values) => values,
            StmtKind::Assign(_, value) | StmtKind::Bind(_, value) | StmtKind::If(value, ..) => {
                std::slice::from_ref(value)
            }
            StmtKind::Start(_)
            | StmtKind::Clear(_)
            | StmtKind::Run(_)
            | StmtKind::Goto { .. }
            | StmtKind::RaiseDone(_) => &[],
        }
    }
}

/// Visits every statement of a block, those inside an `if` too. A routine is not looked into.
pub fn walk_block<'a>(block: &'a [Stmt], visit: &mut dyn FnMut(&'a Stmt)) {
    for stmt in block {
        visit(stmt);
        if let StmtKind::If(_, then, otherwise) = &stmt.kind {
            walk_block(then, visit);
            walk_block(otherwise, visit);
        }
    }
}
