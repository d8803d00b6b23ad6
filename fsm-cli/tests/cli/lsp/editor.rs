//! A small editor, which counts columns in UTF-16 as the protocol does.

use std::collections::{BTreeMap, VecDeque};
use std::io::BufReader;
use std::process::{Child, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use lsp_server::{Message, Notification, Request, ResponseError};
use percent_encoding::{CONTROLS, percent_decode_str, utf8_percent_encode};
use serde_json::{Value, json};

use crate::sandbox::Sandbox;

/// Only a server that hangs takes this long.
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Editor {
    pub sandbox: Sandbox,
    pub server: Child,
    pub capabilities: Value,
    /// What the server has sent of its own accord, and no test has looked at yet.
    pub unread: VecDeque<Message>,
    inbox: Receiver<Message>,
    buffers: BTreeMap<String, (i32, String)>,
}

impl Editor {
    /// Starts a server on a folder with these files in it.
    pub fn with(files: &[(&str, &str)]) -> Self {
        Self::start(files, "", full_capabilities())
    }

    /// Starts a server whose workspace is the subfolder `root`, for an editor with these capabilities.
    pub fn start(files: &[(&str, &str)], root: &str, capabilities: Value) -> Self {
        let sandbox = Sandbox::with(files);
        let mut command = sandbox.command(&["lsp", "--stdio"]);
        let command = command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut server = command.stderr(Stdio::piped()).spawn().unwrap();
        let mut output = BufReader::new(server.stdout.take().unwrap());
        let (sender, inbox) = channel();
        std::thread::spawn(move || {
            while let Some(message) = Message::read(&mut output).unwrap() {
                _ = sender.send(message);
            }
        });
        let mut editor = Self {
            sandbox,
            server,
            capabilities: Value::Null,
            unread: VecDeque::new(),
            inbox,
            buffers: BTreeMap::new(),
        };
        let hello = json!({ "rootUri": editor.uri(root), "capabilities": capabilities });
        editor.capabilities = editor.request("initialize", hello).unwrap()["capabilities"].take();
        editor.notify("initialized", json!({}));
        editor
    }

    pub fn uri(&self, name: &str) -> String {
        if name.starts_with("untitled:") {
            return name.to_owned();
        }
        let path = self.sandbox.path(name).to_str().unwrap().replace('\\', "/");
        let path = utf8_percent_encode(path.trim_start_matches('/'), const { &CONTROLS.add(b' ') });
        format!("file:///{path}")
    }

    fn name(&self, uri: &str) -> String {
        let name = uri.strip_prefix(&self.uri("")).unwrap_or(uri);
        percent_decode_str(name).decode_utf8().unwrap().into_owned()
    }

    pub fn text(&self, name: &str) -> String {
        let buffer = self.buffers.get(name);
        buffer.map_or_else(|| self.sandbox.read(name), |(_, text)| text.clone())
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        let message = Message::from(Notification::new(method.to_owned(), params));
        message.write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    pub fn request(&mut self, method: &str, params: Value) -> Result<Value, ResponseError> {
        let message = Message::from(Request::new(1.into(), method.to_owned(), params));
        message.write(self.server.stdin.as_mut().unwrap()).unwrap();
        loop {
            match self.inbox.recv_timeout(PATIENCE).unwrap() {
                Message::Response(response) => return response.response_result,
                other => self.unread.push_back(other),
            }
        }
    }

    /// Opens a buffer with this text, or changes it to that. The disk stays as it is.
    pub fn write(&mut self, name: &str, text: &str) {
        let version = self.buffers.get(name).map_or(1, |(version, _)| version + 1);
        (self.buffers).insert(name.to_owned(), (version, text.to_owned()));
        let uri = self.uri(name);
        if version == 1 {
            let opened = json!({ "uri": uri, "languageId": "fsm", "version": 1, "text": text });
            self.notify("textDocument/didOpen", json!({ "textDocument": opened }));
        } else {
            let document = json!({ "uri": uri, "version": version });
            let change = json!({ "textDocument": document, "contentChanges": [{ "text": text }] });
            self.notify("textDocument/didChange", change);
        }
    }

    pub fn open(&mut self, name: &str) {
        self.write(name, &self.text(name));
    }

    pub fn close(&mut self, name: &str) {
        self.buffers.remove(name);
        let document = json!({ "textDocument": { "uri": self.uri(name) } });
        self.notify("textDocument/didClose", document);
    }

    /// The parameters for a cursor at the `^` of `mark`, which otherwise quotes the buffer.
    pub fn at(&self, name: &str, mark: &str) -> Value {
        let text = self.text(name);
        let start = text.find(&mark.replace('^', "")).expect(mark);
        let before = &text[..start + mark.find('^').unwrap_or(0)];
        let column = before.rsplit('\n').next().unwrap().encode_utf16().count();
        let position = json!({ "line": before.matches('\n').count(), "character": column });
        json!({
            "textDocument": { "uri": self.uri(name) },
            "position": position,
            "range": { "start": position, "end": position },
            "context": { "includeDeclaration": true, "diagnostics": [], "triggerKind": 1 },
            "options": { "tabSize": 4, "insertSpaces": true },
        })
    }

    /// The result of `textDocument/METHOD` at a mark.
    pub fn ask(&mut self, method: &str, name: &str, mark: &str) -> Value {
        let method = format!("textDocument/{method}");
        self.request(&method, self.at(name, mark)).unwrap()
    }

    /// Waits until a file's present text has diagnostics with just these codes.
    #[track_caller]
    pub fn expect_diagnostics(&mut self, name: &str, codes: &[&str]) -> Vec<Value> {
        let version = json!(self.buffers.get(name).map(|(version, _)| version));
        let (mut latest, mut next) = (Value::Null, 0);
        loop {
            if next == self.unread.len() {
                let message = self.inbox.recv_timeout(PATIENCE);
                (self.unread).push_back(message.unwrap_or_else(|_| panic!("{latest:#}")));
            }
            match &self.unread[next] {
                Message::Notification(news) if news.params["uri"] == self.uri(name) => {
                    latest = news.params.clone();
                    self.unread.remove(next);
                }
                _ => {
                    next += 1;
                    continue;
                }
            }
            let found = latest["diagnostics"].as_array().unwrap();
            if latest["version"] == version && found.iter().map(|it| &it["code"]).eq(codes) {
                return found.clone();
            }
        }
    }

    /// The text in a range.
    pub fn quote(&self, name: &str, range: &Value) -> String {
        let text = self.text(name);
        text[offset(&text, &range["start"])..offset(&text, &range["end"])].to_owned()
    }

    /// Locations as `file:line text`, sorted.
    pub fn show(&self, locations: &Value) -> Vec<String> {
        let shown = locations.as_array().unwrap().iter().map(|location| {
            let (name, range) = (
                self.name(location["uri"].as_str().unwrap()),
                &location["range"],
            );
            let line = range["start"]["line"].as_u64().unwrap() + 1;
            format!("{name}:{line} {}", self.quote(&name, range))
        });
        let mut shown: Vec<_> = shown.collect();
        shown.sort();
        shown
    }

    pub fn apply(&mut self, name: &str, edits: &Value) {
        let mut text = self.text(name);
        let edits = edits.as_array().unwrap().iter().map(|edit| {
            let [start, end] = ["start", "end"].map(|end| offset(&text, &edit["range"][end]));
            (start, end, edit["newText"].as_str().unwrap())
        });
        let mut edits: Vec<_> = edits.collect();
        edits.sort_by_key(|edit| edit.0);
        for &(start, end, new) in edits.iter().rev() {
            text.replace_range(start..end, new);
        }
        self.write(name, &text);
    }

    pub fn apply_everywhere(&mut self, edit: &Value) {
        for (uri, edits) in edit["changes"].as_object().unwrap() {
            self.apply(&self.name(uri), edits);
        }
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        _ = self.server.kill();
        _ = self.server.wait();
    }
}

pub fn full_capabilities() -> Value {
    let kinds = json!({ "valueSet": Vec::from_iter(1..=25) });
    let formats = ["markdown", "plaintext"];
    json!({
        "workspace": { "didChangeWatchedFiles": { "dynamicRegistration": true } },
        "textDocument": {
            "codeAction": { "codeActionLiteralSupport": { "codeActionKind": { "valueSet": [] } } },
            "completion": {
                "completionItem": { "documentationFormat": formats },
                "completionItemKind": kinds,
            },
            "documentSymbol": { "hierarchicalDocumentSymbolSupport": true, "symbolKind": kinds },
            "hover": { "contentFormat": formats },
            "publishDiagnostics": { "relatedInformation": true, "tagSupport": { "valueSet": [1] } },
            "rename": { "prepareSupport": true },
        },
    })
}

fn offset(text: &str, position: &Value) -> usize {
    let [line, column] = ["line", "character"].map(|it| position[it].as_u64().unwrap() as usize);
    let start: usize = text.split_inclusive('\n').take(line).map(str::len).sum();
    let units: Vec<_> = text[start..].encode_utf16().take(column).collect();
    start + String::from_utf16(&units).unwrap().len()
}
