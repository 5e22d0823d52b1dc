//! Text with backslash escapes, a window of bytes at a time.

use std::ops::Range;

use super::scan::{Class, get_mask, get_window};

/// Tells which backslashes start an escape, one window after another.
#[derive(Default)]
struct Escapes {
    is_first_escaped: u64,
}

impl Escapes {
    const WIDTH: usize = 48;

    /// The bits of the escapes' backslashes, and of the class's bytes that are not escaped.
    #[inline(always)]
    fn next(&mut self, bytes: &[u8], at: usize, class: impl Class) -> (u64, u64) {
        const EVEN: u64 = 0x5555_5555_5555_5555;
        let all = get_mask::<{ Self::WIDTH }>(bytes, at, |lanes| lanes.is(b'\\'));
        let backslashes = all & !self.is_first_escaped;
        // A sum carries through each run that starts at an odd place, and so flips its parity.
        let after = backslashes << 1 | self.is_first_escaped;
        let flips = (backslashes + (backslashes & !EVEN & !after)) << 1;
        let escaped = (EVEN ^ flips) & after;
        self.is_first_escaped = escaped >> Self::WIDTH;
        (backslashes & !escaped, get_mask::<{ Self::WIDTH }>(bytes, at, class) & !escaped)
    }
}

/// The first byte of the class in `range` that no backslash escapes, or else the range's end.
#[inline(always)]
pub fn find_unescaped(bytes: &[u8], range: Range<usize>, class: impl Class) -> usize {
    let (mut from, mut escapes) = (range.start, Escapes::default());
    while from < range.end {
        if let (_, hits @ 1..) = escapes.next(bytes, from, class) {
            return range.end.min(from + hits.trailing_zeros() as usize);
        }
        from += Escapes::WIDTH;
    }
    range.end
}

/// Copies the text from `start` to the first unescaped byte of `stops` into `out`, with each escape
/// replaced by the `meaning` of its letter. Returns the text and the offset of that byte, or `None`
/// if the text is not UTF-8. `stops` must include LF, which the end of the input counts as.
#[inline(always)]
pub fn unescape<'a>(
    bytes: &[u8],
    mut start: usize,
    stops: impl Class,
    meaning: impl Fn(u8) -> u8,
    out: &'a mut Vec<u8>,
) -> Option<(&'a str, usize)> {
    const WIDTH: usize = Escapes::WIDTH;
    let (mut escapes, mut from, mut written) = (Escapes::default(), 0, 0);
    loop {
        let (backslashes, stop_bits) = escapes.next(bytes, start, stops);
        let len = (stop_bits | 1 << WIDTH).trailing_zeros() as usize;
        let mut backslashes = backslashes & !(!0 << len);
        if out.len() < written + 128 {
            out.resize(2 * written + 256, 0);
        }
        // Both buffers have spare bytes, so each piece is copied at a fixed size with no check.
        let (mut padded, block, mut to) = (None, out[written..].first_chunk_mut::<128>()?, 0);
        let source = get_window::<128>(bytes, start).unwrap_or_else(|| {
            let (padded, rest) =
                (padded.insert([b'\n'; 128]), bytes.get(start..).unwrap_or_default());
            padded[..rest.len()].copy_from_slice(rest);
            padded
        });
        loop {
            block[to % 64..][..WIDTH].copy_from_slice(&source[from % 64..][..WIDTH]);
            if backslashes == 0 {
                break;
            }
            let index = backslashes.trailing_zeros() as usize;
            backslashes &= backslashes - 1;
            block[(to + index - from) % 64] = meaning(source[index + 1]);
            (to, from) = (to + index - from + 1, index + 2);
        }
        written += to + len.saturating_sub(from);
        if len < WIDTH {
            return Some((simdutf8::basic::from_utf8(&out[..written]).ok()?, start + len));
        }
        (start, from) = (start + WIDTH, from.saturating_sub(WIDTH));
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::text::scan::Lanes;

    /// The unescaped text before the first unescaped `;`, and its length in the input.
    fn compute_reference(text: &str) -> (String, usize) {
        let (mut chars, mut out) = (text.chars(), String::new());
        loop {
            let len = text.len() - chars.as_str().len();
            match chars.next() {
                None | Some(';') => return (out, len),
                Some('\\') => out.extend(chars.next().map(|c| if c == 'n' { '\n' } else { c })),
                Some(c) => out.push(c),
            }
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::with_cases(4000) })]

        #[test]
        fn unescapes_like_reference_implementation(
            text in r"(\\[\\;nké]|[aé]){0,90}(;[\\;a]{0,150})?",
            before in r"[\\a]{0,2}",
        ) {
            let bytes = format!("{before}{text}").into_bytes();
            let stops = |lanes: Lanes| lanes.is(b';') | lanes.is(b'\n');
            let (expected, len) = compute_reference(&text);
            let end = before.len() + len;
            prop_assert_eq!(find_unescaped(&bytes, before.len()..bytes.len(), stops), end);
            let meaning = |letter| if letter == b'n' { b'\n' } else { letter };
            let mut out = Vec::new();
            prop_assert_eq!(unescape(&bytes, before.len(), stops, meaning, &mut out), Some((&*expected, end)));
        }
    }
}
