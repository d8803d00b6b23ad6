//! Evaluates expressions.

use fsm_core::arith::Micros;
use index_vec::{Idx, IndexVec};

use super::Instance;
use crate::lower::{Expr, Place, Program, RouteId, TempId};
use crate::model::Value;

/// What an expression can read beside the instance. It lives for one step.
pub(super) struct Frame<'a> {
    pub program: &'a Program,
    pub inputs: &'a [Value],
    pub dt: Micros,
    pub payload: Vec<Value>,
    pub temps: IndexVec<TempId, Value>,
    pub route: RouteId,
}

impl<'a> Frame<'a> {
    pub fn new(program: &'a Program, inputs: &'a [Value]) -> Self {
        let temps = program.temps.iter().map(|temp| temp.ty.zero()).collect();
        Self {
            program,
            inputs,
            dt: 0,
            payload: Vec::new(),
            temps,
            route: RouteId::from_usize(0),
        }
    }

    pub fn eval(&self, instance: &Instance, expr: &Expr) -> Value {
        let program = self.program;
        let eval = |operand| self.eval(instance, operand);
        match expr {
            Expr::Const(value) => *value,
            Expr::Input(input) => self.inputs[input.index()],
            Expr::Get(Place::Var(var)) => instance.vars[*var],
            Expr::Get(Place::Latch(latch)) => Value::Bool(instance.latches[*latch]),
            Expr::Get(Place::Flag(flag)) => Value::Bool(instance.flags[*flag]),
            Expr::Get(Place::Temp(temp)) => self.temps[*temp],
            Expr::Payload(_, field) => self.payload[*field],
            Expr::TickDt => Value::Duration(self.dt),
            Expr::Function(function) => eval(&program.functions[*function].body),
            Expr::In(node) => Value::Bool(instance.is_in(program, *node)),
            Expr::ByState(arms, otherwise) => arms
                .iter()
                .find(|(node, _)| instance.is_in(program, *node))
                .map_or(*otherwise, |(_, value)| *value),
            Expr::RouteIn(routes) => Value::Bool(routes.contains(&self.route)),
            Expr::Elapsed(clock) => Value::Duration(instance.elapsed(program, *clock)),
            Expr::Left(countdown) => Value::Duration(instance.left(program, *countdown)),
            Expr::Not(operand) => Value::Bool(!eval(operand).is_true()),
            Expr::All(operands) => {
                Value::Bool(operands.iter().all(|operand| eval(operand).is_true()))
            }
            Expr::Any(operands) => {
                Value::Bool(operands.iter().any(|operand| eval(operand).is_true()))
            }
            Expr::Compare(comparison, sides) => {
                Value::Bool(comparison.holds(eval(&sides[0]), eval(&sides[1])))
            }
            Expr::Apply(op, operands) => {
                let mut values = [Value::Bool(false); 3];
                values
                    .iter_mut()
                    .zip(operands)
                    .for_each(|(value, operand)| *value = eval(operand));
                op.apply(&values[..operands.len()])
            }
        }
    }
}
