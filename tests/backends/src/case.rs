//! A random machine's step program, and random steps for it.

use std::sync::Arc;
use std::time::Duration;

use fsm_core::arith::Micros;
use fsm_dsl::compile::compile_text_without_checks;
use fsm_dsl::diagnostic::Code;
use fsm_dsl::interpret::{Happening, Instance, Player};
use fsm_dsl::model::{CommandKind, Given, NodeId, Signal, Value, VarId};
use fsm_dsl::program::{Expr, Place, Program};
use fsm_dsl::render::{Style, render};
use fsm_dsl::source::Sources;
use fsm_random::{RandomMachine, Shape};
use index_vec::Idx;

use crate::{Output, Plain};

/// A random machine, lowered.
#[derive(Clone)]
pub struct Case {
    /// Its text.
    pub random: RandomMachine,
    /// Its step program.
    pub program: Arc<Program>,
}

/// A run of a machine.
pub struct Steps {
    /// The seed of its chance.
    pub seed: u64,
    /// Its steps.
    pub steps: Vec<Step>,
}

/// One `tick`, `send` or `stop`.
#[derive(Clone, Debug)]
pub struct Step {
    /// Which of them.
    pub input: Input,
    /// A value for each of the machine's inputs.
    pub values: Vec<Value>,
    /// What the game writes to `pub var`s first.
    pub writes: Vec<(VarId, Value)>,
}

/// What a [`Step`] gives the machine.
#[derive(Clone, Debug)]
pub enum Input {
    /// Time.
    Tick(Micros),
    /// An event or the end of a clip.
    Send(Signal),
    /// A despawn.
    Stop,
}

impl Case {
    /// The machine for a seed that is known to give one.
    pub fn random(seed: u64) -> Self {
        Self::of_shape(seed, Shape::FULL).expect("the build script took this seed")
    }

    /// The same, of a machine with queries.
    pub fn asking(seed: u64) -> Self {
        Self::of_shape(seed, Shape::ASKING).expect("the build script took this seed")
    }

    /// The machine for a seed, unless its raised events form a cycle.
    pub fn of_shape(seed: u64, shape: Shape) -> Option<Self> {
        Self::of(RandomMachine::often_timed(seed, shape))
    }

    /// The machine, unless its raised events form a cycle.
    pub fn of(random: RandomMachine) -> Option<Self> {
        let compilation = compile_text_without_checks("random.fsm", &random.text());
        if let Some(error) = compilation
            .diagnostics
            .iter()
            .find(|found| found.code != Code::Cycle)
        {
            panic!(
                "{}\n{}",
                render(error, &compilation.sources, Style::Plain),
                random.text()
            );
        }
        let program = compilation.root_programs().next()?.1.clone();
        Some(Self { random, program })
    }

    /// A random run. Some of its inputs are NaN, its host values differ, and it may be
    /// stopped near its end.
    pub fn steps(&self, seed: u64, count: usize) -> Steps {
        let text = self.random.script(seed, count);
        let script = fsm_dsl::compile_script(
            &self.program.machine,
            &mut Sources::default(),
            "random",
            &text,
        );
        let script = script.unwrap_or_else(|errors| panic!("{errors:?}\n{text}"));
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut values = Player::new(&self.program, 0).inputs.raw;
        let (mut steps, mut writes) = (Vec::new(), Vec::new());
        for command in script.commands {
            let input = match command.kind {
                CommandKind::Tick { dt, .. } => Input::Tick(dt),
                CommandKind::Send(mut signal) => {
                    if let (Signal::Event(_, payload), false) =
                        (&mut signal, self.program.machine.queries.is_empty())
                    {
                        payload
                            .iter_mut()
                            .for_each(|value| *value = stirred(*value, &mut rng));
                    }
                    Input::Send(signal)
                }
                CommandKind::Set(set) => {
                    for given in set {
                        match given {
                            Given::Input(input, value) => {
                                values[input.index()] = stirred(value, &mut rng)
                            }
                            Given::Var(var, value) => writes.push((var, stirred(value, &mut rng))),
                            // A `World` answers instead.
                            Given::Answers(..) => {}
                        }
                    }
                    continue;
                }
                _ => continue,
            };
            steps.push(Step {
                input,
                values: values.clone(),
                writes: std::mem::take(&mut writes),
            });
        }
        if rng.bool() {
            steps[rng.usize(count * 3 / 4..count)].input = Input::Stop;
        }
        Steps {
            seed: script.seed,
            steps,
        }
    }
}

/// Now and then NaN for a number, and any host value for one.
pub(crate) fn stirred(value: Value, rng: &mut fastrand::Rng) -> Value {
    match value {
        Value::Float(_) if rng.u8(..20) == 0 => Value::Float(f32::NAN),
        Value::Host(_) => Value::Host(rng.u32(..4)),
        _ => value,
    }
}

/// What [`Plain::getters`] must give.
pub fn getters(program: &Program, instance: &Instance) -> Vec<Value> {
    let machine = &program.machine;
    let lets = machine
        .lets
        .iter()
        .zip(&program.lets)
        .filter(|(named, _)| named.owner == NodeId::ROOT && !named.reads_input);
    let params = machine
        .params
        .iter()
        .zip(&program.params)
        .filter(|(it, _)| it.owner == NodeId::ROOT);
    let vars = machine
        .vars
        .iter_enumerated()
        .filter(|(_, it)| it.owner == NodeId::ROOT && !it.is_hidden);
    (params.map(|(_, &param)| Expr::Function(param)))
        .chain(vars.map(|(var, _)| Expr::Get(Place::Var(var))))
        .chain(
            machine
                .latches
                .indices()
                .map(|latch| Expr::Get(Place::Latch(latch))),
        )
        .chain(lets.map(|(_, &function)| Expr::Function(function)))
        .chain(
            machine
                .nodes
                .indices()
                .filter(|&node| machine.nodes[node].is_shown())
                .map(Expr::In),
        )
        .map(|getter| instance.evaluate(program, &getter, &[]))
        .collect()
}

impl Step {
    /// Takes the step on the interpreter.
    pub fn interpret(
        &self,
        program: &Program,
        instance: &mut Instance,
        observe: &mut dyn FnMut(Happening),
    ) -> bool {
        for &(var, value) in &self.writes {
            instance.vars[var] = value;
        }
        match &self.input {
            Input::Tick(dt) => instance.tick(program, *dt, &self.values, observe),
            Input::Send(signal) => instance.send(program, signal, &self.values, observe),
            Input::Stop => {
                instance.stop(program, &self.values, observe);
                false
            }
        }
    }

    /// Takes the step on generated code. Gives what it returned, and what the game got.
    pub fn run<M: Plain>(&self, machine: &mut M) -> (bool, Vec<Output>) {
        let mut outputs = Vec::new();
        // One type for both calls, and for other tests, keeps the build short.
        let act: &mut dyn FnMut(M::Action) = &mut |action| outputs.push(M::output(action));
        let inputs = M::inputs(&self.values);
        let result = match &self.input {
            Input::Tick(dt) => machine.tick(Duration::from_micros(*dt), &inputs, act),
            Input::Send(signal) => machine.send(M::event(signal), &inputs, act),
            Input::Stop => {
                machine.stop(&inputs, act);
                false
            }
        };
        (result, outputs)
    }
}
