//! Text input: its encoding, its lines, and what can be borrowed from it.

use std::borrow::Cow;
use std::cell::Cell;
use std::ops::{Deref, Range};

use crate::{Error, Result};

pub const BOM: &str = "\u{feff}";

/// Text that lives as long as the input, or only until the reader's next step.
pub enum Text<'de, 'step> {
    Borrowed(&'de str),
    Transient(&'step str),
}

impl<'step, 'de: 'step> Text<'de, 'step> {
    #[inline]
    pub fn into_bytes(self) -> &'step [u8] {
        match self {
            Self::Borrowed(text) => text.as_bytes(),
            Self::Transient(text) => text.as_bytes(),
        }
    }
}

impl Deref for Text<'_, '_> {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        match self {
            Self::Borrowed(text) => text,
            Self::Transient(text) => text,
        }
    }
}

/// The input text, with the conversion of offsets to lines and columns.
pub struct Input<'de> {
    text: Cow<'de, str>,
    /// The last requested offset with its line and column, so that many errors take linear time.
    last_position: Cell<(usize, usize, usize)>,
    original: Option<Box<Original<'de>>>,
}

/// The user's text, if the input is an expansion of it.
struct Original<'de> {
    input: Input<'de>,
    /// In the new text's order.
    origins: Vec<Origin>,
}

/// Where a piece of new text starts, and the range of the user's text that it starts with a copy of.
pub type Origin = (usize, Range<usize>);

impl<'de> Input<'de> {
    #[inline]
    pub fn new(text: Cow<'de, str>) -> Self {
        let last_position = Cell::new((get_content_start(&text), 1, 1));
        Self { text, last_position, original: None }
    }

    /// Text whose positions are given in the `original` that it was expanded from.
    #[cfg(feature = "definitions")]
    pub fn from_expansion(text: String, original: Cow<'de, str>, origins: Vec<Origin>) -> Self {
        let original = Original { input: Input::new(original), origins };
        Self { original: Some(Box::new(original)), ..Self::new(text.into()) }
    }

    /// Maps `offset` to the corresponding offset in the user's text.
    pub fn get_original_offset(&self, offset: usize) -> usize {
        let Some(Original { origins, .. }) = self.original.as_deref() else { return offset };
        let piece = origins[..origins.partition_point(|origin| origin.0 <= offset)].last();
        piece.map_or(0, |(new, old)| old.end.min(old.start + (offset - new)))
    }

    #[inline]
    pub fn bytes(&self) -> &[u8] {
        self.text.as_bytes()
    }

    #[inline]
    pub fn borrow_text(&self, range: Range<usize>) -> Text<'de, '_> {
        match &self.text {
            Cow::Borrowed(text) => Text::Borrowed(&text[range]),
            Cow::Owned(_) => self.borrow_original(range),
        }
    }

    /// Borrows `range` from the user's text if the expansion copied it unchanged.
    #[inline(never)]
    fn borrow_original(&self, range: Range<usize>) -> Text<'de, '_> {
        let (text, start) = (&self.text[range.clone()], self.get_original_offset(range.start));
        if let Some(original) = &self.original
            && let Cow::Borrowed(original) = original.input.text
            && let Some(same) = original.get(start..start + text.len()).filter(|&same| same == text)
        {
            return Text::Borrowed(same);
        }
        Text::Transient(text)
    }

    /// Returns the offset, line and column in the user's text that correspond to `offset`.
    pub fn get_position(&self, offset: usize) -> (usize, usize, usize) {
        if let Some(original) = &self.original {
            return original.input.get_position(self.get_original_offset(offset));
        }
        let mut from = self.last_position.get();
        if offset < from.0 {
            let back = &self.bytes()[offset..from.0];
            let line = from.1 - memchr::memchr_iter(b'\n', back).count();
            from = (find_line_start(self.bytes(), offset).max(get_content_start(self)), line, 1);
        }
        let position = advance_position(self.bytes(), from, offset);
        self.last_position.set(position);
        position
    }
}

impl Default for Input<'_> {
    fn default() -> Self {
        Self::new("".into())
    }
}

impl Deref for Input<'_> {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        &self.text
    }
}

fn advance_position(bytes: &[u8], from: (usize, usize, usize), to: usize) -> (usize, usize, usize) {
    let (start, mut line, mut column) = from;
    let mut passed = bytes.get(start..to).unwrap_or_default();
    if let Some(last) = memchr::memrchr(b'\n', passed) {
        line += memchr::memchr_iter(b'\n', passed).count();
        column = 1;
        passed = &passed[last + 1..];
    }
    let starts_character = |byte: &&u8| **byte & 0xC0 != 0x80;
    (to, line, column + passed.iter().filter(starts_character).count())
}

/// Sets the line and column of `error` from its offset in `text`.
#[cold]
pub fn locate_error(mut error: Error, text: &(impl AsRef<[u8]> + ?Sized)) -> Error {
    let bytes = text.as_ref();
    let start = if bytes.starts_with(BOM.as_bytes()) { BOM.len() } else { 0 };
    error.locate(0, |offset| advance_position(bytes, (start, 1, 1), offset));
    error
}

/// Returns the offset after the byte order mark, or 0 if there is none.
#[inline]
pub fn get_content_start(text: &str) -> usize {
    if text.starts_with(BOM) { BOM.len() } else { 0 }
}

pub fn find_line_start(bytes: &[u8], within: usize) -> usize {
    memchr::memrchr(b'\n', &bytes[..within]).map_or(0, |offset| offset + 1)
}

/// The offset of the line's LF, or the end of the input.
#[inline]
pub fn find_line_end(bytes: &[u8], within: usize) -> usize {
    super::scan::find(bytes, within, |lanes| lanes.is(b'\n'))
}

/// The start of the following line, or the end of the input.
#[inline]
pub fn find_next_line(bytes: &[u8], within: usize) -> usize {
    (find_line_end(bytes, within) + 1).min(bytes.len())
}

/// C's `isspace`, which unlike `u8::is_ascii_whitespace` includes the vertical tab.
#[inline]
pub fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

#[inline(always)]
pub fn trim(bytes: &[u8], range: Range<usize>) -> Range<usize> {
    #[inline(never)]
    fn trim_slow(bytes: &[u8], Range { mut start, mut end }: Range<usize>) -> Range<usize> {
        while start < end && is_space(bytes[end - 1]) {
            end -= 1;
        }
        while start < end && is_space(bytes[start]) {
            start += 1;
        }
        start..end
    }
    match bytes.get(range.clone()) {
        Some([b'!'..=0xFF, .., b'!'..=0xFF] | [b'!'..=0xFF]) => range,
        _ => trim_slow(bytes, range),
    }
}

pub fn trim_text(text: &str) -> &str {
    &text[trim(text.as_bytes(), 0..text.len())]
}

pub fn validate_utf8(bytes: &[u8]) -> Result<&str> {
    simdutf8::compat::from_utf8(bytes).map_err(|error| {
        let message = "the text is not UTF-8; convert the file from its legacy encoding";
        locate_error(Error::syntax(message, error.valid_up_to()), bytes)
    })
}

#[inline]
pub fn decode_utf8(bytes: Cow<[u8]>) -> Result<Cow<str>> {
    match bytes {
        Cow::Borrowed(bytes) => validate_utf8(bytes).map(Cow::Borrowed),
        Cow::Owned(bytes) => String::from_utf8(bytes)
            .or_else(|error| validate_utf8(error.as_bytes()).map(String::from))
            .map(Cow::Owned),
    }
}

/// The start of the first line that opens a version-control conflict.
pub fn find_conflict(text: &str) -> Option<usize> {
    const MARKER: &[u8] = b"<<<<<<<";
    let bytes = text.as_bytes();
    memchr::memchr_iter(b'<', bytes).find(|&offset| {
        (offset == get_content_start(text) || bytes[offset - 1] == b'\n')
            && bytes[offset..].starts_with(MARKER)
            && bytes.get(offset + MARKER.len()).is_none_or(|&b| is_space(b))
    })
}

/// The first CR inside a text that has no LF at all.
pub fn find_cr_line_end(text: &str) -> Option<usize> {
    let is_one_line = find_line_end(text.as_bytes(), 0) == text.len();
    is_one_line.then(|| memchr::memchr(b'\r', text.trim_end().as_bytes()))?
}

/// Returns an error if `text` has CR line ends or a merge conflict, which would parse as wrong data.
pub fn reject_corrupt_text(text: &str) -> Result<()> {
    let reject = |message, offset| Err(locate_error(Error::syntax(message, offset), text));
    if let Some(offset) = find_cr_line_end(text) {
        return reject("the lines end in CR alone; save the file with LF or CRLF", offset);
    }
    find_conflict(text).map_or(Ok(()), |offset| reject("unresolved merge conflict", offset))
}
