#![doc = include_str!("../../docs/pgex.md")]

mod annotation;
mod cursor;
mod diff;
mod document;
mod functions;
mod loss;
#[cfg(feature = "moondust")]
pub mod moondust;
mod read;
mod sink;
mod validate;
mod with;
mod write;

pub use diff::{diff, merge};
pub use document::{Document, Kind, Node, Pgex};
pub use functions::*;
pub use with::{hex, nested, packed_bits, plain_text};

#[doc(inline)]
pub use crate::{__value as value, __value as json};
#[doc(no_inline)]
pub use crate::{Error, Map, Number, Result, Value, error, map};

#[derive(Clone, Debug, Default)]
struct OwnOptions;

/// The items of `serde_json::de`.
pub mod de {
    #[doc(no_inline)]
    pub use super::{Deserializer, StreamDeserializer, from_reader, from_slice, from_str};
}

/// The items of `serde_json::ser`.
pub mod ser {
    #[doc(no_inline)]
    pub use super::{
        Serializer, to_string, to_string_pretty, to_vec, to_vec_pretty, to_writer, to_writer_pretty,
    };
}

/// The items of `serde_json::value`, with this format's `from_value`.
pub mod value {
    #[doc(no_inline)]
    pub use super::from_value;
    #[doc(no_inline)]
    pub use crate::value::*;
}

crate::api::define_options!("pgex");
crate::api::define_text_options!(cursor::PgexCursor);

const IS_SPECIAL_FIELD: Option<fn(&str) -> bool> = None;

impl Options {
    #[inline(always)]
    fn open_text<'de>(&self, text: std::borrow::Cow<'de, str>) -> Result<cursor::PgexCursor<'de>> {
        cursor::PgexCursor::new(text, &self.settings)
    }
}

impl<'de> Deserializer<'de> {
    /// Iterates over the records of every top-level section of that name, one at a time.
    ///
    /// ```
    /// #[derive(serde::Deserialize)]
    /// struct Npc {
    ///     #[serde(rename = "ID")]
    ///     id: u32,
    /// }
    ///
    /// let level = triform::pgex::Deserializer::from_str("NPC\nID:1;\nID:89;\nNPC_END\n");
    /// let ids = level.into_records("NPC").map(|npc| npc.map(|npc: Npc| npc.id));
    /// assert_eq!(ids.collect::<Result<Vec<_>, _>>()?, [1, 89]);
    /// # Ok::<(), triform::Error>(())
    /// ```
    pub fn into_records<T: serde::Deserialize<'de>>(
        mut self,
        section: &str,
    ) -> StreamDeserializer<'de, T> {
        self.get_cursor().select_records(section);
        self.into_iter()
    }
}
