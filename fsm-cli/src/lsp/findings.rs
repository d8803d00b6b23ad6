//! The compiler's diagnostics, in the protocol's terms.

use std::sync::{Arc, Weak};

use fsm_dsl::diagnostic::{Code, Diagnostic};
use gen_lsp_types::{self as lsp, Uri};

use super::view::View;

/// A diagnostic, ready to send.
pub struct Finding {
    pub uri: Uri,
    pub title: String,
    pub shown: lsp::Diagnostic,
    pub fix: Option<lsp::CodeAction>,
    view: Weak<View>,
}

impl Finding {
    pub fn new(view: &Arc<View>, found: &Diagnostic) -> Self {
        let lsp::Location { uri, range } = view.location(found.primary.span);
        let related = found.related.iter();
        let related = related.map(|label| lsp::DiagnosticRelatedInformation {
            location: view.location(label.span),
            message: match label.text.as_str() {
                "" => "see also".to_owned(),
                text => text.to_owned(),
            },
        });
        let is_needless = matches!(
            found.code,
            Code::Unused | Code::Unreachable | Code::DeadRule
        );
        let shown = lsp::Diagnostic {
            range,
            severity: Some(match found.is_error() {
                true => lsp::DiagnosticSeverity::Error,
                false => lsp::DiagnosticSeverity::Warning,
            }),
            code: Some(found.code.name().to_owned().into()),
            source: Some("fsm".to_owned()),
            message: message(found).into(),
            tags: is_needless.then(|| vec![lsp::DiagnosticTag::Unnecessary]),
            related_information: Some(related.collect()),
            ..Default::default()
        };
        let fix = found.fix.as_ref().map(|fix| lsp::CodeAction {
            title: fix.title.clone(),
            kind: Some(lsp::CodeActionKind::QuickFix),
            diagnostics: Some(vec![shown.clone()]),
            is_preferred: Some(true),
            edit: Some(view.edit(&fix.edits)),
            ..Default::default()
        });
        Self {
            uri,
            title: found.title.clone(),
            shown,
            fix,
            view: Arc::downgrade(view),
        }
    }

    /// Whether its places are those of this view's text.
    pub fn is_from(&self, view: &Arc<View>) -> bool {
        self.view.as_ptr() == Arc::as_ptr(view)
    }
}

/// The title, which is all that some editors show at first, and then a line for each other part.
fn message(found: &Diagnostic) -> String {
    let mut lines = vec![found.title.clone()];
    lines.extend(Some(found.primary.text.clone()).filter(|label| !label.is_empty()));
    lines.extend(found.notes.iter().map(|note| format!("note: {note}")));
    lines.extend(found.help.iter().map(|help| format!("help: {help}")));
    if let Some(script) = &found.evidence {
        lines.push("this script shows it under `fsm run`:".to_owned());
        lines.extend(script.lines().map(|line| format!("    {line}")));
    }
    lines.join("\n")
}
