//! `endless_clip`: waiting for the end of a clip that never comes.

use super::analysis::Analysis;
use crate::copies::by_text;
use crate::findings::{Findings, MAX_LISTED};
use crate::logic::Budgeted;
use fsm_dsl_ir::diagnostic::{Code, Diagnostic};
use fsm_dsl_ir::model::{Machine, NodeId, Rule, Step, Trigger};

/// Finds what is endless whichever clip is current.
pub fn check(findings: &Findings) {
    for copies in copies_for_each_clip(findings.machine) {
        let errors = copies.iter().map(|rule| fault(findings.machine, rule));
        if let Some(mut errors) = errors.collect::<Option<Vec<_>>>() {
            findings.add_once(&copies[0].origin, errors.swap_remove(0));
        }
    }
}

/// Finds an `await` that is endless on one of the ways to it, unless that is never taken.
pub fn check_branches(analysis: &Analysis) -> Budgeted<()> {
    let machine = analysis.machine;
    for rule in &machine.rules {
        if machine.nodes[rule.node].step.is_some()
            && let Some(error) = fault(machine, rule)
            && analysis.is_unreachable(rule.node) != Ok(true)
        {
            let error = error.note("that is so on one of the ways to this step");
            analysis.findings.add_once(&rule.origin, error);
        }
    }
    Ok(())
}

/// Each `on anim_end` and `await anim_end` of each state.
fn copies_for_each_clip(machine: &Machine) -> Vec<Vec<&Rule>> {
    let rules = machine.rules.iter();
    let rules = rules.filter(|rule| matches!(rule.trigger, Trigger::AnimEnd(_)));
    let is_together = |a: &&Rule, b: &&Rule| machine.shown_as(a.node) == machine.shown_as(b.node);
    let mut found = Vec::new();
    for copies in by_text(rules.map(|rule| (rule.head, rule))) {
        found.extend(copies.chunk_by(is_together).map(<[_]>::to_vec));
    }
    found
}

fn fault(machine: &Machine, rule: &Rule) -> Option<Diagnostic> {
    let Trigger::AnimEnd(clip) = rule.trigger else {
        return None;
    };
    let (node, name) = (
        &machine.nodes[rule.node],
        machine.name_of(machine.shown_as(rule.node)),
    );
    let error = |title: String| {
        Diagnostic::new(Code::EndlessClip, rule.head, title)
            .label("the enemy would wait for this for ever")
    };
    let (words, instead) = match node.step {
        Some(_) => ("await anim_end", "`wait` for a time"),
        None => ("on anim_end", "wait with `after`"),
    };
    Some(match clip.map(|clip| &machine.clips[clip]) {
        None => error(format!("`{name}` plays no clip that could end"))
            .note(format!(
                "`{words}` is only for the clip that its own state names"
            ))
            .help(format!("give `{name}` a clip with `play`, or {instead}")),
        Some(clip) if clip.is_looping => {
            let clip = &clip.decl.name;
            error(format!("`{name}` loops `{clip}`, which never ends"))
                .help(format!("write `play {clip}`, or {instead}"))
        }
        Some(_) if node.sequence.is_some() => return None,
        Some(clip) => {
            let title = format!(
                "`{}` never ends, because a state inside `{name}` always has a clip of its own",
                clip.decl.name
            );
            let mut error = error(title).help("move the rule to the state whose clip it waits for");
            for &cover in covers(machine, rule.node)?.iter().take(MAX_LISTED) {
                error = error.related(machine.nodes[cover].decl.span, "its clip is shown instead");
            }
            error
        }
    })
}

/// The nodes inside this one whose clips hide its own, if one of them is always active.
fn covers(machine: &Machine, id: NodeId) -> Option<Vec<NodeId>> {
    let (node, mut all) = (&machine.nodes[id], Vec::new());
    for &child in &node.children {
        let inner = &machine.nodes[child];
        if inner.is_layer || matches!(inner.step, Some(Step::Start | Step::Leave)) {
            continue;
        }
        let own = inner.clip.map(|_| vec![machine.shown_as(child)]);
        match own.or_else(|| covers(machine, child)) {
            Some(found) => all.extend(found),
            None if node.has_regions() => {}
            None => return None,
        }
    }
    all.dedup();
    (!all.is_empty()).then_some(all)
}
