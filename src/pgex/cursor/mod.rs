//! The [`Cursor`] over PGE-X text.
//!
//! After any value is consumed, the offset is still inside a line: at the next field, or at the
//! line's end. So a record continues in the same way after a field and after a sub-section.

mod closing;
mod document;
mod infer;
mod map;
mod scalar;
mod seq;
mod skip;

use std::ops::Range;

use self::closing::ClosingLines;
use self::document::DocumentState;
use self::infer::ArrayAnnotations;
use self::map::{Map, Scope};
use self::seq::Seq;
use super::read;
use crate::de::{Cursor, DuplicateRule, Fields, Inference, SeqRequest, SeqType, Step, VariantForm};
use crate::error::create_excerpt;
use crate::name::{self, TypeSuffix};
use crate::text::hex;
use crate::text::input::{self, Input, Text};
use crate::text::number::{self, BigInteger, Float};
use crate::text::scan;
use crate::{Error, Result};

/// The name of a newtype struct for a field's source text or, after a line end, a section's lines.
/// The text is not validated when it is written.
pub(super) const VERBATIM: &str = "$triform::pgex::verbatim";

#[derive(Default)]
pub struct PgexCursor<'de> {
    input: Input<'de>,
    offset: usize,
    kind: Kind,
    /// The name of the last section that was found, and the end of its line.
    title: (Range<usize>, usize),
    /// While a record inside a string is read: each enclosing text, with the string's checkpoint.
    outer: Vec<(Input<'de>, Checkpoint)>,
    /// The sum of those strings' offsets. Unescaped text is shorter than its string, so its own
    /// offsets added to this stay within the string.
    nested_base: usize,
    /// The last annotation that was parsed for a field, so that it can be skipped at once.
    annotation: Range<usize>,
    /// The start of the last line that was recognized as a record when the one before it ended.
    next_record: usize,
    array_annotations: Option<Box<ArrayAnnotations>>,
    closing_lines: ClosingLines,
    scratch: String,
    unescaped: Vec<u8>,
    document: DocumentState,
}

#[derive(Clone, Copy)]
pub struct Checkpoint {
    offset: usize,
    kind: Kind,
}

/// What is at the offset.
#[derive(Clone, Copy, Default, Eq, PartialEq)]
enum Kind {
    /// A field's value, or what follows a consumed value.
    Field,
    /// An element of an array, or what follows a consumed one.
    Element,
    /// The start of a record's line.
    Record,
    /// The end of a section's first line.
    Section,
    SubSection,
    /// The first line of the input.
    #[default]
    Root,
    /// One digit of a bit list.
    False,
    True,
    /// Two hexadecimal digits of a byte string.
    Byte,
    /// The end of an empty field or section whose name has a type suffix.
    Null,
    EmptyList,
    EmptyMap,
}

/// The offset and length of a name, without spaces and type suffix.
type Key = (usize, usize);

impl<'de> PgexCursor<'de> {
    #[inline(always)]
    fn move_to(&mut self, kind: Kind, offset: usize) {
        (self.kind, self.offset) = (kind, offset);
    }

    #[inline(always)]
    fn get_window(&self) -> Option<&[u8; 16]> {
        scan::get_window(self.input.bytes(), self.offset)
    }

    #[inline(always)]
    fn is_inline(&self) -> bool {
        matches!(self.kind, Kind::Field | Kind::Element)
    }

    #[inline(always)]
    fn is_section(&self) -> bool {
        matches!(self.kind, Kind::Section | Kind::SubSection)
    }

    /// Consumes an inline value that ends at `end`, if the byte there is its `terminator`.
    #[inline(always)]
    fn try_finish_value(&mut self, end: usize, terminator: u8) -> Option<()> {
        if terminator == b';' {
            (self.kind == Kind::Field).then(|| self.offset = end + 1)
        } else {
            (self.kind == Kind::Element && matches!(terminator, b',' | b']'))
                .then(|| self.offset = end)
        }
    }

    #[inline(always)]
    fn skip_parsed_annotation(&mut self) {
        if self.offset == self.annotation.start {
            self.offset = self.annotation.end;
        }
    }

    #[cold]
    fn decode_key(&mut self, name: Range<usize>) -> Text<'de, '_> {
        let Some(unescaped) = name::unescape(&self.input.bytes()[name.clone()]) else {
            return self.input.borrow_text(name);
        };
        self.scratch = unescaped;
        Text::Transient(&self.scratch)
    }
}

impl<'de> Cursor<'de> for PgexCursor<'de> {
    type Checkpoint = Checkpoint;
    type Key = Key;
    type Map = Map;
    type Seq = Seq;

    #[inline(always)]
    fn get_checkpoint(&self) -> Checkpoint {
        Checkpoint { offset: self.offset, kind: self.kind }
    }

    #[inline]
    fn restore(&mut self, checkpoint: Checkpoint) {
        self.move_to(checkpoint.kind, checkpoint.offset);
    }

    #[inline]
    fn get_value_id(&self) -> usize {
        2 * (self.nested_base + self.offset)
            + usize::from(matches!(self.kind, Kind::False | Kind::True))
    }

    fn get_span(&mut self) -> Result<Range<usize>> {
        let span = self.find_extent()?;
        Ok(match self.outer.first() {
            Some((_, string)) => string.offset..string.offset,
            None => input::trim(self.input.bytes(), span),
        })
    }

    #[inline(always)]
    fn is_null(&mut self) -> bool {
        // A field that starts with neither `n` nor a space needs no closer look.
        let first = self.input.bytes().get(self.offset);
        (self.kind != Kind::Field || matches!(first, Some(b'n' | ..=b' '))) && self.is_null_slow()
    }

    #[inline(always)]
    fn try_read_bool(&mut self) -> Option<bool> {
        let &[digit @ (b'0' | b'1'), terminator] =
            scan::get_window(self.input.bytes(), self.offset)?
        else {
            return None;
        };
        self.try_finish_value(self.offset + 1, terminator)?;
        self.skip_parsed_annotation();
        Some(digit == b'1')
    }

    fn read_bool(&mut self) -> Option<bool> {
        match self.kind {
            Kind::False | Kind::True => Some(self.kind == Kind::True),
            _ => self.read_token(|token| matches!(token, b"0" | b"1").then(|| token == b"1")),
        }
    }

    #[inline(always)]
    fn try_read_integer<I: TryFrom<i64>>(&mut self) -> Option<I> {
        let window = self.get_window()?;
        let (value, len) = number::parse_integer_prefix(window)?;
        let value = value.try_into().ok()?;
        self.try_finish_value(self.offset + len, window[len % 16]).map(|()| value)
    }

    fn read_integer(&mut self) -> Option<BigInteger> {
        if self.kind == Kind::Byte {
            let byte = hex::parse(&self.input.bytes()[self.offset..][..2])?;
            return Some(BigInteger::Positive(byte[0].into()));
        }
        self.read_token(BigInteger::parse)
    }

    #[inline(always)]
    fn try_read_float<F: Float>(&mut self) -> Option<F> {
        let (value, end) = number::parse_float_prefix(self.input.bytes(), self.offset)?;
        self.try_finish_value(end, *self.input.bytes().get(end)?).map(|()| value)
    }

    fn read_float<F: Float>(&mut self) -> Option<F> {
        self.read_token(number::parse_float)
    }

    #[inline(always)]
    fn read_string(&mut self) -> Option<Text<'de, '_>> {
        let (bytes, start) = (self.input.bytes(), self.offset + 1);
        if bytes.get(self.offset) == Some(&b'"') {
            let end = scan::find(bytes, start, |lanes| read::ends_string(lanes) | lanes.is(b'\\'));
            if let Some(&[b'"', terminator]) = scan::get_window(bytes, end)
                && self.try_finish_value(end + 1, terminator).is_some()
            {
                return Some(self.input.borrow_text(start..end));
            }
        }
        self.read_string_slow()
    }

    fn read_bytes(&mut self) -> Option<Vec<u8>> {
        self.read_token(|token| hex::parse(token.strip_prefix(b"H")?))
    }

    fn read_verbatim(
        &mut self,
        newtype: &'static str,
        is_continuation: bool,
    ) -> Result<Option<Text<'de, '_>>> {
        if newtype != VERBATIM || !(self.is_inline() || self.is_section()) {
            return Ok(None);
        }
        let extent = self.find_extent()?;
        if self.is_inline() {
            return Ok(Some(self.input.borrow_text(extent)));
        }
        self.scratch = if is_continuation { "" } else { "\n" }.into();
        let lines = self.input[extent].lines();
        self.scratch.extend(lines.flat_map(|line| [line.trim_end_matches('\r'), "\n"]));
        Ok(Some(Text::Transient(&self.scratch)))
    }

    #[inline(always)]
    fn infer_kind(&mut self) -> Result<Inference> {
        self.infer()
    }

    #[inline(always)]
    fn try_skip(&mut self) -> Option<()> {
        let end =
            read::try_find_value_end(self.get_window().filter(|_| self.kind == Kind::Field)?)?;
        self.offset += end + 1;
        Some(())
    }

    fn skip(&mut self, max_depth: usize) -> Result<bool> {
        self.skip_value(max_depth)
    }

    #[inline(always)]
    fn try_open_seq(&mut self, _: SeqType, seq: &mut Seq) -> bool {
        let is_array = self.is_inline() && self.input.bytes().get(self.offset) == Some(&b'[');
        if is_array {
            self.open_array(seq);
        }
        is_array
    }

    #[inline]
    fn open_seq(&mut self, request: SeqRequest, seq: &mut Seq) -> Result<bool> {
        Ok(self.open_any_seq(request, seq))
    }

    #[inline(always)]
    fn try_end_seq(&mut self, seq: &Seq) -> bool {
        self.try_end_array(seq)
    }

    #[inline(always)]
    fn try_next_element(&mut self, seq: &mut Seq) -> bool {
        self.try_next_canonical_element(seq).is_some()
    }

    #[inline(always)]
    fn next_element(&mut self, seq: &mut Seq) -> Result<bool> {
        self.next_element_slow(seq)
    }

    #[inline]
    fn get_remaining_len(&self, seq: &Seq) -> Option<usize> {
        seq.get_remaining_len()
    }

    #[inline(always)]
    fn try_open_map(&mut self, _: Fields, _: &mut Map) -> bool {
        let is_record = self.kind == Kind::Record;
        if is_record {
            self.kind = Kind::Field;
        }
        is_record
    }

    #[inline(always)]
    fn open_map(&mut self, fields: Fields, map: &mut Map) -> Result<bool> {
        Ok(self.try_open_map(fields, map)
            || self.try_open_section(fields, map)
            || self.open_map_slow(fields, map)?)
    }

    #[inline(always)]
    fn try_next_key(&mut self, map: &mut Map) -> Step<'_, Key> {
        let start = self.offset;
        let (Some(window), Kind::Field) = (scan::get_window(self.input.bytes(), start), self.kind)
        else {
            return Step::SlowPath;
        };
        let name = if !name::is_simple_byte(window[0]) {
            if map.scope != Scope::Record || !map::is_before_record(window) {
                return Step::SlowPath;
            }
            self.next_record = start + 1;
            return Step::End;
        } else if window[1] == b':' {
            &window[..1]
        } else if window[2] == b':' && name::is_simple_byte(window[1]) {
            &window[..2]
        } else {
            match window.split_at(map::measure_marker(window)) {
                (name, [b':', ..]) => name,
                _ => return Step::SlowPath,
            }
        };
        self.offset = start + name.len() + 1;
        Step::Entry((start, name.len()), name)
    }

    #[inline(always)]
    fn next_key(&mut self, map: &mut Map) -> Result<Option<Key>> {
        self.try_next_line(map).map_or_else(|| self.next_key_slow(map), Ok)
    }

    #[inline(always)]
    fn get_key_text(&mut self, (start, len): Key) -> Text<'de, '_> {
        match self.input.bytes().get(start) {
            Some(b'$') => self.decode_key(start..start + len),
            _ => self.input.borrow_text(start..start + len),
        }
    }

    #[inline(always)]
    fn get_key_bytes(&mut self, (start, len): Key) -> &[u8] {
        match self.input.bytes()[start..][..len] {
            [b'$', _, _, ..] => self.decode_key(start..start + len).into_bytes(),
            _ => &self.input.bytes()[start..][..len],
        }
    }

    #[inline(always)]
    fn close_map(&mut self, map: &Map) {
        if map.scope == Scope::Nested {
            self.close_nested();
        }
    }

    #[inline]
    fn open_variant(&mut self, _: Fields) -> Result<Option<VariantForm<Key>>> {
        Ok(Some(if self.is_inline() { VariantForm::Name } else { VariantForm::Map }))
    }

    #[inline(always)]
    fn get_duplicate_rule(&self) -> DuplicateRule {
        if self.is_section() { DuplicateRule::Merge } else { DuplicateRule::Replace }
    }

    fn describe(&mut self) -> Result<String> {
        let extent = self.find_extent()?;
        Ok(match self.kind {
            Kind::Field | Kind::Element => {
                format!("`{}`", create_excerpt(self.input[extent].trim_ascii()))
            }
            Kind::Root => "a document of sections".into(),
            Kind::Section | Kind::SubSection => "a section".into(),
            Kind::Record => "a record".into(),
            Kind::False | Kind::True => "a bit".into(),
            Kind::Byte => "a byte".into(),
            Kind::Null => TypeSuffix::Null.describe().into(),
            Kind::EmptyList => TypeSuffix::EmptyList.describe().into(),
            Kind::EmptyMap => TypeSuffix::EmptyMap.describe().into(),
        })
    }

    fn locate(&mut self, error: &mut Error, key: Option<Key>) {
        let offset = match key {
            Some((start, _)) => start,
            None if self.is_section() => input::find_line_start(self.input.bytes(), self.offset),
            None => self.get_span().map_or(self.offset, |span| span.start),
        };
        error.locate(offset, |offset| match self.outer.first() {
            Some((outermost, string)) => outermost.get_position(string.offset),
            None => self.input.get_position(offset),
        });
    }
}
