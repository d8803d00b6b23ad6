//! What can be known of an expression at build time.

use super::{Expr, ExprKind, Machine, Value};

impl ExprKind {
    /// What an operation gives for these operands; `None` if it reads anything else.
    pub fn operate(&self, values: &[Value]) -> Option<Value> {
        Some(match self {
            ExprKind::Const(value) => *value,
            ExprKind::Not(_) => Value::Bool(!values[0].is_true()),
            ExprKind::All(_) => Value::Bool(values.iter().all(|value| value.is_true())),
            ExprKind::Any(_) => Value::Bool(values.iter().any(|value| value.is_true())),
            ExprKind::Compare(comparison, _) => Value::Bool(comparison.holds(values[0], values[1])),
            ExprKind::Apply(op, _) => op.apply(values),
            ExprKind::If(_) => values[if values[0].is_true() { 1 } else { 2 }],
            _ => return None,
        })
    }
}

impl Machine {
    /// The value of one of its expressions, looking through `let`s.
    ///
    /// # Errors
    /// The part that is not constant.
    pub fn constant_value<'a>(&'a self, expr: &'a Expr) -> Result<Value, &'a Expr> {
        if let ExprKind::Let(id) = expr.kind {
            return self.constant_value(&self.lets[id].value);
        }
        let mut values = Vec::new();
        for operand in expr.operands() {
            values.push(self.constant_value(operand)?);
        }
        expr.kind.operate(&values).ok_or(expr)
    }
}
