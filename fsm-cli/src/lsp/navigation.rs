//! From a name to its declaration and its uses.

use std::collections::BTreeSet;

use fsm_dsl::source::{Loader, Span};
use fsm_dsl::syntax::tree::ItemKind;
use gen_lsp_types as lsp;

use super::view::View;
use super::workspace::Workspace;
use crate::files::Disk;

/// Where a name is declared. From a declaration that replaces another it leads to that one, and
/// from a name that only heirs define to each of theirs.
pub fn definition(
    workspace: &mut Workspace,
    request: &lsp::DefinitionParams,
) -> Option<lsp::DefinitionResponse> {
    let place = &request.text_document_position_params;
    let view = workspace.view(&place.text_document.uri);
    let mut found = definitions(&view, place.position);
    found.extend(imported_file(&view, place.position));
    let mut machines = view.compilation.root_machines();
    if found.is_empty() && machines.any(|(_, machine)| machine.is_abstract) {
        let wide = workspace.wide_view(&place.text_document.uri);
        found = definitions(&wide, place.position);
    }
    (!found.is_empty()).then(|| lsp::Definition::from(found).into())
}

fn definitions(view: &View, position: lsp::Position) -> Vec<lsp::Location> {
    let meanings = view.references_at(position);
    let mut spans: BTreeSet<_> = meanings.iter().map(|it| it.definition).collect();
    if spans.len() > 1 {
        spans.remove(&meanings[0].span);
    }
    spans.into_iter().map(|span| view.location(span)).collect()
}

fn imported_file(view: &View, position: lsp::Position) -> Option<lsp::Location> {
    let (sources, offset) = (&view.compilation.sources, view.offset(position));
    let mut items = view.compilation.trees[view.root()].items.iter();
    let ItemKind::Import(written) = &items.find(|it| it.span.range().contains(&offset))?.kind
    else {
        return None;
    };
    let path = Disk.identity(&sources[view.root()].path.parent()?.join(&written.value));
    let (file, _) = (sources.iter()).find(|(_, file)| Disk.identity(&file.path) == path)?;
    let uri = view.uris[file].clone();
    Some(lsp::Location::new(uri, lsp::Range::default()))
}

/// Every use of a name, in bases, heirs and tests, whether or not their files are open.
pub fn references(
    workspace: &Workspace,
    request: &lsp::ReferenceParams,
) -> Option<Vec<lsp::Location>> {
    let place = &request.text_document_position_params;
    let view = workspace.wide_view(&place.text_document.uri);
    let mut spans = occurrences(&view, place.position)?;
    if !request.context.include_declaration {
        let all = view.compilation.unit.references.iter();
        let declared: BTreeSet<_> = all.map(|found| found.definition).collect();
        spans.retain(|span| !declared.contains(span));
    }
    Some(spans.into_iter().map(|span| view.location(span)).collect())
}

/// The uses of a name in its own file.
pub fn highlights(
    workspace: &mut Workspace,
    request: &lsp::DocumentHighlightParams,
) -> Option<Vec<lsp::DocumentHighlight>> {
    let place = &request.text_document_position_params;
    let view = workspace.view(&place.text_document.uri);
    let spans = occurrences(&view, place.position)?.into_iter();
    let own = spans.filter(|span| span.file == view.root());
    let highlights = own.map(|span| lsp::DocumentHighlight::new(view.range(span), None));
    Some(highlights.collect())
}

/// Every place that has the name at a position.
pub fn occurrences(view: &View, position: lsp::Position) -> Option<Vec<Span>> {
    let name = view.references_at(position).first()?;
    Some(view.compilation.unit.references.occurrences(name.span))
}
