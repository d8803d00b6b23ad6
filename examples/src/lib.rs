//! The reference enemies.
