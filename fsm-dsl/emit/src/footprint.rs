//! What code reads and writes, by which two pieces are known not to affect each other.

use std::collections::HashSet;

use fsm_dsl_ir::model::NodeId;
use fsm_dsl_ir::program::{CellId, Expr, FunctionId, Place, Program, Stmt, TimerId, Wait};

/// A part of a machine or of a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Part {
    Place(Place),
    Cell(CellId),
    /// Whether a node is active.
    Node(NodeId),
    Chance,
    /// Only ever read. It marks a function that has been looked into.
    Function(FunctionId),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Footprint(pub HashSet<Part>);

impl Footprint {
    pub fn meets(&self, other: &Self) -> bool {
        !self.0.is_disjoint(&other.0)
    }

    #[cfg(feature = "crowd")]
    pub fn of(program: &Program, expr: &Expr) -> Self {
        let mut reads = Self::default();
        reads.add_reads(program, expr);
        reads
    }

    pub fn add_reads(&mut self, program: &Program, expr: &Expr) {
        let mut pending = vec![expr];
        while let Some(expr) = pending.pop() {
            pending.extend(expr.operands());
            match *expr {
                Expr::Get(place) => self.0.extend([Part::Place(place)]),
                Expr::Left(timer) | Expr::Elapsed(timer) => {
                    self.0.extend([Part::Cell(program.timers[timer].cell)]);
                }
                Expr::In(node) => self.0.extend([Part::Node(node)]),
                Expr::ByState(ref nodes, _) => self.0.extend(nodes.iter().copied().map(Part::Node)),
                Expr::Function(id) if self.0.insert(Part::Function(id)) => {
                    pending.push(&program.functions[id].body);
                }
                _ => {}
            }
        }
    }

    /// Adds what the statement itself assigns, apart from cursors and memories.
    pub fn add_writes(&mut self, program: &Program, stmt: &Stmt) {
        let cell = |timer: TimerId| Part::Cell(program.timers[timer].cell);
        match *stmt {
            Stmt::Set(place, _) => self.0.extend([Part::Place(place)]),
            Stmt::Ask(.., temp) => self.0.extend([Part::Place(Place::Temp(temp))]),
            Stmt::Draw(_, temp) => self
                .0
                .extend([Part::Place(Place::Temp(temp)), Part::Chance]),
            Stmt::Pick(..) => self.0.extend([Part::Chance]),
            Stmt::Arm(timer, Wait::Between(..)) => self.0.extend([cell(timer), Part::Chance]),
            Stmt::Arm(timer, _) | Stmt::Restart(timer) => self.0.extend([cell(timer)]),
            Stmt::Clear(cell) => self.0.extend([Part::Cell(cell)]),
            _ => {}
        }
    }
}
