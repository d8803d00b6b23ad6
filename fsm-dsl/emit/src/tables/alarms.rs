//! The test that nothing can happen in a tick but the passing of time.
//!
//! It is a series of comparisons with limits that are looked up by the state. Each nearly always
//! passes, whatever the state, so a processor predicts them all. It may fail too often, never too
//! seldom.

use super::known::Known;
use super::rows::Cursors;
use super::specialise::Decision;
use super::{Gate, Rows};
use fsm_dsl_ir::model::{Comparison, Op, Type, Value};
use fsm_dsl_ir::program::{Expr, Place, Program, Timer};

/// The most settings, which are worked out one by one.
const MOST_SETTINGS: usize = 1024;
/// Inputs become switches only while there are at most this many settings.
const FEW_SETTINGS: usize = 64;

/// A tick is idle if, after the gates that assign no latch, no alarm goes off.
#[derive(Clone, Debug)]
pub struct Alarms {
    /// Conditions that choose the setting: it is the row, followed by a bit for each of these.
    pub switches: Vec<Expr>,
    /// For each setting, its position in every alarm's limits.
    pub positions: Vec<u8>,
    /// The alarms.
    pub alarms: Vec<Alarm>,
}

/// One comparison.
#[derive(Clone, Debug)]
pub struct Alarm {
    /// What it looks at.
    pub value: Expr,
    /// It goes off unless the value compares with the limit like this.
    pub silent_if: Comparison,
    /// The limits. A condition's are integers, for it is compared as 0 or 1.
    pub limits: Vec<Value>,
}

/// What one setting asks of one alarm.
#[derive(Clone, PartialEq)]
struct Demand {
    value: Expr,
    silent_if: Comparison,
    limit: Value,
}

impl Alarms {
    /// `busy` is [`when_busy`] for each row, unless that [`is_inert`]. Gives `None` if the test
    /// would take more than `budget` operations.
    pub(super) fn derive(
        program: &Program,
        gates: &[Gate],
        rows: &Rows,
        busy: &[Option<Expr>],
        budget: usize,
    ) -> Option<Self> {
        let flips = flips(program, gates)?;
        let switches = switches(rows, busy.iter().flatten().chain(&flips));
        let mut alarms = Vec::<Alarm>::new();
        // `None` where a tick is never idle.
        let mut distinct = Vec::<Option<Vec<Demand>>>::new();
        let mut positions = Vec::new();
        for busy in busy {
            for bits in 0..1 << switches.len() {
                let causes = (busy.iter()).flat_map(|busy| [busy].into_iter().chain(&flips));
                let found = demands(
                    program,
                    Expr::any(causes.map(|it| under(it, &switches, bits))),
                );
                let position = distinct.iter().position(|other| *other == found);
                positions.push(u8::try_from(position.unwrap_or(distinct.len())).ok()?);
                if position.is_none() {
                    for demand in found.iter().flatten() {
                        if !alarms.iter().any(|alarm| alarm.serves(demand)) {
                            alarms.push(Alarm::for_demand(demand));
                        }
                    }
                    let cost = alarms.iter().map(|alarm| alarm.cost()).sum::<usize>();
                    (cost + 2 * switches.len() <= budget).then_some(())?;
                    distinct.push(found);
                }
            }
        }

        // No number compares with NaN, so a limit of NaN always goes off.
        let is_float = |alarm: &Alarm| matches!(alarm.limits[0], Value::Float(_));
        let (sure, always) = match alarms.iter().position(is_float) {
            Some(position) => (position, Value::Float(f32::NAN)),
            None => {
                let demand = Demand::avoiding(Expr::TRUE, true);
                alarms.push(Alarm::for_demand(&demand));
                (alarms.len() - 1, demand.limit)
            }
        };
        for (number, alarm) in alarms.iter_mut().enumerate() {
            let lenient = alarm.limits[0];
            let limits = distinct.iter().map(|demands| match demands {
                None if number == sure => always,
                _ => (demands.iter().flatten())
                    .find(|demand| alarm.serves(demand))
                    .map_or(lenient, |demand| demand.limit),
            });
            alarm.limits = limits.collect();
        }
        Some(Self {
            switches,
            positions,
            alarms,
        })
    }
}

/// Whether a tick does nothing at all, as when the machine is done, and no timer could move in it.
pub(super) fn is_inert(program: &Program, decision: &Decision, cursors: &Cursors) -> bool {
    let known = Known {
        cursors: Some(cursors.clone()),
        ..Known::default()
    };
    let is_unowned = |timer: &Timer| known.is_active(program, timer.owner) == Some(false);
    matches!(decision, Decision::Finish(rest) if rest.rewinds && rest.code.is_empty())
        && program.timers.iter().all(is_unowned)
}

/// The condition under which a decision leaves something to do.
pub(super) fn when_busy(decision: &Decision) -> Expr {
    let (condition, arms) = match decision {
        Decision::Test(condition, arms) => (condition.clone(), arms),
        Decision::Finish(rest) => return Expr::Const(Value::Bool(!rest.is_quiet())),
        Decision::Ordinary => return Expr::TRUE,
    };
    match arms.each_ref().map(when_busy) {
        [then, otherwise] if then == otherwise => then,
        [then, otherwise] if then == Expr::TRUE => Expr::any([condition, otherwise]),
        [then, otherwise] if otherwise == Expr::TRUE => Expr::any([!condition, then]),
        [then, otherwise] => {
            // What both ways share, such as a later region's rules, does not hang on the condition.
            let otherwise = alternatives(otherwise);
            let (shared, then): (Vec<_>, _) =
                (alternatives(then).into_iter()).partition(|it| otherwise.contains(it));
            let otherwise = otherwise.into_iter().filter(|it| !shared.contains(it));
            let otherwise = Expr::all([!condition.clone(), Expr::any(otherwise)]);
            let then = Expr::all([condition, Expr::any(then)]);
            Expr::any(shared.into_iter().chain([then, otherwise]))
        }
    }
}

/// For each latch, the condition under which its gate changes it.
fn flips(program: &Program, gates: &[Gate]) -> Option<Vec<Expr>> {
    let mut flips = Vec::new();
    for (position, gate) in gates.iter().enumerate() {
        let (place, value) = match gate {
            Gate::Set(Place::Temp(_), _) | Gate::Advance | Gate::RestartIf(..) => continue,
            Gate::Set(place, value) => (*place, value),
        };
        // The alarms come after all the gates, so later ones must not change what this one reads.
        let mut is_disturbed = false;
        value.walk(&mut |read| {
            is_disturbed |= gates[position..].iter().any(|later| match (later, read) {
                (Gate::Advance, Expr::Left(_)) => true,
                (Gate::RestartIf(restarted, _), Expr::Left(timer)) => {
                    program.timers[*restarted].cell == program.timers[*timer].cell
                }
                (Gate::Set(set @ Place::Temp(_), _), Expr::Get(place)) => set == place,
                _ => false,
            });
        });
        (!is_disturbed).then_some(())?;
        let old = Expr::Get(place);
        flips.push(Expr::all([old.clone(), !value.clone()]));
        flips.push(Expr::all([!old, value.clone()]));
    }
    Some(flips)
}

/// The latches and flags that the conditions read, and as many of the bool inputs as are cheap.
fn switches<'a>(rows: &Rows, conditions: impl Iterator<Item = &'a Expr>) -> Vec<Expr> {
    fn find(condition: &Expr, found: &mut Vec<Expr>) {
        match condition {
            Expr::Not(_) | Expr::All(_) | Expr::Any(_) => {
                (condition.operands().iter()).for_each(|operand| find(operand, found));
            }
            Expr::Get(Place::Latch(_) | Place::Flag(_)) | Expr::Input(_)
                if !found.contains(condition) =>
            {
                found.push(condition.clone());
            }
            _ => {}
        }
    }
    let mut found = Vec::new();
    conditions.for_each(|condition| find(condition, &mut found));
    let (inputs, mut switches): (Vec<_>, Vec<_>) =
        (found.into_iter()).partition(|it| matches!(it, Expr::Input(_)));
    let room = |most: usize| (most / rows.count).checked_ilog2().unwrap_or(0) as usize;
    switches.truncate(room(MOST_SETTINGS));
    let spare = room(FEW_SETTINGS).saturating_sub(switches.len());
    switches.extend(inputs.into_iter().take(spare));
    switches
}

/// The condition where the switches are as the bits say, with each `!` pushed inward.
fn under(condition: &Expr, switches: &[Expr], bits: usize) -> Expr {
    fn signed(condition: &Expr, truth: bool, known: &dyn Fn(&Expr) -> Option<bool>) -> Expr {
        let operands = condition.operands().iter();
        let operands = operands.map(|operand| signed(operand, truth, known));
        match condition {
            Expr::Not(operand) => signed(operand, !truth, known),
            Expr::All(_) if truth => Expr::all(operands),
            Expr::Any(_) if !truth => Expr::all(operands),
            Expr::All(_) | Expr::Any(_) => Expr::any(operands),
            _ => match known(condition) {
                Some(value) => Expr::Const(Value::Bool(value == truth)),
                None if truth => condition.clone(),
                None => !condition.clone(),
            },
        }
    }
    signed(condition, true, &|leaf| {
        let position = switches.iter().rev().position(|switch| switch == leaf)?;
        Some(bits >> position & 1 == 1)
    })
}

fn alternatives(condition: Expr) -> Vec<Expr> {
    match condition {
        Expr::Any(operands) => operands,
        _ if condition == Expr::FALSE => Vec::new(),
        _ => vec![condition],
    }
}

/// Demands that can all be met only where `busy` is false. `None` if they never can.
fn demands(program: &Program, busy: Expr) -> Option<Vec<Demand>> {
    (busy != Expr::TRUE).then_some(())?;
    let mut demands = Vec::<Demand>::new();
    for cause in alternatives(busy) {
        let new = Demand::against(program, without_band(cause));
        let mut others = demands.iter_mut();
        match others.find(|old| (&old.value, old.silent_if) == (&new.value, new.silent_if)) {
            None => demands.push(new),
            Some(old) if old.limit == new.limit => {}
            Some(_) if new.silent_if == Comparison::NotEqual => return None,
            Some(old) if new.silent_if.holds(new.limit, old.limit) => old.limit = new.limit,
            Some(_) => {}
        }
    }
    Some(demands)
}

/// `!(d < near) && d > far` is as good as `d > far`, which is true at least as often.
fn without_band(cause: Expr) -> Expr {
    let is_less = |comparison| match comparison {
        Comparison::Less | Comparison::LessOrEqual => Some(true),
        Comparison::Greater | Comparison::GreaterOrEqual => Some(false),
        Comparison::Equal | Comparison::NotEqual => None,
    };
    if let Expr::All(operands) = &cause
        && let [Expr::Not(outer), kept @ Expr::Compare(far, far_operands)] = &operands[..]
        && let Expr::Compare(near, near_operands) = &**outer
        && near_operands[0] == far_operands[0]
        && is_less(*near).is_some_and(|near| is_less(*far) == Some(!near))
        && match (&near_operands[1], &far_operands[1]) {
            (Expr::Const(near_limit), Expr::Const(far_limit)) => far.holds(far_limit, near_limit),
            _ => true,
        }
    {
        return kept.clone();
    }
    cause
}

/// `a < b` for two floats as `a - b < 0`, which a limit can switch off. The two differ only where
/// the difference is NaN, and that sets every alarm off.
fn as_margin(program: &Program, condition: &Expr) -> Option<Expr> {
    let Expr::Compare(comparison, operands) = condition else {
        return None;
    };
    let ty = match &operands[1] {
        Expr::Input(input) => program.machine.inputs[*input].ty,
        Expr::Get(Place::Var(var)) => program.machine.vars[*var].ty,
        Expr::Apply(op, _) => op.result(),
        _ => return None,
    };
    let margin = Expr::Apply(Op::SubFloat, operands.to_vec());
    (ty == Type::Float).then(|| Expr::compare(margin, *comparison, Expr::Const(ty.zero())))
}

impl Demand {
    /// One that is not met where the cause is true.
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
            silent_if: Comparison::NotEqual,
            limit: Value::Int(truth.into()),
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
            silent_if: if is_floor {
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

impl Alarm {
    /// An alarm whose one limit lets everything but NaN pass.
    fn for_demand(demand: &Demand) -> Self {
        let [least, most] = match (demand.silent_if, demand.limit) {
            (Comparison::NotEqual, _) => [Value::Int(2); 2],
            (_, Value::Float(_)) => [f32::NEG_INFINITY, f32::INFINITY].map(Value::Float),
            (_, Value::Int(_)) => [i32::MIN, i32::MAX].map(Value::Int),
            _ => [0, u64::MAX].map(Value::Duration),
        };
        let is_floor = demand.silent_if == Comparison::GreaterOrEqual;
        Self {
            value: demand.value.clone(),
            silent_if: demand.silent_if,
            limits: vec![if is_floor { least } else { most }],
        }
    }

    fn serves(&self, demand: &Demand) -> bool {
        self.silent_if == demand.silent_if && self.value == demand.value
    }

    fn cost(&self) -> usize {
        1 + super::cost(&self.value)
    }
}
