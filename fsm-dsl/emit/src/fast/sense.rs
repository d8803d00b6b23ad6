//! `FastTick::sense` and `rewind`.

use index_vec::Idx;

use super::super::expr::Scope;
use super::super::printer::Printer;
use super::super::storage::Field;
use crate::tables::{FastTick, Gate};
use fsm_dsl_ir::program::{Expr, Place, Stmt, TempId};

/// Where gates and atoms are evaluated: without branches, and with temps in locals.
pub(super) fn gate_scope(machine: &'static str) -> Scope<'static> {
    Scope {
        step: Some(""),
        eager: true,
        replace: Some(&|expr| match expr {
            Expr::Get(Place::Temp(temp)) => Some(local(*temp)),
            _ => None,
        }),
        ..Scope::between_steps(machine, "inputs")
    }
}

impl Printer<'_> {
    pub(super) fn sense(&self, out: &mut String, fast: &FastTick) {
        let scope = gate_scope("self");
        put!(
            out,
            "#[inline(always)] fn sense(&mut self, tick_dt: u64, inputs: &Inputs) -> (u8, u32) {{"
        );
        for gate in &fast.gates {
            self.gate(out, gate, &scope);
        }
        let atoms = fast.atoms.iter().enumerate().map(|(bit, atom)| match bit {
            0 => format!("u32::from({})", self.expr(atom, &scope)),
            _ => format!("(u32::from({}) << {bit})", self.expr(atom, &scope)),
        });
        let (row, atoms) = (self.row(fast, "u8"), joined(atoms, " | "));
        put!(out, "({row}, {atoms}) }}");

        put!(
            out,
            "#[inline(always)] fn rewind(&mut self, before: &Self) {{"
        );
        for Field { name, .. } in self.written_fields(&fast.gates) {
            put!(out, "self.{name} = before.{name};");
        }
        out.push_str("}\n");
    }

    pub(super) fn gate(&self, out: &mut String, gate: &Gate, scope: &Scope) {
        match gate {
            Gate::Advance => self.block(out, &[Stmt::AdvanceTimers], scope),
            Gate::Set(Place::Temp(temp), value) => {
                put!(out, "let {} = {};", local(*temp), self.expr(value, scope));
            }
            Gate::Set(place, value) => {
                let (place, value) = (self.place(*place, scope), self.expr(value, scope));
                put!(out, "{place} = {value};");
            }
            Gate::RestartIf(timer, condition) => {
                let (cell, condition) = (self.timer(*timer, scope), self.expr(condition, scope));
                let span = self.program.span(*timer);
                let restarted = self.armed(self.program.timers[*timer].cell, span);
                put!(
                    out,
                    "rt::fast::set_if({condition}, &mut {cell}, {restarted});"
                );
            }
        }
    }

    /// The row of `self`, as this integer type.
    pub(super) fn row(&self, fast: &FastTick, ty: &str) -> String {
        let cursors = self.storage.cursors.iter().zip(&fast.rows.strides);
        let terms = cursors.map(|(cursor, stride)| match stride {
            1 => format!("self.{} as {ty}", cursor.field),
            _ => format!("self.{} as {ty} * {stride}", cursor.field),
        });
        joined(terms, " + ")
    }

    /// The field for a place that is not a temp.
    pub(super) fn place_field(&self, place: Place) -> Option<&String> {
        match place {
            Place::Var(var) => Some(&self.storage.vars[var]),
            Place::Latch(latch) => Some(&self.storage.latches[latch]),
            Place::Flag(flag) => Some(&self.storage.flags[flag]),
            Place::Temp(_) => None,
        }
    }

    /// The fields that these gates assign.
    pub(super) fn written_fields(&self, gates: &[Gate]) -> Vec<&Field> {
        let storage = &self.storage;
        let is_written = |name: &String| {
            gates.iter().any(|gate| match *gate {
                Gate::Advance => storage.cells.iter().any(|cell| cell == name),
                Gate::RestartIf(timer, _) => {
                    storage.cells[self.program.timers[timer].cell] == *name
                }
                Gate::Set(place, _) => self.place_field(place) == Some(name),
            })
        };
        let fields = storage.fields.iter();
        fields.filter(|field| is_written(&field.name)).collect()
    }
}

fn local(temp: TempId) -> String {
    format!("bit{}", temp.index())
}

fn joined(terms: impl Iterator<Item = String>, operator: &str) -> String {
    let sum = terms.reduce(|sum, term| sum + operator + &term);
    sum.unwrap_or_else(|| "0".to_owned())
}
