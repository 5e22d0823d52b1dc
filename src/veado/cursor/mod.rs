//! The [`Cursor`] over a dictionary, which reads its flat entries as a tree.
//!
//! Each key is consumed one segment at a time. Consuming a value also parses the next entry's
//! header, whose pop count determines which of the open maps it belongs to.

mod document;
mod entry;
mod infer;
mod seq;

use std::borrow::Cow;
use std::ops::Range;

pub use self::document::Stream;
use self::seq::Seq;
use super::read::{self, FLOATS, NEGATIVE, POSITIVE, TEXT};
use crate::de::{Cursor, DuplicateRule, Fields, Inference, SeqRequest, SeqType, Step, VariantForm};
use crate::error::create_excerpt;
use crate::name::{self, TypeSuffix};
use crate::settings::ExpansionBudget;
use crate::text::input::Text;
use crate::text::number::{BigInteger, Float};
use crate::text::tail::Tail;
use crate::text::{hex, scan};
use crate::{Error, Result};

#[derive(Default)]
pub struct VeadoCursor<'de> {
    input: Cow<'de, [u8]>,
    position: Position,
    /// The type of the entry, while `position` is [`Kind::Nameless`].
    nameless_kind: Kind,
    /// The offset of a key that was not UTF-8. The dictionary then fails at its end.
    invalid_key_offset: Option<usize>,
    /// Limits the names that entries reuse from the stack.
    expansion: Option<ExpansionBudget>,
    /// The offset of the dictionary, and the id of its root value.
    root: (usize, usize),
    /// Whether that value is under `$root`.
    is_wrapped: bool,
    /// The bytes of a stream that precede `input`.
    stream_offset: usize,
    tail: Tail,
    scratch: String,
}

/// A position within an entry's key.
#[derive(Clone, Copy, Default)]
#[repr(C)]
struct Position {
    /// The next segment. When all are consumed, it is `key_end + 1`, and the cursor is at the value.
    offset: usize,
    kind: Kind,
    /// The end of the entry's new segments, where the size of its value is. 0 if there is no entry.
    key_end: usize,
    /// How many segments of the complete key are before `offset`.
    level: usize,
}

/// A saved [`Position`]. The other field order makes it a copy of single words: a vector load would
/// stall on the separate stores before it.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Checkpoint {
    key_end: usize,
    offset: usize,
    level: usize,
    kind: Kind,
}

#[derive(Clone, Copy, Default, Eq, PartialEq)]
#[repr(u8)]
enum Kind {
    /// `offset` is at an entry's header, which has not been parsed.
    Header,
    /// The entry's type.
    Text = TEXT,
    Positive = POSITIVE,
    Negative = NEGATIVE,
    Floats = FLOATS,
    UnknownType,
    /// The type suffix of a text entry's last segment, once that is consumed.
    Null,
    EmptyList,
    EmptyMap,
    Encoded,
    /// `offset` is at one float of a packed value, or at two digits of a byte string.
    PackedFloat,
    Byte,
    /// `offset` is at the value of an entry whose whole key is empty.
    Nameless,
    /// `offset` is at the start of the dictionary, or after its end.
    #[default]
    Start,
    End,
}

/// The offset and length of a name, without a type suffix.
type Key = (usize, usize);

#[derive(Default)]
pub struct Map {
    /// The number of segments before this map's keys.
    level: usize,
    last_key: Key,
    is_struct: bool,
    /// Whether the map is known to be a struct and none of its fields has a `/`, so that each key is one segment.
    has_simple_keys: bool,
}

impl Map {
    /// The level of a map that is only a type suffix, which no entry has.
    const EMPTY: usize = usize::MAX;
}

/// The compiler evaluates this.
#[inline(always)]
fn has_path_field(fields: Fields) -> bool {
    fields.iter().any(|field| field.bytes().any(|byte| byte == b'/'))
}

impl Position {
    /// Whether the value is a group of longer keys.
    #[inline(always)]
    fn is_prefix(&self) -> bool {
        self.offset <= self.key_end && self.key_end > 0
    }

    /// Whether the cursor is at the value of an entry of this `kind`.
    #[inline(always)]
    fn is_value(&self, kind: Kind) -> bool {
        self.kind == kind && self.offset > self.key_end
    }
}

impl<'de> VeadoCursor<'de> {
    #[inline(always)]
    fn borrow_text<'a>(input: &'a Cow<'de, [u8]>, range: Range<usize>) -> Option<Text<'de, 'a>> {
        match input {
            Cow::Borrowed(input) => read::decode_text(input.get(range)?).map(Text::Borrowed),
            Cow::Owned(input) => read::decode_text(input.get(range)?).map(Text::Transient),
        }
    }

    #[inline(never)]
    fn decode_key(&mut self, name: Range<usize>) -> Text<'de, '_> {
        if let Some(unescaped) = name::unescape(&self.input[name.clone()]) {
            self.scratch = unescaped;
            return Text::Transient(&self.scratch);
        }
        Self::borrow_text(&self.input, name.clone()).unwrap_or_else(|| {
            self.invalid_key_offset.get_or_insert(name.start);
            Text::Borrowed("\u{fffd}")
        })
    }

    /// The bytes of the entry's value, if the cursor is at it.
    #[inline]
    fn get_value(&self) -> Option<&[u8]> {
        self.input.get(self.find_value().ok().filter(|_| !self.position.is_prefix())?)
    }

    /// The value, if it is an integer.
    fn parse_integer(&self) -> Option<BigInteger> {
        let parse_magnitude = || read::parse_varint(self.get_value()?).map(i128::from);
        match self.position.kind {
            Kind::Positive => parse_magnitude().map(BigInteger::from),
            Kind::Negative => parse_magnitude().map(|magnitude| BigInteger::from(-magnitude)),
            Kind::Encoded => BigInteger::parse(self.get_value()?),
            Kind::Byte => Some(BigInteger::Positive(
                hex::parse(&self.input[self.position.offset..][..2])?[0].into(),
            )),
            _ => None,
        }
    }

    /// The value, if it is one float or an integer.
    fn parse_float(&self) -> Option<f64> {
        match self.position.kind {
            Kind::PackedFloat => {
                self.input[self.position.offset..].first_chunk().copied().map(f64::from_le_bytes)
            }
            Kind::Floats => self.get_value()?.try_into().ok().map(f64::from_le_bytes),
            _ => self.parse_integer().map(BigInteger::to_f64),
        }
    }
}

impl<'de> Cursor<'de> for VeadoCursor<'de> {
    type Checkpoint = Checkpoint;
    type Key = Key;
    type Map = Map;
    type Seq = Seq;

    #[inline(always)]
    fn get_checkpoint(&self) -> Checkpoint {
        let Position { offset, kind, key_end, level } = self.position;
        Checkpoint { key_end, offset, level, kind }
    }

    #[inline]
    fn restore(&mut self, Checkpoint { key_end, offset, level, kind }: Checkpoint) {
        self.position = Position { offset, kind, key_end, level };
    }

    #[inline]
    fn get_value_id(&self) -> usize {
        2 * self.position.offset
            + usize::from(matches!(self.position.kind, Kind::PackedFloat | Kind::Byte))
    }

    fn get_span(&mut self) -> Result<Range<usize>> {
        let Range { start, end } = self.find_extent()?;
        Ok(self.stream_offset + start..self.stream_offset + end)
    }

    #[inline(always)]
    fn is_null(&mut self) -> bool {
        self.position.kind == Kind::Null
    }

    #[inline(always)]
    fn try_read_bool(&mut self) -> Option<bool> {
        let key_end = self.position.is_value(Kind::Positive).then_some(self.position.key_end)?;
        let &[1, value @ ..=1, ref header @ ..] = scan::get_window::<6>(&self.input, key_end)?
        else {
            return None;
        };
        let level = self.position.level;
        self.position.enter_entry(key_end + 2, *header);
        self.skip_bool_annotation(level.wrapping_sub(1));
        Some(value == 1)
    }

    fn read_bool(&mut self) -> Option<bool> {
        let BigInteger::Positive(value @ ..=1) = self.parse_integer()? else { return None };
        self.consume_scalar();
        Some(value == 1)
    }

    #[inline(always)]
    fn try_read_integer<I: TryFrom<i64>>(&mut self) -> Option<I> {
        let Position { offset, key_end, kind: kind @ (Kind::Positive | Kind::Negative), .. } =
            self.position
        else {
            return None;
        };
        let window = scan::get_window::<9>(&self.input, key_end).filter(|_| offset > key_end)?;
        let (magnitude, len) = read::parse_short_integer(window.first_chunk()?)?;
        let value = if kind == Kind::Negative { -i64::from(magnitude) } else { magnitude.into() };
        let value = value.try_into().ok()?;
        self.position.enter_entry(key_end + len, *window[len..].first_chunk()?);
        Some(value)
    }

    fn read_integer(&mut self) -> Option<BigInteger> {
        self.parse_integer().inspect(|_| self.consume_scalar())
    }

    #[inline(always)]
    fn try_read_float<F: Float>(&mut self) -> Option<F> {
        let Position { offset, key_end, kind, .. } = self.position;
        if kind == Kind::PackedFloat {
            return F::narrow(f64::from_le_bytes(*scan::get_window(&self.input, offset)?));
        } else if self.position.is_value(Kind::Floats)
            && let Some([8, rest @ ..]) = scan::get_window::<13>(&self.input, key_end)
        {
            let value = F::narrow(f64::from_le_bytes(*rest.first_chunk()?))?;
            self.position.enter_entry(key_end + 9, *rest.last_chunk()?);
            return Some(value);
        }
        None
    }

    fn read_float<F: Float>(&mut self) -> Option<F> {
        F::narrow(self.parse_float()?).inspect(|_| self.consume_scalar())
    }

    #[inline(always)]
    fn read_string(&mut self) -> Option<Text<'de, '_>> {
        let value = self.position.is_value(Kind::Text).then(|| self.find_value().ok())??;
        let text = Self::borrow_text(&self.input, value.clone())?;
        self.position.consume_value(&self.input, value.end);
        Some(text)
    }

    fn read_bytes(&mut self) -> Option<Vec<u8>> {
        hex::parse(
            self.get_value().filter(|_| self.position.kind == Kind::Encoded)?.strip_prefix(b"H")?,
        )
    }

    #[inline(always)]
    fn infer_kind(&mut self) -> Result<Inference> {
        Ok(self.infer())
    }

    #[inline(always)]
    fn try_skip(&mut self) -> Option<()> {
        (!self.position.is_prefix() && self.get_value_id() != self.root.1)
            .then(|| self.consume_scalar())
    }

    fn skip(&mut self, max_depth: usize) -> Result<bool> {
        Ok(self.try_skip().is_some() || self.skip_slow(max_depth)?)
    }

    #[inline(always)]
    fn try_open_seq(&mut self, _: SeqType, seq: &mut Seq) -> bool {
        self.try_open_packed(seq)
    }

    #[inline]
    fn open_seq(&mut self, request: SeqRequest, seq: &mut Seq) -> Result<bool> {
        Ok(self.try_open_packed(seq) || self.open_unpacked(request, seq))
    }

    #[inline(always)]
    fn try_end_seq(&mut self, seq: &Seq) -> bool {
        self.try_end_packed(seq)
    }

    #[inline(always)]
    fn try_next_element(&mut self, seq: &mut Seq) -> bool {
        self.try_next_canonical_element(seq).is_some()
    }

    #[inline]
    fn next_element(&mut self, seq: &mut Seq) -> Result<bool> {
        Ok(self.try_next_element(seq) || self.next_element_slow(seq)?)
    }

    #[inline]
    fn get_remaining_len(&self, seq: &Seq) -> Option<usize> {
        seq.get_remaining_len()
    }

    #[inline(always)]
    fn try_open_map(&mut self, fields: Fields, map: &mut Map) -> bool {
        (map.level, map.is_struct) = (self.position.level, !fields.is_empty());
        map.has_simple_keys = map.is_struct && !has_path_field(fields);
        (self.position.is_prefix() && self.input.get(self.position.offset) > Some(&b'0'))
            || self.position.kind == Kind::Start
    }

    #[inline]
    fn open_map(&mut self, fields: Fields, map: &mut Map) -> Result<bool> {
        map.is_struct = !fields.is_empty();
        map.level = match self.position.kind {
            _ if self.position.is_prefix() && !(map.is_struct && self.is_positional(fields)) => {
                self.position.level
            }
            Kind::Start => 0,
            Kind::EmptyMap => Map::EMPTY,
            _ => return Ok(false),
        };
        Ok(true)
    }

    #[inline(always)]
    fn try_next_key(&mut self, map: &mut Map) -> Step<'_, Key> {
        let window = scan::get_window(&self.input, self.position.offset);
        self.position.try_next_segment(window, map, map.has_simple_keys)
    }

    #[inline(always)]
    fn next_key(&mut self, map: &mut Map) -> Result<Option<Key>> {
        self.next_key_slow(map)
    }

    #[inline(always)]
    fn get_key_text(&mut self, (start, len): Key) -> Text<'de, '_> {
        if let Cow::Borrowed(input) = self.input
            && let Some(name @ [b'%'..=0xFF, ..]) = input.get(start..start + len)
            && let Some(name) = read::decode_text(name)
        {
            return Text::Borrowed(name);
        }
        self.decode_key(start..start + len)
    }

    #[inline(always)]
    fn get_key_bytes(&mut self, (start, len): Key) -> &[u8] {
        match self.input[start..][..len] {
            [b'$', _, _, ..] => self.decode_key(start..start + len).into_bytes(),
            _ => &self.input[start..][..len],
        }
    }

    #[inline]
    fn open_variant(&mut self, variants: Fields) -> Result<Option<VariantForm<Key>>> {
        Ok(match self.position.kind {
            Kind::Text if !self.position.is_prefix() => Some(VariantForm::Name),
            Kind::Text if self.is_path_to_variant(variants) => None,
            _ => Some(VariantForm::Map),
        })
    }

    #[inline(always)]
    fn get_duplicate_rule(&self) -> DuplicateRule {
        if self.position.is_prefix() { DuplicateRule::KeyPrefix } else { DuplicateRule::Replace }
    }

    fn describe(&mut self) -> Result<String> {
        let kind = self.position.kind;
        if self.position.is_prefix() || kind == Kind::Start {
            return Ok("a group of keys".into());
        }
        let value = self.find_value()?;
        if let Some(message) = read::find_validation_error(kind as u8, &self.input, value.clone()) {
            return Err(Error::syntax(message, value.start));
        }
        Ok(match (self.parse_integer(), self.parse_float(), kind) {
            (Some(BigInteger::Positive(n)), ..) => format!("`{n}`"),
            (Some(BigInteger::Negative(n)), ..) => format!("`{n}`"),
            (_, Some(float), _) => format!("`{float:?}`"),
            (.., Kind::Text) => {
                format!("`\"{}\"`", create_excerpt(&String::from_utf8_lossy(&self.input[value])))
            }
            (.., Kind::Floats) => format!("{} packed floats", value.len() / 8),
            (.., Kind::Null) => TypeSuffix::Null.describe().into(),
            (.., Kind::EmptyList) => TypeSuffix::EmptyList.describe().into(),
            (.., Kind::EmptyMap) => TypeSuffix::EmptyMap.describe().into(),
            (.., Kind::Encoded) => TypeSuffix::Encoded.describe().into(),
            _ => format!("a value of the unknown type {}", self.find_tag()?),
        })
    }

    fn locate(&mut self, error: &mut Error, key: Option<Key>) {
        let is_value =
            self.position.offset == self.position.key_end + 1 && self.position.key_end > 0;
        let value_start = self.find_value().ok().filter(|_| is_value).map(|value| value.start);
        let offset = key.map(|key| key.0).or(value_start).unwrap_or(self.position.offset);
        error.locate(offset, |offset| (self.stream_offset + offset, 0, 0));
    }
}
