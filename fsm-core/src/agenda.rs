//! What falls due within one tick, and in what order.
//!
//! Timers stop at zero and all advance to the tick's end at once, so they cannot tell when in the
//! tick they ran out. The agenda notes that beforehand, as *lateness*: how long before the end.

use core::ops::{DerefMut, Range};

use crate::arith::Micros;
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

/// When something happens: the lateness of the timed rule that set it off, if one did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Moment(Option<u32>);

/// The timed rules and cooldowns of one step, each with a slot that starts as zero.
///
/// Rules of states that are never active together can share a slot, since an entry
/// [starts](Self::start) all of a state's.
#[derive(Clone, Debug)]
pub struct Agenda<R, C> {
    rules: R,
    /// What each rule's clock shows at the tick's end. The timer itself may stop in a long stall.
    clocks: R,
    /// One more than the lateness of each that has run out in this tick.
    cooldowns: C,
    dt: Micros,
    is_stall: bool,
    /// The slot value of the rules that this search tries; zero before the first.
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
            now: Moment(None),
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
        self.cooldowns[cooldown] = if left > 0 {
            runs_out_after(left, self.dt)
        } else {
            0
        };
    }

    /// Goes on to the earliest moment at which a rule is still to be tried, and is false if there
    /// is none. A tick always has a first search.
    #[inline]
    pub fn next_search(&mut self) -> bool {
        self.now = Moment(None);
        self.is_first_search = self.level == 0;
        if core::mem::take(&mut self.has_tried) {
            self.moments += 1;
            self.is_stall |= self.moments >= MOST_MOMENTS;
        } else if !self.is_first_search {
            // No search can reach these: their states have been exited.
            let level = self.level;
            for slot in self.rules.iter_mut().filter(|slot| is_at(**slot, level)) {
                *slot = CLOSED;
            }
        }
        let earliest = self.rules.iter().fold(CLOSED, |most, slot| most.max(*slot));
        self.level = earliest.max(AT_END);
        self.is_first_search || earliest >= HELD
    }

    /// Whether this search tries the polled rules. They happen at the tick's end.
    #[inline]
    pub fn polls(&mut self) -> bool {
        self.now = Moment(None);
        self.is_first_search
    }

    /// Whether this search tries a timed rule. If so, what follows happens at its moment.
    #[inline]
    pub fn tries(&mut self, rule: usize) -> bool {
        let slot = self.rules[rule];
        if !is_at(slot, self.level) {
            return false;
        }
        (self.rules[rule], self.has_tried) = (CLOSED, true);
        let late = slot.checked_sub(AT_END).filter(|_| !self.is_stall);
        self.now = Moment(late.and_then(|late| late.try_into().ok()));
        true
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
            (_, due) => due.min(self.level),
        };
    }

    /// Starts a rule's wait now, and gives what is left of it at the tick's end.
    #[inline]
    pub fn start(&mut self, rule: usize, wait: Micros) -> Micros {
        self.clocks[rule] = self.late();
        self.rules[rule] = match self.now {
            Moment(Some(late)) => due_after(wait, late.into()),
            Moment(None) => CLOSED,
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
        let late = match self.now {
            Moment(Some(late)) => late.into(),
            Moment(None) if self.is_stall => 0,
            Moment(None) => self.cooldowns[cooldown].saturating_sub(1),
        };
        self.cooldowns[cooldown] = runs_out_after(wait, late);
        wait.saturating_sub(late)
    }

    /// How long before the tick's end it is now.
    #[inline]
    #[must_use]
    pub fn late(&self) -> Micros {
        self.now.0.map_or(0, Micros::from)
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
        match self.cooldowns[cooldown].checked_sub(1) {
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

/// The same of a cooldown.
#[inline]
fn runs_out_after(wait: Micros, to_end: Micros) -> u64 {
    to_end
        .checked_sub(wait)
        .map_or(0, |late| late.saturating_add(1))
}

#[inline]
fn is_at(slot: u64, level: u64) -> bool {
    slot == level || (slot == HELD && level == AT_END)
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
        while agenda.next_search() {
            if agenda.tries(0) {
                (fired, left) = (fired + 1, agenda.repeat(0, wait));
            }
        }
        (fired, left)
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
        assert!(agenda.next_search() && agenda.polls());
        assert!(agenda.next_search() && !agenda.polls());
        assert!(!agenda.next_search());
    }
}
