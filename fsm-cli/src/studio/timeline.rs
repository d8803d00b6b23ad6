//! A run as rows of bars. States that are never active together share a row.

use std::collections::BTreeSet;
use std::ops::Range;

use fsm_dsl::model::{Machine, NodeId, Signal, show_duration};
use index_vec::{Idx, IndexVec, index_vec};

use super::protocol::{Flurry, State, Timeline, Zoom};
use super::run::{Cause, Effect, Run};
use super::situation::seconds;

/// Into how many slices a window is cut, unless the page says.
const USUAL_SLICES: usize = 400;
const MOST_SLICES: usize = 2000;
/// The most times that are marked.
const MOST_TIMES: u64 = 12;
/// The milliseconds between marked times.
const INTERVALS: [u64; 15] = [
    10, 20, 50, 100, 200, 500, 1_000, 2_000, 5_000, 10_000, 30_000, 60_000, 120_000, 300_000,
    600_000,
];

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

    /// The bars and marks in a window. Their number is bounded by that of its slices.
    pub fn timeline(&self, run: &Run, zoom: Zoom) -> Timeline {
        let (first, end) = (run.first_step, run.steps.len() + 1);
        let window = zoom.window.map_or(0..end, |window| {
            let width = ((window.to - window.from).round() as usize).clamp(1, end);
            let from = (window.from.round() as usize).saturating_sub(first);
            let from = from.min(end - width);
            from..from + width
        });
        let slices = zoom.slices.map_or(USUAL_SLICES, |slices| slices as usize);
        let slice = window.len().div_ceil(slices.clamp(1, MOST_SLICES));
        let mut timeline = Timeline {
            from: first + window.start,
            to: first + window.end,
            sends: sends(run, &window, slice),
            times: times(run, &window),
            failures: run.failures.clone(),
            ..Timeline::default()
        };
        for (row, mut visits) in self.visits(run).into_iter().enumerate() {
            visits.retain(|(_, steps)| {
                steps.start < window.end && steps.end.max(steps.start + 1) > window.start
            });
            let blur = |(_, one): &Visit, (_, next): &Visit| {
                one.len() < slice && next.len() < slice && next.start - one.end < slice
            };
            for group in visits.chunk_by(blur) {
                let (from, to) = (group[0].1.start, group[group.len() - 1].1.end);
                if let [(state, _)] = group {
                    let time = run.time_at(to.min(end - 1)) - run.time_at(from);
                    let visit = (state.index(), first + from, first + to, seconds(time));
                    timeline.visits.push(visit);
                    continue;
                }
                timeline.flurries.push(Flurry {
                    row,
                    from: first + from,
                    to: first + to,
                    visits: group.len(),
                    states: BTreeSet::from_iter(group.iter().map(|(state, _)| state.index())),
                });
            }
        }
        timeline
    }

    /// Every visit, by row.
    fn visits(&self, run: &Run) -> Vec<Vec<Visit>> {
        let end = run.steps.len() + 1;
        let mut rows = vec![Vec::new(); self.count];
        for state in run.states_at_origin() {
            rows[self.of[state]].push((state, 0..end));
        }
        for (position, step) in (1..).zip(&run.steps) {
            for effect in &step.effects {
                let (Effect::Entered(state) | Effect::Exited(state)) = *effect else {
                    continue;
                };
                let row = &mut rows[self.of[state]];
                if let Some((_, last)) = row.last_mut() {
                    last.end = last.end.min(position);
                }
                if matches!(effect, Effect::Entered(_)) {
                    row.push((state, position..end));
                }
            }
        }
        rows
    }
}

/// A state, and the positions in the run at which it was active.
type Visit = (NodeId, Range<usize>);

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

fn sends(run: &Run, window: &Range<usize>, slice: usize) -> Vec<(usize, String)> {
    let sent = |position: usize| match &run.steps[position.checked_sub(1)?].cause {
        Cause::Send(signal) => Some((position, name_of(&run.program.machine, signal))),
        _ => None,
    };
    let sends = Vec::from_iter(window.clone().filter_map(sent));
    let merge = |sends: &[(usize, String)]| {
        let mut counts = Vec::<(&str, usize)>::new();
        for (_, name) in sends {
            match counts.iter_mut().find(|(any, _)| any == name) {
                Some((_, count)) => *count += 1,
                None => counts.push((name, 1)),
            }
        }
        let names = Vec::from_iter(counts.into_iter().map(|(name, count)| match count {
            1 => name.to_owned(),
            _ => format!("{name} ×{count}"),
        }));
        (run.first_step + sends[0].0, names.join(", "))
    };
    let slices = sends.chunk_by(|one, next| one.0 / slice == next.0 / slice);
    slices.map(merge).collect()
}

fn times(run: &Run, window: &Range<usize>) -> Vec<(usize, String)> {
    let before = run.time_at(window.start.saturating_sub(1));
    let last = run.time_at(window.end - 1);
    let room = (last - before) / MOST_TIMES;
    let mut intervals = INTERVALS.into_iter().map(|millis| millis * 1000);
    let interval = intervals.find(|&any| any >= room).unwrap_or(room);
    let position = |time| run.steps.partition_point(|step| step.time < time) + 1;
    // A long tick passes several round times, of which the last is the nearest to its end.
    let rounds = (before / interval + 1..=last / interval).rev();
    let mut times = Vec::from_iter(rounds.map(|nth| {
        let time = nth * interval;
        (run.first_step + position(time), show_duration(time))
    }));
    times.dedup_by_key(|(step, _)| *step);
    times.reverse();
    times
}
