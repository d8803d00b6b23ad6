//! `FastTick::by_shape` and `finish`, and the actions that they give.

use crate::expr::Scope;
use crate::literal::{duration, list, unsigned};
use crate::printer::Printer;
use crate::tables::{Ending, FastTick, Shape, Store};
use fsm_dsl_ir::program::{Stmt, walk_block};

const SCOPE: Scope<'static> = Scope {
    step: Some("step."),
    ..Scope::between_steps("step.machine", "step.inputs")
};

/// Whether a shape's only actions are the constant ones of its endings.
fn has_constant_actions(shape: &Shape) -> bool {
    let mut is_silent = true;
    walk_block(&shape.code, &mut |stmt| {
        is_silent &= !matches!(
            stmt,
            Stmt::Call(..) | Stmt::Play(_) | Stmt::Run(_) | Stmt::OfferSent | Stmt::OfferRaised(_)
        );
    });
    is_silent
}

impl Printer<'_> {
    /// Prints `IN_TURN` and `ACTIONS`.
    pub(super) fn constant_actions(&self, out: &mut String, fast: &FastTick) {
        let mut in_turn = 1_u64 << (fast.shapes.len() + 1);
        let mut rows = String::new();
        for (number, shape) in (1..).zip(&fast.shapes) {
            let is_constant = has_constant_actions(shape);
            in_turn |= u64::from(!is_constant) << number;
            for ending in &shape.endings {
                let actions = ending.actions.iter().filter(|_| is_constant);
                put!(
                    rows,
                    "&[{}],",
                    list(actions.map(|it| self.action(it, &SCOPE)))
                );
            }
        }
        put!(
            out,
            "const IN_TURN: u64 = {};
            const ACTIONS: &'static [&'static [Action]] = &[&[], {rows} &[]];",
            unsigned(in_turn)
        );
    }

    pub(super) fn finish(&self, out: &mut String, fast: &FastTick) {
        let (mut choices, mut arms) = (String::new(), String::new());
        let mut first = 1;
        for (number, shape) in (1..).zip(&fast.shapes) {
            match shape.endings.len() {
                1 => put!(choices, "{first}"),
                count => put!(choices, "{first}..={}", first + count - 1),
            }
            put!(choices, "=> task.run::<{number}>(),");
            put!(arms, "{number} => {{");
            self.block(&mut arms, &shape.code, &SCOPE);
            self.endings(&mut arms, shape, first);
            let moved = if shape.moves { "true" } else { "step.moved" };
            put!(arms, "{moved} }}");
            first += shape.endings.len();
        }
        let ordinary = fast.shapes.len() + 1;
        put!(
            out,
            "#[inline(always)] fn by_shape(outcome: u8, task: impl rt::fast::ShapeTask) -> bool {{
                match outcome {{ {choices} _ => task.run::<{ordinary}>(), }}
            }}
            #[inline(always)]
            fn finish<const SHAPE: u8>(
                &mut self, outcome: u8, tick_dt: u64, inputs: &Inputs, act: impl FnMut(Action),
            ) -> bool {{
                let mut step = Step::new(self, inputs, tick_dt, act);
                match SHAPE {{ {arms} _ => rt::fast::fall_back(step.machine, tick_dt, inputs, step.act), }}
            }}"
        );
    }

    /// Prints the stores and actions. A constant in which the endings differ is looked up.
    fn endings(&self, out: &mut String, shape: &Shape, first: usize) {
        let endings: Vec<_> = shape.endings.iter().map(|it| self.constants(it)).collect();
        let value = |position: usize| {
            let values = endings.iter().map(|constants| &constants[position]);
            let lone = &endings[0][position];
            if values.clone().all(|value| value == lone) {
                return lone.clone();
            }
            let values = list(values.cloned());
            format!("(const {{ &[{values}] }})[usize::from(outcome) - {first}]")
        };
        let Ending { stores, actions } = &shape.endings[0];
        for (position, store) in stores.iter().enumerate() {
            let field = self.stored_field(*store);
            put!(out, "step.machine.{field} = {};", value(position));
        }
        for position in stores.len()..stores.len() + actions.len() {
            put!(out, "(step.act)({});", value(position));
        }
    }

    pub(super) fn stored_field(&self, store: Store) -> &String {
        match store {
            Store::Cursor(region, _) => &self.storage.cursors[region].field,
            Store::Cell(cell, _) => &self.storage.cells[cell],
            Store::Flag(flag, _) => &self.storage.flags[flag],
        }
    }

    fn constants(&self, ending: &Ending) -> Vec<String> {
        let stored = ending.stores.iter().map(|store| match *store {
            Store::Cursor(region, node) => self.storage.cursor_at(region, node),
            Store::Cell(cell, wait) => format!(
                "{}::armed({})",
                self.storage.cell_type(cell),
                duration(wait)
            ),
            Store::Flag(_, value) => value.to_string(),
        });
        stored
            .chain(
                ending
                    .actions
                    .iter()
                    .map(|action| self.action(action, &SCOPE)),
            )
            .collect()
    }
}
