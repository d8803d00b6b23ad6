//! Imports, inheritance, names and types: a tree to a checked machine.
