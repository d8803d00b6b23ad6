//! Sequences, reusable states and the names that stand only in a part of a machine.

use super::completion::offers;
use super::editor::Editor;
use super::names::rename;
use crate::dot::DUEL;

fn duel() -> Editor {
    let mut editor = Editor::with(&[]);
    editor.write("duel.fsm", DUEL);
    editor
}

#[test]
fn completion_knows_what_is_in_scope() {
    // Each is written after the first text; then come words that are offered, and `!` those that are not.
    let places = [
        (
            "state Cut {",
            "when ^",
            "landed windup near elapsed remaining round !streak !random !depth",
        ),
        (
            "state Cut {",
            "after 1s -> ^",
            "Over Windup Stalk Thrust.Cut best !Slash.Over",
        ),
        ("state Stalk {", "when ^", "dives !landed !windup"),
        (
            "state Stalk {",
            "^",
            "do default pause var param let fn !input !event !abstract !wait",
        ),
        (
            "state Stalk {",
            "after 1s -> ^",
            "Slash Slash.Cut Thrust.Cut !Cut",
        ),
        (
            "state Stalk {",
            "after 1s -> Slash.^",
            "Windup Cut Over !Stalk !stay",
        ),
        ("state Stalk {", "when in(Thrust.^)", "Cut !Slash !if"),
        ("state Stalk {", "when elapsed(^)", "Stalk !near"),
        ("state Stalk {", "on ^", "hit done anim_end"),
        ("state Stalk {", "on hit if ^", "random if"),
        (
            "state Stalk {",
            "on hit -> pick { ^ }",
            "streak missed fear !random",
        ),
        (
            "state Stalk {",
            "on hit -> best { 1: Slam, 2 if ^ }",
            "fear !streak",
        ),
        ("state Stalk {", "on hit -> best { ^ }", "fear !wound"),
        (
            "state Stalk {",
            "enter { ^ }",
            "rend wound let !wait !await !play !while !Slam",
        ),
        (
            "state Stalk {",
            "enter { let a = 1  if near { let b = 2 }  wound(^) }",
            "a !b",
        ),
        ("state Stalk {", "update { wound(^) }", "dives !random"),
        (
            "state Stalk {",
            "var near: i32  let dives = 1  enter { ^ }",
            "near !dives",
        ),
        ("fn rend(depth: i32) {", "wound(^)", "depth !force"),
        ("fn rend(depth: i32) {", "^", "wound !rend !wait"),
        (
            "wait 0.4s",
            "^",
            "wait await repeat while play loop let if rend !state",
        ),
        ("wait 0.4s", "wait ^", "until random"),
        ("wait 0.4s", "await ^", "hit anim_end !done"),
        ("wait 0.4s", "await hit(^", "force"),
        ("wait 0.4s", "-> ^", "Stalk Slam pick"),
        ("rend(depth)", "wound(^)", "depth force random"),
        ("play recover", "wound(^)", "dives !depth !force"),
        ("on parried -> Stagger", "^", "on !state !region !do"),
        ("play slash", "extend state ^", "Windup Cut !Stalk"),
        ("play slash", "^", "extend override"),
        (
            "pause while frozen",
            "state Chop extends ^",
            "Swing !Fencer !Stalk",
        ),
        (
            "pause while frozen",
            "abstract state New { var own: i32  state A { when ^ } }",
            "own near",
        ),
        (
            "pause while frozen",
            "abstract state New { state A { after 1s -> ^ }  state B {} }",
            "B Stalk",
        ),
    ];
    let (mut editor, mut mistakes) = (Editor::with(&[]), Vec::new());
    for (before, line, words) in places {
        let text = DUEL.replacen(before, &format!("{before}\n        {line}\n"), 1);
        let offered = offers(&mut editor, "duel.fsm", &text);
        let is_offered = |word| offered.split(' ').any(|it| it == word);
        let is_wrong =
            |word: &&'static str| is_offered(word.trim_start_matches('!')) == word.starts_with('!');
        // What the compiler adds has a space in its name.
        let hidden = ["rounds", "kept", "of"]
            .into_iter()
            .filter(|it| is_offered(it));
        let wrong = Vec::from_iter(words.split(' ').filter(is_wrong).chain(hidden));
        if !wrong.is_empty() {
            mistakes.push(format!("{line}: {wrong:?} in {offered}"));
        }
    }
    assert!(mistakes.is_empty(), "{}", mistakes.join("\n"));
}

#[test]
fn an_abstract_state_is_completed_with_no_machine_in_sight() {
    let mut editor = Editor::with(&[]);
    let mut inside = |rest| {
        let text = format!("abstract state S {{\n    var n: i32\n    state A {{}}\n    {rest}\n}}");
        offers(&mut editor, "a.fsm", &text)
    };
    assert!(inside("when ^").starts_with("n dt "));
    assert_eq!(inside("after 1s -> ^"), "A stay resume pick best");
    assert!(inside("^").ends_with(" var param let fn"));
}

#[test]
fn hover_speaks_of_what_is_written() {
    let mut editor = duel();
    let marks = [
        "extends ^Swing",
        "state ^Slam",
        "state ^Thrust",
        "Slash.^Cut",
        "!^landed",
        "^rend(depth)",
        "rend(^depth)",
        "if ^streak",
        "^random",
        "^await",
        "on ^done",
    ];
    let shown = marks.map(|mark| {
        let hover = editor.ask("hover", "duel.fsm", mark);
        format!(
            "== {mark}\n{}\n",
            hover["contents"]["value"].as_str().expect(mark)
        )
    });
    insta::assert_snapshot!(shown.join("\n"));
}

#[test]
fn definitions_and_the_outline() {
    let mut editor = duel();
    for (mark, place) in [
        ("extends ^Swing", "duel.fsm:2 Swing"),
        ("Slash.^Cut", "duel.fsm:6 Cut"),
        ("after ^windup", "duel.fsm:3 windup, duel.fsm:36 windup"),
        ("^rend(depth)", "duel.fsm:25 rend"),
        ("wound(^depth + 1", "duel.fsm:25 depth"),
        ("if ^depth", "duel.fsm:44 depth"),
        ("= ^force", "duel.fsm:43 force"),
    ] {
        let found = editor.ask("definition", "duel.fsm", mark);
        assert_eq!(editor.show(&found).join(", "), place);
    }
    let outline = editor.ask("documentSymbol", "duel.fsm", "");
    assert_eq!(outline[0]["detail"], "abstract state");
    assert_eq!(outline[0]["children"][1]["name"], "landed");
    let members = outline[1]["children"].as_array().unwrap();
    let member = |name| members.iter().find(|it| it["name"] == name).unwrap();
    assert_eq!(member("rend")["detail"], "fn");
    assert_eq!(member("Slam")["children"], serde_json::json!([]));
}

#[test]
fn renaming_reaches_each_copy_and_no_namesake() {
    for (mark, old, count) in [
        ("state ^Swing", "Swing", 3),
        ("Slash.^Cut", "Cut", 3),
        ("^Slash.Cut", "Slash", 3),
        ("after ^windup", "windup", 3),
        ("var ^landed", "landed", 3),
        ("fn ^rend", "rend", 2),
        ("let ^depth", "depth", 3),
        ("await hit(^force", "force", 3),
    ] {
        let mut editor = duel();
        let edit = rename(&mut editor, "duel.fsm", mark, "Né").unwrap();
        editor.apply_everywhere(&edit);
        let text = editor.text("duel.fsm");
        assert_eq!(text.matches("Né").count(), count, "{text}");
        assert_eq!(text.replace("Né", old), DUEL);
    }
    let refusal = rename(&mut duel(), "duel.fsm", "var ^dives", "streak").unwrap_err();
    assert!(refusal.contains("means something else"), "{refusal}");
}

#[test]
fn a_name_in_a_half_typed_rule_is_the_nearest() {
    let mut editor = Editor::with(&[]);
    let state = |name| format!("state {name} {{\n    var n: i32\n    when n < \n}}\n");
    editor.write(
        "a.fsm",
        &format!("machine M {{\n{}{}}}", state("A"), state("B")),
    );
    let found = editor.ask("definition", "a.fsm", "B {\n    var n: i32\n    when ^n");
    assert_eq!(editor.show(&found), ["a.fsm:7 n"]);
}
