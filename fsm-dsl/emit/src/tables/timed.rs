//! The specialiser's part in timed rules. A tick that needs a second moment is an ordinary one.

use fsm_dsl_ir::model::RuleId;
use fsm_dsl_ir::program::{Block, Expr, Place, Program, Stmt, TimerId, Wait};

use super::moment::{self, DUE_IN, LATE, minus, time};
use super::path::{Path, Work};
use super::specialise::{Specialiser, Stepped};
use super::tree::edit_terms;
use crate::footprint::{Footprint, Part};

impl<'a> Specialiser<'a> {
    /// Folds an expression, which reads its timers as of now.
    pub fn fold(&mut self, expr: &Expr, path: &Path) -> Option<Expr> {
        let program = self.folder.program;
        let mut folded = self.folder.fold(expr, &path.known)?;
        let mut is_known = true;
        if path.is_late {
            edit_terms(&mut folded, &mut |term| {
                if let Expr::Left(timer) = *term {
                    is_known &= !(path.writes.0).contains(&Part::Cell(program.timers[timer].cell));
                    *term = moment::left_then(program, timer);
                }
            });
        }
        is_known.then_some(folded)
    }

    /// Whether the waits of the active rules are the same before the sensing as after.
    pub fn has_steady_waits(&self, path: &Path) -> bool {
        let program = self.folder.program;
        let is_sensed = |it: &Part| matches!(it, Part::Cell(_) | Part::Place(Place::Latch(_)));
        let mut waits = (path.untried.iter()).filter_map(|&rule| wait_on_clock(program, rule));
        waits.all(|wait| !Footprint::of(program, wait).0.iter().any(is_sensed))
    }

    pub fn try_timed(
        &mut self,
        rule: RuleId,
        tried: &'a Block,
        path: &mut Path<'a>,
    ) -> Stepped<'a> {
        let program = self.folder.program;
        if !path.untried.contains(&rule) {
            return Some(None);
        }
        path.untried.retain(|&it| it != rule);
        let is_due = self.is_due(rule, path)?;
        let may_fire = (self.folder).may_fire(rule, &path.known, can_change_in_a_search)?;
        self.watched.all.add_reads(program, &is_due);
        let (due_in, has_no_wait) = self.due_in(rule, path)?;
        // Even a rule whose guard is false has its moment, and so puts off the others.
        let falls_due = Expr::all([
            is_due.clone(),
            Expr::any([!moment::is_zero(due_in), has_no_wait]),
        ]);
        let passed = Vec::from_iter((may_fire != is_due).then_some(Work::GiveUpIf(falls_due)));
        let taken = vec![Work::Moment(rule), Work::Run(tried)];
        self.test(may_fire, [taken, passed], path)
    }

    pub fn begin_moment(&mut self, rule: RuleId, path: &mut Path<'a>) -> Option<()> {
        let (due_in, has_no_wait) = self.due_in(rule, path)?;
        let others = std::mem::take(&mut path.untried).into_iter();
        let others = others.map(|other| self.is_due(other, path));
        let others = others.collect::<Option<Vec<_>>>()?;
        path.begin([Work::GiveUpIf(Expr::any(
            others.into_iter().chain([has_no_wait]),
        ))]);
        let program = self.folder.program;
        path.emit(program, Stmt::Set(DUE_IN.place(), due_in));
        path.emit(
            program,
            Stmt::Set(LATE.place(), moment::lateness(DUE_IN.get())),
        );
        path.is_late = true;
        Some(())
    }

    /// Gives up if any rule could have a turn in a second search.
    pub fn end_searches(&mut self, path: &mut Path<'a>) -> Option<()> {
        let program = self.folder.program;
        path.is_late = false;
        let mut doubts = Vec::new();
        for rule in self.timed.clone() {
            let node = Part::Node(program.machine.rules[rule].node);
            if path.writes.0.contains(&node) {
                continue;
            }
            let wait = wait_on_clock(program, rule);
            wait.is_none_or(|it| self.can_hoist(it, path))
                .then_some(())?;
            if path.untried.contains(&rule) {
                let is_due = self.is_due(rule, path)?;
                self.watched.all.add_reads(program, &is_due);
                doubts.push(is_due);
            }
        }
        for wait in std::mem::take(&mut path.started) {
            let reads = Footprint::of(program, wait);
            (!reads.0.iter().any(|it| matches!(it, Part::Cell(_)))).then_some(())?;
            let wait = self.fold(wait, path)?;
            doubts.push(moment::may_end_too(wait.clone(), moment::least(&wait)));
        }
        path.begin(doubts.into_iter().map(Work::GiveUpIf));
        Some(())
    }

    pub fn restart(&self, clock: TimerId, path: &mut Path) {
        let program = self.folder.program;
        let mut start = time(program.span(clock));
        if path.is_late && program.is_read_as_of_now(clock) {
            start = minus(start, LATE.get());
        }
        path.emit(
            program,
            Stmt::Arm(self.folder.timer(clock), Wait::Exactly(start)),
        );
    }

    pub fn arm(&mut self, timer: TimerId, wait: &Wait, path: &mut Path) -> Option<()> {
        let (program, cell) = (self.folder.program, self.folder.timer(timer));
        let is_cooldown = program.cooldowns.contains(&timer);
        let late = if is_cooldown {
            self.can_hoist(&Expr::Left(timer), path).then_some(())?;
            Some(moment::cooldown_lateness(program, timer, path.is_late))
        } else {
            path.is_late.then(|| LATE.get())
        };
        let (wait, least) = match wait {
            Wait::Exactly(wait) => {
                let wait = self.fold(wait, path)?;
                let least = moment::least(&wait);
                (wait, least)
            }
            Wait::Between(low, high) => {
                let (low, high) = (self.fold(low, path)?, self.fold(high, path)?);
                let least = moment::least(&low).min(moment::least(&high));
                path.emit(program, Stmt::Arm(cell, Wait::Between(low, high)));
                (Expr::Left(cell), least)
            }
        };
        if path.is_late && !is_cooldown {
            // What is left is zero just if the wait ends within the tick.
            let doubt = match least {
                0 => Expr::has_run_out(cell),
                _ => moment::may_end_too(wait.clone(), least),
            };
            path.begin([Work::GiveUpIf(doubt)]);
        }
        let left = late.into_iter().fold(wait, minus);
        if left != Expr::Left(cell) {
            path.emit(program, Stmt::Arm(cell, Wait::Exactly(left)));
        }
        Some(())
    }

    /// At the tick's end, unless the path has changed that.
    fn is_due(&mut self, rule: RuleId, path: &Path) -> Option<Expr> {
        let is_due = &self.folder.program.rules[rule].due;
        self.can_hoist(is_due, path).then_some(())?;
        self.folder.fold(is_due, &path.known)
    }

    /// [`DUE_IN`], and whether that is no guide, since the rule is due as its state is entered.
    fn due_in(&mut self, rule: RuleId, path: &Path) -> Option<(Expr, Expr)> {
        let program = self.folder.program;
        let wait = match wait_on_clock(program, rule) {
            Some(wait) => Some(self.folder.fold(wait, &path.known)?),
            None => None,
        };
        let has_no_wait =
            (wait.clone().filter(|it| moment::least(it) == 0)).map_or(Expr::FALSE, moment::is_zero);
        let due_in = moment::due_in(program, program.timing(rule).timer, wait);
        Some((due_in, has_no_wait))
    }
}

/// The wait of a timed rule, if it is read afresh at each tick and not counted down.
pub(super) fn wait_on_clock(program: &Program, rule: RuleId) -> Option<&Expr> {
    let timing = program.rules[rule].timing.as_ref()?;
    let is_clock = !program.timers[timing.timer].role.is_countdown();
    match &timing.wait {
        Wait::Exactly(wait) if is_clock && program.rules[rule].slot.is_some() => Some(wait),
        _ => None,
    }
}

fn can_change_in_a_search(expr: &Expr) -> bool {
    matches!(
        expr,
        Expr::Get(Place::Var(_)) | Expr::In(_) | Expr::ByState(..) | Expr::Left(_)
    )
}
