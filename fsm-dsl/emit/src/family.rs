//! The enum of an abstract machine's heirs.

use std::collections::HashSet;

use super::api::{STEP_METHODS, machine_trait, stop_head, stop_of_trait};
use super::getters::{ACTIVE, Getter, IS_DONE, getters};
use super::layers::{self, Layer};
use super::lints::Lints;
use super::literal::{doc, list};
use super::names::{self, camel};
use super::plan::Module;
use fsm_dsl_ir::Compiled;
use fsm_dsl_ir::model::{Machine, MachineId};

/// An abstract machine and the heirs that are variants of its enum.
pub(super) struct Family<'a> {
    pub module: &'a Module<'a>,
    pub members: Vec<&'a Machine>,
}

impl<'a> Family<'a> {
    pub fn new(compilation: &'a Compiled, module: &'a Module, members: &[MachineId]) -> Self {
        let members = members.iter().map(|id| &*compilation.unit.machines[*id]);
        Self {
            module,
            members: members.collect(),
        }
    }

    /// The enum, after its attributes.
    pub fn definition(&self) -> String {
        let variants = self.members.iter().map(|member| {
            let (docs, variant) = (doc(&member.decl, "machine"), camel(&member.decl.name));
            format!("{docs}{variant}({})", member_type(member))
        });
        let name = self.module.type_name();
        let lints = Lints::of_enum(&name, self.members.iter().map(|it| &it.decl.name));
        format!("{lints} pub enum {name} {{ {} }}", list(variants))
    }

    /// What its `impl` blocks have to allow.
    pub fn lints(&self) -> Lints {
        Lints::default().and("clippy::trivially_copy_pass_by_ref", true)
    }

    /// Prints its `impl` blocks.
    pub fn api(&self, out: &mut String) {
        let ty = self.module.type_name();
        put!(out, "impl super::{ty} {{");
        let (receiver, _) = self.module.interface.receiver();
        for method in STEP_METHODS {
            let call = format!("member.{}({}, {receiver})", method.name, method.arguments);
            put!(
                out,
                "{} {{ {} }}",
                method.head(self.module),
                self.dispatch(&call)
            );
        }
        super::api::tick_all(out, self.module, false);
        let stop = self.dispatch(&format!(
            "{}(member, inputs, {receiver})",
            stop_of_trait(self.module)
        ));
        put!(out, "{} {{ {stop} }}", stop_head(self.module));
        for getter in self.shared_getters() {
            let body = self.dispatch(&format!("member.{}()", getter.name));
            getter.print(out, self.module.machine, &body);
            if let Some(setter) = getter.setter(self.module.machine) {
                let body = self.dispatch(&format!("member.{setter}(value)"));
                getter.print_setter(out, self.module.machine, &body);
            }
        }
        for layer in self.layers_with_getters() {
            let body = self.dispatch(&format!("member.{}()", layer.getter()));
            put!(out, "{} {{ {body} }}", layer.getter_head());
        }
        put!(out, "{IS_DONE} {{ {} }}", self.dispatch("member.is_done()"));
        // The members' iterators differ in type, so each name is asked for by its position.
        let nth = self.dispatch_on("family", "member.active().nth(position)");
        let names = format!("(0..usize::MAX).map_while(move |position| {nth})");
        put!(out, "{ACTIVE} {{ let family = *self; {names} }} }}");

        for member in &self.members {
            let (member, variant) = (member_type(member), camel(&member.decl.name));
            put!(
                out,
                "impl From<{member}> for super::{ty} {{
                    fn from(member: {member}) -> Self {{ Self::{variant}(member) }}
                }}"
            );
        }
        machine_trait(out, self.module);
    }

    /// A `match` on `self` that gives `body` for whichever `member` it is.
    pub fn dispatch(&self, body: &str) -> String {
        self.dispatch_on("self", body)
    }

    fn dispatch_on(&self, subject: &str, body: &str) -> String {
        let variants = self.members.iter().map(|member| camel(&member.decl.name));
        let arms = list(variants.map(|variant| format!("Self::{variant}(member) => {body}")));
        format!("match {subject} {{ {arms} }}")
    }

    /// The layers whose getters neither the base nor an heir hides.
    pub fn layers_with_getters(&self) -> Vec<Layer<'a>> {
        let machines = [&self.members[..], &[self.module.machine]].concat();
        layers::with_getters(self.module, &machines)
    }

    /// The base's getters that no heir has lost.
    pub fn shared_getters(&self) -> Vec<Getter<'a>> {
        let mut shared = getters(self.module.machine);
        for member in &self.members {
            let own = getters(member).into_iter();
            let own: HashSet<_> = own.map(|getter| (getter.name, getter.ty)).collect();
            shared.retain(|getter| own.contains(&(getter.name.clone(), getter.ty)));
        }
        shared
    }
}

/// A member's type, from a module inside the family's.
pub(super) fn member_type(member: &Machine) -> String {
    let name = &member.decl.name;
    format!("super::super::{}::{}", names::module(name), camel(name))
}
