//! `dead_rule`: rules, and arms of choices, that are never taken.

use super::analysis::Analysis;
use crate::findings::MAX_LISTED;
use crate::logic::{Budgeted, Dd};
use crate::reading::{Through, parts_of};
use crate::step::{Moment, soonest};
use fsm_dsl_ir::diagnostic::{Code, Diagnostic};
use fsm_dsl_ir::model::{Choice, ChoiceId, Expr, ExprKind, Machine, NodeId, Rule, RuleId, VarId};
use fsm_dsl_ir::program::{self, Occasion, Program};
use fsm_dsl_ir::sorted::Set;
use fsm_dsl_ir::source::Span;

enum Cause {
    /// Its condition is false whatever the situation.
    Impossible { by_assumption: bool },
    /// These rules are taken first.
    Beaten(Vec<RuleId>),
    /// This timed rule falls due sooner, and leaves the state.
    Outrun(RuleId),
    /// This one falls due at the same moment, and is tried first.
    Tied(RuleId),
    /// The moment for it never comes.
    Untimely,
}

pub fn check(analysis: &Analysis) -> Budgeted<()> {
    let (seen, machine) = (&analysis.step.seen, analysis.machine);
    for (id, rule) in machine.rules.iter_enumerated() {
        let is_impossible = |condition| analysis.is_impossible(rule.node, condition);
        if rule.origin.allowed.contains(&Code::DeadRule)
            || !is_impossible(seen.fired[id])?
            || !is_impossible(seen.held[id])?
            || analysis.is_unreachable(rule.node)?
        {
            continue;
        }
        let cause = find_cause(analysis, id)?;
        if rule.origin.inherited_from.is_none() || is_the_bases_fault(machine, rule, &cause) {
            let mut warning = explain(analysis.step.program, rule, &cause);
            if matches!(cause, Cause::Untimely) {
                warning
                    .notes
                    .extend(constant_var(machine, rule, &analysis.step.storage.assigned));
            }
            analysis.findings.add(&rule.origin, warning);
        }
    }
    machine
        .choices
        .indices()
        .try_for_each(|choice| check_choice(analysis, choice))
}

fn check_choice(analysis: &Analysis, id: ChoiceId) -> Budgeted<()> {
    let (logic, choice) = (analysis.logic, &analysis.machine.choices[id]);
    let chose = |position| analysis.step.seen.chose.get(&(id, position)).copied();
    let taken: Vec<_> = (0..choice.arms.len())
        .map(|arm| chose(arm).unwrap_or(Dd::FALSE))
        .collect();
    let slice = analysis.slice_for(&taken, &[choice.node])?;
    if !slice.allows(logic.any(taken.iter().copied())?)? {
        return Ok(());
    }
    for (position, (arm, &taken)) in choice.arms.iter().zip(&taken).enumerate() {
        // The `else` has to be there, needed or not.
        if let (Some(condition), None) = (&arm.condition, &arm.origin.inherited_from)
            && !slice.allows(taken)?
        {
            let title = format!("`{}` never chooses this", choice.decl.name);
            let warning = Diagnostic::new(Code::DeadRule, arm.span, title);
            let warning = match why_impossible(analysis, condition)? {
                Some(by_assumption) => impossible(warning, by_assumption),
                None => warning
                    .label("whenever the choice is made, this is false or an earlier arm is true")
                    .help(how_to_be_chosen(choice, position)),
            };
            analysis.findings.add(&arm.origin, warning);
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

/// If a condition can never be true: whether that is only for an `assume`.
fn why_impossible(analysis: &Analysis, condition: &Expr) -> Budgeted<Option<bool>> {
    let (logic, step) = (analysis.logic, analysis.step);
    let holds = step.eval(Moment::Before, condition)?;
    if logic.intersects(holds, analysis.slicer.facts_about(&[holds])?)? {
        return Ok(None);
    }
    Ok(Some(
        !step.assumptions.is_empty()
            && logic.intersects(holds, logic.all(step.order.certain.iter().copied())?)?,
    ))
}

fn find_cause(analysis: &Analysis, id: RuleId) -> Budgeted<Cause> {
    let (logic, machine, seen) = (analysis.logic, analysis.machine, &analysis.step.seen);
    let rule = &machine.rules[id];
    if let Some(condition) = rule.condition()
        && let Some(by_assumption) = why_impossible(analysis, condition)?
    {
        return Ok(Cause::Impossible { by_assumption });
    }
    let program = analysis.step.program;
    if program.rules[id].slot.is_some() {
        let earlier = analysis.step.storage.precedence.before(id).into_iter();
        let leaving = earlier.filter(|&(other, _)| program.timing(other).spent.is_none());
        if let Some((other, is_tied)) =
            leaving.min_by_key(|&(other, is_tied)| (is_tied, soonest(program, other)))
        {
            return Ok(if is_tied {
                Cause::Tied(other)
            } else {
                Cause::Outrun(other)
            });
        }
    }
    let applies = logic.and(
        would_fire(analysis, id)?,
        analysis.slice_around(rule.node)?.possible,
    )?;
    let mut lineage: Vec<_> = machine.lineage(rule.node).collect();
    lineage.reverse();
    let earlier = lineage.iter().flat_map(|&node| &machine.nodes[node].rules);
    let (mut winners, mut unexplained) = (Vec::new(), applies);
    for &other in earlier.take_while(|&&other| other != id) {
        if machine.rules[other].target.is_none() {
            continue;
        }
        let is_beside = machine.rules[other].node == rule.node;
        let wins = logic.or(
            seen.fired[other],
            if is_beside {
                seen.held[other]
            } else {
                Dd::FALSE
            },
        )?;
        if logic.intersects(wins, unexplained)? {
            // A neighbour that always applies too is the cause, even if an outer rule may beat both.
            let rival = &analysis.step.program.rules[other];
            let covers =
                match is_beside && (rival.holds || matches!(rival.occasion, Occasion::Event(_))) {
                    true => logic.or(wins, would_fire(analysis, other)?)?,
                    false => wins,
                };
            if logic.without(applies, covers)? == Dd::FALSE {
                return Ok(Cause::Beaten(vec![other]));
            }
            winners.push(other);
            unexplained = logic.without(unexplained, wins)?;
        }
    }
    Ok(if winners.is_empty() {
        Cause::Untimely
    } else {
        Cause::Beaten(winners)
    })
}

/// The steps in which a rule would fire if it came first. This only serves to word the message.
fn would_fire(analysis: &Analysis, id: RuleId) -> Budgeted<Dd> {
    let (step, rule) = (analysis.step, &analysis.step.program.rules[id]);
    let (moment, kind) = match rule.occasion {
        Occasion::Tick => (Moment::Sensed, step.kinds.tick),
        Occasion::Event(event) => (Moment::Before, step.kinds.send(event)),
        Occasion::AnimEnd(Some(clip)) => (Moment::Before, step.kinds.anim_end(clip)),
        Occasion::AnimEnd(None) | Occasion::Done(_) => return Ok(Dd::FALSE),
    };
    let is_active = program::Expr::In(analysis.machine.rules[id].node);
    let applies = program::Expr::all([is_active, rule.guard.clone(), rule.due.clone()]);
    analysis
        .logic
        .and(kind, step.eval_lowered(moment, &applies)?)
}

/// Whether an inherited rule would be dead in any heir that leaves it and its rivals alone.
fn is_the_bases_fault(machine: &Machine, rule: &Rule, cause: &Cause) -> bool {
    let mut rules = vec![rule];
    match cause {
        Cause::Impossible {
            by_assumption: false,
        } => {}
        Cause::Beaten(winners) => {
            rules.extend(winners.iter().map(|&winner| &machine.rules[winner]))
        }
        Cause::Outrun(winner) | Cause::Tied(winner) => rules.push(&machine.rules[*winner]),
        Cause::Impossible { .. } | Cause::Untimely => return false,
    }
    let base = &rule.origin.inherited_from;
    let conditions: Vec<_> = rules.iter().filter_map(|rule| rule.condition()).collect();
    let is_fixed = |part: &&Expr| match part.kind {
        ExprKind::Let(named) => machine.lets[named].decl.origin.inherited_from == *base,
        ExprKind::Const(_) | ExprKind::Input(_) | ExprKind::Ask(..) | ExprKind::Payload(..) => true,
        _ => !part.operands().is_empty(),
    };
    let is_literal = |wait: &Expr| matches!(wait.kind, ExprKind::Const(_));
    let is_plain = |rule: &Rule| rule.wait().is_none_or(|wait| wait.exprs().all(is_literal));
    machine.assumptions.is_empty()
        && rules
            .iter()
            .all(|rule| rule.origin.inherited_from == *base && is_plain(rule))
        && parts_of(machine, &conditions, Through::Lets)
            .iter()
            .all(is_fixed)
}

fn explain(program: &Program, rule: &Rule, cause: &Cause) -> Diagnostic {
    let machine = &program.machine;
    let state = machine.name_of(rule.node);
    let dead = |span: Span| Diagnostic::new(Code::DeadRule, span, "this rule can never fire");
    match cause {
        Cause::Impossible { by_assumption } => impossible(dead(rule.head), *by_assumption),
        Cause::Untimely => dead(rule.head)
            .label(format!("never true while the enemy is in `{state}`"))
            .help("change the condition or what it depends on, or remove the rule"),
        Cause::Outrun(winner) => {
            let left = machine.name_of(machine.rules[*winner].node);
            dead(rule.head)
                .label(format!("`{left}` is always left before this is due"))
                .related(machine.rules[*winner].head, "this one falls due sooner")
                .help("timed rules fire in the order in which they fall due: shorten this wait, or lengthen the other")
        }
        Cause::Tied(winner) => dead(rule.head)
            .label("another rule is due at the same moment, and comes first")
            .related(machine.rules[*winner].head, "this one wins")
            .help(match machine.rules[*winner].node == rule.node && machine.rules[*winner].origin.inherited_from == rule.origin.inherited_from {
                true => "rules that are due together are tried top to bottom: move this one up, or shorten its wait",
                false => "shorten this wait, or lengthen the other",
            }),
        Cause::Beaten(winners) => {
            let mut warning =
                dead(rule.head).label("whenever this applies, another rule comes first");
            for &winner in winners.iter().take(MAX_LISTED) {
                warning = warning.related(machine.rules[winner].head, "this one wins");
            }
            warning.help(match rule.wait() {
                Some(_) => "narrow the other, so that the state lasts until this is due".to_owned(),
                None => how_to_win(program, rule, winners),
            })
        }
    }
}

/// What would let `rule` come before the rules that beat it.
fn how_to_win(program: &Program, rule: &Rule, winners: &[RuleId]) -> String {
    let machine = &program.machine;
    // Of a base's rules, an heir's can overtake only an `else`.
    let inherited = winners.iter().find_map(|&id| {
        let winner = &machine.rules[id];
        let base = winner.origin.inherited_from.as_ref()?;
        let is_else = program.rules[id].holds && winner.condition().is_none();
        let is_ahead = rule.origin.inherited_from.is_none() && !is_else;
        is_ahead.then_some((base, winner.node))
    });
    match inherited {
        Some((base, NodeId::ROOT)) => format!(
            "inherited rules are tried first: narrow the one in `{base}`, for instance with a `let` that this machine replaces"
        ),
        Some((base, node)) => format!(
            "inherited rules are tried first: narrow the one in `{base}`, or write the rules in another order under `override {} {}`",
            machine.nodes[node].kind.keyword(),
            machine.name_of(node)
        ),
        None if winners.iter().all(|&id| machine.rules[id].node == rule.node) => {
            "rules are tried top to bottom: move this one up, or narrow the other".to_owned()
        }
        None => "an outer state's rules are tried first: narrow the other, or move this one out above it".to_owned(),
    }
}

/// A note on a var in the rule's condition that never changes.
fn constant_var(machine: &Machine, rule: &Rule, assigned: &Set<VarId>) -> Option<String> {
    let parts = parts_of(machine, &[rule.condition()?], Through::LetsAndLatches);
    parts.iter().find_map(|part| match part.kind {
        ExprKind::Var(var) if !assigned.contains(&var) && !machine.vars[var].is_public => {
            let var = &machine.vars[var];
            Some(format!(
                "nothing assigns `{}`, so it is always {}",
                var.decl.name,
                machine.types.show(var.initial)
            ))
        }
        _ => None,
    })
}

fn impossible(warning: Diagnostic, by_assumption: bool) -> Diagnostic {
    let label = match by_assumption {
        true => "an `assume` rules this condition out",
        false => "no values make this condition true",
    };
    warning
        .label(label)
        .help("mend the condition, or remove the rule")
}
