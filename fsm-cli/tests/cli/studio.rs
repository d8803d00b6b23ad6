//! The studio's server, over a real socket. `tests/browser` has the page.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use crate::sandbox::{DOOR, Sandbox};

struct Studio {
    server: Child,
    host: String,
    sandbox: Sandbox,
}

impl Studio {
    fn start() -> Self {
        let sandbox = Sandbox::with(&[("door.fsm", DOOR)]);
        let mut command = sandbox.command(&["studio", "door.fsm", "--port", "0"]);
        let server = command
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let mut studio = Self {
            server,
            host: String::new(),
            sandbox,
        };
        let mut lines = BufReader::new(studio.server.stdout.take().unwrap()).lines();
        let address = lines.next().unwrap().unwrap();
        assert!(address.starts_with("http://127.0.0.1:"), "{address}");
        studio.host = address["http://".len()..].trim_end_matches('/').to_owned();
        studio
    }

    /// The status of the answer to a request line, headers and a body.
    fn status(&self, request: &str, headers: &[&str], body: &str) -> u16 {
        let headers: String = headers
            .iter()
            .map(|header| format!("{header}\r\n"))
            .collect();
        let length = body.len();
        let mut stream = TcpStream::connect(&self.host).unwrap();
        let text = format!(
            "{request} HTTP/1.1\r\nConnection: close\r\nContent-Length: {length}\r\n{headers}\r\n{body}"
        );
        stream.write_all(text.as_bytes()).unwrap();
        let mut answer = String::new();
        stream.read_to_string(&mut answer).unwrap();
        answer.split(' ').nth(1).unwrap().parse().unwrap()
    }
}

impl Drop for Studio {
    fn drop(&mut self) {
        _ = self.server.kill();
        _ = self.server.wait();
    }
}

const JSON: &str = "Content-Type: application/json";
const STEP: &str = r#"{"revision": "", "command": {"do": "step"}}"#;

#[test]
fn it_serves_its_page_and_nothing_from_the_disk() {
    let studio = Studio::start();
    let host = format!("Host: {}", studio.host);
    assert_eq!(studio.status("GET /", &[&host], ""), 200);
    assert_eq!(
        studio.status(
            "GET /main.js",
            &[&host.replace("127.0.0.1", "localhost")],
            ""
        ),
        200
    );
    let absolute = studio.sandbox.path("door.fsm");
    for path in [
        "/door.fsm",
        "/x/../door.fsm",
        absolute.to_str().unwrap(),
        "/command",
    ] {
        assert_eq!(
            studio.status(&format!("GET {path}"), &[&host], ""),
            404,
            "{path}"
        );
    }
}

#[test]
fn it_answers_only_its_own_page() {
    let studio = Studio::start();
    let host = format!("Host: {}", studio.host);
    let own = format!("Origin: http://{}", studio.host);
    let post = |headers: &[&str]| studio.status("POST /command", headers, STEP);
    assert_eq!(
        post(&[&host, JSON, &own, "Sec-Fetch-Site: same-origin"]),
        200
    );

    assert_eq!(post(&[JSON]), 403);
    assert_eq!(
        post(&[&host.replace("127.0.0.1", "other.invalid"), JSON]),
        403
    );
    for host in ["Host: localhost.invalid:80", "Host: localhost:80.invalid"] {
        assert_eq!(post(&[host, JSON]), 403, "{host}");
    }
    for foreign in [
        "Origin: http://other.invalid",
        "Origin: http://127.0.0.1:1",
        "Origin: null",
        "Sec-Fetch-Site: same-site",
    ] {
        assert_eq!(post(&[&host, JSON, foreign]), 403, "{foreign}");
    }
    assert_eq!(post(&[&host, "Content-Type: text/plain"]), 415);

    let from_afar =
        |path, kind| studio.status(path, &[&host, "Sec-Fetch-Site: cross-site", kind], "");
    assert_eq!(from_afar("GET /diagram.svg", "Sec-Fetch-Dest: image"), 403);
    assert_eq!(from_afar("GET /", "Sec-Fetch-Dest: document"), 200);
}

#[test]
fn it_answers_through_a_forwarded_port() {
    let studio = Studio::start();
    for address in ["localhost:9000", "127.0.0.1", "[::1]:9000"] {
        let host = format!("Host: {address}");
        let post = |origin: &str| studio.status("POST /command", &[&host, JSON, origin], STEP);
        assert_eq!(post(&format!("Origin: http://{address}")), 200, "{address}");
        assert_eq!(post("Origin: http://localhost:9001"), 403, "{address}");
    }
}

#[test]
fn it_outlives_what_is_not_a_command() {
    let studio = Studio::start();
    let host = format!("Host: {}", studio.host);
    let post = |body: &str| studio.status("POST /command", &[&host, JSON], body);
    assert_eq!(post("{"), 400);
    assert_eq!(post(&STEP.replace("step", "dance")), 400);
    assert_eq!(post(STEP), 200);
}

#[test]
fn a_port_that_is_taken_is_an_error() {
    let studio = Studio::start();
    let port = studio.host.rsplit(':').next().unwrap();
    let second = studio.sandbox.fsm(&["studio", "door.fsm", "--port", port]);
    second.assert_refused(1, "cannot listen");
}
