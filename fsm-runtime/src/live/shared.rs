//! What the enemies of one kind share: the current revision of their text, and how it is renewed.

use core::any::TypeId;
use std::collections::BTreeMap;
use std::eprintln;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use fsm_dsl::Compilation;
use fsm_dsl::source::tidy_path;

use super::error::Error;
use super::files::Files;
use super::link::Compiled;
use super::lock::lock;
use super::revision::Revision;
use super::watcher::{self, Watched};

pub(super) struct Shared {
    /// The machine's first name. An edit can only change it with `#[was(..)]`.
    pub name: &'static str,
    pub compiled: Compiled,
    /// That of the revision, so that a step can tell that nothing is new without taking a lock.
    number: AtomicU64,
    seeds: AtomicU64,
    latest: Mutex<(Arc<Revision>, Option<Error>)>,
    /// Held while compiling, so that edits are taken on in order.
    files: Mutex<Option<Files>>,
    prints: bool,
}

impl Shared {
    /// The one for a compiled machine's own files, which lasts as long as the program.
    pub fn of_kind(ty: TypeId, compiled: Compiled, kind: usize) -> Arc<Self> {
        static ALL: Mutex<BTreeMap<(TypeId, usize), Arc<Shared>>> = Mutex::new(BTreeMap::new());
        let mut all = lock(&ALL);
        let shared = all.entry((ty, kind)).or_insert_with(|| {
            let layout = compiled.kinds[kind];
            let (files, compilation) = Files::as_compiled(compiled.origin, layout.files[0]);
            let revision = Revision::new(&compiled, &compilation, Some(layout.name), None);
            let revision =
                revision.unwrap_or_else(|error| unreachable!("it compiled once: {error}"));
            Self::new(compiled, revision, Some(files), true)
        });
        shared.clone()
    }

    pub fn watching(compiled: Compiled, path: &Path) -> Result<Arc<Self>, Error> {
        let mut files = Files::at(path);
        let revision = Revision::new(&compiled, &files.compile(), None, None)?;
        Ok(Self::new(compiled, revision, Some(files), false))
    }

    pub fn of_text(compiled: Compiled, text: &str) -> Result<Arc<Self>, Error> {
        let revision = Revision::new(&compiled, &compiled.compile_mod(text), None, None)?;
        Ok(Self::new(compiled, revision, None, false))
    }

    fn new(
        compiled: Compiled,
        revision: Revision,
        files: Option<Files>,
        prints: bool,
    ) -> Arc<Self> {
        let has_files = files.is_some();
        let shared = Arc::new(Self {
            name: revision.layout.name,
            compiled,
            number: AtomicU64::new(0),
            seeds: AtomicU64::new(0),
            latest: Mutex::new((Arc::new(revision), None)),
            files: Mutex::new(files),
            prints,
        });
        if has_files {
            watcher::watch(Arc::<Self>::downgrade(&shared));
            shared.refresh();
        }
        shared
    }

    pub fn replace(&self, text: &str) -> Result<(), Error> {
        let _turn = lock(&self.files);
        self.take_on(&self.compiled.compile_mod(text))
    }

    pub fn supply(&self, path: &Path, bytes: &[u8]) {
        if let Some(files) = &mut *lock(&self.files) {
            files.supplied.insert(tidy_path(path), bytes.into());
        }
    }

    fn take_on(&self, compilation: &Compilation) -> Result<(), Error> {
        let old = self.revision();
        let revision = Revision::new(&self.compiled, compilation, Some(self.name), Some(&old));
        let mut latest = lock(&self.latest);
        latest.1 = revision.as_ref().err().cloned();
        latest.0 = Arc::new(revision?);
        self.number.store(latest.0.number, Ordering::Release);
        Ok(())
    }

    #[inline]
    pub fn revision_number(&self) -> u64 {
        self.number.load(Ordering::Acquire)
    }

    pub fn revision(&self) -> Arc<Revision> {
        lock(&self.latest).0.clone()
    }

    pub fn error(&self) -> Option<Error> {
        lock(&self.latest).1.clone()
    }

    pub fn next_seed(&self) -> u64 {
        self.seeds.fetch_add(1, Ordering::Relaxed)
    }
}

impl Watched for Shared {
    fn is_stale(&self) -> bool {
        lock(&self.files).as_ref().is_some_and(Files::have_changed)
    }

    fn refresh(&self) {
        let mut files = lock(&self.files);
        let Some(files) = &mut *files else { return };
        if !files.have_changed() {
            return;
        }
        match self.take_on(&files.compile()) {
            _ if !self.prints => {}
            Ok(()) => eprintln!("{}reloaded `{}`", self.revision().warnings, self.name),
            Err(error) => eprintln!("{error}\n`{}` keeps running as it was", self.name),
        }
    }
}
