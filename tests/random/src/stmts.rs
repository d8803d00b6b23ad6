//! Blocks, their statements, and the `fn`s that name them.

use fastrand::Rng;

use crate::exprs::{Named, Scope, Type, declared, numbered};
use crate::{one_in, one_of};

#[derive(Clone)]
pub struct Function {
    signature: (String, Vec<Type>),
    may_draw: bool,
    raisable: Vec<(String, Vec<Type>)>,
}

impl Function {
    pub fn new(rng: &mut Rng, scope: &Scope, name: String) -> Self {
        let fields = Vec::from_iter((0..rng.u8(..3)).map(|_| scope.any_type(rng)));
        Self {
            signature: (name, fields),
            may_draw: one_in(rng, 3),
            raisable: scope.seldom_raising(rng).raisable,
        }
    }

    pub fn declaration(&self, rng: &mut Rng, scope: &Scope) -> String {
        let (name, fields) = &self.signature;
        let inside = Scope {
            may_draw: self.may_draw,
            raisable: self.raisable.clone(),
            ..scope.with(numbered("y", fields))
        };
        let parameters = declared("y", fields).join(", ");
        format!("fn {name}({parameters}) {}", inside.block(rng, 1))
    }
}

impl Scope {
    /// Whatever a move can raise risks a cycle, so this is rare, and only the last event.
    pub fn seldom_raising(&self, rng: &mut Rng) -> Scope {
        let last = self.raisable.last().filter(|_| rng.bool());
        Scope {
            raisable: Vec::from_iter(last.cloned()),
            ..self.clone()
        }
    }

    pub fn block(&self, rng: &mut Rng, depth: u8) -> String {
        let (mut scope, mut statements) = (self.clone(), Vec::new());
        for _ in 0..rng.usize(1..=2) {
            if self.sugar.sequences && one_in(rng, 6) {
                let (text, name) = scope.binding(rng);
                statements.push(text);
                // Twice, so that it is the likeliest name to be read.
                scope.values.extend([name.clone(), name]);
            }
            statements.extend(scope.statement(rng, depth));
        }
        format!("{{ {} }}", statements.join("; "))
    }

    /// A block's `let`, and what it names.
    pub fn binding(&self, rng: &mut Rng) -> (String, Named) {
        let (name, ty) = (format!("nb{}", self.values.len()), self.stored_type(rng));
        (
            format!("let {name} = {}", self.expr(rng, ty, 1)),
            (name, ty),
        )
    }

    fn may_call(&self, function: &Function) -> bool {
        (self.may_draw || !function.may_draw)
            && (function.raisable.iter()).all(|event| self.raisable.contains(event))
    }

    pub fn statement(&self, rng: &mut Rng, depth: u8) -> Option<String> {
        let call = |rng: &mut Rng, (name, fields): &(String, Vec<Type>)| {
            let arguments: Vec<_> = fields.iter().map(|&ty| self.expr(rng, ty, 1)).collect();
            format!("{name}({})", arguments.join(", "))
        };
        let functions = Vec::from_iter(self.functions.iter().filter(|it| self.may_call(it)));
        Some(match rng.u8(..10) {
            0..3 if !self.vars.is_empty() => {
                let (name, ty) = one_of(rng, &self.vars);
                let is_summed =
                    self.shape.arithmetic && matches!(ty, Type::Int | Type::Float | Type::Duration);
                let operator = if is_summed {
                    one_of(rng, &["=", "+=", "-="])
                } else {
                    "="
                };
                format!("{name} {operator} {}", self.expr(rng, ty, 1))
            }
            3 if !self.cooldowns.is_empty() => {
                let is_cleared = self.sugar.clocks && one_in(rng, 3);
                let verb = if is_cleared { "clear" } else { "start" };
                format!("{verb}({})", one_of(rng, &self.cooldowns))
            }
            4 | 5 if !self.raisable.is_empty() => {
                let event = one_of(rng, &self.raisable);
                format!(
                    "raise {}",
                    if event.1.is_empty() {
                        event.0
                    } else {
                        call(rng, &event)
                    }
                )
            }
            6 if depth > 0 => {
                let otherwise = if rng.bool() {
                    format!(" else {}", self.block(rng, depth - 1))
                } else {
                    String::new()
                };
                format!(
                    "if {} {}{otherwise}",
                    self.guard(rng),
                    self.block(rng, depth - 1)
                )
            }
            7 | 8 if !functions.is_empty() => {
                let function = one_of(rng, &functions);
                call(rng, &function.signature)
            }
            _ => {
                let action = rng.choice(&self.actions)?;
                call(rng, action)
            }
        })
    }
}
