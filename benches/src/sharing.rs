//! Inputs that are the same for a whole horde, which a loop over it need not read for each enemy.

use std::borrow::Borrow;

/// How a machine's inputs `I` divide into an enemy's own and the shared. [`sharing!`] implements it.
pub trait Sharing<I> {
    type Own: Copy + Sync;

    fn own(inputs: &I) -> Self::Own;
    /// An enemy's inputs, of which the shared are those of `anyone`.
    fn joined<'a>(own: &'a Self::Own, anyone: &'a I) -> impl Borrow<I>;
}

macro_rules! sharing {
    ($machine:ident $own:tt {}) => {
        impl $crate::sharing::Sharing<Inputs> for $machine {
            type Own = Inputs;

            fn own(inputs: &Inputs) -> Inputs {
                *inputs
            }

            #[inline(always)]
            fn joined<'a>(own: &'a Inputs, _: &'a Inputs) -> impl std::borrow::Borrow<Inputs> {
                own
            }
        }
    };
    ($machine:ident { $($own:ident: $ty:ty),* } { $($shared:ident)+ }) => {
        #[derive(Clone, Copy)]
        pub struct Own { $($own: $ty),* }

        impl $crate::sharing::Sharing<Inputs> for $machine {
            type Own = Own;

            fn own(&Inputs { $($own,)* .. }: &Inputs) -> Own {
                Own { $($own),* }
            }

            #[inline(always)]
            fn joined<'a>(&Own { $($own),* }: &'a Own, anyone: &'a Inputs) -> impl std::borrow::Borrow<Inputs> {
                Inputs { $($own,)* $($shared: anyone.$shared),+ }
            }
        }
    };
}
pub(crate) use sharing;
