//! The tokens of a value, and the type inference that the reader and the writer share.

use std::ops::Range;

use super::read::find_closing_quote;
use crate::de::ValueKind;
use crate::text::input::{find_line_end, is_space, trim};
use crate::text::number::{self, BigInteger};
use crate::text::scan;

/// The first token in `range`. Spaces, commas and parentheses separate tokens, and quotes join them.
#[inline(always)]
pub fn find_token(bytes: &[u8], range: Range<usize>, has_comments: bool) -> Option<Range<usize>> {
    // Most tokens are short, and have one space on each side.
    let start = range.start + usize::from(bytes.get(range.start) == Some(&b' '));
    let len =
        (scan::get_mask::<32>(bytes, start, may_end_token) | 1 << 32).trailing_zeros() as usize;
    match bytes.get(start + len) {
        Some(b' ' | b'\n') if len > 0 && start + len <= range.end && bytes[start] != b'.' => {
            Some(start..start + len)
        }
        _ => find_token_slow(bytes, range, has_comments),
    }
}

#[inline(always)]
pub fn may_end_token(lanes: scan::Lanes) -> scan::Lanes {
    lanes.is_at_most(b')') | lanes.is(b',')
}

#[inline(never)]
fn find_token_slow(
    bytes: &[u8],
    Range { mut start, end }: Range<usize>,
    has_comments: bool,
) -> Option<Range<usize>> {
    let is_separator = |byte| is_space(byte) || matches!(byte, b',' | b'(' | b')');
    loop {
        match *bytes[..end].get(start)? {
            b'#' if has_comments => start = find_line_end(bytes, start),
            b'.' if has_comments && is_empty_line(bytes, start) => start += 1,
            b'"' => {
                let token = find_closing_quote(bytes, start..end).map(|quote| start..quote + 1);
                return token
                    .or_else(|| Some(trim(bytes, start..end.min(find_line_end(bytes, start)))));
            }
            byte if is_separator(byte) => start += 1,
            _ => break,
        }
    }
    let mut offset = start;
    loop {
        offset = scan::find(bytes, offset + 1, may_end_token).min(end);
        if offset == end || is_separator(bytes[offset]) || (has_comments && bytes[offset] == b'#') {
            return Some(start..offset);
        }
    }
}

/// Whether the `.` at `dot` is all that its line of a block has.
#[cold]
fn is_empty_line(bytes: &[u8], dot: usize) -> bool {
    let is_text = |&&byte: &&u8| byte == b'\n' || !is_space(byte);
    bytes[..dot].iter().rfind(is_text) == Some(&b'\n')
        && matches!(bytes[dot + 1..].iter().find(is_text), None | Some(b'\n' | b'#'))
}

pub fn iter_tokens(
    bytes: &[u8],
    mut range: Range<usize>,
    has_comments: bool,
) -> impl Iterator<Item = Range<usize>> {
    std::iter::from_fn(move || {
        find_token(bytes, range.clone(), has_comments).inspect(|token| range.start = token.end)
    })
}

/// Parses any bool literal that Laxkit reads.
#[inline]
pub fn parse_bool(token: &[u8]) -> Option<bool> {
    let is_any =
        |literals: [&str; 2]| literals.iter().any(|one| token.eq_ignore_ascii_case(one.as_bytes()));
    match token {
        b"true" => Some(true),
        b"false" => Some(false),
        _ if is_any(["true", "yes"]) => Some(true),
        _ if is_any(["false", "no"]) => Some(false),
        _ => number::parse_integer(token).map(|n| n != 0),
    }
}

/// The bool or number that a token is the canonical form of. `007`, `+1` and `1.50` are text,
/// because they would not round-trip as numbers.
#[inline(always)]
pub fn infer_scalar(bytes: &[u8], token: Range<usize>) -> Option<ValueKind> {
    match &bytes[token.clone()] {
        b"true" | b"false" => Some(ValueKind::Bool),
        [b'0'..=b'9' | b'-', ..] | b"inf" | [b'N', b'a', b'N', ..] => infer_number(bytes, token),
        _ => None,
    }
}

fn infer_number(bytes: &[u8], token: Range<usize>) -> Option<ValueKind> {
    let text = &bytes[token.clone()];
    let digits = |text: &[u8]| text.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let unsigned = match text {
        b"-0" | b"inf" | b"-inf" | b"NaN" | [b'N', b'a', b'N', b'_', ..] => {
            return number::parse_float::<f64>(text).map(|_| ValueKind::Number);
        }
        [b'-', unsigned @ ..] | unsigned => unsigned,
    };
    let (integer_part, mut rest) = unsigned.split_at(digits(unsigned));
    if !matches!(integer_part, [_] | [b'1'..=b'9', ..]) {
        return None;
    } else if rest.is_empty() {
        return BigInteger::parse(text).map(|_| ValueKind::Number);
    }
    if let [b'.', after @ ..] = rest {
        let fraction;
        (fraction, rest) = after.split_at(digits(after));
        if !matches!(fraction, [_] | [.., b'1'..=b'9']) {
            return None;
        }
    }
    matches!(rest, [] | [b'e', b'+' | b'-', ..])
        .then(|| number::parse_float::<f64>(text).map(|_| ValueKind::Number))?
}

/// Whether Laxkit reads `name(…)` as a color, as it does `rgbaf(1, 0, 0, 1)`.
#[inline]
pub fn is_color_function(name: &[u8]) -> bool {
    let ([b'r', b'g', b'b', rest @ ..]
    | [b'h', b's', b'l', rest @ ..]
    | [b'g', b'r', b'a', b'y', rest @ ..]
    | [b'c', b'm', b'y', b'k', rest @ ..]) = name
    else {
        return false;
    };
    matches!(rest.strip_prefix(b"a").unwrap_or(rest), b"" | b"f" | b"8" | b"16")
}

/// Whether text can be one token of a list without quotes.
#[inline]
pub fn is_bare_token(token: &[u8]) -> bool {
    let is_special = |lanes: scan::Lanes| {
        lanes.is_at_most(b'#')
            | lanes.is_either(b'(', b')')
            | lanes.is(b',')
            | lanes.is(b'\\')
            | lanes.is(b'<')
    };
    !matches!(token, [] | [b'.']) && !scan::any(token, is_special)
}

/// Whether a bare value is inferred to be a list: bare tokens, most of them numbers or bools.
#[inline]
pub fn is_list(bytes: &[u8], value: Range<usize>) -> bool {
    /// More tokens of text than this make prose, and end the search early.
    const MAX_TEXT_TOKENS: usize = 4;
    if !scan::any(&bytes[value.clone()], |lanes| lanes.is(b' ')) {
        return false;
    }
    let (mut scalars, mut texts, mut start) = (0, 0, value.start);
    while start <= value.end {
        let end = (start..value.end).find(|&offset| bytes[offset] == b' ').unwrap_or(value.end);
        if infer_scalar(bytes, start..end).is_some() {
            scalars += 1;
        } else if texts < MAX_TEXT_TOKENS {
            texts += 1;
        } else {
            return false;
        }
        start = end + 1;
    }
    scalars > texts && (texts == 0 || bytes[value].split(|&byte| byte == b' ').all(is_bare_token))
}
