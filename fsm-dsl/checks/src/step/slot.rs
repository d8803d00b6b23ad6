//! The things that a machine keeps between steps.

use fsm_dsl_ir::model::{LatchId, NodeId, VarId};
use fsm_dsl_ir::program::{CellId, FlagId, MemoryId, Program, RegionId, TimerId};

/// One thing that is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Slot {
    Cursor(RegionId),
    Memory(MemoryId),
    Flag(FlagId),
    Latch(LatchId),
    Var(VarId),
    /// The band of whichever of a region's timers is using a cell, or 0. Regions that take turns with
    /// a cell get a slot each, so that it does not tie them together.
    Timer(Option<RegionId>, CellId),
    /// Which of its several durations a running cooldown was started with. Only the checks keep this.
    Duration(TimerId),
    /// Whether a child of a `one_way` region has been entered. Only the checks keep this.
    Visited(NodeId),
    /// Whether a node is paused for the tick that is under way. Only the checks keep this.
    Paused(NodeId),
    /// Whether a tick is under way, in a machine with timed rules. Only the checks keep this.
    MidTick,
}

impl Slot {
    pub fn of_timer(program: &Program, timer: TimerId) -> Slot {
        let timer = &program.timers[timer];
        Slot::Timer(program.region_of[timer.owner], timer.cell)
    }
}
