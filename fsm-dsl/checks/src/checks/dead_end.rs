//! `dead_end`: states that can never be left.

use super::analysis::Analysis;
use crate::copies::find;
use crate::logic::{Budgeted, Dd};
use crate::step::{Moment, is_in_one_way};
use fsm_dsl_ir::diagnostic::{Code, Diagnostic};
use fsm_dsl_ir::model::{Machine, NodeId, Step, Target, TargetKind};

pub fn check(analysis: &Analysis) -> Budgeted<()> {
    let machine = analysis.machine;
    for (id, node) in machine.nodes.iter_enumerated() {
        let Some(parent) = node.parent.filter(|_| node.is_shown() && !node.is_final()) else {
            continue;
        };
        let siblings = &machine.nodes[parent].children;
        if siblings.len() == 1 || (is_in_one_way(machine, id) && siblings.last() == Some(&id)) {
            continue;
        }
        let is_stuck_at_end = |step: NodeId| {
            Ok(machine.nodes[step].step == Some(Step::End) && is_stuck(analysis, step)?)
        };
        let name = &node.decl.name;
        let warning = |title: String| {
            Diagnostic::new(Code::DeadEnd, node.decl.span, title)
                .label("an enemy that gets here stays for good")
        };
        let warning = if let Some(end) = find(&node.children, is_stuck_at_end)? {
            let clip = with_clip(machine, end);
            warning(format!(
                "`{name}` can never be left once its sequence has ended{clip}"
            ))
            .related(machine.nodes[end].decl.span, "nothing follows this")
            .help("end the sequence with `->` and a state, or give the state an `on done` rule")
        } else if is_stuck(analysis, id)? {
            warning(format!("`{name}` can never be left")).help(how_to_leave(machine, id, parent))
        } else {
            continue;
        };
        analysis.findings.add_once(&node.decl.origin, warning);
    }
    Ok(())
}

/// Whether a state or a step may be active, and then stays so.
fn is_stuck(analysis: &Analysis, id: NodeId) -> Budgeted<bool> {
    let step = analysis.step;
    let is_here = analysis
        .logic
        .without(step.is_in(Moment::Before, id)?, step.kinds.start)?;
    let is_impossible = |condition: Dd| analysis.is_impossible(id, condition);
    Ok(!has_open_exit(analysis, id, is_here)?
        && !is_impossible(is_here)?
        && is_impossible(is_left(analysis, id, is_here)?)?
        && is_impossible(is_left_briefly(analysis, id, is_here)?)?)
}

/// Whether one of the state's own rules takes it to a sibling. That is usual, and quickly seen.
fn has_open_exit(analysis: &Analysis, state: NodeId, is_here: Dd) -> Budgeted<bool> {
    let machine = analysis.machine;
    for &rule in &machine.nodes[state].rules {
        if let Some(Target {
            kind: TargetKind::State(to),
            ..
        }) = machine.rules[rule].target
            && to.state != state
            && machine.nodes[to.state].parent == machine.nodes[state].parent
        {
            let leaves = analysis
                .logic
                .and(analysis.step.seen.fired[rule], is_here)?;
            if !analysis.is_impossible(state, leaves)? {
                return Ok(true);
            }
        }
    }
    Ok(false)
}

/// The steps after which the state is no longer active.
fn is_left(analysis: &Analysis, state: NodeId, is_here: Dd) -> Budgeted<Dd> {
    analysis
        .logic
        .without(is_here, analysis.step.is_in_after(state, is_here)?)
}

/// The steps in which raised events take the machine out of the state, though perhaps back again.
fn is_left_briefly(analysis: &Analysis, state: NodeId, is_here: Dd) -> Budgeted<Dd> {
    let (logic, machine) = (analysis.logic, analysis.machine);
    let mut is_left = Dd::FALSE;
    if analysis.step.program.queue_capacity == 0 {
        return Ok(is_left);
    }
    for node in machine
        .lineage(state)
        .filter(|&node| machine.nodes[node].is_state())
    {
        let siblings = machine.nodes[node]
            .parent
            .iter()
            .flat_map(|&parent| &machine.nodes[parent].children);
        for &sibling in siblings.filter(|&&sibling| sibling != node) {
            is_left = logic.or(
                is_left,
                logic.and(is_here, analysis.step.seen.entered[sibling])?,
            )?;
        }
    }
    Ok(is_left)
}

/// Words for one end of a sequence that can end with several clips.
fn with_clip(machine: &Machine, end: NodeId) -> String {
    let steps = &machine.nodes[machine.shown_as(end)].children;
    let is_other = |&step: &NodeId| step != end && machine.nodes[step].step == Some(Step::End);
    match machine.nodes[end].clip {
        _ if !steps.iter().any(is_other) => String::new(),
        Some(clip) => format!(" with `{}`", machine.clips[clip].decl.name),
        None => " with no clip".to_owned(),
    }
}

fn how_to_leave(machine: &Machine, id: NodeId, parent: NodeId) -> String {
    let node = &machine.nodes[id];
    let can_be_final = node.rules.is_empty() && node.update.is_empty() && node.children.is_empty();
    match can_be_final && machine.nodes[parent].initial != Some(id) {
        true => format!(
            "give it a rule that leads out, or write `final state {}` if this is the end",
            node.decl.own_name()
        ),
        false => {
            "give it a rule that leads out, or put `#[allow(dead_end)]` before it if that is meant"
                .to_owned()
        }
    }
}
