//! The statements and reads that go through a step's agenda.

use fsm_dsl_ir::program::{Plan, TimerId, TimerRole, TimingKind, Turn};
use index_vec::Idx;

use super::expr::Scope;
use super::printer::Printer;

impl Printer<'_> {
    pub fn agenda_type(&self) -> String {
        let program = self.program;
        format!(
            "rt::Agenda<{}, {}>",
            program.agenda_slots,
            program.cooldowns.len()
        )
    }

    /// Whether a raised event has to keep the moment at which it was raised.
    pub fn queues_moments(&self) -> bool {
        self.program.agenda_slots > 0
    }

    /// The test of whether the search under way is for a turn.
    pub fn is_turn(&self, turn: Turn) -> String {
        match turn {
            Turn::Polled => "self.agenda.polls()".to_owned(),
            Turn::Timed(rule) => format!("self.agenda.tries({})", self.program.slot(rule)),
            Turn::Review => "self.agenda.has_tried()".to_owned(),
        }
    }

    pub fn plan(&self, out: &mut String, plan: &Plan, scope: &Scope) {
        let program = self.program;
        let call = match plan {
            Plan::Begin => "begin(self.tick_dt)".to_owned(),
            Plan::Foresee(rule, wait) => {
                let elapsed = self.elapsed_at_end(program.timing(*rule).timer, scope);
                let wait = self.expr(wait, scope);
                format!("foresee({}, {elapsed}, {wait})", program.slot(*rule))
            }
            Plan::Revise(rule, wait) => format!(
                "revise({}, {})",
                program.slot(*rule),
                self.expr(wait, scope)
            ),
            Plan::ForeseeCountdown(timer) => {
                let left = self.timer(*timer, scope) + ".left()";
                match program.timers[*timer].role {
                    TimerRole::Wait(rule) => {
                        format!("foresee_countdown({}, {left})", program.slot(rule))
                    }
                    TimerRole::Cooldown(id) => format!("foresee_cooldown({}, {left})", id.index()),
                    role => unreachable!("{role:?} is a clock"),
                }
            }
            Plan::Start(rule, wait) => {
                format!("start({}, {})", program.slot(*rule), self.expr(wait, scope))
            }
            Plan::Hold(rule) => format!("hold({})", program.slot(*rule)),
            Plan::Pause(nodes, are_paused) => format!("pause({nodes:#x}, {are_paused})"),
            Plan::Skip(slots) => format!("skip({slots:?})"),
        };
        put!(out, "self.agenda.{call};");
    }

    /// A clock that starts now.
    pub fn restarted(&self, clock: TimerId, scope: &Scope) -> String {
        let start = self.storage.clock(clock);
        match self.agenda_for(clock, scope) {
            Some(agenda) => format!(
                "{start}.after({agenda}.{}))",
                self.unless_paused("late", clock)
            ),
            None => start.to_owned(),
        }
    }

    /// What is left at the tick's end of a wait that starts now.
    pub fn started(&self, countdown: TimerId, wait: String, scope: &Scope) -> String {
        let program = self.program;
        let Some(agenda) = scope.agenda else {
            return wait;
        };
        let (method, slot) = match program.timers[countdown].role {
            TimerRole::Wait(rule) if program.timing(rule).kind == TimingKind::Repeating => {
                ("repeat", program.slot(rule))
            }
            TimerRole::Wait(rule) => ("start", program.slot(rule)),
            TimerRole::Cooldown(id) => ("start_cooldown", id.index()),
            role => unreachable!("{role:?} is a clock"),
        };
        format!(
            "{agenda}.{}{slot}, {wait})",
            self.unless_paused(method, countdown)
        )
    }

    /// The time on a clock now.
    pub fn elapsed(&self, clock: TimerId, scope: &Scope) -> String {
        let at_end = self.elapsed_at_end(clock, scope);
        match self.agenda_for(clock, scope) {
            Some(agenda) if self.program.timers[clock].pauses != 0 => format!(
                "{at_end}.saturating_sub({agenda}.{}))",
                self.unless_paused("late", clock)
            ),
            Some(agenda) => format!("{agenda}.elapsed({at_end})"),
            None => at_end,
        }
    }

    /// What remains of a countdown now.
    pub fn left(&self, countdown: TimerId, scope: &Scope) -> String {
        let at_end = self.timer(countdown, scope) + ".left()";
        match (
            self.agenda_for(countdown, scope),
            self.program.timers[countdown].role,
        ) {
            (Some(agenda), TimerRole::Cooldown(id)) => {
                format!("{agenda}.left({}, {at_end})", id.index())
            }
            _ => at_end,
        }
    }

    /// The start of a call of the agenda's method for a timer, or of its twin if a pause can stop that.
    fn unless_paused(&self, method: &str, timer: TimerId) -> String {
        match self.program.timers[timer].pauses {
            0 => format!("{method}("),
            pauses => format!("{method}_unless({pauses:#x}, "),
        }
    }

    fn elapsed_at_end(&self, clock: TimerId, scope: &Scope) -> String {
        format!(
            "{}.since({})",
            self.timer(clock, scope),
            self.storage.clock(clock)
        )
    }

    fn agenda_for<'a>(&self, timer: TimerId, scope: &Scope<'a>) -> Option<&'a str> {
        scope
            .agenda
            .filter(|_| self.program.is_read_as_of_now(timer))
    }
}
