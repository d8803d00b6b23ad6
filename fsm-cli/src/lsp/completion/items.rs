//! Offers as the protocol has them.

use gen_lsp_types::{CompletionItem, CompletionItemKind as Kind};

use crate::lsp::glossary;

pub(super) fn item(label: &str, kind: Kind, form: &str, doc: &str) -> CompletionItem {
    CompletionItem {
        label: label.to_owned(),
        kind: Some(kind),
        detail: (!form.is_empty()).then(|| form.to_owned()),
        documentation: (!doc.is_empty()).then(|| doc.into()),
        ..Default::default()
    }
}

pub(super) fn built_in(entry: &glossary::Entry, kind: Kind) -> CompletionItem {
    item(entry.word, kind, entry.form, entry.meaning)
}
