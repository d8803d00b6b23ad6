//! Which items of a list are which after an edit, as a diff would tell.

use alloc::vec;
use alloc::vec::Vec;

/// The best ways to pair two lists in order: those that keep the most items, and of these the ones
/// that take the most others for changed, and not for one removed and one added.
pub(super) struct Alignment<F> {
    is_same: F,
    /// What a kept item scores: more than all changed ones together.
    kept: usize,
    /// The best score of the items before each two positions, and of those from there on.
    before: Vec<Vec<usize>>,
    after: Vec<Vec<usize>>,
}

impl<F: Fn(usize, usize) -> bool> Alignment<F> {
    /// For lists of these lengths. `is_same` takes a position in each.
    pub fn new(old: usize, new: usize, is_same: F) -> Self {
        let table = vec![vec![0; new + 1]; old + 1];
        let mut this = Self {
            is_same,
            kept: old + 1,
            before: table.clone(),
            after: table,
        };
        for (row, column) in (0..old).flat_map(|row| (0..new).map(move |column| (row, column))) {
            let paired = this.before[row][column] + this.score(row, column);
            this.before[row + 1][column + 1] =
                (paired.max(this.before[row][column + 1])).max(this.before[row + 1][column]);

            let (row, column) = (old - 1 - row, new - 1 - column);
            let paired = this.after[row + 1][column + 1] + this.score(row, column);
            this.after[row][column] =
                (paired.max(this.after[row][column + 1])).max(this.after[row + 1][column]);
        }
        this
    }

    fn score(&self, old: usize, new: usize) -> usize {
        if (self.is_same)(old, new) {
            self.kept
        } else {
            1
        }
    }

    /// How many items are kept.
    pub fn kept_count(&self) -> usize {
        self.after[0][0] / self.kept
    }

    /// Whether one of the best ways takes these for the same item, changed or not.
    pub fn pairs(&self, old: usize, new: usize) -> bool {
        let around = self.before[old][new] + self.after[old + 1][new + 1];
        around + self.score(old, new) == self.after[0][0]
    }

    /// Whether one of them does, and the item is not changed.
    pub fn keeps(&self, old: usize, new: usize) -> bool {
        (self.is_same)(old, new) && self.pairs(old, new)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Where the letter at a position may have gone.
    fn places(old: &str, at: usize, new: &str) -> Vec<usize> {
        let (old, new) = (old.as_bytes(), new.as_bytes());
        let alignment = Alignment::new(old.len(), new.len(), |from, to| old[from] == new[to]);
        Vec::from_iter((0..new.len()).filter(|&to| alignment.keeps(at, to)))
    }

    #[test]
    fn equal_items_are_told_apart_by_their_neighbours() {
        assert_eq!(places("awbwc", 3, "xwawbwc"), [5]);
        assert_eq!(places("awbwc", 3, "abwc"), [2]);
        assert!(places("awbwc", 1, "abwc").is_empty());
        assert_eq!(places("awb", 1, "awxwb"), [1, 3]);
    }

    #[test]
    fn a_changed_item_does_not_pass_for_its_neighbour() {
        assert!(places("awwb", 1, "avwb").is_empty());
        assert_eq!(places("awwb", 2, "avwb"), [2]);
        assert!(places("avbw", 3, "awbx").is_empty());
    }
}
