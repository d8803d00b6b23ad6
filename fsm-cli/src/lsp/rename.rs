//! Renames a thing everywhere, unless that would break or change a machine.

use std::collections::HashMap;

use fsm_dsl::diagnostic::Diagnostic;
use fsm_dsl::source::{FileId, Sources, Span};
use fsm_dsl::syntax;
use gen_lsp_types::{self as lsp, Uri};

use super::glossary;
use super::navigation::occurrences;
use super::view::View;
use super::workspace::Workspace;

const NO_NAME: &str = "there is nothing here that can be renamed";

pub fn prepare(
    workspace: &Workspace,
    request: &lsp::PrepareRenameParams,
) -> Result<Option<lsp::PrepareRenameResult>, String> {
    let place = &request.text_document_position_params;
    let view = workspace.wide_view(&place.text_document.uri);
    let name = view.references_at(place.position).first().ok_or(NO_NAME)?;
    Ok(Some(view.range(name.span).into()))
}

pub fn apply(
    workspace: &Workspace,
    request: &lsp::RenameParams,
) -> Result<Option<lsp::WorkspaceEdit>, String> {
    let (place, new) = (&request.text_document_position_params, &request.new_name);
    if !is_one_word(new) {
        return Err(format!("`{new}` is not a name"));
    }
    let before = workspace.wide_view(&place.text_document.uri);
    let spans = occurrences(&before, place.position).ok_or(NO_NAME)?;

    let roots = before.compilation.roots.iter();
    let roots: Vec<_> = roots.map(|&file| before.uris[file].clone()).collect();
    let after = workspace.compile(&roots, &renamed_texts(&before, &spans, new));
    if let Some(error) = new_error(&before, &after) {
        return Err(format!("`{new}` would not do: {}", error.title));
    }
    if !have_same_links(&before, &after, new) {
        return Err(format!(
            "`{new}` would not do: it means something else already"
        ));
    }
    let edits: Vec<_> = spans.into_iter().map(|span| (span, new.clone())).collect();
    Ok(Some(before.edit(&edits)))
}

fn is_one_word(name: &str) -> bool {
    let mut sources = Sources::default();
    let file = sources.add("", name);
    let tokens = syntax::tokenize(&sources, file).list;
    matches!(tokens[..], [word] if word.is_word() && word.range() == (0..name.len()))
}

fn renamed_texts(view: &View, spans: &[Span], new: &str) -> HashMap<Uri, String> {
    let by_file = spans.chunk_by(|a, b| a.file == b.file);
    let texts = by_file.map(|spans| {
        let file = spans[0].file;
        let old = &view.compilation.sources[file].text;
        let (mut text, mut copied) = (String::new(), 0);
        for span in spans {
            text.extend([&old[copied..span.start], new]);
            copied = span.end;
        }
        (view.uris[file].clone(), text + &old[copied..])
    });
    texts.collect()
}

/// A rename moves nothing to another line, so an error is known by its kind and its line.
fn new_error<'a>(before: &View, after: &'a View) -> Option<&'a Diagnostic> {
    let key = |view: &View, error: &Diagnostic| {
        let span = error.primary.span;
        (error.code, span.file, view.range(span).start.line)
    };
    let old = before.compilation.diagnostics.iter();
    let old: Vec<_> = old.map(|error| key(before, error)).collect();
    let mut new = after.compilation.diagnostics.iter();
    new.find(|error| !old.contains(&key(after, error)))
}

/// Whether each name still stands for what it did. It does not if a rule's name for a field now
/// hides an input, or a declaration in an heir now replaces one in its base.
fn have_same_links(before: &View, after: &View, new: &str) -> bool {
    let [before, after] = [before, after].map(|view| {
        let sources = &view.compilation.sources;
        let files = sources
            .iter()
            .map(|(id, _)| syntax::tokenize(sources, id).list);
        let tokens: index_vec::IndexVec<FileId, _> = files.collect();
        let ordinal = |span: Span| {
            let tokens = &tokens[span.file];
            (
                span.file,
                tokens.partition_point(|it| it.start < span.start),
            )
        };
        let mut links = HashMap::<_, Vec<_>>::new();
        for found in view.compilation.unit.references.iter() {
            let meanings = links.entry(ordinal(found.span)).or_default();
            meanings.push(ordinal(found.definition));
        }
        links
    });
    // A name that was unknown may now be known, but a built-in one must not be hidden.
    let hides_built_in = glossary::declares(new) && after.len() > before.len();
    !hides_built_in && (before.iter()).all(|(name, meanings)| after.get(name) == Some(meanings))
}
