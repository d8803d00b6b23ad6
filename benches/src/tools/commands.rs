//! How long the `fsm` command and its studio take, on small machines and on large ones.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::{env, fs};

use serde_json::{Value, json};

use super::synthetic::Graph;
use crate::measure::{median, timed};

const ROUNDS: usize = 5;
const FRAMES: usize = 51;

/// The name of a row, the machine, and the command that gives its inputs their values.
type Subject = (&'static str, String, String);

pub fn print() -> io::Result<()> {
    let fsm = build()?;
    let folder = tempfile::tempdir()?;
    let [file, script] = ["enemy.fsm", "script"].map(|name| folder.path().join(name));
    println!(
        "Median milliseconds.\n\n| machine | `check` | `run`, 1 min | `expand` | `dot` | `dot` to SVG \
         | studio: a frame | a frame after 59 min |\n|{}",
        "---|".repeat(8)
    );
    for (name, machine, set) in subjects() {
        fs::write(&file, &machine)?;
        fs::write(&script, format!("{set} wait 1min"))?;
        let time = |arguments: &[&str], rounds| {
            let samples = (0..rounds).map(|_| {
                let mut command = Command::new(&fsm);
                command.args(arguments).arg(&file);
                succeed(command.stdin(fs::File::open(&script)?))
            });
            let samples = samples.collect::<io::Result<_>>();
            samples.map(|samples| format!(" {:.0} |", median(samples)))
        };
        print!("| {name} |");
        for command in ["check", "run", "expand", "dot"] {
            print!("{}", time(&[command], ROUNDS)?);
        }
        print!("{}", time(&["dot", "--format", "svg"], 1)?);
        let mut studio = Studio::start(&fsm, &file)?;
        for wait in ["1s", "59min"] {
            print!(
                " {:.1} |",
                studio.frame_after(&format!("{set} wait {wait}"))?
            );
        }
        println!();
    }
    Ok(())
}

fn subjects() -> [Subject; 3] {
    let boss = include_str!("../../../examples/enemies/boss.fsm").to_owned();
    // With these inputs most rules are true, so the machine moves on every tick.
    let inputs = (0..10).map(|n| format!("set flag{n} = true, level{n} = 0.0\n"));
    let set = String::from_iter(inputs);
    [
        ("Boss", boss, "set distance = 1.0".to_owned()),
        ("200 states", Graph::random(200, 2).fsm(), set.clone()),
        ("2,000 states", Graph::random(2_000, 2).fsm(), set),
    ]
}

fn build() -> io::Result<PathBuf> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--release", "-p", "fsm-cli"]);
    succeed(cargo.current_dir(env!("CARGO_MANIFEST_DIR")))?;
    Ok(env::current_exe()?.with_file_name("../release/fsm"))
}

/// The milliseconds that a command takes.
fn succeed(command: &mut Command) -> io::Result<f64> {
    let (output, nanoseconds) = timed(|| command.output());
    let output = output?;
    let failure = || io::Error::other(String::from_utf8_lossy(&output.stderr));
    (output.status.success().then_some(nanoseconds / 1e6)).ok_or_else(failure)
}

/// A studio, and one connection to it that stays open, as a browser's does.
struct Studio {
    process: Child,
    connection: BufReader<TcpStream>,
    revision: Value,
}

impl Studio {
    fn start(fsm: &Path, file: &Path) -> io::Result<Self> {
        let mut process = Command::new(fsm)
            .args(["studio", "--port", "0"])
            .arg(file)
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()?;
        let mut address = String::new();
        BufReader::new(process.stdout.take().expect("it is piped")).read_line(&mut address)?;
        let host = address.split('/').nth(2).unwrap_or_default();
        Ok(Self {
            connection: BufReader::new(TcpStream::connect(host)?),
            process,
            revision: json!(""),
        })
    }

    /// The time from asking for a frame to having read it, at the end of a script.
    fn frame_after(&mut self, script: &str) -> io::Result<f64> {
        self.ask(&json!({ "do": "load", "script": script }))?;
        self.ask(&json!({ "do": "seek", "step": u32::MAX }))?;
        let play = json!({ "do": "play", "micros": 25_000 });
        let samples = (0..FRAMES).map(|_| self.ask(&play));
        samples.collect::<io::Result<_>>().map(median)
    }

    fn ask(&mut self, command: &Value) -> io::Result<f64> {
        let body = json!({ "revision": self.revision, "command": command }).to_string();
        let (answer, nanoseconds) = timed(|| self.post(&body));
        let mut reply: Value = serde_json::from_slice(&answer?)?;
        assert!(reply["refusal"].is_null() && reply["view"].is_object());
        self.revision = reply["revision"].take();
        Ok(nanoseconds / 1e6)
    }

    fn post(&mut self, body: &str) -> io::Result<Vec<u8>> {
        let stream = self.connection.get_mut();
        let request = format!(
            "POST /command HTTP/1.1\r\nHost: {}\r\nContent-Type: application/json\r\n\
             Content-Length: {}\r\n\r\n{body}",
            stream.peer_addr()?,
            body.len()
        );
        stream.write_all(request.as_bytes())?;
        let lines = self.connection.by_ref().lines().map_while(Result::ok);
        let headers = lines.take_while(|line| !line.is_empty());
        let lengths =
            headers.filter_map(|line| line.strip_prefix("Content-Length: ")?.parse::<usize>().ok());
        let mut answer = vec![0; lengths.sum()];
        self.connection.read_exact(&mut answer).map(|()| answer)
    }
}

impl Drop for Studio {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}
