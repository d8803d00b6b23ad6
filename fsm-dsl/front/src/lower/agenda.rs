//! Timed rules take their turns in the order in which they fall due, by [`fsm_core::Agenda`].

use std::ops::Range;

use fsm_dsl_ir::model::{self, RuleId, Trigger};
use fsm_dsl_ir::program::{Block, Expr, Place, Plan, Stmt, Turn};

use super::builder::{Builder, branch};

impl Builder<'_> {
    /// Fills the agenda, before the timers advance.
    pub fn foresee(&mut self) -> Block {
        if !self.program.has_agenda() {
            return Vec::new();
        }
        let cooldowns = self.program.cooldowns.iter();
        let plans = [Plan::Begin]
            .into_iter()
            .chain(cooldowns.copied().map(Plan::ForeseeCountdown));
        let mut block: Block = plans.map(Stmt::Plan).collect();
        let waits = self.over_active_rules("foresee", |this, rule| {
            if this.program.rules[rule].slot.is_none() {
                return Vec::new();
            }
            let timing = this.program.timing(rule);
            let plan = match this.wait_on_clock(timing) {
                Some(wait) => Plan::Foresee(rule, wait),
                None => Plan::ForeseeCountdown(timing.timer),
            };
            this.unless_spent(rule, plan)
        });
        // A wait may read a cooldown, which shows nothing left once the agenda knows that it runs out.
        let mut rules = self.machine.rules.indices();
        let may_read_one = rules.any(|rule| !self.revise(rule).is_empty());
        let at = if may_read_one { 1 } else { block.len() };
        block.splice(at..at, waits);
        block
    }

    /// Runs a search, with the events that it raises, for each moment of a tick.
    pub fn each_moment(&mut self, is_over: Expr, mut search: Block) -> Block {
        if self.program.agenda_slots == 0 {
            return search;
        }
        let review = self.over_active_rules("revise waits", |this, rule| this.revise(rule));
        search.extend(turn(Turn::Review, review));
        vec![Stmt::EachMoment(is_over, search)]
    }

    /// Starts the wait of a timed rule.
    pub fn start_wait(&self, rule: RuleId) -> Option<Stmt> {
        self.program.rules[rule].slot?;
        let timing = self.program.timing(rule);
        Some(match self.wait_on_clock(timing) {
            Some(wait) => Stmt::Plan(Plan::Start(rule, wait)),
            None => Stmt::Arm(timing.timer, timing.wait.clone()),
        })
    }

    /// Tries a timed rule, given what it does if its guard is true.
    pub fn timed_turn(&self, rule: RuleId, outcome: Block) -> Block {
        let guard = self.program.rules[rule].guard.clone();
        let tried = branch(guard, outcome, vec![Stmt::Plan(Plan::Hold(rule))]);
        self.revise(rule)
            .into_iter()
            .chain(turn(Turn::Timed(rule), tried))
            .collect()
    }

    /// Keeps the code of polled rules to a tick's first search.
    pub fn polled_turn(&self, rules: Block) -> Block {
        if self.program.agenda_slots == 0 {
            return rules;
        }
        turn(Turn::Polled, rules).into_iter().collect()
    }

    /// Leaves for the next tick the timed rules that come after a polled one which ends the search.
    pub fn skip_after(&self, rule: RuleId) -> Option<Stmt> {
        let node = self.machine.rules[rule].node;
        let share = &self.shares[node];
        let later = self.machine.nodes[node]
            .rules
            .iter()
            .skip_while(|&&it| it != rule);
        let first = later.filter_map(|&it| self.program.rules[it].slot).next();
        let slots = first.unwrap_or(share.own_end.slots)..share.whole.end.slots;
        (!slots.is_empty()).then_some(Stmt::Plan(Plan::Skip(slots)))
    }

    /// Takes the rules of exited states off the agenda, if a search in vain would ask questions.
    pub fn cancel(&self, slots: Range<usize>) -> Option<Stmt> {
        (!slots.is_empty() && self.searches_ask()).then_some(Stmt::Plan(Plan::Skip(slots)))
    }

    /// Whether some `after` has a query in its wait, so that the game can see how many searches
    /// a tick has.
    fn searches_ask(&self) -> bool {
        let asks = |rule: &model::Rule| match &rule.trigger {
            Trigger::After(model::Wait::Exactly(wait)) => self.program.expr(wait).asks(),
            _ => false,
        };
        !self.machine.queries.is_empty() && self.machine.rules.iter().any(asks)
    }

    /// Reads afresh the wait of an `after`, if that can change.
    fn revise(&self, rule: RuleId) -> Block {
        let Trigger::After(model::Wait::Exactly(wait)) = &self.machine.rules[rule].trigger else {
            return Vec::new();
        };
        let (bound, wait) = (self.bounds.of(wait), self.program.expr(wait));
        if wait.asks() {
            return self.unless_spent(rule, Plan::Revise(rule, wait));
        }
        if bound.start() == bound.end() {
            return Vec::new();
        }
        vec![Stmt::Plan(Plan::Revise(rule, wait))]
    }

    fn unless_spent(&self, rule: RuleId, plan: Plan) -> Block {
        let spent = self.program.timing(rule).spent;
        let is_spent = spent.map_or(Expr::FALSE, |flag| Expr::Get(Place::Flag(flag)));
        branch(!is_spent, vec![Stmt::Plan(plan)], Vec::new())
    }
}

fn turn(turn: Turn, block: Block) -> Option<Stmt> {
    (!block.is_empty()).then_some(Stmt::Turn(turn, block))
}
