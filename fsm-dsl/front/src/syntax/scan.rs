//! Cuts text into tokens and comments, by Rust's rules.
//!
//! This is not left to the grammar because nesting must be bounded before the grammar recurses,
//! and because the macro runs unoptimised, where pest is slow at single characters.

use std::ops::Range;

use super::report::SyntaxErrors;
use super::rust_type;
use super::token::{Comment, Token, TokenKind, Tokens};

const TAB_WIDTH: usize = 4;

pub(super) fn scan<'a>(text: &'a str, report: &mut SyntaxErrors) -> Tokens<'a> {
    let mut scanner = Scanner {
        tokens: Tokens {
            text,
            list: Vec::new(),
            comments: Vec::new(),
        },
        bytes: text.as_bytes(),
        at: 0,
        starts_line: true,
        indent: 0,
        invisible: Vec::new(),
        report,
    };
    scanner.start_line();
    while scanner.at < text.len() {
        scanner.step();
    }
    scanner.report_invisible();
    let mut tokens = scanner.tokens;
    rust_type::fold(&mut tokens);
    tokens
}

struct Scanner<'a, 'r> {
    tokens: Tokens<'a>,
    bytes: &'a [u8],
    at: usize,
    starts_line: bool,
    indent: usize,
    /// The runs of characters that look like a space, or like nothing.
    invisible: Vec<Range<usize>>,
    report: &'r mut SyntaxErrors,
}

impl<'a> Scanner<'a, '_> {
    fn step(&mut self) {
        match (self.bytes[self.at], self.peek(1)) {
            (b' ' | b'\t' | 0x0b | 0x0c, _) => self.at += 1,
            (b'\n', _) => {
                self.at += 1;
                self.start_line();
            }
            (b'r', b'"' | b'#') => self.raw(),
            (b'a'..=b'z' | b'A'..=b'Z' | b'_', _) => self.word(),
            (b'0'..=b'9', _) => self.number(),
            (b'"', _) => self.string(),
            (b'/', b'/') => self.line_comment(),
            (b'/', b'*') => self.block_comment(),
            (b'#', _) if !may_be_attribute(&self.rest()[1..]) => self.hash_comment(),
            (b']', _) => {
                self.take(TokenKind::Symbol, self.at + 1);
                self.fold_doc_attribute();
            }
            (b'-' | b'=', b'>')
            | (b'=' | b'!' | b'<' | b'>' | b'+' | b'-', b'=')
            | (b'&', b'&')
            | (b'|', b'|')
            | (b':', b':')
            | (b'.', b'.') => self.take(TokenKind::Symbol, self.at + 2),
            (b'\'', _) if self.wants_string() => self.misquoted(),
            (b'!'..=b'~', _) => self.take(TokenKind::Symbol, self.at + 1),
            _ => self.other_character(),
        }
    }

    fn peek(&self, ahead: usize) -> u8 {
        let at = self.at + ahead;
        if at < self.bytes.len() {
            self.bytes[at]
        } else {
            0
        }
    }

    fn rest(&self) -> &'a str {
        &self.tokens.text[self.at..]
    }

    fn rest_of_line(&self) -> &'a str {
        let rest = self.rest();
        rest.split_once('\n').map_or(rest, |(line, _)| line)
    }

    fn start_line(&mut self) {
        self.starts_line = true;
        self.indent = 0;
        loop {
            match self.peek(0) {
                b' ' => self.indent += 1,
                b'\t' => self.indent += TAB_WIDTH,
                0x80.. if self.rest().starts_with(is_invisible) => {
                    let run = self.skip_invisible();
                    self.indent += run.chars().filter(|c| c.is_whitespace()).count();
                    continue;
                }
                _ => return,
            }
            self.at += 1;
        }
    }

    /// Steps over invisible characters as if they were spaces, and gives them.
    fn skip_invisible(&mut self) -> &'a str {
        let rest = self.rest();
        let run = &rest[..rest.find(|c| !is_invisible(c)).unwrap_or(rest.len())];
        self.invisible.push(self.at..self.at + run.len());
        self.at += run.len();
        run
    }

    /// They are one mistake, since a text copied from a web page has them on every line.
    fn report_invisible(&mut self) {
        let (text, runs) = (self.tokens.text, &self.invisible);
        let (Some(first), Some(last)) = (runs.first(), runs.last()) else {
            return;
        };
        let code = |run: &Range<usize>| text[run.clone()].chars().next().map_or(0, u32::from);
        let title = format!("an invisible character, U+{:04X}", code(first));
        let error = self.report.error(first.clone(), title);
        let edits = runs.iter().map(|run| {
            let spaces = " ".repeat(text[run.clone()].chars().count());
            (self.report.span(run.clone()), spaces)
        });
        self.report.push(match runs.len() {
            1 => (error.help("write a plain space")).fix("Write a plain space", edits.collect()),
            places => error
                .related(
                    self.report.span(last.clone()),
                    format!("the last, U+{:04X}", code(last)),
                )
                .note(format!("the file has such characters in {places} places"))
                .help("write plain spaces; the quick fix in an editor replaces them all")
                .fix("Write plain spaces everywhere", edits.collect()),
        });
    }

    /// Makes a token of all up to `end`.
    fn take(&mut self, kind: TokenKind, end: usize) {
        let prefix = if matches!(kind, TokenKind::RawWord) {
            "r#".len()
        } else {
            0
        };
        self.tokens.list.push(Token {
            kind,
            text: &self.tokens.text[self.at + prefix..end],
            start: self.at,
            end,
            starts_line: self.starts_line,
            indent: self.indent,
        });
        self.starts_line = false;
        self.at = end;
    }

    fn take_comment(&mut self, length: usize, doc: Option<String>) {
        let range = self.at..self.at + length;
        self.at = range.end;
        self.tokens.comments.push(Comment { range, doc });
    }

    fn word_end(&self, mut end: usize) -> usize {
        while end < self.bytes.len() {
            match self.bytes[end] {
                b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' => end += 1,
                0..0x80 => break,
                _ => match self.tokens.text[end..].chars().next() {
                    Some(c) if unicode_ident::is_xid_continue(c) => end += c.len_utf8(),
                    _ => break,
                },
            }
        }
        end
    }

    fn word(&mut self) {
        self.take(TokenKind::Word, self.word_end(self.at));
    }

    fn number(&mut self) {
        let is_digit = |at: usize| matches!(self.bytes.get(at), Some(b'0'..=b'9'));
        let mut end = self.word_end(self.at);
        // The point of `1.` belongs to the number; those of `1..2` and `1.max` do not.
        if self.bytes.get(end) == Some(&b'.') && (is_digit(end - 1) || self.bytes[end - 1] == b'_')
        {
            let after = self.word_end(end + 1);
            if is_digit(end + 1) || (after == end + 1 && self.bytes.get(after) != Some(&b'.')) {
                end = after;
            }
        }
        if matches!(self.bytes[end - 1..], [b'e' | b'E', b'+' | b'-', ..])
            && is_digit(end + 1)
            && self.peek(1) != b'x'
        {
            end = self.word_end(end + 1);
        }
        self.take(TokenKind::Number, end);
    }

    /// A raw name, a raw string, or only the name `r`.
    fn raw(&mut self) {
        let after_r = &self.rest()[1..];
        let unfenced = after_r.trim_start_matches('#');
        let fence = &after_r[..after_r.len() - unfenced.len()];
        if let Some(content) = unfenced.strip_prefix('"') {
            let closing = format!("\"{fence}");
            match content.find(&closing) {
                Some(length) => {
                    let start = self.bytes.len() - content.len();
                    self.take(TokenKind::String, start + length + closing.len());
                }
                None => {
                    let help = format!("end it with `{closing}`");
                    self.runs_to_the_end("string", closing.len() + 1, &help);
                    self.take(TokenKind::BadString, self.bytes.len());
                }
            }
        } else if fence.len() == 1 && unfenced.starts_with(starts_word) {
            self.take(TokenKind::RawWord, self.word_end(self.at + "r#".len()));
        } else {
            self.word();
        }
    }

    fn string(&mut self) {
        let mut end = self.at + 1;
        while end < self.bytes.len() && self.bytes[end] != b'"' {
            end += if self.bytes[end] == b'\\' { 2 } else { 1 };
        }
        if end < self.bytes.len() {
            // A quote on a later line with a word hard against it opens another string.
            let opens_another =
                self.word_end(end + 1) > end + 1 && self.bytes[self.at..end].contains(&b'\n');
            if !opens_another {
                return self.take(TokenKind::String, end + 1);
            }
        }
        let line = self.rest_of_line();
        let end = self.at + line.rfind(" for ").unwrap_or(line.len());
        let title = "this string is never closed";
        self.report.advise(self.at..end, title, "end it with `\"`");
        self.take(TokenKind::BadString, end);
    }

    fn wants_string(&self) -> bool {
        let last = self.tokens.list.last();
        last.is_some_and(|token| token.is_any(&["test", "import"]))
    }

    /// A string in single or curly quotes.
    fn misquoted(&mut self) {
        let mut characters = self.rest().chars();
        let closers: &[char] = match characters.next() {
            Some('\'' | '‘' | '’') => &['\'', '’', '\n'],
            _ => &['"', '”', '“', '\n'],
        };
        let inside = characters.as_str();
        let content = &inside[..inside.find(closers).unwrap_or(inside.len())];
        let after = &inside[content.len()..];
        let after = after.strip_prefix(|c| c != '\n').unwrap_or(after);
        let end = self.bytes.len() - after.len();
        let title = "a string needs straight double quotes";
        self.report
            .replace(self.at..end, title, &format!("\"{content}\""));
        self.take(TokenKind::BadString, end);
    }

    fn line_comment(&mut self) {
        let line = self.rest_of_line();
        let doc = line.strip_prefix("///").filter(|doc| !doc.starts_with('/'));
        self.take_comment(line.len(), doc.map(doc_line));
    }

    fn block_comment(&mut self) {
        let (mut depth, mut end) = (1, self.at + 2);
        while depth > 0 {
            match self.bytes[end..] {
                [b'/', b'*', ..] => (depth, end) = (depth + 1, end + 2),
                [b'*', b'/', ..] => (depth, end) = (depth - 1, end + 2),
                [_, ..] => end += 1,
                [] => {
                    self.runs_to_the_end("comment", 2, "end it with `*/`");
                    break;
                }
            }
        }
        let comment = &self.tokens.text[self.at..end];
        let doc = (comment.strip_prefix("/**"))
            .and_then(|doc| doc.strip_suffix("*/"))
            .filter(|doc| !doc.is_empty() && !doc.starts_with('*'));
        self.take_comment(comment.len(), doc.map(doc_block));
    }

    fn runs_to_the_end(&mut self, what: &str, opener: usize, help: &str) {
        let title = format!("this {what} is never closed");
        self.report.advise(self.at..self.at + opener, title, help);
        self.report.ends_early = true;
    }

    /// Lines that start with `#` are one mistake, however many follow each other.
    fn hash_comment(&mut self) {
        let first = self.at;
        let mut edits = Vec::new();
        loop {
            edits.push((self.report.span(self.at..self.at + 1), "//".to_owned()));
            self.take_comment(self.rest_of_line().len(), None);
            let next = self.rest().trim_start();
            match next.strip_prefix('#') {
                Some(after) if !may_be_attribute(after) => {
                    self.at = self.bytes.len() - next.len();
                }
                _ => break,
            }
        }
        let error = self
            .report
            .error(first..first + 1, "`#` does not start a comment");
        self.report
            .push(error.help("write `//`").fix("Write `//`", edits));
    }

    /// Rust hands a macro each `///` line as `#[doc = ".."]`.
    fn fold_doc_attribute(&mut self) {
        let Tokens { list, comments, .. } = &mut self.tokens;
        let [.., hash, open, word, equals, string, close] = list[..] else {
            return;
        };
        if hash.is("#")
            && open.is("[")
            && word.is("doc")
            && equals.is("=")
            && let Ok(literal) = litrs::StringLit::parse(string.text)
        {
            let doc = match literal.value() {
                block if block.contains('\n') => doc_block(block),
                line => doc_line(line),
            };
            comments.truncate(comments.partition_point(|inner| inner.range.start < hash.start));
            comments.push(Comment {
                range: hash.start..close.end,
                doc: Some(doc),
            });
            list.truncate(list.len() - 6);
            self.starts_line = hash.starts_line;
        }
    }

    fn other_character(&mut self) {
        let Some(character) = self.rest().chars().next() else {
            return;
        };
        let end = self.at + character.len_utf8();
        match character {
            _ if is_rust_space(character) => self.at = end,
            '“' | '”' | '„' | '‘' | '’' if self.wants_string() => self.misquoted(),
            _ if starts_word(character) => self.word(),
            _ if is_invisible(character) => _ = self.skip_invisible(),
            _ => self.take(TokenKind::Symbol, end),
        }
    }
}

fn starts_word(character: char) -> bool {
    character == '_' || unicode_ident::is_xid_start(character)
}

/// What Rust allows between tokens.
fn is_rust_space(character: char) -> bool {
    matches!(
        character,
        ' ' | '\t'..='\r' | '\u{85}' | '\u{200e}' | '\u{200f}' | '\u{2028}' | '\u{2029}'
    )
}

/// What looks like a space or like nothing, and is not allowed between tokens.
fn is_invisible(character: char) -> bool {
    let has_no_width = matches!(character, '\u{ad}' | '\u{200b}'..='\u{200d}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}');
    (has_no_width || character.is_whitespace() || character.is_control())
        && !is_rust_space(character)
}

fn doc_line(line: &str) -> String {
    line.strip_prefix(' ').unwrap_or(line).trim_end().to_owned()
}

fn doc_block(block: &str) -> String {
    let lines = block.lines().map(str::trim_start);
    let lines: Vec<_> = lines
        .map(|line| doc_line(line.strip_prefix('*').unwrap_or(line)))
        .collect();
    lines.join("\n").trim().to_owned()
}

/// Whether a `#` before this text can open an attribute. Comments may stand before its bracket.
fn may_be_attribute(after: &str) -> bool {
    let after = after.trim_start();
    ["[", "//", "/*"].iter().any(|it| after.starts_with(it))
}
