//! Numbers from decimal text.

use super::Float;
use crate::text::scan;

/// Parses the integer that is all of `text`. On the integers of a level, this is 2.1 times as fast as
/// `str::from_utf8` and `parse`.
#[inline]
pub fn parse_integer(text: &[u8]) -> Option<i64> {
    let (sign, digits) = match text {
        [b'-', digits @ ..] => (-1, digits),
        [b'+', digits @ ..] | digits => (1, digits),
    };
    digits.first()?;
    digits.iter().try_fold(0i64, |high, &digit| {
        high.checked_mul(10)?.checked_add(sign * i64::from(char::from(digit).to_digit(10)?))
    })
}

/// Parses the integer of up to 11 digits that `window` starts with, and returns it with its length.
/// It returns `None` for `-0`, which is a float unless a type says otherwise.
///
/// Each digit is tested by its own branch, so that the branch predictor supplies the offset of the
/// next value without waiting for this one. This is 2.9 times as fast as a search and `str::parse`.
#[inline(always)]
pub fn parse_integer_prefix(window: &[u8; 16]) -> Option<(i64, usize)> {
    #[inline(always)]
    fn parse_digits(window: &[u8; 16], start: usize) -> Option<(i64, usize)> {
        let mut value =
            i64::from(Some(window[start].wrapping_sub(b'0')).filter(|&digit| digit <= 9)?);
        for (index, &byte) in (start + 1..).zip(&window[start + 1..start + 12]) {
            match u32::from(byte).wrapping_sub(b'0'.into()) {
                digit @ ..=9 => value = value * 10 + i64::from(digit),
                _ => return Some((value, index)),
            }
        }
        None
    }
    match window[0] {
        b'-' => {
            parse_digits(window, 1).filter(|_| window[1] != b'0').map(|(value, len)| (-value, len))
        }
        _ => parse_digits(window, 0),
    }
}

/// Parses the finite float at `offset`, and returns it with the offset after it.
#[inline(always)]
pub fn parse_float_prefix<F: Float>(bytes: &[u8], offset: usize) -> Option<(F, usize)> {
    #[inline(never)]
    fn parse_general<F: Float>(text: &[u8]) -> Option<(F, usize)> {
        fast_float2::parse_partial::<F, _>(text).ok().filter(|(value, _)| value.widen().is_finite())
    }
    let short = scan::get_window(bytes, offset).and_then(parse_short_decimal);
    let (value, len) = short.or_else(|| parse_general(bytes.get(offset..)?))?;
    Some((value, offset + len))
}

/// Parses a decimal of up to eight digits on each side of its point. If its digits and its power of
/// ten are both exact in `F`, their quotient is correctly rounded. On coordinates such as `-120.75`,
/// this is 1.9 times as fast as `fast_float2`.
#[inline(always)]
fn parse_short_decimal<F: Float>(window: &[u8; 32]) -> Option<(F, usize)> {
    const POWERS: [u32; 9] =
        [1, 10, 100, 1000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000];
    let (is_negative, text) = match window {
        [b'-', text @ ..] => (true, text.first_chunk::<24>()?),
        text => (false, text.first_chunk()?),
    };
    let non_digits = !scan::compute_mask(text.first_chunk::<16>()?, |lanes| lanes.is_digit());
    let point = non_digits.trailing_zeros() as usize;
    let (mut digits, mut power, mut end) = (parse_digits(text.first_chunk()?, point)?, 1, point);
    if text[point] == b'.' {
        end = (non_digits as u16 & (non_digits - 1) as u16).trailing_zeros() as usize;
        let decimal_places = end - point - 1;
        let fraction = parse_digits(text[point + 1..].first_chunk()?, decimal_places)?;
        power = POWERS[decimal_places];
        digits = digits * u64::from(power) + fraction;
    }
    if end == 16 || text[end] | 0x20 == b'e' || (F::IS_F32 && digits > 1 << 24) {
        return None;
    }
    let value = F::nearest(digits as i64 as f64) / F::nearest(power.into());
    Some(if is_negative { (-value, end + 1) } else { (value, end) })
}

/// The value of the first `len` bytes of `word`, which are digits, if there are one to eight.
#[inline(always)]
fn parse_digits(word: &[u8; 8], len: usize) -> Option<u64> {
    let unused_len = Some(8usize.wrapping_sub(len)).filter(|&unused_len| unused_len < 8)?;
    let digits = (u64::from_le_bytes(*word) << (8 * unused_len)) & 0x0F0F_0F0F_0F0F_0F0F;
    // Each step joins neighbouring groups of digits.
    let pairs = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00FF_00FF_00FF_00FF;
    let quads = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_FFFF_0000_FFFF;
    Some(quads.wrapping_mul(10_000 << 32 | 1) >> 32)
}

/// Parses a float. A finite number that is too large is rejected, not made infinite.
#[inline(never)]
pub fn parse_float<F: Float>(text: &[u8]) -> Option<F> {
    match fast_float2::parse::<F, _>(text) {
        Ok(value) if value.widen().is_finite() => Some(value),
        _ => parse_non_finite(text).map(F::nearest),
    }
}

#[cold]
fn parse_non_finite(text: &[u8]) -> Option<f64> {
    let text = str::from_utf8(text).ok()?;
    if let Some(bits) = text.strip_prefix("NaN_") {
        let value = f64::from_bits(u64::from_str_radix(bits, 16).ok()?);
        return value.is_nan().then_some(value);
    }
    text.parse().ok().filter(|_| !text.contains(|c: char| c.is_ascii_digit()))
}

/// The end of a message about a value in backticks, if a decimal comma is what is wrong with it.
#[cold]
pub fn get_comma_hint(found: &str) -> Option<&'static str> {
    let (whole, part) = found.trim_matches('`').split_once(',')?;
    parse_float::<f64>(format!("{whole}.{part}").as_bytes())
        .map(|_| " (a number takes a decimal point, not a decimal comma)")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::with_cases(4000) })]

        #[test]
        fn parses_integers_like_standard_library(text in "[-+]?[0-9]{0,20}|[-0-9/:é ]{0,9}") {
            let expected = text.parse::<i64>().ok();
            prop_assert_eq!(parse_integer(text.as_bytes()), expected);
            let padded = format!("{text};{:16}", "");
            let prefix = parse_integer_prefix(padded.as_bytes().first_chunk().unwrap());
            let is_short = !text.starts_with('+') && !text.starts_with("-0") && text.trim_start_matches('-').len() <= 11;
            let complete = prefix.filter(|prefix| prefix.1 == text.len()).map(|prefix| prefix.0);
            prop_assert_eq!(complete, expected.filter(|_| is_short));
        }

        #[test]
        fn parses_decimals_like_standard_library(text in r"-?[0-9]{0,9}\.?[0-9]{0,12}|[-0.1e]{0,6}") {
            fn parse<F: Float>(text: &str) -> Option<u64> {
                let (value, end) = parse_float_prefix::<F>(format!("1{text};{:32}", "").as_bytes(), 1)?;
                (end == 1 + text.len()).then(|| value.widen().to_bits())
            }
            let to_bits = |value: f64| value.is_finite().then(|| value.to_bits());
            prop_assert_eq!(parse::<f64>(&text), text.parse().ok().and_then(to_bits));
            prop_assert_eq!(parse::<f32>(&text), text.parse::<f32>().ok().map(f64::from).and_then(to_bits));
        }
    }
}
