//! From a place in the model back to the syntax tree, for what is shown as it was written.

use fsm_dsl_front::syntax::tree::{Attributes, Body, Item, ItemKind, Member, MemberKind, Node};
use fsm_dsl_ir::source::Span;

use crate::Compilation;

impl Compilation {
    /// What holds a place, at the top of its file.
    pub fn item_at(&self, span: Span) -> Option<&Item> {
        let items = &self.trees[span.file].items;
        let begun = &items[..items.partition_point(|it| it.span.start <= span.start)];
        begun.last().filter(|it| it.span.contains(span))
    }

    /// The innermost member that holds a place.
    pub fn member_at(&self, span: Span) -> Option<&Member> {
        let body = match &self.item_at(span)?.kind {
            ItemKind::Machine(machine) => &machine.body,
            ItemKind::AbstractState(state) => &state.body,
            _ => return None,
        };
        let inward = std::iter::successors(member_in(body, span), |member| match &member.kind {
            MemberKind::Node(node) | MemberKind::AbstractState(node) => member_in(&node.body, span),
            _ => None,
        });
        inward.last()
    }

    /// The state, abstract state or region whose head holds a place.
    pub fn node_at(&self, span: Span) -> Option<(&Node, &Attributes)> {
        let Some(member) = self.member_at(span) else {
            let item = self.item_at(span)?;
            let ItemKind::AbstractState(node) = &item.kind else {
                return None;
            };
            return Some((node, &item.attributes));
        };
        match &member.kind {
            MemberKind::Node(node) | MemberKind::AbstractState(node) => {
                Some((node, &member.attributes))
            }
            _ => None,
        }
    }

    /// The name of the abstract state that the state with its name at a place extends.
    pub fn base_of_state(&self, name: Span) -> Option<&str> {
        Some(&self.node_at(name)?.0.base.as_ref()?.text)
    }
}

fn member_in(body: &Body, span: Span) -> Option<&Member> {
    let begun = (body.members).partition_point(|it| it.span.start <= span.start);
    body.members[..begun]
        .last()
        .filter(|it| it.span.contains(span))
}
