//! Generated code in a strict crate without `std`.
//!
//! Most lints pass over what a macro expands to, so the same Rust is also included as source.

#![no_std]
#![forbid(unsafe_code)]
#![deny(warnings, missing_docs, clippy::pedantic)]

/// The reference enemies, as `fsm expand` prints them.
pub mod enemies {
    include!(concat!(env!("OUT_DIR"), "/enemies.rs"));
}

/// Names that Rust or the generated code has uses for, as `fsm expand` prints them.
pub mod awkward {
    /// A host type with no `Default` and no serde.
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub struct Entity(pub u8);

    include!(concat!(env!("OUT_DIR"), "/awkward.rs"));
}

/// The same through the macro, where the caller has taken every name that it might lean on.
#[allow(dead_code, non_camel_case_types, non_upper_case_globals, unused_macros)]
pub mod hostile {
    pub use crate::awkward::Entity;

    macro_rules! take {
        ($($name:ident)+) => { $(struct $name;)+ };
    }
    take!(Some None Ok Default Clone Copy Debug PartialEq FnMut From Iterator Duration Step Cursor);
    take!(Inputs Event Action rt core std bool f32 i32 u64 usize str inputs dt act step seed);
    take!(Game IndexedGame Sized game index value);

    macro_rules! matches {
        () => {};
    }
    macro_rules! assert {
        () => {};
    }

    fsm_runtime::fsm!(
        "awkward/names.fsm",
        "awkward/queries.fsm",
        "awkward/sensing.fsm",
        "awkward/shapes.fsm"
    );
}

#[cfg(bare)]
#[panic_handler]
fn halt(_: &core::panic::PanicInfo) -> ! {
    loop {}
}
