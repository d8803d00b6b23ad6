//! Cycles that pass between regions, that vars end or keep going, and that are left in doubt.

use fsm_dsl::compile_text;

use crate::support::{replay, shown};

/// Holds a machine to the titles of its findings, and replays their scripts.
fn draws(members: &str, titles: &[&str]) {
    let compilation = compile_text("a.fsm", &format!("machine M {{ {members} }}"));
    let found = Vec::from_iter(compilation.diagnostics.iter().map(|it| it.title.as_str()));
    assert_eq!(found, titles, "{}", shown(&compilation));
    for finding in &compilation.diagnostics {
        if finding.evidence.is_some() {
            replay(&compilation, finding, &mut |_, _| {});
        }
    }
}

const GOES_ROUND: &str = "the enemy goes round `A` and `B` for ever, though nothing changes";
const FLICKERS: &str = "the enemy flickers between `A` and `B` when `d` trembles";

#[test]
fn a_var_that_another_region_keeps_turning_over_makes_a_cycle() {
    let members = "var up: bool
        region One { state A { when up -> B }  state B { when !up -> A } }
        region Two { state X { update { up = WHAT } } }";
    draws(&members.replace("WHAT", "in(A)"), &[GOES_ROUND]);
    draws(&members.replace("WHAT", "!up"), &[GOES_ROUND]);
}

#[test]
fn a_loop_that_the_player_cannot_see_may_drive_one_that_shows() {
    let members = "input d: f32  var up: bool
        region One { state A { when up -> B }  state B { when !up -> A } }
        region Two { state X { do { while true {
            wait until d < 5.0  up = true  wait until d >= LIMIT  up = false
        } } } }";
    draws(&members.replace("LIMIT", "5.0"), &[FLICKERS]);
    draws(&members.replace("LIMIT", "6.0"), &[]);
}

#[test]
fn a_raised_event_carries_a_cycle_to_another_region() {
    let members = "input d: f32  event near  event far
        region One { state A { on near -> B }  state B { on far -> A } }
        region Two { state X { when d < 5.0 { raise near }  when d >= LIMIT { raise far } } }";
    draws(&members.replace("LIMIT", "5.0"), &[FLICKERS]);
    draws(&members.replace("LIMIT", "6.0"), &[]);
}

#[test]
fn a_region_that_follows_a_settled_one_is_settled() {
    draws(
        "input d: f32
        region Shield { state A { when in(Chase) -> B }  state B { when !in(Chase) -> A } }
        region Legs { state Idle { when d < 5.0 -> Chase }  state Chase { when d > 6.0 -> Idle } }",
        &[],
    );
}

#[test]
fn a_cycle_that_another_region_soon_ends_is_none() {
    draws(
        "var tired: bool
        region Legs { state A { when !tired -> B }  state B { else -> A } }
        region Wind { state Fresh { else -> Spent { tired = true } }  final state Spent {} }",
        &[],
    );
}

#[test]
fn a_cycle_behind_a_rare_pick_is_shown() {
    draws(
        "input sees: bool
        state Idle { after 1s -> pick { 60: Sit, 1: A } }
        state Sit { after 1s -> Idle }
        state A { when sees -> B }
        state B { else -> A }",
        &[GOES_ROUND],
    );
}

#[test]
fn a_meter_that_runs_one_way_ends_a_cycle() {
    let members = "input rate: f32  var stamina: f32 = 100.0
        update { stamina = min(stamina + rate * secs(dt), 100.0) }
        state A { when stamina >= 10.0 -> B { stamina -= COST } }
        state B { else -> A }";
    draws(&members.replace("COST", "0.5"), &[]);
    draws(&members.replace("COST", "0.0"), &[GOES_ROUND]);
}

#[test]
fn a_meter_that_an_input_caps_is_steady() {
    draws(
        "input most: f32  var hp: f32 = 100.0  event hit(force: f32)  on hit(force) { hp -= force }
        update { hp = min(hp + 2.0 * secs(dt), most) }
        state A { when hp < most * 0.3 -> B }
        state B { when hp > most * 0.6 -> A }",
        &[],
    );
}

#[test]
fn a_var_that_copies_an_input_has_caught_up_with_it() {
    let members = "input d: f32  var anchor: f32
        state A { when TEST -> B }
        state B { else -> A { anchor = d } }";
    for test in ["d > anchor", "d > anchor + 2.0", "abs(d - anchor) > 2.0"] {
        draws(&members.replace("TEST", test), &[]);
    }
    draws(&members.replace("TEST", "d >= anchor"), &[GOES_ROUND]);
}

#[test]
fn a_margin_that_is_assumed_keeps_two_limits_apart() {
    let members = "input n: f32  input limit: f32  input margin: f32  assume margin > LEAST
        state A { when n < limit -> B }
        state B { when n > limit + margin -> A }";
    draws(&members.replace("LEAST", "0.1"), &[]);
    draws(&members.replace("LEAST", "-9.0"), &[GOES_ROUND]);
}

#[test]
fn a_count_that_nothing_waits_for_ends_no_cycle() {
    draws(
        "input sees: bool  var rounds: i32
        state A { when sees -> B { rounds += 1 } }
        state B { when sees -> A }",
        &[GOES_ROUND],
    );
}

#[test]
fn a_cycle_that_cannot_be_reached_is_none() {
    let members = "input sees: bool  var mad: bool  event hit  action roar()
        state Calm { on hit -> A  when mad { roar() }  after 1s { mad = true }  exit { mad = MAD } }
        state A { when sees && mad -> B  on hit -> B }
        state B { when sees -> A }";
    draws(&members.replace("MAD", "true"), &[GOES_ROUND]);
    draws(
        &members
            .replace("MAD", "false")
            .replace("sees && mad", "sees && mad || !sees"),
        &[],
    );
}

#[test]
fn the_game_leaves_a_public_var_alone_while_the_enemy_goes_round() {
    let members = "pub var armed: bool
        state A { when armed -> B { armed = LEFT } }
        state B { else -> A }";
    draws(&members.replace("LEFT", "false"), &[]);
    draws(&members.replace("LEFT", "true"), &[GOES_ROUND]);
}

#[test]
fn a_round_in_doubt_is_named_unless_it_is_allowed() {
    let members = "var heat: f32
        state A { when heat >= 80.0 -> Rest  else -> B { heat -= 1.0 } }
        state B { ALLOW else -> A { heat += 3.0 } }
        state Rest { after 2s -> A { heat = 0.0 } }";
    let doubt = "could not tell whether the enemy goes round `A` and `B` for ever";
    draws(&members.replace("ALLOW", ""), &[doubt]);
    draws(&members.replace("ALLOW", "#[allow(oscillation)]"), &[]);
    draws(&members.replace("ALLOW", "#[allow(unproved)]"), &[]);
}
