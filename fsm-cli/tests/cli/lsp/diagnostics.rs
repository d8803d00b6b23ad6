//! Diagnostics and their quick fixes.

use serde_json::json;

use super::editor::Editor;
use super::{ARCHER, BASE, SQUAD};
use crate::sandbox::DOOR;

#[test]
fn a_misspelt_name_is_marked_and_mended_after_text_that_is_not_ascii() {
    let good = DOOR.replace("when near", "/* é😀 */ when near");
    let windows = format!("\u{feff}{}", good.replace('\n', "\r\n"));
    for good in [windows.replace("\r\n", " "), windows, good] {
        let mut editor = Editor::with(&[]);
        editor.write("a.fsm", &good.replace("-> Open", "-> Opne"));
        let found = editor.expect_diagnostics("a.fsm", &["name"]);
        assert_eq!(editor.quote("a.fsm", &found[0]["range"]), "Opne");
        let message = "there is no state named `Opne`\nhelp: did you mean `Open`?";
        assert_eq!(found[0]["message"], message);
        assert_eq!(found[0]["severity"], 1);

        let fixes = editor.ask("codeAction", "a.fsm", "^when near");
        assert_eq!(fixes[0]["title"], "Change to `Open`");
        editor.apply_everywhere(&fixes[0]["edit"]);
        assert_eq!(editor.text("a.fsm"), good);
        assert_eq!(editor.ask("codeAction", "a.fsm", "^when near"), json!([]));
        editor.expect_diagnostics("a.fsm", &[]);
    }
}

#[test]
fn an_unsaved_base_shows_what_it_does_to_its_heirs_open_or_not() {
    let mut editor = Editor::with(&SQUAD);
    editor.open("archer.fsm");
    editor.expect_diagnostics("archer.fsm", &[]);
    editor.write("lib/base.fsm", &BASE.replace("distance", "gap"));
    editor.expect_diagnostics("archer.fsm", &["name"]);
    let found = editor.expect_diagnostics("far away/mage é.fsm", &["name"]);
    assert_eq!(
        editor.quote("far away/mage é.fsm", &found[0]["range"]),
        "distance"
    );

    // What is on the disk counts again.
    editor.close("lib/base.fsm");
    editor.expect_diagnostics("archer.fsm", &[]);
    editor.expect_diagnostics("far away/mage é.fsm", &[]);
}

#[test]
fn a_mistake_in_a_base_comes_once_and_one_that_needs_an_heir_names_it() {
    let mut editor = Editor::with(&SQUAD);
    editor.write("lib/base.fsm", &BASE.replace("< reach", "< true"));
    editor.write("archer.fsm", &ARCHER.replace("state Recover", "state Rest"));
    let found = editor.expect_diagnostics("lib/base.fsm", &["name", "type"]);
    let heir = json!([found[0]["relatedInformation"][0]["location"]]);
    assert_eq!(editor.show(&heir), ["archer.fsm:3 Archer"]);
}

#[test]
fn a_change_on_the_disk_is_seen() {
    let mut editor = Editor::with(&[]);
    editor.write("archer.fsm", ARCHER);
    editor.expect_diagnostics("archer.fsm", &["file"]);
    editor.sandbox.write("lib/base.fsm", BASE);
    let changes = json!({ "changes": [{ "uri": editor.uri("lib/base.fsm"), "type": 1 }] });
    editor.notify("workspace/didChangeWatchedFiles", changes);
    editor.expect_diagnostics("archer.fsm", &[]);
}

#[test]
fn flicker_comes_with_its_script_and_is_mended_with_a_latch() {
    let text = "\
machine Turret {
    input distance: f32
    state Idle { /* é😀 */ when distance < 7.0 -> Aim }
    state Aim  { when distance >= 7.0 -> Idle }
}
";
    let mut editor = Editor::with(&[]);
    editor.write("a.fsm", text);
    let found = editor.expect_diagnostics("a.fsm", &["flicker"]);
    assert_eq!(found[0]["severity"], 2);
    let message = found[0]["message"].as_str().unwrap();
    assert!(message.contains("\n    set distance = "), "{message}");

    let mut whole = editor.at("a.fsm", "");
    whole["range"]["end"]["line"] = json!(5);
    let fixes = editor.request("textDocument/codeAction", whole).unwrap();
    editor.apply_everywhere(&fixes[0]["edit"]);
    editor.expect_diagnostics("a.fsm", &[]);
    insta::assert_snapshot!(editor.text("a.fsm"));
}

#[test]
fn a_quick_fix_is_not_given_for_another_kind_of_action() {
    let mut editor = Editor::with(&[]);
    editor.write("a.fsm", &DOOR.replace("-> Open", "-> Opne"));
    editor.expect_diagnostics("a.fsm", &["name"]);
    for (only, count) in [
        (json!(["source.organizeImports"]), 0),
        (json!(["quickfix.other", "source.fixAll"]), 0),
        (json!(["refactor", "quickfix"]), 1),
        (json!([""]), 1),
    ] {
        let mut params = editor.at("a.fsm", "^Opne");
        params["context"]["only"] = only.clone();
        let actions = editor.request("textDocument/codeAction", params).unwrap();
        assert_eq!(actions.as_array().unwrap().len(), count, "{only}");
    }
}
