//! A compilation, and how its places are written in the protocol.

use std::collections::HashMap;

use fsm_dsl::Compilation;
use fsm_dsl::model::Reference;
use fsm_dsl::source::{FileId, SourceFile, Span};
use gen_lsp_types::{self as lsp, Uri};
use index_vec::IndexVec;

/// What the compiler makes of some files and their imports, without the design checks.
pub struct View {
    pub compilation: Compilation,
    /// An open file has the URI that the editor gave it.
    pub uris: IndexVec<FileId, Uri>,
}

impl View {
    /// The file that it was made for.
    pub fn root(&self) -> FileId {
        self.compilation.roots[0]
    }

    pub fn file(&self, uri: &Uri) -> Option<FileId> {
        self.uris.position(|known| known == uri)
    }

    pub fn text(&self, span: Span) -> &str {
        self.compilation.sources.text(span)
    }

    /// The byte offset of a position in the root file. One past the end of its line is at the end.
    pub fn offset(&self, position: lsp::Position) -> usize {
        let file = &self.compilation.sources[self.root()];
        let Some(line) = file.line_range(position.line as usize + 1) else {
            return file.text.len();
        };
        let mut units = 0;
        let mut characters = file.text[line.clone()].char_indices();
        let found = characters.find(|(_, character)| {
            units += character.len_utf16();
            units > position.character as usize
        });
        found.map_or(line.end, |(at, _)| line.start + at)
    }

    /// The meanings of the name at a position in the root file.
    pub fn references_at(&self, position: lsp::Position) -> &[Reference] {
        let references = &self.compilation.unit.references;
        references.at(self.root(), self.offset(position))
    }

    pub fn range(&self, span: Span) -> lsp::Range {
        let file = &self.compilation.sources[span.file];
        lsp::Range::new(position(file, span.start), position(file, span.end))
    }

    pub fn location(&self, span: Span) -> lsp::Location {
        lsp::Location::new(self.uris[span.file].clone(), self.range(span))
    }

    pub fn edit(&self, edits: &[(Span, String)]) -> lsp::WorkspaceEdit {
        let mut changes = HashMap::<_, Vec<_>>::new();
        for (span, text) in edits {
            let lsp::Location { uri, range } = self.location(*span);
            let edit = lsp::TextEdit::new(range, text.clone());
            changes.entry(uri).or_default().push(edit);
        }
        lsp::WorkspaceEdit {
            changes: Some(changes),
            ..Default::default()
        }
    }
}

/// The protocol counts from 0, and in UTF-16.
pub fn position(file: &SourceFile, offset: usize) -> lsp::Position {
    let (line, start) = file.line_of(offset);
    lsp::Position::new(line as u32 - 1, utf16_length(&file.text[start..offset]))
}

pub fn utf16_length(text: &str) -> u32 {
    match text.is_ascii() {
        true => text.len() as u32,
        false => text.encode_utf16().count() as u32,
    }
}
