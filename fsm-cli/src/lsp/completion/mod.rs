//! What is legal at the cursor: the grammar says what kind of thing, and the machine which ones.

mod keywords;
mod names;
mod paths;

use fsm_dsl::model::{Machine, MachineId, NodeId};
use fsm_dsl::source::Span;
use fsm_dsl::syntax::assist::{Expected, Role, Surroundings, expected};
use gen_lsp_types::{self as lsp, CompletionItem, CompletionItemKind as Kind};

use super::glossary;
use super::view::View;
use super::workspace::Workspace;

pub fn at(
    workspace: &mut Workspace,
    request: &lsp::CompletionParams,
) -> Option<Vec<CompletionItem>> {
    let position = &request.text_document_position_params;
    let view = workspace.view(&position.text_document.uri);
    let offset = view.offset(position.position);
    if let Some(paths) = paths::at(&view, offset) {
        return Some(paths);
    }
    let trigger = request
        .context
        .as_ref()
        .and_then(|it| it.trigger_character.as_deref());
    // Outside a path it begins a comment.
    if trigger == Some("/") {
        return None;
    }
    let expected = expected(&view.compilation.sources, view.root(), offset)?;
    let place = Place::new(&view, &expected);
    let mut items: Vec<_> = (expected.names.iter())
        .flat_map(|&role| names::offers(&place, role))
        .collect();
    let keywords = expected.keywords.iter();
    let keywords = keywords.filter(|word| keywords::is_legal(word, &place));
    let entries = keywords.filter_map(|word| glossary::find(word, Role::Keyword));
    items.extend(entries.map(|entry| built_in(&entry, Kind::Keyword)));
    for (rank, item) in items.iter_mut().enumerate() {
        item.sort_text = Some(format!("{rank:06}"));
    }
    Some(items)
}

/// Where the cursor is, in the model's terms.
struct Place<'a> {
    view: &'a View,
    word: Span,
    around: &'a Surroundings,
    machine: Option<(MachineId, &'a Machine)>,
    node: NodeId,
}

impl<'a> Place<'a> {
    fn new(view: &'a View, expected: &'a Expected) -> Self {
        let around = &expected.surroundings;
        let id = (around.machine.as_ref()).and_then(|name| view.compilation.machine_named(name));
        let machine = id.map(|id| (id, &*view.compilation.unit.machines[id]));
        let node = machine
            .zip(around.node.as_ref())
            .and_then(|((_, it), name)| it.nodes.rposition(|node| node.decl.name == *name));
        Self {
            view,
            word: expected.word,
            around,
            machine,
            node: node.unwrap_or(NodeId::ROOT),
        }
    }

    /// Whether the member or command at the cursor begins with one of these words.
    fn is_in(&self, keywords: &[&str]) -> bool {
        (self.around.entry.as_deref()).is_some_and(|entry| keywords.contains(&entry))
    }

    /// Whether an expression here must be a constant.
    fn is_constant(&self) -> bool {
        self.is_in(&["input", "var", "param", "with", "enum"])
            || (self.around.is_script && !self.is_in(&["expect"]))
    }
}

fn item(label: &str, kind: Kind, form: &str, doc: &str) -> CompletionItem {
    CompletionItem {
        label: label.to_owned(),
        kind: Some(kind),
        detail: (!form.is_empty()).then(|| form.to_owned()),
        documentation: (!doc.is_empty()).then(|| doc.into()),
        ..Default::default()
    }
}

fn built_in(entry: &glossary::Entry, kind: Kind) -> CompletionItem {
    item(entry.word, kind, entry.form, entry.meaning)
}
