//! The manual's "Time". Every time here is counted from the machine's start.

use fsm_core::arith::Micros;
use fsm_dsl::model::{CooldownId, NodeId, RuleId, Trigger, Wait};

use super::Literal;
use super::search::Search;

const LONGEST_ORDINARY_TICK: Micros = 250_000;
const MOST_MOMENTS: usize = 64;

/// What set off the thing that is happening.
#[derive(Clone, Copy, PartialEq)]
pub enum Cause {
    /// A timed rule, at the moment when it fell due.
    Due(u128),
    /// A timed rule that was held back, a polled rule, `update`, a send or starting.
    Other,
}

/// When a timed rule falls due, and what may still become of it in this tick.
#[derive(Clone, Copy)]
pub struct Deadline {
    due: u128,
    turn: Turn,
}

#[derive(Clone, Copy, PartialEq)]
enum Turn {
    AtItsMoment,
    /// It fell due before this tick, or its guard was false earlier in it.
    HeldBack,
    NextTick,
    /// An `after` that has fired in this visit.
    Never,
}

/// The latest tick, or between ticks one of no length.
#[derive(Default)]
pub struct Tick {
    pub start: u128,
    pub end: u128,
    /// Whether its time has yet to pass.
    pub is_beginning: bool,
    is_stall: bool,
    /// The moment being searched.
    moment: u128,
    has_tried_timed_rule: bool,
    /// The cooldowns that it has started or cleared. Only these can run out in it at its very start.
    started: Vec<CooldownId>,
}

impl Tick {
    pub fn next(&self, dt: Micros) -> Self {
        Self {
            start: self.end,
            end: self.end + u128::from(dt),
            is_beginning: false,
            is_stall: dt > LONGEST_ORDINARY_TICK,
            moment: self.end,
            has_tried_timed_rule: false,
            started: Vec::new(),
        }
    }

    pub fn dt(&self) -> Micros {
        (self.end - self.start) as Micros
    }
}

impl Literal<'_> {
    /// The time that things count from, and at which `elapsed` and `ready` are read.
    pub(super) fn now(&self) -> u128 {
        match self.cause {
            _ if self.tick.is_beginning => self.tick.start,
            Cause::Due(moment) if !self.tick.is_stall => moment,
            _ => self.tick.end,
        }
    }

    /// Steps 2 and 3 of a tick, for each of its moments.
    pub(super) fn search_moments(&mut self) {
        let mut next = Some(self.earliest_moment().unwrap_or(self.tick.end));
        let (mut is_first, mut moments) = (true, 0);
        while let Some(moment) = next.filter(|_| !self.is_done(NodeId::ROOT)) {
            (self.tick.moment, self.cause) = (moment, Cause::Other);
            self.tick.has_tried_timed_rule = false;
            self.tick.is_stall |= moments == MOST_MOMENTS;
            self.search(NodeId::ROOT, Search::Tick { is_first });
            self.offer_raised();
            if self.tick.has_tried_timed_rule {
                moments += 1;
                for rule in self.timed_rules() {
                    self.read_wait_afresh(rule);
                }
            }
            (next, is_first) = (self.earliest_moment(), false);
        }
        self.most_moments = self.most_moments.max(moments);
    }

    /// Reads the waits, before latches update.
    pub(super) fn find_overdue_rules(&mut self) {
        let start = self.tick.start;
        self.tick.is_beginning = true;
        for rule in self.timed_rules() {
            let Deadline { due, turn } = self.deadlines[&rule];
            if turn == Turn::Never {
                continue;
            }
            let afresh = self.due_afresh(rule);
            let due = afresh.unwrap_or(due);
            let is_new_and_waitless = afresh == Some(start) && self.entry_of(rule) == start;
            let turn = if due > start || is_new_and_waitless {
                Turn::AtItsMoment
            } else {
                Turn::HeldBack
            };
            self.deadlines.insert(rule, Deadline { due, turn });
        }
        self.tick.is_beginning = false;
    }

    fn earliest_moment(&self) -> Option<u128> {
        let rules = self.timed_rules().into_iter();
        rules.filter_map(|rule| self.moment_of(rule)).min()
    }

    /// The moment of this tick at which a rule is yet to be tried.
    fn moment_of(&self, rule: RuleId) -> Option<u128> {
        let Deadline { due, turn } = self.deadlines[&rule];
        match turn {
            _ if due > self.tick.end => None,
            Turn::AtItsMoment => Some(due.max(self.tick.moment)),
            Turn::HeldBack => Some(self.tick.end),
            Turn::NextTick | Turn::Never => None,
        }
    }

    /// Whether this search tries a timed rule that it has reached.
    pub(super) fn try_timed(&mut self, rule: RuleId) -> bool {
        self.read_wait_afresh(rule);
        let moment = self.tick.moment;
        if self.moment_of(rule) != Some(moment) {
            return false;
        }
        self.tick.has_tried_timed_rule = true;
        self.cause = match self.deadlines[&rule].turn {
            Turn::AtItsMoment => Cause::Due(moment),
            _ => Cause::Other,
        };
        let is_last_try = moment == self.tick.end;
        self.set_turn(
            rule,
            if is_last_try {
                Turn::NextTick
            } else {
                Turn::HeldBack
            },
        );
        true
    }

    fn read_wait_afresh(&mut self, rule: RuleId) {
        if self.deadlines[&rule].turn == Turn::Never {
            return;
        }
        let Some(due) = self.due_afresh(rule) else {
            return;
        };
        let turn = match self.deadlines[&rule].turn {
            Turn::HeldBack if due > self.tick.end => Turn::AtItsMoment,
            turn => turn,
        };
        self.deadlines.insert(rule, Deadline { due, turn });
    }

    /// When an `after D` falls due, by what D is now.
    fn due_afresh(&mut self, rule: RuleId) -> Option<u128> {
        match &self.machine.rules[rule].trigger {
            Trigger::After(Wait::Exactly(wait)) => Some(self.entry_of(rule) + self.time(wait)),
            _ => None,
        }
    }

    /// Starts the wait of a rule, if it is timed.
    pub(super) fn arm(&mut self, rule: RuleId) {
        let trigger = &self.machine.rules[rule].trigger;
        let (Trigger::After(wait) | Trigger::Every(wait)) = trigger else {
            return;
        };
        let wait = self.draw(wait);
        let is_once_a_tick = wait == 0 && matches!(trigger, Trigger::Every(_));
        let turn = if matches!(self.cause, Cause::Due(_)) && !self.tick.is_stall && !is_once_a_tick
        {
            Turn::AtItsMoment
        } else {
            Turn::NextTick
        };
        let due = self.now_in(self.machine.rules[rule].node) + wait;
        self.deadlines.insert(rule, Deadline { due, turn });
    }

    pub(super) fn put_off(&mut self, rule: RuleId, time: u128) {
        self.deadlines.entry(rule).and_modify(|it| it.due += time);
    }

    pub(super) fn spend(&mut self, rule: RuleId) {
        self.set_turn(rule, Turn::Never);
    }

    /// A polled rule has ended the search before the rules below it, and those inside its state.
    pub(super) fn hold_back_after(&mut self, polled: RuleId) {
        let machine = self.machine;
        let node = machine.rules[polled].node;
        let below = machine.nodes[node].rules.iter();
        let below = Vec::from_iter(below.skip_while(|&&rule| rule != polled));
        for rule in self.timed_rules() {
            let is_inside = machine.strictly_contains(node, machine.rules[rule].node);
            if (is_inside || below.contains(&&rule)) && self.deadlines[&rule].turn != Turn::Never {
                self.set_turn(rule, Turn::NextTick);
            }
        }
    }

    pub(super) fn start_cooldown(&mut self, cooldown: CooldownId, duration: u128) {
        let Tick { start, end, .. } = self.tick;
        let may_count_back = !self.tick.is_stall && self.cause == Cause::Other;
        let ran_out = self.ready_at.get(&cooldown).copied();
        let earliest = start + u128::from(!self.tick.started.contains(&cooldown));
        let from = ran_out.filter(|at| may_count_back && (earliest..=end).contains(at));
        self.tick.started.push(cooldown);

        self.ready_at
            .insert(cooldown, from.unwrap_or(self.now()) + duration);
    }

    fn set_turn(&mut self, rule: RuleId, turn: Turn) {
        self.deadlines.entry(rule).and_modify(|it| it.turn = turn);
    }

    fn entry_of(&self, rule: RuleId) -> u128 {
        self.active[&self.machine.rules[rule].node].0
    }

    /// Those of the active states that are not paused.
    fn timed_rules(&self) -> Vec<RuleId> {
        let nodes = self.running_nodes().into_iter();
        let rules = nodes.flat_map(|node| &self.machine.nodes[node].rules);
        let timed = rules.filter(|rule| self.deadlines.contains_key(rule));
        timed.copied().collect()
    }
}
