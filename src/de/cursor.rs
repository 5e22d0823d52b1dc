//! What the reader requires of a format.

use std::ops::Range;

use super::kind::Inference;
use crate::text::input::Text;
use crate::text::number::{BigInteger, Float};
use crate::{Error, Result};

/// A struct's field names, or an enum's variant names. Empty for a map.
pub type Fields = &'static [&'static str];

/// A position at the start of one value, which moves forward through a format's input.
///
/// A `read_*` or `open_*` method either consumes the value, or returns `None` or `false` and leaves
/// the cursor where it was. A value need not be consumed: `next_key` and `next_element` skip it.
///
/// A `try_*` method is a fast path for canonical input, which is inlined into the user's types. It
/// cannot fail. The method without the prefix handles all input, and is called out of line.
pub trait Cursor<'de> {
    /// All that is needed to return to the start of a value.
    type Checkpoint: Copy;
    /// The position of a key in the input.
    type Key: Copy + Default;
    /// The state of one open map.
    type Map: Default;
    /// The state of one open sequence.
    type Seq: Default;

    fn get_checkpoint(&self) -> Self::Checkpoint;
    fn restore(&mut self, checkpoint: Self::Checkpoint);
    /// A number that identifies the value. It increases in document order, from parent to child.
    fn get_value_id(&self) -> usize;
    /// The value's bytes. Does not move the cursor.
    fn get_span(&mut self) -> Result<Range<usize>>;

    /// Does not consume the value.
    fn is_null(&mut self) -> bool;
    fn read_bool(&mut self) -> Option<bool>;
    fn read_integer(&mut self) -> Option<BigInteger>;
    fn read_float<F: Float>(&mut self) -> Option<F>;
    fn read_string(&mut self) -> Option<Text<'de, '_>>;
    /// Determines the value's kind for `deserialize_any`, without consuming it.
    fn infer_kind(&mut self) -> Result<Inference>;
    /// Consumes the value. Returns `false` if it is nested deeper than `max_depth`.
    fn skip(&mut self, max_depth: usize) -> Result<bool>;

    fn open_seq(&mut self, request: SeqRequest, seq: &mut Self::Seq) -> Result<bool>;
    /// Moves to the next element, or consumes the end of the sequence and returns `false`.
    fn next_element(&mut self, seq: &mut Self::Seq) -> Result<bool>;
    /// `fields` is empty unless the map is read as a struct.
    fn open_map(&mut self, fields: Fields, map: &mut Self::Map) -> Result<bool>;
    /// Moves to the next entry's value, or consumes the end of the map and returns `None`.
    fn next_key(&mut self, map: &mut Self::Map) -> Result<Option<Self::Key>>;
    fn get_key_text(&mut self, key: Self::Key) -> Text<'de, '_>;
    /// The bytes of `get_key_text`, which need not be validated as UTF-8.
    fn get_key_bytes(&mut self, key: Self::Key) -> &[u8];
    fn open_variant(&mut self, variants: Fields) -> Result<Option<VariantForm<Self::Key>>>;
    /// How the value combines with an earlier one that has the same key.
    fn get_duplicate_rule(&self) -> DuplicateRule;

    /// The value for an error message: its text in backticks, or its kind.
    fn describe(&mut self) -> Result<String>;
    /// Sets the position of `error`. If it has no offset, uses that of `key`, or else of the value.
    fn locate(&mut self, error: &mut Error, key: Option<Self::Key>);

    /// The approximate size of the value as text, in bytes.
    fn measure_size(&mut self) -> usize {
        self.get_span().map_or(0, |span| span.len())
    }

    #[inline(always)]
    fn try_read_bool(&mut self) -> Option<bool> {
        None
    }

    #[inline(always)]
    fn try_read_integer<I: TryFrom<i64>>(&mut self) -> Option<I> {
        None
    }

    #[inline(always)]
    fn try_read_float<F: Float>(&mut self) -> Option<F> {
        None
    }

    /// The fast path of `skip`, for a scalar.
    #[inline(always)]
    fn try_skip(&mut self) -> Option<()> {
        None
    }

    /// The fast path of `next_key`, after a consumed value. It is inlined into every struct, so it must stay small.
    #[inline(always)]
    fn try_next_key(&mut self, _map: &mut Self::Map) -> Step<'_, Self::Key> {
        Step::SlowPath
    }

    #[inline(always)]
    fn try_open_map(&mut self, _fields: Fields, _map: &mut Self::Map) -> bool {
        false
    }

    /// The fast path of `open_seq`, for a value that is not an occurrence.
    #[inline(always)]
    fn try_open_seq(&mut self, _target: SeqType, _seq: &mut Self::Seq) -> bool {
        false
    }

    /// The fast path of `next_element`, before an element.
    #[inline(always)]
    fn try_next_element(&mut self, _seq: &mut Self::Seq) -> bool {
        false
    }

    /// The fast path of `next_element`, at the end of the sequence.
    #[inline(always)]
    fn try_end_seq(&mut self, _seq: &Self::Seq) -> bool {
        false
    }

    /// Reads a byte string, if the format has such a type.
    #[inline]
    fn read_bytes(&mut self) -> Option<Vec<u8>> {
        None
    }

    /// Reads the value's source text, if `newtype` is a name by which the format is asked for it.
    /// If `is_continuation`, the text will be appended to that of an earlier occurrence.
    #[inline]
    fn read_verbatim(
        &mut self,
        _newtype: &'static str,
        _is_continuation: bool,
    ) -> Result<Option<Text<'de, '_>>> {
        Ok(None)
    }

    /// Whether a unit variant with this content loses no data.
    #[inline]
    fn is_unit(&mut self) -> bool {
        self.is_null()
    }

    /// The exact number of remaining elements, if it is known without a scan.
    #[inline]
    fn get_remaining_len(&self, _seq: &Self::Seq) -> Option<usize> {
        None
    }

    /// Fails if reading an entry's value has left a part of it unread. `next_key` does the same, so
    /// this is called only where entries are visited by `restore`.
    #[inline]
    fn check_entry(&mut self) -> Result<()> {
        Ok(())
    }

    /// Called once for each opened map, also after an error.
    #[inline]
    fn close_map(&mut self, _map: &Self::Map) {}

    /// Whether `key` belongs in an error's path. A key that the cursor synthesizes does not.
    fn is_path_segment(&self, _key: Self::Key) -> bool {
        true
    }
}

/// A cursor over bytes, which contain any number of documents.
pub trait Documents<'de>: Cursor<'de> {
    /// Moves to the root value of the next document. At the end of the input it returns `false`,
    /// and moves to the value that an empty input represents.
    fn next_document(&mut self) -> Result<bool>;
    /// Skips the rest of the document, and returns the offset after it.
    fn end_document(&mut self) -> Result<usize>;
    /// Whether the end of a document is marked, so that appended documents stay separate.
    fn has_terminator(&self) -> bool;
    fn get_input_len(&self) -> usize;
}

/// The result of [`Cursor::try_next_key`].
pub enum Step<'a, Key> {
    /// The cursor is at the entry's value. The bytes are those of [`Cursor::get_key_bytes`].
    Entry(Key, &'a [u8]),
    End,
    /// The cursor has not moved, and [`Cursor::next_key`] must be called.
    SlowPath,
}

/// The arguments of [`Cursor::open_seq`].
#[derive(Clone, Copy)]
pub struct SeqRequest {
    pub target: SeqType,
    /// Whether the value is one of several occurrences of a key, which together form the sequence.
    /// The cursor may continue through the occurrences that directly follow it.
    pub is_occurrence: bool,
}

/// The type that a sequence is read into.
#[derive(Clone, Copy, Eq, PartialEq)]
pub enum SeqType {
    /// A sequence of any length.
    List,
    Tuple(usize),
    /// A struct with this many fields, for which [`Cursor::open_map`] returned `false`.
    Struct(usize),
}

/// How a value represents an enum.
pub enum VariantForm<Key> {
    /// The value is a string, which names a unit variant.
    Name,
    /// The value is a map of one entry.
    Map,
    /// The value starts with this variant name, and the cursor has moved to the content.
    Tagged(Key),
}

/// How the occurrences of a duplicate key combine.
#[derive(Clone, Copy, Eq, PartialEq)]
pub enum DuplicateRule {
    /// The input cannot have duplicate keys.
    Unique,
    /// The last occurrence is the value.
    Replace,
    /// The occurrences are a list. A scalar takes the last, and a map is a type mismatch.
    Append,
    /// A map has the entries of all occurrences, and a sequence their elements.
    Merge,
    /// The value is the entries whose keys start with this key and a `/`. They merge as for
    /// `Merge`, a sequence is keyed by index, and a `Replace` occurrence can coexist with them.
    KeyPrefix,
}
