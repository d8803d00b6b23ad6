//! The manual's "Expressions".

use fsm_core::arith::Micros;
use fsm_dsl::model::{Expr, ExprKind, NodeId, Op, Value, Var, Wait};
use index_vec::Idx;

use super::Literal;

impl Literal<'_> {
    pub(super) fn draw(&mut self, wait: &Wait) -> u128 {
        match wait {
            Wait::Exactly(wait) => self.time(wait),
            Wait::Between(low, high) => {
                let (low, high) = (self.time(low) as Micros, self.time(high) as Micros);
                self.chance.between(low, high).into()
            }
        }
    }

    pub(super) fn eval(&mut self, expr: &Expr) -> Value {
        let machine = self.machine;
        match &expr.kind {
            ExprKind::Const(value) => *value,
            ExprKind::Input(input) => self.inputs[input.index()],
            ExprKind::Var(var) => {
                let Var {
                    owner,
                    is_hidden,
                    ref decl,
                    ..
                } = machine.vars[*var];
                self.note("repeat", is_hidden && decl.own_name().starts_with("rounds"));
                self.note("a state's var", owner != NodeId::ROOT && !is_hidden);
                self.vars[*var]
            }
            ExprKind::Param(param) => {
                self.note(
                    "a state's param",
                    machine.params[*param].owner != NodeId::ROOT,
                );
                let mut settings = self
                    .active
                    .keys()
                    .rev()
                    .flat_map(|&node| &machine.nodes[node].settings);
                settings
                    .find(|setting| setting.param == *param)
                    .map_or(machine.params[*param].value, |setting| {
                        self.eval(&setting.value)
                    })
            }
            ExprKind::Let(named) => {
                self.note("a state's let", machine.lets[*named].owner != NodeId::ROOT);
                self.eval(&machine.lets[*named].value)
            }
            ExprKind::Latch(latch) => Value::Bool(self.latches[*latch]),
            ExprKind::Payload(_, field) => self.payload[*field],
            ExprKind::In(node) => Value::Bool(self.active.contains_key(node)),
            ExprKind::Ready(cooldown) => Value::Bool(
                self.ready_at
                    .get(cooldown)
                    .is_none_or(|&at| self.now() >= at),
            ),
            ExprKind::Dt => Value::Duration(self.tick.dt()),
            ExprKind::Elapsed(node) => self.elapsed(*node),
            ExprKind::TimeIn(node) => {
                let is_active = self.active.contains_key(node);
                self.note("elapsed(State)", is_active);
                if is_active {
                    self.elapsed(*node)
                } else {
                    Value::Duration(0)
                }
            }
            ExprKind::Remaining(cooldown) => {
                let ready_at = self.ready_at.get(cooldown).copied().unwrap_or(0);
                self.note("remaining", ready_at > self.now());
                Value::Duration(ready_at.saturating_sub(self.now()) as Micros)
            }
            ExprKind::Local(local) => {
                self.note("a name of a block", true);
                self.locals[local]
            }
            ExprKind::If(parts) => {
                let [condition, then, otherwise] = &**parts;
                self.note("if as a value", true);
                let is_true = self.eval(condition).is_true();
                self.eval(if is_true { then } else { otherwise })
            }
            ExprKind::Random(range) => self.random(range),
            ExprKind::Done(node) => Value::Bool(self.is_done(*node)),
            ExprKind::Not(operand) => Value::Bool(!self.eval(operand).is_true()),
            ExprKind::All(_) => self.chain(expr, false),
            ExprKind::Any(_) => self.chain(expr, true),
            ExprKind::Ask(query, arguments) => {
                let arguments = self.eval_all(arguments);
                self.ask(*query, arguments)
            }
            ExprKind::Compare(comparison, sides) => {
                Value::Bool(comparison.holds(self.eval(&sides[0]), self.eval(&sides[1])))
            }
            ExprKind::Apply(op, operands) => {
                self.note("round", *op == Op::Round);
                op.apply(&self.eval_all(operands))
            }
            ExprKind::Error => unreachable!("the machine has no errors"),
        }
    }

    pub(super) fn eval_all(&mut self, exprs: &[Expr]) -> Vec<Value> {
        exprs.iter().map(|expr| self.eval(expr)).collect()
    }

    pub(super) fn time(&mut self, expr: &Expr) -> u128 {
        let Value::Duration(time) = self.eval(expr) else {
            unreachable!("a wait is a duration")
        };
        time.into()
    }

    fn elapsed(&self, node: NodeId) -> Value {
        Value::Duration(self.now_in(node).saturating_sub(self.active[&node].0) as Micros)
    }

    fn random(&mut self, range: &[Expr; 2]) -> Value {
        let (construct, value) = match self.eval_all(range)[..] {
            [Value::Int(low), Value::Int(high)] => (
                "random i32",
                Value::Int(self.chance.between_ints(low, high)),
            ),
            [Value::Float(low), Value::Float(high)] => (
                "random f32",
                Value::Float(self.chance.between_floats(low, high)),
            ),
            [Value::Duration(low), Value::Duration(high)] => (
                "random duration",
                Value::Duration(self.chance.between(low, high)),
            ),
            _ => unreachable!("the ends of a range are alike"),
        };
        self.note(construct, true);
        value
    }
}
