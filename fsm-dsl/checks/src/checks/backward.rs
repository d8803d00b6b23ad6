//! `backward`: rules that enter a child of a `one_way` region for the second time.

use super::analysis::{Analysis, Answer, LONG_DETOURS, Question};
use crate::logic::Budgeted;
use fsm_dsl_ir::diagnostic::{Code, Diagnostic};
use fsm_dsl_ir::sorted::Set;

pub fn check(analysis: &Analysis) -> Budgeted<()> {
    let machine = analysis.machine;
    let (mut shown, mut errors, mut doubts) = (Set::default(), Vec::new(), Vec::new());
    for &((id, state), again) in analysis.step.seen.entered_again.iter() {
        let (rule, name) = (&machine.rules[id], machine.name_of(state));
        if shown.contains(&rule.span) {
            continue;
        }
        let question = Question {
            nodes: &[state, rule.node],
            goal: again,
            detours: LONG_DETOURS,
        };
        let region = &machine.nodes[machine.nodes[state].parent.unwrap_or(state)].decl;
        let answer = analysis.logic.with_half(|| {
            Ok(analysis.ask(question, &mut |run, next| {
                let Some(mut run) = run.then(next)?.filter(|run| run.entered_again.contains(&(id, state))) else {
                    return Ok(false);
                };
                run.expect_in(state);
                let error = Diagnostic::new(Code::Backward, rule.span, format!("this rule can enter `{name}` a second time"))
                    .label(format!("the player would see `{name}` begin all over again"))
                    .related(region.span, "this region is `one_way`")
                    .help(format!("lead only to states that have not had their turn, keep `{}` out of states that are entered again, or drop `one_way`", region.name));
                errors.push((run.first_backward == Some(id), &rule.origin, error.evidence(run.script())));
                Ok(true)
            }))
        })?;
        match answer {
            Answer::Never => {}
            Answer::Shown => _ = shown.insert(rule.span),
            Answer::Open(doubt) => doubts.push((rule, name, doubt)),
        }
    }
    // Once one rule has gone back, those that go forward again are not to blame.
    let has_culprit = errors.iter().any(|error| error.0);
    for (is_culprit, origin, error) in errors {
        if is_culprit || !has_culprit {
            analysis.findings.add(origin, error);
        }
    }
    for (rule, name, doubt) in doubts {
        if !has_culprit && shown.insert(rule.span) {
            let title = format!("could not decide whether this rule enters `{name}` a second time");
            let warning = Diagnostic::new(Code::Unproved, rule.span, title)
                .label(analysis.explain(&doubt))
                .help("guard it with states, flags or enums, which the checks follow exactly");
            analysis.findings.add(&rule.origin, warning);
        }
    }
    Ok(())
}
