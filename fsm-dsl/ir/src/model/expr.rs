//! Typed expressions and statements.

use super::{
    ActionId, Comparison, CooldownId, EventId, InputId, LatchId, LetId, NodeId, Op, ParamId,
    QueryId, Type, Value, VarId,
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

/// What an [`Expr`] computes. Only a query can have an effect.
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
    /// `in(State)`.
    In(NodeId),
    /// `ready(cooldown)`.
    Ready(CooldownId),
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

impl Expr {
    /// The expressions directly inside this one. A `let` is not looked into.
    pub fn operands(&self) -> &[Expr] {
        match &self.kind {
            ExprKind::Not(operand) => std::slice::from_ref(operand),
            ExprKind::Compare(_, operands) => &operands[..],
            ExprKind::All(operands)
            | ExprKind::Any(operands)
            | ExprKind::Ask(_, operands)
            | ExprKind::Apply(_, operands) => operands,
            _ => &[],
        }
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
    /// `raise hit(1)`.
    Raise(EventId, Vec<Expr>),
    /// `if C { } else { }`.
    If(Expr, Vec<Stmt>, Vec<Stmt>),
}

/// Visits every statement of a block, those inside an `if` too.
pub fn walk_block<'a>(block: &'a [Stmt], visit: &mut dyn FnMut(&'a Stmt)) {
    for stmt in block {
        visit(stmt);
        if let StmtKind::If(_, then, otherwise) = &stmt.kind {
            walk_block(then, visit);
            walk_block(otherwise, visit);
        }
    }
}
