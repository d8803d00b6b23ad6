//! Prints a machine as Rust or as a diagram.

pub mod rust;
