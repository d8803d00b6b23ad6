use crate::arith::Micros;

/// The generator behind `pick`, `random` and random waits: SplitMix64.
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

    /// The seed whose stream begins here.
    #[must_use]
    pub const fn seed(self) -> u64 {
        // Each step of `scramble` undone, last first.
        let mut bits = self.0 ^ (self.0 >> 31) ^ (self.0 >> 62);
        bits = bits.wrapping_mul(0x3196_42b2_d24d_8ec3);
        bits = (bits ^ (bits >> 27) ^ (bits >> 54)).wrapping_mul(0x96de_1b17_3f11_9089);
        bits ^ (bits >> 30) ^ (bits >> 60)
    }

    /// A wait in `low..high`; `low` if that range is empty.
    #[inline]
    pub fn between(&mut self, low: Micros, high: Micros) -> Micros {
        low + self.below(high.saturating_sub(low))
    }

    /// The same for an `i32`.
    #[inline]
    pub fn between_ints(&mut self, low: i32, high: i32) -> i32 {
        let width = u64::try_from(i64::from(high) - i64::from(low)).unwrap_or(0);
        low.wrapping_add_unsigned(self.below(width) as u32)
    }

    /// The same for an `f32`. A range with no finite width counts as empty.
    #[inline]
    pub fn between_floats(&mut self, low: f32, high: f32) -> f32 {
        let width = f64::from(high) - f64::from(low);
        let drawn = (f64::from(low) + width * self.fraction()) as f32;
        // Rounding can reach the upper end.
        if low <= drawn && drawn < high {
            drawn
        } else {
            low
        }
    }

    /// The index of a weight, in proportion to it. With none above zero, nothing is drawn.
    // Most weights are constants, which leave little of it.
    #[cfg_attr(not(debug_assertions), inline(always))]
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

    /// The same for `f32` weights. NaN counts as zero, and infinity as the largest finite weight.
    #[inline]
    pub fn pick_by_floats(&mut self, weights: &[f32]) -> Option<usize> {
        let last = weights.iter().rposition(|&weight| weight > 0.0)?;
        let share = |&weight: &f32| {
            f64::from(if weight > 0.0 {
                weight.min(f32::MAX)
            } else {
                0.0
            })
        };
        let roll = weights.iter().map(share).sum::<f64>() * self.fraction();
        let shares = weights[..last].iter().map(share);
        let (_, passed) = shares.fold((0.0, 0), |(sum, passed), share| {
            (sum + share, passed + usize::from(sum + share <= roll))
        });
        Some(passed)
    }

    /// A number in `0.0..1.0`.
    #[inline]
    fn fraction(&mut self) -> f64 {
        const STEPS: u64 = 1 << f64::MANTISSA_DIGITS;
        self.below(STEPS) as f64 / STEPS as f64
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
    fn every_position_has_a_seed() {
        let mut chance = Chance::from_state(0);
        for _ in 0..1000 {
            assert_eq!(Chance::seeded(chance.seed()), chance);
            chance.below(1);
        }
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
    fn float_weights_win_in_proportion() {
        let (mut chance, mut wins) = (Chance::seeded(2), [0_i32; 5]);
        for _ in 0..4000 {
            wins[chance
                .pick_by_floats(&[f32::NAN, 0.25, -1.0, 0.75, 0.0])
                .unwrap()] += 1;
        }
        assert_eq!([wins[0], wins[2], wins[4]], [0; 3]);
        assert!((wins[1] - 1000).abs() < 100, "{wins:?}");
        assert_eq!(chance.pick_by_floats(&[1.0, f32::INFINITY, 1.0]), Some(1));
        assert_eq!(chance.pick_by_floats(&[0.0, f32::NAN]), None);
    }

    #[test]
    fn draws_stay_in_their_ranges() {
        let mut chance = Chance::seeded(3);
        for _ in 0..1000 {
            assert!((-2..3).contains(&chance.between_ints(-2, 3)));
            assert!(chance.between_ints(i32::MIN, i32::MAX) < i32::MAX);
            assert_eq!(chance.between_floats(1.0, 1.0_f32.next_up()), 1.0);
            assert!(chance.between_floats(f32::MIN, f32::MAX).is_finite());
        }
    }

    #[test]
    fn an_empty_range_gives_its_start() {
        assert_eq!(Chance::seeded(1).between_ints(9, -4), 9);
        assert_eq!(Chance::seeded(1).between_floats(9.0, 4.0), 9.0);
        assert_eq!(Chance::seeded(1).between(9, 4), 9);
    }
}
