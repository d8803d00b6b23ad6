//! Gives each way through a tick a number, and each piece of code that finishes some.

use fsm_dsl_ir::program::{Block, Place, Program, RegionId, Stmt};

use super::shape::{Ending, Shape, is_common_action, speaks};
use super::specialise::{Decision, size};
use super::tree::Tree;

/// An outcome is a byte, and two are set aside.
const MOST_OUTCOMES: usize = 254;
/// The runtime keeps a bit for each, and for a few of its own.
const MOST_SHAPES: usize = 120;
/// The statements and operands of all shapes and routers: code is repeated here, so it is rationed.
const MOST_CODE: usize = 4_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Outcome {
    /// One of [`Outcomes::passive`].
    Passive(usize),
    /// A shape, and one of its endings.
    Ending(usize, usize),
    /// One of [`Outcomes::routers`].
    Routed(usize),
    /// Nothing happens, not even sensing.
    Finished,
    /// The ordinary tick.
    Ordinary,
}

pub(super) const QUIET: Outcome = Outcome::Passive(0);

#[derive(Clone, Debug)]
pub(super) struct Outcomes {
    /// Those that only give actions, of which the first gives none.
    pub passive: Vec<Ending>,
    pub shapes: Vec<Shape>,
    /// Each finds the outcome on a copy of the machine, by tests that are not atoms and by chance.
    pub routers: Vec<Tree<Outcome>>,
    /// The distinct ones of all [`Ending::actions`].
    pub actions: Block,
    count: usize,
    code_size: usize,
}

impl Default for Outcomes {
    fn default() -> Self {
        Self {
            passive: vec![Ending::default()],
            shapes: Vec::new(),
            routers: Vec::new(),
            actions: Block::new(),
            count: 1,
            code_size: 0,
        }
    }
}

impl Outcomes {
    pub fn add(&mut self, program: &Program, region: RegionId, decision: &Decision) -> Outcome {
        let router = match self.route(program, region, &[], decision) {
            Tree::Leaf(outcome) => return outcome,
            router => router,
        };
        if let Some(known) = self.routers.iter().position(|other| *other == router) {
            return Outcome::Routed(known);
        }
        if self.make_room(Some(router.statements())).is_none() {
            return Outcome::Ordinary;
        }
        self.routers.push(router);
        Outcome::Routed(self.routers.len() - 1)
    }

    /// `done` is the code on the way here, which each outcome does again for itself.
    fn route(
        &mut self,
        program: &Program,
        region: RegionId,
        done: &[Stmt],
        decision: &Decision,
    ) -> Tree<Outcome> {
        let ending = match decision {
            Tree::Leaf(end) => {
                (end.as_ref()).map(|it| Ending::of(program, [done, &it.code].concat()))
            }
            Tree::Fork(code, ..) if code.iter().any(|it| matches!(it, Stmt::Ask(..))) => {
                let asking = decision.try_map(&|end| Some(end.as_ref()?.code.clone()));
                asking.map(|asking| Ending {
                    code: done.to_vec(),
                    asking: Some(asking),
                    ..Ending::default()
                })
            }
            Tree::Fork(code, fork, arms) => {
                let mut done = [done, code].concat();
                done.extend(matches!(fork, Stmt::Pick(..)).then(|| fork.clone()));
                let arms = arms
                    .iter()
                    .map(|arm| self.route(program, region, &done, arm));
                let arms = Vec::from_iter(arms);
                if matches!(arms[0], Tree::Leaf(_)) && arms.iter().all(|arm| *arm == arms[0]) {
                    return arms[0].clone();
                }
                let silent = code.iter().filter(|it| !speaks(it));
                return Tree::Fork(silent.cloned().collect(), fork.clone(), arms);
            }
        };
        let outcome = ending.and_then(|ending| self.intern(region, ending));
        Tree::Leaf(outcome.unwrap_or(Outcome::Ordinary))
    }

    fn intern(&mut self, region: RegionId, ending: Ending) -> Option<Outcome> {
        for action in &ending.actions {
            if !self.actions.contains(action) {
                (self.actions.len() < MOST_OUTCOMES).then_some(())?;
                self.actions.push(action.clone());
            }
        }
        if ending.is_passive() {
            if !self.passive.contains(&ending) {
                self.make_room(None)?;
                self.passive.push(ending.clone());
            }
            return Some(Outcome::Passive(
                self.passive.iter().position(|it| *it == ending)?,
            ));
        }
        let skeleton = ending.skeleton();
        let is_like = |shape: &Shape| {
            (shape.region, &shape.skeleton) == (region, &skeleton)
                && shape.endings[0].asking == ending.asking
        };
        let Some(shape) = self.shapes.iter().position(is_like) else {
            self.make_room(Some(ending.statements()))?;
            self.shapes.push(Shape {
                region,
                skeleton,
                endings: vec![ending],
            });
            return Some(Outcome::Ending(self.shapes.len() - 1, 0));
        };
        if !self.shapes[shape].endings.contains(&ending) {
            self.make_room(None)?;
            self.shapes[shape].endings.push(ending.clone());
        }
        let mut endings = self.shapes[shape].endings.iter();
        Some(Outcome::Ending(
            shape,
            endings.position(|it| *it == ending)?,
        ))
    }

    /// For one more outcome, and its code if that is new.
    fn make_room(&mut self, code: Option<Vec<&Stmt>>) -> Option<()> {
        let shapes = self.shapes.len() + self.routers.len() + usize::from(code.is_some());
        let sizes = code.into_iter().flatten();
        let sizes = sizes.map(|stmt| 1 + stmt.exprs().into_iter().map(size).sum::<usize>());
        let code_size = self.code_size + sizes.sum::<usize>();
        (self.count < MOST_OUTCOMES && shapes <= MOST_SHAPES && code_size <= MOST_CODE)
            .then_some(())?;
        (self.count, self.code_size) = (self.count + 1, code_size);
        Some(())
    }

    /// The passive ones come first, then the endings shape by shape, and then the routed.
    pub fn number(&self, outcome: Outcome) -> u8 {
        let before = |shape: usize| {
            let earlier = self.shapes[..shape].iter().map(|it| it.endings.len());
            self.passive.len() + earlier.sum::<usize>()
        };
        (match outcome {
            Outcome::Passive(position) => position,
            Outcome::Ending(shape, ending) => before(shape) + ending,
            Outcome::Routed(router) => before(self.shapes.len()) + router,
            Outcome::Finished => MOST_OUTCOMES,
            Outcome::Ordinary => MOST_OUTCOMES + 1,
        }) as u8
    }
}

/// Whether some way through the tests at the top of a decision changes nothing.
pub(super) fn can_be_passive(decision: &Decision) -> bool {
    let is_passive = |stmt| is_common_action(stmt) || matches!(stmt, &Stmt::Set(Place::Temp(_), _));
    match (decision, decision.as_test()) {
        (_, Some((_, then, otherwise))) => can_be_passive(otherwise) || can_be_passive(then),
        (Tree::Leaf(Some(end)), _) => end.code.iter().all(is_passive),
        _ => false,
    }
}
