//! Visits everything of one kind in a machine.

use super::{Arm, Decl, Expr, Machine, Phrase, Stmt, Trigger, Wait, walk_block};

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
        let blocks = of_nodes
            .chain(self.rules.iter().map(|rule| &rule.block))
            .chain(
                self.choices
                    .iter()
                    .flat_map(|it| &it.arms)
                    .map(|arm| &arm.block),
            )
            .chain(self.routines.iter().map(|routine| &routine.body));
        blocks.for_each(|block| walk_block(block, visit));
        self.walk_arms(&mut |arm| walk_block(&arm.block, visit));
    }

    /// Visits every arm of every `pick` and `best`.
    pub fn walk_arms<'a>(&'a self, visit: &mut dyn FnMut(&'a Arm)) {
        let of_choices = self
            .choices
            .iter()
            .flat_map(|it| &it.arms)
            .map(|arm| &arm.target);
        for target in self
            .rules
            .iter()
            .flat_map(|rule| &rule.target)
            .chain(of_choices)
        {
            target.walk(&mut |target| target.arms().iter().for_each(&mut *visit));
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
        self.nodes
            .iter()
            .flat_map(|node| &node.pause)
            .for_each(&mut *visit);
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
                Trigger::Event(_) | Trigger::AnimEnd(_) | Trigger::Done | Trigger::Else => {}
            }
            rule.guard.iter().for_each(&mut *visit);
        }
        for arm in self.choices.iter().flat_map(|choice| &choice.arms) {
            arm.condition.iter().for_each(&mut *visit);
        }
        self.walk_arms(&mut |arm| arm.guard.iter().chain([&arm.value]).for_each(&mut *visit));
        self.walk_stmts(&mut |stmt| stmt.exprs().iter().for_each(&mut *visit));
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
