//! The checks, one to a file, and the order in which they run.

mod assertions;
mod backward;
mod cycles;
mod dead_end;
mod dead_rule;
mod endless_clip;
mod gap;
mod no_band;
mod unreachable;
mod unused;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use super::evidence::{Finish, Search};
use super::logic::{Dd, Logic, OutOfWork, Work};
use super::report::Report;
use super::slice::{Slice, Slicer};
use super::step::{Kinds, Slot, Step, Storage};
use crate::diagnostic::Code;
use crate::lower::{LaneId, Program};
use crate::model::{Machine, NodeId};

type Check = fn(&Checker) -> Work<()>;

/// Whatever these find would make the others cry out as well.
const FIRST: [(Check, &[Code]); 2] = [
    (assertions::check_assumptions, &[]),
    (no_band::check, &[Code::NoBand]),
];
const REST: [(Check, &[Code]); 7] = [
    (unreachable::check, &[Code::Unreachable]),
    (dead_rule::check, &[Code::DeadRule]),
    (dead_end::check, &[Code::DeadEnd]),
    (backward::check, &[Code::Backward]),
    (assertions::check, &[]),
    (gap::check, &[Code::Gap]),
    (cycles::check, &[Code::Oscillation, Code::Flicker]),
];

/// How many moves beyond the fewest possible are tried for a script.
const DETOURS: usize = 24;
/// The same for an error, whose script may have to count a var a long way.
const LONG_DETOURS: usize = 400;

/// The work that a search for a script gets for each detour, state and rule.
const SEARCH_WORK: u64 = 800;

pub fn run(program: &Program, report: &Report, budget: u64) {
    unused::check(report);
    endless_clip::check(report);
    if run_on_step(program, report, budget).is_err() {
        let codes = FIRST.iter().chain(&REST).flat_map(|check| check.1);
        codes.for_each(|&code| report.give_up(code));
        assertions::give_up(report);
    }
}

fn run_on_step(program: &Program, report: &Report, budget: u64) -> Work<()> {
    let logic = &Logic::new();
    logic.allow(2 * budget);
    let (kinds, storage) = (
        Kinds::new(&program.machine, logic)?,
        Storage::new(program, logic)?,
    );
    let step = &Step::new(logic, &storage, &kinds)?;
    let checker = Checker {
        logic,
        step,
        machine: &program.machine,
        report,
        slicer: Slicer::new(step)?,
        lanes: RefCell::default(),
    };
    let is_silenced = |codes: &[Code]| {
        !codes.is_empty() && codes.iter().all(|&code| report.is_allowed_throughout(code))
    };
    for checks in [&FIRST[..], &REST] {
        for (check, codes) in checks {
            if is_silenced(codes) {
                continue;
            }
            logic.allow(budget);
            if check(&checker).is_err() {
                codes.iter().for_each(|&code| report.give_up(code));
            }
        }
        if report.has_errors() {
            break;
        }
    }
    Ok(())
}

/// What the checks of one machine share.
pub struct Checker<'a> {
    logic: &'a Logic,
    step: &'a Step<'a>,
    machine: &'a Machine,
    report: &'a Report<'a>,
    slicer: Slicer<'a>,
    lanes: RefCell<BTreeMap<Option<LaneId>, Work<Rc<Slice<'a>>>>>,
}

impl<'a> Checker<'a> {
    /// A slice that follows whatever decides what happens in a node's lane.
    fn slice_around(&self, node: NodeId) -> Work<Rc<Slice<'a>>> {
        let lane = self.step.program.lane_of[node];
        let mut lanes = self.lanes.borrow_mut();
        lanes
            .entry(lane)
            .or_insert_with(|| self.explore_lane(lane))
            .clone()
    }

    fn explore_lane(&self, lane: Option<LaneId>) -> Work<Rc<Slice<'a>>> {
        let (step, seen) = (self.step, &self.step.seen);
        let nodes = lane.map_or(&[NodeId::ROOT][..], |lane| &step.program.lanes[lane].nodes);
        let mut conditions = Vec::new();
        if let Some(lane) = lane {
            conditions.push(step.storage.stored[step.storage.index(Slot::Cursor(lane))].before);
        }
        for &node in nodes {
            conditions.push(seen.entered[node]);
            for &rule in &self.machine.nodes[node].rules {
                conditions.extend([seen.fired[rule], seen.held[rule]]);
            }
        }
        self.slice_for(&conditions, &[nodes[0]])
    }

    /// A slice for these conditions. If all that they depend on is too much, it follows only the
    /// lanes of these nodes and those around them, which proves less but nothing false.
    fn slice_for(&self, conditions: &[Dd], nodes: &[NodeId]) -> Work<Rc<Slice<'a>>> {
        let whole = self.logic.with_half(|| self.slicer.cone(conditions));
        whole
            .and_then(|cone| self.slicer.slice(cone))
            .or_else(|OutOfWork| {
                let is_essential = |index: usize| match self.step.storage.stored[index].slot {
                    Slot::Cursor(lane) => {
                        let top = self.step.program.lanes[lane].nodes[0];
                        nodes.iter().any(|&node| self.machine.contains(top, node))
                    }
                    Slot::Visited(state) => nodes.contains(&state),
                    _ => false,
                };
                self.slicer
                    .slice(self.slicer.cone_within(conditions, &is_essential)?)
            })
    }

    /// Whether it is proved that no step meets a condition on a node's lane.
    fn is_impossible(&self, check: Code, node: NodeId, condition: Dd) -> Work<bool> {
        if condition == Dd::FALSE {
            return Ok(true);
        }
        let slice = self.slice_around(node)?;
        let is_possible = slice.allows(condition)?;
        if is_possible && !slice.cone.is_whole {
            self.report.give_up(check);
        }
        Ok(!is_possible)
    }

    /// Steers a script to a step that meets the goal, and gives what `finish` makes of it.
    fn show(
        &self,
        slice: &Slice<'a>,
        goal: Dd,
        detours: usize,
        finish: Finish<'_, 'a>,
    ) -> Work<bool> {
        let parts = (self.machine.nodes.len() + self.machine.rules.len()) as u64;
        let share = SEARCH_WORK * (detours as u64 + parts);
        let is_last_chance = share >= self.logic.work_left();
        match self.logic.with_at_most(share, || {
            Search::new(self.step, slice, goal)?.find(detours, finish)
        }) {
            // A lead that comes to nothing must not use up the work that others need.
            Err(OutOfWork) if !is_last_chance => Ok(false),
            outcome => outcome,
        }
    }
}
