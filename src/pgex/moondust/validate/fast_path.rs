//! Validates the commonest fields without splitting the line: short integers, in the schema's order.
//! They are most of every real level, and this saves about 40% of the instructions of `check`.

use crate::pgex::moondust::schema::{Field, Presence, Role, Syntax};
use crate::text::{number, scan};

/// The valid fields at the start of a record.
#[derive(Clone, Copy)]
pub struct ValidPrefix {
    /// The offset after them.
    pub end: usize,
    /// A bit for the schema index of each.
    pub fields: u64,
}

/// Returns `marker` and a `:` as a little-endian word, and the mask of those bytes.
pub const fn pack_marker(marker: &str) -> (u64, u64) {
    let (mut word, mut index) = (b':' as u64, marker.len());
    while index > 0 {
        index -= 1;
        word = word << 8 | marker.as_bytes()[index] as u64;
    }
    // A longer name keeps its first eight bytes and a full mask, so it equals no record's marker.
    (word, !u64::MAX.unbounded_shl((marker.len() as u32).saturating_add(1).saturating_mul(8)))
}

#[inline]
pub fn skip_valid_fields(fields: &[Field], bytes: &[u8], start: usize) -> ValidPrefix {
    let mut prefix = ValidPrefix { end: start, fields: 0 };
    let mut remaining = fields.iter().enumerate();
    while let Some(window) = scan::get_window::<24>(bytes, prefix.end)
        && window[0] > b' '
        && let Some(word) = window.first_chunk().copied().map(u64::from_le_bytes)
        && let Some((index, field)) = remaining.find(|(_, field)| word & field.packed.1 == field.packed.0)
        && let (Syntax::Integer { min, max }, Role::None, Presence::Optional) =
            (field.schema.syntax, field.schema.role, field.presence)
        && let Some(value) = scan::get_window(window, field.marker.len() + 1)
        // Nine digits fit in 32 bits.
        && let Some((integer, len @ ..=9)) = number::parse_integer_prefix(value)
        && value[len] == b';'
        && if value[0] == b'-' { min < 0 } else { integer as u64 <= max }
    {
        prefix.end += field.marker.len() + len + 2;
        prefix.fields |= 1 << index;
    }
    prefix
}
