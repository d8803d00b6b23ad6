//! Runs `tick` at build time for given cursors, leaving code for what cannot be known.

use std::collections::BTreeSet;
use std::mem;

use crate::fold::Cursors;
use crate::fold::{Folder, Known, constant, reads_temp};
use crate::sensing::is_pause;

use fsm_dsl_ir::model::{Type, Value};
use fsm_dsl_ir::program::{
    Block, Expr, Note, Place, Plan, ProcId, Program, Stmt, Subject, TempId, TempRole, Turn, Wait,
    walk_block,
};

/// The work allowed for one row. What is not reached with it takes the ordinary tick.
const FUEL: usize = 1_500;
/// How deeply forks may nest, in the decision and in the code that is left.
const MOST_FORKS: usize = 24;

static NOTHING: Block = Block::new();

/// The conditions that a tick tests before it has any effect but sensing.
#[derive(Debug, PartialEq)]
pub(super) enum Decision {
    /// The first if the condition is true, and otherwise the second.
    Test(Expr, Box<[Decision; 2]>),
    /// The rest of the tick.
    Finish(Rest),
    /// Too hard.
    Ordinary,
}

/// Code that runs no procedure and reads no cursor.
#[derive(Debug, PartialEq)]
pub(super) struct Rest {
    pub code: Block,
    /// Whether it is for the machine as it was before sensing, and not after.
    pub rewinds: bool,
    /// The cursors afterwards, if they are the same on every way through the code.
    pub cursors: Option<Cursors>,
}

impl Decision {
    /// The same, with the ordinary tick for all that is not quiet.
    pub fn quiet_or_ordinary(self) -> Self {
        match self {
            Decision::Test(condition, arms) => match arms.map(Self::quiet_or_ordinary) {
                [then, otherwise] if then == otherwise => then,
                arms => Decision::Test(condition, Box::new(arms)),
            },
            Decision::Finish(rest) if rest.is_quiet() => Decision::Finish(rest),
            _ => Decision::Ordinary,
        }
    }
}

impl Rest {
    /// Whether sensing was all.
    pub fn is_quiet(&self) -> bool {
        self.code.is_empty() && !self.rewinds
    }
}

pub(super) struct Specialiser<'a> {
    folder: Folder<'a>,
    /// The temps that sensing assigns.
    sensed: BTreeSet<TempId>,
    /// Whether a tick has a [`Turn::Review`].
    reviews: bool,
    /// The cursors of the row.
    cursors: Cursors,
}

/// One way through a tick, part of the way along.
#[derive(Clone)]
struct Path<'a> {
    /// What remains of each block under way, innermost last. `None` lies under a procedure's body.
    pending: Vec<Option<&'a [Stmt]>>,
    known: Known,
    /// What the machine holds. Cursors are written only when they must be.
    stored: Cursors,
    has_sensed: bool,
    code: Block,
    forks: usize,
}

/// Why a path cannot simply go on.
enum Stop<'a> {
    End,
    /// A `Return` from a procedure that was under way before the path began.
    Escape,
    /// A statement, with its blocks left empty, that chooses among these blocks at run time.
    Fork(Stmt, Vec<&'a Block>),
}

impl<'a> Specialiser<'a> {
    pub fn new(program: &'a Program) -> Self {
        let mut sensed = BTreeSet::new();
        find_assigned_temps(program, program.phases.sense, &mut sensed);
        sensed.retain(|&temp| program.temps[temp].role != TempRole::Dt && !is_pause(program, temp));
        let mut reviews = false;
        walk_block(&program.procs[program.entries.tick].body, &mut |stmt| {
            reviews |= matches!(stmt, Stmt::Turn(Turn::Review, _))
        });
        Self {
            folder: Folder { program, fuel: 0 },
            reviews,
            sensed,
            cursors: Cursors::new(),
        }
    }

    pub fn tick(&mut self, cursors: Option<Cursors>) -> Decision {
        let Some(cursors) = cursors else {
            return Decision::Ordinary;
        };
        self.cursors = cursors;
        self.folder.fuel = FUEL;
        let path = self.path(self.folder.program.entries.tick);
        self.decide(path)
    }

    fn path(&self, proc: ProcId) -> Path<'a> {
        let procs = &self.folder.program.procs;
        Path {
            pending: vec![None, Some(&procs[proc].body)],
            known: Known {
                cursors: Some(self.cursors.clone()),
                ..Known::default()
            },
            stored: self.cursors.clone(),
            has_sensed: procs[self.folder.program.phases.sense].body.is_empty(),
            code: Block::new(),
            forks: 0,
        }
    }

    fn decide(&mut self, mut path: Path<'a>) -> Decision {
        match self.advance(&mut path) {
            Some(Stop::Fork(Stmt::If(condition, ..), blocks))
                if path.has_sensed
                    && path.code.iter().all(|stmt| matches!(stmt, Stmt::Note(_)))
                    && can_evaluate(self.folder.program, &condition) =>
            {
                let [then, otherwise] = [0, 1].map(|arm| self.decide(path.branch(blocks[arm])));
                if then == otherwise {
                    then
                } else {
                    Decision::Test(condition, Box::new([then, otherwise]))
                }
            }
            Some(stop) => self
                .rest(path, stop)
                .map_or(Decision::Ordinary, Decision::Finish),
            None => Decision::Ordinary,
        }
    }

    fn rest(&mut self, path: Path<'a>, stop: Stop<'a>) -> Option<Rest> {
        let has_sensed = path.has_sensed;
        let (mut code, cursors) = self.finish(path, stop)?;
        let mut reads_sensed = false;
        walk_block(&code, &mut |stmt| {
            let is_sensed = |temp| self.sensed.contains(&temp);
            reads_sensed |= stmt.exprs().iter().any(|expr| reads_temp(expr, &is_sensed));
        });
        if reads_sensed {
            // Its temps are gone by now, so the code senses again for itself.
            let mut path = self.path(self.folder.program.phases.sense);
            self.sensed.iter().for_each(|&temp| path.known.forget(temp));
            let stop = self.advance(&mut path)?;
            code.splice(..0, self.finish(path, stop)?.0);
        }
        Some(Rest {
            code,
            rewinds: reads_sensed || !has_sensed,
            cursors,
        })
    }

    /// The code of a path to the end of the tick, and the cursors there if it ends in one place.
    fn finish(
        &mut self,
        mut path: Path<'a>,
        mut stop: Stop<'a>,
    ) -> Option<(Block, Option<Cursors>)> {
        loop {
            let Stop::Fork(fork, blocks) = stop else {
                path.store_cursors();
                return Some((path.code, path.known.cursors));
            };
            if self.rejoin(&mut path, &fork, &blocks).is_none() {
                let mut code = mem::take(&mut path.code);
                let arms = blocks.iter().map(|block| {
                    let mut arm = path.branch(block);
                    let stop = self.advance(&mut arm)?;
                    Some(self.finish(arm, stop)?.0)
                });
                code.push(with_blocks(fork, arms.collect::<Option<_>>()?));
                return Some((code, None));
            }
            stop = self.advance(&mut path)?;
        }
    }

    /// Passes a fork whose blocks all leave the same known, so that what follows is not repeated.
    fn rejoin(&mut self, path: &mut Path<'a>, fork: &Stmt, blocks: &[&'a Block]) -> Option<()> {
        let mut arms = Vec::new();
        for block in blocks {
            let mut arm = Path {
                pending: vec![Some(block)],
                known: path.known.clone(),
                stored: path.stored.clone(),
                code: Block::new(),
                forks: path.forks + 1,
                ..*path
            };
            loop {
                match self.advance(&mut arm)? {
                    Stop::End => break,
                    Stop::Escape => return None,
                    Stop::Fork(inner, blocks) => self.rejoin(&mut arm, &inner, &blocks)?,
                }
            }
            (arm.known == path.known && arm.stored == path.stored).then_some(())?;
            (arm.has_sensed == path.has_sensed).then_some(())?;
            arms.push(arm.code);
        }
        if !(matches!(fork, Stmt::If(..)) && arms.iter().all(Block::is_empty)) {
            path.code.push(with_blocks(fork.clone(), arms));
        }
        Some(())
    }

    fn advance(&mut self, path: &mut Path<'a>) -> Option<Stop<'a>> {
        (path.forks <= MOST_FORKS).then_some(())?;
        while let Some(top) = path.pending.pop() {
            if let Some([stmt, rest @ ..]) = top {
                path.pending.push(Some(rest));
                self.folder.spend()?;
                if let Some(stop) = self.step(stmt, path)? {
                    return Some(stop);
                }
            }
        }
        Some(Stop::End)
    }

    /// The outer `None` gives up.
    fn step(&mut self, stmt: &'a Stmt, path: &mut Path<'a>) -> Option<Option<Stop<'a>>> {
        let program = self.folder.program;
        let fork = |fork| Some(Some(Stop::Fork(fork, stmt.blocks())));
        match stmt {
            Stmt::If(condition, then, otherwise) => {
                match self.folder.fold(condition, &path.known)? {
                    Expr::Const(value) => {
                        path.enter(if value.is_true() { then } else { otherwise })
                    }
                    condition => return fork(Stmt::If(condition, Block::new(), Block::new())),
                }
            }
            Stmt::Match(Subject::Cursor(region), arms) => {
                if let Some(cursor) = path.known.cursors.as_ref()?[*region]
                    && let [.., (node, arm)] = &arms[..arms.partition_point(|arm| arm.0 <= cursor)]
                    && program.machine.contains(*node, cursor)
                {
                    path.enter(arm);
                }
            }
            Stmt::MatchRoute(arms) => {
                let (_, route) = *path.known.routes.first()?;
                if let Ok(found) = arms.binary_search_by_key(&route, |arm| arm.0) {
                    path.enter(&arms[found].1);
                }
            }
            Stmt::Pick(arms, _) => {
                let weights = arms.iter().map(|(weight, _)| {
                    Some((self.folder.fold(weight, &path.known)?, Block::new()))
                });
                return fork(Stmt::Pick(weights.collect::<Option<_>>()?, Block::new()));
            }
            // A path on which a timed rule is tried gives up, so there is one search, at the tick's end.
            Stmt::EachMoment(_, search) | Stmt::Turn(Turn::Polled, search) => path.enter(search),
            Stmt::Turn(Turn::Timed(rule), tried) => {
                // Even a rule whose guard is false has the waits reviewed.
                let can_change = if self.reviews {
                    |_: &Expr| true
                } else {
                    can_change_in_a_search
                };
                match self.folder.may_fire(*rule, &path.known, can_change)? {
                    Expr::Const(value) => (!value.is_true()).then_some(())?,
                    may_fire => {
                        let test = Stmt::If(may_fire, Block::new(), Block::new());
                        return Some(Some(Stop::Fork(test, vec![tried, &NOTHING])));
                    }
                }
            }
            Stmt::Plan(Plan::Hold(_)) => return None,
            Stmt::Note(Note::Fired(rule)) if program.rules[*rule].slot.is_some() => return None,
            Stmt::Turn(Turn::Review, _) | Stmt::Plan(_) => {}
            Stmt::Run(proc) if *proc == program.phases.sense => self.pass_sensing(path)?,
            Stmt::Run(proc) => path
                .pending
                .extend([None, Some(&program.procs[*proc].body[..])]),
            Stmt::Return => match path.pending.iter().rposition(Option::is_none) {
                Some(call) => path.pending.truncate(call),
                None => return Some(Some(Stop::Escape)),
            },
            Stmt::SetCursor(region, node) => path.known.cursors.as_mut()?[*region] = *node,
            Stmt::SetRoute(route) => path.known.routes = vec![(Expr::TRUE, *route)],
            Stmt::Remember(_) => {
                path.store_cursors();
                path.code.push(stmt.clone());
            }
            // An enemy that is paused has left the tables by now.
            Stmt::Set(Place::Temp(temp), _) if is_pause(program, *temp) => {}
            Stmt::Draw(range, temp) => {
                let [low, high] = range
                    .each_ref()
                    .map(|end| self.folder.fold(end, &path.known));
                path.code.push(Stmt::Draw(Box::new([low?, high?]), *temp));
                path.known.forget(*temp);
            }
            Stmt::Set(place, value) => {
                let value = self.folder.fold(value, &path.known)?;
                if let Place::Temp(temp) = *place {
                    let is_fixed = constant(&value).is_some() || value == Expr::TickDt;
                    if is_fixed && !self.sensed.contains(&temp) {
                        path.known.temps.insert(temp, value);
                        return Some(None);
                    }
                    path.known.forget(temp);
                }
                path.code.push(Stmt::Set(*place, value));
            }
            Stmt::Restart(clock) => {
                let span = Wait::Exactly(Expr::Const(Value::Duration(program.span(*clock))));
                path.code.push(Stmt::Arm(self.folder.timer(*clock), span));
            }
            // It counts from when it ran out, which only the agenda knows.
            Stmt::Arm(timer, _) if program.cooldowns.contains(timer) => return None,
            Stmt::Arm(timer, wait) => {
                let mut fold = |expr| self.folder.fold(expr, &path.known);
                let wait = match wait {
                    Wait::Exactly(wait) => Wait::Exactly(fold(wait)?),
                    Wait::Between(low, high) => Wait::Between(fold(low)?, fold(high)?),
                };
                path.code.push(Stmt::Arm(self.folder.timer(*timer), wait));
            }
            Stmt::Call(action, values) => {
                let values = self.folder.fold_each(values, &path.known)?;
                path.code.push(Stmt::Call(*action, values));
            }
            Stmt::AdvanceTimers | Stmt::Clear(_) | Stmt::Play(_) | Stmt::Note(Note::Arrived(_)) => {
                path.code.push(stmt.clone());
            }
            // The queue is empty, since a path that raises gives up.
            Stmt::OfferRaised(_) | Stmt::Note(_) => {}
            Stmt::Ask(..)
            | Stmt::Raise(..)
            | Stmt::RaiseDone(_)
            | Stmt::Advance(_)
            | Stmt::OfferSent
            | Stmt::Match(Subject::Memory(_), _) => return None,
        }
        Some(None)
    }

    /// Sensing is done for all rows alike, so nothing may come before it.
    fn pass_sensing(&mut self, path: &mut Path<'a>) -> Option<()> {
        let is_first = !path.has_sensed
            && path.forks == 0
            && path.code.is_empty()
            && path.known.temps.is_empty()
            && path.known.cursors.as_ref() == Some(&self.cursors);
        is_first.then_some(())?;
        self.sensed.iter().for_each(|&temp| path.known.forget(temp));
        let temps = &self.folder.program.temps;
        let dt = temps.position(|temp| temp.role == TempRole::Dt);
        if let Some(dt) = dt {
            path.known.temps.insert(dt, Expr::TickDt);
        }
        path.has_sensed = true;
        Some(())
    }
}

impl<'a> Path<'a> {
    fn enter(&mut self, block: &'a [Stmt]) {
        self.pending.push(Some(block));
    }

    fn branch(&self, block: &'a [Stmt]) -> Self {
        let mut branch = self.clone();
        branch.forks += 1;
        branch.enter(block);
        branch
    }

    fn store_cursors(&mut self) {
        for (region, &cursor) in self
            .known
            .cursors
            .iter()
            .flat_map(|all| all.iter_enumerated())
        {
            if mem::replace(&mut self.stored[region], cursor) != cursor {
                self.code.push(Stmt::SetCursor(region, cursor));
            }
        }
    }
}

/// Fills the blocks of a [`Stop::Fork`], in the order of [`Stmt::blocks`].
fn with_blocks(fork: Stmt, blocks: Vec<Block>) -> Stmt {
    let mut blocks = blocks.into_iter();
    let mut next = || blocks.next().unwrap_or_default();
    match fork {
        Stmt::If(condition, ..) => Stmt::If(condition, next(), next()),
        Stmt::Pick(arms, _) => {
            let arms = arms
                .into_iter()
                .map(|(weight, _)| (weight, next()))
                .collect();
            Stmt::Pick(arms, next())
        }
        other => other,
    }
}

fn find_assigned_temps(program: &Program, proc: ProcId, found: &mut BTreeSet<TempId>) {
    walk_block(&program.procs[proc].body, &mut |stmt| match stmt {
        Stmt::Set(Place::Temp(temp), _) => drop(found.insert(*temp)),
        Stmt::Run(proc) => find_assigned_temps(program, *proc, found),
        _ => {}
    });
}

fn can_change_in_a_search(expr: &Expr) -> bool {
    matches!(
        expr,
        Expr::Get(Place::Var(_)) | Expr::In(_) | Expr::ByState(..) | Expr::Left(_)
    )
}

/// Whether this can be an atom. Sensing computes only the temps that are bools.
fn can_evaluate(program: &Program, expr: &Expr) -> bool {
    !reads_temp(expr, &|temp| program.temps[temp].ty != Type::Bool)
}
