//! `FastTick::sense` and `rewind`.

use index_vec::Idx;

use super::super::expr::Scope;
use super::super::printer::Printer;
use crate::lower::fast::{FastTick, Gate};
use crate::lower::{Expr, Place, Stmt, TempId};

impl Printer<'_> {
    pub(super) fn sense(&self, out: &mut String, fast: &FastTick) {
        let replace = |expr: &Expr| match expr {
            Expr::Get(Place::Temp(temp)) => Some(local(*temp)),
            _ => None,
        };
        let scope = Scope {
            step: Some(""),
            eager: true,
            replace: Some(&replace),
            ..Scope::between_steps("self", "inputs")
        };
        put!(out, "#[allow(unused_variables)] #[inline(always)]");
        put!(
            out,
            "fn sense(&mut self, tick_dt: u64, inputs: &Inputs) -> (u8, u32) {{"
        );
        let mut written = Vec::new();
        for gate in &fast.gates {
            match gate {
                Gate::Advance => {
                    self.block(out, &[Stmt::AdvanceTimers], &scope);
                    written.extend(self.storage.cells.iter().map(|cell| format!("self.{cell}")));
                }
                Gate::Set(Place::Temp(temp), value) => {
                    put!(out, "let {} = {};", local(*temp), self.expr(value, &scope));
                }
                Gate::Set(place, value) => {
                    let place = self.place(*place, &scope);
                    put!(out, "{place} = {};", self.expr(value, &scope));
                    written.push(place);
                }
                Gate::RestartIf(timer, condition) => {
                    let (cell, condition) =
                        (self.timer(*timer, &scope), self.expr(condition, &scope));
                    let restarted =
                        self.armed(self.program.timers[*timer].cell, self.program.span(*timer));
                    put!(
                        out,
                        "rt::fast::set_if({condition}, &mut {cell}, {restarted});"
                    );
                    written.push(cell);
                }
            }
        }

        let cursors = self.storage.cursors.iter().zip(&fast.rows.strides);
        let row = cursors.map(|(cursor, stride)| match stride {
            1 => format!("self.{} as u8", cursor.field),
            _ => format!("self.{} as u8 * {stride}", cursor.field),
        });
        let atoms = fast.atoms.iter().enumerate().map(|(bit, atom)| match bit {
            0 => format!("u32::from({})", self.expr(atom, &scope)),
            _ => format!("(u32::from({}) << {bit})", self.expr(atom, &scope)),
        });
        put!(out, "({}, {}) }}", joined(row, " + "), joined(atoms, " | "));

        written.sort_unstable();
        written.dedup();
        let before = if written.is_empty() { "_" } else { "before" };
        put!(
            out,
            "#[inline(always)] fn rewind(&mut self, {before}: &Self) {{"
        );
        for place in written {
            put!(out, "{place} = {};", place.replacen("self", "before", 1));
        }
        out.push_str("}\n");
    }
}

fn local(temp: TempId) -> String {
    format!("bit{}", temp.index())
}

fn joined(terms: impl Iterator<Item = String>, operator: &str) -> String {
    let sum = terms.reduce(|sum, term| sum + operator + &term);
    sum.unwrap_or_else(|| "0".to_owned())
}
