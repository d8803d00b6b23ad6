//! Runs a script's commands, and judges its `expect`s.

use std::slice;

use fsm_core::Answers;
use index_vec::IndexVec;

use super::trace::{Decision, show_call, show_question, show_states, trace_line};
use super::{Happening, Instance};
use crate::diagnostic::{Code, Diagnostic};
use crate::model::{
    ActionId, ClipId, Command, CommandKind, Expr, ExprKind, Given, InputId, OutputPattern, QueryId,
    Script, Value, unroll,
};
use crate::program::Program;

/// How many of a step's actions a failed `expect` lists.
const LISTED_OUTPUTS: usize = 8;

/// What one `set` has told a query to answer.
type Scripted = Answers<Vec<Value>, Vec<Value>>;

/// A machine, its inputs, and what the game got from the latest `tick`, `wait` or `send`.
#[derive(Clone, Debug)]
pub struct Player<'a> {
    /// What it runs.
    pub program: &'a Program,
    /// The machine.
    pub instance: Instance,
    /// The inputs. One that has no value yet holds zero, which a checked script never reads.
    pub inputs: IndexVec<InputId, Value>,
    answers: IndexVec<QueryId, Vec<Scripted>>,
    outputs: Vec<Output>,
}

#[derive(Clone, Debug)]
enum Output {
    Called(ActionId, Vec<Value>),
    Asked(QueryId, Vec<Value>),
    Played(ClipId),
}

impl<'a> Player<'a> {
    /// A machine that has not started, with its inputs at their defaults.
    pub fn new(program: &'a Program, seed: u64) -> Self {
        let inputs = program
            .machine
            .inputs
            .iter()
            .map(|input| input.default.unwrap_or(input.ty.zero()));
        Self {
            program,
            instance: Instance::new(program, seed),
            inputs: inputs.collect(),
            answers: program.machine.queries.iter().map(|_| Vec::new()).collect(),
            outputs: Vec::new(),
        }
    }

    /// A machine as a script begins it, for the script's commands to be [run](Self::run) on.
    ///
    /// # Errors
    /// As [`Instance::given`].
    pub fn of_script(program: &'a Program, script: &Script) -> Result<Self, Diagnostic> {
        Ok(Self {
            instance: Instance::given(program, script)?,
            ..Self::new(program, script.seed)
        })
    }

    /// Runs one command.
    ///
    /// # Errors
    /// If it is an `expect` that does not hold, or a `repeat` with one.
    pub fn run(
        &mut self,
        command: &Command,
        observe: &mut dyn FnMut(Happening),
    ) -> Result<(), Diagnostic> {
        let Self {
            program,
            instance,
            inputs,
            answers,
            outputs,
        } = self;
        if command.kind.is_step() {
            outputs.clear();
        }
        let mut record = |happening: Happening| {
            match happening {
                Happening::Called(action, arguments) => {
                    outputs.push(Output::Called(action, arguments.to_vec()))
                }
                Happening::Played(clip) => outputs.push(Output::Played(clip)),
                Happening::Asked(query, arguments, answer) => {
                    let arguments = arguments.to_vec();
                    answer.set(
                        Answers::give(&mut answers[query], &arguments).unwrap_or(answer.get()),
                    );
                    outputs.push(Output::Asked(query, arguments));
                }
                _ => {}
            }
            observe(happening);
        };
        let failure = match &command.kind {
            CommandKind::Set(all) => {
                all.iter().for_each(|given| self.give(given));
                None
            }
            CommandKind::Start => {
                instance.start(program, &inputs.raw, &mut record);
                None
            }
            CommandKind::Stop => {
                instance.stop(program, &inputs.raw, &mut record);
                None
            }
            CommandKind::Tick { dt, count } => {
                (0..*count).for_each(|_| _ = instance.tick(program, *dt, &inputs.raw, &mut record));
                None
            }
            CommandKind::Send(signal) => {
                instance.send(program, signal, &inputs.raw, &mut record);
                None
            }
            CommandKind::Repeat { .. } => {
                return unroll(slice::from_ref(command), |command, rounds| {
                    (self.run(command, observe)).map_err(|failure| rounds.locate(failure))
                });
            }
            CommandKind::Expect(claim) => self.refute(claim),
            CommandKind::ExpectOutput {
                negated,
                output,
                times,
            } => self.refute_output(*negated, output, *times),
        };
        let Some(label) = failure else { return Ok(()) };
        let states = show_states(self.program, &self.instance);
        let error =
            Diagnostic::new(Code::Expect, command.span, "this `expect` does not hold").label(label);
        Err(if states.is_empty() {
            error
        } else {
            error.note(format!("the active states are: {states}"))
        })
    }

    /// The value of one of the machine's or the script's expressions, now.
    pub fn evaluate(&self, expr: &Expr) -> Value {
        let program = self.program;
        let answer = |query: QueryId, arguments: &[Value]| {
            Answers::peek(&self.answers[query], &arguments.to_vec())
                .unwrap_or(program.machine.queries[query].unanswered())
        };
        (self.instance).evaluate_with(program, &program.expr(expr), &self.inputs.raw, &answer)
    }

    /// Does one part of a `set`.
    pub fn give(&mut self, given: &Given) {
        match given {
            Given::Input(input, value) => self.inputs[*input] = *value,
            Given::Var(var, value) => self.instance.vars[*var] = *value,
            Given::Answers(query, arguments, values) => {
                let new = Answers::new(arguments.clone(), values.clone());
                self.answers[*query].retain(|earlier| !new.hides(earlier));
                self.answers[*query].push(new);
            }
        }
    }

    /// Why a claim is false, if it is: the values of the names in it.
    fn refute(&self, claim: &Expr) -> Option<String> {
        if self.evaluate(claim).is_true() {
            return None;
        }
        let machine = &self.program.machine;
        let mut values = Vec::new();
        claim.walk(&mut |expr| {
            let decl = match expr.kind {
                ExprKind::Input(id) => &machine.inputs[id].decl,
                ExprKind::Ask(id, _) => &machine.queries[id].message.decl,
                ExprKind::Var(id) => &machine.vars[id].decl,
                ExprKind::Param(id) => &machine.params[id].decl,
                ExprKind::Let(id) => &machine.lets[id].decl,
                ExprKind::Latch(id) => &machine.latches[id].decl,
                _ => return,
            };
            let value = format!(
                "`{}` is {}",
                decl.name,
                machine.types.show(self.evaluate(expr))
            );
            if !values.contains(&value) {
                values.push(value);
            }
        });
        Some(if values.is_empty() {
            "this is false".to_owned()
        } else {
            values.join(", ")
        })
    }

    fn refute_output(
        &self,
        negated: bool,
        pattern: &OutputPattern,
        times: Option<u64>,
    ) -> Option<String> {
        let is_question = matches!(pattern, OutputPattern::Asked(..));
        let outputs = self.outputs.iter();
        let outputs =
            Vec::from_iter(outputs.filter(|it| matches!(it, Output::Asked(..)) == is_question));
        let count = outputs.iter().filter(|it| it.matches(pattern)).count() as u64;
        if times.map_or(count > 0, |times| count == times) != negated {
            return None;
        }
        let machine = &self.program.machine;
        let verb = if is_question { "was asked" } else { "got" };
        let shown = outputs
            .iter()
            .take(LISTED_OUTPUTS)
            .map(|output| match output {
                Output::Called(action, arguments) => {
                    format!("`{}`", show_call(machine, *action, arguments))
                }
                Output::Asked(query, arguments) => {
                    format!("`{}`", show_question(machine, *query, arguments))
                }
                Output::Played(clip) => format!("`play {}`", machine.clips[*clip].decl.name),
            });
        let mut got = shown.collect::<Vec<_>>().join(", ");
        match outputs.len() {
            0 => return Some(format!("the game {verb} nothing")),
            all if all > LISTED_OUTPUTS => got += &format!(" and {} more", all - LISTED_OUTPUTS),
            _ => {}
        }
        Some(match count {
            0 => format!("the game {verb} only {got}"),
            1 => format!("it happened once: the game {verb} {got}"),
            _ => format!("it happened {count} times: the game {verb} {got}"),
        })
    }
}

impl Output {
    fn matches(&self, pattern: &OutputPattern) -> bool {
        match (self, pattern) {
            (Output::Played(clip), OutputPattern::Played(wanted)) => clip == wanted,
            (Output::Called(action, got), OutputPattern::Called(wanted, arguments)) => {
                action == wanted && arguments.as_ref().is_none_or(|it| it == got)
            }
            (Output::Asked(query, got), OutputPattern::Asked(wanted, arguments)) => {
                query == wanted && arguments.as_ref().is_none_or(|it| it == got)
            }
            _ => false,
        }
    }
}

/// Runs a whole script, and gives `print` a line for each thing that a game could see.
///
/// # Errors
/// At the first `expect` that does not hold.
pub fn run_script(
    program: &Program,
    script: &Script,
    print: &mut dyn FnMut(String),
) -> Result<(), Diagnostic> {
    print_run(program, script, None, print)
}

/// Like [`run_script`], with a line for each arm that a rule takes.
///
/// # Errors
/// At the first `expect` that does not hold.
pub fn trace_script(
    program: &Program,
    script: &Script,
    print: &mut dyn FnMut(String),
) -> Result<(), Diagnostic> {
    print_run(program, script, Some(Decision::default()), print)
}

fn print_run(
    program: &Program,
    script: &Script,
    mut decision: Option<Decision>,
    print: &mut dyn FnMut(String),
) -> Result<(), Diagnostic> {
    let mut player = Player::of_script(program, script)?;
    unroll(&script.commands, |command, rounds| {
        let verdict = player.run(command, &mut |happening| {
            if let (Some(decision), Happening::Noted(note)) = (&mut decision, happening) {
                for arm in decision.follow(note) {
                    print(format!("take {}", program.arms[arm].label));
                }
            }
            trace_line(&program.machine, happening)
                .into_iter()
                .for_each(&mut *print)
        });
        verdict.map_err(|failure| rounds.locate(failure))?;
        if command.kind.is_step() {
            print(
                format!("= {}", show_states(program, &player.instance))
                    .trim_end()
                    .to_owned(),
            );
        }
        Ok(())
    })
}
