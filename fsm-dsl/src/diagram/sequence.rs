//! The steps of a `do`, as the lines of its box.

use std::collections::HashMap;

use fsm_dsl_front::syntax::tree::{Block, MemberKind, Step, Stmt, StmtKind};
use fsm_dsl_ir::model::{Machine, Node, RuleId};
use fsm_dsl_ir::source::Sources;

use super::{Caption, Kind, Subject};
use crate::Compilation;

/// What to draw for a sequence.
#[derive(Default)]
pub struct Listing {
    /// The `do`, and each step under it.
    pub lines: Vec<Caption>,
    /// The line and the rule of each `->`.
    pub exits: Vec<(usize, RuleId)>,
}

/// Lists a node's sequence from its text, since the model has only what that expands to.
/// Without `blocks`, it leaves out the statements that are no steps.
pub fn listing(machine: &Machine, node: &Node, compilation: &Compilation, blocks: bool) -> Listing {
    let member = node.sequence.and_then(|span| compilation.member_at(span));
    let Some(MemberKind::Sequence(block)) = member.map(|it| &it.kind) else {
        return Listing::default();
    };
    let mut rules = HashMap::new();
    for &rule in node
        .children
        .iter()
        .flat_map(|&it| &machine.nodes[it].rules)
    {
        rules.entry(machine.rules[rule].span.start).or_insert(rule);
    }
    let origin = &machine.nodes[node.children[0]].decl.origin;
    let mut lister = Lister {
        machine,
        sources: &compilation.sources,
        rules,
        blocks,
        is_inherited: origin.inherited_from.is_some(),
        listing: Listing::default(),
    };
    lister.block("do".to_owned(), block, 0);
    lister.listing
}

struct Lister<'a> {
    machine: &'a Machine,
    sources: &'a Sources,
    /// The first rule of each wait and `->` that can be reached, by where it starts.
    rules: HashMap<usize, RuleId>,
    blocks: bool,
    is_inherited: bool,
    listing: Listing,
}

impl Lister<'_> {
    fn line(&mut self, text: String, depth: usize, wait: Option<RuleId>) {
        self.listing.lines.push(Caption {
            depth,
            is_step: true,
            kind: wait.map_or(Kind::Plain, |it| Kind::of(&self.machine.rules[it])),
            id: wait.map(|it| Subject::Rule(it).id()),
            ..Caption::plain(text, self.is_inherited)
        });
    }

    fn block(&mut self, head: String, block: &Block, depth: usize) {
        let mut cause = (depth > 0).then(|| head.clone());
        self.line(head, depth, None);
        for stmt in &block.stmts {
            self.step(stmt, depth + 1, &mut cause);
        }
    }

    /// `cause` is the latest wait or branch, if every way here has the same.
    fn step(&mut self, stmt: &Stmt, depth: usize, cause: &mut Option<String>) {
        let (sources, first) = (self.sources, self.listing.lines.len());
        let rule = self.rules.get(&stmt.span.start).copied();
        let step = match &stmt.kind {
            StmtKind::Step(step) => Some(&**step),
            _ => None,
        };
        match (&stmt.kind, step) {
            _ if !self.blocks && !self.has_step(stmt) => {}
            (StmtKind::If(..), _) => self.branches(stmt, depth),
            (_, Some(Step::Repeat(count, body))) => {
                self.block(
                    format!("repeat {}", sources.one_line(count.span)),
                    body,
                    depth,
                );
            }
            (_, Some(Step::While(test, body))) => {
                self.block(
                    format!("while {}", sources.one_line(test.span)),
                    body,
                    depth,
                );
            }
            (_, Some(Step::Leave(_))) if rule.is_some() => {
                self.line(String::new(), depth, None);
                let words = cause.as_ref().map(|it| format!("do: {it}"));
                self.listing.lines[first].cause = words.or(Some("do".to_owned()));
                self.listing.exits.extend(rule.map(|rule| (first, rule)));
            }
            _ => self.line(sources.one_line(stmt.span), depth, rule),
        }
        let added = &self.listing.lines[first..];
        if added.iter().any(|line| line.id.is_some()) {
            *cause = (added.len() == 1).then(|| added[0].text.clone());
        }
    }

    /// An `if`, with each `else if` at the same depth.
    fn branches(&mut self, mut stmt: &Stmt, depth: usize) {
        let mut keyword = "if";
        while let StmtKind::If(condition, then, otherwise) = &stmt.kind {
            let condition = self.sources.one_line(condition.span);
            self.block(format!("{keyword} {condition}"), then, depth);
            let Some(otherwise) = otherwise else { return };
            match &otherwise.stmts[..] {
                [only] if matches!(only.kind, StmtKind::If(..)) => {
                    (stmt, keyword) = (only, "else if")
                }
                _ => return self.block("else".to_owned(), otherwise, depth),
            }
        }
    }

    fn has_step(&self, stmt: &Stmt) -> bool {
        match &stmt.kind {
            StmtKind::If(_, then, otherwise) => {
                let others = otherwise.iter().flat_map(|block| &block.stmts);
                then.stmts.iter().chain(others).any(|it| self.has_step(it))
            }
            // `wait (time)` is parsed as a call, so only its rule tells what it is.
            kind => matches!(kind, StmtKind::Step(_)) || self.rules.contains_key(&stmt.span.start),
        }
    }
}
