//! Rules, targets and choices.

use fastrand::Rng;

use crate::exprs::{Scope, Type};
use crate::tree::{Kind, Tree};
use crate::{Mix, one_of};

/// A target's text, and what decides where it may be used.
#[derive(Clone, Default)]
pub struct Target {
    text: String,
    states: Vec<usize>,
    has_stay_in_pick: bool,
    can_stay: bool,
}

/// What the rule that a target is for allows.
#[derive(Clone, Copy)]
struct Site {
    source: usize,
    may_name_own_state: bool,
    may_pick_stay: bool,
}

pub struct Rules<'a> {
    pub tree: &'a Tree,
    pub scope: &'a Scope,
    pub events: &'a [(String, Vec<Type>)],
    pub choices: Vec<Target>,
}

impl Rules<'_> {
    pub fn choice(&mut self, rng: &mut Rng, source: usize) -> String {
        let site = Site {
            source,
            may_name_own_state: true,
            may_pick_stay: rng.bool(),
        };
        let mut choice = Target {
            text: format!("C{}", self.choices.len()),
            ..Target::default()
        };
        let mut arms = Vec::new();
        for remaining in (0..rng.usize(2..=3)).rev() {
            let target = self.target(rng, self.scope, site, 1);
            let head = if remaining == 0 {
                "else".to_owned()
            } else {
                format!("when {}", self.scope.guard(rng))
            };
            arms.push(format!("{head} -> {}", target.text));
            choice.states.extend(target.states);
            choice.has_stay_in_pick |= target.has_stay_in_pick;
            choice.can_stay |= target.can_stay;
        }
        let text = format!("choice {} {{ {} }}", choice.text, arms.join("  "));
        self.choices.push(choice);
        text
    }

    pub fn can_be_done(&self, id: usize) -> bool {
        let mut children = self.tree.0[id].children.iter();
        children.any(|&child| match self.tree.0[child].kind {
            Kind::Region | Kind::OneWay => self.can_be_done(child),
            kind => kind == Kind::Final,
        })
    }

    pub fn rule(&self, rng: &mut Rng, source: usize, is_last: bool) -> String {
        let node = &self.tree.0[source];
        let mut moving = self.scope.clone();
        let mut site = Site {
            source,
            may_name_own_state: true,
            may_pick_stay: true,
        };
        let still = self.scope.in_state(self.can_be_done(source));
        let has_time = self.scope.shape.time;
        let is_only_timed = self.scope.mix == Mix::OnlyTimed;
        let is_timed = self.scope.mix != Mix::Even && rng.u8(..5) < 3;
        let mut head = match if is_timed { 6 } else { rng.u8(..12) } {
            0..4 if !self.events.is_empty() => {
                let index = rng.usize(..self.events.len());
                let (name, fields) = &self.events[index];
                // Only later events, so that most machines have no cycle.
                moving
                    .raisable
                    .retain(|event| self.events[index + 1..].contains(event));
                if fields.is_empty() || rng.u8(..4) == 0 {
                    format!("on {name}")
                } else {
                    let names: Vec<_> =
                        (0..fields.len()).map(|field| format!("x{field}")).collect();
                    moving
                        .values
                        .extend(names.iter().cloned().zip(fields.iter().copied()));
                    format!("on {name}({})", names.join(", "))
                }
            }
            4 | 5 if matches!(node.clip, Some((_, false))) => "on anim_end".to_owned(),
            kind if is_only_timed || (has_time && matches!(kind, 6 | 7)) => {
                site.may_pick_stay = rng.bool();
                format!(
                    "{} {}",
                    if site.may_pick_stay { "every" } else { "after" },
                    self.wait(rng)
                )
            }
            8 if is_last => "else".to_owned(),
            _ if has_time && rng.u8(..4) == 0 => {
                format!("when {} for {}", still.guard(rng), self.scope.duration(rng))
            }
            _ => format!("when {}", still.guard(rng)),
        };
        let still = moving.in_state(self.can_be_done(source));
        if head.starts_with("when") || head == "else" {
            (site.may_name_own_state, site.may_pick_stay) = (false, false);
        } else if (!is_only_timed || head.starts_with("on ")) && rng.u8(..5) < 2 {
            head += &format!(" if {}", still.guard(rng));
        }
        // Outer rules are tried first, so most of them must let the search go on.
        let is_passing =
            head != "else" && rng.u8(..if node.children.is_empty() { 6 } else { 3 }) == 0;
        if is_passing {
            return format!("{head} {}", still.block(rng, 1));
        }
        let target = self.target(rng, &moving, site, 2).text;
        let block = if rng.u8(..3) == 0 {
            moving.block(rng, 1)
        } else {
            String::new()
        };
        format!("{head} -> {target} {block}").trim_end().to_owned()
    }

    fn wait(&self, rng: &mut Rng) -> String {
        match rng.u8(..8) {
            0 if self.scope.mix == Mix::OnlyTimed => {
                format!("50ms + min({}, 0.2s)", self.scope.duration(rng))
            }
            _ if self.scope.mix == Mix::OnlyTimed => {
                let waits = [
                    "50ms",
                    "70ms",
                    "0.1s",
                    "0.1s",
                    "130ms",
                    "0.3s",
                    "50ms..0.2s",
                ];
                one_of(rng, &waits).to_owned()
            }
            0 => one_of(rng, &["10ms..80ms", "0s..0.2s", "50ms..2h"]).to_owned(),
            1 => match self.scope.name_of(rng, Type::Duration) {
                // A `let` may be a constant, and a constant range must not be empty.
                Some(name) if !name.starts_with('n') => format!("20ms..{name}"),
                _ => "20ms..40ms".to_owned(),
            },
            // Short enough to fall due many times in a tick.
            2 if self.scope.mix == Mix::MostlyTimed => {
                one_of(rng, &["0.001ms", "1ms", "3ms", "7ms", "0s..0.002ms"]).to_owned()
            }
            _ => self.scope.duration(rng),
        }
    }

    fn target(&self, rng: &mut Rng, scope: &Scope, site: Site, depth: u8) -> Target {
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
            _ => {
                let mut states = tree.states();
                states.retain(|&state| tree.may_move(site.source, state));
                states
                    .retain(|&state| site.may_name_own_state || !tree.contains(state, site.source));
                // A machine that is done at once tests little.
                states.retain(|&state| {
                    tree.0[state].kind != Kind::Final
                        || tree.0[state].parent != Some(0)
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
                let histories: &[_] = if tree.0[state].children.is_empty() {
                    &[""]
                } else {
                    &["", "resume ", "resume shallow "]
                };
                Target {
                    text: format!("{}{}", one_of(rng, histories), tree.0[state].name),
                    states: vec![state],
                    ..Target::default()
                }
            }
        }
    }

    fn pick(&self, rng: &mut Rng, scope: &Scope, site: Site, depth: u8) -> Option<Target> {
        let mut pick = Target::default();
        let mut arms = Vec::new();
        for _ in 0..rng.usize(2..=3) {
            let arm = self.target(rng, scope, site, depth - 1);
            if site.may_pick_stay || !arm.can_stay {
                let weight = if rng.bool() {
                    rng.u8(1..4).to_string()
                } else {
                    scope.expr(rng, Type::Int, 1)
                };
                arms.push(format!("{weight}: {}", arm.text));
                pick.states.extend(arm.states);
                pick.has_stay_in_pick |= arm.can_stay;
                pick.can_stay |= arm.can_stay;
            }
        }
        pick.text = format!("pick {{ {} }}", arms.join(", "));
        (!arms.is_empty()).then_some(pick)
    }
}
