//! Computes what can be known at build time.

use super::checker::TypeChecker;
use super::expr::stub;
use crate::syntax::tree;
use fsm_dsl_ir::diagnostic::{Code, Diagnostic};
use fsm_dsl_ir::model::{Expr, ExprKind, Machine, Type, Value};
use fsm_dsl_ir::source::Span;

/// An expression, or its value if all of its operands are constants.
pub fn folded(kind: ExprKind, ty: Type, span: Span) -> Expr {
    let mut expr = Expr { kind, ty, span };
    let literal = |operand: &Expr| match operand.kind {
        ExprKind::Const(value) => Some(value),
        _ => None,
    };
    let values: Option<Vec<_>> = expr.operands().iter().map(literal).collect();
    if let Some(value) = values.and_then(|values| expr.kind.operate(&values)) {
        expr.kind = ExprKind::Const(value);
    }
    expr
}

/// The first part, looking through `let`s, that is no constant, var or operation.
fn beyond_vars<'a>(expr: &'a Expr, machine: &'a Machine) -> Option<&'a Expr> {
    match expr.kind {
        ExprKind::Const(_) | ExprKind::Var(_) => None,
        ExprKind::Let(id) => beyond_vars(&machine.lets[id].value, machine),
        ExprKind::Not(_)
        | ExprKind::All(_)
        | ExprKind::Any(_)
        | ExprKind::Compare(..)
        | ExprKind::If(_)
        | ExprKind::Apply(..) => expr
            .operands()
            .iter()
            .find_map(|it| beyond_vars(it, machine)),
        _ => Some(expr),
    }
}

impl TypeChecker<'_> {
    /// The value in a `with`. It reads only what a getter can, and no param, which could lead back to it.
    pub fn setting(&mut self, written: &tree::Expr, ty: Type) -> Expr {
        let expr = self.expr(written, ty);
        let Some(obstacle) = beyond_vars(&expr, self.machine) else {
            return expr;
        };
        if !matches!(obstacle.kind, ExprKind::Error) {
            let title = "a `with` can read only constants and vars";
            let error = Diagnostic::new(Code::Type, expr.span, title);
            let error = if obstacle.span == expr.span {
                error
            } else {
                error.related(obstacle.span, "this is neither")
            };
            self.report.error(
                error.help("name a shared number with a `let`, or let the game write a `pub var`"),
            );
        }
        stub(ty, expr.span)
    }

    /// The value of a constant expression of the type `ty`.
    pub fn constant(&mut self, written: &tree::Expr, ty: Type) -> Option<Value> {
        let expr = self.expr(written, ty);
        let obstacle = match self.machine.constant_value(&expr) {
            Ok(value) => return Some(value),
            Err(obstacle) => obstacle,
        };
        let help = match obstacle.kind {
            ExprKind::Error => return None,
            ExprKind::Param(_) => "states override params; to share a number, name it with a `let`",
            _ => "only literals, operators and constant `let`s are known at build time",
        };
        let error = Diagnostic::new(Code::Type, expr.span, "this value must be a constant");
        let why = "this can change while the machine runs";
        let error = if obstacle.span == expr.span {
            error.label(why)
        } else {
            error.related(obstacle.span, why)
        };
        self.report.error(error.help(help));
        None
    }
}
