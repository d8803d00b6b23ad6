//! `Tables::PAGES`: the cases, laid out for shuffles.

use index_vec::Idx;

use super::byte_string;
use crate::tables::FastTick;
use crate::tables::cases::Cases;
use crate::tables::outcome::QUIET;

/// The two lengths of a page.
const SHORT: usize = 16;
const LONG: usize = 64;
/// The step that ends a case.
const DECIDE: u8 = u8::MAX;

pub(super) fn tables(out: &mut String, fast: &FastTick) {
    put!(out, "const PAGES: &'static [rt::fast::Page] = &[");
    for (region, rows) in fast.rows.iter_enumerated() {
        let length = if rows.len() <= SHORT { SHORT } else { LONG };
        for (number, rows) in rows.chunks(LONG).enumerate() {
            let (steps, bytes) = page(fast, rows, length);
            put!(
                out,
                "rt::fast::Page {{ plane: {}, number: {number}, is_short: {}, steps: {}, bytes: {} }},",
                region.index(),
                length == SHORT,
                byte_string(&steps),
                byte_string(&bytes),
            );
        }
    }
    out.push_str("];\n");
}

/// The cases come last first. A row with fewer than the rest repeats its last.
fn page(fast: &FastTick, rows: &[Cases], length: usize) -> (Vec<u8>, Vec<u8>) {
    let (mut steps, mut bytes) = (Vec::new(), Vec::new());
    let width = rows.iter().map(Vec::len).max().unwrap_or(1);
    for position in (0..width).rev() {
        let case = |row: &Cases| row[position.min(row.len() - 1)];
        let mut cases = Vec::from_iter(rows.iter().map(case));
        cases.resize(length, (Default::default(), QUIET));
        for byte in 0..fast.atoms.len().div_ceil(8) {
            let part = |bits: u128| (bits >> (8 * byte)) as u8;
            if cases.iter().any(|it| part(it.0.care) != 0) {
                steps.push((fast.rows.len() + byte) as u8);
                bytes.extend(cases.iter().map(|it| part(it.0.care)));
                bytes.extend(cases.iter().map(|it| part(it.0.want)));
            }
        }
        steps.push(DECIDE);
        bytes.extend(cases.iter().map(|it| fast.outcomes.number(it.1)));
    }
    (steps, bytes)
}
