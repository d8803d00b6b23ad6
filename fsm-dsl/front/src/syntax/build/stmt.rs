//! Blocks and statements.

use super::{At, Builder};
use crate::syntax::grammar::Rule;
use crate::syntax::parse_tree::refuse_nesting;
use crate::syntax::tree::{Assign, Attributes, Block, Step, Stmt, StmtKind};
use fsm_dsl_ir::limits;

impl<'a> Builder<'a> {
    pub(super) fn block(&mut self, at: At<'a>) -> Block {
        self.nesting += 1;
        let stmts = self.entries(at, Self::statement, |builder, at| {
            Some(Stmt {
                kind: StmtKind::Error,
                span: builder.span(at),
            })
        });
        self.nesting -= 1;
        let span = self.span(at);
        Block { stmts, span }
    }

    pub(super) fn block_in(&mut self, at: At<'a>) -> Option<Block> {
        Some(self.block(at.child(Rule::block)?))
    }

    fn step(&mut self, at: At<'a>) -> Option<Step> {
        Some(match (at.rule(), self.first_token(at).text) {
            (Rule::clip, keyword) => Step::Clip(self.name_in(at)?, keyword == "loop"),
            (Rule::wait_for | Rule::awaiting, _) => Step::Wait(Box::new(self.rule(at)?)),
            (Rule::leave, _) => Step::Leave(self.target_in(at)),
            (Rule::repetition, "repeat") => Step::Repeat(self.needed_expr(at), self.block_in(at)?),
            (Rule::repetition, _) => Step::While(self.needed_expr(at), self.block_in(at)?),
            _ => return None,
        })
    }

    fn statement(&mut self, at: At<'a>, _: Attributes) -> Option<Stmt> {
        let kind = match at.rule() {
            Rule::call => StmtKind::Call(self.call_in(at)?),
            Rule::raise => StmtKind::Raise(self.call_in(at)?),
            Rule::assignment => {
                let operator = match self.tokens.list[at.part().tokens.start + 1].text {
                    "=" => Assign::Set,
                    "+=" => Assign::Add,
                    _ => Assign::Subtract,
                };
                StmtKind::Assign(self.name_in(at)?, operator, self.needed_expr(at))
            }
            Rule::branch => return self.branch(at),
            Rule::binding => StmtKind::Let(self.name_in(at)?, self.needed_expr(at)),
            _ => StmtKind::Step(Box::new(self.step(at)?)),
        };
        let span = self.span(at);
        Some(Stmt { kind, span })
    }

    /// The grammar gives a chain of `else if` flat, and the tree nests it.
    fn branch(&mut self, at: At<'a>) -> Option<Stmt> {
        let cases: Vec<At<'a>> = at.all(Rule::case).collect();
        let outside = self.nesting;
        if let Some(&excess) = cases.get(limits::NESTING.saturating_sub(outside)) {
            refuse_nesting(self.first_token(excess), self.report);
            return None;
        }
        self.nesting = outside + cases.len() - 1;
        let mut rest = self.block_in(at);
        for (depth, case) in cases.into_iter().enumerate().rev() {
            self.nesting = outside + depth;
            let then = match case.child(Rule::block) {
                Some(block) => self.block(block),
                None => Block {
                    stmts: Vec::new(),
                    span: self.end_of(case),
                },
            };
            let span = self.span(case).to(self.span(at));
            let kind = StmtKind::If(self.needed_expr(case), then, rest);
            let stmts = vec![Stmt { kind, span }];
            rest = Some(Block { stmts, span });
        }
        rest?.stmts.pop()
    }
}
