//! Computes what can be known at build time.

use super::checker::Checker;
use crate::diagnostic::{Code, Diagnostic};
use crate::model::{Expr, ExprKind, Machine, Type, Value};
use crate::source::Span;
use crate::syntax::tree;

/// An expression, or its value if all of its operands are constants.
pub fn folded(kind: ExprKind, ty: Type, span: Span) -> Expr {
    let mut expr = Expr { kind, ty, span };
    let literal = |operand: &Expr| match operand.kind {
        ExprKind::Const(value) => Some(value),
        _ => None,
    };
    let values: Option<Vec<_>> = expr.operands().iter().map(literal).collect();
    if let Some(value) = values.and_then(|values| operate(&expr.kind, &values)) {
        expr.kind = ExprKind::Const(value);
    }
    expr
}

/// What an operation gives for these operands; `None` if it reads anything else.
fn operate(kind: &ExprKind, values: &[Value]) -> Option<Value> {
    Some(match kind {
        ExprKind::Const(value) => *value,
        ExprKind::Not(_) => Value::Bool(!values[0].is_true()),
        ExprKind::All(_) => Value::Bool(values.iter().all(|value| value.is_true())),
        ExprKind::Any(_) => Value::Bool(values.iter().any(|value| value.is_true())),
        ExprKind::Compare(comparison, _) => Value::Bool(comparison.holds(values[0], values[1])),
        ExprKind::Apply(op, _) => op.apply(values),
        _ => return None,
    })
}

impl Machine {
    /// The value of one of its expressions, if that is known at build time.
    pub fn constant_value(&self, expr: &Expr) -> Option<Value> {
        evaluate(expr, self).ok()
    }
}

/// The value of an expression, looking through `let`s, or else the part that is not constant.
pub fn evaluate<'a>(expr: &'a Expr, machine: &'a Machine) -> Result<Value, &'a Expr> {
    if let ExprKind::Let(id) = expr.kind {
        return evaluate(&machine.lets[id].value, machine);
    }
    let mut values = Vec::new();
    for operand in expr.operands() {
        values.push(evaluate(operand, machine)?);
    }
    operate(&expr.kind, &values).ok_or(expr)
}

impl Checker<'_> {
    /// The value of a constant expression of the type `ty`.
    pub fn constant(&mut self, written: &tree::Expr, ty: Type) -> Option<Value> {
        let expr = self.expr(written, ty);
        let obstacle = match evaluate(&expr, self.machine) {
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
