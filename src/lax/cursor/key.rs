//! The keys of a map: the names of attributes, and three that the cursor synthesizes.

use std::borrow::Cow;
use std::ops::Range;

use super::LaxCursor;
use crate::de::Cursor;
use crate::lax::read;
use crate::text::input::Text;

/// A [`Name`] in two words, which are passed in registers. The top byte of `end` is a tag.
#[derive(Clone, Copy, Default, Eq, PartialEq)]
pub struct Key {
    start: usize,
    end: u64,
}

pub enum Name {
    /// A name that is exactly its bytes.
    Verbatim(Range<usize>),
    /// A name with quotes, escapes or a type suffix, and the length of that suffix.
    Encoded(Range<usize>, u8),
    Synthetic(&'static str),
}

impl Key {
    const TAG_SHIFT: u32 = 56;
    const SYNTHETIC_NAMES: [&str; 3] = ["$header", "$value", "$rest"];
    pub const HEADER: Self = Self { start: 0, end: u64::MAX };
    pub const VALUE: Self = Self { start: 1, end: u64::MAX };
    pub const REST: Self = Self { start: 2, end: u64::MAX };

    #[inline(always)]
    pub fn from_verbatim(Range { start, end }: Range<usize>) -> Self {
        Self { start, end: end as u64 }
    }

    pub fn from_encoded(Range { start, end }: Range<usize>, suffix_len: usize) -> Self {
        Self { start, end: end as u64 | (1 + suffix_len as u64) << Self::TAG_SHIFT }
    }

    #[inline(always)]
    pub fn get_verbatim(self) -> Option<Range<usize>> {
        (self.end >> Self::TAG_SHIFT == 0).then_some(self.start..self.end as usize)
    }

    pub fn unpack(self) -> Name {
        let range = self.start..(self.end % (1 << Self::TAG_SHIFT)) as usize;
        match (self.end >> Self::TAG_SHIFT) as u8 {
            0 => Name::Verbatim(range),
            u8::MAX => Name::Synthetic(Self::SYNTHETIC_NAMES[self.start]),
            tag => Name::Encoded(range, tag - 1),
        }
    }
}

impl<'de> LaxCursor<'de> {
    #[inline(never)]
    pub(super) fn get_key_text_slow(&mut self, key: Key) -> Text<'de, '_> {
        match key.unpack() {
            Name::Verbatim(range) => self.input.borrow_text(range),
            Name::Encoded(range, suffix_len) => self.decode_name(range, suffix_len),
            Name::Synthetic(name) => Text::Borrowed(name),
        }
    }

    #[inline(never)]
    pub(super) fn decode_name(&mut self, range: Range<usize>, suffix_len: u8) -> Text<'de, '_> {
        let encoded = &self.input[range.clone()];
        let verbatim = match encoded.as_bytes() {
            bytes if bytes.contains(&b'\\') => None,
            [b'"', .., b'"'] => Some(range.start + 1..range.end - 1),
            [b'"' | b'\'', ..] => None,
            _ => Some(range.clone()),
        };
        if let Some(verbatim) = verbatim {
            return self.input.borrow_text(verbatim.start..verbatim.end - usize::from(suffix_len));
        }
        read::decode_name(encoded, &mut self.scratch);
        Text::Transient(&self.scratch[..self.scratch.len().saturating_sub(suffix_len.into())])
    }

    pub(super) fn is_same_name(&mut self, one: Key, other: Key) -> bool {
        if let (Some(one), Some(other)) = (one.get_verbatim(), other.get_verbatim()) {
            return self.input.bytes()[one] == self.input.bytes()[other];
        }
        let one = match self.get_key_text(one) {
            Text::Borrowed(name) => Cow::Borrowed(name),
            Text::Transient(name) => Cow::Owned(name.into()),
        };
        *one == *self.get_key_text(other)
    }
}
