//! Numbers as decimal text.

use super::Float;
use crate::text::output::{ShortText, append_prefix};

#[inline(always)]
pub fn write_unsigned(out: &mut Vec<u8>, value: u64) {
    match i64::try_from(value) {
        Ok(value) => write_signed(out, value),
        Err(_) => write_with_itoa(out, value),
    }
}

/// The slow path is a tail call, so this needs no stack frame.
#[inline(never)]
pub fn write_signed(out: &mut Vec<u8>, value: i64) {
    match encode_short_integer(value) {
        Some((bytes, len)) if out.capacity() - out.len() >= bytes.len() => {
            append_prefix(out, &bytes, len)
        }
        _ => write_with_itoa(out, value),
    }
}

#[inline(never)]
fn write_with_itoa(out: &mut Vec<u8>, value: impl itoa::Integer) {
    out.extend_from_slice(itoa::Buffer::new().format(value).as_bytes());
}

/// For each number below 1000: its digits padded to three, and its unpadded digits with their count
/// in the high byte.
static DIGITS: [[u32; 2]; 1000] = {
    let (mut table, mut n) = ([[0; 2]; 1000], 0);
    while n < 1000 {
        let padded = (n / 100) | (n / 10 % 10) << 8 | (n % 10) << 16 | 0x30_30_30;
        let len = 1 + (n >= 10) as u32 + (n >= 100) as u32;
        table[n as usize] = [padded, padded >> (24 - 8 * len) | len << 24];
        n += 1;
    }
    table
};

/// The padded text of an integer of up to six digits, and its length. On the integers of a level,
/// this is 2.1 times as fast as `itoa` and a copy.
#[inline(always)]
pub fn encode_short_integer(value: i64) -> Option<ShortText> {
    let (digits, len) = match value.unsigned_abs() {
        magnitude @ ..1000 => {
            let [_, unpadded] = DIGITS[magnitude as usize];
            (u64::from(unpadded), unpadded >> 24)
        }
        magnitude @ ..1_000_000 => {
            let [_, high] = DIGITS[(magnitude as u32 / 1000) as usize];
            let [low, _] = DIGITS[(magnitude as u32 % 1000) as usize];
            (u64::from(high & 0xFF_FFFF) | u64::from(low) << (8 * (high >> 24)), (high >> 24) + 3)
        }
        _ => return None,
    };
    let (text, len) =
        if value < 0 { (digits << 8 | u64::from(b'-'), len + 1) } else { (digits, len) };
    Some((text.to_le_bytes(), len as usize % 8))
}

/// Writes the shortest text that reads back as the same bits. An integral value keeps its `.0`
/// unless `native`.
#[inline(never)]
pub fn write_float<F: Float>(out: &mut Vec<u8>, value: F, native: bool) {
    // Below this limit, every integral `f32` has all of its digits in its shortest text. Writing it
    // as an integer is 3.5 times as fast as `zmij`.
    const EXACT: u32 = 1 << 23;
    let wide = value.widen();
    if let integer @ ..EXACT = wide as u32
        && f64::from(integer).to_bits() == wide.to_bits()
    {
        write_unsigned(out, integer.into());
        return append_prefix(out, b".0", if native { 0 } else { 2 });
    } else if !wide.is_finite() {
        return write_non_finite(out, wide);
    }
    let mut buffer = zmij::Buffer::new();
    let text = buffer.format_finite(value).as_bytes();
    out.extend_from_slice(match text {
        [integer @ .., b'.', b'0'] if native => integer,
        _ => text,
    });
}

#[cold]
fn write_non_finite(out: &mut Vec<u8>, value: f64) {
    let is_usual = !value.is_nan() || value.to_bits() == f64::NAN.to_bits();
    let text = if is_usual { value.to_string() } else { format!("NaN_{:x}", value.to_bits()) };
    out.extend_from_slice(text.as_bytes());
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::text::number::parse_float;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::with_cases(4000) })]

        #[test]
        fn writes_integers_like_standard_library(value: i64, shift in 0..64u32) {
            let mut out = Vec::with_capacity(8);
            write_signed(&mut out, value >> shift);
            prop_assert_eq!(out, (value >> shift).to_string().into_bytes());
        }

        #[test]
        fn writes_integral_floats_in_shortest_form(value: u32, shift in 0..32u32) {
            let (mut out, value) = (Vec::new(), (value >> shift) as f32);
            write_float(&mut out, value, false);
            prop_assert_eq!(out, zmij::Buffer::new().format(value).as_bytes().to_vec());
        }

        #[test]
        fn round_trips_float_bits(bits: u64, exponent in prop_oneof![Just(0), Just(0x7FFu64 << 52)]) {
            let mut out = Vec::new();
            write_float(&mut out, f64::from_bits(bits | exponent), false);
            prop_assert_eq!(parse_float(&out).map(f64::to_bits), Some(bits | exponent));
        }
    }
}
