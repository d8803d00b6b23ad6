//! Measures fsm beside its peers. `docs/performance.md` has the method.
//!
//! `cargo run --release -p fsm-benches -- [WORD..]` prints the table of steps, or only the rows
//! that the words name, as in `lecture calm 100000 inlined`. `build` measures build times instead,
//! `checks` the design checks, `lsp` the language server, and `cli` the commands and the studio.

mod boss;
mod brawler;
mod build_time;
mod checks;
mod commands;
mod contender;
mod dragon;
mod keystroke;
mod lecture;
mod measure;
mod periodic;
#[expect(dead_code, reason = "the build script uses the other notations")]
mod synthetic;
mod table;
mod tally;
mod turret;
mod wide;
mod workload;
mod world;

use std::process::ExitCode;

fn main() -> ExitCode {
    let words: Vec<String> = std::env::args().skip(1).collect();
    let workloads = [
        table::workload::<lecture::Grunt>(),
        table::workload::<brawler::Brawler>(),
        table::workload::<boss::Boss>(),
        table::workload::<wide::Wide>(),
        table::workload::<dragon::Dragon>(),
        table::workload::<turret::Turret>(),
    ];
    let result = if words == ["build"] {
        build_time::print().map_err(|error| error.to_string())
    } else if words == ["cli"] {
        commands::print().map_err(|error| error.to_string())
    } else if words == ["checks"] {
        checks::print().map_err(|error| error.to_string())
    } else if words == ["lsp"] {
        keystroke::print().map_err(|error| error.to_string())
    } else {
        table::print(&workloads, words)
    };
    if let Err(reason) = &result {
        eprintln!("error: {reason}");
    }
    ExitCode::from(u8::from(result.is_err()))
}
