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
}
