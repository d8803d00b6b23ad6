//! Game enemies as `.fsm` state machines, checked at build time and compiled to `enum` and `match`.
//!
//! This is the one crate that a game depends on. [`fsm!`] compiles the machines, and [`Machine`]
//! lets one system drive any of them. By default it needs neither `std` nor an allocator.
//!
//! | Feature | Adds | Needs |
//! |---|---|---|
//! | `crowd` | `Crowd`, which stores many machines in columns | `std` |
//! | `trace` | The module `trace`: each move with its rule, and recordings | An allocator |
//! | `tracing` | `trace::log`, for the `tracing` crate | An allocator |
//! | `serde` | The module `save`, and `Serialize` and `Deserialize` for every machine | An allocator |
//! | `live` | `Live` and the module `live`: hot reload and mods | `std` |
//! | `studio` | `Offered` and the module `studio`: shows the game's enemies in `fsm studio` | `live` |

#![no_std]
#![deny(missing_docs)]

#[cfg(any(feature = "crowd", feature = "serde", feature = "trace"))]
extern crate alloc;
#[cfg(feature = "live")]
extern crate std;

mod asking;
#[cfg(feature = "crowd")]
mod crowd;
#[doc(hidden)]
pub mod fast;
mod features;
#[cfg(feature = "live")]
pub mod live;
mod machine;
#[cfg(any(feature = "serde", feature = "trace"))]
#[doc(hidden)]
pub mod reflect;
#[cfg(feature = "serde")]
pub mod save;
#[cfg(any(feature = "serde", feature = "live"))]
mod snapshot;
#[cfg(feature = "studio")]
pub mod studio;
#[cfg(feature = "trace")]
pub mod trace;

pub use asking::{Asking, AskingAll, At};
#[cfg(feature = "crowd")]
pub use crowd::{AskingCrowd, AskingPart, Columnar, Crowd, Part, Stored};
#[doc(hidden)]
pub use fast::Wake;
#[doc(hidden)]
pub use fsm_core::{Answers, millis, remember, secs};
pub use fsm_core::{Chance, FixedAgenda as Agenda, Moment, Queue, Timer, WideTimer, arith};
#[doc(hidden)]
pub use fsm_runtime_macro::expand as __expand;
#[cfg(feature = "live")]
pub use live::Live;
pub use machine::{Machine, Seeded};
#[cfg(feature = "studio")]
pub use studio::Offered;

/// Compiles `.fsm` files, or text written in place, to Rust.
///
/// Each machine `Door` becomes `pub mod door`, which holds its `Inputs`, `Event`, `Action` and
/// `State`, and `pub use door::Door`. Each `test` becomes a `#[test]`.
///
/// ```
/// use std::time::Duration;
///
/// fsm_runtime::fsm! {
///     machine Door {
///         input near: bool
///         action creak()
///
///         state Shut { when near -> Open { creak() } }
///         state Open { after 2s if !near -> Shut }
///     }
/// }
///
/// let mut door = Door::new();
/// let mut heard = Vec::new();
/// let inputs = door::Inputs { near: true };
/// door.tick(Duration::from_millis(16), &inputs, |action| heard.push(action));
/// assert_eq!(door.state(), door::State::Open);
/// assert_eq!(heard, [door::Action::Creak]);
/// ```
///
/// Files are named by paths from the crate's `Cargo.toml`, and editing one, or one that it
/// imports, rebuilds the crate. Attributes before them go on the machine types:
/// `fsm!(#[derive(Component)] "enemies/grunt.fsm", "enemies/dragon.fsm")`.
#[macro_export]
macro_rules! fsm {
    // `$crate` finds this crate under whatever name the game has given it.
    ($($arguments:tt)*) => { $crate::__with_crowd! { $crate [] ($($arguments)*) } };
}

/// [`fsm!`] for an engine's crate. The macro whose path is in the braces is called in each module.
#[doc(hidden)]
#[macro_export]
macro_rules! fsm_for_engine {
    ($engine:tt $($arguments:tt)*) => { $crate::__with_crowd! { $crate [$engine] ($($arguments)*) } };
}

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
