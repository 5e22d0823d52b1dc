//! PGE-X's grammar: sections, records, arrays and strings, as ranges of the input.

use std::ops::Range;

use crate::error::create_excerpt;
use crate::text::escape;
use crate::text::input::{find_line_end, find_next_line, is_space, trim, trim_text};
use crate::text::scan::{self, Lanes, MatchIterator};
use crate::{Error, Result};

pub const END: &str = "_END";

#[derive(Clone, Copy, Eq, PartialEq)]
pub enum Line {
    Blank,
    Record,
    /// The name that opens a section.
    Name,
}

/// A line is a section's name if the first of these bytes in it is its end.
#[inline(always)]
pub fn ends_section_name(lanes: Lanes) -> Lanes {
    lanes.is_either(b':', b';') | lanes.is(b'\n')
}

/// Classifies the line that starts at `offset`.
#[inline]
pub fn classify_line(bytes: &[u8], offset: usize) -> Line {
    let stop = scan::find(bytes, offset, ends_section_name);
    match bytes.get(stop) {
        Some(b':' | b';') => Line::Record,
        _ if trim(bytes, offset..stop).is_empty() => Line::Blank,
        _ => Line::Name,
    }
}

/// The start of the first line in `range` that is not blank, or the range's end.
#[inline]
pub fn skip_blank(bytes: &[u8], Range { mut start, end }: Range<usize>) -> usize {
    while start < end && is_space(bytes[start]) && classify_line(bytes, start) == Line::Blank {
        start = find_next_line(bytes, start);
    }
    start.min(end)
}

/// Whether the record line at `start` is one that only a list has: `?:;` or `$item:…;`.
#[inline(always)]
pub fn is_wrapped_element(bytes: &[u8], start: usize) -> bool {
    match bytes.get(start) {
        Some(b'$') => bytes[start..].starts_with(crate::name::ITEM.as_bytes()),
        Some(b'?') => bytes[start..find_line_end(bytes, start)].trim_ascii_end() == b"?:;",
        _ => false,
    }
}

pub struct Section {
    pub name: Range<usize>,
    /// The complete lines between the opening and the closing one.
    pub body: Range<usize>,
    /// The start of the line after the closing one.
    pub after: usize,
    /// Whether the body has no `_END`, and so no sub-section.
    pub is_flat: bool,
}

/// The section whose name is the first line of `within`. It ends at the first line that closes it,
/// whatever comes between.
pub fn parse_section(text: &str, within: Range<usize>) -> Result<Section> {
    let bytes = text.as_bytes();
    let title_end = find_line_end(bytes, within.start);
    let name = trim(bytes, within.start..title_end);
    let start = (title_end + 1).min(within.end);
    let mut from = start;
    while let Some(offset) = scan::find_substring(bytes, from..within.end, b"_END") {
        if let Some((closing, after)) = find_closing_line(bytes, name.clone(), offset) {
            return Ok(Section { name, body: start..closing, after, is_flat: from == start });
        }
        from = offset + END.len();
    }
    Err(create_unclosed_error(text, name, within))
}

/// The start of the line with the `_END` at `offset`, and of the next, if that line closes `name`.
#[inline(always)]
fn find_closing_line(bytes: &[u8], name: Range<usize>, offset: usize) -> Option<(usize, usize)> {
    #[inline(never)]
    fn find_closing_line_slow(
        bytes: &[u8],
        Range { start, end }: Range<usize>,
    ) -> Option<(usize, usize)> {
        let is_text = |&byte: &u8| byte == b'\n' || !is_space(byte);
        let after = end + bytes[end..].iter().position(is_text).unwrap_or(bytes.len() - end);
        let before = bytes[..start].iter().rposition(is_text)?;
        (bytes[before] == b'\n' && bytes.get(after).is_none_or(|&byte| byte == b'\n'))
            .then_some((before + 1, (after + 1).min(bytes.len())))
    }
    let (start, end) = (offset - name.len(), offset + END.len());
    let line = match (*bytes.get(start.wrapping_sub(1))?, bytes.get(end)) {
        (b'\n', Some(b'\n')) => (start, end + 1),
        // Comparing the first byte ensures that no run of spaces is scanned twice.
        (..=b' ', None | Some(..=b' ')) if bytes.get(start) == bytes.get(name.start) => {
            find_closing_line_slow(bytes, start..end)?
        }
        _ => return None,
    };
    scan::is_repeated_at(bytes, name, start).then_some(line)
}

#[cold]
fn create_unclosed_error(text: &str, name: Range<usize>, within: Range<usize>) -> Error {
    let (offset, name) = (name.start, &text[name]);
    let closing = format!("{name}{END}");
    let is_closing = |line: &&str| line.trim().eq_ignore_ascii_case(&closing);
    let (name, closing) = (create_excerpt(name), create_excerpt(&closing));
    if let Some(other) = text[within.clone()].lines().find(is_closing) {
        let other = create_excerpt(other.trim());
        Error::syntax(
            format_args!("section `{name}` is not closed: `{other}` differs in letter case"),
            offset,
        )
    } else if within.end == text.len() {
        Error::eof(format_args!("section `{name}` is never closed by `{closing}`"), offset)
    } else {
        Error::syntax(
            format_args!("`{name}` is neither a record nor a section closed by `{closing}`"),
            offset,
        )
    }
}

/// The end of the record that starts `within`, with the sub-sections that follow its line.
pub fn find_record_end(text: &str, within: Range<usize>) -> Result<usize> {
    let bytes = text.as_bytes();
    let mut offset = within.start;
    while offset < within.end {
        offset = match classify_line(bytes, offset) {
            Line::Record if offset > within.start => break,
            Line::Record | Line::Blank => find_next_line(bytes, offset),
            Line::Name => parse_section(text, offset..within.end)?.after,
        };
    }
    Ok(offset)
}

/// Whether a section's body is free text. Its first line decides, so that a corrupt record further
/// down is an error and does not turn the section into a string.
pub fn is_plain_text(text: &str, body: Range<usize>) -> bool {
    let bytes = text.as_bytes();
    let start = skip_blank(bytes, body.clone());
    if start == body.end {
        return false;
    }
    if classify_line(bytes, start) == Line::Name {
        let is_record = |line: &str| line.contains(':') && line.trim_end().ends_with(';');
        // A section's name may have lost its closing line.
        return parse_section(text, start..body.end).is_err()
            && !text[start..body.end].lines().any(is_record);
    }
    let first = text[start..find_line_end(bytes, start)].trim();
    let Some((marker, value)) = first.split_once(':') else {
        return !first.ends_with(';');
    };
    let starts_value = |c: char| c.is_ascii_digit() || "\"[-.".contains(c);
    marker.trim_end().contains(' ')
        || !(value.contains(';') || value.trim_start().starts_with(starts_value))
}

pub struct Nesting {
    pub depth: usize,
    /// Whether every closing line has an opening line.
    pub is_balanced: bool,
}

/// How the sections in `body` nest, found from the closing lines since only they are unambiguous.
pub fn measure_nesting(body: &str) -> Nesting {
    let (mut open, mut depth) = (Vec::new(), 0);
    for line in body.lines().rev().map(trim_text) {
        if open.last() == Some(&line) {
            depth = depth.max(open.len());
            open.pop();
        } else if let Some(name) = line.strip_suffix(END) {
            open.push(name);
        }
    }
    Nesting { depth, is_balanced: open.is_empty() }
}

/// One `marker:value;`. Both ranges include any spaces around them.
pub struct Field {
    pub marker: Range<usize>,
    pub value: Range<usize>,
}

/// The fields of one record line.
#[derive(Clone, Copy, Default)]
pub struct Fields {
    /// The start of the next field or, after the last, of the next line.
    pub offset: usize,
    delimiters: MatchIterator,
}

#[inline(always)]
fn is_delimiter(lanes: Lanes) -> Lanes {
    lanes.is_either(b':', b';') | lanes.is(b'\\') | lanes.is(b'\n')
}

impl Fields {
    #[inline(always)]
    pub fn new(bytes: &[u8], offset: usize) -> Self {
        Self { offset, delimiters: MatchIterator::new(bytes, offset, is_delimiter) }
    }

    /// The next field, if it is in the scanned window, has a value, and has no escape.
    #[inline(always)]
    pub fn next_unescaped(&mut self, bytes: &[u8]) -> Option<Field> {
        let (colon, end, rest) = self.delimiters.peek_pair()?;
        if bytes.get(colon) != Some(&b':') || bytes.get(end) != Some(&b';') || colon + 1 == end {
            return None;
        }
        let marker = self.offset..colon;
        (self.offset, self.delimiters) = (end + 1, rest);
        Some(Field { marker, value: colon + 1..end })
    }

    #[inline(always)]
    pub fn next(&mut self, bytes: &[u8]) -> Result<Option<Field>> {
        let start = self.offset;
        let colon = self.delimiters.next(bytes, is_delimiter);
        if bytes.get(colon) != Some(&b':') {
            self.offset = finish_record(bytes, start..colon)?;
            return Ok(None);
        }
        let mut end = self.delimiters.next(bytes, is_delimiter);
        self.offset = end + 1;
        if bytes.get(end) != Some(&b';') {
            (end, *self) = Self::find_value_end(bytes, end)?;
        }
        Ok(Some(Field { marker: start..colon, value: colon + 1..end }))
    }

    /// Checks the remaining fields, and returns the start of the next line.
    #[inline]
    pub fn skip_all(mut self, bytes: &[u8]) -> Result<usize> {
        while self.next_unescaped(bytes).is_some() || self.next(bytes)?.is_some() {}
        Ok(self.offset)
    }

    /// Continues from the delimiter at `from`, which is not the value's `;`. Returns the end of the
    /// value, and the fields after it.
    #[inline(never)]
    fn find_value_end(bytes: &[u8], from: usize) -> Result<(usize, Self)> {
        let stops = |lanes: Lanes| lanes.is_either(b':', b';') | lanes.is(b'\n');
        let mut offset = escape::find_unescaped(bytes, from..bytes.len(), stops);
        // No backslash can escape a line's end.
        offset = memchr::memchr(b'\n', &bytes[from..offset]).map_or(offset, |end| from + end);
        let backslashes = bytes[from..offset].iter().rev().take_while(|&&byte| byte == b'\\');
        match bytes.get(offset) {
            Some(b';') => Ok((offset, Self::new(bytes, offset + 1))),
            Some(b':') => Err(Error::syntax(
                "a `:` inside a value: write `\\:`, or add the missing `;`",
                offset,
            )),
            _ if backslashes.count() % 2 == 1 => {
                Err(Error::syntax("a `\\` ends the line", offset - 1))
            }
            _ => {
                let end = offset - usize::from(bytes[..offset].ends_with(b"\r"));
                Ok((end, Self::new(bytes, end)))
            }
        }
    }
}

/// The start of the next line, if `rest`, the remainder of this one, is white space.
#[inline]
fn finish_record(bytes: &[u8], rest: Range<usize>) -> Result<usize> {
    let found = trim(bytes, rest.clone());
    match bytes.get(rest.end) {
        Some(b'\n') | None if found.is_empty() => Ok((rest.end + 1).min(bytes.len())),
        Some(b'\\') => Err(Error::syntax("a `\\` inside a marker", rest.end)),
        _ => {
            let text = create_excerpt(&String::from_utf8_lossy(&bytes[found.clone()]));
            Err(Error::syntax(format_args!("the parameter `{text}` has no marker"), found.start))
        }
    }
}

/// The elements of an array.
#[derive(Clone)]
pub struct Elements(Range<usize>);

impl Elements {
    /// Opens a trimmed value, if it is an array.
    #[inline]
    pub fn new(bytes: &[u8], value: Range<usize>) -> Option<Self> {
        let [b'[', .., b']'] = bytes[value.clone()] else { return None };
        let inside = trim(bytes, value.start + 1..value.end - 1);
        // An empty array starts in the exhausted state.
        Some(Self(inside.start + usize::from(inside.is_empty())..inside.end))
    }

    #[inline(always)]
    pub fn is_exhausted(&self) -> bool {
        self.0.start > self.0.end
    }

    #[inline(always)]
    pub fn next(&mut self, bytes: &[u8]) -> Option<Range<usize>> {
        let Range { start, end } = self.0;
        if self.is_exhausted() {
            return None;
        }
        let mut offset = scan::find(bytes, start, is_array_punctuation).min(end);
        if offset < end && bytes[offset] != b',' {
            offset = Self::find_compound_end(bytes, offset..end);
        }
        self.0.start = offset + 1;
        Some(start..offset)
    }

    #[inline(never)]
    fn find_compound_end(bytes: &[u8], Range { start: mut offset, end }: Range<usize>) -> usize {
        let mut depth = 0usize;
        loop {
            match bytes[..end].get(offset) {
                None => break,
                Some(b'\\') => offset += 1,
                Some(b'"') => offset = find_closing_quote(bytes, offset + 1..end),
                Some(b'[') => depth += 1,
                Some(b']') => depth = depth.saturating_sub(1),
                _ if depth == 0 => break,
                _ => {}
            }
            offset = scan::find(bytes, offset + 1, is_array_punctuation);
        }
        offset.min(end)
    }
}

#[inline(always)]
fn is_array_punctuation(lanes: Lanes) -> Lanes {
    lanes.is(b',') | lanes.is(b'"') | lanes.is(b'[') | lanes.is_either(b'\\', b']')
}

#[inline(always)]
fn is_quote_or_backslash(lanes: Lanes) -> Lanes {
    lanes.is(b'"') | lanes.is(b'\\')
}

/// The bytes that end a string unless they are escaped. Only the quote ends it correctly.
#[inline(always)]
pub fn ends_string(lanes: Lanes) -> Lanes {
    lanes.is(b'"') | lanes.is_either(b':', b';') | lanes.is(b'\n')
}

/// Whether the bytes between a string's quotes are its text unchanged.
#[cfg(feature = "moondust")]
#[inline(always)]
pub fn is_verbatim(inside: &[u8]) -> bool {
    !scan::any(inside, is_quote_or_backslash)
}

/// The first quote in `range` that is not escaped, or the range's end.
#[inline(always)]
fn find_closing_quote(bytes: &[u8], Range { start, end }: Range<usize>) -> usize {
    let first = match scan::get_mask::<32>(bytes, start, is_quote_or_backslash) {
        0 => memchr::memchr2(b'"', b'\\', &bytes[start..end]).map_or(end, |offset| start + offset),
        near => end.min(start + near.trailing_zeros() as usize),
    };
    match bytes.get(first) {
        Some(b'"') => first,
        _ => escape::find_unescaped(bytes, first..end, |lanes| lanes.is(b'"')),
    }
}

/// Unescapes the string whose text begins at `start` into `out`. Returns it with the offset of the
/// byte that ends it, which should be a quote.
#[inline]
pub fn unescape_string<'a>(
    bytes: &[u8],
    start: usize,
    out: &'a mut Vec<u8>,
) -> Option<(&'a str, usize)> {
    let decode_escape = |letter| match letter {
        b'n' => b'\n',
        b'r' => b'\r',
        // A line end cannot be escaped, and this byte is invalid in UTF-8.
        b'\n' => 0xFF,
        other => other,
    };
    escape::unescape(bytes, start, ends_string, decode_escape, out)
}

/// The text between a string's quotes, unescaped into `out`. `None` if its quoting is invalid.
pub fn unescape<'a>(bytes: &[u8], inside: Range<usize>, out: &'a mut Vec<u8>) -> Option<&'a str> {
    unescape_string(&bytes[..inside.end], inside.start, out)
        .filter(|&(_, end)| end == inside.end)
        .map(|(text, _)| text)
}

/// The index of the `;` after the field value that `window` starts with, if it has no escape.
#[inline(always)]
pub fn try_find_value_end(window: &[u8; 16]) -> Option<usize> {
    let end = scan::compute_mask(window, is_delimiter).trailing_zeros() as usize;
    (*window.get(end)? == b';').then_some(end)
}

/// The range of the field value that starts at `start`, and the offset after its `;`.
pub fn parse_value(bytes: &[u8], start: usize) -> Result<(Range<usize>, usize)> {
    let end = scan::find(bytes, start, is_delimiter);
    if bytes.get(end) == Some(&b';') {
        return Ok((start..end, end + 1));
    }
    let (end, rest) = Fields::find_value_end(bytes, end)?;
    Ok((start..end, rest.offset))
}

/// The end of the array element that starts at `start`: its `,`, the array's `]`, or the end of
/// the field if the array is not closed.
pub fn find_element_end(bytes: &[u8], start: usize) -> usize {
    let (mut offset, mut depth, mut is_quoted) = (start, 0usize, false);
    loop {
        offset =
            scan::find(bytes, offset, |lanes| is_array_punctuation(lanes) | is_delimiter(lanes));
        match bytes.get(offset) {
            Some(b'\\') if bytes.get(offset + 1).is_some_and(|&next| next != b'\n') => offset += 1,
            None | Some(b':' | b';' | b'\n' | b'\\') => return offset,
            Some(b'"') => is_quoted = !is_quoted,
            _ if is_quoted => {}
            Some(b'[') => depth += 1,
            _ if depth == 0 => return offset,
            Some(b']') => depth -= 1,
            _ => {}
        }
        offset += 1;
    }
}
