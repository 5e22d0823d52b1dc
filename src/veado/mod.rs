#![doc = include_str!("../../docs/veado.md")]

mod annotation;
mod container;
mod cursor;
mod diff;
mod editor;
mod entries;
mod extent;
mod functions;
mod paths;
mod properties;
mod property;
mod read;
mod sink;
mod update;
mod validate;
mod write;

pub use container::{Chunk, Container};
pub use diff::diff;
pub use functions::*;
pub use properties::Properties;
pub use property::Property;
use serde::{Deserialize, Serialize};
pub use validate::{Scene, detect_legacy_format};

#[doc(inline)]
pub use crate::{__value as value, __value as json};
#[doc(no_inline)]
pub use crate::{Error, Map, Number, Result, Value, error, map};

use crate::de::Decoder;

#[derive(Clone, Debug, Default)]
struct OwnOptions;

/// The items of `serde_json::de`.
pub mod de {
    #[doc(no_inline)]
    pub use super::{
        Deserializer, StreamDeserializer, from_bytes, from_reader, from_slice, take_from_bytes,
    };
}

/// The items of `serde_json::ser`.
pub mod ser {
    #[doc(no_inline)]
    pub use super::{Serializer, to_bytes, to_vec, to_vec_pretty, to_writer, to_writer_pretty};
}

/// The items of `serde_json::value`, with this format's `from_value`.
pub mod value {
    #[doc(no_inline)]
    pub use super::from_value;
    #[doc(no_inline)]
    pub use crate::value::*;
}

crate::api::define_options!("veado");

impl<'de, R: std::io::Read> Deserializer<'de, cursor::Stream<R>> {
    /// Reads from `reader`, with the default options. It returns each dictionary at its terminator,
    /// so it does not wait for a pipe to be closed. It may consume bytes after the terminator.
    pub fn from_reader(reader: R) -> Self {
        let settings = Options::new().settings;
        Self::open(Ok(Default::default()), cursor::Stream::new(reader, settings), settings)
    }
}

/// A field such as `a/b` represents nested keys.
const IS_SPECIAL_FIELD: Option<fn(&str) -> bool> = Some(|name| name.contains('/'));

impl Options {
    #[inline(always)]
    fn open_cursor<'de>(
        &self,
        bytes: std::borrow::Cow<'de, [u8]>,
    ) -> Result<cursor::VeadoCursor<'de>> {
        cursor::VeadoCursor::new(bytes, &self.settings)
    }

    /// [`from_bytes`] with these options.
    pub fn from_bytes<'de, T: Deserialize<'de>>(&self, bytes: &'de [u8]) -> Result<T> {
        self.from_slice(bytes)
    }

    /// [`to_bytes`] with these options.
    pub fn to_bytes<T: Serialize + ?Sized>(&self, value: &T) -> Result<Vec<u8>> {
        self.to_vec(value)
    }

    /// [`take_from_bytes`] with these options.
    pub fn take_from_bytes<'de, T: Deserialize<'de>>(
        &self,
        bytes: &'de [u8],
    ) -> Result<(T, &'de [u8])> {
        let mut decoder = Decoder::new(self.open_cursor(bytes.into())?, self.settings);
        decoder.begin_document()?;
        let value = decoder.read_root()?;
        Ok((value, &bytes[decoder.end_document()?..]))
    }
}
