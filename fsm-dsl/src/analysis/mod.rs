//! The build-time checks.
