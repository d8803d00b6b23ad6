//! A crowd is saved as the list of its machines, so a `Vec` of them loads as one and the reverse.

use alloc::vec::Vec;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Columnar, Crowd};

impl<M: Columnar + Serialize> Serialize for Crowd<M> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

impl<'de, M: Columnar + Deserialize<'de>> Deserialize<'de> for Crowd<M> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Vec::deserialize(deserializer)?.into_iter().collect())
    }
}
