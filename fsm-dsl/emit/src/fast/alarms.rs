//! `FastTick::idle`.

use super::super::literal::list;
use super::super::printer::Printer;
use super::super::storage::Field;
use super::byte_string;
use super::sense::gate_scope;
use crate::literal::InRust;
use crate::tables::{Alarm, Alarms, FastTick, Gate};
use fsm_dsl_ir::model::{Comparison, Value};
use fsm_dsl_ir::program::{Expr, Place};

/// Up to this many settings have limits of their own, which saves looking up a position.
const MOST_DIRECT: usize = 64;

impl Printer<'_> {
    pub(super) fn idle(&self, out: &mut String, fast: &FastTick, alarms: &Alarms) {
        let scope = gate_scope("next");
        let mut at = self.row(fast, "usize");
        for switch in &alarms.switches {
            at = format!("({at}) * 2 + usize::from({})", self.expr(switch, &scope));
        }
        let is_direct = alarms.positions.len() <= MOST_DIRECT;
        if !is_direct {
            at = format!("usize::from({}[{at}])", byte_string(&alarms.positions));
        }

        let (mut types, mut tables, mut tests) = (String::new(), String::new(), Vec::new());
        for (number, alarm) in alarms.alarms.iter().enumerate() {
            let mut limits = alarm.limits.clone();
            if is_direct {
                let positions = alarms.positions.iter();
                limits = positions.map(|&at| limits[usize::from(at)]).collect();
            }
            let ty = limit_type(alarm);
            put!(types, "[{ty}; {}],", limits.len());
            let limits = limits.into_iter().map(|limit| match limit {
                Value::Duration(time) => time.to_string(),
                _ => self.machine.types.rust_value(limit),
            });
            put!(tables, "[{}],", list(limits));

            let mut value = self.expr(&alarm.value, &scope);
            let mut limit = format!("LIMITS.{number}[at]");
            match ty {
                "u8" => value = format!("u8::from({value})"),
                "u32" => limit = format!("u64::from({limit})"),
                _ => {}
            }
            if matches!(alarm.value, Expr::ByState(..)) && ty != "u8" {
                value = format!("({value})");
            }
            tests.push(format!("{value} {} {limit}", alarm.silent_if.symbol()));
        }

        put!(
            out,
            "const HAS_ALARMS: bool = true;
            #[allow(clippy::type_complexity)] #[inline(always)]
            fn idle(&mut self, tick_dt: u64, inputs: &Inputs) -> bool {{
                const LIMITS: &({types}) = &({tables});
                let mut next = *self;"
        );
        let passing: Vec<Gate> = (fast.gates.iter())
            .filter(|gate| !matches!(gate, Gate::Set(place, _) if !matches!(place, Place::Temp(_))))
            .cloned()
            .collect();
        for gate in &passing {
            self.gate(out, gate, &scope);
        }
        put!(
            out,
            "let at = {at}; let is_idle = {}; if is_idle {{",
            tests.join(" && ")
        );
        for Field { name, .. } in self.written_fields(&passing) {
            put!(out, "self.{name} = next.{name};");
        }
        put!(out, "}} is_idle }}");
    }
}

fn limit_type(alarm: &Alarm) -> &'static str {
    let is_short = |limit: &Value| *limit <= Value::Duration(u32::MAX.into());
    match alarm.limits[0] {
        _ if alarm.silent_if == Comparison::NotEqual => "u8",
        Value::Float(_) => "f32",
        Value::Int(_) => "i32",
        _ if alarm.limits.iter().all(is_short) => "u32",
        _ => "u64",
    }
}
