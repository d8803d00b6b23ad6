//! The fast paths: `tick` by table, `tick_all` and `Crowd`. Their loops are in the runtime.

mod alarms;
mod crowd;
mod finish;
mod sense;

use std::fmt::Write as _;

use super::api::TICK;
use super::literal::list;
use super::plan::Role;
use super::printer::Printer;
use crate::tables::{Alone, Case, FastTick};

/// A longer table would crowd the game's own data out of the cache.
const LONGEST_TABLE: usize = 8 << 10;

/// Prints the method `tick_all`, which calls this function of `rt::fast`.
pub(super) fn tick_all(out: &mut String, function: &str) {
    put!(
        out,
        "/// Ticks every machine with the inputs at its index, which `act` is given too.
        ///
        /// The actions come in the same order as from ticking the machines one by one.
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
        let dt = "rt::arith::micros(dt)";
        match self.fast.as_ref().map(|fast| &fast.alone) {
            None | Some(Alone::Ordinary) => put!(out, "{} }}", self.ordinary_tick(dt)),
            Some(_) => put!(out, "rt::fast::tick(self, {dt}, inputs, act) }}"),
        }
        let is_fast = self.fast.is_some() && self.module.role == Role::Machine;
        tick_all(out, if is_fast { "tick_all" } else { "tick_each" });
    }

    fn ordinary_tick(&self, dt: &str) -> String {
        self.run_step(self.program.entries.tick, dt) + " step.moved"
    }

    /// Prints `impl FastTick`, if the machine has a fast tick.
    pub fn fast_tick(&self, out: &mut String) {
        let Some(fast) = &self.fast else { return };
        put!(
            out,
            "#[allow(
                unused_mut, unused_variables,
                clippy::inline_always, clippy::match_single_binding, clippy::single_match_else,
            )]"
        );
        put!(
            out,
            "impl rt::fast::FastTick for super::{} {{",
            self.module.type_name()
        );
        tables(out, fast);
        self.constant_actions(out, fast);
        if let Alone::Alarms(alarms) = &fast.alone {
            self.idle(out, fast, alarms);
        }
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
    if (fast.cases.len() as u64) << atoms <= LONGEST_TABLE as u64 {
        table = fast.table();
        table.iter_mut().for_each(|it| *it = it.wrapping_add(b'0'));
    }
    let mut shapes = vec![0];
    for (number, shape) in (1..).zip(&fast.shapes) {
        shapes.extend(shape.endings.iter().map(|_| number));
    }
    shapes.push(fast.shapes.len() as u8 + 1);
    let first_to_rewind = 1 + fast.shapes.iter().filter(|it| !it.rewinds).count();
    let is_classed = fast.cases.len() < fast.classes.len();
    put!(
        out,
        "const ATOMS: u32 = {atoms};
        const WIDTH: usize = {width};
        const CLASSES: &'static [u8] = {};
        const CASES: &'static [rt::fast::Case] = &[{cases}];
        const TABLE: &'static [u8] = {};
        const SHAPES: &'static [u8] = {};
        const FIRST_TO_REWIND: u8 = {first_to_rewind};
        const IS_FAST_ALONE: bool = {};",
        byte_string(if is_classed { &fast.classes } else { &[] }),
        byte_string(&table),
        byte_string(&shapes),
        !matches!(fast.alone, Alone::Ordinary),
    );
}

/// One token, however long, which costs rustc far less than an array does.
fn byte_string(bytes: &[u8]) -> String {
    let lines = bytes.chunks(64).map(|line| {
        let mut text = String::with_capacity(line.len());
        for &byte in line {
            match byte {
                b'0'..=b'~' if byte != b'\\' => text.push(char::from(byte)),
                _ => _ = write!(text, "\\x{byte:02x}"),
            }
        }
        text
    });
    format!(
        "b\"{}\"",
        lines.collect::<Vec<_>>().join("\\\n            ")
    )
}
