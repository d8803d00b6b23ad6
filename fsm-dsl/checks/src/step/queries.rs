//! Queries: each fresh asking gets an unknown of its own, and a memo on the path says which it is.

use index_vec::{IndexVec, index_vec};

use super::execute::Executor;
use super::placement::Placed;
use crate::logic::{Budgeted, Dd, Digits, Source};
use fsm_dsl_ir::model::{Comparison, Machine, QueryId, Supplied};
use fsm_dsl_ir::program::{Expr, Stmt, walk_block};

/// How the game is taken to behave.
#[derive(Clone, Copy, PartialEq)]
pub enum Game {
    /// It does whatever the language allows. Only this proves anything.
    Any,
    /// No time passes, numbers are finite, a query has one answer throughout a step, and a var that
    /// the machine assigns is left alone.
    Steady,
}

/// Which answer is meant by a query in an expression that is not part of the step.
pub enum Meant {
    First,
    AfterTheStep,
    /// The one that these digits choose, by query.
    Chosen(IndexVec<QueryId, Digits>),
}

/// Where a query's memo is among a path's values.
#[derive(Clone, Copy)]
struct Memo {
    /// How often it has been asked afresh.
    count: usize,
    is_valid: usize,
    arguments: usize,
}

pub struct Queries {
    /// Empty for a steady game.
    memos: IndexVec<QueryId, Memo>,
    /// The most that each is asked afresh in a step.
    pub most: IndexVec<QueryId, usize>,
    meant: Meant,
    /// The different askings in the expression in hand.
    named: Vec<(QueryId, Vec<Expr>)>,
}

impl Queries {
    /// Adds the memos to the first values of a path.
    pub fn new(machine: &Machine, game: Game, values: &mut Vec<Dd>) -> Self {
        let queries = machine.queries.iter().filter(|_| game == Game::Any);
        let memos = queries.map(|query| {
            let count = values.len();
            values.resize(count + 2 + query.message.fields.len(), Dd::FALSE);
            Memo {
                count,
                is_valid: count + 1,
                arguments: count + 2,
            }
        });
        Self {
            memos: memos.collect(),
            most: index_vec![0; machine.queries.len()],
            meant: Meant::First,
            named: Vec::new(),
        }
    }

    /// Whether it matters when the game gets an action.
    pub fn has_memos(&self) -> bool {
        !self.memos.is_empty()
    }

    /// Begins an expression that is not part of the step.
    pub fn mean(&mut self, meant: Meant) {
        self.meant = meant;
        self.named.clear();
    }
}

impl Executor<'_> {
    /// The answer to an asking in the step.
    pub fn ask(&mut self, query: QueryId, arguments: &[Expr]) -> Budgeted<Dd> {
        let logic = self.logic;
        let Some(&memo) = self.queries.memos.get(query) else {
            return self.answer(query, None);
        };
        let mut is_same = self.read_here(memo.is_valid)?;
        for (index, argument) in (memo.arguments..).zip(arguments) {
            let value = self.eval(argument)?;
            if is_same != Dd::FALSE {
                let last = self.read_here(index)?;
                // Where the memo is not valid, it may hold a term of any type.
                let sides = [logic.choose(is_same, last, value)?, value];
                let is_equal = self.combine_values(&sides, &|terms| {
                    logic.compare(terms[0], Comparison::Equal, terms[1])
                })?;
                is_same = logic.and(is_same, is_equal)?;
            }
            self.write(index, value);
        }
        let count = self.read_here(memo.count)?;
        let more = logic.map(count, &mut |count| Ok(logic.leaf(count + 1)))?;
        let count = logic.simplify(logic.choose(is_same, count, more)?, self.path.condition)?;
        self.write(memo.count, count);
        self.write(memo.is_valid, Dd::TRUE);
        logic.map(count, &mut |count| {
            let count = count.max(1) as usize;
            self.queries.most[query] = self.queries.most[query].max(count);
            self.answer(query, Some(count - 1))
        })
    }

    /// The game has got an action, which may change any answer.
    pub fn forget_answers(&mut self) {
        for query in self.queries.memos.indices() {
            self.write(self.queries.memos[query].is_valid, Dd::FALSE);
        }
    }

    /// Passes over a block whose askings may have put other arguments in the memos.
    pub fn skip(&mut self, block: &[Stmt]) {
        walk_block(block, &mut |stmt| match stmt {
            Stmt::Ask(query, arguments, _) if !arguments.is_empty() => {
                if let Some(&memo) = self.queries.memos.get(*query) {
                    self.write(memo.is_valid, Dd::FALSE);
                }
            }
            Stmt::Run(proc) => self.skip(&self.program.procs[*proc].body),
            _ => {}
        });
    }

    /// The answer to a query in an expression that is not part of the step. Askings that are
    /// written alike agree.
    pub fn named_answer(&mut self, query: QueryId, arguments: &[Expr]) -> Budgeted<Dd> {
        if !self.queries.has_memos() {
            return self.answer(query, None);
        }
        let (logic, named) = (self.logic, &mut self.queries.named);
        let asking = (query, arguments.to_vec());
        if !named.contains(&asking) {
            named.push(asking.clone());
        }
        let earlier = named.iter().take_while(|&other| *other != asking);
        let nth = earlier.filter(|other| other.0 == query).count();
        let most = self.queries.most[query];
        match &self.queries.meant {
            Meant::First => self.answer(query, Some(nth)),
            Meant::AfterTheStep => self.answer(query, (nth > 0).then_some(most + nth)),
            Meant::Chosen(digits) => {
                let chosen = digits[query].select(logic, &Vec::from_iter(0..=most as u64))?;
                logic.map(chosen, &mut |nth| {
                    self.answer(query, Some(nth as usize).filter(|&nth| nth < most))
                })
            }
        }
    }

    /// The answer after so many others, or else the one that stays.
    fn answer(&self, query: QueryId, nth: Option<usize>) -> Budgeted<Dd> {
        let staying = Source::Input(Supplied::Answer(query));
        let source = nth.map_or(staying, |nth| Source::Answer(query, nth));
        let ty = self.program.machine.queries[query].ty;
        self.given(source, ty, Placed::Query(query))
    }
}
