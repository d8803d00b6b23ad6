use super::{FastTick, QUIET};

const END: u16 = u16::MAX;

/// The outcomes of up to `N` enemies, and lists of those that the same code finishes. Taken list
/// by list, the jump to that code is predicted.
pub(crate) struct Groups<const N: usize> {
    pub outcomes: [u8; N],
    /// A bit for each shape whose list is not empty.
    filled: u64,
    first: [u16; 64],
    next: [u16; N],
}

impl<const N: usize> Groups<N> {
    #[inline]
    pub fn new() -> Self {
        Self {
            outcomes: [QUIET; N],
            filled: 0,
            first: [END; 64],
            next: [0; N],
        }
    }

    /// Lists an enemy whose outcome is set and is not quiet.
    #[inline(always)]
    pub fn add<M: FastTick>(&mut self, enemy: usize) {
        let shape = usize::from(M::SHAPES[usize::from(self.outcomes[enemy % N])]) % 64;
        self.filled |= 1 << shape;
        self.next[enemy % N] = core::mem::replace(&mut self.first[shape], enemy as u16);
    }

    /// Empties the lists, giving each enemy and its outcome.
    #[inline(always)]
    pub fn drain(&mut self, mut finish: impl FnMut(usize, u8)) {
        for shape in bits(core::mem::take(&mut self.filled)) {
            let mut enemy = core::mem::replace(&mut self.first[shape], END);
            while enemy != END {
                let index = usize::from(enemy) % N;
                enemy = self.next[index];
                finish(index, self.outcomes[index]);
            }
        }
    }
}

/// The positions of the bits that are set, lowest first.
#[inline(always)]
pub(crate) fn bits(mut word: u64) -> impl Iterator<Item = usize> {
    core::iter::from_fn(move || {
        let position = core::num::NonZero::new(word)?.trailing_zeros();
        word &= word - 1;
        Some(position as usize)
    })
}
