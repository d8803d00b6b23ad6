//! Lowers the user's expressions and blocks.

use index_vec::{Idx, IndexVec, index_vec};

use super::builder::{Builder, Shared, branch};
use fsm_dsl_ir::model::{self, ExprKind, NodeId, ParamId, StmtKind, Type};
use fsm_dsl_ir::program::{
    Block, Expr, Function, FunctionId, FunctionRole, Place, Stmt, TempRole, TimerRole, Wait,
};

impl Builder<'_> {
    /// Defines all that [`Program::expr`] refers to.
    pub fn define_functions(&mut self) {
        let machine = self.machine;
        let mut reads_dt = false;
        machine.walk_exprs(&mut |expr| {
            expr.walk(&mut |expr| reads_dt |= matches!(expr.kind, ExprKind::Dt))
        });
        if reads_dt {
            self.temp(TempRole::Dt);
        }
        let mut locals = Vec::new();
        machine.walk_stmts(&mut |stmt| {
            if let StmtKind::Bind(local, _) = stmt.kind {
                locals.push(local);
            }
        });
        fsm_dsl_ir::sort::sort(&mut locals);
        for local in locals {
            let temp = self.temp(TempRole::Local(local));
            self.program.locals.insert(local, temp);
        }
        let cooldowns = machine.cooldowns.indices();
        self.program.cooldowns = cooldowns
            .map(|id| self.program.timer_of[&TimerRole::Cooldown(id)])
            .collect();
        self.define_done();

        // Params and `let`s may name later `let`s, so those get their places first.
        let first = self.program.functions.len() + machine.params.len();
        self.program.lets = (first..first + machine.lets.len())
            .map(FunctionId::from_usize)
            .collect();
        self.define_params();
        for (id, named) in machine.lets.iter_enumerated() {
            let body = self.program.expr(&named.value);
            self.function(FunctionRole::Let(id), named.value.ty, body);
        }
    }

    fn define_params(&mut self) {
        let machine = self.machine;
        let mut settings: IndexVec<ParamId, Vec<(NodeId, Expr)>> =
            index_vec![Vec::new(); machine.params.len()];
        // Backwards, so that a state comes before those around it.
        for (id, node) in machine.nodes.iter_enumerated().rev() {
            node.settings.iter().for_each(|setting| {
                settings[setting.param].push((id, self.program.expr(&setting.value)))
            });
        }
        for (id, mut arms) in settings.into_iter_enumerated() {
            let param = &machine.params[id];
            let base = arms
                .pop_if(|(node, _)| *node == NodeId::ROOT)
                .map_or(Expr::Const(param.value), |(_, value)| value);
            let body = if arms.is_empty() {
                base
            } else {
                let (nodes, mut values): (_, Vec<_>) = arms.into_iter().unzip();
                values.push(base);
                Expr::ByState(nodes, values)
            };
            let function = self.function(FunctionRole::Param(id), param.ty, body);
            self.program.params.push(function);
        }
    }

    fn define_done(&mut self) {
        let nodes = &self.machine.nodes;
        self.program.done = index_vec![Expr::FALSE; nodes.len()];
        for (id, node) in nodes.iter_enumerated().rev() {
            let children = node.children.iter().copied();
            let done = if node.has_regions() {
                Expr::all(children.map(|region| self.program.done[region].clone()))
            } else {
                Expr::any(
                    children
                        .filter(|&child| nodes[child].is_final())
                        .map(Expr::In),
                )
            };
            self.program.done[id] = self.shared_expr(FunctionRole::Done(id), Type::Bool, |_| done);
        }
    }

    fn function(&mut self, role: FunctionRole, ty: Type, body: Expr) -> FunctionId {
        self.program.functions.push(Function { role, ty, body })
    }

    /// Builds the expression on its first use, and gives a call of it, or a copy if it is tiny.
    pub fn shared_expr(
        &mut self,
        role: FunctionRole,
        ty: Type,
        build: impl FnOnce(&mut Self) -> Expr,
    ) -> Expr {
        if let Some(known) = self.shared_exprs.get(&role) {
            return known.clone();
        }
        let mut expr = build(self);
        if !expr.operands().is_empty() && !expr.asks() {
            expr = Expr::Function(self.function(role, ty, expr));
        }
        self.shared_exprs.insert(role, expr.clone());
        expr
    }

    pub fn block(&mut self, block: &[model::Stmt]) -> Block {
        let mut lowered = Vec::new();
        for stmt in block {
            match &stmt.kind {
                StmtKind::Call(action, values) => {
                    lowered.push(Stmt::Call(*action, self.program.exprs(values)))
                }
                StmtKind::Raise(event, values) => {
                    lowered.push(Stmt::Raise(*event, self.program.exprs(values)))
                }
                StmtKind::Assign(var, value) => {
                    lowered.push(Stmt::Set(Place::Var(*var), self.program.expr(value)))
                }
                StmtKind::Start(cooldown) => {
                    let wait = Wait::Exactly(self.cooldown_duration(*cooldown));
                    lowered.push(Stmt::Arm(self.program.cooldowns[*cooldown], wait));
                }
                StmtKind::Clear(cooldown) => lowered.push(Stmt::Arm(
                    self.program.cooldowns[*cooldown],
                    Wait::Exactly(Expr::NO_TIME),
                )),
                StmtKind::Bind(local, value) => {
                    lowered.push(self.set(TempRole::Local(*local), self.program.expr(value)))
                }
                StmtKind::Run(routine) => lowered.extend(self.routine(*routine)),
                StmtKind::Goto { step, plays } => {
                    lowered.extend(self.enter_alone(*step));
                    lowered.extend(
                        self.machine.nodes[*step]
                            .clip
                            .filter(|_| *plays)
                            .map(Stmt::Play),
                    );
                }
                StmtKind::RaiseDone(node) => lowered.push(Stmt::RaiseDone(*node)),
                StmtKind::If(condition, then, otherwise) => {
                    lowered.extend(branch(
                        self.program.expr(condition),
                        self.block(then),
                        self.block(otherwise),
                    ));
                }
            }
        }
        lowered
    }

    fn routine(&mut self, id: model::RoutineId) -> Block {
        let routine = &self.machine.routines[id];
        self.shared(Shared::Routine(id), |this| {
            let verb = if routine.parameters.is_some() {
                "call"
            } else {
                "go on in"
            };
            (
                format!("{verb} {}", routine.decl.name),
                this.block(&routine.body),
            )
        })
    }

    fn cooldown_duration(&mut self, cooldown: model::CooldownId) -> Expr {
        self.shared_expr(FunctionRole::Cooldown(cooldown), Type::Duration, |this| {
            this.program
                .expr(&this.machine.cooldowns[cooldown].duration)
        })
    }
}
