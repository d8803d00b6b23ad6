//! The manual's "Targets": choices, `pick` and `best`.

use fsm_dsl::model::{Arm, Comparison, Destination, Stmt, Target, TargetKind, Type, Value};

use super::Literal;

/// Where a rule leads, and its block and those of the arms that it takes.
pub struct Route<'a> {
    pub destination: Option<Destination>,
    pub blocks: Vec<&'a [Stmt]>,
}

impl<'a> Route<'a> {
    pub fn of(block: &'a [Stmt]) -> Self {
        Self {
            destination: None,
            blocks: vec![block],
        }
    }
}

impl<'a> Literal<'a> {
    pub(super) fn resolve(&mut self, target: &'a Target, route: &mut Route<'a>) {
        let taken = match &target.kind {
            TargetKind::State(destination) => return route.destination = Some(*destination),
            TargetKind::Stay | TargetKind::Onward(_) => None,
            TargetKind::Choice(choice) => {
                let mut arms = self.machine.choices[*choice].arms.iter();
                let arm = arms.find(|arm| {
                    arm.condition
                        .as_ref()
                        .is_none_or(|it| self.eval(it).is_true())
                });
                arm.map(|arm| (&arm.block, &arm.target))
            }
            TargetKind::Pick(arms) => self.pick(arms).map(|arm| (&arm.block, &arm.target)),
            TargetKind::Best(arms) => self.best(arms).map(|arm| (&arm.block, &arm.target)),
        };
        if let Some((block, target)) = taken {
            route.blocks.push(block);
            self.resolve(target, route);
        }
    }

    /// Its weight or score, if its guard holds.
    fn value_of(&mut self, arm: &Arm) -> Option<Value> {
        let is_open = arm.guard.as_ref().is_none_or(|it| self.eval(it).is_true());
        self.note("an arm's guard", !is_open);
        is_open.then(|| self.eval(&arm.value))
    }

    fn pick(&mut self, arms: &'a [Arm]) -> Option<&'a Arm> {
        let (mut ints, mut floats) = (Vec::new(), Vec::new());
        for arm in arms {
            match self.value_of(arm).unwrap_or(arm.value.ty.zero()) {
                Value::Int(weight) => ints.push(weight),
                Value::Float(weight) => floats.push(weight),
                _ => unreachable!("a weight is a number"),
            }
        }
        let drawn = match arms[0].value.ty {
            Type::Int => self.chance.pick(&ints)?,
            _ => self.chance.pick_by_floats(&floats)?,
        };
        self.note("f32 weights", !floats.is_empty());
        for (position, arm) in arms.iter().enumerate() {
            let counts = [
                ("streak", arm.streak, position == drawn),
                ("missed", arm.missed, position != drawn),
            ];
            for (construct, var, goes_on) in counts {
                if let Some(var) = var
                    && let Value::Int(count) = self.vars[var]
                {
                    self.note(construct, count > 0);
                    self.vars[var] = Value::Int(if goes_on { count.saturating_add(1) } else { 0 });
                }
            }
        }
        Some(&arms[drawn])
    }

    fn best(&mut self, arms: &'a [Arm]) -> Option<&'a Arm> {
        let mut best = None;
        for arm in arms {
            let score = self.value_of(arm);
            if let Some(score) = score.filter(|it| !matches!(it, Value::Float(it) if it.is_nan()))
                && best.is_none_or(|(highest, _)| Comparison::Greater.holds(score, highest))
            {
                best = Some((score, arm));
            }
        }
        self.note("best", best.is_some());
        best.map(|(_, arm)| arm)
    }
}
