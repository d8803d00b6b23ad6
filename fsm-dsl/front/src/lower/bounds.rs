//! How short and how long a duration can be, which decides how narrow its timer is stored.

use std::ops::RangeInclusive;

use fsm_core::arith::Micros;
use index_vec::{IndexVec, index_vec};

use fsm_dsl_ir::model::{Expr, ExprKind, Machine, NodeId, Op, ParamId, Value};

type Bound = RangeInclusive<Micros>;

pub(super) struct Bounds<'a> {
    machine: &'a Machine,
    /// The least and the greatest value of each param, unless a `with` takes it from a var.
    params: IndexVec<ParamId, Option<(Value, Value)>>,
}

impl<'a> Bounds<'a> {
    pub fn new(machine: &'a Machine) -> Self {
        let mut params: IndexVec<ParamId, _> = machine
            .params
            .iter()
            .map(|param| Some((param.value, param.value)))
            .collect();
        for setting in machine.nodes.iter().flat_map(|node| &node.settings) {
            let known = params[setting.param].zip(machine.constant_value(&setting.value).ok());
            params[setting.param] = known.map(|((least, greatest), value)| {
                (
                    fsm_core::arith::min(least, value),
                    fsm_core::arith::max(greatest, value),
                )
            });
        }
        Self { machine, params }
    }

    pub fn of(&self, duration: &Expr) -> Bound {
        match self.extremes(duration) {
            Some((Value::Duration(least), Value::Duration(greatest))) => least..=greatest,
            _ => 0..=Micros::MAX,
        }
    }

    fn extremes(&self, expr: &Expr) -> Option<(Value, Value)> {
        match &expr.kind {
            ExprKind::Const(value) => Some((*value, *value)),
            ExprKind::Param(param) => self.params[*param],
            ExprKind::Let(named) => self.extremes(&self.machine.lets[*named].value),
            ExprKind::If(parts) => {
                let ((least, greatest), other) =
                    self.extremes(&parts[1]).zip(self.extremes(&parts[2]))?;
                Some((
                    fsm_core::arith::min(least, other.0),
                    fsm_core::arith::max(greatest, other.1),
                ))
            }
            // These never give less for a longer operand.
            ExprKind::Apply(
                op @ (Op::AddTime | Op::MinTime | Op::MaxTime | Op::ClampTime),
                operands,
            ) => {
                let bounds = operands.iter().map(|operand| self.of(operand));
                let (least, greatest): (Vec<_>, Vec<_>) = bounds
                    .map(|bound| {
                        (
                            Value::Duration(*bound.start()),
                            Value::Duration(*bound.end()),
                        )
                    })
                    .unzip();
                Some((op.apply(&least), op.apply(&greatest)))
            }
            ExprKind::Apply(
                op @ (Op::MulTimeInt | Op::MulTimeFloat | Op::DivTimeInt | Op::DivTimeFloat),
                operands,
            ) => {
                let ExprKind::Const(factor) = operands[1].kind else {
                    return None;
                };
                let (least, greatest) = self.extremes(&operands[0])?;
                Some((op.apply(&[least, factor]), op.apply(&[greatest, factor])))
            }
            _ => None,
        }
    }

    /// For each node whose `elapsed` is read, the time past which no reader can tell more.
    pub fn elapsed_horizons(&self) -> IndexVec<NodeId, Option<Micros>> {
        let mut horizons = index_vec![None; self.machine.nodes.len()];
        self.machine
            .walk_exprs(&mut |expr| self.note_elapsed(expr, Micros::MAX, &mut horizons));
        horizons
    }

    fn note_elapsed(
        &self,
        expr: &Expr,
        horizon: Micros,
        horizons: &mut IndexVec<NodeId, Option<Micros>>,
    ) {
        match &expr.kind {
            ExprKind::Elapsed(node) | ExprKind::TimeIn(node) => {
                horizons[*node] = horizons[*node].max(Some(horizon))
            }
            ExprKind::Compare(_, sides) => {
                self.note_elapsed(&sides[0], *self.of(&sides[1]).end(), horizons);
                self.note_elapsed(&sides[1], *self.of(&sides[0]).end(), horizons);
            }
            _ => expr
                .operands()
                .iter()
                .for_each(|operand| self.note_elapsed(operand, Micros::MAX, horizons)),
        }
    }
}
