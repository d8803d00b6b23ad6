//! The call that defines `Crowd`.

use fsm_core::Timer;
use fsm_dsl_ir::program::{CellId, Stmt, TimerId};

use super::finish::targets;
use crate::footprint::{Footprint, Part};
use crate::literal::{InRust, list};
use crate::names::snake;
use crate::printer::Printer;
use crate::sensing::SenseOp;
use crate::tables::FastTick;
use crate::tables::shape::Shape;

/// A set of fields is a `u128`, and those beyond it are always stored.
const MOST_IN_A_SET: usize = u128::BITS as usize;

impl Printer<'_> {
    /// Prints the call, for the machine's own module.
    pub fn crowd(&self, out: &mut String, fast: &FastTick) {
        let storage = &self.storage;
        let cells = storage.cells.iter_enumerated();
        let lazy = Vec::from_iter(cells.filter(|it| self.is_lazy(it.0, fast)).map(|it| it.1));
        let lazy = self.set_of(lazy);
        let fields = storage.fields.iter().enumerate().map(|(position, field)| {
            let is_lazy = position < MOST_IN_A_SET && lazy >> position & 1 == 1;
            format!(
                "{}: {} {}",
                field.name,
                if is_lazy { "lazy" } else { "plain" },
                field.ty
            )
        });
        let inputs = self.module.interface.inputs.iter().map(|input| {
            let ty = self.machine.types.public_type(input.ty);
            format!("{}: {ty}", snake(&input.decl.name))
        });
        let dense = [&fast.sensing, &fast.meters].map(|ops| self.written_fields(ops));
        let dense = self.set_of(dense.iter().flatten().map(|it| &it.name).collect()) & !lazy;
        let shapes = fast
            .outcomes
            .shapes
            .iter()
            .map(|it| dense | self.set_of(self.assigned(it)));
        let written = [dense, lazy]
            .into_iter()
            .chain(shapes)
            .map(|it| format!("{it:#x}"));
        put!(
            out,
            "rt::crowd! {{ {} {} {{ {} }} Inputs {{ {} }} planes: {}, written: [{}] }}",
            if self.module.interface.asks() {
                "asking"
            } else {
                "acting"
            },
            self.module.type_name(),
            list(fields),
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

    fn set_of(&self, names: Vec<&String>) -> u128 {
        let fields = self.storage.fields.iter().take(MOST_IN_A_SET).enumerate();
        let named = fields.filter(|(_, field)| names.contains(&&field.name));
        named.fold(0, |bits, (position, _)| bits | 1 << position)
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
        names.extend(writes.0.into_iter().filter_map(|part| match part {
            Part::Place(place) => self.place_field(place),
            Part::Cell(cell) => Some(&storage.cells[cell]),
            Part::Chance => Some(&storage.chance),
            Part::Node(_) | Part::Function(_) => None,
        }));
        names
    }
}
