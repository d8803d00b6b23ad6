//! The design checks, held against examples, random runs and a search of every situation.

mod bosses;
mod claims;
mod cycles;
mod examples;
mod exhaustive;
mod graph;
mod queries;
mod reach;
mod sequences;
mod soundness;
mod support;
mod thresholds;
mod time;
mod whole;
