use core::time::Duration;

use super::{Part, Plane};
use crate::Machine;

/// How many machines a block holds.
pub const LANES: usize = 256;

/// A [`Machine`] that a [`Crowd`](super::Crowd) can hold and step. `fsm!` implements it.
pub trait Columnar: Machine + Stored<Row = <Self as Machine>::Inputs> {
    #[doc(hidden)]
    fn tick_part(
        part: &mut Part<'_, Self>,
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
    /// An array of [`LANES`] for each *hot* field, which every tick reads. The *cold* ones of a
    /// machine lie together, so that a busy enemy misses the cache once and not for each.
    #[doc(hidden)]
    type Lanes;
    /// A plane for each region, and for each eight atoms. A machine without tables has none.
    #[doc(hidden)]
    type Planes: AsRef<[Plane]> + AsMut<[Plane]> + Send + Sync;
    #[doc(hidden)]
    const BLANK_PLANES: Self::Planes;
    /// For each shape, a bit for each field that it may change, the first lowest. The passing of
    /// time does not change a lazy timer.
    #[doc(hidden)]
    const WRITTEN: &'static [u128];
    /// Whether it has more fields than that has bits.
    #[doc(hidden)]
    const HAS_UNLISTED_FIELDS: bool;

    #[doc(hidden)]
    fn lanes_of(machine: Self) -> Self::Lanes;
    /// Takes `owed` off the lazy timers.
    #[doc(hidden)]
    fn load(lanes: &Self::Lanes, lane: usize, owed: u32) -> Self;
    /// Stores the fields that have a bit, and the unlisted. Adds `owed` to the lazy timers.
    #[doc(hidden)]
    fn store(self, lanes: &mut Self::Lanes, lane: usize, owed: u32, fields: u128);
    /// Becomes, without a branch, a copy of itself for which `dt` has passed.
    #[doc(hidden)]
    fn set_if(&mut self, condition: bool, later: Self, dt: u64);

    #[doc(hidden)]
    fn lengths(columns: &Self::Columns<'_>) -> impl IntoIterator<Item = usize>;
    /// Cuts the columns that are not of one value.
    #[doc(hidden)]
    fn cut<'a>(columns: &Self::Columns<'a>, first: usize, len: usize) -> Self::Columns<'a>;
    /// A row of such columns.
    #[doc(hidden)]
    fn inputs_of(columns: &Self::Columns<'_>, index: usize) -> Self::Row;
    /// Repeats each lone value for a chunk of this length.
    #[doc(hidden)]
    fn spread(columns: Self::Columns<'_>, len: usize, work: impl FnOnce(Self::Columns<'_>));
    /// A [`window`](Self::window) on columns that have been spread.
    #[doc(hidden)]
    fn chunk<'a>(columns: &Self::Columns<'a>, first: usize, len: usize) -> Self::Columns<'a>;
    /// Exactly `len` rows, so that reading them needs no further bounds checks.
    #[doc(hidden)]
    fn window<'a>(columns: &Self::Columns<'a>, first: usize, len: usize) -> Self::Columns<'a>;
    #[doc(hidden)]
    fn inputs_at(columns: &Self::Columns<'_>, index: usize) -> Self::Row;
}

/// Whether the next field of a set is in it. Those beyond its bits all are.
#[inline(always)]
pub const fn take_bit(fields: &mut u128) -> bool {
    let is_set = *fields & 1 == 1;
    *fields = *fields >> 1 | 1 << 127;
    is_set
}

/// Defines `Crowd` and `Columns` in a machine's module, from its fields and inputs.
#[doc(hidden)]
#[macro_export]
macro_rules! crowd {
    ($kind:ident $machine:ident hot $hot:tt cold $cold:tt Inputs {} $($rest:tt)*) => {
        $crate::crowd! { @define $kind $machine $hot $cold [] {} $($rest)* }
    };
    ($kind:ident $machine:ident hot $hot:tt cold $cold:tt Inputs $inputs:tt $($rest:tt)*) => {
        $crate::crowd! { @define $kind $machine $hot $cold ['a] $inputs $($rest)* }
    };
    (
        @define $kind:ident $machine:ident
        { $($hot:ident: $hot_mode:ident $hot_type:ty),* } { $($cold:ident: $cold_mode:ident $cold_type:ty),* }
        [$($life:lifetime)?] { $($input:ident: $input_type:ty),* }
        planes: $planes:literal, written: $written:expr
    ) => {
        pub use self::crowd::Columns;

        $crate::crowd! { @$kind $machine }

        #[allow(unused_assignments, unused_mut, unused_variables, clippy::inline_always, clippy::precedence)]
        mod crowd {
            #[allow(unused_imports)]
            use ::core::time::Duration;
            #[allow(unused_imports)]
            use $crate::fast::{CHUNK, LANES, Plane};

            /// The inputs of a whole crowd: a slice for each, with a value for every machine or one for all.
            #[derive(Clone, Copy, Debug, PartialEq)]
            pub struct Columns<$($life)?> {
                $(
                    #[doc = ::core::concat!("Each machine's `", ::core::stringify!($input), "`.")]
                    pub $input: &'a [$input_type],
                )*
            }

            #[repr(align(64))]
            pub struct Hot {
                $($hot: [$hot_type; LANES],)*
            }

            #[derive(Clone, Copy)]
            pub struct Cold {
                $($cold: $cold_type,)*
            }

            type Lanes = (Hot, [Cold; LANES]);

            impl $crate::Stored for super::$machine {
                type Row = super::Inputs;
                type Columns<'a> = Columns<$($life)?>;
                type Lanes = Lanes;
                type Planes = [Plane; $planes];
                const BLANK_PLANES: Self::Planes = [Plane::BLANK; $planes];
                const WRITTEN: &'static [u128] = &$written;
                const HAS_UNLISTED_FIELDS: bool = [$(::core::stringify!($hot),)* $(::core::stringify!($cold),)*].len() > 128;

                fn lanes_of(machine: Self) -> Lanes {
                    (Hot { $($hot: [machine.$hot; LANES],)* }, [Cold { $($cold: machine.$cold,)* }; LANES])
                }

                #[inline(always)]
                fn load(lanes: &Lanes, lane: usize, owed: u32) -> Self {
                    Self {
                        $($hot: $crate::crowd!(@load $hot_mode lanes.0.$hot[lane], owed),)*
                        $($cold: $crate::crowd!(@load $cold_mode lanes.1[lane].$cold, owed),)*
                    }
                }

                #[inline(always)]
                fn store(self, lanes: &mut Lanes, lane: usize, owed: u32, mut fields: u128) {
                    let is_unknown = fields == u128::MAX;
                    $(if $crate::fast::take_bit(&mut fields) {
                        $crate::crowd!(@store $hot_mode lanes.0.$hot[lane], self.$hot, owed, is_unknown);
                    })*
                    $(if $crate::fast::take_bit(&mut fields) {
                        $crate::crowd!(@store $cold_mode lanes.1[lane].$cold, self.$cold, owed, is_unknown);
                    })*
                }

                #[inline(always)]
                fn set_if(&mut self, condition: bool, later: Self, dt: u64) {
                    let dt = $crate::fast::select(condition, $crate::Timer::armed(dt), $crate::Timer::ZERO).left();
                    $($crate::crowd!(@set_if $hot_mode condition, self.$hot, later.$hot, dt);)*
                    $($crate::crowd!(@set_if $cold_mode condition, self.$cold, later.$cold, dt);)*
                }

                #[inline(always)]
                fn lengths(columns: &Self::Columns<'_>) -> impl IntoIterator<Item = usize> {
                    [$(columns.$input.len()),*]
                }

                #[inline(always)]
                fn cut<'a>(columns: &Self::Columns<'a>, first: usize, len: usize) -> Self::Columns<'a> {
                    Columns { $($input: match columns.$input {
                        lone @ [_] => lone,
                        column => &column[first..][..len],
                    },)* }
                }

                #[inline(always)]
                fn inputs_of(columns: &Self::Columns<'_>, index: usize) -> super::Inputs {
                    super::Inputs { $($input: columns.$input[index.min(columns.$input.len() - 1)],)* }
                }

                #[inline(always)]
                fn spread(columns: Self::Columns<'_>, len: usize, work: impl FnOnce(Self::Columns<'_>)) {
                    let mut spread = columns;
                    $(
                        let (few, many);
                        if let [lone] = *columns.$input {
                            spread.$input = if len <= LANES {
                                few = [lone; LANES];
                                &few
                            } else {
                                many = [lone; CHUNK];
                                &many
                            };
                        }
                    )*
                    work(spread);
                }

                #[inline(always)]
                fn chunk<'a>(columns: &Self::Columns<'a>, first: usize, len: usize) -> Self::Columns<'a> {
                    Columns { $($input: match columns.$input {
                        column if column.len() <= CHUNK => &column[..len],
                        column => &column[first..][..len],
                    },)* }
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
    (@load plain $value:expr, $owed:expr) => { $value };
    (@load lazy $timer:expr, $owed:expr) => { $timer.after($owed.into()) };
    (@store plain $place:expr, $value:expr, $owed:expr, $is_unknown:expr) => { $place = $value };
    // By the test, the compiler drops the timers that a step leaves alone, as it does other fields.
    (@store lazy $place:expr, $timer:expr, $owed:expr, $is_unknown:expr) => {
        let is_changed = !$is_unknown || $place.after($owed.into()) != $timer;
        $crate::fast::set_if(is_changed, &mut $place, $timer.before($owed));
    };
    (@set_if plain $condition:expr, $place:expr, $later:expr, $dt:expr) => {
        $crate::fast::set_if($condition, &mut $place, $later)
    };
    (@set_if lazy $condition:expr, $timer:expr, $later:expr, $dt:expr) => { $timer.advance($dt) };
    (@acting $machine:ident) => {
        /// Many of these machines, stored in columns and ticked with vector instructions.
        pub type Crowd = $crate::Crowd<$machine>;

        impl $crate::Columnar for $machine {
            #[inline]
            #[track_caller]
            fn tick_part(
                part: &mut $crate::Part<'_, Self>,
                dt: ::core::time::Duration,
                columns: Self::Columns<'_>,
                mut act: impl ::core::ops::FnMut(usize, Action),
            ) {
                $crate::fast::tick_part_at($crate::fast::Level::new, part, dt, columns, &mut act);
            }
        }
    };
    (@asking $machine:ident) => {
        /// Many of these machines, stored in columns and ticked with vector instructions.
        pub type Crowd = $crate::AskingCrowd<$machine>;
    };
}
