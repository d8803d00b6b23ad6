//! Targets and choices.

use fastrand::Rng;

use crate::exprs::{Scope, Type};
use crate::rules::Rules;
use crate::tree::Kind;
use crate::{one_in, one_of};

/// A target's text, and what decides where it may be used.
#[derive(Clone, Default)]
pub struct Target {
    pub text: String,
    states: Vec<usize>,
    has_stay_in_pick: bool,
    /// Whether a `stay` is written in it.
    pub can_stay: bool,
}

/// What the rule that a target is for allows.
#[derive(Clone, Copy)]
pub struct Site {
    source: usize,
    pub may_name_own_state: bool,
    pub may_pick_stay: bool,
}

impl Site {
    pub fn unrestricted(source: usize) -> Self {
        Self {
            source,
            may_name_own_state: true,
            may_pick_stay: true,
        }
    }
}

impl Target {
    fn include(&mut self, arm: Target) {
        self.states.extend(arm.states);
        self.has_stay_in_pick |= arm.has_stay_in_pick;
        self.can_stay |= arm.can_stay;
    }
}

impl Rules<'_> {
    pub fn choice(&mut self, rng: &mut Rng, source: usize) -> String {
        let site = Site {
            may_pick_stay: rng.bool(),
            ..Site::unrestricted(source)
        };
        let mut choice = Target {
            text: format!("C{}{}", self.tree.prefix, self.choices.len()),
            ..Target::default()
        };
        // Its blocks run for any rule, so whatever they raised would risk a cycle.
        let mut scope = self.outermost.clone();
        scope.raisable.clear();
        let mut arms = Vec::new();
        for remaining in (0..rng.usize(2..=3)).rev() {
            let target = self.target(rng, &scope, site, 1);
            let head = if remaining == 0 {
                "else".to_owned()
            } else {
                format!("when {}", self.outermost.guard(rng))
            };
            arms.push(format!(
                "{head} -> {}{}",
                target.text,
                arm_block(rng, &scope)
            ));
            choice.include(target);
        }
        let text = format!("choice {} {{ {} }}", choice.text, arms.join("  "));
        self.choices.push(choice);
        text
    }

    pub fn target(&self, rng: &mut Rng, scope: &Scope, site: Site, depth: u8) -> Target {
        let tree = self.tree;
        let stay = Target {
            text: "stay".to_owned(),
            can_stay: true,
            ..Target::default()
        };
        let usable_choices: Vec<_> = (self.choices.iter())
            .filter(|choice| site.may_pick_stay || !choice.has_stay_in_pick)
            .filter(|choice| {
                choice
                    .states
                    .iter()
                    .all(|&state| tree.may_move(site.source, state))
            })
            .collect();
        match rng.u8(..16) {
            0 => stay,
            1..4 if !usable_choices.is_empty() => one_of(rng, &usable_choices).clone(),
            4 | 5 if depth > 0 => self.pick(rng, scope, site, depth).unwrap_or(stay),
            6 if depth > 0 && scope.sugar.decisions => {
                self.pick(rng, scope, site, depth).unwrap_or(stay)
            }
            7 | 8 if depth > 0 && scope.sugar.decisions => self.best(rng, scope, site, depth),
            _ => {
                let mut states = tree.states();
                states.retain(|&state| tree.may_move(site.source, state));
                states
                    .retain(|&state| site.may_name_own_state || !tree.contains(state, site.source));
                // A machine that is done at once tests little.
                states.retain(|&state| {
                    tree.nodes[state].kind != Kind::Final
                        || tree.nodes[state].parent != Some(0)
                        || rng.u8(..4) == 0
                });
                if rng.bool()
                    && states
                        .iter()
                        .any(|&state| tree.contains(site.source, state) && state != site.source)
                {
                    states.retain(|&state| tree.contains(site.source, state));
                }
                let Some(state) = rng.choice(states) else {
                    return stay;
                };
                let histories: &[_] =
                    if tree.nodes[state].children.is_empty() && !tree.nodes[state].has_sequence {
                        &[""]
                    } else {
                        &["", "resume ", "resume shallow "]
                    };
                Target {
                    text: format!("{}{}", one_of(rng, histories), tree.nodes[state].name),
                    states: vec![state],
                    ..Target::default()
                }
            }
        }
    }

    fn pick(&self, rng: &mut Rng, scope: &Scope, site: Site, depth: u8) -> Option<Target> {
        let counts = scope.sugar.decisions && scope.shape.arithmetic && rng.bool();
        let mut pick = Target::default();
        let mut arms = Vec::new();
        for _ in 0..rng.usize(2..=3) {
            let arm = self.target(rng, scope, site, depth - 1);
            if site.may_pick_stay || !arm.can_stay {
                let head = if counts && rng.bool() {
                    let heads = [
                        "3 if streak < 2",
                        "1 + missed",
                        "2.5 - streak",
                        "9 if missed >= 2",
                    ];
                    one_of(rng, &heads).to_owned()
                } else {
                    arm_head(rng, scope)
                };
                arms.push(format!("{head}: {}{}", arm.text, arm_block(rng, scope)));
                pick.include(arm);
            }
        }
        pick.has_stay_in_pick = pick.can_stay;
        pick.text = format!("pick {{ {} }}", arms.join(", "));
        (!arms.is_empty()).then_some(pick)
    }

    fn best(&self, rng: &mut Rng, scope: &Scope, site: Site, depth: u8) -> Target {
        let mut best = Target::default();
        let mut arms = Vec::new();
        for _ in 0..rng.usize(2..=3) {
            let (head, arm) = (
                arm_head(rng, scope),
                self.target(rng, scope, site, depth - 1),
            );
            arms.push(format!("{head}: {}{}", arm.text, arm_block(rng, scope)));
            best.include(arm);
        }
        best.text = format!("best {{ {} }}", arms.join(", "));
        best
    }
}

/// A weight or a score, and perhaps a guard.
fn arm_head(rng: &mut Rng, scope: &Scope) -> String {
    let has_sugar = scope.sugar.decisions;
    let mut head = if has_sugar && scope.shape.arithmetic && one_in(rng, 3) {
        scope.expr(rng, Type::Float, 1)
    } else if rng.bool() {
        rng.u8(1..4).to_string()
    } else {
        scope.expr(rng, Type::Int, 1)
    };
    if has_sugar && one_in(rng, 3) {
        head += &format!(" if {}", scope.guard(rng));
    }
    head
}

fn arm_block(rng: &mut Rng, scope: &Scope) -> String {
    if scope.sugar.decisions && one_in(rng, 3) {
        format!(" {}", scope.drawing().block(rng, 0))
    } else {
        String::new()
    }
}
