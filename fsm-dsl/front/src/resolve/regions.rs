//! Keeps parallel regions from getting in each other's way.

use std::collections::HashMap;

use index_vec::{IndexVec, index_vec};

use super::machine::Builder;
use super::numbering::Drafts;

use fsm_dsl_ir::diagnostic::{Code, Diagnostic};
use fsm_dsl_ir::limits::PAUSES;
use fsm_dsl_ir::model::{Machine, NodeId, NodeKind, ParamId, Target, TargetKind};
use fsm_dsl_ir::source::Span;

/// What only one of two parallel regions can have.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Claim<'a> {
    Param(ParamId),
    Layer(&'a str),
}

/// The first state that `target` can lead to in a region parallel to `region`, and where.
fn trespass(machine: &Machine, region: NodeId, target: &Target) -> Option<(NodeId, Span)> {
    let mut found = None;
    machine.walk_target(target, &mut |target| {
        if let TargetKind::State(to) = target.kind
            && machine.parallel_regions(region, to.state).is_some()
        {
            found.get_or_insert((to.state, target.span));
        }
    });
    found
}

impl Builder<'_, '_> {
    pub fn check_parallel_regions(&mut self, drafts: &Drafts) {
        // Stubs are where an error left them, so where they are means nothing.
        let regions_are_as_written = drafts.nodes.iter().all(|&(id, draft, _)| {
            draft.kind == self.machine.nodes[id].kind && !draft.heading.is_stub
        });
        if regions_are_as_written && self.machine.nodes.iter().any(|node| node.has_regions()) {
            self.check_sharing();
            self.check_trespass();
        }
        self.check_pause_count();
    }

    fn check_pause_count(&mut self) {
        let nodes = &self.machine.nodes;
        let mut most: IndexVec<NodeId, usize> = index_vec![0; nodes.len()];
        for (id, node) in nodes.iter_enumerated().rev() {
            let inside = node.children.iter().map(|&child| most[child]);
            let inside = if node.has_regions() {
                inside.sum()
            } else {
                inside.max().unwrap_or(0)
            };
            most[id] = inside + usize::from(node.pause.is_some());
            if most[id] > PAUSES {
                let title =
                    format!("more than {PAUSES} states with a `pause` can be active together here");
                let error = Diagnostic::new(Code::Limit, node.decl.span, title);
                return self.report.error(error.help("pause one state around them"));
            }
        }
    }

    /// Nodes are in the order written, so if any two claims are parallel, two neighbours are.
    fn check_sharing(&mut self) {
        let machine = &self.machine;
        let mut latest = HashMap::new();
        for (id, node) in machine.nodes.iter_enumerated() {
            let layer = node
                .is_layer
                .then(|| (Claim::Layer(node.decl.own_name()), node.decl.span));
            let settings = node
                .settings
                .iter()
                .map(|setting| (Claim::Param(setting.param), setting.span));
            for (claim, span) in settings.chain(layer) {
                let Some((earlier, earlier_span)) = latest.insert(claim, (id, span)) else {
                    continue;
                };
                let Some((first, second)) = machine.parallel_regions(earlier, id) else {
                    continue;
                };
                let (deed, help) = match claim {
                    Claim::Param(param) => (
                        format!("set `{}`", machine.params[param].decl.name),
                        "give each region a param of its own, and combine the two in a `let`",
                    ),
                    Claim::Layer(name) => (
                        format!("hold a layer of clips named `{name}`"),
                        "rename one of them",
                    ),
                };
                let title = format!("the parallel regions `{first}` and `{second}` both {deed}");
                self.report.error(
                    Diagnostic::new(Code::Structure, span, title)
                        .label(format!("in `{second}`"))
                        .related(earlier_span, format!("in `{first}`"))
                        .help(help),
                );
            }
        }
    }

    fn check_trespass(&mut self) {
        let machine = &self.machine;
        let mut through_choices = HashMap::new();
        for rule in &machine.rules {
            let is_region =
                |&node: &NodeId| matches!(machine.nodes[node].kind, NodeKind::Region { .. });
            let (Some(target), Some(region)) =
                (&rule.target, machine.lineage(rule.node).find(is_region))
            else {
                continue;
            };
            target.walk(&mut |target| {
                let found = match target.kind {
                    TargetKind::State(_) => trespass(machine, region, target),
                    TargetKind::Choice(choice) => *through_choices
                        .entry((region, choice))
                        .or_insert_with(|| trespass(machine, region, target)),
                    _ => None,
                };
                let Some((state, named)) = found else { return };
                let Some((own, other)) = machine.parallel_regions(region, state) else {
                    return;
                };
                let name = machine.name_of(state);
                let title = format!(
                    "a rule in the region `{own}` cannot move the parallel region `{other}`"
                );
                let label = format!("`{name}` is in `{other}`");
                let error = Diagnostic::new(Code::Structure, target.span, title);
                let error = if named == target.span {
                    error.label(label)
                } else {
                    error.related(named, label)
                };
                self.report.error(error.help(format!(
                    "`raise` an event that `{other}` reacts to, or let it watch `in(..)`"
                )));
            });
        }
    }
}
