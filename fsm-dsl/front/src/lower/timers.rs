//! Gives timers and flags their storage. States that are never active together share it.

use std::cmp::Reverse;
use std::ops::Range;

use fsm_core::arith::Micros;
use index_vec::{Idx, IndexVec};

use super::bounds::Bounds;
use super::reach::Reach;
use fsm_dsl_ir::model::{Expr, Machine, NodeId, RuleId, Trigger, Wait};
use fsm_dsl_ir::program::{Cell, CellId, FlagId, Program, Timer, TimerId, TimerRole};
use fsm_dsl_ir::sorted::Map;

/// Whether the `after` rules of a state, and its `elapsed`, read one clock.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Clocks {
    Shared,
    Separate,
}

#[derive(Default)]
pub(super) struct Timers {
    pub reads_elapsed: IndexVec<NodeId, bool>,
    pub timers: IndexVec<TimerId, Timer>,
    pub cells: IndexVec<CellId, Cell>,
    pub flags: IndexVec<FlagId, Vec<RuleId>>,
    pub flag_of: Map<RuleId, FlagId>,
    pub slot_of: Map<RuleId, usize>,
    pub shares: IndexVec<NodeId, Share>,
}

/// A node's part of the storage.
#[derive(Clone)]
pub(super) struct Share {
    pub timers: Range<usize>,
    /// What it and everything inside it use.
    pub whole: Range<Extent>,
    /// Where its own part of that ends.
    pub own_end: Extent,
    /// The bits of it and the nodes around it that can pause.
    pub pauses: u64,
}

/// A position among the cells, one among the flags, one on the agenda and one among its pauses.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    pub cells: usize,
    pub flags: usize,
    pub slots: usize,
    pub pauses: usize,
}

pub(super) fn lay_out(
    machine: &Machine,
    reach: &IndexVec<RuleId, Reach>,
    bounds: &Bounds,
    clocks: Clocks,
) -> Timers {
    let mut allocator = Allocator {
        machine,
        reach,
        bounds,
        clocks,
        horizons: bounds.elapsed_horizons(),
        result: Timers::default(),
    };
    allocator.result.flags.push(Vec::new());
    let after_stopped = Extent {
        cells: 0,
        flags: FlagId::STOPPED.index() + 1,
        slots: 0,
        pauses: 0,
    };
    allocator.place(NodeId::ROOT, after_stopped);
    allocator.result.reads_elapsed = allocator.horizons.iter().map(Option::is_some).collect();
    allocator.result
}

/// Whether [`Clocks::Separate`] would give a program more clocks.
pub(super) fn has_shared_clock(program: &Program) -> bool {
    let mut is_read = program.reads_elapsed.clone();
    let mut rules = program.machine.rules.iter();
    rules.any(|rule| {
        matches!(rule.trigger, Trigger::After(Wait::Exactly(_)))
            && std::mem::replace(&mut is_read[rule.node], true)
    })
}

struct Allocator<'a> {
    clocks: Clocks,
    machine: &'a Machine,
    reach: &'a IndexVec<RuleId, Reach>,
    bounds: &'a Bounds<'a>,
    horizons: IndexVec<NodeId, Option<Micros>>,
    result: Timers,
}

impl Allocator<'_> {
    /// Storage is a stack: a node's comes after its parent's, and a region's after the one before.
    fn place(&mut self, id: NodeId, start: Extent) -> Extent {
        let node = &self.machine.nodes[id];
        let first_timer = self.result.timers.len();
        let mut own_end = start;
        let mut pauses = node
            .parent
            .map_or(0, |parent| self.result.shares[parent].pauses);
        if node.pause.is_some() {
            pauses |= 1 << start.pauses;
            own_end.pauses += 1;
        }
        for (role, horizon) in self.timers_of(id) {
            let is_wide = is_wide(horizon);
            let cell = CellId::from_usize(own_end.cells);
            match self.result.cells.get_mut(cell) {
                Some(shared) => shared.is_wide |= is_wide,
                None => _ = self.result.cells.push(Cell { is_wide }),
            }
            self.result.timers.push(Timer {
                role,
                owner: id,
                cell,
                pauses: if can_pause(role) { pauses } else { 0 },
                horizon,
            });
            own_end.cells += 1;
        }
        for &rule in &node.rules {
            if let Trigger::After(_) | Trigger::Every(_) = self.machine.rules[rule].trigger {
                self.result.slot_of.insert(rule, own_end.slots);
                own_end.slots += 1;
            }
            if self.needs_flag(rule) {
                let flag = FlagId::from_usize(own_end.flags);
                match self.result.flags.get_mut(flag) {
                    Some(sharers) => sharers.push(rule),
                    None => _ = self.result.flags.push(vec![rule]),
                }
                self.result.flag_of.insert(rule, flag);
                own_end.flags += 1;
            }
        }
        let timers = first_timer..self.result.timers.len();
        self.result.shares.push(Share {
            timers,
            whole: start..own_end,
            own_end,
            pauses,
        });

        let mut end = own_end;
        for &child in &node.children {
            let used = self.place(child, if node.has_regions() { end } else { own_end });
            end = Extent {
                cells: end.cells.max(used.cells),
                flags: end.flags.max(used.flags),
                slots: end.slots.max(used.slots),
                pauses: end.pauses.max(used.pauses),
            };
        }
        self.result.shares[id].whole.end = end;
        end
    }

    /// Each with its horizon. Wide ones come first and waits last, so that like timers of sibling
    /// states fall in the same cells.
    fn timers_of(&self, id: NodeId) -> Vec<(TimerRole, Micros)> {
        let machine = self.machine;
        let longest = |duration: &Expr| *self.bounds.of(duration).end();
        let mut timers = Vec::new();
        if id == NodeId::ROOT {
            for (latch, phrases) in machine.latches.iter_enumerated() {
                for (role, phrase) in [
                    (TimerRole::LatchOn(latch), &phrases.on),
                    (TimerRole::LatchOff(latch), &phrases.off),
                ] {
                    timers.extend(
                        phrase
                            .lasting
                            .as_ref()
                            .map(|lasting| (role, longest(lasting))),
                    );
                }
            }
            let cooldowns = machine.cooldowns.iter_enumerated();
            timers.extend(
                cooldowns
                    .map(|(id, cooldown)| (TimerRole::Cooldown(id), longest(&cooldown.duration))),
            );
        }
        let mut horizon = self.horizons[id];
        for &rule in &machine.nodes[id].rules {
            match &machine.rules[rule].trigger {
                Trigger::After(Wait::Exactly(wait))
                    if self.clocks == Clocks::Separate && horizon.is_some() =>
                {
                    timers.push((TimerRole::After(rule), longest(wait)));
                }
                Trigger::After(Wait::Exactly(wait)) => horizon = horizon.max(Some(longest(wait))),
                Trigger::After(wait) | Trigger::Every(wait) => {
                    timers.extend(
                        wait.exprs()
                            .map(longest)
                            .max()
                            .map(|wait| (TimerRole::Wait(rule), wait)),
                    );
                }
                Trigger::When(phrase) => {
                    timers.extend(
                        phrase
                            .lasting
                            .as_ref()
                            .map(|lasting| (TimerRole::Lasting(rule), longest(lasting))),
                    );
                }
                Trigger::Event(_) | Trigger::AnimEnd(_) | Trigger::Done | Trigger::Else => {}
            }
        }
        timers.extend(horizon.map(|horizon| (TimerRole::Elapsed(id), horizon)));

        fsm_dsl_ir::sort::sort_by_key(&mut timers, |&(role, horizon)| {
            (
                Reverse(is_wide(horizon)),
                matches!(role, TimerRole::Wait(_)),
            )
        });
        timers
    }

    /// An `after` that always exits its state cannot fire twice in one visit anyway.
    fn needs_flag(&self, id: RuleId) -> bool {
        let (rule, reach) = (&self.machine.rules[id], &self.reach[id]);
        let leads_inside = reach
            .destinations
            .iter()
            .any(|to| self.machine.strictly_contains(rule.node, to.state));
        matches!(rule.trigger, Trigger::After(_))
            && (rule.target.is_none() || reach.can_stay || leads_inside)
    }
}

/// A clock is read as it was up to a tick before it stopped, so it needs that much to spare.
fn is_wide(horizon: Micros) -> bool {
    horizon >= fsm_core::Timer::SPAN - fsm_core::LONGEST_ORDINARY_TICK
}

/// Cooldowns and latches are no state's clocks, and are often what ends a pause.
pub(super) fn can_pause(role: TimerRole) -> bool {
    !matches!(
        role,
        TimerRole::Cooldown(_) | TimerRole::LatchOn(_) | TimerRole::LatchOff(_)
    )
}
