//! Boxes, junctions and arrows.

use fsm_dsl_ir::model::{Machine, NodeId};
use index_vec::{Idx, IndexVec};

use super::{Caption, End, JunctionId, Kind};

/// A box names at most so many of the boxes whose stubs lead to it.
const MOST_NAMED: usize = 3;

/// A machine as boxes and arrows. All text is plain; a printer escapes it.
#[derive(Clone, Debug)]
pub struct Diagram<'a> {
    /// The machine, whose tree of nodes is the nesting of the boxes.
    pub machine: &'a Machine,
    /// What is written in each node's box.
    pub cards: IndexVec<NodeId, Card>,
    /// The choices, in the machine's order, and then the picks and bests of rules.
    pub junctions: IndexVec<JunctionId, Junction>,
    /// The rules and arms that lead somewhere, but for the stubs.
    pub arrows: Vec<Arrow>,
    /// The machine's params, latches, lets and cooldowns, and each `fn`.
    pub legend: Vec<Definition>,
}

/// What is written in the box of a state, a region, the machine or a junction.
#[derive(Clone, Debug, Default)]
pub struct Card {
    /// How much of it is drawn.
    pub view: View,
    /// The boxes with a stub that leads to it.
    pub stub_sources: Vec<End>,
    /// Small print beside the name: `region 2`, `extends Squad`.
    pub remark: String,
    /// The first paragraph of its doc comment.
    pub doc: String,
    /// Its clip, settings and blocks, its rules or arms that are not arrows, and its steps.
    pub lines: Vec<Caption>,
    /// Whether it comes from a base machine.
    pub is_inherited: bool,
}

/// How much of a box is drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum View {
    /// All of it.
    Open,
    /// Not the states or steps inside it.
    Folded,
    /// Only its name and the rules that lead into the focus.
    Outside,
    /// Nothing.
    #[default]
    Hidden,
}

/// A place where an arrow forks, and that is never active.
#[derive(Clone, Debug)]
pub struct Junction {
    /// A choice's name, `pick` or `best`.
    pub name: String,
    /// The box that it is drawn in.
    pub home: NodeId,
    /// Its arms, as a table. With none, it is a diamond and they are arrows.
    pub card: Card,
}

/// A rule, an arm of a diamond, or the rows of a table that have one target.
#[derive(Clone, Debug)]
pub struct Arrow {
    /// Where it is written.
    pub from: End,
    /// Where it leads.
    pub to: End,
    /// What is written on it, unless it leaves a table.
    pub caption: Option<Caption>,
    /// The [`Caption::id`] of each rule or arm that it stands for.
    pub ids: Vec<String>,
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

impl Arrow {
    /// What sets it off.
    pub fn kind(&self) -> Kind {
        self.caption.as_ref().map_or(Kind::Plain, |it| it.kind)
    }
}

impl Diagram<'_> {
    /// Every node and then every junction, shown or not.
    pub fn ends(&self) -> impl Iterator<Item = End> + use<> {
        let nodes = self.cards.indices().map(End::Node);
        nodes.chain(self.junctions.indices().map(End::Junction))
    }

    /// What is written in an end's box.
    pub fn card(&self, end: End) -> &Card {
        match end {
            End::Node(node) => &self.cards[node],
            End::Junction(junction) => &self.junctions[junction].card,
        }
    }

    pub(super) fn card_mut(&mut self, end: End) -> &mut Card {
        match end {
            End::Node(node) => &mut self.cards[node],
            End::Junction(junction) => &mut self.junctions[junction].card,
        }
    }

    /// The name on an end's box.
    pub fn name(&self, end: End) -> &str {
        match end {
            End::Node(node) => self.machine.name_of(node),
            End::Junction(junction) => &self.junctions[junction].name,
        }
    }

    /// Whether an end has a box.
    pub fn is_shown(&self, end: End) -> bool {
        self.card(end).view != View::Hidden
    }

    /// Whether an end is a `pick` or a `best`.
    pub fn is_odds(&self, end: End) -> bool {
        matches!(end, End::Junction(id) if id.index() >= self.machine.choices.len())
    }

    /// Whether a node's box is a frame, which holds other boxes or is no state.
    pub fn is_group(&self, id: NodeId) -> bool {
        let node = &self.machine.nodes[id];
        self.cards[id].view == View::Open && (!node.is_state() || !node.shown_children().is_empty())
    }

    /// Whether a node has states or steps inside it that can be hidden.
    pub fn is_foldable(&self, node: NodeId) -> bool {
        node != NodeId::ROOT && !self.machine.nodes[node].children.is_empty()
    }

    /// Whether they are hidden.
    pub fn is_folded(&self, node: NodeId) -> bool {
        self.cards[node].view == View::Folded
    }

    /// The nodes that are drawn directly inside one.
    pub fn children(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        let children = self.machine.nodes[node].children.iter().copied();
        children.filter(|&child| self.is_shown(End::Node(child)))
    }

    /// The one that it starts in, unless that is hidden or outside the focus.
    pub fn initial(&self, node: NodeId) -> Option<NodeId> {
        let initial = self.machine.nodes[node].initial;
        initial.filter(|&child| matches!(self.cards[child].view, View::Open | View::Folded))
    }

    /// The small print under a name, with what is folded away.
    pub fn remarks(&self, end: End) -> Vec<String> {
        let card = self.card(end);
        let mut remarks = vec![card.remark.clone(), card.doc.clone()];
        if let (End::Node(node), View::Folded) = (end, card.view) {
            let inside = self.machine.subtree(node).skip(1);
            let states = inside.filter(|&it| self.machine.nodes[it].is_shown());
            remarks.push(match states.count() {
                0 => "+ its steps".to_owned(),
                1 => "+ 1 state inside".to_owned(),
                count => format!("+ {count} states inside"),
            });
        }
        remarks.retain(|remark| !remark.is_empty());
        remarks
    }

    /// The other end of the stubs that lead to a box: `from Decide, Combat`.
    pub fn arrivals(&self, end: End) -> Option<String> {
        let sources = &self.card(end).stub_sources;
        let name = |&from: &End| match from {
            _ if self.is_odds(from) => format!("a {}", self.name(from)),
            _ => self.name(from).to_owned(),
        };
        match sources.len() {
            0 => None,
            1..=MOST_NAMED => {
                let names = Vec::from_iter(sources.iter().map(name));
                Some(format!("from {}", names.join(", ")))
            }
            count => Some(format!("from {count} places")),
        }
    }

    /// The words on the arrows and in the boxes.
    pub fn captions(&self) -> impl Iterator<Item = &Caption> {
        let lines = self.ends().flat_map(|end| &self.card(end).lines);
        lines.chain(self.arrows.iter().flat_map(|arrow| &arrow.caption))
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
        self.span_between(arrow.from, arrow.to)
    }

    /// The same for a stub.
    pub fn span_between(&self, from: End, to: End) -> NodeId {
        let from = match from {
            End::Node(node) => node,
            junction => self.home(junction),
        };
        self.machine.common_ancestor(from, self.home(to))
    }
}
