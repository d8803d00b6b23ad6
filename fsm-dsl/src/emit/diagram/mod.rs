//! What a picture of a machine shows, whatever language it is then printed in.

mod describe;
mod legend;
pub(crate) mod palette;
mod text;

use index_vec::{Idx, IndexVec};

use crate::model::{ChoiceId, Machine, NodeId, RuleId};

pub use describe::describe;
pub use text::as_written;
pub(crate) use text::wrap;

ids! {
    /// A [`Junction`] of a [`Diagram`].
    JunctionId
}

/// A machine as boxes and arrows. All text is plain; a printer escapes it.
#[derive(Clone, Debug)]
pub struct Diagram<'a> {
    /// The machine, whose tree of nodes is the nesting of the boxes.
    pub machine: &'a Machine,
    /// What is written in each node's box.
    pub cards: IndexVec<NodeId, Card>,
    /// The choices, in the machine's order, and then the picks and their `stay`s.
    pub junctions: IndexVec<JunctionId, Junction>,
    /// The rules that lead somewhere, and the arms of the junctions.
    pub arrows: Vec<Arrow>,
    /// The params, latches, lets and cooldowns.
    pub legend: Vec<Definition>,
}

/// What is written in the box of a state, a region or the machine.
#[derive(Clone, Debug)]
pub struct Card {
    /// Small print beside the name: `one-way region`, `from Squad`.
    pub remark: String,
    /// The first paragraph of its doc comment.
    pub doc: String,
    /// Its clip, settings and blocks, and its rules that lead nowhere.
    pub lines: Vec<Caption>,
    /// Whether it comes from a base machine.
    pub is_inherited: bool,
}

/// A place where an arrow forks or stops, and that is never active.
#[derive(Clone, Debug)]
pub struct Junction {
    /// A choice's name, `pick` or `stay`.
    pub name: String,
    /// Whether arrows leave it.
    pub forks: bool,
    /// The box that it is drawn in.
    pub home: NodeId,
    /// Whether it comes from a base machine.
    pub is_inherited: bool,
}

/// What an arrow can join.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum End {
    /// A state, a region or the machine.
    Node(NodeId),
    /// A junction.
    Junction(JunctionId),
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

/// The words of an arrow, or a line in a box.
#[derive(Clone, Debug)]
pub struct Caption {
    /// What sets it off.
    pub kind: Kind,
    /// Its turn, from 1, if an earlier or later one of the same state competes with it.
    pub turn: Option<usize>,
    /// Its trigger and guard, as written.
    pub text: String,
    /// Its block and its `resume`; may be empty.
    pub effect: String,
    /// What it stands for, if that can fire.
    pub subject: Option<Subject>,
    /// Whether it comes from a base machine.
    pub is_inherited: bool,
}

/// What a [`Caption`] stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    /// A rule.
    Rule(RuleId),
    /// The arm of a choice at this position.
    Arm(ChoiceId, usize),
}

/// What sets a [`Caption`] off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// `on`.
    Event,
    /// `when` and `else`.
    Polled,
    /// `after` and `every`.
    Timed,
    /// Not a rule: an arm of a junction, a clip, a setting or a block.
    Plain,
}

/// A row of the legend.
#[derive(Clone, Debug)]
pub struct Definition {
    /// `param`, `latch`, `let` or `cooldown`.
    pub keyword: &'static str,
    /// What is defined.
    pub name: String,
    /// What follows the `=`.
    pub value: String,
    /// Whether it comes from a base machine.
    pub is_inherited: bool,
}

impl Caption {
    /// Its text, after its turn if it has one.
    pub fn numbered(&self) -> String {
        match self.turn {
            Some(turn) => format!("{turn}. {}", self.text),
            None => self.text.clone(),
        }
    }
}

impl Subject {
    /// A name by which a page can find it in the picture.
    pub fn id(self) -> String {
        match self {
            Subject::Rule(rule) => format!("r{}", rule.index()),
            Subject::Arm(choice, arm) => format!("c{}_{arm}", choice.index()),
        }
    }
}

impl End {
    /// A name for it that is safe in any language, as the user's names are not.
    pub fn id(self) -> String {
        match self {
            End::Node(node) => format!("n{}", node.index()),
            End::Junction(junction) => format!("j{}", junction.index()),
        }
    }
}

impl Diagram<'_> {
    /// Whether a node's box holds other boxes.
    pub fn is_group(&self, node: NodeId) -> bool {
        node == NodeId::ROOT || !self.machine.nodes[node].children.is_empty()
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
