//! The `fsm!` macro.
