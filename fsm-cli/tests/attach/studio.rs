//! An `fsm studio` that this process, as a game, calls.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{fs, thread};

use serde_json::{Value, json};

const FSM: &str = env!("CARGO_BIN_EXE_fsm");

/// A game calls one studio at a time, so the tests take turns.
pub fn turn() -> MutexGuard<'static, ()> {
    static TURN: Mutex<()> = Mutex::new(());
    TURN.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Tries until there is a result.
#[track_caller]
pub fn eventually<T, E: std::fmt::Display>(mut attempt: impl FnMut() -> Result<T, E>) -> T {
    let deadline = Instant::now() + Duration::from_secs(60);
    loop {
        match attempt() {
            Ok(result) => return result,
            Err(last) => assert!(Instant::now() < deadline, "it stayed at {last}"),
        }
        thread::sleep(Duration::from_millis(5));
    }
}

pub struct Studio {
    server: Child,
    pub port: u16,
}

impl Studio {
    /// One that no game calls. With port 0, it takes any that is free.
    pub fn at(port: u16) -> Self {
        let mut command = Command::new(FSM);
        command.args(["studio", "--port", &port.to_string()]);
        let piped = command.stdout(Stdio::piped()).stderr(Stdio::null());
        let mut server = piped.spawn().unwrap();
        let mut lines = BufReader::new(server.stdout.take().unwrap()).lines();
        let address = lines.next().unwrap().unwrap();
        let port = address.trim_end_matches('/').rsplit(':').next().unwrap();
        let port = port.parse().unwrap();
        Self { server, port }
    }

    /// One that this game has found.
    pub fn attached() -> Self {
        let studio = Self::at(0);
        fsm_runtime::studio::connect_at(studio.port);
        studio.until(|| {}, |it| it["game"]["is_running"] == true);
        studio
    }

    /// The status and the body of the answer.
    pub fn post(&self, path: &str, headers: &[&str], body: &Value) -> (u16, String) {
        let (port, body) = (self.port, body.to_string());
        let headers = String::from_iter(headers.iter().map(|it| format!("{it}\r\n")));
        let request = format!(
            "POST {path} HTTP/1.1\r\nHost: 127.0.0.1:{port}\r\nConnection: close\r\n\
             Content-Length: {}\r\n{headers}\r\n{body}",
            body.len()
        );
        let mut stream = TcpStream::connect(("127.0.0.1", port)).unwrap();
        stream.write_all(request.as_bytes()).unwrap();
        let mut answer = String::new();
        stream.read_to_string(&mut answer).unwrap();
        let (head, body) = answer.split_once("\r\n\r\n").unwrap();
        (
            head.split(' ').nth(1).unwrap().parse().unwrap(),
            body.into(),
        )
    }

    pub fn ask(&self, request: &Value) -> Value {
        let (status, body) = self.post("/command", &["Content-Type: application/json"], request);
        assert_eq!(status, 200, "{body}");
        serde_json::from_str(&body).unwrap()
    }

    pub fn look(&self) -> Value {
        self.ask(&json!({"revision": "", "command": {"do": "look"}}))
    }

    pub fn command(&self, command: Value) -> Value {
        self.ask(&json!({"revision": self.look()["revision"], "command": command}))
    }

    /// Plays frames until the studio's reply passes a test.
    #[track_caller]
    pub fn until(&self, mut frame: impl FnMut(), test: impl Fn(&Value) -> bool) -> Value {
        eventually(|| {
            frame();
            let reply = self.look();
            if test(&reply) { Ok(reply) } else { Err(reply) }
        })
    }

    /// Copies the run as a test, and sees it pass beside this text.
    pub fn copy_test(&self, text: &str) -> String {
        let reply = self.command(json!({"do": "export"}));
        let test = reply["test"].as_str().unwrap();
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("enemy.fsm");
        fs::write(&path, format!("{text}\n{test}")).unwrap();
        let output = Command::new(FSM).arg("test").arg(path).output().unwrap();
        let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(output.status.success(), "{test}\n{said}");
        assert!(said.contains("1 passed"), "{said}");
        test.to_owned()
    }
}

impl Drop for Studio {
    fn drop(&mut self) {
        _ = self.server.kill();
        _ = self.server.wait();
    }
}
