//! The one thread that watches the files of all blueprints.
//!
//! It watches folders, since many editors save by renaming a new file over the old. Any change in
//! one makes each blueprint compare its files with what it last read.

use std::borrow::ToOwned;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::string::{String, ToString};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, LazyLock, Mutex, Weak};
use std::time::Duration;
use std::vec::Vec;
use std::{format, fs, iter, thread};

use notify::event::ModifyKind;
use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};

use super::shared::{Shared, lock};

/// Long enough for an editor to finish the several writes of one save.
const SETTLING_TIME: Duration = Duration::from_millis(40);

static BLUEPRINTS: Mutex<Vec<Weak<Shared>>> = Mutex::new(Vec::new());
static FOLDERS: LazyLock<notify::Result<Mutex<Folders>>> = LazyLock::new(start);

struct Folders {
    watcher: RecommendedWatcher,
    watched: HashSet<PathBuf>,
}

/// Refreshes a blueprint at every change, for as long as it lives.
pub(super) fn notify(shared: &Arc<Shared>) {
    let mut blueprints = lock(&BLUEPRINTS);
    blueprints.retain(|blueprint| blueprint.strong_count() > 0);
    blueprints.push(Arc::downgrade(shared));
}

/// Watches for a file to be made, changed or removed. The error is a phrase for a message.
pub(super) fn watch(file: &Path) -> Result<(), String> {
    let refusal = |error: &notify::Error| format!("it cannot be watched for changes: {error}");
    let folders = &mut *lock(FOLDERS.as_ref().map_err(refusal)?);
    // A symbolic link can change at either end.
    for file in iter::once(file.to_owned()).chain(fs::canonicalize(file)) {
        let mut around = file.ancestors().skip(1);
        let folder = around.find_map(|folder| fs::canonicalize(folder).ok());
        if let Some(folder) = folder.filter(|folder| !folders.watched.contains(folder)) {
            let watching = folders.watcher.watch(&folder, RecursiveMode::NonRecursive);
            watching.map_err(|error| refusal(&error))?;
            folders.watched.insert(folder);
        }
    }
    Ok(())
}

fn start() -> notify::Result<Mutex<Folders>> {
    let (sender, changes) = mpsc::channel();
    let watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
        // An error may stand for lost events. Reading a file, as we do, is no change.
        let event = event.unwrap_or_default();
        if !event.kind.is_access() {
            _ = sender.send(event);
        }
    })?;
    let thread = thread::Builder::new().name("fsm reload".to_string());
    thread.spawn(move || follow(&changes))?;
    let watched = HashSet::new();
    Ok(Mutex::new(Folders { watcher, watched }))
}

fn follow(changes: &Receiver<Event>) {
    for first in changes {
        thread::sleep(SETTLING_TIME);
        for event in iter::once(first).chain(changes.try_iter()) {
            forget_lost_folders(&event);
        }
        let blueprints = lock(&BLUEPRINTS).clone();
        for blueprint in blueprints.iter().filter_map(Weak::upgrade) {
            blueprint.refresh();
        }
    }
}

/// A watch goes with its folder, so one that takes its place has to be watched anew.
fn forget_lost_folders(event: &Event) {
    let is_loss = matches!(
        event.kind,
        EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_))
    );
    if let (true, Ok(folders)) = (is_loss, &*FOLDERS) {
        let is_lost = |folder: &PathBuf| event.paths.iter().any(|path| folder.starts_with(path));
        lock(folders).watched.retain(|folder| !is_lost(folder));
    }
}
