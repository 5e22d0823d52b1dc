//! The exact value syntax that both Moondust parsers accept.

use std::ops::Range;

use super::super::float::Precision;
use super::super::schema::{Element, Syntax};
use crate::pgex::read::{self, Elements};
use crate::text::number;

/// Returns `true` if both parsers read `raw` as the same value of `syntax`. Of a
/// [`Syntax::Nested`], only the array of strings is checked.
pub fn is_valid_value(syntax: Syntax, raw: &[u8]) -> bool {
    match syntax {
        Syntax::Bool => matches!(raw, [b'0' | b'1']),
        Syntax::Integer { min, max } => parse_integer(raw, min, max).is_some(),
        Syntax::Float(precision) => is_valid_float(precision, raw),
        Syntax::String => is_valid_string(raw),
        Syntax::Bits => raw.iter().all(|digit| matches!(digit, b'0' | b'1')),
        // The classic parser rejects an empty path.
        Syntax::ScrollPath => split_array(raw).is_some_and(|elements| {
            elements.len() % 4 == 0
                && !elements.is_empty()
                && elements.into_iter().all(|element| is_valid_long(&raw[element]))
        }),
        Syntax::Strings(content) => split_array(raw).is_some_and(|elements| {
            elements.into_iter().all(|element| is_valid_element(content, &raw[element]))
        }),
        Syntax::Nested(_) => is_valid_value(Syntax::Strings(Element::Text), raw),
        Syntax::Record(_) | Syntax::Section(_) | Syntax::File(_) => false,
    }
}

/// Returns the ranges of an array's elements, if it has no white space inside its brackets.
pub fn split_array(raw: &[u8]) -> Option<Vec<Range<usize>>> {
    let mut elements = Elements::new(raw, 0..raw.len())?;
    let ranges: Vec<_> = std::iter::from_fn(|| elements.next(raw)).collect();
    let content =
        ranges.first().zip(ranges.last()).map_or(0, |(first, last)| last.end - first.start);
    (content + 2 == raw.len()).then_some(ranges)
}

/// Parses decimal digits, after a minus sign only if `min` is negative.
pub fn parse_integer(raw: &[u8], min: i64, max: u64) -> Option<i128> {
    let digits = raw.strip_prefix(b"-").filter(|_| min < 0).unwrap_or(raw);
    let parse_large = || str::from_utf8(raw).ok()?.parse().ok();
    let integer = is_digits(digits)
        .then(|| number::parse_integer(raw).map(i128::from).or_else(parse_large))??;
    (min.into()..=max.into()).contains(&integer).then_some(integer)
}

fn is_digits(text: &[u8]) -> bool {
    text.iter().all(u8::is_ascii_digit)
}

fn is_valid_long(raw: &[u8]) -> bool {
    parse_integer(raw, i64::MIN, i64::MAX as u64).is_some()
}

fn split_once(text: &[u8], separator: u8) -> (&[u8], Option<&[u8]>) {
    memchr::memchr(separator, text)
        .map_or((text, None), |index| (&text[..index], Some(&text[index + 1..])))
}

fn is_valid_float(precision: Precision, raw: &[u8]) -> bool {
    // MDX multiplies by a power of ten, which must itself be finite and have enough precision.
    const EXPONENTS: std::ops::RangeInclusive<i32> = -314..=308;
    const MAX_INTEGER_DIGITS: usize = 308;
    let (mantissa, exponent) = split_once(raw.strip_prefix(b"-").unwrap_or(raw), b'e');
    let (integer, fraction) = split_once(mantissa, b'.');
    let is_zero = mantissa.iter().all(|digit| matches!(digit, b'0' | b'.'));
    let is_valid_exponent = |exponent: &[u8]| {
        let digit_count = exponent.iter().filter(|byte| byte.is_ascii_digit()).count();
        let exponent = str::from_utf8(exponent).ok().and_then(|text| text.parse::<i32>().ok());
        digit_count <= 4 && exponent.is_some_and(|n| EXPONENTS.contains(&n) || (is_zero && n < 0))
    };
    is_digits(integer)
        && integer.iter().skip_while(|&&digit| digit == b'0').count() <= MAX_INTEGER_DIGITS
        && fraction.is_none_or(is_digits)
        && exponent.is_none_or(is_valid_exponent)
        && (precision != Precision::Integral || is_valid_long(raw))
        && number::parse_float::<f64>(raw)
            .is_some_and(|value| precision.accepts(value) && (value == 0.0) == is_zero)
}

fn is_valid_string(raw: &[u8]) -> bool {
    let [b'"', inside @ .., b'"'] = raw else { return false };
    read::is_verbatim(inside) || unquote(raw, &mut Vec::new()).is_some()
}

/// Returns the text of a quoted string, using `buffer` if it has escapes.
pub fn unquote<'a>(raw: &'a [u8], buffer: &'a mut Vec<u8>) -> Option<&'a str> {
    match raw {
        [b'"', inside @ .., b'"'] if read::is_verbatim(inside) => str::from_utf8(inside).ok(),
        [b'"', .., b'"'] => read::unescape(raw, 1..raw.len() - 1, buffer),
        _ => None,
    }
}

fn is_valid_element(content: Element, raw: &[u8]) -> bool {
    let mut buffer = Vec::new();
    unquote(raw, &mut buffer).is_some_and(|text| match content {
        Element::Text => true,
        Element::Integers(count) => {
            text.split(',').count() == count
                && text.split(',').all(|integer| is_valid_long(integer.as_bytes()))
        }
        Element::Setting => text.split_once('=').is_some_and(|(key, value)| {
            parse_integer(key.as_bytes(), 0, i32::MAX as u64).is_some()
                && is_valid_long(value.as_bytes())
        }),
        Element::Entry => text.contains('='),
    })
}

/// Returns the offsets of the CRs in `line` that are inside a string. Moondust discards every CR,
/// which changes the text unless the CR precedes an escaped LF as part of a line end.
pub fn find_significant_crs(line: &[u8]) -> impl Iterator<Item = usize> {
    let (mut is_quoted, mut is_escaped) = (false, false);
    (0..line.len()).filter(move |&offset| {
        let byte = line[offset];
        if byte != b'\r' {
            is_quoted ^= byte == b'"' && !is_escaped;
            is_quoted &= byte != b';' || is_escaped;
            is_escaped = byte == b'\\' && !is_escaped;
        }
        byte == b'\r' && is_quoted && !is_escaped && !line[offset + 1..].starts_with(br"\n")
    })
}
