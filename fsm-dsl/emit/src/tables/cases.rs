//! The tests at the top of a decision, as a list of patterns over the atoms.

use fsm_dsl_ir::model::Comparison;
use fsm_dsl_ir::program::Expr;

use super::outcome::{Outcome, can_be_passive};
use super::specialise::Decision;

const MOST_ATOMS: usize = u128::BITS as usize;
/// Every row of a region is searched as long as the longest.
const MOST_CASES: usize = 14;

/// How many leaves a decision may have and still be listed, though it is never passive, and how many
/// alternatives a condition without being one atom. The first with which a row fits is taken.
const ALLOWANCES: [(usize, usize); 2] = [(4, 4), (1, 1)];

/// Matches if `atoms & care == want`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Pattern {
    pub care: u128,
    pub want: u128,
}

/// The first case that matches decides, and the last matches anything.
pub(super) type Cases = Vec<(Pattern, Outcome)>;

impl Pattern {
    fn covers(self, other: Self) -> bool {
        self.care & !other.care == 0 && other.want & self.care == self.want
    }
}

/// The cases of a decision. New atoms are added to `atoms`, of which the first is the lowest bit.
/// What the atoms leave open is given to `outcome_of`.
pub(super) fn of(
    decision: &Decision,
    atoms: &mut Vec<Expr>,
    mut outcome_of: impl FnMut(&Decision) -> Outcome,
) -> Cases {
    let (known, anything) = (atoms.len(), Pattern::default());
    let listed = ALLOWANCES.into_iter().find_map(|allowance| {
        atoms.truncate(known);
        let mut lister = Lister {
            atoms,
            allowance,
            cases: Vec::new(),
        };
        lister.list(decision, &[anything]).map(|()| lister.cases)
    });
    let listed = listed.unwrap_or_else(|| {
        atoms.truncate(known);
        vec![(anything, decision)]
    });
    let mut cases = Vec::from_iter(listed.into_iter().map(|it| (it.0, outcome_of(it.1))));
    while let [.., before, last] = cases[..]
        && before.1 == last.1
    {
        cases.remove(cases.len() - 2);
    }
    cases
}

struct Lister<'a, 'd> {
    atoms: &'a mut Vec<Expr>,
    allowance: (usize, usize),
    cases: Vec<(Pattern, &'d Decision)>,
}

impl<'d> Lister<'_, 'd> {
    /// Lists the cases of a decision that is reached where one of `reached` matches. What follows
    /// a failed test need not say that it failed, since the first match decides.
    fn list(&mut self, decision: &'d Decision, reached: &[Pattern]) -> Option<()> {
        let is_open = |new: &&Pattern| !self.cases.iter().any(|earlier| earlier.0.covers(**new));
        let reached = Vec::from_iter(reached.iter().filter(is_open).copied());
        if reached.is_empty() {
            return Some(());
        }
        (self.cases.len() + reached.len() <= MOST_CASES).then_some(())?;
        // Every enemy pays for an atom, and only the busy ones for a router.
        let pays = can_be_passive(decision) || decision.leaves().len() <= self.allowance.0;
        let Some((condition, then, otherwise)) = decision.as_test().filter(|_| pays) else {
            self.cases
                .extend(reached.into_iter().map(|it| (it, decision)));
            return Some(());
        };
        let passed = both(&reached, &self.alternatives(condition, true)?);
        self.list(then, &passed)?;
        self.list(otherwise, &reached)
    }

    /// Patterns of which one matches exactly when the condition has this truth.
    fn alternatives(&mut self, condition: &Expr, truth: bool) -> Option<Vec<Pattern>> {
        match condition {
            Expr::Not(operand) => self.alternatives(operand, !truth),
            Expr::Compare(Comparison::NotEqual, operands) => {
                self.alternatives(&Expr::Compare(Comparison::Equal, operands.clone()), !truth)
            }
            Expr::All(operands) | Expr::Any(operands)
                if count_alternatives(condition, truth) <= self.allowance.1 =>
            {
                let parts = operands.iter().map(|it| self.alternatives(it, truth));
                let parts = parts.collect::<Option<Vec<_>>>()?;
                Some(if needs_all(condition, truth) {
                    (parts.iter()).fold(vec![Pattern::default()], |all, part| both(&all, part))
                } else {
                    parts.concat()
                })
            }
            _ => {
                let care = 1 << self.position(condition)?;
                let want = if truth { care } else { 0 };
                Some(vec![Pattern { care, want }])
            }
        }
    }

    fn position(&mut self, atom: &Expr) -> Option<usize> {
        let position = self.atoms.iter().position(|other| other == atom);
        let position = position.unwrap_or_else(|| {
            self.atoms.push(atom.clone());
            self.atoms.len() - 1
        });
        (position < MOST_ATOMS).then_some(position)
    }
}

/// Whether an `All` or `Any` has this truth only if all its operands do.
fn needs_all(condition: &Expr, truth: bool) -> bool {
    matches!(condition, Expr::All(_)) == truth
}

fn count_alternatives(condition: &Expr, truth: bool) -> usize {
    match condition {
        Expr::Not(operand) => count_alternatives(operand, !truth),
        Expr::All(operands) | Expr::Any(operands) => {
            let counts = operands
                .iter()
                .map(|operand| count_alternatives(operand, truth));
            if needs_all(condition, truth) {
                counts.fold(1, usize::saturating_mul)
            } else {
                counts.fold(0, usize::saturating_add)
            }
        }
        _ => 1,
    }
}

/// Patterns that match where one of `left` and one of `right` do.
fn both(left: &[Pattern], right: &[Pattern]) -> Vec<Pattern> {
    let pairs = left.iter().flat_map(|a| right.iter().map(move |b| (a, b)));
    pairs
        .filter(|(a, b)| (a.want ^ b.want) & a.care & b.care == 0)
        .map(|(a, b)| Pattern {
            care: a.care | b.care,
            want: a.want | b.want,
        })
        .collect()
}
