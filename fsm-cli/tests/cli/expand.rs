use crate::sandbox::{DOOR, Sandbox};

#[test]
fn the_rust_is_formatted() {
    let sandbox = Sandbox::with(&[("door.fsm", DOOR)]);
    insta::assert_snapshot!(sandbox.fsm(&["expand", "door.fsm"]).success());
}

#[test]
fn what_the_macro_would_refuse_is_not_expanded() {
    let sandbox = Sandbox::with(&[(
        "door.fsm",
        &DOOR.replace("action", "assert never in(Open) action"),
    )]);
    sandbox
        .fsm(&["expand", "door.fsm"])
        .assert_refused(1, "error[assertion]");
}

/// The Rust for a machine, with single spaces between its words.
fn expanded(text: &str, options: &[&str]) -> String {
    let sandbox = Sandbox::with(&[("it.fsm", text)]);
    let rust = sandbox
        .fsm(&[&["expand", "it.fsm"], options].concat())
        .success();
    Vec::from_iter(rust.split_whitespace()).join(" ")
}

#[test]
fn each_feature_adds_its_own_code() {
    let marks = [
        ("crowd", "rt::crowd!"),
        ("serde", "Serialize"),
        ("trace", "Traced"),
        ("live", "Linked"),
    ];
    let plain = expanded(DOOR, &[]);
    for (feature, mark) in marks {
        assert!(!plain.contains(mark), "{feature}");
        assert!(
            expanded(DOOR, &["--features", feature]).contains(mark),
            "{feature}"
        );
    }
    let both = expanded(DOOR, &["--features", "crowd,live"]);
    assert!(both.contains("rt::crowd!") && both.contains("Traced") && !both.contains("Serialize"));
}

#[test]
fn states_whose_rules_are_alike_share_an_arm_that_names_both() {
    let rust = expanded(
        "machine Guard {
            input alarm: bool
            event swap
            state Left { when alarm -> Alert  on swap -> Right }
            state Right { when alarm -> Alert  on swap -> Left }
            state Alert { after 3s -> Left }
        }",
        &[],
    );
    let arm = "Cursor::Left | Cursor::Right if self.agenda.polls() && FIRST && self.inputs.alarm => { \
        // it.fsm:4: when alarm -> Alert // it.fsm:5: when alarm -> Alert \
        self.machine.cursor = Cursor::Alert; self.machine.alert_clock = ALERT_CLOCK";
    assert!(rust.contains(arm), "{rust}");
}

#[test]
fn a_rule_that_assigns_what_is_there_already_leaves_its_state_idle() {
    let rust = expanded(
        "machine Hero {
            input grounded: bool
            var has_dash: bool
            event dash
            state Run {
                when grounded { has_dash = true }
                on dash if has_dash { has_dash = false }
            }
        }",
        &[],
    );
    assert!(
        rust.contains(".ignores(inputs.grounded & !next.has_dash)"),
        "{rust}"
    );
}

#[test]
fn a_lint_is_allowed_only_on_the_method_that_needs_it() {
    let exact = DOOR
        .replace("near: bool", "gap: f32")
        .replace("when near", "when gap == 1.0");
    let poll =
        "#[allow(clippy::float_cmp)] #[cfg_attr(not(debug_assertions), inline(always))] fn poll<";
    assert!(expanded(&exact, &[]).contains(poll));
    assert!(!expanded(DOOR, &[]).contains("float_cmp"));
}

#[test]
fn the_grunt_is_short_enough_to_read() {
    let grunt = include_str!("../../../examples/enemies/grunt.fsm");
    let (machine, _tests) = grunt.split_once("\ntest ").unwrap();
    let sandbox = Sandbox::with(&[("grunt.fsm", machine)]);
    let lines = sandbox
        .fsm(&["expand", "grunt.fsm"])
        .success()
        .lines()
        .count();
    assert!(lines <= 650, "{lines} lines");
}
