//! What a machine keeps between steps, as variables.

use index_vec::{Idx, IndexVec, index_vec};

use super::bands::AllBands;
use super::placement::{Placed, Placement};
use super::precedence::{Precedence, durations};
use super::slot::Slot;
use crate::logic::{
    Budgeted, Dd, Digits, Logic, Meaning, NAN_KEY, Range, Source, VariableKind, key_of,
};
use crate::reading::assigned_vars;
use fsm_dsl_ir::interpret::Instance;
use fsm_dsl_ir::model::{Machine, NodeId, NodeKind, Value, VarId};
use fsm_dsl_ir::program::{CellId, FlagId, Program, RegionId, TimerId};
use fsm_dsl_ir::sorted::{Map, Set};

/// A slot's variables. They spell a position in `leaves`.
pub struct Stored {
    pub slot: Slot,
    pub position: u32,
    pub digits: Digits,
    /// What it can hold: see [`node_leaf`] for a cursor or memory, a band for timers, a time for a
    /// cooldown's duration, else a term.
    pub leaves: Vec<u64>,
    /// What it holds before the step.
    pub before: Dd,
    /// The timers that share it.
    pub timers: Vec<TimerId>,
}

pub struct Storage<'a> {
    pub program: &'a Program,
    /// Sorted by slot. Elsewhere a slot goes by its index here.
    pub stored: Vec<Stored>,
    pub bands: AllBands,
    pub placement: Placement<'a>,
    pub precedence: Precedence<'a>,
    /// The vars that the machine itself assigns.
    pub assigned: Set<VarId>,
    timers_of: IndexVec<NodeId, Vec<TimerId>>,
}

/// The leaf for a cursor. Leaves sort as the nodes do, after "none".
pub fn node_leaf(node: Option<NodeId>) -> u64 {
    node.map_or(0, |node| node.index() as u64 + 1)
}

/// The node of such a leaf.
pub fn node_of(leaf: u64) -> Option<NodeId> {
    leaf.checked_sub(1)
        .map(|index| NodeId::from_usize(index as usize))
}

pub fn is_in_one_way(machine: &Machine, state: NodeId) -> bool {
    let node = &machine.nodes[state];
    let parent = node.parent.filter(|_| node.is_shown());
    parent.is_some_and(|parent| machine.nodes[parent].kind == NodeKind::Region { one_way: true })
}

impl<'a> Storage<'a> {
    pub fn new(program: &'a Program, logic: &Logic) -> Budgeted<Self> {
        let machine = &program.machine;
        let mut storage = Self {
            program,
            stored: Vec::new(),
            bands: AllBands::new(program),
            placement: Placement::new(program),
            precedence: Precedence::new(program),
            assigned: assigned_vars(machine),
            timers_of: index_vec![Vec::new(); machine.nodes.len()],
        };
        let mut slots: Map<Slot, Vec<TimerId>> = Map::default();
        let mut add = |slot| _ = slots.get_or_default(slot);
        for id in program.regions.indices() {
            add(Slot::Cursor(id));
        }
        for id in program.memories.indices() {
            add(Slot::Memory(id));
        }
        for id in program.flags.indices() {
            add(Slot::Flag(id));
        }
        for id in machine.latches.indices() {
            add(Slot::Latch(id));
        }
        for id in machine.vars.indices() {
            add(Slot::Var(id));
        }
        for id in machine.nodes.indices() {
            if is_in_one_way(machine, id) {
                add(Slot::Visited(id));
            }
            if machine.nodes[id].pause.is_some() && program.agenda_slots > 0 {
                add(Slot::Paused(id));
            }
        }
        for &cooldown in &program.cooldowns {
            if durations(program, cooldown).len() > 1 {
                add(Slot::Duration(cooldown));
            }
        }
        if program.agenda_slots > 0 {
            add(Slot::MidTick);
        }
        for (id, timer) in program.timers.iter_enumerated() {
            slots.get_or_default(Slot::of_timer(program, id)).push(id);
            storage.timers_of[timer.owner].push(id);
        }
        for (index, &(slot, ref timers)) in slots.iter().enumerate() {
            let position = storage.placement.position(Placed::Stored(slot));
            let leaves = storage.leaves(logic, slot, timers);
            let (meaning, size) = (Meaning::Stored(index), leaves.len() as u64);
            let digits = Digits::new(logic, position, VariableKind::Before, meaning, size);
            storage.stored.push(Stored {
                before: digits.select(logic, &leaves)?,
                slot,
                position,
                digits,
                leaves,
                timers: timers.clone(),
            });
        }
        Ok(storage)
    }

    fn leaves(&self, logic: &Logic, slot: Slot, timers: &[TimerId]) -> Vec<u64> {
        let (program, machine) = (self.program, &self.program.machine);
        let resting_inside = |region: RegionId, outer: NodeId| {
            let nodes = &program.regions[region].nodes;
            let inside = nodes[nodes.partition_point(|&node| node < outer)..].iter();
            let inside = inside.take_while(move |&&node| machine.contains(outer, node));
            let resting = inside.filter(|&&node| machine.nodes[node].initial.is_none());
            resting.map(|&node| node_leaf(Some(node)))
        };
        match slot {
            Slot::Cursor(region) => {
                let top = program.regions[region].nodes[0];
                let can_stop = machine
                    .lineage(top)
                    .any(|node| machine.nodes[node].is_state());
                let none = can_stop.then_some(node_leaf(None));
                none.into_iter()
                    .chain(resting_inside(region, top))
                    .collect()
            }
            Slot::Memory(memory) => {
                let memory = &program.memories[memory];
                let mut leaves: Set<_> = resting_inside(memory.region, memory.node).collect();
                leaves.insert(node_leaf(Some(memory.initial)));
                leaves.to_vec()
            }
            // The checks speak of a machine that the game has not stopped.
            Slot::Flag(FlagId::STOPPED) => vec![0],
            Slot::Flag(_) | Slot::Latch(_) | Slot::Visited(_) | Slot::Paused(_) | Slot::MidTick => {
                vec![0, 1]
            }
            Slot::Timer(..) => {
                let counts = timers.iter().map(|&timer| self.bands.timers[timer].len());
                (0..counts.max().unwrap_or(1) as u64).collect()
            }
            Slot::Duration(cooldown) => durations(program, cooldown),
            Slot::Var(id) => {
                let (starts, ty) = (&self.bands.vars[id], machine.vars[id].ty);
                let position = self.placement.position(Placed::Within(id));
                let last = Range::of_type(ty, &machine.types).high;
                let ends = starts[1..]
                    .iter()
                    .map(|next| last.min(next - 1))
                    .chain([last]);
                let term = |(&start, end)| match start {
                    NAN_KEY if start > last => logic.constant(Value::Float(f32::NAN)),
                    _ => {
                        logic.unknown(Source::Var(id, start), ty, Range::new(start, end), position)
                    }
                };
                starts.iter().zip(ends).map(|band| term(band).0).collect()
            }
        }
    }

    /// Whether a step finds in a var whatever the game likes, and not what the last one left.
    pub fn is_written_by_game(&self, var: VarId) -> bool {
        self.program.machine.vars[var].is_public
    }

    /// Where a slot is in [`stored`](Self::stored).
    pub fn index(&self, slot: Slot) -> usize {
        self.stored.partition_point(|stored| stored.slot < slot)
    }

    /// The slots of the timers in one cell, or in all.
    pub fn timer_slots(&self, only: Option<CellId>) -> impl Iterator<Item = usize> {
        (0..self.stored.len()).filter(move |&index| {
            matches!(self.stored[index].slot, Slot::Timer(_, cell) if only.is_none_or(|only| only == cell))
        })
    }

    /// The slot for a timer's duration, if it is a cooldown with several.
    pub fn duration_slot(&self, timer: TimerId) -> Option<usize> {
        let slot = Slot::Duration(timer);
        self.stored.binary_search_by_key(&slot, |it| it.slot).ok()
    }

    /// The situations in which a tick is under way.
    pub fn mid_tick(&self) -> Dd {
        let stored = self.stored.get(self.index(Slot::MidTick));
        stored.map_or(Dd::FALSE, |stored| stored.before)
    }

    /// The timers that have a value in an instance that has started.
    pub fn running(&self, instance: &Instance) -> Set<TimerId> {
        let mut running = Set::default();
        for &cursor in instance.cursors.iter().flatten() {
            for node in self.program.machine.lineage(cursor) {
                running.extend(self.timers_of[node].iter().copied());
            }
        }
        running
    }

    /// What each slot's variables spell for an instance that has started.
    pub fn numbers(&self, instance: &Instance, visited: &Set<NodeId>) -> Vec<u64> {
        let program = self.program;
        let number = |stored: &Stored| match stored.slot {
            Slot::Cursor(region) => band_of(&stored.leaves, node_leaf(instance.cursors[region])),
            Slot::Memory(id) => band_of(&stored.leaves, node_leaf(Some(instance.memories[id]))),
            Slot::Flag(flag) => instance.flags[flag].into(),
            Slot::Latch(latch) => instance.latches[latch].into(),
            Slot::Var(var) => band_of(&self.bands.vars[var], key_of(instance.vars[var])),
            Slot::Visited(node) => visited.contains(&node).into(),
            // The instance does not know. The shortest that it can be claims nothing false.
            Slot::Duration(cooldown) => {
                let left = instance.left(program, cooldown);
                stored.leaves.partition_point(|&duration| duration < left) as u64
            }
            Slot::Timer(..) | Slot::Paused(_) | Slot::MidTick => 0,
        };
        let mut numbers: Vec<u64> = self.stored.iter().map(number).collect();
        for &timer in self.running(instance).iter() {
            numbers[self.index(Slot::of_timer(program, timer))] =
                match program.timers[timer].role.is_countdown() {
                    true => (instance.left(program, timer) == 0).into(),
                    false => band_of(&self.bands.timers[timer], instance.elapsed(program, timer)),
                };
        }
        numbers
    }
}

/// The position of the last of `starts` that is not above `key`, or else 0.
pub fn band_of(starts: &[u64], key: u64) -> u64 {
    starts
        .partition_point(|&start| start <= key)
        .saturating_sub(1) as u64
}
