//! Machines with awkward names, which the build script writes. To compile is to pass.

#![deny(warnings)]
#![allow(
    clippy::all,
    reason = "it has opinions on names, and these are bad on purpose"
)]

include!(concat!(env!("OUT_DIR"), "/machines.rs"));
