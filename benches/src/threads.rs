//! The table of a `Crowd` on one thread, against one in two parts on a pool.

use std::hint::black_box;
use std::ops::Range;

use crate::contender::{Contender, Entry, crowd, read_each, sum_of_states};
use crate::filter::Filter;
use crate::measure::{Row, Trial, race};
use crate::table::print_header;
use crate::tally::Tally;
use crate::workload::Workload;
use crate::world::{Regime, Round, aged};

const CONTENDERS: [&str; 2] = ["one thread", "two threads"];

pub fn print(filter: &Filter) -> Result<(), String> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build();
    // On one of the pool's threads, as a game's systems are.
    pool.map_err(|error| error.to_string())?
        .install(|| print_rows(filter))
}

fn print_rows(filter: &Filter) -> Result<(), String> {
    println!("Nanoseconds per step of a Crowd.\n");
    print_header(
        &[
            &["workload", "regime", "enemies"][..],
            &CONTENDERS,
            &["gain"],
        ]
        .concat(),
    );
    for workload in filter.workloads() {
        let mut regimes = filter.regimes(&workload);
        regimes.retain(|&regime| regime != Regime::Send);
        for regime in regimes {
            for count in filter.large_counts() {
                let label = format!("{} | {} | {count}", workload.name, regime.name());
                let row = (workload.threaded)(workload.trial(regime, count));
                let row = row.map_err(|reason| format!("{label}: {reason}"))?;
                let [one, two] = CONTENDERS.map(|name| row.time(name).expect("both have run"));
                println!("| {label} | {one:.2} | {two:.2} | {:.2}x |", one / two);
            }
        }
    }
    Ok(())
}

/// Fails if the two ever differ in actions or states.
pub fn measure<W: Workload>(trial: Trial) -> Result<Row, String> {
    let in_two = InTwo::<W>((0..trial.count).map(aged::<W>).collect());
    let in_two: Entry<W> = (CONTENDERS[1], Box::new(in_two));
    race(
        trial,
        vec![crowd::<W, true>(CONTENDERS[0], trial.count), in_two],
    )
}

/// For hordes so large that a round is one frame.
struct InTwo<W: Workload>(W::Crowd);

impl<W: Workload> Contender<W> for InTwo<W> {
    fn ticks(&mut self, round: &Round<W>) -> u64 {
        assert_eq!(round.frames, 1);
        let columns = (&round.columns, 0..round.count);
        W::tick_in_two(&mut self.0, round.dt.duration, columns, &round.answers)
    }

    fn sends(&mut self, round: &Round<W>) -> u64 {
        let mut tally = Tally::default();
        for &sent in &round.after {
            let act = |enemy, action| tally.act_for::<true>(enemy, action);
            W::send_in_crowd(
                &mut self.0,
                sent,
                &round.inputs[sent.0],
                &round.answers,
                act,
            );
        }
        tally.sum
    }

    /// Each thread senses for its own half, so that both are awake when the tick begins.
    fn look(&self, round: &Round<W>) -> Option<u64> {
        let (crowd, columns, answers) = (&self.0, &round.columns, &round.answers);
        let look = |rows: Range<usize>| {
            black_box(W::read_columns(columns, rows.clone()));
            read_each(&answers[rows.clone()]);
            let code = |enemy| Some(black_box(W::get(crowd, enemy)).state_code());
            sum_of_states(rows, code)
        };
        let (half, count) = (round.count / 2, round.count);
        let (first, second) = rayon::join(|| look(0..half), || look(half..count));
        Some(first?.wrapping_add(second?))
    }
}
