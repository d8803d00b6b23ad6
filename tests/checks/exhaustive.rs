//! On small machines, the checks find just what trying everything finds.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use fsm_dsl::diagnostic::Code;
use fsm_dsl::limits::CHECK_WORK;
use fsm_dsl::model::{Claim, CommandKind, NodeId, RuleId, Step};
use fsm_dsl::program::Program;
use fsm_dsl::source::Span;
use fsm_random::{RandomMachine, Shape};

use crate::claims::{Checked, seeds};
use crate::graph::{Graph, Stimuli};
use crate::soundness::hold_to_their_claims;
use crate::support::script;
use crate::thresholds;

/// Machines with more different steps than this take too long to search.
const MAX_STEPS: usize = 150;

#[test]
fn findings_on_small_machines_equal_those_of_a_full_search() {
    let shape = |seed| Shape {
        sugar: seed >= 100,
        ..Shape::SMALL
    };
    let text_of = |seed| RandomMachine::new(seed, shape(seed)).text();
    let seeds = seeds(200, 500);
    let tried = seeds.clone().count() / 2;
    let counts = compare_all(seeds, &text_of, &|_, _| {});
    assert!(counts[&Code::DeadRule] > tried / 4 && counts[&Code::Oscillation] > tried / 20);
}

#[test]
fn findings_on_thresholds_equal_those_of_a_full_search() {
    let seeds = seeds(60, 200);
    let tried = seeds.clone().count();
    let counts = compare_all(seeds, &thresholds::machine, &|checked, graph| {
        assert_eq!(
            checked.has(Code::Gap),
            graph.has_gap(),
            "gap, {}",
            checked.describe()
        );
    });
    assert!(
        [Code::Flicker, Code::Gap, Code::Backward]
            .iter()
            .all(|code| counts[code] >= tried / 40)
    );
}

/// Gives how many findings of each kind there were.
fn compare_all(
    seeds: Range<u64>,
    text_of: &dyn Fn(u64) -> String,
    compare_more: &dyn Fn(&Checked, &Graph),
) -> BTreeMap<Code, usize> {
    let (mut machines, mut counts) = (0, BTreeMap::new());
    let is_wanted = |program: &Program| {
        let machine = &program.machine;
        // A count may grow without end.
        machine.base.is_none()
            && machine.vars.iter().all(|var| !var.is_hidden)
            && Stimuli::of(&program.machine).count() <= MAX_STEPS
    };
    for checked in
        seeds.filter_map(|seed| Checked::new(seed, text_of(seed), CHECK_WORK, &is_wanted))
    {
        let Some(graph) = Graph::explore(checked.program()) else {
            continue;
        };
        machines += 1;
        assert!(!checked.has(Code::Unproved), "{}", checked.describe());
        compare_what_never_happens(&checked, &graph);
        compare_assertions(&checked, &graph);
        compare_cycles(&checked, &graph);
        compare_more(&checked, &graph);
        hold_to_their_claims(&checked, "");
        for finding in &checked.compilation.diagnostics {
            *counts.entry(finding.code).or_default() += 1;
        }
    }
    println!("{machines} machines: {counts:?}");
    counts
}

/// The places of which every copy is never seen, and some copy is to blame.
fn places<T: Copy>(
    things: impl Iterator<Item = (Span, T)>,
    is_seen: impl Fn(T) -> bool,
    is_to_blame: impl Fn(T) -> bool,
) -> BTreeSet<Span> {
    let (mut seen, mut blamed) = (BTreeSet::new(), BTreeSet::new());
    for (span, thing) in things {
        seen.extend(is_seen(thing).then_some(span));
        blamed.extend(is_to_blame(thing).then_some(span));
    }
    &blamed - &seen
}

fn compare_what_never_happens(checked: &Checked, graph: &Graph) {
    let machine = &checked.program().machine;
    let is_entered = |node: NodeId| {
        let state = machine
            .lineage(node)
            .find(|&node| machine.nodes[node].is_state());
        state.is_none_or(|state| graph.entered.contains(&state))
    };
    let nodes = machine.nodes.iter_enumerated();
    let states = nodes.filter(|(_, node)| node.is_shown());
    let states = states.map(|(id, node)| (node.decl.span, id));
    let reported = |code| {
        let spans = checked.findings(code).map(|found| found.primary.span);
        BTreeSet::from_iter(spans)
    };
    let compare = |code: Code, among: BTreeSet<Span>, expected: BTreeSet<Span>| {
        let found = &reported(code) & &among;
        assert_eq!(found, expected, "{}, {}", code.name(), checked.describe());
    };
    let names = BTreeSet::from_iter(states.clone().map(|state| state.0));
    let is_outermost = |node: NodeId| machine.nodes[node].parent.is_some_and(is_entered);
    let unreachable = places(states.clone(), is_entered, is_outermost);
    compare(Code::Unreachable, names.clone(), unreachable);

    let rules = machine.rules.iter_enumerated();
    let rules = rules.filter(|(_, rule)| machine.nodes[rule.node].step != Some(Step::Leave));
    let rules = rules.map(|(id, rule)| (rule.head, id));
    let is_reached = |rule: RuleId| is_entered(machine.rules[rule].node);
    let dead = places(rules.clone(), |it| graph.taken.contains(&it), is_reached);
    compare(Code::DeadRule, rules.map(|rule| rule.0).collect(), dead);

    let is_dead_end = |state| graph.is_dead_end(state) || is_rightly_idle(checked, graph, state);
    let dead_ends = places(states, |_| false, is_dead_end);
    compare(Code::DeadEnd, names, dead_ends);
    assert_eq!(
        checked.has(Code::Backward),
        graph.goes_back,
        "backward, {}",
        checked.describe()
    );
}

/// Whether a state is said to last until the machine ends, and does.
fn is_rightly_idle(checked: &Checked, graph: &Graph, state: NodeId) -> bool {
    let name = checked.program().machine.nodes[state].decl.span;
    let finding = checked.finding_at(Code::DeadEnd, name);
    finding.is_some_and(|it| it.title.contains("does nothing")) && graph.is_left_only_to_end(state)
}

fn compare_assertions(checked: &Checked, graph: &Graph) {
    let program = checked.program();
    for assertion in &program.machine.assertions {
        let fewest_steps = match &assertion.claim {
            Claim::Never(expr) => {
                let expr = program.expr(expr);
                graph.steps_to(&|at| {
                    graph.situations[at]
                        .instance
                        .evaluate(program, &expr, &[])
                        .is_true()
                })
            }
            Claim::CanReach(state) => {
                let hopeful = graph.leading_to(*state);
                graph
                    .steps_to(&|at| !hopeful[at] && !graph.situations[at].instance.is_done(program))
            }
        };
        let evidence = checked
            .finding_at(Code::Assertion, assertion.span)
            .map(|error| {
                let commands =
                    script(&checked.compilation, error.evidence.as_ref().unwrap()).commands;
                let steps = commands.iter().map(|command| match command.kind {
                    CommandKind::Tick { count, .. } => count as usize,
                    ref kind => kind.is_step().into(),
                });
                steps.sum()
            });
        // A script cannot choose how each pick falls, so with chance it may be longer.
        let cap =
            |steps: Option<usize>| steps.map(|steps| if program.uses_chance { 0 } else { steps });
        let text = checked.compilation.sources.text(assertion.span);
        assert_eq!(
            cap(evidence),
            cap(fewest_steps),
            "`{text}`, {}",
            checked.describe()
        );
    }
}

fn compare_cycles(checked: &Checked, graph: &Graph) {
    if checked.program().uses_chance || graph.goes_back {
        return;
    }
    let stimuli = &graph.stimuli;
    let oscillates = stimuli
        .inputs
        .iter()
        .any(|inputs| graph.never_rests([inputs, inputs]));
    assert_eq!(
        checked.has(Code::Oscillation),
        oscillates,
        "oscillation, {}",
        checked.describe()
    );
    if !oscillates {
        let flickers = stimuli
            .trembles()
            .iter()
            .any(|[one, other]| graph.never_rests([one, other]));
        assert_eq!(
            checked.has(Code::Flicker),
            flickers,
            "flicker, {}",
            checked.describe()
        );
    }
}
