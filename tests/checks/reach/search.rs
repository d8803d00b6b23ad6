//! Every situation of a machine with timers, for ticks of a few lengths.

use std::collections::HashMap;

use fsm_core::arith::Micros;
use fsm_core::{Chance, LONGEST_ORDINARY_TICK};
use fsm_dsl::interpret::{Happening, Instance};
use fsm_dsl::model::{NodeId, Signal, Value};
use fsm_dsl::program::Program;

/// Enough seeds that each way for a step's picks to fall turns up.
const SEEDS: u64 = 24;

pub struct Search<'a> {
    pub program: &'a Program,
    pub goal: NodeId,
    pub ticks: &'a [Micros],
    pub most_situations: usize,
}

/// All that is stored, but the state of chance.
fn key(instance: &Instance) -> (Vec<NodeId>, Vec<u64>) {
    let nodes = instance.cursors.iter().flatten().chain(&instance.memories);
    let bits = instance.flags.iter().chain(&instance.latches);
    let vars = instance.vars.iter().map(|&value| match value {
        Value::Int(count) => count as u64,
        _ => value.is_true().into(),
    });
    let numbers = bits.map(|&bit| bit.into()).chain(vars);
    let numbers = numbers.chain(instance.cells.iter().copied());
    (nodes.copied().collect(), numbers.collect())
}

impl Search<'_> {
    /// Stops each clock once no rule can tell how much further it has run.
    fn stop_clocks(&self, instance: &mut Instance) {
        let program = self.program;
        for (id, timer) in program.timers.iter_enumerated() {
            if !timer.role.is_countdown() && instance.is_in(program, timer.owner) {
                let elapsed = instance.elapsed(program, id).min(timer.horizon.max(1));
                instance.cells[timer.cell] = program.span(id) - elapsed;
            }
        }
    }

    /// What one step can lead to, whether the step is ordinary, and whether it enters the goal.
    fn successors(&self, from: &Instance) -> Vec<(Instance, bool, bool)> {
        let (program, mut found) = (self.program, Vec::new());
        let sends = program.machine.events.indices();
        let sends = sends.map(|event| (0, Some(Signal::Event(event, Vec::new()))));
        for (dt, signal) in sends.chain(self.ticks.iter().map(|&dt| (dt, None))) {
            for bits in 0..4 {
                let inputs = [bits & 1, bits & 2].map(|bit| Value::Bool(bit != 0));
                for seed in 0..SEEDS {
                    let (mut next, mut enters) = (from.clone(), false);
                    next.chance = Chance::seeded(seed);
                    let observe =
                        &mut |it: Happening| enters |= it == Happening::Entered(self.goal);
                    match &signal {
                        Some(signal) => next.send(program, signal, &inputs, observe),
                        None => next.tick(program, dt, &inputs, observe),
                    };
                    let has_drawn = next.chance != Chance::seeded(seed);
                    self.stop_clocks(&mut next);
                    found.push((next, dt <= LONGEST_ORDINARY_TICK, enters));
                    if !has_drawn {
                        break;
                    }
                }
            }
        }
        found
    }

    /// Each situation that these lead to, the given ones first, and whether ordinary steps lead
    /// from it to the goal. `None` if there are too many.
    pub fn explore(&self, starts: &[Instance]) -> Option<Vec<(Instance, bool)>> {
        let (mut situations, mut numbers) = (Vec::new(), HashMap::new());
        let mut number = |instance: Instance, situations: &mut Vec<_>| {
            *numbers.entry(key(&instance)).or_insert_with(|| {
                situations.push((instance, false));
                situations.len() - 1
            })
        };
        for start in starts {
            number(start.clone(), &mut situations);
        }
        let (mut sources, mut hopeful) = (HashMap::<_, Vec<_>>::new(), Vec::new());
        let mut from = 0;
        while let Some((instance, _)) = situations.get(from) {
            hopeful.extend(instance.is_in(self.program, self.goal).then_some(from));
            for (next, is_ordinary, enters) in self.successors(instance) {
                let to = number(next, &mut situations);
                hopeful.extend((is_ordinary && enters).then_some(from));
                sources
                    .entry(to)
                    .or_default()
                    .extend(is_ordinary.then_some(from));
            }
            from += 1;
            if situations.len() > self.most_situations {
                return None;
            }
        }
        while let Some(at) = hopeful.pop() {
            situations[at].1 = true;
            hopeful.extend(sources.remove(&at).unwrap_or_default());
        }
        Some(situations)
    }
}
