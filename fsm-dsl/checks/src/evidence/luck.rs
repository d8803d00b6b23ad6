//! Runs in which chance is steered. Exploring needs every arm of a pick, but a script has only its
//! seed; so a seed is looked for afterwards, for the few runs that a script begins with.

use fsm_core::Chance;
use fsm_core::arith::Micros;

use super::run::{Act, Move, Run};
use crate::logic::Budgeted;
use fsm_dsl_ir::program::{Note, TimerId, TimerRole};

/// How many seeds are tried for one that gives a run its luck.
const SEEDS: u64 = 256;

impl<'a> Run<'a> {
    /// The same run, but that chance will go another way from here.
    pub fn with_luck(&self, luck: u64) -> Self {
        if self.is_empty() {
            return Self::new(self.step, luck, self.inputs.clone());
        }
        let mut run = self.clone();
        (run.instance.chance, run.is_steered) = (Chance::seeded(luck), true);
        run
    }

    /// A run in which the same things happen by its seed alone.
    pub fn by_seed(&self) -> Budgeted<Option<Self>> {
        'seeds: for seed in 0..SEEDS {
            let mut run = Self::new(self.step, seed, self.inputs.clone());
            for (next, notes) in self.moves() {
                match run.repeat(next, notes)? {
                    Some(longer) => run = longer,
                    None => continue 'seeds,
                }
            }
            return Ok(Some(run));
        }
        Ok(None)
    }

    /// Takes a move of another run, if it passes the same notes. A wait may have been drawn longer.
    fn repeat(&self, next: &Move, notes: &[Note]) -> Budgeted<Option<Self>> {
        let mut acts = vec![next.act.clone()];
        if let Act::Tick(dt) = next.act {
            acts.extend(self.drawn_waits().filter(|&left| left > dt).map(Act::Tick));
        }
        for act in acts {
            let next = Move {
                act,
                repeats: 0,
                ..next.clone()
            };
            if let Some(run) = self.then(&next)?.filter(|run| run.notes == notes) {
                return Ok(Some(run));
            }
        }
        Ok(None)
    }

    fn drawn_waits(&self) -> impl Iterator<Item = Micros> {
        let program = self.step.program;
        let running = self.step.storage.running(&self.instance).to_vec();
        let is_wait = |&timer: &TimerId| matches!(program.timers[timer].role, TimerRole::Wait(_));
        let waits = running.into_iter().filter(is_wait);
        waits.map(|timer| self.instance.left(program, timer))
    }
}
