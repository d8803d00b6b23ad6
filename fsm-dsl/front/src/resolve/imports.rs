//! Reads the root files and all that they import, each once.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use index_vec::IndexVec;

use super::graph::{Edges, dependency_order};
use crate::syntax::{self, tree};
use fsm_dsl_ir::diagnostic::{Code, Diagnostic};
use fsm_dsl_ir::source::{FileId, Loader, Sources, Span, tidy_path};
use fsm_dsl_ir::{Import, limits};

/// The files of a compilation, parsed.
#[derive(Default)]
pub struct Files {
    /// Their text, the roots first.
    pub sources: Sources,
    /// Their trees.
    pub trees: IndexVec<FileId, tree::File>,
    /// Those that were asked for.
    pub roots: Vec<FileId>,
    /// The roots that could not be read.
    pub unreadable: Vec<FileId>,
    /// The errors of reading and parsing.
    pub diagnostics: Vec<Diagnostic>,
    /// What each file imports.
    pub imports: Edges<FileId>,
    /// The same, with the paths as written.
    pub written_imports: IndexVec<FileId, Vec<Import>>,
    /// Whether each file has an import that failed.
    pub(super) lacks_import: IndexVec<FileId, bool>,
}

/// Reads and parses `roots` and their imports.
pub fn load(roots: &[PathBuf], loader: &mut dyn Loader) -> Files {
    let mut reader = Reader {
        loader,
        known: HashMap::new(),
        files: Files::default(),
    };
    for path in roots {
        reader.add_root(path);
    }
    // Parsing a file appends its imports to the sources, so this goes breadth first.
    while reader.files.sources.has(reader.files.trees.next_idx()) {
        reader.parse_next();
    }
    let mut files = reader.files;
    for cycle in dependency_order(&files.imports).1 {
        let name = |file: FileId| files.sources[file].path.display().to_string();
        let help = "move what these files share into a file that imports none of them";
        files
            .diagnostics
            .push(cycle.diagnostic("imports", name).help(help));
    }
    files
}

struct Reader<'a> {
    loader: &'a mut dyn Loader,
    known: HashMap<PathBuf, FileId>,
    files: Files,
}

impl Reader<'_> {
    fn add_root(&mut self, path: &Path) {
        let identity = self.loader.identity(path);
        if self.known.contains_key(&identity) {
            return;
        }
        let text = self.loader.read(path);
        let file = self
            .files
            .sources
            .add(path, text.as_deref().unwrap_or_default());
        self.known.insert(identity, file);
        self.files.roots.push(file);
        if let Err(reason) = text {
            self.files.unreadable.push(file);
            let span = Span {
                file,
                start: 0,
                end: 0,
            };
            self.files.diagnostics.push(unreadable(path, span, &reason));
        }
    }

    fn parse_next(&mut self) {
        let file = self.files.trees.next_idx();
        let (tree, errors) = syntax::parse_file(&self.files.sources, file);
        self.files.diagnostics.extend(errors);
        self.files.sources.set_comments(file, tree.comments.clone());
        let (mut imports, mut written) = (Vec::new(), Vec::new());
        let mut lacks_import = self.files.unreadable.contains(&file);
        for item in &tree.items {
            match &item.kind {
                tree::ItemKind::Import(path) => match self.import(path) {
                    Some(file) => {
                        imports.push((file, path.span));
                        written.push(Import {
                            path: path.value.clone(),
                            file,
                        });
                    }
                    None => lacks_import = true,
                },
                tree::ItemKind::LostImport => lacks_import = true,
                _ => {}
            }
        }
        self.files.trees.push(tree);
        self.files.imports.push(imports);
        self.files.written_imports.push(written);
        self.files.lacks_import.push(lacks_import);
    }

    fn import(&mut self, written: &tree::Text) -> Option<FileId> {
        let importer = &self.files.sources[written.span.file].path;
        let joined = importer.parent().unwrap_or(importer).join(&written.value);
        let identity = self.loader.identity(&joined);
        if let Some(&file) = self.known.get(&identity) {
            return Some(file);
        }
        // Behind a symbolic link, `a/..` is not where it seems to be.
        let tidy = tidy_path(&joined);
        let path = if self.loader.identity(&tidy) == identity {
            tidy
        } else {
            joined
        };
        let error = if self.known.len() - self.files.roots.len() >= limits::IMPORTED_FILES {
            let title = format!("more than {} files are imported", limits::IMPORTED_FILES);
            Diagnostic::new(Code::Limit, written.span, title)
        } else {
            match self.loader.read(&path) {
                Ok(text) => {
                    let file = self.files.sources.add(path, &text);
                    self.known.insert(identity, file);
                    return Some(file);
                }
                Err(reason) => unreadable(&path, written.span, &reason)
                    .note("the path of an `import` is relative to the file that holds it"),
            }
        };
        self.files.diagnostics.push(error);
        None
    }
}

fn unreadable(path: &Path, span: Span, reason: &str) -> Diagnostic {
    let title = format!("cannot read `{}`: {reason}", path.display());
    Diagnostic::new(Code::File, span, title)
}
