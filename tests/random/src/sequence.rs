//! Sequences.

use fastrand::Rng;

use crate::exprs::{Named, Scope, Type, applied, numbered};
use crate::rules::Rules;
use crate::targets::Site;
use crate::tree::Palette;
use crate::{Mix, braced, one_in, one_of};

pub fn clip_line((clip, loops): &(String, bool)) -> String {
    format!("{} {clip}", if *loops { "loop" } else { "play" })
}

/// The `do` of a node. The clips that it names are added to `clips`.
pub fn generate(
    rng: &mut Rng,
    rules: &Rules,
    scope: &Scope,
    node: usize,
    clips: &mut Vec<String>,
) -> Vec<String> {
    let mut sequence = Sequence {
        scope: scope.seldom_raising(rng),
        rng,
        rules,
        node,
        palette: rules.tree.nodes[node].palette,
        clips,
        names: Vec::new(),
        waits: 0,
    };
    let is_instant = one_in(sequence.rng, 12);
    let mut steps = sequence.steps(2, !is_instant);
    if !is_instant && sequence.rng.bool() {
        steps.push(sequence.leave().0);
    }
    braced("do", steps)
}

struct Sequence<'a> {
    rng: &'a mut Rng,
    rules: &'a Rules<'a>,
    scope: Scope,
    node: usize,
    palette: Option<Palette>,
    clips: &'a mut Vec<String>,
    /// What has been named since the last wait.
    names: Vec<Named>,
    /// How many waits have been written.
    waits: usize,
}

impl Sequence<'_> {
    /// With `must_wait`, no way through them is without a wait.
    fn steps(&mut self, depth: u8, must_wait: bool) -> Vec<String> {
        let (outer_names, mut lines) = (self.names.len(), Vec::new());
        let (waits, count) = (self.waits, self.rng.u8(1..=2 + depth));
        let wait_at = must_wait.then(|| self.rng.u8(..count));
        for position in 0..count {
            if wait_at == Some(position) {
                lines.extend(self.wait());
            }
            lines.extend(self.step(depth));
        }
        self.names
            .truncate(if self.waits == waits { outer_names } else { 0 });
        lines
    }

    fn step(&mut self, depth: u8) -> Vec<String> {
        let scope = self.scope().in_state(false).drawing();
        match (self.rng.u8(..16), self.palette) {
            (0 | 1, _) => self.wait(),
            (2 | 3, Some(palette)) => {
                let clip = palette.any(self.rng);
                self.clips.push(clip.0.clone());
                vec![clip_line(&clip)]
            }
            (4 | 5, _) => {
                let (line, name) = scope.binding(self.rng);
                self.names.push(name);
                let mut lines = vec![line];
                if self.rng.bool() {
                    lines.extend(self.wait());
                }
                lines
            }
            (6 | 7, _) if depth > 0 => {
                let mut lines = braced(
                    &format!("if {}", scope.guard(self.rng)),
                    self.steps(depth - 1, false),
                );
                if self.rng.bool() {
                    lines.extend(braced("else", self.steps(depth - 1, false)));
                }
                lines
            }
            (8 | 9, _) if depth > 0 => {
                let rounds = match scope.shape.arithmetic && self.rng.bool() {
                    true => scope.expr(self.rng, Type::Int, 1),
                    false => self.rng.u8(1..4).to_string(),
                };
                self.names.clear();
                braced(&format!("repeat {rounds}"), self.steps(depth - 1, true))
            }
            (10, _) if depth > 0 => {
                self.names.clear();
                let condition = self.fallible_condition();
                braced(&format!("while {condition}"), self.steps(depth - 1, true))
            }
            (11, _) if self.waits > 0 => {
                let condition = self.fallible_condition();
                match self.leave() {
                    (line, true) => vec![line],
                    (line, false) => braced(&format!("if {condition}"), vec![line]),
                }
            }
            _ => Vec::from_iter(scope.statement(self.rng, 0)),
        }
    }

    /// One that no constant makes true, since a step that can never run is an error.
    fn fallible_condition(&mut self) -> String {
        let condition = self.scope().in_state(false).drawing().guard(self.rng);
        let varying = match self.rng.choice(&self.scope.states) {
            Some(state) => format!("!in({state})"),
            None if self.scope.shape.time => "elapsed < 1s".to_owned(),
            None => "false".to_owned(),
        };
        format!("{condition} && {varying}")
    }

    /// A `->`, and whether it can stay.
    fn leave(&mut self) -> (String, bool) {
        let scope = self.scope();
        let target = (self.rules).target(self.rng, &scope, Site::unrestricted(self.node), 1);
        // Even one that stays ends the names, as a wait does.
        self.names.clear();
        self.waits += 1;
        (format!("-> {}", target.text), target.can_stay)
    }

    fn wait(&mut self) -> Vec<String> {
        let scope = self.scope();
        let (has_time, may_poll) = (scope.shape.time, scope.mix != Mix::OnlyTimed);
        self.names.clear();
        self.waits += 1;
        let is_timed = has_time && (self.rng.bool() || scope.mix != Mix::Even && self.rng.bool());
        let line = match (self.rng.u8(..5), self.palette) {
            (0, _) if is_timed && scope.sugar.decisions => "wait random(50ms..0.2s)".to_owned(),
            _ if is_timed => format!("wait {}", scope.wait(self.rng)),
            (0 | 1, _) if !self.rules.events.is_empty() => self.await_event(&scope),
            (2, Some(palette)) if may_poll => {
                let clip = palette.played(self.rng);
                self.clips.push(clip.clone());
                return vec![format!("play {clip}"), "await anim_end".to_owned()];
            }
            _ if !may_poll => format!("wait {}", scope.wait(self.rng)),
            _ => {
                let mut line = format!("wait until {}", scope.in_state(false).guard(self.rng));
                if has_time && one_in(self.rng, 4) {
                    line += &format!(" for {}", scope.duration(self.rng));
                }
                line
            }
        };
        vec![line]
    }

    fn await_event(&mut self, scope: &Scope) -> String {
        let (event, fields) = one_of(self.rng, self.rules.events);
        if !one_in(self.rng, 4) {
            self.names = numbered(&format!("x{}f", self.waits), &fields);
        }
        let names = Vec::from_iter(self.names.iter().map(|(name, _)| name.as_str()));
        let mut line = format!("await {}", applied(&event, &names));
        if one_in(self.rng, 3) {
            let guarding = scope.with(self.names.clone()).drawing();
            line += &format!(" if {}", guarding.guard(self.rng));
        }
        line
    }

    /// The names since the last wait stand in it three times, so that they are often read.
    fn scope(&self) -> Scope {
        (self.scope).with([&self.names[..]; 3].concat())
    }
}
