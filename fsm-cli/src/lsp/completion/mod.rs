//! What is legal at the cursor: the grammar says what kind of thing, and the machine which ones.

mod items;
mod keywords;
mod names;
mod paths;
mod place;
mod scope;
mod unused;

use fsm_dsl::syntax::assist::{TokenRole, expected};
use gen_lsp_types::{self as lsp, CompletionItem, CompletionItemKind as Kind};

use self::items::{built_in, item};
use self::place::Place;
use super::glossary;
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
    // Outside a state's path it is a part of a number or a range.
    if trigger == Some(".") && place.around.path.is_empty() {
        return None;
    }
    let mut items: Vec<_> = (expected.names.iter())
        .flat_map(|&role| names::offers(&place, role))
        .collect();
    let keywords = expected.keywords.iter();
    let keywords = keywords.filter(|word| keywords::is_legal(word, &place));
    let entries = keywords.filter_map(|word| glossary::find(word, TokenRole::Keyword));
    items.extend(entries.map(|entry| built_in(&entry, Kind::Keyword)));
    for (rank, item) in items.iter_mut().enumerate() {
        item.sort_text = Some(format!("{rank:06}"));
    }
    Some(items)
}
