//! The formatter.
//!
//! It writes the file's own tokens and comments in their order, and chooses only the white space
//! between them, the `;`s and a list's last comma. So it cannot change what a file means.

mod layout;
mod page;
mod stream;

use super::build::Builder;
use super::grammar::Rule;
use super::report::SyntaxErrors;
use fsm_dsl_ir::diagnostic::Diagnostic;
use fsm_dsl_ir::source::{FileId, Sources};

/// A file's text in the one style, with LF line ends.
///
/// # Errors
/// The file's syntax errors, if it has any.
pub fn format(sources: &Sources, file: FileId) -> Result<String, Vec<Diagnostic>> {
    let mut report = SyntaxErrors::new(file);
    if let Some((tokens, parsed)) = super::read(&sources[file].text, Rule::file, &mut report) {
        // Some mistakes, such as a number that is too large, show only in building the tree.
        Builder::new(&tokens, &parsed, &mut report).file();
        if report.is_empty() {
            return Ok(page::print(&layout::file(&tokens, parsed.root())));
        }
    }
    Err(report.finish())
}
