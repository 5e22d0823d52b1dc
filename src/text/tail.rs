//! A padded copy of the end of the input, so that the fast paths also read its last values.

use super::scan;

/// The widest window that a fast path loads.
const WIDTH: usize = 64;

/// It starts neither a name nor a value that a fast path accepts, and does not end one.
const PADDING: u8 = b'~';

pub struct Tail {
    /// The input ends at `bytes[WIDTH]`.
    bytes: [u8; 2 * WIDTH],
}

impl Default for Tail {
    #[inline(always)]
    fn default() -> Self {
        Self { bytes: [PADDING; 2 * WIDTH] }
    }
}

impl Tail {
    #[inline(always)]
    pub fn load(&mut self, input: &[u8]) {
        match input.last_chunk::<WIDTH>() {
            Some(last) => self.bytes[..WIDTH].copy_from_slice(last),
            None => self.bytes[WIDTH - input.len()..WIDTH].copy_from_slice(input),
        }
    }

    /// The `N` bytes of the loaded `input` at `offset`.
    #[inline(always)]
    pub fn get_window<'a, const N: usize>(
        &'a self,
        input: &'a [u8],
        offset: usize,
    ) -> Option<&'a [u8; N]> {
        let index = || (offset + WIDTH).wrapping_sub(input.len());
        scan::get_window(input, offset).or_else(|| self.bytes.get(index()..)?.first_chunk())
    }
}
