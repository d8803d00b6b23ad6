//! Timers, each known only by its band. A tick that takes any time may advance each by any amount,
//! except that no clock overtakes that of a state around it.

use super::execute::Executor;
use super::slot::Slot;
use super::storage::{band_of, node_leaf};
use fsm_dsl_ir::sorted::Map;

use crate::logic::{Budgeted, Dd, Digits, Meaning, Range, Source, Term, VariableKind};
use fsm_dsl_ir::model::Type;
use fsm_dsl_ir::program::{Expr, TimerId, TimerRole, Wait};

impl Executor<'_> {
    fn timer_slot(&self, timer: TimerId) -> usize {
        self.storage.index(Slot::of_timer(self.program, timer))
    }

    pub fn set_band(&mut self, timer: TimerId, band: Dd) {
        self.readings += 1;
        self.write(self.timer_slot(timer), band);
    }

    /// The time on a clock, or what is left of a countdown.
    pub fn read_timer(&mut self, timer: TimerId) -> Budgeted<Dd> {
        let (logic, slot) = (self.logic, self.timer_slot(timer));
        let starts = &self.storage.bands.timers[timer];
        logic.map(self.read_here(slot)?, &mut |band| {
            let band = (starts.len() - 1).min(band as usize);
            let range = match self.program.timers[timer].role.is_countdown() {
                true if band == 0 => Range::new(1, u64::MAX),
                true => Range::new(0, 0),
                false => Range::new(
                    starts[band],
                    starts.get(band + 1).map_or(u64::MAX, |next| next - 1),
                ),
            };
            let source = Source::Timer(timer, band, self.readings);
            let position = self.storage.stored[slot].position;
            Ok(logic.leaf(logic.unknown(source, Type::Duration, range, position).0))
        })
    }

    pub fn arm(&mut self, countdown: TimerId, wait: &Wait, may_be_late: bool) -> Budgeted<()> {
        let logic = self.logic;
        let (mut is_due, mut may_be_due) = match wait {
            Wait::Exactly(wait) => (self.is_zero(wait)?, Dd::FALSE),
            Wait::Between(low, high) => {
                let may_be_due = self.is_zero(low)?;
                (logic.and(may_be_due, self.is_zero(high)?)?, may_be_due)
            }
        };
        if may_be_late {
            may_be_due = logic.or(may_be_due, self.kinds.time_passes)?;
        }
        if may_be_due != Dd::FALSE {
            let is_lucky = self.luck(2).is(logic, 1)?;
            is_due = logic.or(is_due, logic.and(may_be_due, is_lucky)?)?;
        }
        self.set_band(countdown, is_due);
        Ok(())
    }

    fn is_zero(&mut self, time: &Expr) -> Budgeted<Dd> {
        let logic = self.logic;
        logic.map(self.eval(time)?, &mut |time| {
            logic.not(logic.reaches(Term(time), 1)?)
        })
    }

    pub fn advance_timers(&mut self) -> Budgeted<()> {
        let (logic, program) = (self.logic, self.program);
        let mut advanced = vec![Dd::FALSE; self.storage.stored.len()];
        for (index, stored) in self.storage.stored.iter().enumerate() {
            if let Slot::Timer(..) = stored.slot {
                let size = stored.digits.size;
                let reached = Digits::new(
                    logic,
                    stored.position,
                    VariableKind::Arbitrary,
                    Meaning::Other,
                    size,
                );
                let (reached, before) = (reached.select(logic, &stored.leaves)?, self.read(index)?);
                let later = self.pairwise(before, reached, &u64::max)?;
                advanced[index] = logic.choose(self.kinds.time_passes, later, before)?;
                self.write(index, advanced[index]);
            }
        }
        for (id, timer) in program.timers.iter_enumerated() {
            if timer.role.is_countdown() {
                continue;
            }
            let (slot, starts) = (self.timer_slot(id), &self.storage.bands.timers[id]);
            let mut bounded = advanced[slot];
            let around = program.machine.lineage(timer.owner);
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
        self.readings += 1;
        Ok(())
    }

    fn pairwise(&self, a: Dd, b: Dd, combine: &dyn Fn(u64, u64) -> u64) -> Budgeted<Dd> {
        let logic = self.logic;
        logic.map(a, &mut |a| {
            logic.map(b, &mut |b| Ok(logic.leaf(combine(a, b))))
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
        let cursor = self.read(self.storage.index(Slot::Cursor(region)))?;
        let last_band = logic.map(cursor, &mut |leaf| {
            let owner = last_bands.up_to(&leaf).last();
            Ok(logic.leaf(
                owner
                    .filter(|(_, (end, _))| leaf <= *end)
                    .map_or(0, |(_, (_, last))| *last),
            ))
        })?;
        self.pairwise(last_band, value, &u64::min)
    }
}
