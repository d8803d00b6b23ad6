//! Chooses a widget, a range and a first value for each input, query, `pub var` and field of a payload.

use std::collections::HashMap;

use fsm_dsl::interpret::Instance;
use fsm_dsl::model::{Decl, ExprKind, Machine, Supplied, Type, Types, Value};
use fsm_dsl::program::Program;

use super::protocol::{Control, Event, Mark, Widget};
use super::situation::{Knob, Situation, from_number, to_number};
use super::thresholds::Thresholds;

/// How many values besides `default` are offered for a Rust type that the machine compares.
const RUST_VALUES: u32 = 4;

/// The controls of a machine, and where they stand at first.
#[derive(Default)]
pub struct Controls {
    /// One for each of [`Supplied::all`].
    pub inputs: Vec<Control>,
    pub events: Vec<Event>,
    /// One for each of [`Supplied::held`].
    pub first_inputs: Vec<Value>,
    pub first_payloads: Vec<Vec<Value>>,
}

impl Controls {
    /// Fits the controls to the thresholds of a machine that has not started.
    pub fn new(program: &Program, thresholds: &Thresholds) -> Self {
        let machine = &program.machine;
        let inputs: Vec<Value> = Supplied::held(machine)
            .map(|each| each.default(machine).unwrap_or(each.ty(machine).zero()))
            .collect();
        let payloads: Vec<Vec<Value>> = (machine.events.iter())
            .map(|event| event.fields.iter().map(|field| field.ty.zero()).collect())
            .collect();
        let instance = &Instance::new(program, 0);
        let marks_at = |inputs: &[Value], payloads: &[Vec<Value>]| {
            thresholds.marks(Situation {
                program,
                instance,
                inputs,
                payloads,
            })
        };
        let mut marks = marks_at(&inputs, &payloads);
        // What has a default is often compared with what has none, and whose value is known only now.
        let rough = Self::fitted(machine, &marks);
        let mut later = marks_at(&rough.first_inputs, &rough.first_payloads);
        for each in Supplied::all(machine).filter(|each| each.default(machine).is_some()) {
            let knob = Knob::Supplied(each);
            marks.insert(knob, later.remove(&knob).unwrap_or_default());
        }
        Self::fitted(machine, &marks)
    }

    fn fitted(machine: &Machine, marks: &HashMap<Knob, Vec<Mark>>) -> Self {
        let mut compared = Vec::new();
        machine.walk_exprs(&mut |expr| {
            expr.walk(&mut |part| match &part.kind {
                ExprKind::Compare(_, sides) if !compared.contains(&sides[0].ty) => {
                    compared.push(sides[0].ty)
                }
                _ => {}
            });
        });
        let fit = |knob, decl: &Decl, ty, default: Option<Value>| {
            let marks = marks.get(&knob).map_or(&[][..], Vec::as_slice);
            let widget = match ty {
                Type::Host(_) if compared.contains(&ty) => rust_values(),
                _ => widget(ty, &machine.types, marks, default.map_or(0.0, to_number)),
            };
            // The far end is the calm one for most numbers: a distant player, full health.
            let first = default.unwrap_or(match widget {
                Widget::Slider { max, .. } => from_number(max, ty, &machine.types),
                _ => ty.zero(),
            });
            let (name, doc) = (decl.name.clone(), decl.doc.clone());
            (Control { name, doc, widget }, first)
        };

        let mut controls = Self::default();
        (controls.inputs, controls.first_inputs) = Supplied::all(machine)
            .map(|each| {
                let (decl, ty) = (each.decl(machine), each.ty(machine));
                fit(Knob::Supplied(each), decl, ty, each.default(machine))
            })
            .unzip();
        controls
            .first_inputs
            .truncate(Supplied::held(machine).count());
        for (id, event) in machine.events.iter_enumerated() {
            let (fields, payload) = (event.fields.iter().enumerate())
                .map(|(at, field)| fit(Knob::Field(id, at), &field.decl, field.ty, None))
                .unzip();
            let (name, doc) = (event.decl.name.clone(), event.decl.doc.clone());
            controls.events.push(Event { name, doc, fields });
            controls.first_payloads.push(payload);
        }
        controls
    }
}

/// The values of a Rust type, as a script tells them apart.
fn rust_values() -> Widget {
    let numbered = (1..=RUST_VALUES).map(|number| format!("_{number}"));
    let options = ["default".to_owned()].into_iter().chain(numbered).collect();
    Widget::Menu { options }
}

fn widget(ty: Type, types: &Types, marks: &[Mark], default: f64) -> Widget {
    match ty {
        Type::Bool => Widget::Switch,
        Type::Host(_) | Type::Error => Widget::Opaque,
        Type::Enum(id) => {
            let variants = types.enums[id].variants.iter();
            let options = variants.map(|variant| variant.decl.name.clone()).collect();
            Widget::Menu { options }
        }
        Type::Int | Type::Float | Type::Duration => slider(ty, marks, default),
    }
}

/// A range that reaches a little past every mark, and holds the default.
fn slider(ty: Type, marks: &[Mark], default: f64) -> Widget {
    let furthest = marks.iter().fold(0.0, |most, mark| mark.at.abs().max(most));
    let size = match furthest.is_normal() {
        true => default.abs().max(furthest * 1.2),
        false => default.abs() * 2.0,
    };
    let size = size.is_normal().then_some(size);
    let max = size.map_or(10.0, round_up);
    let is_signed = marks.iter().any(|mark| mark.at < 0.0)
        || default < 0.0
        || (size.is_none() && !marks.is_empty());
    let (max, step) = match ty {
        Type::Int => (max.ceil().min(i32::MAX.into()), 1.0),
        Type::Duration => (max, hundredth(max).max(1e-6)),
        _ => (max, hundredth(max)),
    };
    Widget::Slider {
        min: if is_signed && ty != Type::Duration {
            -max
        } else {
            0.0
        },
        max,
        step,
        unit: if ty == Type::Duration { "s" } else { "" },
    }
}

fn hundredth(size: f64) -> f64 {
    decimal(1.0, size.log10().floor() - 2.0)
}

fn round_up(size: f64) -> f64 {
    let round = [1.0, 1.2, 1.5, 2.0, 3.0, 4.0, 5.0, 6.0, 8.0, 10.0];
    let mut candidates = (round.into_iter()).map(|digits| decimal(digits, size.log10().floor()));
    candidates.find(|&round| round >= size).unwrap_or(size)
}

/// The nearest number to `digits` times ten to a power, which multiplying would miss.
fn decimal(digits: f64, power: f64) -> f64 {
    format!("{digits}e{power}").parse().unwrap_or(digits)
}
