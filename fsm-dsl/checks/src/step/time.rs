//! Timers as dials. A tick that takes any time may turn each dial forward by any amount, except
//! that no clock overtakes that of a state around it.

use super::Slot;
use crate::sorted::Map;

use super::execute::Executor;
use super::storage::{band_of, node_leaf};
use crate::logic::{Dd, Digits, Meaning, Range, Role, Source, Term, Work};
use fsm_dsl_ir::model::Type;
use fsm_dsl_ir::program::{Expr, TimerId, TimerRole, Wait};

impl Executor<'_> {
    fn dial(&self, timer: TimerId) -> usize {
        self.storage.index(Slot::dial(self.program, timer))
    }

    pub fn set_dial(&mut self, timer: TimerId, band: Dd) {
        self.readings += 1;
        self.write(self.dial(timer), band);
    }

    /// The time on a clock, or what is left of a countdown.
    pub fn read_timer(&mut self, timer: TimerId) -> Work<Dd> {
        let (logic, dial) = (self.logic, self.dial(timer));
        let starts = &self.storage.bands.timers[timer];
        logic.map(self.read_here(dial)?, &mut |band| {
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
            let position = self.storage.stored[dial].position;
            Ok(logic.leaf(logic.unknown(source, Type::Duration, range, position).0))
        })
    }

    pub fn arm(&mut self, countdown: TimerId, wait: &Wait, may_be_late: bool) -> Work<()> {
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
        self.set_dial(countdown, is_due);
        Ok(())
    }

    fn is_zero(&mut self, time: &Expr) -> Work<Dd> {
        let logic = self.logic;
        logic.map(self.eval(time)?, &mut |time| {
            logic.not(logic.reaches(Term(time), 1)?)
        })
    }

    pub fn advance_timers(&mut self) -> Work<()> {
        let (logic, program) = (self.logic, self.program);
        let mut advanced = vec![Dd::FALSE; self.storage.stored.len()];
        for (index, stored) in self.storage.stored.iter().enumerate() {
            if let Slot::Dial(..) = stored.slot {
                let size = stored.digits.size;
                let reached = Digits::new(logic, stored.position, Role::Luck, Meaning::Other, size);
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
            let (dial, starts) = (self.dial(id), &self.storage.bands.timers[id]);
            let mut bounded = advanced[dial];
            let around = program.machine.lineage(timer.owner);
            for &outer in around.filter_map(|node| program.timer_of.get(&TimerRole::Elapsed(node)))
            {
                let ends = &self.storage.bands.timers[outer][1..];
                if outer != id && ends.first().is_some_and(|end| starts.last() >= Some(end)) {
                    bounded =
                        self.pairwise(bounded, advanced[self.dial(outer)], &|band, outer| {
                            let end = ends.get(outer as usize);
                            end.map_or(band, |end| band.min(band_of(starts, end - 1)))
                        })?;
                }
            }
            if bounded != advanced[dial] {
                let value = logic.choose(self.is_in(timer.owner)?, bounded, self.read(dial)?)?;
                self.write(dial, value);
            }
        }
        self.readings += 1;
        Ok(())
    }

    fn pairwise(&self, a: Dd, b: Dd, combine: &dyn Fn(u64, u64) -> u64) -> Work<Dd> {
        let logic = self.logic;
        logic.map(a, &mut |a| {
            logic.map(b, &mut |b| Ok(logic.leaf(combine(a, b))))
        })
    }

    /// A dial at the end of the step: in a band that its timer has, and zero if none is running.
    pub fn settled_dial(&mut self, index: usize) -> Work<Dd> {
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
        let Slot::Dial(Some(region), _) = stored.slot else {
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
