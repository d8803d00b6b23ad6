//! Whether a step is compiled as one function.
//!
//! A single call that is left in a step keeps all of `Step` in memory. With none, the optimiser
//! sees where each route leads and what is on the agenda, and little of either remains.

use fsm_dsl_ir::program::{ProcId, Program, Stmt, walk_block};
use index_vec::IndexVec;

use crate::printer::{Printer, Proc};
use crate::queue::raises_events;

/// With more statements than this, a step would be slow to optimise.
const MOST_STATEMENTS: usize = 600;

type Sizes = IndexVec<ProcId, usize>;

/// Whether a tick and a `send` are small enough with each procedure written out where it is run.
pub(super) fn is_flat(program: &Program, procs: &IndexVec<ProcId, Proc>) -> bool {
    let mut sizes = Sizes::new();
    for proc in procs {
        sizes.push(size(program, &proc.body, &sizes).min(MOST_STATEMENTS));
    }
    sizes[program.entries.tick].max(sizes[program.entries.send]) < MOST_STATEMENTS
}

/// A debug build would gain nothing by the copies.
const ALWAYS: &str = "#[cfg_attr(not(debug_assertions), inline(always))]";

impl Printer<'_> {
    /// The attribute of a method that a step runs.
    pub fn inline(&self) -> &'static str {
        if self.is_flat { ALWAYS } else { "#[inline]" }
    }

    /// The same for a procedure. In any machine, sensing stays with the making of `Step`: elsewhere
    /// each store to a timer might have changed that, for all that the optimiser knows.
    pub fn inline_for(&self, proc: ProcId) -> &'static str {
        let opening = [self.program.entries.tick, self.program.phases.sense];
        match opening.contains(&proc) {
            true => ALWAYS,
            false => self.inline(),
        }
    }
}

fn size(program: &Program, block: &[Stmt], sizes: &Sizes) -> usize {
    let on_event = || {
        program
            .on_event
            .iter()
            .chain(&program.on_anim_end)
            .flatten()
    };
    let on_done = || program.on_done.iter().map(|(_, search)| search);
    let mut total = 0;
    walk_block(block, &mut |stmt| {
        total += match stmt {
            Stmt::Run(proc) => sizes[*proc],
            // The walk counts the first search, and this the later ones.
            Stmt::EachMoment(_, search) => size(program, search, sizes),
            Stmt::OfferSent => on_event().map(|it| sizes[*it]).sum(),
            Stmt::OfferRaised(_) => {
                let can_be_raised = raises_events(&program.machine);
                let raised = on_event().filter(|_| can_be_raised);
                raised.chain(on_done()).map(|it| sizes[*it]).sum()
            }
            _ => 1,
        };
    });
    total
}
