//! Types the `fn`s, and bounds what calls come to.

use index_vec::{IndexVec, index_vec};

use super::checker::Site;
use super::graph::{Edges, dependency_order};
use super::machine::Builder;
use crate::syntax::tree::MemberKind;
use fsm_dsl_ir::diagnostic::{Code, Diagnostic};
use fsm_dsl_ir::limits;
use fsm_dsl_ir::model::{ExprKind, Extent, Member, RoutineId, Stmt, StmtKind, walk_block};
use fsm_dsl_ir::source::Span;

/// What a block comes to with its calls written out.
#[derive(Clone, Copy)]
struct Expanded {
    /// Its size is that of the longest path, since only one is run.
    extent: Extent,
    /// A `random` in it.
    draws: Option<Span>,
}

const EMPTY: Expanded = Expanded {
    extent: Extent::LEAF,
    draws: None,
};

fn expanded(block: &[Stmt], routines: &IndexVec<RoutineId, Expanded>) -> Expanded {
    let mut whole = EMPTY;
    for stmt in block {
        for expr in stmt.exprs() {
            whole.draws = whole.draws.or(expr
                .find(&|it| matches!(it.kind, ExprKind::Random(_)))
                .map(|it| it.span));
        }
        let parts = match &stmt.kind {
            StmtKind::If(_, then, otherwise) => {
                [expanded(then, routines), expanded(otherwise, routines)]
            }
            StmtKind::Run(id) => [routines[*id], EMPTY],
            _ => [EMPTY; 2],
        };
        let [first, second] = parts.map(|part| part.extent);
        whole.extent.hold(Extent {
            depth: first.depth.max(second.depth),
            size: first.size.max(second.size),
        });
        whole.draws = whole.draws.or(parts[0].draws).or(parts[1].draws);
    }
    whole
}

fn calls(block: &[Stmt]) -> Vec<(RoutineId, Span)> {
    let mut calls = Vec::new();
    walk_block(block, &mut |stmt| {
        if let StmtKind::Run(id) = stmt.kind {
            calls.push((id, stmt.span));
        }
    });
    calls
}

impl Builder<'_, '_> {
    pub fn check_routines(&mut self, declared: &[(Member, &MemberKind)]) {
        for &declaration in declared {
            let (Member::Routine(id), MemberKind::Routine(head, block)) = declaration else {
                continue;
            };
            let routine = self.machine.routines[id].clone();
            let mut checker = self
                .checker(Site::Stateless("a `fn`"))
                .within(routine.owner);
            for (written, field) in head.fields.iter().zip(routine.parameters.iter().flatten()) {
                checker.bind(&written.name, field.ty);
            }
            // With its parameters in doubt, no name in it can be judged.
            self.machine.routines[id].body =
                checker.block(block.as_ref().filter(|_| !head.has_errors));
        }
    }

    /// Refuses calls that never end, that come to too much, or that draw on every tick.
    pub fn check_calls(&mut self) {
        let machine = &self.machine;
        let edges: Edges<RoutineId> = machine.routines.iter().map(|it| calls(&it.body)).collect();
        let (order, cycles) = dependency_order(&edges);
        for cycle in cycles {
            let error = cycle.diagnostic("calls", |id| machine.routines[id].decl.name.clone());
            self.report
                .error(error.help("to do something again and again, write a loop in a `do`"));
        }
        let mut routines = index_vec![EMPTY; edges.len()];
        for id in order {
            let routine = &machine.routines[id];
            let whole = expanded(&routine.body, &routines);
            let excess = if whole.extent.depth > limits::EXPANDED_DEPTH {
                format!("nests more than {} deep", limits::EXPANDED_DEPTH)
            } else if whole.extent.size > limits::EXPANDED_SIZE {
                format!("runs more than {} statements", limits::EXPANDED_SIZE)
            } else {
                routines[id] = whole;
                continue;
            };
            let title = match routine.parameters {
                Some(_) => format!("with each call written out, this `fn` {excess}"),
                None => format!("between two waits, this sequence {excess}"),
            };
            self.report
                .error(Diagnostic::new(Code::Limit, routine.decl.span, title));
        }
        for stmt in machine.nodes.iter().flat_map(|node| &node.update) {
            if let Some(draw) = expanded(std::slice::from_ref(stmt), &routines).draws {
                let title = "`random` in `update` would have odds that depend on the frame rate";
                let error = match stmt.span.contains(draw) {
                    true => Diagnostic::new(Code::Structure, draw, title),
                    false => Diagnostic::new(Code::Structure, stmt.span, title)
                        .related(draw, "it leads to this"),
                };
                self.report
                    .error(error.help("draw at a steady pace, in `every 100ms { .. }`"));
            }
        }
    }
}
