//! Definitions, references and renaming.

use serde_json::{Value, json};

use super::editor::{Editor, full_capabilities};
use super::{ARCHER, BASE, SQUAD};

fn squad() -> Editor {
    let mut editor = Editor::with(&SQUAD);
    editor.open("archer.fsm");
    editor.open("lib/base.fsm");
    editor
}

pub fn rename(editor: &mut Editor, name: &str, mark: &str, new: &str) -> Result<Value, String> {
    let mut params = editor.at(name, mark);
    params["newName"] = json!(new);
    let answer = editor.request("textDocument/rename", params);
    answer.map_err(|error| error.message)
}

#[test]
fn definitions_are_found_through_extends() {
    let mut editor = squad();
    let mut definition = |name, mark| {
        let found = editor.ask("definition", name, mark);
        editor.show(&found).join(", ")
    };
    for (mark, place) in [
        ("set ^distance", "lib/base.fsm:4 distance"),
        ("in(Attack^)", "lib/base.fsm:12 Attack"),
        ("extends Ba^se", "lib/base.fsm:2 Base"),
        ("param ^reach", "lib/base.fsm:5 reach"),
        ("lib/^base", "lib/base.fsm:1 "),
    ] {
        assert_eq!(definition("archer.fsm", mark), place);
    }
    let binding = definition("lib/base.fsm", "if ^amount");
    assert_eq!(binding, "lib/base.fsm:8 amount");
    assert_eq!(
        definition("lib/base.fsm", "-> ^Recover"),
        "archer.fsm:6 Recover, far away/mage é.fsm:3 Recover"
    );
}

#[test]
fn references_reach_files_that_are_not_open() {
    let mut editor = squad();
    let found = editor.ask("references", "archer.fsm", "param ^reach");
    let expected = [
        "archer.fsm:4 reach",
        "far away/mage é.fsm:3 reach",
        "lib/base.fsm:11 reach",
        "lib/base.fsm:12 reach",
        "lib/base.fsm:5 reach",
    ];
    assert_eq!(editor.show(&found), expected);
    let mut uses = editor.at("archer.fsm", "param ^reach");
    uses["context"]["includeDeclaration"] = json!(false);
    let found = editor.request("textDocument/references", uses).unwrap();
    assert_eq!(editor.show(&found), expected[1..4]);
    let here = editor.ask("documentHighlight", "archer.fsm", "state ^Attack");
    assert_eq!(here.as_array().unwrap().len(), 2);
}

#[test]
fn renaming_changes_the_family_and_no_stranger() {
    for (name, mark, old) in [
        ("archer.fsm", "param ^reach", "reach"),
        ("archer.fsm", "in(^Attack)", "Attack"),
        ("archer.fsm", "state ^Recover", "Recover"),
        ("lib/base.fsm", "-> ^Recover", "Recover"),
        ("lib/base.fsm", "state ^Idle", "Idle"),
        ("lib/base.fsm", "machine ^Base", "Base"),
    ] {
        let mut editor = squad();
        let range = editor.ask("prepareRename", name, mark);
        assert_eq!(editor.quote(name, &range), old);
        let edit = rename(&mut editor, name, mark, "Né").unwrap();
        editor.apply_everywhere(&edit);
        for (file, text) in SQUAD {
            let new = if file == "stranger.fsm" { old } else { "Né" };
            assert_eq!(editor.text(file), text.replace(old, new), "{mark}");
        }
    }
}

#[test]
fn renaming_works_in_a_half_typed_file() {
    let mut editor = squad();
    let rules = "on hit(distance) if distance >\n        when distance <\n";
    let half = ARCHER.replace("after 1s -> Idle }", rules);
    editor.write("archer.fsm", &half);
    let edit = rename(&mut editor, "archer.fsm", "when ^distance", "gap").unwrap();
    editor.apply_everywhere(&edit);
    let renamed = half
        .replace("n distance", "n gap")
        .replace("t distance", "t gap");
    assert_eq!(editor.text("archer.fsm"), renamed);
    assert_eq!(editor.text("lib/base.fsm"), BASE.replace("distance", "gap"));
}

#[test]
fn a_name_that_would_break_or_change_a_machine_is_refused() {
    let mut editor = squad();
    editor.write("lib/base.fsm", &BASE.replace("> 2", "> distance"));
    for (mark, new, reason) in [
        ("state ^Idle", "two words", "`two words` is not a name"),
        ("state ^Idle", "", "is not a name"),
        ("state ^Idle", "Attack", "declared twice"),
        ("state ^Idle", "Recover", "would not do"),
        ("state ^Idle", "stay", "would not do"),
        ("input ^distance", "if", "reserved word"),
        ("if ^amount", "distance", "it means something else already"),
        ("^state Idle", "a", "nothing here that can be renamed"),
    ] {
        let refusal = rename(&mut editor, "lib/base.fsm", mark, new).unwrap_err();
        assert!(refusal.contains(reason), "{new}: {refusal}");
    }
}

#[test]
fn renaming_follows_the_workspace_folders_as_they_come_and_go() {
    let mut editor = Editor::start(&SQUAD, "lib", full_capabilities());
    let wanted = &editor.capabilities["workspace"]["workspaceFolders"];
    assert_eq!(wanted["changeNotifications"], true);
    editor.open("lib/base.fsm");
    for (change, folder, files) in [
        ("added", "", 3),
        ("added", "far away", 3),
        ("removed", "", 2),
        ("removed", "far away", 1),
    ] {
        let mut event = json!({ "added": [], "removed": [] });
        event[change] = json!([{ "uri": editor.uri(folder), "name": folder }]);
        editor.notify(
            "workspace/didChangeWorkspaceFolders",
            json!({ "event": event }),
        );
        let edit = rename(&mut editor, "lib/base.fsm", "input ^distance", "gap").unwrap();
        assert_eq!(edit["changes"].as_object().unwrap().len(), files, "{event}");
    }
}

#[test]
fn what_an_untitled_buffer_imports_has_a_whole_path() {
    let mut editor = Editor::with(&SQUAD);
    editor.write("untitled:1", ARCHER);
    let found = editor.ask("definition", "untitled:1", "extends ^Base");
    assert_eq!(editor.show(&found), ["lib/base.fsm:2 Base"]);
}

#[test]
fn the_names_in_a_situation_lead_to_their_definitions() {
    let text = "machine M {
        cooldown roar = 2s
        state Rage { var wild: bool  every 1s { start(roar)  wild = ready(roar) } }
    }
    test \"t\" for M { given in(Rage), Rage.wild = true, remaining(roar) = 1s, remaining(Rage.every 1) = 1s }";
    let mut editor = Editor::with(&[("m.fsm", text)]);
    editor.open("m.fsm");
    for (mark, place) in [
        ("in(^Rage)", "m.fsm:3 Rage"),
        ("Rage.^wild", "m.fsm:3 wild"),
        ("remaining(^roar)", "m.fsm:2 roar"),
        ("^Rage.every", "m.fsm:3 Rage"),
    ] {
        let found = editor.ask("definition", "m.fsm", mark);
        assert_eq!(editor.show(&found), [place]);
    }
}
