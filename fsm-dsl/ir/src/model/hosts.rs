//! What a machine needs of the game's own types.

use super::{ExprKind, HostId, Machine, Type, Value};
use crate::source::Span;

impl Machine {
    /// Each place but a var at which a step or a getter needs the default of a host type.
    pub fn host_defaults(&self) -> Vec<(HostId, Span)> {
        let mut found = Vec::new();
        for param in &self.params {
            if let Type::Host(host) = param.ty {
                found.push((host, param.decl.span));
            }
        }
        self.walk_exprs(&mut |expr| {
            expr.walk(&mut |expr| {
                if let (ExprKind::Const(Value::Host(_)), Type::Host(host)) = (&expr.kind, expr.ty) {
                    found.push((host, expr.span));
                }
            });
        });
        found
    }

    /// The host types whose values it compares: by `==` or `!=`, or as the arguments of a query.
    pub fn compared_hosts(&self) -> Vec<Type> {
        let mut found = Vec::new();
        self.walk_exprs(&mut |expr| {
            expr.walk(&mut |expr| {
                if let ExprKind::Compare(..) | ExprKind::Ask(..) = expr.kind {
                    for operand in expr.operands() {
                        if matches!(operand.ty, Type::Host(_)) && !found.contains(&operand.ty) {
                            found.push(operand.ty);
                        }
                    }
                }
            });
        });
        found
    }
}
