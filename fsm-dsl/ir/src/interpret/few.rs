//! A short list that needs no allocation.

use std::ops::{Deref, DerefMut};

pub(super) enum Few<T> {
    Inline(usize, [T; 6]),
    Many(Vec<T>),
}

impl<T: Copy> Few<T> {
    /// `filler` stands in the places that are not used.
    #[inline]
    pub fn new(items: impl ExactSizeIterator<Item = T>, filler: T) -> Self {
        let (count, mut few) = (items.len(), [filler; 6]);
        if count > few.len() {
            return Self::Many(items.collect());
        }
        (few.iter_mut().zip(items)).for_each(|(place, item)| *place = item);
        Self::Inline(count, few)
    }
}

impl<T> Deref for Few<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        match self {
            Self::Inline(count, items) => &items[..*count],
            Self::Many(items) => items,
        }
    }
}

impl<T> DerefMut for Few<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        match self {
            Self::Inline(count, items) => &mut items[..*count],
            Self::Many(items) => items,
        }
    }
}
