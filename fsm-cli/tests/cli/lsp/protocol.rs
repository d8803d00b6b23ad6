//! Starting, stopping, and messages that make no sense.

use std::io::read_to_string;

use lsp_server::{ErrorCode, Message};
use serde_json::{Value, json};

use super::editor::Editor;
use crate::sandbox::{DOOR, Sandbox, repository};

#[test]
fn a_shutdown_ends_it_cleanly() {
    let mut editor = Editor::with(&[]);
    assert_eq!(
        editor.request("shutdown", Value::Null).unwrap(),
        Value::Null
    );
    editor.notify("exit", Value::Null);
    assert_eq!(editor.server.wait().unwrap().code(), Some(0));
    let Some(Message::Request(watch)) = editor.unread.front() else {
        panic!("{:?}", editor.unread);
    };
    let watchers = &watch.params["registrations"][0]["registerOptions"]["watchers"];
    assert_eq!(watchers[0]["globPattern"], "**/*.[fF][sS][mM]");
}

#[test]
fn after_a_shutdown_it_refuses_requests_until_told_to_exit() {
    let mut editor = Editor::with(&[]);
    editor.request("shutdown", Value::Null).unwrap();
    editor.write("a.fsm", DOOR);
    for method in ["textDocument/hover", "shutdown"] {
        let refusal = editor.request(method, editor.at("a.fsm", "^")).unwrap_err();
        assert_eq!(refusal.code, ErrorCode::InvalidRequest as i32);
    }
    editor.notify("exit", Value::Null);
    assert_eq!(editor.server.wait().unwrap().code(), Some(0));
}

#[test]
fn it_does_not_outlive_its_editor() {
    let mut editor = Editor::with(&[]);
    assert_eq!(editor.server.wait().unwrap().code(), Some(1));
    let complaint = read_to_string(editor.server.stderr.take().unwrap()).unwrap();
    assert!(complaint.contains("without asking for a shutdown"));
    let confused = Sandbox::with(&[]).fsm_reading(&["lsp"], "hello\n");
    confused.assert_refused(1, "cannot talk to the editor: malformed header");
}

#[test]
fn it_carries_on_after_messages_that_make_no_sense() {
    let mut editor = Editor::with(&[]);
    let unknown = editor.request("textDocument/dance", json!({}));
    assert_eq!(unknown.unwrap_err().code, ErrorCode::MethodNotFound as i32);
    let wrong = editor.request("textDocument/hover", json!({ "position": 3 }));
    assert_eq!(wrong.unwrap_err().code, ErrorCode::InvalidParams as i32);
    editor.notify("textDocument/didOpen", json!(7));
    editor.write("untitled:1", DOOR);
    for name in ["untitled:1", "gone.fsm"] {
        let far = json!({ "line": 4_000_000_000_u32, "character": 4_000_000_000_u32 });
        let params = json!({ "textDocument": { "uri": editor.uri(name) }, "position": far });
        let hover = editor.request("textDocument/hover", params);
        assert_eq!(hover.unwrap(), Value::Null);
    }
    editor.expect_diagnostics("untitled:1", &[]);
}

/// Types a reference enemy, a few characters at a time, and asks for everything on the way.
#[test]
fn every_request_is_answered_in_a_half_typed_file() {
    let whole = std::fs::read_to_string(repository("examples/enemies/guard.fsm")).unwrap();
    let whole = whole.replace("Patrol", "Pâtrol").replace("guard's", "😀");
    let mut editor = Editor::with(&[]);
    for (end, _) in whole.char_indices().step_by(23).take(70) {
        for rest in ["", "\n}\n"] {
            editor.write("a.fsm", &format!("{}{rest}", &whole[..end]));
            let mark = format!("{}^", &whole[..end]);
            for method in [
                "completion",
                "hover",
                "definition",
                "documentSymbol",
                "semanticTokens/full",
                "codeAction",
            ] {
                editor.ask(method, "a.fsm", &mark);
            }
        }
    }
    editor.write("a.fsm", &whole);
    editor.expect_diagnostics("a.fsm", &[]);
}

#[test]
fn touching_the_macro_where_there_is_no_crate_does_nothing() {
    let mut editor = Editor::with(&[("a.fsm", DOOR)]);
    for name in ["a.fsm", "untitled:1"] {
        let answer = editor.request("fsm/touchMacro", json!({ "uri": editor.uri(name) }));
        assert_eq!(answer.unwrap(), Value::Null);
    }
}

/// These files are what real editors are tested with.
#[test]
fn the_manual_gives_the_lines_that_editors_need() {
    let read = |path| std::fs::read_to_string(repository(path)).unwrap();
    for lines in ["editors/neovim/fsm.lua", "editors/helix/languages.toml"] {
        assert!(read("docs/editors.md").contains(&read(lines)), "{lines}");
    }
}
