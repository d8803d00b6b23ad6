//! The runtime's descriptions of a machine, as constants.

use fsm_layout::{
    Arm, Flag, Key, Layout, Node, Place, Ports, Progress, Renamed, Rule, Sequence, Table, Text,
    TimedRule, Timer, Type, Var, VarRole,
};

use super::super::literal::{list, unsigned};

/// A value that can be written as a constant, where `layout` and `Borrowed` are in scope.
pub(super) trait Constant {
    fn rust(&self) -> String;
}

macro_rules! as_debug {
    ($($ty:ty),+) => {$(
        impl Constant for $ty {
            fn rust(&self) -> String {
                format!("{self:?}")
            }
        }
    )+};
}

as_debug!(bool, usize, String, Option<usize>, Option<i32>);

macro_rules! by_fields {
    ($($ty:ident { $($field:ident),+ })+) => {$(
        impl Constant for $ty<String> {
            fn rust(&self) -> String {
                let Self { $($field),+ } = self;
                let fields = [$([stringify!($field), ": ", &$field.rust()].concat()),+];
                format!("layout::{} {{ {} }}", stringify!($ty), list(fields))
            }
        }
    )+};
}

by_fields! {
    Layout {
        name, files, nodes, regions, rules, arms, sequences, timed_rules, memories, timers, cells,
        flags, bits, latches, vars, public_vars, needs_answer, former_names, uses_chance, foreign
    }
    Ports { inputs, events, actions, queries, clips }
    Node { name, is_state, is_place, parent, initial, region }
    Rule { node, text, file, line }
    Arm { text, file, line }
    Sequence { owner, steps, places }
    Place { node, at, clip, rounds, values }
    Var { owner, name, ty, role }
    TimedRule { owner, keyword, wait, condition, effect, subjects, usual_wait, source }
    Timer { key, owner, cell, is_clock, most }
    Flag { key, owner, bit }
}

impl Constant for u64 {
    fn rust(&self) -> String {
        unsigned(*self)
    }
}

macro_rules! by_variant {
    ($($ty:ident $(<$text:ty>)?),+) => {$(
        impl Constant for $ty $(<$text>)? {
            fn rust(&self) -> String {
                format!("layout::{}::{self:?}", stringify!($ty))
            }
        }
    )+};
}

by_variant!(Key<String>, Progress, Renamed<String>, VarRole<String>);

impl Constant for Type<String> {
    fn rust(&self) -> String {
        match self {
            Type::Enum(name, variants) => {
                format!("layout::Type::Enum({name:?}, {})", variants.rust())
            }
            _ => format!("layout::Type::{self:?}"),
        }
    }
}

impl<A: Constant, B: Constant> Constant for (A, B) {
    fn rust(&self) -> String {
        format!("({}, {})", self.0.rust(), self.1.rust())
    }
}

impl<T: Constant> Constant for [T] {
    fn rust(&self) -> String {
        format!("[{}]", list(self.iter().map(T::rust)))
    }
}

impl<T: Constant + Text> Constant for Table<T> {
    fn rust(&self) -> String {
        format!("Borrowed(&{})", self[..].rust())
    }
}
