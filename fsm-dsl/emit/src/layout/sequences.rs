//! Describes the sequences.

use fsm_layout::{Place, Progress, Sequence, Table, Text};
use index_vec::Idx;

use super::Describer;
use fsm_dsl_ir::model::{Expr, ExprKind, ListedStep, Machine, Node, NodeId, Step, Trigger};

impl<T: Text> Describer<'_, T> {
    pub(super) fn sequences(&self, machine: &Machine) -> Table<Sequence<T>> {
        let owners = (machine.nodes.iter_enumerated()).filter(|(_, node)| node.sequence.is_some());
        let sequences = owners.map(
            |(
                owner,
                Node {
                    listing, children, ..
                },
            )| Sequence {
                owner: owner.index(),
                steps: (listing.iter())
                    .map(|part| (self.text)(&self.sources.one_line(part.span)))
                    .collect(),
                places: children
                    .iter()
                    .map(|&id| self.place(machine, listing, id))
                    .collect(),
            },
        );
        sequences.collect()
    }

    fn place(&self, machine: &Machine, listing: &[ListedStep], id: NodeId) -> Place<T> {
        let node = &machine.nodes[id];
        let start = node.decl.span.start;
        let at = match node.step {
            Some(Step::Start) => Progress::Start,
            Some(Step::End) => Progress::End,
            _ => Progress::Step(listing.partition_point(|part| part.span.end <= start)),
        };
        let rounds = listing.iter().enumerate().filter_map(|(step, part)| {
            let (body, var) = part.repeat?;
            body.range().contains(&start).then_some((step, var.index()))
        });
        Place {
            node: id.index(),
            at,
            clip: (self.text)(node.clip.map_or("", |clip| &machine.clips[clip].decl.name)),
            rounds: rounds.collect(),
            values: kept_values(machine, node).into(),
        }
    }
}

/// The hidden vars that a step's wait reads, once for each time that it does.
fn kept_values(machine: &Machine, step: &Node) -> Vec<usize> {
    let mut vars = Vec::new();
    for rule in step.rules.iter().map(|&rule| &machine.rules[rule]) {
        let lasting = match &rule.trigger {
            Trigger::When(phrase) => phrase.lasting.as_ref(),
            _ => None,
        };
        let waits = rule.wait().into_iter().flat_map(|wait| wait.exprs());
        for expr in waits.chain(rule.condition()).chain(lasting) {
            expr.walk(&mut |part: &Expr| match part.kind {
                ExprKind::Var(var) if machine.vars[var].is_hidden => vars.push(var.index()),
                _ => {}
            });
        }
    }
    vars
}
