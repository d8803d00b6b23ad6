//! Describes each module to the macro of an engine's crate, which adds what that engine needs.
//!
//! The macro is called inside the module, so it can name the types there and read the fields.

use std::collections::HashSet;

use fsm_dsl_ir::model::Type;
use fsm_dsl_ir::program::{Expr, FlagId, Program};

use super::family::Family;
use super::getters::{Getter, getters, state_enum};
use super::layers::{self, Layer};
use super::literal::{doc, list};
use super::names::{self, Namespace, camel, snake};
use super::output::{Output, Piece};
use super::plan::Module;
use super::printer::Printer;
use super::types::field_type;

/// Calls the macro for a machine.
pub(super) fn machine(out: &mut Output, printer: &Printer) {
    let (module, storage) = (printer.module, &printer.storage);
    let getters = getters(module.machine);
    let cursors = storage.cursors.iter().map(|it| &it.field);
    let fields = (cursors.chain([&storage.flags[FlagId::STOPPED]]))
        .chain(&storage.latches)
        .chain(&storage.vars);
    let timed =
        (getters.iter()).filter(|it| reads_time(printer.program, &it.value(printer.program)));
    let kind = format!(
        "machine {{ fields [{}] timed [{}] states [{}] }}",
        list(fields.cloned()),
        list(timed.map(|it| it.name.clone())),
        list(
            module
                .state_enums()
                .map(|it| state_enum(module.machine, it).1)
        ),
    );
    let layers = layers::with_getters(module, &[module.machine]);
    call(out, module, &kind, &getters, &layers);
}

/// Calls it for the enum of a family.
pub(super) fn family(out: &mut Output, family: &Family) {
    let members = family.members.iter().map(|it| {
        let (module, ty) = (names::module(&it.decl.name), camel(&it.decl.name));
        format!("{ty}(super::{module}::{ty})")
    });
    let kind = format!("family {{ {} }}", list(members));
    let (getters, layers) = (family.shared_getters(), family.layers_with_getters());
    call(out, family.module, &kind, &getters, &layers);
}

fn call(out: &mut Output, module: &Module, kind: &str, getters: &[Getter], layers: &[Layer]) {
    let (machine, interface) = (module.machine, module.interface);
    let ty = |ty| field_type(&machine.types, ty);
    let enums = module.types.iter().filter_map(|it| match *it {
        (own @ Type::Enum(id), None) => {
            let variants = machine.types.enums[id].variants.iter();
            let variants = list(variants.map(|it| camel(&it.decl.name)));
            Some(format!("{} {{ {variants} }}", ty(own)))
        }
        _ => None,
    });
    let hosts = module
        .types
        .iter()
        .filter(|it| matches!(it.0, Type::Host(_)));
    let inputs =
        (interface.inputs.iter()).map(|it| format!("{}: {}", snake(&it.decl.name), ty(it.ty)));
    let has_defaults = interface.inputs.iter().all(|it| it.default.is_some());
    let home = (module.interface_home.as_ref()).map_or(String::new(), |it| format!("super::{it}"));
    let all_layers = interface.layers();
    let position = |layer: Layer| {
        all_layers
            .iter()
            .take_while(|it| it.region != layer.region)
            .count()
    };
    let clips = (interface.clips.iter())
        .map(|it| format!("{}: {}", camel(&it.decl.name), position(Layer::of(it))));
    let values = getters.iter().filter(|it| !it.is_of_state()).map(|it| {
        let setter = it.setter(machine).unwrap_or_default();
        format!("{} [{setter}]: {}", it.name, ty(it.ty))
    });
    out.piece(Piece::Engine);
    put!(
        out.text,
        "! {{ {} {kind} enums {{ {} }} hosts [{}] home [{home}] inputs [{}] {{ {} }} queries {{ {} }}
            clips {{ {} }} clip_getters [{}] getters {{ {} }} }}",
        module.type_name(),
        list(enums),
        list(hosts.map(|it| ty(it.0))),
        if has_defaults { "default" } else { "" },
        list(inputs),
        queries(module),
        list(clips),
        list(layers.iter().map(|&it| format!("{}: {}", it.getter(), position(it)))),
        list(values),
    );
}

/// Each query as a method without `self`. None has a parameter `entity`, which is the engine's.
fn queries(module: &Module) -> String {
    let ty = |ty| field_type(&module.machine.types, ty);
    let methods = module.interface.queries.iter().map(|query| {
        let (decl, mut names) = (&query.message.decl, Namespace::with(["entity"]));
        let fields = (query.message.fields.iter())
            .map(|it| format!("{}: {}", names.claim(snake(&it.decl.name)), ty(it.ty)));
        let (docs, name) = (doc(decl, "answer to"), snake(&decl.name));
        format!("{docs}fn {name}({}) -> {};", list(fields), ty(query.ty))
    });
    methods.collect()
}

/// Whether a value can change while only timers do.
fn reads_time(program: &Program, value: &Expr) -> bool {
    // Functions are shared, so each is looked into once.
    let (mut pending, mut seen) = (vec![value], HashSet::new());
    while let Some(expr) = pending.pop() {
        match *expr {
            Expr::Elapsed(_) | Expr::Left(_) => return true,
            Expr::Function(id) if seen.insert(id) => {
                pending.push(&program.functions[id].body);
            }
            _ => pending.extend(expr.operands()),
        }
    }
    false
}
