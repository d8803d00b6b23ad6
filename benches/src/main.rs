//! Measures fsm beside its peers. `docs/performance.md` has the method.
//!
//! `cargo run --release -p fsm-benches -- [WORD..]` prints the table of steps, or only the rows
//! that the words name, as in `lecture calm 100000`. `1000000` and `called` run only when named.
//! `threads` before such words sets a `Crowd` on two threads against one.
//! `build` measures build times instead, `checks` the design checks, `lsp` the language server, and
//! `cli` the commands and the studio.

#![cfg_attr(
    not(feature = "default"),
    allow(unused, reason = "each workload uses a part of the harness")
)]

#[cfg(feature = "boss")]
mod boss;
#[cfg(feature = "brawler")]
mod brawler;
mod catalog;
mod contender;
#[cfg(feature = "dragon")]
mod dragon;
mod driven;
#[cfg(feature = "duelist")]
mod duelist;
mod filter;
#[cfg(feature = "hero")]
mod hero;
#[cfg(feature = "lecture")]
mod lecture;
mod measure;
#[cfg(any(feature = "ghoul", feature = "shaman"))]
mod monsters;
mod periodic;
mod reading;
#[cfg(feature = "sentinel")]
mod sentinel;
mod sharing;
#[cfg(feature = "soldier")]
mod soldier;
#[cfg(feature = "stalker")]
mod stalker;
mod summary;
mod table;
mod tally;
#[cfg(feature = "threads")]
mod threads;
mod timer;
#[cfg(feature = "tools")]
mod tools;
#[cfg(feature = "turret")]
mod turret;
#[cfg(feature = "warlord")]
mod warlord;
#[cfg(feature = "wide")]
mod wide;
mod workload;
mod world;

use std::process::ExitCode;

use filter::Filter;

fn main() -> ExitCode {
    let result = run(std::env::args().skip(1).collect());
    if let Err(reason) = &result {
        eprintln!("error: {reason}");
    }
    ExitCode::from(u8::from(result.is_err()))
}

fn run(words: Vec<String>) -> Result<(), String> {
    #[cfg(feature = "tools")]
    if let [word] = &words[..]
        && let Some(result) = tools::print(word)
    {
        return result;
    }
    #[cfg(feature = "threads")]
    if let [first, rest @ ..] = &words[..]
        && first == "threads"
    {
        return threads::print(&Filter::new(rest.to_vec())?);
    }
    summary::print(&table::print(&Filter::new(words)?)?);
    Ok(())
}
