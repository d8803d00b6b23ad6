//! A machine's state by names, which is how it passes from one version of its text to another.
//! Saves and reloads both go through here.

mod alignment;
mod capture;
mod change;
mod entry;
mod mismatch;
pub(crate) mod names;
mod restore;
pub(crate) mod rules;
mod sequences;
mod vars;

pub(crate) use capture::capture;
pub use change::{Change, Item};
pub(crate) use entry::{Entry, field, kind};
pub use mismatch::Mismatch;
pub(crate) use restore::restore;
