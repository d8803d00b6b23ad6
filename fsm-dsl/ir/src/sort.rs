//! One sort for the whole compiler.
//!
//! The standard one is compiled again for each type and each closure, which every game would wait
//! for. Here it sorts only indices.

use std::cmp::Ordering;

/// Like `slice::sort`.
pub fn sort<T: Ord>(items: &mut [T]) {
    let order = sorted_indices(items.len(), &|a, b| items[a].cmp(&items[b]));
    permute(order, &mut |a, b| items.swap(a, b));
}

/// Like `slice::sort_by_key`.
pub fn sort_by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    let order = sorted_indices(items.len(), &|a, b| key(&items[a]).cmp(&key(&items[b])));
    permute(order, &mut |a, b| items.swap(a, b));
}

fn sorted_indices(length: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut order: Vec<_> = (0..length).collect();
    order.sort_by(|&a, &b| compare(a, b));
    order
}

/// Brings the item at `order[i]` to `i`, a cycle at a time.
fn permute(mut order: Vec<usize>, swap: &mut dyn FnMut(usize, usize)) {
    for first in 0..order.len() {
        let mut at = first;
        while order[at] != first {
            let from = std::mem::replace(&mut order[at], at);
            swap(at, from);
            at = from;
        }
        order[at] = at;
    }
}

#[test]
fn it_agrees_with_the_standard_stable_sort() {
    for digits in 0..5_usize.pow(5) {
        let mut ours: Vec<_> = (0..5)
            .map(|at| (digits / 5_usize.pow(at) % 5, at))
            .collect();
        let mut standard = ours.clone();
        sort_by_key(&mut ours, |item| item.0);
        standard.sort_by_key(|item| item.0);
        assert_eq!(ours, standard);
    }
}
