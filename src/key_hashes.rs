//! Detects duplicate keys without storing them.

use std::hash::BuildHasher;

/// A number below 64 that depends on the length, the first byte and the last byte of `key`.
#[inline(always)]
pub fn compute_fingerprint(key: &[u8]) -> usize {
    let [first, last] = [key.first(), key.last()].map(|byte| usize::from(*byte.unwrap_or(&0)));
    (first + 2 * last + 9 * key.len()) % 64
}

/// The hashes of the keys of all open maps, with those of the innermost last.
#[derive(Default)]
pub struct KeyHashes(Vec<u64>);

impl KeyHashes {
    #[inline]
    pub fn push(&mut self, key: &[u8]) {
        self.0.push(foldhash::fast::FixedState::default().hash_one(key));
    }

    /// The same for a key that fits in `word`. Equal keys must be pushed by the same method.
    #[inline]
    pub fn push_word(&mut self, word: u64) {
        self.0.push(word.wrapping_mul(0x9E37_79B9_7F4A_7C15).swap_bytes());
    }

    #[inline]
    pub fn pop(&mut self, count: usize) {
        self.0.truncate(self.0.len() - count);
    }

    /// Whether two of the last `count` hashes are equal. It may reorder them.
    #[inline]
    pub fn has_duplicates(&mut self, count: usize) -> bool {
        #[inline(never)]
        fn sort_and_compare(hashes: &mut [u64]) -> bool {
            hashes.sort_unstable();
            hashes.windows(2).any(|pair| pair[0] == pair[1])
        }
        let start = self.0.len() - count;
        // Hashes that select different bits of a word are different.
        let (hashes, mut bits, mut may_repeat) = (&mut self.0[start..], 0u64, false);
        for hash in &*hashes {
            may_repeat |= bits >> (hash % 64) & 1 == 1;
            bits |= 1 << (hash % 64);
        }
        may_repeat && sort_and_compare(hashes)
    }
}
