//! `test` blocks as `#[test]` functions that run the generated code.

use super::expr::Scope;
use super::literal::{duration, unsigned};
use super::names::{Namespace, camel, snake};
use super::printer::Printer;
use super::types::{construct, default_inputs, pattern};
use crate::literal::InRust;
use fsm_dsl_ir::model::{Command, CommandKind, Message, OutputPattern, Rounds, Signal, Value};

/// A script need not use all that it is given, and its values and its length are its own.
const OF_SCRIPTS: [&str; 9] = [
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
        let mut names = Namespace::default();
        for test in &module.tests {
            put!(
                out,
                "#[test] fn {}() {{
                    let mut machine: super::{} = rt::Seeded::from_seed({});
                    let inputs = &mut {};
                    let mut actions = std::vec::Vec::<Action>::new();",
                names.claim(snake(&test.name)),
                module.type_name(),
                unsigned(test.script.seed),
                default_inputs(module.interface, &self.machine.types),
            );
            for command in &test.script.commands {
                self.command(out, command, &[]);
            }
            out.push_str("}\n");
        }
        out.push_str("}\n");
    }

    /// `repeats` has the count of each `repeat` around the command, outermost first.
    fn command(&self, out: &mut String, command: &Command, repeats: &[u64]) {
        const GIVEN: &str = "inputs, |action| actions.push(action)";
        let machine = self.machine;
        match &command.kind {
            CommandKind::Set(values) => {
                for (id, value) in values {
                    let input = &machine.inputs[*id];
                    let value = machine.types.public_value(input.ty, *value);
                    put!(out, "inputs.{} = {value};", snake(&input.decl.name));
                }
            }
            CommandKind::Start => put!(out, "actions.clear(); machine.start({GIVEN});"),
            CommandKind::Stop => put!(
                out,
                "actions.clear(); rt::Machine::stop(&mut machine, {GIVEN});"
            ),
            CommandKind::Tick { dt, count } => {
                let tick = format!(
                    "machine.tick(Duration::from_micros({}), {GIVEN});",
                    duration(*dt)
                );
                match count {
                    1 => put!(out, "actions.clear(); {tick}"),
                    _ => put!(
                        out,
                        "actions.clear(); for _ in 0..{} {{ {tick} }}",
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
                put!(out, "actions.clear(); machine.send({event}, {GIVEN});");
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
                let count = format!(
                    "actions.iter().filter(|&&action| {}).count()",
                    self.is_output(output)
                );
                let holds = match (times, negated) {
                    (None, false) => format!("{count} != 0"),
                    (None, true) => format!("{count} == 0"),
                    (Some(times), false) => format!("{count} as u64 == {times}"),
                    (Some(times), true) => format!("{count} as u64 != {times}"),
                };
                self.assert(out, command, repeats, &holds, ("actions", "actions"));
            }
        }
    }

    /// Whether `action` is what an `expect` looks for.
    fn is_output(&self, output: &OutputPattern) -> String {
        let machine = self.machine;
        match output {
            OutputPattern::Called(id, Some(values)) => {
                format!(
                    "action == {}",
                    self.constant("Action", &machine.actions[*id], values)
                )
            }
            OutputPattern::Called(id, None) => {
                let pattern = pattern("Action", &machine.actions[*id], &[]);
                format!("::core::matches!(action, {pattern})")
            }
            OutputPattern::Played(id) => {
                format!(
                    "action == Action::Play(Clip::{})",
                    camel(&machine.clips[*id].decl.name)
                )
            }
        }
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
