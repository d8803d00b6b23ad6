//! The fields of a machine's struct.

use crate::literal::InRust;
use std::ops::Range;

use fsm_core::Timer;
use index_vec::{Idx, IndexVec, index_vec};

use super::lints::{self, Lints};
use super::literal::{duration, list, unsigned};
use super::names::{Namespace, camel, constant, snake};
use super::ordinal::Ordinal;
use fsm_dsl_ir::interpret::Instance;
use fsm_dsl_ir::model::{LatchId, NodeId, Type, Var, VarId};
use fsm_dsl_ir::program::{CellId, FlagId, MemoryId, Program, RegionId, TimerId, TimerRole};

/// What a machine stores, and the name of each part.
pub(super) struct Storage<'a> {
    program: &'a Program,
    /// All the fields.
    pub fields: Vec<Field>,
    pub cursors: IndexVec<RegionId, Cursor>,
    pub memories: IndexVec<MemoryId, String>,
    pub cells: IndexVec<CellId, String>,
    /// The constant that each clock starts at; `None` for a countdown.
    clocks: IndexVec<TimerId, Option<String>>,
    pub flags: IndexVec<FlagId, String>,
    pub vars: IndexVec<VarId, String>,
    pub latches: IndexVec<LatchId, String>,
    /// Empty if it uses none.
    pub chance: String,
}

/// One field.
pub(super) struct Field {
    pub name: String,
    /// Its type, as any module inside the machine's can write it.
    pub ty: String,
    /// Its value in a new machine. That of chance reads `seed`.
    pub initial: String,
}

/// A region's cursor.
pub(super) struct Cursor {
    pub field: String,
    /// `Inactive`, and then the region's nodes.
    pub ty: Ordinal,
}

impl<'a> Storage<'a> {
    pub fn new(program: &'a Program) -> Self {
        let machine = &*program.machine;
        let latches: IndexVec<_, _> = (machine.latches.iter())
            .map(|latch| snake(&latch.decl.name))
            .collect();
        let has_getter = |var: &&Var| var.owner == NodeId::ROOT && !var.is_hidden;
        let public = machine
            .vars
            .iter()
            .filter(has_getter)
            .map(|it| snake(&it.decl.name));
        let mut names = Namespace::with(public.chain(latches.iter().cloned()));
        let mut claim = |words: &str| names.claim(snake(words));
        let vars = machine
            .vars
            .iter()
            .map(|var| {
                if has_getter(&var) {
                    snake(&var.decl.name)
                } else {
                    claim(&var.decl.name)
                }
            })
            .collect();

        let mut types = Namespace::default();
        let cursors = program.regions.iter().map(|region| {
            let holder = match region.nodes[0] {
                NodeId::ROOT => "",
                region => machine.name_of(region),
            };
            let nodes = region
                .nodes
                .iter()
                .map(|node| camel(machine.name_of(*node)));
            let words = format!("{holder} cursor");
            let ty = types.claim(camel(&snake(&words)));
            Cursor {
                field: claim(&words),
                ty: Ordinal::new(ty, ["Inactive".to_owned()].into_iter().chain(nodes)),
            }
        });
        let mut storage = Self {
            program,
            fields: Vec::new(),
            cursors: cursors.collect(),
            memories: (program.memories.iter())
                .map(|memory| claim(&format!("last in {}", machine.name_of(memory.node))))
                .collect(),
            cells: cell_words(program).iter().map(|it| claim(it)).collect(),
            clocks: clock_names(program),
            flags: (program.flags.iter_enumerated())
                .map(|(flag, rules)| match rules[..] {
                    _ if flag == FlagId::STOPPED => claim("is stopped"),
                    [rule] => claim(&format!(
                        "{} after has fired",
                        machine.name_of(machine.rules[rule].node)
                    )),
                    _ => claim("after has fired"),
                })
                .collect(),
            vars,
            latches,
            chance: String::new(),
        };
        if program.uses_chance {
            storage.chance = claim("chance");
        }
        storage.fields = storage.list_fields();
        storage
    }

    fn list_fields(&self) -> Vec<Field> {
        let (program, machine) = (self.program, &*self.program.machine);
        let mut fields = Vec::new();
        let mut add = |name: &str, ty: String, initial: String| {
            let name = name.to_owned();
            fields.push(Field { name, ty, initial });
        };
        let cursor_type =
            |region: RegionId| format!("super::logic::{}", self.cursors[region].ty.name);

        for (region, cursor) in self.cursors.iter_enumerated() {
            add(
                &cursor.field,
                cursor_type(region),
                self.cursor_at(region, None),
            );
        }
        for (name, memory) in self.memories.iter().zip(&program.memories) {
            let initial = self.cursor_at(memory.region, Some(memory.initial));
            add(name, cursor_type(memory.region), initial);
        }
        for (cell, name) in self.cells.iter_enumerated() {
            let ty = self.cell_type(cell);
            add(name, format!("super::{ty}"), format!("{ty}::ZERO"));
        }
        for name in self.flags.iter().chain(&self.latches) {
            add(name, "bool".to_owned(), "false".to_owned());
        }
        for (name, var) in self.vars.iter().zip(&machine.vars) {
            let types = &machine.types;
            add(name, types.rust_type(var.ty), types.rust_value(var.initial));
        }
        if program.uses_chance {
            let initial = "rt::Chance::seeded(seed)".to_owned();
            add(&self.chance, "super::rt::Chance".to_owned(), initial);
        }
        fields
    }

    /// The value of each of the fields in an instance.
    pub fn values(&self, instance: &Instance) -> Vec<String> {
        let program = self.program;
        let cursors = instance
            .cursors
            .iter_enumerated()
            .map(|(region, &node)| self.cursor_at(region, node));
        let memories = program.memories.iter().zip(&instance.memories);
        let cells = instance
            .cells
            .iter_enumerated()
            .map(|(cell, &left)| match left {
                0 => format!("{}::ZERO", self.cell_type(cell)),
                _ => format!("{}::armed({})", self.cell_type(cell), unsigned(left)),
            });
        let chance = format!(
            "rt::Chance::from_state({})",
            unsigned(instance.chance.state())
        );
        cursors
            .chain(memories.map(|(memory, &node)| self.cursor_at(memory.region, Some(node))))
            .chain(cells)
            .chain(
                instance
                    .flags
                    .iter()
                    .chain(&instance.latches)
                    .map(bool::to_string),
            )
            .chain(
                instance
                    .vars
                    .iter()
                    .map(|&it| program.machine.types.rust_value(it)),
            )
            .chain(program.uses_chance.then_some(chance))
            .collect()
    }

    /// The struct, after its attributes.
    pub fn definition(&self, name: &str) -> String {
        let kinds = Vec::from_iter(self.fields.iter().map(|it| (&*it.name, it.ty == "bool")));
        let mut text = format!("{} pub struct {name} {{", Lints::of_struct(name, &kinds));
        for field in &self.fields {
            put!(text, "pub(super) {}: {},", field.name, field.ty);
        }
        text + "}"
    }

    /// Whether the machine may fit in a register.
    pub fn is_small(&self) -> bool {
        let bytes = self.cursors.len() + self.flags.len() + self.latches.len();
        let vars = self.program.machine.vars.iter().map(|var| var.ty);
        let cells = self.cells.iter().map(|_| Type::Int);
        lints::is_small(
            std::iter::repeat_n(Type::Bool, bytes)
                .chain(cells)
                .chain(vars),
        )
    }

    /// The constant that a clock starts at.
    pub fn clock(&self, timer: TimerId) -> &str {
        self.clocks[timer]
            .as_deref()
            .expect("only a clock is restarted or has time elapsed")
    }

    /// Prints those constants.
    pub fn define_clocks(&self, out: &mut String) {
        for (id, name) in self.clocks.iter_enumerated() {
            let Some(name) = name else { continue };
            let (ty, span) = (
                self.cell_type(self.program.timers[id].cell),
                self.program.span(id),
            );
            let start = match span {
                Timer::SPAN.. => "RESTARTED".to_owned(),
                _ => format!("clock({})", duration(span - Timer::MARK)),
            };
            put!(out, "pub(super) const {name}: {ty} = {ty}::{start};");
        }
    }

    /// Whether a new machine can be made in a `const`.
    pub fn is_const(&self) -> bool {
        let mut vars = self.program.machine.vars.iter();
        !vars.any(|var| matches!(var.ty, Type::Host(_)))
    }

    pub fn cell_type(&self, cell: CellId) -> &'static str {
        if self.program.cells[cell].is_wide {
            "rt::WideTimer"
        } else {
            "rt::Timer"
        }
    }

    /// The variant of a region's cursor for a node.
    pub fn cursor_at(&self, region: RegionId, node: Option<NodeId>) -> String {
        let nodes = &self.program.regions[region].nodes;
        let position = node.map_or(0, |node| 1 + nodes.partition_point(|it| *it < node));
        self.cursors[region].ty.at(position)
    }

    /// The cursor that says whether a node is active, and the variants for which it is.
    pub fn run(&self, node: NodeId) -> (RegionId, Range<usize>) {
        let Some(region) = self.program.region_of[node] else {
            let first = RegionId::from_usize(0);
            return (first, 1..self.cursors[first].ty.variants.len());
        };
        let nodes = &self.program.regions[region].nodes;
        let last = self.program.machine.nodes[node].last;
        let start = nodes.partition_point(|it| *it < node);
        (
            region,
            1 + start..1 + nodes.partition_point(|it| *it <= last),
        )
    }

    /// Prints the enum of each cursor.
    pub fn define_cursors(&self, out: &mut String) {
        let machine = &*self.program.machine;
        for (cursor, region) in self.cursors.iter().zip(&self.program.regions) {
            let paths = region.nodes.iter().map(|node| {
                let states = machine.lineage(*node);
                let mut names: Vec<_> = (states.take_while(|it| machine.nodes[*it].is_state()))
                    .filter(|it| machine.nodes[*it].is_shown())
                    .map(|state| format!("\"{}\"", machine.name_of(state)))
                    .collect();
                names.reverse();
                format!("&[{}]", list(names))
            });
            let path = format!(
                "/// The names of the states that are active, from the outside in.
                fn path(self) -> &'static [&'static str] {{
                    static PATHS: [&[&str]; {}] = [&[], {}];
                    PATHS[self as usize]
                }}",
                cursor.ty.variants.len(),
                list(paths)
            );
            let holder = machine.name_of(region.nodes[0]);
            put!(out, "/// The innermost active state of `{holder}`.");
            cursor.ty.define(out, &path);
        }
    }
}

/// Words for what a timer measures.
fn timer_words(program: &Program, timer: TimerId) -> String {
    let machine = &*program.machine;
    let owner = machine.name_of(program.timers[timer].owner);
    match program.timers[timer].role {
        TimerRole::Elapsed(_) => format!("{owner} clock"),
        TimerRole::After(_) => format!("{owner} after clock"),
        TimerRole::Lasting(_) => format!("{owner} when clock"),
        TimerRole::LatchOn(id) => format!("{} on clock", machine.latches[id].decl.name),
        TimerRole::LatchOff(id) => format!("{} off clock", machine.latches[id].decl.name),
        TimerRole::Wait(_) => format!("{owner} countdown"),
        TimerRole::Cooldown(id) => format!("{} cooldown", machine.cooldowns[id].decl.name),
    }
}

/// A cell is named for its timer, unless it has several.
fn cell_words(program: &Program) -> IndexVec<CellId, String> {
    let mut words: IndexVec<CellId, _> = index_vec![String::new(); program.cells.len()];
    for (id, timer) in program.timers.iter_enumerated() {
        words[timer.cell] = match &*words[timer.cell] {
            "" => timer_words(program, id),
            _ => "timer".to_owned(),
        };
    }
    words
}

fn clock_names(program: &Program) -> IndexVec<TimerId, Option<String>> {
    let mut names = Namespace::default();
    let clocks = program.timers.iter_enumerated().map(|(id, timer)| {
        let wish = || constant(&timer_words(program, id));
        (!timer.role.is_countdown()).then(|| names.claim(wish()))
    });
    clocks.collect()
}
