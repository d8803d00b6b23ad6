//! Computes what can be known at build time.

use super::checker::TypeChecker;
use crate::syntax::tree;
use fsm_dsl_ir::diagnostic::{Code, Diagnostic};
use fsm_dsl_ir::model::{Expr, ExprKind, Type, Value};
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

impl TypeChecker<'_> {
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
