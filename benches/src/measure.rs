//! One row of the table: every contender takes the same rounds, in turn.

use std::hint::black_box;
use std::time::{Duration, Instant};

use crate::contender::{Entry, ours};
use crate::workload::Workload;
use crate::world::{Regime, World};

/// Long enough for the waits to have spread the horde over its states.
const WARM_UP_ROUNDS: usize = 80;

pub struct Row {
    /// The share of ticks that moved.
    pub moved: f32,
    /// Each contender's median nanoseconds per step.
    pub times: Vec<(&'static str, f64)>,
}

impl Row {
    pub fn time(&self, name: &str) -> Option<f64> {
        Some(self.times.iter().find(|entry| entry.0 == name)?.1)
    }
}

/// What one row is measured on.
#[derive(Clone, Copy)]
pub struct Trial {
    pub regime: Regime,
    pub count: usize,
    pub dt: Duration,
    pub rounds: usize,
}

/// Fails if a contender's actions or states ever differ from the hand-written `match`'s.
pub fn measure<W: Workload, const INLINE: bool>(trial: Trial) -> Result<Row, String> {
    let mut entries = W::peers::<INLINE>(trial.count);
    entries.extend(ours::<W, INLINE>(trial.count));
    race(trial, entries)
}

/// Fails if a contender's actions or states ever differ from the first's.
pub fn race<W: Workload>(trial: Trial, mut entries: Vec<Entry<W>>) -> Result<Row, String> {
    let Trial {
        regime,
        count,
        dt,
        rounds,
    } = trial;
    let mut world = World::<W>::new(regime, count, dt);
    let clock = clock_cost();
    let mut samples = vec![Vec::new(); entries.len()];
    let mut moved = 0.0;
    for number in 0..WARM_UP_ROUNDS + rounds {
        let round = world.round();
        let mut checksums = vec![None; entries.len()];
        for turn in 0..entries.len() {
            let index = (turn + number) % entries.len();
            let contender = &mut entries[index].1;
            let is_timed = number >= WARM_UP_ROUNDS;
            let states = if is_timed {
                contender.look(&round)
            } else {
                None
            };
            let (ticked, tick_time) = timed(|| contender.ticks(&round));
            let (sent, send_time) = timed(|| contender.sends(&round));
            checksums[index] = states.map(|states| [states, ticked, sent]);
            let (time, steps) = match regime {
                Regime::Send => (send_time, round.after.len()),
                _ => (tick_time, round.inputs.len()),
            };
            samples[index].extend(is_timed.then_some((time - clock) / steps as f64));
        }
        let differs = |checksum: &Option<_>| checksum.is_some() && *checksum != checksums[0];
        if let Some(index) = checksums.iter().position(differs) {
            let (name, first) = (entries[index].0, entries[0].0);
            return Err(format!("`{name}` and `{first}` disagree in round {number}"));
        }
        if number >= WARM_UP_ROUNDS {
            moved += round.moved / rounds as f32;
        }
    }
    let names = entries.iter().map(|(name, _)| *name);
    Ok(Row {
        moved,
        times: names.zip(samples.into_iter().map(median)).collect(),
    })
}

/// The result, and the nanoseconds that it took.
pub fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    let result = black_box(work());
    (result, start.elapsed().as_secs_f64() * 1e9)
}

pub fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}

fn clock_cost() -> f64 {
    median((0..1_000).map(|_| timed(|| ()).1).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::catalog::{Listed, WORKLOADS};

    fn disagreements(workload: &Listed) -> Vec<String> {
        // Most waits are whole frames. A tick that divides none shows a remainder that is dropped.
        let uneven = (Regime::Churn, Duration::from_millis(71));
        let runs = Regime::ALL.map(|regime| (regime, (workload.dt)(regime)));
        let found = runs.into_iter().chain([uneven]).filter_map(|(regime, dt)| {
            let reason = (workload.inlined)(Trial {
                regime,
                count: 100,
                dt,
                rounds: 30,
            })
            .err()?;
            Some(format!(
                "{}, {}, {dt:?}: {reason}",
                workload.name,
                regime.name()
            ))
        });
        found.collect()
    }

    #[test]
    fn every_contender_behaves_alike_in_every_regime() {
        let found: Vec<_> = WORKLOADS.iter().flat_map(disagreements).collect();
        assert_eq!(found, [""; 0]);
    }

    #[cfg(feature = "threads")]
    #[test]
    fn two_threads_behave_as_one() {
        for workload in WORKLOADS {
            let trial = Trial {
                rounds: 5,
                ..workload.trial(Regime::Churn, 1_000)
            };
            assert_eq!((workload.threaded)(trial).err(), None, "{}", workload.name);
        }
    }
}
