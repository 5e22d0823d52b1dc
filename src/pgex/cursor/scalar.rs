//! The slow paths of scalars: spaces, a missing `;`, escapes, and sections of plain text.

use std::ops::Range;

use super::{Kind, PgexCursor};
use crate::Result;
use crate::de::Cursor;
use crate::pgex::read;
use crate::text::input::{Input, Text, trim};

impl<'de> PgexCursor<'de> {
    /// The string that the field value `source` represents.
    pub fn decode_string(source: &'de str) -> Option<String> {
        let mut cursor =
            Self { input: Input::new(source.into()), kind: Kind::Field, ..Self::default() };
        let is_one_value = !source.is_empty() && cursor.find_extent().ok()?.end == source.len();
        cursor.read_string().filter(|_| is_one_value).map(|text| text.to_owned())
    }

    /// The inline value's range, with any spaces, and the offset at which it is consumed.
    pub(super) fn parse_inline(&self) -> Result<(Range<usize>, usize)> {
        if self.kind == Kind::Field {
            return read::parse_value(self.input.bytes(), self.offset);
        }
        let end = read::find_element_end(self.input.bytes(), self.offset);
        Ok((self.offset..end, end))
    }

    /// The same without spaces, if the value is inline and well-formed.
    pub(super) fn find_token(&self) -> Option<(Range<usize>, usize)> {
        let (range, next) = self.is_inline().then(|| self.parse_inline().ok())??;
        Some((trim(self.input.bytes(), range), next))
    }

    /// Consumes the inline value if `parse` accepts its text.
    #[inline(never)]
    pub(super) fn read_token<T>(&mut self, parse: fn(&[u8]) -> Option<T>) -> Option<T> {
        let (token, next) = self.find_token()?;
        let value = parse(&self.input.bytes()[token])?;
        self.offset = next;
        Some(value)
    }

    #[inline(never)]
    pub(super) fn is_null_slow(&self) -> bool {
        let bytes = self.input.bytes();
        self.kind == Kind::Null
            || (matches!(bytes.get(self.offset), Some(b'n' | ..=b' '))
                && self.find_token().is_some_and(|(token, _)| bytes[token] == *b"null"))
    }

    #[inline(never)]
    pub(super) fn read_string_slow(&mut self) -> Option<Text<'de, '_>> {
        if self.is_section() {
            return self.read_plain_text();
        }
        let bytes = self.input.bytes();
        let token = match bytes.get(self.offset) {
            Some(b'"') if self.is_inline() => self.offset..self.offset,
            _ => self.find_token()?.0,
        };
        if bytes.get(token.start) != Some(&b'"') {
            self.scratch = self.read_token(|token| {
                String::from_utf8(crate::text::hex::parse(token.strip_prefix(b"H")?)?).ok()
            })?;
            return Some(Text::Transient(&self.scratch));
        }
        let (text, quote) = read::unescape_string(bytes, token.start + 1, &mut self.unescaped)
            .filter(|&(_, end)| bytes.get(end) == Some(&b'"'))?;
        self.offset = match (self.kind, bytes.get(quote + 1)) {
            (Kind::Field, Some(b';')) => quote + 2,
            (Kind::Field, _) => {
                let (rest, next) = read::parse_value(bytes, quote + 1).ok()?;
                trim(bytes, rest).is_empty().then_some(next)?
            }
            _ => Some(read::find_element_end(bytes, quote + 1))
                .filter(|&end| trim(bytes, quote + 1..end).is_empty())?,
        };
        let is_unchanged = text.len() == quote - token.start - 1;
        Some(if is_unchanged {
            self.input.borrow_text(token.start + 1..quote)
        } else {
            Text::Transient(text)
        })
    }

    fn read_plain_text(&mut self) -> Option<Text<'de, '_>> {
        let body = self.find_section().ok()?.body;
        let text = &self.input[body.clone()];
        if !(text.trim_ascii().is_empty() || read::is_plain_text(&self.input, body.clone())) {
            return None;
        } else if !text.contains('\r') {
            let len = text.strip_suffix('\n').unwrap_or(text).len();
            return Some(self.input.borrow_text(body.start..body.start + len));
        }
        self.scratch = text.lines().collect::<Vec<_>>().join("\n");
        Some(Text::Transient(&self.scratch))
    }
}
