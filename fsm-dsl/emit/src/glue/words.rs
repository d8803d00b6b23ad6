//! Expressions that turn values into words and back, where `hosts` is in scope.

use crate::literal::InRust;
use index_vec::Idx;

use super::super::literal::list;
use super::super::names::camel;
use super::Glue;
use fsm_dsl_ir::model::{HostId, Type};

impl Glue<'_> {
    pub(super) fn to_word(&self, ty: Type, value: &str) -> String {
        match ty {
            Type::Host(id) => format!(
                "rt::reflect::keep(hosts, Host::{}({value}))",
                self.variant(id)
            ),
            _ => format!("Word::word({value})"),
        }
    }

    /// The type is inferred.
    pub(super) fn of_word(&self, ty: Type, word: &str) -> String {
        match ty {
            Type::Host(id) => {
                let getter = self.variant(id).to_lowercase();
                format!(
                    "rt::reflect::kept(hosts, {word}, {:?}).{getter}()",
                    self.rust(id)
                )
            }
            _ => format!("Word::from_word({word})"),
        }
    }

    /// Types that are written alike are one type, and share a variant of `Host`.
    pub(super) fn variant(&self, host: HostId) -> String {
        let (hosts, rust) = (&self.describer.types.hosts, self.rust(host));
        let first = hosts.indices().find(|&other| self.rust(other) == rust);
        format!("T{}", first.unwrap_or(host).index())
    }

    /// What the runtime knows a host type by.
    pub(super) fn rust(&self, host: HostId) -> String {
        self.describer.host(host)
    }

    /// Prints `impl Listed` for the enums that the module defines.
    pub(super) fn listed_enums(&self, out: &mut String) {
        let types = self.describer.types;
        for (ty, home) in &self.module.types {
            if let (Type::Enum(id), None) = (ty, home) {
                let variants = types.enums[*id].variants.iter();
                listed(
                    out,
                    &types.rust_type(*ty),
                    variants.map(|it| camel(&it.decl.name)),
                );
            }
        }
    }
}

pub(super) fn listed(out: &mut String, ty: &str, variants: impl Iterator<Item = String>) {
    let variants = list(variants.map(|variant| format!("Self::{variant}")));
    put!(
        out,
        "impl Listed for {ty} {{ const ALL: &'static [Self] = &[{variants}]; }}"
    );
}
