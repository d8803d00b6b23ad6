//! A tick without a jump on the state, derived from the step program.
//!
//! A horde's states are mixed, so a `match` on one is mispredicted for most enemies. But guards
//! are pure, so all can be evaluated whatever the state, and a table can say what follows. The
//! table comes from running the program's own `tick` at build time, once for each position of the
//! cursors. Nothing here knows the language's rules, and whatever is hard is left to that `tick`.

mod cases;
mod known;
mod outcome;
mod rows;
mod sensing;
mod specialise;

pub use cases::Case;
pub use outcome::{Ending, Shape, Store};
pub use rows::Rows;
pub use sensing::Gate;

use super::{Expr, Program};
use cases::Atoms;
use outcome::Outcomes;
use specialise::Specialiser;

/// A tick as: run the gates, look the row and the atoms up, and finish by the outcome.
///
/// Outcome 0 has nothing left to do. The endings of the shapes are numbered from 1, in order. The
/// number after them stands for the ordinary tick, on the machine as it was before the gates.
#[derive(Clone, Debug)]
pub struct FastTick {
    /// [`Phases::sense`](super::Phases::sense) without branches.
    pub gates: Vec<Gate>,
    /// The conditions that decide the outcome, evaluated after the gates. At most 32.
    pub atoms: Vec<Expr>,
    /// How the cursors make a row.
    pub rows: Rows,
    /// For each row, its cases. The first that matches decides, and the last matches anything.
    pub cases: Vec<Vec<Case>>,
    /// What the outcomes do. Those that [rewind](Shape::rewinds) come last.
    pub shapes: Vec<Shape>,
}

impl FastTick {
    /// `None` if the machine is too large for a table to pay.
    pub fn derive(program: &Program) -> Option<Self> {
        let rows = Rows::of(program)?;
        let gates = sensing::gates(program)?;
        let mut specialiser = Specialiser::new(program);
        let mut atoms = Atoms::default();
        let mut outcomes = Outcomes::new(program);
        let mut cases = Vec::with_capacity(rows.count);
        for row in 0..rows.count {
            let decision = specialiser.tick(rows.resting_cursors(program, row));
            cases.push(atoms.cases(decision, &mut outcomes)?);
        }
        let shapes = outcomes.numbered(&mut cases);
        Some(Self {
            gates,
            atoms: atoms.into_exprs(),
            rows,
            cases,
            shapes,
        })
    }

    /// The outcome of every row and value of the atoms, at `row << atoms.len() | atoms`.
    pub fn table(&self) -> Vec<u8> {
        let row_length = 1 << self.atoms.len();
        let mut table = vec![0; self.cases.len() * row_length];
        for (row, cases) in table.chunks_mut(row_length).zip(&self.cases) {
            for case in cases.iter().rev() {
                case.fill(row);
            }
        }
        table
    }
}
