//! The checks on bosses of real size: each planted bug is found, and nothing else is said.

use fsm_dsl::compile::{compile_text, compile_text_without_checks};
use fsm_dsl::diagnostic::{Code, Diagnostic};
use fsm_random::boss::{Boss, Bug};

use crate::claims::seeds;
use crate::support::{program_of, replay, shown};

/// Spreads the seeds over 30 to 120 states.
fn states(seed: u64) -> usize {
    30 + (seed * 37 % 91) as usize
}

/// The finding that a bug must draw, and whether that says *can*, and so needs a script.
fn expected(bug: Bug) -> (Code, bool) {
    match bug {
        Bug::Flicker => (Code::Flicker, true),
        Bug::Oscillation => (Code::Oscillation, true),
        Bug::Orphan | Bug::BehindCounter => (Code::Unreachable, false),
        Bug::DeadRule | Bug::DeadArm => (Code::DeadRule, false),
        Bug::DeadEnd | Bug::DeadEndUntilDeath => (Code::DeadEnd, false),
        Bug::Backward => (Code::Backward, true),
        Bug::Gap => (Code::Gap, true),
        Bug::FalseNever | Bug::FalseCanReach => (Code::Assertion, true),
    }
}

/// `arguments` are those with which fsm-random's example `boss` prints it.
fn assert_silent(boss: &Boss, arguments: &str) {
    let compilation = compile_text("boss.fsm", &boss.text);
    let is_silent = compilation.diagnostics.is_empty();
    assert!(is_silent, "boss {arguments}:\n{}", shown(&compilation));
}

fn assert_found(boss: &Boss, bug: Bug, arguments: &str) {
    let compilation = compile_text("boss.fsm", &boss.text);
    let (findings, (code, needs_script)) = (&compilation.diagnostics, expected(bug));
    let report = format!("boss {arguments}:\n{}", shown(&compilation));
    assert!(
        findings.iter().any(|it| it.code == code),
        "missed in {report}"
    );
    let is_about_the_bug = |finding: &Diagnostic| {
        let is_its_rule = bug == Bug::BehindCounter && finding.code == Code::DeadRule;
        (finding.code == code || is_its_rule)
            && boss.is_planted_at(finding.primary.span.range().start)
    };
    assert!(findings.iter().all(is_about_the_bug), "more in {report}");
    for finding in findings {
        if needs_script || finding.evidence.is_some() {
            replay(&compilation, finding, &mut |_, _| {});
        }
    }
}

fn plant_and_mend(bug: Bug) {
    for round in seeds(1, 25) {
        let seed = round * Bug::ALL.len() as u64 + bug as u64;
        let states = states(seed);
        let arguments = format!("{seed} {states} {bug:?}");
        assert_found(&Boss::with_bug(seed, states, bug), bug, &arguments);
        assert_silent(&Boss::mended(seed, states, bug), &(arguments + " mended"));
    }
}

#[test]
fn a_clean_boss_draws_nothing() {
    for seed in seeds(3, 100) {
        let states = states(seed);
        assert_silent(&Boss::clean(seed, states), &format!("{seed} {states}"));
    }
}

#[test]
fn a_boss_has_as_many_states_as_it_is_asked_for() {
    for seed in 0..10 {
        let text = Boss::clean(seed, states(seed)).text;
        let compilation = compile_text_without_checks("boss.fsm", &text);
        let nodes = program_of(&compilation).unwrap().machine.nodes.iter();
        assert_eq!(nodes.filter(|it| it.is_shown()).count(), states(seed));
    }
}

#[test]
fn a_script_gets_past_a_rare_pick_and_a_rising_meter() {
    for (seed, bug) in [(72, Bug::Flicker), (202, Bug::FalseNever)] {
        let states = states(seed);
        let boss = Boss::with_bug(seed, states, bug);
        assert_found(&boss, bug, &format!("{seed} {states} {bug:?}"));
    }
}

macro_rules! planted {
    ($($test:ident: $bug:ident,)+) => {$(
        #[test]
        fn $test() {
            plant_and_mend(Bug::$bug);
        }
    )+};
}

planted! {
    a_flicker_is_found: Flicker,
    an_oscillation_is_found: Oscillation,
    a_state_without_a_rule_to_it_is_found: Orphan,
    a_state_behind_a_counter_is_found: BehindCounter,
    a_dead_rule_is_found: DeadRule,
    a_dead_arm_is_found: DeadArm,
    a_dead_end_is_found: DeadEnd,
    a_state_that_only_death_leaves_is_found: DeadEndUntilDeath,
    a_step_back_is_found: Backward,
    a_gap_is_found: Gap,
    a_false_never_is_found: FalseNever,
    a_false_can_reach_is_found: FalseCanReach,
}
