//! The thresholds at which an input can jitter, and values on either side of them.

use super::motion::is_luck;
use crate::logic::{Budgeted, Dd, Logic, Meaning, NAN_KEY, Source, Variable, key_of, value_at};
use crate::step::Step;
use fsm_dsl_ir::model::{Supplied, Type, Value};
use fsm_dsl_ir::sort::sort_by_key;

/// Cuts this few keys apart are one threshold: `d < 2.0` and `d > 2.0`, give or take rounding.
const CLOSE: u64 = 8;

#[derive(Clone)]
pub struct Threshold {
    pub variable: Variable,
    /// The variable's keys just below it and just above.
    pub sides: [u64; 2],
    /// The `f32` inputs and queries that the variable follows from, the likeliest to jitter first.
    pub inputs: Vec<Supplied>,
}

impl Threshold {
    /// Those that these sorted cuts make.
    pub fn among(step: &Step, cuts: &[(Variable, u64)]) -> Vec<Self> {
        let (logic, machine) = (step.logic, step.machine);
        let mut thresholds: Vec<Self> = Vec::new();
        for &(variable, cut) in cuts {
            let sides = match logic.meaning(variable) {
                Meaning::Order(..) => [0, 2],
                _ if cut == NAN_KEY => continue,
                _ => [cut - 1, cut],
            };
            if let Some(last) = thresholds
                .last_mut()
                .filter(|last| last.variable == variable && sides[1] <= last.sides[1] + CLOSE)
            {
                last.sides[1] = sides[1];
                continue;
            }
            let mut inputs = Vec::new();
            for unknown in logic.unknowns(variable) {
                if let (Some(Source::Input(input)), Type::Float) =
                    (logic.source(unknown), logic.type_of(unknown))
                    && !matches!(input, Supplied::Var(_))
                {
                    inputs.push(input);
                }
            }
            // One that has a default is more often tuning than a measurement.
            sort_by_key(&mut inputs, |&input| {
                (input.default(machine).is_some(), input)
            });
            if !inputs.is_empty() && !is_luck(logic, variable) {
                thresholds.push(Self {
                    variable,
                    sides,
                    inputs,
                });
            }
        }
        thresholds
    }

    /// Cuts that make it.
    pub fn cuts(&self) -> impl Iterator<Item = (Variable, u64)> {
        (self.sides[0] + 1..=self.sides[1]).map(|cut| (self.variable, cut))
    }

    pub fn contains(&self, other: &Self) -> bool {
        self.variable == other.variable
            && self.sides[0] <= other.sides[0]
            && other.sides[1] <= self.sides[1]
    }

    /// A condition just below it, and just above.
    pub fn on_each_side(&self, logic: &Logic, condition: Dd) -> Budgeted<[Dd; 2]> {
        let [below, above] = self
            .sides
            .map(|key| logic.fix(condition, self.variable, key));
        Ok([below?, above?])
    }

    pub fn is_on_a_side(&self, logic: &Logic) -> Budgeted<Dd> {
        let [below, above] = self
            .sides
            .map(|key| logic.within(self.variable, key, key + 1));
        logic.or(below?, above?)
    }

    /// Asks for inputs at the threshold, where that is easily met.
    pub fn is_near(&self, logic: &Logic) -> Budgeted<Dd> {
        match logic.meaning(self.variable) {
            Meaning::Order(..) => logic.within(self.variable, 1, 2),
            Meaning::Value(term) if logic.source(term).is_some() => {
                logic.within(self.variable, self.sides[0], self.sides[1] + 1)
            }
            _ => Ok(Dd::TRUE),
        }
    }

    /// The input's value at the threshold, and the nearest ones that put the variable below and above.
    pub fn straddle(
        &self,
        start: Value,
        key_at: &dyn Fn(f32) -> Option<u64>,
    ) -> Option<(f64, [f32; 2])> {
        let Value::Float(start) = start else {
            return None;
        };
        let unordered = if self.sides == [0, 2] { 3 } else { NAN_KEY };
        let is_on = |side: usize, value: f32| {
            key_at(value).is_some_and(|key| {
                key != unordered && [key <= self.sides[0], key >= self.sides[1]][side]
            })
        };
        let steps = (-4..24).map(|power| 4_f32.powi(power));
        let around = steps.flat_map(|step| [start + step, start - step]);
        let far = [0, 1].map(|side| around.clone().find(|&value| is_on(side, value)));
        let far = [far[0]?, far[1]?].map(|value| key_of(Value::Float(value)));
        let nearest = [0, 1].map(|side| {
            let (mut inside, mut outside) = (far[side], far[1 - side]);
            while inside.abs_diff(outside) > 1 {
                let middle = inside.midpoint(outside);
                *if is_on(side, float_at(middle)) {
                    &mut inside
                } else {
                    &mut outside
                } = middle;
            }
            float_at(inside)
        });
        // Five digits undo the rounding that put `2.0` at `1.9999999`.
        let centre = f64::from(nearest[0]).midpoint(nearest[1].into());
        let centre = if centre.abs() < 1e-20 {
            0.0
        } else {
            format!("{centre:.4e}").parse().ok()?
        };
        Some((centre, nearest))
    }
}

fn float_at(key: u64) -> f32 {
    match value_at(Type::Float, key) {
        Value::Float(value) => value,
        _ => unreachable!("a float was asked for"),
    }
}
