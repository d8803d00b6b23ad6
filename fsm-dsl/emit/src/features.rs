//! What a game has asked to be printed.

use std::path::PathBuf;

/// The features of `fsm-runtime` that are on.
#[derive(Clone, Debug, Default)]
pub struct Features {
    /// `crowd`.
    pub crowd: bool,
    /// `trace`, which `live` turns on too.
    pub trace: bool,
    /// `serde`.
    pub serde: bool,
    /// `live`.
    pub live: Option<Whereabouts>,
    /// Whether the macro of an engine's crate is called in each module.
    pub engine: bool,
}

impl Features {
    /// Every feature, for files that are read from the working directory.
    pub fn all() -> Self {
        Self {
            crowd: true,
            trace: true,
            serde: true,
            live: Some(Whereabouts::default()),
            engine: false,
        }
    }
}

/// Where a running game finds the files again.
#[derive(Clone, Debug, Default)]
pub struct Whereabouts {
    /// The folder that their paths start from. With none, the game looks for it.
    pub folder: Option<PathBuf>,
    /// The path that the root was read by, if it is text inside `fsm!`.
    pub inline: Option<PathBuf>,
}
