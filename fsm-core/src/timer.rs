use crate::arith::Micros;

macro_rules! timer {
    ($(#[$doc:meta])+ $name:ident($bits:ty)) => {
        $(#[$doc])+
        ///
        /// It counts down and stops at zero. Restarted from the top, it also measures time
        /// gone by, so clocks, waits and cooldowns advance alike and can share storage.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        pub struct $name($bits);

        impl $name {
            /// The longest time that it holds.
            pub const SPAN: Micros = <$bits>::MAX as Micros;
            /// Run out, or not in use.
            pub const ZERO: Self = Self(0);
            /// A clock on which no time has [`elapsed`](Self::elapsed).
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

            /// What remains of a countdown.
            #[inline]
            #[must_use]
            pub const fn left(self) -> Micros {
                self.0 as Micros
            }

            /// The time since a clock was restarted, up to [`SPAN`](Self::SPAN).
            #[inline]
            #[must_use]
            pub const fn elapsed(self) -> Micros {
                !self.0 as Micros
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clock_stops_instead_of_wrapping() {
        let mut clock = Timer::RESTARTED;
        clock.advance(5);
        assert_eq!(clock.elapsed(), 5);
        clock.advance(1 << 32);
        assert_eq!(clock.elapsed(), Timer::SPAN);
    }
}
