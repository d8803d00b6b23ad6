use crate::sandbox::{DOOR, Sandbox};

#[test]
fn the_rust_is_formatted() {
    let sandbox = Sandbox::with(&[("door.fsm", DOOR)]);
    let rust = sandbox.fsm(&["expand", "door.fsm"]).success();
    for line in [
        "pub mod door {",
        "pub use door::Door;",
        "        pub near: bool,",
    ] {
        assert!(rust.lines().any(|any| any == line), "no `{line}` in {rust}");
    }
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
