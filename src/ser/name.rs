//! The name of a field, a variant or an entry that no format needs to escape.

use crate::text::output::{ShortText, append_prefix};
use crate::text::scan;

#[derive(Clone, Copy)]
pub struct SimpleName<'a> {
    pub text: &'a str,
    /// The first eight bytes, as a little-endian number.
    pub(super) prefix: u64,
}

impl<'a> SimpleName<'a> {
    /// The compiler evaluates this for a constant. It unrolls a `while` loop, but not an iterator.
    #[inline(always)]
    pub(super) fn from_constant(text: &'a str) -> Option<Self> {
        let (bytes, mut prefix, mut is_simple, mut index) = (text.as_bytes(), 0, true, 0);
        while index < bytes.len() {
            is_simple &= crate::name::is_simple_byte(bytes[index]) | (bytes[index] == b'-');
            if index < 8 {
                prefix |= u64::from(bytes[index]) << (8 * index);
            }
            index += 1;
        }
        (is_simple && has_simple_ends(bytes)).then_some(Self { text, prefix })
    }

    /// The same at run time, for a short key.
    #[inline(always)]
    pub(super) fn from_key(text: &'a str) -> Option<Self> {
        let bytes = Some(text.as_bytes()).filter(|bytes| bytes.len() <= 8)?;
        let padded = scan::load_suffix(bytes, bytes.len());
        let simple = scan::compute_mask(&padded.to_le_bytes(), |lanes| {
            lanes.is_letter() | lanes.is_digit() | lanes.is(b'_') | lanes.is(b'-')
        });
        (simple == (1 << bytes.len()) - 1 && has_simple_ends(bytes))
            .then_some(Self { text, prefix: padded as u64 })
    }

    #[inline(always)]
    pub fn get_short_form(self) -> Option<ShortText> {
        (self.text.len() <= 8).then_some((self.prefix.to_le_bytes(), self.text.len()))
    }

    /// Appends the name. A short one needs no call to `memcpy`.
    #[inline(always)]
    pub fn write(self, out: &mut Vec<u8>) {
        match self.get_short_form() {
            Some((bytes, len)) => append_prefix(out, &bytes, len),
            None => out.extend_from_slice(self.text.as_bytes()),
        }
    }
}

#[inline(always)]
fn has_simple_ends(name: &[u8]) -> bool {
    name.first().is_some_and(u8::is_ascii_alphabetic) && !name.ends_with(b"_END")
}
