use insta::assert_snapshot;

use crate::sandbox::{DOOR, Sandbox};

const SCRIPT: &str = "set near = true\ntick\nset near = false\nwait 1s\n";
const TRACE: &str = "\
enter Shut
exit Shut
call creak()
enter Open
= Open
exit Open
enter Shut
= Shut
";

#[test]
fn the_script_comes_from_standard_input_or_a_file() {
    let sandbox = Sandbox::with(&[("door.fsm", DOOR), ("visit.txt", SCRIPT)]);
    assert_eq!(
        sandbox.fsm_reading(&["run", "door.fsm"], SCRIPT).success(),
        TRACE
    );
    let from_file = sandbox.fsm(&["run", "door.fsm", "--script", "visit.txt"]);
    assert_eq!(from_file.success(), TRACE);
}

#[test]
fn arms_are_named_and_steps_are_not() {
    let text = "machine M {
        input near: bool
        action blow()
        when near -> Next
        choice Next { when near -> best { 1: Rest, 2 if near: pick { 1: Slam { blow() } } }  else -> stay }
        state Rest {}
        state Slam { do { wait 50ms  blow()  wait 50ms } }
    }";
    let sandbox = Sandbox::with(&[("m.fsm", text)]);
    let finished = sandbox.fsm_reading(&["run", "m.fsm"], "set near = true  wait 1s");
    assert_snapshot!(finished.success(), @r"
    enter Rest
    take when near -> best
    take 2 if near: pick
    take 1: Slam
    exit Rest
    call blow()
    enter Slam
    call blow()
    = Slam
    ");
}

#[test]
fn a_script_with_a_mistake_does_not_start() {
    let sandbox = Sandbox::with(&[("door.fsm", DOOR)]);
    assert_snapshot!(
        sandbox.fsm_reading(&["run", "door.fsm"], "set near = true\ntick\nsend knock\n")
    );
}

#[test]
fn a_failed_expect_ends_the_trace() {
    let sandbox = Sandbox::with(&[("door.fsm", DOOR)]);
    assert_snapshot!(sandbox.fsm_reading(&["run", "door.fsm"], "tick\nexpect in(Open)\ntick\n"));
}

#[test]
fn a_repeat_runs_as_if_it_were_written_out() {
    let sandbox = Sandbox::with(&[("door.fsm", DOOR)]);
    let run = |script: &str| sandbox.fsm_reading(&["run", "door.fsm"], script);
    let after = "expect not called creak";
    assert_eq!(
        run(&format!("repeat 2 {{ repeat 3 {{ {SCRIPT} }} }} {after}")).success(),
        run(&(SCRIPT.repeat(6) + after)).success()
    );
}

#[test]
fn a_failure_names_its_round() {
    let counter = "machine Counter { var n: i32  update { n += 1 } }";
    let sandbox = Sandbox::with(&[("counter.fsm", counter)]);
    let script = "repeat 5 {\n    repeat 3 { tick  expect n < 6 }\n}\n";
    assert_snapshot!(sandbox.fsm_reading(&["run", "counter.fsm"], script));
}

#[test]
fn each_mistake_in_a_rate_or_a_repeat_is_one_error() {
    let sandbox = Sandbox::with(&[("door.fsm", DOOR)]);
    let scripts = [
        "rate 0",
        "rate 10001",
        "rate 29.97",
        "rate -1",
        "repeat 0 { tick }",
        "repeat { tick }",
        "repeat 3 times { tick }",
        "repeat 3\ntick",
        "repeat 2 { rate 30 }",
        "repeat 2 { seed 1 }",
        "repeat 2 { tock }",
        "repeat 2 { expect called creak  tick }",
        "repeat 2000 { wait 10s }",
        "repeat 18446744073709551615 { repeat 18446744073709551615 { tick } }",
    ];
    let run = |script| {
        sandbox
            .fsm_reading(&["run", "door.fsm"], script)
            .to_string()
    };
    assert_snapshot!(scripts.map(run).concat());
}

#[test]
fn one_of_several_machines_is_chosen_by_name() {
    let sandbox = Sandbox::with(&[(
        "two.fsm",
        &format!("{DOOR} machine Wall {{ state Solid {{}} }}"),
    )]);
    let run = |more: &[&str]| sandbox.fsm_reading(&[&["run", "two.fsm"], more].concat(), "tick");
    run(&[]).assert_refused(2, "choose one of `Door`, `Wall` with `--machine NAME`");
    run(&["--machine", "Gate"]).assert_refused(2, "no machine `Gate` to run, only `Door`, `Wall`");
    assert_eq!(
        run(&["--machine", "Wall"]).success(),
        "enter Solid\n= Solid\n"
    );
}

#[test]
fn an_abstract_machine_does_not_run() {
    let sandbox = Sandbox::with(&[("base.fsm", &format!("abstract {DOOR}"))]);
    sandbox
        .fsm(&["run", "base.fsm"])
        .assert_refused(1, "needs an heir");
}

#[test]
fn a_script_or_a_test_begins_where_it_is_given() {
    let machine =
        "machine M { action blow()  state Rest {}  state Slam { do { blow()  wait 1s } } }";
    let test = "test \"slams\" for M { given in(Slam)  tick  expect called blow }";
    let sandbox = Sandbox::with(&[("m.fsm", &format!("{machine}\n{test}"))]);
    let finished = sandbox.fsm_reading(&["run", "m.fsm"], "given in(Slam)  tick");
    assert_eq!(finished.success(), "call blow()\n= Slam\n");
    assert!(
        sandbox
            .fsm(&["test", "m.fsm"])
            .success()
            .ends_with("1 passed, 0 failed\n")
    );
}
