//! Where a blueprint's text comes from: the disk, or the copy that `fsm!` left in the program.

use std::borrow::ToOwned;
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::string::String;
use std::vec::Vec;
use std::{env, slice};

use fsm_dsl::Compilation;
use fsm_dsl::compile::compile_without_checks;
use fsm_dsl::source::{Loader, SourceFile, read_text, tidy_path};

use super::link::Compiled;
use super::watcher;
use crate::reflect::Origin;

/// A file on the disk, and all that it led to when it was last compiled.
pub(super) struct Files {
    folder: PathBuf,
    root: PathBuf,
    /// The root's text and what to call it, if it is written in a Rust file.
    inline: Option<(&'static str, &'static str)>,
    /// What came of each path that was asked for.
    seen: Vec<(PathBuf, Result<String, String>)>,
    /// The files that the game has read itself.
    pub supplied: BTreeMap<PathBuf, Vec<u8>>,
}

impl Files {
    pub fn at(path: &Path) -> Self {
        Self {
            // Fixed now, since the game may change its working directory.
            folder: env::current_dir().unwrap_or_default(),
            root: path.to_owned(),
            inline: None,
            seen: Vec::new(),
            supplied: BTreeMap::new(),
        }
    }

    /// The files of a machine that stands in `file`, as `fsm!` saw them.
    pub fn as_compiled(origin: &Origin, file: &'static str) -> (Self, Compilation) {
        let mut files = Self {
            folder: origin
                .folder
                .map_or_else(|| origin.find_folder(), PathBuf::from),
            root: origin.inline.unwrap_or(file).into(),
            inline: (origin.inline).and_then(|path| Some((origin.file(path.as_ref())?.1, file))),
            seen: Vec::new(),
            supplied: BTreeMap::new(),
        };
        let mut copies = Copies {
            origin,
            extra: None,
        };
        // They passed the design checks when the game was built.
        let mut compilation = compile_without_checks(slice::from_ref(&files.root), &mut copies);
        let sources = compilation.sources.iter();
        files.seen = sources
            .map(|(_, it)| (it.path.clone(), Ok(it.text.clone())))
            .collect();
        files.name_root(&mut compilation);
        (files, compilation)
    }

    pub fn have_changed(&self) -> bool {
        self.seen
            .iter()
            .any(|(path, text)| self.text(path) != *text)
    }

    pub fn compile(&mut self) -> Compilation {
        self.seen.clear();
        let roots = [self.root.clone()];
        let mut compilation = fsm_dsl::compile(&roots, self);
        self.name_root(&mut compilation);
        compilation
    }

    fn name_root(&self, compilation: &mut Compilation) {
        if let Some((_, name)) = self.inline {
            let root = compilation.roots[0];
            compilation.sources.rename(root, name);
        }
    }

    fn text(&self, path: &Path) -> Result<String, String> {
        if let Some((text, _)) = self.inline.filter(|_| path == self.root) {
            return Ok(text.to_owned());
        }
        watcher::start()?;
        let text = match self.supplied.get(&tidy_path(path)) {
            Some(bytes) => read_text(Ok(&bytes[..]))?,
            None => read_text(File::open(self.folder.join(path)))?,
        };
        Ok(SourceFile::new(path, &text).text)
    }
}

impl Loader for Files {
    fn read(&mut self, path: &Path) -> Result<String, String> {
        let text = self.text(path);
        self.seen.push((path.to_owned(), text.clone()));
        text
    }

    fn identity(&mut self, path: &Path) -> PathBuf {
        let path = self.folder.join(path);
        fs::canonicalize(&path).unwrap_or_else(|_| tidy_path(&path))
    }
}

/// The texts of an [`Origin`], which are there whatever has become of the files.
struct Copies<'a> {
    origin: &'a Origin,
    /// One more file, for a mod.
    extra: Option<(&'a Path, &'a str)>,
}

impl Origin {
    /// The nearest folder that has any of the files, around the working directory or the program.
    fn find_folder(&self) -> PathBuf {
        let here = env::current_dir().unwrap_or_default();
        let program = env::current_exe().unwrap_or_default();
        let has_files = |folder: &&Path| {
            self.files
                .iter()
                .any(|(path, _)| folder.join(path).is_file())
        };
        let found = here.ancestors().chain(program.ancestors()).find(has_files);
        found.unwrap_or(&here).to_owned()
    }

    /// The path that the file was read by, and its text.
    fn file(&self, path: &Path) -> Option<(&'static str, &'static str)> {
        let path = tidy_path(path);
        let mut spellings = self.spellings.iter();
        let (_, file) = spellings.find(|(spelling, _)| Path::new(spelling) == path)?;
        Some(self.files[*file])
    }
}

impl Loader for Copies<'_> {
    fn read(&mut self, path: &Path) -> Result<String, String> {
        let extra = self.extra.filter(|(extra, _)| *extra == path);
        let text = (extra.map(|it| it.1)).or_else(|| Some(self.origin.file(path)?.1));
        let missing = || "the game's machine was not compiled from such a file".to_owned();
        text.map(str::to_owned).ok_or_else(missing)
    }

    fn identity(&mut self, path: &Path) -> PathBuf {
        (self.origin.file(path)).map_or_else(|| tidy_path(path), |(path, _)| path.into())
    }
}

impl Compiled {
    /// Compiles a text as if it lay beside the compiled machine's file.
    pub fn compile_mod(&self, text: &str) -> Compilation {
        let beside = self.origin.inline.unwrap_or(self.kinds[0].files[0]);
        let path = tidy_path(&Path::new(beside).with_file_name("<text>"));
        let mut copies = Copies {
            origin: self.origin,
            extra: Some((&path, text)),
        };
        let mut compilation = fsm_dsl::compile(slice::from_ref(&path), &mut copies);
        let root = compilation.roots[0];
        compilation.sources.rename(root, "<text>");
        compilation
    }
}
