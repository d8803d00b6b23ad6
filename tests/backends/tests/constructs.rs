//! Each construct has an effect in the very runs on which the back ends are compared.

use std::collections::BTreeSet;

use fsm_backends::{Case, Subject, Visitor, random};

use crate::compiled::{RUNS, STEPS};
use crate::lowered::follow;

/// As the literal reading names them.
const CONSTRUCTS: [&str; 37] = [
    "wait",
    "wait until",
    "await",
    "await anim_end",
    "repeat",
    "-> in a sequence",
    "the end of a sequence",
    "a clip in a sequence",
    "resume at a wait",
    "on done",
    "fn",
    "a name of a block",
    "a state's var",
    "a state's param",
    "a state's let",
    "a state whose name repeats",
    "an arm's guard",
    "an arm's block",
    "f32 weights",
    "streak",
    "missed",
    "best",
    "after, picking stay",
    "default on",
    "default on, giving way",
    "if as a value",
    "round",
    "random i32",
    "random f32",
    "random duration",
    "pause",
    "on, in a pause",
    "clear",
    "remaining",
    "elapsed(State)",
    "a layer",
    "a shared loop",
];

#[derive(Default)]
struct Coverage(BTreeSet<&'static str>);

impl Visitor for Coverage {
    fn visit<M: Subject>(&mut self, case: &Case) {
        self.0
            .extend((0..RUNS).flat_map(|run| follow(case, run, STEPS).constructs));
    }
}

#[test]
fn the_compiled_machines_run_every_construct() {
    let mut coverage = Coverage::default();
    random::visit_all(&mut coverage);
    let missing = Vec::from_iter(CONSTRUCTS.iter().filter(|it| !coverage.0.contains(*it)));
    assert!(missing.is_empty(), "{missing:?}");
}
