use core::time::Duration;

use super::Crowd;
use crate::Machine;

/// How many machines a block holds.
pub const LANES: usize = 64;

/// A machine that a [`Crowd`] can hold. `fsm!` implements it; only `Columns` is for games to use.
pub trait Columnar: Machine + Copy {
    /// A slice for each input.
    type Columns<'a>: Copy;
    /// An array of [`LANES`] for each field.
    #[doc(hidden)]
    type Block: Copy;

    #[doc(hidden)]
    fn block_of(machine: Self) -> Self::Block;
    #[doc(hidden)]
    fn load(block: &Self::Block, lane: usize) -> Self;
    #[doc(hidden)]
    fn store(self, block: &mut Self::Block, lane: usize);

    #[doc(hidden)]
    fn lengths(columns: &Self::Columns<'_>) -> impl IntoIterator<Item = usize>;
    /// Exactly `len` rows, so that reading them needs no further bounds checks.
    #[doc(hidden)]
    fn window<'a>(columns: &Self::Columns<'a>, first: usize, len: usize) -> Self::Columns<'a>;
    #[doc(hidden)]
    fn inputs(columns: &Self::Columns<'_>, index: usize) -> Self::Inputs;

    #[doc(hidden)]
    fn tick_crowd(
        crowd: &mut Crowd<Self>,
        dt: Duration,
        columns: Self::Columns<'_>,
        act: impl FnMut(usize, Self::Action),
    );
}

/// Defines `Crowd` and `Columns` in a machine's module, from its fields and inputs.
#[doc(hidden)]
#[macro_export]
macro_rules! crowd {
    ($tick:ident $machine:ident $fields:tt Inputs {}) => {
        $crate::crowd! { @define $tick $machine $fields [] {} }
    };
    ($tick:ident $machine:ident $fields:tt Inputs $inputs:tt) => {
        $crate::crowd! { @define $tick $machine $fields ['a] $inputs }
    };
    (
        @define $tick:ident $machine:ident { $($field:ident: $field_type:ty),* }
        [$($life:lifetime)?] { $($input:ident: $input_type:ty),* }
    ) => {
        pub use self::crowd::Columns;

        /// Many of these machines, stored in columns and ticked with vector instructions.
        pub type Crowd = $crate::Crowd<$machine>;

        #[allow(unused_variables, clippy::inline_always)]
        mod crowd {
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

            impl $crate::Columnar for super::$machine {
                type Columns<'a> = Columns<$($life)?>;
                type Block = Block;

                fn block_of(machine: Self) -> Block {
                    Block { $($field: [machine.$field; LANES],)* }
                }

                #[inline(always)]
                fn load(block: &Block, lane: usize) -> Self {
                    Self { $($field: block.$field[lane],)* }
                }

                #[inline(always)]
                fn store(self, block: &mut Block, lane: usize) {
                    $(block.$field[lane] = self.$field;)*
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
                fn inputs(columns: &Self::Columns<'_>, index: usize) -> super::Inputs {
                    super::Inputs { $($input: columns.$input[index],)* }
                }

                #[inline]
                fn tick_crowd(
                    crowd: &mut super::Crowd,
                    dt: Duration,
                    columns: Self::Columns<'_>,
                    act: impl FnMut(usize, super::Action),
                ) {
                    $crate::fast::$tick(crowd, dt, columns, act);
                }
            }
        }
    };
}
