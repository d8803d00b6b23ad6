//! Numbers the states, regions, choices and clips, and checks how they nest.

use std::collections::{HashMap, VecDeque};

use index_vec::IndexVec;

use super::draft::{Allowed, DraftChoice, DraftClip, DraftNode, DraftNodeId, Heading, joined};
use super::hidden::qualified;
use super::machine::Builder;
use super::merge::keyword_of_sequence;
use crate::syntax::tree::Hook;
use fsm_dsl_ir::diagnostic::{Code, Diagnostic};
use fsm_dsl_ir::limits;
use fsm_dsl_ir::model::{
    Choice, ChoiceId, Clip, ClipId, Decl, Member, Node, NodeId, NodeKind, Origin, Step, Symbol,
};

/// The draft of each node but the steps, and of each choice, with the `#[allow]`s that hold inside it.
#[derive(Default)]
pub struct Drafts<'a, 't> {
    pub nodes: Vec<(NodeId, &'a DraftNode<'t>, Allowed)>,
    pub choices: IndexVec<ChoiceId, (&'a DraftChoice<'t>, Allowed)>,
    pub clips: HashMap<&'t str, ClipId>,
    step_counts: StepCounts,
}

/// How many steps each sequence has, in the order of their nodes.
pub type StepCounts = VecDeque<usize>;

fn blank_node(id: NodeId, decl: Decl, kind: NodeKind, parent: Option<NodeId>) -> Node {
    Node {
        decl,
        kind,
        parent,
        children: Vec::new(),
        initial: None,
        last: id,
        enter: Vec::new(),
        update: Vec::new(),
        exit: Vec::new(),
        settings: Vec::new(),
        clip: None,
        is_layer: false,
        listing: Vec::new(),
        pause: None,
        sequence: None,
        step: None,
        rules: Vec::new(),
    }
}

fn is_region(kind: NodeKind) -> bool {
    matches!(kind, NodeKind::Region { .. })
}

impl<'a, 't> Builder<'a, 't> {
    /// Enters the nodes, choices and clips, with nothing in them yet.
    pub fn number_nodes(&mut self, step_counts: &StepCounts) -> Drafts<'a, 't> {
        let mut drafts = Drafts {
            step_counts: step_counts.clone(),
            ..Drafts::default()
        };
        self.add_subtree(
            DraftNodeId::ROOT,
            NodeKind::Root,
            None,
            &Vec::new(),
            &mut drafts,
        );
        drafts
    }

    fn add_subtree(
        &mut self,
        id: DraftNodeId,
        kind: NodeKind,
        parent: Option<NodeId>,
        around: &Allowed,
        drafts: &mut Drafts<'a, 't>,
    ) -> NodeId {
        let draft = &self.draft.nodes[id];
        let allowed = joined(around, &draft.heading.mark.allowed);
        let node = self.add_node(draft, kind, parent, &allowed, drafts);
        self.reserve_steps(node, draft, drafts);
        let holds_regions = self.check_children(draft);
        for &child in &draft.children {
            // A child of the wrong kind takes its siblings' kind, so that the tree is well formed.
            let kind = match self.draft.nodes[child].kind {
                kind if is_region(kind) == holds_regions => kind,
                _ if holds_regions => NodeKind::Region { one_way: false },
                _ => NodeKind::State { is_final: false },
            };
            let added = self.add_subtree(child, kind, Some(node), &allowed, drafts);
            let entry = &mut self.machine.nodes[node];
            let is_marked = draft.initial.is_some_and(|(marked, ..)| marked == child);
            if !holds_regions && (is_marked || entry.children.is_empty()) {
                entry.initial = Some(added);
            }
            entry.children.push(added);
        }
        self.machine.nodes[node].last = self.machine.nodes.last_idx();
        node
    }

    /// Adds the steps of a node's sequence as blanks.
    fn reserve_steps(&mut self, node: NodeId, draft: &DraftNode, drafts: &mut Drafts) {
        let Some(sequence) = &draft.sequence else {
            return;
        };
        if let Some(&child) = draft.children.first() {
            let title = format!("`{}` has both a `do` and children", draft.heading.name.text);
            let error = Diagnostic::new(Code::Structure, keyword_of_sequence(sequence.span), title);
            let error = error.related(self.draft.nodes[child].heading.name.span, "a child");
            return self
                .report
                .error(error.help("give the `do` a state or a region of its own"));
        }
        for position in 0..drafts.step_counts.pop_front().unwrap_or(0) {
            let (id, holder) = (self.machine.nodes.next_idx(), &mut self.machine.nodes[node]);
            holder.children.push(id);
            holder.initial.get_or_insert(id);
            holder.sequence = Some(sequence.span);
            let decl = Decl {
                name: qualified(&self.machine, node, &format!("step {position}")),
                span: sequence.span,
                doc: String::new(),
                origin: Origin::default(),
                former_names: Vec::new(),
            };
            let blank = blank_node(id, decl, NodeKind::State { is_final: false }, Some(node));
            self.machine.nodes.push(Node {
                step: Some(Step::Wait),
                ..blank
            });
        }
    }

    /// The declaration of a state, region or choice, with its holder's name if its own repeats.
    fn place_decl(&self, heading: &Heading, holder: Option<NodeId>, allowed: &Allowed) -> Decl {
        let mut decl = self.draft.decl(heading, allowed);
        if let Some(holder) = holder
            && self.draft.places[decl.name.as_str()].len() > 1
        {
            decl.name = qualified(&self.machine, holder, &decl.name);
        }
        decl
    }

    fn add_node(
        &mut self,
        draft: &'a DraftNode<'t>,
        kind: NodeKind,
        parent: Option<NodeId>,
        allowed: &Allowed,
        drafts: &mut Drafts<'a, 't>,
    ) -> NodeId {
        let id = self.machine.nodes.next_idx();
        let clips = Vec::from_iter(
            draft
                .clips()
                .map(|clip| self.add_clip(clip, allowed, drafts)),
        );
        let clip = draft.clip.as_ref().map(|_| clips[0]);
        let blank = blank_node(
            id,
            self.place_decl(&draft.heading, parent, allowed),
            kind,
            parent,
        );
        self.machine.nodes.push(Node { clip, ..blank });
        if parent.is_some() {
            self.define(&draft.heading, Member::Node(id));
        }
        for &choice in &draft.choices {
            let choice = &self.draft.choices[choice];
            let decl = self.place_decl(&choice.heading, Some(id), allowed);
            let added = self.machine.choices.push(Choice {
                decl,
                node: id,
                arms: Vec::new(),
            });
            self.define(&choice.heading, Member::Choice(added));
            drafts
                .choices
                .push((choice, joined(allowed, &choice.heading.mark.allowed)));
        }
        if kind == (NodeKind::State { is_final: true }) {
            self.check_final(draft);
        }
        drafts.nodes.push((id, draft, allowed.clone()));
        id
    }

    fn add_clip(
        &mut self,
        clip: &DraftClip<'t>,
        allowed: &Allowed,
        drafts: &mut Drafts<'a, 't>,
    ) -> ClipId {
        let DraftClip {
            heading,
            is_looping,
        } = clip;
        let id = *drafts.clips.entry(&heading.name.text).or_insert_with(|| {
            let decl = self.draft.decl(heading, allowed);
            self.machine.clips.push(Clip {
                decl,
                is_looping: *is_looping,
                layer: None,
            })
        });
        let first = &self.machine.clips[id];
        let symbol = Symbol::Member(self.id, Member::Clip(id));
        self.report
            .refer(heading.name.span, symbol, first.decl.span);
        if first.is_looping != *is_looping {
            let how = |is_looping| {
                if is_looping {
                    "looped here"
                } else {
                    "played here"
                }
            };
            let title = format!("the clip `{}` is both played and looped", first.decl.name);
            self.report.error(
                Diagnostic::new(Code::Structure, heading.name.span, title)
                    .label(how(*is_looping))
                    .related(first.decl.span, how(first.is_looping))
                    .help("use one of `play` and `loop` everywhere, or name two clips"),
            );
        }
        id
    }

    /// Whether the node's children count as regions.
    fn check_children(&mut self, draft: &DraftNode) -> bool {
        let name = draft.heading.name;
        let children = draft.children.iter().map(|&child| &self.draft.nodes[child]);
        let mut children = children.filter(|child| !child.heading.is_stub).peekable();
        let first = children.peek().copied();
        let holds_regions =
            !is_region(draft.kind) && first.is_some_and(|first| is_region(first.kind));
        let misfit = children.find(|child| is_region(child.kind) != holds_regions);
        if let (Some(first), Some(misfit)) = (first, misfit) {
            let span = misfit.heading.name.span;
            self.report.error(if is_region(draft.kind) {
                let title = format!("the region `{}` holds a region", name.text);
                Diagnostic::new(Code::Structure, span, title)
                    .help("a region holds states; wrap the inner regions in one")
            } else {
                let title = format!("`{}` holds both states and regions", name.text);
                Diagnostic::new(Code::Structure, span, title)
                    .label(format!("a {}", misfit.kind.keyword()))
                    .related(
                        first.heading.name.span,
                        format!("a {}", first.kind.keyword()),
                    )
                    .help("put the states in a region of their own")
            });
        }
        if holds_regions && let Some(&excess) = draft.children.get(limits::REGIONS) {
            let span = self.draft.nodes[excess].heading.name.span;
            let title = format!("one state holds more than {} regions", limits::REGIONS);
            let help = "make each part a machine of its own, and let the game keep a list of them";
            self.report
                .error(Diagnostic::new(Code::Limit, span, title).help(help));
        }
        let may_gain_states =
            self.machine.is_abstract || self.machine.has_errors || draft.heading.is_stub;
        if is_region(draft.kind)
            && draft.children.is_empty()
            && draft.sequence.is_none()
            && !may_gain_states
        {
            let title = format!("the region `{}` has no states", name.text);
            self.report.error(
                Diagnostic::new(Code::Structure, name.span, title).help("give it at least one"),
            );
        }
        holds_regions
    }

    fn check_final(&mut self, draft: &DraftNode) {
        let update = draft.hooks.iter().find(|(hook, ..)| *hook == Hook::Update);
        let offence = (draft.rules.first().map(|rule| (rule.rule.head, "rules")))
            .or(draft
                .sequence
                .as_ref()
                .map(|it| (keyword_of_sequence(it.span), "a `do`")))
            .or(draft.pauses.first().map(|it| (it.span, "a `pause`")))
            .or(update.map(|&(_, _, span)| (span, "an `update` block")))
            .or(draft
                .children
                .first()
                .map(|&child| (self.draft.nodes[child].heading.name.span, "children")));
        if let Some((span, what)) = offence {
            let name = draft.heading.name;
            let title = format!("the final state `{}` cannot have {what}", name.text);
            self.report.error(
                Diagnostic::new(Code::Structure, span, title)
                    .related(name.span, "declared `final` here")
                    .help("remove `final`, or leave it by a rule on its parent: `on done -> ..`"),
            );
        }
    }
}
