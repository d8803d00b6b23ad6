//! The tree of states and regions, and the rules that lead through it.

use std::iter;

use index_vec::Idx;

use super::{ClipId, Decl, EventId, Expr, Machine, Origin, ParamId, Phrase, Stmt};
use crate::sort::sort;
use crate::source::Span;

ids! {
    /// The machine itself, a state or a region. A node's descendants directly follow it.
    NodeId,
    /// A rule of a [`Machine`].
    RuleId,
    /// A choice of a [`Machine`].
    ChoiceId,
}

impl NodeId {
    /// The machine itself.
    pub const ROOT: NodeId = NodeId(0);
}

/// The machine itself, a state or a region.
#[derive(Clone, Debug)]
pub struct Node {
    /// Its name and place.
    pub decl: Decl,
    /// Which of the three it is.
    pub kind: NodeKind,
    /// The node that holds it.
    pub parent: Option<NodeId>,
    /// All states or all regions. A region has at least one, and they are states.
    pub children: Vec<NodeId>,
    /// The child state that is entered by default; `None` with regions or no children.
    pub initial: Option<NodeId>,
    /// The last node inside it, or itself if it has no children.
    pub last: NodeId,
    /// Its `enter` blocks, joined.
    pub enter: Vec<Stmt>,
    /// Its `update` blocks, joined.
    pub update: Vec<Stmt>,
    /// Its `exit` blocks, joined.
    pub exit: Vec<Stmt>,
    /// What its `with` sets, at most once for each param.
    pub settings: Vec<Setting>,
    /// Its `play` or `loop`.
    pub clip: Option<ClipId>,
    /// Its rules, in the order that they are tried.
    pub rules: Vec<RuleId>,
}

/// What a [`Node`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeKind {
    /// The machine itself.
    Root,
    /// A state.
    State {
        /// Whether it is `final`.
        is_final: bool,
    },
    /// A region.
    Region {
        /// Whether it is `one_way`.
        one_way: bool,
    },
}

/// `speed = 5.0` in a `with`.
#[derive(Clone, Debug)]
pub struct Setting {
    /// The param.
    pub param: ParamId,
    /// Its value, which reads only constants and vars, itself or through `let`s.
    pub value: Expr,
    /// The text.
    pub span: Span,
}

/// An `on`, `when`, `else`, `after` or `every`.
#[derive(Clone, Debug)]
pub struct Rule {
    /// The node that it belongs to.
    pub node: NodeId,
    /// When it is tried.
    pub trigger: Trigger,
    /// The `if` of an `on`, `after` or `every`.
    pub guard: Option<Expr>,
    /// What follows `->`.
    pub target: Option<Target>,
    /// Its block.
    pub block: Vec<Stmt>,
    /// All of its text.
    pub span: Span,
    /// Its text before the `->` or the block.
    pub head: Span,
    /// Where it comes from and what it silences.
    pub origin: Origin,
}

/// When a [`Rule`] is tried.
#[derive(Clone, Debug)]
pub enum Trigger {
    /// `on hit`.
    Event(EventId),
    /// `on anim_end`.
    AnimEnd,
    /// `when C [for D]`.
    When(Phrase),
    /// `else`.
    Else,
    /// `after D`.
    After(Wait),
    /// `every D`.
    Every(Wait),
}

/// The D of an `after` or `every`.
#[derive(Clone, Debug)]
pub enum Wait {
    /// `2s`.
    Exactly(Expr),
    /// `1s..3s`.
    Between(Expr, Expr),
}

/// What follows `->`.
#[derive(Clone, Debug)]
pub struct Target {
    /// Where it leads.
    pub kind: TargetKind,
    /// Its text.
    pub span: Span,
}

/// Where a [`Target`] leads.
#[derive(Clone, Debug)]
pub enum TargetKind {
    /// A state.
    State(Destination),
    /// `stay`. Also stands in for a name that did not resolve.
    Stay,
    /// `pick { weight: target, .. }`.
    Pick(Vec<(Expr, Target)>),
    /// A choice.
    Choice(ChoiceId),
}

/// A state to move to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Destination {
    /// The state.
    pub state: NodeId,
    /// Which children it gets.
    pub history: History,
}

/// Which children a [`Destination`] gets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum History {
    /// The initial ones.
    None,
    /// `resume shallow`.
    Shallow,
    /// `resume`.
    Deep,
}

/// `choice Decide { .. }`. Its expressions name no `elapsed`, `done` or payload.
#[derive(Clone, Debug)]
pub struct Choice {
    /// Its name and place.
    pub decl: Decl,
    /// The node in whose text it stands.
    pub node: NodeId,
    /// Its `when` arms, and last its `else`.
    pub arms: Vec<ChoiceArm>,
}

/// One arm of a [`Choice`].
#[derive(Clone, Debug)]
pub struct ChoiceArm {
    /// `None` for `else`.
    pub condition: Option<Expr>,
    /// Where it leads.
    pub target: Target,
    /// Its text.
    pub span: Span,
    /// Where it comes from and what it silences.
    pub origin: Origin,
}

impl NodeKind {
    /// The word that declares such a node.
    pub fn keyword(self) -> &'static str {
        match self {
            NodeKind::Root => "machine",
            NodeKind::State { .. } => "state",
            NodeKind::Region { .. } => "region",
        }
    }
}

impl Rule {
    /// The condition of a `when`, or the `if` of another rule.
    pub fn condition(&self) -> Option<&Expr> {
        match &self.trigger {
            Trigger::When(phrase) => Some(&phrase.condition),
            _ => self.guard.as_ref(),
        }
    }

    /// The D of an `after` or `every`, as written.
    pub fn wait(&self) -> Option<&Wait> {
        match &self.trigger {
            Trigger::After(wait) | Trigger::Every(wait) => Some(wait),
            _ => None,
        }
    }
}

impl Trigger {
    /// Whether its rule holds, and does not move, when its target is already active.
    pub fn holds(&self) -> bool {
        matches!(self, Trigger::When(_) | Trigger::Else)
    }
}

impl Destination {
    /// A state with its initial children.
    pub fn initial(state: NodeId) -> Self {
        Self {
            state,
            history: History::None,
        }
    }
}

impl Node {
    /// Whether it is a state, and not the machine or a region.
    pub fn is_state(&self) -> bool {
        matches!(self.kind, NodeKind::State { .. })
    }

    /// Whether it is a `final` state.
    pub fn is_final(&self) -> bool {
        self.kind == NodeKind::State { is_final: true }
    }

    /// Whether its children are regions.
    pub fn has_regions(&self) -> bool {
        self.initial.is_none() && !self.children.is_empty()
    }
}

impl Machine {
    /// The name of a node.
    pub fn name_of(&self, node: NodeId) -> &str {
        &self.nodes[node].decl.name
    }

    /// Whether `inner` is `outer` or inside it.
    #[inline]
    pub fn contains(&self, outer: NodeId, inner: NodeId) -> bool {
        outer <= inner && inner <= self.nodes[outer].last
    }

    /// Whether `inner` is inside `outer`, and not `outer` itself.
    pub fn strictly_contains(&self, outer: NodeId, inner: NodeId) -> bool {
        outer != inner && self.contains(outer, inner)
    }

    /// The node, its parent, and so on up to the machine itself.
    pub fn lineage(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        iter::successors(Some(node), |&node| self.nodes[node].parent)
    }

    /// The node and everything inside it, in the order written.
    pub fn subtree(&self, node: NodeId) -> impl DoubleEndedIterator<Item = NodeId> + use<> {
        (node.index()..=self.nodes[node].last.index()).map(NodeId::from_usize)
    }

    /// The child of `outer` that is or holds `inner`.
    pub fn child_toward(&self, outer: NodeId, inner: NodeId) -> Option<NodeId> {
        self.lineage(inner)
            .find(|&node| self.nodes[node].parent == Some(outer))
    }

    /// The deepest node that is or holds both.
    pub fn common_ancestor(&self, a: NodeId, b: NodeId) -> NodeId {
        self.lineage(a)
            .find(|&node| self.contains(node, b))
            .unwrap_or(NodeId::ROOT)
    }

    /// The names of the parallel regions that hold two nodes, if they are in such.
    pub fn parallel_regions(&self, a: NodeId, b: NodeId) -> Option<(&str, &str)> {
        let common = self.common_ancestor(a, b);
        if !self.nodes[common].has_regions() {
            return None;
        }
        let region = |node| Some(self.name_of(self.child_toward(common, node)?));
        region(a).zip(region(b))
    }

    /// Visits `target` and every target inside its picks and choices, each choice once.
    pub fn walk_target<'a>(&'a self, target: &'a Target, visit: &mut dyn FnMut(&'a Target)) {
        let mut seen = std::collections::HashSet::new();
        let mut pending = vec![target];
        while let Some(target) = pending.pop() {
            visit(target);
            match &target.kind {
                TargetKind::Pick(arms) => pending.extend(arms.iter().rev().map(|(_, arm)| arm)),
                TargetKind::Choice(choice) if seen.insert(*choice) => {
                    pending.extend(
                        self.choices[*choice]
                            .arms
                            .iter()
                            .rev()
                            .map(|arm| &arm.target),
                    );
                }
                _ => {}
            }
        }
    }

    /// Every state that `target` can lead to, sorted.
    pub fn destinations(&self, target: &Target) -> Vec<Destination> {
        let mut found = Vec::new();
        self.walk_target(target, &mut |target| {
            if let TargetKind::State(destination) = target.kind {
                found.push(destination);
            }
        });
        sort(&mut found);
        found.dedup();
        found
    }
}
