//! Calls in expressions: queries, and the functions of the language.

use super::checker::{Site, TypeChecker};
use super::expr::stub;
use super::lookup::needs_name;
use super::report::counted;
use super::scope::{Space, Want};
use crate::syntax::tree;
use fsm_dsl_ir::diagnostic::{Code, Diagnostic};
use fsm_dsl_ir::model::{Expr, ExprKind, Member, Type};
use fsm_dsl_ir::source::Span;

const FUNCTIONS: [(&str, usize); 11] = [
    ("abs", 1),
    ("min", 2),
    ("max", 2),
    ("clamp", 3),
    ("round", 1),
    ("secs", 1),
    ("random", 1),
    ("in", 1),
    ("elapsed", 1),
    ("ready", 1),
    ("remaining", 1),
];

const CHANCE: &str =
    "chance is written `random(1..7)`, `after 1s..3s` or `-> pick { 3: Often, 1: Seldom }`";

/// What a function's argument names, if it is a name and not a value.
pub fn named_by(function: &str) -> Option<Want> {
    match function {
        "in" | "elapsed" => Some(Want::State),
        "ready" | "remaining" => Some(Want::Cooldown),
        _ => None,
    }
}

impl TypeChecker<'_> {
    pub fn call(&mut self, call: &tree::Call, span: Span) -> Expr {
        let function = call.name.text.as_str();
        if let Some(Member::Query(id)) = self.declared(Space::Value, function) {
            self.find(Want::Query, &call.name);
            let query = &self.machine.queries[id];
            let arguments = self.arguments(&query.message, call, Self::expr);
            let kind = arguments.map_or(ExprKind::Error, |it| ExprKind::Ask(id, it));
            return Expr {
                kind,
                ty: query.ty,
                span,
            };
        }
        if !self.is_sound_call(call) {
            return stub(Type::Error, span);
        }
        if let Some(want) = named_by(function) {
            let (kind, ty) = match (
                function,
                self.named_argument(function, want, &call.arguments[0]),
            ) {
                ("in", Some(Member::Node(state))) => (ExprKind::In(state), Type::Bool),
                ("ready", Some(Member::Cooldown(id))) => (ExprKind::Ready(id), Type::Bool),
                ("in" | "ready", _) => (ExprKind::Error, Type::Bool),
                (_, Some(Member::Node(state))) if self.has_clocks(span) => {
                    (ExprKind::TimeIn(state), Type::Duration)
                }
                (_, Some(Member::Cooldown(id))) => (ExprKind::Remaining(id), Type::Duration),
                _ => (ExprKind::Error, Type::Duration),
            };
            return Expr { kind, ty, span };
        }
        if function == "random" {
            return self.random(&call.arguments[0], span);
        }
        let mut operands = Vec::new();
        for argument in &call.arguments {
            operands.push(self.infer(argument));
        }
        self.function(function, call.name.span, operands, span)
    }

    /// A state keeps the time only if the machine itself reads it.
    fn has_clocks(&mut self, span: Span) -> bool {
        let is_outside = matches!(self.site, Site::Script | Site::Assertion);
        if is_outside {
            let error = Diagnostic::new(
                Code::Structure,
                span,
                "only the machine itself can read a state's clock",
            );
            self.report
                .error(error.help("name it there with a `let`, and read that"));
        }
        !is_outside
    }

    fn random(&mut self, range: &tree::Expr, span: Span) -> Expr {
        let tree::ExprKind::Range(ends) = &range.kind else {
            let error = Diagnostic::new(Code::Type, range.span, "`random` takes a range");
            self.report
                .error(error.help("write `random(1..7)` for a die; the upper end is left out"));
            return stub(Type::Error, span);
        };
        let [low, high] = self.alike(ends, Type::Error);
        let ty = low.ty;
        let error = match ty {
        Type::Error => return stub(ty, span),
        Type::Bool | Type::Enum(_) | Type::Host(_) => {
            Diagnostic::new(Code::Type, range.span, "`random` draws an `i32`, an `f32` or a duration")
        }
        _ if !self.may_draw => Diagnostic::new(Code::Structure, span, "`random` cannot stand here")
            .note("it stands in blocks, sequences and the guards of `on` and `await`: what can be looked at on every tick would have odds that depend on the frame rate")
            .help("draw into a `var` in a block, or write `after 1s..3s` or `every 1s -> pick { .. }`"),
        _ => {
            self.check_range(&low, &high);
            return Expr { kind: ExprKind::Random(Box::new([low, high])), ty, span };
        }
    };
        self.report.error(error);
        stub(ty, span)
    }

    /// Reports a range that is known to be empty.
    pub fn check_range(&mut self, low: &Expr, high: &Expr) {
        let ends = [low, high].map(|end| self.machine.constant_value(end));
        let [Ok(start), Ok(end)] = ends else { return };
        if start < end {
            return;
        }
        let [start, end] = [start, end].map(|bound| self.machine.types.show(bound));
        let help = if start == end {
            format!("the upper end is left out; for no chance, write just `{start}`")
        } else {
            format!("the lower end comes first: `{end}..{start}`")
        };
        let title = format!("the range `{start}..{end}` is empty");
        self.report
            .error(Diagnostic::new(Code::Structure, low.span.to(high.span), title).help(help));
    }

    /// Whether it calls a function of the language with the right number of arguments.
    fn is_sound_call(&mut self, call: &tree::Call) -> bool {
        let (name, given) = (&call.name, call.arguments.len());
        let error = match FUNCTIONS
            .iter()
            .find(|(function, _)| *function == name.text)
        {
            _ if call.has_errors || self.scope.is_doubtful(Space::Value, &name.text) => {
                self.report.already_reported();
                return false;
            }
            Some(&(_, count)) if count == given => return true,
            Some(_) if name.text == "random" => {
                Diagnostic::new(Code::Type, call.span, "`random` takes one range").help(CHANCE)
            }
            Some(&(_, count)) => {
                let title = format!(
                    "`{}` takes {}, not {given}",
                    name.text,
                    counted(count, "argument")
                );
                Diagnostic::new(Code::Type, call.span, title)
            }
            None => {
                let names = FUNCTIONS.map(|(function, _)| function);
                let error = self.report.unknown("function", name, names);
                if self.declared(Space::Value, &name.text).is_some() {
                    let edit = (call.span, name.text.clone());
                    error
                        .help("a value is read without parentheses")
                        .fix("Remove the parentheses", vec![edit])
                } else if self.declared(Space::Action, &name.text).is_some() {
                    Diagnostic {
                        fix: None,
                        ..error.help(
                            "an action gives nothing back; declare a `query` for the game to answer",
                        )
                    }
                } else if name.text == "Some" {
                    Diagnostic { fix: None, ..error.help("a machine cannot build a value of a host type; let the game pass it in whole") }
                } else if name.text.starts_with("rand") {
                    error.help(CHANCE)
                } else {
                    error.note(format!("the functions are {}", names.join(", ")))
                }
            }
        };
        self.report.error(error);
        false
    }

    /// The argument of a function such as `in` or `start`, which is a name and not a value.
    pub fn named_argument(
        &mut self,
        function: &str,
        want: Want,
        argument: &tree::Expr,
    ) -> Option<Member> {
        match &argument.kind {
            tree::ExprKind::Name(name) => return self.find(want, name),
            tree::ExprKind::Path(path) if want == Want::State => return self.find_path(want, path),
            tree::ExprKind::Error => self.report.already_reported(),
            _ => self.report.error(needs_name(function, want, argument.span)),
        }
        None
    }
}
