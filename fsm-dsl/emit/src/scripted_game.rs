//! The game that a `#[test]` plays: it keeps the actions and questions, and answers as it was told.

use fsm_dsl_ir::model::{Query, QueryId, Value};
use fsm_dsl_ir::program::Expr;
use index_vec::Idx;

use super::expr::Scope;
use super::game::{arguments, method_head, tuple};
use super::literal::{InRust, from_public, list, to_public};
use super::printer::Printer;

impl Printer<'_> {
    /// Prints `Script`. It holds values as a step does.
    pub fn scripted_game(&self, out: &mut String) {
        let types = &self.machine.types;
        let (mut fields, mut forget) = (String::new(), String::new());
        for (id, query) in self.machine.queries.iter().enumerate() {
            let question = tuple(query.message.fields.iter().map(|it| types.rust_type(it.ty)));
            let answer = types.rust_type(query.ty);
            put!(
                fields,
                "asked{id}: std::vec::Vec<{question}>,
                answers{id}: std::vec::Vec<rt::Answers<{question}, std::vec::Vec<{answer}>>>,"
            );
            put!(forget, "self.asked{id}.clear();");
        }
        put!(
            out,
            "#[derive(Default)] struct Script {{ actions: std::vec::Vec<Action>, {fields} }}
            impl Script {{ fn forget(&mut self) {{ self.actions.clear(); {forget} }} }}"
        );
        if self.module.interface.asks() {
            put!(
                out,
                "impl Game for Script {{ fn act(&mut self, action: Action) {{ self.actions.push(action); }}"
            );
            for query in self.module.interface.queries {
                put!(
                    out,
                    "{} {{ {} }}",
                    method_head(query, types),
                    self.answering(query)
                );
            }
            out.push_str("}\n");
        }
    }

    fn answering(&self, query: &Query) -> String {
        let name = &query.message.decl.name;
        let Some(id) = self
            .machine
            .queries
            .position(|own| own.message.decl.name == *name)
        else {
            return "::core::unreachable!(\"only another of the family asks this\")".to_owned();
        };
        let fields = arguments(query).zip(&query.message.fields);
        let question = tuple(fields.map(|(name, field)| from_public(field.ty, name)));
        let answer = self.or_default(
            id,
            &format!("give(&mut self.answers{}, &{question})", id.index()),
        );
        format!(
            "self.asked{}.push({question}); {}",
            id.index(),
            to_public(query.ty, answer)
        )
    }

    /// Prints a `set` of a query.
    pub fn give_answers(
        &self,
        out: &mut String,
        id: QueryId,
        arguments: Option<&[Value]>,
        values: &[Value],
    ) {
        let question = arguments.map_or("None".to_owned(), |it| {
            format!("Some({})", self.question(it))
        });
        let values = list(
            values
                .iter()
                .map(|value| self.machine.types.rust_value(*value)),
        );
        put!(
            out,
            "let new = rt::Answers::new({question}, std::vec![{values}]);
            game.answers{0}.retain(|earlier| !new.hides(earlier));
            game.answers{0}.push(new);",
            id.index()
        );
    }

    /// A query's arguments, as `Script` keeps them.
    pub fn question(&self, arguments: &[Value]) -> String {
        tuple(
            arguments
                .iter()
                .map(|value| self.machine.types.rust_value(*value)),
        )
    }

    /// A query in an `expect`, which is the only code that holds one. It does not count as asked.
    pub fn scripted_answer(&self, id: QueryId, arguments: &[Expr], scope: &Scope) -> String {
        let question = tuple(arguments.iter().map(|it| self.expr(it, scope)));
        self.or_default(
            id,
            &format!("peek(&game.answers{}, &{question})", id.index()),
        )
    }

    fn or_default(&self, id: QueryId, call: &str) -> String {
        let default = self
            .machine
            .types
            .rust_value(self.machine.queries[id].unanswered());
        format!("rt::Answers::{call}.unwrap_or({default})")
    }
}
