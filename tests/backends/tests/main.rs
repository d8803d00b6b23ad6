//! Generated code, the interpreter and the manual, held against one another.

mod asking;
mod chance;
mod compiled;
mod constructs;
mod coroutine;
mod features;
mod frame_rate;
mod given;
mod hordes;
mod literal;
mod lowered;
mod squad;
mod transcripts;
