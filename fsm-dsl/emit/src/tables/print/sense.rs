//! What every enemy goes through: sensing, the atoms and the meters.

use fsm_dsl_ir::program::{Expr, FlagId, Place, TempId};
use fsm_dsl_ir::sorted::Set;
use index_vec::Idx;

use crate::expr::Scope;
use crate::game::tuple;
use crate::printer::Printer;
use crate::sensing::{self, SenseOp};
use crate::tables::FastTick;
use crate::tables::moment::Extra;

/// The temps that sensing assigns, as a tuple.
fn sensed(fast: &FastTick) -> (String, usize) {
    let temps = fast.sensing.iter().filter_map(|op| match op {
        SenseOp::Set(Place::Temp(temp), _) => Some(*temp),
        _ => None,
    });
    let temps: Set<TempId> = temps.collect();
    (
        tuple(temps.iter().copied().map(sensing::local)),
        temps.iter().count(),
    )
}

/// Keeps `before`, and senses.
pub(super) fn opening(fast: &FastTick) -> String {
    format!(
        "let before = *self; let {} = sense(self, tick_dt, inputs);",
        sensed(fast).0
    )
}

impl Printer<'_> {
    /// The text for a term of the code after the [`opening`], where temps are locals.
    pub(super) fn term(&self, expr: &Expr) -> Option<String> {
        Some(match *expr {
            Expr::TickDt => "tick_dt".to_owned(),
            Expr::Get(Place::Temp(temp)) => match Extra::of(temp) {
                Some(Extra::DueIn) => "due_in".to_owned(),
                Some(Extra::Late) => "late".to_owned(),
                Some(Extra::Before(cell)) => format!("before.{}.left()", self.storage.cells[cell]),
                None => sensing::local(temp),
            },
            _ => return None,
        })
    }

    /// Prints the functions `sense` and `run_meters`.
    pub(super) fn sense(&self, out: &mut String, fast: &FastTick) {
        let (temps, count) = sensed(fast);
        let types = tuple(std::iter::repeat_n("bool".to_owned(), count));
        for (name, ops, ty, result) in [
            ("sense", &fast.sensing, &*types, &*temps),
            ("run_meters", &fast.meters, "()", ""),
        ] {
            put!(
                out,
                "#[inline(always)] fn {name}(machine: &mut Machine, tick_dt: u64, inputs: &Inputs) -> {ty} {{"
            );
            for op in ops {
                self.sense_op(out, op, &sensing::scope("machine"));
            }
            put!(out, "{result} }}");
        }
    }

    /// Prints `observe` and `pass_time`.
    pub(super) fn dense_passes(&self, out: &mut String, fast: &FastTick) {
        let scope = Scope {
            replace: Some(&|expr| self.term(expr)),
            ..sensing::scope("self")
        };
        put!(
            out,
            "#[inline(always)] fn pass_time(&mut self, tick_dt: u64, inputs: &Inputs) {{
                sense(self, tick_dt, inputs); run_meters(self, tick_dt, inputs);
            }}
            #[inline(always)]
            fn observe(&mut self, tick_dt: u64, inputs: &Inputs, mut set: impl FnMut(usize, u8)) {{ {}",
            opening(fast)
        );
        for (region, rows) in fast.rows.iter_enumerated() {
            let mut row = format!("{} as u8", self.cursor(region, &scope));
            if let (0, Some([gives_up, is_done])) = (region.index(), &fast.exceptions) {
                let is_stopped = Expr::Get(Place::Flag(FlagId::STOPPED));
                let has_finished = Expr::any([is_stopped, is_done.clone()]);
                for (condition, instead) in [(gives_up, 0), (&has_finished, rows.len() - 1)] {
                    let condition = self.expr(condition, &scope);
                    row = crate::expr::select([condition, instead.to_string(), row]);
                }
            }
            put!(out, "set({}, {row});", region.index());
        }
        for (plane, atoms) in (fast.rows.len()..).zip(fast.atoms.chunks(8)) {
            let bits = atoms.iter().enumerate();
            let bits =
                bits.map(|(bit, it)| format!("u8::from({}) << {bit}", self.expr(it, &scope)));
            put!(out, "set({plane}, {});", Vec::from_iter(bits).join(" | "));
        }
        out.push_str("}\n");
    }
}
