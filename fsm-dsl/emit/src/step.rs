//! `Step`, whose methods are the procedures, and the machine's methods for shared expressions.

use super::expr::Scope;
use super::literal::{from_public, list};
use super::names::camel;
use super::printer::Printer;
use super::types::pattern;
use crate::literal::InRust;

impl Printer<'_> {
    /// Prints `Step`, which `Step::new(machine, inputs, tick_dt, act)` makes.
    pub fn step(&self, out: &mut String) {
        if !self.routes.variants.is_empty() {
            put!(out, "/// Where a choice or a pick leads.");
            self.routes.define(out, "");
        }
        let ty = self.module.type_name();
        let (mut declared, mut initial) = (String::new(), String::new());
        for (name, ty, value) in self.step_fields() {
            put!(declared, "{name}: {ty},");
            put!(initial, "{name}: {value},");
        }
        let given =
            format!("machine: &'a mut super::{ty}, inputs: &'a Inputs, tick_dt: u64, act: F");
        let fields = format!("machine, inputs, tick_dt, act, {initial}");
        put!(out, "/// What lives for one step.");
        if self.is_watched {
            put!(
                out,
                "struct Step<'a, F, W = ()> {{ {given}, watch: W, {declared} }}

                impl<'a, F: FnMut(Action)> Step<'a, F> {{
                    #[inline] fn new({given}) -> Self {{ Self::watched(machine, inputs, tick_dt, act, ()) }}
                }}

                impl<'a, F: FnMut(Action), W: rt::trace::Watch> Step<'a, F, W> {{
                    #[inline] fn watched({given}, watch: W) -> Self {{ Self {{ {fields} watch }} }}"
            );
        } else {
            put!(
                out,
                "struct Step<'a, F> {{ {given}, {declared} }}

                impl<'a, F: FnMut(Action)> Step<'a, F> {{
                    #[inline] fn new({given}) -> Self {{ Self {{ {fields} }} }}"
            );
        }
        self.offer(out);
        for (id, proc) in self.program.procs.iter_enumerated() {
            let parameters = self.parameters(id).into_iter();
            let parameters = list(parameters.map(|(name, ty)| format!("{name}: {ty}")));
            put!(
                out,
                "#[inline] fn {}(&mut self, {parameters}) {{",
                self.procs[id].name
            );
            self.block(out, &proc.body, &Scope::STEP);
            out.push_str("}\n");
        }
        out.push_str("}\n");
    }

    /// The name, type and first value of each field that `Step` is not given.
    fn step_fields(&self) -> Vec<(&str, String, String)> {
        let (program, types) = (self.program, &self.machine.types);
        let flag = |name| (name, "bool".to_owned(), "false".to_owned());
        let mut fields = vec![flag("fired"), flag("moved")];
        for (name, temp) in self.temps.iter().zip(&program.temps) {
            fields.push((
                name,
                types.rust_type(temp.ty),
                types.rust_value(temp.ty.zero()),
            ));
        }
        if !program.routes.is_empty() {
            fields.push(("route", self.routes.name.clone(), self.routes.at(0)));
        }
        if program.queue_capacity > 0 {
            let ty = format!("rt::Queue<Event, {}>", program.queue_capacity);
            fields.push(("queue", ty, "rt::Queue::EMPTY".to_owned()));
        }
        fields
    }

    /// Prints the method that runs an event's search.
    fn offer(&self, out: &mut String) {
        let (program, machine) = (self.program, self.machine);
        put!(
            out,
            "#[inline] fn offer(&mut self, event: Event) {{ match event {{"
        );
        for (id, proc) in program.on_event.iter_enumerated() {
            let Some(proc) = *proc else { continue };
            let (event, proc) = (&machine.events[id], &self.procs[proc]);
            let fields = proc.takes_fields.iter();
            let arguments =
                fields.map(|&at| from_public(event.fields[at].ty, self.payload(id, at)));
            let pattern = pattern("Event", event, &proc.takes_fields);
            put!(out, "{pattern} => self.{}({}),", proc.name, list(arguments));
        }
        for (clip, proc) in machine.clips.iter().zip(&program.on_anim_end) {
            if let Some(proc) = *proc {
                let clip = camel(&clip.decl.name);
                put!(
                    out,
                    "Event::AnimEnd(Clip::{clip}) => self.{},",
                    self.run(proc)
                );
            }
        }
        out.push_str("_ => {} } }\n");
    }

    /// Prints the machine's method for each shared expression.
    pub fn function_methods(&self, out: &mut String) {
        let scope = Scope {
            step: Some(""),
            ..Scope::between_steps("self", "inputs")
        };
        for (method, function) in self.functions.iter().zip(&self.program.functions) {
            let inputs = if method.takes_inputs {
                "inputs: &Inputs,"
            } else {
                ""
            };
            let dt = if method.takes_dt { "dt: u64" } else { "" };
            let (name, ty) = (&method.name, self.machine.types.rust_type(function.ty));
            let body = self.expr(&function.body, &scope);
            put!(
                out,
                "#[inline] pub(super) fn {name}(&self, {inputs} {dt}) -> {ty} {{ {body} }}"
            );
        }
    }
}
