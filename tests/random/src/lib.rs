//! Seeded random machines and scripts, as text, for property tests.
//!
//! A machine's syntax, names, types and structure are always right. Some fail a design check that
//! is an error, such as `cycle` or `no_band`, so a test that needs a program passes over those.

pub mod boss;
mod declarations;
mod exprs;
mod machine;
mod rules;
mod script;
mod sequence;
mod states;
mod stmts;
mod targets;
mod tree;

use fastrand::Rng;

pub use script::jumble_situations;

/// Setting this environment variable makes the random tests larger.
pub const THOROUGH: &str = "FSM_THOROUGH";

/// How many cases a random test tries: `usual`, or `thorough` if [`THOROUGH`] is set.
pub fn sample_size<T>(usual: T, thorough: T) -> T {
    match std::env::var_os(THOROUGH) {
        None => usual,
        Some(_) => thorough,
    }
}

/// What kind of machine to make.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    /// About how many states it has.
    pub states: usize,
    /// Whether it has clocks, cooldowns and durations.
    pub time: bool,
    /// Whether numbers are computed and stored, and not only compared with small constants.
    pub arithmetic: bool,
    /// Whether it has queries and `pub var`s, and compares Rust values.
    pub queries: bool,
    /// Whether it may have sequences, reusable states, decisions, pauses and layers.
    pub sugar: bool,
}

/// The parts of [`Shape::sugar`] that one machine has. Each is left out of some machines, since
/// one construct can hide the faults of another, or keep a machine off the fast paths.
#[derive(Clone, Copy, Default)]
struct Sugar {
    /// `do`, `on done`, `fn` and a block's `let`.
    sequences: bool,
    /// Abstract states, and the declarations of a state.
    reuse: bool,
    /// Guards and blocks on arms, `best`, `default on`, `if` as a value, `round` and `random`.
    decisions: bool,
    /// `pause while`, `clear`, `remaining`, `elapsed(State)` and layers.
    clocks: bool,
}

impl Sugar {
    fn draw(rng: &mut Rng) -> Self {
        let [sequences, reuse, decisions, clocks] = [(); 4].map(|()| rng.u8(..5) < 3);
        Self {
            sequences,
            reuse,
            decisions,
            clocks,
        }
    }
}

impl Shape {
    /// Every construct of a machine that asks nothing.
    pub const FULL: Shape = Shape {
        states: 8,
        time: true,
        arithmetic: true,
        queries: false,
        sugar: true,
    };
    /// Every construct of the language.
    pub const ASKING: Shape = Shape {
        queries: true,
        ..Shape::FULL
    };
    /// Few enough situations to search them all.
    pub const SMALL: Shape = Shape {
        states: 5,
        time: false,
        arithmetic: false,
        queries: false,
        sugar: true,
    };
}

/// Which rules a machine with [`Shape::time`] has.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mix {
    /// Some of every kind.
    Even,
    /// Every kind, but most are `after` and `every`.
    MostlyTimed,
    /// Nothing that the frame rate may change: no polled rule, `update`, latch, pause or `dt`, no
    /// guard on a timed rule, and no wait under 50 ms.
    OnlyTimed,
}

/// A machine, and the abstract machine and states that it may extend.
#[derive(Clone, Debug)]
pub struct RandomMachine {
    /// `M` and the seed.
    pub name: String,
    /// The text of its base and of the abstract states outside it, or nothing.
    pub base: String,
    /// Its own text.
    pub own: String,
    interface: exprs::Interface,
}

impl RandomMachine {
    /// The machine for a seed.
    pub fn new(seed: u64, shape: Shape) -> Self {
        Self::mixed(seed, shape, Mix::Even)
    }

    /// As [`new`](Self::new), but two machines in five have mostly timed rules.
    pub fn often_timed(seed: u64, shape: Shape) -> Self {
        let is_timed = shape.time && seed % 5 >= 3;
        Self::mixed(
            seed,
            shape,
            if is_timed {
                Mix::MostlyTimed
            } else {
                Mix::Even
            },
        )
    }

    /// The machine for a seed, with this mix of rules.
    pub fn mixed(seed: u64, shape: Shape, mix: Mix) -> Self {
        machine::generate(format!("M{seed}"), Rng::with_seed(seed), shape, mix)
    }

    /// Everything as one file.
    pub fn text(&self) -> String {
        format!("{}{}", self.base, self.own)
    }

    /// A script of about this many steps, with no `expect`.
    pub fn script(&self, seed: u64, steps: usize) -> String {
        script::generate(&self.interface, &mut Rng::with_seed(seed), steps)
    }
}

/// One of several things, evenly.
fn one_of<T: Clone>(rng: &mut Rng, things: &[T]) -> T {
    things[rng.usize(..things.len())].clone()
}

/// True once in so many times.
fn one_in(rng: &mut Rng, times: u8) -> bool {
    rng.u8(..times) == 0
}

/// `head { members }`, as lines.
fn braced(head: &str, members: Vec<String>) -> Vec<String> {
    let indented = members.into_iter().map(|line| format!("    {line}"));
    [format!("{head} {{")]
        .into_iter()
        .chain(indented)
        .chain(["}".to_owned()])
        .collect()
}
