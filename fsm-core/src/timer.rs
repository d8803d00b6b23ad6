use crate::arith::Micros;

macro_rules! timer {
    ($(#[$doc:meta])+ $name:ident($bits:ty)) => {
        $(#[$doc])+
        ///
        /// It counts down and stops at zero. Restarted from the top, it also measures time
        /// gone by, so clocks, waits and cooldowns advance alike and can share storage.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name($bits);

        impl $name {
            /// The longest time that it holds.
            pub const SPAN: Micros = <$bits>::MAX as Micros;
            /// Run out, or not in use.
            pub const ZERO: Self = Self(0);
            /// The start of a clock that runs for the whole [`SPAN`](Self::SPAN).
            pub const RESTARTED: Self = Self(<$bits>::MAX);

            /// A countdown with `wait` left.
            #[inline]
            #[must_use]
            pub const fn armed(wait: Micros) -> Self {
                Self((if wait < Self::SPAN { wait } else { Self::SPAN }) as $bits)
            }

            /// Lets `dt` pass.
            #[inline]
            pub const fn advance(&mut self, dt: Micros) {
                self.0 = self.0.saturating_sub(Self::armed(dt).0);
            }

            /// This one when `dt` has passed.
            #[inline]
            #[must_use]
            pub const fn after(mut self, dt: Micros) -> Self {
                self.advance(dt);
                self
            }

            /// What remains of a countdown.
            #[inline]
            #[must_use]
            pub const fn left(self) -> Micros {
                self.0 as Micros
            }

            /// The time since a clock was set to `start`.
            #[inline]
            #[must_use]
            pub const fn since(self, start: Self) -> Micros {
                start.0.wrapping_sub(self.0) as Micros
            }
        }
    };
}

timer! {
    /// A timer of up to 71 minutes, for where no rule can tell a longer time apart.
    Timer(u32)
}

timer! {
    /// A timer for any duration.
    WideTimer(u64)
}

impl Timer {
    /// What every [`clock`](Self::clock) has left when it reaches its horizon.
    pub const MARK: Micros = 1 << 31;
    /// How much can be added to a timer whose horizon is shorter than this.
    pub const MOST_OWED: Micros = 1 << 30;

    /// This one when it had `owed` more left.
    #[inline]
    #[must_use]
    pub const fn before(self, owed: u32) -> Self {
        Self(self.0.saturating_add(owed))
    }

    /// The start of a clock whose rules wait for no longer than `horizon`. All reach it at one
    /// mark, so that the waits of all the states that share a timer are one comparison.
    #[must_use]
    pub const fn clock(horizon: Micros) -> Self {
        Self::armed(Self::MARK.saturating_add(horizon))
    }
}

/// So many seconds.
#[inline(always)]
#[must_use]
pub const fn secs(count: u64) -> Micros {
    count * 1_000_000
}

/// So many milliseconds.
#[inline(always)]
#[must_use]
pub const fn millis(count: u64) -> Micros {
    count * 1_000
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clock_is_at_the_mark_when_it_reaches_its_horizon() {
        let start = Timer::clock(secs(2));
        let mut clock = start;
        clock.advance(millis(2_000));
        assert_eq!((clock.since(start), clock.left()), (2_000_000, Timer::MARK));
    }

    #[test]
    fn a_clock_stops_instead_of_wrapping() {
        let mut clock = Timer::RESTARTED;
        clock.advance(5);
        assert_eq!(clock.since(Timer::RESTARTED), 5);
        clock.advance(1 << 32);
        assert_eq!(clock.since(Timer::RESTARTED), Timer::SPAN);
    }
}
