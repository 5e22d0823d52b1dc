//! Moves through entries and the segments of their keys.

use std::ops::Range;

use super::{Key, Kind, Map, Position, VeadoCursor};
use crate::de::{Cursor, Step};
use crate::name::{self, TypeSuffix};
use crate::settings::ExpansionBudget;
use crate::text::scan;
use crate::veado::annotation::Annotation;
use crate::veado::read::{self, FLOATS, NEGATIVE, POSITIVE, TEXT};
use crate::{Error, Result};

/// The end of the key of a bool's annotation, and its value.
pub const BOOL_ANNOTATION_END: &[u8; 7] = b"?=\x04bool";

/// The length of the segment that `window` starts with, if it is short and has no `?`. The key
/// has `remaining` bytes, which wraps around if there is none.
#[inline(always)]
fn measure_segment(window: &[u8; 16], remaining: usize) -> Option<usize> {
    let stops = scan::compute_mask(window, |lanes| lanes.is_either(b'/', b'?')) | 1 << 16;
    let len = stops.trailing_zeros() as usize;
    if remaining <= len {
        return Some(remaining).filter(|&len| len > 0);
    }
    ((remaining as isize) > 0 && window.get(len) == Some(&b'/')).then_some(len)
}

impl Kind {
    #[inline(always)]
    fn from_tag(tag: u8) -> Option<Self> {
        Some(match tag {
            TEXT => Self::Text,
            POSITIVE => Self::Positive,
            NEGATIVE => Self::Negative,
            FLOATS => Self::Floats,
            _ => return None,
        })
    }
}

impl Position {
    /// Moves to the entry at `start`, whose first bytes are `header`. Unless it has a known type,
    /// pops and pushes at least one segment, and has one-byte counts, it stays unparsed.
    #[inline(always)]
    pub(super) fn enter_entry(&mut self, start: usize, header: [u8; 4]) {
        let ([tag, pop, len, _], word) = (header, u32::from_le_bytes(header));
        let are_counts_short = (word | word.wrapping_sub(0x01_0100)) & 0x80_8000 == 0;
        match Kind::from_tag(tag) {
            Some(kind) if are_counts_short && usize::from(pop) <= self.level => {
                let (offset, level) = (start + 3, self.level - usize::from(pop));
                *self = Self { offset, key_end: offset + usize::from(len), level, kind };
            }
            _ => (self.offset, self.key_end, self.kind) = (start, 0, Kind::Header),
        }
    }

    /// Consumes the key that `window` starts with, if it is simple. That of a group of keys requires
    /// `accepts_prefix`.
    #[inline(always)]
    pub(super) fn try_next_segment<'a>(
        &mut self,
        window: Option<&'a [u8; 16]>,
        map: &mut Map,
        accepts_prefix: bool,
    ) -> Step<'a, Key> {
        let Self { offset, key_end, level, .. } = *self;
        if level != map.level {
            return if level < map.level { Step::End } else { Step::SlowPath };
        }
        let Some(window) = window else {
            return Step::SlowPath;
        };
        let remaining = key_end.wrapping_sub(offset);
        let name = match remaining {
            _ if !name::is_simple_byte(window[0]) => return Step::SlowPath,
            1 => &window[..1],
            2 if name::is_simple_byte(window[1]) => &window[..2],
            _ => match measure_segment(window, remaining) {
                Some(len) if len == remaining || accepts_prefix => &window[..len],
                _ => return Step::SlowPath,
            },
        };
        (self.offset, self.level) = (offset + name.len() + 1, level + 1);
        map.last_key = (offset, name.len());
        Step::Entry(map.last_key, name)
    }

    /// Consumes the entry's value, which ends at `end`.
    #[inline(always)]
    pub(super) fn consume_value(&mut self, input: &[u8], end: usize) {
        self.enter_entry(end, scan::get_window(input, end).copied().unwrap_or_default());
    }
}

impl<'de> VeadoCursor<'de> {
    /// The range of the current entry's value.
    #[inline(always)]
    pub(super) fn find_value(&self) -> Result<Range<usize>> {
        read::parse_length_prefixed(&self.input, self.position.key_end)
    }

    /// The type byte of the current entry, which only an error needs.
    pub(super) fn find_tag(&self) -> Result<u8> {
        let mut keys = read::Keys::new(self.root.0);
        while let Some(entry) = keys.next(&self.input)? {
            if entry.push.end == self.position.key_end {
                return Ok(entry.tag);
            }
        }
        Ok(0)
    }

    /// Consumes the value unless it is an element of a packed one. Errors are left to `next_key`.
    #[inline(always)]
    pub(super) fn consume_scalar(&mut self) {
        if !matches!(self.position.kind, Kind::PackedFloat | Kind::Byte)
            && let Ok(value) = self.find_value()
        {
            self.position.consume_value(&self.input, value.end);
        }
    }

    /// Parses the header at `offset` with the general grammar.
    fn parse_header(&mut self, offset: usize) -> Result<()> {
        let height = self.position.level;
        let Some(entry) = read::parse_entry(&self.input, offset, height)? else {
            self.position = Position { offset: offset + 1, key_end: 0, level: 0, kind: Kind::End };
            return self
                .invalid_key_offset
                .map_or(Ok(()), |offset| Err(Error::syntax("a key that is not UTF-8", offset)));
        };
        let (kind, level) =
            (Kind::from_tag(entry.tag).unwrap_or(Kind::UnknownType), height - entry.pop);
        let Range { start: offset, end: key_end } = entry.push;
        self.position = match level.checked_sub((offset == key_end).into()) {
            // An entry that pushes nothing has the last segment on the stack as its name.
            Some(level) => Position { offset, key_end, level, kind },
            None => {
                self.nameless_kind = kind;
                Position { offset, key_end: 0, level, kind: Kind::Nameless }
            }
        };
        Ok(())
    }

    /// Moves to the first new segment of the next entry. All of the current one must be consumed.
    pub(super) fn load_entry(&mut self) -> Result<()> {
        let offset = match self.position.kind {
            Kind::Header | Kind::Start => self.position.offset,
            Kind::Nameless => read::parse_length_prefixed(&self.input, self.position.offset)?.end,
            _ => self.find_value()?.end,
        };
        self.parse_header(offset)
    }

    /// The range of the next segment.
    pub(super) fn find_segment(&self) -> Range<usize> {
        let Position { offset, key_end, .. } = self.position;
        let key = &self.input[..key_end.min(self.input.len())];
        offset.min(key.len())..scan::find(key, offset, |lanes| lanes.is(b'/'))
    }

    /// The next segment, without a type suffix.
    pub(super) fn peek_name(&self) -> &[u8] {
        let name = &self.input[self.find_segment()];
        TypeSuffix::from_name(name).map_or(name, |mark| &name[..name.len() - mark.as_str().len()])
    }

    /// Consumes the key up to `end`, which is `segment_count` segments.
    fn consume_segments(&mut self, end: usize, segment_count: usize) -> Result<Key> {
        let (start, value) = (self.position.offset, self.find_value()?);
        (self.position.offset, self.position.level) =
            (end + 1, self.position.level + segment_count);
        let mark = TypeSuffix::from_name(&self.input[start..end])
            .filter(|_| self.position.is_value(Kind::Text));
        self.position.kind = match mark {
            Some(TypeSuffix::Encoded) => Kind::Encoded,
            Some(TypeSuffix::Null) if value.is_empty() => Kind::Null,
            Some(TypeSuffix::EmptyList) if value.is_empty() => Kind::EmptyList,
            Some(TypeSuffix::EmptyMap) if value.is_empty() => Kind::EmptyMap,
            _ => return Ok((start, end - start)),
        };
        Ok((start, end - start - mark.map_or(0, |mark| mark.as_str().len())))
    }

    /// Skips the entry at the cursor if it is a bool's annotation in the map at `map_level`, as many entries are.
    #[inline(always)]
    pub(super) fn skip_bool_annotation(&mut self, map_level: usize) {
        let Position { offset, key_end, level, kind } = self.position;
        let is_annotation = (kind, level) == (Kind::Text, map_level)
            && offset < key_end
            && scan::get_window(&self.input, key_end.wrapping_sub(2)) == Some(BOOL_ANNOTATION_END)
            && scan::get_range_mask(&self.input, offset..key_end, |lanes| lanes.is(b'/'))
                == Some(0);
        if is_annotation {
            self.position.level += 1;
            self.position.consume_value(&self.input, key_end - 2 + BOOL_ANNOTATION_END.len());
        }
    }

    #[inline(always)]
    pub(super) fn next_key_slow(&mut self, map: &mut Map) -> Result<Option<Key>> {
        if self.position.kind == Kind::Start {
            self.load_entry()?;
        }
        self.skip_bool_annotation(map.level);
        let window = self
            .tail
            .get_window(&self.input, self.position.offset)
            .filter(|_| self.position.key_end < self.input.len());
        match self.position.try_next_segment(window, map, true) {
            Step::Entry(key, _) => Ok(Some(key)),
            Step::End => Ok(None),
            Step::SlowPath => self.next_any_key(map),
        }
    }

    #[inline(never)]
    fn next_any_key(&mut self, map: &mut Map) -> Result<Option<Key>> {
        loop {
            if map.level == Map::EMPTY {
                return Ok(None);
            } else if !self.position.is_prefix()
                && !matches!(self.position.kind, Kind::Nameless | Kind::End)
            {
                let level = self.position.level;
                self.load_entry()?;
                // The key that was a scalar is now a prefix too.
                if self.position.level > map.level && level == map.level + 1 {
                    return self.reuse_key(map.last_key);
                }
            }
            self.skip_entries(map.level + 1, usize::MAX)?;
            if self.position.level < map.level || self.position.kind == Kind::End {
                return Ok(None);
            }
            let Position { offset, key_end, kind, .. } = self.position;
            if kind == Kind::Nameless {
                // The stack stays empty, so the next header has no pop count.
                self.position = Position {
                    offset: offset + 1,
                    key_end: offset,
                    level: 0,
                    kind: self.nameless_kind,
                };
                return Ok(Some((offset, 0)));
            }
            let is_unnamed = offset == key_end && self.input[offset - 1] != b'/';
            self.find_value()?;
            let key = self.consume_segments(self.find_segment().end, 1)?;
            if is_unnamed {
                return self.reuse_key(map.last_key);
            }
            map.last_key = key;
            let is_encoded = self.position.kind == Kind::Encoded;
            match self.get_value().and_then(Annotation::parse).filter(|_| is_encoded) {
                None => return Ok(Some(key)),
                Some(Annotation::Key) if !map.is_struct => {
                    if let Some(path) = self.consume_annotated_key(key)? {
                        map.last_key = path;
                        return Ok(Some(path));
                    }
                    self.consume_scalar();
                }
                Some(_) => self.consume_scalar(),
            }
        }
    }

    /// Moves from the annotation `key` to the value of the next entry, if that has the named key
    /// and is the only one under its first segment.
    fn consume_annotated_key(&mut self, key: Key) -> Result<Option<Key>> {
        let annotation = self.position;
        let Some(name) = name::unescape(&self.input[key.0..][..key.1]) else { return Ok(None) };
        self.load_entry()?;
        if self.position.is_prefix() && self.position.level + 1 == annotation.level {
            let path = self
                .consume_segments(self.position.key_end, read::count_segments(name.as_bytes()))?;
            let value = self.position;
            if self.input[path.0..][..path.1] == *name.as_bytes() {
                let mut next = self.parse_next_entry();
                if let Some(entry) =
                    next.as_ref().filter(|entry| self.get_annotation(entry).is_some())
                {
                    next = read::parse_entry(&self.input, entry.value.end, value.level)?;
                }
                if next.is_none_or(|next| value.level - next.pop < annotation.level) {
                    return Ok(Some(path));
                }
            }
        }
        self.position = annotation;
        Ok(None)
    }

    /// The entry after the value at the cursor.
    #[inline]
    pub(super) fn parse_next_entry(&self) -> Option<read::Entry> {
        read::parse_entry(&self.input, self.find_value().ok()?.end, self.position.level).ok()?
    }

    /// The annotation that `next`, the entry after the value at the cursor, gives that value.
    #[inline]
    pub(super) fn get_annotation(&self, next: &read::Entry) -> Option<Annotation> {
        let name = self.input[next.push.clone()]
            .strip_suffix(b"?=")
            .filter(|_| next.tag == TEXT && next.pop == 1)?;
        let before = self.input[..self.position.key_end].strip_suffix(name)?;
        // The name must be a complete segment, which follows a `/` or the count of its bytes.
        let is_complete =
            before.last().is_some_and(|&byte| byte == b'/' || usize::from(byte) == name.len());
        Annotation::parse(&self.input[next.value.clone()]).filter(|&annotation| {
            annotation != Annotation::Key && (is_complete || name.len() >= 0x80)
        })
    }

    /// Delivers a name again. An entry of a few bytes can cause that, however long the name is.
    #[cold]
    fn reuse_key(&mut self, key: Key) -> Result<Option<Key>> {
        const FREE_LEN: usize = 256;
        let expansion =
            self.expansion.get_or_insert(ExpansionBudget::from_input_len(self.input.len()));
        expansion.consume_bytes(key.1.saturating_sub(FREE_LEN)).map(|()| Some(key))
    }

    /// Skips entries while they share at least `level` segments with the current key. Returns
    /// `false`, and stops, at a key of more than `max_level` segments.
    #[inline]
    pub(super) fn skip_entries(&mut self, level: usize, max_level: usize) -> Result<bool> {
        while self.position.level >= level && self.position.kind != Kind::End {
            if self.position.is_prefix() {
                let end = self.find_value()?.end;
                self.position.level += read::count_segments_in(
                    &self.input,
                    self.position.offset..self.position.key_end,
                );
                if self.position.level > max_level {
                    return Ok(false);
                }
                self.position.consume_value(&self.input, end);
            }
            if !self.position.is_prefix() {
                self.load_entry()?;
            }
        }
        Ok(true)
    }

    #[inline(never)]
    pub(super) fn skip_slow(&mut self, max_depth: usize) -> Result<bool> {
        let level = self.position.level;
        if self.get_value_id() == self.root.1 {
            return self.check_dictionary(level.saturating_add(max_depth));
        }
        self.skip_entries(level, level.saturating_add(max_depth))
    }

    /// The range of the value at the cursor.
    pub(super) fn find_extent(&mut self) -> Result<Range<usize>> {
        let start = self.position;
        match start.kind {
            Kind::PackedFloat => return Ok(start.offset..start.offset + 8),
            Kind::Byte => return Ok(start.offset..start.offset + 2),
            Kind::Start => {}
            _ if !start.is_prefix() => return self.find_value(),
            _ => {}
        }
        let mut find_end = || {
            let mut end = start.offset;
            while self.position.level >= start.level && self.position.kind != Kind::End {
                if self.position.is_prefix() {
                    end = self.find_value()?.end;
                    self.position.level += read::count_segments_in(
                        &self.input,
                        self.position.offset..self.position.key_end,
                    );
                }
                self.load_entry()?;
            }
            Ok(if start.kind == Kind::Start { self.position.offset } else { end })
        };
        let end: Result<_> = find_end();
        self.position = start;
        Ok(start.offset..end?)
    }
}
