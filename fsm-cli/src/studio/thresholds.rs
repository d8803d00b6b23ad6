//! The values at which a slider changes the answer of a comparison.

use std::collections::HashMap;

use fsm_dsl::model::{Expr, ExprKind, Machine, Op, StmtKind, Supplied, Type, Value};
use fsm_dsl::source::Sources;
use index_vec::Idx;

use super::protocol::Mark;
use super::situation::{Knob, Situation, from_number, is_fleeting, to_number};

/// The marks are worked out for every frame, so a huge machine gets only its first ones.
const MOST_COMPARISONS: usize = 400;
/// How many parts of one comparison are looked at, those of its `let`s included.
const MOST_PARTS: usize = 64;

/// The comparisons of numbers in a machine: the two sides and the text of each.
pub struct Thresholds(Vec<([Expr; 2], String)>);

impl Thresholds {
    /// Collects them.
    pub fn new(machine: &Machine, sources: &Sources) -> Self {
        let mut comparisons = Vec::new();
        for expr in conditions(machine) {
            expr.walk(&mut |part| {
                if let ExprKind::Compare(_, sides) = &part.kind
                    && matches!(sides[0].ty, Type::Int | Type::Float | Type::Duration)
                    && !is_fleeting(part)
                    && comparisons.len() < MOST_COMPARISONS
                {
                    comparisons.push(((**sides).clone(), sources.one_line(part.span)));
                }
            });
        }
        Self(comparisons)
    }

    /// The sorted marks of each control, with everything else as it is now.
    pub fn marks(&self, now: Situation) -> HashMap<Knob, Vec<Mark>> {
        let mut marks = HashMap::<Knob, Vec<Mark>>::new();
        for (sides, text) in &self.0 {
            for (knob, at) in solutions(sides, now) {
                let at = tidy(at, knob.ty(&now.program.machine));
                let marks = marks.entry(knob).or_default();
                match marks.binary_search_by(|mark| mark.at.total_cmp(&at)) {
                    Ok(same) if marks[same].why.lines().any(|line| line == text) => {}
                    Ok(same) => marks[same].why += &format!("\n{text}"),
                    Err(place) => marks.insert(
                        place,
                        Mark {
                            at,
                            text: at.to_string(),
                            why: text.clone(),
                        },
                    ),
                }
            }
        }
        marks
    }
}

/// A mark without the digits that only undoing the arithmetic gave it.
fn tidy(at: f64, ty: Type) -> f64 {
    let tidy = match ty {
        Type::Float => to_number(Value::Float(at as f32)),
        _ => format!("{at:.6}").parse().unwrap_or(at),
    };
    // This drops the sign of -0.
    tidy + 0.0
}

/// Every expression that can steer the machine.
fn conditions(machine: &Machine) -> Vec<&Expr> {
    let mut found: Vec<&Expr> = machine.lets.iter().map(|named| &named.value).collect();
    for latch in &machine.latches {
        found.extend([&latch.on.condition, &latch.off.condition]);
    }
    found.extend(machine.rules.iter().filter_map(|rule| rule.condition()));
    let arms = machine.choices.iter().flat_map(|choice| &choice.arms);
    found.extend(arms.filter_map(|arm| arm.condition.as_ref()));
    machine.walk_arms(&mut |arm| found.extend(arm.guard.iter().chain([&arm.value])));
    found.extend(machine.nodes.iter().flat_map(|node| &node.pause));
    machine.walk_stmts(&mut |stmt| {
        if let StmtKind::If(condition, ..) = &stmt.kind {
            found.push(condition);
        }
    });
    found
}

/// The settings of single controls that make two sides equal, found by undoing the arithmetic.
fn solutions([left, right]: &[Expr; 2], now: Situation) -> Vec<(Knob, f64)> {
    let number = |expr| to_number(now.value(expr));
    let mut found = Vec::new();
    let mut pending = vec![(right, number(left)), (left, number(right))];
    for _ in 0..MOST_PARTS {
        let Some((expr, wanted)) = pending.pop() else {
            break;
        };
        let supplied = Supplied::named_by(&now.program.machine, &expr.kind);
        found.extend(supplied.map(|supplied| (Knob::Supplied(supplied), wanted)));
        match &expr.kind {
            ExprKind::Payload(event, field) => found.push((Knob::Field(*event, *field), wanted)),
            ExprKind::Let(named) => pending.push((&now.program.machine.lets[*named].value, wanted)),
            ExprKind::Apply(op, operands) => pending.extend(match (op, &operands[..]) {
                (Op::Widen | Op::Secs, [a]) => vec![(a, wanted)],
                (Op::NegInt | Op::NegFloat, [a]) => vec![(a, -wanted)],
                (Op::AbsInt | Op::AbsFloat, [a]) => vec![(a, -wanted), (a, wanted)],
                (Op::AddInt | Op::AddFloat | Op::AddTime, [a, b]) => {
                    vec![(a, wanted - number(b)), (b, wanted - number(a))]
                }
                (Op::SubInt | Op::SubFloat | Op::SubTime, [a, b]) => {
                    vec![(a, wanted + number(b)), (b, number(a) - wanted)]
                }
                (Op::MulInt | Op::MulFloat | Op::MulTimeInt | Op::MulTimeFloat, [a, b]) => {
                    vec![(a, wanted / number(b)), (b, wanted / number(a))]
                }
                (Op::DivFloat | Op::DivTimeInt | Op::DivTimeFloat | Op::Ratio, [a, b]) => {
                    vec![(a, wanted * number(b)), (b, number(a) / wanted)]
                }
                // `min`, `max` and `clamp` pass an operand on; a wrong guess is weeded out below.
                _ => operands.iter().map(|operand| (operand, wanted)).collect(),
            }),
            _ => {}
        }
    }
    found.retain(|&(knob, at)| at.is_finite() && is_crossing([left, right], knob, at, now));
    found
}

/// Undoing the arithmetic goes wrong where a control is read twice, so each answer is tried.
fn is_crossing([left, right]: [&Expr; 2], knob: Knob, at: f64, now: Situation) -> bool {
    let machine = &now.program.machine;
    let (mut inputs, mut payloads) = (now.inputs.to_vec(), now.payloads.to_vec());
    let mut instance = now.instance.clone();
    let ty = knob.ty(machine);
    let margin = if ty == Type::Int {
        1.0
    } else {
        1e-4 * at.abs().max(0.1)
    };
    let [below, above] = [at - margin, at + margin].map(|number| {
        let value = from_number(number, ty, &machine.types);
        match knob {
            Knob::Supplied(Supplied::Var(var)) => instance.vars[var] = value,
            Knob::Supplied(held) => inputs[held.index(machine)] = value,
            Knob::Field(event, field) => payloads[event.index()][field] = value,
        }
        let (inputs, payloads) = (&inputs[..], &payloads[..]);
        let tried = Situation {
            instance: &instance,
            inputs,
            payloads,
            ..now
        };
        tried.value(left).partial_cmp(&tried.value(right))
    });
    below != above
}
