//! `fsm fmt`, as edits to a buffer.

use fsm_dsl::source::Sources;
use fsm_dsl::syntax;
use gen_lsp_types as lsp;
use similar::DiffTag;

use super::view::utf16_length;
use super::workspace::Workspace;
use crate::fmt::{changed_lines, encoded_like};

/// Only the lines that change, so that the cursor and marks stay put. `None` after a syntax error.
pub fn edits(
    workspace: &Workspace,
    request: &lsp::DocumentFormattingParams,
) -> Option<Vec<lsp::TextEdit>> {
    let old = workspace.text(&request.text_document.uri)?;
    let mut sources = Sources::default();
    let file = sources.add("", old);
    let new = encoded_like(old, &syntax::format(&sources, file).ok()?);
    let lines = changed_lines(old, &new);
    let start_of = |line: usize| match lines.old_slices()[..line] {
        [.., last] if !last.ends_with(['\n', '\r']) => {
            lsp::Position::new(line as u32 - 1, utf16_length(last))
        }
        _ => lsp::Position::new(line as u32, 0),
    };
    let changes = lines.ops().iter().filter(|it| it.tag() != DiffTag::Equal);
    let edits = changes.map(|change| {
        let (from, to) = (change.old_range(), change.new_range());
        let range = lsp::Range::new(start_of(from.start), start_of(from.end));
        lsp::TextEdit::new(range, lines.new_slices()[to].concat())
    });
    Some(edits.collect())
}
