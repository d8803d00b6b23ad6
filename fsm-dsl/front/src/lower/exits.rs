//! Exiting states: inside out, regions in reverse order.

use std::ops::Range;

use index_vec::Idx;

use super::builder::{Builder, Shared, switch};
use super::timers::Extent;
use fsm_dsl_ir::model::NodeId;
use fsm_dsl_ir::program::{Block, CellId, Expr, FlagId, Place, Stmt, Subject, TempRole};

impl Builder<'_> {
    /// Exits `child`, which is known to be the active child of `container`.
    pub fn exit(&mut self, container: NodeId, child: NodeId) -> Block {
        self.shared(Shared::Exit(child), |this| {
            let mut block = this.unwind(child);
            block.push(Stmt::SetCursor(this.region(container), Some(container)));
            block.extend(this.release(this.shares[child].whole.clone()));
            (format!("leave {}", this.machine.name_of(child)), block)
        })
    }

    /// Exits whichever child of `container` is active.
    pub fn vacate(&mut self, container: NodeId) -> Block {
        self.shared(Shared::Vacate(container), |this| {
            let mut block: Block = this.unwind_child(container).into_iter().collect();
            block.push(Stmt::SetCursor(this.region(container), Some(container)));
            let share = &this.shares[container];
            block.extend(this.release(share.own_end..share.whole.end));
            (format!("vacate {}", this.machine.name_of(container)), block)
        })
    }

    /// All of a node's exit but moving the cursor off it, which the caller does once for a whole
    /// run of states. So a state with nothing to do on exit has no code at all.
    fn unwind(&mut self, id: NodeId) -> Block {
        let node = &self.machine.nodes[id];
        self.shared(Shared::Unwind(id), |this| {
            let mut block: Block = this.memory(id).map(Stmt::Remember).into_iter().collect();
            if node.has_regions() {
                for &region in node.children.iter().rev() {
                    block.extend(this.unwind(region));
                    block.push(Stmt::SetCursor(this.region(region), None));
                }
                if this.left_from_inside.contains(&id) {
                    block.push(this.set(TempRole::Exited(id), Expr::TRUE));
                }
            } else if node.initial.is_some() {
                block.extend(this.unwind_child(id));
                if !node.exit.is_empty() {
                    block.push(Stmt::SetCursor(this.region(id), Some(id)));
                }
            }
            block.extend(this.exit_block(id));
            block.extend(this.unpause(id));
            (format!("exit {}", node.decl.name), block)
        })
    }

    /// Runs the `exit` blocks of a node and of all that is active in it, and leaves them active
    /// for the getters to show.
    pub fn finish_within(&mut self, id: NodeId) -> Block {
        let node = &self.machine.nodes[id];
        self.shared(Shared::Finish(id), |this| {
            let arms = node
                .children
                .iter()
                .map(|&child| (child, this.finish_within(child)));
            let arms: Vec<_> = arms.collect();
            let inside: Block = if node.has_regions() {
                arms.into_iter()
                    .rev()
                    .flat_map(|(_, region)| region)
                    .collect()
            } else {
                switch(Subject::Cursor(this.region(id)), arms)
                    .into_iter()
                    .collect()
            };
            (
                format!("finish {}", node.decl.name),
                [inside, this.exit_block(id)].concat(),
            )
        })
    }

    fn exit_block(&mut self, id: NodeId) -> Block {
        let node = &self.machine.nodes[id];
        self.shared(Shared::ExitBlock(id), |this| {
            (
                format!("on exit of {}", node.decl.name),
                this.block(&node.exit),
            )
        })
    }

    fn unwind_child(&mut self, id: NodeId) -> Option<Stmt> {
        let arms = self.machine.nodes[id]
            .children
            .iter()
            .map(|&child| (child, self.unwind(child)))
            .collect();
        switch(Subject::Cursor(self.region(id)), arms)
    }

    fn release(&self, storage: Range<Extent>) -> impl Iterator<Item = Stmt> {
        let cells = (storage.start.cells..storage.end.cells)
            .map(CellId::from_usize)
            .map(Stmt::Clear);
        let flags = (storage.start.flags..storage.end.flags).map(FlagId::from_usize);
        cells
            .chain(flags.map(|flag| Stmt::Set(Place::Flag(flag), Expr::FALSE)))
            .chain(self.cancel(storage.start.slots..storage.end.slots))
    }
}
