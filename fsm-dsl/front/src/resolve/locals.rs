//! The names that a block binds: its `let`s, the parameters of a `fn`, and what an `await` gives.

use super::checker::TypeChecker;
use super::hidden;
use super::report::reserved;
use super::scope::built_in_value;
use crate::syntax::tree::Name;
use fsm_dsl_ir::diagnostic::{Code, Diagnostic};
use fsm_dsl_ir::limits::BLOCK_NAMES;
use fsm_dsl_ir::model::{Expr, ExprKind, Local, Member, Stmt, StmtKind, Type};
use fsm_dsl_ir::source::Span;

/// The names in scope, innermost last.
#[derive(Clone, Default)]
pub struct Locals {
    names: Vec<(String, Local)>,
    /// How many of them, from the first, have lost their values, and to which wait.
    pub ended: Option<(usize, Span)>,
    /// While a wait is checked: how many came before it, and the assignments that keep those it reads.
    keeping: Option<(usize, Vec<Stmt>)>,
}

impl Locals {
    /// How many are in scope.
    pub fn count(&self) -> usize {
        self.names.len()
    }

    /// Ends a block that began with so many.
    pub fn truncate(&mut self, count: usize) {
        self.names.truncate(count);
        self.ended = self.ended.map(|(ended, wait)| (ended.min(count), wait));
    }

    /// Takes the values from all of them, at a wait.
    pub fn end(&mut self, wait: Span) {
        self.ended = Some((self.names.len(), wait));
    }

    fn position(&self, name: &str) -> Option<usize> {
        self.names.iter().rposition(|(bound, _)| bound == name)
    }
}

impl TypeChecker<'_> {
    /// Brings a name into scope.
    pub fn bind(&mut self, name: &Name, ty: Type) -> Local {
        let local = Local {
            node: self.node,
            name: name.span,
            ty,
        };
        if let Some(meaning) = built_in_value(&name.text) {
            self.report.error(reserved(name, meaning));
        }
        if self.locals.count() == BLOCK_NAMES {
            let title = format!("one block names more than {BLOCK_NAMES} values");
            self.report.error(
                Diagnostic::new(Code::Limit, name.span, title)
                    .help("move a part of it into a `fn`"),
            );
            self.locals.names.pop();
        }
        self.refer(name.span, Member::Local(ty), name.span);
        self.locals.names.push((name.text.clone(), local));
        local
    }

    /// Where a block or a rule around here binds a name.
    pub fn bound_at(&self, name: &str) -> Option<Span> {
        let local = self
            .locals
            .position(name)
            .map(|at| self.locals.names[at].1.name);
        local.or_else(|| Some(self.bindings.iter().find(|bound| bound.text == name)?.span))
    }

    /// The names that blocks bind here.
    pub fn local_names(&self) -> Vec<(String, Type)> {
        self.locals
            .names
            .iter()
            .map(|(name, local)| (name.clone(), local.ty))
            .collect()
    }

    /// A read of such a name, unless it is none or the payload of an `await` hides it.
    pub fn local(&mut self, name: &Name) -> Option<(ExprKind, Type)> {
        let at = self.locals.position(&name.text)?;
        let local = self.locals.names[at].1;
        let is_kept = self
            .locals
            .keeping
            .as_ref()
            .is_some_and(|(count, _)| at < *count);
        if is_kept && self.bindings.iter().any(|bound| bound.text == name.text) {
            return None;
        }
        self.refer(name.span, Member::Local(local.ty), local.name);
        if let Some((_, wait)) = self.locals.ended.filter(|&(count, _)| at < count) {
            let title = format!("`{}` has no value after a wait", name.text);
            let error =
                Diagnostic::new(Code::Name, name.span, title).related(wait, "its value ends here");
            self.report
                .error(error.help("keep it in a `var` of this state"));
            return Some((ExprKind::Error, local.ty));
        }
        let mut value = Expr {
            kind: ExprKind::Local(local),
            ty: local.ty,
            span: name.span,
        };
        if is_kept {
            value = self.keep(&format!("kept {}", name.text), value);
        }
        Some((value.kind, value.ty))
    }

    /// Checks a wait or a `->`, which is tried when the names before it are gone. Gives the
    /// assignments that keep what it reads of them.
    pub fn keeping<T>(&mut self, span: Span, check: impl FnOnce(&mut Self) -> T) -> (T, Vec<Stmt>) {
        self.locals.keeping = Some((self.locals.count(), Vec::new()));
        let checked = check(self);
        self.locals.end(span);
        (checked, self.locals.keeping.take().unwrap_or_default().1)
    }

    /// Has a value stored before the wait that is being checked, and gives a read of it.
    pub fn keep(&mut self, words: &str, value: Expr) -> Expr {
        let (ty, span) = (value.ty, value.span);
        let var = self.hidden.share(self.machine, self.node, words, ty, span);
        if let Some((_, assignments)) = &mut self.locals.keeping {
            assignments.push(Stmt {
                kind: StmtKind::Assign(var, value),
                span,
            });
        }
        hidden::read(var, ty, span)
    }
}
