//! `dead_end`: states that can never be left, or that do nothing until the machine ends.

use super::analysis::Analysis;
use crate::copies::find;
use crate::findings::{Findings, MAX_LISTED};
use crate::graph::Graph;
use crate::logic::{Budgeted, Dd};
use crate::step::{Moment, is_in_one_way};
use fsm_dsl_ir::diagnostic::{Code, Diagnostic};
use fsm_dsl_ir::model::{Machine, NodeId, RuleId, Step};
use fsm_dsl_ir::program::{Expr, Occasion, Program};

pub fn check(analysis: &Analysis) -> Budgeted<()> {
    report(analysis.findings, Some(analysis))
}

/// Without an analysis it goes by the graph alone, and cannot run out of work.
pub fn report(findings: &Findings, analysis: Option<&Analysis>) -> Budgeted<()> {
    let (machine, graph) = (findings.machine, &Graph::new(findings.program));
    for (id, node) in machine.nodes.iter_enumerated() {
        let Some(parent) = node.parent.filter(|_| node.is_shown() && !node.is_final()) else {
            continue;
        };
        let siblings = &machine.nodes[parent].children;
        if siblings.len() == 1 || (is_in_one_way(machine, id) && siblings.last() == Some(&id)) {
            continue;
        }
        let is_stuck_at_end = |step: NodeId| {
            Ok(machine.nodes[step].step == Some(Step::End)
                && !leaves_when_done(findings.program, id)
                && is_stuck(graph, analysis, step)?)
        };
        // With nowhere else to be, as for a crate that is whole until it breaks, waiting is all there is.
        let has_alternative = || siblings.iter().any(|&it| it != id && !graph.is_ending(it));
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
        } else if is_stuck(graph, analysis, id)? {
            warning(format!("`{name}` can never be left")).help(how_to_leave(machine, id, parent))
        } else if does_nothing(machine, id)
            && has_alternative()
            && lasts_until_the_end(graph, analysis, id)?
        {
            let title = format!("`{name}` does nothing, and only the machine's end leaves it");
            let ends = graph.ways_out(id).filter(|&rule| graph.only_ends(rule, id));
            ends.take(MAX_LISTED)
                .fold(warning(title), |warning, rule| {
                    warning.related(machine.rules[rule].span, "this leads to the end")
                })
                .help(LEAD_OUT_OR_ALLOW)
        } else {
            continue;
        };
        findings.add_once(&node.decl.origin, warning);
    }
    Ok(())
}

const LEAD_OUT_OR_ALLOW: &str =
    "give it a rule that leads out, or put `#[allow(dead_end)]` before it if that is meant";

fn does_nothing(machine: &Machine, state: NodeId) -> bool {
    let node = &machine.nodes[state];
    node.rules.is_empty()
        && node.update.is_empty()
        && node.settings.is_empty()
        && node.children.is_empty()
}

/// Whether an `on done` is sure to move as soon as a state's sequence ends.
fn leaves_when_done(program: &Program, state: NodeId) -> bool {
    let machine = &program.machine;
    let rules = machine.nodes[state].rules.iter();
    let mut on_done = rules.filter(|&&rule| program.rules[rule].occasion == Occasion::Done(state));
    let first = on_done.find_map(|&rule| Some((rule, machine.rules[rule].target.as_ref()?)));
    first.is_some_and(|(rule, target)| {
        program.rules[rule].guard == Expr::TRUE && !machine.can_stay(target)
    })
}

/// Whether a state or a step may be active, and then stays so.
fn is_stuck(graph: &Graph, analysis: Option<&Analysis>, id: NodeId) -> Budgeted<bool> {
    let is_closed = graph.ways_out(id).next().is_none();
    let Some(analysis) = analysis.filter(|_| graph.is_reached(id)) else {
        return Ok(graph.is_reached(id) && is_closed);
    };
    // Usually one of these fires, which is far quicker to show than where the cursor goes.
    for rule in graph.ways_out(id).filter(|&it| graph.surely_leaves(it, id)) {
        if may_fire(analysis, rule, id)? {
            return Ok(false);
        }
    }
    let is_here = is_here(analysis, id)?;
    let is_impossible = |condition: Dd| analysis.is_impossible(id, condition);
    Ok(!is_impossible(is_here)?
        && (is_closed
            || (is_impossible(is_left(analysis, id, is_here)?)?
                && is_impossible(is_left_briefly(analysis, id, is_here)?)?)))
}

/// Whether a state may be active, and is then left for nothing but the machine's end.
fn lasts_until_the_end(graph: &Graph, analysis: Option<&Analysis>, id: NodeId) -> Budgeted<bool> {
    let mut others = graph.ways_out(id).filter(|&it| !graph.only_ends(it, id));
    let Some(analysis) = analysis.filter(|_| graph.is_reached(id)) else {
        return Ok(graph.is_reached(id) && others.next().is_none());
    };
    for rule in others {
        if may_fire(analysis, rule, id)? {
            return Ok(false);
        }
    }
    Ok(!analysis.is_impossible(id, is_here(analysis, id)?)?)
}

/// The steps that begin in a state.
fn is_here(analysis: &Analysis, state: NodeId) -> Budgeted<Dd> {
    let step = analysis.step;
    let is_active = step.is_in(Moment::Before, state)?;
    analysis.logic.without(is_active, step.kinds.start)
}

/// Whether a rule may fire while a state is active.
fn may_fire(analysis: &Analysis, rule: RuleId, state: NodeId) -> Budgeted<bool> {
    let (node, fires) = (
        analysis.machine.rules[rule].node,
        analysis.step.seen.fired[rule],
    );
    // `dead_rule` has the answer to this already.
    if analysis.machine.contains(state, node) {
        return Ok(!analysis.is_impossible(node, fires)?);
    }
    let fires_here = analysis.logic.and(fires, is_here(analysis, state)?)?;
    Ok(!analysis.is_impossible(state, fires_here)?)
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
        false => LEAD_OUT_OR_ALLOW.to_owned(),
    }
}
