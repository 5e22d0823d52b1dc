//! JSON, the text of a `Value` that belongs to no format.
//!
//! serde_json writes it. It cannot parse it for us: it rounds long floats inexactly and converts
//! integers beyond 64 bits to floats, unless features are enabled that change its behaviour for the
//! whole program. The parser here accepts the same grammar, and uses serde_json's messages.

use std::fmt;

use serde::Serialize;

use super::{Map, Number, Value};
use crate::settings::Settings;
use crate::text::input::locate_error;
use crate::text::number::BigInteger;
use crate::text::{hex, scan};
use crate::{Error, Result};

pub fn write(value: &impl Serialize, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let write = if f.alternate() { serde_json::to_string_pretty } else { serde_json::to_string };
    f.write_str(&write(value).map_err(|_| fmt::Error)?)
}

pub fn parse(json: &str) -> Result<Value> {
    let mut parser = Parser { json, offset: 0, scratch: String::new() };
    match parser.parse_value(Settings::default().max_depth) {
        Ok(value) if parser.peek_token().is_none() => Ok(value),
        Ok(_) => Err(locate_error(Error::syntax("trailing characters", parser.offset), json)),
        Err(error) => Err(locate_error(error, json)),
    }
}

struct Parser<'a> {
    json: &'a str,
    offset: usize,
    /// The buffer for a string that has escape sequences.
    scratch: String,
}

impl Parser<'_> {
    #[inline]
    fn peek_byte(&self) -> Option<u8> {
        self.json.as_bytes().get(self.offset).copied()
    }

    /// Skips white space, and returns the first byte of the next token.
    #[inline]
    fn peek_token(&mut self) -> Option<u8> {
        while matches!(self.peek_byte(), Some(b' ' | b'\t' | b'\n' | b'\r')) {
            self.offset += 1;
        }
        self.peek_byte()
    }

    /// Consumes the next byte if it is one of `expected`.
    #[inline]
    fn consume_byte(&mut self, expected: &[u8]) -> bool {
        let is_match = self.peek_byte().is_some_and(|byte| expected.contains(&byte));
        self.offset += usize::from(is_match);
        is_match
    }

    /// Returns an error with `message` at the current byte, or an EOF error inside `construct`.
    #[cold]
    fn create_error(&self, message: &str, construct: &str) -> Error {
        if self.offset < self.json.len() {
            return Error::syntax(message, self.offset);
        }
        Error::eof(format_args!("EOF while parsing {construct}"), self.json.len())
    }

    #[inline(always)]
    fn parse_value(&mut self, remaining_depth: usize) -> Result<Value> {
        match self.peek_token() {
            Some(b'"') => self.parse_string().map(Value::String),
            Some(b'-' | b'0'..=b'9') => self.parse_number().map(Value::Number),
            Some(b'[' | b'{') if remaining_depth == 0 => {
                Err(Settings::default().create_depth_error().with_offset(self.offset))
            }
            Some(b'[') => self.parse_array(remaining_depth - 1).map(Value::Array),
            Some(b'{') => self.parse_object(remaining_depth - 1).map(Value::Object),
            Some(b't') => self.parse_keyword(b"true").map(|()| Value::Bool(true)),
            Some(b'f') => self.parse_keyword(b"false").map(|()| Value::Bool(false)),
            Some(b'n') => self.parse_keyword(b"null").map(|()| Value::Null),
            _ => Err(self.create_error("expected value", "a value")),
        }
    }

    #[inline]
    fn parse_keyword(&mut self, keyword: &[u8]) -> Result<()> {
        if keyword.iter().all(|&byte| self.consume_byte(&[byte])) {
            return Ok(());
        }
        Err(self.create_error("expected ident", "a value"))
    }

    fn parse_array(&mut self, remaining_depth: usize) -> Result<Vec<Value>> {
        let mut elements = Vec::new();
        while self.has_next_item(b']', elements.is_empty())? {
            elements.push(self.parse_value(remaining_depth)?);
        }
        Ok(elements)
    }

    fn parse_object(&mut self, remaining_depth: usize) -> Result<Map> {
        let mut map = Map::new();
        while self.has_next_item(b'}', map.is_empty())? {
            if self.peek_byte() != Some(b'"') {
                return Err(self.create_error("key must be a string", "a value"));
            }
            let key = self.parse_string()?;
            if self.peek_token() != Some(b':') {
                return Err(self.create_error("expected `:`", "an object"));
            }
            self.offset += 1;
            if map.is_empty() {
                map = Map::with_capacity(Map::RECORD_CAPACITY);
            }
            map.insert(key, self.parse_value(remaining_depth)?);
        }
        Ok(map)
    }

    /// Moves to the next element or entry, or else past the `closer` of the array or object.
    /// If `is_first`, the parser is at the opening bracket.
    #[inline(always)]
    fn has_next_item(&mut self, closer: u8, is_first: bool) -> Result<bool> {
        let (message, construct) = match closer {
            b']' => ("expected `,` or `]`", "a list"),
            _ => ("expected `,` or `}`", "an object"),
        };
        self.offset += usize::from(is_first);
        match self.peek_token() {
            Some(byte) if byte == closer => {
                self.offset += 1;
                Ok(false)
            }
            Some(_) if is_first => Ok(true),
            Some(b',') => {
                self.offset += 1;
                if self.peek_token() == Some(closer) {
                    return Err(Error::syntax("trailing comma", self.offset));
                }
                Ok(true)
            }
            _ => Err(self.create_error(message, construct)),
        }
    }

    #[inline(always)]
    fn parse_number(&mut self) -> Result<Number> {
        let start = self.offset;
        let is_negative = self.consume_byte(b"-");
        let digits = &self.json.as_bytes()[self.offset..];
        let (mut magnitude, mut digit_count) = (0u64, 0);
        while let Some(digit @ b'0'..=b'9') = digits.get(digit_count) {
            magnitude = magnitude.wrapping_mul(10).wrapping_add(u64::from(digit - b'0'));
            digit_count += 1;
        }
        if digit_count == 0 || (digit_count > 1 && digits[0] == b'0') {
            self.offset += digit_count.min(1);
            return Err(self.create_error("invalid number", "a value"));
        }
        self.offset += digit_count;
        match self.peek_byte() {
            Some(b'.' | b'e' | b'E') => self.parse_float(start).map(Number::from_any_f64),
            _ if digit_count > u64::MAX.ilog10() as usize => self.parse_big_integer(start),
            _ if !is_negative => Ok(magnitude.into()),
            _ if magnitude == 0 => Ok(Number::from_any_f64(-0.0)),
            _ => Ok((-i128::from(magnitude)).into()),
        }
    }

    /// Parses the digits from `start` to the current offset, as a float if they exceed 128 bits.
    #[cold]
    fn parse_big_integer(&mut self, start: usize) -> Result<Number> {
        match BigInteger::parse(&self.json.as_bytes()[start..self.offset]) {
            Some(BigInteger::Positive(integer)) => Ok(integer.into()),
            Some(BigInteger::Negative(integer)) => Ok(integer.into()),
            None => self.parse_float(start).map(Number::from_any_f64),
        }
    }

    /// Parses the float at `start`. The parser is after its integer part.
    fn parse_float(&mut self, start: usize) -> Result<f64> {
        let bytes = self.json.as_bytes();
        // Unlike fast_float2, JSON requires a digit after the decimal point.
        if self.consume_byte(b".") && !self.peek_byte().is_some_and(|byte| byte.is_ascii_digit()) {
            return Err(self.create_error("invalid number", "a value"));
        }
        let (float, len) = fast_float2::parse_partial::<f64, _>(&bytes[start..])
            .ok()
            .filter(|(float, _)| float.is_finite())
            .ok_or_else(|| Error::syntax("number out of range", start))?;
        self.offset = start + len;
        // fast_float2 stops before an exponent that has no digits.
        if self.consume_byte(b"eE") {
            self.consume_byte(b"+-");
            return Err(self.create_error("invalid number", "a value"));
        }
        Ok(float)
    }

    /// Parses the string whose opening quote is the current byte.
    #[inline(always)]
    fn parse_string(&mut self) -> Result<String> {
        self.offset += 1;
        let json = self.json;
        let prefix = &json[self.offset..self.skip_unescaped()];
        if self.consume_byte(b"\"") { Ok(prefix.into()) } else { self.parse_escaped(prefix) }
    }

    /// Moves to the next quote, backslash or control character, and returns its offset.
    #[inline(always)]
    fn skip_unescaped(&mut self) -> usize {
        self.offset = scan::find(self.json.as_bytes(), self.offset, |lanes| {
            lanes.is(b'"') | lanes.is(b'\\') | lanes.is_at_most(0x1F)
        });
        self.offset
    }

    /// Parses the remainder of a string that starts with `prefix`.
    fn parse_escaped(&mut self, prefix: &str) -> Result<String> {
        let json = self.json;
        prefix.clone_into(&mut self.scratch);
        while self.consume_byte(b"\\") {
            let character = self.parse_escape()?;
            self.scratch.push(character);
            let unescaped = &json[self.offset..self.skip_unescaped()];
            self.scratch.push_str(unescaped);
        }
        if self.consume_byte(b"\"") {
            return Ok(self.scratch.clone());
        }
        let message = r"control character (\u0000-\u001F) found while parsing a string";
        Err(self.create_error(message, "a string"))
    }

    /// Parses the escape sequence after a backslash.
    fn parse_escape(&mut self) -> Result<char> {
        let character = match self.peek_byte() {
            Some(byte @ (b'"' | b'\\' | b'/')) => char::from(byte),
            Some(b'b') => '\x08',
            Some(b'f') => '\x0C',
            Some(b'n') => '\n',
            Some(b'r') => '\r',
            Some(b't') => '\t',
            Some(b'u') => return self.parse_unicode_escape(),
            _ => return Err(self.create_error("invalid escape", "a string")),
        };
        self.offset += 1;
        Ok(character)
    }

    /// Parses `uXXXX`, or the surrogate pair `uXXXX\uXXXX`.
    fn parse_unicode_escape(&mut self) -> Result<char> {
        const LONE_SURROGATE: &str = "lone surrogate in hex escape";
        let start = self.offset - 1;
        let first = self.parse_code_unit()?;
        if let Some(character) = char::from_u32(first.into()) {
            return Ok(character);
        }
        if !self.consume_byte(b"\\") || self.peek_byte() != Some(b'u') {
            return Err(self.create_error(LONE_SURROGATE, "a string"));
        }
        let pair = char::decode_utf16([first, self.parse_code_unit()?]).next();
        pair.and_then(|pair| pair.ok()).ok_or_else(|| Error::syntax(LONE_SURROGATE, start))
    }

    /// Parses `u` and four hexadecimal digits.
    fn parse_code_unit(&mut self) -> Result<u16> {
        self.offset += 1;
        (0..4).try_fold(0, |unit, _| {
            let digit = self.peek_byte().and_then(hex::parse_digit);
            let digit = digit.ok_or_else(|| self.create_error("invalid escape", "a string"))?;
            self.offset += 1;
            Ok(unit << 4 | u16::from(digit))
        })
    }
}
