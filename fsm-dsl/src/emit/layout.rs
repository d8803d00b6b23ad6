//! Describes a step program by names, for traces, saves and reloads.

use std::collections::{HashMap, HashSet};

use fsm_core::arith::Micros;
use fsm_layout::{self as layout, Layout, Ports, Slot, Table, Text};
use index_vec::Idx;

use super::Interface;
use crate::interpret::Instance;
use crate::lower::{Program, TimerId, TimerRole};
use crate::model::{
    Decl, HostId, LatchId, Machine, Message, NodeId, Rule, RuleId, Trigger, Type, Types, Value,
};
use crate::source::{FileId, Sources};
use crate::syntax::{self, token::TokenKind};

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
        let keys = self.rule_keys(machine);
        let mut files = vec![machine.decl.span.file];
        let rules = machine.rules.iter().map(|rule| self.rule(rule, &mut files));
        let rules = rules.collect();
        let paths = files.iter().map(|&file| &self.sources[file].path);

        let nodes = machine.nodes.iter().zip(&program.lane_of);
        let nodes = nodes.map(|(node, lane)| layout::Node {
            name: self.name(&node.decl),
            is_state: node.is_state(),
            parent: node.parent.map(Idx::index),
            initial: node.initial.map(Idx::index),
            lane: lane.map(Idx::index),
        });
        let lanes = program.lanes.iter();
        let lanes = lanes.map(|lane| lane.nodes.iter().copied().map(Idx::index).collect());
        let flags = program.flags.iter_enumerated();
        let flags = flags.flat_map(|(flag, rules)| rules.iter().map(move |rule| (flag, rule)));
        let flags = flags.map(|(flag, rule)| layout::Flag {
            key: (self.text)(&keys[rule]),
            owner: machine.rules[*rule].node.index(),
            bit: flag.index(),
        });
        let timers = program.timers.indices();
        Layout {
            name: self.name(&machine.decl),
            files: paths.map(|it| (self.text)(&it.to_string_lossy())).collect(),
            nodes: nodes.collect(),
            lanes: lanes.collect(),
            rules,
            memories: program.memories.iter().map(|it| it.node.index()).collect(),
            timers: timers.map(|id| self.timer(program, id, &keys)).collect(),
            cells: program.cells.len(),
            flags: flags.collect(),
            bits: program.flags.len(),
            latches: machine
                .latches
                .iter()
                .map(|it| self.name(&it.decl))
                .collect(),
            vars: machine
                .vars
                .iter()
                .map(|it| self.slot(&it.decl, it.ty))
                .collect(),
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
            clips: clips
                .map(|it| (self.name(&it.decl), it.is_looping))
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
        (self.text)(&squeezed(&self.types.hosts[id].rust))
    }

    fn name(&self, decl: &Decl) -> T {
        (self.text)(&decl.name)
    }

    fn messages(&self, messages: &[Message]) -> Table<layout::Message<T>> {
        let messages = messages.iter().map(|message| {
            let fields = message.fields.iter().map(|it| self.slot(&it.decl, it.ty));
            (self.name(&message.decl), fields.collect())
        });
        messages.collect()
    }

    fn rule(&self, rule: &Rule, files: &mut Vec<FileId>) -> layout::Rule<T> {
        let file = rule.head.file;
        if !files.contains(&file) {
            files.push(file);
        }
        let end = rule.target.as_ref().map_or(rule.head, |target| target.span);
        layout::Rule {
            node: rule.node.index(),
            text: (self.text)(&on_one_line(self.sources.text(rule.head.to(end)))),
            file: files.iter().take_while(|it| **it != file).count(),
            line: self.sources.position(rule.head).line,
        }
    }

    fn timer(
        &self,
        program: &Program,
        id: TimerId,
        keys: &HashMap<RuleId, String>,
    ) -> layout::Timer<T> {
        let (machine, timer) = (&*program.machine, &program.timers[id]);
        let latch = |id: LatchId| &machine.latches[id].decl.name;
        let (key, countdown) = match timer.role {
            TimerRole::Elapsed(node) => (format!("{}: elapsed", owner(machine, node)), None),
            TimerRole::Lasting(rule) => (keys[&rule].clone(), None),
            TimerRole::LatchOn(id) => (format!("latch {} on", latch(id)), None),
            TimerRole::LatchOff(id) => (format!("latch {} off", latch(id)), None),
            TimerRole::Wait(rule) => (keys[&rule].clone(), Some(usual_wait(program, rule))),
            TimerRole::Cooldown(id) => (
                format!("cooldown {}", machine.cooldowns[id].decl.name),
                Some(0),
            ),
        };
        let most = countdown.map_or(program.span(id), |_| timer.horizon);
        layout::Timer {
            key: (self.text)(&key),
            owner: timer.owner.index(),
            cell: timer.cell.index(),
            is_clock: countdown.is_none(),
            most,
            initial: countdown.map_or(most, |wait| wait.min(most)),
        }
    }

    /// Each timed rule's state and text, with a number after all but the first of equal ones.
    fn rule_keys(&self, machine: &Machine) -> HashMap<RuleId, String> {
        let rules = machine.nodes.iter().flat_map(|node| &node.rules);
        let timed = rules.filter(|id| match &machine.rules[**id].trigger {
            Trigger::When(phrase) => phrase.lasting.is_some(),
            trigger => matches!(trigger, Trigger::After(_) | Trigger::Every(_)),
        });
        let mut counts: HashMap<String, usize> = HashMap::new();
        let keys = timed.map(|&id| {
            let rule = &machine.rules[id];
            let text = squeezed(self.sources.text(rule.head.to(rule.span)));
            let key = format!("{}: {text}", owner(machine, rule.node));
            match counts
                .entry(key.clone())
                .and_modify(|it| *it += 1)
                .or_insert(1)
            {
                1 => (id, key),
                count => (id, format!("{key}#{count}")),
            }
        });
        keys.collect()
    }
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
    let (machine, rule) = (&*program.machine, &program.machine.rules[rule]);
    let (Trigger::After(wait) | Trigger::Every(wait)) = &rule.trigger else {
        unreachable!("only `after` and `every` wait");
    };
    let mut instance = Instance::new(program, 0);
    instance.cursors.raw[0] = program.lanes.raw[0].nodes.first().copied();
    for node in machine.lineage(rule.node) {
        if let Some(lane) = program.lane_of[node] {
            instance.cursors[lane] = instance.cursors[lane].max(Some(node));
        }
    }
    if let Some(&clock) = program.timer_of.get(&TimerRole::Elapsed(rule.node)) {
        instance.cells[program.timers[clock].cell] = program.span(clock);
    }
    let inputs = machine.inputs.iter();
    let inputs: Vec<_> = inputs
        .map(|it| it.default.unwrap_or(it.ty.zero()))
        .collect();
    let ends =
        wait.exprs().map(
            |end| match instance.evaluate(program, &program.expr(end), &inputs) {
                Value::Duration(time) => time,
                _ => unreachable!("a wait is a duration"),
            },
        );
    ends.reduce(Micros::midpoint).unwrap_or(0)
}

/// The machine's own name is left out, so that its base can be renamed or split.
fn owner(machine: &Machine, node: NodeId) -> &str {
    match node {
        NodeId::ROOT => "machine",
        _ => machine.name_of(node),
    }
}

/// Text without its comments, and with one space wherever there was any.
fn on_one_line(text: &str) -> String {
    let (mut line, mut end) = (String::new(), 0);
    for token in syntax::tokenize_text(text).list {
        if token.start > end {
            line.push(' ');
        }
        line.push_str(&text[token.range()]);
        end = token.end;
    }
    line
}

/// Text without what formatting can change: comments, `;`, closing commas and needless spaces.
fn squeezed(text: &str) -> String {
    let (mut squeezed, mut was_word) = (String::new(), false);
    for token in syntax::tokenize_text(text).list {
        if token.is(";") {
            continue;
        }
        let is_word = token.kind != TokenKind::Symbol;
        if was_word && is_word {
            squeezed.push(' ');
        } else if token.is_any(&["}", ")"]) && squeezed.ends_with(',') {
            squeezed.pop();
        }
        squeezed.push_str(token.text);
        was_word = is_word;
    }
    squeezed
}
