//! Answers the browser with the page's own files, the diagram and commands, and a game with orders.

use std::io::{BufReader, Cursor, Read};
use std::thread;
use std::time::Instant;

use fsm_dsl::attach;
use fsm_dsl::limits::FILE_BYTES;
use percent_encoding::percent_decode_str;
use tiny_http::{Header, Method, Request, Server};

use super::session::Session;
use crate::graphviz;

type Response = tiny_http::Response<Cursor<Vec<u8>>>;

const TEXT: &str = "text/plain";
const JSON: &str = "application/json";
const SCRIPT: &str = "text/javascript";

/// The address, the type and the text of each file of the page.
const ASSETS: &[(&str, &str, &str)] = &[
    ("/", "text/html", include_str!("page/index.html")),
    ("/studio.css", "text/css", include_str!("page/studio.css")),
    ("/bars.js", SCRIPT, include_str!("page/bars.js")),
    ("/box.js", SCRIPT, include_str!("page/box.js")),
    ("/camera.js", SCRIPT, include_str!("page/camera.js")),
    ("/controls.js", SCRIPT, include_str!("page/controls.js")),
    ("/diagram.js", SCRIPT, include_str!("page/diagram.js")),
    ("/dialogs.js", SCRIPT, include_str!("page/dialogs.js")),
    ("/dom.js", SCRIPT, include_str!("page/dom.js")),
    ("/folds.js", SCRIPT, include_str!("page/folds.js")),
    ("/game.js", SCRIPT, include_str!("page/game.js")),
    ("/keys.js", SCRIPT, include_str!("page/keys.js")),
    ("/list.js", SCRIPT, include_str!("page/list.js")),
    ("/main.js", SCRIPT, include_str!("page/main.js")),
    ("/panels.js", SCRIPT, include_str!("page/panels.js")),
    ("/server.js", SCRIPT, include_str!("page/server.js")),
    ("/timeline.js", SCRIPT, include_str!("page/timeline.js")),
    ("/transport.js", SCRIPT, include_str!("page/transport.js")),
    ("/widgets.js", SCRIPT, include_str!("page/widgets.js")),
];

/// The page runs only its own scripts, and no other page may frame it or embed its parts.
const HEADERS: [(&str, &str); 4] = [
    (
        "Content-Security-Policy",
        "default-src 'self'; img-src data:; base-uri 'none'; frame-ancestors 'none'",
    ),
    ("Cross-Origin-Resource-Policy", "same-origin"),
    ("X-Content-Type-Options", "nosniff"),
    ("Cache-Control", "no-store"),
];

/// Room for the longest script, with every line break escaped.
const BODY_BYTES: u64 = 2 * FILE_BYTES as u64;

/// Room for a list of several million enemies.
const REPORT_BYTES: u64 = 256 << 20;

/// Answers requests for as long as the listener works.
pub fn serve(listener: &Server, mut session: Session) {
    for mut request in listener.incoming_requests() {
        let (path, query) = request.url().split_once('?').unwrap_or((request.url(), ""));
        let response = match (request.method(), path) {
            _ if !is_own(&request) => reply(403, TEXT, "this is not the studio's own page"),
            (Method::Post, "/command") => command(&mut request, &mut session),
            (Method::Post, attach::PATH) => report(&mut request, &mut session),
            (Method::Get, "/diagram.svg") => {
                // The controls keep working while Graphviz thinks.
                let folded = query.split('&').find_map(|it| it.strip_prefix("folded="));
                let folded = percent_decode_str(folded.unwrap_or_default()).decode_utf8_lossy();
                let dot = session.dot(&Vec::from_iter(folded.split(',')));
                thread::spawn(move || request.respond(diagram(dot)));
                continue;
            }
            (method, path) => match ASSETS.iter().find(|(address, ..)| *address == path) {
                Some((_, kind, text)) if *method == Method::Get => reply(200, kind, *text),
                _ => reply(404, TEXT, "the studio has no such page"),
            },
        };
        // A browser that has gone away needs no answer.
        _ = request.respond(response);
    }
}

/// Any web page can make a browser call loopback, under its own name too if it controls its DNS.
/// The port may be any, since one that is forwarded has another number at the browser's end.
fn is_own(request: &Request) -> bool {
    let is_here = |authority: &str| {
        let ported = authority.rsplit_once(':');
        let ported = ported.filter(|(_, port)| port.parse::<u16>().is_ok());
        let name = ported.map_or(authority, |(name, _)| name);
        matches!(name, "127.0.0.1" | "localhost" | "[::1]")
    };
    let Some(host) = header(request, "Host").filter(|host| is_here(host)) else {
        return false;
    };
    // An image or a script is fetched with no `Origin`. A link may lead to the page itself.
    let site = header(request, "Sec-Fetch-Site");
    let is_link = request.url() == "/" && header(request, "Sec-Fetch-Dest") == Some("document");
    header(request, "Origin").is_none_or(|origin| origin.strip_prefix("http://") == Some(host))
        && (is_link || matches!(site, None | Some("none" | "same-origin")))
}

fn header<'a>(request: &'a Request, name: &'static str) -> Option<&'a str> {
    let found = request.headers().iter().find(|any| any.field.equiv(name));
    found.map(|header| header.value.as_str())
}

fn command(request: &mut Request, session: &mut Session) -> Response {
    if header(request, "Content-Type") != Some(JSON) {
        return reply(415, TEXT, "a command is JSON");
    }
    let mut body = Vec::new();
    let read = request.as_reader().take(BODY_BYTES).read_to_end(&mut body);
    if body.len() as u64 == BODY_BYTES {
        return reply(413, TEXT, "the script is too long");
    }
    let answer = read
        .map_err(serde_json::Error::io)
        .and_then(|_| serde_json::from_slice(&body))
        .and_then(|request| serde_json::to_vec(&session.answer(request, Instant::now())));
    match answer {
        Ok(json) => reply(200, JSON, json),
        Err(error) => reply(400, TEXT, format!("this is not a command: {error}")),
    }
}

/// No page can set the game's header, and none can post without an `Origin`.
fn report(request: &mut Request, session: &mut Session) -> Response {
    let version = header(request, attach::HEADER).filter(|_| header(request, "Origin").is_none());
    match version {
        None => return reply(403, TEXT, "this is not a game"),
        Some(attach::VERSION) => {}
        Some(other) => {
            let own = attach::VERSION;
            let reason = format!("the game has fsm-runtime {other}, and the studio is fsm {own}");
            return reply(400, TEXT, reason);
        }
    }
    let body = BufReader::new(request.as_reader().take(REPORT_BYTES));
    let orders = serde_json::from_reader(body)
        .and_then(|report| serde_json::to_vec(&session.game.hear(report, Instant::now())));
    match orders {
        Ok(json) => reply(200, JSON, json),
        Err(error) => reply(400, TEXT, format!("this is not a report: {error}")),
    }
}

fn diagram(dot: Result<String, String>) -> Response {
    match dot.and_then(|dot| graphviz::draw(&dot, "svg")) {
        Ok(svg) => reply(200, "image/svg+xml", svg),
        Err(reason) => reply(503, TEXT, format!("No diagram: {reason}")),
    }
}

fn reply(status: u16, kind: &str, body: impl Into<Vec<u8>>) -> Response {
    let kind = format!("{kind}; charset=utf-8");
    let mut response = Response::from_data(body).with_status_code(status);
    for (name, value) in HEADERS.into_iter().chain([("Content-Type", &*kind)]) {
        response.add_header(Header::from_bytes(name, value).expect("the headers are ASCII"));
    }
    // In one piece, since its length is known.
    response.with_chunked_threshold(usize::MAX)
}
