//! PGE-X's encoding of names and strings.

use super::read::END;
use crate::name;
use crate::text::input::BOM;
use crate::text::output::{append_prefix, try_append};
use crate::text::scan::{self, Lanes};

/// Whether `name` needs no escape, both as a marker and as a section's name.
#[inline(always)]
pub fn is_unescaped_name(name: &[u8]) -> bool {
    !(scan::any(name, |lanes| {
        lanes.is_at_most(b' ') | lanes.is_either(b':', b';') | lanes.is(b'\\')
    }) || name::is_reserved(name)
        || name.ends_with(END.as_bytes())
        || (!name[0].is_ascii_alphabetic()
            && (name.starts_with(b"<<<") || name.starts_with(BOM.as_bytes()))))
}

#[inline(always)]
fn needs_escape(lanes: Lanes) -> Lanes {
    let line_ends = lanes.is(b'\n') | lanes.is(b'\r');
    let pairs = lanes.is_either(b':', b';') | lanes.is_either(b'\\', b']');
    line_ends
        | pairs
        | lanes.is(b'[')
        | lanes.is(b'"')
        | lanes.is(b',')
        | lanes.is(b'%')
        | lanes.is(0)
}

/// The fast path of [`write_string`], for short text that needs no escape.
#[inline(always)]
pub fn try_write_string(out: &mut Vec<u8>, text: &[u8]) -> Option<()> {
    let len = Some(text.len()).filter(|&len| len < 16)?;
    let padded = scan::load_suffix(text, len).to_le_bytes();
    (scan::compute_mask(&padded, needs_escape).trailing_zeros() as usize >= len).then_some(())?;
    try_append(
        out,
        &[b'"'; 17],
        #[inline(always)]
        |block| {
            block[1..].copy_from_slice(&padded);
            block[1 + len] = b'"';
            len + 2
        },
    )
}

/// Writes a quoted string. Returns `false` if `text` has a NUL, which it cannot contain.
pub fn write_string(out: &mut Vec<u8>, text: &[u8]) -> bool {
    out.push(b'"');
    let (chunks, rest) = text.as_chunks();
    let is_written = chunks.iter().all(|chunk| write_escaped(out, u128::from_le_bytes(*chunk), 16))
        && write_escaped(out, scan::load_suffix(text, rest.len()), rest.len());
    out.push(b'"');
    is_written
}

/// Writes the first `len` bytes of `chunk`.
#[inline(always)]
fn write_escaped(out: &mut Vec<u8>, chunk: u128, len: usize) -> bool {
    let mut special = scan::compute_mask(&chunk.to_le_bytes(), needs_escape) & !(!0 << len);
    let (mut rest, mut start) = (chunk, 0);
    while special != 0 {
        let index = special.trailing_zeros() as usize % 16;
        append_prefix(out, &rest.to_le_bytes(), (index - start) % 16);
        rest = chunk >> (8 * index);
        let letter = match rest as u8 {
            0 => return false,
            b'\n' => b'n',
            b'\r' => b'r',
            other => other,
        };
        out.extend_from_slice(&[b'\\', letter]);
        (special, start, rest) = (special & (special - 1), index + 1, rest >> 8);
    }
    append_prefix(out, &rest.to_le_bytes(), len - start);
    true
}
