//! The entry points for veado, with serde_json's names. Each function uses the default [`Options`].

use std::io::{Read, Write};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::Options;
use super::cursor::VeadoCursor;
use super::sink::Writer;
use crate::{Result, Value, de, ser};

/// Reads a value from bytes that contain one dictionary. Strings and byte slices can be borrowed.
///
/// ```
/// use triform::veado;
///
/// #[derive(serde::Deserialize)]
/// struct Point { x: i32, y: i32 }
///
/// let point: Point = veado::from_bytes(b"\x02\x01x\x01\x01\x02\x01\x01y\x01\x02\0")?;
/// assert_eq!((point.x, point.y), (1, 2));
/// # Ok::<(), triform::Error>(())
/// ```
pub fn from_bytes<'de, T: Deserialize<'de>>(bytes: &'de [u8]) -> Result<T> {
    Options::new().from_slice(bytes)
}

/// Reads the dictionary at the start of `bytes`, and also returns the bytes after it.
///
/// ```
/// use triform::veado;
///
/// #[derive(serde::Deserialize)]
/// struct Point { x: i32, y: i32 }
///
/// let payload = b"\x02\x01x\x01\x01\x02\x01\x01y\x01\x02\0rest";
/// let (point, rest) = veado::take_from_bytes::<Point>(payload)?;
/// assert_eq!(rest, b"rest");
/// assert_eq!((point.x, point.y), (1, 2));
/// # Ok::<(), triform::Error>(())
/// ```
pub fn take_from_bytes<'de, T: Deserialize<'de>>(bytes: &'de [u8]) -> Result<(T, &'de [u8])> {
    Options::new().take_from_bytes(bytes)
}

/// The same as [`from_bytes`], under serde_json's name.
///
/// ```
/// use triform::veado;
///
/// let point: veado::Value = veado::from_slice(b"\x02\x01x\x01\x01\x02\x01\x01y\x01\x02\0")?;
/// assert_eq!(point, veado::value!({ "x": 1, "y": 2 }));
/// # Ok::<(), triform::Error>(())
/// ```
pub fn from_slice<'de, T: Deserialize<'de>>(bytes: &'de [u8]) -> Result<T> {
    Options::new().from_slice(bytes)
}

/// Reads `reader` to its end, then a value from those bytes. `reader` needs no buffering.
///
/// ```
/// use triform::veado;
///
/// let file = std::io::Cursor::new(b"\x02\x01x\x01\x01\x02\x01\x01y\x01\x02\0");
/// let point: veado::Value = veado::from_reader(file)?;
/// assert_eq!(point, veado::value!({ "x": 1, "y": 2 }));
/// # Ok::<(), triform::Error>(())
/// ```
pub fn from_reader<R: Read, T: DeserializeOwned>(reader: R) -> Result<T> {
    Options::new().from_reader(reader)
}

/// Converts a [`Value`] into any type. It accepts whatever reading the value's veado bytes would.
///
/// ```
/// use triform::veado;
///
/// // The format stores a bool as an integer, which this function accepts for a bool.
/// let state: veado::Value = veado::from_bytes(b"\x02\x01x\x01\x01\0")?;
/// assert!(veado::from_value::<bool>(state["x"].clone())?);
/// # Ok::<(), triform::Error>(())
/// ```
pub fn from_value<T: DeserializeOwned>(value: Value) -> Result<T> {
    Options::new().from_value(value)
}

/// Writes a value as one dictionary.
///
/// ```
/// use triform::veado;
///
/// #[derive(serde::Serialize)]
/// struct Point { x: i32, y: i32 }
///
/// let point = Point { x: 1, y: 2 };
/// assert_eq!(veado::to_bytes(&point)?, b"\x02\x01x\x01\x01\x02\x01\x01y\x01\x02\0");
/// # Ok::<(), triform::Error>(())
/// ```
pub fn to_bytes<T: Serialize + ?Sized>(value: &T) -> Result<Vec<u8>> {
    Options::new().to_vec(value)
}

/// The same as [`to_bytes`], under serde_json's name.
///
/// ```
/// use triform::veado;
///
/// let point = veado::value!({ "x": 1, "y": 2 });
/// assert_eq!(veado::to_vec(&point)?, b"\x02\x01x\x01\x01\x02\x01\x01y\x01\x02\0");
/// # Ok::<(), triform::Error>(())
/// ```
pub fn to_vec<T: Serialize + ?Sized>(value: &T) -> Result<Vec<u8>> {
    Options::new().to_vec(value)
}

/// Writes a value to `writer` in one call, or nothing if the value cannot be serialized.
///
/// ```
/// use triform::veado;
///
/// let point = veado::value!({ "x": 1, "y": 2 });
/// let mut file = Vec::new();
/// veado::to_writer(&mut file, &point)?;
/// assert_eq!(file, b"\x02\x01x\x01\x01\x02\x01\x01y\x01\x02\0");
/// # Ok::<(), triform::Error>(())
/// ```
pub fn to_writer<W: Write, T: Serialize + ?Sized>(writer: W, value: &T) -> Result<()> {
    Options::new().to_writer(writer, value)
}

/// Converts any type into a [`Value`].
///
/// ```
/// use triform::veado;
///
/// #[derive(serde::Serialize)]
/// struct Point { x: i32, y: i32 }
///
/// let point = Point { x: 1, y: 2 };
/// let value = veado::to_value(point)?;
/// assert_eq!(veado::to_vec(&value)?, b"\x02\x01x\x01\x01\x02\x01\x01y\x01\x02\0");
/// # Ok::<(), triform::Error>(())
/// ```
pub fn to_value<T: Serialize>(value: T) -> Result<Value> {
    Options::new().to_value(value)
}

/// The same as [`to_vec`]: the format has one layout.
///
/// ```
/// use triform::veado;
///
/// let point = veado::value!({ "x": 1, "y": 2 });
/// assert_eq!(veado::to_vec_pretty(&point)?, b"\x02\x01x\x01\x01\x02\x01\x01y\x01\x02\0");
/// # Ok::<(), triform::Error>(())
/// ```
pub fn to_vec_pretty<T: Serialize + ?Sized>(value: &T) -> Result<Vec<u8>> {
    to_vec(value)
}

/// The same as [`to_writer`]: the format has one layout.
///
/// ```
/// use triform::veado;
///
/// let point = veado::value!({ "x": 1, "y": 2 });
/// let mut file = Vec::new();
/// veado::to_writer_pretty(&mut file, &point)?;
/// assert_eq!(file, b"\x02\x01x\x01\x01\x02\x01\x01y\x01\x02\0");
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
/// use triform::veado;
///
/// let mut deserializer = veado::Deserializer::new(b"\x02\x01x\x01\x01\x02\x01\x01y\x01\x02\0");
/// let point = veado::Value::deserialize(&mut deserializer)?;
/// deserializer.end()?;
/// assert_eq!(point, veado::value!({ "x": 1, "y": 2 }));
/// # Ok::<(), triform::Error>(())
/// ```
pub type Deserializer<'de, R = ()> = de::Deserializer<'de, VeadoCursor<'de>, R>;

/// An iterator over the consecutive documents of one input. It ends after an error.
///
/// ```
/// use triform::veado;
///
/// let input = b"\x02\x01x\x01\x01\x02\x01\x01y\x01\x02\0";
/// let mut documents = veado::StreamDeserializer::new(input);
/// assert_eq!(documents.next().transpose()?, Some(veado::value!({ "x": 1, "y": 2 })));
/// assert_eq!(documents.byte_offset(), input.len());
/// assert!(documents.next().is_none());
/// # Ok::<(), triform::Error>(())
/// ```
pub type StreamDeserializer<'de, T, R = ()> = de::StreamDeserializer<'de, VeadoCursor<'de>, T, R>;

/// A `serde::Serializer`, for code that calls `Serialize` itself.
///
/// ```
/// use serde::Serialize;
/// use triform::veado;
///
/// let mut serializer = veado::Serializer::new(Vec::new());
/// veado::value!({ "x": 1, "y": 2 }).serialize(&mut serializer)?;
/// assert_eq!(serializer.into_inner(), b"\x02\x01x\x01\x01\x02\x01\x01y\x01\x02\0");
/// # Ok::<(), triform::Error>(())
/// ```
pub type Serializer<W> = ser::Serializer<W, Writer>;
