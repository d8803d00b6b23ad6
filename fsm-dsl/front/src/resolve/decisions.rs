//! Resolves and types targets, with their picks and bests.

use std::mem;

use super::checker::TypeChecker;
use super::scope::{Space, Want};
use crate::syntax::tree::{self, Name};
use fsm_dsl_ir::model::{
    Arm, Destination, ExprKind, History, Member, Target, TargetKind, Type, VarId,
};

/// The vars behind `streak` and `missed` in one arm. Each is added when it is first read.
pub struct ArmCounts {
    /// Words for the arm, which edits to the other arms do not change.
    words: String,
    streak: Option<VarId>,
    missed: Option<VarId>,
}

/// A word for where a target leads.
fn word_for(target: &tree::Target) -> &str {
    match &target.kind {
        tree::TargetKind::Name(name) | tree::TargetKind::Resume { name, .. } => &name.last().text,
        tree::TargetKind::Pick(_) => "pick",
        tree::TargetKind::Best(_) => "best",
        tree::TargetKind::Stay | tree::TargetKind::Error => "stay",
    }
}

impl TypeChecker<'_> {
    /// `choice` is the name of the one that it stands in, or empty.
    pub fn target(&mut self, written: &tree::Target, choice: &str) -> Target {
        let kind = match &written.kind {
            tree::TargetKind::Name(path) => self.place(Want::StateOrChoice, path, History::None),
            tree::TargetKind::Resume {
                name,
                shallow: true,
            } => self.place(Want::State, name, History::Shallow),
            tree::TargetKind::Resume { name, .. } => self.place(Want::State, name, History::Deep),
            tree::TargetKind::Pick(arms) => Some(TargetKind::Pick(self.arms(arms, true, choice))),
            tree::TargetKind::Best(arms) => Some(TargetKind::Best(self.arms(arms, false, choice))),
            tree::TargetKind::Stay => Some(TargetKind::Stay),
            tree::TargetKind::Error => None,
        };
        if kind.is_none() {
            self.report.unresolved_targets.insert(written.span);
        }
        Target {
            kind: kind.unwrap_or(TargetKind::Stay),
            span: written.span,
        }
    }

    fn place(&mut self, want: Want, path: &tree::Path, history: History) -> Option<TargetKind> {
        match self.find_path(want, path)? {
            Member::Node(state) => Some(TargetKind::State(Destination { state, history })),
            Member::Choice(choice) => Some(TargetKind::Choice(choice)),
            _ => None,
        }
    }

    fn arms(&mut self, written: &[tree::Odds], is_pick: bool, choice: &str) -> Vec<Arm> {
        let arms = Vec::from_iter(written.iter().map(|odds| self.arm(odds, is_pick, choice)));
        let has_floats = arms.iter().any(|arm| arm.value.ty == Type::Float);
        let ty = if has_floats { Type::Float } else { Type::Int };
        arms.into_iter()
            .map(|arm| Arm {
                value: self.coerce(arm.value, ty),
                ..arm
            })
            .collect()
    }

    fn arm(&mut self, odds: &tree::Odds, is_pick: bool, choice: &str) -> Arm {
        let around = is_pick.then(|| {
            let to = word_for(&odds.target);
            let words = if choice.is_empty() {
                to.to_owned()
            } else {
                format!("{to} in {choice}")
            };
            self.arm.replace(ArmCounts {
                words,
                streak: None,
                missed: None,
            })
        });
        let value = self.any_expr(&odds.value);
        let guard = odds
            .guard
            .as_ref()
            .map(|guard| self.expr(guard, Type::Bool));
        let target = self.target(&odds.target, choice);
        let block = self.block_after(Some(&odds.target), odds.block.as_ref());
        let counts = around.and_then(|around| mem::replace(&mut self.arm, around));
        let (streak, missed) = counts.map_or((None, None), |it| (it.streak, it.missed));
        Arm {
            value,
            guard,
            target,
            block,
            streak,
            missed,
            span: odds.span,
        }
    }

    /// A read of `streak` or `missed`, if the name is one of those here.
    pub fn arm_count(&mut self, name: &Name) -> Option<(ExprKind, Type)> {
        if self.arm.is_none() || self.is_taken(Space::Value, &name.text) {
            return None;
        }
        let arm = self.arm.as_mut()?;
        let var = match name.text.as_str() {
            "streak" => &mut arm.streak,
            "missed" => &mut arm.missed,
            _ => return None,
        };
        let var = *var.get_or_insert_with(|| {
            let words = format!("{} of {}", name.text, arm.words);
            self.hidden
                .add(self.machine, self.node, &words, Type::Int, name.span)
        });
        Some((ExprKind::Var(var), Type::Int))
    }
}
