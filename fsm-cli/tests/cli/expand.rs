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
