//! A tick of several searches, run as several steps: see [`Kinds`](super::Kinds).

use super::execute::Executor;
use super::placement::Placed;
use super::precedence::has_moving_wait;
use super::slot::Slot;
use crate::logic::{Budgeted, Dd};
use fsm_dsl_ir::model::RuleId;
use fsm_dsl_ir::program::{Expr, Place, Stmt, TempRole, Turn};

impl Executor<'_> {
    /// Runs whichever parts of a tick belong to the kind of step.
    pub fn tick(&mut self, body: &[Stmt]) -> Budgeted<()> {
        let (logic, kinds, program) = (self.logic, self.kinds, self.program);
        let searches = body.iter().enumerate().find_map(|(at, stmt)| match stmt {
            Stmt::EachMoment(is_over, search) => Some((at, is_over, search)),
            _ => None,
        });
        let Some((at, is_over, search)) = searches else {
            return self.block(body);
        };
        let pauses = self.pauses();
        for &(temp, slot) in &pauses {
            let was_paused = logic.and(kinds.resumes, self.read(slot)?)?;
            self.write(temp, was_paused);
        }
        self.run_if(logic.not(kinds.resumes)?, &body[..at])?;
        if let Some(dt) = program.temps.position(|temp| temp.role == TempRole::Dt) {
            self.write(self.index_of(Place::Temp(dt)), logic.leaf(kinds.dt.0));
        }
        let is_idle = logic.and(kinds.resumes, self.eval(is_over)?)?;
        let is_idle = logic.or(is_idle, kinds.closing)?;
        self.as_of(kinds.pauses, |this| {
            this.run_if(logic.not(is_idle)?, search)
        })?;
        self.write(self.storage.index(Slot::MidTick), kinds.pauses);
        for &(temp, slot) in &pauses {
            let stays_paused = logic.and(kinds.pauses, self.read(temp)?)?;
            self.write(slot, stays_paused);
        }
        self.run_if(logic.not(kinds.pauses)?, &body[at + 1..])
    }

    /// The temp of each `pause while`, and the slot that carries it to the tick's next step.
    fn pauses(&self) -> Vec<(usize, usize)> {
        let temps = self.program.temps.iter_enumerated();
        let pauses = temps.filter_map(|(id, temp)| match temp.role {
            TempRole::Paused(node) => Some((
                self.index_of(Place::Temp(id)),
                self.storage.index(Slot::Paused(node)),
            )),
            _ => None,
        });
        pauses.collect()
    }

    pub fn turn(&mut self, turn: Turn, block: &[Stmt]) -> Budgeted<()> {
        match turn {
            Turn::Polled => {
                let is_first = self.logic.not(self.kinds.resumes)?;
                self.as_of(Dd::FALSE, |this| this.run_if(is_first, block))
            }
            Turn::Timed(rule) => {
                let is_tried = self.is_tried(rule)?;
                self.run_if(is_tried, block)
            }
            Turn::Review => {
                if self.queries.has_memos() {
                    self.skip(block);
                }
                Ok(())
            }
        }
    }

    /// Any search may be for a rule that is due, once those that fall due before it have fired.
    fn is_tried(&mut self, rule: RuleId) -> Budgeted<Dd> {
        let (logic, program) = (self.logic, self.program);
        let is_spent = |rule| {
            let flag = program.timing(rule).spent;
            flag.map_or(Expr::FALSE, |flag| Expr::Get(Place::Flag(flag)))
        };
        let is_due = match has_moving_wait(&program.machine, rule) {
            true => !is_spent(rule),
            false => program.rules[rule].due.clone(),
        };
        let earlier = self.storage.precedence.before(rule);
        let earlier = earlier.into_iter().map(|(other, _)| is_spent(other));
        let is_next = Expr::all(earlier.chain([is_due]));
        let is_next = self.as_of(Dd::FALSE, |this| this.eval(&is_next))?;
        // Beside the flag that it decides, or a state's many waits would multiply.
        let timing = program.timing(rule);
        let slot = timing
            .spent
            .map_or(Slot::of_timer(program, timing.timer), Slot::Flag);
        let luck = self.luck_at(self.storage.placement.position(Placed::Stored(slot)), 2);
        let is_passed_over = logic.and(self.kinds.pauses, luck.is(logic, 1)?)?;
        logic.without(is_next, is_passed_over)
    }

    /// Does a job that may be before the tick's end under this condition.
    fn as_of<T>(
        &mut self,
        may_be_early: Dd,
        job: impl FnOnce(&mut Self) -> Budgeted<T>,
    ) -> Budgeted<T> {
        let outer = std::mem::replace(&mut self.may_be_early, may_be_early);
        self.version += 1;
        let outcome = job(self);
        self.may_be_early = outer;
        self.version += 1;
        outcome
    }
}
