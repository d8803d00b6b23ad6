//! Timers, each known only by its band. A tick that takes any time may advance each by any amount,
//! except that no clock overtakes that of a state around it.

use fsm_core::LONGEST_ORDINARY_TICK;
use fsm_core::arith::Micros;

use super::ages::Start;
use super::execute::Executor;
use super::slot::Slot;
use super::storage::{band_of, node_leaf};
use fsm_dsl_ir::sorted::Map;

use crate::logic::{Budgeted, Dd, Range, Source, Term};
use fsm_dsl_ir::model::Type;
use fsm_dsl_ir::program::{CellId, TimerId, TimerRole, Wait};

impl Executor<'_> {
    fn timer_slot(&self, timer: TimerId) -> usize {
        self.storage.index(Slot::of_timer(self.program, timer))
    }

    fn start(&mut self, timer: TimerId, band: Dd, may_be_early: Dd, waits: Vec<Dd>) {
        self.timeline.starts.get_or_default(timer).push(Start {
            condition: self.path.condition,
            may_be_early,
            waits,
        });
        self.readings += 1;
        self.write(self.timer_slot(timer), band);
    }

    /// The time on a clock, or what is left of a countdown.
    pub fn read_timer(&mut self, timer: TimerId) -> Budgeted<Dd> {
        let logic = self.logic;
        let may_be_early = logic.simplify(self.may_be_early, self.path.condition)?;
        let at_end = self.reading(timer, false)?;
        if may_be_early == Dd::FALSE {
            return Ok(at_end);
        }
        logic.choose(may_be_early, self.reading(timer, true)?, at_end)
    }

    /// Bands are those of the tick's end. Earlier, a clock showed less and a countdown more.
    fn reading(&mut self, timer: TimerId, is_early: bool) -> Budgeted<Dd> {
        let (logic, slot) = (self.logic, self.timer_slot(timer));
        let starts = &self.storage.bands.timers[timer];
        logic.map(self.read_here(slot)?, &mut |band| {
            let band = (starts.len() - 1).min(band as usize);
            let range = match self.program.timers[timer].role.is_countdown() {
                true if band == 0 => Range::new(1, u64::MAX),
                true => Range::new(0, if is_early { u64::MAX } else { 0 }),
                false => Range::new(
                    starts[band].saturating_sub(if is_early { LONGEST_ORDINARY_TICK } else { 0 }),
                    starts.get(band + 1).map_or(u64::MAX, |next| next - 1),
                ),
            };
            let reading = match self.kinds.time_passes {
                Dd::FALSE => 0,
                _ => 2 * self.readings + u64::from(is_early),
            };
            let source = Source::Timer(timer, band, reading);
            let position = self.storage.stored[slot].position;
            Ok(logic.leaf(logic.unknown(source, Type::Duration, range, position).0))
        })
    }

    pub fn restart(&mut self, clock: TimerId) -> Budgeted<()> {
        let logic = self.logic;
        let last = band_of(&self.storage.bands.timers[clock], LONGEST_ORDINARY_TICK);
        let may_be_early = match self.program.is_read_as_of_now(clock) {
            true => self.may_be_early,
            false => Dd::FALSE,
        };
        let mut band = logic.leaf(0);
        if last > 0 && may_be_early != Dd::FALSE {
            let bands = Vec::from_iter(0..=last);
            let reached = self.luck(bands.len()).select(logic, &bands)?;
            band = logic.choose(may_be_early, reached, band)?;
        }
        self.start(clock, band, may_be_early, Vec::new());
        Ok(())
    }

    pub fn arm(&mut self, countdown: TimerId, wait: &Wait) -> Budgeted<()> {
        let logic = self.logic;
        let may_be_early = match self.program.timers[countdown].role {
            // It may count from when it ran out, whatever starts it.
            TimerRole::Cooldown(_) => logic.and(self.kinds.in_tick, self.kinds.time_passes)?,
            _ => self.may_be_early,
        };
        let (mut is_due, mut may_be_due) = (Dd::TRUE, Dd::FALSE);
        let ends = wait.exprs().into_iter().map(|end| self.eval(end));
        let ends = ends.collect::<Budgeted<Vec<_>>>()?;
        for &end in &ends {
            let is_zero = self.is_at_most(end, 0)?;
            let may_pass = logic.and(may_be_early, self.is_at_most(end, LONGEST_ORDINARY_TICK)?)?;
            is_due = logic.and(is_due, is_zero)?;
            may_be_due = logic.any([may_be_due, is_zero, may_pass])?;
        }
        if may_be_due != is_due {
            let is_lucky = self.luck(2).is(logic, 1)?;
            is_due = logic.or(is_due, logic.and(may_be_due, is_lucky)?)?;
        }
        if let Some(index) = self.storage.duration_slot(countdown) {
            let least = &mut |term| Ok(logic.leaf(logic.range(Term(term)).low));
            self.write(index, logic.map(ends[0], least)?);
        }
        self.start(countdown, is_due, may_be_early, ends);
        Ok(())
    }

    fn is_at_most(&self, time: Dd, limit: Micros) -> Budgeted<Dd> {
        let logic = self.logic;
        logic.map(time, &mut |time| {
            logic.not(logic.reaches(Term(time), limit + 1)?)
        })
    }

    /// Lets the tick pass on one cell, or on all. Gives the new band of each of their slots.
    fn advance(&mut self, only: Option<CellId>) -> Budgeted<Vec<Dd>> {
        let logic = self.logic;
        let mut advanced = vec![Dd::FALSE; self.storage.stored.len()];
        for index in self.storage.timer_slots(only) {
            let stored = &self.storage.stored[index];
            let reached = self.luck_at(stored.position, stored.leaves.len());
            let (reached, before) = (reached.select(logic, &stored.leaves)?, self.read(index)?);
            let later = self.pairwise(before, reached, &u64::max)?;
            advanced[index] = logic.choose(self.kinds.time_passes, later, before)?;
            self.write(index, advanced[index]);
        }
        self.readings += 1;
        Ok(advanced)
    }

    pub fn advance_cell(&mut self, cell: CellId) -> Budgeted<()> {
        self.advance(Some(cell))?;
        self.note_advance(Some(cell))
    }

    fn note_advance(&mut self, only: Option<CellId>) -> Budgeted<()> {
        for index in self.storage.timer_slots(only) {
            let advance = (self.path.condition, self.read(index)?);
            self.timeline.advances.get_or_default(index).push(advance);
        }
        Ok(())
    }

    pub fn advance_timers(&mut self) -> Budgeted<()> {
        let (logic, program, advanced) = (self.logic, self.program, self.advance(None)?);
        for (id, timer) in program.timers.iter_enumerated() {
            let outlasts_pause =
                matches!(timer.role, TimerRole::LatchOn(_) | TimerRole::LatchOff(_))
                    && program.machine.nodes[timer.owner].pause.is_some();
            if timer.role.is_countdown() || outlasts_pause {
                continue;
            }
            let (slot, starts) = (self.timer_slot(id), &self.storage.bands.timers[id]);
            let mut bounded = advanced[slot];
            let around = program.machine.lineage(timer.owner);
            let around =
                around.filter(|&outer| self.storage.precedence.is_oldest(outer, timer.owner));
            for &outer in around.filter_map(|node| program.timer_of.get(&TimerRole::Elapsed(node)))
            {
                let ends = &self.storage.bands.timers[outer][1..];
                if outer != id && ends.first().is_some_and(|end| starts.last() >= Some(end)) {
                    bounded = self.pairwise(
                        bounded,
                        advanced[self.timer_slot(outer)],
                        &|band, outer| {
                            let end = ends.get(outer as usize);
                            end.map_or(band, |end| band.min(band_of(starts, end - 1)))
                        },
                    )?;
                }
            }
            if bounded != advanced[slot] {
                let value = logic.choose(self.is_in(timer.owner)?, bounded, self.read(slot)?)?;
                self.write(slot, value);
            }
        }
        self.note_advance(None)
    }

    fn pairwise(&self, a: Dd, b: Dd, combine: &dyn Fn(u64, u64) -> u64) -> Budgeted<Dd> {
        let logic = self.logic;
        // Case by case, since putting `b` at each leaf of `a` would multiply their sizes.
        logic
            .cases(a)?
            .iter()
            .try_fold(Dd::FALSE, |rest, &(a, is_so)| {
                let combined = logic.map(b, &mut |b| Ok(logic.leaf(combine(a, b))))?;
                logic.choose(is_so, combined, rest)
            })
    }

    /// Which duration a cooldown has at the end of the step: the first, once it has run out.
    pub fn final_duration(&mut self, cooldown: TimerId, index: usize) -> Budgeted<Dd> {
        let durations = &self.storage.stored[index].leaves;
        let (band, duration) = (self.read(self.timer_slot(cooldown))?, self.read(index)?);
        self.pairwise(band, duration, &|band, duration| match band {
            0 => band_of(durations, duration),
            _ => 0,
        })
    }

    /// A timer's slot at the end of the step: in a band that its timer has, and zero if none is running.
    pub fn final_band(&mut self, index: usize) -> Budgeted<Dd> {
        let logic = self.logic;
        let stored = &self.storage.stored[index];
        let (value, mut last_bands) = (self.read(index)?, Map::default());
        for &timer in &stored.timers {
            let last = self.storage.bands.timers[timer].len() as u64 - 1;
            let owner = self.program.timers[timer].owner;
            last_bands.insert(
                node_leaf(Some(owner)),
                (
                    node_leaf(Some(self.program.machine.nodes[owner].last)),
                    last,
                ),
            );
        }
        let Slot::Timer(Some(region), _) = stored.slot else {
            // The machine's own timers always run, and share with none.
            return Ok(value);
        };
        let cursor = self.path.values[self.storage.index(Slot::Cursor(region))];
        let last_band = self.joins.map(logic, cursor, &|leaf| {
            let owner = last_bands.up_to(&leaf).last();
            let owner = owner.filter(|(_, (end, _))| leaf <= *end);
            logic.leaf(owner.map_or(0, |(_, (_, last))| *last))
        })?;
        self.pairwise(last_band, value, &u64::min)
    }
}
