//! Boxes, junctions and arrows.

use fsm_dsl_ir::model::{Machine, NodeId};
use index_vec::IndexVec;

use super::{Caption, End, JunctionId};

/// A machine as boxes and arrows. All text is plain; a printer escapes it.
#[derive(Clone, Debug)]
pub struct Diagram<'a> {
    /// The machine, whose tree of nodes is the nesting of the boxes.
    pub machine: &'a Machine,
    /// What is written in each node's box.
    pub cards: IndexVec<NodeId, Card>,
    /// The choices, in the machine's order, and then the picks, the bests and their `stay`s.
    pub junctions: IndexVec<JunctionId, Junction>,
    /// The rules that lead somewhere, and the arms of the junctions.
    pub arrows: Vec<Arrow>,
    /// The machine's params, latches, lets and cooldowns, and each `fn`.
    pub legend: Vec<Definition>,
}

/// What is written in the box of a state, a region or the machine.
#[derive(Clone, Debug, Default)]
pub struct Card {
    /// Small print beside the name: `region 2`, `extends Squad`.
    pub remark: String,
    /// The first paragraph of its doc comment.
    pub doc: String,
    /// Its clip, settings and blocks, its rules that lead nowhere, and its steps.
    pub lines: Vec<Caption>,
    /// Whether it comes from a base machine.
    pub is_inherited: bool,
}

/// A place where an arrow forks or stops, and that is never active.
#[derive(Clone, Debug)]
pub struct Junction {
    /// A choice's name, `pick`, `best` or `stay`.
    pub name: String,
    /// Whether arrows leave it.
    pub forks: bool,
    /// The box that it is drawn in.
    pub home: NodeId,
    /// Whether it comes from a base machine.
    pub is_inherited: bool,
}

/// A rule, or an arm of a junction.
#[derive(Clone, Debug)]
pub struct Arrow {
    /// Where it is written.
    pub from: End,
    /// Where it leads.
    pub to: End,
    /// What is written on it.
    pub caption: Caption,
}

/// A row of the legend.
#[derive(Clone, Debug)]
pub struct Definition {
    /// `param`, `latch`, `let`, `cooldown` or `fn`.
    pub keyword: &'static str,
    /// What follows the keyword. Params share a row.
    pub text: String,
    /// Whether it comes from a base machine.
    pub is_inherited: bool,
}

impl Diagram<'_> {
    /// Whether a node's box is a frame, which holds other boxes or is no state.
    pub fn is_group(&self, node: NodeId) -> bool {
        let node = &self.machine.nodes[node];
        !node.is_state() || !node.shown_children().is_empty()
    }

    /// The words on the arrows and in the boxes.
    pub fn captions(&self) -> impl Iterator<Item = &Caption> {
        let lines = self.cards.iter().flat_map(|card| &card.lines);
        lines.chain(self.arrows.iter().map(|arrow| &arrow.caption))
    }

    /// The box that an end is drawn in.
    pub fn home(&self, end: End) -> NodeId {
        match end {
            End::Node(node) => self.machine.nodes[node].parent.unwrap_or(NodeId::ROOT),
            End::Junction(junction) => self.junctions[junction].home,
        }
    }

    /// The innermost box that an arrow stays within. For a group's rule that leads inside the
    /// group, this is the group itself.
    pub fn span_of(&self, arrow: &Arrow) -> NodeId {
        let from = match arrow.from {
            End::Node(node) => node,
            junction => self.home(junction),
        };
        self.machine.common_ancestor(from, self.home(arrow.to))
    }
}
