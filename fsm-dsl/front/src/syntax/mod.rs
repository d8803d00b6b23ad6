//! Text to a tree, with spans, comments and recovery.
//!
//! The text is cut into tokens, the grammar arranges them into a parse tree, and the parse tree is built
//! into a [`tree`]. Line breaks and indentation mean nothing in a correct file. Only if the grammar
//! finds a mistake are they used, to mend the tokens for a second reading, so that one mistake does
//! not spill into the lines after it.

#[cfg(feature = "tools")]
pub mod assist;
mod build;
#[cfg(feature = "tools")]
mod format;
#[allow(dead_code, reason = "pest generates more than is needed")]
mod grammar;
mod mend;
mod mistakes;
mod parse_tree;
mod report;
mod respell;
mod rust_type;
mod scan;
#[cfg(test)]
mod tests;
pub mod token;
pub mod tree;
pub mod words;

use self::build::Builder;
#[cfg(feature = "tools")]
pub use self::format::format;
use self::grammar::Rule;
use self::parse_tree::ParseTree;
use self::report::SyntaxErrors;
pub(crate) use self::respell::squeezed;
use self::token::Tokens;
use fsm_dsl_ir::diagnostic::Diagnostic;
use fsm_dsl_ir::limits;
use fsm_dsl_ir::source::{FileId, Sources};

/// Reads a `.fsm` file. Any text gives a tree, of as much as could be read.
pub fn parse_file(sources: &Sources, file: FileId) -> (tree::File, Vec<Diagnostic>) {
    let mut report = SyntaxErrors::new(file);
    let tree = match read(&sources[file].text, Rule::file, &mut report) {
        Some((tokens, parsed)) => Builder::new(&tokens, &parsed, &mut report).file(),
        None => build::refused_file(report.span(0..0)),
    };
    (tree, report.finish())
}

/// Reads a file that holds only the commands of a script.
pub fn parse_script(sources: &Sources, file: FileId) -> (tree::Script, Vec<Diagnostic>) {
    let mut report = SyntaxErrors::new(file);
    let script = match read(&sources[file].text, Rule::script_file, &mut report) {
        Some((tokens, parsed)) => Builder::new(&tokens, &parsed, &mut report).script_file(),
        None => build::lost_script(),
    };
    (script, report.finish())
}

/// Cuts a file into tokens and comments, whatever mistakes it has.
pub fn tokenize(sources: &Sources, file: FileId) -> Tokens<'_> {
    scan::scan(&sources[file].text, &mut SyntaxErrors::new(file))
}

/// `None` if the text is past a limit.
fn read<'a>(
    text: &'a str,
    start: Rule,
    report: &mut SyntaxErrors,
) -> Option<(Tokens<'a>, ParseTree)> {
    if text.len() > limits::FILE_BYTES {
        let title = format!("the file is larger than {} MiB", limits::FILE_BYTES >> 20);
        report.refuse(0..0, title, "split it, and `import` the parts");
        return None;
    }
    let mut tokens = scan::scan(text, report);
    mend::balance_braces(&mut tokens, report);
    let parsed = ParseTree::read(&tokens.list, start, report)?;
    if !parsed.has_trouble() {
        return Some((tokens, parsed));
    }
    let (tokens, mut parsed) = read_mended(&tokens, &[], start, report)?;
    mistakes::report(&tokens, &mut parsed, report);
    Some((tokens, parsed))
}

/// Reads again with the tokens mended, except for the habits at the offsets `kept`.
fn read_mended<'a>(
    written: &Tokens<'a>,
    kept: &[usize],
    start: Rule,
    report: &mut SyntaxErrors,
) -> Option<(Tokens<'a>, ParseTree)> {
    let (mut tokens, before) = (written.clone(), report.clone());
    let mut habits = mend::replace_habits(&mut tokens, kept, report);
    mend::end_lines(&mut tokens);
    let parsed = ParseTree::read(&tokens.list, start, report)?;
    // The `|` of `-> A | B` is no `||`: that would be wrong too.
    let rejected = mistakes::rejected(&parsed, tokens.list.len());
    let ending_after = |offset| tokens.list.partition_point(|token| token.end <= offset);
    habits.retain(|&offset| rejected[ending_after(offset)]);
    if habits.is_empty() || !kept.is_empty() {
        return Some((tokens, parsed));
    }
    *report = before;
    read_mended(written, &habits, start, report)
}
