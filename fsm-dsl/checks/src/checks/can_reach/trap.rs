//! A point of no return, and the script that passes it.

use fsm_core::LONGEST_ORDINARY_TICK;

use super::Claim;
use crate::checks::analysis::{Answer, LONG_DETOURS, Question};
use crate::checks::assertions::Verdict;
use crate::checks::doubt::Doubt;
use crate::evidence::Run;
use crate::findings::list;
use crate::logic::{Budgeted, Dd};
use crate::slice::{Slice, closure, leading_to};
use fsm_dsl_ir::diagnostic::{Code, Diagnostic};

impl<'a> Claim<'_, 'a> {
    /// Settles the claim if the followed slots allow a trap, unless that is proved not to occur.
    pub(super) fn look_for_trap(&mut self) -> Budgeted<Option<Verdict>> {
        let (analysis, logic) = (self.analysis, self.analysis.logic);
        let slice = analysis.slice_of(&self.followed, &[self.enters])?;
        self.keep_only(slice.reachable)?;
        let trap = self.trap_in(&slice)?;
        if trap == Dd::FALSE {
            return Ok(None);
        }
        let mut error = None;
        let answer = self.ask_for(&slice, trap, &mut |run| {
            error = Some(self.error(&slice, run))
        })?;
        if let Answer::Open(Doubt::OutOfWork(slots)) = answer {
            return Ok(Some(Verdict::OutOfWork(slots)));
        }
        if let Answer::Open(doubt) = answer {
            let why = analysis.explain(&doubt);
            return Ok(Some(Verdict::Open(format!(
                "there may be a point of no return, but {why}"
            ))));
        }
        self.keep_only(logic.without(slice.reachable, trap)?)?;
        Ok(error.map(|error| Verdict::Broken(Box::new(error))))
    }

    /// The situations from which the slice has no way to the state without a stall.
    fn trap_in(&self, slice: &Slice) -> Budgeted<Dd> {
        let (logic, step) = (self.analysis.logic, self.analysis.step);
        let is_stall = logic.reaches(step.kinds.dt, LONGEST_ORDINARY_TICK + 1)?;
        let is_ordinary = logic.not(logic.or(is_stall, step.kinds.start)?)?;
        let successors = slice.successors_by(is_ordinary)?;
        let enters = slice.situations(logic.and(self.enters, is_ordinary)?)?;
        let arrived = logic.or(logic.and(self.is_there, slice.reachable)?, enters)?;
        let hopeful = closure(logic, arrived, &|goal| {
            logic.and(leading_to(logic, successors, goal)?, slice.reachable)
        })?;
        let is_exempt = logic.or(hopeful, step.storage.mid_tick())?;
        logic.without(logic.and(slice.reachable, self.doubtful)?, is_exempt)
    }

    /// Whether a step can end in one of these situations. A script that does so is given to `found`.
    pub(super) fn ask_for(
        &self,
        slice: &Slice<'a>,
        situations: Dd,
        found: &mut dyn FnMut(Run<'a>),
    ) -> Budgeted<Answer> {
        let (logic, step) = (self.analysis.logic, self.analysis.step);
        let question = Question {
            nodes: &[self.state],
            goal: logic.without(slice.steps_into(situations, &Ok)?, step.kinds.pauses)?,
            detours: LONG_DETOURS,
        };
        Ok(self
            .analysis
            .ask(question, &mut |run, next| match run.then(next)? {
                Some(run) if run.is_among(situations)? => {
                    found(run);
                    Ok(true)
                }
                _ => Ok(false),
            }))
    }

    fn error(&self, slice: &Slice, mut run: Run) -> Diagnostic {
        let machine = self.analysis.machine;
        let (name, resting) = (
            machine.name_of(self.state),
            run.resting_states(&slice.cone.slots),
        );
        resting.iter().for_each(|&state| run.expect_in(state));
        let place = list(resting.iter().map(|&it| machine.name_of(it)).collect());
        let title = format!("the enemy can get to where nothing leads to `{name}`");
        Diagnostic::new(Code::Assertion, self.assertion.span, title)
            .label(format!("not once the script below has left it in {place}"))
            .help(format!("give it a way from there toward `{name}`"))
            .evidence(run.script())
    }
}
