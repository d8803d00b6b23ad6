//! A choice among a fixed number of things, as variables.

use super::diagram::{Budgeted, Dd};
use super::term::{Logic, Meaning};
use super::variable::{Variable, VariableKind};

/// Larger numbers are split into digits of this many bits, which keeps the chains short.
const DIGIT_BITS: u32 = 2;

/// A number in `0..size`. Digits that spell a higher one stand for the last.
#[derive(Clone, Debug)]
pub struct Digits {
    /// The most significant first.
    pub variables: Vec<Variable>,
    pub size: u64,
}

impl Digits {
    /// Up to this many values are one variable, whose tests form a chain as long.
    pub const SINGLE: u64 = 160;

    pub fn new(
        logic: &Logic,
        position: u32,
        kind: VariableKind,
        meaning: Meaning,
        size: u64,
    ) -> Self {
        let (count, base) = match size {
            ..=Self::SINGLE => (1, size),
            _ => ((size - 1).ilog2() / DIGIT_BITS + 1, 1 << DIGIT_BITS),
        };
        let variable = |_| logic.variable(position, kind, meaning, 0..=base - 1);
        Self {
            variables: (0..count).map(variable).collect(),
            size,
        }
    }

    /// The same storage after the step.
    pub fn after(&self) -> Self {
        let variables = self.variables.iter();
        Self {
            variables: variables
                .map(|each| each.with_kind(VariableKind::After))
                .collect(),
            size: self.size,
        }
    }

    /// What one of the variables holds when the number is `number`.
    pub fn digit(&self, variable: Variable, number: u64) -> u64 {
        let last = self.variables[self.variables.len() - 1];
        let shifted = number >> ((last.index() - variable.index()) as u32 * DIGIT_BITS);
        if self.size <= Self::SINGLE {
            number
        } else {
            shifted % (1 << DIGIT_BITS)
        }
    }

    /// The number that the variables spell.
    pub fn number(&self, digit_of: impl Fn(Variable) -> u64) -> u64 {
        let digits = self.variables.iter().map(|&variable| digit_of(variable));
        let number = digits.fold(0, |number, digit| (number << DIGIT_BITS) + digit);
        number.min(self.size - 1)
    }

    pub fn at_least(&self, logic: &Logic, number: u64) -> Budgeted<Dd> {
        if number >= self.size {
            return Ok(Dd::FALSE);
        }
        let mut rest = Dd::TRUE;
        for &variable in self.variables.iter().rev() {
            let digit = self.digit(variable, number);
            let level = logic.and(logic.at_least(variable, digit), rest)?;
            rest = logic.or(logic.at_least(variable, digit + 1), level)?;
        }
        Ok(rest)
    }

    /// Whether the number is in `start..end`.
    pub fn within(&self, logic: &Logic, start: u64, end: u64) -> Budgeted<Dd> {
        logic.without(self.at_least(logic, start)?, self.at_least(logic, end)?)
    }

    pub fn is(&self, logic: &Logic, number: u64) -> Budgeted<Dd> {
        self.within(logic, number, number + 1)
    }

    /// The diagram whose leaf is `values[number]`.
    pub fn select(&self, logic: &Logic, values: &[u64]) -> Budgeted<Dd> {
        let mut selected = logic.leaf(values[values.len() - 1]);
        for (number, &value) in values.iter().enumerate().rev().skip(1) {
            let is_later = self.at_least(logic, number as u64 + 1)?;
            selected = logic.choose(is_later, selected, logic.leaf(value))?;
        }
        Ok(selected)
    }
}
