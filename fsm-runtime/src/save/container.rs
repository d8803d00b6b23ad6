//! What every version of the format has around its contents: a version, a name and a checksum.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use serde::de::{self, MapAccess, SeqAccess, Visitor};
use serde::ser::{self, SerializeStruct};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Error, Save, VERSION, format_1};
use crate::snapshot::Entry;

/// A save is kept in the version that it was read in, since migrating it takes the machine.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
pub(super) enum Contents {
    Format1(Box<format_1::State>),
    Format2(Vec<Entry>),
    /// Only its version could be read.
    Unknown(u32),
}

impl Serialize for Save {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (version, field): (u32, _) = match self.contents {
            Contents::Format1(_) => (1, "state"),
            Contents::Format2(_) => (2, "entries"),
            Contents::Unknown(other) => return Err(ser::Error::custom(Error::Version(other))),
        };
        let mut fields = serializer.serialize_struct("Save", 4)?;
        fields.serialize_field("version", &version)?;
        fields.serialize_field("machine", &self.machine)?;
        fields.serialize_field(field, &self.contents)?;
        fields.serialize_field("checksum", &self.checksum)?;
        fields.end()
    }
}

/// A person who edits a save as text takes its checksum out. In bytes, only damage does.
impl<'de> Deserialize<'de> for Save {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        const FIELDS: &[&str] = &["version", "machine", "entries", "checksum"];
        let is_text = deserializer.is_human_readable();
        let mut save = deserializer.deserialize_struct("Save", FIELDS, Reader)?;
        if is_text && save.checksum.is_none() {
            save.checksum = save.computed_checksum();
        }
        Ok(save)
    }
}

#[derive(Deserialize)]
#[serde(field_identifier, rename_all = "lowercase")]
enum Field {
    Version,
    Machine,
    State,
    Entries,
    Checksum,
}

struct Reader;

impl<'de> Visitor<'de> for Reader {
    type Value = Save;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("the save of a machine")
    }

    /// Formats without names tend to drop the text of errors too, so loading reports the version.
    fn visit_seq<A: SeqAccess<'de>>(self, mut fields: A) -> Result<Save, A::Error> {
        fn next<'de, A: SeqAccess<'de>, T: Deserialize<'de>>(
            fields: &mut A,
            name: &'static str,
        ) -> Result<T, A::Error> {
            fields
                .next_element()?
                .ok_or_else(|| de::Error::missing_field(name))
        }
        let version = next(&mut fields, "version")?;
        let machine = next(&mut fields, "machine")?;
        let contents = match version {
            1 => Contents::Format1(next(&mut fields, "state")?),
            2 => Contents::Format2(next(&mut fields, "entries")?),
            other => Contents::Unknown(other),
        };
        let checksum = match contents {
            Contents::Unknown(_) => None,
            _ => next(&mut fields, "checksum")?,
        };
        Ok(Save {
            machine,
            contents,
            checksum,
        })
    }

    /// The fields can come in any order, so each version has its own name for its contents.
    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<Save, A::Error> {
        let (mut version, mut machine, mut checksum) = (None::<u32>, None::<String>, None);
        let (mut state, mut entries) = (None, None);
        while let Some(field) = fields.next_key()? {
            match field {
                Field::Version => version = Some(fields.next_value()?),
                Field::Machine => machine = Some(fields.next_value()?),
                Field::State => state = Some(fields.next_value()?),
                Field::Entries => entries = Some(fields.next_value()?),
                Field::Checksum => checksum = fields.next_value()?,
            }
            // Before the fields of another version can cause a less telling error.
            if let Some(other) = version.filter(|it| !(1..=VERSION).contains(it)) {
                return Err(de::Error::custom(Error::Version(other)));
            }
        }
        let missing = de::Error::missing_field;
        let contents = match version.ok_or_else(|| missing("version"))? {
            1 => Contents::Format1(state.ok_or_else(|| missing("state"))?),
            _ => Contents::Format2(entries.ok_or_else(|| missing("entries"))?),
        };
        let machine = machine.ok_or_else(|| missing("machine"))?;
        Ok(Save {
            machine,
            contents,
            checksum,
        })
    }
}
