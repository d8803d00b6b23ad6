//! The code of the shapes and the routers.

use fsm_dsl_ir::model::{Type, Value};
use fsm_dsl_ir::program::{Expr, Place, Stmt};

use super::FIRST_SHAPE;
use super::sense::opening;
use crate::expr::Scope;
use crate::literal::{InRust, duration, list};
use crate::printer::Printer;
use crate::sensing;
use crate::tables::FastTick;
use crate::tables::moment::Extra;
use crate::tables::outcome::Outcome;
use crate::tables::shape::{Ending, Shape, Store, Target, sets_lateness};
use crate::tables::tree::Tree;

impl Printer<'_> {
    /// Prints `by_shape` and `finish`.
    pub(super) fn finish(&self, out: &mut String, fast: &FastTick) {
        let outcomes = &fast.outcomes;
        let first_router = FIRST_SHAPE + outcomes.shapes.len();
        put!(
            out,
            "#[inline(always)] fn by_shape(shape: u8, task: impl rt::fast::ShapeTask) {{ match shape {{"
        );
        for shape in FIRST_SHAPE..first_router + outcomes.routers.len() {
            put!(out, "{shape} => task.run::<{shape}>(),");
        }
        put!(
            out,
            "_ => {{}} }} }}
            #[inline(always)]
            fn finish<const SHAPE: u8>(&mut self, outcome: u8, tick_dt: u64, inputs: &Inputs) -> u8 {{
                {} match SHAPE {{",
            opening(fast)
        );
        self.shapes(out, fast, false);
        let scope = Scope {
            replace: Some(&|expr| self.term(expr)),
            ..sensing::scope("self")
        };
        for (shape, router) in (first_router..).zip(&outcomes.routers) {
            put!(out, "{shape} => return {{");
            let numbered = router.try_map(&|it| Some(Expr::int(outcomes.number(*it).into())));
            if let Some(router) = numbered.map(without_jumps) {
                self.tree(out, &router, &scope, &|out, it| {
                    put!(out, "{}", self.expr(it, &scope))
                });
            }
            out.push_str("} as u8,\n");
        }
        out.push_str("_ => {} } run_meters(self, tick_dt, inputs); outcome }\n");
    }

    /// Prints `impl Driven`, for all that speaks to the game.
    pub(super) fn driven(&self, out: &mut String, fast: &FastTick) {
        let (bound, act, of_enemy) = match self.module.interface.asks() {
            true => (
                "IndexedGame",
                "IndexedGame::act(game, ",
                "&mut rt::At(game, index)",
            ),
            false => (
                "FnMut(usize, Action)",
                "game(",
                "&mut move |action| game(index, action)",
            ),
        };
        put!(
            out,
            "impl<G: {bound} + ?Sized> rt::fast::Driven<G> for Machine {{
                #[inline(always)] fn act(game: &mut G, index: usize, action: Action) {{ {act}index, action); }}
                #[inline(always)] fn tick_for(&mut self, dt: Duration, inputs: &Inputs, game: &mut G, index: usize) {{
                    Self::tick(self, dt, inputs, {of_enemy});
                }}
                #[inline(always)] fn take_turn<const SHAPE: u8>(
                    &mut self, outcome: u8, tick_dt: u64, inputs: &Inputs, game: &mut G, index: usize,
                ) {{ {} let given = {of_enemy}; let mut step = Step::new(self, inputs, tick_dt, given); match SHAPE {{",
            opening(fast)
        );
        self.shapes(out, fast, true);
        out.push_str("_ => {} } run_meters(step.machine, tick_dt, inputs); } }\n");
    }

    /// Prints an arm for each shape that is taken in turn, or for each that is not.
    fn shapes(&self, out: &mut String, fast: &FastTick, in_turn: bool) {
        let shapes = fast.outcomes.shapes.iter().enumerate();
        for (at, shape) in shapes.filter(|it| it.1.endings[0].is_in_turn() == in_turn) {
            let first = fast.outcomes.number(Outcome::Ending(at, 0));
            put!(
                out,
                "{} => {{ let at = usize::from(outcome) - {first};",
                FIRST_SHAPE + at
            );
            self.shape(out, shape, if in_turn { "step.machine" } else { "self" });
            out.push_str("}\n");
        }
    }

    fn shape(&self, out: &mut String, shape: &Shape, machine: &'static str) {
        let (Ending { code, asking, .. }, types) = (&shape.endings[0], &self.machine.types);
        let all = Vec::from_iter(shape.endings.iter().map(|it| constants(&it.code)));
        let varying = |expr: &Expr| {
            let position = all[0].iter().position(|it| std::ptr::eq(it.0, expr))?;
            let values = Vec::from_iter(all.iter().map(|its| its[position].1));
            (values.iter().any(|it| *it != values[0]))
                .then(|| of_ending(values.iter().map(|it| types.rust_value(*it))))
        };
        let scope = Scope {
            step: Some("step."),
            replace: Some(&|expr| self.term(expr).or_else(|| varying(expr))),
            ..sensing::scope(machine)
        };
        self.code(out, code, &scope);
        if let Some(asking) = asking {
            self.tree(out, asking, &scope, &|out, code| {
                self.code(out, code, &scope)
            });
        }
        for target in targets(shape) {
            let stores = Vec::from_iter(shape.endings.iter().map(|it| it.stores.get(&target)));
            let Some(&spare) = stores.iter().flatten().next() else {
                continue;
            };
            let values = stores.iter().map(|store| match *store.unwrap_or(spare) {
                Store::Cursor(region, node) => self.storage.cursor_at(region, node),
                Store::Cell(wait) => duration(wait),
                Store::Flag(value) => value.to_string(),
            });
            let mut value = of_ending(values);
            if let Target::Cell(cell) = target {
                let late = if sets_lateness(code) {
                    ".after(late)"
                } else {
                    ""
                };
                value = format!("{}::armed({value}){late}", self.storage.cell_type(cell));
            }
            let is_stored = of_ending(stores.iter().map(|it| it.is_some().to_string()));
            let field = self.field(target);
            put!(
                out,
                "rt::fast::set_if({is_stored}, &mut {machine}.{field}, {value});"
            );
        }
    }

    fn tree<L>(
        &self,
        out: &mut String,
        tree: &Tree<L>,
        scope: &Scope,
        leaf: &dyn Fn(&mut String, &L),
    ) {
        let (code, fork, arms) = match tree {
            Tree::Leaf(it) => return leaf(out, it),
            Tree::Fork(code, fork, arms) => (code, fork, arms),
        };
        self.code(out, code, scope);
        let is_pick = matches!(fork, Stmt::Pick(..));
        match fork {
            Stmt::Pick(weights, _) => put!(out, "match {} {{", self.draw(weights, scope)),
            _ => put!(out, "match {} {{", self.expr(fork.exprs()[0], scope)),
        }
        for (position, arm) in arms.iter().enumerate() {
            match (position + 1 == arms.len(), is_pick) {
                (true, _) => put!(out, "_ => {{"),
                (false, true) => put!(out, "Some({position}) => {{"),
                (false, false) => put!(out, "true => {{"),
            }
            self.tree(out, arm, scope, leaf);
            out.push_str("}\n");
        }
        out.push_str("}\n");
    }

    fn code(&self, out: &mut String, code: &[Stmt], scope: &Scope) {
        for stmt in code {
            match stmt {
                Stmt::Set(place @ Place::Temp(temp), value) => {
                    let name = self.expr(&Expr::Get(*place), scope);
                    let ty = match Extra::of(*temp) {
                        Some(_) => "u64".to_owned(),
                        None => self.machine.types.rust_type(self.program.temps[*temp].ty),
                    };
                    put!(out, "let {name}: {ty} = {};", self.expr(value, scope));
                }
                // In a block, since the designer's name for it could hide one of ours.
                Stmt::Draw(_, temp) | Stmt::Ask(.., temp) => {
                    put!(out, "let {} = {{", sensing::local(*temp));
                    self.block(out, std::slice::from_ref(stmt), scope);
                    put!(out, "{} }};", self.temps[*temp]);
                }
                _ => self.block(out, std::slice::from_ref(stmt), scope),
            }
        }
    }

    pub(super) fn field(&self, target: Target) -> &String {
        match target {
            Target::Cursor(region) => &self.storage.cursors[region].field,
            Target::Cell(cell) => &self.storage.cells[cell],
            Target::Flag(flag) => &self.storage.flags[flag],
        }
    }
}

/// All that any of a shape's endings stores to.
pub(super) fn targets(shape: &Shape) -> Vec<Target> {
    let all = shape
        .endings
        .iter()
        .flat_map(|it| it.stores.iter().map(|store| store.0));
    all.collect::<fsm_dsl_ir::sorted::Set<_>>()
        .iter()
        .copied()
        .collect()
}

fn constants(code: &[Stmt]) -> Vec<(&Expr, Value)> {
    let mut found = Vec::new();
    for expr in code.iter().flat_map(Stmt::exprs) {
        expr.walk(&mut |expr| found.extend(crate::fold::constant(expr).map(|it| (expr, it))));
    }
    found
}

/// The one of these values, one for each ending, that the outcome asks for.
fn of_ending(values: impl Iterator<Item = String>) -> String {
    let mut values = Vec::from_iter(values);
    if values.iter().all(|it| *it == values[0]) {
        return values.swap_remove(0);
    }
    format!("(const {{ &[{}] }})[at]", list(values))
}

/// Makes each test whose arms do nothing a choice of values, which cannot be mispredicted.
fn without_jumps(router: Tree<Expr>) -> Tree<Expr> {
    let Tree::Fork(code, fork, arms) = router else {
        return router;
    };
    let arms = Vec::from_iter(arms.into_iter().map(without_jumps));
    match (&code[..], &fork, &arms[..]) {
        ([], Stmt::If(condition, ..), [Tree::Leaf(then), Tree::Leaf(otherwise)]) => {
            let parts = [condition, then, otherwise].map(Expr::clone);
            Tree::Leaf(Expr::If(Type::Int, Box::new(parts)))
        }
        _ => Tree::Fork(code, fork, arms),
    }
}
