use std::fs;

use insta::assert_snapshot;

use crate::sandbox::{DOOR, Finished, Sandbox};

/// Has every construct that a diagram shows, and markup in a doc comment.
pub const SAMPLER: &str = include_str!("sampler.fsm");

/// Has a sequence, reused states, decisions and a pause.
pub const DUEL: &str = include_str!("duel.fsm");

#[test]
fn sequences_reused_states_and_decisions_in_mermaid() {
    let sandbox = Sandbox::with(&[("duel.fsm", DUEL)]);
    let chart = sandbox.fsm(&["dot", "duel.fsm", "--format", "mermaid"]);
    assert_snapshot!(chart.success().replace('\u{a0}', "·"));
}

#[test]
fn a_sequence_is_one_box_wherever_it_stands() {
    let steps = "do { if a { play x } else { play y }  wait 1s  -> B }";
    for (members, exits) in [
        (
            format!("state A {{ on anim_end -> B  {steps} }}  state B {{}}"),
            1,
        ),
        (
            format!("state A {{ region R {{ {steps} }} }}  state B {{}}"),
            1,
        ),
        (steps.replace("-> B", ""), 0),
    ] {
        let text = format!("machine M {{ input a: bool  {members} }}");
        let dot = Sandbox::with(&[("m.fsm", &text)])
            .fsm(&["dot", "m.fsm"])
            .success();
        let count = |words: &str| dot.matches(&format!("{words}</font>")).count();
        assert_eq!(count("\u{a0}wait 1s"), 1, "{dot}");
        assert_eq!(count("do: wait 1s"), exits, "{dot}");
        assert_eq!(
            count("on anim_end"),
            members.matches("anim_end").count(),
            "{dot}"
        );
        let boxes = 1 + members.matches("state").count() + members.matches("region").count();
        assert_eq!(dot.matches("shape=box").count(), boxes, "{dot}");
    }
}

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

fn chart(members: &str, options: &[&str]) -> Finished {
    let text = format!("machine M {{ input a: bool  event e  action x()  {members} }}");
    let arguments = [&["dot", "m.fsm", "--format", "mermaid"], options].concat();
    Sandbox::with(&[("m.fsm", &text)]).fsm(&arguments)
}

#[test]
fn odds_are_given_only_where_they_are_fixed() {
    let odds = |arms| chart(&format!("state A {{ on e -> pick {{ {arms} }} }}"), &[]).success();
    let fixed = odds("3: A, 1: stay");
    assert!(
        fixed.contains("weight 3 (75#37;) → A<br>weight 1 (25#37;) → stay"),
        "{fixed}"
    );
    assert!(odds("1: A, 999: stay").contains("weight 1 (#60;1#37;)"));
    assert!(!odds("3 if a: A, 1: stay").contains("#37;"));
}

#[test]
fn many_returns_to_one_state_are_stubs() {
    let stubs = |count| {
        let ring = (0..count).map(|n| {
            format!(
                "state S{n} {{ on e -> Hub  when a -> S{} }}",
                (n + 1) % count
            )
        });
        let members = format!("state Hub {{ on e -> S0 }} {}", String::from_iter(ring));
        chart(&members, &[])
            .success()
            .matches("on e <b>→ Hub</b>")
            .count()
    };
    assert_eq!([stubs(4), stubs(5)], [0, 5]);
}

#[test]
fn many_returns_from_one_state_are_stubs() {
    let stubs = |count| {
        let rules = "on e if random(0..2) == 0 -> Hub ".repeat(count);
        let members = format!("state Hub {{ on e -> A }}  state A {{ {rules} }}");
        let text = chart(&members, &[]).success();
        text.matches("<b>→ Hub</b>").count()
    };
    assert_eq!([stubs(5), stubs(6)], [0, 6]);
}

#[test]
fn a_table_points_onward_and_names_the_way_back() {
    let members = "input b: bool  state A { on e -> Which }  state B {}  state C {}
        choice Which { when a -> A  when b -> B  else -> C }";
    let text = chart(members, &[]).success();
    assert!(text.contains("when a <b>→ A</b>"), "{text}");
    assert!(text.contains("when b → B"), "{text}");
}

const NESTED: &str = "state A { enter { x() }  on e -> B.In  state In { when a -> Far } }
    state B { state In { on e -> Out }  state Out { after 1s -> A } }  state Far {}";

#[test]
fn depth_folds_states_and_keeps_what_crosses_their_borders() {
    let text = chart(NESTED, &["--depth", "1"]).success();
    for words in [
        "2 states inside",
        "on e<br>(to B.In)",
        "Out#58; after 1s",
        "x()",
    ] {
        assert!(text.contains(words), "{words} is not in {text}");
    }
    assert!(!text.contains("subgraph"), "{text}");
    chart(NESTED, &["--depth", "0"]).assert_refused(2, "a whole number from 1");
}

#[test]
fn focus_keeps_the_neighbours_and_no_blocks_the_rules() {
    let text = chart(NESTED, &["--focus", "B"]).success();
    assert!(text.contains("<b>A</b>") && !text.contains("Far"), "{text}");
    let text = chart(NESTED, &["--no-blocks"]).success();
    assert!(text.contains("when a") && !text.contains("x()"), "{text}");
}

#[test]
fn a_start_outside_the_focus_has_no_mark() {
    let marks = |state| {
        let text = chart("state A { on e -> B }  state B {}", &["--focus", state]).success();
        text.matches("f-circ").count()
    };
    assert_eq!([marks("A"), marks("B")], [1, 0]);
}

#[test]
fn a_focus_must_name_one_state() {
    let focus = |name| chart(NESTED, &["--focus", name]);
    focus("Fra").assert_refused(2, "`M` has no state `Fra`; did you mean `Far`?");
    focus("In").assert_refused(2, "choose one of `A.In`, `B.In`");
    focus("A.Out").assert_refused(2, "has no state `A.Out`");
    assert_eq!(focus("B.Out").success(), focus("Out").success());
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
fn no_name_for_a_source_lets_it_be_overwritten() {
    let heir = "import \"door.txt\"  machine Gate extends Door {}";
    let sandbox = Sandbox::with(&[("gate.FSM", heir), ("door.txt", DOOR), ("other.fsm", DOOR)]);
    let refused = |output| {
        let finished = sandbox.fsm(&["dot", "gate.FSM", "-o", output, "--format", "dot"]);
        finished.assert_refused(2, "source file");
    };
    refused("gate.FSM");
    refused("./door.txt");
    fs::hard_link(sandbox.path("gate.FSM"), sandbox.path("hard.dot")).unwrap();
    refused("hard.dot");
    fs::create_dir(sandbox.path("out")).unwrap();
    fs::hard_link(sandbox.path("door.txt"), sandbox.path("out/gate.dot")).unwrap();
    refused("out");
    #[cfg(unix)]
    for (source, link) in [
        ("gate.FSM", "a.dot"),
        ("door.txt", "b.dot"),
        ("other.fsm", "c.dot"),
    ] {
        std::os::unix::fs::symlink(source, sandbox.path(link)).unwrap();
        refused(link);
    }
    let texts = ["gate.FSM", "door.txt", "other.fsm"].map(|file| sandbox.read(file));
    assert_eq!(texts, [heir, DOOR, DOOR]);
}

#[test]
fn a_chart_that_mermaid_would_refuse_draws_a_warning() {
    let warnings = |members: String| {
        let text = format!("machine M {{ event e  {members} }}");
        let finished =
            Sandbox::with(&[("m.fsm", &text)]).fsm(&["dot", "m.fsm", "--format", "mermaid"]);
        assert!(finished.status == 0 && finished.stdout.contains("flowchart"));
        finished.stderr
    };
    // The mark on the initial state takes two more edges.
    let rules = |count| format!("state A {{ {} }}", "on e -> A ".repeat(count));
    assert_eq!(warnings(rules(498)), "");
    assert!(warnings(rules(499)).contains("has 501 edges, and Mermaid refuses more than 500"));
    let states = (0..600).map(|n| format!("state S{n}{} {{}}", "x".repeat(80)));
    assert!(warnings(states.collect()).contains("Raise `maxTextSize`"));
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
