//! `test` blocks as `#[test]` functions that run the generated code.

use index_vec::Idx;

use super::expr::Scope;
use super::literal::{duration, unsigned};
use super::names::{Namespace, camel, snake};
use super::printer::Printer;
use super::types::{construct, default_inputs, pattern};
use crate::literal::InRust;
use fsm_dsl_ir::interpret::Instance;
use fsm_dsl_ir::model::{
    Command, CommandKind, Given, Message, OutputPattern, Rounds, Script, Signal, Value,
};

/// A script need not use all that it is given, and its values and its length are its own.
const OF_SCRIPTS: [&str; 12] = [
    "clippy::unwrap_or_default",
    "clippy::type_complexity",
    "clippy::unit_cmp",
    "unused_assignments",
    "unused_imports",
    "unused_mut",
    "unused_variables",
    "clippy::approx_constant",
    "clippy::default_trait_access",
    "clippy::too_many_lines",
    "clippy::unreadable_literal",
    "clippy::wildcard_imports",
];

impl Printer<'_> {
    /// Prints the module `tests`, if there are any.
    pub fn tests(&self, out: &mut String) {
        if !self.module.tests.is_empty() {
            self.item(out, |out| self.test_module(out));
        }
    }

    fn test_module(&self, out: &mut String) {
        let module = self.module;
        for lint in OF_SCRIPTS {
            self.allow(lint, true);
        }
        put!(
            out,
            "#[cfg(test)] mod tests {{
                extern crate std;
                use ::core::time::Duration;
                use super::logic::*;
                use super::{{rt, {}}};",
            module.interface.names()
        );
        self.scripted_game(out);
        let mut names = Namespace::default();
        for test in &module.tests {
            put!(
                out,
                "#[test] fn {}() {{
                    let mut machine = super::{}::{};
                    let inputs = &mut {};
                    let mut game = <Script as ::core::default::Default>::default();",
                names.claim(snake(&test.name)),
                module.type_name(),
                match self.program.uses_chance {
                    true => format!("seeded({})", unsigned(test.script.seed)),
                    false => "new()".to_owned(),
                },
                default_inputs(module.interface, &self.machine.types),
            );
            self.situate(out, &test.script);
            for command in &test.script.commands {
                self.command(out, command, &[]);
            }
            out.push_str("}\n");
        }
        out.push_str("}\n");
    }

    /// Writes each field that the script's `given` changes.
    fn situate(&self, out: &mut String, script: &Script) {
        if script.given.is_empty() {
            return;
        }
        let instance = Instance::given(self.program, script).expect("the front end has tried it");
        for (field, value) in self
            .storage
            .fields
            .iter()
            .zip(self.storage.values(&instance))
        {
            if value != field.initial {
                put!(out, "machine.{} = {value};", field.name);
            }
        }
    }

    /// `repeats` has the count of each `repeat` around the command, outermost first.
    fn command(&self, out: &mut String, command: &Command, repeats: &[u64]) {
        let given = match self.module.interface.asks() {
            true => "inputs, &mut game",
            false => "inputs, |action| game.actions.push(action)",
        };
        let machine = self.machine;
        match &command.kind {
            CommandKind::Set(all) => all.iter().for_each(|given| self.give(out, given)),
            CommandKind::Start => put!(out, "game.forget(); machine.start({given});"),
            CommandKind::Stop => put!(
                out,
                "game.forget(); {}(&mut machine, {given});",
                super::api::stop_of_trait(self.module)
            ),
            CommandKind::Tick { dt, count } => {
                let tick = format!(
                    "machine.tick(Duration::from_micros({}), {given});",
                    duration(*dt)
                );
                match count {
                    1 => put!(out, "game.forget(); {tick}"),
                    _ => put!(
                        out,
                        "game.forget(); for _ in 0..{} {{ {tick} }}",
                        unsigned(*count)
                    ),
                }
            }
            CommandKind::Repeat { count, body } => {
                let round = round(repeats.len());
                put!(out, "for {round} in 1..={} {{", unsigned(*count));
                let repeats = [repeats, &[*count]].concat();
                for command in body {
                    self.command(out, command, &repeats);
                }
                out.push_str("}\n");
            }
            CommandKind::Send(signal) => {
                let event = match signal {
                    Signal::Event(id, values) => {
                        self.constant("Event", &machine.events[*id], values)
                    }
                    Signal::AnimEnd(id) => {
                        format!(
                            "Event::AnimEnd(Clip::{})",
                            camel(&machine.clips[*id].decl.name)
                        )
                    }
                };
                put!(out, "game.forget(); machine.send({event}, {given});");
            }
            CommandKind::Expect(expected) => {
                let shown = format!("machine.{}()", self.shown);
                let scope = Scope::between_steps(&shown, "inputs");
                let holds = self.expr(&self.program.expr(expected), &scope);
                let active = "machine.active().collect::<std::vec::Vec<_>>()";
                self.assert(out, command, repeats, &holds, ("active states", active));
            }
            CommandKind::ExpectOutput {
                negated,
                output,
                times,
            } => {
                let (label, all, is_sought) = self.outputs(output);
                let count = format!("{all}.iter().filter(|&&it| {is_sought}).count()");
                let holds = match (times, negated) {
                    (None, false) => format!("{count} != 0"),
                    (None, true) => format!("{count} == 0"),
                    (Some(times), false) => format!("{count} as u64 == {times}"),
                    (Some(times), true) => format!("{count} as u64 != {times}"),
                };
                self.assert(out, command, repeats, &holds, (label, &all));
            }
        }
    }

    fn give(&self, out: &mut String, given: &Given) {
        let (machine, types) = (self.machine, &self.machine.types);
        match given {
            Given::Input(id, value) => {
                let input = &machine.inputs[*id];
                let value = types.public_value(input.ty, *value);
                put!(out, "inputs.{} = {value};", snake(&input.decl.name));
            }
            Given::Var(id, value) => put!(
                out,
                "machine.{} = {};",
                self.storage.vars[*id],
                types.rust_value(*value)
            ),
            Given::Answers(id, arguments, values) => {
                self.give_answers(out, *id, arguments.as_deref(), values)
            }
        }
    }

    /// Words for the list that an `expect` looks in, the list, and whether `it` is what it looks for.
    fn outputs(&self, output: &OutputPattern) -> (&'static str, String, String) {
        let machine = self.machine;
        let is_sought = match output {
            OutputPattern::Asked(id, arguments) => {
                let is_sought = arguments
                    .as_ref()
                    .map(|values| format!("it == {}", self.question(values)));
                return (
                    "questions",
                    format!("game.asked{}", id.index()),
                    is_sought.unwrap_or("true".to_owned()),
                );
            }
            OutputPattern::Called(id, Some(values)) => format!(
                "it == {}",
                self.constant("Action", &machine.actions[*id], values)
            ),
            OutputPattern::Called(id, None) => format!(
                "::core::matches!(it, {})",
                pattern("Action", &machine.actions[*id], &[])
            ),
            OutputPattern::Played(id) => format!(
                "it == Action::Play(Clip::{})",
                camel(&machine.clips[*id].decl.name)
            ),
        };
        ("actions", "game.actions".to_owned(), is_sought)
    }

    fn constant(&self, ty: &str, message: &Message, values: &[Value]) -> String {
        let fields = message.fields.iter().zip(values);
        let values = fields.map(|(field, value)| self.machine.types.public_value(field.ty, *value));
        construct(ty, message, values)
    }

    /// Prints an assertion that fails with the command's place and text, and a value that bears on it.
    fn assert(
        &self,
        out: &mut String,
        command: &Command,
        repeats: &[u64],
        holds: &str,
        (label, value): (&str, &str),
    ) {
        let (path, position) = (
            &self.sources[command.span.file].path,
            self.sources.position(command.span),
        );
        let (line, column, text) = (
            position.line,
            position.column,
            self.sources.text(command.span),
        );
        let failure = format!("{}:{line}:{column}: `{text}` does not hold", path.display());
        let rounds = Rounds(repeats.iter().map(|&count| ("{}", count)).collect());
        let rounds = (rounds.show()).map_or_else(String::new, |rounds| format!(" {rounds}"));
        let counters = (0..repeats.len()).rev().map(|depth| round(depth) + ", ");
        put!(
            out,
            "::core::assert!({holds}, \"{{}}{rounds}\\n{label}: {{:?}}\", {failure:?}, {}{value});",
            String::from_iter(counters)
        );
    }
}

/// The counter of a `repeat` that is inside so many others.
fn round(depth: usize) -> String {
    format!("round_{}", depth + 1)
}
