//! What is proved, and what is left alone, in sequences, reused states, decisions and pauses.

use fsm_dsl::compile_text;

use crate::support::{replay, shown};

fn assert_silent(members: &str) {
    let text = format!("machine M {{ {members} }}");
    assert_eq!(shown(&compile_text("a.fsm", &text)), "");
}

/// The claim is proved, and a script breaks the one that is a little stronger.
fn assert_tight(members: &str, proved: &str, broken: &str) {
    assert_silent(&format!("assert never {proved}  {members}"));
    let text = format!("machine M {{ assert never {broken}  {members} }}");
    let found = compile_text("a.fsm", &text);
    let [error] = &found.diagnostics[..] else {
        panic!("{}", shown(&found));
    };
    assert!(error.is_error(), "{}", shown(&found));
    replay(&found, error, &mut |_, _| {});
}

#[test]
fn a_loop_around_waits_is_no_oscillation() {
    assert_silent(
        "input d: f32  action fire()
        state A { loop aim  do { while true { wait until d < 5.0  fire()  wait until d >= 4.0 } } }",
    );
    assert_silent("input d: f32  one_way region R { do { while true { wait until d < 5.0 } } }");
}

#[test]
fn a_clip_that_can_end_is_enough_for_the_state_itself() {
    assert_silent(
        "state A { on anim_end -> B  do { loop run  wait 1s  play stop } }
        state B { after 1s -> A }",
    );
}

#[test]
fn a_way_to_an_await_that_is_never_taken_is_not_endless() {
    assert_silent(
        "input near: bool
        state A { do { if near { play kick }  if near { await anim_end }  wait 1s  -> B } }
        state B { after 1s -> A }",
    );
}

#[test]
fn a_layer_hides_no_clip_around_it() {
    assert_silent(
        "state A {
            play roar  on anim_end -> B
            region Legs { state Walk { loop walk } }
            region Arms { state Aim { loop aim } }
        }
        state B { after 1s -> A }",
    );
}

#[test]
fn a_constant_condition_is_a_use() {
    assert_silent("let is_hard = true  do { if is_hard { wait 1s }  wait 2s }");
}

#[test]
fn an_abstract_state_of_several_machines_need_not_be_used_whole() {
    let text = "abstract state Swing { param feints: bool = false  when feints -> Rest  after 1s -> Rest }
        machine Plain { state A extends Swing {}  state Rest { after 1s -> A } }
        machine Sly { state A extends Swing { param feints: bool = true }  state Rest { after 1s -> A } }";
    let found = compile_text("a.fsm", text);
    assert_eq!(shown(&found), "");
}

#[test]
fn a_choice_of_picks_is_checked_in_full() {
    let arm = |n| format!("when mood == {n} -> pick {{ 1: A, 2: B, 3: C }}");
    assert_silent(&format!(
        "input mood: i32  input near: bool
        choice Next {{ {}  else -> A }}
        state A {{ after 1s if near -> Next  after 2s -> Next }}
        state B {{ after 1s -> Next }}
        state C {{ after 1s -> Next }}",
        Vec::from_iter((0..8).map(arm)).join("  ")
    ));
}

#[test]
fn a_draw_keeps_to_its_range() {
    let members = "var roll: i32  event hit  on hit { roll = random(0..3) }";
    assert_tight(members, "roll > 2", "roll > 1");
}

#[test]
fn a_streak_is_counted() {
    let members = "var run: i32
        state Idle { after 1s -> pick { 3.0 if streak < 2: Lunge { run += 1 }, 0.5: Lunge { run = 0 } } }
        state Lunge { after 1s -> Idle }";
    assert_tight(members, "run > 2", "run > 1");
}

#[test]
fn rounding_and_if_are_followed() {
    let members = "input x: f32  var n: i32
        update { n = if x > 0.0 { round(min(x, 2.5)) } else { 0 } }";
    assert_tight(members, "n > 3", "n > 2");
}

#[test]
fn a_pause_lasts_to_the_end_of_a_tick_of_many_moments() {
    let members = "var ran: bool  var beat: bool  event thaw  var frozen: bool = true
        on thaw { frozen = false }
        region Heart { state Beating { every 10ms { beat = true } } }
        region Body { state Moving { pause while frozen  update { ran = true } } }";
    assert_tight(members, "frozen && ran", "frozen && beat");
}

#[test]
fn a_cleared_cooldown_is_ready() {
    let members = "cooldown shot = 1s
        state A { enter { start(shot) }  after 0.5s -> B }
        state B { enter { clear(shot) }  after 1s -> A }";
    assert_tight(
        members,
        "in(B) && remaining(shot) > 0s",
        "in(A) && remaining(shot) > 0s",
    );
}

#[test]
fn the_time_in_a_state_is_zero_outside_it() {
    let members = "event go  let time = elapsed(A)
        state A { on go -> B }  state B { on go -> A }";
    assert_tight(members, "in(B) && time > 0s", "time > 2s");
}
