//! Fills in what the states, regions and choices hold.

use std::collections::{HashMap, HashSet};

use super::checker::Site;
use super::draft::{Allowed, DraftChoice, DraftNode};
use super::machine::Builder;
use super::numbering::Drafts;
use super::scope::Want;
use super::sequence::clips_of;
use crate::syntax::tree::Hook;
use fsm_dsl_ir::diagnostic::{Code, Diagnostic};
use fsm_dsl_ir::model::{
    ChoiceArm, ChoiceId, Expr, ExprKind, Machine, Member, NodeId, Rule, Setting, Stmt, StmtKind,
    Target, TargetKind, Trigger, Type,
};

impl Builder<'_, '_> {
    pub fn check_settings_and_choices(&mut self, drafts: &Drafts) {
        for &(id, draft, _) in &drafts.nodes {
            self.check_settings(id, draft);
        }
        for (id, (draft, allowed)) in drafts.choices.iter_enumerated() {
            self.check_choice(id, draft, allowed);
        }
    }

    pub fn check_nodes(&mut self, drafts: &Drafts) {
        self.reset_own_vars();
        for &(id, draft, ref allowed) in &drafts.nodes {
            self.check_hooks(id, draft);
            self.check_pauses(id, draft);
            let steps = self.expand_sequence(id, draft);
            let clips = match &steps {
                Some(steps) => clips_of(steps),
                None => vec![self.machine.nodes[id].clip],
            };
            for rule in &draft.rules {
                let origin = self.draft.origin(&rule.mark, allowed);
                match self.checker(Site::Node(id)).rule(rule, origin) {
                    Some(
                        rule @ Rule {
                            trigger: Trigger::AnimEnd(_),
                            ..
                        },
                    ) => {
                        for &clip in &clips {
                            self.add_rule(Rule {
                                trigger: Trigger::AnimEnd(clip),
                                ..rule.clone()
                            });
                        }
                    }
                    Some(rule) => self.add_rule(rule),
                    None => {}
                }
            }
            if let Some((steps, sequence)) = steps.zip(draft.sequence.as_ref()) {
                self.add_steps(id, steps, &self.draft.origin(&sequence.mark, allowed));
            }
        }
        self.raise_done();
    }

    pub fn add_rule(&mut self, rule: Rule) {
        let node = &mut self.machine.nodes[rule.node];
        node.rules.push(self.machine.rules.push(rule));
    }

    /// Begins the `enter` of each state by giving its own vars their initial values.
    fn reset_own_vars(&mut self) {
        for (id, var) in self
            .machine
            .vars
            .iter_enumerated()
            .filter(|(_, var)| var.owner != NodeId::ROOT)
        {
            let span = var.decl.span;
            let initial = Expr {
                kind: ExprKind::Const(var.initial),
                ty: var.ty,
                span,
            };
            self.machine.nodes[var.owner].enter.push(Stmt {
                kind: StmtKind::Assign(id, initial),
                span,
            });
        }
    }

    /// Ends the `enter` of each final state by raising `done` in the nodes that it makes so, and that have rules for it.
    fn raise_done(&mut self) {
        let Machine { nodes, rules, .. } = &mut self.machine;
        let listening = HashSet::<_>::from_iter(
            rules
                .iter()
                .filter(|it| matches!(it.trigger, Trigger::Done))
                .map(|it| it.node),
        );
        for id in nodes.indices() {
            let Some(parent) = nodes[id].parent.filter(|_| nodes[id].is_final()) else {
                continue;
            };
            let span = nodes[id].decl.span;
            let raise = |node| Stmt {
                kind: StmtKind::RaiseDone(node),
                span,
            };
            if listening.contains(&parent) {
                nodes[id].enter.push(raise(parent));
            }
            if let Some(holder) = nodes[parent]
                .parent
                .filter(|it| nodes[*it].has_regions() && listening.contains(it))
            {
                let is_done = Expr {
                    kind: ExprKind::Done(holder),
                    ty: Type::Bool,
                    span,
                };
                nodes[id].enter.push(Stmt {
                    kind: StmtKind::If(is_done, vec![raise(holder)], Vec::new()),
                    span,
                });
            }
        }
    }

    fn check_pauses(&mut self, id: NodeId, draft: &DraftNode) {
        let mut checker = self.checker(Site::Node(id));
        let mut conditions =
            Vec::from_iter(draft.pauses.iter().map(|it| checker.expr(it, Type::Bool)));
        self.machine.nodes[id].pause = match conditions[..] {
            [Expr { span, .. }, _, ..] => Some(Expr {
                kind: ExprKind::Any(conditions),
                ty: Type::Bool,
                span,
            }),
            _ => conditions.pop(),
        };
    }

    fn check_hooks(&mut self, id: NodeId, draft: &DraftNode) {
        for &(hook, block, _) in &draft.hooks {
            let block = self.checker(Site::Node(id)).block(Some(block));
            let node = &mut self.machine.nodes[id];
            match hook {
                Hook::Enter => node.enter.extend(block),
                Hook::Update => node.update.extend(block),
                Hook::Exit => node.exit.extend(block),
            }
        }
    }

    fn check_settings(&mut self, id: NodeId, draft: &DraftNode) {
        let mut earlier = HashMap::new();
        for &(written, generation) in &draft.settings {
            let mut checker = self.checker(Site::Node(id));
            let Some(Member::Param(param)) = checker.find(Want::Param, &written.name) else {
                checker.expr(&written.value, Type::Error);
                continue;
            };
            let ty = self.machine.params[param].ty;
            let value = self.checker(Site::Node(id)).setting(&written.value, ty);
            let setting = Setting {
                param,
                value,
                span: written.name.span.to(written.value.span),
            };
            let settings = &mut self.machine.nodes[id].settings;
            let (position, last) = earlier.entry(param).or_insert((settings.len(), generation));
            if *position == settings.len() {
                settings.push(setting);
            } else if *last < generation {
                (settings[*position], *last) = (setting, generation);
            } else {
                let title = format!(
                    "`{}` sets `{}` twice",
                    draft.heading.name.text, written.name.text
                );
                let error = Diagnostic::new(Code::Structure, setting.span, title);
                self.report.error(
                    error
                        .related(settings[*position].span, "first set here")
                        .help("keep one"),
                );
            }
        }
    }

    fn check_choice(&mut self, id: ChoiceId, draft: &DraftChoice, allowed: &Allowed) {
        let mut arms = Vec::new();
        for (arm, mark) in &draft.arms {
            let origin = self.draft.origin(mark, allowed);
            let node = self.machine.choices[id].node;
            let mut checker = self.checker(Site::Stateless("a choice")).within(node);
            let condition = arm
                .condition
                .as_ref()
                .map(|it| checker.expr(it, Type::Bool));
            arms.push(ChoiceArm {
                condition,
                target: checker.target(&arm.target, &draft.heading.name.text),
                block: checker.block(arm.block.as_ref()),
                span: arm.span,
                origin,
            });
        }
        let (name, span) = (&draft.heading.name.text, draft.heading.name.span);
        match arms.iter().position(|arm| arm.condition.is_none()) {
            Some(last) => {
                if let Some(later) = arms.get(last + 1) {
                    let title = format!("`else` must be the last line of the choice `{name}`");
                    let error = Diagnostic::new(Code::Structure, arms[last].span, title);
                    self.report
                        .error(error.related(later.span, "this would never be tried"));
                }
                arms.truncate(last + 1);
            }
            None => {
                if !draft.has_errors && !draft.heading.is_stub {
                    let title = format!("the choice `{name}` has no `else`");
                    let help = "a choice must always decide: end it with `else -> State` or `else -> stay`";
                    self.report
                        .error(Diagnostic::new(Code::Structure, span, title).help(help));
                }
                let target = Target {
                    kind: TargetKind::Stay,
                    span,
                };
                let origin = self.machine.choices[id].decl.origin.clone();
                arms.push(ChoiceArm {
                    condition: None,
                    target,
                    block: Vec::new(),
                    span,
                    origin,
                });
            }
        }
        self.machine.choices[id].arms = arms;
    }
}
