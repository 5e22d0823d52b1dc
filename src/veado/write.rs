//! The encoding of a properties dictionary: varints, and entries with the shortest pop.

use super::read::{CONTINUATIONS, count_segments};
use crate::text::output::ShortText;

#[inline(always)]
pub fn write_count(out: &mut Vec<u8>, count: usize) {
    if count < 0x80 { out.push(count as u8) } else { write_varint(out, count as u64) }
}

#[inline(never)]
fn write_varint(out: &mut Vec<u8>, mut value: u64) {
    while value >= 0x80 {
        out.push(value as u8 | 0x80);
        value >>= 7;
    }
    out.push(value as u8);
}

/// Writes the length of `bytes`, then `bytes`.
#[inline]
pub fn write_length_prefixed(out: &mut Vec<u8>, bytes: &[u8]) {
    write_count(out, bytes.len());
    out.extend_from_slice(bytes);
}

/// Writes the magnitude `value` as a length-prefixed varint.
pub fn write_integer(out: &mut Vec<u8>, value: u64) {
    out.push((value | 1).ilog2() as u8 / 7 + 1);
    write_varint(out, value);
}

/// The bytes of [`write_integer`], for a varint of up to 4 bytes.
#[inline(always)]
pub fn encode_short_integer(value: u64) -> Option<ShortText> {
    #[inline(always)]
    fn encode<const LEN: usize>(value: u64) -> ShortText {
        let varint =
            (0..LEN).fold(0, |varint, index| varint | (value << index) & 0x7F << (8 * index));
        let continuations = CONTINUATIONS >> 8 >> (64 - 8 * LEN);
        (((varint | continuations) << 8 | LEN as u64).to_le_bytes(), 1 + LEN)
    }
    Some(match value {
        ..0x80 => encode::<1>(value),
        0x80..0x4000 => encode::<2>(value),
        0x4000..0x20_0000 => encode::<3>(value),
        0x20_0000..0x1000_0000 => encode::<4>(value),
        _ => return None,
    })
}

/// Writes entries from their complete keys.
#[derive(Default)]
pub struct Dictionary {
    out: Vec<u8>,
    key: Vec<u8>,
    stack_depth: usize,
}

impl Dictionary {
    pub fn push(&mut self, key: &[u8], tag: u8, value: &[u8]) {
        // What is pushed must not be empty, so the last segment stays, and its `/` if it is empty.
        let sharable = key.len().saturating_sub(1);
        let (mut kept, mut from) = (0, 0);
        for offset in memchr::memchr_iter(b'/', &key[..sharable]) {
            let continues = self.key.get(offset).is_none_or(|&byte| byte == b'/');
            if kept == self.stack_depth
                || !continues
                || self.key.get(from..offset) != Some(&key[from..offset])
            {
                break;
            }
            (kept, from) = (kept + 1, offset + 1);
        }
        self.out.push(tag);
        if self.stack_depth > 0 {
            write_count(&mut self.out, self.stack_depth - kept);
        }
        write_length_prefixed(&mut self.out, &key[from..]);
        write_length_prefixed(&mut self.out, value);
        self.stack_depth = if key.is_empty() { 0 } else { kept + count_segments(&key[from..]) };
        key.clone_into(&mut self.key);
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.out.push(0);
        self.out
    }
}
