//! What the enemies of one kind share: the current edition of their text, and how it is renewed.

use core::any::TypeId;
use core::fmt;
use std::collections::BTreeMap;
use std::eprintln;
use std::path::Path;
use std::string::String;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use fsm_dsl::Compilation;

use super::edition::Edition;
use super::files::Files;
use super::fit::Compiled;
use super::watcher;

/// Why a text was refused. It displays as `fsm check` would show it, without colours.
#[derive(Clone, PartialEq, Eq)]
pub struct Error(pub(super) String);

pub(super) struct Shared {
    /// The machine's first name. An edit can only change it with `#[was(..)]`.
    pub name: &'static str,
    pub compiled: Compiled,
    /// That of the edition, so that a step can tell that nothing is new without taking a lock.
    revision: AtomicU64,
    seeds: AtomicU64,
    latest: Mutex<(Arc<Edition>, Option<Error>)>,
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
            let edition = Edition::new(&compiled, &compilation, Some(layout.name), None);
            let edition = edition.unwrap_or_else(|error| unreachable!("it compiled once: {error}"));
            Self::new(compiled, edition, Some(files), true)
        });
        shared.clone()
    }

    pub fn watching(compiled: Compiled, path: &Path) -> Result<Arc<Self>, Error> {
        let mut files = Files::at(path);
        let edition = Edition::new(&compiled, &files.compile(), None, None)?;
        Ok(Self::new(compiled, edition, Some(files), false))
    }

    pub fn of_text(compiled: Compiled, text: &str) -> Result<Arc<Self>, Error> {
        let edition = Edition::new(&compiled, &compiled.compile_mod(text), None, None)?;
        Ok(Self::new(compiled, edition, None, false))
    }

    fn new(compiled: Compiled, edition: Edition, files: Option<Files>, prints: bool) -> Arc<Self> {
        let has_files = files.is_some();
        let shared = Arc::new(Self {
            name: edition.layout.name,
            compiled,
            revision: AtomicU64::new(0),
            seeds: AtomicU64::new(0),
            latest: Mutex::new((Arc::new(edition), None)),
            files: Mutex::new(files),
            prints,
        });
        if has_files {
            watcher::watch(&shared);
            shared.refresh();
        }
        shared
    }

    /// Whether any of its files has changed since it was compiled.
    pub fn is_stale(&self) -> bool {
        lock(&self.files).as_ref().is_some_and(Files::have_changed)
    }

    /// Compiles its files again if any has changed.
    pub fn refresh(&self) {
        let mut files = lock(&self.files);
        let Some(files) = &mut *files else { return };
        if !files.have_changed() {
            return;
        }
        match self.take_on(&files.compile()) {
            _ if !self.prints => {}
            Ok(()) => eprintln!("{}reloaded `{}`", self.edition().warnings, self.name),
            Err(error) => eprintln!("{error}\n`{}` keeps running as it was", self.name),
        }
    }

    pub fn replace(&self, text: &str) -> Result<(), Error> {
        let _turn = lock(&self.files);
        self.take_on(&self.compiled.compile_mod(text))
    }

    fn take_on(&self, compilation: &Compilation) -> Result<(), Error> {
        let old = self.edition();
        let edition = Edition::new(&self.compiled, compilation, Some(self.name), Some(&old));
        let mut latest = lock(&self.latest);
        latest.1 = edition.as_ref().err().cloned();
        latest.0 = Arc::new(edition?);
        self.revision.store(latest.0.revision, Ordering::Release);
        Ok(())
    }

    #[inline]
    pub fn revision(&self) -> u64 {
        self.revision.load(Ordering::Acquire)
    }

    pub fn edition(&self) -> Arc<Edition> {
        lock(&self.latest).0.clone()
    }

    pub fn error(&self) -> Option<Error> {
        lock(&self.latest).1.clone()
    }

    pub fn next_seed(&self) -> u64 {
        self.seeds.fetch_add(1, Ordering::Relaxed)
    }
}

/// No lock here is held over a change that a panic could leave half made.
pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.0.trim_end())
    }
}

/// The same, so that `unwrap` and `?` in `main` show something that can be read.
impl fmt::Debug for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl core::error::Error for Error {}
