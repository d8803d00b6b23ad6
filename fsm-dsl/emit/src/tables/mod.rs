//! A tick without a jump on the state, for `tick_all` and `Crowd`, derived from the step program.
//!
//! A horde's states are mixed, so a `match` on one is mispredicted for most enemies. But guards
//! are pure, so all can be evaluated whatever the state, and a table can say what follows. Each
//! region has its own, which comes from running the program's `tick` at build time for each position
//! of its cursor. Whatever is hard is left to that `tick`, as is an enemy with two busy regions.

mod cases;
mod conflicts;
mod moment;
mod outcome;
mod path;
mod print;
mod shape;
mod specialise;
mod timed;
mod tree;

use fsm_dsl_ir::model::NodeId;
use fsm_dsl_ir::program::{Expr, Program, RegionId};
use index_vec::{Idx, IndexVec};

use self::cases::{Cases, Pattern};
use self::conflicts::Watcher;
use self::outcome::{Outcome, Outcomes, QUIET};
use self::specialise::Specialiser;
use crate::fold::{Folder, Known, can_rest_on};
use crate::sensing::{self, SenseOp};
use crate::updates::Updates;

/// A row is a byte, and two are not a node's.
const MOST_NODES: usize = 254;
/// Each has a column on the stack.
const MOST_REGIONS: usize = 32;
/// The work allowed for the sensing, which runs as vectors.
const FUEL: usize = 4_000;

/// A tick as: sense, look each region's row and the atoms up, and finish by the outcome.
///
/// The default has no tables.
#[derive(Clone, Debug, Default)]
pub struct FastTick {
    /// [`Phases::sense`](fsm_dsl_ir::program::Phases::sense) without branches.
    sensing: Vec<SenseOp>,
    meters: Vec<SenseOp>,
    /// Whether the sensing is no use, and whether the machine is done.
    exceptions: Option<[Expr; 2]>,
    /// The conditions that decide the outcome, evaluated after the sensing.
    atoms: Vec<Expr>,
    /// A row for no cursor, and then one for each node. The first region takes that row when the
    /// sensing is no use, and has one more for a machine that has finished.
    rows: IndexVec<RegionId, Vec<Cases>>,
    outcomes: Outcomes,
}

impl FastTick {
    /// `None` if the machine is too large for tables, or asks the game at every tick.
    pub fn derive(program: &Program) -> Option<Self> {
        let fits = program.regions.len() <= MOST_REGIONS
            && program
                .regions
                .iter()
                .all(|it| it.nodes.len() <= MOST_NODES);
        // The game would see how often such a wait is read.
        let mut waits =
            (program.rules.indices()).filter_map(|it| timed::wait_on_clock(program, it));
        (fits && !waits.any(Expr::asks)).then_some(())?;
        let (sensing, gives_up) = sensing::within(program, FUEL)?;
        let mut folder = Folder {
            program,
            fuel: FUEL,
        };
        let is_done = folder.fold(&program.done[NodeId::ROOT], &Known::default())?;

        let (updates, sensed) = (
            Updates::of(program),
            Known::after_sensing(program, &sensing),
        );
        let mut specialiser = Specialiser::new(program, &updates, sensed);
        let (mut decisions, mut watchers) = (Vec::new(), Vec::new());
        for (region, it) in program.regions.iter_enumerated() {
            for &cursor in it.nodes.iter().filter(|&&node| can_rest_on(program, node)) {
                let (decision, watched) = specialiser.tick(region, cursor);
                decisions.push(decision);
                watchers.push(Watcher {
                    region,
                    cursor,
                    watched,
                });
            }
        }

        let always = |outcome| vec![(Pattern::default(), outcome)];
        let mut fast = Self {
            sensing,
            meters: updates.meters.clone(),
            exceptions: Some([gives_up, is_done]),
            ..Self::default()
        };
        for (region, it) in program.regions.iter_enumerated() {
            let mut rows = vec![always(Outcome::Ordinary); 1 + it.nodes.len()];
            match region.index() {
                0 => rows.push(always(Outcome::Finished)),
                _ => rows[0] = always(QUIET),
            }
            fast.rows.push(rows);
        }
        for (decision, &Watcher { region, cursor, .. }) in decisions.iter().zip(&watchers) {
            let here = Known {
                cursor: Some(cursor),
                ..Known::default()
            };
            let beside = watchers.iter().filter(|other| {
                other.region != region && here.is_active(program, other.cursor) != Some(false)
            });
            let decision = conflicts::guard(decision, region, &Vec::from_iter(beside));
            let row = 1 + program.regions[region]
                .nodes
                .partition_point(|&it| it < cursor);
            fast.rows[region][row] = cases::of(&decision, &mut fast.atoms, |open| {
                fast.outcomes.add(program, region, open)
            });
        }
        Some(fast)
    }
}
