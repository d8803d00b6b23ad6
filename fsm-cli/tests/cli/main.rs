//! The `fsm` binary, from end to end.

mod check;
mod dot;
mod dot_properties;
mod expand;
mod fmt;
mod fmt_properties;
mod gallery;
mod graphviz;
mod lsp;
mod manual;
mod run;
mod sandbox;
mod studio;
mod surroundings;
mod test;
