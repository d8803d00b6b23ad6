//! The commands of a script.

use super::{At, Builder};
use crate::syntax::grammar::Rule;
use crate::syntax::tree::{Attributes, Command, CommandKind, Fact, Output, Script, Subject};

/// Stands for a script of which nothing could be read.
pub(in crate::syntax) fn lost_script() -> Script {
    Script {
        commands: Vec::new(),
        has_errors: true,
    }
}

impl<'a> Builder<'a> {
    pub fn script_file(mut self) -> Script {
        Script {
            commands: self.commands(self.parsed.root()),
            has_errors: !self.report.is_empty(),
        }
    }

    pub(super) fn script(&mut self, at: At<'a>) -> Script {
        Script {
            commands: self.commands(at),
            has_errors: self.has_errors(at),
        }
    }

    fn commands(&mut self, at: At<'a>) -> Vec<Command> {
        self.entries(at, Self::command, |builder, at| {
            Some(Command {
                kind: CommandKind::Error,
                span: builder.span(at),
            })
        })
    }

    fn command(&mut self, at: At<'a>, _: Attributes) -> Option<Command> {
        if at.rule() == Rule::repeat {
            return self.repeat(at);
        }
        // A script has no `lost_words` to excuse a half-typed name.
        if at.has_trouble() || self.is_cut_short(at) {
            return None;
        }
        let kind = match at.rule() {
            Rule::given => {
                CommandKind::Given(at.all(Rule::fact).filter_map(|it| self.fact(it)).collect())
            }
            Rule::seed => CommandKind::Seed(self.count(at.child(Rule::number)?)?),
            Rule::rate => CommandKind::Rate(self.count(at.child(Rule::number)?)?),
            Rule::set => CommandKind::Set(self.settings(at)),
            Rule::starting => CommandKind::Start,
            Rule::stopping => CommandKind::Stop,
            Rule::tick => CommandKind::Tick(self.expr_in(at)),
            Rule::wait => CommandKind::Wait(self.needed_expr(at)),
            Rule::send => CommandKind::Send(self.call_in(at)?),
            Rule::expect => CommandKind::Expect(self.needed_expr(at)),
            _ => CommandKind::ExpectOutput {
                negated: at.child(Rule::negated).is_some(),
                output: self.output(at)?,
                times: match at.child(Rule::number) {
                    Some(number) => Some(self.count(number)?),
                    None => None,
                },
            },
        };
        let span = self.span(at);
        Some(Command { kind, span })
    }

    /// A mistake in the body loses only the command that it is in.
    fn repeat(&mut self, at: At<'a>) -> Option<Command> {
        let (number, body) = (at.child(Rule::number)?, at.child(Rule::script)?);
        let head = self.bytes(at.part().tokens.start..number.part().tokens.end);
        let (count, body) = (self.count(number), self.commands(body));
        let kind = CommandKind::Repeat {
            count: count?,
            head: self.report.span(head),
            body,
        };
        let span = self.span(at);
        Some(Command { kind, span })
    }

    fn fact(&mut self, at: At<'a>) -> Option<Fact> {
        let subjects = at.child(Rule::subjects).unwrap_or(at).all(Rule::subject);
        Some(Fact {
            subjects: subjects.map(|it| self.subject(it)).collect::<Option<_>>()?,
            property: self.name_in(at),
            value: at.child(Rule::expr).map(|_| self.needed_expr(at)),
            span: self.span(at),
        })
    }

    fn subject(&mut self, at: At<'a>) -> Option<Subject> {
        Some(Subject {
            path: self.path_in(at)?,
            number: match at.child(Rule::number) {
                Some(number) => Some(self.count(number)?),
                None => None,
            },
            span: self.span(at),
        })
    }

    fn output(&mut self, at: At<'a>) -> Option<Output> {
        let Some(called) = at.child(Rule::called).or(at.child(Rule::asked)) else {
            return Some(Output::Played(self.name_in(at.child(Rule::played)?)?));
        };
        let call = self.call_in(called)?;
        let arguments = called.child(Rule::arguments).map(|_| call.arguments);
        Some(match called.rule() {
            Rule::asked => Output::Asked(call.name, arguments),
            _ => Output::Called(call.name, arguments),
        })
    }
}
