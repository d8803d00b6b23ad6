//! Numbers the states, regions, choices and clips, and checks how they nest.

use std::collections::HashMap;

use index_vec::IndexVec;

use super::draft::{Allowed, DraftChoice, DraftClip, DraftNode, DraftNodeId, joined};
use super::machine::Builder;
use crate::syntax::tree::Hook;
use fsm_dsl_ir::diagnostic::{Code, Diagnostic};
use fsm_dsl_ir::limits;
use fsm_dsl_ir::model::{Choice, ChoiceId, Clip, ClipId, Member, Node, NodeId, NodeKind, Symbol};

/// The draft of each node and choice, with the `#[allow]`s that hold inside it.
#[derive(Default)]
pub struct Drafts<'a, 't> {
    pub nodes: IndexVec<NodeId, (&'a DraftNode<'t>, Allowed)>,
    pub choices: IndexVec<ChoiceId, (&'a DraftChoice<'t>, Allowed)>,
    clips: HashMap<&'t str, ClipId>,
}

fn is_region(kind: NodeKind) -> bool {
    matches!(kind, NodeKind::Region { .. })
}

impl<'a, 't> Builder<'a, 't> {
    /// Enters the nodes, choices and clips, with nothing in them yet.
    pub fn number_nodes(&mut self) -> Drafts<'a, 't> {
        let mut drafts = Drafts::default();
        self.add_subtree(DraftNodeId::ROOT, NodeKind::Root, None, &mut drafts);
        drafts
    }

    fn add_subtree(
        &mut self,
        id: DraftNodeId,
        kind: NodeKind,
        parent: Option<NodeId>,
        drafts: &mut Drafts<'a, 't>,
    ) -> NodeId {
        let draft = &self.draft.nodes[id];
        let node = self.add_node(draft, kind, parent, drafts);
        let holds_regions = self.check_children(draft);
        for &child in &draft.children {
            // A child of the wrong kind takes its siblings' kind, so that the tree is well formed.
            let kind = match self.draft.nodes[child].kind {
                kind if is_region(kind) == holds_regions => kind,
                _ if holds_regions => NodeKind::Region { one_way: false },
                _ => NodeKind::State { is_final: false },
            };
            let added = self.add_subtree(child, kind, Some(node), drafts);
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

    fn add_node(
        &mut self,
        draft: &'a DraftNode<'t>,
        kind: NodeKind,
        parent: Option<NodeId>,
        drafts: &mut Drafts<'a, 't>,
    ) -> NodeId {
        let id = self.machine.nodes.next_idx();
        let own = &draft.heading.mark.allowed;
        let allowed = joined(parent.map_or(own, |parent| &drafts.nodes[parent].1), own);
        let clip = draft
            .clip
            .as_ref()
            .map(|clip| self.add_clip(clip, &allowed, drafts));
        self.machine.nodes.push(Node {
            decl: self.draft.decl(&draft.heading, &allowed),
            kind,
            parent,
            children: Vec::new(),
            initial: None,
            last: id,
            enter: Vec::new(),
            update: Vec::new(),
            exit: Vec::new(),
            settings: Vec::new(),
            clip,
            rules: Vec::new(),
        });
        if parent.is_some() {
            self.define(&draft.heading, Member::Node(id));
        }
        for &choice in &draft.choices {
            let choice = &self.draft.choices[choice];
            let decl = self.draft.decl(&choice.heading, &allowed);
            let added = self.machine.choices.push(Choice {
                decl,
                node: id,
                arms: Vec::new(),
            });
            self.define(&choice.heading, Member::Choice(added));
            drafts
                .choices
                .push((choice, joined(&allowed, &choice.heading.mark.allowed)));
        }
        if kind == (NodeKind::State { is_final: true }) {
            self.check_final(draft);
        }
        drafts.nodes.push((draft, allowed))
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
        if is_region(draft.kind) && draft.children.is_empty() && !may_gain_states {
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
                    .help("remove `final`, or leave it by a rule on its parent: `when done -> ..`"),
            );
        }
    }
}
