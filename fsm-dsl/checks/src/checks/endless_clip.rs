//! `endless_clip`: waiting for the end of a clip that never comes.

use crate::findings::{Findings, MAX_LISTED};
use fsm_dsl_ir::diagnostic::{Code, Diagnostic};
use fsm_dsl_ir::model::{Machine, NodeId};
use fsm_dsl_ir::program::Occasion;

pub fn check(findings: &Findings) {
    let machine = findings.machine;
    for (id, node) in machine.nodes.iter_enumerated() {
        for &rule in &node.rules {
            let Occasion::AnimEnd(clip) = findings.program.rules[rule].occasion else {
                continue;
            };
            let rule = &machine.rules[rule];
            let name = &node.decl.name;
            let error = |title: String| {
                Diagnostic::new(Code::EndlessClip, rule.head, title)
                    .label("the enemy would wait for this for ever")
            };
            let error = match clip.map(|clip| &machine.clips[clip]) {
                None => error(format!("`{name}` plays no clip that could end"))
                    .note("`on anim_end` is only for the clip that its own state names")
                    .help(format!(
                        "give `{name}` a clip with `play`, or wait with `after`"
                    )),
                Some(clip) if clip.is_looping => {
                    let clip = &clip.decl.name;
                    error(format!("`{name}` loops `{clip}`, which never ends"))
                        .help(format!("write `play {clip}`, or wait with `after`"))
                }
                Some(clip) => {
                    let Some(covers) = covers(machine, id) else {
                        continue;
                    };
                    let title = format!(
                        "`{}` never ends, because a state inside `{name}` always has a clip of its own",
                        clip.decl.name
                    );
                    let mut error =
                        error(title).help("move the rule to the state whose clip it waits for");
                    for &cover in covers.iter().take(MAX_LISTED) {
                        error = error
                            .related(machine.nodes[cover].decl.span, "its clip is shown instead");
                    }
                    error
                }
            };
            findings.add(&rule.origin, error);
        }
    }
}

/// The nodes inside this one whose clips hide its own, if one of them is always active.
fn covers(machine: &Machine, id: NodeId) -> Option<Vec<NodeId>> {
    let (node, mut all) = (&machine.nodes[id], Vec::new());
    for &child in &node.children {
        let own = machine.nodes[child].clip.map(|_| vec![child]);
        match own.or_else(|| covers(machine, child)) {
            Some(found) => all.extend(found),
            None if node.has_regions() => {}
            None => return None,
        }
    }
    (!all.is_empty()).then_some(all)
}
