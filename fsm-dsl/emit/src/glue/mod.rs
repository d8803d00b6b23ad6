//! What the optional features of `fsm-runtime` need from generated code.
//!
//! That is only names, and ways to turn values into words and back. The work is done in the
//! runtime, once for all machines. Nothing is printed for a feature that is off.

mod interface;
mod live;
mod queries;
mod reflect;
mod save;
mod tables;
mod words;

use super::plan::{Module, ModuleKind};
use crate::lints::Lints;
use crate::{Describer, Features};
use fsm_dsl_ir::Compiled;
use fsm_dsl_ir::model::{Machine, MachineId};

/// Prints the features' part of one module's `logic`.
pub(super) struct Glue<'a> {
    features: &'a Features,
    compilation: &'a Compiled,
    module: &'a Module<'a>,
    /// The module's own machine, or the members of its family.
    machines: Vec<&'a Machine>,
    describer: Describer<'a, String>,
}

impl<'a> Glue<'a> {
    /// `None` if there is nothing to print.
    pub fn new(
        features: &'a Features,
        compilation: &'a Compiled,
        module: &'a Module<'a>,
    ) -> Option<Self> {
        let ids: &[MachineId] = match module.kind {
            ModuleKind::Machine => &[module.id],
            ModuleKind::Family(members) => members,
            ModuleKind::Tests => return None,
        };
        let unit = &compilation.unit;
        (features.trace || features.serde).then(|| Self {
            features,
            compilation,
            module,
            machines: ids.iter().map(|id| &*unit.machines[*id]).collect(),
            describer: Describer {
                sources: &compilation.sources,
                types: &unit.types,
                text: str::to_owned,
            },
        })
    }

    /// Adds what the glue has to allow: it has one shape however many types and members there are.
    pub fn with_lints(&self, lints: Lints) -> Lints {
        let has_hosts = self.module.has_hosts();
        (lints.and("unreachable_patterns", true))
            .and("clippy::match_same_arms", true)
            .and("clippy::match_single_binding", true)
            .and("clippy::too_many_lines", true)
            .and("clippy::default_trait_access", has_hosts)
            .and("clippy::match_wildcard_for_single_variants", has_hosts)
    }

    /// Prints what is alike for a machine and a family.
    fn common(&self, out: &mut String) {
        put!(
            out,
            "#[allow(unused_imports)] use rt::reflect::{{Described, Listed, Vec, Word, layout, layout::Cow::Borrowed}};"
        );
        self.listed_enums(out);
        match self.module.interface_home {
            None => self.interface(out),
            Some(_) => put!(out, "type Host = <Inputs as rt::reflect::Interface>::Host;"),
        }
        if self.features.serde {
            self.save(out);
        }
    }
}
