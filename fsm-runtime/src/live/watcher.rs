//! The one thread that watches the files of all blueprints.
//!
//! It reads them again and again. They are few and small, and file events and modification times
//! cannot be trusted on network shares and the mounts of containers.

use std::string::{String, ToString};
use std::sync::{LazyLock, Mutex, Weak};
use std::time::Duration;
use std::vec::Vec;
use std::{format, thread};

use super::lock::lock;

const POLL_INTERVAL: Duration = Duration::from_millis(100);
/// Long enough for an editor to finish the several writes of one save.
const SETTLING_TIME: Duration = Duration::from_millis(40);

static BLUEPRINTS: Mutex<Vec<Weak<dyn Watched>>> = Mutex::new(Vec::new());

/// A blueprint that is compiled from files.
pub(super) trait Watched: Send + Sync {
    /// Whether any of its files has changed since it was compiled.
    fn is_stale(&self) -> bool;

    /// Compiles its files again if any has changed.
    fn refresh(&self);
}

/// Refreshes a blueprint at every change, for as long as it lives.
pub(super) fn watch(blueprint: Weak<dyn Watched>) {
    let mut blueprints = lock(&BLUEPRINTS);
    blueprints.retain(|blueprint| blueprint.strong_count() > 0);
    blueprints.push(blueprint);
}

/// Starts the thread, the first time. The error is a phrase for a message about a file.
pub(super) fn start() -> Result<(), String> {
    static STARTED: LazyLock<Result<(), String>> = LazyLock::new(|| {
        let thread = thread::Builder::new().name("fsm reload".to_string());
        let refusal = |error| format!("it cannot be watched for changes: {error}");
        thread.spawn(poll).map(drop).map_err(refusal)
    });
    STARTED.clone()
}

fn poll() {
    loop {
        thread::sleep(POLL_INTERVAL);
        let blueprints = lock(&BLUEPRINTS).clone();
        let living = blueprints.iter().filter_map(Weak::upgrade);
        let stale: Vec<_> = living.filter(|blueprint| blueprint.is_stale()).collect();
        if !stale.is_empty() {
            thread::sleep(SETTLING_TIME);
            stale.iter().for_each(|blueprint| blueprint.refresh());
        }
    }
}
