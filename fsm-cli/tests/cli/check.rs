use insta::assert_snapshot;

use crate::sandbox::{DOOR, Sandbox};

#[test]
fn a_clean_file_gets_one_line() {
    let sandbox = Sandbox::with(&[("door.fsm", DOOR)]);
    assert_eq!(
        sandbox.fsm(&["check", "door.fsm"]).to_string(),
        "status 0\n--- stderr\nchecked 1 file: 0 errors, 0 warnings\n"
    );
}

#[test]
fn every_mistake_is_reported_in_one_run() {
    let text = DOOR
        .replace("when near", "when naer")
        .replace("-> Shut", "-> Shot");
    let sandbox = Sandbox::with(&[("door.fsm", &text)]);
    assert_snapshot!(sandbox.fsm(&["check", "door.fsm"]));
}

#[test]
fn json_has_one_diagnostic_to_a_line() {
    let sandbox = Sandbox::with(&[("door.fsm", &DOOR.replace("when near", "/* é */ when naer"))]);
    let finished = sandbox.fsm(&["check", "door.fsm", "--format", "json"]);
    assert_eq!((finished.status, &*finished.stderr), (1, ""));
    assert_eq!(finished.stdout.lines().count(), 1);
    let found: serde_json::Value = serde_json::from_str(&finished.stdout).unwrap();
    assert_snapshot!(format!("{found:#}"));
}

#[test]
fn folders_are_searched_and_may_use_the_same_names() {
    let sandbox = Sandbox::with(&[
        ("one/door.fsm", DOOR),
        ("two/deep/door.fsm", DOOR),
        ("two/notes.txt", "?"),
        ("target/copy.fsm", "?"),
        (".git/copy.fsm", "?"),
    ]);
    let finished = sandbox.fsm(&["check", ".", "one/../one/door.fsm"]);
    finished.assert_refused(0, "checked 2 files: 0 errors");
}

#[test]
fn a_mistake_in_a_file_that_two_folders_import_is_shown_once() {
    let sandbox = Sandbox::with(&[
        ("base.fsm", &DOOR.replace("when near", "when naer")),
        ("one/a.fsm", "import \"../base.fsm\""),
        ("two/b.fsm", "import \"../base.fsm\""),
    ]);
    let finished = sandbox.fsm(&["check", "."]);
    finished.assert_refused(1, "checked 3 files: 1 error,");
}

#[test]
fn warnings_fail_only_when_denied() {
    let sandbox = Sandbox::with(&[("door.fsm", &DOOR.replace("action", "event knock action"))]);
    let allowed = sandbox.fsm(&["check", "door.fsm"]);
    allowed.assert_refused(0, "warning[unused]");
    let denied = sandbox.fsm(&["check", "door.fsm", "--deny-warnings"]);
    denied.assert_refused(1, "0 errors, 1 warning\n");
}

#[test]
fn a_thorough_check_decides_what_a_build_leaves() {
    let counters = ["a", "b", "c", "d"]
        .map(|it| format!("var {it}: i32  event e{it}  on e{it} if {it} < 15 {{ {it} += 1 }}\n"));
    let text = |claim| format!("machine Tally {{\n{}{claim}\n}}", counters.concat());
    let sandbox = Sandbox::with(&[
        ("plain.fsm", &text("assert never a + b + c + d < 0")),
        (
            "marked.fsm",
            &text("#[thorough] assert never a + b + c + d < 0"),
        ),
        (
            "false.fsm",
            &text("#[thorough] assert never a + b + c + d == 2"),
        ),
    ]);
    let check = |options: &[&str]| sandbox.fsm(&[&["check", "--deny-warnings"], options].concat());
    check(&["plain.fsm"]).assert_refused(1, "put `#[thorough]` before it");
    check(&["marked.fsm"]).assert_refused(0, "0 errors, 0 warnings");
    check(&["plain.fsm", "--thorough"]).assert_refused(0, "0 errors, 0 warnings");
    check(&["false.fsm", "--thorough"]).assert_refused(1, "error[assertion]");
}

#[test]
fn evidence_runs_as_it_is_printed() {
    let sandbox = Sandbox::with(&[(
        "door.fsm",
        &DOOR.replace("action", "assert never in(Open) action"),
    )]);
    let report = sandbox.fsm(&["check", "door.fsm"]).stderr;
    let lines = report
        .lines()
        .skip_while(|line| !line.contains("= evidence"));
    let script: Vec<&str> = lines.skip(1).take_while(|line| !line.is_empty()).collect();
    let trace = sandbox.fsm_reading(&["run", "door.fsm"], &script.join("\n"));
    assert!(trace.success().ends_with("= Open\n"), "{report}");
}
