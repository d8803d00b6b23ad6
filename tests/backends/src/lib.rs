//! Machines compiled by `fsm!`, each beside its step program, for tests that compare the two.

#[macro_use]
mod subject;
#[macro_use]
mod asker;
mod case;
mod world;

pub use asker::Asker;
pub use case::{Case, Input, Step, Steps, getters};
pub use subject::{Native, Output, Plain, Subject};
pub use world::World;

/// Something to do with each compiled machine.
pub trait Visitor {
    /// Does it with `M`, which was compiled from the same text as `case`.
    fn visit<M: Subject>(&mut self, case: &Case);
}

/// Something to do with each machine that is compiled without features.
pub trait PlainVisitor {
    /// As [`Visitor::visit`].
    fn visit<M: Plain>(&mut self, case: &Case);
}

/// Something to do with each compiled machine that has queries.
pub trait AskerVisitor {
    /// As [`Visitor::visit`].
    fn visit<M: Asker>(&mut self, case: &Case);
}

/// Seeded random machines with queries.
pub mod asking {
    include!(concat!(env!("OUT_DIR"), "/asking.rs"));
}

/// Seeded random machines.
pub mod random {
    include!(concat!(env!("OUT_DIR"), "/random.rs"));
}

/// Random machines in which several `after`s share a clock, compiled without features. With
/// `serde`, which is on here, `fsm!` gives each its own.
pub mod shared_clocks {
    include!(concat!(env!("OUT_DIR"), "/shared_clocks.rs"));
}

/// The machines in `scenarios/`.
#[allow(
    deprecated,
    reason = "each shows one sentence of the manual, not a sound design"
)]
pub mod scenarios {
    include!(concat!(env!("OUT_DIR"), "/scenarios.rs"));
}
