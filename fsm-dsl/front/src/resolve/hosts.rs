//! The values of Rust types that can be written: `default`, and a script's `_`, `_1` and so on.

use fsm_dsl_ir::diagnostic::{Code, Diagnostic};
use fsm_dsl_ir::model::{ExprKind, Type, Value};
use fsm_dsl_ir::source::Span;

use super::checker::{Site, TypeChecker};
use super::scope::Space;
use crate::syntax::tree;

impl TypeChecker<'_> {
    /// The number of the value that a word stands for, unless a declaration or a rule hides it.
    pub fn host_number(&self, word: &str) -> Option<u32> {
        let number = match word.strip_prefix('_') {
            Some(digits) if self.site == Site::Script => digits.parse().ok()?,
            _ => (word == "default").then_some(0)?,
        };
        (!self.is_taken(Space::Value, word)).then_some(number)
    }

    /// Whether it is such a value, which takes its type from its place.
    pub fn is_host_value(&self, written: &tree::Expr) -> bool {
        match &written.kind {
            tree::ExprKind::Name(name) => self.host_number(&name.text).is_some(),
            tree::ExprKind::If(parts) => parts[1..].iter().all(|it| self.is_host_value(it)),
            kind => matches!(kind, tree::ExprKind::Placeholder),
        }
    }

    /// Such a value, written as `word` where one of the type `expected` belongs.
    pub fn host_value(
        &mut self,
        word: &str,
        number: u32,
        expected: Type,
        span: Span,
    ) -> Option<(ExprKind, Type)> {
        match expected {
            Type::Host(_) => return Some((ExprKind::Const(Value::Host(number)), expected)),
            // Its place has no type because of a mistake, most likely.
            Type::Error if self.report.mistakes() > 0 => self.report.already_reported(),
            Type::Error => {
                let title = format!("nothing here says which host type `{word}` is of");
                let error = Diagnostic::new(Code::Type, span, title);
                self.report.error(
                    error.help("assign it, pass it or compare it with a value of that type"),
                );
            }
            _ => self
                .report
                .error(self.misplaced_host_value(word, span, expected)),
        }
        None
    }

    /// The error for such a value where one of the language's own type `ty` belongs.
    pub fn misplaced_host_value(&self, word: &str, span: Span, ty: Type) -> Diagnostic {
        let types = &self.machine.types;
        let title = format!(
            "`{word}` stands only for a value of a host type, not for `{}`",
            types.name(ty)
        );
        let help = format!("write a value, such as `{}`", types.show(ty.zero()));
        Diagnostic::new(Code::Type, span, title).help(help)
    }
}
