//! An editor is sent only what it has said that it understands.

use serde_json::{Value, json};

use super::editor::Editor;
use super::{ARCHER, BASE, SQUAD};

/// The last kind of symbol, and of completion, in the protocol's first version.
const LAST_BASIC_KIND: u64 = 18;

fn basic_editor() -> Editor {
    let mut editor = Editor::start(&SQUAD, "", json!({}));
    editor.open("lib/base.fsm");
    editor
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

#[test]
fn an_outline_is_flat_and_its_kinds_basic() {
    let mut editor = basic_editor();
    let symbols = editor.ask("documentSymbol", "lib/base.fsm", "^");
    let names: Vec<_> = list(&symbols).iter().map(|it| &it["name"]).collect();
    assert_eq!(
        names,
        ["Base", "distance", "reach", "hit", "Idle", "Attack"]
    );
    assert_eq!(symbols[4]["containerName"], "Base");
    assert_eq!(symbols[4]["location"]["range"]["start"]["line"], 10);
    for symbol in list(&symbols) {
        assert!(symbol["kind"].as_u64().unwrap() <= LAST_BASIC_KIND);
    }
}

#[test]
fn hovers_and_completions_are_plain_text() {
    let mut editor = basic_editor();
    let hover = editor.ask("hover", "lib/base.fsm", "state ^Idle");
    assert_eq!(hover["contents"]["kind"], "plaintext");
    let text = hover["contents"]["value"].as_str().unwrap();
    assert!(
        text.starts_with("state Idle\n\nWaits.\n\nWays in:\n"),
        "{text}"
    );

    let items = editor.ask("completion", "lib/base.fsm", "-> ^Idle");
    let idle = list(&items)
        .iter()
        .find(|it| it["label"] == "Idle")
        .unwrap();
    assert_eq!(idle["documentation"], "Waits.");
    assert!(idle["kind"].as_u64().unwrap() <= LAST_BASIC_KIND);
}

#[test]
fn related_places_go_in_the_message_and_there_are_no_tags() {
    let mut editor = basic_editor();
    editor.write("archer.fsm", &ARCHER.replace("state Recover", "state Rest"));
    let found = editor.expect_diagnostics("lib/base.fsm", &["name"]);
    assert_eq!(found[0].get("relatedInformation"), None);
    let message = found[0]["message"].as_str().unwrap();
    assert!(message.contains("archer.fsm:3: "), "{message}");

    let lazy = "machine Lazy { input spare: bool  state Idle {} }";
    for (mut editor, tags) in [(editor, Value::Null), (Editor::with(&[]), json!([1]))] {
        editor.write("lazy.fsm", lazy);
        assert_eq!(
            editor.expect_diagnostics("lazy.fsm", &["unused"])[0]["tags"],
            tags
        );
    }
}

#[test]
fn nothing_is_offered_that_it_could_not_use() {
    let mut editor = basic_editor();
    assert_eq!(editor.capabilities["renameProvider"], true);
    assert_eq!(editor.capabilities.get("codeActionProvider"), None);
    editor.write("lib/base.fsm", &BASE.replace("-> Attack", "-> Atack"));
    editor.expect_diagnostics("lib/base.fsm", &["name"]);
    assert_eq!(
        editor.ask("codeAction", "lib/base.fsm", "^Atack"),
        Value::Null
    );
    let mut unread = editor.unread.iter();
    assert!(!unread.any(|it| matches!(it, lsp_server::Message::Request(_))));
}
