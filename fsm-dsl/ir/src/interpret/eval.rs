//! Evaluates expressions.

use std::iter;

use fsm_core::Agenda;

use fsm_core::arith::Micros;
use index_vec::Idx;

use super::Instance;
use super::few::Few;
use crate::model::{Comparison, Op, QueryId, Value};
use crate::program::{Expr, Place, Program, RouteId, TimerRole};

/// Gives a query's answer for these arguments.
pub type Answer<'a> = &'a dyn Fn(QueryId, &[Value]) -> Value;

/// Says whether the values that two handles of one host type stand for are equal.
pub type SameHost<'a> = &'a dyn Fn(u32, u32) -> bool;

/// Where a handle is all there is to a value, as in a script.
pub(super) const BY_HANDLE: SameHost = &|left, right| left == right;

/// What an expression can read beside the instance. It lives for one step.
pub(super) struct Frame<'a> {
    pub program: &'a Program,
    pub inputs: &'a [Value],
    /// What a query stands for between steps; without this, its default.
    pub answer: Option<Answer<'a>>,
    pub same_host: SameHost<'a>,
    pub dt: Micros,
    pub payload: Vec<Value>,
    pub temps: Few<Value>,
    pub agenda: Agenda<Few<u64>, Few<u64>>,
    pub route: RouteId,
}

impl<'a> Frame<'a> {
    #[inline]
    pub fn new(program: &'a Program, inputs: &'a [Value]) -> Self {
        let slots = |count| Few::new(iter::repeat_n(0, count), 0);
        Self {
            program,
            inputs,
            answer: None,
            same_host: BY_HANDLE,
            dt: 0,
            payload: Vec::new(),
            temps: Few::new(
                program.temps.iter().map(|temp| temp.ty.zero()),
                Value::Bool(false),
            ),
            agenda: Agenda::new(
                slots(program.agenda_slots),
                slots(program.agenda_slots),
                slots(program.cooldowns.len()),
            ),
            route: RouteId::from_usize(0),
        }
    }

    /// Most operands are constants and inputs, which are read here without a call.
    #[inline]
    pub fn eval(&self, instance: &Instance, expr: &Expr) -> Value {
        match expr {
            Expr::Const(value) => *value,
            Expr::Input(input) => self.inputs[input.index()],
            _ => self.compute(instance, expr),
        }
    }

    /// [`eval`](Self::eval) of a `bool`.
    pub fn holds(&self, instance: &Instance, expr: &Expr) -> bool {
        match expr {
            Expr::Get(Place::Latch(latch)) => instance.latches[*latch],
            Expr::Get(Place::Flag(flag)) => instance.flags[*flag],
            Expr::In(node) => instance.is_in(self.program, *node),
            Expr::RouteIn(routes) => routes.contains(&self.route),
            Expr::Not(operand) => !self.holds(instance, operand),
            Expr::All(operands) => operands.iter().all(|it| self.holds(instance, it)),
            Expr::Any(operands) => operands.iter().any(|it| self.holds(instance, it)),
            Expr::Compare(comparison, sides) => {
                let [left, right] = &**sides;
                self.compare(
                    *comparison,
                    self.eval(instance, left),
                    self.eval(instance, right),
                )
            }
            Expr::Function(id) => self.holds(instance, &self.program.functions[*id].body),
            _ => self.eval(instance, expr).is_true(),
        }
    }

    fn compute(&self, instance: &Instance, expr: &Expr) -> Value {
        let program = self.program;
        match expr {
            Expr::Const(_) | Expr::Input(_) => self.eval(instance, expr),
            Expr::Get(Place::Var(var)) => instance.vars[*var],
            Expr::Get(Place::Temp(temp)) => self.temps[temp.index()],
            Expr::Payload(_, field) => self.payload[*field],
            Expr::Ask(query, arguments) => {
                let arguments = Vec::from_iter(arguments.iter().map(|it| self.eval(instance, it)));
                let unanswered = program.machine.queries[*query].unanswered();
                self.answer
                    .map_or(unanswered, |answer| answer(*query, &arguments))
            }
            Expr::TickDt => Value::Duration(self.dt),
            // Between steps nothing is drawn.
            Expr::Random(_, range) => self.eval(instance, &range[0]),
            Expr::If(_, parts) => {
                let [condition, then, otherwise] = &**parts;
                self.eval(
                    instance,
                    if self.holds(instance, condition) {
                        then
                    } else {
                        otherwise
                    },
                )
            }
            Expr::Function(function) => self.eval(instance, &program.functions[*function].body),
            Expr::ByState(nodes, values) => {
                let active = nodes.iter().position(|node| instance.is_in(program, *node));
                self.eval(instance, &values[active.unwrap_or(nodes.len())])
            }
            Expr::Elapsed(clock) => Value::Duration(match instance.elapsed(program, *clock) {
                at_end if program.is_read_as_of_now(*clock) => {
                    at_end.saturating_sub(self.agenda.late_unless(program.timers[*clock].pauses))
                }
                at_end => at_end,
            }),
            Expr::Left(countdown) => {
                let at_end = instance.left(program, *countdown);
                Value::Duration(match program.timers[*countdown].role {
                    TimerRole::Cooldown(id) => self.agenda.left(id.index(), at_end),
                    _ => at_end,
                })
            }
            Expr::Apply(op, operands) => self.apply(instance, *op, operands),
            Expr::Get(Place::Latch(_) | Place::Flag(_))
            | Expr::In(_)
            | Expr::RouteIn(_)
            | Expr::Not(_)
            | Expr::All(_)
            | Expr::Any(_)
            | Expr::Compare(..) => Value::Bool(self.holds(instance, expr)),
        }
    }

    /// Apart, so that the simple cases need no large stack frame.
    #[inline(never)]
    fn apply(&self, instance: &Instance, op: Op, operands: &[Expr]) -> Value {
        let mut values = [Value::Bool(false); 3];
        for (value, operand) in values.iter_mut().zip(operands) {
            *value = self.eval(instance, operand);
        }
        op.apply(&values[..operands.len()])
    }

    /// The usual types are taken apart first, which spares the jump on the type.
    #[inline]
    pub fn compare(&self, comparison: Comparison, left: Value, right: Value) -> bool {
        match (left, right) {
            (Value::Float(left), Value::Float(right)) => comparison.holds(left, right),
            (Value::Duration(left), Value::Duration(right)) => comparison.holds(left, right),
            (Value::Host(left), Value::Host(right)) => {
                (self.same_host)(left, right) == (comparison == Comparison::Equal)
            }
            _ => comparison.holds(left, right),
        }
    }
}
