//! The methods that read a machine.

use super::arms::Arm;
use super::expr::Scope;
use super::layers::Layer;
use super::lints::Lints;
use super::literal::{doc, from_public, list, to_public};
use super::names::{self, camel, snake};
use super::plan::Module;
use super::printer::Printer;
use crate::literal::InRust;
use fsm_dsl_ir::model::{Decl, LatchId, LetId, Machine, NodeId, ParamId, Type, VarId};
use fsm_dsl_ir::program::{Expr, Place, Program};

/// A method that gives one value of the language.
pub(super) struct Getter<'a> {
    pub name: String,
    pub decl: &'a Decl,
    pub ty: Type,
    pub reads: Reads,
}

#[derive(Clone, Copy)]
pub(super) enum Reads {
    State(NodeId),
    Param(ParamId),
    Var(VarId),
    Latch(LatchId),
    Let(LetId),
}

/// The getters of a machine's states, params, vars, latches and `let`s.
pub(super) fn getters<'a>(machine: &'a Machine) -> Vec<Getter<'a>> {
    let mut all = Vec::new();
    let mut add = |decl: &'a Decl, ty, reads| {
        let name = match reads {
            Reads::State(_) => names::in_state(&decl.name),
            _ => snake(&decl.name),
        };
        all.push(Getter {
            name,
            decl,
            ty,
            reads,
        });
    };
    for (id, node) in machine.nodes.iter_enumerated() {
        if node.is_shown() {
            add(&node.decl, Type::Bool, Reads::State(id));
        }
    }
    for (id, param) in machine
        .params
        .iter_enumerated()
        .filter(|(_, it)| it.owner == NodeId::ROOT)
    {
        add(&param.decl, param.ty, Reads::Param(id));
    }
    for (id, var) in machine
        .vars
        .iter_enumerated()
        .filter(|(_, it)| it.owner == NodeId::ROOT && !it.is_hidden)
    {
        add(&var.decl, var.ty, Reads::Var(id));
    }
    for (id, latch) in machine.latches.iter_enumerated() {
        add(&latch.decl, Type::Bool, Reads::Latch(id));
    }
    for (id, named) in machine.lets.iter_enumerated() {
        if !named.reads_input && named.owner == NodeId::ROOT {
            add(&named.decl, named.value.ty, Reads::Let(id));
        }
    }
    all
}

/// The names of the methods for what a machine declares.
pub(super) fn declared_methods(machine: &Machine) -> impl Iterator<Item = String> {
    let of_enums = holders(machine).map(|it| state_enum(machine, it).1);
    let all = getters(machine).into_iter();
    all.flat_map(|getter| getter.setter(machine).into_iter().chain([getter.name]))
        .chain(of_enums)
}

/// The names of all the methods that come from a machine's text.
pub(super) fn method_names(module: &Module) -> impl Iterator<Item = String> {
    let of_layers = module.interface.layers().into_iter().map(Layer::getter);
    declared_methods(module.machine).chain(of_layers)
}

/// The machine and its regions, where they hold states: each has an enum of them.
pub(super) fn holders(machine: &Machine) -> impl Iterator<Item = NodeId> {
    let nodes = machine.nodes.iter_enumerated();
    nodes
        .filter(|(_, node)| {
            !machine.is_abstract && !node.is_state() && node.shown_initial().is_some()
        })
        .map(|(id, _)| id)
}

impl Getter<'_> {
    /// Prints it with this body.
    pub fn print(&self, out: &mut String, machine: &Machine, body: &str) {
        let doc = match self.reads {
            Reads::State(_) => format!("/// Whether `{}` is active.\n", self.decl.name),
            Reads::Param(_) => doc(self.decl, "param"),
            Reads::Var(_) => doc(self.decl, "var"),
            Reads::Latch(_) => doc(self.decl, "latch"),
            Reads::Let(_) => doc(self.decl, "value of"),
        };
        let (name, ty) = (&self.name, machine.types.public_type(self.ty));
        let is_like_trait = ["as_ref", "borrow", "clone", "deref"].contains(&&**name);
        let lints = (Lints::default().and("clippy::should_implement_trait", is_like_trait))
            .and("clippy::unused_self", !body.contains("self"));
        put!(
            out,
            "{doc}{lints}#[inline] #[must_use] pub fn {name}(&self) -> {ty} {{ {body} }}"
        );
    }

    /// The name of the method that writes it, if it is a `pub var`.
    pub fn setter(&self, machine: &Machine) -> Option<String> {
        let is_public = matches!(self.reads, Reads::Var(id) if machine.vars[id].is_public);
        is_public.then(|| format!("set_{}", names::bare(&self.name)))
    }

    /// Prints that method, if there is one, with a body that reads `value`.
    pub fn print_setter(&self, out: &mut String, machine: &Machine, body: &str) {
        if let Some(name) = self.setter(machine) {
            let (var, ty) = (&self.decl.name, machine.types.public_type(self.ty));
            put!(
                out,
                "/// Writes `{var}`.\n#[inline] pub fn {name}(&mut self, value: {ty}) {{ {body} }}"
            );
        }
    }

    /// Whether it says if a state is active.
    pub fn is_of_state(&self) -> bool {
        matches!(self.reads, Reads::State(_))
    }

    /// What it gives.
    pub fn value(&self, program: &Program) -> Expr {
        match self.reads {
            Reads::State(node) => Expr::In(node),
            Reads::Param(id) => Expr::Function(program.params[id]),
            Reads::Var(id) => Expr::Get(Place::Var(id)),
            Reads::Latch(id) => Expr::Get(Place::Latch(id)),
            Reads::Let(id) => Expr::Function(program.lets[id]),
        }
    }
}

/// The names of the enum of the states of the machine or a region, and of its getter.
pub(super) fn state_enum(machine: &Machine, holder: NodeId) -> (String, String) {
    let name = match holder {
        NodeId::ROOT => "State",
        _ => machine.name_of(holder),
    };
    (camel(name), snake(name))
}

/// The variants of that enum: the innermost states that are in no deeper region.
pub(super) fn leaves(machine: &Machine, holder: NodeId) -> Vec<NodeId> {
    let mut found = Vec::new();
    let mut pending = vec![holder];
    while let Some(id) = pending.pop() {
        match machine.nodes[id].shown_initial().is_some() {
            true => pending.extend(machine.nodes[id].children.iter().rev()),
            false => found.push(id),
        }
    }
    found
}

/// Whether no move can leave the machine or a region for good or for a while.
pub(super) fn is_always_active(machine: &Machine, holder: NodeId) -> bool {
    let mut around = machine.lineage(holder).skip(1).map(|id| &machine.nodes[id]);
    around.all(|node| node.has_regions() || node.children.len() == 1)
}

/// Prints all but the body of the getter for the enum of the machine's or a region's states.
pub(super) fn state_getter_head(out: &mut String, machine: &Machine, holder: NodeId) {
    let (ty, name) = state_enum(machine, holder);
    match holder {
        NodeId::ROOT => put!(out, "/// The innermost active state that is in no region."),
        _ => put!(
            out,
            "/// The innermost active state of `{}`.",
            machine.name_of(holder)
        ),
    }
    let result = if is_always_active(machine, holder) {
        format!("super::{ty}")
    } else {
        format!("Option<super::{ty}>")
    };
    put!(
        out,
        "#[inline] #[must_use] pub fn {name}(&self) -> {result}"
    );
}

impl Printer<'_> {
    /// Prints all that reads a machine between steps.
    pub fn getters(&self, out: &mut String) {
        let (program, machine) = (self.program, self.machine);
        let shown = format!("self.{}()", self.shown);
        let scope = Scope::between_steps(&shown, "");

        for holder in self.module.state_enums() {
            self.state_getter(out, holder, &shown);
        }
        for getter in getters(machine) {
            let scope = match getter.reads {
                Reads::Var(_) | Reads::Latch(_) => Scope::between_steps("self", ""),
                _ => scope,
            };
            let value = self.expr(&getter.value(program), &scope);
            let assignment = format!("{value} = {};", from_public(getter.ty, "value".to_owned()));
            getter.print(out, machine, &to_public(getter.ty, value));
            getter.print_setter(out, machine, &assignment);
        }

        let is_done = match program.is_finished() {
            stopped @ Expr::Get(_) => self.expr(&stopped, &Scope::between_steps("self", "")),
            is_done => self.expr(&is_done, &scope),
        };
        put!(out, "{IS_DONE} {{ {is_done} }}");
        let active = match &self.storage.cursors.raw[..] {
            [only] => format!("{shown}.{}.path().iter().copied()", only.field),
            cursors => {
                let paths = list(
                    cursors
                        .iter()
                        .map(|it| format!("shown.{}.path()", it.field)),
                );
                format!("let shown = {shown}; [{paths}].into_iter().flatten().copied()")
            }
        };
        put!(out, "{ACTIVE} {{ {active} }}");
        self.clip_getters(out, &shown);
        self.shown_method(out);
    }

    fn state_getter(&self, out: &mut String, holder: NodeId, shown: &str) {
        let machine = self.machine;
        let (ty, _) = state_enum(machine, holder);
        let (region, _) = self.storage.run(holder);
        let cursor = &self.storage.cursors[region];
        let always = is_always_active(machine, holder);
        let variant = |state| {
            let variant = format!("super::{ty}::{}", camel(machine.name_of(state)));
            if always {
                variant
            } else {
                format!("Some({variant})")
            }
        };

        let initial = self.program.regions[region]
            .initial
            .filter(|_| always)
            .map(|it| machine.shown_as(it));
        let leaves = leaves(machine, holder).into_iter();
        let arms = leaves.map(|it| Arm::new(self.storage.run(it).1, variant(it)));
        let otherwise = initial.map_or("None".to_owned(), variant);
        let subject = format!("{shown}.{}", cursor.field);
        let mut head = String::new();
        state_getter_head(&mut head, machine, holder);
        self.method(out, &head, |out| {
            out.push_str(&cursor.ty.matching(&subject, arms.collect(), &otherwise));
        });
    }

    fn shown_method(&self, out: &mut String) {
        let is_new = self.expr(&!Expr::In(NodeId::ROOT), &Scope::between_steps("self", ""));
        put!(
            out,
            "/// The machine as getters report it: in its initial states until it starts."
        );
        put!(
            out,
            "#[inline] pub(super) fn {}(&self) -> Self {{",
            self.shown
        );
        put!(out, "let mut shown = *self; if {is_new} {{");
        for (id, region) in self.program.regions.iter_enumerated() {
            let initial = self.storage.cursor_at(id, region.initial);
            put!(out, "shown.{} = {initial};", self.storage.cursors[id].field);
        }
        for clock in self.program.clocks_shown_at_first() {
            put!(
                out,
                "shown.{} = {};",
                self.storage.cells[self.program.timers[clock].cell],
                self.storage.clock(clock)
            );
        }
        put!(out, "}} shown }}");
    }
}

pub(super) const IS_DONE: &str = "
    /// Whether it has finished, and ignores every further step.
    #[inline] #[must_use] pub fn is_done(&self) -> bool";

pub(super) const ACTIVE: &str = "
    /// The names of the active states, in the order written.
    pub fn active(&self) -> impl Iterator<Item = &'static str> + use<>";
