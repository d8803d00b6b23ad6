//! What falls due within one tick, and in what order.
//!
//! Timers stop at zero and all advance to the tick's end at once, so they cannot tell when in the
//! tick they ran out. The agenda notes that beforehand, as *lateness*: how long before the end.

use core::ops::{DerefMut, Range};

use crate::arith::Micros;
use crate::rarely;
use crate::timer::millis;

/// The longest tick that loses no time. A longer one is a stall.
pub const LONGEST_ORDINARY_TICK: Micros = millis(250);

/// Past this many searches for timed rules, the rest of a tick is a stall.
pub const MOST_MOMENTS: u32 = 64;

// What a rule's slot holds.
/// It cannot fire in this tick.
const CLOSED: u64 = 0;
/// Its clock runs, but does not reach its wait in this tick.
const RUNNING: u64 = 1;
/// It was due before, and is tried at the tick's end.
const HELD: u64 = 2;
/// It falls due at the tick's end. More than this is earlier by the difference.
const AT_END: u64 = 3;

/// When something happens.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Moment {
    late: u32,
    /// Whether a timed rule set it off on time, so that what it starts can fall due in this tick.
    is_timed: bool,
}

impl Moment {
    /// The tick's end, at which all else happens.
    const END: Self = Self {
        late: 0,
        is_timed: false,
    };
}

/// The timed rules and cooldowns of one step, each with a slot that starts as zero.
///
/// Rules of states that are never active together can share a slot, since an entry
/// [starts](Self::start) all of a state's.
#[derive(Clone, Debug)]
pub struct Agenda<R, C> {
    rules: R,
    /// What each rule's clock shows at the tick's end. The timer itself may stop in a long stall.
    clocks: R,
    /// One more than the time from the tick's start at which each runs out. Zero is for one
    /// that does not in this tick.
    cooldowns: C,
    dt: Micros,
    is_stall: bool,
    /// This search tries the rules whose slots are no less. At the tick's end it is [`HELD`].
    level: u64,
    is_first_search: bool,
    has_tried: bool,
    moments: u32,
    now: Moment,
    /// A bit for each state that is paused in this tick.
    paused: u64,
}

/// Slots whose number the compiler knows.
#[derive(Clone, Debug)]
pub struct Slots<const N: usize>([u64; N]);

impl<const N: usize> core::ops::Deref for Slots<N> {
    type Target = [u64];

    #[inline]
    fn deref(&self) -> &[u64] {
        &self.0
    }
}

impl<const N: usize> DerefMut for Slots<N> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [u64] {
        &mut self.0
    }
}

/// The agenda of generated code.
pub type FixedAgenda<const RULES: usize, const COOLDOWNS: usize> =
    Agenda<Slots<RULES>, Slots<COOLDOWNS>>;

impl<const RULES: usize, const COOLDOWNS: usize> FixedAgenda<RULES, COOLDOWNS> {
    /// One on which nothing is due.
    pub const EMPTY: Self = Self::new(Slots([0; RULES]), Slots([0; RULES]), Slots([0; COOLDOWNS]));
}

impl<R: DerefMut<Target = [u64]>, C: DerefMut<Target = [u64]>> Agenda<R, C> {
    /// One on which nothing is due, given slots that are zero.
    #[inline]
    pub const fn new(rules: R, clocks: R, cooldowns: C) -> Self {
        Self {
            rules,
            clocks,
            cooldowns,
            dt: 0,
            is_stall: false,
            level: 0,
            is_first_search: false,
            has_tried: false,
            moments: 0,
            now: Moment::END,
            paused: 0,
        }
    }

    /// Opens a tick, before its timers advance.
    #[inline]
    pub fn begin(&mut self, dt: Micros) {
        (self.dt, self.is_stall) = (dt, dt > LONGEST_ORDINARY_TICK);
    }

    /// Notes when a rule falls due, from its clock as the tick begins.
    #[inline]
    pub fn foresee(&mut self, rule: usize, elapsed: Micros, wait: Micros) {
        self.clocks[rule] = elapsed.saturating_add(self.dt);
        self.rules[rule] = if elapsed < wait || elapsed == 0 {
            due_after(wait - elapsed, self.dt)
        } else {
            HELD
        };
    }

    /// The same from its countdown.
    #[inline]
    pub fn foresee_countdown(&mut self, rule: usize, left: Micros) {
        self.rules[rule] = if left == 0 {
            HELD
        } else {
            due_after(left, self.dt)
        };
    }

    /// Notes when a cooldown runs out.
    #[inline]
    pub fn foresee_cooldown(&mut self, cooldown: usize, left: Micros) {
        // The machine may have started in this step, and started the cooldown then.
        self.cooldowns[cooldown] = left.wrapping_add(u64::from(left > 0));
    }

    /// Begins the search that every tick has, at the earliest moment at which a rule is due.
    #[inline]
    pub fn first_search(&mut self) {
        (self.now, self.is_first_search) = (Moment::END, true);
        self.level = level_of(self.earliest());
    }

    /// Ends the first search, and is false if no rule is left for [another](Self::next_search).
    #[inline]
    pub fn has_more(&mut self) -> bool {
        if self.earliest() >= HELD {
            rarely();
            return true;
        }
        self.now = Moment::END;
        false
    }

    /// Goes on to the earliest moment at which a rule is still to be tried, and is false if there
    /// is none.
    #[inline]
    pub fn next_search(&mut self) -> bool {
        (self.now, self.is_first_search) = (Moment::END, false);
        let has_tried = core::mem::take(&mut self.has_tried);
        self.moments += u32::from(has_tried);
        self.is_stall |= self.moments >= MOST_MOMENTS;
        if !has_tried {
            // No search can reach these: their states have been exited.
            for slot in self.rules.iter_mut() {
                *slot = if *slot < self.level { *slot } else { CLOSED };
            }
        }
        let earliest = self.earliest();
        self.level = level_of(earliest);
        earliest >= HELD
    }

    #[inline]
    fn earliest(&self) -> u64 {
        self.rules.iter().fold(CLOSED, |most, slot| most.max(*slot))
    }

    /// Whether this search tries the polled rules. They happen at the tick's end.
    #[inline]
    pub fn polls(&mut self) -> bool {
        self.now = Moment::END;
        self.is_first_search
    }

    /// Whether this search tries a timed rule. If so, what follows happens at its moment.
    #[inline]
    pub fn tries(&mut self, rule: usize) -> bool {
        let slot = self.rules[rule];
        if slot < self.level {
            return false;
        }
        (self.rules[rule], self.has_tried) = (CLOSED, true);
        let is_timed = (slot >= AT_END) & !self.is_stall;
        // It fits, since the tick is an ordinary one.
        let late = if is_timed { (slot - AT_END) as u32 } else { 0 };
        self.now = Moment { late, is_timed };
        true
    }

    /// [`tries`](Self::tries), for a rule that is never active beside another timed one. Its turn
    /// needs no comparing, so it is [foreseen](Self::foresee) only when the first search reaches it.
    /// The caller says whether this is that, since it knows at compile time.
    #[inline]
    pub fn tries_clock(
        &mut self,
        is_first_search: bool,
        rule: usize,
        elapsed: Micros,
        wait: Micros,
    ) -> bool {
        if is_first_search {
            self.foresee(rule, elapsed, wait);
            self.level = level_of(self.rules[rule]);
        }
        self.tries(rule)
    }

    /// The same from its countdown.
    #[inline]
    pub fn tries_countdown(&mut self, is_first_search: bool, rule: usize, left: Micros) -> bool {
        if is_first_search {
            self.foresee_countdown(rule, left);
            self.level = level_of(self.rules[rule]);
        }
        self.tries(rule)
    }

    /// Whether this search has tried a timed rule.
    #[inline]
    #[must_use]
    pub const fn has_tried(&self) -> bool {
        self.has_tried
    }

    /// Gives a rule whose guard is false another try at the tick's end, unless this is that.
    #[inline]
    pub fn hold(&mut self, rule: usize) {
        if self.level > AT_END {
            self.rules[rule] = HELD;
        }
    }

    /// Leaves rules for the next tick.
    #[inline]
    pub fn skip(&mut self, rules: Range<usize>) {
        self.rules[rules].fill(CLOSED);
    }

    /// Moves a rule whose wait may have changed.
    #[inline]
    pub fn revise(&mut self, rule: usize, wait: Micros) {
        self.rules[rule] = match (self.rules[rule], due_after(wait, self.clocks[rule])) {
            (CLOSED, _) => CLOSED,
            (HELD, AT_END..) => HELD,
            (_, due) => due.min(self.level.max(AT_END)),
        };
    }

    /// Starts a rule's wait now, and gives what is left of it at the tick's end.
    #[inline]
    pub fn start(&mut self, rule: usize, wait: Micros) -> Micros {
        self.clocks[rule] = self.late();
        self.rules[rule] = match self.now.is_timed {
            false => CLOSED,
            true if wait > self.late() => RUNNING,
            true => {
                rarely();
                due_after(wait, self.late())
            }
        };
        wait.saturating_sub(self.late())
    }

    /// The same for an `every`, which fires once a tick if it has no wait.
    #[inline]
    pub fn repeat(&mut self, rule: usize, wait: Micros) -> Micros {
        let left = self.start(rule, wait);
        if wait == 0 {
            self.rules[rule] = CLOSED;
        }
        left
    }

    /// Notes that the states with these bits are paused for this tick, or no longer are.
    #[inline]
    pub const fn pause(&mut self, states: u64, are_paused: bool) {
        self.paused = if are_paused {
            self.paused | states
        } else {
            self.paused & !states
        };
    }

    /// [`late`](Self::late), for a clock that stands still if one of these states is paused.
    #[inline]
    #[must_use]
    pub fn late_unless(&self, states: u64) -> Micros {
        if self.paused & states == 0 {
            self.late()
        } else {
            0
        }
    }

    /// [`start`](Self::start), likewise.
    #[inline]
    pub fn start_unless(&mut self, states: u64, rule: usize, wait: Micros) -> Micros {
        if self.paused & states == 0 {
            self.start(rule, wait)
        } else {
            wait
        }
    }

    /// [`repeat`](Self::repeat), likewise.
    #[inline]
    pub fn repeat_unless(&mut self, states: u64, rule: usize, wait: Micros) -> Micros {
        if self.paused & states == 0 {
            self.repeat(rule, wait)
        } else {
            wait
        }
    }

    /// Starts a cooldown, and gives what is left of it at the tick's end.
    #[inline]
    pub fn start_cooldown(&mut self, cooldown: usize, wait: Micros) -> Micros {
        let late = match self.now.is_timed | self.is_stall {
            true => self.late(),
            false => self.ran_out(cooldown).unwrap_or(0),
        };
        self.cooldowns[cooldown] = match late.checked_sub(wait) {
            Some(over) => (self.dt - over).wrapping_add(1),
            None => 0,
        };
        wait.saturating_sub(late)
    }

    /// The lateness of a cooldown that has run out in this tick.
    #[inline]
    fn ran_out(&self, cooldown: usize) -> Option<Micros> {
        self.dt
            .checked_sub(self.cooldowns[cooldown].checked_sub(1)?)
    }

    /// How long before the tick's end it is now.
    #[inline]
    #[must_use]
    pub fn late(&self) -> Micros {
        self.now.late.into()
    }

    /// The time on a clock now, from that at the tick's end.
    #[inline]
    #[must_use]
    pub fn elapsed(&self, at_end: Micros) -> Micros {
        at_end.saturating_sub(self.late())
    }

    /// What is left of a cooldown now, from that at the tick's end.
    #[inline]
    #[must_use]
    pub fn left(&self, cooldown: usize, at_end: Micros) -> Micros {
        match self.ran_out(cooldown) {
            Some(ran_out) => self.late().saturating_sub(ran_out),
            None if at_end == 0 => 0,
            None => at_end.saturating_add(self.late()),
        }
    }

    /// The present, for a raised event to be offered at.
    #[inline]
    #[must_use]
    pub const fn now(&self) -> Moment {
        self.now
    }

    /// Goes back to when an event was raised.
    #[inline]
    pub const fn resume(&mut self, raised: Moment) {
        self.now = raised;
    }
}

/// The slot of a rule whose wait starts `to_end` before the tick's end.
#[inline]
fn due_after(wait: Micros, to_end: Micros) -> u64 {
    to_end
        .checked_sub(wait)
        .map_or(RUNNING, |late| late.saturating_add(AT_END))
}

/// The level of a search for the moment of this slot.
#[inline]
fn level_of(slot: u64) -> u64 {
    if slot > AT_END { slot } else { HELD }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How often an `every` that has just been armed fires in one tick, and what it has left.
    fn every(wait: Micros, dt: Micros) -> (u32, Micros) {
        let mut agenda = FixedAgenda::<1, 0>::EMPTY;
        agenda.begin(dt);
        agenda.foresee_countdown(0, wait);
        let (mut fired, mut left) = (0, wait.saturating_sub(dt));
        agenda.first_search();
        loop {
            if agenda.tries(0) {
                (fired, left) = (fired + 1, agenda.repeat(0, wait));
            }
            if !agenda.next_search() {
                return (fired, left);
            }
        }
    }

    #[test]
    fn an_every_keeps_its_rhythm_until_the_tick_is_a_stall() {
        assert_eq!(every(millis(20), millis(250)), (12, millis(10)));
        assert_eq!(every(millis(20), millis(250) + 1), (1, millis(20)));
        assert_eq!(every(millis(1), millis(250)), (MOST_MOMENTS + 1, millis(1)));
        assert_eq!(every(0, millis(16)), (1, 0));
        assert_eq!(every(1, Micros::MAX), (1, 1));
    }

    #[test]
    fn a_rule_that_no_search_reaches_is_dropped() {
        let mut agenda = FixedAgenda::<2, 0>::EMPTY;
        agenda.begin(10);
        agenda.foresee(0, 0, 5);
        agenda.foresee_countdown(1, 0);
        agenda.first_search();
        assert!(agenda.polls());
        assert!(agenda.next_search() && !agenda.polls());
        assert!(!agenda.next_search());
    }
}
