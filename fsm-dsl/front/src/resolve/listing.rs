//! Lists the parts of a sequence as it is written, by which saves find a wait again after an edit.

use super::machine::Builder;
use crate::syntax::tree::{Block, Step, StmtKind};
use fsm_dsl_ir::model::{ListedStep, NodeId};
use fsm_dsl_ir::source::Span;

impl Builder<'_, '_> {
    /// Adds a block's parts to a node's listing. `repeats` counts those around it.
    pub fn list_steps(&mut self, node: NodeId, block: &Block, repeats: usize) {
        for stmt in &block.stmts {
            let (blocks, count) = match &stmt.kind {
                StmtKind::If(_, then, otherwise) => ([Some(then), otherwise.as_ref()], None),
                StmtKind::Step(step) => match &**step {
                    Step::Repeat(count, body) => ([Some(body), None], Some(count)),
                    Step::While(_, body) => ([Some(body), None], None),
                    Step::Clip(..) | Step::Wait(_) | Step::Leave(_) => ([None; 2], None),
                },
                _ => ([None; 2], None),
            };
            let repeats = repeats + usize::from(count.is_some());
            let repeat = blocks[0].zip(count).map(|(body, count)| {
                (
                    body.span,
                    self.hidden.rounds(&self.machine, node, repeats, count.span),
                )
            });
            let end = blocks[0].map_or(stmt.span.end, |body| body.span.start);
            let span = Span { end, ..stmt.span };
            self.machine.nodes[node]
                .listing
                .push(ListedStep { span, repeat });
            for body in blocks.into_iter().flatten() {
                self.list_steps(node, body, repeats);
            }
        }
        let start = block.span.end.saturating_sub(1);
        let span = Span {
            start,
            ..block.span
        };
        self.machine.nodes[node]
            .listing
            .push(ListedStep { span, repeat: None });
    }
}
