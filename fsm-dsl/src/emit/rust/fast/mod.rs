//! The fast paths: `tick` by table, `tick_all` and `Crowd`. Their loops are in the runtime.

mod crowd;
mod finish;
mod sense;

use super::api::TICK;
use super::literal::list;
use super::printer::Printer;
use crate::lower::fast::{Case, FastTick};

/// A longer table would crowd the game's own data out of the cache.
const LONGEST_TABLE: usize = 8 << 10;
/// With more atoms, one enemy alone is quicker by `match`, which evaluates only its state's.
const MOST_ATOMS_FOR_ONE: usize = 12;

/// Prints the method `tick_all`, which calls this function of `rt::fast`.
pub(super) fn tick_all(out: &mut String, function: &str) {
    put!(
        out,
        "/// Ticks every machine with the inputs at its index, which `act` is given too.
        ///
        /// Each machine's actions keep their order; the order between machines is not specified.
        ///
        /// # Panics
        /// If the slices differ in length, before any machine is touched.
        #[inline] #[track_caller]
        pub fn tick_all(machines: &mut [Self], dt: Duration, inputs: &[Inputs], act: impl FnMut(usize, Action)) {{
            rt::fast::{function}(machines, dt, inputs, act);
        }}"
    );
}

impl Printer<'_> {
    /// Prints the methods `tick` and `tick_all`.
    pub fn tick_methods(&self, out: &mut String) {
        put!(out, "{} {{", TICK.head());
        if self
            .fast
            .as_ref()
            .is_some_and(|fast| fast.atoms.len() <= MOST_ATOMS_FOR_ONE)
        {
            put!(
                out,
                "rt::fast::tick(self, rt::arith::micros(dt), inputs, act) }}"
            );
        } else {
            put!(out, "{} }}", self.ordinary_tick("rt::arith::micros(dt)"));
        }
        tick_all(
            out,
            if self.fast.is_some() {
                "tick_all"
            } else {
                "tick_each"
            },
        );
    }

    fn ordinary_tick(&self, dt: &str) -> String {
        self.run_step(self.program.entries.tick, dt) + " step.moved"
    }

    /// Prints `impl FastTick`, if the machine has a fast tick.
    pub fn fast_tick(&self, out: &mut String) {
        let Some(fast) = &self.fast else { return };
        put!(out, "#[allow(clippy::inline_always)]");
        put!(
            out,
            "impl rt::fast::FastTick for super::{} {{",
            self.module.type_name()
        );
        tables(out, fast);
        self.sense(out, fast);
        self.finish(out, fast);
        put!(
            out,
            "#[inline] fn ordinary_tick(&mut self, tick_dt: u64, inputs: &Inputs, act: &mut dyn FnMut(Action)) -> bool {{ {} }} }}",
            self.ordinary_tick("tick_dt")
        );
    }
}

fn tables(out: &mut String, fast: &FastTick) {
    let atoms = fast.atoms.len();
    let width = fast.cases.iter().map(Vec::len).max().unwrap_or(1);
    let padded = fast.cases.iter().flat_map(|row| {
        let last = row.last().into_iter().cycle();
        row.iter().chain(last).take(width)
    });
    let cases = list(padded.map(
        |Case {
             care,
             want,
             outcome,
         }| format!("({care}, {want}, {outcome})"),
    ));
    let mut table = Vec::new();
    if (fast.rows.count as u64) << atoms <= LONGEST_TABLE as u64 {
        table = fast.table();
    }
    let mut shapes = vec![0];
    for (number, shape) in (1..).zip(&fast.shapes) {
        shapes.extend(shape.endings.iter().map(|_| number));
    }
    shapes.push(fast.shapes.len() as u8 + 1);
    let in_place = fast.shapes.iter().filter(|shape| !shape.rewinds);
    let first_to_rewind = 1 + in_place.map(|shape| shape.endings.len()).sum::<usize>();
    put!(
        out,
        "const ATOMS: u32 = {atoms};
        const WIDTH: usize = {width};
        const CASES: &'static [rt::fast::Case] = &[{cases}];
        const TABLE: &'static [u8] = {};
        const SHAPES: &'static [u8] = {};
        const FIRST_TO_REWIND: u8 = {first_to_rewind};",
        byte_string(&table),
        byte_string(&shapes),
    );
}

/// One token, however long, which costs rustc far less than an array does.
fn byte_string(bytes: &[u8]) -> String {
    const DIGITS: &[u8] = b"0123456789abcdef";
    let mut text = "b\"".to_owned();
    for (position, &byte) in bytes.iter().enumerate() {
        text.push_str(if position > 0 && position % 16 == 0 {
            "\\\n            \\x"
        } else {
            "\\x"
        });
        text.push(char::from(DIGITS[usize::from(byte / 16)]));
        text.push(char::from(DIGITS[usize::from(byte % 16)]));
    }
    text + "\""
}
