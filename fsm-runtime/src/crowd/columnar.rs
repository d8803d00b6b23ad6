use core::time::Duration;

use super::Crowd;
use crate::Machine;

/// How many machines a block holds.
pub const LANES: usize = 256;

/// A [`Machine`] that a [`Crowd`] can hold and step. `fsm!` implements it.
pub trait Columnar: Machine + Stored<Row = <Self as Machine>::Inputs> {
    #[doc(hidden)]
    fn tick_crowd(
        crowd: &mut Crowd<Self>,
        dt: Duration,
        columns: Self::Columns<'_>,
        act: impl FnMut(usize, Self::Action),
    );
}

/// A machine, with queries or without, that can be kept in columns. `fsm!` implements it; only
/// `Columns` is for games to use.
pub trait Stored: Copy {
    /// Its `Inputs`.
    #[doc(hidden)]
    type Row: Copy;
    /// A slice for each input.
    type Columns<'a>: Copy;
    /// An array of [`LANES`] for each field.
    #[doc(hidden)]
    type Block: Copy;
    /// What a tick works in.
    #[doc(hidden)]
    type Scratch: Default + Send + Sync;

    #[doc(hidden)]
    fn block_of(machine: Self) -> Self::Block;
    #[doc(hidden)]
    fn load(block: &Self::Block, lane: usize) -> Self;
    /// Stores the fields that have a bit in `fields`, the first lowest, and any beyond the 64th.
    #[doc(hidden)]
    fn store(self, block: &mut Self::Block, lane: usize, fields: u64);

    #[doc(hidden)]
    fn lengths(columns: &Self::Columns<'_>) -> impl IntoIterator<Item = usize>;
    /// Exactly `len` rows, so that reading them needs no further bounds checks.
    #[doc(hidden)]
    fn window<'a>(columns: &Self::Columns<'a>, first: usize, len: usize) -> Self::Columns<'a>;
    #[doc(hidden)]
    fn inputs_at(columns: &Self::Columns<'_>, index: usize) -> Self::Row;
}

/// Defines `Crowd` and `Columns` in a machine's module, from its fields and inputs.
#[doc(hidden)]
#[macro_export]
macro_rules! crowd {
    ($kind:ident $machine:ident $fields:tt Inputs {} $($sensed:tt)*) => {
        $crate::crowd! { @choose $kind $machine [$($sensed)*] $fields [] {} }
    };
    ($kind:ident $machine:ident $fields:tt Inputs $inputs:tt $($sensed:tt)*) => {
        $crate::crowd! { @choose $kind $machine [$($sensed)*] $fields ['a] $inputs }
    };
    (@choose $kind:ident $machine:ident [] $($rest:tt)*) => {
        $crate::crowd! { @define $kind tick_crowd_in_turn ask_crowd_in_turn (), {} $machine $($rest)* }
    };
    (@choose $kind:ident $machine:ident [Sensed { $($field:ident: $ty:ty),* } $written:expr] $($rest:tt)*) => {
        $crate::crowd! {
            @define $kind tick_crowd_in_vectors ask_crowd_in_vectors $crate::fast::Scratch<Self>, {
                pub struct Sensed {
                    $($field: [$ty; $crate::fast::PLANE],)*
                }

                #[allow(clippy::derivable_impls)]
                impl Default for Sensed {
                    #[inline]
                    fn default() -> Self {
                        Self { $($field: [<$ty>::default(); $crate::fast::PLANE],)* }
                    }
                }

                impl $crate::fast::Sensing for super::$machine {
                    type Sensed = Sensed;
                    const WRITTEN: &'static [u64] = &$written;

                    #[inline(always)]
                    fn keep(&self, sensed: &mut Sensed, index: usize) {
                        $(sensed.$field[index] = self.$field;)*
                    }

                    #[inline(always)]
                    fn restore(&mut self, sensed: &Sensed, index: usize) {
                        $(self.$field = sensed.$field[index];)*
                    }
                }
            } $machine $($rest)*
        }
    };
    (
        @define $kind:ident $tick:ident $ask:ident $scratch:ty, { $($sensing:tt)* }
        $machine:ident { $($field:ident: $field_type:ty),* }
        [$($life:lifetime)?] { $($input:ident: $input_type:ty),* }
    ) => {
        pub use self::crowd::Columns;

        $crate::crowd! { @$kind $machine $tick $ask }

        #[allow(unused_assignments, unused_variables, clippy::inline_always, clippy::precedence)]
        mod crowd {
            #[allow(unused_imports)]
            use ::core::time::Duration;
            use $crate::fast::LANES;

            /// The inputs of a whole crowd: a slice for each, with a value for every machine.
            #[derive(Clone, Copy, Debug, PartialEq)]
            pub struct Columns<$($life)?> {
                $(
                    #[doc = ::core::concat!("Each machine's `", ::core::stringify!($input), "`.")]
                    pub $input: &'a [$input_type],
                )*
            }

            #[derive(Clone, Copy)]
            #[repr(align(64))]
            pub struct Block {
                $($field: [$field_type; LANES],)*
            }

            $($sensing)*

            impl $crate::Stored for super::$machine {
                type Row = super::Inputs;
                type Columns<'a> = Columns<$($life)?>;
                type Block = Block;
                type Scratch = $scratch;

                fn block_of(machine: Self) -> Block {
                    Block { $($field: [machine.$field; LANES],)* }
                }

                #[inline(always)]
                fn load(block: &Block, lane: usize) -> Self {
                    Self { $($field: block.$field[lane],)* }
                }

                #[inline(always)]
                fn store(self, block: &mut Block, lane: usize, mut fields: u64) {
                    $(
                        if fields & 1 == 1 {
                            block.$field[lane] = self.$field;
                        }
                        fields = fields >> 1 | 1 << 63;
                    )*
                }

                #[inline(always)]
                fn lengths(columns: &Self::Columns<'_>) -> impl IntoIterator<Item = usize> {
                    [$(columns.$input.len()),*]
                }

                #[inline(always)]
                fn window<'a>(columns: &Self::Columns<'a>, first: usize, len: usize) -> Self::Columns<'a> {
                    Columns { $($input: &columns.$input[first..][..len],)* }
                }

                #[inline(always)]
                fn inputs_at(columns: &Self::Columns<'_>, index: usize) -> super::Inputs {
                    super::Inputs { $($input: columns.$input[index],)* }
                }
            }
        }
    };
    (@acting $machine:ident $tick:ident $ask:ident) => {
        /// Many of these machines, stored in columns and ticked with vector instructions.
        pub type Crowd = $crate::Crowd<$machine>;

        impl $crate::Columnar for $machine {
            #[inline]
            fn tick_crowd(
                crowd: &mut Crowd,
                dt: ::core::time::Duration,
                columns: Self::Columns<'_>,
                act: impl ::core::ops::FnMut(usize, Action),
            ) {
                $crate::fast::$tick(crowd, dt, columns, act);
            }
        }
    };
    (@asking $machine:ident $tick:ident $ask:ident) => {
        /// Many of these machines, stored in columns and ticked with vector instructions.
        pub type Crowd = $crate::AskingCrowd<$machine>;

        impl $crate::fast::Sifted for $machine {
            #[inline]
            fn tick_crowd(
                crowd: &mut $crate::Crowd<Self>,
                dt: ::core::time::Duration,
                columns: Self::Columns<'_>,
                tick: impl ::core::ops::FnMut(usize, &mut Self, &Inputs),
            ) {
                $crate::fast::$ask(crowd, dt, columns, tick);
            }
        }
    };
}
