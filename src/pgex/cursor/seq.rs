//! Sequences: an array, the records of a section, a bit list, or a byte string.

use std::ops::Range;

use super::map::{self, Line, Map};
use super::{Checkpoint, Kind, PgexCursor};
use crate::de::{Cursor, SeqRequest, SeqType};
use crate::name;
use crate::pgex::read;
use crate::text::input::{is_space, trim};
use crate::text::{hex, scan};
use crate::{Error, Result};

#[derive(Default)]
pub struct Seq {
    form: Form,
    /// The kind of the sequence itself.
    outer: Kind,
    /// A section's name, or the remaining digits.
    range: Range<usize>,
    /// Where the digits, or the record around an unwrapped element, are consumed.
    end: usize,
}

#[derive(Clone, Copy, Default, Eq, PartialEq)]
enum Form {
    /// An array before its first element.
    NewArray,
    Array,
    Records,
    /// Records, where the current element is the only entry of its record.
    UnwrappedRecord,
    #[default]
    Bits,
    /// `B` and hexadecimal digits. The range counts bits.
    PackedBits,
    /// `H` and hexadecimal digits. The range counts digits.
    Bytes,
}

impl Seq {
    #[inline]
    pub fn get_remaining_len(&self) -> Option<usize> {
        match self.form {
            Form::Bits | Form::PackedBits => Some(self.range.len()),
            Form::Bytes => Some(self.range.len() / 2),
            _ => None,
        }
    }
}

pub fn is_bit_list(token: &[u8]) -> bool {
    token.iter().all(|digit| matches!(digit, b'0' | b'1'))
}

pub fn is_hexadecimal(digits: &[u8]) -> bool {
    digits.iter().all(u8::is_ascii_hexdigit)
}

impl<'de> PgexCursor<'de> {
    #[inline(always)]
    pub(super) fn open_array(&mut self, seq: &mut Seq) {
        (seq.form, seq.outer, seq.end) = (Form::NewArray, self.kind, self.offset);
        self.move_to(Kind::Element, self.offset + 1);
    }

    #[inline(never)]
    pub(super) fn open_any_seq(&mut self, request: SeqRequest, seq: &mut Seq) -> bool {
        let is_struct = matches!(request.target, SeqType::Struct(_));
        if self.is_section() && !is_struct {
            let name = self.get_section_name();
            if matches!(self.find_line(self.offset + 1), Line::Name { name: line, .. } if !self.is_end_of(&line, &name))
            {
                return false;
            }
            (seq.form, seq.range, self.kind) = (Form::Records, name, Kind::Field);
            return true;
        } else if self.kind == Kind::EmptyList && !is_struct {
            *seq = Seq { form: Form::Bits, outer: self.kind, range: 0..0, end: self.offset };
            return true;
        }
        let Some((token, end)) = self.find_token() else { return false };
        let (form, range) = match &self.input.bytes()[token.clone()] {
            [b'[', ..] => {
                self.offset = token.start;
                self.open_array(seq);
                return true;
            }
            _ if is_struct => return false,
            [b'B', digits @ ..] if is_hexadecimal(digits) => {
                (Form::PackedBits, 4 * (token.start + 1)..4 * token.end)
            }
            [b'H', digits @ ..] if is_hexadecimal(digits) && digits.len() % 2 == 0 => {
                (Form::Bytes, token.start + 1..token.end)
            }
            digits if is_bit_list(digits) => (Form::Bits, token),
            _ => return false,
        };
        *seq = Seq { form, outer: self.kind, range, end };
        true
    }

    #[inline(always)]
    pub(super) fn try_next_canonical_element(&mut self, seq: &mut Seq) -> Option<()> {
        let window = scan::get_window::<2>(self.input.bytes(), self.offset)?;
        match (seq.form, self.kind, window[0]) {
            (Form::Records, Kind::Field, _)
                if window[1] > b'?' && self.next_record == self.offset + 1 =>
            {
                self.move_to(Kind::Record, self.next_record);
            }
            (Form::Array, Kind::Element, b',') => self.offset += 1,
            (Form::NewArray, _, first) if first > b' ' && first != b']' => seq.form = Form::Array,
            _ => return None,
        }
        Some(())
    }

    #[inline(always)]
    pub(super) fn try_end_array(&mut self, seq: &Seq) -> bool {
        let is_end = (seq.form, seq.outer, self.kind) == (Form::Array, Kind::Field, Kind::Element)
            && scan::get_window(self.input.bytes(), self.offset) == Some(b"];");
        if is_end {
            self.move_to(Kind::Field, self.offset + 2);
        }
        is_end
    }

    #[inline(always)]
    pub(super) fn next_element_slow(&mut self, seq: &mut Seq) -> Result<bool> {
        let bytes = self.input.bytes();
        let to_kind = |is_set| if is_set { Kind::True } else { Kind::False };
        let element = match seq.form {
            Form::Records | Form::UnwrappedRecord => return self.next_record(seq),
            Form::NewArray | Form::Array => return self.next_array_element(seq),
            Form::Bits => seq.range.next().map(|offset| (to_kind(bytes[offset] == b'1'), offset)),
            Form::PackedBits => seq.range.next().map(|bit| {
                (
                    to_kind(hex::parse_digit(bytes[bit / 4]).unwrap_or(0) & (8 >> (bit % 4)) != 0),
                    bit / 4,
                )
            }),
            Form::Bytes => seq.range.nth(1).map(|second_digit| (Kind::Byte, second_digit - 1)),
        };
        let (kind, offset) = element.unwrap_or((seq.outer, seq.end));
        self.move_to(kind, offset);
        Ok(element.is_some())
    }

    #[inline(never)]
    fn next_array_element(&mut self, seq: &mut Seq) -> Result<bool> {
        let bytes = self.input.bytes();
        let end = if std::mem::replace(&mut seq.form, Form::Array) == Form::NewArray {
            let spaces = bytes[self.offset..]
                .iter()
                .take_while(|&&byte| is_space(byte) && byte != b'\n')
                .count();
            if bytes.get(self.offset + spaces) != Some(&b']') {
                return Ok(true);
            }
            self.offset + spaces
        } else {
            read::find_element_end(bytes, self.offset)
        };
        match bytes.get(end) {
            Some(b',') => {
                self.move_to(Kind::Element, end + 1);
                return Ok(true);
            }
            Some(b']') => {
                self.move_to(seq.outer, end + 1);
                let (rest, next) = self.parse_inline()?;
                if trim(self.input.bytes(), rest).is_empty() {
                    self.offset = next;
                    return Ok(false);
                }
            }
            _ => {}
        }
        self.move_to(seq.outer, seq.end);
        let found = self.describe()?;
        Err(Error::data(format_args!(
            "invalid value {found}, expected an array that ends with `]`"
        )))
    }

    #[inline(always)]
    fn next_record(&mut self, seq: &mut Seq) -> Result<bool> {
        if std::mem::replace(&mut seq.form, Form::Records) == Form::UnwrappedRecord {
            self.move_to(Kind::Field, seq.end);
        } else if self.kind == Kind::Record {
            self.consume()?;
        }
        match self.find_line(self.offset + 1) {
            Line::Record { start } => {
                self.move_to(Kind::Record, start);
                if let Some(end) = self.unwrap_element(start)? {
                    (seq.form, seq.end) = (Form::UnwrappedRecord, end);
                }
                Ok(true)
            }
            Line::Name { name, end } if self.is_end_of(&name, &seq.range) => {
                self.close_section(&seq.range, name.start..end).map(|()| false)
            }
            _ => Err(self.create_structure_error(seq.range.start)),
        }
    }

    /// Moves into the record at `start` if it only wraps an element, and returns where it ends.
    #[inline(always)]
    fn unwrap_element(&mut self, start: usize) -> Result<Option<usize>> {
        let line = &self.input.bytes()[start..];
        if let Some(value) =
            line.strip_prefix(b"$item:").filter(|value| value.first() > Some(&b' '))
            && let value_start = self.input.len() - value.len()
            && let (_, end) = read::parse_value(self.input.bytes(), value_start)?
            && scan::get_window(self.input.bytes(), end).is_some_and(map::is_before_record)
        {
            self.move_to(Kind::Field, value_start);
            return Ok(Some(end));
        }
        let after_placeholder = line.strip_prefix(b"?:;").map_or(line, <[u8]>::trim_ascii_start);
        if after_placeholder.starts_with(name::ITEM.as_bytes()) {
            self.unwrap_entry(name::ITEM)
        } else {
            Ok(None)
        }
    }

    /// Moves into the map at the cursor if it has one entry, whose name is `wrapper` and an
    /// optional number. Returns the offset at which the map is consumed.
    pub(super) fn unwrap_entry(&mut self, wrapper: &str) -> Result<Option<usize>> {
        let (mut value, mut map): (Checkpoint, _) = (self.get_checkpoint(), Map::default());
        let mut end = None;
        if self.open_map(&[], &mut map)?
            && let Some((start, len)) = self.next_key(&mut map)?
            && self.input.bytes()[start..][..len].starts_with(wrapper.as_bytes())
        {
            let inner = self.get_checkpoint();
            if self.next_key(&mut map)?.is_none() {
                (value, end) = (inner, Some(self.offset));
            }
        }
        self.restore(value);
        Ok(end)
    }
}
