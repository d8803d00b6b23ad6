//! Values for unknowns that meet in arithmetic, and what each choice of them makes sure.
//!
//! The variable for `hp / max_hp` may seem to have keys that no values give. A proof that
//! something can be done therefore chooses values, and not keys.

use fsm_core::Chance;

use super::bounds::RangeOf;
use super::diagram::{Budgeted, Dd};
use super::digits::Digits;
use super::range::{Range, key_of};
use super::solve::{LADDER, from_number};
use super::term::{Logic, Meaning, Term};
use super::variable::{Variable, VariableKind};
use fsm_dsl_ir::model::Type;
use fsm_dsl_ir::sorted::{Map, Set};

/// The most choices of values that are tried for one group.
const MAX_TRIALS: u64 = 400;
/// What finding the keys of a variable costs, in steps of a diagram.
const TRIAL_WORK: usize = 6;

/// Some choices for a group of unknowns.
#[derive(Clone)]
pub struct Samples {
    /// Those that follow from any of the unknowns.
    pub variables: Set<Variable>,
    /// Which choice is made.
    pub selector: Variable,
    /// What each choice leaves possible for the variables.
    pub outcomes: Dd,
}

#[derive(Default)]
struct Group {
    unknowns: Set<Term>,
    variables: Set<Variable>,
}

impl Logic {
    /// The unknown that a variable is the value of, if it is no more than that.
    pub fn bare_unknown(&self, variable: Variable) -> Option<Term> {
        match self.meaning(variable) {
            Meaning::Value(term) => self.source(term).map(|_| term),
            _ => None,
        }
    }

    /// Samples for each unknown that `is_chosen` and that these tests use in arithmetic. The
    /// other unknowns may be anywhere in their ranges. What is `known` is by the tests of a group.
    pub fn samples(
        &self,
        cuts: &[(Variable, u64)],
        is_chosen: &dyn Fn(Term) -> bool,
        range_of: RangeOf,
        known: &mut Map<Vec<(Variable, u64)>, Samples>,
    ) -> Budgeted<Vec<Samples>> {
        let mut cuts_of: Map<Variable, Vec<u64>> = Map::default();
        for &(variable, cut) in cuts {
            cuts_of.get_or_default(variable).push(cut);
        }
        let mut groups: Vec<Group> = Vec::new();
        for &(variable, _) in cuts_of.iter() {
            let unknowns = self.unknowns(variable).into_iter();
            let unknowns = Set::from_iter(unknowns.filter(|&term| is_chosen(term)));
            if unknowns.is_empty() {
                continue;
            }
            let mut joined = Group::default();
            let meets = |group: &mut Group| unknowns.iter().any(|it| group.unknowns.contains(it));
            for group in groups.extract_if(.., meets) {
                joined.unknowns.extend(group.unknowns.iter().copied());
                joined.variables.extend(group.variables.iter().copied());
            }
            joined.unknowns.extend(unknowns.iter().copied());
            joined.variables.insert(variable);
            groups.push(joined);
        }
        let is_compound = |&variable: &Variable| self.bare_unknown(variable).is_none();
        groups.retain(|group| group.variables.iter().any(is_compound));
        let sample = |group: Group| {
            let mut tests = cuts.to_vec();
            tests.retain(|test| group.variables.contains(&test.0));
            if known.get(&tests).is_none() {
                known.insert(tests.clone(), self.sample(group, &cuts_of, range_of)?);
            }
            Ok(known[&tests].clone())
        };
        groups.into_iter().map(sample).collect()
    }

    fn sample(
        &self,
        group: Group,
        cuts_of: &Map<Variable, Vec<u64>>,
        range_of: RangeOf,
    ) -> Budgeted<Samples> {
        let unknowns = group.unknowns.iter();
        let choices = Vec::from_iter(unknowns.map(|&it| self.keys_to_try(it, &group, cuts_of)));
        let sizes = choices.iter().map(|keys| keys.len() as u64);
        let count = sizes.fold(1, u64::saturating_mul);
        let (mut chance, mut found) = (Chance::seeded(0), Set::default());
        for trial in 0..count.min(MAX_TRIALS) {
            let (mut number, mut values) = (trial, Map::default());
            for (&unknown, keys) in group.unknowns.iter().zip(&choices) {
                let size = keys.len() as u64;
                let at = match count <= MAX_TRIALS {
                    true => number % size,
                    false => chance.between(0, size),
                };
                number /= size;
                values.insert(unknown, Range::new(keys[at as usize], keys[at as usize]));
            }
            let given = |term| values.get(&term).copied().unwrap_or_else(|| range_of(term));
            self.spend(TRIAL_WORK * group.variables.len())?;
            let mut outcome = Dd::TRUE;
            for &variable in group.variables.iter().rev() {
                // Widened to the tests in use, so that choices which they cannot tell apart are one.
                let (keys, cuts) = (self.keys_given(variable, &given), &cuts_of[&variable]);
                let passed = cuts.iter().rfind(|&cut| cut <= keys.start());
                let failed = cuts.iter().find(|&cut| cut > keys.end());
                let passes = passed.map_or(Dd::TRUE, |&cut| self.at_least(variable, cut));
                let exceeds = failed.map_or(Dd::FALSE, |&cut| self.at_least(variable, cut));
                outcome = self.and(self.without(passes, exceeds)?, outcome)?;
            }
            found.insert(outcome);
            if found.len() as u64 == Digits::SINGLE {
                break;
            }
        }
        let (last, size) = (u32::MAX - 1, found.len() as u64);
        let selector = Digits::new(self, last, VariableKind::Arbitrary, Meaning::Other, size);
        let mut outcomes = Dd::FALSE;
        for (number, &outcome) in (0..).zip(found.iter()) {
            outcomes = self.or(outcomes, self.and(outcome, selector.is(self, number)?)?)?;
        }
        Ok(Samples {
            variables: group.variables,
            selector: selector.variables[0],
            outcomes,
        })
    }

    /// Round numbers, and those on either side of each test in the group.
    fn keys_to_try(
        &self,
        unknown: Term,
        group: &Group,
        cuts_of: &Map<Variable, Vec<u64>>,
    ) -> Vec<u64> {
        let (ty, range) = (self.type_of(unknown), self.range(unknown));
        let mut keys = match ty {
            Type::Enum(_) => Set::from_iter(range.low..=range.high),
            _ => Set::from_iter(LADDER.map(|number| key_of(from_number(ty, number)))),
        };
        for variable in group.variables.iter() {
            if matches!(self.meaning(*variable), Meaning::Value(term) if self.type_of(term) == ty) {
                keys.extend(cuts_of[variable].iter().flat_map(|&cut| [cut - 1, cut]));
            }
        }
        Set::from_iter(keys.iter().map(|&key| key.clamp(range.low, range.high))).to_vec()
    }
}
