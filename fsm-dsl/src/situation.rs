//! An instance as script text.

use fsm_dsl_emit::{Describer, Interface};
use fsm_dsl_ir::interpret::Instance;
use fsm_dsl_ir::program::Program;
use fsm_dsl_ir::source::Sources;

/// The `seed` and `given` lines that begin a script where an instance is. They set no input.
pub fn show_situation(program: &Program, sources: &Sources, instance: &Instance) -> String {
    let describer = Describer {
        sources,
        types: &program.machine.types,
        text: str::to_owned,
    };
    let layout = describer.layout(program, Interface::of(&program.machine));
    layout.situation(&instance.words(program)).to_string()
}
