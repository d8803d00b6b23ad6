//! Describes a step program by names, for traces, saves and reloads.

mod sequences;
mod vars;

use std::collections::{BTreeMap, HashSet};

use fsm_core::arith::Micros;
use fsm_layout::{self as layout, Key, Layout, Ports, Renamed, Slot, Table, Text};
use index_vec::Idx;

use super::Interface;
use fsm_dsl_ir::interpret::Instance;
use fsm_dsl_ir::model::{Decl, HostId, Machine, Message, NodeId, RuleId, Type, Types, Value};
use fsm_dsl_ir::program::{FlagId, Identity, Program, TimerId, TimerRole, Timing, TimingKind};
use fsm_dsl_ir::source::{FileId, Sources, Span};

/// Makes descriptions whose text is of the type `T`.
pub struct Describer<'a, T> {
    /// What was compiled.
    pub sources: &'a Sources,
    /// Its enums and host types.
    pub types: &'a Types,
    /// Keeps a piece of text.
    pub text: fn(&str) -> T,
}

impl<T: Text> Describer<'_, T> {
    /// The layout of a program, to which the game speaks through `interface`.
    pub fn layout(&self, program: &Program, interface: Interface) -> Layout<T> {
        let machine = &*program.machine;
        let (mut timed_rules, mut keys) = (Vec::new(), BTreeMap::new());
        for id in machine.rules.indices() {
            if let Some(timing) = &program.rules[id].timing {
                keys.insert(id, timed_rules.len());
                timed_rules.push(self.timed_rule(program, id, &timing.identity));
            }
        }
        let mut files = vec![machine.decl.span.file];
        let rules = machine
            .rules
            .indices()
            .map(|id| self.rule(program, id, &mut files));
        let rules = rules.collect();
        let arms = program.arms.iter().map(|arm| {
            let (file, line) = self.position(arm.span, &mut files);
            let text = (self.text)(&arm.label);
            layout::Arm { text, file, line }
        });
        let arms = arms.collect();
        let paths = files.iter().map(|&file| &self.sources[file].path);

        let nodes = machine.nodes.iter_enumerated().zip(&program.region_of);
        let nodes = nodes.map(|((id, node), region)| layout::Node {
            name: (self.text)(machine.name_of(machine.shown_as(id))),
            is_state: node.is_state(),
            is_place: node.step.is_some(),
            parent: node.parent.map(Idx::index),
            initial: node.initial.map(Idx::index),
            region: region.map(Idx::index),
        });
        let regions = program.regions.iter();
        let regions = regions.map(|region| region.nodes.iter().copied().map(Idx::index).collect());
        let flags = program.flags.iter_enumerated();
        let flags = flags.flat_map(|(flag, rules)| rules.iter().map(move |rule| (flag, rule)));
        let flags = flags.map(|(flag, rule)| layout::Flag {
            key: Key::Rule(keys[rule]),
            owner: machine.rules[*rule].node.index(),
            bit: flag.index(),
        });
        let stopped = layout::Flag {
            key: self.key("stopped", ""),
            owner: NodeId::ROOT.index(),
            bit: FlagId::STOPPED.index(),
        };
        Layout {
            name: self.name(&machine.decl),
            files: paths.map(|it| (self.text)(&it.to_string_lossy())).collect(),
            nodes: nodes.collect(),
            regions: regions.collect(),
            rules,
            arms,
            sequences: self.sequences(program),
            timed_rules: timed_rules.into(),
            memories: program.memories.iter().map(|it| it.node.index()).collect(),
            timers: self.timers(program, &keys),
            cells: program.cells.len(),
            flags: [stopped].into_iter().chain(flags).collect(),
            bits: program.flags.len(),
            latches: machine
                .latches
                .iter()
                .map(|it| self.name(&it.decl))
                .collect(),
            vars: self.vars(machine),
            public_vars: (0..machine.vars.len())
                .filter(|&at| machine.vars.raw[at].is_public)
                .collect(),
            needs_answer: needs_answer(machine, interface),
            former_names: self.former_names(machine),
            uses_chance: program.uses_chance,
            foreign: [
                foreign(interface.inputs, &machine.inputs.raw, |it| &it.decl),
                foreign(interface.events, &machine.events.raw, |it| &it.decl),
                foreign(interface.clips, &machine.clips.raw, |it| &it.decl),
            ],
        }
    }

    /// The inputs, events, actions and clips.
    pub fn ports(&self, interface: Interface) -> Ports<T> {
        let (inputs, clips) = (interface.inputs.iter(), interface.clips.iter());
        Ports {
            inputs: inputs.map(|it| self.slot(&it.decl, it.ty)).collect(),
            events: self.messages(interface.events),
            actions: self.messages(interface.actions),
            queries: (interface.queries.iter())
                .map(|query| {
                    let (name, parameters) = self.message(&query.message);
                    (
                        name,
                        (parameters, self.slot(&query.message.decl, query.ty).1),
                    )
                })
                .collect(),
            clips: clips
                .map(|it| {
                    let layer = (self.text)(it.layer.as_deref().unwrap_or_default());
                    (self.name(&it.decl), (it.is_looping, layer))
                })
                .collect(),
        }
    }

    /// A name and its type.
    pub fn slot(&self, decl: &Decl, ty: Type) -> Slot<T> {
        let ty = match ty {
            Type::Bool | Type::Error => layout::Type::Bool,
            Type::Int => layout::Type::Int,
            Type::Float => layout::Type::Float,
            Type::Duration => layout::Type::Duration,
            Type::Enum(id) => {
                let declared = &self.types.enums[id];
                let variants = declared.variants.iter();
                let variants = variants.map(|it| (self.name(&it.decl), it.number));
                layout::Type::Enum(self.name(&declared.decl), variants.collect())
            }
            Type::Host(id) => layout::Type::Host(self.host(id)),
        };
        (self.name(decl), ty)
    }

    /// What a host type is known by.
    pub(super) fn host(&self, id: HostId) -> T {
        (self.text)(&self.types.hosts[id].key)
    }

    fn name(&self, decl: &Decl) -> T {
        (self.text)(&decl.name)
    }

    fn messages(&self, messages: &[Message]) -> Table<layout::Message<T>> {
        messages.iter().map(|it| self.message(it)).collect()
    }

    fn message(&self, message: &Message) -> layout::Message<T> {
        let fields = message.fields.iter().map(|it| self.slot(&it.decl, it.ty));
        (self.name(&message.decl), fields.collect())
    }

    fn rule(&self, program: &Program, id: RuleId, files: &mut Vec<FileId>) -> layout::Rule<T> {
        let rule = &program.rules[id];
        let (file, line) = self.position(rule.span, files);
        layout::Rule {
            node: program.machine.rules[id].node.index(),
            text: (self.text)(&rule.label),
            file,
            line,
        }
    }

    /// The position of a span's file among `files`, to which it may be added, and its line.
    fn position(&self, span: Span, files: &mut Vec<FileId>) -> (usize, usize) {
        if !files.contains(&span.file) {
            files.push(span.file);
        }
        let file = files.iter().take_while(|it| **it != span.file).count();
        (file, self.sources.position(span).line)
    }

    fn timed_rule(
        &self,
        program: &Program,
        id: RuleId,
        identity: &Identity,
    ) -> layout::TimedRule<T> {
        let (rule, text) = (&program.machine.rules[id], self.text);
        layout::TimedRule {
            owner: rule.node.index(),
            keyword: text(identity.keyword),
            wait: text(&identity.wait),
            condition: text(&identity.condition),
            effect: text(&identity.effect),
            subjects: text(&identity.subjects.join(" ")),
            usual_wait: usual_wait(program, id),
            source: text(&identity.source),
        }
    }

    fn key(&self, kind: &str, name: &str) -> Key<T> {
        Key::Named((self.text)(kind), (self.text)(name))
    }

    /// An `after` is listed with its clock even if it shares that, so that saves do not tell.
    fn timers(&self, program: &Program, keys: &BTreeMap<RuleId, usize>) -> Table<layout::Timer<T>> {
        let machine = &*program.machine;
        let timers = program.timers.iter_enumerated().filter_map(|(id, timer)| {
            let key = match timer.role {
                TimerRole::Elapsed(node) if program.reads_elapsed[node] => self.key("clock", ""),
                TimerRole::Elapsed(_) | TimerRole::After(_) => return None,
                TimerRole::Lasting(rule) | TimerRole::Wait(rule) => Key::Rule(keys[&rule]),
                TimerRole::LatchOn(id) => self.key("latch on", &machine.latches[id].decl.name),
                TimerRole::LatchOff(id) => self.key("latch off", &machine.latches[id].decl.name),
                TimerRole::Cooldown(id) => self.key("cooldown", &machine.cooldowns[id].decl.name),
            };
            Some(timer_row(program, id, key))
        });
        let afters = keys.iter().filter_map(|(&rule, &at)| {
            let timing = program.rules[rule].timing.as_ref()?;
            let is_on_clock = !program.timers[timing.timer].role.is_countdown();
            (timing.kind == TimingKind::Once && is_on_clock)
                .then(|| timer_row(program, timing.timer, Key::Rule(at)))
        });
        timers.chain(afters).collect()
    }

    fn former_names(&self, machine: &Machine) -> Table<(Renamed<T>, T)> {
        let mut found = Vec::new();
        let mut add = |decl: &Decl, renamed: &dyn Fn() -> Renamed<T>| {
            let names = decl.former_names.iter();
            found.extend(names.map(|(name, _)| (renamed(), (self.text)(name))));
        };
        for (id, node) in machine.nodes.iter_enumerated() {
            add(&node.decl, &|| Renamed::Node(id.index()));
        }
        let vars = machine.vars.iter().map(|it| (it.owner, &it.decl));
        let latches = machine.latches.iter().map(|it| &it.decl);
        let others = latches.chain(machine.cooldowns.iter().map(|it| &it.decl));
        for (owner, decl) in vars.chain(others.map(|decl| (NodeId::ROOT, decl))) {
            add(decl, &|| {
                Renamed::Value(owner.index(), (self.text)(decl.own_name()))
            });
        }
        for declared in &self.types.enums {
            for variant in &declared.variants {
                let decl = &variant.decl;
                add(decl, &|| {
                    Renamed::Variant(self.name(&declared.decl), self.name(decl))
                });
            }
        }
        found.into()
    }
}

fn timer_row<T>(program: &Program, id: TimerId, key: Key<T>) -> layout::Timer<T> {
    let timer = &program.timers[id];
    let is_clock = !timer.role.is_countdown();
    layout::Timer {
        key,
        owner: timer.owner.index(),
        cell: timer.cell.index(),
        is_clock,
        most: if is_clock {
            program.span(id)
        } else {
            timer.horizon
        },
    }
}

/// The positions in the interface of the machine's queries that have no default.
fn needs_answer(machine: &Machine, interface: Interface) -> Table<usize> {
    let bare = machine.queries.iter().filter(|it| it.default.is_none());
    let names = bare.map(|it| &it.message.decl.name);
    names
        .filter_map(|name| (interface.queries.iter()).position(|it| it.message.decl.name == *name))
        .collect()
}

/// The positions in `all` of what `own` lacks.
fn foreign<P>(all: &[P], own: &[P], decl: fn(&P) -> &Decl) -> Table<usize> {
    let own: HashSet<&str> = own.iter().map(|it| &*decl(it).name).collect();
    (0..all.len())
        .filter(|&at| !own.contains(&*decl(&all[at]).name))
        .collect()
}

/// A rule's wait, or the middle of its range, in a new machine that has just entered its state.
/// Loading a save runs no step, so there are no inputs but the defaults and nothing is drawn.
fn usual_wait(program: &Program, rule: RuleId) -> Micros {
    let timing = program.rules[rule].timing.as_ref();
    let Some(Timing { wait, .. }) = timing.filter(|it| it.kind != TimingKind::Lasting) else {
        return 0;
    };
    let (machine, rule) = (&*program.machine, &program.machine.rules[rule]);
    let mut instance = Instance::new(program, 0);
    instance.cursors.raw[0] = program.regions.raw[0].nodes.first().copied();
    for node in machine.lineage(rule.node) {
        if let Some(region) = program.region_of[node] {
            instance.cursors[region] = instance.cursors[region].max(Some(node));
        }
    }
    if let Some(&clock) = program.timer_of.get(&TimerRole::Elapsed(rule.node)) {
        instance.cells[program.timers[clock].cell] = program.span(clock);
    }
    let inputs = machine.inputs.iter();
    let inputs: Vec<_> = inputs
        .map(|it| it.default.unwrap_or(it.ty.zero()))
        .collect();
    let ends = wait
        .exprs()
        .into_iter()
        .map(|end| match instance.evaluate(program, end, &inputs) {
            Value::Duration(time) => time,
            _ => unreachable!("a wait is a duration"),
        });
    ends.reduce(Micros::midpoint).unwrap_or(0)
}
