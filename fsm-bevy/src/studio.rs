//! Where the studio is.

use bevy_ecs::prelude::*;

/// Where the feature `dev` looks for `fsm studio`. Insert it before the app runs.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Studio {
    /// On its usual port of 127.0.0.1.
    #[default]
    AtUsualPort,
    /// On the port of `fsm studio --port`.
    AtPort(u16),
    /// Nowhere.
    Off,
}
