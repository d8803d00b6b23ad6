//! Outcomes, grouped by their code. Most moves differ only in the constants that they store, and
//! looking those up costs less than a jump that cannot be predicted.

use std::collections::{BTreeMap, BTreeSet};

use fsm_core::arith::Micros;

use super::specialise::Rest;
use crate::fold::Cursors;
use crate::fold::{Known, constant};
use fsm_dsl_ir::model::{ActionId, NodeId, Value};
use fsm_dsl_ir::program::{
    Block, CellId, Expr, FlagId, Note, Place, Program, RegionId, Stmt, TimerId, Wait, walk_block,
};

/// An outcome is a byte, and two are set aside.
const MOST_ENDINGS: usize = 254;
/// The statements and operands of all shapes together: code is repeated here, so it is rationed.
const MOST_CODE: usize = 600;
/// The runtime keeps a bit for each, for outcome 0 and for the ordinary tick.
const MOST_SHAPES: usize = 62;
const QUIET: u8 = 0;
/// Until the outcomes are numbered.
const ORDINARY: u8 = u8::MAX;

/// Code that several outcomes share.
#[derive(Clone, Debug)]
pub struct Shape {
    /// Whether it is for the machine as it was before the sensing, and not after.
    pub rewinds: bool,
    /// What it does first. It runs no procedure, and reads no cursor or function.
    pub code: Block,
    /// Whether the tick gives true, even if the code passes no [`Note::Arrived`].
    pub moves: bool,
    /// What each outcome does next. All store to the same places and give the same kinds of action.
    pub endings: Vec<Ending>,
}

/// The constants of one outcome.
#[derive(Clone, Debug, PartialEq)]
pub struct Ending {
    /// What it stores.
    pub stores: Vec<Store>,
    /// The calls, with constants for arguments, and the plays that come last of all.
    pub actions: Block,
}

/// A place and its new value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Store {
    /// A cursor.
    Cursor(RegionId, Option<NodeId>),
    /// A cell.
    Cell(CellId, Micros),
    /// A flag.
    Flag(FlagId, bool),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Target {
    Cursor(RegionId),
    Cell(CellId),
    Flag(FlagId),
}

pub(super) struct Outcomes<'a> {
    program: &'a Program,
    shapes: Vec<Shape>,
    /// The shape and ending of each outcome from 1, as first numbered.
    found: Vec<(usize, usize)>,
    code_size: usize,
}

impl<'a> Outcomes<'a> {
    pub fn new(program: &'a Program) -> Self {
        Self {
            program,
            shapes: Vec::new(),
            found: Vec::new(),
            code_size: 0,
        }
    }

    /// A provisional number for the rest of a tick; `None` is the ordinary tick.
    pub fn add(&mut self, rest: Option<Rest>) -> u8 {
        match rest {
            Some(rest) if rest.is_quiet() => QUIET,
            Some(rest) => self.intern(self.shape_of(rest)).unwrap_or(ORDINARY),
            None => ORDINARY,
        }
    }

    /// The shapes, and for each provisional number the one that [`FastTick`](super::FastTick) says.
    pub fn numbered(mut self) -> (Vec<Shape>, [u8; 256]) {
        let mut order = self.found.clone();
        order.sort_by_key(|&(shape, ending)| (self.shapes[shape].rewinds, shape, ending));
        let mut numbers = [order.len() as u8 + 1; 256];
        numbers[0] = QUIET;
        for (old, found) in self.found.iter().enumerate() {
            numbers[old + 1] = order.iter().take_while(|other| *other != found).count() as u8 + 1;
        }
        self.shapes.sort_by_key(|shape| shape.rewinds);
        (self.shapes, numbers)
    }

    fn intern(&mut self, mut new: Shape) -> Option<u8> {
        let has_room = self.found.len() < MOST_ENDINGS;
        let found = match self.shapes.iter().position(|shape| shape.is_like(&new)) {
            Some(shape) => {
                let endings = &mut self.shapes[shape].endings;
                let ending = endings.iter().position(|ending| *ending == new.endings[0]);
                if ending.is_none() && has_room {
                    endings.append(&mut new.endings);
                }
                (shape, ending.or(has_room.then(|| endings.len() - 1))?)
            }
            None => {
                let code_size = self.code_size + size(&new.code);
                (has_room && self.shapes.len() < MOST_SHAPES && code_size <= MOST_CODE)
                    .then_some(())?;
                self.code_size = code_size;
                self.shapes.push(new);
                (self.shapes.len() - 1, 0)
            }
        };
        if !self.found.contains(&found) {
            self.found.push(found);
        }
        Some(self.found.iter().position(|other| *other == found)? as u8 + 1)
    }

    /// Sinks to the end each store of a constant that no later code can notice.
    fn shape_of(&self, rest: Rest) -> Shape {
        let mut stores = BTreeMap::new();
        let mut noticed = BTreeSet::new();
        let (mut code, mut actions, mut moves) = (Block::new(), Block::new(), false);
        for stmt in rest.code.into_iter().rev() {
            match (self.store(&stmt), &stmt) {
                (Some(store), _) if !noticed.contains(&store.target()) => {
                    stores.entry(store.target()).or_insert(store);
                }
                (_, Stmt::Note(Note::Arrived(_))) => moves = true,
                (_, Stmt::Play(_) | Stmt::Call(..))
                    if code.is_empty()
                        && stmt.exprs().iter().all(|arg| constant(arg).is_some()) =>
                {
                    actions.insert(0, stmt);
                }
                _ => {
                    walk_block(std::slice::from_ref(&stmt), &mut |stmt| {
                        self.note_targets(stmt, &mut noticed);
                    });
                    code.push(stmt);
                }
            }
        }
        code.reverse();
        // Storing the zeros that are there anyway makes more moves alike.
        for store in rest
            .cursors
            .filter(|_| moves)
            .map_or(Vec::new(), |at| self.unowned(at))
        {
            stores.entry(store.target()).or_insert(store);
        }
        let stores = stores.into_values().collect();
        Shape {
            rewinds: rest.rewinds,
            code,
            moves,
            endings: vec![Ending { stores, actions }],
        }
    }

    fn store(&self, stmt: &Stmt) -> Option<Store> {
        let cell = |timer: TimerId| self.program.timers[timer].cell;
        Some(match *stmt {
            Stmt::SetCursor(region, node) => Store::Cursor(region, node),
            Stmt::Clear(cell) => Store::Cell(cell, 0),
            Stmt::Arm(timer, Wait::Exactly(Expr::Const(Value::Duration(wait)))) => {
                Store::Cell(cell(timer), wait)
            }
            Stmt::Set(Place::Flag(flag), Expr::Const(value)) => Store::Flag(flag, value.is_true()),
            _ => return None,
        })
    }

    /// Adds what the statement itself reads or writes.
    fn note_targets(&self, stmt: &Stmt, targets: &mut BTreeSet<Target>) {
        let program = self.program;
        let cell = |timer: TimerId| Target::Cell(program.timers[timer].cell);
        match *stmt {
            Stmt::AdvanceTimers => targets.extend(program.cells.indices().map(Target::Cell)),
            Stmt::Remember(memory) => {
                targets.extend([Target::Cursor(program.memories[memory].region)])
            }
            Stmt::Arm(timer, ..) => targets.extend([cell(timer)]),
            Stmt::Set(Place::Flag(flag), _) => targets.extend([Target::Flag(flag)]),
            _ => targets.extend(self.store(stmt).map(Store::target)),
        }
        for expr in stmt.exprs() {
            expr.walk(&mut |expr| match *expr {
                Expr::Left(timer) => targets.extend([cell(timer)]),
                Expr::Get(Place::Flag(flag)) => targets.extend([Target::Flag(flag)]),
                _ => {}
            });
        }
    }

    /// The cells and flags that no active node owns.
    fn unowned(&self, cursors: Cursors) -> Vec<Store> {
        let program = self.program;
        let known = Known {
            cursors: Some(cursors),
            ..Known::default()
        };
        let is_active = |node| known.is_active(program, node) == Some(true);
        let timers = program.timers.iter().filter(|timer| is_active(timer.owner));
        let owned: BTreeSet<CellId> = timers.map(|timer| timer.cell).collect();
        let cells = program.cells.indices().filter(|cell| !owned.contains(cell));
        let flags = program.flags.iter_enumerated().filter(|(_, rules)| {
            !rules.is_empty()
                && !rules
                    .iter()
                    .any(|&rule| is_active(program.machine.rules[rule].node))
        });
        (cells.map(|cell| Store::Cell(cell, 0)))
            .chain(flags.map(|(flag, _)| Store::Flag(flag, false)))
            .collect()
    }
}

impl Shape {
    fn is_like(&self, other: &Shape) -> bool {
        let (ours, theirs) = (&self.endings[0], &other.endings[0]);
        (self.rewinds, self.moves) == (other.rewinds, other.moves)
            && ours.kinds().eq(theirs.kinds())
            && ours.targets().eq(theirs.targets())
            && self.code == other.code
    }
}

impl Ending {
    /// The game matches on the kind of an action, so that is better settled by the shape's jump.
    fn kinds(&self) -> impl Iterator<Item = Option<ActionId>> {
        self.actions.iter().map(|action| match action {
            Stmt::Call(action, _) => Some(*action),
            _ => None,
        })
    }

    fn targets(&self) -> impl Iterator<Item = Target> {
        self.stores.iter().map(|store| store.target())
    }
}

impl Store {
    fn target(self) -> Target {
        match self {
            Store::Cursor(region, _) => Target::Cursor(region),
            Store::Cell(cell, _) => Target::Cell(cell),
            Store::Flag(flag, _) => Target::Flag(flag),
        }
    }
}

fn size(code: &[Stmt]) -> usize {
    let mut size = 0;
    walk_block(code, &mut |stmt| {
        size += 1;
        for expr in stmt.exprs() {
            expr.walk(&mut |_| size += 1);
        }
    });
    size
}
