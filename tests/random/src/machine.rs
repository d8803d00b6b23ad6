//! Declarations and states, put together as one machine or as a base and its heir.

use fastrand::Rng;

use crate::exprs::{Interface, Named, Query, Scope, Type, applied};
use crate::rules::Rules;
use crate::tree::{Kind, Tree};
use crate::{Mix, RandomMachine, Shape, one_of};

pub fn generate(name: String, mut rng: Rng, shape: Shape, mix: Mix) -> RandomMachine {
    let tree = Tree::new(&mut rng, shape.states);
    let scope = Scope {
        shape,
        mix,
        values: Vec::new(),
        vars: Vec::new(),
        queries: Vec::new(),
        states: tree
            .states()
            .into_iter()
            .map(|state| tree.0[state].name.clone())
            .collect(),
        cooldowns: Vec::new(),
        actions: Vec::new(),
        raisable: Vec::new(),
    };
    let mut writer = Writer {
        has_heir: rng.u8(..4) == 0,
        rng,
        scope,
        interface: Interface::default(),
        params: Vec::new(),
        setters: Vec::new(),
        lines: Vec::new(),
        heir_lines: Vec::new(),
    };
    writer.declare_interface();
    writer.declare_values();
    let (scope, events) = (writer.scope.clone(), writer.interface.events.clone());
    let mut rules = Rules {
        tree: &tree,
        scope: &scope,
        events: &events,
        choices: Vec::new(),
    };
    let members = writer.members(&mut rules, 0);
    writer.lines.extend(members);

    let body = |lines: &[String]| {
        lines
            .iter()
            .map(|line| format!("    {line}\n"))
            .collect::<String>()
    };
    let (base, own) = if writer.has_heir {
        let base = format!(
            "abstract machine {name}Base {{\n{}}}\n\n",
            body(&writer.lines)
        );
        (
            base,
            format!(
                "machine {name} extends {name}Base {{\n{}}}\n",
                body(&writer.heir_lines)
            ),
        )
    } else {
        (
            String::new(),
            format!("machine {name} {{\n{}}}\n", body(&writer.lines)),
        )
    };
    RandomMachine {
        name,
        base,
        own,
        interface: writer.interface,
    }
}

struct Writer {
    rng: Rng,
    scope: Scope,
    interface: Interface,
    params: Vec<Named>,
    /// Each `with` so far: its param and its node.
    setters: Vec<(String, usize)>,
    has_heir: bool,
    lines: Vec<String>,
    heir_lines: Vec<String>,
}

impl Writer {
    fn any_type(&mut self) -> Type {
        let count = if self.scope.shape.time { 8 } else { 7 };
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
        one_of(&mut self.rng, &types[..count])
    }

    fn declare_interface(&mut self) {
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
            let ty = self.any_type();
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
        let mut types = vec![Type::Bool, self.any_type(), Type::Int, Type::Bool];
        types.extend(self.scope.shape.time.then_some(Type::Duration));
        types.extend((has_host_type && self.rng.bool()).then_some(Type::Target));
        for (index, ty) in types.into_iter().enumerate() {
            let count = one_of(&mut self.rng, &[0, 0, 0, 1, 1, 2]);
            let mut fields = Vec::from_iter((0..count).map(|_| self.any_type()));
            fields.extend((has_host_type && self.rng.u8(..3) == 0).then_some(Type::Target));
            let (name, default) = (format!("q{index}"), self.default(ty));
            let head = applied(&name, &declared(&fields));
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
                .map(|_| self.any_type())
                .collect();
            fields.extend((has_host_type && self.rng.bool()).then_some(Type::Target));
            let name = format!("{}{index}", &keyword[..1]);
            let is_bare = fields.is_empty() && keyword == "event";
            self.lines.push(if is_bare {
                format!("event {name}")
            } else {
                format!("{keyword} {name}({})", declared(&fields).join(", "))
            });
            (name, fields)
        };
        (0..count).map(declare).collect()
    }

    fn declare_values(&mut self) {
        let shape = self.scope.shape;
        let may_see_frames = self.scope.mix != Mix::OnlyTimed;
        for index in 0..self.rng.usize(..=2) {
            let ty = if shape.arithmetic {
                self.any_type()
            } else {
                one_of(&mut self.rng, &[Type::Bool, Type::Mood])
            };
            let initial = if self.rng.bool() {
                format!(" = {}", ty.literal(&mut self.rng))
            } else {
                String::new()
            };
            self.declare_var(format!("v{index}"), ty, &initial);
        }
        for index in 0..self.rng.usize(..=2) {
            let ty = self.any_type();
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

        for index in 0..if shape.time { self.rng.usize(..=1) } else { 0 } {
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
                    self.any_type()
                } else {
                    ty
                };
                self.replaceable(|this| {
                    format!("let {name} = {}", this.scope.expr(&mut this.rng, ty, 1))
                });
            }
            self.scope.values.push((name, ty));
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

    fn members(&mut self, rules: &mut Rules, id: usize) -> Vec<String> {
        let tree = rules.tree;
        let node = &tree.0[id];
        let mut lines = self.settings(tree, id);
        if let Some((clip, is_looping)) = node.clip {
            lines.push(format!(
                "{} {clip}",
                if is_looping { "loop" } else { "play" }
            ));
            self.interface.clips.push(clip);
        }
        if node.kind != Kind::Final && self.rng.u8(..6) == 0 {
            lines.push(rules.choice(&mut self.rng, id));
        }
        lines.extend(self.behaviour(rules, id));
        for &child in &node.children {
            let members = self.members(rules, child);
            let node = &tree.0[child];
            let keyword = match node.kind {
                Kind::Machine | Kind::State if node.is_marked_initial => "initial state",
                Kind::Machine | Kind::State => "state",
                Kind::Final => "final state",
                Kind::Region => "region",
                Kind::OneWay => "one_way region",
            };
            lines.extend(braced(&format!("{keyword} {}", node.name), members));
        }
        if self.has_heir && node.kind == Kind::State && self.rng.u8(..3) == 0 {
            let is_replaced = node.children.is_empty() && node.clip.is_none() && self.rng.bool();
            let is_replaced = is_replaced && !lines.iter().any(|line| line.starts_with("choice"));
            let head = format!(
                "{} state {}",
                if is_replaced { "override" } else { "extend" },
                node.name
            );
            let mut added = self.behaviour(rules, id);
            added.retain(|line| is_replaced || !line.starts_with("else"));
            self.heir_lines.extend(braced(&head, added));
        }
        lines
    }

    fn settings(&mut self, tree: &Tree, id: usize) -> Vec<String> {
        let mut lines = Vec::new();
        for (param, ty) in &self.params {
            let is_taken = self
                .setters
                .iter()
                .any(|(other, node)| other == param && tree.are_parallel(*node, id));
            if !is_taken && self.rng.u8(..4) == 0 {
                let mut vars = self.scope.vars.iter().filter(|_| self.scope.shape.queries);
                let value = match vars.find(|(_, other)| other == ty) {
                    Some((var, _)) => var,
                    None => ty.wild_literal(&mut self.rng),
                };
                lines.push(format!("with {param} = {value}"));
                self.setters.push((param.clone(), id));
            }
        }
        lines
    }

    fn behaviour(&mut self, rules: &Rules, id: usize) -> Vec<String> {
        let (node, rng) = (&rules.tree.0[id], &mut self.rng);
        let mut lines = Vec::new();
        let may_update = node.kind != Kind::Final && self.scope.mix != Mix::OnlyTimed;
        for keyword in ["enter", "exit", "update"] {
            let mut scope = self.scope.in_state(rules.can_be_done(id));
            if keyword != "update" {
                // Whatever a move can raise risks a cycle, so this is rare, and only the last event.
                scope.raisable = scope
                    .raisable
                    .pop()
                    .filter(|_| rng.bool())
                    .into_iter()
                    .collect();
            }
            if rng.u8(..if keyword == "update" { 8 } else { 3 }) == 0
                && (keyword != "update" || may_update)
            {
                lines.push(format!("{keyword} {}", scope.block(rng, 1)));
            }
        }
        let count = match node.kind {
            Kind::Final => 0,
            _ if node.children.is_empty() => rng.usize(1..=3),
            _ => one_of(rng, &[0, 0, 1, 1, 2, 3]),
        };
        lines.extend((1..=count).map(|position| rules.rule(rng, id, position == count)));
        lines
    }
}

fn declared(fields: &[Type]) -> Vec<String> {
    let numbered = fields.iter().enumerate();
    Vec::from_iter(numbered.map(|(field, ty)| format!("f{field}: {}", ty.name())))
}

fn braced(head: &str, members: Vec<String>) -> Vec<String> {
    let indented = members.into_iter().map(|line| format!("    {line}"));
    [format!("{head} {{")]
        .into_iter()
        .chain(indented)
        .chain(["}".to_owned()])
        .collect()
}
