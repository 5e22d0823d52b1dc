//! The chunks of a `.veado` or `.veadoscene` file.

mod chunk;
mod layout;
mod value;

use std::borrow::Cow;
use std::fmt::{self, Debug};

pub use chunk::Chunk;
use foldhash::fast::RandomState;
use indexmap::IndexMap;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Options, Properties};
use crate::settings::ExpansionBudget;
use crate::{Error, Result};

/// A chunk header of zeros, which veadotube writes after the last chunk.
const END_MARKER: &[u8] = &[0; chunk::HEADER_LEN];

/// A `.veado` or `.veadoscene` file, whose chunks borrow the bytes that it was parsed from.
///
/// ```
/// use triform::veado::Container;
///
/// // One scene object, with the id 7 and an empty dictionary.
/// let file = b"VEADOTUBE\x07\0\0\0LOBJ\x01\0\0\0\0";
/// let mut scene = Container::parse(file)?;
/// assert_eq!(scene.to_bytes(), file);
///
/// let mut properties = scene.properties(7)?;
/// properties.insert("effects/opacity", 0.5);
/// scene.set_properties(7, &properties)?;
///
/// for chunk in scene.chunks().filter(|chunk| chunk.has_properties()) {
///     assert_eq!(chunk.read::<triform::Value>()?["effects"]["opacity"], 0.5);
/// }
/// # Ok::<(), triform::Error>(())
/// ```
#[derive(Clone)]
pub struct Container<'a> {
    chunks: IndexMap<u32, Chunk<'a>, RandomState>,
    /// The end marker and whatever follows it.
    pub(super) trailer: Cow<'a, [u8]>,
    /// The length of the file.
    len: usize,
    options: Options,
}

impl Options {
    /// [`Container::parse`] with these options, which also apply to its dictionaries.
    pub fn parse_container<'a>(&self, file: &'a [u8]) -> Result<Container<'a>> {
        self.settings.check_size(file.len())?;
        if !file.starts_with(Container::SIGNATURE) {
            return Err(if Container::SIGNATURE.starts_with(file) {
                Error::eof("the file ends before its signature `VEADOTUBE` does", file.len())
            } else if let Some(format) = super::detect_legacy_format(file) {
                Error::syntax(format_args!("this is {format}, not a container"), 0)
            } else {
                Error::syntax("not a veadotube container, which starts with `VEADOTUBE`", 0)
            });
        }
        let (mut chunks, mut offset) = (IndexMap::default(), Container::SIGNATURE.len());
        // One limit for the file, since each of many small dictionaries could stay within its own.
        let mut expansion = ExpansionBudget::from_input_len(file.len());
        while let Some(chunk) = Chunk::parse(file, offset, self)? {
            // A corrupt dictionary is an error only when it is accessed.
            if chunk.has_properties()
                && let Ok((range, key_bytes)) = chunk.find_dictionary()
            {
                expansion
                    .consume_bytes(key_bytes)
                    .map_err(|error| chunk.locate_error(error, range.start))?;
            }
            let (id, len) = (chunk.id(), chunk.get_encoded_len());
            if chunks.insert(id, chunk).is_some() {
                return Err(Error::syntax(format_args!("two chunks have the id {id}"), offset));
            }
            offset += len;
        }
        Ok(Container {
            chunks,
            trailer: file[offset..].into(),
            len: file.len(),
            options: self.clone(),
        })
    }
}

impl<'a> Container<'a> {
    /// The bytes that every container starts with.
    pub const SIGNATURE: &'static [u8] = super::read::CONTAINER_SIGNATURE;

    /// A container with no chunks.
    ///
    /// ```
    /// use triform::veado::{Container, Properties};
    ///
    /// let mut scene = Container::new();
    /// scene.push(1, "LOBJ", Properties::from_iter([("name", "hat")]).to_bytes())?;
    /// scene.push(2, "THMB", b"old")?;
    /// scene.set_payload(2, b"new")?;
    /// assert_eq!(scene.remove(2).unwrap().payload(), b"new");
    /// assert_eq!(Container::parse(&scene.to_bytes())?.chunks().len(), 1);
    /// # Ok::<(), triform::Error>(())
    /// ```
    pub fn new() -> Self {
        Self {
            chunks: IndexMap::default(),
            trailer: END_MARKER.into(),
            len: Self::SIGNATURE.len() + END_MARKER.len(),
            options: Options::new(),
        }
    }

    /// Lists a file's chunks, without copying them.
    pub fn parse(file: &'a [u8]) -> Result<Self> {
        Options::new().parse_container(file)
    }

    /// The chunks, in the file's order.
    pub fn chunks(&self) -> impl DoubleEndedIterator<Item = &Chunk<'a>> + ExactSizeIterator {
        self.chunks.values()
    }

    /// The chunk with an id.
    pub fn chunk(&self, id: u32) -> Option<&Chunk<'a>> {
        self.chunks.get(&id)
    }

    fn get_existing(&self, id: u32) -> Result<&Chunk<'a>> {
        self.chunk(id).ok_or_else(|| Error::data(format_args!("no chunk has the id {id}")))
    }

    /// The dictionary of the chunk with an id. It is an error if there is none.
    pub fn properties(&self, id: u32) -> Result<Properties> {
        self.get_existing(id)?.properties()
    }

    /// Replaces the dictionary of the chunk with an id. Of the other bytes, only the chunk's length
    /// changes, and after an error nothing has.
    pub fn set_properties(&mut self, id: u32, properties: &Properties) -> Result<()> {
        self.insert_chunk(self.get_existing(id)?.with_properties(properties)?)
    }

    /// Appends a chunk of the type `kind`, which is four ASCII characters. It is an error if `id` is 0
    /// or in use, or if that type has a dictionary and `payload` does not.
    pub fn push(&mut self, id: u32, kind: &'a str, payload: impl Into<Vec<u8>>) -> Result<()> {
        if self.chunks.contains_key(&id) {
            return Err(Error::data(format_args!("a chunk with the id {id} already exists")));
        }
        self.insert_chunk(Chunk::new(id, kind, payload.into(), &self.options)?)
    }

    /// Replaces the payload of the chunk with an id. It is an error if there is no such chunk, or if
    /// its type has a dictionary and `payload` does not.
    pub fn set_payload(&mut self, id: u32, payload: impl Into<Vec<u8>>) -> Result<()> {
        let kind = self.get_existing(id)?.kind();
        self.insert_chunk(Chunk::new(id, kind, payload.into(), &self.options)?)
    }

    /// Removes and returns the chunk with an id. References to it in other chunks do not change.
    pub fn remove(&mut self, id: u32) -> Option<Chunk<'a>> {
        self.chunks.shift_remove(&id).inspect(|chunk| self.len -= chunk.get_encoded_len())
    }

    /// Replaces the chunk that has the id of `chunk`, or appends `chunk`.
    fn insert_chunk(&mut self, chunk: Chunk<'a>) -> Result<()> {
        let old_len = self.chunk(chunk.id()).map_or(0, Chunk::get_encoded_len);
        self.resize(old_len, chunk.get_encoded_len())?;
        self.chunks.insert(chunk.id(), chunk);
        Ok(())
    }

    /// Accounts for `new_len` bytes that replace `old_len` bytes, unless that exceeds `max_bytes`.
    fn resize(&mut self, old_len: usize, new_len: usize) -> Result<()> {
        let len = self.len - old_len + new_len;
        self.options.settings.check_size(len).map(|()| self.len = len)
    }

    /// Merges a value into the dictionary of the chunk with an id, by [`Properties::update`].
    ///
    /// ```
    /// #[derive(serde::Serialize, serde::Deserialize)]
    /// struct Object { name: String }
    ///
    /// let file = b"VEADOTUBE\x07\0\0\0LOBJ\x0b\0\0\0\x01\x04name\x03hat\0";
    /// let mut scene = triform::veado::Container::parse(file)?;
    /// scene.update(7, &Object { name: "cap".into() })?;
    /// assert!(scene.to_bytes().ends_with(b"name\x03cap\0"));
    /// # Ok::<(), triform::Error>(())
    /// ```
    pub fn update<T: Serialize + DeserializeOwned>(&mut self, id: u32, value: &T) -> Result<()> {
        let properties = self.get_existing(id)?.merge_value(value)?;
        self.set_properties(id, &properties)
    }

    /// The file's bytes.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut output = Vec::with_capacity(self.len);
        output.extend_from_slice(Container::SIGNATURE);
        self.chunks().for_each(|chunk| chunk.write_to(&mut output));
        output.extend_from_slice(&self.trailer);
        output
    }
}

impl Default for Container<'_> {
    fn default() -> Self {
        Self::new()
    }
}

impl Debug for Container<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_list().entries(self.chunks()).finish()
    }
}
