//! The public `Deserializer`, and the iterator over consecutive documents.

use std::fmt;
use std::marker::PhantomData;

use serde::de::{self, Deserialize, DeserializeSeed, Visitor};

use super::cursor::{Cursor, Documents, Fields};
use super::decoder::Decoder;
use super::duplicates::RootDuplicates;
use super::map::MapAccess;
use crate::settings::Settings;
use crate::{Error, Result};

/// A source of further input for the cursor `C`. `()` is none: the cursor has all of the input.
pub trait Refill<C> {
    /// Gives `cursor` the next document, if there is one.
    fn load_document(&mut self, _cursor: &mut C) -> Result<()> {
        Ok(())
    }

    /// Gives `cursor` some of the bytes after its document, if there are any.
    fn load_trailing_bytes(&mut self, _cursor: &mut C) -> Result<()> {
        Ok(())
    }
}

impl<C> Refill<C> for () {}

/// Reads a document for code that calls `Deserialize` itself.
///
/// It cannot restart, so it scans the root for duplicate keys first, which makes it slower than the
/// `from_*` functions. For the same reason an unannotated root value is not retried inside
/// `flatten`, `tag` or `untagged`. Its fields and elements are.
pub struct Deserializer<'de, C: Cursor<'de>, R = ()> {
    decoder: Decoder<'de, C>,
    source: R,
    /// Why the input could not be opened. serde_json's constructors cannot fail, so ours cannot.
    open_error: Option<Error>,
    has_begun: bool,
}

impl<'de, C: Documents<'de>, R: Refill<C>> Deserializer<'de, C, R> {
    pub(crate) fn open(cursor: Result<C>, source: R, settings: Settings) -> Self
    where
        C: Default,
    {
        let (cursor, open_error) = match cursor {
            Ok(cursor) => (cursor, None),
            Err(error) => (C::default(), Some(error)),
        };
        Self { decoder: Decoder::new(cursor, settings), source, open_error, has_begun: false }
    }

    pub(crate) fn get_cursor(&mut self) -> &mut C {
        &mut self.decoder.input.cursor
    }

    /// Checks the rest of the input, and that an untagged root did not need a retry. Call it directly
    /// after the value.
    pub fn end(&mut self) -> Result<()> {
        self.open_error.take().map_or(Ok(()), Err)?;
        std::mem::take(&mut self.decoder.unresolved).check()?;
        self.source.load_trailing_bytes(&mut self.decoder.input.cursor)?;
        self.decoder.end_input()
    }

    /// Removes the depth limit. The caller must then provide enough stack.
    pub fn disable_recursion_limit(&mut self) {
        self.decoder.remaining_depth = usize::MAX;
    }

    /// Iterates over consecutive documents. An empty input has none.
    ///
    /// Only veado marks the end of a document. Appended PGE-X or Lax documents are one document,
    /// whose lists have the elements of all of them. Any other repeated root key is an error.
    pub fn into_iter<T: Deserialize<'de>>(self) -> StreamDeserializer<'de, C, T, R> {
        StreamDeserializer { deserializer: self, offset: 0, has_failed: false, item: PhantomData }
    }

    fn next_document(&mut self) -> Result<bool> {
        self.open_error.take().map_or(Ok(()), Err)?;
        if std::mem::replace(&mut self.has_begun, true) {
            self.decoder.end_document()?;
        }
        self.source.load_document(&mut self.decoder.input.cursor)?;
        self.decoder.begin_document()
    }

    fn read<T>(&mut self, read: impl FnOnce(&mut Decoder<'de, C>) -> Result<T>) -> Result<T> {
        let is_first = !self.has_begun;
        if !self.next_document()? && !is_first {
            return Err(Error::eof("no further document", self.decoder.input.get_input_len()));
        }
        self.decoder.read_root_once(read)
    }
}

impl<'de, C: Cursor<'de>, R> fmt::Debug for Deserializer<'de, C, R> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Deserializer").finish_non_exhaustive()
    }
}

/// Implements the methods of `Deserializer`, given an expression that calls `$read` with a decoder.
macro_rules! forward_to_decoder {
    (|$this:ident, $read:ident| $call:expr) => {
        forward_to_decoder! { $this $read $call;
            deserialize_any() deserialize_bool() deserialize_f32() deserialize_f64() deserialize_char()
            deserialize_i8() deserialize_i16() deserialize_i32() deserialize_i64() deserialize_i128()
            deserialize_u8() deserialize_u16() deserialize_u32() deserialize_u64() deserialize_u128()
            deserialize_str() deserialize_string() deserialize_bytes() deserialize_byte_buf()
            deserialize_option() deserialize_unit() deserialize_seq() deserialize_map()
            deserialize_identifier() deserialize_ignored_any()
            deserialize_unit_struct(name: &'static str)
            deserialize_newtype_struct(name: &'static str)
            deserialize_tuple(len: usize)
            deserialize_tuple_struct(name: &'static str, len: usize)
            deserialize_enum(name: &'static str, variants: Fields)
        }

        fn deserialize_struct<V: Visitor<'de>>(self, name: &'static str, fields: Fields, visitor: V) -> Result<V::Value> {
            let $this = self;
            let $read = |decoder: &mut Decoder<'de, _>| decoder.deserialize_root_struct(name, fields, visitor);
            $call
        }
    };
    ($this:ident $read:ident $call:expr; $($method:ident($($arg:ident: $type:ty),*))*) => {$(
        fn $method<V: Visitor<'de>>(self, $($arg: $type,)* visitor: V) -> Result<V::Value> {
            let $this = self;
            let $read = |decoder: &mut Decoder<'de, _>| decoder.$method($($arg,)* visitor);
            $call
        }
    )*};
}

pub(crate) use forward_to_decoder;

impl<'de, C: Documents<'de>, R: Refill<C>> de::Deserializer<'de> for &mut Deserializer<'de, C, R> {
    type Error = Error;

    forward_to_decoder!(|deserializer, read| deserializer.read(read));
}

impl<'de, C: Cursor<'de>> Decoder<'de, C> {
    /// `deserialize_struct` for a root that cannot restart.
    pub(crate) fn deserialize_root_struct<V: Visitor<'de>>(
        &mut self,
        name: &'static str,
        fields: Fields,
        visitor: V,
    ) -> Result<V::Value> {
        if serde_spanned::de::is_spanned(name) {
            return self.deserialize_spanned(visitor);
        }
        self.read_map(Some(fields), visitor, |visitor, map| visitor.visit_map(RootFields(map)))
    }
}

/// The fields of a root that cannot restart. Each field can, so it needs no scan for duplicates.
struct RootFields<'a, 'de, C: Cursor<'de>>(MapAccess<'a, 'de, C>);

impl<'de, C: Cursor<'de>> de::MapAccess<'de> for RootFields<'_, 'de, C> {
    type Error = Error;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>> {
        self.0.next_key_seed(seed)
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value> {
        self.0.next_value_seed(seed)
    }

    fn next_value<V: Deserialize<'de>>(&mut self) -> Result<V> {
        let MapAccess { decoder, map } = &mut self.0;
        decoder.read_root().map_err(|error| decoder.prepend_key(map, error))
    }
}

/// An iterator over consecutive documents. It ends after an error.
pub struct StreamDeserializer<'de, C: Cursor<'de>, T, R = ()> {
    deserializer: Deserializer<'de, C, R>,
    offset: usize,
    has_failed: bool,
    item: PhantomData<fn() -> T>,
}

impl<'de, C: Documents<'de>, T: Deserialize<'de>, R: Refill<C>> StreamDeserializer<'de, C, T, R> {
    /// The offset directly after the last document that was read.
    pub fn byte_offset(&self) -> usize {
        self.offset
    }

    fn read_document(&mut self) -> Result<Option<T>> {
        if !self.deserializer.next_document()? {
            return Ok(None);
        }
        let decoder = &mut self.deserializer.decoder;
        let root_duplicates = if decoder.input.has_terminator() {
            RootDuplicates::Combine
        } else {
            RootDuplicates::RequireSeq
        };
        let value = decoder.read_root_with(root_duplicates);
        decoder.ambiguity = Default::default();
        let value = value?;
        self.offset = decoder.end_document()?;
        Ok(Some(value))
    }
}

impl<'de, C: Documents<'de>, T: Deserialize<'de>, R: Refill<C>> Iterator
    for StreamDeserializer<'de, C, T, R>
{
    type Item = Result<T>;

    fn next(&mut self) -> Option<Result<T>> {
        if self.has_failed {
            return None;
        }
        let result = self.read_document();
        self.has_failed = result.is_err();
        result.transpose()
    }
}

impl<'de, C: Cursor<'de>, T, R> fmt::Debug for StreamDeserializer<'de, C, T, R> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("StreamDeserializer").field("offset", &self.offset).finish_non_exhaustive()
    }
}
