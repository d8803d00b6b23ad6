//! One interface to the generated machines, whether or not they have queries.

use std::ops::Range;
use std::time::Duration;

use fastrand::Rng;

use crate::tally::Coded;

/// A generated machine's own steps. [`driven!`] implements it.
pub trait Driven: Copy + 'static {
    type Inputs: Copy;
    type Event: Copy;
    type Action: Coded;
    /// `()` for a machine without queries.
    type Answers: Answering;
    type Crowd: FromIterator<Self> + Sync;
    /// A `Vec` for each input, or one value if the horde shares it.
    type Store: Sync;

    fn store_inputs(inputs: &[Self::Inputs]) -> Self::Store;
    /// Looks at every value once.
    fn read_structs(inputs: &[Self::Inputs]) -> u32;
    fn read_columns(store: &Self::Store, rows: Range<usize>) -> u32;

    fn start(&mut self, inputs: &Self::Inputs, answers: &Self::Answers);
    fn tick(
        &mut self,
        dt: Duration,
        inputs: &Self::Inputs,
        answers: &Self::Answers,
        act: impl FnMut(Self::Action),
    ) -> bool;
    fn send(
        &mut self,
        event: Self::Event,
        inputs: &Self::Inputs,
        answers: &Self::Answers,
        act: impl FnMut(Self::Action),
    );
    fn tick_all(
        machines: &mut [Self],
        dt: Duration,
        inputs: &[Self::Inputs],
        answers: &[Self::Answers],
        act: impl FnMut(usize, Self::Action),
    );
    fn tick_crowd(
        crowd: &mut Self::Crowd,
        dt: Duration,
        columns: (&Self::Store, Range<usize>),
        answers: &[Self::Answers],
        act: impl FnMut(usize, Self::Action),
    );
    /// Ticks a crowd's two parts at once, each with its own tally. Gives their sum.
    #[cfg(feature = "threads")]
    fn tick_in_two(
        crowd: &mut Self::Crowd,
        dt: Duration,
        columns: (&Self::Store, Range<usize>),
        answers: &[Self::Answers],
    ) -> u64;
    fn send_in_crowd(
        crowd: &mut Self::Crowd,
        sent: (usize, Self::Event),
        inputs: &Self::Inputs,
        answers: &[Self::Answers],
        act: impl FnMut(usize, Self::Action),
    );
    fn get(crowd: &Self::Crowd, enemy: usize) -> Self;
}

/// What one enemy's queries are told in one frame. Like inputs, it is drawn before the clock starts.
pub trait Answering: Copy + Sync {
    /// Those under which a new enemy settles and stays.
    const RESTING: Self;
    fn draw(rng: &mut Rng) -> Self;
}

impl Answering for () {
    const RESTING: Self = ();
    fn draw(_: &mut Rng) {}
}

/// The game of a machine with queries. [`answered!`] gives it the machine's traits.
pub struct Oracle<'a, A: ?Sized, F> {
    pub answers: &'a A,
    pub act: F,
}

/// Answers a module's queries with the methods of the same names that `$answers` has.
macro_rules! answered {
    ($module:ident by $answers:ty { $($query:ident($($arg:ident: $ty:ty),*) -> $answer:ty),+ $(,)? }) => {
        impl<F: FnMut(Action)> $module::Game for $crate::driven::Oracle<'_, $answers, F> {
            #[inline]
            fn act(&mut self, action: Action) {
                (self.act)(action);
            }

            $(#[inline]
            fn $query(&mut self $(, $arg: $ty)*) -> $answer {
                self.answers.$query($($arg),*)
            })+
        }

        impl<F: FnMut(usize, Action)> $module::IndexedGame for $crate::driven::Oracle<'_, [$answers], F> {
            #[inline]
            fn act(&mut self, enemy: usize, action: Action) {
                (self.act)(enemy, action);
            }

            $(#[inline]
            fn $query(&mut self, enemy: usize $(, $arg: $ty)*) -> $answer {
                self.answers[enemy].$query($($arg),*)
            })+
        }
    };
}
pub(crate) use answered;

/// Implements [`Driven`] for a generated machine, given its module, each enemy's own inputs, any that
/// a horde shares, and any answers.
macro_rules! driven {
    (@answers) => { () };
    (@answers $answers:ty) => { $answers };
    (@game $answers:ident $act:ident) => {{ let _ = $answers; $act }};
    (@game $answers:ident $act:ident $_:ty) => {
        &mut $crate::driven::Oracle { answers: $answers, act: $act }
    };
    (@game_of $enemy:ident $answers:ident $act:ident) => {{
        let (_, mut act) = ($answers, $act);
        move |action| act($enemy, action)
    }};
    (@game_of $_:ident $($asking:tt)+) => { driven!(@game $($asking)+) };
    (
        $module:ident::$machine:ident { $($input:ident: $ty:ty),* $(,)? }
        $(shares { $($shared:ident: $shared_ty:ty),+ $(,)? })?
        $(asks $asks:ty)?
    ) => {
        const _: () = {
            use std::ops::Range;
            use std::time::Duration;

            use $crate::driven::{Driven, driven};
            use $crate::reading::read;

            $crate::sharing::sharing!($machine { $($input: $ty),* } { $($($shared)+)? });

            pub struct Store { $($input: Vec<$ty>,)* $($($shared: [$shared_ty; 1],)+)? }

            impl Store {
                #[inline]
                #[allow(unused_variables, reason = "a horde may share all its inputs")]
                fn columns(&self, rows: Range<usize>) -> $module::Columns<'_> {
                    $module::Columns {
                        $($input: &self.$input[rows.clone()],)*
                        $($($shared: &self.$shared,)+)?
                    }
                }
            }

            impl Driven for $machine {
                type Inputs = Inputs;
                type Event = $module::Event;
                type Action = Action;
                type Answers = driven!(@answers $($asks)?);
                type Crowd = $module::Crowd;
                type Store = Store;

                fn store_inputs(inputs: &[Inputs]) -> Store {
                    Store {
                        $($input: inputs.iter().map(|each| each.$input).collect(),)*
                        $($($shared: [inputs[0].$shared],)+)?
                    }
                }

                #[inline]
                fn read_structs(inputs: &[Inputs]) -> u32 {
                    inputs.iter().fold(0, |all, each| {
                        all $(^ read(&[each.$input]))* $($(^ read(&[each.$shared]))+)?
                    })
                }

                #[inline]
                fn read_columns(store: &Store, rows: Range<usize>) -> u32 {
                    let columns = store.columns(rows);
                    0 $(^ read(columns.$input))* $($(^ read(columns.$shared))+)?
                }

                fn start(&mut self, inputs: &Inputs, answers: &Self::Answers) {
                    let act = |_: Action| {};
                    self.start(inputs, driven!(@game answers act $($asks)?));
                }

                #[inline(always)]
                fn tick(
                    &mut self,
                    dt: Duration,
                    inputs: &Inputs,
                    answers: &Self::Answers,
                    act: impl FnMut(Action),
                ) -> bool {
                    self.tick(dt, inputs, driven!(@game answers act $($asks)?))
                }

                #[inline(always)]
                fn send(
                    &mut self,
                    event: Self::Event,
                    inputs: &Inputs,
                    answers: &Self::Answers,
                    act: impl FnMut(Action),
                ) {
                    self.send(event, inputs, driven!(@game answers act $($asks)?));
                }

                #[inline(always)]
                fn tick_all(
                    machines: &mut [Self],
                    dt: Duration,
                    inputs: &[Inputs],
                    answers: &[Self::Answers],
                    act: impl FnMut(usize, Action),
                ) {
                    Self::tick_all(machines, dt, inputs, driven!(@game answers act $($asks)?));
                }

                #[inline(always)]
                fn tick_crowd(
                    crowd: &mut Self::Crowd,
                    dt: Duration,
                    (store, rows): (&Store, Range<usize>),
                    answers: &[Self::Answers],
                    act: impl FnMut(usize, Action),
                ) {
                    crowd.tick(dt, store.columns(rows), driven!(@game answers act $($asks)?));
                }

                #[cfg(feature = "threads")]
                fn tick_in_two(
                    crowd: &mut Self::Crowd,
                    dt: Duration,
                    (store, rows): (&Store, Range<usize>),
                    answers: &[Self::Answers],
                ) -> u64 {
                    let columns = store.columns(rows);
                    let mut jobs = crowd.parts(2).map(|mut part| move || {
                        let mut tally = $crate::tally::Tally::default();
                        let act = |enemy: usize, action: Action| tally.act_for::<true>(enemy, action);
                        part.tick(dt, columns, driven!(@game answers act $($asks)?));
                        tally.sum
                    });
                    let (first, second) = jobs.next().zip(jobs.next()).expect("the crowd is large");
                    let (first, second) = rayon::join(first, second);
                    first.wrapping_add(second)
                }

                #[inline(always)]
                fn send_in_crowd(
                    crowd: &mut Self::Crowd,
                    (enemy, event): (usize, Self::Event),
                    inputs: &Inputs,
                    answers: &[Self::Answers],
                    act: impl FnMut(usize, Action),
                ) {
                    crowd.send(enemy, event, inputs, driven!(@game_of enemy answers act $($asks)?));
                }

                #[inline]
                fn get(crowd: &Self::Crowd, enemy: usize) -> Self {
                    crowd.get(enemy)
                }
            }
        };
    };
}
pub(crate) use driven;
