//! Describes the sequences.

use fsm_layout::{Place, Progress, Sequence, Table, Text};
use index_vec::Idx;

use super::Describer;
use fsm_dsl_ir::model::{ListedStep, Node, NodeId, Step};
use fsm_dsl_ir::program::{self, Expr, Program};

impl<T: Text> Describer<'_, T> {
    pub(super) fn sequences(&self, program: &Program) -> Table<Sequence<T>> {
        let machine = &program.machine;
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
                    .map(|&id| self.place(program, listing, id))
                    .collect(),
            },
        );
        sequences.collect()
    }

    fn place(&self, program: &Program, listing: &[ListedStep], id: NodeId) -> Place<T> {
        let machine = &program.machine;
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
            values: kept_values(program, node).into(),
        }
    }
}

/// The hidden vars that a step's wait reads, once for each time that it does.
fn kept_values(program: &Program, step: &Node) -> Vec<usize> {
    let mut vars = Vec::new();
    for rule in step.rules.iter().map(|&rule| &program.rules[rule]) {
        let waits = rule.timing.iter().flat_map(|timing| timing.wait.exprs());
        for expr in waits.chain([&rule.guard]) {
            expr.walk(&mut |part| match *part {
                Expr::Get(program::Place::Var(var)) if program.machine.vars[var].is_hidden => {
                    vars.push(var.index())
                }
                _ => {}
            });
        }
    }
    vars
}
