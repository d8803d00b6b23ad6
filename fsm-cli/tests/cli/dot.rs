use insta::assert_snapshot;

use crate::sandbox::{DOOR, Finished, Sandbox};

/// Has every construct that a diagram shows, and markup in a doc comment.
pub const SAMPLER: &str = include_str!("sampler.fsm");

#[test]
fn every_construct_in_dot() {
    let sandbox = Sandbox::with(&[("sampler.fsm", SAMPLER)]);
    assert_snapshot!(sandbox.fsm(&["dot", "sampler.fsm"]).success());
}

#[test]
fn every_construct_in_mermaid() {
    let sandbox = Sandbox::with(&[("sampler.fsm", SAMPLER)]);
    assert_snapshot!(
        sandbox
            .fsm(&["dot", "sampler.fsm", "--format", "mermaid"])
            .success()
    );
}

#[test]
fn the_extension_picks_the_format() {
    let sandbox = Sandbox::with(&[("door.fsm", DOOR)]);
    for (file, word) in [
        ("a.dot", "digraph"),
        ("b.GV", "digraph"),
        ("c.mmd", "flowchart"),
    ] {
        assert_eq!(sandbox.fsm(&["dot", "door.fsm", "-o", file]).success(), "");
        assert!(sandbox.read(file).contains(word), "{file}");
    }
}

#[test]
fn several_machines_need_a_folder_or_a_name() {
    let sandbox = Sandbox::with(&[
        ("door.fsm", DOOR),
        ("trap.fsm", &DOOR.replace("Door", "TrapDoor")),
    ]);
    sandbox.fsm(&["dot", ".", "-o", "out/new"]).success();
    let both = sandbox.read("out/new/door.dot") + &sandbox.read("out/new/trap_door.dot");
    assert_eq!(sandbox.fsm(&["dot", "."]).success(), both);
    sandbox
        .fsm(&["dot", ".", "-o", "one.dot"])
        .assert_refused(2, "--machine");
    sandbox
        .fsm(&["dot", ".", "-o", "one.dot", "--machine", "Door"])
        .success();
    assert_eq!(sandbox.read("one.dot"), sandbox.read("out/new/door.dot"));
}

#[test]
fn nothing_is_overwritten_by_mistake() {
    let sandbox = Sandbox::with(&[("a/door.fsm", DOOR), ("b/door.fsm", DOOR)]);
    let dot = |more: &[&str]| sandbox.fsm(&[&["dot", "a"], more].concat());
    dot(&["b", "-o", "out/"]).assert_refused(1, "both be saved as `door`");
    dot(&["-o", "a/door.fsm", "--format", "dot"]).assert_refused(2, "source file");
    dot(&["-o", "door.pdf"]).assert_refused(2, "add `--format`");
    dot(&["-o", "door.png", "--format", "dot"]).assert_refused(2, "does not end as");
    assert_eq!(sandbox.read("a/door.fsm"), DOOR);
}

#[test]
fn an_unwritable_output_is_an_error() {
    let sandbox = Sandbox::with(&[("door.fsm", DOOR)]);
    for output in ["missing/door.dot", "door.fsm/inside/"] {
        let finished = sandbox.fsm(&["dot", "door.fsm", "-o", output]);
        finished.assert_refused(1, &format!("cannot write `{output}`"));
    }
}

#[test]
fn without_graphviz_the_error_says_how_to_get_it() {
    let sandbox = Sandbox::with(&[("door.fsm", DOOR), ("door.svg", "the old picture")]);
    let mut command = sandbox.command(&["dot", "door.fsm", "-o", "door.svg"]);
    let output = command.env("PATH", sandbox.path("nowhere")).output();
    Finished::from(output.unwrap()).assert_refused(1, "apt install graphviz");
    assert_eq!(sandbox.read("door.svg"), "the old picture");
}
