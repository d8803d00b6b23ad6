//! Where the cursor is.

use std::collections::BTreeSet;

use fsm_dsl::model::{Machine, MachineId, Member, NodeId, Symbol};
use fsm_dsl::source::Span;
use fsm_dsl::syntax::assist::{Expected, Scope, Surroundings};

use crate::lsp::view::View;

/// Where the cursor is, in the model's terms.
pub(super) struct Place<'a> {
    pub view: &'a View,
    pub word: Span,
    pub around: &'a Surroundings,
    pub scope: &'a Scope,
    /// In an abstract state, these two are of a state that extends it, if there is one.
    pub machine: Option<(MachineId, &'a Machine)>,
    pub node: NodeId,
}

impl<'a> Place<'a> {
    pub fn new(view: &'a View, expected: &'a Expected) -> Self {
        let around = &expected.surroundings;
        let id = (around.machine.as_ref()).and_then(|name| view.compilation.machine_named(name));
        let holders = expected.scope.holders.iter().rev();
        let copies = holders
            .map(|holder| nodes_of(view, holder.name))
            .find(|it| !it.is_empty());
        let copies = copies.unwrap_or_default();
        let own = copies.iter().find(|(machine, _)| Some(*machine) == id);
        let found = own.or(copies.first()).copied();
        let id = found.map(|(machine, _)| machine).or(id);
        Self {
            view,
            word: expected.word,
            around,
            scope: &expected.scope,
            machine: id.map(|id| (id, &*view.compilation.unit.machines[id])),
            node: found.map_or(NodeId::ROOT, |(_, node)| node),
        }
    }

    /// Whether it is in an abstract state that no state extends yet, and that the model so lacks.
    pub fn is_unused(&self) -> bool {
        let outermost = self.scope.holders.first();
        outermost.is_some_and(|it| it.is_abstract) && self.node == NodeId::ROOT
    }

    /// The innermost state around it that extends an abstract one.
    pub fn heir(&self) -> Option<NodeId> {
        let (_, machine) = self.machine?;
        let compilation = &self.view.compilation;
        let mut around = machine.lineage(self.node);
        around.find(|&it| {
            compilation
                .base_of_state(machine.nodes[it].decl.span)
                .is_some()
        })
    }

    /// Whether it may have something to `extend` or `override`.
    pub fn inherits(&self) -> bool {
        self.heir().is_some() || self.machine.is_some_and(|(_, it)| it.base.is_some())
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

/// The nodes that are made from the state or region with its name at a place. For an abstract
/// state, they are those that extend it.
fn nodes_of(view: &View, name: Span) -> Vec<(MachineId, NodeId)> {
    let references = &view.compilation.unit.references;
    let (mut nodes, mut pending, mut seen) = (Vec::new(), vec![name], BTreeSet::from([name]));
    while let Some(name) = pending.pop() {
        for found in references.at(name.file, name.start) {
            match found.symbol {
                Symbol::Member(machine, Member::Node(node)) => nodes.push((machine, node)),
                Symbol::AbstractState(_) => {
                    let uses = references.iter().filter(|it| it.symbol == found.symbol);
                    let heirs = uses.filter_map(|it| view.compilation.node_at(it.span));
                    let names = heirs.map(|(heir, _)| heir.name.span);
                    pending.extend(names.filter(|&name| seen.insert(name)));
                }
                _ => {}
            }
        }
    }
    nodes.sort();
    nodes
}
