//! The parser that pest generates from `grammar.pest`.
//!
//! It is checked in, so that a game's build does not compile pest's generator.

pub(super) struct Grammar;

include!("grammar.generated.rs");

#[cfg(test)]
mod tests {
    #[test]
    fn the_generated_parser_is_current() {
        let grammar = include_str!("grammar.pest");
        let input = quote::quote! { #[grammar_inline = #grammar] pub struct Grammar; };
        let code = pest_generator::derive_parser(input, false);
        let current = format!("// Generated from grammar.pest, which says how.\n{code}\n");
        let path = concat!(
            env!("CARGO_MANIFEST_DIR"),
            "/src/syntax/grammar.generated.rs"
        );
        if std::env::var_os("UPDATE_GRAMMAR").is_some() {
            std::fs::write(path, &current).unwrap();
        }
        let checked_in = std::fs::read_to_string(path).unwrap();
        assert!(
            checked_in.lines().eq(current.lines()),
            "run `UPDATE_GRAMMAR=1 cargo test -p fsm-dsl-front grammar`"
        );
    }
}
