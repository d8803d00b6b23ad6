//! Links a machine's text to the Rust that was compiled, by name, or says what Rust it lacks.

use std::collections::HashSet;
use std::format;
use std::vec::Vec;

use fsm_dsl::diagnostic::{Code, Diagnostic};
use fsm_dsl::model::{
    ActionId, ClipId, Decl, EventId, Input, Machine, NodeId, QueryId, StmtKind, Type, Value,
    Variant,
};
use fsm_dsl::program::{Expr, Place, Program};
use fsm_dsl::rust::{Describer, Interface};
use fsm_dsl::source::Span;
use fsm_layout::{self as layout, Layout, Ports, Slot};
use index_vec::{Idx, IndexVec};

use crate::reflect::Origin;
use crate::snapshot::names::{Names, namesakes};

/// What the game's Rust knows of a machine or a family.
#[derive(Clone, Copy)]
pub(super) struct Compiled {
    pub kinds: &'static [&'static Layout],
    pub ports: &'static Ports,
    pub origin: &'static Origin,
    pub values: &'static [Slot],
    pub states: &'static [&'static str],
    /// Whether the host type that is written so is known to be `Default`.
    pub has_default: fn(&str) -> bool,
}

impl Compiled {
    /// Gives the variants that an edit has renamed the names that Rust knows.
    fn restore_variant_names(&self, ty: &mut layout::Type, machine: &Machine) {
        let layout::Type::Enum(name, variants) = ty else {
            return;
        };
        let messages = self.ports.events.iter().chain(&*self.ports.actions);
        let queries = self.ports.queries.iter().map(|(_, signature)| signature);
        let slots = messages
            .flat_map(|it| &*it.1)
            .chain(queries.clone().flat_map(|it| &*it.0))
            .chain(&*self.ports.inputs)
            .chain(self.values);
        let types = slots.map(|(_, ty)| ty).chain(queries.map(|it| &it.1));
        let built = types.filter_map(|ty| match ty {
            layout::Type::Enum(other, variants) if other == name => Some(variants),
            _ => None,
        });
        let built = built.flat_map(|variants| variants.iter().map(|it| it.0));
        let enums = machine
            .types
            .enums
            .iter()
            .filter(|it| it.decl.name == *name);
        for Variant { decl, .. } in enums.flat_map(|it| &it.variants) {
            if let Some(variant) = variants.to_mut().iter_mut().find(|it| it.0 == decl.name) {
                variant.0 = known_name(decl, built.clone()).unwrap_or(variant.0);
            }
        }
    }
}

/// The first of a declaration's names, present and former, that is among those `built`.
fn known_name(
    decl: &Decl,
    built: impl Iterator<Item = &'static str> + Clone,
) -> Option<&'static str> {
    decl.names()
        .find_map(|name| built.clone().find(|it| *it == name))
}

/// How the parts of a program answer to those of [`Compiled`]. A `usize` is a position there.
pub(super) struct Wiring {
    /// Where each of the program's inputs comes from.
    pub inputs: Vec<(usize, Type)>,
    pub actions: IndexVec<ActionId, usize>,
    pub queries: IndexVec<QueryId, usize>,
    pub clips: IndexVec<ClipId, usize>,
    /// What has become of each compiled event, clip, value and state.
    pub events: Vec<Option<EventId>>,
    pub clip_ends: Vec<Option<ClipId>>,
    pub values: Vec<Option<Expr>>,
    pub states: Vec<Option<NodeId>>,
}

impl Wiring {
    /// `before` is the machine that this one is an edit of.
    pub fn new(
        compiled: &Compiled,
        program: &Program,
        layout: &Layout,
        before: Option<&Machine>,
        describer: &Describer<&'static str>,
    ) -> Result<Self, Vec<Diagnostic>> {
        let (machine, ports) = (&*program.machine, compiled.ports);
        let mut own = describer.ports(Interface::of(machine));
        let messages = own.events.to_mut().iter_mut().chain(own.actions.to_mut());
        let fields = messages.flat_map(|(_, fields)| fields.to_mut());
        for (_, ty) in fields.chain(own.inputs.to_mut()) {
            compiled.restore_variant_names(ty, machine);
        }
        for (_, (parameters, answer)) in own.queries.to_mut() {
            let types = parameters.to_mut().iter_mut().map(|(_, ty)| ty);
            types
                .chain([answer])
                .for_each(|ty| compiled.restore_variant_names(ty, machine));
        }
        let mut lacks = Lacks(Vec::new());

        let inputs = machine.inputs.iter().zip(&*own.inputs);
        let inputs =
            inputs.map(|(it, own)| (lacks.need("input", &it.decl, own, &ports.inputs), it.ty));
        let inputs = inputs.collect();
        for (input, own) in machine.inputs.iter().zip(&*own.inputs) {
            if let Some(position) = ports.inputs.iter().position(|it| it == own) {
                lacks.same_default(input, compiled.origin.defaults[position], machine, before);
            }
        }
        let actions = machine.actions.iter().zip(&*own.actions);
        let actions = actions.map(|(it, own)| lacks.need("action", &it.decl, own, &ports.actions));
        let actions = actions.collect();
        let queries = machine.queries.iter().zip(&*own.queries);
        let queries =
            queries.map(|(it, own)| lacks.need("query", &it.message.decl, own, &ports.queries));
        let queries = queries.collect();
        let clips = machine.clips.iter().zip(&*own.clips);
        let clips = clips.map(|(it, own)| lacks.need("clip", &it.decl, own, &ports.clips));
        let clips: IndexVec<ClipId, _> = clips.collect();

        let raised = raised_events(machine);
        let mut events = std::vec![None; ports.events.len()];
        for ((id, event), own) in machine.events.iter_enumerated().zip(&*own.events) {
            match lacks.find("event", &event.decl, own, &ports.events) {
                Some(position) => events[position] = Some(id),
                // The machine can raise an event that the game cannot send.
                None if raised.contains(&id) => {}
                None => lacks.missing("event", &event.decl),
            }
        }

        let mut values = std::vec![None; compiled.values.len()];
        for (what, decl, ty, value) in readable_values(program) {
            let mut own = describer.slot(decl, ty);
            compiled.restore_variant_names(&mut own.1, machine);
            own.0 = known_name(decl, compiled.values.iter().map(|it| it.0)).unwrap_or(own.0);
            if let Some(position) = lacks.find(what, decl, &own, compiled.values) {
                values[position] = Some(value);
            }
        }
        for (var, described) in machine.vars.iter().zip(&*layout.vars) {
            if matches!(described.ty, layout::Type::Host(rust) if !(compiled.has_default)(rust)) {
                lacks.missing("var of the type of", &var.decl);
            }
        }

        for (host, span) in machine.host_defaults() {
            let host = &machine.types.hosts[host];
            if !(compiled.has_default)(&host.key) {
                let title = format!(
                    "the game was built with no `default` of `{}`",
                    host.decl.name
                );
                lacks
                    .0
                    .push(rebuild(Code::Type, span, &title).label("this needs new Rust"));
            }
        }

        if !lacks.0.is_empty() {
            lacks.0.sort_by_key(|error| error.primary.span);
            return Err(lacks.0);
        }
        let namesakes = Vec::from_iter(compiled.kinds.iter().flat_map(|kind| namesakes(kind)));
        let names = Names::new(layout, &namesakes);
        let clip_ends = (0..ports.clips.len()).map(|position| clips.position(|it| *it == position));
        Ok(Self {
            clip_ends: clip_ends.collect(),
            states: compiled
                .states
                .iter()
                .map(|path| names.state(path).map(NodeId::from_usize))
                .collect(),

            inputs,
            actions,
            queries,
            clips,
            events,
            values,
        })
    }
}

/// The errors so far. Once there is one, the positions that are given out mean nothing.
struct Lacks(Vec<Diagnostic>);

impl Lacks {
    fn need<T: PartialEq>(
        &mut self,
        what: &str,
        decl: &Decl,
        own: &(&str, T),
        compiled: &[(&str, T)],
    ) -> usize {
        self.find(what, decl, own, compiled).unwrap_or_else(|| {
            self.missing(what, decl);
            0
        })
    }

    /// The position of what was compiled under the same name, which has to be the same thing.
    fn find<T: PartialEq>(
        &mut self,
        what: &str,
        decl: &Decl,
        own: &(&str, T),
        compiled: &[(&str, T)],
    ) -> Option<usize> {
        let position = compiled.iter().position(|it| it.0 == own.0)?;
        if compiled[position].1 != own.1 {
            let (title, label) = match what {
                "clip" => (
                    "is played in another way",
                    "its layer has changed, or `play` and `loop` have been swapped",
                ),
                _ => (
                    "has other types",
                    "a type, a field or an enum's variants have changed",
                ),
            };
            let title = format!(
                "the {what} `{}` {title} than the game was built with",
                decl.name
            );
            self.0
                .push(rebuild(Code::Type, decl.span, &title).label(label));
        }
        Some(position)
    }

    /// The default is part of `Inputs::default()`, so no text can change it.
    fn same_default(
        &mut self,
        input: &Input,
        built: Option<&str>,
        machine: &Machine,
        before: Option<&Machine>,
    ) {
        let is_as_built = |machine: &Machine, input: &Input| match (
            input.default,
            built.and_then(|it| it.split_once("::")),
        ) {
            (Some(Value::Enum(id, variant)), Some((_, built))) => {
                let decl = &machine.types.enums[id].variants[variant].decl;
                decl.names().any(|name| name == built)
            }
            (default, _) => default.map(|it| machine.types.show(it)).as_deref() == built,
        };
        let name = &input.decl.name;
        let was_as_built = before.is_some_and(|before| {
            (before.inputs.iter()).any(|old| old.decl.name == *name && is_as_built(before, old))
        });
        // A mod need not repeat the default, but an edit that drops it means to change it.
        let is_implied = match input.ty {
            Type::Bool | Type::Enum(_) => input.default == Some(input.ty.zero()),
            _ => input.default.is_none(),
        };
        if is_as_built(machine, input) || (is_implied && !was_as_built) {
            return;
        }
        let title = match built {
            Some(built) => {
                format!("the game was built with `{built}` as the default of the input `{name}`")
            }
            None => format!("the game was built with no default for the input `{name}`"),
        };
        let label = "a default is compiled into `Inputs::default()`, so this needs new Rust";
        self.0
            .push(rebuild(Code::Type, input.decl.span, &title).label(label));
    }

    fn missing(&mut self, what: &str, decl: &Decl) {
        let title = format!("the game was built with no {what} `{}`", decl.name);
        self.0
            .push(rebuild(Code::Name, decl.span, &title).label("this needs new Rust"));
    }
}

fn rebuild(code: Code, span: Span, title: &str) -> Diagnostic {
    Diagnostic::new(code, span, title).help("undo this, or build the game again")
}

fn raised_events(machine: &Machine) -> HashSet<EventId> {
    let mut raised = HashSet::new();
    machine.walk_stmts(&mut |stmt| {
        if let StmtKind::Raise(event, _) = &stmt.kind {
            raised.insert(*event);
        }
    });
    raised
}

/// All that would have a getter, if the text were compiled.
fn readable_values(program: &Program) -> impl Iterator<Item = (&'static str, &Decl, Type, Expr)> {
    let machine = &*program.machine;
    let params = machine.params.iter().zip(&program.params);
    let params = params.filter(|(it, _)| it.owner == NodeId::ROOT);
    let vars = machine.vars.iter_enumerated();
    let vars = vars.filter(|(_, it)| it.owner == NodeId::ROOT && !it.is_hidden);
    let latches = machine.latches.iter_enumerated();
    let lets = machine.lets.iter().zip(&program.lets);
    let lets = lets.filter(|(it, _)| it.owner == NodeId::ROOT && !it.reads_input);
    (params.map(|(it, id)| ("param", &it.decl, it.ty, Expr::Function(*id))))
        .chain(vars.map(|(id, it)| ("var", &it.decl, it.ty, Expr::Get(Place::Var(id)))))
        .chain(latches.map(|(id, it)| ("latch", &it.decl, Type::Bool, Expr::Get(Place::Latch(id)))))
        .chain(lets.map(|(it, id)| ("value", &it.decl, it.value.ty, Expr::Function(*id))))
}
