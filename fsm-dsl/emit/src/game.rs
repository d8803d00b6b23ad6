//! What a machine with queries adds: the traits that the game implements, and the asking.

use fsm_dsl_ir::model::{Query, QueryId, Types};

use super::literal::{InRust, doc, from_public, list, to_public};
use super::names::{Namespace, bare, snake};
use super::printer::Printer;
use super::types::field_type;
use crate::Interface;

/// Queries have whatever names and parameters the designer gave them.
const OF_QUERIES: &str = "#[allow(clippy::fn_params_excessive_bools, clippy::too_many_arguments, \
    clippy::wrong_self_convention, clippy::new_ret_no_self)]";

/// Prints `Game` and `IndexedGame`.
pub(super) fn define_traits(out: &mut String, interface: Interface, types: &Types) {
    let traits = [
        (
            "Game",
            "The world of one enemy, which answers its queries and takes its actions.",
        ),
        (
            "IndexedGame",
            "The same for many, in `tick_all` and a `Crowd`. It is told which enemy.",
        ),
    ];
    for (is_indexed, (name, about)) in [false, true].into_iter().zip(traits) {
        let index = if is_indexed { "index: usize," } else { "" };
        put!(
            out,
            "/// {about}\n{OF_QUERIES} pub trait {name} {{
                /// Does what the machine asks.
                fn act(&mut self, {index} action: Action);"
        );
        for query in interface.queries {
            let mut names = Namespace::with(is_indexed.then_some("index"));
            let fields = query.message.fields.iter().map(|field| {
                format!(
                    "{}: {}",
                    names.claim(snake(&field.decl.name)),
                    field_type(types, field.ty)
                )
            });
            let (decl, fields) = (&query.message.decl, list(fields));
            let (name, ty) = (snake(&decl.name), field_type(types, query.ty));
            put!(
                out,
                "{}fn {name}(&mut self, {index} {fields}) -> {ty};",
                doc(decl, "answer to")
            );
        }
        out.push_str("}\n");
    }
}

/// Prints `impl Game` for a reference to one, and for an `IndexedGame` at an index.
pub(super) fn implement_traits(out: &mut String, interface: Interface, types: &Types) {
    let impls = [
        ("Game", "&mut G", "&mut **self"),
        ("IndexedGame", "rt::At<'_, G>", "self.0, self.1"),
    ];
    for (inner, ty, receiver) in impls {
        put!(
            out,
            "impl<G: {inner} + ?Sized> Game for {ty} {{
                #[inline] fn act(&mut self, action: Action) {{ {inner}::act({receiver}, action); }}"
        );
        for query in interface.queries {
            let (name, arguments) = (snake(&query.message.decl.name), list(arguments(query)));
            put!(
                out,
                "#[inline] {} {{ {inner}::{name}({receiver}, {arguments}) }}",
                method_head(query, types)
            );
        }
        out.push_str("}\n");
    }
}

/// All but the body of a query's method in an `impl Game`. It takes [`arguments`].
pub(super) fn method_head(query: &Query, types: &Types) -> String {
    let fields = arguments(query).zip(&query.message.fields);
    let fields =
        list(fields.map(|(name, field)| format!("{name}: {}", types.public_type(field.ty))));
    format!(
        "fn {}(&mut self, {fields}) -> {}",
        snake(&query.message.decl.name),
        types.public_type(query.ty)
    )
}

/// Names for a query's arguments that no name of the designer's can capture.
pub(super) fn arguments(query: &Query) -> impl Iterator<Item = String> {
    (0..query.message.fields.len()).map(|position| format!("arg{position}"))
}

/// A tuple of any length.
pub(super) fn tuple(parts: impl IntoIterator<Item = String>) -> String {
    format!(
        "({})",
        String::from_iter(parts.into_iter().map(|part| part + ","))
    )
}

/// The method of `Step` that asks a query.
pub(super) fn asker(query: &Query) -> String {
    format!("ask_{}", bare(&snake(&query.message.decl.name)))
}

/// The field of `Step` that holds its last arguments and answer.
fn memory(query: &Query) -> String {
    format!("last_{}", bare(&snake(&query.message.decl.name)))
}

/// The answer for the [`arguments`], from that memory or else from `game`.
pub(super) fn recall(query: &Query, before_memory: &str) -> String {
    let fields = arguments(query).zip(&query.message.fields);
    let given = list(fields.map(|(name, field)| to_public(field.ty, name)));
    let answer = format!("Game::{}(game, {given})", snake(&query.message.decl.name));
    format!(
        "rt::remember({before_memory}{}, {}, || {})",
        memory(query),
        tuple(arguments(query)),
        from_public(query.ty, answer)
    )
}

impl Printer<'_> {
    /// The name and type of each of those fields.
    pub fn memories(&self) -> impl Iterator<Item = (String, String)> {
        self.machine.queries.indices().map(|it| self.memory_of(it))
    }

    pub fn memory_of(&self, query: QueryId) -> (String, String) {
        let (query, types) = (&self.machine.queries[query], &self.machine.types);
        let arguments = tuple(query.message.fields.iter().map(|it| types.rust_type(it.ty)));
        (
            memory(query),
            format!("Option<({arguments}, {})>", types.rust_type(query.ty)),
        )
    }

    /// Prints the methods of `Step` through which it speaks to a `Game`.
    pub fn askers(&self, out: &mut String) {
        let forget = String::from_iter(
            self.memories()
                .map(|(name, _)| format!("self.{name} = None;")),
        );
        put!(
            out,
            "{} fn act(&mut self, action: Action) {{ {forget} Game::act(self.game, action); }}",
            self.inline()
        );
        for query in self.machine.queries.indices() {
            self.asker(out, query);
        }
    }

    fn asker(&self, out: &mut String, id: QueryId) {
        let (query, types) = (&self.machine.queries[id], &self.machine.types);
        let fields = || arguments(query).zip(&query.message.fields);
        let parameters =
            list(fields().map(|(name, field)| format!("{name}: {}", types.rust_type(field.ty))));
        self.item(out, |out| {
            self.allow("clippy::too_many_arguments", fields().count() > 6);
            self.allow("clippy::fn_params_excessive_bools", fields().count() > 3);
            put!(
                out,
                "{} fn {}(&mut self, {parameters}) -> {} {{
                    let game = &mut *self.game;
                    {}
                }}",
                self.inline(),
                asker(query),
                types.rust_type(query.ty),
                recall(query, "&mut self."),
            );
        });
    }
}
