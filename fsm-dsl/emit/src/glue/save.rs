//! `Serialize` and `Deserialize`.

use super::Glue;
use super::interface::Hosted;

impl Glue<'_> {
    pub(super) fn save(&self, out: &mut String) {
        let ty = self.module.type_name();
        let [mut bounds, mut write, mut read] = [const { String::new() }; 3];
        for Hosted {
            variant,
            path,
            rust,
            ..
        } in self.hosted().iter().filter(|it| it.is_stored)
        {
            // With the needless lifetime, a type that lacks these loses the impls and is no error.
            put!(
                bounds,
                "for<'any> {path}: save::Serialize + save::DeserializeOwned,"
            );
            put!(write, "Host::{variant}(value) => save::to_text(&value),");
            put!(
                read,
                "{rust:?} => save::from_text(text).map(Host::{variant}),"
            );
        }
        put!(out, "use rt::save::support as save;");
        put!(out, "impl save::HostText for super::{ty} where {bounds} {{");
        if !bounds.is_empty() {
            put!(
                out,
                "fn write_host(value: Host) -> Result<rt::reflect::String, rt::reflect::String> {{
                    match value {{ {write} _ => Err(save::unknown()) }}
                }}
                fn read_host(rust: &str, text: &str) -> Result<Host, rt::reflect::String> {{
                    match rust {{ {read} _ => Err(save::unknown()) }}
                }}"
            );
        }
        put!(
            out,
            "}}
            impl save::Serialize for super::{ty} where {bounds} {{
                fn serialize<S: save::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {{
                    save::serialize(self, serializer)
                }}
            }}
            impl<'de> save::Deserialize<'de> for super::{ty} where {bounds} {{
                fn deserialize<D: save::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {{
                    save::deserialize(deserializer)
                }}
            }}"
        );
    }
}
