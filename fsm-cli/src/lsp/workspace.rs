//! The files that the server knows: the editor's buffers, and under them the disk.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use fsm_dsl::compile::compile_without_checks;
use fsm_dsl::source::{Loader, Sources};
use fsm_dsl::syntax::{self, tree::ItemKind};
use gen_lsp_types::{Uri, WorkspaceFoldersChangeEvent};

use super::view::View;
use super::{loose_names, uri};
use crate::files::{self, Disk};

pub struct Workspace {
    folders: Vec<PathBuf>,
    /// The one that changed last comes first.
    documents: Vec<Document>,
    views: HashMap<Uri, Arc<View>>,
}

struct Document {
    uri: Uri,
    version: i32,
    text: String,
}

impl Workspace {
    pub fn new(folders: Vec<PathBuf>) -> Self {
        Self {
            folders,
            documents: Vec::new(),
            views: HashMap::new(),
        }
    }

    pub fn change_folders(&mut self, change: &WorkspaceFoldersChangeEvent) {
        for gone in &change.removed {
            self.folders.retain(|it| *it != uri::to_path(&gone.uri));
        }
        let added = change.added.iter().map(|it| uri::to_path(&it.uri));
        self.folders.extend(added);
    }

    /// Opens a file, or changes one that is open.
    pub fn set(&mut self, uri: Uri, version: i32, text: String) {
        if self.document(&uri).is_none() {
            // They may know it by another spelling.
            self.forget_views();
        }
        self.views.retain(|_, view| view.file(&uri).is_none());
        self.documents.retain(|open| open.uri != uri);
        self.documents.insert(0, Document { uri, version, text });
    }

    pub fn close(&mut self, uri: &Uri) {
        self.documents.retain(|open| open.uri != *uri);
        self.forget_views();
    }

    /// Notes that the disk may have changed.
    pub fn forget_views(&mut self) {
        self.views.clear();
    }

    pub fn open_files(&self) -> Vec<Uri> {
        self.documents.iter().map(|it| it.uri.clone()).collect()
    }

    pub fn version(&self, uri: &Uri) -> Option<i32> {
        Some(self.document(uri)?.version)
    }

    /// An open file's text, with whatever line ends it has.
    pub fn text(&self, uri: &Uri) -> Option<&str> {
        Some(&self.document(uri)?.text)
    }

    fn document(&self, uri: &Uri) -> Option<&Document> {
        self.documents.iter().find(|open| open.uri == *uri)
    }

    /// A file with what it imports.
    pub fn view(&mut self, uri: &Uri) -> Arc<View> {
        if !self.views.contains_key(uri) {
            let view = self.compile(std::slice::from_ref(uri), &HashMap::new());
            self.views.insert(uri.clone(), Arc::new(view));
        }
        Arc::clone(&self.views[uri])
    }

    /// A file with every other that may use a name of it. All is read afresh from the disk.
    pub fn wide_view(&self, uri: &Uri) -> View {
        let no_edits = HashMap::new();
        let imported = self.compile(std::slice::from_ref(uri), &no_edits).uris.raw;
        self.compile(&self.with_importers(imported), &no_edits)
    }

    /// Compiles `roots` as if the files in `edited` had those texts.
    pub fn compile(&self, roots: &[Uri], edited: &HashMap<Uri, String>) -> View {
        let mut overlay = self.overlay();
        overlay.extend(edited.iter().map(|(uri, text)| (uri, text.as_str())));
        let paths: Vec<_> = roots.iter().map(uri::to_path).collect();
        let mut compilation = compile_without_checks(&paths, &mut overlay);
        loose_names::link(&mut compilation);
        let files = compilation.sources.iter();
        let uris = files.map(|(_, file)| overlay.uri(&file.path)).collect();
        View { compilation, uris }
    }

    /// `files`, and then those that import any of them, however indirectly. It looks in the
    /// editor's folders and beside each open file.
    pub fn with_importers(&self, mut files: Vec<Uri>) -> Vec<Uri> {
        let mut overlay = self.overlay();
        let open: Vec<_> = (self.documents.iter())
            .map(|open| uri::to_path(&open.uri))
            .collect();
        let beside: HashSet<_> = open.iter().filter_map(|path| path.parent()).collect();
        let deep: BTreeSet<_> = self.folders.iter().map(PathBuf::as_path).collect();
        let deep = deep.into_iter().map(|folder| (folder, usize::MAX));
        let found = (deep.chain(beside.into_iter().map(|folder| (folder, 1))))
            .flat_map(|(folder, depth)| files::sources_in(folder, depth).flatten());

        let mut importers = HashMap::<PathBuf, Vec<PathBuf>>::new();
        let mut seen = HashSet::new();
        for path in found.chain(open.iter().cloned()) {
            if seen.insert(Disk.identity(&path)) {
                for imported in overlay.imports(&path) {
                    importers.entry(imported).or_default().push(path.clone());
                }
            }
        }
        let mut listed: HashSet<_> = files.iter().map(identity).collect();
        let mut next = 0;
        while let Some(file) = files.get(next) {
            let found = importers.remove(&identity(file)).unwrap_or_default();
            let new = found.iter().filter(|it| listed.insert(Disk.identity(it)));
            files.extend(new.map(|path| overlay.uri(path)));
            next += 1;
        }
        files
    }

    fn overlay(&self) -> Overlay<'_> {
        let mut overlay = Overlay(HashMap::new());
        let documents = self.documents.iter().rev();
        overlay.extend(documents.map(|open| (&open.uri, open.text.as_str())));
        overlay
    }
}

fn identity(uri: &Uri) -> PathBuf {
    Disk.identity(&uri::to_path(uri))
}

/// Texts that hide what is on the disk, by the identity of their paths.
struct Overlay<'a>(HashMap<PathBuf, (&'a Uri, &'a str)>);

impl<'a> Overlay<'a> {
    fn extend(&mut self, texts: impl Iterator<Item = (&'a Uri, &'a str)>) {
        self.0.extend(texts.map(|text| (identity(text.0), text)));
    }

    fn uri(&self, path: &Path) -> Uri {
        let open = self.0.get(&Disk.identity(path));
        open.map_or_else(|| uri::from_path(path), |&(uri, _)| uri.clone())
    }

    /// The identities of the files that one imports.
    fn imports(&mut self, path: &Path) -> Vec<PathBuf> {
        let Some(text) = self.read(path).ok().filter(|it| it.contains("import")) else {
            return Vec::new();
        };
        let mut sources = Sources::default();
        let file = sources.add(path, &text);
        let items = syntax::parse_file(&sources, file).0.items.into_iter();
        let imports = items.filter_map(|item| match item.kind {
            ItemKind::Import(written) => Some(Disk.identity(&path.parent()?.join(written.value))),
            _ => None,
        });
        imports.collect()
    }
}

impl Loader for Overlay<'_> {
    fn read(&mut self, path: &Path) -> Result<String, String> {
        let Some((_, text)) = self.0.get(&Disk.identity(path)) else {
            return Disk.read(path);
        };
        // An editor that sends a byte-order mark counts it as a column.
        Ok(match text.strip_prefix('\u{feff}') {
            Some(rest) => format!(" {rest}"),
            None => (*text).to_owned(),
        })
    }

    fn identity(&mut self, path: &Path) -> PathBuf {
        Disk.identity(path)
    }
}
