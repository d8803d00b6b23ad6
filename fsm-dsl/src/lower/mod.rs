//! A machine to a step program.
