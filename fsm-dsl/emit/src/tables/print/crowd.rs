//! The call that defines `Crowd`.

use fsm_core::Timer;
use fsm_dsl_ir::program::{CellId, FlagId, Place, Stmt, TimerId};

use super::finish::targets;
use crate::footprint::{Footprint, Part};
use crate::literal::{InRust, list};
use crate::names::snake;
use crate::printer::Printer;
use crate::sensing::SenseOp;
use crate::storage::Field;
use crate::tables::FastTick;
use crate::tables::moment::Extra;
use crate::tables::shape::Shape;

/// A set of fields is a `u128`, and those beyond it are always stored.
const MOST_IN_A_SET: usize = u128::BITS as usize;

impl Printer<'_> {
    /// Prints the call, for the machine's own module.
    pub fn crowd(&self, out: &mut String, fast: &FastTick) {
        let storage = &self.storage;
        let dense = [&fast.sensing, &fast.meters].map(|ops| self.written_fields(ops));
        let cells = storage.cells.iter_enumerated();
        let lazy = Vec::from_iter(cells.filter(|it| self.is_lazy(it.0, fast)).map(|it| it.1));
        let dense = dense.iter().flatten().map(|it| &it.name);
        let dense = Vec::from_iter(dense.filter(|it| !lazy.contains(it)));
        let read = self.read_by_every_tick(fast);
        let is_hot = |it: &&Field| read.contains(&&it.name) || dense.contains(&&it.name);
        let (hot, cold): (Vec<_>, Vec<_>) = storage.fields.iter().partition(is_hot);
        let set_of = |names: &[&String]| {
            let fields = hot.iter().chain(&cold).take(MOST_IN_A_SET).enumerate();
            let named = fields.filter(|(_, field)| names.contains(&&field.name));
            named.fold(0_u128, |bits, (position, _)| bits | 1 << position)
        };
        let declared = |fields: &[&Field]| {
            list(fields.iter().map(|Field { name, ty, .. }| {
                let is_lazy = lazy.contains(&name) && set_of(&[name]) != 0;
                format!("{name}: {} {ty}", if is_lazy { "lazy" } else { "plain" })
            }))
        };
        let inputs = self.module.interface.inputs.iter().map(|input| {
            let ty = self.machine.types.public_type(input.ty);
            format!("{}: {ty}", snake(&input.decl.name))
        });
        let shapes = fast.outcomes.shapes.iter();
        let shapes = shapes.map(|it| set_of(&dense) | set_of(&self.assigned(it)));
        let written = [set_of(&dense), set_of(&lazy)].into_iter().chain(shapes);
        let written = written.map(|it| format!("{it:#x}"));
        put!(
            out,
            "rt::crowd! {{ {} {} hot {{ {} }} cold {{ {} }} Inputs {{ {} }} planes: {}, written: [{}] }}",
            if self.module.interface.asks() {
                "asking"
            } else {
                "acting"
            },
            self.module.type_name(),
            declared(&hot),
            declared(&cold),
            list(inputs),
            fast.rows.len() + fast.atoms.len().div_ceil(8),
            list(written),
        );
    }

    /// Whether a crowd can leave a cell as it is while time passes, and note that time elsewhere.
    fn is_lazy(&self, cell: CellId, fast: &FastTick) -> bool {
        let program = self.program;
        let is_here = |timer: TimerId| program.timers[timer].cell == cell;
        let is_restarted = |op: &SenseOp| matches!(*op, SenseOp::RestartIf(it, _) if is_here(it));
        let mut timers = program.timers.iter().filter(|it| it.cell == cell);
        !fast.sensing.iter().any(is_restarted) && timers.all(|it| it.horizon < Timer::MOST_OWED)
    }

    /// The fields that the passes over all enemies look at.
    fn read_by_every_tick(&self, fast: &FastTick) -> Vec<&String> {
        let ops = fast.sensing.iter().chain(&fast.meters);
        let sensed = ops.filter_map(|op| match op {
            SenseOp::Set(_, value) | SenseOp::RestartIf(_, value) => Some(value),
            SenseOp::Advance | SenseOp::AskIf(..) => None,
        });
        let mut reads = Footprint::default();
        for expr in sensed
            .chain(&fast.atoms)
            .chain(fast.exceptions.iter().flatten())
        {
            reads.add_reads(self.program, expr);
        }
        let mut names = Vec::from_iter(self.storage.cursors.iter().map(|it| &it.field));
        names.push(&self.storage.flags[FlagId::STOPPED]);
        names.extend(self.fields_of(reads));
        names
    }

    fn assigned(&self, shape: &Shape) -> Vec<&String> {
        let (storage, mut writes) = (&self.storage, Footprint::default());
        let mut names = Vec::from_iter(targets(shape).into_iter().map(|it| self.field(it)));
        for stmt in shape.endings[0].statements() {
            writes.add_writes(self.program, stmt);
            match *stmt {
                Stmt::SetCursor(region, _) => names.push(&storage.cursors[region].field),
                Stmt::Remember(memory) => names.push(&storage.memories[memory]),
                _ => {}
            }
        }
        names.extend(self.fields_of(writes));
        names
    }

    fn fields_of(&self, footprint: Footprint) -> impl Iterator<Item = &String> {
        let storage = &self.storage;
        footprint.0.into_iter().filter_map(|part| match part {
            Part::Place(Place::Temp(temp)) => match Extra::of(temp)? {
                Extra::Before(cell) => Some(&storage.cells[cell]),
                Extra::DueIn | Extra::Late => None,
            },
            Part::Place(place) => self.place_field(place),
            Part::Cell(cell) => Some(&storage.cells[cell]),
            Part::Chance => Some(&storage.chance),
            Part::Node(_) | Part::Function(_) => None,
        })
    }
}
