//! Sets and maps kept as sorted vectors.
//!
//! Every game compiles the compiler, and the standard B-trees cost thousands of lines of
//! LLVM IR for each type that they are used with. These collections are small or grow near their
//! end, so moving the tail at an insertion costs little.

#![allow(missing_docs, reason = "each method is as the standard library has it")]

use std::ops::{Deref, Index};

/// As a slice, it is ascending.
#[derive(Clone)]
pub struct Set<T>(Vec<T>);

/// As a slice, it is ascending by key.
#[derive(Clone, Debug, PartialEq)]
pub struct Map<K, V>(Vec<(K, V)>);

/// The first position below `len` that is not before what is sought, or else `len`.
fn lower_bound(len: usize, is_before: &dyn Fn(usize) -> bool) -> usize {
    let (mut low, mut high) = (0, len);
    while low < high {
        let middle = low + (high - low) / 2;
        if is_before(middle) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    low
}

impl<T: Ord> Set<T> {
    fn find(&self, item: &T) -> (usize, bool) {
        let items = &*self.0;
        let at = lower_bound(items.len(), &|at| items[at] < *item);
        (at, at < items.len() && items[at] == *item)
    }

    pub fn contains(&self, item: &T) -> bool {
        self.find(item).1
    }

    /// Whether it is new.
    pub fn insert(&mut self, item: T) -> bool {
        let (at, is_there) = self.find(&item);
        if !is_there {
            self.0.insert(at, item);
        }
        !is_there
    }

    pub fn extend(&mut self, items: impl IntoIterator<Item = T>) {
        for item in items {
            self.insert(item);
        }
    }

    pub fn remove(&mut self, item: &T) {
        if let (at, true) = self.find(item) {
            self.0.remove(at);
        }
    }

    pub fn is_superset(&self, other: &Self) -> bool {
        let mut own = self.iter();
        self.len() >= other.len() && other.iter().all(|item| own.any(|it| it == item))
    }
}

impl<K: Ord, V> Map<K, V> {
    fn find(&self, key: &K) -> (usize, bool) {
        let entries = &*self.0;
        let at = lower_bound(entries.len(), &|at| entries[at].0 < *key);
        (at, at < entries.len() && entries[at].0 == *key)
    }

    pub fn get(&self, key: &K) -> Option<&V> {
        let (at, is_there) = self.find(key);
        if is_there { Some(&self.0[at].1) } else { None }
    }

    /// Gives the value that it replaces.
    pub fn insert(&mut self, key: K, value: V) -> Option<V> {
        let (at, is_there) = self.find(&key);
        if is_there {
            return Some(std::mem::replace(&mut self.0[at].1, value));
        }
        self.0.insert(at, (key, value));
        None
    }

    pub fn get_or_insert_with(&mut self, key: K, make: impl FnOnce() -> V) -> &mut V {
        let (at, is_there) = self.find(&key);
        if !is_there {
            self.0.insert(at, (key, make()));
        }
        &mut self.0[at].1
    }

    pub fn get_or_default(&mut self, key: K) -> &mut V
    where
        V: Default,
    {
        self.get_or_insert_with(key, V::default)
    }

    pub fn remove(&mut self, key: &K) -> Option<V> {
        let (at, is_there) = self.find(key);
        if is_there {
            Some(self.0.remove(at).1)
        } else {
            None
        }
    }

    pub fn pop_last(&mut self) -> Option<(K, V)> {
        self.0.pop()
    }

    /// The entries with keys up to this one.
    pub fn up_to(&self, key: &K) -> &[(K, V)] {
        let (at, is_there) = self.find(key);
        &self.0[..at + usize::from(is_there)]
    }
}

impl<T> Default for Set<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<K, V> Default for Map<K, V> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Deref for Set<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<K, V> Deref for Map<K, V> {
    type Target = [(K, V)];

    fn deref(&self) -> &[(K, V)] {
        &self.0
    }
}

impl<K: Ord, V> Index<&K> for Map<K, V> {
    type Output = V;

    fn index(&self, key: &K) -> &V {
        self.get(key).expect("the key is in the map")
    }
}

impl<T: Ord> FromIterator<T> for Set<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let mut set = Self::default();
        set.extend(items);
        set
    }
}

#[cfg(test)]
mod tests {
    use std::collections::{BTreeMap, BTreeSet};

    use super::*;

    #[test]
    fn they_agree_with_the_standard_library() {
        let mut random = fastrand::Rng::with_seed(1);
        let (mut set, mut std_set) = (Set::default(), BTreeSet::new());
        let (mut map, mut std_map) = (Map::default(), BTreeMap::new());
        for value in 0..500 {
            let [key, other] = [random.u8(..20), random.u8(..20)];
            assert_eq!(set.insert(key), std_set.insert(key));
            assert_eq!(map.insert(key, value), std_map.insert(key, value));
            set.remove(&other);
            std_set.remove(&other);
            assert_eq!(map.remove(&other), std_map.remove(&other));
            assert_eq!(*set, Vec::from_iter(std_set.clone()));
            assert_eq!(*map, Vec::from_iter(std_map.clone()));
            assert_eq!(map.up_to(&key).len(), std_map.range(..=key).count());
            let few = [key, random.u8(..20)];
            assert_eq!(
                set.is_superset(&Set::from_iter(few)),
                std_set.is_superset(&few.into())
            );
        }
    }
}
