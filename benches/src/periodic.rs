//! The peers' repeating timer.

/// Lets `dt` pass, and says whether the timer fell due. It then starts over, without drift.
#[inline]
pub fn falls_due(left: &mut u32, dt: u32, period: u32) -> bool {
    let is_due = *left <= dt;
    *left = (*left + if is_due { period } else { 0 }).saturating_sub(dt);
    is_due
}
