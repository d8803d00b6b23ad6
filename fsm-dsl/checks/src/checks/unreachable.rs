//! `unreachable`: states that nothing can enter.

use index_vec::{IndexVec, index_vec};

use super::analysis::Analysis;
use crate::findings::MAX_LISTED;
use crate::logic::Budgeted;
use fsm_dsl_ir::diagnostic::{Code, Diagnostic};
use fsm_dsl_ir::model::{Machine, NodeId, TargetKind};
use fsm_dsl_ir::source::Span;

pub fn check(analysis: &Analysis) -> Budgeted<()> {
    let machine = analysis.machine;
    let mut mentions = None;
    for (id, node) in machine.nodes.iter_enumerated() {
        let Some(parent) = node.parent.filter(|_| node.is_state()) else {
            continue;
        };
        if node.decl.origin.inherited_from.is_some()
            || !analysis.is_unreachable(id)?
            || analysis.is_unreachable(parent)?
        {
            continue;
        }
        let name = &node.decl.name;
        let mentions = &mentions.get_or_insert_with(|| find_mentions(machine))[id];
        let mut warning = Diagnostic::new(
            Code::Unreachable,
            node.decl.span,
            format!("`{name}` can never be entered"),
        )
        .label("the player will never see this state");
        for &mention in mentions.iter().take(MAX_LISTED) {
            warning = warning.related(mention, "never taken");
        }
        let help = if !mentions.is_empty() {
            "mend a rule that leads to it, or remove the state".to_owned()
        } else if machine.nodes[parent].initial == Some(id) {
            format!(
                "every way into `{}` names another of its states: lead one to `{name}`, or remove it",
                machine.name_of(parent)
            )
        } else {
            format!("no rule leads to it: write one that ends in `-> {name}`, or remove the state")
        };
        analysis.findings.add(&node.decl.origin, warning.help(help));
    }
    Ok(())
}

/// The targets that name each node, or something inside it.
fn find_mentions(machine: &Machine) -> IndexVec<NodeId, Vec<Span>> {
    let mut mentions: IndexVec<NodeId, Vec<Span>> = index_vec![Vec::new(); machine.nodes.len()];
    for rule in &machine.rules {
        let Some(target) = &rule.target else { continue };
        machine.walk_target(target, &mut |target| {
            if let TargetKind::State(to) = target.kind {
                for node in machine
                    .lineage(to.state)
                    .take_while(|&node| !machine.contains(node, rule.node))
                {
                    if mentions[node].len() < MAX_LISTED && !mentions[node].contains(&target.span) {
                        mentions[node].push(target.span);
                    }
                }
            }
        });
    }
    mentions
}
