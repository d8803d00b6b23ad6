//! Text to a tree, with spans, comments and recovery.

pub mod tree;
