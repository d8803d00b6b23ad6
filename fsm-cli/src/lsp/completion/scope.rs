//! Which of a machine's members can be named at the cursor, and how.

use fsm_dsl::model::{Decl, Machine, Member, NodeId};

use super::Place;
use crate::lsp::describe::holder_of;

/// The text that names a member here. `None` if it is the compiler's own, belongs to a state
/// elsewhere, is hidden by a nearer name, or does not go on from the path before the cursor.
pub(super) fn label<'a>(
    place: &Place<'_>,
    machine: &'a Machine,
    member: Member,
    name: &'a str,
) -> Option<&'a str> {
    let holder = holder_of(machine, member).unwrap_or(NodeId::ROOT);
    let is_nearest = |rivals: &dyn Fn(NodeId) -> bool| {
        let around = machine.lineage(place.node);
        machine.contains(holder, place.node) && !around.take_while(|&it| it != holder).any(rivals)
    };
    let is_namesake = |decl: &Decl| decl.own_name() == name;
    match member {
        Member::Var(id) if machine.vars[id].is_hidden => None,
        Member::Routine(id) if machine.routines[id].parameters.is_none() => None,
        Member::Node(_) | Member::Choice(_) => {
            let decl = place_decl(machine, member)?;
            if let [first, rest @ ..] = &place.around.path[..] {
                let start = machine
                    .lineage(place.node)
                    .find_map(|it| child(machine, it, first));
                let start = start.or_else(|| machine.nodes.position(|it| it.decl.name == *first));
                let end = rest
                    .iter()
                    .try_fold(start?, |node, name| child(machine, node, name))?;
                return (holder == end).then_some(name);
            }
            let holds_rival = |node| child(machine, node, name).is_some();
            Some(if is_nearest(&holds_rival) {
                name
            } else {
                &decl.name
            })
        }
        Member::Action(_) | Member::Routine(_) => {
            let fns = || machine.routines.iter().filter(|it| it.parameters.is_some());
            is_nearest(&|node| fns().any(|it| it.owner == node && is_namesake(&it.decl)))
                .then_some(name)
        }
        Member::Event(_) | Member::Clip(_) => Some(name),
        _ => {
            let declares = |node| {
                (machine.vars.iter()).any(|it| it.owner == node && is_namesake(&it.decl))
                    || (machine.params.iter()).any(|it| it.owner == node && is_namesake(&it.decl))
                    || (machine.lets.iter()).any(|it| it.owner == node && is_namesake(&it.decl))
            };
            is_nearest(&declares).then_some(name)
        }
    }
}

fn place_decl(machine: &Machine, member: Member) -> Option<&Decl> {
    match member {
        Member::Choice(id) => Some(&machine.choices[id].decl),
        Member::Node(id) if machine.nodes[id].step.is_none() => Some(&machine.nodes[id].decl),
        _ => None,
    }
}

fn child(machine: &Machine, node: NodeId, name: &str) -> Option<NodeId> {
    let mut children = machine.nodes[node].shown_children().iter().copied();
    children.find(|&it| machine.nodes[it].decl.own_name() == name)
}
