//! Which of two timers runs out first, where one is always started no later than the other.
//!
//! Each timer advances by its own luck. That one is the older is proved by induction over one step,
//! and only for a slice that follows both. It then gives facts that tie their luck together.

use std::cell::RefCell;

use fsm_core::LONGEST_ORDINARY_TICK;
use fsm_core::arith::Micros;

use super::storage::{band_of, node_of};
use super::{Moment, Slot, Step};
use crate::logic::{Budgeted, Dd, Term};
use fsm_dsl_ir::program::TimerId;
use fsm_dsl_ir::sorted::{Map, Set};

/// One place in the step program that starts a timer.
pub struct Start {
    pub condition: Dd,
    /// Where it may count from before the tick's end.
    pub may_be_early: Dd,
    /// The ends of a countdown's wait.
    pub waits: Vec<Dd>,
}

/// What a step does to its timers.
#[derive(Default)]
pub struct Timeline {
    pub starts: Map<TimerId, Vec<Start>>,
    /// The band that each slot has once time has passed, on each path on which time passes for it.
    pub advances: Map<usize, Vec<(Dd, Dd)>>,
}

/// What is known of timers together, beyond the step of each.
#[derive(Clone, Default)]
pub struct AgeFacts {
    /// They speak of the luck by which the timers advance, so they must be applied before that
    /// is quantified away.
    pub facts: Set<Dd>,
    /// The slots that have to be followed for their sake.
    pub slots: Set<usize>,
}

#[derive(Default)]
pub struct Ages {
    timeline: Timeline,
    /// By the slots of the older and the younger timer.
    facts: RefCell<Map<(usize, usize), AgeFacts>>,
    started: RefCell<Map<TimerId, Dd>>,
    runs_on: RefCell<Map<TimerId, Dd>>,
}

impl Ages {
    pub fn new(timeline: Timeline) -> Self {
        Self {
            timeline,
            ..Self::default()
        }
    }

    fn starts(&self, timer: TimerId) -> &[Start] {
        self.timeline.starts.get(&timer).map_or(&[], Vec::as_slice)
    }
}

fn cached<K: Ord, V: Clone>(
    cache: &RefCell<Map<K, V>>,
    key: K,
    make: impl FnOnce() -> Budgeted<V>,
) -> Budgeted<V> {
    if let Some(known) = cache.borrow().get(&key) {
        return Ok(known.clone());
    }
    let value = make()?;
    cache.borrow_mut().insert(key, value.clone());
    Ok(value)
}

impl Step<'_> {
    /// What holds of every real step, about the timers among these slots.
    pub fn age_facts(&self, slots: &Set<usize>) -> Budgeted<AgeFacts> {
        let is_followed = |slot| slots.contains(&self.storage.index(slot));
        let mut timers = slots.to_vec();
        timers.retain(|&index| match self.storage.stored[index].slot {
            Slot::Timer(region, _) => region.is_none_or(|it| is_followed(Slot::Cursor(it))),
            _ => false,
        });
        let mut all = AgeFacts::default();
        for &older in &timers {
            for &younger in timers.iter().filter(|&&younger| younger != older) {
                let relate = || self.relate_slots(older, younger);
                let found = cached(&self.ages.facts, (older, younger), relate)?;
                all.facts.extend(found.facts.iter().copied());
                all.slots.extend(found.slots.iter().copied());
            }
        }
        Ok(all)
    }

    /// The slots, beyond these, of the timers whose order is known among those that are in use in
    /// a situation. A search never blames one, since a script can make any one timer run out.
    pub fn racing_slots(&self, situation: &[u64], slots: &Set<usize>) -> Budgeted<Set<usize>> {
        let (program, storage) = (self.program, self.storage);
        let is_in_use = |&timer: &TimerId| {
            let owner = program.timers[timer].owner;
            program.region_of[owner].is_none_or(|region| {
                let cursor = storage.index(Slot::Cursor(region));
                let node = node_of(storage.stored[cursor].leaves[situation[cursor] as usize]);
                slots.contains(&cursor) && node.is_some_and(|it| self.machine.contains(owner, it))
            })
        };
        let timers = Vec::from_iter(program.timers.indices().filter(is_in_use));
        let mut found = Set::default();
        for (&old, &young) in timers
            .iter()
            .flat_map(|a| timers.iter().map(move |b| (a, b)))
        {
            let pair = [old, young].map(|timer| storage.index(Slot::of_timer(program, timer)));
            let is_new = old != young && !pair.iter().all(|index| slots.contains(index));
            if is_new && self.relate(old, young, &mut AgeFacts::default())? {
                found.extend(pair);
            }
        }
        Ok(found)
    }

    /// Those of these steps that advance a slot of timers, and start none in it.
    pub fn runs_undisturbed(&self, slot: usize, steps: Dd) -> Budgeted<Dd> {
        let (logic, advances) = (self.logic, self.ages.timeline.advances.get(&slot));
        let advances = logic.any(advances.into_iter().flatten().map(|advance| advance.0))?;
        let (steps, mut is_started) = (logic.and(steps, advances)?, Dd::FALSE);
        for &timer in &self.storage.stored[slot].timers {
            for start in self.ages.starts(timer) {
                is_started = logic.or(is_started, logic.and(steps, start.condition)?)?;
            }
        }
        logic.without(steps, is_started)
    }

    fn relate_slots(&self, older: usize, younger: usize) -> Budgeted<AgeFacts> {
        let (stored, mut found) = (&self.storage.stored, AgeFacts::default());
        for &old in &stored[older].timers {
            for &young in &stored[younger].timers {
                if self.can_run_together(old, young) {
                    self.relate(old, young, &mut found)?;
                }
            }
        }
        Ok(found)
    }

    fn can_run_together(&self, a: TimerId, b: TimerId) -> bool {
        let (machine, timers) = (self.machine, &self.program.timers);
        let (a, b) = (timers[a].owner, timers[b].owner);
        let around_both = machine.lineage(a).find(|&node| machine.contains(node, b));
        around_both.is_some_and(|node| node == a || node == b || machine.nodes[node].has_regions())
    }

    /// Adds the facts about two timers, if `old` is known to be the older and that can matter.
    fn relate(&self, old: TimerId, young: TimerId, found: &mut AgeFacts) -> Budgeted<bool> {
        let (logic, timers) = (self.logic, &self.program.timers);
        logic.spend(1)?;
        // A paused timer falls behind.
        if timers[old].pauses != 0 {
            return Ok(false);
        }
        let bands = self.ages_of_bands(old)?;
        let Some(&first_wait) = bands.iter().find(|&&age| age > 1) else {
            return Ok(false);
        };
        let mut marks = self.marks(young)?;
        marks.retain(|&(age, _)| age >= first_wait);
        if marks.is_empty() || logic.intersects(self.started(old)?, self.runs_on(young)?)? {
            return Ok(false);
        }
        let (lead, before) = (self.lead(young)?, self.band_before(old));
        let (advances, after) = self.advanced(old)?;
        let may_be = |band: Dd, age: Micros| self.is_at_least(band, band_of(&bands, age));
        let is_stall = logic.reaches(self.kinds.dt, LONGEST_ORDINARY_TICK + 1)?;
        let mut fact = Dd::TRUE;
        for (age, is_passed) in marks {
            let age = age.saturating_sub(lead);
            let was_near = may_be(before, age.saturating_sub(LONGEST_ORDINARY_TICK))?;
            let keeps_up = logic.and(may_be(after, age)?, logic.or(is_stall, was_near)?)?;
            fact = logic.and(fact, logic.implies(is_passed, keeps_up)?)?;
        }
        let [old_runs, young_runs] =
            [old, young].map(|timer| self.is_in(Moment::Before, timers[timer].owner));
        let applies = logic.all([advances, old_runs?, young_runs?])?;
        found.facts.insert(logic.implies(applies, fact)?);
        found.facts.insert(self.is_never_overdue(old)?);
        found.slots.extend(self.storage.duration_slot(young));
        let rules = self.storage.precedence.never_overdue(old);
        let flags = rules.filter_map(|rule| self.program.timing(rule).spent);
        found
            .slots
            .extend(flags.map(|flag| self.storage.index(Slot::Flag(flag))));
        Ok(true)
    }

    /// The age from which a timer is sure to be in each band, or a later one.
    fn ages_of_bands(&self, timer: TimerId) -> Budgeted<Vec<Micros>> {
        if !self.program.timers[timer].role.is_countdown() {
            return Ok(self.storage.bands.timers[timer].clone());
        }
        let longest = self.waits(timer)?.into_iter().map(|[_, most]| most).max();
        Ok(vec![0, longest.unwrap_or(0).max(1)])
    }

    /// Ages, each with a condition under which a timer has that age once time has passed.
    fn marks(&self, timer: TimerId) -> Budgeted<Vec<(Micros, Dd)>> {
        let (logic, (_, after)) = (self.logic, self.advanced(timer)?);
        if !self.program.timers[timer].role.is_countdown() {
            let bands = self.storage.bands.timers[timer].iter().zip(0..);
            return bands
                .map(|(&age, band)| Ok((age, self.is_at_least(after, band)?)))
                .collect();
        }
        let had_run_out = self.is_at_least(self.band_before(timer), 1)?;
        let runs_out = logic.without(self.is_at_least(after, 1)?, had_run_out)?;
        // One that was running had a wait of more than zero.
        let waits = self.waits(timer)?.into_iter().filter(|&[_, most]| most > 0);
        let shortest = waits.map(|[least, _]| least).min();
        let mut marks = Vec::from_iter(shortest.map(|age| (age, runs_out)));
        if let Some(index) = self.storage.duration_slot(timer) {
            let stored = &self.storage.stored[index];
            for &duration in &stored.leaves[1..] {
                let is_so_long = self.is_at_least(stored.before, duration)?;
                marks.push((duration, logic.and(runs_out, is_so_long)?));
            }
        }
        Ok(marks)
    }

    /// The least and the most of each wait that a countdown is started with.
    fn waits(&self, countdown: TimerId) -> Budgeted<Vec<[Micros; 2]>> {
        let mut found = Vec::new();
        for &wait in self.ages.starts(countdown).iter().flat_map(|it| &it.waits) {
            let terms = self.logic.leaves(wait)?.into_iter();
            let ranges = terms.map(|term| self.logic.range(Term(term)));
            found.extend(ranges.map(|range| [range.low, range.high]));
        }
        Ok(found)
    }

    /// By how much the younger may be the older after all, having been started as of an earlier
    /// moment of a tick in which both were.
    fn lead(&self, young: TimerId) -> Budgeted<Micros> {
        for start in self.ages.starts(young) {
            if self.logic.intersects(start.condition, start.may_be_early)? {
                return Ok(LONGEST_ORDINARY_TICK);
            }
        }
        Ok(0)
    }

    fn started(&self, timer: TimerId) -> Budgeted<Dd> {
        let starts = self.ages.starts(timer).iter();
        cached(&self.ages.started, timer, || {
            self.logic.any(starts.map(|start| start.condition))
        })
    }

    /// The steps that leave a timer in use, and have not started it.
    fn runs_on(&self, timer: TimerId) -> Budgeted<Dd> {
        cached(&self.ages.runs_on, timer, || {
            let is_in_use = self.is_in(Moment::After, self.program.timers[timer].owner)?;
            self.logic.without(is_in_use, self.started(timer)?)
        })
    }

    /// That a tick does not close while a rule on this timer, which cannot miss its moment, is due.
    fn is_never_overdue(&self, timer: TimerId) -> Budgeted<Dd> {
        let (logic, program) = (self.logic, self.program);
        let mut is_due = Dd::FALSE;
        for rule in self.storage.precedence.never_overdue(timer) {
            let due = self.eval_lowered(Moment::Before, &program.rules[rule].due)?;
            is_due = logic.or(is_due, due)?;
        }
        let is_active = self.is_in(Moment::Before, program.timers[timer].owner)?;
        let is_overdue = logic.all([self.kinds.closing, is_active, is_due])?;
        logic.implies(is_overdue, self.is_done()?)
    }

    fn band_before(&self, timer: TimerId) -> Dd {
        self.storage.stored[self.storage.index(Slot::of_timer(self.program, timer))].before
    }

    /// The steps in which time passes for a timer, and the band that it then has.
    fn advanced(&self, timer: TimerId) -> Budgeted<(Dd, Dd)> {
        let index = self.storage.index(Slot::of_timer(self.program, timer));
        let (mut steps, mut band) = (Dd::FALSE, self.band_before(timer));
        for &(condition, later) in self
            .ages
            .timeline
            .advances
            .get(&index)
            .into_iter()
            .flatten()
        {
            steps = self.logic.or(steps, condition)?;
            band = self.logic.choose(condition, later, band)?;
        }
        Ok((steps, band))
    }

    fn is_at_least(&self, value: Dd, least: u64) -> Budgeted<Dd> {
        self.logic.map(value, &mut |leaf| Ok(Dd::of(leaf >= least)))
    }
}
