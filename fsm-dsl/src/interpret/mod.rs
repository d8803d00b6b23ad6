//! Runs step programs and scripts.
