//! Questions and answers as words, from `Game` and to it.

use super::super::game::{arguments, method_head};
use super::super::literal::list;
use super::super::names::snake;
use super::Glue;

impl Glue<'_> {
    /// Prints `Asks` for both kinds of game, and `Game` for `Relay`.
    pub(super) fn relays(&self, out: &mut String) {
        self.asks(out, "Game", "()", "");
        self.asks(out, "IndexedGame", "usize", "at,");

        put!(
            out,
            "impl super::Game for dyn rt::reflect::Relay<Inputs> + '_ {{
                fn act(&mut self, action: Action) {{ rt::reflect::Relay::act(self, action); }}"
        );
        for (position, query) in self.module.interface.queries.iter().enumerate() {
            let fields = arguments(query).zip(&query.message.fields);
            let words = fields.map(|(name, field)| self.to_word(field.ty, &name));
            put!(
                out,
                "{} {{
                    let hosts = &mut Vec::new();
                    let word = rt::reflect::Relay::ask(self, {position}, &[{}], hosts);
                    {}
                }}",
                method_head(query, self.describer.types),
                list(words),
                self.of_word(query.ty, "word")
            );
        }
        out.push_str("}\n");
    }

    /// `index` is what the methods of `game` take first.
    fn asks(&self, out: &mut String, game: &str, index_type: &str, index: &str) {
        put!(
            out,
            "#[allow(unused_variables, clippy::ignored_unit_patterns)]
            impl<G: super::{game} + ?Sized> rt::reflect::Asks<G, {index_type}> for Inputs {{
                fn act(game: &mut G, at: {index_type}, action: Action) {{ <G as super::{game}>::act(game, {index} action); }}
                fn ask(game: &mut G, at: {index_type}, query: usize, words: &[u64], hosts: &mut Vec<Host>) -> u64 {{
                    match query {{"
        );
        for (position, query) in self.module.interface.queries.iter().enumerate() {
            let fields = query.message.fields.iter().enumerate();
            let arguments = fields.map(|(at, it)| self.of_word(it.ty, &format!("words[{at}]")));
            put!(
                out,
                "{position} => {{ let answer = <G as super::{game}>::{}(game, {index} {}); {} }}",
                snake(&query.message.decl.name),
                list(arguments),
                self.to_word(query.ty, "answer")
            );
        }
        out.push_str("_ => ::core::unreachable!() } } }\n");
    }
}
