//! The questions that checks put to a machine: what is impossible, and which script shows the rest.

use std::cell::RefCell;
use std::rc::Rc;

use super::doubt::Doubt;
use crate::evidence::Explored;
use crate::findings::Findings;
use crate::logic::{Budgeted, Dd, Logic, OutOfWork};
use crate::slice::{Cone, Slice, Slicer};
use crate::step::{Slot, Step};
use fsm_dsl_ir::model::{Machine, NodeId, Type};
use fsm_dsl_ir::program::RegionId;
use fsm_dsl_ir::sorted::{Map, Set};

pub use super::ask::{Answer, DETOURS, LONG_DETOURS, Question};

/// What each region adds to the budget, so that a hard one leaves enough for those after it.
const REGION_WORK: u64 = 20_000;

/// How much of what a question depends on is followed.
#[derive(Clone, Copy)]
pub enum Detail {
    Whole,
    /// What the text of some regions names.
    Near,
    /// That, less the vars that are numbers.
    Discrete,
    /// Only which of their states are active.
    Cursors,
}

/// What the checks of one machine share.
pub struct Analysis<'a> {
    pub logic: &'a Logic,
    pub step: &'a Step<'a>,
    pub machine: &'a Machine,
    pub findings: &'a Findings<'a>,
    pub slicer: Slicer<'a>,
    pub explored: Explored<'a>,
    /// For each step that was asked about, the slots that rule it out, if any do.
    pub(super) proofs: RefCell<Map<(NodeId, Dd), Option<Set<usize>>>>,
    /// Why the check under way is not complete.
    pub(super) unfinished: RefCell<Option<Doubt>>,
    regions: RefCell<Map<Option<RegionId>, Budgeted<Rc<Slice<'a>>>>>,
}

impl<'a> Analysis<'a> {
    pub fn new(step: &'a Step<'a>, findings: &'a Findings<'a>) -> Budgeted<Self> {
        Ok(Self {
            logic: step.logic,
            step,
            machine: step.machine,
            findings,
            slicer: Slicer::new(step)?,
            regions: RefCell::default(),
            explored: Explored::new(step),
            proofs: RefCell::default(),
            unfinished: RefCell::default(),
        })
    }

    /// Records that the check under way has left a question open, for want of work.
    pub fn cut_short(&self, slots: Set<usize>) {
        self.unfinished
            .borrow_mut()
            .get_or_insert(Doubt::OutOfWork(slots));
    }

    /// The cursors that say whether these nodes are active.
    pub fn cursors_around(&self, nodes: &[NodeId]) -> Set<usize> {
        let slots = 0..self.step.storage.stored.len();
        slots
            .filter(|&index| self.is_cursor_around(index, nodes))
            .collect()
    }

    /// A slice that follows at least these slots, and has the facts about these conditions. Any
    /// other slot may hold anything at each step.
    pub fn slice_of(&self, slots: &Set<usize>, conditions: &[Dd]) -> Budgeted<Rc<Slice<'a>>> {
        self.slicer.slice(self.cone_of(slots, conditions)?)
    }

    pub(super) fn cone_of(&self, slots: &Set<usize>, conditions: &[Dd]) -> Budgeted<Cone> {
        let storage = self.step.storage;
        let mut conditions = [conditions, &[storage.mid_tick()]].concat();
        conditions.extend(slots.iter().map(|&index| storage.stored[index].before));
        let follows = |index| slots.contains(&index) || storage.stored[index].slot == Slot::MidTick;
        self.slicer.cone_within(&conditions, &follows)
    }

    /// Whether it is proved that a node is never active.
    pub fn is_unreachable(&self, node: NodeId) -> Budgeted<bool> {
        let mut around = self.machine.lineage(node);
        match around.find(|&node| self.machine.nodes[node].is_state()) {
            Some(state) => self.is_impossible(state, self.step.seen.entered[state]),
            None => Ok(false),
        }
    }

    /// A slice that follows whatever decides what happens in a node's region.
    pub fn slice_around(&self, node: NodeId) -> Budgeted<Rc<Slice<'a>>> {
        let region = self.step.program.region_of[node];
        let mut regions = self.regions.borrow_mut();
        regions
            .get_or_insert_with(region, || self.explore_region(region))
            .clone()
    }

    fn explore_region(&self, region: Option<RegionId>) -> Budgeted<Rc<Slice<'a>>> {
        let (step, seen) = (self.step, &self.step.seen);
        let nodes = region.map_or(&[NodeId::ROOT][..], |region| {
            &step.program.regions[region].nodes
        });
        let mut conditions = Vec::new();
        if let Some(region) = region {
            conditions.push(step.storage.stored[step.storage.index(Slot::Cursor(region))].before);
        }
        for &node in nodes {
            conditions.push(seen.entered[node]);
            for &rule in &self.machine.nodes[node].rules {
                conditions.extend([seen.fired[rule], seen.held[rule]]);
            }
        }
        self.logic.allow(self.logic.work_left() + REGION_WORK);
        self.slice_for(&conditions, &[nodes[0]])
    }

    /// A slice for these conditions. If all that they depend on is too much, it follows less and
    /// less, which proves less but nothing false.
    pub fn slice_for(&self, conditions: &[Dd], nodes: &[NodeId]) -> Budgeted<Rc<Slice<'a>>> {
        let mut slice = Err(OutOfWork);
        for detail in [
            Detail::Whole,
            Detail::Near,
            Detail::Discrete,
            Detail::Cursors,
        ] {
            slice = slice.or_else(|OutOfWork| self.slice_in(detail, conditions, nodes, &[]));
        }
        slice
    }

    /// A slice that follows so much around these nodes, and the `named` slots in any case.
    pub fn slice_in(
        &self,
        detail: Detail,
        conditions: &[Dd],
        nodes: &[NodeId],
        named: &[usize],
    ) -> Budgeted<Rc<Slice<'a>>> {
        let (storage, region_of) = (self.step.storage, &self.step.program.region_of);
        let follows = |index: usize| {
            let slot = storage.stored[index].slot;
            let is_near = || {
                nodes
                    .iter()
                    .any(|&node| storage.placement.is_named_in(region_of[node], slot))
            };
            let is_number = matches!(slot, Slot::Var(var) if matches!(self.machine.vars[var].ty, Type::Int | Type::Float | Type::Duration));
            self.is_cursor_around(index, nodes)
                || slot == Slot::MidTick
                || named.contains(&index)
                || match detail {
                    Detail::Whole => true,
                    Detail::Near => is_near(),
                    Detail::Discrete => !is_number && is_near(),
                    Detail::Cursors => {
                        matches!(slot, Slot::Visited(state) if nodes.contains(&state))
                    }
                }
        };
        let conditions = [conditions, &[storage.mid_tick()]].concat();
        // Even finding what they depend on can be too much, and must leave work for less detail.
        let cone = self
            .logic
            .with_half(|| self.slicer.cone_within(&conditions, &follows))?;
        self.slicer.slice(cone)
    }

    fn is_cursor_around(&self, index: usize, nodes: &[NodeId]) -> bool {
        let Slot::Cursor(region) = self.step.storage.stored[index].slot else {
            return false;
        };
        let top = self.step.program.regions[region].nodes[0];
        nodes.iter().any(|&node| self.machine.contains(top, node))
    }
}
