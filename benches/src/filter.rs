//! The words on the command line, which choose the rows.

use crate::catalog::{Listed, WORKLOADS};
use crate::world::Regime;

/// The count of the headline figures.
pub const HORDE: usize = 100_000;
pub const INLINED: &str = "inlined";

const COUNTS: [usize; 5] = [1, 100, 1_000, HORDE, 1_000_000];
const ACTIONS: [&str; 2] = [INLINED, "called"];

/// Of each kind, those named are run, or the usual ones if none is.
pub struct Filter(Vec<String>);

impl Filter {
    pub fn new(words: Vec<String>) -> Result<Self, String> {
        let mut known: Vec<_> = WORKLOADS.iter().map(|each| each.name.to_owned()).collect();
        known.extend(Regime::ALL.map(|regime| regime.name().to_owned()));
        known.extend(COUNTS.map(|count| count.to_string()));
        known.extend(ACTIONS.map(str::to_owned));
        match words.iter().find(|word| !known.contains(word)) {
            Some(word) => Err(format!("`{word}` is not one of: {}", known.join(" "))),
            None => Ok(Self(words)),
        }
    }

    pub fn workloads(&self) -> Vec<Listed> {
        self.choose(WORKLOADS, WORKLOADS, |workload| workload.name)
    }

    pub fn regimes(&self, workload: &Listed) -> Vec<Regime> {
        let mut regimes = self.choose(&Regime::ALL, &Regime::ALL, Regime::name);
        regimes.retain(|&regime| workload.has_events || regime != Regime::Send);
        regimes
    }

    pub fn counts(&self) -> Vec<usize> {
        self.choose(&COUNTS, &COUNTS[..4], |count| count)
    }

    /// The counts at which threads are compared.
    #[cfg(feature = "threads")]
    pub fn large_counts(&self) -> Vec<usize> {
        self.choose(&COUNTS[3..], &COUNTS[3..], |count| count)
    }

    pub fn actions(&self) -> Vec<&'static str> {
        self.choose(&ACTIONS, &[INLINED], |actions| actions)
    }

    fn choose<T: Copy, S: ToString>(&self, all: &[T], usual: &[T], word: fn(T) -> S) -> Vec<T> {
        let is_named = |&item: &T| self.0.contains(&word(item).to_string());
        let named: Vec<T> = all.iter().copied().filter(is_named).collect();
        if named.is_empty() {
            usual.to_vec()
        } else {
            named
        }
    }
}
