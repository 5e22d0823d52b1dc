//! Operations on an output buffer.

use std::ops::Range;

/// Up to eight bytes with padding, and their count.
pub type ShortText = ([u8; 8], usize);

/// Appends `bytes[..len]`. A copy of a fixed size needs no call to `memcpy`.
#[inline(always)]
pub fn append_prefix<const N: usize>(out: &mut Vec<u8>, bytes: &[u8; N], len: usize) {
    let end = out.len() + len;
    out.extend_from_slice(bytes);
    out.truncate(end);
}

/// Appends `template` and lets `fill` edit it, which returns the length to keep. So several pieces
/// take one capacity check. Returns `None` if `out` would have to grow.
#[inline(always)]
pub fn try_append<const N: usize>(
    out: &mut Vec<u8>,
    template: &[u8; N],
    fill: impl FnOnce(&mut [u8; N]) -> usize,
) -> Option<()> {
    let start = out.len();
    (out.capacity() - start >= N).then(|| out.extend_from_slice(template))?;
    let len = fill(out.get_mut(start..)?.first_chunk_mut()?);
    out.truncate(start + len);
    Some(())
}

/// Copies `bytes` to `offset`, and returns the offset after the first `len` of them.
#[inline(always)]
pub fn copy_prefix(block: &mut [u8], offset: usize, (bytes, len): ShortText) -> usize {
    block[offset..offset + bytes.len()].copy_from_slice(&bytes);
    offset + len
}

/// Inserts `bytes` at `offset`.
#[inline(always)]
pub fn insert(out: &mut Vec<u8>, offset: usize, bytes: &[u8]) {
    let old_len = out.len();
    out.extend_from_slice(bytes);
    out.copy_within(offset..old_len, offset + bytes.len());
    out[offset..][..bytes.len()].copy_from_slice(bytes);
}

/// Replaces `range` by `bytes`.
pub fn replace(out: &mut Vec<u8>, range: Range<usize>, bytes: &[u8]) {
    let (old_len, new_len) = (out.len(), out.len() - range.len() + bytes.len());
    out.resize(old_len.max(new_len), 0);
    out.copy_within(range.end..old_len, range.start + bytes.len());
    out[range.start..][..bytes.len()].copy_from_slice(bytes);
    out.truncate(new_len);
}
