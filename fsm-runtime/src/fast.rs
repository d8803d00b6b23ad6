//! What the generated `tick` and `tick_all` run on. Not for games to use.

pub use crate::asking::tick_each_asking;
#[cfg(feature = "crowd")]
pub use crate::crowd::{
    CHUNK, Driven, LANES, Level, Page, Plane, ShapeTask, Tables, take_bit, tick_all, tick_all_at,
    tick_part_at,
};
pub use crate::machine::tick_each;

pub use fsm_core::rarely;

pub use core::hint::select_unpredictable as select;

/// Sets `place` to `value` if `condition` is true, without a branch.
#[inline(always)]
pub fn set_if<T: Copy>(condition: bool, place: &mut T, value: T) {
    *place = select(condition, value, *place);
}

/// `==`, from which the type of a `Default::default()` can be inferred.
#[inline(always)]
pub fn equal<T: Copy + PartialEq>(left: T, right: T) -> bool {
    left == right
}

/// When a condition ends the idleness of a state.
#[derive(Clone, Copy)]
pub enum Wake {
    /// When it is false.
    IfFalse,
    /// When it is true.
    IfTrue,
    /// The state does not look at it.
    Never,
}

impl Wake {
    /// Whether the state stays idle. It is one comparison, whichever this is.
    #[inline(always)]
    #[must_use]
    pub const fn ignores(self, condition: bool) -> bool {
        self as u8 != condition as u8
    }
}
