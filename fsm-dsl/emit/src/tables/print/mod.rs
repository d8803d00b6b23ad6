//! Prints the tables, for the loops in the runtime to read.

mod crowd;
mod finish;
mod look_up;
mod sense;

use std::fmt::Write as _;

use super::FastTick;
use super::outcome::Outcomes;
use crate::literal::list;
use crate::printer::Printer;

/// The runtime has the shapes before it.
const FIRST_SHAPE: usize = 2;

impl Printer<'_> {
    /// Prints `impl Tables` and `impl Driven`.
    pub fn fast_tick(&self, out: &mut String, fast: &FastTick) {
        let ty = self.module.type_name();
        // No lint is wanted for this, nor need any be allowed in the code that people read.
        let lints = self.lints.take();
        put!(
            out,
            "#[allow(unused, unused_comparisons, clippy::all, clippy::pedantic, clippy::nursery)]
            const _: () = {{ type Machine = super::{ty};"
        );
        self.sense(out, fast);
        put!(out, "impl rt::fast::Tables for Machine {{");
        look_up::tables(out, fast);
        self.outcomes(out, &fast.outcomes);
        self.dense_passes(out, fast);
        self.finish(out, fast);
        out.push_str("}\n");
        self.driven(out, fast);
        out.push_str("};\n");
        self.lints.replace(lints);
    }

    /// Prints the shape and the actions of each outcome.
    fn outcomes(&self, out: &mut String, outcomes: &Outcomes) {
        let shapes = (FIRST_SHAPE..).zip(&outcomes.shapes);
        let endings = shapes.flat_map(|(at, shape)| shape.endings.iter().map(move |it| (at, it)));
        let endings = (outcomes.passive.iter().map(|it| (0, it))).chain(endings);
        let (mut shapes, mut tokens, mut in_turn) = (Vec::new(), Vec::new(), 0_u128);
        for (shape, ending) in endings {
            shapes.push(shape as u8);
            in_turn |= u128::from(ending.is_in_turn()) << shape;
            let token = |action| {
                outcomes
                    .actions
                    .iter()
                    .take_while(|it| *it != action)
                    .count()
                    + 1
            };
            let own = ending.is_in_turn().then_some(0).into_iter();
            let own = Vec::from_iter(own.chain(ending.actions.iter().map(token)));
            tokens.push(own.len() as u8);
            tokens.extend(own.into_iter().map(|it| it as u8));
        }
        let first_router = FIRST_SHAPE + outcomes.shapes.len();
        shapes.extend(
            (first_router..)
                .take(outcomes.routers.len())
                .map(|it| it as u8),
        );
        let scope = crate::sensing::scope("");
        put!(
            out,
            "const PASSIVE: u8 = {};
            const SHAPES: &'static [u8] = {};
            const FIRST_ROUTER: u8 = {first_router};
            const IN_TURN: u128 = {in_turn:#x};
            const TOKENS: &'static [u8] = {};
            type Common = Action;
            #[inline] fn common_actions(tick_dt: u64) -> impl AsRef<[Action]> {{ [{}] }}",
            outcomes.passive.len(),
            byte_string(&shapes),
            byte_string(&tokens),
            list(outcomes.actions.iter().map(|it| self.action(it, &scope))),
        );
    }
}

/// One token, however long, which costs rustc far less than an array does.
fn byte_string(bytes: &[u8]) -> String {
    let lines = bytes.chunks(64).map(|line| {
        let mut text = String::with_capacity(line.len());
        for &byte in line {
            match byte {
                0 => text.push_str("\\0"),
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
