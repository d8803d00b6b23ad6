//! Parts the `update` blocks into *meters*, which only do arithmetic on vars, and the rest.
//!
//! Meters can run for any enemy without a branch, so they leave it idle.

use std::collections::HashSet;
use std::slice;

use fsm_dsl_ir::model::NodeId;
use fsm_dsl_ir::program::{Block, Place, Program, Stmt, TempRole, walk_block};
use index_vec::{IndexVec, index_vec};

use crate::footprint::Footprint;
use crate::sensing::{self, SenseOp};

/// With more statements than this, running them all would cost more than a jump on the state.
const MOST_STATEMENTS: usize = 128;

/// If `rest` raises nothing, then it and after it `meters` are the whole of the phase.
#[derive(Clone, Debug)]
pub struct Updates {
    pub meters: Vec<SenseOp>,
    pub rest: IndexVec<NodeId, Block>,
}

/// One of those that stand directly in an `update` block.
struct Statement<'a> {
    node: NodeId,
    stmt: &'a Stmt,
    reads: Footprint,
    writes: Footprint,
    is_meter: bool,
}

impl Updates {
    pub fn of(program: &Program) -> Self {
        Self::parted(program).unwrap_or_else(|| Self {
            meters: Vec::new(),
            rest: program.own.iter().map(|it| it.update.clone()).collect(),
        })
    }

    fn parted(program: &Program) -> Option<Self> {
        let mut all = Vec::new();
        for (node, own) in program.own.iter_enumerated() {
            (all.len() + own.update.len() <= MOST_STATEMENTS).then_some(())?;
            all.extend(own.update.iter().map(|it| Statement::of(program, node, it)));
        }
        // Meters are to run last, so none may touch what another statement does.
        while let Some(tied) = all.iter().position(|meter| {
            meter.is_meter && all.iter().any(|it| !it.is_meter && it.is_tied_to(meter))
        }) {
            all[tied].is_meter = false;
        }
        let mut rest = index_vec![Block::new(); program.own.len()];
        for it in all.iter().filter(|it| !it.is_meter) {
            rest[it.node].push(it.stmt.clone());
        }
        let meters = all.iter().filter(|it| it.is_meter);
        let meters = sensing::arithmetic(program, meters.map(|it| (it.node, it.stmt)))?;
        Some(Self { meters, rest })
    }
}

impl<'a> Statement<'a> {
    fn of(program: &Program, node: NodeId, stmt: &'a Stmt) -> Self {
        let (mut reads, mut writes) = (Footprint::default(), Footprint::default());
        let (mut pending, mut seen) = (vec![slice::from_ref(stmt)], HashSet::new());
        let mut is_meter = true;
        while let Some(block) = pending.pop() {
            walk_block(block, &mut |stmt| {
                writes.add_writes(program, stmt);
                for expr in stmt.exprs() {
                    reads.add_reads(program, expr);
                }
                match *stmt {
                    Stmt::Run(proc) if seen.insert(proc) => pending.push(&program.procs[proc].body),
                    Stmt::Run(_) | Stmt::If(..) | Stmt::Set(Place::Var(_), _) => {}
                    Stmt::Set(Place::Temp(temp), _) => {
                        is_meter &= matches!(program.temps[temp].role, TempRole::Local(_));
                    }
                    _ => is_meter = false,
                }
            });
        }
        Self {
            node,
            stmt,
            reads,
            writes,
            is_meter,
        }
    }

    fn is_tied_to(&self, other: &Self) -> bool {
        self.writes.meets(&other.writes)
            || self.writes.meets(&other.reads)
            || self.reads.meets(&other.writes)
    }
}
