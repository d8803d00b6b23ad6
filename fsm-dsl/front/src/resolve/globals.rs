//! The names at the top of files. A file sees its own and those of all that it imports, however
//! indirectly.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};

use index_vec::IndexVec;

use super::imports::Files;
use super::report::{Report, declared_twice};
use crate::syntax::tree::Name;
use fsm_dsl_ir::diagnostic::{Code, Diagnostic};
use fsm_dsl_ir::source::{FileId, Span};

/// Which files see which.
pub struct Visibility<'t> {
    files: &'t Files,
    seen: IndexVec<FileId, OnceCell<HashSet<FileId>>>,
}

impl<'t> Visibility<'t> {
    pub fn new(files: &'t Files) -> Self {
        let seen = files.trees.iter().map(|_| OnceCell::new()).collect();
        Self { files, seen }
    }

    fn from(&self, file: FileId) -> &HashSet<FileId> {
        self.seen[file].get_or_init(|| {
            let mut seen = HashSet::new();
            let mut pending = vec![file];
            while let Some(file) = pending.pop() {
                if seen.insert(file) {
                    pending.extend(self.files.imports[file].iter().map(|&(file, _)| file));
                }
            }
            seen
        })
    }

    /// Whether a syntax error in sight of `file` may have hidden a declaration of `name`.
    pub fn may_have_lost(&self, file: FileId, name: &str) -> bool {
        let mut seen = self.from(file).iter();
        seen.any(|&file| self.files.trees[file].lost_words.contains(name))
    }

    fn may_hide(&self, name: &Name) -> bool {
        let mut seen = self.from(name.span.file).iter();
        seen.any(|&file| self.files.lacks_import[file])
            || self.may_have_lost(name.span.file, &name.text)
    }
}

/// The machines, or the types, at the top of all files.
pub struct Globals<'t, T> {
    pub visibility: &'t Visibility<'t>,
    declared: HashMap<&'t str, Vec<(Span, T)>>,
}

/// What a name at the top of a file comes to.
pub enum Lookup<T> {
    /// It is declared at this place.
    Found(Span, T),
    /// It cannot be resolved, and the report knows.
    Failed,
    /// Nothing in sight has the name.
    Unknown,
}

impl<'t, T: Copy> Globals<'t, T> {
    pub fn new(visibility: &'t Visibility<'t>) -> Self {
        Self {
            visibility,
            declared: HashMap::new(),
        }
    }

    /// Adds a name. Files that do not see each other may both declare it.
    pub fn declare(&mut self, name: &'t Name, value: T, report: &mut Report) {
        let file = name.span.file;
        let others = self.declared.entry(&name.text).or_default();
        for &(other, _) in others.iter().rev() {
            if self.visibility.from(file).contains(&other.file) {
                report.error(declared_twice(name, other));
                if other.file == file {
                    return;
                }
            } else if self.visibility.from(other.file).contains(&file) {
                let importer = Name {
                    span: other,
                    ..name.clone()
                };
                report.error(declared_twice(&importer, name.span));
            }
        }
        others.push((name.span, value));
    }

    /// The declarations of a name that its file sees.
    pub fn in_sight(&self, name: &Name) -> impl Iterator<Item = (Span, T)> {
        let seen = self.visibility.from(name.span.file);
        let all = self.declared.get(name.text.as_str()).into_iter().flatten();
        all.copied().filter(|(span, _)| seen.contains(&span.file))
    }

    /// Every name that a file sees, in no order.
    pub fn names(&self, file: FileId) -> impl Iterator<Item = &'t str> {
        let seen = self.visibility.from(file);
        let all = self.declared.iter();
        all.filter(|(_, places)| places.iter().any(|(span, _)| seen.contains(&span.file)))
            .map(|(&name, _)| name)
    }

    pub fn find(&self, name: &Name, report: &mut Report) -> Lookup<T> {
        let found: Vec<_> = self.in_sight(name).collect();
        let sees = |a: Span, b: Span| self.visibility.from(a.file).contains(&b.file);
        match found[..] {
            [(span, value)] => return Lookup::Found(span, value),
            [] if !self.visibility.may_hide(name) => return Lookup::Unknown,
            [(first, _), (second, _), ..] if !sees(first, second) && !sees(second, first) => {
                let title = format!("two imported files declare `{}`", name.text);
                report.error(
                    Diagnostic::new(Code::Name, name.span, title)
                        .related(first, "declared here")
                        .related(second, "and here")
                        .help("rename one of them"),
                );
            }
            _ => report.already_reported(),
        }
        Lookup::Failed
    }

    /// Adds to the error for an unknown name which file declares it, if one out of sight does.
    pub fn hint_import(&self, name: &Name, diagnostic: Diagnostic) -> Diagnostic {
        let Some([(span, _), ..]) = self.declared.get(name.text.as_str()).map(Vec::as_slice) else {
            return diagnostic;
        };
        let path = self.visibility.files.sources[span.file].path.display();
        diagnostic.note(format!(
            "`{path}` declares it, but this file does not `import` that one"
        ))
    }
}
