//! `Decides::sense`.

use crate::printer::Printer;
use crate::sensing;
use crate::tables::FastTick;
use fsm_dsl_ir::program::{FlagId, Place};

impl Printer<'_> {
    pub(super) fn sense(&self, out: &mut String, fast: &FastTick) {
        let scope = sensing::scope("self");
        put!(
            out,
            "#[inline(always)] fn sense(&mut self, tick_dt: u64, inputs: &Inputs) -> (u8, u32) {{"
        );
        for op in &fast.sensing {
            self.sense_op(out, op, &scope);
        }
        let atoms = fast.atoms.iter().enumerate().map(|(bit, atom)| match bit {
            0 => format!("u32::from({})", self.expr(atom, &scope)),
            _ => format!("(u32::from({}) << {bit})", self.expr(atom, &scope)),
        });
        let cursors = self.storage.cursors.iter().zip(&fast.rows.strides);
        let row = cursors.map(|(cursor, stride)| match stride {
            1 => format!("self.{} as u8", cursor.field),
            _ => format!("self.{} as u8 * {stride}", cursor.field),
        });
        let (row, atoms) = (joined(row, " + "), joined(atoms, " | "));
        // Row 0 is that of a machine that has not started, and takes the ordinary tick.
        let stopped = self.place(Place::Flag(FlagId::STOPPED), &scope);
        put!(
            out,
            "(({row}) & u8::from({stopped}).wrapping_sub(1), {atoms}) }}"
        );
    }
}

fn joined(terms: impl Iterator<Item = String>, operator: &str) -> String {
    let sum = terms.reduce(|sum, term| sum + operator + &term);
    sum.unwrap_or_else(|| "0".to_owned())
}
