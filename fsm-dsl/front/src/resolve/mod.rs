//! Trees to a [`Unit`].
//!
//! Each machine is built after its base: its text is merged into a copy of the base's [`Draft`],
//! and the whole draft is resolved and typed anew, since an heir may replace what the base names.

mod abstract_states;
mod attributes;
mod checker;
mod constant;
mod decisions;
mod declarations;
mod draft;
mod expr;
mod family;
mod functions;
mod given;
mod globals;
mod graph;
mod hidden;
mod hosts;
mod imports;
mod layers;
mod lets;
mod listing;
mod locals;
mod lookup;
mod machine;
mod merge;
mod nodes;
mod numbering;
mod operators;
mod paths;
mod places;
mod regions;
mod report;
mod routines;
mod rules;
mod scope;
mod script;
mod sequence;
mod steps;
mod stmt;
mod targets;
#[cfg(test)]
mod tests;
mod types;

use std::sync::Arc;

use index_vec::IndexVec;

pub use self::imports::{Files, load};
pub use self::report::misspelled;
pub use self::script::check_script;

use self::abstract_states::{AbstractState, Library};
use self::checker::{Site, TypeChecker};
use self::draft::Draft;
use self::globals::{Globals, Lookup, Visibility};
use self::graph::{Edges, dependency_order};
use self::hidden::HiddenVars;
use self::machine::Builder;
use self::report::Report;
use self::scope::Scope;
use self::types::{TypeScope, TypeTable};
use crate::syntax::tree::{self, ItemKind, Name};
use fsm_dsl_ir::diagnostic::{Code, Diagnostic};
use fsm_dsl_ir::limits;
use fsm_dsl_ir::model::{Machine, MachineId, Symbol, Test, Type, Types, Unit};
use fsm_dsl_ir::source::Span;

/// Resolves and types all that the files hold.
pub fn build(files: &Files) -> (Unit, Vec<Diagnostic>) {
    let visibility = Visibility::new(files);
    let items = || files.trees.iter().flat_map(|file| &file.items);
    if let Some(error) = too_many_definitions(items()) {
        return (Unit::default(), vec![error]);
    }
    let mut compiler = Compiler {
        table: TypeTable::new(&visibility),
        types: Arc::default(),
        names: Globals::new(&visibility),
        library: Library {
            states: Globals::new(&visibility),
            inherited_bytes: 0,
        },
        written: IndexVec::new(),
        built: IndexVec::new(),
        report: Report::default(),
    };
    items().for_each(|item| compiler.declare(item));
    compiler.build_machines();
    let tests = items().filter_map(|item| compiler.test(item)).collect();

    let Compiler {
        types,
        built,
        mut report,
        ..
    } = compiler;
    let machines = built
        .into_iter()
        .flatten()
        .map(|built| Arc::new(built.machine))
        .collect();
    let families = family::families(&machines, &files.roots, &mut report);
    let (diagnostics, references) = report.finish();
    (
        Unit {
            types,
            machines,
            tests,
            families,
            references,
        },
        diagnostics,
    )
}

fn too_many_definitions<'t>(items: impl Iterator<Item = &'t tree::Item>) -> Option<Diagnostic> {
    let mut names = items.filter_map(|item| match &item.kind {
        ItemKind::Machine(machine) => Some(&machine.name),
        ItemKind::AbstractState(state) => Some(&state.name),
        ItemKind::Enum(declared) => Some(&declared.name),
        ItemKind::HostType(host) => Some(&host.name),
        _ => None,
    });
    let excess = names.nth(limits::DEFINITIONS)?;
    let title = format!(
        "more than {} machines and types are compiled together",
        limits::DEFINITIONS
    );
    let help = "spread them over several folders, each with its own `fsm!`";
    Some(Diagnostic::new(Code::Limit, excess.span, title).help(help))
}

struct Compiler<'t> {
    table: TypeTable<'t>,
    types: Arc<Types>,
    names: Globals<'t, MachineId>,
    written: IndexVec<MachineId, Written<'t>>,
    built: IndexVec<MachineId, Option<Built<'t>>>,
    library: Library<'t>,
    report: Report,
}

struct Written<'t> {
    item: &'t tree::Item,
    machine: &'t tree::Machine,
    types: Vec<(&'t Name, Type)>,
    has_errors: bool,
}

struct Built<'t> {
    draft: Draft<'t>,
    machine: Machine,
    scope: Scope,
}

impl<'t> Compiler<'t> {
    fn declare(&mut self, item: &'t tree::Item) {
        let report = &mut self.report;
        let machine = match &item.kind {
            ItemKind::Machine(machine) => machine,
            ItemKind::Enum(_) | ItemKind::HostType(_) => {
                return self.table.declare_item(item, report);
            }
            ItemKind::AbstractState(node) => {
                let state = AbstractState::new(node, &item.attributes, item.has_errors, report);
                return self.library.states.declare(&node.name, state, report);
            }
            _ => {
                attributes::allowed(&item.attributes, report);
                return;
            }
        };
        let (id, name) = (self.written.next_idx(), &machine.name);
        let mistakes = report.mistakes();
        self.names.declare(name, id, report);
        report.refer(name.span, Symbol::Machine(id), name.span);
        let mut types = Vec::new();
        self.table
            .declare_members(&name.text, &machine.body, &mut types, report);
        let has_errors = item.has_errors || report.mistakes() > mistakes;
        self.written.push(Written {
            item,
            machine,
            types,
            has_errors,
        });
        self.built.push(None);
    }

    fn find_machine(&mut self, name: &Name) -> Option<MachineId> {
        match self.names.find(name, &mut self.report) {
            Lookup::Found(definition, id) => {
                self.report
                    .refer(name.span, Symbol::Machine(id), definition);
                return Some(id);
            }
            Lookup::Failed => {}
            Lookup::Unknown => {
                let mut error =
                    self.report
                        .unknown("machine", name, self.names.names(name.span.file));
                error
                    .help
                    .get_or_insert_with(|| "if it is in another file, `import` that".to_owned());
                self.report.error(self.names.hint_import(name, error));
            }
        }
        None
    }

    fn build_machines(&mut self) {
        self.types = Arc::new(std::mem::take(&mut self.table.types));
        let mut bases = Edges::new();
        for id in self.written.indices() {
            let name = self.written[id].machine.base.as_ref();
            let base = name.and_then(|name| Some((self.find_machine(name)?, name.span)));
            bases.push(Vec::from_iter(base));
        }
        let (order, cycles) = dependency_order(&bases);
        for cycle in cycles {
            let error =
                cycle.diagnostic("extends", |id| self.written[id].machine.name.text.clone());
            self.report
                .error(error.help("move what they share into a machine that extends none of them"));
        }
        for id in order {
            let base = bases[id]
                .first()
                .filter(|&&(base, span)| self.can_inherit(base, span));
            self.built[id] = Some(self.build_machine(id, base.map(|&(base, _)| base)));
        }
    }

    /// Whether a base is built, which it is not on a cycle, and within the limits.
    fn can_inherit(&mut self, base: MachineId, span: Span) -> bool {
        let Some(Built { draft, .. }) = &self.built[base] else {
            return false;
        };
        if !self.library.inherit(draft.bytes, span, &mut self.report) {
            return false;
        }
        let has_room = draft.layers.len() <= limits::ANCESTORS;
        if !has_room && !draft.is_partial {
            let title = format!("this machine has more than {} ancestors", limits::ANCESTORS);
            self.report.error(Diagnostic::new(Code::Limit, span, title));
        }
        has_room
    }

    fn build_machine(&mut self, id: MachineId, base_id: Option<MachineId>) -> Built<'t> {
        let Written {
            item,
            machine: written,
            ref types,
            has_errors,
        } = self.written[id];
        let report = &mut self.report;
        let mistakes = report.mistakes();
        report.machine = Some((written.name.clone(), item.span));

        let base = base_id.and_then(|base| self.built[base].as_ref());
        let mut draft = base.map(|base| base.draft.clone()).unwrap_or_default();
        draft.is_partial |= written.lost_base || written.base.is_some() && base.is_none();
        self.table.extend_scope(&mut draft.types, types, report);
        draft.merge(written, item, &mut self.library, report);

        let mut machine = machine::empty(&draft, written, base_id, self.types.clone());
        machine.has_errors =
            has_errors || draft.is_partial || base.is_some_and(|base| base.machine.has_errors);
        let builder = Builder {
            id,
            draft: &draft,
            base: base.map(|base| &base.machine),
            machine,
            scope: Scope::default(),
            hidden: HiddenVars::default(),
            types: type_scope(&self.table, &draft),
            report,
        };
        let (mut machine, scope) = builder.build();
        machine.has_errors |= report.mistakes() > mistakes;
        report.machine = None;
        Built {
            draft,
            machine,
            scope,
        }
    }

    /// The item if it is a test that is free of mistakes.
    fn test(&mut self, item: &tree::Item) -> Option<Test> {
        let ItemKind::Test(test) = &item.kind else {
            return None;
        };
        let id = self.find_machine(&test.machine)?;
        let Built {
            draft,
            machine,
            scope,
        } = self.built[id].as_ref()?;
        if machine.is_abstract {
            let title = format!("`{}` is abstract, so it cannot run", machine.decl.name);
            let error = Diagnostic::new(Code::Structure, test.machine.span, title);
            self.report
                .error(error.help("test a machine that extends it"));
            return None;
        }
        let mistakes = self.report.mistakes();
        let types = type_scope(&self.table, draft);
        let script = TypeChecker::new(
            machine,
            scope,
            types,
            &mut self.report,
            &mut HiddenVars::default(),
            Site::Script,
        )
        .script(&test.script);
        (!item.has_errors && self.report.mistakes() == mistakes).then(|| Test {
            name: test.name.value.clone(),
            span: test.name.span,
            machine: id,
            script,
        })
    }
}

fn type_scope<'a>(table: &'a TypeTable<'a>, draft: &'a Draft) -> TypeScope<'a> {
    TypeScope {
        local: &draft.types,
        table: Some(table),
        is_partial: draft.is_partial,
    }
}
