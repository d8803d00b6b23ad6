//! The names of an abstract state that no state extends yet. Only its text has them.

use fsm_dsl::syntax::assist::TokenRole;
use fsm_dsl::syntax::tree::{MemberKind, NodeKind, VariableKind};
use gen_lsp_types::{CompletionItem, CompletionItemKind as Kind};

use super::{Place, item};

/// What the states around the cursor declare, innermost first.
pub(super) fn offers(place: &Place<'_>, role: TokenRole) -> Vec<CompletionItem> {
    use TokenRole::{Action, Param, State, Target, Value, Var};
    let holders = place.scope.holders.iter().rev();
    let nodes = holders.filter_map(|it| place.view.compilation.node_at(it.name));
    let members = nodes.flat_map(|(node, _)| &node.body.members);
    let offers = members.filter_map(|member| {
        let (name, kind, roles): (_, _, &[_]) = match &member.kind {
            MemberKind::Variable(it) if it.kind == VariableKind::Param => {
                (&it.name, Kind::Constant, &[Value, Param])
            }
            MemberKind::Variable(it) => (&it.name, Kind::Variable, &[Value, Var]),
            MemberKind::Let(name, _) => (name, Kind::Variable, &[Value]),
            MemberKind::Routine(it, _) => (&it.name, Kind::Function, &[Action]),
            MemberKind::Choice(it) => (&it.name, Kind::Struct, &[Target]),
            MemberKind::Node(it) if it.kind == NodeKind::State => {
                (&it.name, Kind::Struct, &[State, Target])
            }
            _ => return None,
        };
        (roles.contains(&role)).then(|| item(&name.text, kind, "", &member.attributes.doc))
    });
    offers.collect()
}
