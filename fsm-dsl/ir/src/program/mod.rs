//! The step program: storage and procedures that say exactly what a step does.

mod code;
mod exprs;
mod rule;

use std::ops::Range;
use std::sync::Arc;

use fsm_core::arith::Micros;
use index_vec::IndexVec;

pub use self::code::{Block, Expr, Note, Place, Plan, Stmt, Subject, Turn, Wait, walk_block};
pub use self::rule::{Arm, Identity, Occasion, Rule, Timing, TimingKind};
use crate::model::Destination;
use crate::model::{
    ClipId, CooldownId, EventId, LatchId, LetId, Local, Machine, NodeId, ParamId, QueryId, RuleId,
    Type,
};
use crate::sorted::Map;

ids! {
    /// A [`Region`] of a [`Program`].
    RegionId,
    /// A [`Memory`] of a [`Program`].
    MemoryId,
    /// A [`Timer`] of a [`Program`].
    TimerId,
    /// A [`Cell`] of a [`Program`].
    CellId,
    /// A stored bit: [`FlagId::STOPPED`], or that an `after` has fired in this visit.
    FlagId,
    /// A [`Temp`] of a [`Program`].
    TempId,
    /// A [`Function`] of a [`Program`].
    FunctionId,
    /// A [`Proc`] of a [`Program`].
    ProcId,
    /// One of [`Program::layers`].
    LayerId,
    /// An [`Arm`] of a [`Program`].
    ArmId,
    /// One of [`Program::routes`].
    RouteId,
}

impl TimerRole {
    /// Whether it measures time left, and not time gone by.
    pub fn is_countdown(self) -> bool {
        matches!(self, TimerRole::Wait(_) | TimerRole::Cooldown(_))
    }
}

impl FlagId {
    /// The game has stopped the machine. No rule shares it.
    pub const STOPPED: FlagId = FlagId(0);
}

/// Everything that a back end needs to run a machine.
///
/// An instance stores a cursor for each region, the memories, cells, flags, vars and latches, and
/// the state of chance. At first cursors are `None`, cells zero, and flags and latches false.
/// Between steps the cells and flags that no active node owns are still zero and false, so two
/// instances that must behave alike are equal.
#[derive(Clone, Debug)]
pub struct Program {
    /// The machine that it was lowered from.
    pub machine: Arc<Machine>,

    /// The regions, after the machine itself unless that holds regions.
    pub regions: IndexVec<RegionId, Region>,
    /// The region whose cursor says if each node is active; `None` for a machine that holds regions.
    pub region_of: IndexVec<NodeId, Option<RegionId>>,
    /// What `resume` remembers.
    pub memories: IndexVec<MemoryId, Memory>,
    /// The clocks, waits and cooldowns.
    pub timers: IndexVec<TimerId, Timer>,
    /// The timer in each role.
    pub timer_of: Map<TimerRole, TimerId>,
    /// The timers' storage.
    pub cells: IndexVec<CellId, Cell>,
    /// For each flag, the `after` rules that share it. No two are in nodes active together.
    pub flags: IndexVec<FlagId, Vec<RuleId>>,
    /// Whether anything but an `after` reads each node's clock.
    pub reads_elapsed: IndexVec<NodeId, bool>,
    /// How many slots of the [`fsm_core::Agenda`] its timed rules need.
    pub agenda_slots: usize,
    /// Whether it draws on chance.
    pub uses_chance: bool,
    /// Whether each `after` has its own clock, and a sequence that is at its start begins at the
    /// next step. A load needs both.
    pub is_loadable: bool,

    /// Values that live for one step.
    pub temps: IndexVec<TempId, Temp>,
    /// The temp of each name that a block binds.
    pub locals: Map<Local, TempId>,
    /// Where a choice or pick can lead, sorted; `None` is `stay`. A step holds one as its route.
    pub routes: IndexVec<RouteId, Option<Destination>>,
    /// The most events that can be raised before the queue is next empty.
    pub queue_capacity: usize,

    /// Shared expressions. None leads back to itself.
    pub functions: IndexVec<FunctionId, Function>,
    /// The function of each param.
    pub params: IndexVec<ParamId, FunctionId>,
    /// The function of each `let`.
    pub lets: IndexVec<LetId, FunctionId>,
    /// The timer of each cooldown.
    pub cooldowns: IndexVec<CooldownId, TimerId>,
    /// Each node's `done`.
    pub done: IndexVec<NodeId, Expr>,

    /// What each rule waits for and is called.
    pub rules: IndexVec<RuleId, Rule>,

    /// The arms of its decisions.
    pub arms: IndexVec<ArmId, Arm>,
    /// The layers that have clips, the base (`None`) first.
    pub layers: IndexVec<LayerId, Option<String>>,
    /// Shared statements. Each calls only earlier ones.
    pub procs: IndexVec<ProcId, Proc>,
    /// The kinds of step.
    pub entries: Entries,
    /// The parts that a tick is made of.
    pub phases: Phases,
    /// What each node itself does in those parts.
    pub own: IndexVec<NodeId, OwnCode>,
    /// The search for each event; `None` if no rule is for it.
    pub on_event: IndexVec<EventId, Option<ProcId>>,
    /// The search for the end of each clip; `None` if no rule is for it.
    pub on_anim_end: IndexVec<ClipId, Option<ProcId>>,
    /// The search for each node that has rules for [`Occasion::Done`].
    pub on_done: Map<NodeId, ProcId>,
}

/// The procedure for each kind of step.
#[derive(Clone, Copy, Debug)]
pub struct Entries {
    /// `start`.
    pub start: ProcId,
    /// `tick`. It gives true if a [`Note::Arrived`] was passed.
    pub tick: ProcId,
    /// `send`. It gives true if a [`Note::Fired`] was passed.
    pub send: ProcId,
    /// `stop`.
    pub stop: ProcId,
}

/// The parts of [`Entries::tick`], for fast paths and checks to be derived from.
///
/// On a machine that has started and is not done, a tick in which `poll` passes no
/// [`Note::Fired`] and no [`Stmt::Pick`], and `update`
/// does nothing, has just the effect of `sense`.
#[derive(Clone, Copy, Debug)]
pub struct Phases {
    /// Looks at pauses, advances timers, updates latches and samples `for` phrases.
    pub sense: ProcId,
    /// One search of the `when`, `else`, `after` and `every` rules.
    pub poll: ProcId,
    /// Runs the `update` blocks.
    pub update: ProcId,
}

/// One node's part of the [`Phases`], without that of the nodes inside it.
#[derive(Clone, Debug, Default)]
pub struct OwnCode {
    /// Its part of [`Phases::poll`].
    pub poll: Block,
    /// Its part of [`Phases::update`].
    pub update: Block,
}

/// The machine or a region, with the states in it that are in no deeper region.
///
/// Its cursor is the deepest active one of [`nodes`](Self::nodes), or `None` while it is not
/// active. Between steps a cursor is never on a node with child states. The first region's is
/// `None` only until the machine starts.
#[derive(Clone, Debug)]
pub struct Region {
    /// The machine or region, and then its states in the order written. So those for which a
    /// node is active are a run that starts at that node.
    pub nodes: Vec<NodeId>,
    /// The cursor after starting, which getters report until then.
    pub initial: Option<NodeId>,
}

/// A region's cursor as it was when a node was last exited.
#[derive(Clone, Debug)]
pub struct Memory {
    /// The state or region. It has child states.
    pub node: NodeId,
    /// Its region.
    pub region: RegionId,
    /// What it holds until the first exit.
    pub initial: NodeId,
}

/// One use of a [`Cell`].
#[derive(Clone, Debug)]
pub struct Timer {
    /// What it measures.
    pub role: TimerRole,
    /// It has a value only while this node is active.
    pub owner: NodeId,
    /// Its storage, shared with timers whose owners are never active together with its own.
    pub cell: CellId,
    /// A bit for each node whose pause stops it. Nodes that are never active together share bits.
    pub pauses: u64,
    /// The longest time that a rule can tell from a longer one.
    pub horizon: Micros,
}

/// What a [`Timer`] measures.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum TimerRole {
    /// A clock: the time since the node was entered.
    Elapsed(NodeId),
    /// A clock: the same for one `after`, in a machine that can be saved or reloaded.
    After(RuleId),
    /// A clock: how long the condition of a `when .. for` has been true.
    Lasting(RuleId),
    /// A clock: how long a latch's ON has been true.
    LatchOn(LatchId),
    /// A clock: how long a latch's OFF has been true.
    LatchOff(LatchId),
    /// A countdown to when an `every`, or an `after` with a range, is due.
    Wait(RuleId),
    /// A countdown to when a cooldown is ready.
    Cooldown(CooldownId),
}

/// The storage of timers.
#[derive(Clone, Copy, Debug)]
pub struct Cell {
    /// Whether it is an [`fsm_core::WideTimer`], and not an [`fsm_core::Timer`].
    pub is_wide: bool,
}

/// A value that is [`Type::zero`] when each step begins.
#[derive(Clone, Debug)]
pub struct Temp {
    /// What it is for.
    pub role: TempRole,
    /// Its type.
    pub ty: Type,
}

/// What a [`Temp`] is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TempRole {
    /// The language's `dt`: zero while starting, and then the tick's.
    Dt,
    /// A rule of the state being searched has held.
    Holding,
    /// The route leads to a state that is active.
    RouteIsActive,
    /// This state, which has regions, was exited during their turns.
    Exited(NodeId),
    /// The move under way exits a state that names a clip of this layer.
    ClipChanged(LayerId),
    /// The layer's [`FunctionRole::SharedLoop`] before the move under way.
    LoopBefore(LayerId),
    /// This node is paused for this tick.
    Paused(NodeId),
    /// A rule in this node, which has a `default on`, has fired in the search under way.
    Handled(NodeId),
    /// Which arm the decision with this first arm took, counted from one; zero for none.
    Taken(ArmId),
    /// The highest score so far of the `best` under way, or the score that it is looking at.
    Score {
        /// The type of the scores.
        ty: Type,
        /// Which of the two it is.
        is_highest: bool,
    },
    /// A name that a block binds.
    Local(Local),
    /// A value of `random`, numbered like an answer.
    Drawn(Type, usize),
    /// The condition of the `for` phrase whose clock is in this cell, as sampled in this tick.
    Sample(CellId),
    /// An answer to a query, numbered among those that one statement needs.
    Answer(QueryId, usize),
    /// An expression that holds a query, as it was found. Each is used in one place.
    Verdict(Type, usize),
}

/// A shared expression.
#[derive(Clone, Debug)]
pub struct Function {
    /// What it is for.
    pub role: FunctionRole,
    /// Its type.
    pub ty: Type,
    /// Its value. It reads no payload, and no temp but [`TempRole::Dt`].
    pub body: Expr,
}

/// What a [`Function`] is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FunctionRole {
    /// A param.
    Param(ParamId),
    /// A `let`.
    Let(LetId),
    /// A cooldown's duration.
    Cooldown(CooldownId),
    /// A node's `done`.
    Done(NodeId),
    /// Whether an active node strictly inside this one names a clip of the layer.
    ClipInside(NodeId, LayerId),
    /// A number for the layer's current clip and its state, if several states loop that; else zero.
    SharedLoop(LayerId),
}

/// A shared block.
#[derive(Clone, Debug)]
pub struct Proc {
    /// Words that say what it does, the user's names among them. Not unique.
    pub name: String,
    /// The event whose payload it may read. Its callers are for the same event.
    pub event: Option<EventId>,
    /// What it does.
    pub body: Block,
}

/// A run of [`Program::routes`].
pub type Routes = Range<RouteId>;

impl Program {
    /// Whether the machine has finished, by its own `done` or by `stop`.
    pub fn is_finished(&self) -> Expr {
        Expr::any([
            Expr::Get(Place::Flag(FlagId::STOPPED)),
            self.done[NodeId::ROOT].clone(),
        ])
    }

    /// The clocks that a `let` reads of the initial states. Until the start, getters show them at zero.
    pub fn clocks_shown_at_first(&self) -> impl Iterator<Item = TimerId> {
        let initial = self.regions.iter().filter_map(|region| region.initial);
        let states = initial.flat_map(|cursor| {
            self.machine
                .lineage(cursor)
                .take_while(|&it| self.machine.nodes[it].is_state())
        });
        let mut read = Vec::new();
        for &named in &self.lets {
            self.functions[named].body.walk(&mut |expr| {
                if let Expr::Elapsed(clock) = *expr {
                    read.push(clock);
                }
            });
        }
        states
            .filter_map(|node| self.timer_of.get(&TimerRole::Elapsed(node)).copied())
            .filter(move |clock| read.contains(clock))
    }

    /// Whether a step needs an [`fsm_core::Agenda`].
    pub fn has_agenda(&self) -> bool {
        self.agenda_slots > 0 || !self.cooldowns.is_empty()
    }

    /// The slot on the agenda of an `after` or `every`.
    ///
    /// # Panics
    /// For any other rule.
    #[inline]
    pub fn slot(&self, rule: RuleId) -> usize {
        self.rules[rule]
            .slot
            .expect("only a timed rule is on the agenda")
    }

    /// Whether a timer is started and read as of the agenda's moment. The others belong to what
    /// happens once a tick, or are read only by the agenda.
    #[inline]
    pub fn is_read_as_of_now(&self, timer: TimerId) -> bool {
        let role = self.timers[timer].role;
        self.agenda_slots > 0
            && matches!(
                role,
                TimerRole::Elapsed(_) | TimerRole::After(_) | TimerRole::Cooldown(_)
            )
    }

    /// How a rule keeps time.
    ///
    /// # Panics
    /// For any other rule.
    #[inline]
    pub fn timing(&self, rule: RuleId) -> &Timing {
        self.rules[rule]
            .timing
            .as_ref()
            .expect("the rule keeps time")
    }

    /// The longest time that a timer holds. A clock counts down from here.
    #[inline]
    pub fn span(&self, timer: TimerId) -> Micros {
        let timer = &self.timers[timer];
        match timer.role {
            _ if self.cells[timer.cell].is_wide => fsm_core::WideTimer::SPAN,
            TimerRole::Wait(_) | TimerRole::Cooldown(_) => fsm_core::Timer::SPAN,
            _ => fsm_core::Timer::clock(timer.horizon).left(),
        }
    }
}
