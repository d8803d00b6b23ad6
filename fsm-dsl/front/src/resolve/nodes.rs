//! Fills in what the states, regions and choices hold.

use std::collections::HashMap;

use super::checker::Site;
use super::draft::{Allowed, DraftChoice, DraftNode};
use super::machine::Builder;
use super::numbering::Drafts;
use super::scope::Want;
use crate::syntax::tree::Hook;
use fsm_dsl_ir::diagnostic::{Code, Diagnostic};
use fsm_dsl_ir::model::{ChoiceArm, ChoiceId, Member, NodeId, Setting, Target, TargetKind, Type};

impl Builder<'_, '_> {
    pub fn check_nodes(&mut self, drafts: &Drafts) {
        for (id, (draft, allowed)) in drafts.nodes.iter_enumerated() {
            self.check_hooks(id, draft);
            self.check_settings(id, draft);
            for rule in &draft.rules {
                let origin = self.draft.origin(&rule.mark, allowed);
                if let Some(rule) = self.checker(Site::Node(id)).rule(id, rule, origin) {
                    let rule = self.machine.rules.push(rule);
                    self.machine.nodes[id].rules.push(rule);
                }
            }
        }
        for (id, (draft, allowed)) in drafts.choices.iter_enumerated() {
            self.check_choice(id, draft, allowed);
        }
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
        for &(written, layer) in &draft.settings {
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
            let (position, last_layer) = earlier.entry(param).or_insert((settings.len(), layer));
            if *position == settings.len() {
                settings.push(setting);
            } else if *last_layer < layer {
                (settings[*position], *last_layer) = (setting, layer);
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
            let mut checker = self.checker(Site::Stateless("a choice"));
            let condition = arm
                .condition
                .as_ref()
                .map(|it| checker.expr(it, Type::Bool));
            arms.push(ChoiceArm {
                condition,
                target: checker.target(&arm.target),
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
                    span,
                    origin,
                });
            }
        }
        self.machine.choices[id].arms = arms;
    }
}
