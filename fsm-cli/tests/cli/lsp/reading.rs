//! Hover, the outline, semantic tokens and formatting.

use serde_json::{Value, json};

use super::editor::Editor;
use super::{ARCHER, SQUAD};
use crate::sandbox::{DOOR, repository};

#[test]
fn hover() {
    let mut editor = Editor::with(&SQUAD);
    for name in ["grunt.fsm", "boss.fsm", "guard.fsm"] {
        let path = repository("examples/enemies").join(name);
        editor.write(name, &std::fs::read_to_string(path).unwrap());
    }
    let marks = [
        ("archer.fsm", "set ^distance"),
        ("archer.fsm", "in(^Attack)"),
        ("archer.fsm", "extends ^Base"),
        ("lib/base.fsm", "< ^reach"),
        ("lib/base.fsm", "if ^amount"),
        ("grunt.fsm", "state ^Attack"),
        ("grunt.fsm", "state ^Alive"),
        ("grunt.fsm", "&& ^close"),
        ("grunt.fsm", "on ^damaged"),
        ("grunt.fsm", "on ^anim_end"),
        ("grunt.fsm", "^every"),
        ("boss.fsm", "state ^Leap"),
        ("boss.fsm", "ready(^breather)"),
        ("guard.fsm", "state ^Chase"),
        ("guard.fsm", "Heading::^Up"),
    ];
    let shown = marks.map(|(name, mark)| {
        let hover = editor.ask("hover", name, mark);
        assert!(mark.contains(&format!("^{}", editor.quote(name, &hover["range"]))));
        format!(
            "== {mark}\n{}\n",
            hover["contents"]["value"].as_str().unwrap()
        )
    });
    insta::assert_snapshot!(shown.join("\n"));
}

#[test]
fn the_outline_of_a_half_typed_file() {
    fn show(symbols: &Value, depth: usize) -> String {
        let lines = symbols.as_array().unwrap().iter().map(|symbol| {
            let [detail, name] = ["detail", "name"].map(|it| symbol[it].as_str().unwrap());
            let children = show(&symbol["children"], depth + 2);
            format!("{:depth$}{detail} {name}\n{children}", "")
        });
        lines.collect()
    }
    let mut editor = Editor::with(&SQUAD);
    let half = "state Recover {\n        when\n        final state Over {}";
    let text = ARCHER.replace("state Recover { after 1s -> Idle }", half);
    editor.write("archer.fsm", &text);
    let outline = editor.ask("documentSymbol", "archer.fsm", "");
    insta::assert_snapshot!(show(&outline, 0), @r#"
    machine Archer
      param reach
      extend state Attack
      state Recover
        final state Over
    test "é😀 attacks"
    "#);
}

#[test]
fn semantic_tokens_tell_keywords_from_names() {
    let mut editor = Editor::with(&[]);
    let text = "/* é\r\n😀 */ machine M {\r\n    input state: bool\r\n    param on: duration = 1s\r\n    \
                state S { when state && dt > on -> Nowhere\r\n        on\r\n        play exit }\r\n}";
    editor.write("a.fsm", text);
    let data = editor.ask("semanticTokens/full", "a.fsm", "")["data"].take();
    let data: Vec<usize> = serde_json::from_value(data).unwrap();
    let legend = &editor.capabilities["semanticTokensProvider"]["legend"];
    let (mut line, mut column, mut shown) = (0, 0, String::new());
    for token in data.chunks(5) {
        column = token[1] + if token[0] == 0 { column } else { 0 };
        line += token[0];
        let [start, end] =
            [column, column + token[2]].map(|at| json!({ "line": line, "character": at }));
        let word = editor.quote("a.fsm", &json!({ "start": start, "end": end }));
        let modifiers = (0..3).filter(|bit| token[4] >> bit & 1 == 1);
        let kinds = [&legend["tokenTypes"][token[3]]].into_iter();
        let kinds = kinds.chain(modifiers.map(|bit| &legend["tokenModifiers"][bit]));
        let kinds: Vec<_> = kinds.map(|kind| kind.as_str().unwrap()).collect();
        shown += &format!("{word}: {}\n", kinds.join(" "));
    }
    insta::assert_snapshot!(shown);
}

#[test]
fn formatting_touches_only_what_changes() {
    let mut editor = Editor::with(&[]);
    let tidy = format!("{DOOR}\n// é😀\n");
    for tidy in [tidy.replace('\n', "\r\n"), tidy] {
        editor.write("a.fsm", &tidy.trim_end().replace("near: ", "near  :"));
        let edits = editor.ask("formatting", "a.fsm", "");
        assert_eq!(edits.as_array().unwrap().len(), 2);
        editor.apply("a.fsm", &edits);
        assert_eq!(editor.text("a.fsm"), tidy);
    }
    editor.write("a.fsm", "machine  M {");
    assert_eq!(editor.ask("formatting", "a.fsm", ""), Value::Null);
}
