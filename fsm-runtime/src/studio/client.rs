//! The thread that calls the studio.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::string::String;
use std::sync::Once;
use std::sync::atomic::{AtomicU16, Ordering::Relaxed};
use std::time::Duration;
use std::vec::Vec;
use std::{env, eprintln, format, thread};

use fsm_dsl::attach::{HEADER, Orders, PATH, Report, VERSION};

use super::outbox::{self, Change, Label, Post};

const BETWEEN_REPORTS: Duration = Duration::from_millis(30);
const BETWEEN_CALLS: Duration = Duration::from_millis(250);
/// A studio that is silent for this long counts as gone.
const PATIENCE: Duration = Duration::from_secs(20);
/// No answer of a studio is longer.
const ANSWER_BYTES: u64 = 4096;

static PORT: AtomicU16 = AtomicU16::new(0);

/// Starts the thread, or has it call another port.
pub(super) fn call(port: u16) {
    static STARTED: Once = Once::new();
    PORT.store(port, Relaxed);
    STARTED.call_once(|| {
        let thread = thread::Builder::new().name("fsm studio".into());
        match thread.spawn(|| Client::default().run()) {
            Ok(_) => outbox::turn_on(),
            Err(error) => eprintln!("cannot offer enemies to fsm studio: {error}"),
        }
    });
}

#[derive(Default)]
struct Client {
    game: u64,
    /// Every enemy on offer, for a studio that knows none.
    roster: BTreeMap<u64, Label>,
    /// What a studio last gave as its reason to refuse the game.
    refusal: String,
}

impl Client {
    fn run(mut self) {
        self.game = RandomState::new().hash_one(std::process::id());
        loop {
            // However the talk ends, the thing to do is to call again.
            _ = self.talk(PORT.load(Relaxed));
            outbox::open().set_studio(false);
            self.collect();
            thread::sleep(BETWEEN_CALLS);
        }
    }

    fn talk(&mut self, port: u16) -> io::Result<()> {
        let stream = TcpStream::connect_timeout(&(Ipv4Addr::LOCALHOST, port).into(), PATIENCE)?;
        stream.set_nodelay(true)?;
        stream.set_read_timeout(Some(PATIENCE))?;
        stream.set_write_timeout(Some(PATIENCE))?;
        let mut stream = BufReader::new(stream);

        let mut report = self.collect();
        report.greeting = Some(program_name());
        report.roster = Vec::from_iter(self.roster.iter().map(|(id, it)| (*id, Some(it.offer()))));
        report.news.clear();
        while PORT.load(Relaxed) == port {
            let Orders::CarryOn(pick) = self.post(&mut stream, port, &report)? else {
                break;
            };
            if report.greeting.is_some() {
                outbox::open().set_studio(true);
            }
            if let Some(enemy) = pick.filter(|it| self.roster.contains_key(it)) {
                outbox::open().watch(enemy);
            }
            thread::sleep(BETWEEN_REPORTS);
            report = self.collect();
        }
        Ok(())
    }

    /// Empties the outbox.
    fn collect(&mut self) -> Report {
        let Post {
            roster,
            news,
            watched,
        } = outbox::open().take();
        let changes = roster.into_iter().map(|(enemy, change)| match change {
            Change::New(label) | Change::Relabelled(label) => {
                let offer = label.offer();
                self.roster.insert(enemy, label);
                (enemy, Some(offer))
            }
            Change::Gone => {
                self.roster.remove(&enemy);
                (enemy, None)
            }
        });
        Report {
            roster: changes.collect(),
            game: self.game,
            greeting: None,
            watched,
            news,
        }
    }

    fn post(
        &mut self,
        stream: &mut BufReader<TcpStream>,
        port: u16,
        report: &Report,
    ) -> io::Result<Orders> {
        let body = serde_json::to_string(report)?;
        let request = format!(
            "POST {PATH} HTTP/1.1\r\nHost: 127.0.0.1:{port}\r\n{HEADER}: {VERSION}\r\n\
             Content-Length: {}\r\n\r\n{body}",
            body.len()
        );
        stream.get_mut().write_all(request.as_bytes())?;
        let answer = read_body(stream.take(ANSWER_BYTES))?;
        let orders = serde_json::from_str(&answer);
        if orders.is_err() && answer != self.refusal {
            eprintln!("port {port} does not take this game's enemies: {answer:?}");
            self.refusal = answer;
        }
        Ok(orders?)
    }
}

/// The body of an HTTP response, which the studio always gives the length of.
fn read_body(mut response: impl BufRead) -> io::Result<String> {
    let mut length = None;
    for line in response.by_ref().lines() {
        let line = line?.to_ascii_lowercase();
        if line.is_empty() {
            break;
        }
        let value = line.strip_prefix("content-length:");
        length = length.or(value.and_then(|it| it.trim().parse().ok()));
    }
    io::read_to_string(response.take(length.ok_or(io::ErrorKind::UnexpectedEof)?))
}

fn program_name() -> String {
    let path = env::current_exe().unwrap_or_default();
    let name = path.file_stem().unwrap_or("game".as_ref());
    name.to_string_lossy().into_owned()
}
