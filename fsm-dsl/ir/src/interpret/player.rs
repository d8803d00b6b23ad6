//! Runs a script's commands, and judges its `expect`s.

use std::slice;

use index_vec::IndexVec;

use super::trace::{show_call, show_states, trace_line};
use super::{Happening, Instance};
use crate::diagnostic::{Code, Diagnostic};
use crate::model::{
    ActionId, ClipId, Command, CommandKind, Expr, ExprKind, InputId, OutputPattern, Script, Value,
    unroll,
};
use crate::program::Program;

/// How many of a step's actions a failed `expect` lists.
const LISTED_OUTPUTS: usize = 8;

/// A machine, its inputs, and what the game got from the latest `tick`, `wait` or `send`.
#[derive(Clone, Debug)]
pub struct Player<'a> {
    /// What it runs.
    pub program: &'a Program,
    /// The machine.
    pub instance: Instance,
    /// The inputs. One that has no value yet holds zero, which a checked script never reads.
    pub inputs: IndexVec<InputId, Value>,
    outputs: Vec<Output>,
}

#[derive(Clone, Debug)]
enum Output {
    Called(ActionId, Vec<Value>),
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
            outputs: Vec::new(),
        }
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
                _ => {}
            }
            observe(happening);
        };
        let failure = match &command.kind {
            CommandKind::Set(values) => {
                values
                    .iter()
                    .for_each(|&(input, value)| inputs[input] = value);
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
        self.instance
            .evaluate(self.program, &self.program.expr(expr), &self.inputs.raw)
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
        let count = self
            .outputs
            .iter()
            .filter(|output| output.matches(pattern))
            .count() as u64;
        if times.map_or(count > 0, |times| count == times) != negated {
            return None;
        }
        let machine = &self.program.machine;
        let shown = self
            .outputs
            .iter()
            .take(LISTED_OUTPUTS)
            .map(|output| match output {
                Output::Called(action, arguments) => {
                    format!("`{}`", show_call(machine, *action, arguments))
                }
                Output::Played(clip) => format!("`play {}`", machine.clips[*clip].decl.name),
            });
        let mut got = shown.collect::<Vec<_>>().join(", ");
        match self.outputs.len() {
            0 => return Some("the game got nothing".to_owned()),
            all if all > LISTED_OUTPUTS => got += &format!(" and {} more", all - LISTED_OUTPUTS),
            _ => {}
        }
        Some(match count {
            0 => format!("the game got only {got}"),
            1 => format!("it happened once: the game got {got}"),
            _ => format!("it happened {count} times: the game got {got}"),
        })
    }
}

impl Output {
    fn matches(&self, pattern: &OutputPattern) -> bool {
        match (self, pattern) {
            (Output::Played(clip), OutputPattern::Played(wanted)) => clip == wanted,
            (
                Output::Called(action, arguments),
                OutputPattern::Called(wanted, wanted_arguments),
            ) => {
                let mut pairs = arguments.iter().zip(wanted_arguments.iter().flatten());
                action == wanted
                    && pairs.all(|(got, wanted)| got == wanted || matches!(wanted, Value::Host(_)))
            }
            _ => false,
        }
    }
}

/// Runs a whole script, and gives `print` each line of its trace.
///
/// # Errors
/// At the first `expect` that does not hold.
pub fn run_script(
    program: &Program,
    script: &Script,
    print: &mut dyn FnMut(String),
) -> Result<(), Diagnostic> {
    let mut player = Player::new(program, script.seed);
    unroll(&script.commands, |command, rounds| {
        let verdict = player.run(command, &mut |happening| {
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
