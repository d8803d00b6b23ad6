//! Types the `let`s in the order that they name each other, and bounds what they expand to.

use index_vec::IndexVec;

use super::checker::{Site, TypeChecker};
use super::expr::stub;
use super::functions::named_by;
use super::graph::{Edges, dependency_order};
use super::machine::Builder;
use super::scope::{Scope, Space, Want};
use crate::syntax::tree;
use fsm_dsl_ir::diagnostic::{Code, Diagnostic};
use fsm_dsl_ir::limits;
use fsm_dsl_ir::model::{Expr, ExprKind, Extent, LetId, Machine, Member, NodeId, Type};
use fsm_dsl_ir::source::Span;

impl Builder<'_, '_> {
    pub fn check_lets(&mut self, written: &IndexVec<LetId, &tree::Expr>) {
        let edges: Edges<LetId> = written
            .iter()
            .zip(&self.machine.lets)
            .map(|(value, it)| lets_named(value, it.owner, &self.scope))
            .collect();
        let (order, cycles) = dependency_order(&edges);
        for cycle in cycles {
            let error =
                cycle.diagnostic("depends on", |id| self.machine.lets[id].decl.name.clone());
            let help = "a `let` is only a name for an expression; keep an earlier value in a `var`";
            self.report.error(error.help(help));
        }
        for id in order {
            // An heir's `let` keeps the type that it has in the base, whose text relies on that.
            let owner = self.machine.lets[id].owner;
            let inherited = self
                .base
                .and_then(|base| base.lets.get(id))
                .filter(|it| it.owner == NodeId::ROOT && owner == NodeId::ROOT);
            let mut checker = self.checker(Site::Stateless("a `let`")).within(owner);
            let value = match inherited {
                Some(inherited) => checker.expr(written[id], inherited.value.ty),
                None => checker.any_expr(written[id]),
            };
            let asks = askings(&value, &self.machine) > 0;
            let mut reads_input = asks;
            value.walk(&mut |part| match part.kind {
                ExprKind::Input(_) => reads_input = true,
                ExprKind::Let(other) => reads_input |= self.machine.lets[other].reads_input,
                _ => {}
            });
            let extent = measure(&value, &self.machine, &mut 0);
            let entry = &mut self.machine.lets[id];
            entry.asks = asks;
            (entry.value, entry.reads_input, entry.extent) = (value, reads_input, extent);
        }
    }
}

/// The `let`s that an expression names.
pub fn lets_named(written: &tree::Expr, node: NodeId, scope: &Scope) -> Vec<(LetId, Span)> {
    let mut found = Vec::new();
    let mut pending = vec![written];
    while let Some(expr) = pending.pop() {
        match &expr.kind {
            tree::ExprKind::Name(name) => {
                if let Some((Member::Let(id), _)) = scope.find(node, Space::Value, &name.text) {
                    found.push((id, name.span));
                }
            }
            tree::ExprKind::Call(call)
                if named_by(&call.name.text) != Some(Want::State)
                    || scope.find(node, Space::Value, &call.name.text).is_some() =>
            {
                pending.extend(call.arguments.iter().rev())
            }
            tree::ExprKind::Unary(_, operand) => pending.push(operand),
            tree::ExprKind::All(parts) | tree::ExprKind::Any(parts) => {
                pending.extend(parts.iter().rev())
            }
            tree::ExprKind::If(parts) => pending.extend(parts.iter().rev()),
            tree::ExprKind::Binary(_, _, operands) | tree::ExprKind::Range(operands) => {
                pending.extend(operands.iter().rev())
            }
            _ => {}
        }
    }
    found
}

/// The extent with each `let` written out. The parts that come from them are added to `gained`.
fn measure(expr: &Expr, machine: &Machine, gained: &mut usize) -> Extent {
    let mut extent = Extent::LEAF;
    if let ExprKind::Let(id) = expr.kind {
        let inner = machine.lets[id].extent;
        *gained = gained.saturating_add(inner.size);
        extent.hold(inner);
    }
    for operand in expr.operands() {
        extent.hold(measure(operand, machine, gained));
    }
    extent
}

/// The queries and `random`s in it, with each `let` written out.
fn askings(expr: &Expr, machine: &Machine) -> usize {
    let own = match expr.kind {
        ExprKind::Let(id) if machine.lets[id].asks => askings(&machine.lets[id].value, machine),
        ExprKind::Ask(..) | ExprKind::Random(_) => 1,
        _ => 0,
    };
    own + expr
        .operands()
        .iter()
        .map(|it| askings(it, machine))
        .sum::<usize>()
}

impl TypeChecker<'_> {
    /// The expression, if later stages can walk it through its `let`s by recursion and in time.
    pub fn bounded(&mut self, expr: Expr) -> Expr {
        let mut gained = 0;
        let excess = if measure(&expr, self.machine, &mut gained).depth > limits::EXPANDED_DEPTH {
            format!("nests more than {} deep", limits::EXPANDED_DEPTH)
        } else if gained > limits::EXPANDED_SIZE {
            format!("has more than {} parts", limits::EXPANDED_SIZE)
        } else if askings(&expr, self.machine) > limits::ASKINGS {
            format!("has more than {} queries", limits::ASKINGS)
        } else {
            return expr;
        };
        let title = format!("with each `let` written out, this expression {excess}");
        let help =
            "a `let` is evaluated at each use; compute a part once into a `var`, or in the game";
        self.report
            .error(Diagnostic::new(Code::Limit, expr.span, title).help(help));
        stub(Type::Error, expr.span)
    }
}
