//! The parser that pest generates from `grammar.pest`.
//!
//! It is checked in, so that a game's build does not compile pest's generator.

use pest::{Atomicity, ParseResult, ParserState};

pub(super) struct Grammar;

type State<'i> = Box<ParserState<'i, Rule>>;
type Parsed<'i> = ParseResult<State<'i>>;
type Parse<'i> = fn(State<'i>) -> Parsed<'i>;

/// pest's combinators are generic, so rustc would compile each again for every closure in the
/// parser. The checked-in parser calls these in their place, which take function pointers.
macro_rules! combinators {
    ($($trait:ident for $type:ty { $($new:ident = $old:ident($($argument:ident: $of:ty)?);)+ })+) => {
        $(
            trait $trait<'i> {
                $(fn $new(self, $($argument: $of,)? parse: Parse<'i>) -> Parsed<'i>;)+
            }

            impl<'i> $trait<'i> for $type {
                $(fn $new(self, $($argument: $of,)? parse: Parse<'i>) -> Parsed<'i> {
                    self.$old($($argument,)? parse)
                })+
            }
        )+

        #[cfg(test)]
        const COMBINATORS: &[(&str, &str)] = &[$($((stringify!($old), stringify!($new))),+),+];
    };
}

combinators! {
    Begin for State<'i> {
        rule_fn = rule(rule: Rule);
        atomic_fn = atomic(atomicity: Atomicity);
        lookahead_fn = lookahead(is_positive: bool);
        optional_fn = optional();
        repeat_fn = repeat();
        sequence_fn = sequence();
    }
    Continue for Parsed<'i> {
        and_then_fn = and_then();
        or_else_fn = or_else();
    }
}

include!("grammar.generated.rs");

/// Whether a rule matches only where the text is wrong.
pub(super) fn is_mistake(rule: Rule) -> bool {
    matches!(rule, Rule::junk | Rule::lone_equals) || expected(rule).is_some()
}

/// What a `no_*` rule stands in for.
pub(super) fn expected(rule: Rule) -> Option<&'static str> {
    Some(match rule {
        Rule::no_attribute => "`allow`, `was` or `thorough`",
        Rule::no_annotation => "`:` and a type",
        Rule::no_arrow => "`->` and a target",
        Rule::no_brace => "`{`",
        Rule::no_bracket => "`]`",
        Rule::no_claim => "`never` or `can_reach`",
        Rule::no_close => "`)`",
        Rule::no_colon => "`:` and a target",
        Rule::no_comma => "`,` or `}`",
        Rule::no_else => "`else` and a value",
        Rule::no_equals => "`=`",
        Rule::no_while => "`while`",
        Rule::no_event => "an event's name",
        Rule::no_expr => "a value",
        Rule::no_for => "`for` and a machine's name",
        Rule::no_machine => "`machine`",
        Rule::no_name => "a name",
        Rule::no_number => "a number",
        Rule::no_path => "a path in quotes",
        Rule::no_state => "`state` or `region`",
        Rule::no_tail => "`->` or `{`",
        Rule::no_target => "a target",
        Rule::no_times => "`times`",
        Rule::no_title => "the test's name in quotes",
        Rule::no_type => "a type",
        Rule::no_until => "`until`",
        Rule::no_value => "`=` and a value",
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_generated_parser_is_current() {
        let grammar = include_str!("grammar.pest");
        let input = quote::quote! { #[grammar_inline = #grammar] pub struct Grammar; };
        let mut code = pest_generator::derive_parser(input, false)
            .to_string()
            // The grammar has no `WHITESPACE` to skip.
            .replace(
                " . and_then (| state | { super :: hidden :: skip (state) })",
                "",
            )
            .replace("# [inline] ", "")
            .replace(
                "pub mod visible {",
                "pub mod visible { use super::super::{Begin, Continue};",
            );
        for (old, new) in super::COMBINATORS {
            code = code.replace(&format!(". {old} ("), &format!(". {new} ("));
        }
        // A closure that only calls a rule is that rule.
        for (rule, _) in grammar.lines().filter_map(|line| line.split_once(' ')) {
            let rule = format!("self :: r#{rule}");
            code = code.replace(&format!("| state | {{ {rule} (state) }}"), &rule);
        }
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
