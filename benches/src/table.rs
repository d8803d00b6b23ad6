//! The table of ticks and sends, in Markdown.

use crate::filter::{Filter, INLINED};
use crate::measure::Row;
use crate::world::Regime;

pub const BY_HAND: &str = "match";
pub const PEERS: [&str; 4] = [BY_HAND, "statig", "smlang", "rust-fsm"];
const LIMITS: [&str; 2] = ["read structs", "read columns"];
pub const OURS: [&str; 3] = ["tick", "tick_all", "Crowd"];
/// The least speed, beside the hand-written `match`, that is not a loss.
pub const PAR: f64 = 0.85;

/// A row that has been measured.
pub struct Line {
    pub workload: &'static str,
    pub regime: Regime,
    pub count: usize,
    pub actions: &'static str,
    pub row: Row,
}

/// Measures and prints the rows that the filter chooses.
pub fn print(filter: &Filter) -> Result<Vec<Line>, String> {
    println!("Nanoseconds per step, and how many times faster than the fastest peer.");
    println!("Bold is under {PAR} of the hand-written match's speed.\n");
    let columns = ["workload", "regime", "enemies", "actions", "moved"];
    print_header(&[&columns[..], &PEERS, &LIMITS, &OURS].concat());
    let mut lines = Vec::new();
    for workload in filter.workloads() {
        for regime in filter.regimes(&workload) {
            for count in filter.counts() {
                for actions in filter.actions() {
                    let label = format!(
                        "{} | {} | {count} | {actions}",
                        workload.name,
                        regime.name()
                    );
                    let measure = if actions == INLINED {
                        workload.inlined
                    } else {
                        workload.called
                    };
                    let row = measure(workload.trial(regime, count))
                        .map_err(|reason| format!("{label}: {reason}"))?;
                    let line = Line {
                        workload: workload.name,
                        regime,
                        count,
                        actions,
                        row,
                    };
                    println!("| {label} | {} |", line.cells().join(" | "));
                    lines.push(line);
                }
            }
        }
    }
    Ok(lines)
}

pub fn print_header(columns: &[&str]) {
    println!(
        "| {} |\n{}|",
        columns.join(" | "),
        "|---".repeat(columns.len())
    );
}

impl Line {
    /// How many times faster one of ours is than the fastest of these peers.
    pub fn speedup(&self, name: &str, peers: &[&str]) -> Option<f64> {
        // A slice has no way of its own to send.
        if self.regime == Regime::Send && name == "tick_all" {
            return None;
        }
        let times = peers.iter().filter_map(|peer| self.row.time(peer));
        Some(times.reduce(f64::min)? / self.row.time(name)?)
    }

    /// Its speed beside the hand-written `match`, if that is under [`PAR`].
    pub fn loss(&self, name: &str) -> Option<f64> {
        self.speedup(name, &[BY_HAND]).filter(|&speed| speed < PAR)
    }

    pub fn moved(&self) -> Option<String> {
        (self.regime != Regime::Send).then(|| format!("{:.1}%", self.row.moved * 100.0))
    }

    fn cells(&self) -> Vec<String> {
        let plain = |name| self.row.time(name).map(|time| format!("{time:.2}"));
        let compared = |name| {
            let (time, speedup) = (plain(name)?, self.speedup(name, &PEERS)?);
            let mark = self.loss(name).map_or("", |_| "**");
            Some(format!("{mark}{time} ({speedup:.2}x){mark}"))
        };
        let mut cells = vec![self.moved()];
        cells.extend(PEERS.map(plain));
        cells.extend(LIMITS.map(|name| plain(name).filter(|_| self.regime != Regime::Send)));
        cells.extend(OURS.map(compared));
        cells.into_iter().map(Option::unwrap_or_default).collect()
    }
}
