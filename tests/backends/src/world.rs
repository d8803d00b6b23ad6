//! A game that answers any machine's queries, and keeps all that it gets.

use std::sync::Arc;

use fastrand::Rng;
use fsm_dsl::interpret::Happening;
use fsm_dsl::model::{QueryId, Type, Value, VariantId};
use fsm_dsl::program::Program;
use index_vec::Idx;

use crate::Output;
use crate::case::stirred;

/// What each enemy did or asked, in order.
type Log = Vec<(usize, Output)>;

/// Answers from the log so far, the enemy and the query.
type Answer = Box<dyn FnMut(&Log, usize, QueryId) -> Value>;

/// The `Game` and `IndexedGame` of every machine here.
pub struct World {
    /// The enemy that is taking a step.
    pub enemy: usize,
    /// What each enemy did or asked, in order.
    pub log: Log,
    answer: Answer,
}

impl World {
    /// One that answers from the log so far, the enemy and the query.
    pub fn new(answer: impl FnMut(&Log, usize, QueryId) -> Value + 'static) -> Self {
        Self {
            enemy: 0,
            log: Vec::new(),
            answer: Box::new(answer),
        }
    }

    /// One in which every question and action, of any enemy, changes all later answers.
    pub fn fickle(program: &Arc<Program>, seed: u64) -> Self {
        let program = Arc::clone(program);
        Self::new(move |log, _, query| {
            let rng = &mut Rng::with_seed(seed ^ log.len() as u64);
            let value = match program.machine.queries[query].ty {
                Type::Bool => Value::Bool(rng.bool()),
                Type::Int => Value::Int(rng.i32(-1..4)),
                Type::Float => Value::Float(f32::from(rng.i8(-1..6)) / 2.0),
                Type::Duration => {
                    Value::Duration([0, 10, 30, 50, 100, 250, 1000][rng.usize(..7)] * 1000)
                }
                Type::Enum(id) => Value::Enum(id, VariantId::from_usize(rng.usize(..3))),
                other => other.zero(),
            };
            stirred(value, rng)
        })
    }

    /// Answers a question of the current enemy.
    pub fn ask(&mut self, query: QueryId, arguments: Vec<Value>) -> Value {
        let answer = (self.answer)(&self.log, self.enemy, query);
        self.get(Output::Asked(query, arguments, answer));
        answer
    }

    /// Keeps something that the current enemy did.
    pub fn get(&mut self, output: Output) {
        self.log.push((self.enemy, output));
    }

    /// Plays the game's part in what the interpreter reports.
    pub fn observe(&mut self, happening: Happening) {
        match happening {
            Happening::Asked(query, arguments, answer) => {
                answer.set(self.ask(query, arguments.to_vec()))
            }
            _ => self
                .log
                .extend(Output::of(happening).map(|output| (self.enemy, output))),
        }
    }
}
