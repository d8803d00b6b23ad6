//! The two halves of a move, between which the rule's block runs.
//!
//! A move happens in its container: the deepest active node strictly around the target. That is
//! still so after the exits, so each half can find it by itself.

use super::builder::{Builder, Shared, branch};
use super::reach::containers;
use fsm_dsl_ir::model::{Destination, History, Machine, NodeId};
use fsm_dsl_ir::program::{Block, Expr, Note, Stmt};

impl Builder<'_> {
    /// The exits of a move by a rule of `source`.
    pub fn depart_from(&mut self, source: NodeId, destination: Destination) -> Block {
        let containers = containers(self.machine, source, destination.state);
        if let [container] = containers[..]
            && let Some(child) = self.machine.child_toward(container, source)
        {
            let noted = self.clip_before_move(container, destination);
            return [noted, self.exit(container, child)].concat();
        }
        self.depart(&containers, destination)
    }

    /// The exits of a move in one of `containers`, whichever of its children is active.
    pub fn depart(&mut self, containers: &[NodeId], destination: Destination) -> Block {
        self.shared(Shared::Depart(containers.to_vec(), destination), |this| {
            let block = this.in_deepest(containers, |this, container| {
                let noted = this.clip_before_move(container, destination);
                [noted, this.vacate(container)].concat()
            });
            (
                format!(
                    "make way to {}",
                    describe(this.machine, containers, destination)
                ),
                block,
            )
        })
    }

    /// The entries of a move in one of `containers`, and its clip.
    pub fn arrive(&mut self, containers: &[NodeId], destination: Destination) -> Block {
        let machine = self.machine;
        self.shared(Shared::Arrive(containers.to_vec(), destination), |this| {
            let block = this.in_deepest(containers, |this, container| {
                let first = machine
                    .child_toward(container, destination.state)
                    .unwrap_or(destination.state);
                let arrived = vec![Stmt::Note(Note::Arrived(destination.state))];
                [
                    this.enter_toward(first, destination),
                    arrived,
                    this.clip_after_move(container, destination),
                ]
                .concat()
            });
            (describe(machine, containers, destination), block)
        })
    }

    fn in_deepest(
        &mut self,
        containers: &[NodeId],
        mut code_in: impl FnMut(&mut Self, NodeId) -> Block,
    ) -> Block {
        let mut outward = containers.iter().rev();
        let surely = outward
            .next()
            .map(|&container| code_in(self, container))
            .unwrap_or_default();
        outward.fold(surely, |outer, &container| {
            branch(Expr::In(container), code_in(self, container), outer)
        })
    }
}

/// Words that tell a move from the others to the same state.
fn describe(machine: &Machine, containers: &[NodeId], to: Destination) -> String {
    let verb = match to.history {
        History::None => "go to",
        History::Shallow => "resume shallow",
        History::Deep => "resume",
    };
    let mut words = format!("{verb} {}", machine.name_of(to.state));
    if containers != machine.nodes[to.state].parent.as_slice() {
        let names: Vec<_> = containers.iter().map(|&it| machine.name_of(it)).collect();
        words += &format!(" within {}", names.join(" or "));
    }
    words
}
