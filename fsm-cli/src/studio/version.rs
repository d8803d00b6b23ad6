//! One machine as it was saved, and what the studio works out from it once.

use std::rc::Rc;
use std::sync::Arc;

use fsm_dsl::compile::Compilation;
use fsm_dsl::model::Test;
use fsm_dsl::program::Program;

use super::controls::Controls;
use super::thresholds::Thresholds;
use super::timeline::Rows;

/// A version of a machine.
pub struct Version {
    /// What it is from. The file may have changed since.
    pub compilation: Rc<Compilation>,
    pub program: Arc<Program>,
    pub thresholds: Thresholds,
    pub controls: Controls,
    pub rows: Rows,
}

impl Version {
    /// `program` is one of the compilation's.
    pub fn new(compilation: Rc<Compilation>, program: Arc<Program>) -> Self {
        let thresholds = Thresholds::new(&program.machine, &compilation.sources);
        Self {
            controls: Controls::new(&program, &thresholds),
            rows: Rows::new(&program.machine),
            compilation,
            program,
            thresholds,
        }
    }

    /// The tests for this machine, and not for another of its name.
    pub fn tests(&self) -> impl Iterator<Item = &Test> {
        let (unit, own) = (&self.compilation.unit, self.program.machine.decl.span);
        (unit.tests.iter()).filter(move |test| unit.machines[test.machine].decl.span == own)
    }
}
