//! Which modules there are, and which of them defines each type that several share.

use std::collections::{HashMap, HashSet};
use std::iter;

use super::getters::holders;
use super::names::{self, camel};
use crate::Interface;
use fsm_dsl_ir::Compiled;
use fsm_dsl_ir::model::{Decl, Machine, MachineId, NodeId, Test, Type, Types};

/// The module of a machine, or of an abstract machine's heirs.
#[derive(Clone)]
pub(super) struct Module<'a> {
    pub id: MachineId,
    pub machine: &'a Machine,
    pub name: String,
    pub kind: ModuleKind<'a>,
    pub interface: Interface<'a>,
    /// The module that defines the interface's types, unless this one does.
    pub interface_home: Option<String>,
    /// Its enums and host types, each with the module that defines it unless this one does.
    pub types: Vec<(Type, Option<String>)>,
    pub tests: Vec<&'a Test>,
}

/// Why a [`Module`] is there.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ModuleKind<'a> {
    /// For a machine of the root files.
    Machine,
    /// For an enum of these machines.
    Family(&'a [MachineId]),
    /// Only for tests. Host types are stood in for, since a script cannot make their values.
    Tests,
}

impl Interface<'_> {
    /// The names of its types in Rust.
    pub(super) fn names(self) -> String {
        let clip = if self.clips.is_empty() { "" } else { "Clip, " };
        let games = if self.asks() {
            "Game, IndexedGame, "
        } else {
            ""
        };
        let layer = if self.has_layers() { ", Layer" } else { "" };
        format!("Action, {clip}Event, {games}Inputs{layer}")
    }
}

/// The modules for the root files: families first, since they define what their members share.
pub(super) fn plan(compilation: &Compiled) -> Vec<Module<'_>> {
    let unit = &compilation.unit;
    let mut modules = Vec::new();
    let mut shared = HashMap::new();

    // Two calls that each name one heir of an imported base must not both define its module.
    let is_wanted = |base: MachineId, members: &[MachineId]| {
        members.len() > 1 || compilation.is_in_root(unit.machines[base].decl.span)
    };
    for family in &unit.families {
        if !is_wanted(family.base, &family.members) {
            continue;
        }
        let interface = Interface {
            inputs: &family.inputs,
            queries: &family.queries,
            events: &family.events,
            actions: &family.actions,
            clips: &family.clips,
        };
        let kind = ModuleKind::Family(&family.members);
        let base = Module::new(compilation, family.base, kind).sharing(interface, None);
        let home = base.name.clone();
        modules.push(base);
        for branch in &family.branches {
            if is_wanted(branch.base, &branch.members) {
                let module = Module::new(
                    compilation,
                    branch.base,
                    ModuleKind::Family(&branch.members),
                );
                modules.push(module.sharing(interface, Some(home.clone())));
            }
        }
        shared.extend(
            family
                .members
                .iter()
                .map(|id| (*id, (interface, home.clone()))),
        );
    }

    let mut tests: HashMap<MachineId, Vec<&Test>> = HashMap::new();
    for test in compilation.root_tests() {
        tests.entry(test.machine).or_default().push(test);
    }
    for (id, machine) in unit.machines.iter_enumerated() {
        let tests = tests.remove(&id).unwrap_or_default();
        let is_root = compilation.is_in_root(machine.decl.span);
        if machine.is_abstract || !is_root && tests.is_empty() {
            continue;
        }
        let mut module = Module::new(compilation, id, ModuleKind::Machine);
        module.tests = tests;
        if let Some((interface, home)) = shared.remove(&id) {
            module = module.sharing(interface, Some(home));
        }
        if !is_root {
            module = module.for_tests(compilation, format!("{}_tests", names::bare(&module.name)));
        }
        modules.push(module);
    }

    let mut homes = HashMap::new();
    for module in modules.iter_mut().filter(|it| it.kind != ModuleKind::Tests) {
        let types = module.visible_types(compilation).into_iter().map(|ty| {
            let home = homes.entry(ty).or_insert_with(|| module.name.clone());
            (ty, (*home != module.name).then(|| home.clone()))
        });
        module.types = types.collect();
    }
    modules
}

impl<'a> Module<'a> {
    fn new(compilation: &'a Compiled, id: MachineId, kind: ModuleKind<'a>) -> Self {
        let machine = &*compilation.unit.machines[id];
        Self {
            id,
            machine,
            name: names::module(&machine.decl.name),
            kind,
            interface: Interface::of(machine),
            interface_home: None,
            types: Vec::new(),
            tests: Vec::new(),
        }
    }

    fn sharing(mut self, interface: Interface<'a>, home: Option<String>) -> Self {
        (self.interface, self.interface_home) = (interface, home);
        self
    }

    /// A copy that shares nothing, for its tests to run in.
    pub fn for_tests(&self, compilation: &Compiled, name: String) -> Self {
        let mut copy = self.clone().sharing(Interface::of(self.machine), None);
        (copy.name, copy.kind) = (name, ModuleKind::Tests);
        copy.types = copy
            .visible_types(compilation)
            .into_iter()
            .map(|ty| (ty, None))
            .collect();
        copy
    }

    /// The name of the machine's type.
    pub fn type_name(&self) -> String {
        camel(&self.machine.decl.name)
    }

    /// Whether it names any of the game's own types.
    pub fn has_hosts(&self) -> bool {
        self.types.iter().any(|(ty, _)| matches!(ty, Type::Host(_)))
    }

    /// The machine and its regions, where they hold states: each has an enum of them.
    pub fn state_enums(&self) -> impl Iterator<Item = NodeId> {
        holders(self.machine)
    }

    /// The enums and host types that its code names.
    fn used_types(&self) -> Vec<Type> {
        let machine = self.machine;
        let (mut seen, mut of_exprs) = (HashSet::new(), Vec::new());
        machine.walk_exprs(&mut |expr| expr.walk(&mut |it| of_exprs.push(it.ty)));
        (self.interface.types())
            .chain(machine.vars.iter().map(|var| var.ty))
            .chain(machine.params.iter().map(|param| param.ty))
            .chain(machine.lets.iter().map(|named| named.value.ty))
            .chain(of_exprs)
            .filter(|ty| matches!(ty, Type::Enum(_) | Type::Host(_)) && seen.insert(*ty))
            .collect()
    }

    /// The types that it uses or declares, then the enums at the top of files whose names are free.
    fn visible_types(&self, compilation: &Compiled) -> Vec<Type> {
        let Types { enums, .. } = &*compilation.unit.types;
        let machines = &compilation.unit.machines;
        let lineage = iter::successors(Some(self.machine), |it| it.base.map(|id| &*machines[id]));
        let owners: Vec<&Decl> = lineage.take(machines.len()).map(|it| &it.decl).collect();

        let mut types = self.used_types();
        let mut spare = Vec::new();
        for (id, declared) in enums.iter_enumerated() {
            let file = declared.decl.span.file;
            let is_owner = |name| {
                owners
                    .iter()
                    .any(|it| it.name == name && it.span.file == file)
            };
            match declared.owner.as_deref() {
                _ if types.contains(&Type::Enum(id)) => {}
                Some(name) if is_owner(name) => types.push(Type::Enum(id)),
                Some(_) => {}
                None => spare.push((file != self.machine.decl.span.file, id)),
            }
        }

        let name_of = |ty| camel(self.machine.types.name(ty));
        let fixed = names::TYPES.iter().chain(&["Clip", "State"]);
        let mut taken: HashSet<String> = (fixed.map(|name| (*name).to_owned()))
            .chain([self.type_name()])
            .chain(self.interface.has_layers().then(|| "Layer".to_owned()))
            .chain(self.state_enums().map(|it| camel(self.machine.name_of(it))))
            .chain(types.iter().copied().map(name_of))
            .collect();
        spare.sort_unstable();
        let spare = spare.into_iter().map(|(_, id)| Type::Enum(id));
        types.extend(spare.filter(|ty| taken.insert(name_of(*ty))));
        types
    }
}

/// The declaration of an enum or host type.
pub(super) fn declaration(types: &Types, ty: Type) -> &Decl {
    match ty {
        Type::Enum(id) => &types.enums[id].decl,
        Type::Host(id) => &types.hosts[id].decl,
        _ => unreachable!("{ty:?} is built in"),
    }
}
