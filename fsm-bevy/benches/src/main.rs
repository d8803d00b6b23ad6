//! Times whole `App::update`s of a horde of Grunts. `docs/performance.md` has the method.

mod by_hand;
mod contender;
mod game;
mod measure;
mod perception;
mod rules;
mod script;
mod with_fsm;
mod with_gearbox;
mod with_seldom_state;

use std::process::ExitCode;

use contender::{ENTRIES, Entry, Executor, Side};
use measure::{Case, Row, measure};
use script::Regime;

fsm_bevy::fsm!("../../examples/enemies/grunt.fsm");

/// The Bevy that `game` and `perception` are compiled for here.
mod engine {
    pub use bevy::{app, ecs, time};

    pub type Tell = fsm_bevy::Tell<crate::Grunt>;
    pub type Act = fsm_bevy::Act<crate::Grunt>;

    pub fn use_one_thread(schedule: &mut ecs::schedule::Schedule) {
        schedule.set_executor(ecs::schedule::SingleThreadedExecutor::new());
    }
}

/// Each size of horde, and how many rounds it is timed for.
const HORDES: [(usize, usize); 3] = [(100, 201), (10_000, 31), (100_000, 7)];

fn main() -> ExitCode {
    match run(std::env::args().skip(1).collect()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(reason) => {
            eprintln!("error: {reason}");
            ExitCode::FAILURE
        }
    }
}

fn run(unread: Vec<String>) -> Result<(), String> {
    let known = Vec::new();
    let mut words = Words { unread, known };
    let executors = words.choose(&Executor::ALL, |it| it.name().into());
    let hordes = words.choose(&HORDES, |it| it.0.to_string());
    let regimes = words.choose(&Regime::ALL, |it| it.name().into());
    let entries = words.choose(&ENTRIES, |it| it.name.into());
    if let Some(word) = words.unread.first() {
        return Err(format!("`{word}` is none of {}", words.known.join(", ")));
    }
    print_heading(&entries);
    for &executor in &executors {
        for &(count, rounds) in &hordes {
            for &regime in &regimes {
                let case = Case {
                    executor,
                    count,
                    regime,
                };
                print_row(case, &entries, &measure(case, &entries, rounds)?);
            }
        }
    }
    Ok(())
}

/// The arguments, which narrow the table.
struct Words {
    unread: Vec<String>,
    known: Vec<String>,
}

impl Words {
    /// Those that are named, or else all.
    fn choose<T: Copy>(&mut self, all: &[T], name: impl Fn(&T) -> String) -> Vec<T> {
        let named = Vec::from_iter(
            all.iter()
                .copied()
                .filter(|it| self.unread.contains(&name(it))),
        );
        self.known.extend(all.iter().map(name));
        self.unread.retain(|word| !self.known.contains(word));
        if named.is_empty() {
            all.to_vec()
        } else {
            named
        }
    }
}

fn print_heading(entries: &[Entry]) {
    println!("Microseconds for an update. After each of fsm's: how many times faster it is than");
    println!("the faster hand-written system, and than the faster crate.\n");
    let names = Vec::from_iter(entries.iter().map(|it| it.name));
    println!(
        "| Executor | Enemies | Regime | Moved | {} |",
        names.join(" | ")
    );
    println!("|---|--:|---|--:|{}", "--:|".repeat(names.len()));
}

fn print_row(case: Case, entries: &[Entry], row: &Row) {
    let (executor, regime) = (case.executor.name(), case.regime.name());
    print!(
        "| {executor} | {} | {regime} | {:.1}% |",
        case.count,
        100.0 * row.moved
    );
    for (index, entry) in entries.iter().enumerate() {
        print!(" {:.1}", row.micros(index));
        for side in [Side::ByHand, Side::Crate] {
            let peers = (0..entries.len()).filter(|&peer| entries[peer].side == side);
            let least = peers.map(|peer| row.ratio(peer, index)).reduce(f64::min);
            if let Some(ratio) = least.filter(|_| entry.side == Side::Fsm) {
                print!(", {ratio:.2}x");
            }
        }
        print!(" |");
    }
    println!();
}
