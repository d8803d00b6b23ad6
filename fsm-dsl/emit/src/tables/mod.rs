//! A tick without a jump on the state, derived from the step program.
//!
//! A horde's states are mixed, so a `match` on one is mispredicted for most enemies. But guards
//! are pure, so all can be evaluated whatever the state, and a table can say what follows. The
//! table comes from running the program's own `tick` at build time, once for each position of the
//! cursors. Nothing here knows the language's rules, and whatever is hard is left to that `tick`.

mod alarms;
mod cases;
mod known;
mod outcome;
mod rows;
mod sensing;
mod specialise;

pub use alarms::{Alarm, Alarms};
pub use cases::Case;
pub use outcome::{Ending, Shape, Store};
pub use rows::Rows;
pub use sensing::Gate;

use cases::Atoms;
use fsm_dsl_ir::program::{Expr, Place, Program};
use outcome::Outcomes;
use specialise::Specialiser;

/// A tick as: run the gates, look the row and the atoms up, and finish by the outcome.
///
/// Outcome 0 has nothing left to do. The endings of the shapes are numbered from 1, in order. The
/// number after them stands for the ordinary tick, on the machine as it was before the gates.
#[derive(Clone, Debug)]
pub struct FastTick {
    /// [`Phases::sense`](fsm_dsl_ir::program::Phases::sense) without branches.
    pub gates: Vec<Gate>,
    /// The conditions that decide the outcome, evaluated after the gates. At most 32.
    pub atoms: Vec<Expr>,
    /// How the cursors make a row.
    pub rows: Rows,
    /// For each row, its class. Rows that decide alike share one.
    pub classes: Vec<u8>,
    /// For each class, its cases. The first that matches decides, and the last matches anything.
    pub cases: Vec<Vec<Case>>,
    /// What the outcomes do. Those that [rewind](Shape::rewinds) come last.
    pub shapes: Vec<Shape>,
    /// How one machine by itself is ticked.
    pub alone: Alone,
}

/// The quickest way to tick one machine, with no others to share vector instructions with.
#[derive(Clone, Debug)]
pub enum Alone {
    /// By the outcome, unless these alarms are silent.
    Alarms(Alarms),
    /// By the outcome.
    Outcome,
    /// By `match`, which evaluates only the active states' guards.
    Ordinary,
}

/// Every enemy pays for every cell, and `tick_all` keeps a column of each on the stack.
const MOST_CELLS: usize = 12;
/// Beyond this many operations, a `match` is quicker even though it is mispredicted.
const MOST_COST: usize = 64;
/// With so few rows, telling their classes apart would save nothing.
const FEW_ROWS: usize = 16;

impl FastTick {
    /// `None` if the machine is too large for a table to pay.
    pub fn derive(program: &Program) -> Option<Self> {
        (program.cells.len() <= MOST_CELLS).then_some(())?;
        let rows = Rows::of(program)?;
        let gates = sensing::gates(program)?;
        let mut specialiser = Specialiser::new(program);
        let mut atoms = Atoms::default();
        let mut outcomes = Outcomes::new(program);
        let (mut cases, mut classes, mut busy) = (Vec::new(), Vec::new(), Vec::new());
        let (mut resting, mut restless) = (0, 0);
        for row in 0..rows.count {
            let cursors = rows.resting_cursors(program, row);
            let decision = specialiser.tick(cursors.clone());
            let (condition, mut is_inert) = (alarms::when_busy(&decision), false);
            if let Some(cursors) = cursors {
                resting += 1;
                restless += usize::from(condition == Expr::TRUE && decision.works_in(&cursors));
                is_inert = alarms::is_inert(program, &decision, &cursors);
            }
            busy.push((!is_inert).then_some(condition));
            let own = atoms.cases(decision, &mut outcomes)?;
            let class = cases.iter().position(|other| *other == own);
            let class = class.filter(|_| rows.count > FEW_ROWS).unwrap_or_else(|| {
                cases.push(own);
                cases.len() - 1
            });
            classes.push(u8::try_from(class).ok()?);
        }
        let shapes = outcomes.numbered(&mut cases);
        let atoms = atoms.into_exprs();

        let latches = gates.iter().map(|gate| match gate {
            Gate::Set(Place::Latch(_), value) => cost(value),
            _ => 0,
        });
        let by_outcome: usize = latches.chain(atoms.iter().map(|it| 1 + cost(it))).sum();
        // At the same count of operations, alarms are the quicker: they store less.
        let budget = MOST_COST.min(by_outcome + by_outcome / 2 + 2);
        let alone = match Alarms::derive(program, &gates, &rows, &busy, budget) {
            // Where `update` blocks keep many enemies busy, the state is jumped on either way.
            _ if restless * 4 > resting => Alone::Ordinary,
            Some(alarms) => Alone::Alarms(alarms),
            None if by_outcome <= MOST_COST => Alone::Outcome,
            None => Alone::Ordinary,
        };
        Some(Self {
            gates,
            atoms,
            rows,
            classes,
            cases,
            shapes,
            alone,
        })
    }

    /// The outcome of every class and value of the atoms, at `class << atoms.len() | atoms`.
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

/// Roughly how many instructions an expression takes.
fn cost(expr: &Expr) -> usize {
    1 + expr.operands().iter().map(cost).sum::<usize>()
}
