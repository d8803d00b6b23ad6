//! Plants a bug in a clean boss, or the same rules with the bug mended.

use super::outline::{NodeId, block};
use super::skeleton::{AMMO, COMBO, POTIONS};
use super::{Draft, MARK};

/// A kind of design bug.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Bug {
    /// Two states with one threshold between them.
    Flicker,
    /// Two states whose thresholds overlap.
    Oscillation,
    /// A state to which no rule leads.
    Orphan,
    /// A state behind a value that a counter never has.
    BehindCounter,
    /// A rule that another always comes before.
    DeadRule,
    /// An arm that is never taken.
    DeadArm,
    /// A state that nothing leaves.
    DeadEnd,
    /// A state that does nothing, and that only death leaves.
    DeadEndUntilDeath,
    /// A rule that begins a phase again.
    Backward,
    /// Two rules for an event that miss the value between them.
    Gap,
    /// A cost that its guard does not cover, against an `assert never`.
    FalseNever,
    /// Two states that lead only to each other, against an `assert can_reach`.
    FalseCanReach,
}

impl Bug {
    /// Every kind.
    pub const ALL: [Self; 12] = [
        Self::Flicker,
        Self::Oscillation,
        Self::Orphan,
        Self::BehindCounter,
        Self::DeadRule,
        Self::DeadArm,
        Self::DeadEnd,
        Self::DeadEndUntilDeath,
        Self::Backward,
        Self::Gap,
        Self::FalseNever,
        Self::FalseCanReach,
    ];
}

/// A host that gets rules which lead to a new state, `Extra`.
struct Site {
    draft: Draft,
    is_mended: bool,
    host: NodeId,
    region: NodeId,
    /// An input that none of the host's rules reads, and a value for it to cross.
    level: (&'static str, f32),
    /// When to leave the host: the input is above that value, and perhaps more.
    cue: String,
    /// The target that leads back to the host.
    back: String,
}

impl Draft {
    pub(super) fn plant(mut self, bug: Bug, is_mended: bool) -> Self {
        // Each kind goes to a place of its own.
        self.rng.seed(self.rng.get_seed() ^ (bug as u64) << 32);
        if [Bug::FalseNever, Bug::FalseCanReach].contains(&bug) {
            let behaviour = self.outline.find("Behaviour");
            self.hosts.retain(|host| host.region == behaviour);
        }
        let host = self.hosts.swap_remove(self.rng.usize(..self.hosts.len()));
        let (input, threshold) = host.cues.spare;
        let more = self.one_of(&["", "", " && stamina >= 30.0", " && !in(Calm)", " && sees"]);
        let mut site = Site {
            is_mended,
            host: host.state,
            region: host.region,
            level: host.cues.spare,
            cue: format!("{input} > {threshold:.2}{more}"),
            back: self.outline.name(host.state),
            draft: self,
        };
        match bug {
            Bug::Flicker => site.cycle("<=", 1.0),
            Bug::Oscillation => site.cycle("<", 1.5),
            Bug::Orphan => site.orphan(),
            Bug::BehindCounter => site.behind_counter(),
            Bug::DeadRule => site.dead_rule(),
            Bug::DeadArm => site.dead_arm(),
            Bug::DeadEnd => site.dead_end(),
            Bug::DeadEndUntilDeath => site.dead_end_until_death(),
            Bug::Backward => site.backward(),
            Bug::Gap => site.gap(),
            Bug::FalseNever => site.false_never(),
            Bug::FalseCanReach => site.false_can_reach(),
        }
        site.draft
    }
}

impl Site {
    fn either<T>(&self, buggy: T, mended: T) -> T {
        if self.is_mended { mended } else { buggy }
    }

    fn add_rules(&mut self, rules: &str) {
        self.draft.outline.extend(self.host, rules);
    }

    fn lead_to_extra(&mut self) {
        self.add_rules(&format!("when {} -> Extra", self.cue));
    }

    fn add_extra(&mut self, members: &str) -> NodeId {
        let outline = &mut self.draft.outline;
        outline.add(outline.parent(self.host), "state Extra", members)
    }

    fn add_brief_extra(&mut self) -> NodeId {
        self.add_extra(&format!("after 500ms -> {}", self.back))
    }

    fn mark(&mut self, state: NodeId) {
        self.draft.outline.remark(state, MARK);
    }

    /// Drops the assertions that the bug would make false as well.
    fn drop_assertions(&mut self, about: &str) {
        if !self.is_mended {
            self.draft.assertions.retain(|it| !it.contains(about));
        }
    }

    fn mark_assertions(&mut self, is_broken: impl Fn(&str) -> bool) {
        for assertion in &mut self.draft.assertions {
            if is_broken(assertion) {
                *assertion += MARK;
            }
        }
    }

    /// A condition on a counter that is never true, or with the bug mended one that can be.
    fn beyond_counter(&mut self) -> String {
        let (buggy, mended) = self.draft.one_of(&[
            (format!("combo > {COMBO}"), format!("combo > {}", COMBO - 2)),
            (format!("ammo > {AMMO}"), format!("ammo >= {AMMO}")),
            (format!("potions > {POTIONS}"), "potions < 2".to_owned()),
        ]);
        self.either(buggy, mended)
    }

    fn cycle(&mut self, comparison: &str, factor: f32) {
        let (input, threshold) = self.level;
        let limit = threshold * self.either(factor, 0.5);
        self.add_rules(&format!("when {} -> Extra{MARK}", self.cue));
        let back = &self.back;
        self.add_extra(&format!(
            "when {input} {comparison} {limit:.2} -> {back}{MARK}"
        ));
    }

    fn orphan(&mut self) {
        if self.is_mended {
            self.lead_to_extra();
        }
        let extra = self.add_brief_extra();
        self.mark(extra);
    }

    fn behind_counter(&mut self) {
        let condition = self.beyond_counter();
        self.add_rules(&format!("when {} && {condition} -> Extra{MARK}", self.cue));
        let extra = self.add_brief_extra();
        self.mark(extra);
    }

    fn dead_rule(&mut self) {
        if self.draft.rng.bool() {
            self.lead_to_extra();
            let (extra, wait) = (self.add_brief_extra(), self.either(600, 400));
            let rule = format!("after {wait}ms {{ say(9) }}{MARK}");
            return self.draft.outline.extend(extra, &rule);
        }
        let wide = format!("when {} -> Extra", self.cue);
        let (cue, input) = (&self.cue, self.level.0);
        let narrow = format!("when {cue} && {input} > 9.0 -> Extra {{ say(9) }}{MARK}");
        self.add_rules(&self.either([&*wide, &narrow], [&narrow, &wide]).join("; "));
        self.add_brief_extra();
    }

    fn dead_arm(&mut self) {
        let (condition, kind) = (self.beyond_counter(), self.draft.one_of(&["pick", "best"]));
        let arms = [
            "1: Extra,".to_owned(),
            format!("2 if {condition}: Extra {{ say(9) }},{MARK}"),
        ];
        self.add_rules(&block(&format!("when {} -> {kind}", self.cue), &arms));
        self.add_brief_extra();
    }

    fn dead_end(&mut self) {
        self.lead_to_extra();
        let (head, members) = self.either(
            ("state Extra", "on hit { say(9) }"),
            ("final state Extra", ""),
        );
        let extra = self.draft.outline.add(NodeId::MACHINE, head, members);
        self.mark(extra);
        self.drop_assertions("can_reach");
    }

    fn dead_end_until_death(&mut self) {
        self.lead_to_extra();
        let members = self.either(String::new(), format!("after 2s -> {}", self.back));
        let extra = self.draft.outline.add(self.region, "state Extra", &members);
        self.mark(extra);
        self.drop_assertions("can_reach");
    }

    fn backward(&mut self) {
        let (state, rule) = match self.draft.rng.bool() {
            true => (self.host, self.either("-> Alive", "{ heal() }")),
            false => (
                self.draft.outline.find("Furious"),
                self.either("-> Angry", "{ heal() }"),
            ),
        };
        let rule = format!("on rallied if {} {rule}{MARK}", self.cue);
        self.draft.outline.extend(state, &rule);
    }

    fn gap(&mut self) {
        let (limit, above) = (self.draft.rng.u8(1..50), self.either(">", ">="));
        self.add_rules(&format!(
            "on shoved(force) if force < {limit}.0 -> Extra{MARK}; \
             on shoved(force) if force {above} {limit}.0 -> Extra {{ say(9) }}{MARK}"
        ));
        self.add_brief_extra();
    }

    fn false_never(&mut self) {
        let (var, cost, buggy, mended) = self.draft.one_of(&[
            ("ammo", "-= 1", ">= 0".to_owned(), "> 0".to_owned()),
            ("potions", "-= 2", "> 0".to_owned(), "> 1".to_owned()),
            ("stamina", "-= 60.0", ">= 40.0".into(), ">= 60.0".into()),
            (
                "combo",
                "+= 2",
                format!("< {COMBO}"),
                format!("< {}", COMBO - 1),
            ),
        ]);
        let (cue, guard) = (&self.cue, self.either(buggy, mended));
        self.add_rules(&format!(
            "when {cue} && {var} {guard} -> Extra {{ {var} {cost} }}"
        ));
        self.add_brief_extra();
        self.mark_assertions(|assertion| assertion.contains(var));
    }

    fn false_can_reach(&mut self) {
        self.lead_to_extra();
        let onward = self.either("Extra", &self.back);
        let second = format!("after 1s -> {onward}");
        let outline = &mut self.draft.outline;
        outline.add(self.region, "state Extra", "after 1s -> Further");
        outline.add(self.region, "state Further", &second);
        self.mark_assertions(|it| it.contains("can_reach") && !it.contains("Dead"));
    }
}
