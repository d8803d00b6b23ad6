//! Random machines act alike compiled and interpreted.

use std::collections::BTreeSet;

use fsm_backends::{
    Case, Output, Plain, PlainVisitor, Step, Subject, Visitor, getters, random, shared_clocks,
};
use fsm_dsl::interpret::{Happening, Instance};
use fsm_dsl::model::Value;
use fsm_dsl::program::Note;

/// How many runs each machine is compared on.
pub const RUNS: u64 = 4;
/// How long they are.
pub const STEPS: usize = 60;

#[test]
fn compiled_and_interpreted_agree() {
    let mut comparison = Comparison::default();
    random::visit_all(&mut comparison);

    assert_eq!(comparison.machines, random::MACHINES);
    let unfired: Vec<_> = RULE_WORDS
        .iter()
        .filter(|word| !comparison.fired_words.contains(**word))
        .collect();
    assert!(unfired.is_empty(), "no rule with these fired: {unfired:?}");
    let unwritten: Vec<_> = OTHER_WORDS
        .iter()
        .filter(|word| !comparison.texts.contains(**word))
        .collect();
    assert!(unwritten.is_empty(), "no machine has these: {unwritten:?}");
}

#[test]
fn they_agree_without_features_where_afters_share_a_clock() {
    let mut comparison = Comparison::default();
    shared_clocks::visit_all(&mut comparison);

    assert_eq!(comparison.machines, shared_clocks::MACHINES);
    assert!(comparison.fired_words.contains("after "));
}

pub const RULE_WORDS: [&str; 19] = [
    "on e",
    "on anim_end",
    "when ",
    " for ",
    "else ->",
    "after ",
    "every ",
    "..",
    "stay",
    "pick",
    "-> C",
    "resume S",
    "resume shallow",
    "raise",
    "start(",
    "ready(",
    "elapsed",
    "done",
    "in(",
];
pub const OTHER_WORDS: [&str; 16] = [
    "one_way",
    "final state",
    "initial state",
    "extends",
    "extend state",
    "override state",
    "type ",
    "enum ",
    "latch ",
    "let ",
    "with ",
    "loop ",
    "enter {",
    "exit {",
    "update {",
    "dt",
];

#[derive(Default)]
struct Comparison {
    machines: usize,
    texts: String,
    fired_words: BTreeSet<&'static str>,
}

/// All that a game can see of one step.
#[derive(Debug)]
#[expect(dead_code, reason = "compared as printed, so that NaN equals NaN")]
struct Seen {
    result: (bool, Vec<Output>),
    active: Vec<String>,
    is_done: bool,
    getters: Vec<Value>,
}

/// Takes a step, or with none just looks.
type Compiled = Box<dyn FnMut(Option<&Step>) -> Seen>;

impl Visitor for Comparison {
    fn visit<M: Subject>(&mut self, case: &Case) {
        PlainVisitor::visit::<M>(self, case);
    }
}

impl PlainVisitor for Comparison {
    fn visit<M: Plain>(&mut self, case: &Case) {
        self.compare(case, |seed| {
            let mut machine = M::create(seed);
            Box::new(move |step| Seen {
                result: step.map(|step| step.run(&mut machine)).unwrap_or_default(),
                active: machine.active().map(str::to_owned).collect(),
                is_done: machine.is_done(),
                getters: machine.getters(),
            })
        });
    }
}

impl Comparison {
    fn compare(&mut self, case: &Case, create: fn(u64) -> Compiled) {
        let (program, text) = (&case.program, case.random.text());
        let mut fired = BTreeSet::new();
        for run in 0..RUNS {
            let steps = case.steps(run, STEPS);
            let mut compiled = create(steps.seed);
            let mut instance = Instance::new(program, steps.seed);
            for step in [None].into_iter().chain(steps.steps.iter().map(Some)) {
                let mut outputs = Vec::new();
                let mut observe = |happening: Happening| match happening {
                    Happening::Noted(Note::Fired(rule)) => _ = fired.insert(rule),
                    _ => outputs.extend(Output::of(happening)),
                };
                let result =
                    step.is_some_and(|step| step.interpret(program, &mut instance, &mut observe));
                let interpreted = Seen {
                    result: (result, outputs),
                    active: instance
                        .active(program)
                        .into_iter()
                        .map(|state| program.machine.name_of(state).to_owned())
                        .collect(),
                    is_done: instance.is_done(program),
                    getters: getters(program, &instance),
                };
                assert_eq!(
                    format!("{:?}", compiled(step)),
                    format!("{interpreted:?}"),
                    "run {run}, {step:?}\n{text}"
                );
            }
        }
        for rule in fired {
            let written = &text[program.machine.rules[rule].span.range()];
            self.fired_words
                .extend(RULE_WORDS.iter().filter(|word| written.contains(**word)));
        }
        self.machines += 1;
        self.texts += &text;
    }
}
