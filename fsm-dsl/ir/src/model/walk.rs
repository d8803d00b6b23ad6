//! Visits everything of one kind in a machine.

use super::{
    Decl, Expr, Machine, Phrase, Stmt, StmtKind, Target, TargetKind, Trigger, Wait, walk_block,
};

impl Machine {
    /// The declarations of the vars, latches and cooldowns.
    pub fn stored_values(&self) -> impl Iterator<Item = &Decl> + Clone {
        (self.vars.iter().map(|it| &it.decl))
            .chain(self.latches.iter().map(|it| &it.decl))
            .chain(self.cooldowns.iter().map(|it| &it.decl))
    }

    /// Visits every statement of every block.
    pub fn walk_stmts<'a>(&'a self, visit: &mut dyn FnMut(&'a Stmt)) {
        let of_nodes = self
            .nodes
            .iter()
            .flat_map(|node| [&node.enter, &node.update, &node.exit]);
        for block in of_nodes.chain(self.rules.iter().map(|rule| &rule.block)) {
            walk_block(block, visit);
        }
    }

    /// Visits every outermost expression that a step can evaluate; not `assume` or `assert`.
    pub fn walk_exprs<'a>(&'a self, visit: &mut dyn FnMut(&'a Expr)) {
        self.lets.iter().for_each(|named| visit(&named.value));
        self.cooldowns
            .iter()
            .for_each(|cooldown| visit(&cooldown.duration));
        let settings = self.nodes.iter().flat_map(|node| &node.settings);
        settings.for_each(|setting| visit(&setting.value));
        for latch in &self.latches {
            latch
                .on
                .exprs()
                .chain(latch.off.exprs())
                .for_each(&mut *visit);
        }
        for rule in &self.rules {
            match &rule.trigger {
                Trigger::When(phrase) => phrase.exprs().for_each(&mut *visit),
                Trigger::After(wait) | Trigger::Every(wait) => wait.exprs().for_each(&mut *visit),
                Trigger::Event(_) | Trigger::AnimEnd | Trigger::Else => {}
            }
            rule.guard.iter().for_each(&mut *visit);
            rule.target
                .iter()
                .for_each(|target| walk_weights(target, visit));
        }
        for arm in self.choices.iter().flat_map(|choice| &choice.arms) {
            arm.condition.iter().for_each(&mut *visit);
            walk_weights(&arm.target, visit);
        }
        self.walk_stmts(&mut |stmt| match &stmt.kind {
            StmtKind::Call(_, values) | StmtKind::Raise(_, values) => {
                values.iter().for_each(&mut *visit)
            }
            StmtKind::Assign(_, value) | StmtKind::If(value, ..) => visit(value),
            StmtKind::Start(_) => {}
        });
    }
}

fn walk_weights<'a>(target: &'a Target, visit: &mut dyn FnMut(&'a Expr)) {
    if let TargetKind::Pick(arms) = &target.kind {
        for (weight, arm) in arms {
            visit(weight);
            walk_weights(arm, visit);
        }
    }
}

impl Phrase {
    /// C, and D if there is one.
    pub fn exprs(&self) -> impl Iterator<Item = &Expr> {
        [&self.condition].into_iter().chain(&self.lasting)
    }
}

impl Wait {
    /// The duration, or both ends of the range.
    pub fn exprs(&self) -> impl Iterator<Item = &Expr> {
        let (first, second) = match self {
            Wait::Exactly(wait) => (wait, None),
            Wait::Between(low, high) => (low, Some(high)),
        };
        [first].into_iter().chain(second)
    }
}
