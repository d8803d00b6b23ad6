//! `unreachable`: states that nothing can enter, and steps that never run.

use index_vec::{IndexVec, index_vec};

use super::analysis::Analysis;
use crate::copies::{by_text, find};
use crate::findings::{Findings, MAX_LISTED};
use crate::graph::Graph;
use crate::logic::Budgeted;
use crate::reading::is_unwritten;
use fsm_dsl_ir::diagnostic::{Code, Diagnostic};
use fsm_dsl_ir::model::{Machine, NodeId, Step, TargetKind};
use fsm_dsl_ir::source::Span;

pub fn check(analysis: &Analysis) -> Budgeted<()> {
    report(analysis.findings, Some(analysis))
}

/// Without an analysis it goes by the graph alone, and cannot run out of work.
pub fn report(findings: &Findings, analysis: Option<&Analysis>) -> Budgeted<()> {
    let (machine, mut mentions) = (findings.machine, None);
    let graph = Graph::new(findings.program);
    let is_unreachable = |id: NodeId| {
        let is_ruled_out = || analysis.map_or(Ok(false), |it| it.is_unreachable(id));
        Ok(!graph.is_reached(id) || is_ruled_out()?)
    };
    let written = machine
        .nodes
        .iter_enumerated()
        .filter(|(_, node)| match node.step {
            Some(Step::Start | Step::End) => false,
            Some(Step::Leave) => !is_unwritten(machine, &machine.rules[node.rules[0]]),
            Some(Step::Wait) | None => node.is_state(),
        });
    for copies in by_text(written.map(|(id, node)| (node.decl.span, id))) {
        let is_needed = |id: NodeId| {
            let decl = &machine.nodes[id].decl;
            Ok(findings.is_inherited(&decl.origin, decl.span) || !is_unreachable(id)?)
        };
        if find(&copies, is_needed)?.is_some() {
            continue;
        }
        // Otherwise the fault lies with the node around it, or with an earlier step.
        let is_first_missed = |id: NodeId| {
            let node = &machine.nodes[id];
            Ok(!is_unreachable(node.parent.unwrap_or(NodeId::ROOT))?
                && match analysis {
                    Some(analysis) if node.step.is_some() => follows_a_passed_step(analysis, id)?,
                    _ => node.step.is_none(),
                })
        };
        let Some(id) = find(&copies, is_first_missed)? else {
            continue;
        };
        let node = &machine.nodes[id];
        if node.step.is_some() {
            let warning =
                Diagnostic::new(Code::Unreachable, node.decl.span, "this step never runs")
                    .label("the sequence always goes another way")
                    .help("mend the condition that leads here, or remove the step");
            findings.add(&node.decl.origin, warning);
            continue;
        }
        let parent = node.parent.unwrap_or(NodeId::ROOT);
        let name = match copies.len() {
            1 => &node.decl.name,
            _ => node.decl.own_name(),
        };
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
        findings.add_once(&node.decl.origin, warning.help(help));
    }
    Ok(())
}

/// Whether the enemy gets past a step that leads to this one.
fn follows_a_passed_step(analysis: &Analysis, id: NodeId) -> Budgeted<bool> {
    let (machine, node) = (analysis.machine, &analysis.machine.nodes[id]);
    let parent = node.parent.unwrap_or(NodeId::ROOT);
    let leads_here = |block| machine.steps_after(block).contains(&id);
    let is_passed = |earlier: NodeId| {
        let step = &machine.nodes[earlier];
        let Some(&rule) = step.rules.last() else {
            return Ok(leads_here(&step.enter));
        };
        let passes = match step.step {
            Some(Step::Wait) => analysis.step.seen.fired[rule],
            _ => analysis.step.seen.entered[earlier],
        };
        Ok(leads_here(&machine.rules[rule].block) && !analysis.is_impossible(earlier, passes)?)
    };
    Ok(find(&machine.nodes[parent].children, is_passed)?.is_some())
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
