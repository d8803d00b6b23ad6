//! `dead_rule`: rules that never fire, and waits that never end.

use super::analysis::Analysis;
use crate::copies::{by_text, find};
use crate::findings::{Findings, MAX_LISTED};
use crate::logic::{Budgeted, Dd};
use crate::reading::{Through, is_unwritten, parts_of};
use crate::step::{Moment, soonest};
use fsm_dsl_ir::diagnostic::{Code, Diagnostic};
use fsm_dsl_ir::model::{Expr, ExprKind, Machine, NodeId, Origin, Rule, RuleId, Step, VarId};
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
    let (seen, machine, findings) = (&analysis.step.seen, analysis.machine, analysis.findings);
    let is_tried = |id: RuleId| {
        let is_impossible = |condition| analysis.is_impossible(machine.rules[id].node, condition);
        Ok(!is_impossible(seen.fired[id])? || !is_impossible(seen.held[id])?)
    };
    let is_reached = |id: RuleId| Ok(!analysis.is_unreachable(machine.rules[id].node)?);
    let rules = machine.rules.iter_enumerated();
    let written = rules.filter(|(_, rule)| !is_unwritten(machine, rule));
    for copies in by_text(written.map(|(id, rule)| (rule.head, id))) {
        let is_allowed = |&id: &RuleId| machine.rules[id].origin.allowed.contains(&Code::DeadRule);
        let has_happened = |&id: &RuleId| {
            [seen.fired[id], seen.held[id]]
                .iter()
                .any(|&it| analysis.explored.has_met(it))
        };
        if copies.iter().any(is_allowed)
            || copies.iter().any(has_happened)
            || find(&copies, is_tried)?.is_some()
        {
            continue;
        }
        let Some(id) = find(&copies, is_reached)? else {
            continue;
        };
        let (rule, cause) = (&machine.rules[id], find_cause(analysis, id)?);
        if !findings.is_inherited(&rule.origin, rule.span)
            || is_the_bases_fault(findings, rule, &cause)
        {
            let mut warning = explain(analysis.step.program, id, &cause);
            if matches!(cause, Cause::Untimely) {
                let assigned = &analysis.step.storage.assigned;
                warning.notes.extend(constant_var(machine, rule, assigned));
            }
            findings.add(&rule.origin, warning);
        }
    }
    Ok(())
}

/// If a condition can never be true: whether that is only for an `assume`.
pub fn why_impossible(analysis: &Analysis, condition: &Expr) -> Budgeted<Option<bool>> {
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
    let slots = analysis
        .proof_against(rule.node, seen.fired[id])?
        .unwrap_or_default();
    let applies = would_fire(analysis, id)?;
    let applies = logic.and(applies, analysis.slice_of(&slots, &[applies])?.possible)?;
    let (mut winners, mut unexplained) = (Vec::new(), applies);
    for other in rivals(program, id) {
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

/// The rules that keep this one from firing if they do.
fn rivals(program: &Program, id: RuleId) -> Vec<RuleId> {
    let (machine, rule) = (&program.machine, &program.machine.rules[id]);
    let mut lineage: Vec<_> = machine.lineage(rule.node).collect();
    lineage.reverse();
    let rules_of = |node: NodeId| machine.nodes[node].rules.iter().copied();
    let earlier = lineage.into_iter().flat_map(rules_of);
    let mut rivals = Vec::from_iter(earlier.take_while(|&other| other != id));
    rivals
        .retain(|&other| machine.rules[other].target.is_some() && !machine.rules[other].is_default);
    if rule.is_default {
        let inside = machine.subtree(rule.node).flat_map(rules_of);
        rivals.extend(inside.filter(|&other| {
            let rival = &machine.rules[other];
            program.rules[other].occasion == program.rules[id].occasion
                && !(rival.is_default && rival.node == rule.node && other >= id)
        }));
    }
    rivals
}

/// The steps in which a rule would fire if it came first. This only serves to word the message.
fn would_fire(analysis: &Analysis, id: RuleId) -> Budgeted<Dd> {
    let (step, rule) = (analysis.step, &analysis.step.program.rules[id]);
    let (moment, kind) = match rule.occasion {
        Occasion::Tick => (Moment::Sensed, step.kinds.tick),
        Occasion::Event(event) => (Moment::Before, step.kinds.send(event)),
        Occasion::AnimEnd(Some(clip)) => (Moment::Before, step.kinds.anim_end(clip)),
        Occasion::AnimEnd(None) => return Ok(Dd::FALSE),
        Occasion::Done(node) => {
            let rules = analysis.machine.nodes[node].rules.iter();
            let alike = rules.filter(|&&other| step.program.rules[other].occasion == rule.occasion);
            let is_offered = analysis
                .logic
                .any(alike.map(|&other| step.seen.fired[other]))?;
            return analysis
                .logic
                .and(is_offered, step.eval_lowered(Moment::Before, &rule.guard)?);
        }
    };
    let is_active = program::Expr::In(analysis.machine.rules[id].node);
    let applies = program::Expr::all([is_active, rule.guard.clone(), rule.due.clone()]);
    analysis
        .logic
        .and(kind, step.eval_lowered(moment, &applies)?)
}

/// Whether an inherited rule would be dead in any heir that leaves it and its rivals alone.
fn is_the_bases_fault(findings: &Findings, rule: &Rule, cause: &Cause) -> bool {
    let (machine, mut rules) = (findings.machine, vec![rule]);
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
    let is_the_bases = |origin: &Origin, span| {
        origin.inherited_from == rule.origin.inherited_from && findings.is_inherited(origin, span)
    };
    let conditions: Vec<_> = rules.iter().filter_map(|rule| rule.condition()).collect();
    let is_fixed = |part: &&Expr| match part.kind {
        ExprKind::Let(named) => {
            let named = &machine.lets[named];
            named.owner == NodeId::ROOT && is_the_bases(&named.decl.origin, named.span)
        }
        ExprKind::Const(_) | ExprKind::Input(_) | ExprKind::Ask(..) | ExprKind::Payload(..) => true,
        _ => !part.operands().is_empty(),
    };
    let is_literal = |wait: &Expr| matches!(wait.kind, ExprKind::Const(_));
    let is_plain = |rule: &Rule| rule.wait().is_none_or(|wait| wait.exprs().all(is_literal));
    machine.assumptions.is_empty()
        && rules
            .iter()
            .all(|rule| is_the_bases(&rule.origin, rule.span) && is_plain(rule))
        && parts_of(machine, &conditions, Through::Lets)
            .iter()
            .all(is_fixed)
}

fn explain(program: &Program, id: RuleId, cause: &Cause) -> Diagnostic {
    let (machine, rule) = (&program.machine, &program.machine.rules[id]);
    let (state, step) = (
        machine.name_of(machine.shown_as(rule.node)),
        machine.nodes[rule.node].step,
    );
    let title = match step {
        Some(Step::Wait) => "the sequence never gets past this wait",
        Some(_) => "this step never runs",
        None => "this rule can never fire",
    };
    let dead = |span: Span| Diagnostic::new(Code::DeadRule, span, title);
    let is_for_done = matches!(program.rules[id].occasion, Occasion::Done(_));
    match cause {
        _ if step == Some(Step::Leave) => dead(rule.head)
            .label(format!("an event that is raised before it always interrupts `{state}`"))
            .help("remove the step, or the `raise`"),
        Cause::Untimely if step.is_some() => dead(rule.head)
            .label(format!("it is never over while the enemy is in `{state}`"))
            .help("change the wait or what it depends on, or remove the steps from here on"),
        Cause::Untimely if is_for_done && rule.guard.is_none() => dead(rule.head)
            .label(format!("`{state}` is never done"))
            .help(match machine.nodes[rule.node].sequence {
                Some(_) => "let its sequence run to the end, or remove the rule",
                None => "lead it to a `final` state inside it, or remove the rule",
            }),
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
            let heads = Set::from_iter(winners.iter().map(|&winner| machine.rules[winner].head));
            for &head in heads.iter().take(MAX_LISTED) {
                warning = warning.related(head, "this one wins");
            }
            warning.help(match rule.wait() {
                Some(_) => "narrow the other, so that the state lasts until this is due".to_owned(),
                None if step.is_some() => "the rules of a state, and of those around it, interrupt its sequence: narrow the other".to_owned(),
                None if rule.is_default => "a `default on` gives way to the other rules for its event: narrow them, or remove it".to_owned(),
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

pub fn impossible(warning: Diagnostic, by_assumption: bool) -> Diagnostic {
    let label = match by_assumption {
        true => "an `assume` rules this condition out",
        false => "no values make this condition true",
    };
    warning
        .label(label)
        .help("mend the condition, or remove the rule")
}
