//! Random machines with random assertions, and what the checks say of them.

use std::collections::BTreeSet;
use std::ops::Range;

use fastrand::Rng;
use fsm_dsl::Compilation;
use fsm_dsl::checks::find_design_bugs_within;
use fsm_dsl::compile::compile_text_without_checks;
use fsm_dsl::diagnostic::{Code, Diagnostic};
use fsm_dsl::limits::CHECK_WORK;
use fsm_dsl::model::{Assertion, NodeId, RuleId, Step, Type};
use fsm_dsl::program::Program;
use fsm_dsl::source::Span;

use crate::support::{program_of, shown};

/// `CHECK_SEEDS=FIRST..END` starts a longer hunt, on other seeds and with the full budget.
fn hunt() -> Option<Range<u64>> {
    let range = std::env::var("CHECK_SEEDS").ok()?;
    let (first, end) = range.split_once("..").unwrap();
    Some(first.parse().unwrap()..end.parse().unwrap())
}

pub fn seeds(usual: u64, thorough: u64) -> Range<u64> {
    hunt().unwrap_or(0..fsm_random::sample_size(usual, thorough))
}

pub struct Checked {
    pub seed: u64,
    pub text: String,
    pub compilation: Compilation,
}

impl Checked {
    /// `None` if the machine is not wanted, or has an error that stops the checks early.
    pub fn new(
        seed: u64,
        mut text: String,
        budget: u64,
        is_wanted: &dyn Fn(&Program) -> bool,
    ) -> Option<Self> {
        let plain = compile_text_without_checks("random.fsm", &text);
        let program = program_of(&plain).filter(|program| is_wanted(program))?;
        text.insert_str(
            text.rfind('}').unwrap(),
            &assertions(program, &mut Rng::with_seed(seed)),
        );
        let mut compilation = compile_text_without_checks("random.fsm", &text);
        let budget = if hunt().is_some() { CHECK_WORK } else { budget };
        compilation.diagnostics =
            find_design_bugs_within(&compilation, program_of(&compilation).unwrap(), budget);
        let checked = Self {
            seed,
            text,
            compilation,
        };
        let is_cut_short = checked.has(Code::NoBand) || checked.has(Code::EndlessClip);
        (!is_cut_short).then_some(checked)
    }

    pub fn program(&self) -> &Program {
        program_of(&self.compilation).unwrap()
    }

    pub fn describe(&self) -> String {
        format!(
            "seed {}:\n{}\n{}",
            self.seed,
            self.text,
            shown(&self.compilation)
        )
    }

    pub fn findings(&self, code: Code) -> impl Iterator<Item = &Diagnostic> {
        self.compilation
            .diagnostics
            .iter()
            .filter(move |found| found.code == code)
    }

    pub fn has(&self, code: Code) -> bool {
        self.findings(code).next().is_some()
    }

    pub fn finding_at(&self, code: Code, span: Span) -> Option<&Diagnostic> {
        self.findings(code).find(|found| found.primary.span == span)
    }

    /// The states at whose names a check points.
    pub fn states(&self, code: Code) -> BTreeSet<NodeId> {
        let nodes = &self.program().machine.nodes;
        nodes
            .indices()
            .filter(|&node| self.finding_at(code, nodes[node].decl.span).is_some())
            .collect()
    }

    /// The states that are said to last for good, and the ends of sequences that are.
    pub fn dead_ends(&self) -> BTreeSet<NodeId> {
        let (machine, mut found) = (&self.program().machine, BTreeSet::new());
        for state in self.states(Code::DeadEnd) {
            let node = &machine.nodes[state];
            let title = &self
                .finding_at(Code::DeadEnd, node.decl.span)
                .unwrap()
                .title;
            let ends = node
                .children
                .iter()
                .filter(|&&it| machine.nodes[it].step == Some(Step::End));
            match title.strip_prefix(&format!("`{}` can never be left", node.decl.name)) {
                Some("") => _ = found.insert(state),
                Some(rest) => found.extend(ends.filter(|&&end| {
                    let clip = machine.nodes[end]
                        .clip
                        .map(|it| &machine.clips[it].decl.name);
                    rest.ends_with("ended")
                        || rest
                            .ends_with(&clip.map_or("no clip".to_owned(), |it| format!("`{it}`")))
                })),
                None => {}
            }
        }
        found
    }

    pub fn dead_rules(&self) -> BTreeSet<RuleId> {
        let rules = &self.program().machine.rules;
        rules
            .indices()
            .filter(|&rule| self.finding_at(Code::DeadRule, rules[rule].head).is_some())
            .collect()
    }

    pub fn is_proved(&self, assertion: &Assertion) -> bool {
        [Code::Assertion, Code::Unproved]
            .iter()
            .all(|&code| self.finding_at(code, assertion.span).is_none())
    }
}

fn assertions(program: &Program, rng: &mut Rng) -> String {
    let machine = &program.machine;
    let states = machine.nodes.iter().filter(|node| node.is_shown());
    let states: Vec<_> = states.map(|state| &state.decl.name).collect();
    let mut facts: Vec<_> = states.iter().map(|state| format!("in({state})")).collect();
    facts.extend(machine.latches.iter().map(|latch| latch.decl.name.clone()));
    facts.extend(
        machine
            .cooldowns
            .iter()
            .map(|each| format!("ready({})", each.decl.name)),
    );
    let vars = machine.vars.iter();
    for var in vars.filter(|var| var.owner == NodeId::ROOT && !var.is_hidden) {
        let (name, initial) = (&var.decl.name, machine.types.show(var.initial));
        match var.ty {
            Type::Host(_) => {}
            Type::Bool | Type::Enum(_) => facts.push(format!("({name} == {initial})")),
            _ => facts.extend([
                format!("({name} > {initial})"),
                format!("({name} < {initial})"),
            ]),
        }
    }
    let Some(goal) = rng.choice(&states) else {
        return String::new();
    };
    let mut text = format!("    assert can_reach {goal}\n");
    for sign in ["", "!"] {
        let [a, b] = [(); 2].map(|()| rng.choice(&facts).unwrap());
        text += &format!("    assert never {a} && {sign}{b}\n");
    }
    text
}
