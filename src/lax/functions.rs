//! The entry points for Lax, with serde_json's names. Each function uses the default [`Options`].

use std::io::{Read, Write};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::Options;
use super::cursor::LaxCursor;
use super::sink::Writer;
use crate::{Result, Value, de, ser};

/// Reads a value from Lax text. Strings that need no unescaping can be borrowed.
///
/// ```
/// use triform::lax;
///
/// #[derive(serde::Deserialize)]
/// struct Paper { width: f64, dpi: u32 }
///
/// let paper: Paper = lax::from_str("width 8.5\ndpi 300\n")?;
/// assert_eq!((paper.width, paper.dpi), (8.5, 300));
/// # Ok::<(), triform::Error>(())
/// ```
pub fn from_str<'de, T: Deserialize<'de>>(text: &'de str) -> Result<T> {
    Options::new().from_str(text)
}

/// Like [`from_str`], for bytes, which must be UTF-8.
///
/// ```
/// use triform::lax;
///
/// let paper: lax::Value = lax::from_slice(b"width 8.5\ndpi 300\n")?;
/// assert_eq!(paper, lax::value!({ "width": 8.5, "dpi": 300 }));
/// # Ok::<(), triform::Error>(())
/// ```
pub fn from_slice<'de, T: Deserialize<'de>>(bytes: &'de [u8]) -> Result<T> {
    Options::new().from_slice(bytes)
}

/// Reads `reader` to its end, then a value from those bytes. `reader` needs no buffering.
///
/// ```
/// use triform::lax;
///
/// let file = std::io::Cursor::new(b"width 8.5\ndpi 300\n");
/// let paper: lax::Value = lax::from_reader(file)?;
/// assert_eq!(paper, lax::value!({ "width": 8.5, "dpi": 300 }));
/// # Ok::<(), triform::Error>(())
/// ```
pub fn from_reader<R: Read, T: DeserializeOwned>(reader: R) -> Result<T> {
    Options::new().from_reader(reader)
}

/// Converts a [`Value`] into any type. It accepts whatever reading the value's Lax bytes would.
///
/// ```
/// use triform::lax;
///
/// // A name that occurs once reads as one value, which this function accepts for a list.
/// let book: lax::Value = lax::from_str("page 1\n")?;
/// assert_eq!(lax::from_value::<Vec<u32>>(book["page"].clone())?, [1]);
/// # Ok::<(), triform::Error>(())
/// ```
pub fn from_value<T: DeserializeOwned>(value: Value) -> Result<T> {
    Options::new().from_value(value)
}

/// Writes a value as Lax text.
///
/// ```
/// use triform::lax;
///
/// #[derive(serde::Serialize)]
/// struct Paper { width: f64, dpi: u32 }
///
/// let paper = Paper { width: 8.5, dpi: 300 };
/// assert_eq!(lax::to_string(&paper)?, "width 8.5\ndpi 300\n");
/// # Ok::<(), triform::Error>(())
/// ```
pub fn to_string<T: Serialize + ?Sized>(value: &T) -> Result<String> {
    Options::new().to_string(value)
}

/// Like [`to_string`], but returns bytes.
///
/// ```
/// use triform::lax;
///
/// let paper = lax::value!({ "width": 8.5, "dpi": 300 });
/// assert_eq!(lax::to_vec(&paper)?, b"width 8.5\ndpi 300\n");
/// # Ok::<(), triform::Error>(())
/// ```
pub fn to_vec<T: Serialize + ?Sized>(value: &T) -> Result<Vec<u8>> {
    Options::new().to_vec(value)
}

/// Writes a value to `writer` in one call, or nothing if the value cannot be serialized.
///
/// ```
/// use triform::lax;
///
/// let paper = lax::value!({ "width": 8.5, "dpi": 300 });
/// let mut file = Vec::new();
/// lax::to_writer(&mut file, &paper)?;
/// assert_eq!(file, b"width 8.5\ndpi 300\n");
/// # Ok::<(), triform::Error>(())
/// ```
pub fn to_writer<W: Write, T: Serialize + ?Sized>(writer: W, value: &T) -> Result<()> {
    Options::new().to_writer(writer, value)
}

/// Converts any type into a [`Value`].
///
/// ```
/// use triform::lax;
///
/// #[derive(serde::Serialize)]
/// struct Paper { width: f64, dpi: u32 }
///
/// let paper = Paper { width: 8.5, dpi: 300 };
/// let value = lax::to_value(paper)?;
/// assert_eq!(lax::to_vec(&value)?, b"width 8.5\ndpi 300\n");
/// # Ok::<(), triform::Error>(())
/// ```
pub fn to_value<T: Serialize>(value: T) -> Result<Value> {
    Options::new().to_value(value)
}

/// The same as [`to_string`]: the format has one layout.
///
/// ```
/// use triform::lax;
///
/// let paper = lax::value!({ "width": 8.5, "dpi": 300 });
/// assert_eq!(lax::to_string_pretty(&paper)?, "width 8.5\ndpi 300\n");
/// # Ok::<(), triform::Error>(())
/// ```
pub fn to_string_pretty<T: Serialize + ?Sized>(value: &T) -> Result<String> {
    to_string(value)
}

/// The same as [`to_vec`]: the format has one layout.
///
/// ```
/// use triform::lax;
///
/// let paper = lax::value!({ "width": 8.5, "dpi": 300 });
/// assert_eq!(lax::to_vec_pretty(&paper)?, b"width 8.5\ndpi 300\n");
/// # Ok::<(), triform::Error>(())
/// ```
pub fn to_vec_pretty<T: Serialize + ?Sized>(value: &T) -> Result<Vec<u8>> {
    to_vec(value)
}

/// The same as [`to_writer`]: the format has one layout.
///
/// ```
/// use triform::lax;
///
/// let paper = lax::value!({ "width": 8.5, "dpi": 300 });
/// let mut file = Vec::new();
/// lax::to_writer_pretty(&mut file, &paper)?;
/// assert_eq!(file, b"width 8.5\ndpi 300\n");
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
/// use triform::lax;
///
/// let mut deserializer = lax::Deserializer::new("width 8.5\ndpi 300\n");
/// let paper = lax::Value::deserialize(&mut deserializer)?;
/// deserializer.end()?;
/// assert_eq!(paper, lax::value!({ "width": 8.5, "dpi": 300 }));
/// # Ok::<(), triform::Error>(())
/// ```
pub type Deserializer<'de, R = ()> = de::Deserializer<'de, LaxCursor<'de>, R>;

/// An iterator over the consecutive documents of one input. It ends after an error.
///
/// ```
/// use triform::lax;
///
/// let input = "width 8.5\ndpi 300\n";
/// let mut documents = lax::StreamDeserializer::new(input);
/// assert_eq!(documents.next().transpose()?, Some(lax::value!({ "width": 8.5, "dpi": 300 })));
/// assert_eq!(documents.byte_offset(), input.len());
/// assert!(documents.next().is_none());
/// # Ok::<(), triform::Error>(())
/// ```
pub type StreamDeserializer<'de, T, R = ()> = de::StreamDeserializer<'de, LaxCursor<'de>, T, R>;

/// A `serde::Serializer`, for code that calls `Serialize` itself.
///
/// ```
/// use serde::Serialize;
/// use triform::lax;
///
/// let mut serializer = lax::Serializer::new(Vec::new());
/// lax::value!({ "width": 8.5, "dpi": 300 }).serialize(&mut serializer)?;
/// assert_eq!(serializer.into_inner(), b"width 8.5\ndpi 300\n");
/// # Ok::<(), triform::Error>(())
/// ```
pub type Serializer<W> = ser::Serializer<W, Writer>;
