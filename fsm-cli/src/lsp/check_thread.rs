//! Runs the design checks on a thread of their own, so that a large machine never holds up typing.

use std::sync::Arc;
use std::thread;

use crossbeam_channel::{Receiver, Sender, unbounded};
use fsm_dsl::diagnostic::Diagnostic;

use super::view::View;

/// As much as a main thread has, where `fsm check` does the same work.
const STACK_BYTES: usize = 8 << 20;

pub struct CheckThread {
    jobs: Sender<Arc<View>>,
    pub results: Receiver<Checked>,
    /// Whether a result is to come. Nothing queues up, since it would be out of date by its turn.
    pub is_busy: bool,
}

/// All the diagnostics of a view.
pub struct Checked {
    pub view: Arc<View>,
    pub diagnostics: Vec<Diagnostic>,
}

impl CheckThread {
    pub fn start() -> Self {
        let (jobs, inbox) = unbounded::<Arc<View>>();
        let (outbox, results) = unbounded();
        let work = move || {
            for view in inbox {
                let mut compilation = view.compilation.clone();
                compilation.check_designs();
                let diagnostics = std::mem::take(&mut compilation.diagnostics);
                _ = outbox.send(Checked { view, diagnostics });
            }
        };
        // If there is no thread, reading `results` fails.
        _ = thread::Builder::new().stack_size(STACK_BYTES).spawn(work);
        Self {
            jobs,
            results,
            is_busy: false,
        }
    }

    pub fn submit(&mut self, view: Arc<View>) {
        self.is_busy = true;
        _ = self.jobs.send(view);
    }
}
