//! The tree of states and regions, and the rules that lead through it.

use std::iter;

use index_vec::Idx;

use super::{
    ClipId, Decl, EventId, Expr, ExprKind, Machine, Origin, ParamId, Phrase, Stmt, StmtKind, Type,
    Value, VarId, walk_block,
};
use crate::sort::sort;
use crate::sorted::Set;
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
    /// Its `play` or `loop`. A node with a sequence has none: each step has the one that is current there.
    pub clip: Option<ClipId>,
    /// Whether it is a region with a current clip of its own.
    pub is_layer: bool,
    /// The condition of its `pause while`, or of any of several.
    pub pause: Option<Expr>,
    /// The text of its `do`. Then its children are the steps.
    pub sequence: Option<Span>,
    /// The parts of that text, in order.
    pub listing: Vec<ListedStep>,
    /// Which part of its parent's sequence it is, if it is one. Its `decl` is at that part's text.
    pub step: Option<Step>,
    /// Its rules, in the order that they are tried.
    pub rules: Vec<RuleId>,
}

/// A part of a sequence as it is written: a step, or the head or the end of a block.
#[derive(Clone, Copy, Debug)]
pub struct ListedStep {
    /// Its text.
    pub span: Span,
    /// For the head of a `repeat`: its block, and the var with the rounds that are left.
    pub repeat: Option<(Span, VarId)>,
}

/// A place in a sequence. It is a state to all but the user.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// The initial child. It is never active: its `enter` goes on to another step.
    Start,
    /// A `wait` or an `await`, which is its one rule. There is one for each clip that it can have.
    Wait,
    /// A `->` or the end. It raises its own `done`, and its rule is for that. If that rule can
    /// stay, a second one then goes on.
    Leave,
    /// The final state after the end.
    End,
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
    /// Whether it is a `default on`.
    pub is_default: bool,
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
    /// `on anim_end`, for this clip. A state whose sequence has several has a copy of the rule for each.
    AnimEnd(Option<ClipId>),
    /// `on done`.
    Done,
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
    Pick(Vec<Arm>),
    /// `best { score: target, .. }`.
    Best(Vec<Arm>),
    /// One of these steps, which the rule's block decides and enters.
    Onward(Vec<NodeId>),
    /// A choice.
    Choice(ChoiceId),
}

/// One arm of a `pick` or a `best`.
#[derive(Clone, Debug)]
pub struct Arm {
    /// Its weight or score. Those of one decision are all `i32` or all `f32`.
    pub value: Expr,
    /// Its `if`.
    pub guard: Option<Expr>,
    /// Where it leads.
    pub target: Target,
    /// What runs after the rule's block.
    pub block: Vec<Stmt>,
    /// The var behind `streak`, if the arm reads that.
    pub streak: Option<VarId>,
    /// The var behind `missed`, likewise.
    pub missed: Option<VarId>,
    /// Its text before the block.
    pub span: Span,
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
    /// What runs after the rule's block.
    pub block: Vec<Stmt>,
    /// Its text before the block.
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

    /// Whether it holds, and does not move, when its target is already active.
    pub fn holds(&self) -> bool {
        matches!(self.trigger, Trigger::When(_) | Trigger::Else) && !self.goes_onward()
    }

    /// Whether it leads from one step of a sequence to another.
    pub fn goes_onward(&self) -> bool {
        matches!(
            self.target,
            Some(Target {
                kind: TargetKind::Onward(_),
                ..
            })
        )
    }
}

impl Target {
    /// The arms of a `pick` or a `best`.
    pub fn arms(&self) -> &[Arm] {
        match &self.kind {
            TargetKind::Pick(arms) | TargetKind::Best(arms) => arms,
            _ => &[],
        }
    }

    /// Visits it and the targets in its arms, but not those in its choices.
    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(&'a Target)) {
        visit(self);
        self.arms().iter().for_each(|arm| arm.target.walk(visit));
    }

    /// Whether it is a `pick` or a `best` that may find no arm to take.
    pub fn may_take_no_arm(&self) -> bool {
        let is_pick = matches!(self.kind, TargetKind::Pick(_));
        let is_sure = |arm: &Arm| match arm.value.kind {
            _ if arm.guard.is_some() => false,
            ExprKind::Const(Value::Int(value)) => !is_pick || value > 0,
            ExprKind::Const(Value::Float(value)) => {
                if is_pick {
                    value > 0.0
                } else {
                    !value.is_nan()
                }
            }
            _ => !is_pick && arm.value.ty == Type::Int,
        };
        !self.arms().is_empty() && !self.arms().iter().any(is_sure)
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

    /// Whether it is a state to the user, and so no step of a sequence.
    pub fn is_shown(&self) -> bool {
        self.is_state() && self.step.is_none()
    }

    /// Its children, unless they are the steps of a sequence.
    pub fn shown_children(&self) -> &[NodeId] {
        match self.sequence {
            Some(_) => &[],
            None => &self.children,
        }
    }

    /// Its initial child, likewise.
    pub fn shown_initial(&self) -> Option<NodeId> {
        self.initial.filter(|_| self.sequence.is_none())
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

    /// The node that the user sees: the one whose sequence holds a step, or else the node itself.
    pub fn shown_as(&self, node: NodeId) -> NodeId {
        let entry = &self.nodes[node];
        entry.step.and(entry.parent).unwrap_or(node)
    }

    /// Whether the user sees no state inside a node.
    pub fn is_innermost(&self, node: NodeId) -> bool {
        !self
            .subtree(node)
            .skip(1)
            .any(|it| self.nodes[it].is_shown())
    }

    /// The own name of the innermost region around a node that has its own current clip, if any has.
    pub fn layer_of(&self, node: NodeId) -> Option<&str> {
        let mut around = self.lineage(node).map(|id| &self.nodes[id]);
        Some(around.find(|it| it.is_layer)?.decl.own_name())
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
                TargetKind::Choice(choice) if seen.insert(*choice) => {
                    pending.extend(
                        self.choices[*choice]
                            .arms
                            .iter()
                            .rev()
                            .map(|arm| &arm.target),
                    );
                }
                _ => pending.extend(target.arms().iter().rev().map(|arm| &arm.target)),
            }
        }
    }

    /// Whether `target` can come to `stay`.
    pub fn can_stay(&self, target: &Target) -> bool {
        let mut can_stay = false;
        self.walk_target(target, &mut |target| {
            can_stay |= matches!(target.kind, TargetKind::Stay) || target.may_take_no_arm();
        });
        can_stay
    }

    /// The steps that a block of a sequence can end at, sorted.
    pub fn steps_after(&self, block: &[Stmt]) -> Vec<NodeId> {
        let (mut steps, mut seen) = (Vec::new(), Set::default());
        let mut pending = vec![block];
        while let Some(block) = pending.pop() {
            walk_block(block, &mut |stmt| match stmt.kind {
                StmtKind::Goto { step, .. } => steps.push(step),
                StmtKind::Run(id) if seen.insert(id) => pending.push(&self.routines[id].body),
                _ => {}
            });
        }
        sort(&mut steps);
        steps.dedup();
        steps
    }

    /// Every state that `target` can lead to, sorted.
    pub fn destinations(&self, target: &Target) -> Vec<Destination> {
        let mut found = Vec::new();
        self.walk_target(target, &mut |target| match &target.kind {
            TargetKind::State(destination) => found.push(*destination),
            TargetKind::Onward(steps) => {
                found.extend(steps.iter().copied().map(Destination::initial))
            }
            _ => {}
        });
        sort(&mut found);
        found.dedup();
        found
    }
}
