//! Claims whose truth turns on one thing each.

use fsm_dsl::diagnostic::Code;

use super::{check, finding};
use crate::support::{replay, shown};

#[derive(Debug, PartialEq)]
enum Verdict {
    Proved,
    Refuted,
    Open(String),
}
use Verdict::{Open, Proved, Refuted};

fn verdict(members: &str) -> Verdict {
    let compilation = check(&format!("machine M {{ assert can_reach Goal\n{members} }}"));
    match finding(&compilation) {
        None => {
            assert_eq!(shown(&compilation), "");
            Proved
        }
        Some(error) if error.code == Code::Assertion => {
            replay(&compilation, error, &mut |_, _| {});
            Refuted
        }
        Some(warning) => Open(warning.primary.text.clone()),
    }
}

/// The verdict on a machine whose only way back to the goal is among these rules.
fn way_back(declarations: &str, rules: &str) -> Verdict {
    verdict(&format!(
        "event leave  {declarations}
        state Goal {{ on leave -> Away }}
        state Away {{ {rules} }}"
    ))
}

fn assert_open(verdict: Verdict, words: &str) {
    assert!(
        matches!(&verdict, Open(why) if why.contains(words)),
        "{verdict:?}"
    );
}

#[test]
fn a_timer_that_runs_does_run_out() {
    let pacing = "state Left { after 1s -> Right }  state Right { after 1s -> Left }";
    assert_eq!(way_back("", &format!("after 1h -> Goal  {pacing}")), Proved);
    assert_eq!(way_back("", "after 0s..5s -> Goal"), Proved);
    assert_eq!(
        way_back("input calm: bool", "when calm for 9s -> Goal"),
        Proved
    );
    let cooldown = "cooldown rest = 9s";
    let waits = "enter { start(rest) }  when ready(rest) -> Goal";
    assert_eq!(way_back(cooldown, &format!("{waits}  {pacing}")), Proved);
}

#[test]
fn a_timer_that_is_paused_or_started_again_does_not() {
    let paused = "pause while frozen  after 1s -> Goal";
    assert_eq!(way_back("input frozen: bool", paused), Proved);
    assert_ne!(
        way_back("input frozen: bool  assume frozen", paused),
        Proved
    );
    let restarted = "enter { start(rest) }  update { start(rest) }  when ready(rest) -> Goal";

    assert_ne!(way_back("cooldown rest = 9s", restarted), Proved);
}

#[test]
fn a_way_that_needs_a_stall_is_none() {
    let race = "enter { start(rest) }  when ready(rest) -> Goal  after 2s -> Away";
    assert_eq!(way_back("cooldown rest = 1s", race), Proved);
    assert_eq!(way_back("cooldown rest = 5s", race), Refuted);
    assert_eq!(way_back("", "after 2s -> Goal  after 1s -> Away"), Refuted);
}

#[test]
fn a_meter_fills_unless_its_steps_are_rounded_away() {
    let fills = |rate| {
        let update = format!("update {{ rage = min(rage + {rate} * secs(dt), 100.0) }}");
        let rules = format!("enter {{ rage = 0.0 }}  {update}  when rage >= 80.0 -> Goal");
        way_back("var rage: f32", &rules)
    };
    assert_eq!(fills("5.0"), Proved);
    assert_open(fills("0.000001"), "`rage`");
}

#[test]
fn a_meter_fills_at_a_rate_that_the_game_sets() {
    let fills = |assumed| {
        let declarations = format!("var seen: f32  input light: f32  assume {assumed}");
        let update = "update { seen = clamp(seen + light * secs(dt), 0.0, 9.0) }";
        way_back(
            &declarations,
            &format!("{update}  when seen > 5.0 -> Goal {{ seen = 0.0 }}"),
        )
    };
    assert_eq!(fills("light >= 0.0 && light < 1.0"), Proved);
    assert_ne!(fills("light <= 0.0"), Proved);
}

#[test]
fn a_wait_that_the_game_tunes_ends() {
    let states = "state Goal { after 1s -> Windup }  state Windup { after windup -> Rest }
        state Rest { after rest -> Goal }";
    let tuning = "pub var windup: duration = 1s  input rest: duration";
    assert_eq!(verdict(&format!("{tuning}  {states}")), Proved);
    assert_eq!(
        verdict(&format!("{tuning}  assume windup > 0s  {states}")),
        Proved
    );
}

#[test]
fn a_rule_that_is_due_in_a_further_search_is_not_missed() {
    let states = "state Goal { on go -> Wait }
        state Wait { after 1s -> Slip }
        state Slip { on go -> Goal  after 0s -> Wait }";
    assert_ne!(verdict(&format!("event go  {states}")), Proved);
    let states = "state Goal { on go -> Wait }
        state Wait { on go if flag -> Goal  after 1s -> stay { flag = true }  after 1s { flag = false } }";
    assert_ne!(
        verdict(&format!("event go  var flag: bool  {states}")),
        Proved
    );
}

#[test]
fn a_state_that_is_left_at_once_is_reached() {
    let states = "state Away { on go -> Goal }  state Goal { do { -> Away } }";
    assert_eq!(verdict(&format!("event go  {states}")), Proved);
}

#[test]
fn a_counter_is_counted_up_however_far() {
    let counts = |step| {
        let rules = format!("enter {{ hits = 0 }}  on hit {{ {step} }}  when hits > 500 -> Goal");
        way_back("var hits: i32  event hit", &rules)
    };
    assert_eq!(counts("hits += 1"), Proved);
    assert_ne!(counts("hits = (hits + 1) % 400"), Proved);
}

#[test]
fn arithmetic_on_inputs_counts_only_at_values_that_there_are() {
    let inputs = "input hp: i32  input most: i32  assume hp <= most  assume most > 0";
    assert_eq!(way_back(inputs, "when hp / most > 0.8 -> Goal"), Proved);
    assert_eq!(way_back(inputs, "when hp / most > 80 -> Goal"), Refuted);
    assert_open(
        way_back(
            inputs,
            "when hp * hp == 2 * most * most && most < 9 -> Goal",
        ),
        "arithmetic on `hp` and `most`",
    );
}

#[test]
fn chance_helps_only_where_it_can() {
    let picks = |weight| format!("after 1s -> pick {{ 99: Away, {weight}: Goal }}");
    assert_eq!(way_back("", &picks("1")), Proved);
    assert_eq!(way_back("var luck: i32", &picks("luck")), Refuted);
    let rolls = |end| format!("on leave if random(0..{end}) == 5 -> Goal");
    assert_eq!(way_back("", &rolls("6")), Proved);
    assert_eq!(way_back("", &rolls("5")), Refuted);
    assert_ne!(
        way_back("input sides: i32  assume sides < 5", &rolls("sides")),
        Proved
    );
}

#[test]
fn a_trap_is_found_among_any_number_of_resumed_states() {
    let rooms = |way_out| {
        let room = |n| {
            let (next, back) = ((n + 1) % 12, if n == 7 { way_out } else { "on go -> In" });
            format!(
                "state Room{n} {{
                    on hit -> Hurt{n}
                    state In {{ on go -> Room{next}  on rest -> Goal  on slip -> Pit }}
                    state Pit {{ {back} }}
                }}
                state Hurt{n} {{ on go -> resume Room{n} }}\n"
            )
        };
        let start = "event go  event hit  event slip  event rest  state Goal { on go -> Room0 }";
        verdict(&format!(
            "{start}\n{}",
            String::from_iter((0..12).map(room))
        ))
    };
    assert_eq!(rooms("on go -> In"), Proved);
    assert_eq!(rooms(""), Refuted);
}

#[test]
fn a_tick_that_an_assumption_forbids_proves_nothing() {
    assert_eq!(
        way_back("assume dt > 0s && dt < 50ms", "after 1s -> Goal"),
        Proved
    );
    let glimpse = "when elapsed > 10ms && elapsed < 20ms -> Goal";
    assert_ne!(way_back("assume dt >= 100ms", glimpse), Proved);
}
