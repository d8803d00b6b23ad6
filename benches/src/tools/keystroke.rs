//! How long the language server takes to answer a keystroke, over its standard input and output.

use std::io::{self, BufReader};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Duration;
use std::{fs, thread};

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

use super::synthetic::Graph;
use crate::measure::{median, timed};

const KEYSTROKES: usize = 15;

/// The time between the keystrokes of a quick typist.
const PAUSE: Duration = Duration::from_millis(100);

pub fn print() -> io::Result<()> {
    let folder = tempfile::tempdir()?;
    let mut names = Vec::new();
    for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../examples/enemies"))? {
        let entry = entry?;
        fs::copy(entry.path(), folder.path().join(entry.file_name()))?;
        names.push(entry.file_name().to_string_lossy().into_owned());
    }
    names.sort();
    for rules_each in [2, 5] {
        // Without its `#[allow]`, so that every check runs.
        let wide = Graph::random(200, rules_each).fsm();
        let wide = wide.split_once('\n').map_or("", |(_, machine)| machine);
        let name = format!("200-states-{}-rules.fsm", 200 * rules_each);
        fs::write(folder.path().join(&name), wide)?;
        names.push(name);
    }

    let mut server = Server::start()?;
    println!("Median milliseconds.\n");
    println!("| file | every check | an error | completion |\n|---|---|---|---|");
    for name in names {
        let [checks, error, completion] = server.type_in(&folder.path().join(&name))?;
        println!("| {name} | {checks:.1} | {error:.1} | {completion:.1} |");
    }
    server.request("shutdown", Value::Null)?;
    server.notify("exit", Value::Null)?;
    server.process.wait().map(drop)
}

struct Server {
    process: Child,
    output: BufReader<ChildStdout>,
    version: i32,
}

impl Server {
    fn start() -> io::Result<Self> {
        let mut process = Command::new(env!("CARGO"))
            .args(["run", "--quiet", "--release", "-p", "fsm-cli", "--", "lsp"])
            .current_dir(env!("CARGO_MANIFEST_DIR"))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let mut server = Self {
            output: BufReader::new(process.stdout.take().expect("it is piped")),
            process,
            version: 0,
        };
        server.request("initialize", json!({ "capabilities": {} }))?;
        server.notify("initialized", json!({}))?;
        Ok(server)
    }

    /// The times for a change that leaves the file right, for one that leaves a rule half typed,
    /// and for completion in that rule.
    fn type_in(&mut self, path: &Path) -> io::Result<[f64; 3]> {
        let text = fs::read_to_string(path)?;
        let path = path.to_string_lossy().replace('\\', "/");
        let uri = format!("file:///{}", path.trim_start_matches('/'));
        let opened = json!({ "uri": uri, "languageId": "fsm", "version": 0, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": opened }))?;

        let (machine, rest) = text.split_at(text.find("\n}\n").expect("a machine ends"));
        let cursor = json!({ "line": machine.lines().count(), "character": "when a".len() });
        let mut samples = [const { Vec::new() }; 3];
        for (kind, line) in ["// a", "when a"].into_iter().enumerate() {
            for typed in 0..KEYSTROKES {
                let text = format!("{machine}\n{line}{}{rest}", "b".repeat(typed));
                thread::sleep(PAUSE);
                let (changed, nanoseconds) = timed(|| self.change(&uri, &text));
                assert_eq!(changed?, line == "when a", "only the rule is an error");
                samples[kind].push(nanoseconds / 1e6);
            }
        }
        for _ in 0..KEYSTROKES {
            let place = json!({ "textDocument": { "uri": uri }, "position": cursor });
            let (offers, nanoseconds) = timed(|| self.request("textDocument/completion", place));
            assert!(offers?[0].is_object(), "something is offered");
            samples[2].push(nanoseconds / 1e6);
        }
        let closed = json!({ "textDocument": { "uri": uri } });
        self.notify("textDocument/didClose", closed)?;
        Ok(samples.map(median))
    }

    /// Waits for the diagnostics of a new text, and says whether any is an error. For a text that
    /// is right and follows one that was, they come only after the design checks.
    fn change(&mut self, uri: &str, text: &str) -> io::Result<bool> {
        self.version += 1;
        let document = json!({ "uri": uri, "version": self.version });
        let change = json!({ "textDocument": document, "contentChanges": [{ "text": text }] });
        self.notify("textDocument/didChange", change)?;
        loop {
            if let Message::Notification(Notification { params, .. }) = self.read()?
                && params["version"] == self.version
            {
                let mut found = params["diagnostics"].as_array().into_iter().flatten();
                return Ok(found.any(|diagnostic| diagnostic["severity"] == 1));
            }
        }
    }

    fn request(&mut self, method: &str, params: Value) -> io::Result<Value> {
        self.write(Request::new(0.into(), method.to_owned(), params).into())?;
        loop {
            if let Message::Response(response) = self.read()? {
                return (response.response_result).map_err(|error| io::Error::other(error.message));
            }
        }
    }

    fn notify(&mut self, method: &str, params: Value) -> io::Result<()> {
        self.write(Notification::new(method.to_owned(), params).into())
    }

    fn write(&mut self, message: Message) -> io::Result<()> {
        message.write(self.process.stdin.as_mut().expect("it is piped"))
    }

    fn read(&mut self) -> io::Result<Message> {
        Message::read(&mut self.output)?.ok_or_else(|| io::Error::other("the server has ended"))
    }
}
