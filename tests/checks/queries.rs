//! Queries, `pub var` and compared Rust values: what is proved, and what a script has to give.

use fsm_dsl::compile_text;

use crate::support::{replay, shown};

/// Expects these findings of a machine's members, replays their scripts, and gives those.
#[track_caller]
fn finds(members: &str, expected: &[&str]) -> String {
    let text = format!("#[allow(dead_end)] machine M {{ type Id = u32; {members} }}");
    let compilation = compile_text("m.fsm", &text);
    let findings = &compilation.diagnostics;
    let mut codes = Vec::from_iter(findings.iter().map(|found| found.code.name()));
    codes.sort();
    assert_eq!(codes, expected, "{}", shown(&compilation));
    let mut scripts = String::new();
    for finding in findings.iter().filter(|found| found.evidence.is_some()) {
        replay(&compilation, finding, &mut |_, _| {});
        scripts.extend(finding.evidence.as_deref());
    }
    scripts
}

/// `C` is entered only if two askings in one step disagree.
fn twice(first: &str, between: &str, second: &str) -> String {
    format!(
        "#[allow(unused)] query visible: bool  #[allow(unused)] query sight(of: Id): bool
        #[allow(unused)] input a: Id  #[allow(unused)] input b: Id  #[allow(unused)] action act()
        var differs: bool  event go  assert never differs
        on go if {first} {{ {between}  if !{second} {{ differs = true }} }}"
    )
}

#[test]
fn askings_agree_until_an_action_or_other_arguments() {
    finds(&twice("visible", "", "visible"), &[]);
    finds(&twice("sight(a)", "", "sight(a)"), &[]);
    finds(&twice("a == b && sight(a)", "", "sight(b)"), &[]);
    for (first, between, second) in [
        ("visible", "act()", "visible"),
        ("sight(a)", "", "sight(b)"),
        ("sight(a)", "if sight(b) { differs = false }", "sight(a)"),
    ] {
        let script = finds(&twice(first, between, second), &["assertion"]);
        assert!(script.contains(" then false"), "{script}");
    }
}

#[test]
fn a_clip_counts_as_an_action() {
    let machine = "query visible: bool  var differs: bool  assert never differs
        event go  event next  assume visible || !in(B)
        state A { on go if visible -> B { raise next } }
        state B { CLIP  on next if !visible { differs = true } }";
    finds(&machine.replace("CLIP", "play look"), &["assertion"]);
    finds(&machine.replace("CLIP", ""), &["dead_rule"]);
}

#[test]
fn a_rule_below_the_same_asking_is_dead() {
    let machine = "query visible: bool
        state Idle { when visible -> A  when visible -> B }
        state A { after 1s -> B }  state B { after 1s -> Idle }";
    finds(machine, &["dead_rule"]);
    finds(&machine.replace("visible -> B", "!visible -> B"), &[]);
}

#[test]
fn an_answer_may_change_between_steps_and_at_the_start() {
    let machine = "query visible: bool  var saw: bool  enter { saw = visible }
        assert never in(B)  state A { when saw && !visible -> B }  state B {}";
    finds(machine, &["assertion"]);
}

#[test]
fn cycles_are_found_with_steady_answers() {
    let machine = "query distance: f32  action shout()
        state A { enter { shout() }  when distance < 5.0 -> B }
        state B { when distance >= LIMIT -> A }";
    finds(&machine.replace("LIMIT", "5.0"), &["flicker"]);
    finds(&machine.replace("LIMIT", "6.0"), &[]);
    let both = "query visible: bool  state A { when visible -> B }  state B { when visible -> A }";
    assert!(finds(both, &["oscillation"]).contains("set visible = true\n"));
}

#[test]
fn a_gap_and_a_latch_without_a_band_are_found() {
    let gap =
        "query hp: i32  event hit  action a()  on hit if hp < 0 { a() }  on hit if hp > 0 { a() }";
    assert!(finds(gap, &["gap"]).contains("set hp = 0"));
    finds(
        "query d: f32  latch near = d < 8.0 until d > 5.0",
        &["no_band"],
    );
}

#[test]
fn an_assumption_speaks_of_every_answer() {
    let machine = "query depth: i32  action dig()  var is_odd: bool  assert never is_odd
        assert never depth < 0
        update { if depth > 3 { dig() }  if depth < 0 { is_odd = true } }";
    finds(machine, &["assertion", "assertion"]);
    finds(&format!("assume depth >= 0  {machine}"), &[]);
}

#[test]
fn an_assumption_proves_nothing_of_other_arguments() {
    let machine = "query sight(of: i32): bool  assume !sight(1)  assert never in(B)
        state A { when sight(WHO) -> B }  state B {}";
    finds(&machine.replace("WHO", "1"), &["dead_rule", "unreachable"]);
    finds(&machine.replace("WHO", "2"), &["unproved"]);
}

#[test]
fn a_query_that_nothing_asks_is_unused() {
    finds("query visible: bool  state A {}", &["unused"]);
}

#[test]
fn a_public_var_may_change_between_steps() {
    let machine = "pub var rage: i32  state A { when rage > 3 -> B }  state B {}";
    finds(machine, &[]);
    let script = finds(&format!("assert never in(B)  {machine}"), &["assertion"]);
    assert!(script.contains("set rage = 4"), "{script}");
    let reset = "assert never in(B)  enter { rage = 0 }  update { rage = 0 }";
    finds(&format!("{reset}  {machine}"), &["assertion"]);
    finds(
        "pub var n: i32  event e  update { n = 0 }  on e { n = 1 }  assert never n > 1",
        &[],
    );
}

#[test]
fn public_limits_are_held_while_cycles_are_looked_for() {
    let machine = "input d: f32  pub var near: f32 = 5.0  pub var far: f32 = 8.0
        state A { when d < near -> B }  state B { when d > far -> A }";
    finds(&format!("assume near < far  {machine}"), &[]);
    let text = format!("machine M {{ {machine} }}");
    let compilation = compile_text("m.fsm", &text);
    let finding = compilation
        .diagnostics
        .iter()
        .find(|found| found.code.name() == "oscillation");
    replay(&compilation, finding.unwrap(), &mut |_, _| {});
}

#[test]
fn rust_values_equal_themselves_and_may_differ() {
    let machine =
        "var prey: Id  event saw(who: Id)  event died(who: Id)  on saw(who) { prey = who }
        assert never in(B)  state A { on died(who) if GUARD -> B }  state B {}";
    let with = |guard| machine.replace("GUARD", guard);
    finds(&with("who != who"), &["dead_rule", "unreachable"]);
    finds(&with("who != prey"), &["assertion"]);
    let script = finds(&with("who == prey && prey != default"), &["assertion"]);
    assert!(script.contains("send died(_1)"), "{script}");
}
