//! What the checks prove holds when a tick has several moments.

use fastrand::Rng;
use fsm_dsl::compile_text;
use fsm_dsl::diagnostic::Code;
use fsm_dsl::interpret::Player;
use fsm_dsl::limits::CHECK_WORK;

use crate::claims::{Checked, seeds};
use crate::soundness::{hold_to_their_claims, run};
use crate::support::{replay, shown};

/// The names of a machine's findings, whose scripts must replay.
fn findings(members: &str) -> Vec<&'static str> {
    let compilation = compile_text("time.fsm", &format!("machine M {{\n{members}\n}}"));
    println!("{}", shown(&compilation));
    let found = compilation.diagnostics.iter();
    for finding in found.clone().filter(|it| it.evidence.is_some()) {
        replay(&compilation, finding, &mut |_, _| {});
    }
    found.map(|finding| finding.code.name()).collect()
}

#[test]
fn a_shorter_wait_fires_first_wherever_it_is_written() {
    let members = "var armed: bool
        assert never in(Fire) && !armed
        state Aim { after 500ms -> Fire  after 480ms { armed = true } }
        final state Fire {}";
    assert_eq!(findings(members), [""; 0]);
}

#[test]
fn a_wait_that_can_be_held_back_outruns_nothing() {
    let members = "input stunned: bool
        action hit()
        state Swing { after 400ms { hit() }  when stunned -> stay  after 300ms -> Rest }
        final state Rest {}";
    assert_eq!(findings(members), [""; 0]);
}

#[test]
fn a_state_can_come_and_go_between_two_polls() {
    let members = "var seen: bool
        assert never in(C) && !seen
        state A { after 10ms -> B }
        state B { when !seen { seen = true }  after 1ms -> C }
        final state C {}";
    assert_eq!(findings(members), ["assertion"]);
}

#[test]
fn an_assertion_is_not_judged_in_the_middle_of_a_tick() {
    let members = "var is_up: bool
        assert never in(Up) != is_up
        update { is_up = in(Up) }
        state Down { after 10ms -> Up }
        state Up { after 10ms -> Down }";
    assert_eq!(findings(members), [""; 0]);
}

#[test]
fn an_assumption_is_not_trusted_in_the_middle_of_a_tick() {
    let members = "assume !in(B)
        state A { after 1s -> B }
        state B { after 0s -> C }
        final state C {}";
    assert_eq!(findings(members), [""; 0]);
}

#[test]
fn zero_waits_that_end_are_no_oscillation() {
    let members = "var shots: i32
        action fire()
        every 0s { fire() }
        state Burst { after 0s if shots < 3 -> Burst { shots += 1 }  after 1s -> Rest }
        state Rest { after 1s -> Burst { shots = 0 } }";
    assert_eq!(findings(members), [""; 0]);
}

#[test]
fn many_waits_in_one_state_are_checked_in_full() {
    let blows = String::from_iter((1..=12).map(|at| format!("after {at}s {{ hit() }}\n")));
    let members = format!(
        "action hit()
        state Flurry {{ {blows} after 11.5s -> Rest }}
        state Rest {{ after 1s -> Flurry }}"
    );
    assert_eq!(findings(&members), ["dead_rule"]);
}

/// `Shout` begins only while `Fight` is active, so it is older than any visit to `Leave`.
fn shout(lasts: &str, extra: &str) -> Vec<&'static str> {
    findings(&format!(
        "input far: bool
        event calm
        assert never in(Shout) && in(Rest)
        region Body {{
            state Rest {{ when far -> Fight }}
            state Fight {{ on calm -> Leave }}
            state Leave {{ when !far for 1s -> Rest }}
        }}
        region Voice {{
            state Quiet {{ when in(Fight) -> Shout }}
            state Shout {{ {extra} after {lasts} -> Quiet }}
        }}"
    ))
}

#[test]
fn the_older_of_two_timers_runs_out_first() {
    assert_eq!(shout("1s", ""), [""; 0]);
    assert_eq!(shout("0.5s..1s", ""), [""; 0]);
    for (lasts, extra) in [
        ("1001ms", ""),
        ("1s", "pause while !far"),
        ("1s", "on calm -> Shout  after 0.5s -> Shout"),
        ("1s", "when !far -> stay"),
    ] {
        assert!(shout(lasts, extra).contains(&"assertion"), "{extra}");
    }
}

#[test]
fn a_cooldown_is_timed_by_the_duration_that_it_was_started_with() {
    let with_rest = |rest: &str| {
        findings(&format!(
            "event anger
            param rest: duration = 1s
            cooldown breath = rest
            assert never in(Angry) && in(Wind) && ready(breath)
            state Calm {{ on anger -> Angry }}
            #[allow(dead_end)]
            state Angry {{
                with rest = {rest}
                state Idle {{ on anger -> Wind }}
                state Wind {{ enter {{ start(breath) }}  after 2s -> Idle }}
            }}"
        ))
    };
    assert_eq!(with_rest("3s"), [""; 0]);
    assert_eq!(with_rest("1.5s"), ["assertion"]);
}

/// Checks a random machine, and holds what is said of it against random runs.
fn held_to_uneven_ticks(seed: u64, text_of: fn(&mut Rng) -> String) -> Checked {
    let rng = &mut Rng::with_seed(seed);
    let text = text_of(rng);
    let checked = Checked::new(seed, text.clone(), CHECK_WORK / 5, &|_| true)
        .unwrap_or_else(|| panic!("{}", shown(&compile_text("random.fsm", &text))));
    for _ in 0..8 {
        let player = &mut Player::new(checked.program(), seed);
        run(&checked, player, &script(rng));
    }
    hold_to_their_claims(&checked, &script(rng));
    checked
}

#[test]
fn findings_on_short_waits_are_true_for_uneven_ticks() {
    let seeds = seeds(120, 600);
    let (tried, mut dead_rules) = (seeds.clone().count(), 0);
    for seed in seeds {
        let checked = held_to_uneven_ticks(seed, machine);
        dead_rules += checked.findings(Code::DeadRule).count();
    }
    assert!(dead_rules > tried / 2);
}

#[test]
fn what_is_proved_of_racing_timers_is_true() {
    let seeds = seeds(80, 600);
    let (tried, mut proved) = (seeds.clone().count(), 0);
    for seed in seeds {
        let checked = held_to_uneven_ticks(seed, race);
        proved += usize::from(checked.is_proved(&checked.program().machine.assertions[0]));
    }
    assert!(proved > tried / 10 && proved < tried * 9 / 10);
}

/// `Old` is entered during `A`, and the claim is that it is over by the time that `B` is.
fn race(rng: &mut Rng) -> String {
    let short = rng.choice([10, 50, 100, 300]).unwrap();
    let long = rng.choice([10, 50, 100, 300, 350, 600]).unwrap();
    let mut one_of = |options: &[&str], wait: u32| {
        let option = rng.choice(options).unwrap();
        option.replace('W', &format!("{wait}ms"))
    };
    let ends_old = [
        "after W",
        "after W",
        "after 5ms..W",
        "every W",
        "after W if x",
        "when true for W",
        "when ready(old)",
    ];
    let ends_old = one_of(&ends_old, short);
    let ends_b = [
        "after W",
        "after W..700ms",
        "when x for W",
        "when lasted",
        "when ready(young)",
        "after 1ms if ready(young)",
    ];
    let ends_b = one_of(&ends_b, long);
    let starts_old = ["when in(A)", "when in(A) && x", "every 7ms if in(A)"];
    let starts_old = one_of(&starts_old, 0);
    let starts_b = one_of(&["when !x", "after W", "every W if !x"], 20);
    let extras = ["pause while x", "when x -> stay", "after 8ms -> stay"];
    let [in_old, in_b] = [(); 2].map(|()| one_of(&[&extras[..], &[""; 9]].concat(), 0));
    let other = one_of(&["W", "10ms", "800ms", "0s"], long);
    format!(
        "machine M {{\ninput x: bool\nassert never in(Old) && in(C)
        param rest: duration = {long}ms
        cooldown old = {short}ms
        cooldown young = rest
        latch lasted = in(B) for {long}ms until !in(B)
        region One {{
            state A {{ {starts_b} -> B }}
            state B {{ enter {{ start(young) }} {in_b}\n{ends_b} -> C }}
            state C {{ after 30ms -> A }}
        }}
        region Two {{
            state Idle {{ with rest = {other}\n{starts_old} -> Old }}
            state Old {{ enter {{ start(old) }} {in_old}\n{ends_old} -> Idle }}
        }}\n}}\n"
    )
}

/// Two levels of states whose rules race one another.
fn machine(rng: &mut Rng) -> String {
    let mut rules = |targets: &str, active: &str| {
        let rule = |rng: &mut Rng| {
            let wait = rng.choice([0, 10, 20, 30, 50, 100, 300]).unwrap();
            let tests = ["x", "!x", "v", "!v", "ready(c)", "!ready(c)"].map(str::to_owned);
            let test = match rng.u8(..4) {
                0 => format!("elapsed {} {wait}ms", rng.choice(['<', '>']).unwrap()),
                _ => rng.choice(tests).unwrap(),
            };
            let trigger = match rng.u8(..10) {
                0..4 => format!("after {wait}ms"),
                4 => format!("after {wait}ms if {test}"),
                5 => format!("every {wait}ms"),
                6 => format!("after {wait}ms..{}ms", wait + 15),
                7 => "on e".to_owned(),
                _ => format!("when {test}"),
            };
            let blocks = ["", "", "v = true", "v = false", "start(c)", "raise e"];
            let block = blocks[rng.usize(..blocks.len() - usize::from(trigger == "on e"))];
            let target = rng.choice(Vec::from_iter(targets.chars())).unwrap();
            let is_pointless = trigger.starts_with("when") && active.contains(target);
            match rng.u8(..if is_pointless { 3 } else { 8 }) {
                0..2 => format!("{trigger} {{ {block} }}\n"),
                2 => format!("{trigger} -> stay {{ {block} }}\n"),
                _ => format!("{trigger} -> {target} {{ {block} }}\n"),
            }
        };
        String::from_iter((0..rng.u8(1..4)).map(|_| rule(rng)))
    };
    let [a, b, c, p, q] = ["A", "B", "C", "BP", "BQ"].map(|active| rules("ABCPQ", active));
    let [r, s] = ["R", "S"].map(|active| rules("RS", active));
    format!(
        "machine M {{\ninput x: bool\nvar v: bool\ncooldown c = 40ms\nevent e
        region One {{
            state A {{\n{a}}}
            state B {{\n{b}state P {{\n{p}}}\nstate Q {{\n{q}}} }}
            state C {{\n{c}}}
        }}
        region Two {{ state R {{\n{r}}}\nstate S {{\n{s}}} }}\n}}\n"
    )
}

fn script(rng: &mut Rng) -> String {
    let step = |_| {
        let length = rng.choice([0, 1, 7, 16, 33, 60, 110, 250, 400]).unwrap();
        format!("set x = {}\ntick {length}ms\n", rng.bool())
    };
    (0..40).map(step).collect()
}
