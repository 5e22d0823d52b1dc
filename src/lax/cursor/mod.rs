//! Lax as a [`Cursor`], in one forward pass.
//!
//! One attribute can be a scalar, a list of tokens, or the first element of a list that repeats
//! its name. The cursor's [`State`] determines which are possible, and the type decides.
//!
//! After a value, the offset is at the LF of its last line, so the next key is recognized by that
//! LF and its indentation. The fast paths accept only what the writer emits. Any other input, and
//! a value that was not consumed, reach the slow paths, which parse the line with the [`Lexer`].

mod document;
mod infer;
mod key;
mod lines;
mod map;
mod mistakes;
mod position;
mod scalar;
mod seq;
mod variant;

use std::ops::Range;

use self::document::RootAttribute;
use self::key::{Key, Name};
use self::map::Map;
use self::position::{Checkpoint, NO_OFFSET, Position, Scope, State};
use self::seq::Seq;
use super::read::{Lexer, Line, ValueSyntax};
use crate::de::{Cursor, DuplicateRule, Fields, Inference, SeqRequest, SeqType, Step, VariantForm};
use crate::text::input::{Input, Text, trim};
use crate::text::number::{self, BigInteger, Float};
use crate::text::tail::Tail;
use crate::{Error, Result};

#[derive(Default)]
pub struct LaxCursor<'de> {
    input: Input<'de>,
    tail: Tail,
    position: Position,
    /// The fields of the innermost open map.
    fields: Fields,
    lexer: Lexer,
    /// The last line that a slow path has parsed.
    line: Line,
    /// The first token or row of the last list item that was split, and that item's `anchor`.
    /// It is not part of the position, so that restoring the item does not discard its elements.
    split_item: Option<(usize, Position)>,
    scratch: String,
    root: Option<RootAttribute>,
    /// Whether the text has Laidout's header, so that no person has typed it.
    is_laidout: bool,
    is_read: bool,
}

impl<'de> Cursor<'de> for LaxCursor<'de> {
    type Checkpoint = Checkpoint;
    type Key = Key;
    type Seq = Seq;
    type Map = Map;

    #[inline(always)]
    fn get_checkpoint(&self) -> Checkpoint {
        Checkpoint::from(&self.position)
    }

    #[inline(always)]
    fn restore(&mut self, checkpoint: Checkpoint) {
        self.position = checkpoint.into();
    }

    #[inline]
    fn get_value_id(&self) -> usize {
        self.position.get_id()
    }

    fn get_span(&mut self) -> Result<Range<usize>> {
        let start = self.position;
        let range = self.find_extent();
        self.position = start;
        let Range { start, end } = trim(self.input.bytes(), range?);
        let start = self.input.get_original_offset(start);
        Ok(start..self.input.get_original_offset(end).max(start))
    }

    #[inline(always)]
    fn is_null(&mut self) -> bool {
        self.position.offset == NO_OFFSET && self.is_null_slow()
    }

    #[inline(always)]
    fn try_read_bool(&mut self) -> Option<bool> {
        let window = self.get_window::<8>()?;
        let value = window.starts_with(b" true");
        let len = if value { " true".len() } else { " false".len() };
        let is_bool = value | window.starts_with(b" false");
        (is_bool && self.try_end_scalar(self.position.offset + len, window[len])).then_some(value)
    }

    fn read_bool(&mut self) -> Option<bool> {
        self.read_bool_slow()
    }

    #[inline(always)]
    fn try_read_integer<I: TryFrom<i64>>(&mut self) -> Option<I> {
        let offset = self.position.offset;
        let [b' ', digits @ ..] = self.get_window::<17>()? else { return None };
        let (value, len) = number::parse_integer_prefix(digits)?;
        let value = value.try_into().ok()?;
        self.try_end_scalar(offset + 1 + len, digits[len % 16]).then_some(value)
    }

    fn read_integer(&mut self) -> Option<BigInteger> {
        self.read_token(BigInteger::parse)
    }

    #[inline(always)]
    fn try_read_float<F: Float>(&mut self) -> Option<F> {
        let (bytes, offset) = (self.input.bytes(), self.position.offset);
        bytes.get(offset).filter(|&&byte| byte == b' ')?;
        let (value, end) = number::parse_float_prefix(bytes, offset + 1)?;
        self.try_end_scalar(end, *bytes.get(end)?).then_some(value)
    }

    fn read_float<F: Float>(&mut self) -> Option<F> {
        self.read_token(number::parse_float)
    }

    #[inline(always)]
    fn read_string(&mut self) -> Option<Text<'de, '_>> {
        let Some((value, line_end)) = self.find_bare_value() else {
            return self.read_string_slow();
        };
        self.position.offset = line_end;
        Some(self.input.borrow_text(value))
    }

    #[inline(always)]
    fn infer_kind(&mut self) -> Result<Inference> {
        self.try_infer_kind().map_or_else(|| self.infer_kind_slow(), Ok)
    }

    #[inline(always)]
    fn try_skip(&mut self) -> Option<()> {
        self.try_skip_line()
    }

    fn skip(&mut self, max_depth: usize) -> Result<bool> {
        self.skip_value(max_depth)
    }

    #[inline]
    fn read_verbatim(&mut self, newtype: &'static str, _: bool) -> Result<Option<Text<'de, '_>>> {
        match newtype {
            super::with::ATTRIBUTE => self.read_attribute(),
            super::with::FLAG => self.check_flag().map(|()| None),
            _ => Ok(None),
        }
    }

    #[inline]
    fn try_open_seq(&mut self, target: SeqType, seq: &mut Seq) -> bool {
        matches!(target, SeqType::Tuple(2..)) && self.try_open_tuple(seq)
    }

    fn open_seq(&mut self, request: SeqRequest, seq: &mut Seq) -> Result<bool> {
        self.open_seq_slow(request, seq)
    }

    #[inline(always)]
    fn try_end_seq(&mut self, seq: &Seq) -> bool {
        self.try_end_tokens(seq)
    }

    #[inline(always)]
    fn try_next_element(&mut self, seq: &mut Seq) -> bool {
        self.try_advance_seq(seq).is_some()
    }

    #[inline]
    fn next_element(&mut self, seq: &mut Seq) -> Result<bool> {
        Ok(self.try_next_element(seq) || self.next_element_slow(seq)?)
    }

    #[inline(always)]
    fn try_open_map(&mut self, fields: Fields, map: &mut Map) -> bool {
        let is_open = !map::has_special_field(fields) && self.try_open_children(map);
        if is_open {
            map.outer_fields = std::mem::replace(&mut self.fields, fields);
        }
        is_open
    }

    #[inline]
    fn open_map(&mut self, fields: Fields, map: &mut Map) -> Result<bool> {
        Ok(self.try_open_map(fields, map) || self.open_map_slow(fields, map)?)
    }

    #[inline(always)]
    fn try_next_key(&mut self, map: &mut Map) -> Step<'_, Key> {
        self.try_next_child(map)
    }

    #[inline]
    fn next_key(&mut self, map: &mut Map) -> Result<Option<Key>> {
        self.next_key_slow(map)
    }

    fn check_entry(&mut self) -> Result<()> {
        self.check_unread_children()
    }

    #[inline(always)]
    fn close_map(&mut self, map: &Map) {
        self.fields = map.outer_fields;
    }

    #[inline(always)]
    fn get_key_text(&mut self, key: Key) -> Text<'de, '_> {
        match key.get_verbatim() {
            Some(range) => self.input.borrow_text(range),
            None => self.get_key_text_slow(key),
        }
    }

    #[inline(always)]
    fn get_key_bytes(&mut self, key: Key) -> &[u8] {
        match key.get_verbatim() {
            Some(range) => &self.input.bytes()[range],
            None => self.get_key_text_slow(key).into_bytes(),
        }
    }

    #[inline]
    fn open_variant(&mut self, variants: Fields) -> Result<Option<VariantForm<Key>>> {
        match self.try_open_variant() {
            Some(form) => Ok(Some(form)),
            None => self.open_variant_slow(variants),
        }
    }

    fn is_unit(&mut self) -> bool {
        self.is_content_empty().unwrap_or(false)
    }

    #[inline(always)]
    fn get_duplicate_rule(&self) -> DuplicateRule {
        DuplicateRule::Append
    }

    fn describe(&mut self) -> Result<String> {
        self.describe_value()
    }

    fn locate(&mut self, error: &mut Error, key: Option<Key>) {
        if error.get_own_missing_field() == Some("$value") {
            *error = Error::data("missing a value after the name");
        }
        let offset = match key.map(Key::unpack) {
            Some(Name::Verbatim(range) | Name::Encoded(range, _)) => range.start,
            _ if self.position.is_among_tokens() || self.position.state == State::Header => {
                trim(self.input.bytes(), self.get_token_range()).start
            }
            _ if self.load_line().is_ok() && self.line.syntax != ValueSyntax::Absent => {
                self.line.value.start
            }
            _ => self.position.anchor,
        };
        error.locate(offset, |offset| self.input.get_position(offset));
    }

    fn is_path_segment(&self, key: Key) -> bool {
        key != Key::VALUE && key != Key::REST
    }
}
