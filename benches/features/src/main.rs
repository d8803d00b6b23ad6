//! Measures what the optional features cost. `docs/performance.md` has the method.
//!
//! `cargo run --release -p fsm-feature-benches -- [ENEMY.. | studio]`

mod enemies;
mod horde;
mod reload;
mod studio;

use std::error::Error;

fn main() -> Result<(), Box<dyn Error>> {
    let wanted: Vec<String> = std::env::args().skip(1).collect();
    if wanted == ["studio"] {
        return studio::print();
    }
    println!("| Enemy | Moves | `tick`, features off | Features on | `tick_traced` | `Live` |");
    println!("|---|---|---|---|---|---|");
    for (name, hordes, _) in enemies::ALL {
        if wanted.is_empty() || wanted.iter().any(|it| it.eq_ignore_ascii_case(name)) {
            let (moves, [off, on, traced, live]) = horde::measure(hordes())?;
            let (on, traced) = (on / off, traced / off);
            println!(
                "| {name} | {:.1}% | {off:.3} ms | {on:.2}x | {traced:.2}x | {live:.2} ms |",
                moves * 100.0
            );
        }
    }
    if wanted.is_empty() {
        reload::print()?;
    }
    Ok(())
}

fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}
