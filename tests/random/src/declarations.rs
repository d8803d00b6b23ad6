//! The declarations of a machine and of a state.

use crate::exprs::{Named, Query, Scope, Type, applied, declared};
use crate::machine::Writer;
use crate::stmts::Function;
use crate::{Mix, one_in, one_of};

/// What a state declares.
#[derive(Clone, Default)]
pub struct Locals {
    pub var: Option<Named>,
    pub param: Option<Named>,
    pub named: Option<Named>,
    pub function: Option<Function>,
}

impl Locals {
    /// The scope inside the state.
    pub fn inside(&self, outer: &Scope) -> Scope {
        let values = [&self.var, &self.param, &self.named];
        let mut scope = outer.with(values.into_iter().flatten().cloned());
        scope.vars.extend(self.var.clone());
        scope.functions.extend(self.function.clone());
        scope
    }
}

impl Writer {
    pub fn declare_interface(&mut self) {
        self.lines.push(
            one_of(
                &mut self.rng,
                &[
                    "enum Mood { Calm, Wary, Angry }",
                    "enum Mood { Calm = 3, Wary = 1, Angry = 7 }",
                ],
            )
            .to_owned(),
        );
        let shape = self.scope.shape;
        let has_host_type =
            shape.arithmetic && self.rng.u8(..4) < if shape.queries { 3 } else { 1 };
        if has_host_type {
            self.lines.push("type Target = Option<u8>".to_owned());
            self.lines.push("input seen: Target".to_owned());
            self.declare_var("chased".to_owned(), Type::Target, "");
            self.interface
                .inputs
                .push(("seen".to_owned(), Type::Target));
        }
        for index in 0..one_of(&mut self.rng, &[0, 1, 2, 2, 3, 3, 3, 4]) {
            let ty = self.scope.any_type(&mut self.rng);
            let default = self.default(ty);
            self.lines
                .push(format!("input i{index}: {}{default}", ty.name()));
            self.interface.inputs.push((format!("i{index}"), ty));
        }
        self.interface.events = self.messages("event", has_host_type);
        self.scope.actions = self.messages("action", has_host_type);
        if self.rng.bool() {
            self.scope.raisable.clone_from(&self.interface.events);
        }
        if shape.queries {
            self.declare_queries(has_host_type);
        }
    }

    fn default(&mut self, ty: Type) -> String {
        if ty != Type::Target && self.rng.u8(..4) == 0 {
            format!(" = {}", ty.literal(&mut self.rng))
        } else {
            String::new()
        }
    }

    fn declare_queries(&mut self, has_host_type: bool) {
        let mut types = vec![
            Type::Bool,
            self.scope.any_type(&mut self.rng),
            Type::Int,
            Type::Bool,
        ];
        types.extend(self.scope.shape.time.then_some(Type::Duration));
        types.extend((has_host_type && self.rng.bool()).then_some(Type::Target));
        for (index, ty) in types.into_iter().enumerate() {
            let count = one_of(&mut self.rng, &[0, 0, 0, 1, 1, 2]);
            let mut fields = Vec::from_iter((0..count).map(|_| self.scope.any_type(&mut self.rng)));
            fields.extend((has_host_type && self.rng.u8(..3) == 0).then_some(Type::Target));
            let (name, default) = (format!("q{index}"), self.default(ty));
            let head = applied(&name, &declared("f", &fields));
            self.lines
                .push(format!("query {head}: {}{default}", ty.name()));
            self.scope.queries.push(Query { name, fields, ty });
        }
        self.interface.queries.clone_from(&self.scope.queries);
    }

    fn declare_var(&mut self, name: String, ty: Type, initial: &str) {
        let is_public = self.scope.shape.queries && self.rng.bool();
        let keyword = if is_public { "pub var" } else { "var" };
        self.lines
            .push(format!("{keyword} {name}: {}{initial}", ty.name()));
        self.interface
            .public_vars
            .extend(is_public.then(|| (name.clone(), ty)));
        self.scope.vars.push((name, ty));
    }

    fn messages(&mut self, keyword: &str, has_host_type: bool) -> Vec<(String, Vec<Type>)> {
        let count = one_of(&mut self.rng, &[0, 1, 2, 2, 3, 3, 3, 3]);
        let declare = |index| {
            let mut fields: Vec<_> = (0..one_of(&mut self.rng, &[0, 1, 1, 2]))
                .map(|_| self.scope.any_type(&mut self.rng))
                .collect();
            fields.extend((has_host_type && self.rng.bool()).then_some(Type::Target));
            let name = format!("{}{index}", &keyword[..1]);
            let is_bare = fields.is_empty() && keyword == "event";
            self.lines.push(if is_bare {
                format!("event {name}")
            } else {
                format!("{keyword} {name}({})", declared("f", &fields).join(", "))
            });
            (name, fields)
        };
        (0..count).map(declare).collect()
    }

    pub fn declare_values(&mut self) {
        let shape = self.scope.shape;
        let may_see_frames = self.scope.mix != Mix::OnlyTimed;
        for index in 0..self.rng.usize(..=2) {
            let ty = self.scope.stored_type(&mut self.rng);
            let initial = if self.rng.bool() {
                format!(" = {}", ty.literal(&mut self.rng))
            } else {
                String::new()
            };
            self.declare_var(format!("v{index}"), ty, &initial);
        }
        for index in 0..self.rng.usize(..=2) {
            let ty = self.scope.any_type(&mut self.rng);
            self.replaceable(|this| {
                format!(
                    "param p{index}: {} = {}",
                    ty.name(),
                    ty.literal(&mut this.rng)
                )
            });
            self.params.push((format!("p{index}"), ty));
        }
        self.scope.values = [&self.interface.inputs[..], &self.scope.vars, &self.params].concat();
        self.scope.values.extend(
            (shape.time && may_see_frames && self.rng.u8(..3) == 0)
                .then(|| ("dt".to_owned(), Type::Duration)),
        );

        for index in 0..if shape.time {
            self.rng.usize(usize::from(self.scope.sugar.clocks)..=1)
        } else {
            0
        } {
            self.replaceable(|this| {
                format!("cooldown c{index} = {}", this.scope.duration(&mut this.rng))
            });
            self.scope.cooldowns.push(format!("c{index}"));
        }
        for index in 0..self.rng.usize(..=3) {
            let (name, mut ty) = (format!("n{index}"), Type::Bool);
            if may_see_frames && self.rng.bool() {
                self.replaceable(|this| format!("latch {name} = {}", this.latch()));
            } else {
                ty = if shape.arithmetic {
                    self.scope.any_type(&mut self.rng)
                } else {
                    ty
                };
                self.replaceable(|this| {
                    format!("let {name} = {}", this.scope.expr(&mut this.rng, ty, 1))
                });
            }
            self.scope.values.push((name, ty));
        }
        for index in 0..if self.scope.sugar.sequences {
            self.rng.usize(..=2)
        } else {
            0
        } {
            let function = Function::new(&mut self.rng, &self.scope, format!("g{index}"));
            self.replaceable(|this| function.declaration(&mut this.rng, &this.scope));
            self.scope.functions.push(function);
        }
    }

    /// A declaration that the heir, if there is one, may declare again.
    fn replaceable(&mut self, mut write: impl FnMut(&mut Self) -> String) {
        let line = write(self);
        self.lines.push(line);
        if self.has_heir && self.rng.u8(..3) == 0 {
            let line = write(self);
            self.heir_lines.push(line);
        }
    }

    fn latch(&mut self) -> String {
        let (scope, rng) = (&self.scope, &mut self.rng);
        if let Some(number) = scope.name_of(rng, Type::Float).filter(|_| rng.bool()) {
            return format!(
                "{number} < 1.0 until {number} > {}",
                one_of(rng, &["1.5", "2.0"])
            );
        }
        let mut phrase = || {
            let lasting = if scope.shape.time && rng.u8(..3) == 0 {
                format!(" for {}", scope.duration(rng))
            } else {
                String::new()
            };
            scope.guard(rng) + &lasting
        };
        format!("{} until {}", phrase(), phrase())
    }

    /// Some declarations for a state, with names that end in `suffix`.
    pub fn locals(&mut self, outer: &Scope, suffix: &str, lines: &mut Vec<String>) -> Locals {
        let (rng, mut locals) = (&mut self.rng, Locals::default());
        if !one_in(rng, 4) {
            let hidden = rng
                .choice(&outer.vars)
                .filter(|(_, ty)| *ty != Type::Target);
            let (name, ty) = match hidden.filter(|_| one_in(rng, 4)) {
                Some(hidden) => hidden.clone(),
                None => (format!("v{suffix}"), outer.stored_type(rng)),
            };
            lines.push(format!("var {name}: {} = {}", ty.name(), ty.literal(rng)));
            locals.var = Some((name, ty));
        }
        if !one_in(rng, 3) {
            let (name, ty) = (format!("p{suffix}"), outer.any_type(rng));
            lines.push(format!("param {name}: {} = {}", ty.name(), ty.literal(rng)));
            locals.param = Some((name, ty));
        }
        if rng.bool() {
            let (name, ty) = (format!("n{suffix}"), outer.stored_type(rng));
            lines.push(format!(
                "let {name} = {}",
                locals.inside(outer).expr(rng, ty, 1)
            ));
            locals.named = Some((name, ty));
        }
        if outer.sugar.sequences && one_in(rng, 3) {
            let function = Function::new(rng, outer, format!("g{suffix}"));
            lines.push(function.declaration(rng, &locals.inside(outer)));
            locals.function = Some(function);
        }
        locals
    }
}
