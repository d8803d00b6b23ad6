//! `endless_clip`: waiting for the end of a clip that never comes.

use super::analysis::Analysis;
use crate::copies::by_text;
use crate::findings::{Findings, MAX_LISTED};
use crate::logic::Budgeted;
use fsm_dsl_ir::diagnostic::{Code, Diagnostic};
use fsm_dsl_ir::model::{Machine, NodeId, RuleId, Step};
use fsm_dsl_ir::program::{Occasion, Program};

/// Finds what is endless whichever clip is current.
pub fn check(findings: &Findings) {
    let (program, machine) = (findings.program, findings.machine);
    let rules = machine.rules.iter_enumerated();
    let waits = rules.filter(|&(id, _)| matches!(program.rules[id].occasion, Occasion::AnimEnd(_)));
    let state_of = |id: RuleId| machine.shown_as(machine.rules[id].node);
    for copies in by_text(waits.map(|(id, rule)| (rule.head, id))) {
        for for_each_clip in copies.chunk_by(|&a, &b| state_of(a) == state_of(b)) {
            let errors = for_each_clip.iter().map(|&id| fault(program, id));
            if let Some(mut errors) = errors.collect::<Option<Vec<_>>>() {
                let origin = &machine.rules[for_each_clip[0]].origin;
                findings.add_once(origin, errors.swap_remove(0));
            }
        }
    }
}

/// Finds an `await` that is endless on one of the ways to it, unless that is never taken.
pub fn check_branches(analysis: &Analysis) -> Budgeted<()> {
    let machine = analysis.machine;
    for (id, rule) in machine.rules.iter_enumerated() {
        if machine.nodes[rule.node].step.is_some()
            && let Some(error) = fault(analysis.step.program, id)
            && analysis.is_unreachable(rule.node) != Ok(true)
        {
            let error = error.note("that is so on one of the ways to this step");
            analysis.findings.add_once(&rule.origin, error);
        }
    }
    Ok(())
}

fn fault(program: &Program, id: RuleId) -> Option<Diagnostic> {
    let Occasion::AnimEnd(clip) = program.rules[id].occasion else {
        return None;
    };
    let (machine, rule) = (&*program.machine, &program.machine.rules[id]);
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
