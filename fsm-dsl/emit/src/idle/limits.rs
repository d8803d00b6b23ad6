//! Conditions as comparisons with limits. One comparison then serves every state that looks at the
//! same value, each with its own limit.

use fsm_dsl_ir::model::{Comparison, Op, Type, Value};
use fsm_dsl_ir::program::{Expr, Place, Program};

/// What a state asks of one value, for a tick to be idle.
#[derive(Clone, PartialEq)]
pub struct Limit {
    pub value: Expr,
    /// `>=` or `<=` for a number, and `!=` for a condition.
    pub idle_if: Comparison,
    pub limit: Value,
}

/// Limits that can all be kept only where no cause is true. `None` if they never can.
pub fn against(program: &Program, causes: &[Expr]) -> Option<Vec<Limit>> {
    let mut limits = Vec::<Limit>::new();
    for cause in alternatives(&Expr::any(causes.iter().cloned()), true) {
        (cause != Expr::TRUE).then_some(())?;
        let new = Limit::against(program, cause);
        match limits.iter_mut().find(|old| old.is_like(&new)) {
            None => limits.push(new),
            Some(old) if old.limit == new.limit => {}
            Some(_) if new.idle_if == Comparison::NotEqual => return None,
            Some(old) if new.idle_if.holds(new.limit, old.limit) => old.limit = new.limit,
            Some(_) => {}
        }
    }
    Some(limits)
}

/// Conditions of which one is true exactly when this one has this truth.
fn alternatives(condition: &Expr, truth: bool) -> Vec<Expr> {
    match (condition, truth) {
        (Expr::Not(operand), _) => alternatives(operand, !truth),
        (Expr::Any(parts), true) | (Expr::All(parts), false) => parts
            .iter()
            .flat_map(|part| alternatives(part, truth))
            .collect(),
        (Expr::Const(value), _) if value.is_true() != truth => Vec::new(),
        (_, true) => vec![condition.clone()],
        (_, false) => vec![!condition.clone()],
    }
}

/// `a < b` for two floats as `a - b < 0`, which a limit can switch off. The two differ only where
/// the difference is NaN, and that keeps no limit.
fn as_margin(program: &Program, condition: &Expr) -> Option<Expr> {
    let Expr::Compare(comparison, operands) = condition else {
        return None;
    };
    let ty = match &operands[1] {
        Expr::Input(input) => program.machine.inputs[*input].ty,
        Expr::Get(Place::Var(var)) => program.machine.vars[*var].ty,
        Expr::Apply(op, _) => op.result(),
        Expr::If(ty, _) => *ty,
        _ => return None,
    };
    let margin = Expr::Apply(Op::SubFloat, operands.to_vec());
    (ty == Type::Float).then(|| Expr::compare(margin, *comparison, Expr::Const(ty.zero())))
}

impl Limit {
    /// Whether one comparison can serve both.
    pub fn is_like(&self, other: &Self) -> bool {
        self.idle_if == other.idle_if && self.value == other.value
    }

    /// One that is not kept where the cause is true.
    fn against(program: &Program, cause: Expr) -> Self {
        let (condition, truth) = match cause {
            Expr::Not(operand) => (*operand, false),
            _ => (cause, true),
        };
        let margin = as_margin(program, &condition);
        Self::bounding(margin.as_ref().unwrap_or(&condition), truth)
            .unwrap_or_else(|| Self::avoiding(condition, truth))
    }

    fn avoiding(condition: Expr, truth: bool) -> Self {
        Self {
            value: condition,
            idle_if: Comparison::NotEqual,
            limit: Value::Bool(truth),
        }
    }

    /// A floor or a ceiling, which all the thresholds of one value can share.
    fn bounding(condition: &Expr, truth: bool) -> Option<Self> {
        let Expr::Compare(comparison, operands) = condition else {
            return None;
        };
        let [value, Expr::Const(threshold)] = &**operands else {
            return None;
        };
        let (is_below, is_inclusive) = match comparison {
            Comparison::Less => (true, false),
            Comparison::LessOrEqual => (true, true),
            Comparison::Equal if *threshold == Value::Duration(0) => (true, true),
            Comparison::Greater => (false, false),
            Comparison::GreaterOrEqual => (false, true),
            Comparison::Equal | Comparison::NotEqual => return None,
        };
        let is_floor = is_below == truth;
        let step = match (is_inclusive == truth, is_floor) {
            (false, _) => 0,
            (true, true) => 1,
            (true, false) => -1,
        };
        Some(Self {
            value: value.clone(),
            idle_if: if is_floor {
                Comparison::GreaterOrEqual
            } else {
                Comparison::LessOrEqual
            },
            limit: beside(*threshold, step)?,
        })
    }
}

/// The number itself, or the next one above or below.
fn beside(number: Value, step: i8) -> Option<Value> {
    Some(match number {
        Value::Int(number) => Value::Int(number.checked_add(step.into())?),
        Value::Duration(time) => Value::Duration(time.checked_add_signed(step.into())?),
        Value::Float(number) if number.is_finite() => Value::Float(match step {
            0 => number,
            // Some games set the processor to take the tiniest numbers for zero.
            _ if number == 0.0 => f32::MIN_POSITIVE * f32::from(step),
            1 => number.next_up(),
            _ => number.next_down(),
        }),
        _ => return None,
    })
}
