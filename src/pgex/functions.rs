//! The entry points for PGE-X, with serde_json's names. Each function uses the default [`Options`].

use std::io::{Read, Write};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::Options;
use super::cursor::PgexCursor;
use super::sink::Writer;
use crate::{Result, Value, de, ser};

/// Reads a value from PGE-X text. Strings that need no unescaping can be borrowed.
///
/// ```
/// use triform::pgex;
///
/// #[derive(serde::Deserialize)]
/// #[serde(rename_all = "UPPERCASE")]
/// struct Level { npc: Vec<Npc> }
/// #[derive(serde::Deserialize)]
/// #[serde(rename_all = "UPPERCASE")]
/// struct Npc { id: u32 }
///
/// let level: Level = pgex::from_str("NPC\nID:1;\nID:89;\nNPC_END\n")?;
/// assert_eq!(level.npc[1].id, 89);
/// # Ok::<(), triform::Error>(())
/// ```
pub fn from_str<'de, T: Deserialize<'de>>(text: &'de str) -> Result<T> {
    Options::new().from_str(text)
}

/// Like [`from_str`], for bytes, which must be UTF-8.
///
/// ```
/// use triform::pgex;
///
/// let level: pgex::Value = pgex::from_slice(b"NPC\nID:1;\nID:89;\nNPC_END\n")?;
/// assert_eq!(level, pgex::value!({ "NPC": [{ "ID": 1 }, { "ID": 89 }] }));
/// # Ok::<(), triform::Error>(())
/// ```
pub fn from_slice<'de, T: Deserialize<'de>>(bytes: &'de [u8]) -> Result<T> {
    Options::new().from_slice(bytes)
}

/// Reads `reader` to its end, then a value from those bytes. `reader` needs no buffering.
///
/// ```
/// use triform::pgex;
///
/// let file = std::io::Cursor::new(b"NPC\nID:1;\nID:89;\nNPC_END\n");
/// let level: pgex::Value = pgex::from_reader(file)?;
/// assert_eq!(level, pgex::value!({ "NPC": [{ "ID": 1 }, { "ID": 89 }] }));
/// # Ok::<(), triform::Error>(())
/// ```
pub fn from_reader<R: Read, T: DeserializeOwned>(reader: R) -> Result<T> {
    Options::new().from_reader(reader)
}

/// Converts a [`Value`] into any type. It accepts whatever reading the value's PGE-X bytes would.
///
/// ```
/// use triform::pgex;
///
/// #[derive(serde::Deserialize)]
/// #[serde(rename_all = "UPPERCASE")]
/// struct Level { npc: Vec<Npc> }
/// #[derive(serde::Deserialize)]
/// #[serde(rename_all = "UPPERCASE")]
/// struct Npc { id: u32 }
///
/// // A section of one record reads as a map, which this function accepts for a list.
/// let value: pgex::Value = pgex::from_str("NPC\nID:89;\nNPC_END\n")?;
/// assert_eq!(pgex::from_value::<Level>(value)?.npc[0].id, 89);
/// # Ok::<(), triform::Error>(())
/// ```
pub fn from_value<T: DeserializeOwned>(value: Value) -> Result<T> {
    Options::new().from_value(value)
}

/// Writes a value as PGE-X text.
///
/// ```
/// use triform::pgex;
///
/// #[derive(serde::Serialize)]
/// #[serde(rename_all = "UPPERCASE")]
/// struct Level { npc: Vec<Npc> }
/// #[derive(serde::Serialize)]
/// #[serde(rename_all = "UPPERCASE")]
/// struct Npc { id: u32 }
///
/// let level = Level { npc: vec![Npc { id: 1 }, Npc { id: 89 }] };
/// assert_eq!(pgex::to_string(&level)?, "NPC\nID:1;\nID:89;\nNPC_END\n");
/// # Ok::<(), triform::Error>(())
/// ```
pub fn to_string<T: Serialize + ?Sized>(value: &T) -> Result<String> {
    Options::new().to_string(value)
}

/// Like [`to_string`], but returns bytes.
///
/// ```
/// use triform::pgex;
///
/// let level = pgex::value!({ "NPC": [{ "ID": 1 }, { "ID": 89 }] });
/// assert_eq!(pgex::to_vec(&level)?, b"NPC\nID:1;\nID:89;\nNPC_END\n");
/// # Ok::<(), triform::Error>(())
/// ```
pub fn to_vec<T: Serialize + ?Sized>(value: &T) -> Result<Vec<u8>> {
    Options::new().to_vec(value)
}

/// Writes a value to `writer` in one call, or nothing if the value cannot be serialized.
///
/// ```
/// use triform::pgex;
///
/// let level = pgex::value!({ "NPC": [{ "ID": 1 }, { "ID": 89 }] });
/// let mut file = Vec::new();
/// pgex::to_writer(&mut file, &level)?;
/// assert_eq!(file, b"NPC\nID:1;\nID:89;\nNPC_END\n");
/// # Ok::<(), triform::Error>(())
/// ```
pub fn to_writer<W: Write, T: Serialize + ?Sized>(writer: W, value: &T) -> Result<()> {
    Options::new().to_writer(writer, value)
}

/// Converts any type into a [`Value`].
///
/// ```
/// use triform::pgex;
///
/// #[derive(serde::Serialize)]
/// #[serde(rename_all = "UPPERCASE")]
/// struct Level { npc: Vec<Npc> }
/// #[derive(serde::Serialize)]
/// #[serde(rename_all = "UPPERCASE")]
/// struct Npc { id: u32 }
///
/// let level = Level { npc: vec![Npc { id: 1 }, Npc { id: 89 }] };
/// let value = pgex::to_value(level)?;
/// assert_eq!(pgex::to_vec(&value)?, b"NPC\nID:1;\nID:89;\nNPC_END\n");
/// # Ok::<(), triform::Error>(())
/// ```
pub fn to_value<T: Serialize>(value: T) -> Result<Value> {
    Options::new().to_value(value)
}

/// The same as [`to_string`]: the format has one layout.
///
/// ```
/// use triform::pgex;
///
/// let level = pgex::value!({ "NPC": [{ "ID": 1 }, { "ID": 89 }] });
/// assert_eq!(pgex::to_string_pretty(&level)?, "NPC\nID:1;\nID:89;\nNPC_END\n");
/// # Ok::<(), triform::Error>(())
/// ```
pub fn to_string_pretty<T: Serialize + ?Sized>(value: &T) -> Result<String> {
    to_string(value)
}

/// The same as [`to_vec`]: the format has one layout.
///
/// ```
/// use triform::pgex;
///
/// let level = pgex::value!({ "NPC": [{ "ID": 1 }, { "ID": 89 }] });
/// assert_eq!(pgex::to_vec_pretty(&level)?, b"NPC\nID:1;\nID:89;\nNPC_END\n");
/// # Ok::<(), triform::Error>(())
/// ```
pub fn to_vec_pretty<T: Serialize + ?Sized>(value: &T) -> Result<Vec<u8>> {
    to_vec(value)
}

/// The same as [`to_writer`]: the format has one layout.
///
/// ```
/// use triform::pgex;
///
/// let level = pgex::value!({ "NPC": [{ "ID": 1 }, { "ID": 89 }] });
/// let mut file = Vec::new();
/// pgex::to_writer_pretty(&mut file, &level)?;
/// assert_eq!(file, b"NPC\nID:1;\nID:89;\nNPC_END\n");
/// # Ok::<(), triform::Error>(())
/// ```
pub fn to_writer_pretty<W: Write, T: Serialize + ?Sized>(writer: W, value: &T) -> Result<()> {
    to_writer(writer, value)
}

/// A `serde::Deserializer`, for code that calls `Deserialize` itself. The `from_*` functions are
/// faster.
///
/// ```
/// use serde::Deserialize;
/// use triform::pgex;
///
/// let mut deserializer = pgex::Deserializer::new("NPC\nID:1;\nID:89;\nNPC_END\n");
/// let level = pgex::Value::deserialize(&mut deserializer)?;
/// deserializer.end()?;
/// assert_eq!(level, pgex::value!({ "NPC": [{ "ID": 1 }, { "ID": 89 }] }));
/// # Ok::<(), triform::Error>(())
/// ```
pub type Deserializer<'de, R = ()> = de::Deserializer<'de, PgexCursor<'de>, R>;

/// An iterator over the consecutive documents of one input. It ends after an error.
///
/// ```
/// use triform::pgex;
///
/// let input = "NPC\nID:1;\nID:89;\nNPC_END\n";
/// let mut documents = pgex::StreamDeserializer::new(input);
/// assert_eq!(documents.next().transpose()?, Some(pgex::value!({ "NPC": [{ "ID": 1 }, { "ID": 89 }] })));
/// assert_eq!(documents.byte_offset(), input.len());
/// assert!(documents.next().is_none());
/// # Ok::<(), triform::Error>(())
/// ```
pub type StreamDeserializer<'de, T, R = ()> = de::StreamDeserializer<'de, PgexCursor<'de>, T, R>;

/// A `serde::Serializer`, for code that calls `Serialize` itself.
///
/// ```
/// use serde::Serialize;
/// use triform::pgex;
///
/// let mut serializer = pgex::Serializer::new(Vec::new());
/// pgex::value!({ "NPC": [{ "ID": 1 }, { "ID": 89 }] }).serialize(&mut serializer)?;
/// assert_eq!(serializer.into_inner(), b"NPC\nID:1;\nID:89;\nNPC_END\n");
/// # Ok::<(), triform::Error>(())
/// ```
pub type Serializer<W> = ser::Serializer<W, Writer>;
