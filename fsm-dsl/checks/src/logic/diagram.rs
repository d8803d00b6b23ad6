//! Reduced, ordered decision diagrams whose tests are `variable >= cut`.
//!
//! A threshold is one node whatever the width of its type, and `d < 2` implies `d < 5` by
//! construction. Equal functions are the same [`Dd`], so a condition that cannot hold is `FALSE`.

use std::cell::RefCell;

use super::store::{LEAF, Store};
use super::variable::Variable;

/// The work budget is spent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OutOfWork;

/// The result of anything that draws on the budget.
pub type Budgeted<T> = Result<T, OutOfWork>;

/// A function from the variables to a number. A condition has only the leaves 0 and 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Dd(pub(super) u32);

impl Dd {
    pub const FALSE: Dd = Dd(0);
    pub const TRUE: Dd = Dd(1);

    pub fn of(truth: bool) -> Dd {
        Dd(truth as u32)
    }
}

/// Owns all diagrams, and the budget.
pub struct Diagrams {
    pub(super) store: RefCell<Store>,
}

impl Diagrams {
    /// It can do nothing until it is given a budget.
    pub fn new() -> Self {
        Self {
            store: RefCell::new(Store::new()),
        }
    }

    /// Replaces what is left of the budget.
    pub fn allow(&self, work: u64) {
        let mut store = self.store.borrow_mut();
        (store.work_left, store.is_spent) = (work, false);
    }

    /// Begins a check or an assertion with this budget, and with room for those after it.
    pub fn begin_job(&self, work: u64) {
        self.store.borrow_mut().ration_nodes();
        self.allow(work);
    }

    pub fn work_left(&self) -> u64 {
        self.store.borrow().work_left
    }

    /// Does a job on at most half of what is left, so that its failure leaves room for others.
    pub fn with_half<T>(&self, job: impl FnOnce() -> Budgeted<T>) -> Budgeted<T> {
        self.with_at_most(self.work_left() / 2, job)
    }

    /// Does a job on at most this much of what is left.
    pub fn with_at_most<T>(&self, work: u64, job: impl FnOnce() -> Budgeted<T>) -> Budgeted<T> {
        let kept = self.work_left().saturating_sub(work);
        self.allow(self.work_left() - kept);
        let outcome = job();
        self.allow(kept + self.work_left());
        outcome
    }

    /// Pays for work done elsewhere.
    pub fn spend(&self, work: usize) -> Budgeted<()> {
        let mut store = self.store.borrow_mut();
        store.is_spent |= store.work_left < work as u64;
        store.work_left = store.work_left.saturating_sub(work as u64);
        if store.is_spent {
            Err(OutOfWork)
        } else {
            Ok(())
        }
    }

    pub(super) fn compute(&self, job: impl FnOnce(&mut Store) -> u32) -> Budgeted<Dd> {
        let store = &mut *self.store.borrow_mut();
        let result = Dd(job(store));
        if store.is_spent {
            Err(OutOfWork)
        } else {
            Ok(result)
        }
    }

    pub fn leaf(&self, value: u64) -> Dd {
        Dd(self.store.borrow_mut().intern(LEAF, value, 0, 0))
    }

    pub fn as_leaf(&self, dd: Dd) -> Option<u64> {
        let node = self.store.borrow().nodes[dd.0 as usize];
        (node.variable == LEAF).then_some(node.cut)
    }

    /// The variable must be able to fall on both sides of the cut.
    pub(super) fn cut(&self, variable: Variable, cut: u64) -> Dd {
        Dd(self.store.borrow_mut().intern(variable.0, cut, 0, 1))
    }

    /// `if condition { then } else { otherwise }`.
    pub fn choose(&self, condition: Dd, then: Dd, otherwise: Dd) -> Budgeted<Dd> {
        self.compute(|store| store.choose(condition.0, then.0, otherwise.0, 0))
    }

    pub fn and(&self, a: Dd, b: Dd) -> Budgeted<Dd> {
        self.choose(a, b, Dd::FALSE)
    }

    pub fn or(&self, a: Dd, b: Dd) -> Budgeted<Dd> {
        self.choose(a, Dd::TRUE, b)
    }

    pub fn not(&self, a: Dd) -> Budgeted<Dd> {
        self.choose(a, Dd::FALSE, Dd::TRUE)
    }

    /// `a && !b`.
    pub fn without(&self, a: Dd, b: Dd) -> Budgeted<Dd> {
        self.choose(b, Dd::FALSE, a)
    }

    pub fn implies(&self, a: Dd, b: Dd) -> Budgeted<Dd> {
        self.choose(a, b, Dd::TRUE)
    }

    pub fn all(&self, conditions: impl IntoIterator<Item = Dd>) -> Budgeted<Dd> {
        let mut conditions = conditions.into_iter();
        conditions.try_fold(Dd::TRUE, |all, next| self.and(all, next))
    }

    pub fn any(&self, conditions: impl IntoIterator<Item = Dd>) -> Budgeted<Dd> {
        let mut conditions = conditions.into_iter();
        conditions.try_fold(Dd::FALSE, |any, next| self.or(any, next))
    }

    /// A diagram that agrees with `value` where `care` holds, and is usually much smaller.
    pub fn simplify(&self, value: Dd, care: Dd) -> Budgeted<Dd> {
        self.compute(|store| store.simplify(value.0, care.0, 0))
    }

    /// Where `a && b` holds for some value of the quantified variables.
    pub fn and_exists(
        &self,
        a: Dd,
        b: Dd,
        is_quantified: &dyn Fn(Variable) -> bool,
    ) -> Budgeted<Dd> {
        self.compute(|store| {
            let walk = store.begin_walk();
            store.and_exists(a.0, b.0, is_quantified, walk, 0)
        })
    }

    /// Where `a` holds for some value of the quantified variables.
    pub fn exists(&self, a: Dd, is_quantified: &dyn Fn(Variable) -> bool) -> Budgeted<Dd> {
        self.and_exists(a, Dd::TRUE, is_quantified)
    }

    /// Whether both can hold at once.
    pub fn intersects(&self, a: Dd, b: Dd) -> Budgeted<bool> {
        Ok(self.and_exists(a, b, &|_| true)? == Dd::TRUE)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::logic::VariableKind;

    const SIZE: u64 = 4;

    fn variables() -> [Variable; 3] {
        [0, 1, 2].map(|index| Variable::new(0, index, VariableKind::Number))
    }

    fn value(point: u64, variable: Variable) -> u64 {
        point / SIZE.pow(variable.index() as u32) % SIZE
    }

    /// Bit `n` is the truth at point `n` of the 4 × 4 × 4 grid.
    fn table(dd: &Diagrams, condition: Dd) -> u64 {
        let at = |point| dd.restrict(condition, &|variable| Some(value(point, variable)));
        (0..64)
            .map(|point| u64::from(at(point) == Ok(Dd::TRUE)) << point)
            .sum()
    }

    #[test]
    fn diagrams_agree_with_truth_tables_and_are_unique() {
        let dd = Diagrams::new();
        dd.allow(u64::MAX);
        let mut rng = fastrand::Rng::with_seed(1);
        let cuts = variables().map(|variable| [1, 2, 3].map(|cut| dd.cut(variable, cut)));
        let mut known = cuts.concat();
        let mut by_table = std::collections::HashMap::new();
        for _ in 0..1_500 {
            let [a, b, c] = [(); 3].map(|()| known[rng.usize(..known.len())]);
            let [x, y, z] = [a, b, c].map(|condition| table(&dd, condition));
            let chosen = dd.choose(a, b, dd.not(c).unwrap()).unwrap();
            assert_eq!(table(&dd, chosen), x & y | !x & !z);
            assert_eq!(*by_table.entry(x & y | !x & !z).or_insert(chosen), chosen);
            assert_eq!(dd.intersects(a, b), Ok(x & y != 0));

            assert_eq!(table(&dd, dd.simplify(a, b).unwrap()) & y, x & y);

            let joined = dd
                .and_exists(a, b, &|variable| variable.index() == 0)
                .unwrap();
            let rows = (0..16).map(|row| 0xf << (4 * row));
            let expected = rows.filter(|row| x & y & row != 0).sum::<u64>();
            assert_eq!(table(&dd, joined), expected);
            known.push(chosen);
        }
    }

    #[test]
    fn running_out_of_work_spoils_no_later_answer() {
        let dd = Diagrams::new();
        let [x, y, z] = variables().map(|variable| dd.cut(variable, 2));
        dd.allow(10);
        let both = dd.and(x, y).unwrap();
        dd.allow(1);
        assert_eq!(dd.and(both, z), Err(OutOfWork));
        dd.allow(1_000);
        assert_eq!(table(&dd, dd.and(both, z).unwrap()).count_ones(), 8);
    }
}
