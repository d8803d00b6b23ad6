//! `pause while`: what stands still in a tick.

use std::ops::Range;

use index_vec::Idx;

use super::builder::{Builder, Pass, branch};
use super::timers::can_pause;
use fsm_dsl_ir::model::NodeId;
use fsm_dsl_ir::program::{Block, CellId, Expr, Plan, Stmt, TempRole};

impl Builder<'_> {
    fn pausing(&self) -> Vec<NodeId> {
        let nodes = &self.machine.nodes;
        nodes
            .indices()
            .filter(|&id| nodes[id].pause.is_some())
            .collect()
    }

    /// Finds which of the active nodes are paused.
    pub fn look_at_pauses(&mut self) -> Block {
        let pass = Pass {
            is_of_tick: false,
            ..Pass::of_tick("pause")
        };
        self.over_active(&pass, NodeId::ROOT, &self.pausing(), &mut |this, node| {
            let condition = this.machine.nodes[node]
                .pause
                .iter()
                .map(|it| this.program.expr(it));
            let mut block = vec![this.set(TempRole::Paused(node), Expr::any(condition))];
            block.extend(branch(
                this.get(TempRole::Paused(node)),
                this.tell_agenda(node, true),
                Vec::new(),
            ));
            block
        })
    }

    /// The code of a tick in and inside a node.
    pub fn unless_paused(&mut self, node: NodeId, block: Block) -> Block {
        if self.machine.nodes[node].pause.is_none() {
            return block;
        }
        branch(!self.get(TempRole::Paused(node)), block, Vec::new())
    }

    /// A new visit in the same tick is not paused.
    pub fn unpause(&mut self, node: NodeId) -> Block {
        if self.machine.nodes[node].pause.is_none() {
            return Vec::new();
        }
        [
            vec![self.set(TempRole::Paused(node), Expr::FALSE)],
            self.tell_agenda(node, false),
        ]
        .concat()
    }

    /// A paused clock is the same at every moment of the tick.
    fn tell_agenda(&self, node: NodeId, is_paused: bool) -> Block {
        let plan = Plan::Pause(1 << self.shares[node].whole.start.pauses, is_paused);
        Vec::from_iter((self.program.agenda_slots > 0).then_some(Stmt::Plan(plan)))
    }

    /// Lets the tick pass on each cell that no paused node uses.
    pub fn advance_timers(&mut self) -> Block {
        if self.program.cells.is_empty() {
            return Vec::new();
        }
        let mut pauses: Vec<(Range<usize>, Expr)> = Vec::new();
        for node in self.pausing() {
            let whole = &self.shares[node].whole;
            pauses.push((
                whole.start.cells..whole.end.cells,
                self.get(TempRole::Paused(node)),
            ));
        }
        pauses.retain(|(cells, _)| !cells.is_empty());
        let running = self.program.timers.iter().filter(|it| !can_pause(it.role));
        let running = Vec::from_iter(running.map(|it| it.cell));
        let is_paused = |cell: CellId| {
            let over = pauses
                .iter()
                .filter(|(cells, _)| cells.contains(&cell.index()) && !running.contains(&cell));
            Expr::any(over.map(|(_, is_paused)| is_paused.clone()))
        };
        let cells = Vec::from_iter(
            self.program
                .cells
                .indices()
                .map(|cell| (is_paused(cell), Stmt::Advance(cell))),
        );
        let some = cells.chunk_by(|a, b| a.0 == b.0).flat_map(|alike| {
            branch(
                !alike[0].0.clone(),
                alike.iter().map(|it| it.1.clone()).collect(),
                Vec::new(),
            )
        });
        let is_any_paused = Expr::any(pauses.iter().map(|(_, is_paused)| is_paused.clone()));
        branch(is_any_paused, some.collect(), vec![Stmt::AdvanceTimers])
    }
}
