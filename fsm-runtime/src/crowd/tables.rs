//! The tables that `fsm!` prints for `tick_all` and `Crowd`.
//!
//! Each enemy's tick has an *outcome*, which is looked up. A *shape* is a piece of code that finishes
//! the ticks of some outcomes, and a *router* is one that only finds a more exact outcome.

use core::time::Duration;

use super::Stored;
use crate::arith::Micros;

/// The outcome of a tick in which only time passes.
pub(super) const QUIET: u8 = 0;
/// That of a machine that has finished.
const FINISHED: u8 = 254;
/// That of a tick which is left to the machine's own `tick`.
pub(super) const ORDINARY: u8 = 255;

/// The shape of the outcomes that need no code of their own.
pub(super) const NO_SHAPE: u8 = 0;
/// The shape of [`FINISHED`], for which not even time passes.
pub(super) const FROZEN: u8 = 1;
pub(super) const MOST_SHAPES: usize = u128::BITS as usize;

/// The token for an enemy's own turn. Any other is one more than the position of a common action.
pub(super) const TURN: u8 = 0;
pub(super) const MOST_TOKENS: usize = 4;

/// The cases for up to 64 positions of one region's cursor, as steps that all rows take together.
pub struct Page {
    /// The plane that holds each enemy's row.
    pub plane: u8,
    /// Its rows start at 64 times this.
    pub number: u8,
    /// Whether the region has only 16 rows, which all processors can look up quickly.
    pub is_short: bool,
    /// A plane of atoms to test, or 255 to end a case. A later case that matches overrides an earlier.
    pub steps: &'static [u8],
    /// For each step a byte for each row: the atoms cared about and then their values, or the outcome.
    pub bytes: &'static [u8],
}

/// A tick that does not jump on the state.
pub trait Tables: Stored {
    /// Its `Action`.
    type Common: Copy;

    /// Where two give an outcome that is not quiet, the tick is an ordinary one.
    const PAGES: &'static [Page];
    /// The outcomes below this one leave the machine to [`pass_time`](Self::pass_time).
    const PASSIVE: u8;
    /// For each outcome, its shape.
    const SHAPES: &'static [u8];
    /// The shapes from this one on are routers.
    const FIRST_ROUTER: u8;
    /// A bit for each shape that speaks to the game.
    const IN_TURN: u128;
    /// For each outcome that is not routed, a count and then so many tokens: what the game is given.
    const TOKENS: &'static [u8];

    /// The actions that are the same for every enemy.
    fn common_actions(dt: Micros) -> impl AsRef<[Self::Common]>;
    /// Senses, and gives its byte of each plane: the rows, and then the atoms.
    fn observe(&mut self, dt: Micros, inputs: &Self::Row, set: impl FnMut(usize, u8));
    /// Senses, and runs the meters.
    fn pass_time(&mut self, dt: Micros, inputs: &Self::Row);
    /// The same if the outcome is passive, without a branch.
    #[inline(always)]
    fn pass_time_if(&mut self, outcome: u8, dt: Micros, inputs: &Self::Row) {
        let (mut later, is_passive) = (*self, outcome < Self::PASSIVE);
        later.pass_time(dt, inputs);
        self.set_if(is_passive, later, dt);
    }
    /// Runs the task for one of its own shapes.
    fn by_shape(shape: u8, task: impl ShapeTask);
    /// The whole tick of an outcome whose shape is not in turn. A router gives the outcome that it finds.
    fn finish<const SHAPE: u8>(&mut self, outcome: u8, dt: Micros, inputs: &Self::Row) -> u8;
}

/// The part of such a tick that speaks to a game: a closure, or an `IndexedGame`.
pub trait Driven<G: ?Sized>: Tables {
    /// Gives the game an enemy's action.
    fn act(game: &mut G, index: usize, action: Self::Common);
    /// The machine's own `tick`.
    fn tick_for(&mut self, dt: Duration, inputs: &Self::Row, game: &mut G, index: usize);
    /// The whole tick of an outcome whose shape is in turn.
    fn take_turn<const SHAPE: u8>(
        &mut self,
        outcome: u8,
        dt: Micros,
        inputs: &Self::Row,
        game: &mut G,
        index: usize,
    );
}

/// Work that is compiled once for each shape.
pub trait ShapeTask {
    /// Does it.
    fn run<const SHAPE: u8>(self);
}

/// A machine's tables by outcome, in a form that no byte is out of bounds of.
pub(super) struct ByOutcome {
    /// The shape whose list the enemy goes on.
    pub lists: [u8; 256],
    /// Each has a byte free above it, for its enemy.
    pub tokens: [[[u8; 2]; MOST_TOKENS]; 256],
    pub token_counts: [u8; 256],
}

impl ByOutcome {
    pub const fn of<M: Tables>() -> Self {
        let mut all = Self {
            lists: [NO_SHAPE; 256],
            tokens: [[[TURN, 0]; MOST_TOKENS]; 256],
            token_counts: [0; 256],
        };
        let (mut outcome, mut tokens) = (0, M::TOKENS);
        while outcome < M::SHAPES.len() {
            if !is_in_turn::<M>(M::SHAPES[outcome]) {
                all.lists[outcome] = M::SHAPES[outcome];
            }
            if let [count, rest @ ..] = tokens {
                let own;
                (own, tokens) = rest.split_at(*count as usize);
                all.token_counts[outcome] = *count;
                let mut at = 0;
                while at < own.len() {
                    all.tokens[outcome][at][0] = own[at];
                    at += 1;
                }
            }
            outcome += 1;
        }
        all.lists[FINISHED as usize] = FROZEN;
        all.token_counts[ORDINARY as usize] = 1;
        all
    }
}

pub(super) const fn is_in_turn<M: Tables>(shape: u8) -> bool {
    M::IN_TURN >> shape & 1 == 1
}
