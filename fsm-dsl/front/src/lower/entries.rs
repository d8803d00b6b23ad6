//! Entering states: outside in, regions in order.

use index_vec::Idx;

use super::builder::{Builder, Shared, switch};
use fsm_dsl_ir::model::{Destination, History, NodeId, Step};
use fsm_dsl_ir::program::{Block, MemoryId, Stmt, Subject, TimerId};

impl Builder<'_> {
    /// Enters `node`, the path from it to the destination, and all below and beside that path.
    pub fn enter_toward(&mut self, node: NodeId, destination: Destination) -> Block {
        let machine = self.machine;
        if !machine.contains(node, destination.state) {
            return self.enter_toward(node, Destination::initial(node));
        }
        self.shared(Shared::EnterToward(node, destination), |this| {
            let mut block = this.enter_alone(node);
            match machine.child_toward(node, destination.state) {
                None => block.extend(this.enter_below(node, destination.history)),
                Some(child) if !machine.nodes[node].has_regions() => {
                    block.extend(this.enter_toward(child, destination))
                }
                Some(_) => {
                    for &region in &machine.nodes[node].children {
                        block.extend(this.enter_toward(region, destination));
                    }
                }
            }
            let verb = match destination.history {
                History::None => "open",
                History::Shallow => "reopen shallow",
                History::Deep => "reopen",
            };
            let mut name = format!("{verb} {}", machine.name_of(node));
            if node != destination.state {
                name += &format!(" at {}", machine.name_of(destination.state));
            }
            (name, block)
        })
    }

    fn enter_below(&mut self, id: NodeId, history: History) -> Block {
        let node = &self.machine.nodes[id];
        let Some(initial) = node.initial else {
            let enter_region =
                |&region| [self.enter_alone(region), self.enter_below(region, history)].concat();
            return node.children.iter().flat_map(enter_region).collect();
        };
        match (history, self.memory(id)) {
            (History::Deep, Some(memory)) => self.restore(id, memory),
            (History::Shallow, Some(memory)) => {
                let arms = node.children.iter().map(|&child| {
                    let resumed = self.resumed(child);
                    (
                        child,
                        self.enter_toward(resumed, Destination::initial(resumed)),
                    )
                });
                switch(Subject::Memory(memory), arms.collect())
                    .into_iter()
                    .collect()
            }
            _ => self.enter_toward(initial, Destination::initial(initial)),
        }
    }

    /// Enters everything below `id` that was active when the memory was last written.
    fn restore(&mut self, id: NodeId, memory: MemoryId) -> Block {
        let machine = self.machine;
        if machine.nodes[id].initial.is_none() {
            return self.enter_below(id, History::Deep);
        }
        self.shared(Shared::Restore(id, memory), |this| {
            let children = machine.nodes[id].children.iter();
            let arms = children.map(|&child| {
                (
                    child,
                    [
                        this.enter_alone(this.resumed(child)),
                        this.restore(child, memory),
                    ]
                    .concat(),
                )
            });
            let block = switch(Subject::Memory(memory), arms.collect())
                .into_iter()
                .collect();
            let holder = machine.name_of(this.program.memories[memory].node);
            (
                format!("restore {} as {holder} had it", machine.name_of(id)),
                block,
            )
        })
    }

    /// What `resume` enters for a remembered child: a sequence that was at no wait begins again.
    fn resumed(&self, child: NodeId) -> NodeId {
        let nodes = &self.machine.nodes;
        match nodes[child].step {
            Some(Step::Leave | Step::End) => nodes[self.machine.shown_as(child)].children[0],
            _ => child,
        }
    }

    /// The node becomes active and its clocks restart; its `enter` runs; then its waits are drawn.
    pub fn enter_alone(&mut self, id: NodeId) -> Block {
        let machine = self.machine;
        self.shared(Shared::Enter(id), |this| {
            let mut block: Block = this.program.region_of[id]
                .filter(|_| machine.nodes[id].step != Some(Step::Start))
                .map(|region| Stmt::SetCursor(region, Some(id)))
                .into_iter()
                .collect();
            for timer in this.shares[id].timers.clone().map(TimerId::from_usize) {
                if !this.program.timers[timer].role.is_countdown() {
                    block.push(Stmt::Restart(timer));
                }
            }
            block.extend(this.block(&machine.nodes[id].enter));
            block.extend(
                machine.nodes[id]
                    .rules
                    .iter()
                    .filter_map(|&rule| this.start_wait(rule)),
            );
            (format!("enter {}", machine.name_of(id)), block)
        })
    }
}
