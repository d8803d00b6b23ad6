//! Keeps the editor's diagnostics up to date.
//!
//! Each open file, and each file that imports one, is the root of a compilation of its own. What a
//! file shows is all that any of them finds in it, so a base shows what it does to its heirs.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use fsm_dsl::diagnostic::Diagnostic;
use gen_lsp_types::{self as lsp, CodeActionKind as Kind, Uri};

use super::check_thread::{CheckThread, Checked};
use super::findings::Finding;
use super::view::View;
use super::workspace::Workspace;

#[derive(Default)]
pub struct Diagnostics {
    /// The most urgent first.
    roots: Vec<Root>,
    /// Whether files have come or gone since `roots` was drawn up.
    needs_roots: bool,
    /// The files whose findings may have changed.
    touched: HashSet<Uri>,
    published: HashMap<Uri, lsp::PublishDiagnosticsParams>,
}

struct Root {
    uri: Uri,
    /// Its compilation, unless a file in that has changed.
    view: Option<Arc<View>>,
    is_checked: bool,
    had_errors: bool,
    findings: Vec<Finding>,
}

impl Diagnostics {
    /// Notes that any file may have changed.
    pub fn start_over(&mut self) {
        self.needs_roots = true;
    }

    /// Notes that an open file has changed.
    pub fn edited(&mut self, uri: &Uri) {
        for root in &mut self.roots {
            root.view.take_if(|view| view.file(uri).is_some());
            root.findings.retain(|found| found.uri != *uri);
        }
        self.roots.sort_by_key(|root| root.uri != *uri);
    }

    pub fn has_work(&self, check_thread: &CheckThread) -> bool {
        let mut roots = self.roots.iter();
        self.needs_roots
            || roots.any(|root| root.view.is_none() || !(root.is_checked || check_thread.is_busy))
    }

    /// Does the most urgent piece of work.
    pub fn work(&mut self, workspace: &mut Workspace, check_thread: &mut CheckThread) {
        if std::mem::take(&mut self.needs_roots) {
            return self.find_roots(workspace);
        }
        for root in &mut self.roots {
            let Some(view) = &root.view else {
                let view = workspace.view(&root.uri);
                // Errors come and go at once. Warnings wait for the checks, or they would blink.
                let has_errors = view.compilation.has_errors();
                if std::mem::replace(&mut root.had_errors, has_errors) || has_errors {
                    root.show(&view, &view.compilation.diagnostics, &mut self.touched);
                }
                (root.view, root.is_checked) = (Some(view), false);
                return;
            };
            if !root.is_checked && !check_thread.is_busy {
                return check_thread.submit(Arc::clone(view));
            }
        }
    }

    /// Takes a result of the checks, unless it is out of date.
    pub fn accept(&mut self, Checked { view, diagnostics }: &Checked) {
        let is_current = |it: &Arc<View>| Arc::ptr_eq(it, view);
        for root in &mut self.roots {
            if root.view.as_ref().is_some_and(is_current) {
                root.is_checked = true;
                root.show(view, diagnostics, &mut self.touched);
            }
        }
    }

    fn find_roots(&mut self, workspace: &Workspace) {
        let mut before: HashMap<_, _> = self
            .roots
            .drain(..)
            .map(|it| (it.uri.clone(), it))
            .collect();
        for uri in workspace.with_importers(workspace.open_files()) {
            let (had_errors, findings) = (before.remove(&uri))
                .map(|root| (root.had_errors, root.findings))
                .unwrap_or_default();
            self.roots.push(Root {
                uri,
                view: None,
                is_checked: false,
                had_errors,
                findings,
            });
        }
        for gone in before.into_values() {
            let files = gone.findings.into_iter().map(|found| found.uri);
            self.touched.extend(files.chain([gone.uri]));
        }
    }

    /// What the editor has not been told yet.
    pub fn news(&mut self, workspace: &Workspace) -> Vec<lsp::PublishDiagnosticsParams> {
        let mut news = Vec::new();
        for uri in std::mem::take(&mut self.touched) {
            let mut diagnostics: Vec<_> = self.findings(&uri).map(|it| it.shown.clone()).collect();
            diagnostics.sort_by_key(|it| (it.range.start.line, it.range.start.character));
            let current = lsp::PublishDiagnosticsParams {
                version: workspace.version(&uri),
                diagnostics,
                uri: uri.clone(),
            };
            if self.published.insert(uri, current.clone()).as_ref() != Some(&current) {
                news.push(current);
            }
        }
        news
    }

    /// The quick fixes for the diagnostics on some lines, since a cursor is seldom right on one.
    pub fn fixes(&self, request: &lsp::CodeActionParams) -> Vec<lsp::CodeActionResponse> {
        let only = request.context.only.as_ref();
        // A kind covers those below it, and the empty one is above all.
        let covers = |kind: &_| matches!(kind, Kind::QuickFix | Kind::Empty);
        if only.is_some_and(|kinds| !kinds.iter().any(covers)) {
            return Vec::new();
        }
        let lines = request.range.start.line..=request.range.end.line;
        let findings = self.findings(&request.text_document.uri);
        let is_current = |found: &&Finding| {
            let mut views = self.roots.iter().filter_map(|root| root.view.as_ref());
            views.any(|view| found.is_from(view))
        };
        findings
            .filter(|found| found.shown.range.start.line <= *lines.end())
            .filter(|found| found.shown.range.end.line >= *lines.start())
            .filter(is_current)
            .filter_map(|found| Some(found.fix.clone()?.into()))
            .collect()
    }

    /// What is found in a file, each thing once.
    fn findings(&self, uri: &Uri) -> impl Iterator<Item = &Finding> {
        let mut seen = HashSet::new();
        let all = self.roots.iter().flat_map(|root| &root.findings);
        all.filter(move |found| found.uri == *uri && seen.insert((found.shown.range, &found.title)))
    }
}

impl Root {
    fn show(&mut self, view: &Arc<View>, diagnostics: &[Diagnostic], touched: &mut HashSet<Uri>) {
        let new = diagnostics.iter().map(|found| Finding::new(view, found));
        let old = std::mem::replace(&mut self.findings, new.collect());
        let files = old.iter().chain(&self.findings).map(|found| &found.uri);
        touched.extend(files.chain([&self.uri]).cloned());
    }
}
