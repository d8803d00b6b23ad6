//! The methods `tick` and `tick_all`.

use crate::api::TICK;
use crate::printer::Printer;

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
        put!(out, "{} {{ let dt = rt::arith::micros(dt);", TICK.head());
        if let Some(idle) = &self.idle {
            let (if_idle, by_match) = (&self.if_idle, &self.by_match);
            put!(
                out,
                "!self.{if_idle}(dt, inputs) && self.{by_match}(dt, inputs, act) }}
                /// Out of line, so that the caller's loop keeps its registers for the idle enemies.
                #[cold] #[inline(never)]
                fn {by_match}(&mut self, dt: u64, inputs: &Inputs, act: impl FnMut(Action)) -> bool {{
                    {}
                }}",
                self.ordinary_tick("dt")
            );
            self.item(out, |out| self.idle_test(out, idle));
        } else {
            put!(out, "{} }}", self.ordinary_tick("dt"));
        }
        tick_all(
            out,
            if self.has_tables() {
                "tick_all"
            } else {
                "tick_each"
            },
        );
    }

    /// The body of a tick by `match`.
    pub fn ordinary_tick(&self, dt: &str) -> String {
        self.run_step(self.program.entries.tick, dt) + " step.moved"
    }

    fn has_tables(&self) -> bool {
        #[cfg(feature = "crowd")]
        return self.fast.is_some();
        #[cfg(not(feature = "crowd"))]
        false
    }
}
