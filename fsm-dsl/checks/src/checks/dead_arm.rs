//! `dead_rule` for the arms of choices, picks and bests.

use super::analysis::Analysis;
use super::dead_rule::{impossible, why_impossible};
use crate::copies::{by_text, find};
use crate::logic::{Budgeted, Dd};
use fsm_dsl_ir::diagnostic::{Code, Diagnostic};
use fsm_dsl_ir::model::{Choice, ExprKind, NodeId, Origin, Target, TargetKind};
use fsm_dsl_ir::sorted::Map;
use fsm_dsl_ir::source::Span;

/// The steps in which each copy of the arm at each place is taken.
struct Taken(Map<Span, Vec<Dd>>);

impl Taken {
    fn is_never(&self, analysis: &Analysis, node: NodeId, arm: Span) -> Budgeted<bool> {
        let copies = self.0.get(&arm).map_or(&[][..], Vec::as_slice);
        let is_possible = |took| Ok(!analysis.is_impossible(node, took)?);
        Ok(!copies.iter().any(|&took| analysis.explored.has_met(took))
            && find(copies, is_possible)?.is_none())
    }
}

pub fn check(analysis: &Analysis) -> Budgeted<()> {
    let (machine, step) = (analysis.machine, analysis.step);
    let mut taken = Taken(Map::default());
    for (arm, &took) in step.program.arms.iter().zip(&step.seen.took) {
        taken.0.get_or_default(arm.span).push(took);
    }
    let mut targets = Vec::new();
    for choice in &machine.choices {
        check_choice(analysis, choice, &taken)?;
        targets.extend(
            choice
                .arms
                .iter()
                .map(|arm| (&arm.target, choice.node, &arm.origin)),
        );
    }
    for rule in &machine.rules {
        targets.extend(
            rule.target
                .iter()
                .map(|target| (target, rule.node, &rule.origin)),
        );
    }
    let mut decisions = Vec::new();
    for (target, node, origin) in targets {
        target.walk(&mut |target| {
            if !target.arms().is_empty() && !analysis.findings.is_inherited(origin, target.span) {
                decisions.push((target.span, (target, node, origin)));
            }
        });
    }
    for copies in by_text(decisions) {
        let (target, node, origin) = copies[0];
        check_arms(analysis, target, node, origin, &taken)?;
    }
    Ok(())
}

fn check_choice(analysis: &Analysis, choice: &Choice, taken: &Taken) -> Budgeted<()> {
    let is_never = |span| taken.is_never(analysis, choice.node, span);
    let arms = Vec::from_iter(choice.arms.iter().map(|arm| arm.span));
    if find(&arms, |arm| Ok(!is_never(arm)?))?.is_none() {
        return Ok(());
    }
    for (position, arm) in choice.arms.iter().enumerate() {
        // The `else` has to be there, needed or not.
        if let Some(condition) = &arm.condition
            && !analysis.findings.is_inherited(&arm.origin, arm.span)
            && is_never(arm.span)?
        {
            let title = format!("`{}` never chooses this", choice.decl.own_name());
            let warning = Diagnostic::new(Code::DeadRule, arm.span, title);
            let warning = match why_impossible(analysis, condition)? {
                Some(by_assumption) => impossible(warning, by_assumption),
                None => warning
                    .label("whenever the choice is made, this is false or an earlier arm is true")
                    .help(how_to_be_chosen(choice, position)),
            };
            analysis.findings.add_once(&arm.origin, warning);
        }
    }
    Ok(())
}

/// What would let an arm come before those above it, which an heir cannot do to its base's.
fn how_to_be_chosen(choice: &Choice, position: usize) -> String {
    let earlier = &choice.arms[..position];
    match earlier
        .iter()
        .any(|arm| arm.origin.inherited_from.is_some())
    {
        true => format!(
            "inherited arms are tried first: put the narrower condition first under `override choice {}`, or remove the arm",
            choice.decl.name
        ),
        false => "put the narrower condition first, or remove the arm".to_owned(),
    }
}

fn check_arms(
    analysis: &Analysis,
    target: &Target,
    node: NodeId,
    origin: &Origin,
    taken: &Taken,
) -> Budgeted<()> {
    let is_pick = matches!(target.kind, TargetKind::Pick(_));
    let (mut dead, mut is_made) = (Vec::new(), false);
    for arm in target.arms() {
        // A weight of zero is how tuning switches an arm off.
        let is_tuned = is_pick && matches!(arm.value.kind, ExprKind::Const(_) | ExprKind::Param(_));
        if !taken.is_never(analysis, node, arm.span)? {
            is_made = true;
        } else if !is_tuned || arm.guard.is_some() {
            dead.push(arm);
        }
    }
    for arm in dead.into_iter().filter(|_| is_made) {
        let (keyword, cause, value) = match is_pick {
            true => ("pick", "its weight is not above zero", "weight"),
            false => ("best", "another arm wins", "score"),
        };
        let (label, help) = match arm.guard {
            Some(_) => (
                format!("its guard is false or {cause}"),
                format!("guard or the {value}"),
            ),
            None => (cause.to_owned(), value.to_owned()),
        };
        let title = format!("the `{keyword}` never takes this arm");
        let warning = Diagnostic::new(Code::DeadRule, arm.span, title)
            .label(format!("each time, {label}"))
            .help(format!("change the {help}, or remove the arm"));
        analysis.findings.add(origin, warning);
    }
    Ok(())
}
