//! Docs and `#[allow]`s.

use super::report::Report;
use crate::diagnostic::{Code, Diagnostic, Level};
use crate::model::{Decl, Origin};
use crate::syntax::tree::{Attributes, Name};

/// The warnings that the attributes silence.
pub fn allowed(attributes: &Attributes, report: &mut Report) -> Vec<Code> {
    let mut allowed = Vec::new();
    for name in &attributes.allowed {
        let error = match Code::ALL.iter().find(|code| code.name() == name.text) {
            Some(&code) if code.level() == Level::Warning => {
                if !allowed.contains(&code) {
                    allowed.push(code);
                }
                continue;
            }
            Some(_) => {
                let title = format!("`{}` is an error, so it cannot be allowed", name.text);
                Diagnostic::new(Code::Name, name.span, title)
            }
            None => report.unknown("warning", name, warnings()),
        };
        let names: Vec<_> = warnings().collect();
        report.error(error.note(format!("the warnings are {}", names.join(", "))));
    }
    allowed
}

fn warnings() -> impl Iterator<Item = &'static str> {
    let warnings = Code::ALL
        .iter()
        .filter(|code| code.level() == Level::Warning);
    warnings.map(|code| code.name())
}

/// A declaration that no warning depends on the surroundings of.
pub fn plain_decl(name: &Name, attributes: &Attributes, report: &mut Report) -> Decl {
    Decl {
        name: name.text.clone(),
        span: name.span,
        doc: attributes.doc.clone(),
        origin: Origin {
            inherited_from: None,
            allowed: allowed(attributes, report),
        },
    }
}
