//! Evaluates a machine's expressions between steps, and turns values into numbers and back.

use std::collections::BTreeSet;

use fsm_dsl::interpret::Instance;
use fsm_dsl::model::{
    self, EventId, ExprKind, LatchId, Machine, NodeId, RuleId, Supplied, Type, Types, Value,
    VariantId,
};
use fsm_dsl::program::{Expr, Program, TimerRole, Wait};
use index_vec::Idx;

/// What a control sets.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Knob {
    Supplied(Supplied),
    Field(EventId, usize),
}

impl Knob {
    /// The type of what it sets.
    pub fn ty(self, machine: &Machine) -> Type {
        match self {
            Knob::Supplied(supplied) => supplied.ty(machine),
            Knob::Field(event, field) => machine.events[event].fields[field].ty,
        }
    }
}

/// All that an expression can read.
#[derive(Clone, Copy)]
pub struct Situation<'a> {
    pub program: &'a Program,
    pub instance: &'a Instance,
    /// A value for each of [`Supplied::held`].
    pub inputs: &'a [Value],
    /// For each event, what its button would send.
    pub payloads: &'a [Vec<Value>],
}

impl Situation<'_> {
    /// The value of an expression.
    pub fn value(&self, expr: &model::Expr) -> Value {
        let mut lowered = self.program.expr(expr);
        self.bind(&mut lowered);
        self.evaluate(&lowered)
    }

    /// The value of a lowered expression that reads no payload.
    pub fn evaluate(&self, expr: &Expr) -> Value {
        let answer = |query, _: &[Value]| self.supplied(Supplied::Answer(query));
        (self.instance).evaluate_with(self.program, expr, self.inputs, &answer)
    }

    /// Where a control stands.
    pub fn supplied(&self, supplied: Supplied) -> Value {
        match supplied {
            Supplied::Var(var) => self.instance.vars[var],
            _ => self.inputs[supplied.index(&self.program.machine)],
        }
    }

    /// The active nodes, outside in: the machine, its states and regions, and steps of sequences.
    pub fn active(&self) -> Vec<NodeId> {
        let cursors = self.instance.cursors.iter().flatten().copied();
        let states = self
            .instance
            .active(self.program)
            .into_iter()
            .chain(cursors);
        let nodes = states.flat_map(|state| self.program.machine.lineage(state));
        Vec::from_iter(BTreeSet::from_iter(nodes.chain([NodeId::ROOT])))
    }

    /// The time that a rule's clock still needs, if it has one.
    pub fn time_left(&self, rule: RuleId) -> Option<u64> {
        let (program, instance) = (self.program, self.instance);
        let timing = program.rules[rule].timing.as_ref()?;
        Some(match &timing.wait {
            Wait::Exactly(wait) if !program.timers[timing.timer].role.is_countdown() => {
                let Value::Duration(whole) = self.evaluate(wait) else {
                    return None;
                };
                whole.saturating_sub(instance.elapsed(program, timing.timer))
            }
            _ => instance.left(program, timing.timer),
        })
    }

    /// For how much longer a latch's `for` must stay true, if it is true now.
    pub fn time_to_flip(&self, id: LatchId) -> Option<u64> {
        let latch = &self.program.machine.latches[id];
        let (phrase, role) = match self.instance.latches[id] {
            true => (&latch.off, TimerRole::LatchOff(id)),
            false => (&latch.on, TimerRole::LatchOn(id)),
        };
        let clock = *self.program.timer_of.get(&role)?;
        let Value::Duration(whole) = self.value(phrase.lasting.as_ref()?) else {
            return None;
        };
        let is_running = self.instance.has_started() && self.value(&phrase.condition).is_true();
        let left = whole.saturating_sub(self.instance.elapsed(self.program, clock));
        (is_running && left > 0).then_some(left)
    }

    /// A value for people: durations in hundredths of a second.
    pub fn show(&self, value: Value) -> String {
        match value {
            Value::Duration(micros) => show_time(micros),
            _ => self.program.machine.types.show(value),
        }
    }

    /// Gives a value to what has none between steps: a payload, and an inactive state's clock.
    fn bind(&self, expr: &mut Expr) {
        let operands = match expr {
            Expr::Payload(event, field) => {
                *expr = Expr::Const(self.payloads[event.index()][*field]);
                return;
            }
            Expr::Elapsed(clock) => {
                let owner = self.program.timers[*clock].owner;
                if !self.instance.is_in(self.program, owner) {
                    *expr = Expr::Const(Value::Duration(0));
                }
                return;
            }
            Expr::Not(operand) => std::slice::from_mut(&mut **operand),
            Expr::Compare(_, sides) => &mut sides[..],
            Expr::If(_, parts) => &mut parts[..],
            Expr::All(operands)
            | Expr::Any(operands)
            | Expr::Apply(_, operands)
            | Expr::Ask(_, operands) => operands,
            _ => return,
        };
        for operand in operands {
            self.bind(operand);
        }
    }
}

/// Whether an expression has a value only within a step: it draws, or reads what a block names.
pub fn is_fleeting(expr: &model::Expr) -> bool {
    matches!(expr.kind, ExprKind::Random(_) | ExprKind::Local(_))
        || expr.operands().iter().any(is_fleeting)
}

/// Microseconds as seconds.
pub fn seconds(micros: u64) -> f64 {
    micros as f64 / 1e6
}

/// `1.50s`.
pub fn show_time(micros: u64) -> String {
    format!("{:.2}s", seconds(micros))
}

/// A value as a slider shows it.
pub fn to_number(value: Value) -> f64 {
    match value {
        Value::Bool(value) => f64::from(value),
        Value::Int(value) => f64::from(value),
        // By way of its shortest digits, so that 0.1 does not become 0.10000000149.
        Value::Float(value) => value.to_string().parse().unwrap_or(f64::NAN),
        Value::Duration(micros) => seconds(micros),
        Value::Enum(_, variant) => variant.index() as f64,
        Value::Host(number) => f64::from(number),
    }
}

/// The value of a type that is nearest to a number.
pub fn from_number(number: f64, ty: Type, types: &Types) -> Value {
    match ty {
        Type::Bool => Value::Bool(number != 0.0),
        Type::Int => Value::Int(number.round() as i32),
        Type::Float => Value::Float((number as f32).clamp(f32::MIN, f32::MAX)),
        Type::Duration => Value::Duration((number * 1e6).round() as u64),
        Type::Enum(id) => {
            let last = types.enums[id].variants.len() - 1;
            Value::Enum(id, VariantId::from_usize(last.min(number as usize)))
        }
        Type::Host(_) => Value::Host(number as u32),
        Type::Error => ty.zero(),
    }
}
