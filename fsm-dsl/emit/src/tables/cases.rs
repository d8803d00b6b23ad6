//! A decision as a list of patterns over the bits of a word.

use super::outcome::Outcomes;
use super::specialise::Decision;
use fsm_dsl_ir::model::Comparison;
use fsm_dsl_ir::program::Expr;

const MOST_ATOMS: usize = u32::BITS as usize;
/// Every row is searched as long as the longest.
const MOST_CASES: usize = 12;
/// A condition with more alternatives than this becomes one atom.
const MOST_ALTERNATIVES: usize = 4;

/// Gives its outcome if `atoms & care == want`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Case {
    /// The atoms that it looks at.
    pub care: u32,
    /// Those of them that must be true.
    pub want: u32,
    /// The outcome.
    pub outcome: u8,
}

impl Case {
    const ANYTHING: Case = Case {
        care: 0,
        want: 0,
        outcome: 0,
    };

    fn covers(self, other: Case) -> bool {
        self.care & !other.care == 0 && other.want & self.care == self.want
    }
}

/// The distinct conditions met so far. The first is the lowest bit.
#[derive(Default)]
pub(super) struct Atoms(Vec<Expr>);

impl Atoms {
    pub fn into_exprs(self) -> Vec<Expr> {
        self.0
    }

    /// `None` if there are too many atoms.
    pub fn cases(&mut self, decision: Decision, outcomes: &mut Outcomes) -> Option<Vec<Case>> {
        let mut cases = Vec::new();
        if self.list(decision, &[Case::ANYTHING], outcomes, &mut cases)? == Listed::Partly {
            cases.truncate(MOST_CASES - 1);
            let outcome = outcomes.add(None);
            cases.push(Case {
                outcome,
                ..Case::ANYTHING
            });
        }
        while let [.., before, last] = cases[..]
            && before.outcome == last.outcome
        {
            cases.remove(cases.len() - 2);
        }
        Some(cases)
    }

    /// Lists the cases of a decision that is reached where one of `reached` matches. What follows
    /// a failed test need not say that it failed, since the first match decides.
    fn list(
        &mut self,
        decision: Decision,
        reached: &[Case],
        outcomes: &mut Outcomes,
        cases: &mut Vec<Case>,
    ) -> Option<Listed> {
        let is_open = |case: &&Case| !cases.iter().any(|earlier| earlier.covers(**case));
        let reached: Vec<Case> = reached.iter().filter(is_open).copied().collect();
        if reached.is_empty() {
            return Some(Listed::Wholly);
        }
        if cases.len() + reached.len() > MOST_CASES {
            return Some(Listed::Partly);
        }
        let outcome = match decision {
            Decision::Test(condition, arms) => {
                let [then, otherwise] = *arms;
                let passed = both(&reached, &self.alternatives(&condition, true)?);
                return match self.list(then, &passed, outcomes, cases)? {
                    Listed::Wholly => self.list(otherwise, &reached, outcomes, cases),
                    Listed::Partly => Some(Listed::Partly),
                };
            }
            Decision::Finish(rest) => outcomes.add(Some(rest)),
            Decision::Ordinary => outcomes.add(None),
        };
        cases.extend(reached.iter().map(|&case| Case { outcome, ..case }));
        Some(Listed::Wholly)
    }

    /// Patterns of which one matches exactly when the condition has this truth.
    fn alternatives(&mut self, condition: &Expr, truth: bool) -> Option<Vec<Case>> {
        match condition {
            Expr::Not(operand) => self.alternatives(operand, !truth),
            Expr::Compare(Comparison::NotEqual, operands) => {
                self.alternatives(&Expr::Compare(Comparison::Equal, operands.clone()), !truth)
            }
            Expr::All(operands) | Expr::Any(operands)
                if count_alternatives(condition, truth) <= MOST_ALTERNATIVES =>
            {
                let parts = operands
                    .iter()
                    .map(|operand| self.alternatives(operand, truth));
                let parts = parts.collect::<Option<Vec<_>>>()?;
                Some(if needs_all(condition, truth) {
                    (parts.iter()).fold(vec![Case::ANYTHING], |all, part| both(&all, part))
                } else {
                    parts.concat()
                })
            }
            _ => {
                let care = 1 << self.position(condition)?;
                let want = if truth { care } else { 0 };
                Some(vec![Case {
                    care,
                    want,
                    outcome: 0,
                }])
            }
        }
    }

    fn position(&mut self, atom: &Expr) -> Option<usize> {
        let position = self.0.iter().position(|other| other == atom);
        let position = position.unwrap_or_else(|| {
            self.0.push(atom.clone());
            self.0.len() - 1
        });
        (position < MOST_ATOMS).then_some(position)
    }
}

#[derive(PartialEq)]
enum Listed {
    Wholly,
    Partly,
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
fn both(left: &[Case], right: &[Case]) -> Vec<Case> {
    let pairs = left.iter().flat_map(|a| right.iter().map(move |b| (a, b)));
    pairs
        .filter(|(a, b)| (a.want ^ b.want) & a.care & b.care == 0)
        .map(|(a, b)| Case {
            care: a.care | b.care,
            want: a.want | b.want,
            outcome: 0,
        })
        .collect()
}
