//! One enemy's storage.

use std::borrow::Cow;

use fsm_core::Chance;
use fsm_core::arith::{self, Micros};
use index_vec::{IndexVec, index_vec};

use crate::model::{ClipId, LatchId, NodeId, Value, VarId};
use crate::program::{CellId, FlagId, MemoryId, Program, RegionId, TimerId};
use crate::sort::sort;

/// The state of one machine. Every method takes the program that it was made for, and `inputs`
/// has a value of the right type for each input, in order.
#[derive(Clone, Debug, PartialEq)]
pub struct Instance {
    /// Each region's cursor.
    pub cursors: IndexVec<RegionId, Option<NodeId>>,
    /// What `resume` remembers.
    pub memories: IndexVec<MemoryId, NodeId>,
    /// What is left on each cell. A clock counts down from [`Program::span`].
    pub cells: IndexVec<CellId, Micros>,
    /// Which `after` rules have fired in this visit.
    pub flags: IndexVec<FlagId, bool>,
    /// The vars.
    pub vars: IndexVec<VarId, Value>,
    /// The latches.
    pub latches: IndexVec<LatchId, bool>,
    /// The state of chance.
    pub chance: Chance,
}

impl Instance {
    /// A machine that has not started.
    pub fn new(program: &Program, seed: u64) -> Self {
        Self {
            cursors: index_vec![None; program.regions.len()],
            memories: program
                .memories
                .iter()
                .map(|memory| memory.initial)
                .collect(),
            cells: index_vec![0; program.cells.len()],
            flags: index_vec![false; program.flags.len()],
            vars: program.machine.vars.iter().map(|var| var.initial).collect(),
            latches: index_vec![false; program.machine.latches.len()],
            chance: Chance::seeded(seed),
        }
    }

    /// The active states, or before the start the initial ones, in the order written.
    pub fn active(&self, program: &Program) -> Vec<NodeId> {
        let machine = &program.machine;
        let reported = self.as_reported(program);
        let in_region = |&cursor| {
            machine
                .lineage(cursor)
                .take_while(|&node| machine.nodes[node].is_state())
                .filter(|&node| machine.nodes[node].is_shown())
        };
        let mut states: Vec<_> = reported
            .cursors
            .iter()
            .flatten()
            .flat_map(in_region)
            .collect();
        sort(&mut states);
        states
    }

    /// The current clip of each layer that has one. Before the start, that of the initial states.
    pub fn clips(&self, program: &Program) -> Vec<ClipId> {
        let (machine, reported) = (&program.machine, self.as_reported(program));
        let cursors = reported.cursors.iter().flatten();
        let active = Vec::from_iter(cursors.flat_map(|&cursor| machine.lineage(cursor)));
        let current = program.layers.iter().filter_map(|layer| {
            let named = (active.iter()).filter_map(|&node| Some((node, machine.nodes[node].clip?)));
            named
                .filter(|&(_, clip)| machine.clips[clip].layer == *layer)
                .max()
        });
        current.map(|(_, clip)| clip).collect()
    }

    /// Its storage as a row of words, in the order that the program's layout describes.
    pub fn words(&self, program: &Program) -> Vec<u64> {
        let position = |node: NodeId| {
            let region = program.region_of[node].map(|it| &program.regions[it].nodes);
            region.map_or(0, |nodes| nodes.partition_point(|it| *it <= node) as u64)
        };
        (self.cursors.iter().map(|it| it.map_or(0, position)))
            .chain(self.memories.iter().copied().map(position))
            .chain(self.cells.iter().copied())
            .chain(self.flags.iter().chain(&self.latches).map(|&it| it.into()))
            .chain(self.vars.iter().map(|it| it.word()))
            .chain([self.chance.state()])
            .collect()
    }

    /// Whether it has entered its initial states.
    #[inline]
    pub fn has_started(&self) -> bool {
        matches!(self.cursors.first(), Some(Some(_)))
    }

    /// Whether a node is active. None is before the start.
    #[inline]
    pub fn is_in(&self, program: &Program, node: NodeId) -> bool {
        match program.region_of[node] {
            Some(region) => {
                self.cursors[region].is_some_and(|cursor| program.machine.contains(node, cursor))
            }
            None => self.has_started(),
        }
    }

    /// What remains of a countdown whose owner is active.
    #[inline]
    pub fn left(&self, program: &Program, countdown: TimerId) -> Micros {
        self.cells[program.timers[countdown].cell]
    }

    /// The time on a clock whose owner is active.
    #[inline]
    pub fn elapsed(&self, program: &Program, clock: TimerId) -> Micros {
        program.span(clock) - self.left(program, clock)
    }

    #[inline]
    pub(super) fn advance_timers(&mut self, dt: Micros) {
        for left in &mut self.cells {
            *left = arith::sub_time(*left, dt);
        }
    }

    pub(super) fn as_reported(&self, program: &Program) -> Cow<'_, Self> {
        if self.has_started() {
            return Cow::Borrowed(self);
        }
        let mut shown = self.clone();
        shown.cursors = program
            .regions
            .iter()
            .map(|region| region.initial)
            .collect();
        for clock in program.clocks_shown_at_first() {
            shown.cells[program.timers[clock].cell] = program.span(clock);
        }
        Cow::Owned(shown)
    }
}
