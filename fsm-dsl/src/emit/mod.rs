//! Prints a machine as Rust or as a diagram.

#[cfg(feature = "tools")]
pub mod diagram;
#[cfg(feature = "tools")]
pub mod dot;
#[cfg(feature = "tools")]
pub mod mermaid;
pub mod rust;
