//! `fsm studio`: a page on which to try a machine, or to watch one in a running [`game`].
//!
//! The page in `page/` only shows things. It sends a [`protocol::Command`] to the [`server`], whose
//! [`session`] keeps a [`run`](mod@run) of each machine on the interpreter and answers with a [`view`]
//! of it. A run is also a [`record`] by name, of which each saved [`version`] gets a [`replay`].

mod blame;
mod catalog;
mod clock;
mod controls;
mod export;
mod game;
mod log;
mod protocol;
mod reasons;
mod record;
mod renames;
mod replay;
mod run;
mod script;
mod server;
mod session;
mod simulation;
mod situation;
#[cfg(test)]
mod tests;
mod thresholds;
mod timeline;
mod typed;
mod version;
mod view;
mod watch;

use std::error::Error;
use std::net::{Ipv4Addr, TcpListener};
use std::path::PathBuf;

use fsm_dsl::attach::USUAL_PORT;

use crate::console;
use crate::outcome::{Failure, Outcome};
use session::Session;

/// Try a machine in the browser, or watch one in a running game
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fsm studio
  fsm studio grunt.fsm
  fsm studio enemies/
  fsm studio mage.fsm --machine BlindMage --port 8000")]
pub struct Args {
    /// A file, or a folder of them; the page follows what is saved. With none, it waits for a game
    file: Option<PathBuf>,
    /// The machine to show first, if there are several
    #[arg(long, value_name = "NAME", requires = "file")]
    machine: Option<String>,
    /// The port on 127.0.0.1 [default: 7878, or any that is free]
    #[arg(long)]
    port: Option<u16>,
}

/// Runs the command, until it is interrupted.
pub fn run(args: &Args) -> Outcome {
    let session = match &args.file {
        Some(file) => Session::open(file, args.machine.as_deref())?,
        None => Session::without_files(),
    };
    let listener = match args.port {
        Some(port) => listen(port),
        // So that an open tab, and a game, find the studio again when it is restarted.
        None => listen(USUAL_PORT).or_else(|_| listen(0)),
    }
    .map_err(|error| Failure::Error(format!("cannot listen on 127.0.0.1: {error}")))?;
    let address = listener.server_addr().to_ip();
    let port = address.expect("it listens on an IP address").port();
    console::print(format!("http://127.0.0.1:{port}/\n"))?;
    console::say("Open that address in a browser. Ctrl-C stops the studio.");
    if args.port.is_none() && port != USUAL_PORT {
        console::say(&format!(
            "Port {USUAL_PORT} is taken, so a game must call `connect_at({port})`."
        ));
    }
    server::serve(&listener, session);
    Err(Failure::Error("the studio can no longer listen".to_owned()))
}

fn listen(port: u16) -> Result<tiny_http::Server, Box<dyn Error + Send + Sync>> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
    // Connections inherit this. Without it, the body of each answer waits 40 ms for its headers
    // to be acknowledged.
    socket2::SockRef::from(&listener).set_tcp_nodelay(true)?;
    tiny_http::Server::from_listener(listener, None)
}
