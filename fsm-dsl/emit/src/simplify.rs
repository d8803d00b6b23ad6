//! Takes out of the procedures what compiled code has no use for.
//!
//! The step program spells out every exit, entry and note, for the checks and the interpreter.
//! Here a store goes if another overwrites it unread, and then whatever is left with nothing to do.

use std::collections::BTreeSet;

use fsm_dsl_ir::model::{Comparison, NodeId, RuleId, TargetKind};
use fsm_dsl_ir::program::{
    Block, CellId, Expr, Note, Occasion, Plan, ProcId, Program, RegionId, Stmt, Subject, TimerId,
    TimerRole, Turn, walk_block,
};
use index_vec::{Idx, IndexVec, index_vec};

/// What is stored to on the way through a move.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Location {
    Cursor(RegionId),
    Cell(CellId),
}

/// The locations that are sure to be assigned before they are next read.
type Dead = BTreeSet<Location>;

struct Simplifier<'a> {
    program: &'a Program,
    /// The search foresees these.
    lone_rules: &'a BTreeSet<RuleId>,
    /// Whether a watch looks at the machine at each note.
    is_watched: bool,
    /// Whether a tick can run the procedure at hand.
    is_in_tick: bool,
    bodies: IndexVec<ProcId, Block>,
    dead_on_entry: IndexVec<ProcId, Dead>,
    can_raise: IndexVec<ProcId, bool>,
}

/// The body of each procedure. None runs one that is empty.
pub(super) fn bodies(
    program: &Program,
    lone_rules: &BTreeSet<RuleId>,
    is_watched: bool,
) -> IndexVec<ProcId, Block> {
    let mut simplifier = Simplifier {
        program,
        lone_rules,
        is_watched,
        is_in_tick: false,
        bodies: IndexVec::new(),
        dead_on_entry: IndexVec::new(),
        can_raise: IndexVec::new(),
    };
    for (proc, is_in_tick) in program.procs.iter().zip(run_by_tick(program)) {
        simplifier.is_in_tick = is_in_tick;
        let mut dead = Dead::new();
        let body = simplifier.block(&proc.body, &mut dead, true);
        simplifier.can_raise.push(simplifier.can_raise(&body));
        simplifier.bodies.push(body);
        simplifier.dead_on_entry.push(dead);
    }
    simplifier.bodies
}

/// Whether a note sets the result of a `send`, which tries no rule that waits for a tick.
pub(super) fn sets_fired(program: &Program, note: Note) -> bool {
    matches!(note, Note::Fired(rule) if program.rules[rule].occasion != Occasion::Tick)
}

/// The method of `Watch` that is told of a note, and what about.
pub(super) fn watched(program: &Program, note: Note) -> Option<(&'static str, usize)> {
    let decides = |rule: RuleId| {
        let target = program.machine.rules[rule].target.as_ref();
        target.is_some_and(|it| !matches!(it.kind, TargetKind::State(_)))
    };
    match note {
        Note::Fired(rule) if program.machine.rules[rule].target.is_some() => {
            Some(("fired", rule.index()))
        }
        Note::Arrived(target) => Some(("arrived", target.index())),
        Note::Took(arm) => Some(("took", arm.index())),
        Note::Held(rule) if decides(rule) => Some(("held", rule.index())),
        _ => None,
    }
}

fn run_by_tick(program: &Program) -> IndexVec<ProcId, bool> {
    let mut is_run = index_vec![false; program.procs.len()];
    let mut pending = vec![program.entries.tick];
    while let Some(proc) = pending.pop() {
        if !std::mem::replace(&mut is_run[proc], true) {
            walk_block(&program.procs[proc].body, &mut |stmt| match stmt {
                Stmt::Run(callee) => pending.push(*callee),
                Stmt::OfferRaised(_) => pending.extend(
                    program
                        .on_event
                        .iter()
                        .flatten()
                        .chain(program.on_done.iter().map(|it| &it.1)),
                ),
                _ => {}
            });
        }
    }
    is_run
}

impl Simplifier<'_> {
    /// Goes backwards, turning what is `dead` after the block into what is dead before it.
    fn block(&self, block: &[Stmt], dead: &mut Dead, ends_proc: bool) -> Block {
        let mut reversed = Block::new();
        for (at, stmt) in block.iter().enumerate().rev() {
            // The queue is empty at the start of a block that goes on to drain it.
            if matches!(stmt, Stmt::OfferRaised(_)) && !self.can_raise(&block[..at]) {
                continue;
            }
            // A last rule that has nothing to do needs no comment.
            if !stmt.blocks().is_empty() && reversed.iter().all(|it| self.is_only_comment(it)) {
                reversed.clear();
            }
            let kept = self.stmt(stmt, dead, ends_proc && reversed.is_empty());
            if kept.last() == Some(&Stmt::Return) {
                reversed.clear();
            }
            reversed.extend(kept.into_iter().rev());
        }
        if reversed.iter().all(|stmt| self.is_only_comment(stmt)) {
            reversed.clear();
        }
        reversed.reverse();
        reversed
    }

    fn can_raise(&self, block: &[Stmt]) -> bool {
        let mut can_raise = false;
        walk_block(block, &mut |stmt| {
            can_raise |= match stmt {
                Stmt::Run(proc) => self.can_raise[*proc],
                _ => matches!(stmt, Stmt::Raise(..) | Stmt::RaiseDone(_) | Stmt::OfferSent),
            };
        });
        can_raise
    }

    fn is_only_comment(&self, stmt: &Stmt) -> bool {
        matches!(*stmt, Stmt::Note(note) if !matches!(note, Note::Arrived(_))
            && !sets_fired(self.program, note)
            && !self.is_watched(note))
    }

    fn is_watched(&self, note: Note) -> bool {
        self.is_watched && watched(self.program, note).is_some()
    }

    fn stmt(&self, stmt: &Stmt, dead: &mut Dead, ends_proc: bool) -> Block {
        let cell = |timer: TimerId| Location::Cell(self.program.timers[timer].cell);
        let is_kept = match *stmt {
            Stmt::EachMoment(ref is_over, ref search) => {
                let search = self.block(search, &mut Dead::new(), false);
                dead.clear();
                return vec![Stmt::EachMoment(is_over.clone(), search)];
            }
            Stmt::If(..)
            | Stmt::Match(..)
            | Stmt::MatchRoute(_)
            | Stmt::Pick(..)
            | Stmt::Turn(..) => {
                let kept = self.branches(stmt, dead, ends_proc);
                self.read_by(stmt, dead);
                return kept;
            }
            Stmt::SetCursor(region, _) => dead.insert(Location::Cursor(region)),
            Stmt::Clear(cell) => dead.insert(Location::Cell(cell)),
            Stmt::Restart(timer) => dead.insert(cell(timer)),
            // It also tells the agenda.
            Stmt::Arm(timer, _) => {
                dead.insert(cell(timer));
                true
            }
            Stmt::Set(place, ref value) => *value != Expr::Get(place),
            Stmt::Run(proc) if self.bodies[proc].is_empty() => false,
            Stmt::Run(proc) => {
                dead.clone_from(&self.dead_on_entry[proc]);
                true
            }
            Stmt::Return => {
                dead.clear();
                !ends_proc
            }
            Stmt::Plan(Plan::Foresee(rule, _)) => !self.lone_rules.contains(&rule),
            Stmt::Plan(Plan::ForeseeCountdown(timer)) => !matches!(
                self.program.timers[timer].role,
                TimerRole::Wait(rule) if self.lone_rules.contains(&rule)
            ),
            Stmt::AdvanceTimers => !self.program.cells.is_empty(),
            Stmt::Note(Note::Arrived(_)) => self.is_in_tick || self.is_watched,
            // A comment would keep apart the arms of a pick that do the same.
            Stmt::Note(note @ Note::Took(arm)) => {
                self.program.arms[arm].choice.is_some() || self.is_watched(note)
            }
            _ => true,
        };
        if !is_kept {
            return Block::new();
        }
        self.read_by(stmt, dead);
        vec![stmt.clone()]
    }

    fn branches(&self, stmt: &Stmt, dead: &mut Dead, ends_proc: bool) -> Block {
        // These may take no arm.
        let mut in_all = matches!(stmt, Stmt::Match(..) | Stmt::MatchRoute(_) | Stmt::Turn(..))
            .then(|| dead.clone());
        let mut arm = |block: &Block| {
            let mut here = dead.clone();
            let block = self.block(block, &mut here, ends_proc);
            in_all = Some(in_all.take().map_or(here.clone(), |others| &others & &here));
            block
        };
        let kept = match stmt {
            Stmt::If(condition, then, otherwise) => {
                branch(condition.clone(), arm(then), arm(otherwise))
            }
            Stmt::Match(subject, arms) => match (*subject, not_empty(arms, arm)) {
                (_, arms) if arms.is_empty() => Block::new(),
                (Subject::Cursor(_), mut arms) if arms.len() == 1 => {
                    let (node, arm) = arms.remove(0);
                    branch(Expr::In(node), arm, Block::new())
                }
                (subject, arms) => vec![Stmt::Match(subject, arms)],
            },
            Stmt::MatchRoute(arms) => match not_empty(arms, arm) {
                arms if arms.is_empty() => Block::new(),
                arms => vec![Stmt::MatchRoute(arms)],
            },
            Stmt::Turn(turn, block) => match arm(block) {
                // A timed rule's turn counts as a moment, whatever the rule does.
                block if block.is_empty() && !matches!(turn, Turn::Timed(_)) => block,
                block => vec![Stmt::Turn(*turn, block)],
            },
            Stmt::Pick(arms, none) => {
                let arms = arms.iter().map(|(weight, it)| (weight.clone(), arm(it)));
                vec![Stmt::Pick(arms.collect(), arm(none))]
            }
            _ => unreachable!("{stmt:?} has no blocks"),
        };
        *dead = in_all.unwrap_or_default();
        kept
    }

    /// Takes from `dead` what a statement itself reads.
    fn read_by(&self, stmt: &Stmt, dead: &mut Dead) {
        match *stmt {
            Stmt::Match(Subject::Cursor(region), _) => _ = dead.remove(&Location::Cursor(region)),
            Stmt::Remember(id) => {
                _ = dead.remove(&Location::Cursor(self.program.memories[id].region))
            }
            Stmt::Plan(
                Plan::Begin | Plan::Foresee(..) | Plan::ForeseeCountdown(_) | Plan::Revise(..),
            )
            | Stmt::AdvanceTimers
            | Stmt::Advance(_)
            | Stmt::OfferSent
            | Stmt::OfferRaised(_) => dead.clear(),
            Stmt::Note(note) if self.is_watched(note) => dead.clear(),
            _ => {}
        }
        for expr in stmt.exprs() {
            expr.walk(&mut |expr| match *expr {
                Expr::In(node) => _ = dead.remove(&self.cursor_of(node)),
                Expr::Elapsed(timer) | Expr::Left(timer) => {
                    dead.remove(&Location::Cell(self.program.timers[timer].cell));
                }
                Expr::Function(_) | Expr::ByState(..) => dead.clear(),
                _ => {}
            });
        }
    }

    fn cursor_of(&self, node: NodeId) -> Location {
        Location::Cursor(self.program.region_of[node].unwrap_or(RegionId::from_usize(0)))
    }
}

fn not_empty<K: Copy>(
    arms: &[(K, Block)],
    mut simplify: impl FnMut(&Block) -> Block,
) -> Vec<(K, Block)> {
    let arms = arms.iter().map(|(key, arm)| (*key, simplify(arm)));
    arms.filter(|(_, arm)| !arm.is_empty()).collect()
}

/// An `If` as one would write it.
fn branch(condition: Expr, mut then: Block, otherwise: Block) -> Block {
    if is_same(&then, &otherwise) {
        return then;
    }
    if let [Stmt::If(next, body, rest)] = &otherwise[..]
        && is_same(&then, body)
    {
        return branch(Expr::any([condition, next.clone()]), then, rest.clone());
    }
    if otherwise.is_empty() {
        return match &mut then[..] {
            [Stmt::If(inner, body, none)] if none.is_empty() => {
                let both = Expr::all([condition, inner.clone()]);
                vec![Stmt::If(both, std::mem::take(body), otherwise)]
            }
            _ => vec![Stmt::If(condition, then, otherwise)],
        };
    }
    match condition {
        _ if then.is_empty() => branch(!condition, otherwise, then),
        Expr::Not(opposite) => branch(*opposite, otherwise, then),
        Expr::Compare(Comparison::NotEqual, sides) => {
            branch(Expr::Compare(Comparison::Equal, sides), otherwise, then)
        }
        _ if then.last() == Some(&Stmt::Return) => {
            [branch(condition, then, Block::new()), otherwise].concat()
        }
        _ => vec![Stmt::If(condition, then, otherwise)],
    }
}

/// `==` alone would take -0.0 for 0.0.
fn is_same(a: &Block, b: &Block) -> bool {
    a == b && format!("{a:?}") == format!("{b:?}")
}
