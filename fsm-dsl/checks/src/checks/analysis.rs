//! What the checks of one machine share: its step, its slices and what has been learnt of it.

use std::cell::RefCell;
use std::rc::Rc;

use super::doubt::Doubt;
use crate::evidence::Explored;
use crate::findings::Findings;
use crate::logic::{Budgeted, Dd, Logic};
use crate::slice::{Cone, Slice, Slicer};
use crate::step::{Slot, Step};
use fsm_dsl_ir::model::{Machine, NodeId};

use fsm_dsl_ir::sorted::{Map, Set};

pub use super::ask::{Answer, DETOURS, LONG_DETOURS, Question};

/// For each step that was asked about, the slots that rule it out, if any do.
type Proofs = Map<(NodeId, Dd), Option<Set<usize>>>;

pub struct Analysis<'a> {
    pub logic: &'a Logic,
    pub step: &'a Step<'a>,
    pub machine: &'a Machine,
    pub findings: &'a Findings<'a>,
    pub slicer: Slicer<'a>,
    pub explored: Explored<'a>,
    pub(super) proofs: RefCell<Proofs>,
    /// Why the check under way is not complete.
    pub(super) unfinished: RefCell<Option<Doubt>>,
}

impl<'a> Analysis<'a> {
    pub fn new(step: &'a Step<'a>, findings: &'a Findings<'a>) -> Budgeted<Self> {
        Ok(Self {
            logic: step.logic,
            step,
            machine: step.machine,
            findings,
            slicer: Slicer::new(step)?,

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

    fn is_cursor_around(&self, index: usize, nodes: &[NodeId]) -> bool {
        let Slot::Cursor(region) = self.step.storage.stored[index].slot else {
            return false;
        };
        let top = self.step.program.regions[region].nodes[0];
        nodes.iter().any(|&node| self.machine.contains(top, node))
    }
}
