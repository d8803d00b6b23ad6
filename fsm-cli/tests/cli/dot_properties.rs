//! What holds for the diagram of any machine, under any options.

use std::collections::HashMap;

use fsm_dsl::compile::{Compilation, compile_text_without_checks};
use fsm_dsl::diagram::{End, Options, Subject, describe};
use fsm_dsl::dot;
use fsm_dsl::model::{Machine, NodeId, Rule, Step, Target, TargetKind};
use fsm_random::{RandomMachine, Shape};

/// Calls `check` for random machines, with no options, with each, and with all at once.
pub fn for_random_diagrams(mut check: impl FnMut(&Machine, &Compilation, &Options, &str)) {
    let mut drawn = 0;
    for seed in 0..fsm_random::sample_size(40, 200) {
        let states = 4 + seed as usize % 40 / 2;
        let text = RandomMachine::new(
            seed,
            Shape {
                states,
                ..Shape::FULL
            },
        )
        .text();
        let compilation = compile_text_without_checks("random.fsm", &text);
        // Some seeds give a machine with errors.
        let Some((_, program)) = compilation.root_programs().last() else {
            continue;
        };
        let (machine, mut rng) = (&program.machine, fastrand::Rng::with_seed(seed));
        let nodes = machine.nodes.indices().skip(1);
        let nodes = Vec::from_iter(nodes.filter(|&it| machine.nodes[it].step.is_none()));
        let all = Options {
            depth: Some(rng.usize(1..3)),
            focus: rng.choice(&nodes).copied(),
            blocks: false,
            folded: nodes.iter().copied().filter(|_| rng.u8(..4) == 0).collect(),
        };
        let none = Options::default;
        for options in [
            none(),
            Options {
                depth: all.depth,
                ..none()
            },
            Options {
                focus: all.focus,
                ..none()
            },
            Options {
                blocks: false,
                ..none()
            },
            Options {
                folded: all.folded.clone(),
                ..none()
            },
            all,
        ] {
            check(
                machine,
                &compilation,
                &options,
                &format!("seed {seed}, {options:?}"),
            );
        }
        drawn += 1;
    }
    assert!(drawn >= 20, "only {drawn} were drawn");
}

#[test]
fn every_rule_arm_and_wait_is_drawn_once_unless_it_is_hidden() {
    let (mut crossings, mut hidden) = (0, 0);
    for_random_diagrams(|machine, compilation, options, case| {
        let dot = dot::print(&describe(machine, compilation, options));
        let counts = count_ids(&dot);
        let count = |id: &str| counts.get(id).copied().unwrap_or(0);
        assert!(counts.values().all(|&it| it == 1), "{case}: {counts:?}");
        let focus = options.focus.unwrap_or(NodeId::ROOT);
        let is_near = |node| machine.contains(focus, node) || machine.contains(node, focus);
        let cover = |node| cover(machine, options, node);
        let assert_drawn = |subject: Subject, target: Option<&Target>| {
            assert_eq!(count(&subject.id()), 1, "{case}: {subject:?}");
            let Some(target) = target else { return };
            target.walk(&mut |it| {
                for arm in it.arms() {
                    let id = subject.id_of_odds(machine, arm.span);
                    let leaves = state_of(&arm.target)
                        .is_some_and(|to| cover(to) == to && machine.contains(focus, to));
                    let is_whole = hides_nothing(options);
                    assert!(count(&id) == 1 || !(is_whole || leaves), "{case}: {id}");
                }
            });
        };

        for (id, rule) in machine.rules.iter_enumerated() {
            if !is_written(machine, rule) {
                continue;
            }
            let subject = Subject::of_rule(machine, id);
            let (from, to) = (cover(rule.node), rule.target.as_ref().and_then(state_of));
            let is_open = from == rule.node && is_near(from);
            let crosses =
                to.is_some_and(|to| cover(to) != from && (is_near(from) || is_near(cover(to))));
            crossings += usize::from(crosses && !is_open);
            if is_open || crosses {
                assert_drawn(subject, rule.target.as_ref());
            } else if from != rule.node && (rule.target.is_none() || rule.goes_onward()) {
                hidden += 1;
                assert_eq!(count(&subject.id()), 0, "{case}: {subject:?}");
            }
        }
        for (id, choice) in machine.choices.iter_enumerated() {
            for (position, arm) in choice.arms.iter().enumerate() {
                if hides_nothing(options) {
                    assert_drawn(Subject::Arm(id, position), Some(&arm.target));
                }
            }
        }
        for (id, node) in machine.nodes.iter_enumerated() {
            let class = format!("[class=\"{}", End::Node(id).id());
            let has = |rest: &str| dot.contains(&format!("{class}{rest}\""));
            let marks = ["", " foldable", " foldable folded"].map(has);
            if cover(id) != id || node.step.is_some() {
                assert_eq!(marks, [false; 3], "{case}: {class}");
            } else if is_near(id) && id != NodeId::ROOT {
                let is_folded = node.children.first().map(|&child| cover(child) == id);
                let expected = [None, Some(false), Some(true)].map(|it| it == is_folded);
                assert_eq!(marks, expected, "{case}: {class}");
            }
        }
    });
    assert!(crossings > 100 && hidden > 100, "{crossings}, {hidden}");
}

/// How often each id is a line in a box or the words on an arrow.
fn count_ids(dot: &str) -> HashMap<&str, usize> {
    let rows =
        (dot.split(" id=\"").skip(1)).filter_map(|it| it.split('"').next()?.strip_suffix("-0"));
    let has_words = |line: &&str| line.contains("label=<") && !line.contains(" shape=");
    let arrows = (dot.lines().filter(has_words))
        .filter_map(|it| it.split_once(" class=\"")?.1.split('"').next());
    let mut counts = HashMap::new();
    for id in rows.chain(arrows) {
        *counts.entry(id).or_default() += 1;
    }
    counts
}

fn hides_nothing(options: &Options) -> bool {
    options.depth.is_none() && options.focus.is_none() && options.folded.is_empty()
}

/// The outermost node around this one whose inside is not drawn, or else the node itself.
fn cover(machine: &Machine, options: &Options, node: NodeId) -> NodeId {
    let focus = options.focus.unwrap_or(NodeId::ROOT);
    let is_level =
        |&it: &NodeId| machine.nodes[it].is_state() && machine.strictly_contains(focus, it);
    let is_closed = |&it: &NodeId| {
        options.folded.contains(&it)
            || options.depth == Some(machine.lineage(it).filter(is_level).count())
            || !(machine.contains(focus, it) || machine.contains(it, focus))
    };
    machine
        .lineage(node)
        .filter(is_closed)
        .last()
        .unwrap_or(node)
}

/// Whether a rule stands in the text, and is not one that a sequence adds.
fn is_written(machine: &Machine, rule: &Rule) -> bool {
    machine.nodes[rule.node].step != Some(Step::Leave)
        || rule.target.as_ref().is_some_and(|it| {
            !rule.goes_onward() && state_of(it).is_none_or(|to| machine.nodes[to].step.is_none())
        })
}

fn state_of(target: &Target) -> Option<NodeId> {
    match target.kind {
        TargetKind::State(to) => Some(to.state),
        _ => None,
    }
}
