//! What a step's queue holds: raised events, and the nodes that have become `done`.

use fsm_dsl_ir::model::{Machine, NodeId, StmtKind};

use super::names::camel;
use super::ordinal::Ordinal;
use super::printer::Printer;

impl Printer<'_> {
    /// The type of the queue's items, without their moments.
    pub fn raised_type(&self) -> &'static str {
        if self.program.on_done.is_empty() {
            "Event"
        } else {
            "Raised"
        }
    }

    pub fn raised_event(&self, event: String) -> String {
        if self.program.on_done.is_empty() {
            event
        } else {
            format!("Raised::Event({event})")
        }
    }

    pub fn raised_done(&self, node: NodeId) -> String {
        self.raised.at(self.program.on_done.up_to(&node).len() - 1)
    }

    pub fn enqueue(&self, out: &mut String, item: &str, step: &str) {
        match self.queues_moments() {
            true => put!(out, "{step}queue.push(({item}, {step}agenda.now()));"),
            false => put!(out, "{step}queue.push({item});"),
        }
    }

    /// A statement that runs the search for the item in the variable `raised`.
    pub fn call_offer_raised(&self, step: &str) -> String {
        match self.program.on_done.is_empty() {
            true => self.call_offer(step, "raised"),
            false => format!("{step}offer_raised(raised);"),
        }
    }

    /// Prints the enum `Raised`, if there is one.
    pub fn define_raised(&self, out: &mut String) {
        if !self.program.on_done.is_empty() {
            let event = if raises_events(self.machine) {
                "Event(Event),"
            } else {
                ""
            };
            put!(
                out,
                "/// What waits in the queue. A rule that can never fire may be all that raises one."
            );
            put!(
                out,
                "#[allow(dead_code, clippy::enum_variant_names)] #[derive(Clone, Copy)] enum Raised {{ {event} {} }}",
                self.raised.variants.join(", ")
            );
        }
    }

    /// Prints the method of `Step` that runs the search for one of those.
    pub fn offer_raised(&self, out: &mut String) {
        if self.program.on_done.is_empty() {
            return;
        }
        self.method(
            out,
            &format!(
                "{} fn offer_raised(&mut self, raised: Raised)",
                self.inline()
            ),
            |out| {
                self.allow("clippy::match_same_arms", true);
                put!(out, "match raised {{");
                if raises_events(self.machine) {
                    put!(
                        out,
                        "Raised::Event(event) => {{ {} }}",
                        self.call_offer("self.", "event")
                    );
                }
                for &(node, search) in self.program.on_done.iter() {
                    match self.procs[search].body.is_empty() {
                        true => put!(out, "{} => {{}}", self.raised_done(node)),
                        false => put!(
                            out,
                            "{} => self.{},",
                            self.raised_done(node),
                            self.run(search)
                        ),
                    }
                }
                put!(out, "}}");
            },
        );
    }
}

/// Whether it raises any event but `done`.
pub(super) fn raises_events(machine: &Machine) -> bool {
    let mut raises = false;
    machine.walk_stmts(&mut |stmt| raises |= matches!(stmt.kind, StmtKind::Raise(..)));
    raises
}

/// The variants of `Raised` for the nodes that have rules for their `done`.
pub(super) fn done_variants(program: &fsm_dsl_ir::program::Program) -> Ordinal {
    let names = program
        .on_done
        .iter()
        .map(|(node, _)| camel(&format!("{} done", program.machine.name_of(*node))));
    Ordinal::new("Raised".to_owned(), names)
}
