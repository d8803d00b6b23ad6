//! Game enemies as `.fsm` state machines, for Bevy.
//!
//! [`fsm!`] compiles the machines, an [`FsmPlugin`] runs those of one type, and a [`Brain`] puts
//! one on an entity. The game writes its `Inputs`, sends it a [`Tell`] and hears its [`Act`]s.
//!
//! | Feature | Adds |
//! |---|---|
//! | `animation` (default) | `Animated`, which plays clips on an `AnimationPlayer` |
//! | `dev` | Hot reload and `fsm studio`, with no change to the game's code |

#[cfg(feature = "animation")]
mod animation;
mod brain;
mod clips;
#[cfg(feature = "dev")]
mod dev;
mod entities;
mod events;
mod horde;
mod machine;
mod macros;
mod markers;
mod plugin;
mod reflect;
mod studio;
mod think;

#[cfg(feature = "animation")]
pub use animation::Animated;
pub use brain::Brain;
pub use clips::ClipLengths;
pub use events::{Act, Tell};
pub use fsm_runtime as runtime;
pub use machine::{Answered, Fsm};
pub use plugin::{FsmPlugin, FsmSystems};
pub use studio::Studio;

/// What most games need.
pub mod prelude {
    #[cfg(feature = "animation")]
    pub use crate::Animated;
    pub use crate::{Act, Brain, ClipLengths, FsmPlugin, FsmSystems, Tell, fsm};
}

/// What generated code names.
#[doc(hidden)]
pub mod __private {
    pub use {bevy_ecs, bevy_reflect};

    pub use crate::entities::map_entities;
    pub use crate::horde::{Batch, tick_in_parallel, tick_in_turn};
    pub use crate::machine::{Asker, ClipInfo, Mind, NoClip, Step, getters, into_mind, is_same};
}

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

#[cfg(doctest)]
#[doc = include_str!("../../docs/bevy.md")]
struct Manual;
