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
