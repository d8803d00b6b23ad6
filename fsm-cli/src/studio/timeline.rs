//! A whole run as rows of bars. States that are never active together share a row.

use fsm_dsl::model::{DEFAULT_TICK, Machine, NodeId, Signal, show_duration};
use index_vec::{Idx, IndexVec, index_vec};

use super::protocol::{State, Timeline};
use super::run::{Cause, Effect, Run};

/// A run grows into room for this many steps before it is squeezed.
const LEAST_WIDTH: usize = 600;
/// What begins within one such part of a row is drawn as one.
const PARTS: usize = 1000;
/// The most times that are marked.
const MOST_TIMES: u64 = 12;
/// The seconds between marked times.
const INTERVALS: [u64; 9] = [1, 2, 5, 10, 30, 60, 120, 300, 600];

/// The row of each node of a machine.
pub struct Rows {
    of: IndexVec<NodeId, usize>,
    count: usize,
}

impl Rows {
    /// Gives each state the row under its parent's, and each region rows of its own.
    pub fn new(machine: &Machine) -> Self {
        let mut of = index_vec![0; machine.nodes.len()];
        let count = place(machine, NodeId::ROOT, 0, &mut of);
        Self { of, count }
    }

    /// Each node's name and row, and each row's title.
    pub fn outline(&self, machine: &Machine) -> (Vec<State>, Vec<String>) {
        let mut titles = vec![String::new(); self.count];
        let states = self.of.iter_enumerated().map(|(id, &row)| {
            let node = &machine.nodes[id];
            let name = machine.name_of(machine.shown_as(id)).to_owned();
            if node.parent.is_some() && !node.is_state() {
                // Regions of states that take turns may share a row.
                let joint = if titles[row].is_empty() { "" } else { ", " };
                titles[row] += &format!("{joint}{name}");
            }
            State { name, row }
        });
        (states.collect(), titles)
    }

    /// The bars and marks of a run.
    pub fn timeline(&self, run: &Run) -> Timeline {
        let end = run.steps.len() + 1;
        let mut timeline = Timeline {
            width: end.max(LEAST_WIDTH),
            ..Timeline::default()
        };
        let part = timeline.width / PARTS;
        let Timeline { visits, sends, .. } = &mut timeline;
        let mut latest: Vec<Option<usize>> = vec![None; self.count];
        for (position, step) in (1..).zip(&run.steps) {
            if let Cause::Send(signal) = &step.cause
                && sends.last().is_none_or(|(last, _)| position - last >= part)
            {
                sends.push((position, name_of(&run.program.machine, signal)));
            }
            for effect in &step.effects {
                let (Effect::Entered(state) | Effect::Exited(state)) = *effect else {
                    continue;
                };
                let latest = &mut latest[self.of[state]];
                let visit = [state.index(), position, end];
                match (effect, latest.map(|at| &mut visits[at])) {
                    (Effect::Exited(_), Some([.., to])) => *to = position,
                    (_, Some([shown, from, to])) if position - *from < part => {
                        [*shown, _, *to] = visit;
                    }
                    _ => {
                        *latest = Some(visits.len());
                        visits.push(visit);
                    }
                }
            }
        }
        timeline.times = times(run, timeline.width);
        timeline
    }
}

/// Places a node and all inside it from `row` down, and gives the first row that stays free.
fn place(machine: &Machine, id: NodeId, row: usize, rows: &mut IndexVec<NodeId, usize>) -> usize {
    let node = &machine.nodes[id];
    rows[id] = row;
    // A region that holds only a sequence has no state to take the row that bears its title.
    let is_bare_region = node.parent.is_some() && node.sequence.is_some();
    let below = row + usize::from(node.is_state() || is_bare_region);
    node.shown_children().iter().fold(below, |free, &child| {
        let first = if node.has_regions() { free } else { below };
        free.max(place(machine, child, first, rows))
    })
}

fn name_of(machine: &Machine, signal: &Signal) -> String {
    match signal {
        Signal::Event(event, _) => machine.events[*event].decl.name.clone(),
        Signal::AnimEnd(clip) => format!("end of {}", machine.clips[*clip].decl.name),
    }
}

fn times(run: &Run, width: usize) -> Vec<(usize, String)> {
    let length = run.steps.last().map_or(0, |step| step.time);
    let room = length.max(width as u64 * DEFAULT_TICK) / MOST_TIMES;
    let mut intervals = INTERVALS.into_iter().map(|seconds| seconds * 1_000_000);
    let interval = intervals.find(|&any| any >= room).unwrap_or(room);
    let mark = |time| {
        let before = run.steps.partition_point(|step| step.time < time);
        (before + 1, show_duration(time))
    };
    (1..=length / interval)
        .map(|nth| mark(nth * interval))
        .collect()
}
