//! The test that nothing can happen in a tick but the passing of time, and meters.
//!
//! A horde's states are mixed, so a `match` on one is mispredicted for most enemies. This is a
//! series of comparisons with limits that are looked up by the state. Each nearly always passes,
//! whatever the state, so a processor predicts them all. It may fail too often, never too seldom.

mod limits;
mod print;
mod routine;
mod wakes;

use std::collections::BTreeSet;

use fsm_dsl_ir::model::{NodeId, QueryId};
use fsm_dsl_ir::program::{Expr, FlagId, Program, RegionId, Timer};
use index_vec::{Idx, IndexVec};

use self::limits::Limit;
pub use self::routine::Routine;
use self::wakes::Wakes;
use crate::fold::{Known, can_rest_on};
use crate::sensing::{self, SenseOp};
use crate::updates::Updates;

/// Beyond this many operations for a region, its `match` is quicker even though it is mispredicted.
const MOST_COST: usize = 64;

/// The most states that have limits in one region.
const MOST_STATES: usize = 256;

/// A tick is idle if, after sensing, each region keeps the limits of its active state.
pub struct IdleTest {
    sensing: Vec<SenseOp>,
    /// Whether sensing has a query to ask or finds a pause.
    gives_up: Expr,
    regions: IndexVec<RegionId, Limits>,
    meters: Vec<SenseOp>,
}

/// The limits of one region.
#[derive(Default)]
struct Limits {
    /// One of each comparison that any row has.
    columns: Vec<Limit>,
    /// A flag that chooses between two rows, so that a spent `after` needs no comparison of its own.
    switch: Option<FlagId>,
    /// Each cursor that can be idle, and its row for each value of the switch.
    rows: Vec<(Option<NodeId>, Vec<Row>)>,
}

/// What a state asks; `None` if it is never idle.
type Row = Option<Vec<Limit>>;

impl IdleTest {
    /// `None` if the test would cost more than it saves.
    pub fn derive(program: &Program) -> Option<Self> {
        let asking = sensing::asking(program).map(|it| (it, Expr::FALSE));
        let (sensing, gives_up) = asking.or_else(|| sensing::without_branches(program))?;
        let (known, updates) = (
            Known::after_sensing(program, &sensing),
            Updates::of(program),
        );
        let regions = program
            .regions
            .indices()
            .map(|id| Limits::of(program, &updates, id, &known));
        Some(Self {
            sensing,
            gives_up,
            regions: regions.collect::<Option<_>>()?,
            meters: updates.meters,
        })
    }

    /// The queries that it may ask. If it then fails, the `match` must be given their answers.
    pub fn queries(&self) -> BTreeSet<QueryId> {
        self.asked().map(|(query, _)| query).collect()
    }

    fn asked(&self) -> impl Iterator<Item = (QueryId, &Vec<Expr>)> {
        self.sensing.iter().filter_map(|op| match op {
            SenseOp::AskIf(query, arguments, ..) => Some((*query, arguments)),
            _ => None,
        })
    }
}

/// Those of a region's nodes that its cursor can be on between steps.
fn resting_states(program: &Program, nodes: &[NodeId]) -> impl Iterator<Item = NodeId> {
    let nodes = nodes.iter().copied();
    nodes.filter(|&node| can_rest_on(program, node))
}

impl Limits {
    fn of(program: &Program, updates: &Updates, region: RegionId, known: &Known) -> Option<Self> {
        let (machine, nodes) = (&*program.machine, &program.regions[region].nodes);
        let resting = Vec::from_iter(resting_states(program, nodes));
        (resting.len() <= MOST_STATES).then_some(())?;
        let mut rules = nodes.iter().flat_map(|&node| &machine.nodes[node].rules);
        let switch = rules.find_map(|&rule| program.rules[rule].timing.as_ref()?.spent);
        let flags = switch.map_or(vec![None], |flag| {
            vec![Some((flag, false)), Some((flag, true))]
        });
        let mut limits = Self {
            switch,
            ..Self::default()
        };
        if machine
            .lineage(nodes[0])
            .any(|node| machine.nodes[node].is_state())
        {
            limits
                .rows
                .push((None, vec![Some(Vec::new()); flags.len()]));
        }
        let mut restless = 0;
        for &cursor in &resting {
            let mut rows = Vec::new();
            for &flag in &flags {
                let known = Known {
                    cursor: Some(cursor),
                    flag,
                    ..known.clone()
                };
                rows.push(row(program, updates, known, region, cursor));
            }
            for limit in rows.iter().flatten().flatten() {
                if !limits.columns.iter().any(|column| column.is_like(limit)) {
                    limits.columns.push(limit.clone());
                }
            }
            let cost: usize = limits.columns.iter().map(|it| 1 + cost(&it.value)).sum();
            (cost <= MOST_COST).then_some(())?;
            if rows.iter().any(Option::is_some) {
                limits.rows.push((Some(cursor), rows));
            } else if machine
                .lineage(cursor)
                .any(|it| !updates.rest[it].is_empty())
            {
                restless += 1;
            }
        }
        // Where `update` blocks keep many enemies busy, the state is jumped on either way.
        (restless * 4 <= resting.len() && !limits.rows.is_empty()).then_some(limits)
    }
}

fn row(
    program: &Program,
    updates: &Updates,
    known: Known,
    region: RegionId,
    cursor: NodeId,
) -> Row {
    let mut wakes = Wakes::new(program, known);
    let is_first = region.index() == 0;
    for node in program.machine.lineage(cursor) {
        // A machine that holds regions has no cursor, so the first region answers for it.
        if program.region_of[node].map_or(is_first, |its| its == region) {
            wakes.code(&program.own[node].poll)?;
            wakes.code(&updates.rest[node])?;
        }
    }
    let may_run = |timer: &Timer| wakes.known.is_active(program, timer.owner) != Some(false);
    let always_runs = !program.machine.latches.is_empty() || !updates.meters.is_empty();
    if is_first && (always_runs || program.timers.iter().any(may_run)) {
        wakes.when_done()?;
    }
    limits::against(program, &wakes.causes)
}

/// Roughly how many instructions an expression takes.
fn cost(expr: &Expr) -> usize {
    1 + expr.operands().iter().map(cost).sum::<usize>()
}
