//! The call that defines `Crowd`.

use crate::literal::InRust;
use crate::literal::{list, unsigned};
use crate::names::snake;
use crate::printer::Printer;
use crate::tables::FastTick;
use fsm_dsl_ir::program::{Stmt, TimerId, Wait, walk_block};

impl Printer<'_> {
    /// Prints the call, for the machine's own module.
    pub fn crowd(&self, out: &mut String, fast: Option<&FastTick>) {
        let fields = self.storage.fields.iter();
        let fields = list(fields.map(|field| format!("{}: {}", field.name, field.ty)));
        let inputs = self.module.interface.inputs.iter().map(|input| {
            let ty = self.machine.types.public_type(input.ty);
            format!("{}: {ty}", snake(&input.decl.name))
        });
        let sensed = fast.map(|fast| {
            let fields = self.written_fields(&fast.sensing).into_iter();
            let fields = fields.map(|field| format!("{}: {}", field.name, field.ty));
            format!("Sensed {{ {} }} [{}]", list(fields), self.written(fast))
        });
        put!(
            out,
            "rt::crowd! {{ {} {} {{ {fields} }} Inputs {{ {} }} {} }}",
            if self.module.interface.asks() {
                "asking"
            } else {
                "acting"
            },
            self.module.type_name(),
            list(inputs),
            sensed.unwrap_or_default(),
        );
    }

    /// `Sensing::WRITTEN`.
    fn written(&self, fast: &FastTick) -> String {
        let storage = &self.storage;
        let bits = |names: Vec<&String>| {
            let fields = storage.fields.iter().take(64).enumerate();
            let written = fields.filter(|(_, field)| names.contains(&&field.name));
            written.fold(0_u64, |bits, (position, _)| bits | 1 << position)
        };
        let sensed = self.written_fields(&fast.sensing).into_iter();
        let sensed = bits(sensed.map(|field| &field.name).collect());
        let shapes = fast.shapes.iter().map(|shape| {
            let stores = shape.endings[0].stores.iter();
            let mut names: Vec<_> = stores.map(|store| self.stored_field(*store)).collect();
            walk_block(&shape.code, &mut |stmt| self.assigned(stmt, &mut names));
            bits(names) | if shape.rewinds { sensed } else { 0 }
        });
        let all = [sensed].into_iter().chain(shapes);
        list(all.map(unsigned).chain(["!0".to_owned()]))
    }

    /// Adds the fields that a statement of a shape itself may assign.
    fn assigned<'a>(&'a self, stmt: &Stmt, names: &mut Vec<&'a String>) {
        let storage = &self.storage;
        let cell = |timer: TimerId| &storage.cells[self.program.timers[timer].cell];
        match *stmt {
            Stmt::SetCursor(region, _) => names.push(&storage.cursors[region].field),
            Stmt::Remember(memory) => names.push(&storage.memories[memory]),
            Stmt::Set(place, _) => names.extend(self.place_field(place)),
            Stmt::AdvanceTimers => names.extend(&storage.cells),
            Stmt::Restart(timer) | Stmt::Arm(timer, Wait::Exactly(_)) => names.push(cell(timer)),
            Stmt::Arm(timer, Wait::Between(..)) => names.extend([cell(timer), &storage.chance]),
            Stmt::Clear(cell) | Stmt::Advance(cell) => names.push(&storage.cells[cell]),
            Stmt::Pick(..) | Stmt::Draw(..) => names.push(&storage.chance),
            Stmt::Run(_) | Stmt::OfferSent | Stmt::OfferRaised(_) => {
                names.extend(storage.fields.iter().map(|field| &field.name));
            }
            Stmt::If(..)
            | Stmt::Match(..)
            | Stmt::EachMoment(..)
            | Stmt::Turn(..)
            | Stmt::Plan(_)
            | Stmt::MatchRoute(_)
            | Stmt::Return
            | Stmt::SetRoute(_)
            | Stmt::Ask(..)
            | Stmt::Call(..)
            | Stmt::Play(_)
            | Stmt::Raise(..)
            | Stmt::RaiseDone(_)
            | Stmt::Note(_) => {}
        }
    }
}
