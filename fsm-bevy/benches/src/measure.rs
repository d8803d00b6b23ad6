//! One row of the table: every contender takes the same rounds, in turn.

use std::sync::Arc;
use std::time::Instant;

use fastrand::Rng;

use crate::contender::{Entry, Executor, Side};
use crate::script::{Frame, Regime, Script};

const FRAMES_IN_A_ROUND: usize = 16;
/// These are not timed, since the contender before has had the caches.
const LEAD_IN: usize = 2;
/// Long enough for the first of the dead to have risen.
const WARM_UP_ROUNDS: usize = 5;

#[derive(Clone, Copy)]
pub struct Case {
    pub executor: Executor,
    pub count: usize,
    pub regime: Regime,
}

pub struct Row {
    /// The share of the horde that changed state in a frame.
    pub moved: f32,
    /// For each round, each contender's microseconds for an update.
    rounds: Vec<Vec<f64>>,
}

impl Row {
    pub fn micros(&self, contender: usize) -> f64 {
        self.median(|round| round[contender])
    }

    /// Taken within each round, so that a slow spell of the machine falls on both.
    pub fn ratio(&self, slower: usize, faster: usize) -> f64 {
        self.median(|round| round[slower] / round[faster])
    }

    fn median(&self, figure: impl Fn(&Vec<f64>) -> f64) -> f64 {
        let mut figures = Vec::from_iter(self.rounds.iter().map(figure));
        figures.sort_by(f64::total_cmp);
        figures[figures.len() / 2]
    }
}

/// Fails if two contenders' actions or states ever differ.
pub fn measure(case: Case, entries: &[Entry], rounds: usize) -> Result<Row, String> {
    let mut script = Script::new(case.regime, case.count);
    let make = |entry: &Entry| (entry.make)(case.count, case.executor);
    let mut contenders = Vec::from_iter(entries.iter().map(make));
    let (mut order, mut rng) = (Vec::from_iter(0..entries.len()), Rng::with_seed(1));
    let mut row = Row {
        moved: 0.0,
        rounds: Vec::new(),
    };
    for number in 0..WARM_UP_ROUNDS + rounds {
        let frames = [(); FRAMES_IN_A_ROUND].map(|()| Arc::new(script.frame()));
        let mut micros = vec![0.0; entries.len()];
        // Or one would always follow a crate that empties the caches.
        rng.shuffle(&mut order);
        for &index in &order {
            let mut update = |frame: &Arc<Frame>| contenders[index].update(frame.clone());
            let (lead_in, timed) = frames.split_at(LEAD_IN);
            lead_in.iter().for_each(&mut update);
            let start = Instant::now();
            timed.iter().for_each(update);
            micros[index] = start.elapsed().as_secs_f64() * 1e6 / timed.len() as f64;
        }
        let mut checksums = (entries.iter().zip(&contenders))
            .filter(|(entry, _)| entry.side != Side::Floor)
            .map(|(entry, contender)| (entry.name, contender.checksum()));
        if let Some((first, expected)) = checksums.next()
            && let Some((other, _)) = checksums.find(|it| it.1 != expected)
        {
            return Err(format!("{first} and {other} disagree in round {number}"));
        }
        if number >= WARM_UP_ROUNDS {
            let moved: f32 = frames.iter().map(|it| it.moved).sum();
            row.moved += moved / (rounds * frames.len()) as f32;
            row.rounds.push(micros);
        }
    }
    Ok(row)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::contender::ENTRIES;

    fn case(executor: Executor, regime: Regime) -> Case {
        Case {
            executor,
            count: 100,
            regime,
        }
    }

    #[test]
    fn every_contender_behaves_alike() {
        for executor in Executor::ALL {
            for regime in Regime::ALL {
                let row = measure(case(executor, regime), &ENTRIES, 10).unwrap();
                assert!(row.moved > 0.01);
            }
        }
    }

    #[test]
    fn a_contender_that_does_not_think_is_caught() {
        let [floor, _, by_hand, ..] = ENTRIES;
        let side = Side::Fsm;
        let entries = [by_hand, Entry { side, ..floor }];
        let result = measure(case(Executor::Single, Regime::Calm), &entries, 1);
        assert_eq!(result.err().unwrap(), "match and floor disagree in round 0");
    }
}
