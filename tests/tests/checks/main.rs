//! The design checks, held against examples, random runs and a search of every situation.

mod examples;
mod support;
