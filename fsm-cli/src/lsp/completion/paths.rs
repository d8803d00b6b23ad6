//! The files and folders that an `import` could name.

use fsm_dsl::source::Span;
use gen_lsp_types::{CompletionItem, CompletionItemKind as Kind, TextEdit};

use super::item;
use crate::files::{is_passed_over, is_source};
use crate::lsp::view::View;

/// `None` unless the offset is in the path of an `import`, whose closing quote may be missing.
pub(super) fn at(view: &View, offset: usize) -> Option<Vec<CompletionItem>> {
    let file = &view.compilation.sources[view.root()];
    let line = &file.text[file.line_of(offset).1..offset];
    let written = line.trim_start().strip_prefix("import")?.trim_start();
    let written = written.strip_prefix('"').filter(|it| !it.contains('"'))?;
    let (folder, begun) = written.rsplit_once('/').unwrap_or(("", written));
    let range = view.range(Span {
        file: view.root(),
        start: offset - begun.len(),
        end: offset,
    });
    let entries = file.path.parent()?.join(folder).read_dir().ok()?.flatten();
    let offers = entries.filter_map(|entry| {
        let (path, name) = (entry.path(), entry.file_name());
        let (label, kind) = match name.to_str()? {
            _ if is_passed_over(&name) || path == file.path => return None,
            name if path.is_dir() => (format!("{name}/"), Kind::Folder),
            name if is_source(&path) => (name.to_owned(), Kind::File),
            _ => return None,
        };
        Some(CompletionItem {
            text_edit: Some(TextEdit::new(range, label.clone()).into()),
            ..item(&label, kind, "", "")
        })
    });
    let mut offers: Vec<_> = offers.collect();
    offers.sort_by(|a, b| a.label.cmp(&b.label));
    Some(offers)
}
