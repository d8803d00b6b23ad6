//! No random run does what the checks call impossible, and every script does what they claim.

use std::collections::{BTreeMap, BTreeSet};

use fsm_dsl::compile::compile_text_without_checks;
use fsm_dsl::diagnostic::{Code, Diagnostic};
use fsm_dsl::interpret::{Happening, Player};
use fsm_dsl::model::{
    Claim, Command, CommandKind, DEFAULT_TICK, Given, NodeId, Rule, Supplied, Trigger, Value,
};
use fsm_dsl::program::Note;
use fsm_random::{RandomMachine, Shape};

use crate::claims::{Checked, seeds};
use crate::support::{fixed, is_one_way, replay, script, shown};

/// A twentieth of the real budget keeps the test quick, and tests what is said when work runs out.
const BUDGET: u64 = 50_000;

#[test]
fn findings_on_random_machines_are_true() {
    findings_are_true(Shape::FULL);
}

#[test]
fn findings_on_random_machines_with_queries_are_true() {
    findings_are_true(Shape::ASKING);
}

fn findings_are_true(shape: Shape) {
    let (mut machines, mut counts) = (0, BTreeMap::<Code, usize>::new());
    let seeds = seeds(130, 660);
    let tried = seeds.clone().count();
    for seed in seeds {
        let random = RandomMachine::new(
            seed,
            Shape {
                arithmetic: seed % 2 == 0,
                ..shape
            },
        );
        let Some(checked) = Checked::new(seed, random.text(), BUDGET, &|_| true) else {
            continue;
        };
        machines += 1;
        let script = random.script(seed, 60);
        run(&checked, &mut Player::new(checked.program(), seed), &script);
        hold_to_their_claims(&checked, &script);
        for finding in &checked.compilation.diagnostics {
            *counts.entry(finding.code).or_default() += 1;
        }
    }
    println!("{machines} machines: {counts:?}");
    assert!(machines >= tried * 7 / 10);
    for code in [
        Code::Unreachable,
        Code::DeadRule,
        Code::DeadEnd,
        Code::Assertion,
        Code::Oscillation,
    ] {
        assert!(
            counts[&code] >= tried / 33,
            "too few machines test `{}`",
            code.name()
        );
    }
}

/// Each script shows what its finding says, and each fix compiles. From a point of no return,
/// `afterwards` is played.
pub fn hold_to_their_claims(checked: &Checked, afterwards: &str) {
    for finding in &checked.compilation.diagnostics {
        if finding.evidence.is_some() {
            hold_to_its_claim(checked, finding, afterwards);
        }
        if let Some(text) = fixed(&checked.text, finding) {
            let mended = compile_text_without_checks("fixed.fsm", &text);
            assert!(
                !mended.has_errors(),
                "{}\n{}",
                checked.describe(),
                shown(&mended)
            );
        }
    }
}

/// Plays a script, checks each step against what was proved, and gives the states entered.
pub fn run(checked: &Checked, player: &mut Player, text: &str) -> BTreeSet<NodeId> {
    let (program, machine) = (checked.program(), &checked.program().machine);
    let (unreachable, dead_ends) = (checked.states(Code::Unreachable), checked.dead_ends());
    let (dead_rules, mut entered) = (checked.dead_rules(), BTreeSet::new());
    let may_go_back = checked.has(Code::Backward) || checked.has(Code::Unproved);
    let proved = machine
        .assertions
        .iter()
        .filter(|assertion| checked.is_proved(assertion));
    let proved: Vec<_> = proved.map(|assertion| &assertion.claim).collect();

    for command in &script(&checked.compilation, text).commands {
        let is_in = |player: &Player, state: NodeId| player.instance.is_in(program, state);
        let stuck: Vec<_> = dead_ends
            .iter()
            .filter(|&&state| is_in(player, state))
            .collect();
        let mut observe = |happening: Happening| {
            let is_allowed = match happening {
                Happening::Entered(state) => {
                    let is_first = entered.insert(state);
                    !unreachable.contains(&state)
                        && (is_first || may_go_back || !is_one_way(machine, state))
                }
                Happening::Noted(Note::Fired(rule) | Note::Held(rule)) => {
                    !dead_rules.contains(&rule) && !unreachable.contains(&machine.rules[rule].node)
                }
                Happening::Noted(Note::Took(arm)) => checked
                    .finding_at(Code::DeadRule, program.arms[arm].span)
                    .is_none(),
                _ => true,
            };
            assert!(
                is_allowed,
                "{happening:?} in\n{text}\n{}",
                checked.describe()
            );
        };
        player.run(command, &mut observe).unwrap();
        assert!(
            stuck.iter().all(|&&state| is_in(player, state)),
            "a dead end is left in\n{text}\n{}",
            checked.describe()
        );
        assert!(
            unreachable.iter().all(|&step| !is_in(player, step)),
            "an unreachable step is active in\n{text}\n{}",
            checked.describe()
        );
        for claim in &proved {
            if let (Claim::Never(expr), true) = (claim, command.kind.is_step()) {
                assert!(
                    !player.evaluate(expr).is_true(),
                    "a proof is broken by\n{text}\n{}",
                    checked.describe()
                );
            }
        }
    }
    entered
}

fn hold_to_its_claim(checked: &Checked, finding: &Diagnostic, afterwards: &str) {
    let (program, machine) = (checked.program(), &checked.program().machine);
    let (mut last_span, mut fired, mut entered, mut again) =
        (None, Vec::new(), BTreeSet::new(), Vec::new());
    let mut player = replay(&checked.compilation, finding, &mut |command, happening| {
        if last_span.replace(command.span) != Some(command.span) {
            fired.clear();
        }
        match happening {
            Happening::Noted(Note::Fired(rule)) => fired.push(&machine.rules[rule]),
            Happening::Entered(state) if !entered.insert(state) && is_one_way(machine, state) => {
                again.extend(fired.last().map(|rule| rule.span));
            }
            _ => {}
        }
    });
    let place = finding.primary.span;
    let is_true = match finding.code {
        Code::Backward => again.contains(&place),
        Code::Assertion => match &machine
            .assertions
            .iter()
            .find(|each| each.span == place)
            .unwrap()
            .claim
        {
            Claim::Never(expr) => player.evaluate(expr).is_true(),
            Claim::CanReach(state) => {
                !player.instance.is_done(program)
                    && !player.instance.is_in(program, *state)
                    && !run(checked, &mut player, afterwards).contains(state)
            }
        },
        Code::Oscillation | Code::Flicker => keeps_moving(checked, finding, player),
        Code::Gap => {
            let is_split = |rule: &&Rule| rule.span.contains(place);
            let sent = script(&checked.compilation, finding.evidence.as_ref().unwrap()).commands;
            let last = sent.iter().rfind(|command| command.kind.is_step()).unwrap();
            matches!(last.kind, CommandKind::Send(_))
                && !(last_span.map(|span| span.start) == Some(last.span.start)
                    && fired.iter().any(is_split))
        }
        code => panic!("`{}` shows no script", code.name()),
    };
    assert!(
        is_true,
        "`{}` is false in {}",
        finding.title,
        checked.describe()
    );
}

/// Whether the script's last inputs, or its last two in turn, go on changing the states.
fn keeps_moving(checked: &Checked, finding: &Diagnostic, player: Player) -> bool {
    let commands = script(&checked.compilation, finding.evidence.as_ref().unwrap()).commands;
    let mut rounds = Vec::new();
    if finding.code == Code::Flicker {
        let sets = commands
            .iter()
            .rev()
            .filter_map(|command| match &command.kind {
                CommandKind::Set(values) => Some(values),
                _ => None,
            });
        let sets: Vec<_> = sets.take(2).collect();
        let [latest] = &sets[0][..] else {
            return false;
        };
        let (supplied, last) = as_float(latest).unwrap();
        let is_same = |given: &&Given| as_float(given).is_some_and(|it| it.0 == supplied);
        let earlier = sets[1].iter().find(is_same).unwrap();
        if (last - as_float(earlier).unwrap().1).abs() > 0.021 + last.abs() * 1e-4 {
            return false;
        }
        rounds = vec![earlier, latest];
    }
    // A wait of `dt` that the script's last tick began runs out only in another such tick.
    // A round that passes a pick may rest for many ticks on its way.
    [0, DEFAULT_TICK].into_iter().any(|dt| {
        let (mut player, mut last_change) = (player.clone(), 0);
        for tick in 0..300 {
            let (before, mut entries) = (player.instance.cursors.clone(), 0);
            if let Some(given) = rounds.get(tick % 2) {
                player.give(given);
            }
            let dt = if tick == 0 { dt } else { 0 };
            let command = Command {
                kind: CommandKind::Tick { dt, count: 1 },
                span: commands[0].span,
            };
            let (mut is_on_done, mut is_undone) = (false, false);
            let mut count = |happening: Happening| match happening {
                Happening::Entered(_) => entries += 1,
                Happening::Noted(Note::Fired(rule)) => {
                    let rule = &checked.program().machine.rules[rule];
                    entries += u32::from(rule.goes_onward());
                    is_on_done = matches!(rule.trigger, Trigger::Done);
                }
                Happening::Noted(Note::Arrived(_)) => is_undone |= is_on_done,
                _ => {}
            };
            player.run(&command, &mut count).unwrap();
            if player.instance.cursors != before || is_undone || entries >= fsm_core::MOST_MOMENTS {
                last_change = tick;
            }
        }
        last_change >= 200
    })
}

/// What a part of a `set` is for and its value, if that is one `f32` for an input or a query.
fn as_float(given: &Given) -> Option<(Supplied, f32)> {
    match *given {
        Given::Input(input, Value::Float(value)) => Some((Supplied::Input(input), value)),
        Given::Answers(query, None, ref answers) => match answers[..] {
            [Value::Float(value)] => Some((Supplied::Answer(query), value)),
            _ => None,
        },
        _ => None,
    }
}
