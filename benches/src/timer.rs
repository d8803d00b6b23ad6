//! A wait or cooldown, for peers that have many.

use fsm_runtime::Chance;

use crate::workload::Dt;

/// The length of a wait, as a machine draws it from a range.
#[inline]
pub fn draw(chance: &mut Chance, least: i32, most: i32) -> i32 {
    chance.between(least as u64, most as u64) as i32
}

/// Microseconds to go. Below zero, it ran out that long before the end of the last tick.
#[derive(Clone, Copy)]
pub struct Timer(i32);

impl Timer {
    pub const READY: Self = Self(i32::MIN);
    /// It does run out, after half an hour, and then is set again.
    pub const NEVER: i32 = i32::MAX;

    /// One that was started `late` microseconds ago.
    #[inline]
    pub fn of(length: i32, late: i32) -> Self {
        Self(length - late)
    }

    #[inline]
    pub fn pass(&mut self, dt: Dt) {
        self.0 = self.0.max(0) - dt.micros.cast_signed();
    }

    /// Once it has run out, how long ago.
    #[inline]
    pub fn overrun(self) -> Option<i32> {
        self.is_ready().then(|| -self.0)
    }

    #[inline]
    pub fn is_ready(self) -> bool {
        self.was_ready(0)
    }

    /// Whether it had run out `late` microseconds ago.
    #[inline]
    pub fn was_ready(self, late: i32) -> bool {
        self.0 <= -late
    }

    /// How long ago it ran out, if that was in this tick, and otherwise zero.
    #[inline]
    pub fn carried(self, dt: Dt) -> i32 {
        if self.is_ready() && self.0 > -dt.micros.cast_signed() {
            -self.0
        } else {
            0
        }
    }

    /// Starts it again, without drift if it has just run out.
    #[inline]
    pub fn restart(&mut self, length: i32, dt: Dt) {
        *self = Self::of(length, self.carried(dt));
    }
}
