//! The steps that an [`Instance`] takes, and what can be asked of it between them.

use fsm_core::arith::Micros;

use super::eval::{Answer, BY_HANDLE, Frame, SameHost};
use super::instance::Instance;
use super::step::{Happening, Step};
use crate::model::{Signal, Value};
use crate::program::{Expr, Program};

/// A kind of step.
#[derive(Clone, Copy, Debug)]
pub enum Entry<'a> {
    /// [`Instance::start`].
    Start,
    /// [`Instance::stop`].
    Stop,
    /// [`Instance::tick`].
    Tick(Micros),
    /// [`Instance::send`]; `None` is something that the machine does not declare.
    Send(Option<&'a Signal>),
}

impl Instance {
    /// Takes any step, with the game's own `==` for host types. False for a start or a stop.
    #[inline]
    pub fn step(
        &mut self,
        program: &Program,
        entry: Entry,
        inputs: &[Value],
        same_host: SameHost,
        observe: &mut dyn FnMut(Happening),
    ) -> bool {
        let frame = Frame {
            same_host,
            ..Frame::new(program, inputs)
        };
        let mut step = Step::new(self, frame, observe);
        match entry {
            Entry::Start => step.run(program.entries.start),
            Entry::Stop => step.run(program.entries.stop),
            Entry::Tick(dt) => {
                step.frame.dt = dt;
                step.run(program.entries.tick);
                return step.has_moved;
            }
            Entry::Send(signal) => {
                step.sent = signal;
                step.run(program.entries.send);
                return step.has_fired;
            }
        }
        false
    }

    /// Enters the initial states, unless it has started.
    pub fn start(
        &mut self,
        program: &Program,
        inputs: &[Value],
        observe: &mut dyn FnMut(Happening),
    ) {
        self.step(program, Entry::Start, inputs, BY_HANDLE, observe);
    }

    /// Finishes it wherever it is.
    pub fn stop(
        &mut self,
        program: &Program,
        inputs: &[Value],
        observe: &mut dyn FnMut(Happening),
    ) {
        self.step(program, Entry::Stop, inputs, BY_HANDLE, observe);
    }

    /// Ticks. True if anything moved.
    pub fn tick(
        &mut self,
        program: &Program,
        dt: Micros,
        inputs: &[Value],
        observe: &mut dyn FnMut(Happening),
    ) -> bool {
        self.step(program, Entry::Tick(dt), inputs, BY_HANDLE, observe)
    }

    /// Sends an event or the end of a clip. True if any rule fired.
    pub fn send(
        &mut self,
        program: &Program,
        signal: &Signal,
        inputs: &[Value],
        observe: &mut dyn FnMut(Happening),
    ) -> bool {
        self.step(
            program,
            Entry::Send(Some(signal)),
            inputs,
            BY_HANDLE,
            observe,
        )
    }

    /// The value of an expression between steps. Before the start, the initial states count as active.
    pub fn evaluate(&self, program: &Program, expr: &Expr, inputs: &[Value]) -> Value {
        Frame::new(program, inputs).eval(&self.as_reported(program), expr)
    }

    /// The same, where queries have these answers.
    pub fn evaluate_with(
        &self,
        program: &Program,
        expr: &Expr,
        inputs: &[Value],
        answer: Answer,
    ) -> Value {
        let frame = Frame {
            answer: Some(answer),
            ..Frame::new(program, inputs)
        };
        frame.eval(&self.as_reported(program), expr)
    }

    /// The same for one that reads no input, with the game's own `==` for host types.
    pub fn evaluate_comparing(&self, program: &Program, expr: &Expr, same_host: SameHost) -> Value {
        let frame = Frame {
            same_host,
            ..Frame::new(program, &[])
        };
        frame.eval(&self.as_reported(program), expr)
    }

    /// Whether it has finished.
    pub fn is_done(&self, program: &Program) -> bool {
        self.evaluate(program, &program.is_finished(), &[])
            .is_true()
    }
}
