//! Sequences: packed floats, entries that are keyed by index, or a byte string.

use super::{Kind, Map, Position, VeadoCursor};
use crate::de::{Cursor, Fields, SeqRequest, SeqType};
use crate::name;
use crate::text::{number, scan};
use crate::{Error, Result};

#[derive(Default)]
pub struct Seq {
    /// The kind of the elements of a packed value, or `None` for indexed entries.
    packed_kind: Option<Kind>,
    /// The offset of the next packed element, or the next index.
    next: usize,
    /// The end of a packed value.
    end: usize,
    entries: Map,
}

impl Seq {
    #[inline]
    pub fn get_remaining_len(&self) -> Option<usize> {
        self.packed_kind.map(|kind| (self.end - self.next) / if kind == Kind::Byte { 2 } else { 8 })
    }
}

impl<'de> VeadoCursor<'de> {
    #[inline(always)]
    pub(super) fn try_open_packed(&mut self, seq: &mut Seq) -> bool {
        if self.position.is_value(Kind::Floats)
            && let Ok(value) = self.find_value()
            && value.len().is_multiple_of(8)
        {
            (seq.packed_kind, seq.next, seq.end) =
                (Some(Kind::PackedFloat), value.start, value.end);
            self.position.kind = Kind::PackedFloat;
            return true;
        }
        false
    }

    #[inline(never)]
    pub(super) fn open_unpacked(&mut self, request: SeqRequest, seq: &mut Seq) -> bool {
        if self.position.is_prefix() {
            (seq.packed_kind, seq.next, seq.entries.level) = (None, 0, self.position.level);
            return self.peek_name().first().is_some_and(u8::is_ascii_digit);
        }
        let Ok(value) = self.find_value() else { return false };
        let start = match (self.position.kind, &self.input[value.clone()]) {
            _ if matches!(request.target, SeqType::Struct(_)) => return false,
            (Kind::EmptyList, _) => value.start,
            (Kind::Encoded, [b'H', digits @ ..])
                if digits.len() % 2 == 0 && digits.iter().all(u8::is_ascii_hexdigit) =>
            {
                value.start + 1
            }
            _ => return false,
        };
        (seq.packed_kind, seq.next, seq.end) = (Some(Kind::Byte), start, value.end);
        true
    }

    /// Whether the group at the cursor is a list, and not a struct with these `fields`.
    #[inline]
    pub(super) fn is_positional(&self, fields: Fields) -> bool {
        self.input.get(self.position.offset) == Some(&b'0')
            && self.peek_name() == b"0"
            && !fields.iter().any(|field| field.split('/').next() == Some("0"))
    }

    #[inline(always)]
    pub(super) fn try_next_canonical_element(&mut self, seq: &mut Seq) -> Option<()> {
        let Position { offset, key_end, level, .. } = self.position;
        match seq.packed_kind {
            Some(Kind::PackedFloat) if seq.next < seq.end => {
                (self.position.offset, seq.next) = (seq.next, seq.next + 8);
            }
            None if level == seq.entries.level && offset < key_end => {
                let window =
                    scan::get_window(&self.input, offset).filter(|window| window[0] > b'0')?;
                let (index, len) = number::parse_integer_prefix(window)?;
                // The size after the last segment can look like a digit, which the slow path handles.
                let is_complete =
                    offset + len == key_end || (offset + len < key_end && window[len % 16] == b'/');
                if !is_complete || index as usize != seq.next {
                    return None;
                }
                (self.position.offset, self.position.level) = (offset + len + 1, level + 1);
                (seq.next, seq.entries.last_key) = (seq.next + 1, (offset, len));
            }
            _ => return None,
        }
        Some(())
    }

    #[inline(always)]
    pub(super) fn try_end_packed(&mut self, seq: &Seq) -> bool {
        let is_end = seq.packed_kind.is_some() && seq.next >= seq.end;
        if is_end {
            self.position.consume_value(&self.input, seq.end);
        }
        is_end
    }

    #[inline(never)]
    pub(super) fn next_element_slow(&mut self, seq: &mut Seq) -> Result<bool> {
        if self.try_end_packed(seq) {
            return Ok(false);
        } else if seq.packed_kind.is_some() {
            (self.position.kind, self.position.offset, seq.next) =
                (Kind::Byte, seq.next, seq.next + 2);
            return Ok(true);
        }
        let Some((start, len)) = self.next_key(&mut seq.entries)? else { return Ok(false) };
        if name::parse_index(&self.input[start..][..len]) != Some(seq.next) {
            return Err(Error::data("a list's keys are out of order"));
        }
        seq.next += 1;
        Ok(true)
    }
}
