use crate::arith::Micros;

/// The generator behind `pick` and random waits: SplitMix64.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Chance(u64);

impl Chance {
    /// Scrambles the seed first, so that no seed's stream is a shifted copy of a near one's.
    #[must_use]
    pub const fn seeded(seed: u64) -> Self {
        Self(scramble(seed))
    }

    /// Resumes the stream whose [`state`](Self::state) this is.
    #[must_use]
    pub const fn from_state(state: u64) -> Self {
        Self(state)
    }

    /// The position in the stream.
    #[must_use]
    pub const fn state(self) -> u64 {
        self.0
    }

    /// A wait in `low..high`; `low` if that range is empty.
    #[inline]
    pub fn between(&mut self, low: Micros, high: Micros) -> Micros {
        low + self.below(high.saturating_sub(low))
    }

    /// The index of a weight, in proportion to it. With none above zero, nothing is drawn.
    #[inline]
    pub fn pick(&mut self, weights: &[i32]) -> Option<usize> {
        let shares = weights
            .iter()
            .map(|&weight| u64::try_from(weight).unwrap_or(0));
        let total: u64 = shares.clone().sum();
        if total == 0 {
            return None;
        }
        let roll = self.below(total);
        // Counting instead of searching leaves no branch to mispredict.
        let (_, passed) = shares.fold((0, 0), |(sum, passed), share| {
            (sum + share, passed + usize::from(sum + share <= roll))
        });
        Some(passed)
    }

    #[inline]
    fn below(&mut self, bound: u64) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        ((u128::from(scramble(self.0)) * u128::from(bound)) >> 64) as u64
    }
}

#[inline]
const fn scramble(mut bits: u64) -> u64 {
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Saves and recordings hold a position in this stream, so it must never change.
    #[test]
    fn the_stream_is_splitmix64() {
        assert_eq!(Chance::from_state(0).below(1 << 32), 0xe220_a839);
    }

    #[test]
    fn weights_at_or_below_zero_never_win() {
        let mut chance = Chance::seeded(1);
        assert!((0..100).all(|_| chance.pick(&[0, -3, 2, 0]) == Some(2)));
        let before = chance;
        assert_eq!(chance.pick(&[0, -1]), None);
        assert_eq!(chance, before);
    }

    #[test]
    fn an_empty_range_gives_its_start() {
        assert_eq!(Chance::seeded(1).between(9, 4), 9);
    }
}
