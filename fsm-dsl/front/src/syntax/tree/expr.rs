//! Expressions and statements.

use fsm_core::arith::Micros;

use super::{Name, Path, Rule, Target};
use fsm_dsl_ir::source::Span;

/// An expression. The parser bounds its depth, so it is safe to walk by recursion.
#[derive(Clone, Debug)]
pub struct Expr {
    /// What it is.
    pub kind: ExprKind,
    /// Its text, with any parentheses around it.
    pub span: Span,
}

/// What an [`Expr`] is.
#[derive(Clone, Debug)]
pub enum ExprKind {
    /// `true` or `false`.
    Bool(bool),
    /// A whole number. A `-` directly before it is part of it, so that `-2147483648` fits.
    Int(i32),
    /// A finite number with a point, an exponent or `f32` after it.
    Float(f32),
    /// `1.5s`.
    Duration(Micros),
    /// A name; `dt`, `elapsed` and `done` too.
    Name(Name),
    /// `Facing::Up`.
    Variant(Name, Name),
    /// `Slash.Cut`, as an argument.
    Path(Path),
    /// `1..7`, as an argument.
    Range(Box<[Expr; 2]>),
    /// `if C { a } else { b }`.
    If(Box<[Expr; 3]>),
    /// `_`, a script's host value.
    Placeholder,
    /// `min(a, b)`; `in(State)` and `ready(shot)` too.
    Call(Call),
    /// `!a` or `-a`.
    Unary(UnaryOp, Box<Expr>),
    /// `a && b && ..`.
    All(Vec<Expr>),
    /// `a || b || ..`.
    Any(Vec<Expr>),
    /// Arithmetic or a comparison, with the place of its operator.
    Binary(BinaryOp, Span, Box<[Expr; 2]>),
    /// Text that could not be read.
    Error,
}

/// An operator before one operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    /// `!`.
    Not,
    /// `-`.
    Negate,
}

/// An operator between two operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
    /// `==`.
    Equal,
    /// `!=`.
    NotEqual,
    /// `<`.
    Less,
    /// `<=`.
    LessOrEqual,
    /// `>`.
    Greater,
    /// `>=`.
    GreaterOrEqual,
    /// `+`.
    Add,
    /// `-`.
    Subtract,
    /// `*`.
    Multiply,
    /// `/`.
    Divide,
    /// `%`.
    Remainder,
}

/// `name(a, b)`. Where the parentheses are optional, leaving them out gives no arguments.
#[derive(Clone, Debug)]
pub struct Call {
    /// What is called, raised or sent.
    pub name: Name,
    /// The arguments.
    pub arguments: Vec<Expr>,
    /// Whether a syntax error may have hidden an argument.
    pub has_errors: bool,
    /// Its text.
    pub span: Span,
}

/// `{ statements }`.
#[derive(Clone, Debug)]
pub struct Block {
    /// The statements.
    pub stmts: Vec<Stmt>,
    /// Its text, with the braces.
    pub span: Span,
}

/// A statement.
#[derive(Clone, Debug)]
pub struct Stmt {
    /// What it is.
    pub kind: StmtKind,
    /// Its text, without a `;`.
    pub span: Span,
}

/// What a [`Stmt`] is.
#[derive(Clone, Debug)]
pub enum StmtKind {
    /// `fire(2.0)`; `start(shot)` too, since an action may be called `start`.
    Call(Call),
    /// `hits += 1`.
    Assign(Name, Assign, Expr),
    /// `raise hit(1)`.
    Raise(Call),
    /// `if C { } else { }`. An `else if` is an `else` block that holds one `if`.
    If(Expr, Block, Option<Block>),
    /// `let roll = random(0..6)`.
    Let(Name, Expr),
    /// What only a `do` may hold.
    Step(Box<Step>),
    /// Text that could not be read.
    Error,
}

/// A step of a `do` that is no plain statement.
#[derive(Clone, Debug)]
pub enum Step {
    /// `play x`, or `loop x` if true.
    Clip(Name, bool),
    /// `wait` or `await`, as the `after`, `when` or `on` that it is like.
    Wait(Box<Rule>),
    /// `-> TARGET`.
    Leave(Target),
    /// `repeat N { }`.
    Repeat(Expr, Block),
    /// `while C { }`.
    While(Expr, Block),
}

impl Block {
    /// Visits every step in it, however deep.
    pub fn walk_steps<'a>(&'a self, visit: &mut dyn FnMut(&'a Step)) {
        for stmt in &self.stmts {
            match &stmt.kind {
                StmtKind::If(_, then, otherwise) => {
                    [then]
                        .into_iter()
                        .chain(otherwise)
                        .for_each(|it| it.walk_steps(visit));
                }
                StmtKind::Step(step) => {
                    visit(step);
                    if let Step::Repeat(_, body) | Step::While(_, body) = &**step {
                        body.walk_steps(visit);
                    }
                }
                _ => {}
            }
        }
    }
}

/// The operator of an assignment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Assign {
    /// `=`.
    Set,
    /// `+=`.
    Add,
    /// `-=`.
    Subtract,
}
