//! A tick without a jump on the state, for `tick_all` and `Crowd`, derived from the step program.
//!
//! A horde's states are mixed, so a `match` on one is mispredicted for most enemies. But guards
//! are pure, so all can be evaluated whatever the state, and a table can say what follows. The
//! table comes from running the program's own `tick` at build time, once for each position of the
//! cursors. Nothing here knows the language's rules, and whatever is hard is left to that `tick`.

mod cases;
mod outcome;
mod print;
mod rows;
mod specialise;

use fsm_dsl_ir::program::{Expr, Program};

use self::cases::{Atoms, Case};
use self::outcome::{Ending, Outcomes, Shape, Store};
use self::rows::Rows;
use self::specialise::{Decision, Specialiser};
use crate::sensing::{self, SenseOp};

/// A tick as: sense, look the row and the atoms up, and finish by the outcome.
///
/// Outcome 0 has nothing left to do. The endings of the shapes are numbered from 1, in order. The
/// number after them stands for the ordinary tick, on the machine as it was before the sensing.
#[derive(Clone, Debug)]
pub struct FastTick {
    /// [`Phases::sense`](fsm_dsl_ir::program::Phases::sense) without branches.
    sensing: Vec<SenseOp>,
    /// The conditions that decide the outcome, evaluated after the sensing. At most 32.
    atoms: Vec<Expr>,
    /// How the cursors make a row.
    rows: Rows,
    /// For each row, its class. Rows that decide alike share one.
    classes: Vec<u8>,
    /// For each class, its cases. The first that matches decides, and the last matches anything.
    cases: Vec<Vec<Case>>,
    /// What the outcomes do. Those that [rewind](Shape::rewinds) come last.
    shapes: Vec<Shape>,
}

/// Every enemy pays for every cell, and `tick_all` keeps a column of each on the stack.
const MOST_CELLS: usize = 12;
/// With so few rows, telling their classes apart would save nothing.
const FEW_ROWS: usize = 16;

impl FastTick {
    /// `None` if the machine is too large for a table to pay.
    pub fn derive(program: &Program) -> Option<Self> {
        Self::of_decisions(program, |decision| decision)
    }

    /// One that only tells the quiet ticks from the ordinary ones, for steps that take a `Game`.
    pub fn without_shapes(program: &Program) -> Option<Self> {
        Self::of_decisions(program, Decision::quiet_or_ordinary)
    }

    fn of_decisions(program: &Program, simplify: fn(Decision) -> Decision) -> Option<Self> {
        (program.cells.len() <= MOST_CELLS).then_some(())?;
        let rows = Rows::of(program)?;
        let (sensing, gives_up) = sensing::without_branches(program)?;
        let mut specialiser = Specialiser::new(program);
        let mut atoms = Atoms::default();
        let mut outcomes = Outcomes::new(program);
        let (mut cases, mut classes) = (Vec::new(), Vec::new());
        for row in 0..rows.count {
            let mut decision = simplify(specialiser.tick(rows.resting_cursors(program, row)));
            if gives_up != Expr::FALSE && decision != Decision::Ordinary {
                decision =
                    Decision::Test(gives_up.clone(), Box::new([Decision::Ordinary, decision]));
            }
            let own = atoms.cases(decision, &mut outcomes)?;
            let class = cases.iter().position(|other| *other == own);
            let class = class.filter(|_| rows.count > FEW_ROWS).unwrap_or_else(|| {
                cases.push(own);
                cases.len() - 1
            });
            classes.push(u8::try_from(class).ok()?);
        }
        let (shapes, numbers) = outcomes.numbered();
        for case in cases.iter_mut().flatten() {
            case.outcome = numbers[usize::from(case.outcome)];
        }

        Some(Self {
            sensing,
            atoms: atoms.into_exprs(),
            rows,
            classes,
            cases,
            shapes,
        })
    }
}
