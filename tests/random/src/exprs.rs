//! Typed expressions over a machine's declarations.

use std::borrow::Borrow;

use fastrand::Rng;

use crate::stmts::Function;
use crate::{Mix, Shape, Sugar, one_in, one_of};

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

/// `f0: i32`, `f1: bool` and so on, for the prefix `f`.
pub fn declared(prefix: &str, fields: &[Type]) -> Vec<String> {
    let named = numbered(prefix, fields).into_iter();
    Vec::from_iter(named.map(|(name, ty)| format!("{name}: {}", ty.name())))
}

pub fn numbered(prefix: &str, fields: &[Type]) -> Vec<Named> {
    let fields = fields.iter().enumerate();
    Vec::from_iter(fields.map(|(field, &ty)| (format!("{prefix}{field}"), ty)))
}

/// What a game, or a script, sees of a machine.
#[derive(Clone, Debug, Default)]
pub struct Interface {
    pub inputs: Vec<Named>,
    pub queries: Vec<Query>,
    pub public_vars: Vec<Named>,
    pub events: Vec<(String, Vec<Type>)>,
    pub clips: Vec<String>,
}

/// What an expression or statement may name where it stands.
#[derive(Clone)]
pub struct Scope {
    pub shape: Shape,
    pub mix: Mix,
    pub(crate) sugar: Sugar,
    /// Whether `random` may stand here.
    pub may_draw: bool,
    pub values: Vec<Named>,
    pub vars: Vec<Named>,
    pub queries: Vec<Query>,
    pub states: Vec<String>,
    pub cooldowns: Vec<String>,
    pub actions: Vec<(String, Vec<Type>)>,
    pub functions: Vec<Function>,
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

    /// The scope of a block, or of the guard of an `on`.
    pub fn drawing(&self) -> Scope {
        Scope {
            may_draw: true,
            ..self.clone()
        }
    }

    pub fn with(&self, names: impl IntoIterator<Item = Named>) -> Scope {
        let mut scope = self.clone();
        scope.values.extend(names);
        scope
    }

    pub fn any_type(&self, rng: &mut Rng) -> Type {
        let count = if self.shape.time { 8 } else { 7 };
        let types = [
            Type::Bool,
            Type::Bool,
            Type::Bool,
            Type::Int,
            Type::Float,
            Type::Float,
            Type::Mood,
            Type::Duration,
        ];
        one_of(rng, &types[..count])
    }

    /// The type of something that is stored.
    pub fn stored_type(&self, rng: &mut Rng) -> Type {
        if self.shape.arithmetic {
            self.any_type(rng)
        } else {
            one_of(rng, &[Type::Bool, Type::Mood])
        }
    }

    /// The name of a value that is no constant, for the end of a range: a constant range must not
    /// be empty, and a `let` may be a constant.
    pub fn varying(&self, rng: &mut Rng, ty: Type) -> Option<String> {
        self.name_of(rng, ty).filter(|name| !name.starts_with('n'))
    }

    /// Now and then, a value that only a machine with sugar has.
    fn sugared(&self, rng: &mut Rng, is_wanted: impl Fn(Type) -> bool) -> Option<Named> {
        let Shape {
            arithmetic, time, ..
        } = self.shape;
        let (decisions, clocks) = (self.sugar.decisions, self.sugar.clocks && time);
        if !(decisions || clocks) || !one_in(rng, 4) {
            return None;
        }
        let mut types = vec![Type::Int, Type::Float, Type::Mood, Type::Bool];
        types.extend(time.then_some(Type::Duration));
        types.retain(|&ty| is_wanted(ty));
        let ty = rng.choice(types)?;
        let text = match (rng.u8(..6), ty) {
            (0 | 1, Type::Duration) if clocks => format!("elapsed({})", rng.choice(&self.states)?),
            (2 | 3, Type::Duration) if clocks => {
                format!("remaining({})", rng.choice(&self.cooldowns)?)
            }
            _ if !decisions => return None,
            (0 | 1, Type::Int) if arithmetic => {
                format!("round({})", self.expr(rng, Type::Float, 1))
            }
            (0..5, _) if self.may_draw && arithmetic => self.draw(rng, ty)?,
            (5, _) => {
                let [then, otherwise] = [(); 2].map(|()| self.expr(rng, ty, 0));
                let condition = self.condition(rng, 0);
                format!("(if {condition} {{ {then} }} else {{ {otherwise} }})")
            }
            _ => return None,
        };
        Some((text, ty))
    }

    fn draw(&self, rng: &mut Rng, ty: Type) -> Option<String> {
        let (low, high) = match ty {
            Type::Int => (one_of(rng, &["-1", "0", "1"]), "4"),
            Type::Float => (one_of(rng, &["-1.5", "0.0", "0.5"]), "2.0"),
            Type::Duration => (one_of(rng, &["0s", "20ms"]), "120ms"),
            _ => return None,
        };
        let named = self.varying(rng, ty).filter(|_| one_in(rng, 3));
        Some(format!(
            "random({low}..{})",
            named.as_deref().unwrap_or(high)
        ))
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
        if let Some((value, _)) = self.sugared(rng, |other| other == ty) {
            return value;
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
        let computed = (self.asking(rng, |_| true)).or_else(|| self.sugared(rng, |_| true));
        let Some((name, ty)) = computed.as_ref().or_else(|| rng.choice(comparable)) else {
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
