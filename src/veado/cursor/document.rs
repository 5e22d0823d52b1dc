//! The dictionaries of an input or of a stream.

use std::borrow::Cow;
use std::io::{ErrorKind, Read};

use super::{Kind, Map, Position, VeadoCursor};
use crate::de::{Cursor, Documents, Refill};
use crate::name;
use crate::settings::Settings;
use crate::veado::read;
use crate::{Error, Result};

impl<'de> VeadoCursor<'de> {
    #[inline(always)]
    pub fn new(input: Cow<'de, [u8]>, settings: &Settings) -> Result<Self> {
        settings.check_size(input.len())?;
        if input.starts_with(read::CONTAINER_SIGNATURE) {
            return Err(Error::syntax(
                "a container, not a dictionary: open it with `veado::Container`",
                0,
            ));
        }
        Ok(Self { input, ..Self::default() })
    }

    /// Skips the whole dictionary, validating each key and value. Returns `false` at a key of more
    /// than `max_level` segments.
    pub(super) fn check_dictionary(&mut self, max_level: usize) -> Result<bool> {
        let (bytes, mut offset, mut level) = (&*self.input, self.root.0, 0);
        while let Some(read::Entry { tag, pop, push, value }) =
            read::parse_entry(bytes, offset, level)?
        {
            level -= pop;
            if !push.is_empty() {
                level += read::count_segments_in(bytes, push.clone());
            }
            if !read::is_text(bytes, push.clone()) {
                return Err(Error::syntax("a key that is not UTF-8", push.start));
            } else if let Some(message) = read::find_validation_error(tag, bytes, value.clone()) {
                return Err(Error::syntax(message, value.start));
            } else if level > max_level {
                return Ok(false);
            }
            offset = value.end;
        }
        self.position = Position { offset: offset + 1, key_end: 0, level: 0, kind: Kind::End };
        Ok(true)
    }
}

impl<'de> Documents<'de> for VeadoCursor<'de> {
    #[inline]
    fn next_document(&mut self) -> Result<bool> {
        let offset = self.position.offset;
        let start = Position { offset, ..Position::default() };
        self.position = start;
        self.tail.load(&self.input);
        let has_entry = self.input.get(offset).is_some_and(|&tag| tag != 0);
        let first_key =
            has_entry.then(|| read::parse_length_prefixed(&self.input, offset + 1).ok()).flatten();
        if first_key.is_some_and(|key| self.input[key].starts_with(name::ROOT.as_bytes())) {
            let key = self.next_key(&mut Map::default())?;
            if key.is_none_or(|(start, len)| self.input[start..][..len] != *name::ROOT.as_bytes()) {
                self.position = start;
            }
        }
        (self.root, self.is_wrapped) = ((offset, self.get_value_id()), self.position.level > 0);
        Ok(offset < self.input.len())
    }

    #[inline]
    fn end_document(&mut self) -> Result<usize> {
        let mut root = Map::default();
        while self.is_wrapped
            && let Some((start, len)) = self.next_key(&mut root)?
        {
            if len > 0 && self.input[start..][..len] != *name::ROOT.as_bytes() {
                return Err(name::create_beside_root_error());
            }
        }
        self.skip_entries(0, usize::MAX)?;
        Ok(self.stream_offset + self.position.offset)
    }

    fn has_terminator(&self) -> bool {
        true
    }

    fn get_input_len(&self) -> usize {
        self.stream_offset + self.input.len()
    }
}

/// A reader that is read one dictionary at a time, so that a pipe need not be closed.
pub struct Stream<R> {
    reader: R,
    settings: Settings,
}

impl<R: Read> Stream<R> {
    pub(crate) fn new(reader: R, settings: Settings) -> Self {
        Self { reader, settings }
    }

    /// Appends the bytes of one `read` call to `buffer`, and returns whether there were any.
    fn read_more(&mut self, buffer: &mut Vec<u8>) -> Result<bool> {
        self.settings.check_size(buffer.len())?;
        let mut chunk = [0; 4096];
        loop {
            match self.reader.read(&mut chunk) {
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                result => {
                    let len = result?;
                    buffer.extend_from_slice(&chunk[..len]);
                    return Ok(len > 0);
                }
            }
        }
    }
}

impl<'de, R: Read> Refill<VeadoCursor<'de>> for Stream<R> {
    fn load_document(&mut self, cursor: &mut VeadoCursor<'de>) -> Result<()> {
        let (stream_offset, consumed_len) = (cursor.stream_offset, cursor.position.offset);
        let mut buffer = std::mem::take(&mut cursor.input).into_owned();
        buffer.drain(..consumed_len);
        // Any other syntax error is left for the cursor to report with its path.
        let mut keys = read::Keys::new(0);
        while match keys.next(&buffer) {
            Ok(entry) => entry.is_some(),
            Err(error) => error.is_eof() && self.read_more(&mut buffer)?,
        } {}
        *cursor = VeadoCursor::new(buffer.into(), &self.settings)?;
        cursor.stream_offset = stream_offset + consumed_len;
        Ok(())
    }

    fn load_trailing_bytes(&mut self, cursor: &mut VeadoCursor<'de>) -> Result<()> {
        self.read_more(cursor.input.to_mut())?;
        cursor.tail.load(&cursor.input);
        Ok(())
    }
}
