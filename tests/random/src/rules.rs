//! Rules.

use fastrand::Rng;

use crate::exprs::{Scope, Type, applied, numbered};
use crate::targets::{Site, Target};
use crate::tree::Tree;
use crate::{Mix, Sugar, one_in, one_of};

pub struct Rules<'a> {
    pub tree: &'a Tree,
    /// What a choice can name, wherever it is used from.
    pub outermost: &'a Scope,
    pub events: &'a [(String, Vec<Type>)],
    pub choices: Vec<Target>,
}

impl Rules<'_> {
    pub fn rule(&self, rng: &mut Rng, scope: &Scope, source: usize, is_last: bool) -> String {
        let node = &self.tree.nodes[source];
        let mut moving = scope.clone();
        let mut site = Site::unrestricted(source);
        let still = scope.in_state(self.tree.can_be_done(source));
        let has_time = scope.shape.time;
        let is_only_timed = scope.mix == Mix::OnlyTimed;
        let is_timed = scope.mix != Mix::Even && rng.u8(..5) < 3;
        let may_await_done = scope.sugar.sequences && source != 0 && self.tree.can_be_done(source);
        let mut head = match if is_timed { 6 } else { rng.u8(..12) } {
            _ if may_await_done && one_in(rng, 3) => {
                moving.raisable.clear();
                "on done".to_owned()
            }
            0..4 if !self.events.is_empty() => {
                let mut index = rng.usize(..self.events.len());
                // Often the same one, so that a `default on` has a rule to give way to.
                if scope.sugar.decisions && rng.bool() {
                    index = 0;
                }
                let (name, fields) = &self.events[index];
                // Only later events, so that most machines have no cycle.
                moving
                    .raisable
                    .retain(|event| self.events[index + 1..].contains(event));
                let is_bare = fields.is_empty() || one_in(rng, 4);
                let bound = numbered("x", if is_bare { &[] } else { fields });
                let names = Vec::from_iter(bound.iter().map(|(name, _)| name.as_str()));
                let gives_way = scope.sugar.decisions
                    && one_in(rng, if node.children.is_empty() { 6 } else { 2 });
                let keyword = if gives_way { "default on" } else { "on" };
                let head = format!("{keyword} {}", applied(name, &names));
                moving.values.extend(bound);
                head
            }
            4 | 5 if matches!(node.clip, Some((_, false))) => "on anim_end".to_owned(),
            kind if is_only_timed || (has_time && matches!(kind, 6 | 7)) => {
                let repeats = rng.bool();
                site.may_pick_stay = repeats || scope.sugar.decisions;
                let keyword = if repeats { "every" } else { "after" };
                format!("{keyword} {}", scope.wait(rng))
            }
            8 if is_last => "else".to_owned(),
            _ if has_time && rng.u8(..4) == 0 => {
                format!("when {} for {}", still.guard(rng), scope.duration(rng))
            }
            _ => format!("when {}", still.guard(rng)),
        };
        let still = moving.in_state(self.tree.can_be_done(source));
        let is_on = head.starts_with("on ") || head.starts_with("default ");
        if head.starts_with("when") || head == "else" {
            (site.may_name_own_state, site.may_pick_stay) = (false, false);
        } else if (!is_only_timed || is_on) && rng.u8(..5) < 2 {
            let guarding = Scope {
                may_draw: is_on,
                ..still.clone()
            };
            head += &format!(" if {}", guarding.guard(rng));
        }
        // Outer rules are tried first, so most of them must let the search go on.
        let is_passing =
            head != "else" && rng.u8(..if node.children.is_empty() { 6 } else { 3 }) == 0;
        if is_passing {
            return format!("{head} {}", still.drawing().block(rng, 1));
        }
        let target = self.target(rng, &moving, site, 2).text;
        let block = if rng.u8(..3) == 0 {
            moving.drawing().block(rng, 1)
        } else {
            String::new()
        };
        format!("{head} -> {target} {block}").trim_end().to_owned()
    }
}

impl Scope {
    /// The D of an `after`, `every` or `wait`.
    pub fn wait(&self, rng: &mut Rng) -> String {
        match rng.u8(..8) {
            0 if self.mix == Mix::OnlyTimed => {
                // One that reads a clock, itself or through a `let`, is only as exact as the ticks.
                let mut steady = Scope {
                    sugar: Sugar::default(),
                    ..self.clone()
                };
                steady.values.retain(|(name, _)| !name.starts_with('n'));
                format!("50ms + min({}, 0.2s)", steady.duration(rng))
            }
            _ if self.mix == Mix::OnlyTimed => {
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
            1 => {
                let high = self.varying(rng, Type::Duration);
                format!("20ms..{}", high.as_deref().unwrap_or("40ms"))
            }
            // Short enough to fall due many times in a tick.
            2 if self.mix == Mix::MostlyTimed => {
                one_of(rng, &["0.001ms", "1ms", "3ms", "7ms", "0s..0.002ms"]).to_owned()
            }
            _ => self.duration(rng),
        }
    }
}
