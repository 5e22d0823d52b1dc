//! Hashes of records, and their numbering.

use std::hash::{BuildHasher, Hash, Hasher};

use foldhash::quality::FixedState;
use hashbrown::HashTable;

/// The seed is fixed, so that a merge has the same result on every run.
pub fn compute_hash(value: impl Hash) -> u64 {
    FixedState::default().hash_one(value)
}

/// Hashes a few integers. Unlike [`compute_hash`], it compiles to a few multiplications.
#[inline(always)]
pub fn hash_words<const N: usize>(words: [u64; N]) -> u64 {
    let mut hasher = FixedState::default().build_hasher();
    words.into_iter().for_each(|word| hasher.write_u64(word));
    hasher.finish()
}

/// Numbers distinct hashes in order of first occurrence.
///
/// Its table has 5 bytes for each slot, where a `HashMap<u64, u32>` has 17. Page faults and cache
/// misses dominate on long lists.
pub struct Interner {
    ids: HashTable<u32>,
    hashes: Vec<u64>,
    /// The ID after the last one returned. It is tried first, so a repeated run needs no lookup.
    next_id: usize,
}

impl Interner {
    pub fn with_capacity(capacity: usize) -> Self {
        let (ids, hashes) = (HashTable::with_capacity(capacity), Vec::with_capacity(capacity));
        Self { ids, hashes, next_id: 0 }
    }

    /// Returns the ID of `hash`, if it has one.
    #[inline]
    pub fn find(&mut self, hash: u64) -> Option<usize> {
        if self.hashes.get(self.next_id) != Some(&hash) {
            self.next_id = *self.ids.find(hash, |&id| self.hashes[id as usize] == hash)? as usize;
        }
        self.next_id += 1;
        Some(self.next_id - 1)
    }

    /// Returns the ID of `hash`. For a new hash, that is the number of earlier distinct ones.
    #[inline]
    pub fn intern(&mut self, hash: u64) -> usize {
        self.find(hash).unwrap_or_else(|| {
            let id = self.hashes.len();
            self.hashes.push(hash);
            self.ids.insert_unique(hash, id as u32, |&id| self.hashes[id as usize]);
            id
        })
    }
}
