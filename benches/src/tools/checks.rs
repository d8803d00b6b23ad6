//! What the design checks cost, on the reference enemies, on bosses and on machines far larger than any.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use fastrand::Rng;
use fsm_dsl::checks::find_design_bugs;
use fsm_dsl::compile::{compile_text, compile_text_without_checks, compile_without_checks};
use fsm_dsl::diagnostic::Diagnostic;
use fsm_dsl::source::{Loader, read_text};
use fsm_random::boss::Boss;

const RUNS: usize = 5;
const BOSSES: u64 = 5;
const BOSS_STATES: usize = 100;
const STATES: usize = 2_000;
const REGIONS: usize = 60;

/// Unoptimised, this times the reference enemies and the bosses as `fsm!` checks them. Optimised, it also times
/// all that `fsm check` does with the large machines.
pub fn print() -> std::io::Result<()> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../examples/enemies");
    let mut paths = fs::read_dir(folder)?
        .map(|entry| Ok(entry?.path()))
        .collect::<std::io::Result<Vec<PathBuf>>>()?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "fsm"));
    paths.sort();
    println!("| Enemy | Checks |\n|---|--:|");
    for path in paths {
        let compilation = compile_without_checks(&[path], &mut Disk);
        for (_, program) in compilation.root_programs() {
            let (time, _) = best_of(|| find_design_bugs(&compilation, program));
            println!("| {} | {time:.1?} |", program.machine.decl.name);
        }
    }
    println!(
        "\n| Boss of {BOSS_STATES} states | Compiling | Checks | Findings |\n|---|--:|--:|---|"
    );
    for seed in 0..BOSSES {
        let text = Boss::clean(seed, BOSS_STATES).text;
        let (compiling, compilation) = best_of(|| compile_text_without_checks("boss.fsm", &text));
        for (_, program) in compilation.root_programs() {
            let (checking, findings) = best_of(|| find_design_bugs(&compilation, program));
            let findings = counted(&findings);
            println!("| Seed {seed} | {compiling:.0?} | {checking:.0?} | {findings} |");
        }
    }
    if cfg!(debug_assertions) {
        return Ok(());
    }
    println!("\n| Machine | Compiling and checking | Findings |\n|---|--:|---|");
    for (name, text) in large_machines() {
        let (time, compilation) = best_of(|| compile_text("large.fsm", &text));
        let findings = counted(&compilation.diagnostics);
        println!("| {name} | {} ms | {findings} |", time.as_millis());
    }
    Ok(())
}

fn counted(findings: &[Diagnostic]) -> String {
    let mut counts = BTreeMap::<_, usize>::new();
    for found in findings {
        *counts.entry(found.code.name()).or_default() += 1;
    }
    let counts = counts
        .iter()
        .map(|(code, count)| format!("{count} `{code}`"));
    Vec::from_iter(counts).join(", ")
}

struct Disk;

impl Loader for Disk {
    fn read(&mut self, path: &Path) -> Result<String, String> {
        read_text(File::open(path))
    }
}

fn best_of<T>(job: impl Fn() -> T) -> (Duration, T) {
    let runs = (0..RUNS).map(|_| {
        let start = Instant::now();
        let outcome = job();
        (start.elapsed(), outcome)
    });
    runs.min_by_key(|run| run.0).expect("there are runs")
}

fn large_machines() -> Vec<(&'static str, String)> {
    vec![
        ("2,000 states in a row, a threshold each", row()),
        (
            "2,000 states, linked at random by events and waits",
            web(" for 0.2s"),
        ),
        ("2,000 states, linked at random with no waits", web("")),
        ("2,000 states in 100 groups", groups()),
        ("60 regions, each with its own inputs", regions(false)),
        (
            "60 regions that share inputs and can all end the fight",
            regions(true),
        ),
    ]
}

const INTERFACE: &str = "input distance: f32  input sees: bool  input hp: i32
    event hit(amount: i32)  event alarm  action act()\n";

fn machine(members: impl Iterator<Item = String>) -> String {
    format!("machine Large {{\n{}}}\n", members.collect::<String>())
}

fn row() -> String {
    let states = (0..STATES).map(|at| {
        let (next, back) = ((at + 1) % STATES, (at + STATES - 1) % STATES);
        format!(
            "state S{at} {{
                on hit(amount) if amount > {at} -> S{back}
                on alarm if hp > 0 -> S{next}
                when sees && distance > {at}.0 && distance < {at}.5 -> S{next}
                after {}s -> S{back}
                every 0.5s {{ act() }}
            }}\n",
            1 + at % 9
        )
    });
    machine([INTERFACE.to_owned()].into_iter().chain(states))
}

fn web(wait: &str) -> String {
    let mut rng = Rng::with_seed(1);
    let states = (0..STATES).map(|at| {
        let [a, b, c, d] = [(); 4].map(|()| (at + rng.usize(1..STATES)) % STATES);
        let (near, low, next) = (rng.u8(1..50), rng.u8(1..100), (at + 1) % STATES);
        format!(
            "state S{at} {{
                on hit(amount) if amount > {low} -> S{a}
                on alarm -> S{next} {{ act() }}
                when sees && distance < {near}.0{wait} -> S{b}
                when hp < {low}{wait} -> S{c}
                after {near}s -> S{d}
            }}\n"
        )
    });
    machine([INTERFACE.to_owned()].into_iter().chain(states))
}

fn groups() -> String {
    const GROUPS: usize = 100;
    const SIZE: usize = STATES / GROUPS - 1;
    let groups = (0..GROUPS).map(|group| {
        let (next, near) = ((group + 1) % GROUPS, 2 + group);
        let states = (0..SIZE).map(|at| {
            let name = |at: usize| format!("G{group}S{}", at % SIZE);
            let (own, next, far) = (name(at), name(at + 1), name(at + 6));
            let is_close = if at % 2 == 0 {
                format!("sees && distance < {near}.0")
            } else {
                format!("distance > {near}.5")
            };
            let target = if at == SIZE - 1 {
                name(1)
            } else {
                next.clone()
            };
            format!(
                "state {own} {{
                    on hit(amount) if amount > {at} -> {far}
                    on hit {{ act() }}
                    when {is_close} -> {target}
                    after 2s -> {next}
                    every 0.5s {{ act() }}
                }}\n"
            )
        });
        format!(
            "state G{group} {{
                on alarm if sees -> resume G{next}
                on alarm if hp > {group} -> G{next}
                on hit(amount) if amount > 99 -> G0
                when hp < 0 for 1s -> G{next}
                after 1min -> G{next}
                {}
            }}\n",
            states.collect::<String>()
        )
    });
    machine([INTERFACE.to_owned()].into_iter().chain(groups))
}

fn regions(share: bool) -> String {
    let declarations = (0..REGIONS).map(|at| {
        let (input, distance) = match share {
            true => (String::new(), "distance".to_owned()),
            false => (format!("input d{at}: f32"), format!("d{at}")),
        };
        format!(
            "{input}  event hit{at}  var hits{at}: i32  cooldown shot{at} = 2s
            latch close{at} = {distance} < {at}.0 until {distance} > {at}.5
            assert never in(Aim{at}) && !close{at}\n"
        )
    });
    let regions = (0..REGIONS).map(|at| {
        let end = if share { "Dead".to_owned() } else { format!("Stun{at}") };
        format!(
            "region R{at} {{
                on hit{at} {{ hits{at} += 1 }}
                on hit{at} if hits{at} >= 3 -> {end} {{ hits{at} = 0 }}
                state Idle{at} {{ when close{at} && ready(shot{at}) -> Aim{at} }}
                state Aim{at} {{ when !close{at} -> Idle{at}  after 1s -> Stun{at} {{ start(shot{at}) }} }}
                state Stun{at} {{ after 0.5s -> Idle{at} }}
            }}\n"
        )
    });
    let regions: String = regions.collect();
    let body = match share {
        true => {
            format!("input distance: f32  state Alive {{\n{regions}}}\nfinal state Dead {{}}\n")
        }
        false => regions,
    };
    machine(declarations.chain([body]))
}
