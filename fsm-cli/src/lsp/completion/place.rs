//! Where the cursor is.

use fsm_dsl::model::{Machine, MachineId, NodeId};
use fsm_dsl::source::Span;
use fsm_dsl::syntax::assist::{Expected, Surroundings};

use crate::lsp::view::View;

/// Where the cursor is, in the model's terms.
pub(super) struct Place<'a> {
    pub view: &'a View,
    pub word: Span,
    pub around: &'a Surroundings,
    pub machine: Option<(MachineId, &'a Machine)>,
    pub node: NodeId,
}

impl<'a> Place<'a> {
    pub fn new(view: &'a View, expected: &'a Expected) -> Self {
        let around = &expected.surroundings;
        let id = (around.machine.as_ref()).and_then(|name| view.compilation.machine_named(name));
        let machine = id.map(|id| (id, &*view.compilation.unit.machines[id]));
        let node = machine
            .zip(around.node.as_ref())
            .and_then(|((_, it), name)| it.nodes.rposition(|node| node.decl.name == *name));
        Self {
            view,
            word: expected.word,
            around,
            machine,
            node: node.unwrap_or(NodeId::ROOT),
        }
    }

    /// Whether the member or command at the cursor begins with one of these words.
    pub fn is_in(&self, keywords: &[&str]) -> bool {
        (self.around.entry.as_deref()).is_some_and(|entry| keywords.contains(&entry))
    }

    /// Whether an expression here must be a constant.
    pub fn is_constant(&self) -> bool {
        self.is_in(&["input", "query", "pub", "var", "param", "with", "enum"])
            || (self.around.is_script && !self.is_in(&["expect"]))
    }
}
