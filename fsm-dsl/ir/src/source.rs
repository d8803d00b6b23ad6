//! Source files, and places in them.

use std::collections::HashMap;
use std::io::{self, Read};
use std::ops::{Index, Range};
use std::path::{Component, Path, PathBuf};

use index_vec::IndexVec;
use unicode_normalization::UnicodeNormalization;

use crate::limits::FILE_BYTES;

ids! {
    /// A file in [`Sources`].
    FileId
}

/// A range of bytes in one file's [`SourceFile::text`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    /// The file.
    pub file: FileId,
    /// The first byte.
    pub start: usize,
    /// One past the last byte.
    pub end: usize,
}

impl Span {
    /// From the start of this span to the end of `last`.
    pub fn to(self, last: Span) -> Span {
        Span {
            end: last.end,
            ..self
        }
    }

    /// Whether all of `inner` lies in this span.
    pub fn contains(self, inner: Span) -> bool {
        self.file == inner.file && self.start <= inner.start && inner.end <= self.end
    }

    /// The bytes, for slicing.
    pub fn range(self) -> Range<usize> {
        self.start..self.end
    }
}

/// A place as people count it: from 1, and in characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    /// The line.
    pub line: usize,
    /// The column.
    pub column: usize,
}

/// One file's text.
#[derive(Clone, Debug)]
pub struct SourceFile {
    /// The path as messages show it.
    pub path: PathBuf,
    /// The text, with no byte-order mark and with LF line ends.
    pub text: String,
    line_starts: Vec<usize>,
    /// Its comments, in order, once it has been parsed.
    comments: Vec<Span>,
}

impl SourceFile {
    /// Cleans `text` here, so that no later stage meets a byte-order mark or a carriage return.
    pub fn new(path: impl Into<PathBuf>, text: &str) -> Self {
        let text = text
            .strip_prefix('\u{feff}')
            .unwrap_or(text)
            .replace("\r\n", "\n")
            .replace('\r', "\n");
        let breaks = text.match_indices('\n').map(|(at, _)| at + 1);
        let line_starts = [0].into_iter().chain(breaks).collect();
        Self {
            path: path.into(),
            text,
            line_starts,
            comments: Vec::new(),
        }
    }

    /// Where a byte offset is.
    pub fn position(&self, offset: usize) -> Position {
        let (line, start) = self.line_of(offset);
        let column = self.text[start..offset].chars().count() + 1;
        Position { line, column }
    }

    /// The line that a byte offset is on, counted from 1, and the offset of its start.
    pub fn line_of(&self, offset: usize) -> (usize, usize) {
        let line = self.line_starts.partition_point(|&start| start <= offset);
        (line, self.line_starts[line - 1])
    }

    /// The bytes of a line, counted from 1, without its line end.
    pub fn line_range(&self, line: usize) -> Option<Range<usize>> {
        let start = *self.line_starts.get(line.checked_sub(1)?)?;
        Some(
            start
                ..self
                    .line_starts
                    .get(line)
                    .map_or(self.text.len(), |next| next - 1),
        )
    }
}

/// Every file that a compilation has read.
#[derive(Clone, Debug, Default)]
pub struct Sources {
    files: IndexVec<FileId, SourceFile>,
}

impl Sources {
    /// Adds a file.
    pub fn add(&mut self, path: impl Into<PathBuf>, text: &str) -> FileId {
        self.files.push(SourceFile::new(path, text))
    }

    /// Changes the path that messages show for a file.
    pub fn rename(&mut self, file: FileId, path: impl Into<PathBuf>) {
        self.files[file].path = path.into();
    }

    /// Whether `file` has been added.
    pub fn has(&self, file: FileId) -> bool {
        self.files.get(file).is_some()
    }

    /// The files, in the order read.
    pub fn iter(&self) -> impl Iterator<Item = (FileId, &SourceFile)> {
        self.files.iter_enumerated()
    }

    /// The text under a span.
    pub fn text(&self, span: Span) -> &str {
        &self[span.file].text[span.range()]
    }

    /// Records where the parser found a file's comments.
    pub fn set_comments(&mut self, file: FileId, comments: Vec<Span>) {
        self.files[file].comments = comments;
    }

    /// The text under a span without its comments, and with one space wherever there was any.
    pub fn one_line(&self, span: Span) -> String {
        let comments = &self[span.file].comments;
        let first = comments.partition_point(|comment| comment.start < span.start);
        let inside = comments[first..].iter().take_while(|it| it.end <= span.end);
        let (mut words, mut start) = (Vec::new(), span.start);
        for (end, next) in inside.map(|it| (it.start, it.end)).chain([(span.end, 0)]) {
            words.extend(self.text(Span { start, end, ..span }).split_whitespace());
            start = next;
        }
        words.join(" ")
    }

    /// Where a span starts.
    pub fn position(&self, span: Span) -> Position {
        self[span.file].position(span.start)
    }
}

impl Index<FileId> for Sources {
    type Output = SourceFile;

    fn index(&self, file: FileId) -> &SourceFile {
        &self.files[file]
    }
}

/// Where the compiler gets its text, since it does no I/O of its own.
pub trait Loader {
    /// The text of a file.
    ///
    /// # Errors
    /// Why it cannot be read, as a phrase for a message.
    fn read(&mut self, path: &Path) -> Result<String, String>;

    /// A path that is equal for all spellings of one file.
    fn identity(&mut self, path: &Path) -> PathBuf {
        tidy_path(path)
    }
}

/// Files held in memory.
impl Loader for HashMap<PathBuf, String> {
    fn read(&mut self, path: &Path) -> Result<String, String> {
        self.get(&tidy_path(path))
            .cloned()
            .ok_or_else(|| "there is no such file".to_owned())
    }
}

/// The text of what the caller has tried to open, for a [`Loader`]. It stops reading at
/// [`FILE_BYTES`].
///
/// # Errors
/// Why there is no text, as a phrase for a message.
pub fn read_text(opened: io::Result<impl Read>) -> Result<String, String> {
    let mut bytes = Vec::new();
    opened
        .and_then(|reader| reader.take(FILE_BYTES as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => "there is no such file".to_owned(),
            io::ErrorKind::IsADirectory => "it is a folder".to_owned(),
            _ => error.to_string(),
        })?;
    if bytes.len() > FILE_BYTES {
        return Err(format!("it is larger than {} MiB", FILE_BYTES >> 20));
    }
    String::from_utf8(bytes).map_err(|error| {
        let (valid, rest) = error.as_bytes().split_at(error.utf8_error().valid_up_to());
        if matches!(rest, [0xff, 0xfe, ..] | [0xfe, 0xff, ..]) {
            return "it is UTF-16 text; save it as UTF-8".to_owned();
        }
        let line = valid.split(|&byte| byte == b'\n').count();
        format!("line {line} is not UTF-8 text; save the file as UTF-8")
    })
}

/// A name as rustc compares it, so that `é` is one letter however it was typed.
pub fn normal_name(name: &str) -> String {
    if name.is_ascii() {
        name.to_owned()
    } else {
        name.nfc().collect()
    }
}

/// Folds `.` and `..` away without looking at the disk.
pub fn tidy_path(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for component in path.components() {
        match (component, tidy.components().next_back()) {
            (Component::CurDir, _) => {}
            (Component::ParentDir, Some(Component::Normal(_))) => _ = tidy.pop(),
            _ => tidy.push(component),
        }
    }
    tidy
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_saved_on_windows_reads_like_a_clean_one() {
        let file = SourceFile::new("a.fsm", "\u{feff}a\r\né b\r\n");
        assert_eq!(file.text, "a\né b\n");
        assert_eq!(file.position(5), Position { line: 2, column: 3 });
        assert_eq!(file.line_range(2), Some(2..6));
    }

    #[test]
    fn a_carriage_return_alone_ends_a_line() {
        assert_eq!(SourceFile::new("a.fsm", "// a\rb\r").text, "// a\nb\n");
    }

    #[test]
    fn what_is_not_text_is_refused_with_the_cause() {
        let read = |bytes: &[u8]| read_text(Ok(bytes));
        assert_eq!(read("é".as_bytes()).unwrap(), "é");
        assert!(read(b"a\n\xe9").unwrap_err().starts_with("line 2 is not"));
        assert!(read(b"\xff\xfea\0").unwrap_err().contains("UTF-16"));
        let endless = read_text(Ok(io::repeat(b' ')));
        assert_eq!(endless.unwrap_err(), "it is larger than 8 MiB");
    }

    #[test]
    fn tidy_paths_keep_a_leading_parent() {
        assert_eq!(
            tidy_path(Path::new("../a/./b/../c.fsm")),
            Path::new("../a/c.fsm")
        );
    }
}
