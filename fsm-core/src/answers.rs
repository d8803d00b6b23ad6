//! Answers to queries: those that a step remembers, and those that a script gives.

/// The answer that a query last had, if that was for these arguments, and otherwise a new one.
// A call would keep the whole of the step in memory.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn remember<A: Copy + PartialEq, V: Copy>(
    last: &mut Option<(A, V)>,
    arguments: A,
    ask: impl FnOnce() -> V,
) -> V {
    match *last {
        Some((known, answer)) if known == arguments => answer,
        _ => last.insert((arguments, ask())).1,
    }
}

/// What one `set` of a script answers. Of a query's list of these, the last that fits counts.
#[derive(Clone, Debug)]
pub struct Answers<A, L> {
    /// `None` is any.
    arguments: Option<A>,
    values: L,
    given: usize,
}

impl<A: PartialEq, L> Answers<A, L> {
    /// Gives `values` in turn, and then keeps to the last. There is at least one.
    pub const fn new(arguments: Option<A>, values: L) -> Self {
        Self {
            arguments,
            values,
            given: 0,
        }
    }

    /// Whether an earlier one can never count again.
    pub fn hides(&self, earlier: &Self) -> bool {
        self.arguments.is_none() || self.arguments == earlier.arguments
    }

    /// The answer that would be given next.
    pub fn peek<V: Copy>(list: &[Self], arguments: &A) -> Option<V>
    where
        L: AsRef<[V]>,
    {
        let answers = &list[Self::position(list, arguments)?];
        let values = answers.values.as_ref();
        values.get(answers.given).or(values.last()).copied()
    }

    /// Gives the next answer.
    pub fn give<V: Copy>(list: &mut [Self], arguments: &A) -> Option<V>
    where
        L: AsRef<[V]>,
    {
        let answer = Self::peek(list, arguments);
        list[Self::position(list, arguments)?].given += 1;
        answer
    }

    fn position(list: &[Self], arguments: &A) -> Option<usize> {
        list.iter()
            .rposition(|it| it.arguments.as_ref().is_none_or(|own| own == arguments))
    }
}
