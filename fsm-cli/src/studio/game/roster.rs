//! The enemies that a game has on offer.

use std::collections::BTreeMap;

use fsm_dsl::attach::Offer;

use crate::studio::protocol::Listed;

/// The most that the page is sent. A filter finds the rest.
const MOST_LISTED: usize = 100;

/// Each offer by its id, with the words that a filter looks in.
#[derive(Default)]
pub struct Roster(BTreeMap<u64, (Offer, String)>);

/// What the page calls an enemy.
pub fn label(enemy: u64, offer: &Offer) -> String {
    let name = offer.name.as_deref();
    name.map_or_else(|| format!("{} #{enemy}", offer.machine), str::to_owned)
}

impl Roster {
    /// Adds or renames an enemy, or with no offer removes it.
    pub fn update(&mut self, enemy: u64, offer: Option<Offer>) {
        let Some(offer) = offer else {
            self.0.remove(&enemy);
            return;
        };
        let words = format!("{} {}", label(enemy, &offer), offer.machine).to_lowercase();
        self.0.insert(enemy, (offer, words));
    }

    /// How many there are.
    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// Whether an enemy is on offer.
    pub fn has(&self, enemy: u64) -> bool {
        self.0.contains_key(&enemy)
    }

    /// How many have every word of the filter, and the first of those. Named ones come first.
    pub fn search(&self, filter: &str, watched: Option<u64>) -> (usize, Vec<Listed>) {
        let filter = filter.to_lowercase();
        let wanted = Vec::from_iter(filter.split_whitespace());
        let found =
            (self.0.iter()).filter(|(_, (_, words))| wanted.iter().all(|it| words.contains(it)));
        let (named, others): (Vec<_>, Vec<_>) = found.partition(|(_, it)| it.0.name.is_some());
        let listed = named.iter().chain(&others).take(MOST_LISTED);
        let listed = listed.map(|&(&id, (offer, _))| Listed {
            id,
            label: label(id, offer),
            remark: (offer.name.as_ref()).map_or_else(String::new, |_| offer.machine.clone()),
            is_current: watched == Some(id),
        });
        (named.len() + others.len(), listed.collect())
    }
}
