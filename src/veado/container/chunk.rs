//! One chunk of a container, and the dictionary in it.

use std::borrow::Cow;
use std::fmt::{self, Debug};
use std::ops::Range;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::layout;
use crate::error::create_excerpt;
use crate::veado::extent::Extent;
use crate::veado::{Options, Properties};
use crate::{Error, Result};

/// The id, the type and the payload's length take four bytes each.
pub const HEADER_LEN: usize = 12;

/// One part of a [`Container`](super::Container): an object, a layer, a texture and so on.
#[derive(Clone)]
pub struct Chunk<'a> {
    id: u32,
    kind: &'a str,
    payload: Cow<'a, [u8]>,
    /// The payload's offset in the parsed file, for errors. It is 0 for a payload from the caller.
    offset: usize,
    options: Options,
}

impl<'a> Chunk<'a> {
    /// Creates a chunk that a container can write and read back, with its dictionary if `kind` has one.
    pub(super) fn new(id: u32, kind: &'a str, payload: Vec<u8>, options: &Options) -> Result<Self> {
        if id == 0 {
            return Err(Error::data(
                "a chunk cannot have the id 0, which marks the end of the file",
            ));
        } else if kind.len() != 4 || !kind.is_ascii() || kind == "\0\0\0\0" {
            return Err(Error::data(format_args!(
                "invalid type `{}` of chunk {id}, expected four ASCII characters such as `LOBJ`",
                create_excerpt(kind)
            )));
        }
        Self { id, kind, payload: payload.into(), offset: 0, options: options.clone() }.validate()
    }

    /// Parses the chunk at `start`. Returns `None` at the end marker or the end of `file`.
    pub(super) fn parse(file: &'a [u8], start: usize, options: &Options) -> Result<Option<Self>> {
        let (id, kind, len) = match file[start..].as_chunks().0 {
            _ if start == file.len() => return Ok(None),
            // veadotube's documentation also stops at a length of zero, but real files continue.
            [[0, 0, 0, 0], _, _, ..] | [_, [0, 0, 0, 0], _, ..] => return Ok(None),
            [id, kind, len, ..] => (u32::from_le_bytes(*id), kind, u32::from_le_bytes(*len)),
            _ => return Err(Error::eof("the file ends inside a chunk's header", file.len())),
        };
        let kind = str::from_utf8(kind).ok().filter(|kind| kind.is_ascii());
        let kind =
            kind.ok_or_else(|| Error::syntax("a chunk type that is not ASCII", start + 4))?;
        let offset = start + HEADER_LEN;
        let payload = file[offset..].get(..len as usize).ok_or_else(|| {
            Error::eof(format_args!("the file ends inside chunk {id} of {len} bytes"), file.len())
        })?;
        Ok(Some(Self { id, kind, payload: payload.into(), offset, options: options.clone() }))
    }

    pub(super) fn write_to(&self, output: &mut Vec<u8>) {
        output.extend(self.id.to_le_bytes());
        output.extend(self.kind.as_bytes());
        output.extend((self.payload.len() as u32).to_le_bytes());
        output.extend_from_slice(&self.payload);
    }

    /// The length in the file, header included.
    pub(super) fn get_encoded_len(&self) -> usize {
        HEADER_LEN + self.payload.len()
    }

    /// The number by which other chunks refer to this one.
    pub fn id(&self) -> u32 {
        self.id
    }

    /// The type: four ASCII characters, such as `LOBJ`.
    pub fn kind(&self) -> &'a str {
        self.kind
    }

    /// The bytes after the header.
    pub fn payload(&self) -> &[u8] {
        &self.payload
    }

    /// Whether veadotube's documentation specifies a dictionary for this type of chunk.
    pub fn has_properties(&self) -> bool {
        layout::has_dictionary(self.kind)
    }

    /// The dictionary. It is an error if the chunk has none.
    pub fn properties(&self) -> Result<Properties> {
        self.with_dictionary(|bytes| self.options.parse_properties(bytes))
    }

    /// Reads the dictionary into a type, which may borrow from it and declare only some of its keys.
    pub fn read<'de, T: Deserialize<'de>>(&'de self) -> Result<T> {
        self.with_dictionary(|bytes| self.options.from_slice(bytes))
    }

    /// Returns the dictionary with `value` merged into it.
    pub(super) fn merge_value<T>(&self, value: &T) -> Result<Properties>
    where
        T: Serialize + DeserializeOwned,
    {
        self.with_dictionary(|bytes| {
            let mut properties = self.options.parse_properties(bytes)?;
            properties.update(value).map(|()| properties)
        })
    }

    fn with_dictionary<'de, T>(&'de self, read: impl FnOnce(&'de [u8]) -> Result<T>) -> Result<T> {
        let [before, dictionary, _] = self.split_payload()?;
        read(dictionary).map_err(|error| self.locate_error(error, before.len()))
    }

    /// Returns the dictionary's range in the payload, and the total length of its complete keys.
    pub(super) fn find_dictionary(&self) -> Result<(Range<usize>, usize)> {
        let start = layout::find_dictionary_start(self.kind, &self.payload)
            .map_err(|error| self.locate_error(error, 0))?;
        let extent = Extent::of(&self.payload[start..], &self.options)
            .map_err(|error| self.locate_error(error, start))?;
        Ok((start..start + extent.len, extent.key_bytes))
    }

    /// Splits the payload into the bytes before the dictionary, of it, and after it.
    pub(crate) fn split_payload(&self) -> Result<[&[u8]; 3]> {
        let (Range { start, end }, _) = self.find_dictionary()?;
        Ok([&self.payload[..start], &self.payload[start..end], &self.payload[end..]])
    }

    /// Returns this chunk with its dictionary replaced by `properties`.
    pub(super) fn with_properties(&self, properties: &Properties) -> Result<Self> {
        let [before, _, after] = self.split_payload()?;
        let payload = [before, &properties.to_bytes(), after].concat().into();
        Self { payload, options: self.options.clone(), ..*self }.validate()
    }

    /// Rejects a payload that could not be read back.
    fn validate(self) -> Result<Self> {
        if u32::try_from(self.payload.len()).is_err() {
            let error = Error::limit("the payload of a chunk must be shorter than 4 GiB");
            return Err(self.locate_error(error, 0));
        } else if self.has_properties() {
            self.properties()?;
        }
        Ok(self)
    }

    /// Makes the offset of `error`, which is relative to `start` in the payload, relative to the file.
    pub(super) fn locate_error(&self, error: Error, start: usize) -> Error {
        let offset = self.offset + start + error.offset();
        let mut error = error.without_position().with_offset(offset);
        error.prepend_key(&self.id.to_string());
        error
    }
}

impl Debug for Chunk<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut chunk = f.debug_struct("Chunk");
        chunk.field("id", &self.id).field("kind", &self.kind);
        chunk.field("len", &self.payload.len()).finish()
    }
}
