//! The studio, without a server or a browser.

mod panels;
mod runs;
mod session;
mod simulation;

use std::rc::Rc;

use fsm_dsl::compile::compile_text_without_checks;

use super::protocol::{View, Zoom};
use super::script::Source;
use super::simulation::Simulation;
use super::version::Version;

fn version(text: &str) -> Option<Version> {
    let compilation = Rc::new(compile_text_without_checks("a.fsm", text));
    let program = compilation.root_programs().next()?.1.clone();
    Some(Version::new(compilation, program))
}

/// The version of a machine with these members.
fn with(members: &str) -> Version {
    version(&format!("machine M {{ {members} }}")).unwrap()
}

/// The simulation of a machine with these members, at the end of a script.
fn after(members: &str, script: &str) -> Simulation {
    let mut simulation = Simulation::new(with(members));
    if !script.is_empty() {
        load(&mut simulation, script);
    }
    simulation.run.seek(usize::MAX);
    simulation
}

fn load(simulation: &mut Simulation, text: &str) {
    simulation.load(Source::of_text(text).unwrap().0).unwrap();
}

fn view(simulation: &Simulation) -> View {
    simulation.view(Zoom::default())
}

fn notice(simulation: &Simulation) -> String {
    simulation.notices().join(" ")
}

/// Takes new steps, with clips that last a second.
fn advance(simulation: &mut Simulation, steps: usize) {
    (0..steps).for_each(|_| assert!(simulation.run.advance(Some(1_000_000))));
}
