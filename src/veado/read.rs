//! The grammar of a properties dictionary: varints and entries, as ranges of the input.

use std::ops::Range;

use crate::text::scan;
use crate::{Error, Result};

pub const CONTAINER_SIGNATURE: &[u8] = b"VEADOTUBE";

pub const TEXT: u8 = 1;
pub const POSITIVE: u8 = 2;
pub const NEGATIVE: u8 = 3;
pub const FLOATS: u8 = 4;

pub struct Entry {
    pub tag: u8,
    pub pop: usize,
    /// The new segments, joined by `/`. An empty range is no segment at all.
    pub push: Range<usize>,
    /// The entry ends with its value.
    pub value: Range<usize>,
}

/// Parses the entry at `offset`, or returns `None` for the terminator. `stack_depth` is the number
/// of segments on the key stack.
#[inline(always)]
pub fn parse_entry(bytes: &[u8], offset: usize, stack_depth: usize) -> Result<Option<Entry>> {
    let tag = match bytes.get(offset) {
        Some(0) => return Ok(None),
        Some(&tag) => tag,
        None => return Err(create_eof_error(bytes)),
    };
    let (pop, next) =
        if stack_depth > 0 { parse_count(bytes, offset + 1)? } else { (0, offset + 1) };
    if pop > stack_depth {
        return Err(create_pop_error(pop, stack_depth, offset));
    }
    let push = parse_length_prefixed(bytes, next)?;
    let value = parse_length_prefixed(bytes, push.end)?;
    Ok(Some(Entry { tag, pop, push, value }))
}

/// Returns the range of the length-prefixed bytes at `offset`.
#[inline(always)]
pub fn parse_length_prefixed(bytes: &[u8], offset: usize) -> Result<Range<usize>> {
    let (len, start) = parse_count(bytes, offset)?;
    if len > bytes.len() - start {
        return Err(create_eof_error(bytes));
    }
    Ok(start..start + len)
}

/// Parses the varint length or count at `offset`, and returns it with the offset after it.
#[inline(always)]
pub fn parse_count(bytes: &[u8], offset: usize) -> Result<(usize, usize)> {
    match bytes.get(offset) {
        Some(&byte @ ..0x80) => Ok((byte.into(), offset + 1)),
        _ => parse_count_slow(bytes, offset),
    }
}

#[inline(never)]
fn parse_count_slow(bytes: &[u8], offset: usize) -> Result<(usize, usize)> {
    let mut rest = bytes.get(offset..).unwrap_or_default().iter().take(MAX_VARINT_LEN + 1);
    let end = match rest.position(|&byte| byte < 0x80) {
        Some(last) => offset + last + 1,
        None if bytes.len() <= offset + MAX_VARINT_LEN => return Err(create_eof_error(bytes)),
        None => offset,
    };
    let count = parse_varint(&bytes[offset..end]).and_then(|count| usize::try_from(count).ok());
    Ok((count.ok_or_else(|| Error::syntax("a varint beyond 64 bits", offset))?, end))
}

/// The length in bytes of a varint of 64 bits.
const MAX_VARINT_LEN: usize = 10;
pub const CONTINUATIONS: u64 = 0x8080_8080_8080_8080;

/// The varint that is all of `bytes`.
#[inline]
pub fn parse_varint(bytes: &[u8]) -> Option<u64> {
    let (&last, front) =
        bytes.split_last().filter(|(last, front)| **last < 0x80 && front.len() < MAX_VARINT_LEN)?;
    front.iter().try_rfold(u64::from(last), |high, &byte| {
        Some(high.checked_mul(0x80)? | u64::from(byte.checked_sub(0x80)?))
    })
}

/// The fast path of `parse_varint`, for up to four bytes after their count. Also returns the
/// length of both.
#[inline(always)]
pub fn parse_short_integer(window: &[u8; 8]) -> Option<(u32, usize)> {
    let word = u64::from_le_bytes(*window);
    let join = |len| {
        (0..len)
            .fold(0, |value, index| value | (u32::from(window[1 + index]) & 0x7F) << (7 * index))
    };
    // Each test covers the count, and the continuation bit of each byte.
    let (value, len) = if word & 0x80FF == 0x01 {
        (join(1), 2)
    } else if word & 0x80_80FF == 0x8002 {
        (join(2), 3)
    } else if word & 0x8080_80FF == 0x80_8003 {
        (join(3), 4)
    } else if word & 0x80_8080_80FF == 0x8080_8004 {
        (join(4), 5)
    } else {
        return None;
    };
    Some((value, len))
}

/// Returns a message if `value` is invalid for the type `tag`. Any value of an unknown type is
/// valid.
#[inline]
pub fn find_validation_error(tag: u8, bytes: &[u8], value: Range<usize>) -> Option<&'static str> {
    match tag {
        TEXT if !is_text(bytes, value.clone()) => Some("a string that is not UTF-8"),
        POSITIVE | NEGATIVE if parse_varint(&bytes[value.clone()]).is_none() => {
            Some("an integer that is not one varint of at most 64 bits")
        }
        FLOATS if !value.len().is_multiple_of(8) => {
            Some("floats whose size is not a multiple of 8")
        }
        _ => None,
    }
}

/// Returns the number of segments that `push` adds to the key stack.
#[inline]
pub fn count_segments(push: &[u8]) -> usize {
    1 + push.iter().filter(|&&byte| byte == b'/').count()
}

/// Like [`count_segments`], with one SIMD comparison for a short `push` inside `bytes`.
#[inline(always)]
pub fn count_segments_in(bytes: &[u8], push: Range<usize>) -> usize {
    match scan::get_range_mask(bytes, push.clone(), |lanes| lanes.is(b'/')) {
        Some(0) => 1,
        Some(slashes) if slashes.is_power_of_two() => 2,
        _ => count_segments(&bytes[push]),
    }
}

/// Short ASCII, which most keys and strings are, is validated 1.8 times as fast as by `simdutf8`.
#[inline(always)]
pub fn decode_text(bytes: &[u8]) -> Option<&str> {
    match (bytes.len() < 32).then(|| ascii::AsciiStr::from_ascii(bytes)) {
        Some(Ok(text)) => Some(text.as_str()),
        _ => simdutf8::basic::from_utf8(bytes).ok(),
    }
}

#[inline(always)]
pub fn is_text(bytes: &[u8], range: Range<usize>) -> bool {
    scan::get_range_mask(bytes, range.clone(), |lanes| !lanes.is_at_most(0x7F)) == Some(0)
        || simdutf8::basic::from_utf8(&bytes[range]).is_ok()
}

/// Iterates over a dictionary's entries with their complete keys.
pub struct Keys {
    /// The next entry or, after the last, the end of the dictionary.
    pub offset: usize,
    /// The current key.
    pub key: Vec<u8>,
    pub stack_depth: usize,
}

impl Keys {
    pub fn new(offset: usize) -> Self {
        Self { offset, key: Vec::new(), stack_depth: 0 }
    }

    pub fn next(&mut self, bytes: &[u8]) -> Result<Option<Entry>> {
        let Some(entry) = parse_entry(bytes, self.offset, self.stack_depth)? else {
            self.offset += 1;
            return Ok(None);
        };
        for _ in 0..entry.pop {
            self.key.truncate(self.key.iter().rposition(|&byte| byte == b'/').unwrap_or(0));
        }
        self.stack_depth -= entry.pop;
        if let push @ [_, ..] = &bytes[entry.push.clone()] {
            self.key.extend((self.stack_depth > 0).then_some(b'/'));
            self.key.extend_from_slice(push);
            self.stack_depth += count_segments(push);
        }
        self.offset = entry.value.end;
        Ok(Some(entry))
    }
}

#[cold]
fn create_eof_error(bytes: &[u8]) -> Error {
    Error::eof("the input ends before its dictionary does", bytes.len())
}

#[cold]
fn create_pop_error(pop: usize, stack_depth: usize, offset: usize) -> Error {
    Error::syntax(
        format_args!("an entry pops {pop} segments from a stack of {stack_depth}"),
        offset,
    )
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::super::write;

    fn compute_reference(bytes: &[u8]) -> Option<u64> {
        let (last, front) = bytes.split_last()?;
        let is_one_varint =
            bytes.len() <= 10 && *last < 0x80 && front.iter().all(|&byte| byte >= 0x80);
        let value =
            bytes.iter().rev().fold(0u128, |value, byte| value << 7 | u128::from(byte & 0x7F));
        u64::try_from(value).ok().filter(|_| is_one_varint)
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::with_cases(4000) })]

        #[test]
        fn parses_varints_like_reference_implementation(
            mut bytes in prop::collection::vec(prop_oneof![9 => 0x80..=0xFFu8, 1 => any::<u8>()], 0..11),
            last in prop_oneof![0..3u8, any::<u8>()],
        ) {
            bytes.push(last);
            prop_assert_eq!(super::parse_varint(&bytes), compute_reference(&bytes));
            let window = [&[bytes.len() as u8], &bytes[..], &[0; 8]].concat();
            let short = super::parse_short_integer(window.first_chunk().unwrap());
            prop_assert_eq!(short.map(|short| u64::from(short.0)), compute_reference(&bytes).filter(|_| bytes.len() <= 4));
        }

        #[test]
        fn writes_varints_in_shortest_form(value: u64, shift in 0..64u32) {
            let mut out = Vec::new();
            write::write_integer(&mut out, value >> shift);
            prop_assert_eq!(usize::from(out[0]), out.len() - 1);
            prop_assert_eq!(compute_reference(&out[1..]), Some(value >> shift));
            prop_assert!(out.len() == 2 || out.last() != Some(&0));
            if let Some((bytes, len)) = write::encode_short_integer(value >> shift) {
                prop_assert_eq!(&bytes[..len], out);
            }
        }
    }
}
