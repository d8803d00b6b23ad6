//! `C for D`.

use fsm_dsl::model::{LatchId, Phrase, RuleId};

use super::Literal;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sampled {
    Rule(RuleId),
    On(LatchId),
    Off(LatchId),
}

impl Literal<'_> {
    pub(super) fn sample(&mut self, key: Sampled, phrase: &Phrase) {
        if phrase.lasting.is_some() {
            let is_true = self.eval(&phrase.condition).is_true();
            self.set_sample(key, is_true);
        }
    }

    pub(super) fn set_sample(&mut self, key: Sampled, is_true: bool) {
        let (since, was_true) = self.phrases.entry(key).or_default();
        (*since, *was_true) = (if is_true { *since } else { self.tick.end }, is_true);
    }

    pub(super) fn phrase(&mut self, key: Sampled, phrase: &Phrase) -> bool {
        match &phrase.lasting {
            Some(lasting) => {
                let (since, was_true) = self.phrases[&key];
                was_true && self.tick.end - since >= self.time(lasting)
            }
            None => self.eval(&phrase.condition).is_true(),
        }
    }
}
