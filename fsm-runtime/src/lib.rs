//! The one crate that a game depends on.

#![no_std]
#![warn(missing_docs)]
