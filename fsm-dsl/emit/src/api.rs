//! A machine's public methods and traits.

use super::getters::method_names;
use super::idle::IdleTest;
use super::lints;
use super::literal::list;
use super::names::Namespace;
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

const STOP: StepMethod = StepMethod {
    name: "stop",
    doc: "Finishes it wherever it is, as on a despawn: the active states' `exit` blocks run.",
    ..START
};

pub(super) const STEP_METHODS: [StepMethod; 3] = [START, TICK, SEND];

impl StepMethod {
    /// All of the inherent method but its body.
    pub fn head(&self, module: &Module) -> String {
        self.head_as(module, "pub", self.name)
    }

    fn head_as(&self, module: &Module, visibility: &str, name: &str) -> String {
        let (receiver, ty) = module.interface.receiver();
        let Self {
            doc,
            parameters,
            result,
            ..
        } = self;
        format!(
            "/// {doc}\n#[inline] {visibility} fn {name}(&mut self, {parameters}, {receiver}: {ty}) {result}"
        )
    }
}

/// Past this many rules, all callers share one copy of the step, whatever their closures.
const MOST_RULES_TO_COPY: usize = 256;

impl Printer<'_> {
    /// Prints the machine's `impl` blocks.
    pub fn api(&self, out: &mut String, idle: Option<&IdleTest>, has_tables: bool) {
        let ty = self.module.type_name();
        let inputs = self.module.interface.inputs.iter().map(|input| input.ty);
        self.allow("clippy::inline_always", true);
        let is_small = lints::is_small(inputs) || self.storage.is_small();
        self.allow("clippy::trivially_copy_pass_by_ref", is_small);
        put!(out, "impl super::{ty} {{");
        self.item(out, |out| self.constructor(out));
        let entries = self.program.entries;
        put!(
            out,
            "{} {{ {} }}",
            START.head(self.module),
            self.run_step(entries.start)
        );
        self.tick_method(out, idle);
        tick_all(out, self.module, has_tables);
        put!(
            out,
            "{} {{ {} step.{}; step.fired }}",
            SEND.head(self.module),
            self.new_step("0"),
            self.run(entries.send)
        );
        let stop = self.run_step(entries.stop);
        put!(out, "{} {{ {stop} }}", stop_head(self.module));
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
        if !self.module.interface.asks() {
            put!(
                out,
                "impl rt::Seeded for super::{ty} {{ fn from_seed({seed}: u64) -> Self {{ {make} }} }}"
            );
        }
        machine_trait(out, self.module);
    }

    /// A statement that takes a step without a result.
    fn run_step(&self, entry: ProcId) -> String {
        let (receiver, run) = (self.lent_receiver(), self.run(entry));
        format!("Step::new(self, inputs, 0, {receiver}).{run};")
    }

    /// Statements that make `step` from `self`, `inputs` and `act`.
    pub fn new_step(&self, dt: &str) -> String {
        let ((name, _), lent) = (self.module.interface.receiver(), self.lent_receiver());
        let step = format!("let mut step = Step::new(self, inputs, {dt}, {name});");
        match lent == name {
            true => step,
            false => format!("let {name} = {lent}; {step}"),
        }
    }

    fn lent_receiver(&self) -> &'static str {
        let is_copied = self.machine.rules.len() <= MOST_RULES_TO_COPY;
        match (self.module.interface.asks(), is_copied) {
            (true, true) => "game",
            (false, true) => "&mut { act }",
            (true, false) => "&mut { game } as &mut dyn Game",
            (false, false) => "&mut { act } as &mut dyn FnMut(Action)",
        }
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
        for var in &self.machine.vars {
            self.allow_for_value(var.initial);
        }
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

/// The name of the inherent method for `stop`, which gives way to a getter.
fn stop_name(module: &Module) -> String {
    Namespace::with(method_names(module)).claim(STOP.name.to_owned())
}

/// The `stop` that no getter can displace.
pub(super) fn stop_of_trait(module: &Module) -> &'static str {
    if module.interface.asks() {
        "rt::Asking::stop"
    } else {
        "rt::Machine::stop"
    }
}

/// All of that method but its body. Under another name, only the trait offers it.
pub(super) fn stop_head(module: &Module) -> String {
    let name = stop_name(module);
    STOP.head_as(module, if name == STOP.name { "pub" } else { "" }, &name)
}

/// Prints `impl Machine` or `impl Asking`, which calls the inherent methods.
pub(super) fn machine_trait(out: &mut String, module: &Module) {
    let (ty, stop) = (module.type_name(), stop_name(module));
    if module.interface.asks() {
        return put!(out, "rt::impl_asking!(super::{ty}, {stop});");
    }
    put!(
        out,
        "impl rt::Machine for super::{ty} {{
            type Inputs = Inputs; type Event = Event; type Action = Action;
            rt::forward_to_inherent_methods!({stop});
        }}"
    );
}

/// Prints the method `tick_all`.
pub(super) fn tick_all(out: &mut String, module: &Module, has_tables: bool) {
    const OF_ACT: (&str, &str) = ("act", "impl FnMut(usize, Action)");
    let ((receiver, ty), function, given) = match (module.interface.asks(), has_tables) {
        // Those that ask wait their turn anyway, and over structs the passes cost what they save.
        (true, _) => (
            ("game", "&mut (impl IndexedGame + ?Sized)"),
            "tick_each_asking",
            "game",
        ),
        (false, true) => (OF_ACT, "tick_all", "&mut { act }"),
        (false, false) => (OF_ACT, "tick_each", "act"),
    };
    put!(
        out,
        "/// Ticks every machine with the inputs at its index, which `{receiver}` is given too.
        ///
        /// The actions come in the same order as from ticking the machines one by one.
        ///
        /// # Panics
        /// If the slices differ in length, before any machine is touched.
        #[inline] #[track_caller]
        pub fn tick_all(machines: &mut [Self], dt: Duration, inputs: &[Inputs], {receiver}: {ty}) {{
            rt::fast::{function}(machines, dt, inputs, {given});
        }}"
    );
}
