//! The table of ticks and sends, in Markdown.

use crate::measure::{Row, measure};
use crate::workload::Workload;
use crate::world::Regime;

const COUNTS: [usize; 4] = [1, 1_000, 100_000, 1_000_000];
const ACTIONS: [&str; 2] = ["inlined", "called"];
const PEERS: [&str; 4] = ["match", "statig", "smlang", "rust-fsm"];
const LIMITS: [&str; 2] = ["read structs", "read columns"];
const OURS: [&str; 3] = ["tick", "tick_all", "Crowd"];

/// Prints one workload's rows.
pub type Printer = fn(&Filter) -> Result<(), String>;

/// The words on the command line. Of each kind, those named are run, or all if none is.
pub struct Filter(Vec<String>);

pub fn workload<W: Workload>() -> (&'static str, Printer) {
    (W::NAME, print_rows::<W>)
}

pub fn print(workloads: &[(&str, Printer)], words: Vec<String>) -> Result<(), String> {
    let mut known: Vec<String> = workloads
        .iter()
        .map(|(name, _)| (*name).to_owned())
        .collect();
    known.extend(Regime::ALL.map(|regime| regime.name().to_owned()));
    known.extend(COUNTS.map(|count| count.to_string()));
    known.extend(ACTIONS.map(str::to_owned));
    if let Some(word) = words.iter().find(|word| !known.contains(word)) {
        return Err(format!(
            "`{word}` is not `build` or one of: {}",
            known.join(" ")
        ));
    }
    let columns = ["workload", "regime", "enemies", "actions", "moved"];
    let columns = [&columns[..], &PEERS, &LIMITS, &OURS].concat();
    println!("Nanoseconds per step, and how many times faster than the fastest peer.");
    println!("Bold is more than 10% slower than the hand-written match.\n");
    println!(
        "| {} |\n{}|",
        columns.join(" | "),
        "|---".repeat(columns.len())
    );
    let filter = Filter(words);
    let chosen = filter.choose(workloads, |(name, _)| (*name).to_owned());
    chosen
        .iter()
        .try_for_each(|(_, print_rows)| print_rows(&filter))
}

impl Filter {
    fn choose<T: Copy>(&self, all: &[T], word: impl Fn(&T) -> String) -> Vec<T> {
        let named = all.iter().filter(|item| self.0.contains(&word(item)));
        let named: Vec<T> = named.copied().collect();
        if named.is_empty() {
            all.to_vec()
        } else {
            named
        }
    }
}

fn print_rows<W: Workload>(filter: &Filter) -> Result<(), String> {
    let regimes = filter.choose(&Regime::ALL, |regime| regime.name().to_owned());
    for regime in regimes
        .into_iter()
        .filter(|&regime| W::HAS_EVENTS || regime != Regime::Send)
    {
        for count in filter.choose(&COUNTS, usize::to_string) {
            for actions in filter.choose(&ACTIONS, |actions| (*actions).to_owned()) {
                if W::IS_UNTUNED && (count, actions) != (COUNTS[2], ACTIONS[0]) {
                    continue;
                }
                let label = format!("{} | {} | {count} | {actions}", W::NAME, regime.name());
                let row = if actions == ACTIONS[0] {
                    measure::<W, true>(regime, count)
                } else {
                    measure::<W, false>(regime, count)
                };
                let row = row.map_err(|reason| format!("{label}: {reason}"))?;
                println!("| {label} | {} |", cells(&row, regime).join(" | "));
            }
        }
    }
    Ok(())
}

fn cells(row: &Row, regime: Regime) -> Vec<String> {
    let time = |name| Some(row.times.iter().find(|entry| entry.0 == name)?.1);
    let fastest = PEERS
        .into_iter()
        .filter_map(time)
        .fold(f64::INFINITY, f64::min);
    let plain = |name| time(name).map(|time| format!("{time:.2}"));
    let compared = |name| {
        let ours = time(name)?;
        let mark = if ours > 1.1 * time(PEERS[0])? {
            "**"
        } else {
            ""
        };
        Some(format!("{mark}{ours:.2} ({:.1}x){mark}", fastest / ours))
    };
    let is_tick = regime != Regime::Send;
    let mut cells = vec![is_tick.then(|| format!("{:.1}%", row.moved * 100.0))];
    cells.extend(PEERS.map(plain));
    cells.extend(LIMITS.map(|name| plain(name).filter(|_| is_tick)));
    cells.extend(
        OURS.map(|name| compared(name).filter(|_| is_tick || !name.starts_with("tick_all"))),
    );
    cells.into_iter().map(Option::unwrap_or_default).collect()
}
