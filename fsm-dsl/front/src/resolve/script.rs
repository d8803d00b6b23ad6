//! Checks a script against its machine.

use std::collections::HashSet;

use super::checker::{Site, TypeChecker};
use super::hidden::HiddenVars;
use super::report::{Report, listed};
use super::scope::{Scope, Want, type_of};
use super::types::{LocalTypes, TypeScope};
use crate::syntax::tree;
use fsm_dsl_ir::diagnostic::{Code, Diagnostic};
use fsm_dsl_ir::limits;
use fsm_dsl_ir::model::{
    Command, CommandKind, DEFAULT_TICK, Expr, ExprKind, Fact, Given, Machine, Member, Message,
    OutputPattern, Script, Signal, Type, Value, tick_at_rate,
};
use fsm_dsl_ir::sort::sort;
use fsm_dsl_ir::source::Span;

/// Checks a script that stands in no `.fsm` file, and gives it with its errors.
pub fn check_script(machine: &Machine, written: &tree::Script) -> (Script, Vec<Diagnostic>) {
    let (scope, local) = (Scope::of(machine, None), script_types(machine));
    let types = TypeScope {
        local: &local,
        table: None,
        is_partial: machine.has_errors,
    };
    let mut report = Report::default();
    let script = TypeChecker::new(
        machine,
        &scope,
        types,
        &mut report,
        &mut HiddenVars::default(),
        Site::Script,
    )
    .script(written);
    (script, report.finish().0)
}

/// Every enum by name. Of two with one name, the one that the machine has values of.
fn script_types(machine: &Machine) -> LocalTypes {
    let enums = &machine.types.enums;
    let fields = machine
        .events
        .iter()
        .chain(&machine.actions)
        .chain(machine.queries.iter().map(|it| &it.message))
        .flat_map(|it| &it.fields);
    let in_rising_priority = (enums.indices().map(Type::Enum))
        .chain(machine.lets.iter().map(|it| it.value.ty))
        .chain(machine.params.iter().map(|it| it.ty))
        .chain(machine.vars.iter().map(|it| it.ty))
        .chain(fields.map(|it| it.ty))
        .chain(machine.queries.iter().map(|it| it.ty))
        .chain(machine.inputs.iter().map(|it| it.ty));
    in_rising_priority
        .filter_map(|ty| match ty {
            Type::Enum(id) => Some((enums[id].decl.name.clone(), (enums[id].decl.span, ty))),
            _ => None,
        })
        .collect()
}

/// What the commands so far have done.
struct Progress {
    /// The inputs and queries that have no value yet.
    unset: HashSet<Member>,
    given: Vec<Fact>,
    /// The first command that works on the machine.
    first_command: Option<Span>,
    first_step: Option<Span>,
    seed: Option<(u64, Span)>,
    /// The length of a bare `tick`.
    tick: u64,
    /// How often the command in hand runs, if it is in a `repeat`.
    runs: Option<u64>,
    steps: u64,
    commands_run: u64,
    /// Whether a command could not be read, which may have been a step.
    has_gap: bool,
}

impl Progress {
    fn is_within_limits(&self) -> bool {
        self.steps <= limits::SCRIPT_STEPS && self.commands_run <= limits::SCRIPT_COMMANDS
    }
}

impl TypeChecker<'_> {
    pub fn script(mut self, written: &tree::Script) -> Script {
        let (inputs, queries) = (&self.machine.inputs, &self.machine.queries);
        let inputs = inputs
            .iter_enumerated()
            .map(|(id, it)| (Member::Input(id), it.default));
        let queries = queries
            .iter_enumerated()
            .map(|(id, it)| (Member::Query(id), it.default));
        let unset = inputs
            .chain(queries)
            .filter(|(_, default)| default.is_none() && !written.has_errors);
        let mut progress = Progress {
            unset: unset.map(|(id, _)| id).collect(),
            given: Vec::new(),
            first_command: None,
            first_step: None,
            seed: None,
            tick: DEFAULT_TICK,
            runs: None,
            steps: 0,
            commands_run: 0,
            has_gap: written.has_errors,
        };
        let commands = self.commands(&written.commands, &mut progress);
        Script {
            seed: progress.seed.map_or(0, |(seed, _)| seed),
            given: progress.given,
            commands,
        }
    }

    fn commands(&mut self, written: &[tree::Command], progress: &mut Progress) -> Vec<Command> {
        let commands = written.iter().filter_map(|command| {
            let (kind, span) = (self.command(command, progress)?, command.span);
            self.count_runs(span, progress);
            progress.first_command.get_or_insert(span);
            Some(Command { kind, span })
        });
        commands.collect()
    }

    fn command(&mut self, written: &tree::Command, progress: &mut Progress) -> Option<CommandKind> {
        let span = written.span;
        Some(match &written.kind {
            tree::CommandKind::Seed(_)
            | tree::CommandKind::Rate(_)
            | tree::CommandKind::Given(_)
                if progress.runs.is_some() =>
            {
                let error = Diagnostic::new(Code::Script, span, "this cannot be in a `repeat`");
                self.report.error(error.help("put it before the `repeat`"));
                return None;
            }
            tree::CommandKind::Rate(rate) => {
                self.rate(*rate, span, progress);
                return None;
            }
            tree::CommandKind::Repeat { count, head, body } => {
                self.repeat(*count, *head, body, progress)
            }
            tree::CommandKind::Seed(seed) => {
                self.seed(*seed, span, progress);
                return None;
            }
            tree::CommandKind::Given(facts) => {
                self.given(facts, span, progress);
                return None;
            }
            tree::CommandKind::Set(settings) => CommandKind::Set(
                settings
                    .iter()
                    .filter_map(|it| self.set(it, progress))
                    .collect(),
            ),
            tree::CommandKind::Start => {
                self.step(1, span, progress);
                CommandKind::Start
            }
            tree::CommandKind::Stop => {
                self.step(1, span, progress);
                CommandKind::Stop
            }
            tree::CommandKind::Tick(dt) => {
                self.step(1, span, progress);
                let dt = dt.as_ref().map_or(progress.tick, |dt| self.duration(dt));
                CommandKind::Tick { dt, count: 1 }
            }
            tree::CommandKind::Wait(duration) => {
                let count = self.duration(duration).div_ceil(progress.tick);
                self.step(count, span, progress);
                CommandKind::Tick {
                    dt: progress.tick,
                    count,
                }
            }
            tree::CommandKind::Send(call) => {
                self.step(1, span, progress);
                CommandKind::Send(self.signal(call)?)
            }
            tree::CommandKind::Expect(condition) => {
                let condition = self.expr(condition, Type::Bool);
                let mut read = HashSet::new();
                inputs_read(&condition, self.machine, &mut read);
                read.retain(|input| progress.unset.remove(input));
                self.require_values(&read, "this reads", span);
                CommandKind::Expect(condition)
            }
            tree::CommandKind::ExpectOutput {
                negated,
                output,
                times,
            } => {
                if progress.first_step.is_none() && !progress.has_gap {
                    let error = Diagnostic::new(Code::Script, span, "nothing has happened yet");
                    self.report.error(error.help(
                        "this covers the latest `tick`, `wait` or `send`; put one before it",
                    ));
                    progress.has_gap = true;
                }
                CommandKind::ExpectOutput {
                    negated: *negated,
                    output: self.output(output)?,
                    times: *times,
                }
            }
            tree::CommandKind::Error => return None,
        })
    }

    fn rate(&mut self, rate: u64, span: Span, progress: &mut Progress) {
        if (1..=limits::SCRIPT_RATE).contains(&rate) {
            progress.tick = tick_at_rate(rate);
        } else {
            let title = format!("a rate is from 1 to {} ticks a second", limits::SCRIPT_RATE);
            let help = "for ticks of any other length, write `repeat 10 { tick 2s }`";
            self.report
                .error(Diagnostic::new(Code::Script, span, title).help(help));
        }
    }

    fn repeat(
        &mut self,
        count: u64,
        head: Span,
        body: &[tree::Command],
        progress: &mut Progress,
    ) -> CommandKind {
        if count == 0 {
            let error = Diagnostic::new(Code::Script, head, "this `repeat` would run nothing");
            self.report.error(error.help("give it 1 round or more"));
        }
        let outer = progress.runs;
        progress.runs = Some(outer.unwrap_or(1).saturating_mul(count));
        // A round is work even if it is empty.
        self.count_runs(head, progress);
        let body = self.commands(body, progress);
        progress.runs = outer;
        CommandKind::Repeat { count, body }
    }

    fn count_runs(&mut self, span: Span, progress: &mut Progress) {
        let was_in_bounds = progress.is_within_limits();
        progress.commands_run = (progress.commands_run).saturating_add(progress.runs.unwrap_or(1));
        if was_in_bounds && !progress.is_within_limits() {
            let most = limits::SCRIPT_COMMANDS;
            let title = format!("this script runs more than {most} commands");
            let help = "`repeat` fewer times";
            self.report
                .error(Diagnostic::new(Code::Limit, span, title).help(help));
        }
    }

    fn seed(&mut self, seed: u64, span: Span, progress: &mut Progress) {
        let (title, other, label) = match (progress.seed.replace((seed, span)), progress.first_step)
        {
            (Some((_, first)), _) => ("a script has only one `seed`", first, "the first one"),
            (None, Some(step)) => (
                "`seed` must come before the first step",
                step,
                "the first step",
            ),
            (None, None) => return,
        };
        self.report
            .error(Diagnostic::new(Code::Script, span, title).related(other, label));
    }

    fn given(&mut self, facts: &[tree::Fact], span: Span, progress: &mut Progress) {
        if let Some(first) = progress.first_command {
            let error = Diagnostic::new(Code::Script, span, "`given` must come first");
            self.report
                .error(error.related(first, "put it before this"));
        }
        // A mistake in the machine may have hidden what is numbered.
        if !self.machine.has_errors {
            progress
                .given
                .extend(facts.iter().filter_map(|it| self.fact(it)));
        }
    }

    fn set(&mut self, written: &tree::Setting, progress: &mut Progress) -> Option<Given> {
        let Some(member) = self.find(Want::Input, &written.name) else {
            // It may have been meant for any of them.
            progress.unset.clear();
            return None;
        };
        let ty = type_of(member, self.machine);
        let value = self.value(&written.value, ty);
        if let Member::Query(id) = member {
            let message = &self.machine.queries[id].message;
            let arguments = match &written.arguments {
                Some(arguments) => {
                    Some(self.constant_arguments(message, &written.name, arguments)?)
                }
                None => None,
            };
            let arguments = arguments.filter(|values| !values.is_empty());
            if arguments.is_none() {
                progress.unset.remove(&member);
            }
            let later = written.later.iter().map(|it| self.value(it, ty));
            return Some(Given::Answers(
                id,
                arguments,
                [value].into_iter().chain(later).collect(),
            ));
        }
        progress.unset.remove(&member);
        if written.arguments.is_some() || !written.later.is_empty() {
            let title = format!(
                "`{}` is no query, so it takes one value and no arguments",
                written.name.text
            );
            self.report
                .error(Diagnostic::new(Code::Script, written.name.span, title));
        }
        match member {
            Member::Input(id) => Some(Given::Input(id, value)),
            Member::Var(id) => Some(Given::Var(id, value)),
            _ => None,
        }
    }

    fn value(&mut self, written: &tree::Expr, ty: Type) -> Value {
        self.constant(written, ty).unwrap_or(ty.zero())
    }

    pub fn duration(&mut self, written: &tree::Expr) -> u64 {
        match self.value(written, Type::Duration) {
            Value::Duration(micros) => micros,
            _ => 0,
        }
    }

    fn step(&mut self, count: u64, span: Span, progress: &mut Progress) {
        progress.first_step.get_or_insert(span);
        self.require_values(&std::mem::take(&mut progress.unset), "a step needs", span);
        let was_in_bounds = progress.is_within_limits();
        let count = count.saturating_mul(progress.runs.unwrap_or(1));
        progress.steps = progress.steps.saturating_add(count);
        if was_in_bounds && !progress.is_within_limits() {
            let title = format!("this script takes more than {} steps", limits::SCRIPT_STEPS);
            let help = match progress.runs {
                Some(runs @ 2..) => format!("this runs {runs} times; `repeat` fewer times"),
                _ => "each tick of a `wait` is a step; to skip ahead in one, use `tick 1h`"
                    .to_owned(),
            };
            self.report
                .error(Diagnostic::new(Code::Limit, span, title).help(help));
        }
    }

    fn require_values(&mut self, unset: &HashSet<Member>, subject: &str, span: Span) {
        if unset.is_empty() {
            return;
        }
        let mut unset = Vec::from_iter(unset);
        sort(&mut unset);
        let machine = self.machine;
        let name = |member: Member| match member {
            Member::Input(id) => machine.inputs[id].decl.name.as_str(),
            Member::Query(id) => machine.queries[id].message.decl.name.as_str(),
            _ => unreachable!("only inputs and queries lack values"),
        };
        let names = listed(unset.iter().map(|&&member| name(member)));
        let verb = if unset.len() == 1 { "has" } else { "have" };
        let settings = unset.iter().map(|&&member| {
            format!(
                "{} = {}",
                name(member),
                machine.types.show(type_of(member, machine).zero())
            )
        });
        let command = format!("set {}", Vec::from_iter(settings).join(", "));
        let title = format!("{subject} {names}, which {verb} no value yet");
        self.report.error(
            Diagnostic::new(Code::Script, span, title)
                .help(format!("write `{command}` first, or declare a default"))
                .fix(
                    format!("Insert `{command}`"),
                    vec![(
                        Span {
                            end: span.start,
                            ..span
                        },
                        format!("{command}; "),
                    )],
                ),
        );
    }

    fn signal(&mut self, call: &tree::Call) -> Option<Signal> {
        let found = if self.is_anim_end(&call.name) {
            self.sole_name(call, Want::Clip)
        } else {
            self.find(Want::Event, &call.name)
        };
        match found? {
            Member::Clip(clip) => Some(Signal::AnimEnd(clip)),
            Member::Event(id) => Some(Signal::Event(
                id,
                self.arguments(&self.machine.events[id], call, Self::value)?,
            )),
            _ => None,
        }
    }

    fn output(&mut self, written: &tree::Output) -> Option<OutputPattern> {
        let (want, name, arguments) = match written {
            tree::Output::Called(name, arguments) => (Want::Action, name, arguments),
            tree::Output::Asked(name, arguments) => (Want::Query, name, arguments),
            tree::Output::Played(name) => (Want::Clip, name, &None),
        };
        let (machine, member) = (self.machine, self.find(want, name)?);
        let mut values = |message| match arguments {
            Some(arguments) => self.constant_arguments(message, name, arguments).map(Some),
            None => Some(None),
        };
        match member {
            Member::Clip(clip) => Some(OutputPattern::Played(clip)),
            Member::Action(id) => Some(OutputPattern::Called(id, values(&machine.actions[id])?)),
            Member::Query(id) => Some(OutputPattern::Asked(
                id,
                values(&machine.queries[id].message)?,
            )),
            _ => None,
        }
    }

    /// The arguments after a name that could also stand alone, for any.
    fn constant_arguments(
        &mut self,
        message: &Message,
        name: &tree::Name,
        arguments: &[tree::Expr],
    ) -> Option<Vec<Value>> {
        let wildcard = arguments
            .iter()
            .zip(&message.fields)
            .find(|(argument, field)| {
                matches!(argument.kind, tree::ExprKind::Placeholder)
                    && !matches!(field.ty, Type::Host(_) | Type::Error)
            });
        if let Some((argument, field)) = wildcard {
            let help = format!(
                "write every value, or accept any with `{}` and no parentheses",
                name.text
            );
            let error = self.misplaced_host_value("_", argument.span, field.ty);
            self.report.error(error.help(help));
            return None;
        }
        let call = tree::Call {
            name: name.clone(),
            arguments: arguments.to_vec(),
            has_errors: false,
            span: name.span,
        };
        self.arguments(message, &call, Self::value)
    }
}

fn inputs_read(expr: &Expr, machine: &Machine, read: &mut HashSet<Member>) {
    expr.walk(&mut |part| match part.kind {
        ExprKind::Input(id) => _ = read.insert(Member::Input(id)),
        ExprKind::Ask(id, _) => _ = read.insert(Member::Query(id)),
        ExprKind::Let(id) => inputs_read(&machine.lets[id].value, machine, read),
        _ => {}
    });
}
