//! The Grunt's latch and timer, as every peer has them.

use std::time::Duration;

/// The latch, in the form without branches, which is the faster by far.
#[inline]
pub fn is_close(was_close: bool, distance: f32) -> bool {
    (distance < 2.0) | (was_close & (distance <= 2.5))
}

pub fn micros(dt: Duration) -> u32 {
    dt.as_micros() as u32
}

/// Microseconds until the next shot.
#[derive(Clone, Copy)]
pub struct Reload(u32);

impl Reload {
    pub const FULL: Self = Self(500_000);

    /// Lets `dt` pass, and says whether a shot fell due. It then starts over, without drift.
    #[inline]
    pub fn falls_due(&mut self, dt: u32) -> bool {
        let is_due = self.0 <= dt;
        self.0 = (self.0 + if is_due { Self::FULL.0 } else { 0 }).saturating_sub(dt);
        is_due
    }
}
