//! What holds for the checks as a whole: silence on good designs, `#[allow]`, heirs and the budget.

use std::collections::HashMap;
use std::fs;
use std::path::PathBuf;

use fsm_dsl::checks::{Effort, find_design_bugs_with, find_design_bugs_within};
use fsm_dsl::compile::compile_text_without_checks;
use fsm_dsl::{compile, compile_text};

use crate::support::{program_of, replay, shown};

fn codes(text: &str) -> Vec<&'static str> {
    let found = compile_text("a.fsm", text).compiled.diagnostics;
    found.iter().map(|found| found.code.name()).collect()
}

#[test]
fn the_reference_enemies_draw_nothing_and_allow_nothing() {
    let paths = fs::read_dir("../examples/enemies")
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let paths: Vec<_> = paths
        .filter(|path| path.extension().is_some_and(|end| end == "fsm"))
        .collect();
    let read = |path: &PathBuf| (path.clone(), fs::read_to_string(path).unwrap());
    let mut files: HashMap<_, _> = paths.iter().map(read).collect();
    assert!(files.values().all(|text| !text.contains("#[allow")));
    let compilation = compile(&paths, &mut files);
    assert!(compilation.root_programs().count() >= 10);
    assert_eq!(shown(&compilation), "");
}

#[test]
fn sound_designs_that_look_suspect_draw_nothing() {
    let text = include_str!("cases/sound.fsm");
    assert_eq!(shown(&compile_text("sound.fsm", text)), "");
}

#[test]
fn a_quotient_is_bounded_by_the_order_of_its_parts() {
    for (ty, assumption, bound, beyond) in [
        ("i32", "b > 0 && a <= b", "> 1", ">= 1"),
        ("f32", "b > 0 && a >= b", "< 1", "<= 1"),
        ("f32", "b < 0 && a >= b", "> 1", ">= 1"),
        ("i32", "b < 0 && a <= b", "< 1", "<= 1"),
        ("f32", "b > 0 && a >= 0", "< 0", "<= 0"),
        ("i32", "b < 0 && a >= 0", "> 0", ">= 0"),
        ("duration", "b > 0s && a <= b", "> 1", ">= 1"),
    ] {
        let is_dead = |test: &str| {
            let found = codes(&format!(
                "machine M {{ input a: {ty}  input b: {ty}  action act()
                assume {assumption}
                when a / b {test} {{ act() }} }}"
            ));
            found.contains(&"dead_rule")
        };
        assert!(is_dead(bound) && !is_dead(beyond), "{assumption}");
    }
}

#[test]
fn an_allow_silences_only_its_own_warning_and_place() {
    let text = "1 machine M {
        input d: f32
        2 input spare: bool
        3 state A { 4 when d < 5.0 -> B  5 when d < 2.0 -> B }
        state B { 6 when d >= 5.0 -> A }
    }";
    let with = |place: u8, name: &str| {
        let words = text
            .split_whitespace()
            .map(|word| match word.parse::<u8>() {
                Ok(number) if number == place => format!("#[allow({name})]"),
                Ok(_) => String::new(),
                Err(_) => word.to_owned(),
            });
        codes(&Vec::from_iter(words).join(" "))
    };
    let all = ["unused", "flicker", "dead_rule"];
    for (name, places) in [
        ("unused", &[1, 2][..]),
        ("flicker", &[1, 3, 4, 6]),
        ("dead_rule", &[1, 3, 5]),
    ] {
        for place in 1..=6 {
            let left = all
                .into_iter()
                .filter(|&code| code != name || !places.contains(&place));
            assert_eq!(with(place, name), Vec::from_iter(left), "{name} at {place}");
        }
    }
}

#[test]
fn a_bug_in_a_base_is_reported_once_for_all_heirs() {
    let text = "abstract machine Base {
        input d: f32
        state A { when d < 5.0 -> B }
        state B { when d >= 5.0 -> A }
    }
    machine One extends Base {}
    machine Two extends Base {}";
    assert_eq!(codes(text), ["flicker"]);
}

#[test]
fn a_script_keeps_to_the_assumptions() {
    let text = "machine M {
        input d: f32
        assume d > 40.0 && d < 50.0
        assume dt > 0s && dt < 100ms
        state A { when d > 0.0 -> B }
        state B { when d < 45.0 -> A }
    }";
    let compilation = compile_text("a.fsm", text);
    let [finding] = &compilation.diagnostics[..] else {
        panic!("{}", shown(&compilation));
    };
    replay(&compilation, finding, &mut |_, _| {});
    assert!(
        finding
            .evidence
            .as_ref()
            .unwrap()
            .starts_with("set d = 41.0\ntick\n")
    );
}

#[test]
fn a_script_waits_where_a_tick_may_not_be_long() {
    let text = "machine M {
        assume dt < 100ms
        assert never in(C)
        state A { after 2s -> B }
        state B { after 0.5s -> C }
        final state C {}
    }";
    let compilation = compile_text("a.fsm", text);
    let finding = &compilation.diagnostics[0];
    assert_eq!(finding.evidence.as_deref(), Some("wait 2.5s\nexpect in(C)"));
    replay(&compilation, finding, &mut |_, _| {});
}

#[test]
fn a_large_counter_is_counted_out() {
    let text = "machine M {
        var ammo: i32 = 100
        event fire
        assert never ammo < 0
        on fire { ammo -= 1 }
    }";
    let compilation = compile_text("a.fsm", text);
    let script = compilation.diagnostics[0].evidence.as_ref().unwrap();
    assert_eq!(script.matches("send fire").count(), 101);
}

/// A product of the regions would need 3 to the 60th situations.
#[test]
fn work_grows_only_with_the_number_of_independent_regions() {
    let region = |at| {
        format!(
            "input d{at}: f32
            region R{at} {{
                state A{at} {{ when d{at} < 2.0 -> B{at} }}
                state B{at} {{ after 1s -> C{at} }}
                state C{at} {{ when d{at} > 3.0 -> A{at}  when d{at} > 4.0 -> B{at} }}
            }}\n"
        )
    };
    let text = format!("machine M {{ {} }}", String::from_iter((0..60).map(region)));
    assert_eq!(codes(&text), ["dead_rule"; 60]);
}

#[test]
fn an_oscillation_is_found_in_a_tangle() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut text = String::from_iter((0..20).map(|at| format!("input i{at}: bool\n")));
    for state in 0..200 {
        text += &format!("state S{state} {{");
        for _ in 0..4 {
            let (a, b, to) = (
                rng.u8(..10),
                rng.u8(10..20),
                (state + rng.u32(1..200)) % 200,
            );
            text += &format!(" when i{a} || i{b} -> S{to}");
        }
        text += " }\n";
    }
    assert!(codes(&format!("machine M {{ {text} }}")).contains(&"oscillation"));
}

#[test]
fn what_the_graph_shows_is_found_with_any_budget() {
    let text = "machine M {
        event go
        event killed
        state Alive {
            on killed -> Dead
            state Idle { on go -> pick { 1: Stunned, 1: Second, 1: Left, 1: resume Slam } }
            state Stunned {}
            state Combo { state First { on go -> Idle } state Second { on go -> Idle } }
            state Both {
                on go -> Limbo
                region L { state Skipped {} state Left {} }
                region R { state Right {} }
            }
            state Slam { do { wait 1s  -> Swing } }
            state Orphan { state Inside { on go -> Cousin } }
            state Cousin { on go -> Idle }
        }
        state Swing { do { wait 1s } }
        state Limbo { on go -> Limbo }
        final state Dead {}
    }";
    let compilation = compile_text_without_checks("a.fsm", text);
    let program = program_of(&compilation).unwrap();
    for budget in [0, 1 << 8, 1 << 11, 1 << 13, 1 << 20] {
        let found = find_design_bugs_within(&compilation, program, budget);
        let places = |code: &str| {
            let found = found.iter().filter(|it| it.code.name() == code);
            let mut names = Vec::from_iter(found.map(|it| &text[it.primary.span.range()]));
            names.sort_unstable();
            names
        };
        assert_eq!(
            places("unreachable"),
            ["Cousin", "First", "Orphan", "Skipped"]
        );
        assert_eq!(places("dead_end"), ["Limbo", "Stunned", "Swing"]);
    }
}

#[test]
fn a_thorough_assertion_is_excused_only_the_usual_lack_of_work() {
    let verdict = |claim: &str, effort, budget| {
        let text = format!(
            "machine M {{ var steps: i32  event stride  on stride {{ steps += 2 }}
            state A {{}}  #[thorough] assert {claim} }}"
        );
        let compilation = compile_text_without_checks("a.fsm", &text);
        let program = program_of(&compilation).unwrap();
        let found = find_design_bugs_with(&compilation, program, effort, budget);
        let place = program.machine.assertions[0].span;
        let finding = found.iter().find(|it| it.primary.span == place);
        finding.map(|it| it.code.name())
    };
    for claim in ["never steps == 4", "can_reach A"] {
        assert_eq!(verdict(claim, Effort::Usual, 0), None);
        assert_eq!(verdict(claim, Effort::Thorough, 0), Some("unproved"));
    }
    let with_work = |claim| verdict(claim, Effort::Usual, 1 << 24);
    assert_eq!(with_work("never steps == 4"), Some("assertion"));
    assert_eq!(with_work("never steps % 2 == 1"), Some("unproved"));
}

#[test]
fn with_too_little_work_it_says_what_is_undecided_and_nothing_false() {
    let compilation =
        compile_text_without_checks("a.fsm", include_str!("../../examples/enemies/boss.fsm"));
    let program = program_of(&compilation).unwrap();
    let within = |budget| find_design_bugs_within(&compilation, program, budget);
    assert_eq!(within(0).len(), 1 + program.machine.assertions.len());
    assert!(
        within(0)
            .iter()
            .any(|found| found.notes.concat().contains("`flicker`"))
    );
    for budget in (0..16).map(|power| 1 << power) {
        assert!(
            within(budget)
                .iter()
                .all(|found| found.code.name() == "unproved")
        );
    }
}
