//! What the table comes to: the headline ratios, their means, and the losses of small hordes.

use crate::filter::{HORDE, INLINED};
use crate::table::{Line, OURS, PAR, PEERS, print_header};
use crate::world::Regime;

/// The means are over these alone, so that they can be compared between versions.
const AVERAGED: [&str; 6] = ["lecture", "brawler", "boss", "wide", "dragon", "turret"];

pub fn print(lines: &[Line]) {
    let inlined = lines.iter().filter(|line| line.actions == INLINED);
    let hordes: Vec<_> = inlined.clone().filter(|line| line.count == HORDE).collect();
    let few: Vec<_> = inlined.filter(|line| line.count < HORDE).collect();
    if !hordes.is_empty() {
        print_ratios(&hordes);
    }
    if !few.is_empty() {
        print_losses(&few);
    }
}

fn print_ratios(lines: &[&Line]) {
    println!("\nTimes faster than the fastest peer, for {HORDE} enemies.\n");
    print_header(&[&["workload", "regime", "moved"][..], &OURS].concat());
    for line in lines {
        let ratios = cells(OURS.map(|name| line.speedup(name, &PEERS)));
        let moved = line.moved().unwrap_or_default();
        println!(
            "| {} | {} | {moved} | {ratios} |",
            line.workload,
            line.regime.name()
        );
    }
    for regime in [Regime::Quiet, Regime::Calm, Regime::Churn] {
        let means = OURS.map(|name| geometric_mean(lines, regime, name));
        if means.iter().any(Option::is_some) {
            let (last, regime) = (AVERAGED[AVERAGED.len() - 1], regime.name());
            println!(
                "| geometric mean, {} to {last} | {regime} |  | {} |",
                AVERAGED[0],
                cells(means)
            );
        }
    }
}

/// `None` unless all of [`AVERAGED`] were run.
fn geometric_mean(lines: &[&Line], regime: Regime, name: &str) -> Option<f64> {
    let speedup = |workload| {
        let is_wanted = |line: &&&Line| line.workload == workload && line.regime == regime;
        lines.iter().find(is_wanted)?.speedup(name, &PEERS)
    };
    let product: Option<f64> = AVERAGED.into_iter().map(speedup).product();
    Some(product?.powf(1.0 / AVERAGED.len() as f64))
}

fn print_losses(lines: &[&Line]) {
    println!("\nFewer enemies, where under {PAR} of the hand-written match's speed.\n");
    print_header(&["workload", "regime", "enemies", "tick or send", "tick_all"]);
    for line in lines {
        let losses = ["tick", "tick_all"].map(|name| line.loss(name));
        if losses.iter().any(Option::is_some) {
            let regime = line.regime.name();
            println!(
                "| {} | {regime} | {} | {} |",
                line.workload,
                line.count,
                cells(losses)
            );
        }
    }
}

fn cells<const N: usize>(ratios: [Option<f64>; N]) -> String {
    let cell = |ratio: Option<f64>| ratio.map_or(String::new(), |ratio| format!("{ratio:.2}x"));
    ratios.map(cell).join(" | ")
}
