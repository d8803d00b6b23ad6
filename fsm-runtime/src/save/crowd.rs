//! A crowd is saved as the list of its machines, so a `Vec` of them loads as one and the reverse.

use alloc::vec::Vec;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{AskingCrowd, Crowd, Stored};

impl<M: Stored + Serialize> Serialize for Crowd<M> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

impl<'de, M: Stored + Deserialize<'de>> Deserialize<'de> for Crowd<M> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Vec::deserialize(deserializer)?.into_iter().collect())
    }
}

impl<M: Stored + Serialize> Serialize for AskingCrowd<M> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}

impl<'de, M: Stored + Deserialize<'de>> Deserialize<'de> for AskingCrowd<M> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Crowd::deserialize(deserializer).map(Self)
    }
}
