use insta::assert_snapshot;

use crate::sandbox::{DOOR, Sandbox};

const TESTS: &str = r#"import "door.fsm"
machine Wall { state Solid {} }
test "opens by itself" for Door { tick  expect called creak }
test "opens" for Door { set near = true  tick  expect in(Open) }
test "stands" for Wall { tick  expect in(Solid) }
"#;

#[test]
fn a_failure_is_shown_and_the_other_tests_still_run() {
    let sandbox = Sandbox::with(&[("door.fsm", DOOR), ("tests.fsm", TESTS)]);
    assert_snapshot!(sandbox.fsm(&["test", "."]));
}

#[test]
fn tests_are_chosen_by_machine() {
    let sandbox = Sandbox::with(&[("door.fsm", DOOR), ("tests.fsm", TESTS)]);
    let test = |machine| sandbox.fsm(&["test", "tests.fsm", "--machine", machine]);
    assert_eq!(
        test("Wall").success(),
        "ok     Wall: stands\n1 passed, 0 failed\n"
    );
    test("Gate").assert_refused(2, "there is no test for `Gate`");
}

#[test]
fn nothing_runs_while_a_file_has_errors() {
    let sandbox = Sandbox::with(&[
        ("door.fsm", &DOOR.replace("-> Shut", "-> Shot")),
        ("tests.fsm", TESTS),
    ]);
    sandbox
        .fsm(&["test", "tests.fsm"])
        .assert_refused(1, "error[name]");
}
