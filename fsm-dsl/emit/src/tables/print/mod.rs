//! Prints the tables, for the loops in the runtime to read.

mod crowd;
mod finish;
mod sense;

use std::fmt::Write as _;

use super::{Case, FastTick};
use crate::literal::{grouped, list};
use crate::printer::Printer;

const LINTS: &str = "#[allow(
            unused_mut, unused_variables, clippy::inline_always, clippy::match_single_binding,
            clippy::single_match_else, clippy::similar_names, clippy::too_many_lines, clippy::collapsible_if,
            clippy::if_not_else, clippy::if_same_then_else, clippy::needless_ifs, unknown_lints,
        )]";

impl Printer<'_> {
    /// Prints `impl Decides`, and `impl FastTick` unless the steps take a `Game`.
    pub fn fast_tick(&self, out: &mut String, fast: &FastTick, has_idle_test: bool) {
        let ty = self.module.type_name();
        put!(out, "{LINTS} impl rt::fast::Decides for super::{ty} {{");
        cases(out, fast);
        self.sense(out, fast);
        out.push_str("}\n");
        if self.module.interface.asks() {
            return;
        }
        put!(out, "{LINTS} impl rt::fast::FastTick for super::{ty} {{");
        shapes(out, fast);
        self.constant_actions(out, fast);
        if has_idle_test {
            put!(
                out,
                "const HAS_IDLE_TEST: bool = true;
            #[inline(always)] fn idle(&mut self, tick_dt: u64, inputs: &Inputs) -> bool {{
                self.{}(tick_dt, inputs)
            }}",
                self.if_idle
            );
        }
        self.finish(out, fast);
        put!(
            out,
            "#[inline] fn ordinary_tick(&mut self, tick_dt: u64, inputs: &Inputs, act: &mut dyn FnMut(Action)) -> bool {{ {} }} }}",
            self.ordinary_tick("tick_dt")
        );
    }
}

fn cases(out: &mut String, fast: &FastTick) {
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
         }| {
            let [care, want] = [care, want].map(|&bits| mask(bits));
            format!("({care}, {want}, {outcome})")
        },
    ));
    let is_classed = fast.cases.len() < fast.classes.len();
    put!(
        out,
        "const ATOMS: u32 = {atoms};
        const WIDTH: usize = {width};
        const CLASSES: &'static [u8] = {};
        const CASES: &'static [rt::fast::Case] = &[{cases}];",
        byte_string(if is_classed { &fast.classes } else { &[] }),
    );
}

fn shapes(out: &mut String, fast: &FastTick) {
    let mut shapes = vec![0];
    for (number, shape) in (1..).zip(&fast.shapes) {
        shapes.extend(shape.endings.iter().map(|_| number));
    }
    shapes.push(fast.shapes.len() as u8 + 1);
    let first_to_rewind = 1 + fast.shapes.iter().filter(|it| !it.rewinds).count();
    put!(
        out,
        "const SHAPES: &'static [u8] = {};
        const FIRST_TO_REWIND: u8 = {first_to_rewind};",
        byte_string(&shapes),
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

/// Clippy asks for separators from six digits on.
fn mask(bits: u32) -> String {
    match bits {
        ..100_000 => bits.to_string(),
        _ => grouped(bits.into()),
    }
}
