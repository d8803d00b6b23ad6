//! The interpreter's values and storage as words, and back.

use std::vec::Vec;

use fsm_dsl::interpret::Instance;
use fsm_dsl::model::{NodeId, Type, Value};
use index_vec::Idx;

use super::revision::Revision;
use crate::Chance;
use crate::reflect::Word;

#[inline]
pub(super) fn value(ty: Type, word: u64) -> Value {
    match ty {
        Type::Bool | Type::Error => Value::Bool(Word::from_word(word)),
        Type::Int => Value::Int(Word::from_word(word)),
        Type::Float => Value::Float(Word::from_word(word)),
        Type::Duration => Value::Duration(word),
        Type::Enum(id) => Value::Enum(id, Idx::from_usize(word as usize)),
        Type::Host(_) => Value::Host(word as u32),
    }
}

impl Revision {
    /// An instance's storage, as the layout has it.
    pub fn words(&self, instance: &Instance) -> Vec<u64> {
        instance.words(&self.program)
    }

    /// The instance that has this storage, which must be valid.
    pub fn instance(&self, words: &[u64]) -> Instance {
        let [memories, cells, bits, latches, vars, chance] = self.layout.offsets();
        let node = |region, word| self.layout.node_at(region, word).map(NodeId::from_usize);
        let remembered = self.program.memories.iter().zip(&words[memories..]);
        let remembered =
            remembered.map(|(it, &word)| node(it.region.index(), word).unwrap_or(it.initial));
        let values = self.program.machine.vars.iter().zip(&words[vars..]);
        Instance {
            cursors: (0..memories)
                .map(|region| node(region, words[region]))
                .collect(),
            memories: remembered.collect(),
            cells: words[cells..bits].iter().copied().collect(),
            flags: words[bits..latches].iter().map(|word| *word != 0).collect(),
            latches: words[latches..vars].iter().map(|word| *word != 0).collect(),
            vars: values.map(|(var, &word)| value(var.ty, word)).collect(),
            chance: Chance::from_word(words[chance]),
        }
    }

    /// The words of a machine that has not started.
    pub fn new_words(&self, seed: u64) -> Vec<u64> {
        self.words(&Instance::new(&self.program, seed))
    }
}
