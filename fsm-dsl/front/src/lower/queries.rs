//! Takes the queries and `random`s out of expressions, and makes each a statement under the conditions
//! that lead to it. So what reads the program can go on treating expressions as free of effects.

use std::mem;

use fsm_dsl_ir::model::Type;
use fsm_dsl_ir::program::{Block, Expr, Place, Plan, Stmt, TempRole, Wait};

use super::builder::{Builder, branch};

impl Builder<'_> {
    /// Does it for all the code.
    pub fn hoist_queries(&mut self) {
        if self.machine.queries.is_empty() && !self.program.uses_chance {
            return;
        }
        let (mut procs, mut own) = (
            mem::take(&mut self.program.procs),
            mem::take(&mut self.program.own),
        );
        let of_nodes = own.iter_mut().flat_map(|it| [&mut it.poll, &mut it.update]);
        for block in procs.iter_mut().map(|it| &mut it.body).chain(of_nodes) {
            self.hoist_in(block);
        }
        (self.program.procs, self.program.own) = (procs, own);
    }

    /// Finds a value now, and gives what stands for it later.
    pub fn verdict(&mut self, ty: Type, value: Expr, block: &mut Block) -> Expr {
        let role = TempRole::Verdict(ty, self.program.temps.len());
        block.push(self.set(role, value));
        self.get(role)
    }

    fn hoist_in(&mut self, block: &mut Block) {
        for mut stmt in mem::take(block) {
            let (exprs, blocks) = parts(&mut stmt);
            let asks = exprs.iter().any(|it| it.asks());
            blocks.into_iter().for_each(|inner| self.hoist_in(inner));
            let mut hoister = Hoister {
                builder: self,
                answers: 0,
            };
            match stmt {
                Stmt::If(condition, then, otherwise) if asks && otherwise.is_empty() => {
                    block.extend(hoister.guarded(condition, then));
                }
                _ => {
                    parts(&mut stmt)
                        .0
                        .into_iter()
                        .for_each(|it| hoister.hoist(it, block));
                    block.push(stmt);
                }
            }
        }
    }
}

/// Works on the expressions of one statement.
struct Hoister<'a, 'b> {
    builder: &'a mut Builder<'b>,
    answers: usize,
}

impl Hoister<'_, '_> {
    /// Adds the askings of an expression to a block, and leaves what reads their answers there.
    fn hoist(&mut self, expr: &mut Expr, block: &mut Block) {
        if !expr.asks() {
            return;
        }
        let is_all = matches!(expr, Expr::All(_));
        match expr {
            Expr::Ask(query, arguments) => {
                arguments.iter_mut().for_each(|it| self.hoist(it, block));
                let temp = self.builder.temp(TempRole::Answer(*query, self.answers));
                self.answers += 1;
                block.push(Stmt::Ask(*query, mem::take(arguments), temp));
                *expr = Expr::Get(Place::Temp(temp));
            }
            Expr::Random(ty, range) => {
                range.iter_mut().for_each(|it| self.hoist(it, block));
                let temp = self.builder.temp(TempRole::Drawn(*ty, self.answers));
                self.answers += 1;
                block.push(Stmt::Draw(range.clone(), temp));
                *expr = Expr::Get(Place::Temp(temp));
            }
            Expr::If(ty, parts) => {
                let [condition, outcomes @ ..] = &mut **parts;
                self.hoist(condition, block);
                if outcomes.iter().any(Expr::asks) {
                    let role = TempRole::Verdict(*ty, self.builder.program.temps.len());
                    let found = self.builder.get(role);
                    let [then, otherwise] = outcomes.each_mut().map(|outcome| {
                        let mut own = Block::new();
                        self.hoist(outcome, &mut own);
                        own.push(self.builder.set(role, outcome.clone()));
                        own
                    });
                    block.extend(branch(condition.clone(), then, otherwise));
                    *expr = found;
                }
            }
            Expr::All(parts) | Expr::Any(parts) => {
                *expr = self.chain(mem::take(parts), is_all, block)
            }
            Expr::Not(operand) => self.hoist(operand, block),
            Expr::Compare(_, sides) => sides.iter_mut().for_each(|it| self.hoist(it, block)),
            Expr::Apply(_, operands) => operands.iter_mut().for_each(|it| self.hoist(it, block)),
            _ => {}
        }
    }

    /// The parts without a query go first, and each other is reached only if none has decided.
    fn chain(&mut self, parts: Vec<Expr>, is_all: bool, block: &mut Block) -> Expr {
        let join = |parts| {
            if is_all {
                Expr::all(parts)
            } else {
                Expr::any(parts)
            }
        };
        let (asking, plain): (Vec<_>, Vec<_>) = parts.into_iter().partition(Expr::asks);
        let mut links = vec![(Block::new(), join(plain))];
        for mut part in asking {
            let mut own = Block::new();
            self.hoist(&mut part, &mut own);
            // An answer cannot be read outside its block.
            if own
                .iter()
                .any(|it| matches!(it, Stmt::Ask(..) | Stmt::Draw(..)))
            {
                part = self.builder.verdict(Type::Bool, part, &mut own);
            }
            links.push((own, part));
        }
        let value = join(links.iter().map(|(_, part)| part.clone()).collect());
        let undecided = links
            .into_iter()
            .map(|(own, part)| (own, if is_all { part } else { !part }));
        block.extend(nest(undecided.collect(), Block::new()));
        value
    }

    /// An `if` without an `else`, which needs no verdicts.
    fn guarded(&mut self, condition: Expr, then: Block) -> Block {
        let parts = match condition {
            Expr::All(parts) => parts,
            _ => vec![condition],
        };
        let (asking, plain): (Vec<_>, Vec<_>) = parts.into_iter().partition(Expr::asks);
        let links = [Expr::all(plain)]
            .into_iter()
            .chain(asking)
            .map(|mut part| {
                let mut own = Block::new();
                self.hoist(&mut part, &mut own);
                (own, part)
            });
        nest(links.collect(), then)
    }
}

/// Runs each block, and goes on only if the condition beside it is true.
fn nest(links: Vec<(Block, Expr)>, last: Block) -> Block {
    links.into_iter().rfold(last, |rest, (mut own, goes_on)| {
        own.extend(branch(goes_on, rest, Block::new()));
        own
    })
}

/// The expressions of a statement that can be the user's, in order, and its blocks.
fn parts(stmt: &mut Stmt) -> (Vec<&mut Expr>, Vec<&mut Block>) {
    match stmt {
        Stmt::If(condition, then, otherwise) => (vec![condition], vec![then, otherwise]),
        Stmt::Match(_, arms) => (Vec::new(), arms.iter_mut().map(|it| &mut it.1).collect()),
        Stmt::MatchRoute(arms) => (Vec::new(), arms.iter_mut().map(|it| &mut it.1).collect()),
        Stmt::EachMoment(_, block) | Stmt::Turn(_, block) => (Vec::new(), vec![block]),
        Stmt::Pick(arms, none) => {
            let (weights, mut blocks): (_, Vec<_>) =
                arms.iter_mut().map(|(weight, arm)| (weight, arm)).unzip();
            blocks.push(none);
            (weights, blocks)
        }
        Stmt::Set(_, value)
        | Stmt::Arm(_, Wait::Exactly(value))
        | Stmt::Plan(Plan::Foresee(_, value) | Plan::Start(_, value) | Plan::Revise(_, value)) => {
            (vec![value], Vec::new())
        }
        Stmt::Arm(_, Wait::Between(low, high)) => (vec![low, high], Vec::new()),
        Stmt::Call(_, values) | Stmt::Raise(_, values) => (values.iter_mut().collect(), Vec::new()),
        Stmt::Plan(
            Plan::Begin
            | Plan::ForeseeCountdown(_)
            | Plan::Hold(_)
            | Plan::Pause(..)
            | Plan::Skip(_),
        )
        | Stmt::Ask(..)
        | Stmt::Draw(..)
        | Stmt::Advance(_)
        | Stmt::RaiseDone(_)
        | Stmt::Run(_)
        | Stmt::Return
        | Stmt::SetCursor(..)
        | Stmt::Remember(_)
        | Stmt::SetRoute(_)
        | Stmt::AdvanceTimers
        | Stmt::Restart(_)
        | Stmt::Clear(_)
        | Stmt::Play(_)
        | Stmt::OfferSent
        | Stmt::OfferRaised(_)
        | Stmt::Note(_) => (Vec::new(), Vec::new()),
    }
}
