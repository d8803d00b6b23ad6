//! Finds a timed rule again after it has been edited.
//!
//! Rules have no names, so the key of one is its state and its text: `Aim: after 1s{shoot()}`.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;

/// The saved value for each key: that of the same rule, or of the one that it can only have been.
pub(super) fn pair<T: Copy>(keys: &[&str], saved: &BTreeMap<String, T>) -> Vec<Option<T>> {
    let mut values = alloc::vec![None; keys.len()];
    let mut spare: Vec<(&str, T)> = saved.iter().map(|(key, value)| (&**key, *value)).collect();
    for likeness in [whole, head, all_but_head] {
        let mut groups: BTreeMap<_, (Vec<usize>, Vec<_>)> = BTreeMap::new();
        for (position, key) in keys.iter().enumerate() {
            if values[position].is_none() {
                groups.entry(likeness(key)).or_default().0.push(position);
            }
        }
        for entry in spare.drain(..) {
            groups.entry(likeness(entry.0)).or_default().1.push(entry);
        }
        for (wanting, offered) in groups.into_values() {
            match (&wanting[..], &offered[..]) {
                (&[position], &[(_, value)]) => values[position] = Some(value),
                _ => spare.extend(offered),
            }
        }
    }
    values
}

fn whole(key: &str) -> (&str, &str) {
    (key, "")
}

/// What is left if the target or the block is edited.
fn head(key: &str) -> (&str, &str) {
    let ends = [key.find('{'), key.find("->")].into_iter().flatten();
    (&key[..ends.min().unwrap_or(key.len())], "")
}

/// What is left if the wait or the guard is edited: the state, the keyword, and the rest.
fn all_but_head(key: &str) -> (&str, &str) {
    let (head, _) = head(key);
    let Some((_, rule)) = head.split_once(": ").filter(|_| head != key) else {
        return whole(key);
    };
    let after_keyword = rule.trim_start_matches(char::is_alphabetic);
    (
        &head[..head.len() - after_keyword.len()],
        &key[head.len()..],
    )
}
