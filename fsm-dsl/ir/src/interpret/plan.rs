//! Executes the statements that go through the agenda.

use fsm_core::arith::Micros;
use index_vec::Idx;

use super::step::Step;
use crate::model::RuleId;
use crate::program::{Plan, TimerId, TimerRole, TimingKind, Turn};

impl Step<'_> {
    #[inline]
    pub fn is_turn(&mut self, turn: Turn) -> bool {
        let agenda = &mut self.frame.agenda;
        match turn {
            Turn::Polled => agenda.polls(),
            Turn::Timed(rule) => agenda.tries(self.frame.program.slot(rule)),
            Turn::Review => agenda.has_tried(),
        }
    }

    pub fn plan(&mut self, plan: &Plan) {
        let program = self.frame.program;
        match plan {
            Plan::Begin => self.frame.agenda.begin(self.frame.dt),
            Plan::Foresee(rule, wait) => {
                let (elapsed, wait) = (self.clock_of(*rule), self.time(wait));
                self.frame
                    .agenda
                    .foresee(program.slot(*rule), elapsed, wait);
            }
            Plan::ForeseeCountdown(countdown) => {
                let (agenda, left) = (
                    &mut self.frame.agenda,
                    self.instance.left(program, *countdown),
                );
                match program.timers[*countdown].role {
                    TimerRole::Wait(rule) => agenda.foresee_countdown(program.slot(rule), left),
                    TimerRole::Cooldown(id) => agenda.foresee_cooldown(id.index(), left),
                    role => unreachable!("{role:?} is a clock"),
                }
            }
            Plan::Start(rule, wait) => {
                let wait = self.time(wait);
                self.frame.agenda.start(program.slot(*rule), wait);
            }
            Plan::Revise(rule, wait) => {
                let wait = self.time(wait);
                self.frame.agenda.revise(program.slot(*rule), wait);
            }
            Plan::Hold(rule) => self.frame.agenda.hold(program.slot(*rule)),
            Plan::Pause(nodes, are_paused) => self.frame.agenda.pause(*nodes, *are_paused),
            Plan::Skip(slots) => self.frame.agenda.skip(slots.clone()),
        }
    }

    pub fn restart(&mut self, clock: TimerId) {
        let program = self.frame.program;
        let late = if program.is_read_as_of_now(clock) {
            self.frame.agenda.late_unless(program.timers[clock].pauses)
        } else {
            0
        };
        self.instance.cells[program.timers[clock].cell] = program.span(clock) - late;
    }

    pub fn arm(&mut self, countdown: TimerId, wait: Micros) {
        let (program, agenda) = (self.frame.program, &mut self.frame.agenda);
        let timer = &program.timers[countdown];
        self.instance.cells[timer.cell] = match timer.role {
            TimerRole::Wait(rule) if program.timing(rule).kind == TimingKind::Repeating => {
                agenda.repeat_unless(timer.pauses, program.slot(rule), wait)
            }
            TimerRole::Wait(rule) => agenda.start_unless(timer.pauses, program.slot(rule), wait),
            TimerRole::Cooldown(id) => agenda.start_cooldown(id.index(), wait),
            role => unreachable!("{role:?} is a clock"),
        };
    }

    fn clock_of(&self, rule: RuleId) -> Micros {
        let program = self.frame.program;
        self.instance.elapsed(program, program.timing(rule).timer)
    }
}
