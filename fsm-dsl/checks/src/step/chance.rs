//! What the machine's own chance decides, and whatever else may go either way.

use std::cell::RefCell;

use super::execute::Executor;
use crate::logic::{Budgeted, Dd, Digits, Meaning, Range, Source, Term, VariableKind};
use fsm_dsl_ir::model::{Comparison, Type, Value};
use fsm_dsl_ir::program::{Block, Expr};

fn is_finite(constant: Option<Value>) -> bool {
    constant.is_some_and(|value| !matches!(value, Value::Float(number) if !number.is_finite()))
}

impl Executor<'_> {
    /// A variable with this many values, about which nothing is known on this path. Other paths
    /// use it too: with one for each pick that a choice can lead to, their outcomes would multiply.
    pub fn luck(&mut self, size: usize) -> Digits {
        self.shared_luck(size, false)
    }

    /// Picks share only with picks: chance can be waited for, and other luck cannot.
    fn shared_luck(&mut self, size: usize, is_pick: bool) -> Digits {
        if size as u64 > Digits::SINGLE {
            return self.luck_at(self.position, size);
        }
        self.path.draws += 1;
        let key = (self.position, self.path.draws, is_pick);
        let shared = match self.lucks.get(&key) {
            Some(shared) => shared.clone(),
            None => self.luck_at(self.position, Digits::SINGLE as usize),
        };
        self.lucks.insert(key, shared.clone());
        Digits {
            size: size as u64,
            ..shared
        }
    }

    /// A variable that nothing else uses.
    pub fn luck_at(&self, position: u32, size: usize) -> Digits {
        Digits::new(
            self.logic,
            position,
            VariableKind::Arbitrary,
            Meaning::Other,
            size as u64,
        )
    }

    /// The value of a `random`, which is known only by its range.
    pub fn draw(&mut self, ty: Type, ends: &[Expr; 2]) -> Budgeted<Dd> {
        let (logic, ends) = (self.logic, [self.eval(&ends[0])?, self.eval(&ends[1])?]);
        self.path.draws += 1;
        let loose = RefCell::new(Vec::new());
        let drawn = self.combine_values(&ends, &|ends| {
            let range = Range::drawn(logic.range(ends[0]), logic.range(ends[1]));
            let source = Source::Drawn(self.path.draws, ty, range);
            let drawn = logic.unknown(source, ty, range, self.position);
            if !ends.iter().all(|&end| is_finite(logic.value(end))) {
                loose.borrow_mut().push(drawn);
            }
            Ok(logic.leaf(drawn.0))
        });
        self.seen.loose_draws.extend(loose.take());
        drawn
    }

    pub fn pick(&mut self, arms: &[(Expr, Block)], no_weight: &Block) -> Budgeted<()> {
        let (logic, drawn) = (self.logic, self.shared_luck(arms.len(), true));
        self.seen.picks.extend(drawn.variables.iter().copied());
        let (mut options, mut is_miss) = (Vec::new(), Dd::TRUE);
        for (number, (weight, arm)) in arms.iter().enumerate() {
            let mut is_above_zero = |weight| {
                let zero = logic.constant(logic.type_of(Term(weight)).zero());
                logic.compare(Term(weight), Comparison::Greater, zero)
            };
            let can_win = logic.map(self.eval(weight)?, &mut is_above_zero)?;
            let wins = logic.and(can_win, drawn.is(logic, number as u64)?)?;
            is_miss = logic.without(is_miss, wins)?;
            options.push((can_win, wins, arm));
        }
        // A draw of an arm with no weight stands for the first arm that has one.
        let arms = options
            .into_iter()
            .map(|(can_win, wins, arm)| Ok((logic.choose(is_miss, can_win, wins)?, arm)));
        let arms = arms
            .chain([Ok((Dd::TRUE, no_weight))])
            .collect::<Budgeted<Vec<_>>>()?;
        self.fork(arms, |this, arm| this.block(arm))
    }
}
