//! Tells the procedural macro which features are on, so that it prints nothing for the others.
//!
//! A `cfg` in its output would test the game's features, and its own would be those of every use
//! of this crate in the build, build scripts among them. So each of these adds a name, or does not.

/// `$d` is a `$`, which a macro has no other way to write.
macro_rules! pass_on {
    ($d:tt $($macro:ident: $feature:literal as $name:ident, then $next:ident;)+) => {$(
        #[cfg(feature = $feature)]
        #[doc(hidden)]
        #[macro_export]
        macro_rules! $macro {
            ($d runtime:tt [$d ($d on:tt)*] $d given:tt) => {
                $d runtime::$next! { $d runtime [$d ($d on)* $name] $d given }
            };
        }

        #[cfg(not(feature = $feature))]
        #[doc(hidden)]
        #[macro_export]
        macro_rules! $macro {
            ($d runtime:tt $d on:tt $d given:tt) => {
                $d runtime::$next! { $d runtime $d on $d given }
            };
        }
    )+};
}

pass_on! { $
    __with_crowd: "crowd" as crowd, then __with_trace;
    __with_trace: "trace" as trace, then __with_serde;
    __with_serde: "serde" as serde, then __with_live;
    __with_live: "live" as live, then __expand;
}
