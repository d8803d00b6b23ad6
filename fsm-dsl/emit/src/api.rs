//! A machine's public methods and traits.

use super::getters::method_names;
use super::literal::list;
use super::plan::Module;
use super::printer::Printer;
use fsm_dsl_ir::program::ProcId;

/// One of the kinds of step, as a public method.
pub(super) struct StepMethod {
    pub name: &'static str,
    pub doc: &'static str,
    /// What it takes between `self` and `act`.
    pub parameters: &'static str,
    pub arguments: &'static str,
    pub result: &'static str,
}

pub(super) const START: StepMethod = StepMethod {
    name: "start",
    doc: "Enters the initial states now, and not at the first step. Later calls do nothing.",
    parameters: "inputs: &Inputs",
    arguments: "inputs",
    result: "",
};

pub(super) const TICK: StepMethod = StepMethod {
    name: "tick",
    doc: "Lets `dt` pass and tries the polled and timed rules. True if anything moved.",
    parameters: "dt: Duration, inputs: &Inputs",
    arguments: "dt, inputs",
    result: "-> bool",
};

pub(super) const SEND: StepMethod = StepMethod {
    name: "send",
    doc: "Tries the rules for an event. True if any fired.",
    parameters: "event: Event, inputs: &Inputs",
    arguments: "event, inputs",
    result: "-> bool",
};

pub(super) const STOP: StepMethod = StepMethod {
    name: "stop",
    doc: "Finishes it wherever it is, as on a despawn: the active states' `exit` blocks run.",
    ..START
};

pub(super) const STEP_METHODS: [StepMethod; 3] = [START, TICK, SEND];

impl StepMethod {
    /// All of the inherent method but its body.
    pub fn head(&self) -> String {
        format!("/// {}\n#[inline] pub {}", self.doc, self.signature())
    }

    fn signature(&self) -> String {
        let Self {
            name,
            parameters,
            result,
            ..
        } = self;
        format!("fn {name}(&mut self, {parameters}, act: impl FnMut(Action)) {result}")
    }
}

/// Past this many rules, all callers share one copy of the step, whatever their closures.
const MOST_RULES_TO_COPY: usize = 256;

impl Printer<'_> {
    /// Prints the machine's `impl` blocks.
    pub fn api(&self, out: &mut String) {
        let ty = self.module.type_name();
        put!(out, "impl super::{ty} {{");
        self.constructor(out);
        let entries = self.program.entries;
        put!(
            out,
            "{} {{ {} }}",
            START.head(),
            self.run_step(entries.start, "0")
        );
        self.tick_methods(out);
        put!(
            out,
            "{} {{ {} step.fired }}",
            SEND.head(),
            self.run_step(entries.send, "0")
        );
        self.getters(out);
        self.function_methods(out);
        out.push_str("}\n");

        let (seed, make) = if self.program.uses_chance {
            ("seed", "Self::seeded(seed)")
        } else {
            put!(
                out,
                "impl Default for super::{ty} {{ fn default() -> Self {{ Self::new() }} }}"
            );
            ("_", "Self::new()")
        };
        put!(
            out,
            "impl rt::Seeded for super::{ty} {{ fn from_seed({seed}: u64) -> Self {{ {make} }} }}"
        );
        machine_trait(out, self.module, &self.run_step(entries.stop, "0"));
    }

    /// Statements that make `step` from `self`, `inputs` and `act`, and run a procedure on it.
    pub fn run_step(&self, entry: ProcId, dt: &str) -> String {
        let share = if self.machine.rules.len() > MOST_RULES_TO_COPY {
            "let act: &mut dyn FnMut(Action) = &mut { act };"
        } else {
            ""
        };
        let run = self.run(entry);
        format!("{share} let mut step = Step::new(self, inputs, {dt}, act); step.{run};")
    }

    fn constructor(&self, out: &mut String) {
        let (more, signature) = if self.program.uses_chance {
            (
                " Those with equal seeds draw the same chances.",
                "seeded(seed: u64)",
            )
        } else {
            ("", "new()")
        };
        let constness = if self.storage.is_const() { "const" } else { "" };
        let fields = self.storage.fields.iter();
        let fields = list(fields.map(|field| format!("{}: {}", field.name, field.initial)));
        put!(out, "/// A machine that has not started.{more}");
        put!(
            out,
            "#[must_use] pub {constness} fn {signature} -> Self {{ Self {{ {fields} }} }}"
        );
    }
}

/// Prints `impl Machine`, which calls the inherent methods. With `stop` it is the other way
/// round, since a getter of that name takes the inherent method's place.
pub(super) fn machine_trait(out: &mut String, module: &Module, stop: &str) {
    let ty = module.type_name();
    if !method_names(module).any(|name| name == STOP.name) {
        put!(
            out,
            "impl super::{ty} {{ {} {{ rt::Machine::stop(self, inputs, act); }} }}",
            STOP.head()
        );
    }
    put!(out, "impl rt::Machine for super::{ty} {{");
    put!(
        out,
        "type Inputs = Inputs; type Event = Event; type Action = Action;"
    );
    put!(out, "#[inline] {} {{ {stop} }}", STOP.signature());
    for method in STEP_METHODS {
        let StepMethod {
            name, arguments, ..
        } = method;
        let end = if method.result.is_empty() { ";" } else { "" };
        put!(
            out,
            "#[inline] {} {{ Self::{name}(self, {arguments}, act){end} }}",
            method.signature()
        );
    }
    put!(
        out,
        "#[inline] fn is_done(&self) -> bool {{ Self::is_done(self) }}
        #[inline] #[track_caller]
        fn tick_all(machines: &mut [Self], dt: Duration, inputs: &[Inputs], act: impl FnMut(usize, Action)) {{
            Self::tick_all(machines, dt, inputs, act);
        }}
        fn active(&self) -> impl Iterator<Item = &'static str> {{ Self::active(self) }}
        }}"
    );
}
