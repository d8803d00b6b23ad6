//! Typed expressions and statements over a machine's declarations.

use std::borrow::Borrow;

use fastrand::Rng;

use crate::{Mix, Shape, one_of};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Type {
    Bool,
    Int,
    Float,
    Duration,
    Mood,
    Target,
}

impl Type {
    pub fn name(self) -> &'static str {
        match self {
            Type::Bool => "bool",
            Type::Int => "i32",
            Type::Float => "f32",
            Type::Duration => "duration",
            Type::Mood => "Mood",
            Type::Target => "Target",
        }
    }

    /// Few values, so that comparisons often land on their boundaries.
    pub fn literal(self, rng: &mut Rng) -> &'static str {
        let values: &[_] = match self {
            Type::Bool => &["true", "false"],
            Type::Int => &["-1", "0", "1", "2", "3"],
            Type::Float => &["-1.5", "0.0", "0.5", "1.0", "2.0", "4.0"],
            Type::Duration => &["0s", "10ms", "30ms", "50ms", "50ms", "100ms", "0.25s", "1s"],
            Type::Mood => &["Mood::Calm", "Mood::Wary", "Mood::Angry"],
            Type::Target => &["_"],
        };
        one_of(rng, values)
    }

    /// Now and then a value at the edge of its type.
    pub fn wild_literal(self, rng: &mut Rng) -> &'static str {
        match self {
            _ if rng.u8(..12) > 0 => self.literal(rng),
            Type::Int => one_of(rng, &["2147483647", "-2147483647", "70000"]),
            Type::Float => one_of(rng, &["1e30", "-1e30", "1e-30", "-0.0"]),
            Type::Duration => one_of(rng, &["2min", "1h", "71min", "72min", "3h"]),
            _ => self.literal(rng),
        }
    }
}

pub type Named = (String, Type);

#[derive(Clone, Debug)]
pub struct Query {
    pub name: String,
    pub fields: Vec<Type>,
    pub ty: Type,
}

/// A query or an event with its arguments, and with no brackets if it has none.
pub fn applied(name: &str, arguments: &[impl Borrow<str>]) -> String {
    if arguments.is_empty() {
        name.to_owned()
    } else {
        format!("{name}({})", arguments.join(", "))
    }
}

/// What a game, or a script, sees of a machine.
#[derive(Clone, Debug, Default)]
pub struct Interface {
    pub inputs: Vec<Named>,
    pub queries: Vec<Query>,
    pub public_vars: Vec<Named>,
    pub events: Vec<(String, Vec<Type>)>,
    pub clips: Vec<&'static str>,
}

/// What an expression or statement may name where it stands.
#[derive(Clone)]
pub struct Scope {
    pub shape: Shape,
    pub mix: Mix,
    pub values: Vec<Named>,
    pub vars: Vec<Named>,
    pub queries: Vec<Query>,
    pub states: Vec<String>,
    pub cooldowns: Vec<String>,
    pub actions: Vec<(String, Vec<Type>)>,
    pub raisable: Vec<(String, Vec<Type>)>,
}

impl Scope {
    /// The scope of a state's guards, and of its blocks that do not move.
    pub fn in_state(&self, can_be_done: bool) -> Scope {
        let mut scope = self.clone();
        scope.values.extend(
            self.shape
                .time
                .then(|| ("elapsed".to_owned(), Type::Duration)),
        );
        scope
            .values
            .extend(can_be_done.then(|| ("done".to_owned(), Type::Bool)));
        scope
    }

    pub fn name_of(&self, rng: &mut Rng, ty: Type) -> Option<String> {
        let names: Vec<_> = self
            .values
            .iter()
            .filter(|(_, other)| *other == ty)
            .collect();
        rng.choice(names).map(|(name, _)| name.clone())
    }

    /// Now and then, one of the queries whose type is wanted.
    fn asking(&self, rng: &mut Rng, is_wanted: impl Fn(Type) -> bool) -> Option<Named> {
        let queries = Vec::from_iter(self.queries.iter().filter(|query| is_wanted(query.ty)));
        if queries.is_empty() || rng.u8(..3) > 0 {
            return None;
        }
        let query = one_of(rng, &queries);
        // Only earlier queries, so that the nesting ends.
        let mut inner = self.clone();
        inner.queries.retain(|other| other.name < query.name);
        let arguments = Vec::from_iter(query.fields.iter().map(|&ty| inner.expr(rng, ty, 0)));
        Some((applied(&query.name, &arguments), query.ty))
    }

    pub fn guard(&self, rng: &mut Rng) -> String {
        let depths = if self.shape.queries {
            [0, 0, 1, 1, 2, 2]
        } else {
            [0, 0, 0, 1, 1, 2]
        };
        let depth = one_of(rng, &depths);
        self.expr(rng, Type::Bool, depth)
    }

    pub fn expr(&self, rng: &mut Rng, ty: Type, depth: u8) -> String {
        if ty == Type::Bool {
            return self.condition(rng, depth);
        }
        if let Some((asking, _)) = self.asking(rng, |other| other == ty) {
            return asking;
        }
        if ty == Type::Target && self.shape.queries && rng.u8(..5) == 0 {
            return "default".to_owned();
        }
        let forms: &[(&str, &[Type])] = match ty {
            _ if depth == 0 || !self.shape.arithmetic || rng.bool() => &[],
            Type::Int => &INT_FORMS,
            Type::Float if self.shape.time => &FLOAT_FORMS,
            Type::Float => &FLOAT_FORMS[2..],
            Type::Duration => &DURATION_FORMS,
            _ => &[],
        };
        if let Some((form, operands)) = rng.choice(forms) {
            return operands.iter().fold((*form).to_owned(), |text, &ty| {
                text.replacen('#', &self.expr(rng, ty, depth - 1), 1)
            });
        }
        match self.name_of(rng, ty) {
            Some(name) if ty == Type::Target || rng.u8(..3) > 0 => name,
            _ if self.shape.arithmetic => ty.wild_literal(rng).to_owned(),
            _ => ty.literal(rng).to_owned(),
        }
    }

    fn condition(&self, rng: &mut Rng, depth: u8) -> String {
        if depth > 0 {
            let (a, b) = (
                self.condition(rng, depth - 1),
                self.condition(rng, depth - 1),
            );
            return match rng.u8(..8) {
                0..3 => format!("({a} && {b})"),
                3..6 => format!("({a} || {b})"),
                6 => format!("!({a})"),
                _ => format!("({a}) != ({b})"),
            };
        }
        let sign = one_of(rng, &["", "", "!"]);
        match rng.u8(..10) {
            0 if !self.states.is_empty() => {
                return format!("{sign}in({})", one_of(rng, &self.states));
            }
            1 if !self.cooldowns.is_empty() => {
                return format!("{sign}ready({})", one_of(rng, &self.cooldowns));
            }
            2 if self.shape.queries && rng.u8(..3) == 0 => {
                return Type::Bool.literal(rng).to_owned();
            }
            _ => {}
        }
        let comparable: Vec<_> = self
            .values
            .iter()
            .filter(|(_, ty)| *ty != Type::Target || self.shape.queries)
            .collect();
        let asking = self.asking(rng, |_| true);
        let Some((name, ty)) = asking.as_ref().or_else(|| rng.choice(comparable)) else {
            return Type::Bool.literal(rng).to_owned();
        };
        let operators: &[_] = match ty {
            Type::Bool => return format!("{sign}{name}"),
            Type::Mood | Type::Target => &["==", "!="],
            _ => &["<", "<", "<=", ">", ">", ">=", "==", "!="],
        };
        let is_computed = self.shape.arithmetic && rng.u8(..3) == 0;
        let other = if is_computed || *ty == Type::Target {
            self.expr(rng, *ty, 2)
        } else {
            ty.literal(rng).to_owned()
        };
        let operator = one_of(rng, operators);
        if rng.u8(..6) == 0 {
            format!("{other} {operator} {name}")
        } else {
            format!("{name} {operator} {other}")
        }
    }

    pub fn duration(&self, rng: &mut Rng) -> String {
        if rng.u8(..3) == 0 {
            self.expr(rng, Type::Duration, 1)
        } else {
            Type::Duration.wild_literal(rng).to_owned()
        }
    }

    pub fn block(&self, rng: &mut Rng, depth: u8) -> String {
        let statements: Vec<_> = (0..rng.usize(1..=2))
            .filter_map(|_| self.statement(rng, depth))
            .collect();
        format!("{{ {} }}", statements.join("; "))
    }

    fn statement(&self, rng: &mut Rng, depth: u8) -> Option<String> {
        let call = |rng: &mut Rng, (name, fields): &(String, Vec<Type>)| {
            let arguments: Vec<_> = fields.iter().map(|&ty| self.expr(rng, ty, 1)).collect();
            format!("{name}({})", arguments.join(", "))
        };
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
            3 if !self.cooldowns.is_empty() => format!("start({})", one_of(rng, &self.cooldowns)),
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
            _ => {
                let action = rng.choice(&self.actions)?;
                call(rng, action)
            }
        })
    }
}

const INT_FORMS: [(&str, &[Type]); 9] = {
    use Type::Int;
    [
        ("(# + #)", &[Int, Int]),
        ("(# - #)", &[Int, Int]),
        ("(# * #)", &[Int, Int]),
        ("(# % #)", &[Int, Int]),
        ("-(#)", &[Int]),
        ("abs(#)", &[Int]),
        ("min(#, #)", &[Int, Int]),
        ("max(#, #)", &[Int, Int]),
        ("clamp(#, #, #)", &[Int, Int, Int]),
    ]
};

/// The first two need durations.
const FLOAT_FORMS: [(&str, &[Type]); 13] = {
    use Type::{Duration, Float, Int};
    [
        ("secs(#)", &[Duration]),
        ("(# / #)", &[Duration, Duration]),
        ("(# + #)", &[Float, Int]),
        ("(# - #)", &[Float, Float]),
        ("(# * #)", &[Float, Float]),
        ("(# / #)", &[Float, Float]),
        ("(# / #)", &[Int, Int]),
        ("(# % #)", &[Float, Float]),
        ("-(#)", &[Float]),
        ("abs(#)", &[Float]),
        ("min(#, #)", &[Float, Float]),
        ("max(#, #)", &[Int, Float]),
        ("clamp(#, #, #)", &[Float, Float, Float]),
    ]
};

const DURATION_FORMS: [(&str, &[Type]); 10] = {
    use Type::{Duration, Float, Int};
    [
        ("(# + #)", &[Duration, Duration]),
        ("(# - #)", &[Duration, Duration]),
        ("(# % #)", &[Duration, Duration]),
        ("(# * #)", &[Int, Duration]),
        ("(# * #)", &[Duration, Float]),
        ("(# / #)", &[Duration, Int]),
        ("(# / #)", &[Duration, Float]),
        ("min(#, #)", &[Duration, Duration]),
        ("max(#, #)", &[Duration, Duration]),
        ("clamp(#, #, #)", &[Duration, Duration, Duration]),
    ]
};
