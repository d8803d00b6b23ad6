//! `gap`: an event's rules that cover both sides of a value, but not the value.

use super::analysis::{Analysis, Answer, DETOURS, Question};
use super::doubt::Doubt;
use crate::logic::{Budgeted, Dd, Variable, VariableKind};
use crate::reading::{Through, as_ordering, parts_of};

use crate::step::{Moment, Slot};
use fsm_dsl_ir::diagnostic::{Code, Diagnostic};
use fsm_dsl_ir::model::{Comparison, EventId, Expr, ExprKind, NodeId, Op, RuleId, Type, Value};
use fsm_dsl_ir::program::{self, Occasion};
use fsm_dsl_ir::sort::sort_by_key;
use fsm_dsl_ir::sorted::{Map, Set};
use fsm_dsl_ir::source::Span;

/// The keys `first..beyond` of a variable, which stand for one value.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Point {
    variable: Variable,
    first: u64,
    beyond: u64,
}

/// A comparison that stops just short of a point.
#[derive(Clone, Copy)]
struct Edge<'a> {
    rule: RuleId,
    comparison: &'a Expr,
    /// The steps in which the point is where it stops.
    is_at: Dd,
}

pub fn check(analysis: &Analysis) -> Budgeted<()> {
    let machine = analysis.machine;
    let mut by_event: Map<EventId, Map<NodeId, Vec<RuleId>>> = Map::default();
    for (id, rule) in machine.rules.iter_enumerated() {
        if let Occasion::Event(event) = analysis.step.program.rules[id].occasion {
            by_event
                .get_or_default(event)
                .get_or_default(rule.node)
                .push(id);
        }
    }
    let mut reported = Set::default();
    for &(event, ref by_node) in by_event.iter() {
        let mut edges: Map<(NodeId, Point), Vec<Edge>> = Map::default();
        for &(node, ref rules) in by_node.iter() {
            for &rule in rules {
                for (point, edge) in find_edges(analysis, rule)? {
                    edges.get_or_default((node, point)).push(edge);
                }
            }
        }
        for &((node, point), _) in edges.iter() {
            let mut around = Vec::new();
            for node in machine.lineage(node) {
                if let Some(edges) = edges.get(&(node, point)) {
                    around.extend_from_slice(edges);
                }
            }
            let mut edges = around;
            sort_by_key(&mut edges, |edge| edge.comparison.span);
            edges.dedup_by_key(|edge| edge.comparison.span);
            if edges.len() < 2
                || edges
                    .iter()
                    .any(|edge| reported.contains(&edge.comparison.span))
            {
                continue;
            }
            let mut rules = Vec::new();
            for outer in machine.lineage(node).skip(1) {
                rules.extend_from_slice(by_node.get(&outer).map_or(&[], Vec::as_slice));
            }
            let up_to_last = by_node.up_to(&machine.nodes[node].last);
            for (_, inner) in &up_to_last[up_to_last.partition_point(|entry| entry.0 < node)..] {
                rules.extend_from_slice(inner);
            }
            let suspect = Suspect {
                event,
                node,
                point,
                edges,
                rules,
            };
            reported.extend(suspect.examine(analysis)?);
        }
    }
    Ok(())
}

fn find_edges<'a>(analysis: &Analysis<'a>, rule: RuleId) -> Budgeted<Vec<(Point, Edge<'a>)>> {
    let (logic, step, machine) = (analysis.logic, analysis.step, analysis.machine);
    let guard = Vec::from_iter(&machine.rules[rule].guard);
    let mut edges = Vec::new();
    for comparison in parts_of(machine, &guard, Through::Lets) {
        let (ExprKind::Compare(operator, _), Some((is_less, sides))) =
            (&comparison.kind, as_ordering(comparison))
        else {
            continue;
        };
        let [left, mut right] = sides.each_ref().map(|side| step.program.expr(side));
        if operator.holds(0, 0) && sides[0].ty == Type::Int {
            // `hp <= -1` stops short of 0 just as `hp < 0` does.
            let nudge = program::Expr::Const(Value::Int(if is_less { 1 } else { -1 }));
            right = program::Expr::Apply(Op::AddInt, vec![right, nudge]);
        }
        let is_at = step.eval_lowered(
            Moment::Before,
            &program::Expr::compare(left, Comparison::Equal, right),
        )?;
        for pair in logic.cuts(&[is_at])?.windows(2) {
            let [(variable, first), (other, beyond)] = [pair[0], pair[1]];
            let is_var = |index: usize| matches!(step.storage.stored[index].slot, Slot::Var(_));
            if variable == other
                && (variable.is(VariableKind::Number) || step.slot_of(variable).is_some_and(is_var))
            {
                let is_at = logic.fix(is_at, variable, first)?;
                if is_at != Dd::FALSE {
                    edges.push((
                        Point {
                            variable,
                            first,
                            beyond,
                        },
                        Edge {
                            rule,
                            comparison,
                            is_at,
                        },
                    ));
                }
            }
        }
    }
    Ok(edges)
}

/// A point at which two comparisons stop.
struct Suspect<'a> {
    event: EventId,
    node: NodeId,
    point: Point,
    edges: Vec<Edge<'a>>,
    /// The event's rules in the node, around it and inside it.
    rules: Vec<RuleId>,
}

impl<'a> Suspect<'a> {
    /// Reports the gap if there is one, and gives the places of its comparisons.
    fn examine(&self, analysis: &Analysis<'a>) -> Budgeted<Vec<Span>> {
        let (logic, step) = (analysis.logic, analysis.step);
        let Point {
            variable,
            first,
            beyond,
        } = self.point;
        let is_sent = logic.and(
            step.kinds.send(self.event),
            step.is_in(Moment::Before, self.node)?,
        )?;
        let mut missed = logic.and(
            is_sent,
            logic.any(self.edges.iter().map(|edge| edge.is_at))?,
        )?;
        let mut sides = [Dd::FALSE; 2];
        for &rule in &self.rules {
            let fires = logic.and(step.seen.fired[rule], is_sent)?;
            let [below, at, above] =
                [first - 1, first, beyond].map(|key| logic.fix(fires, variable, key));
            let (below, at, above) = (below?, at?, above?);
            // A rule that fires on both sides as well is not what tells them apart.
            missed = logic.without(missed, logic.without(at, logic.and(below, above)?)?)?;
            if self.edges.iter().any(|edge| edge.rule == rule) {
                sides = [
                    logic.or(sides[0], logic.without(below, at)?)?,
                    logic.or(sides[1], logic.without(above, at)?)?,
                ];
            }
        }
        let is_at = logic.within(variable, first, beyond)?;
        let missed = logic.all([missed, sides[0], sides[1], is_at])?;
        let mut places = Vec::new();
        if missed == Dd::FALSE {
            return Ok(places);
        }
        let question = Question {
            nodes: &[self.node],
            goal: missed,
            detours: DETOURS,
        };
        let shown = analysis.cursors_around(question.nodes);
        let answer = analysis.ask(question, &mut |run, next| {
            let is_missed = run
                .key_in(next, variable)
                .is_some_and(|key| (first..beyond).contains(&key))
                && logic.restrict(missed, &|variable| run.key_in(next, variable))? == Dd::TRUE;
            let Some(mut after) = run.then(next)?.filter(|_| is_missed) else {
                return Ok(false);
            };
            let is_skipped = |edge: &&Edge| after.fired().all(|rule| rule != edge.rule);
            let skipped: Vec<_> = self.edges.iter().filter(is_skipped).collect();
            if skipped.len() < 2 {
                return Ok(false);
            }
            places.extend(skipped.iter().map(|edge| edge.comparison.span));
            after
                .resting_states(&shown)
                .into_iter()
                .for_each(|state| after.expect_in(state));
            let origins = skipped
                .iter()
                .map(|edge| &analysis.machine.rules[edge.rule].origin);
            if origins
                .clone()
                .all(|origin| !origin.allowed.contains(&Code::Gap))
            {
                let warning = self.explain(analysis, &skipped).evidence(after.script());
                analysis
                    .findings
                    .add(&analysis.machine.rules[skipped[0].rule].origin, warning);
            }
            Ok(true)
        });
        if let Answer::Open(Doubt::OutOfWork(slots)) = answer {
            analysis.cut_short(slots);
        }
        Ok(places)
    }

    fn explain(&self, analysis: &Analysis, edges: &[&Edge]) -> Diagnostic {
        let (findings, event) = (
            analysis.findings,
            &analysis.machine.events[self.event].decl.name,
        );
        let (first, second) = (edges[0].comparison, edges[1].comparison);
        let strict = [first, second]
            .into_iter()
            .find_map(|comparison| match &comparison.kind {
                ExprKind::Compare(operator, sides) if !operator.holds(0, 0) => {
                    Some((comparison.span, operator.symbol(), sides))
                }
                _ => None,
            });
        let warning = |title: String| {
            Diagnostic::new(Code::Gap, first.span, title)
                .label("this stops just short of it")
                .related(second.span, "and so does this")
                .note("at that one value the enemy will not react at all")
        };
        let Some((span, symbol, sides)) = strict else {
            return warning(format!(
                "the rules for `{event}` miss the one value between them"
            ))
            .help("move one of the limits by 1");
        };
        let [left, right] = sides.each_ref().map(|side| findings.text(side.span));
        let between = Span {
            start: sides[0].span.end,
            end: sides[1].span.start,
            ..span
        };
        let widened = findings
            .text(between)
            .replacen(symbol, &format!("{symbol}="), 1);
        warning(format!("the rules for `{event}` miss `{left} == {right}`"))
            .help(format!(
                "let one of them take the boundary, as in `{left} {symbol}= {right}`"
            ))
            .fix(format!("Write `{symbol}=`"), vec![(between, widened)])
    }
}
