//! Prints a machine as Rust or as a diagram.

#[cfg(feature = "tools")]
pub mod diagram;
#[cfg(feature = "tools")]
pub mod dot;
mod interface;
mod layout;
#[cfg(feature = "tools")]
pub mod mermaid;
pub mod rust;

pub use interface::Interface;
pub use layout::Describer;
