//! `Step`, whose methods are the procedures, and the machine's methods for shared expressions.

use std::collections::HashSet;

use fsm_dsl_ir::program::ProcId;
use index_vec::{Idx, IndexVec};

use super::arms::{self, Arm, NOTHING};
use super::expr::Scope;
use super::lints::Lints;
use super::literal::{from_public, list};
use super::names::camel;
use super::printer::{Printer, is_variable};
use super::types::pattern;
use crate::literal::InRust;

impl Printer<'_> {
    /// Prints `Step`, which `Step::new(machine, inputs, tick_dt, act)` makes.
    pub fn step(&self, out: &mut String) {
        if !self.routes.variants.is_empty() {
            put!(out, "/// Where a choice or a pick leads.");
            self.routes.define(out, "");
        }
        self.define_raised(out);
        let ty = self.module.type_name();
        let own = self.step_fields();
        let kinds = Vec::from_iter(
            own.iter()
                .map(|(name, ty, _)| (name.as_str(), ty == "bool")),
        );
        let lints = Lints::of_struct("Step", &kinds)
            .and("clippy::type_complexity", !self.machine.queries.is_empty());
        let (mut declared, mut initial) = (String::new(), String::new());
        for (name, ty, value) in own {
            put!(declared, "{name}: {ty},");
            put!(initial, "{name}: {value},");
        }
        let (act, _) = self.module.interface.receiver();
        let asks = self.module.interface.asks();
        let bound = if asks { "Game" } else { "FnMut(Action)" };
        // By reference, so that a call of the game's code takes no address within `Step`.
        let given = format!(
            "machine: &'a mut super::{ty}, inputs: &'a Inputs, tick_dt: u64, {act}: &'a mut F"
        );
        let fields = format!("machine, inputs, tick_dt, {act}, {initial}");
        out.push_str(&format!("/// What lives for one step.\n{lints}"));
        if self.is_watched {
            put!(
                out,
                "struct Step<'a, F: ?Sized, W = ()> {{ {given}, watch: W, {declared} }}

                impl<'a, F: {bound} + ?Sized> Step<'a, F> {{
                    #[inline] fn new({given}) -> Self {{ Self::watched(machine, inputs, tick_dt, {act}, ()) }}
                }}

                impl<'a, F: {bound} + ?Sized, W: rt::trace::Watch> Step<'a, F, W> {{
                    #[inline] fn watched({given}, watch: W) -> Self {{ Self {{ {fields} watch }} }}"
            );
        } else {
            put!(
                out,
                "struct Step<'a, F: ?Sized> {{ {given}, {declared} }}

                impl<'a, F: {bound} + ?Sized> Step<'a, F> {{
                    #[inline] fn new({given}) -> Self {{ Self {{ {fields} }} }}"
            );
        }
        if asks {
            self.askers(out);
        }
        self.offer(out);
        self.offer_raised(out);
        self.search(out);
        let procs = self.procs.iter_enumerated();
        for (id, proc) in procs.filter(|(_, proc)| !proc.body.is_empty()) {
            let parameters = self.parameters(id).into_iter();
            let parameters = list(parameters.map(|(name, ty)| format!("{name}: {ty}")));
            let generics = match proc.takes_turns {
                true => "<const FIRST: bool>",
                false => "",
            };
            let name = &proc.name;
            let head = format!(
                "{} fn {name}{generics}(&mut self, {parameters})",
                self.inline_for(id)
            );
            self.method(out, &head, |out| self.block(out, &proc.body, &Scope::STEP));
        }
        out.push_str("}\n");
    }

    /// The name, type and first value of each field that `Step` is not given.
    fn step_fields(&self) -> Vec<(String, String, String)> {
        let (program, types) = (self.program, &self.machine.types);
        let flag = |name| (name, "bool".to_owned(), "false".to_owned());
        let mut fields = vec![flag("fired"), flag("moved")];
        for (name, temp) in self.temps.iter().zip(&program.temps) {
            if !is_variable(temp.role) {
                fields.push((
                    name,
                    types.rust_type(temp.ty),
                    types.rust_value(temp.ty.zero()),
                ));
            }
        }
        if !program.routes.is_empty() {
            fields.push(("route", self.routes.name.clone(), self.routes.at(0)));
        }
        if program.has_agenda() {
            fields.push(("agenda", self.agenda_type(), "rt::Agenda::EMPTY".to_owned()));
        }
        if program.queue_capacity > 0 {
            let item = match self.queues_moments() {
                true => format!("({}, rt::Moment)", self.raised_type()),
                false => self.raised_type().to_owned(),
            };
            let ty = format!("rt::Queue<{item}, {}>", program.queue_capacity);
            fields.push(("queue", ty, "rt::Queue::EMPTY".to_owned()));
        }
        let fields = fields
            .into_iter()
            .map(|(name, ty, value)| (name.to_owned(), ty, value));
        let memories = self
            .memories()
            .map(|(name, ty)| (name, ty, "None".to_owned()));
        let cells = self.kept_cells().into_iter().map(|cell| {
            let ty = self.storage.cell_type(cell);
            (self.before(cell), ty.to_owned(), format!("{ty}::ZERO"))
        });
        fields.chain(cells).chain(memories).collect()
    }

    /// The searches that do something, each after the position of its event or clip.
    fn searches<I: Idx>(&self, all: &IndexVec<I, Option<ProcId>>) -> Vec<(I, ProcId)> {
        let all = all
            .iter_enumerated()
            .filter_map(|(id, proc)| Some((id, (*proc)?)));
        all.filter(|(_, proc)| !self.procs[*proc].body.is_empty())
            .collect()
    }

    fn has_offer(&self) -> bool {
        let searches = self
            .program
            .on_event
            .iter()
            .chain(&self.program.on_anim_end);
        searches
            .flatten()
            .any(|proc| !self.procs[*proc].body.is_empty())
    }

    /// A statement that runs the search for the event in a variable.
    pub fn call_offer(&self, step: &str, event: &str) -> String {
        if self.has_offer() {
            format!("{step}offer({event});")
        } else {
            format!("_ = {event};")
        }
    }

    /// Prints the method that runs an event's search.
    fn offer(&self, out: &mut String) {
        if !self.has_offer() {
            return;
        }
        let (program, machine, interface) = (self.program, self.machine, self.module.interface);
        let (mut arms, mut covered) = (Vec::new(), HashSet::new());
        for (id, proc) in self.searches(&program.on_event) {
            let (event, proc) = (&machine.events[id], &self.procs[proc]);
            let fields = proc.takes_fields.iter();
            let arguments =
                fields.map(|&at| from_public(event.fields[at].ty, self.payload(id, at)));
            let call = format!("self.{}({})", proc.name, list(arguments));
            arms.push(Arm::new(
                [pattern("Event", event, &proc.takes_fields)],
                call,
            ));
            covered.insert(&event.decl.name);
        }
        let ends = self.searches(&program.on_anim_end);
        for &(clip, proc) in &ends {
            let clip = camel(&machine.clips[clip].decl.name);
            let call = format!("self.{}", self.run(proc));
            arms.push(Arm::new([format!("Event::AnimEnd(Clip::{clip})")], call));
        }

        let events = interface
            .events
            .iter()
            .filter(|it| !covered.contains(&it.decl.name));
        let other_ends =
            (ends.len() < interface.clips.len()).then(|| "Event::AnimEnd(_)".to_owned());
        let rest = Vec::from_iter(events.map(|it| pattern("Event", it, &[])).chain(other_ends));
        let rest = rest
            .first()
            .map(|only| (if rest.len() == 1 { only } else { "_" }, NOTHING));
        let head = format!("{} fn offer(&mut self, event: Event)", self.inline());
        self.method(out, &head, |out| {
            put!(out, "{}", arms::matching("event", arms, rest));
        });
    }

    /// Prints the machine's method for each shared expression.
    pub fn function_methods(&self, out: &mut String) {
        let scope = Scope {
            step: Some(""),
            agenda: Some("agenda"),
            ..Scope::between_steps("self", "inputs")
        };
        let functions = self.functions.iter().zip(&self.program.functions);
        // A `let` with a query is written out wherever it is read.
        for (method, function) in functions.filter(|(_, it)| !it.body.asks()) {
            let inputs = if method.takes_inputs {
                "inputs: &Inputs,"
            } else {
                ""
            };
            let dt = if method.takes_dt { "dt: u64," } else { "" };
            let agenda = method
                .takes_agenda
                .then(|| format!("agenda: &{}", self.agenda_type()));
            let agenda = agenda.unwrap_or_default();
            let inline = self.inline();
            let (name, ty) = (&method.name, self.machine.types.rust_type(function.ty));
            let head =
                format!("{inline} pub(super) fn {name}(&self, {inputs} {dt} {agenda}) -> {ty}");
            self.method(out, &head, |out| {
                out.push_str(&self.expr(&function.body, &scope))
            });
        }
    }
}
