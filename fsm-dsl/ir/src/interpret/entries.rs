//! The steps that an [`Instance`] takes, and what can be asked of it between them.

use fsm_core::arith::Micros;

use super::eval::{Answer, Frame};
use super::instance::Instance;
use super::step::{Happening, Step};
use crate::model::{Signal, Value};
use crate::program::{Expr, Program};

impl Instance {
    /// Enters the initial states, unless it has started.
    pub fn start(
        &mut self,
        program: &Program,
        inputs: &[Value],
        observe: &mut dyn FnMut(Happening),
    ) {
        Step::new(self, Frame::new(program, inputs), observe).run(program.entries.start);
    }

    /// Finishes it wherever it is.
    pub fn stop(
        &mut self,
        program: &Program,
        inputs: &[Value],
        observe: &mut dyn FnMut(Happening),
    ) {
        Step::new(self, Frame::new(program, inputs), observe).run(program.entries.stop);
    }

    /// Ticks. True if anything moved.
    pub fn tick(
        &mut self,
        program: &Program,
        dt: Micros,
        inputs: &[Value],
        observe: &mut dyn FnMut(Happening),
    ) -> bool {
        let mut step = Step::new(
            self,
            Frame {
                dt,
                ..Frame::new(program, inputs)
            },
            observe,
        );
        step.run(program.entries.tick);
        step.has_moved
    }

    /// Sends an event or the end of a clip. True if any rule fired.
    pub fn send(
        &mut self,
        program: &Program,
        signal: &Signal,
        inputs: &[Value],
        observe: &mut dyn FnMut(Happening),
    ) -> bool {
        let mut step = Step::new(self, Frame::new(program, inputs), observe);
        step.sent = Some(signal);
        step.run(program.entries.send);
        step.has_fired
    }

    /// Sends something that the machine does not declare. True if a rule fired as it started.
    pub fn send_unknown(
        &mut self,
        program: &Program,
        inputs: &[Value],
        observe: &mut dyn FnMut(Happening),
    ) -> bool {
        let mut step = Step::new(self, Frame::new(program, inputs), observe);
        step.run(program.entries.send);
        step.has_fired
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

    /// Whether it has finished.
    pub fn is_done(&self, program: &Program) -> bool {
        self.evaluate(program, &program.is_finished(), &[])
            .is_true()
    }
}
