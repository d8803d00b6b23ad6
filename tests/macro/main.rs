//! `fsm!` under the real rustc and Cargo.

mod files;
mod game;

/// Text written in place. Each case also uses its machine, which must draw no error of its own.
#[test]
fn inline_mistakes_sit_on_their_tokens() {
    trybuild::TestCases::new().compile_fail("cases/*.rs");
}
