//! The text of scripts. Recordings, the studio's tests and the checks' evidence are all made of it.

use core::fmt::{self, Display, Formatter};

use crate::arith::Micros;
use crate::literal::Time;

/// A script's `tick` where no `rate` is given.
pub const DEFAULT_TICK: Micros = tick_at_rate(60);

/// The length of each of so many ticks in a second, rounded up.
///
/// # Panics
/// If the rate is 0.
#[must_use]
pub const fn tick_at_rate(rate: u64) -> Micros {
    1_000_000_u64.div_ceil(rate)
}

/// What a `given` calls a var that the compiler has added under this name.
#[must_use]
pub fn kind_of_unnamed_var(name: &str) -> &str {
    match name.split(' ').next() {
        Some(kind @ ("streak" | "missed" | "rounds")) => kind,
        _ => "value",
    }
}

/// Displays one command, whose values are each a `V` that displays as a literal.
#[derive(Clone, Copy, Debug)]
pub enum Command<'a, V> {
    /// `seed 7`.
    Seed(u64),
    /// `set a = 1, b = 2`.
    Set(&'a [(&'a str, V)]),
    /// `start`.
    Start,
    /// `stop`.
    Stop,
    /// `tick 5ms`.
    Tick(Micros),
    /// So many ticks of the default length: `tick` for one, and a `wait` for more.
    DefaultTicks(u64),
    /// `send hit(3)`.
    Send(Signal<'a, V>),
    /// `expect` and a condition.
    Expect(&'a str),
    /// `expect in(A) && in(B)`.
    ExpectIn(&'a [&'a str]),
    /// `expect called shoot 2 times`.
    ExpectCalled(&'a str, usize),
}

/// Displays what follows `send`.
#[derive(Clone, Copy, Debug)]
pub enum Signal<'a, V> {
    /// An event and its payload.
    Event(&'a str, &'a [V]),
    /// The end of a clip.
    AnimEnd(&'a str),
}

/// Displays a `test` block.
#[derive(Clone, Copy, Debug)]
pub struct Test<'a> {
    /// Its name.
    pub name: &'a str,
    /// The machine that it runs.
    pub machine: &'a str,
    /// Its commands, one to a line.
    pub script: &'a str,
}

impl<V: Display> Display for Command<'_, V> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Seed(seed) => write!(out, "seed {seed}"),
            Self::Set(settings) => list(out, "set ", ", ", settings, |out, (name, value)| {
                write!(out, "{name} = {value}")
            }),
            Self::Start => out.write_str("start"),
            Self::Stop => out.write_str("stop"),
            Self::Tick(dt) => write!(out, "tick {}", Time(dt)),
            Self::DefaultTicks(1) => out.write_str("tick"),
            Self::DefaultTicks(count) => write!(out, "wait {}", Time(roundest_wait(count))),
            Self::Send(ref signal) => write!(out, "send {signal}"),
            Self::Expect(condition) => write!(out, "expect {condition}"),
            Self::ExpectIn(states) => list(out, "expect ", " && ", states, |out, state| {
                write!(out, "in({state})")
            }),
            Self::ExpectCalled(action, 1) => write!(out, "expect called {action}"),
            Self::ExpectCalled(action, count) => {
                write!(out, "expect called {action} {count} times")
            }
        }
    }
}

impl<V: Display> Display for Signal<'_, V> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        match *self {
            Self::AnimEnd(clip) => write!(out, "anim_end({clip})"),
            Self::Event(name, []) => out.write_str(name),
            Self::Event(name, payload) => {
                out.write_str(name)?;
                list(out, "(", ", ", payload, |out, value| value.fmt(out))?;
                out.write_str(")")
            }
        }
    }
}

impl Display for Test<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        writeln!(out, "test {:?} for {} {{", self.name, self.machine)?;
        for line in self.script.lines() {
            writeln!(out, "    {line}")?;
        }
        writeln!(out, "}}")
    }
}

fn list<T>(
    out: &mut Formatter<'_>,
    opening: &str,
    separator: &str,
    items: &[T],
    write: fn(&mut Formatter<'_>, &T) -> fmt::Result,
) -> fmt::Result {
    let mut before = opening;
    for item in items {
        out.write_str(before)?;
        write(out, item)?;
        before = separator;
    }
    Ok(())
}

/// The duration with the fewest digits that `wait`, which rounds up, turns into this many ticks.
fn roundest_wait(ticks: u64) -> Micros {
    let longest = ticks * DEFAULT_TICK;
    match longest % 100_000 {
        excess @ ..DEFAULT_TICK => longest - excess,
        _ => longest - longest % 10_000,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wait_takes_the_ticks_that_it_was_written_for() {
        for ticks in 0..300_000 {
            assert_eq!(roundest_wait(ticks).div_ceil(DEFAULT_TICK), ticks);
        }
        let waits = [29, 60, 36_000].map(roundest_wait);
        assert_eq!(waits, [480_000, 1_000_000, 600_000_000]);
    }
}
