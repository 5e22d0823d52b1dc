//! Lookup of records by a key. The entries are small, since cache misses dominate on long lists.

use super::{Candidate, Fingerprint};
use crate::diff::hash::{Interner, hash_words};

const NONE: u32 = u32::MAX;

/// One queue of indices for each key, with no allocation for each queue.
pub struct Queues {
    keys: Interner,
    /// For each key, the position in `links` of its first index.
    heads: Vec<u32>,
    /// Each index, with the position in this vector of the next one in its queue.
    links: Vec<(u32, u32)>,
}

impl Queues {
    pub fn new(entries: impl Iterator<Item = (u64, usize)>) -> Self {
        // With the hashes computed first, the lookups' cache misses overlap.
        let entries = Vec::from_iter(entries.map(|(key, index)| (hash_words([key]), index)));
        let mut keys = Interner::with_capacity(entries.len());
        let intern_key = |(hash, index)| (index as u32, keys.intern(hash) as u32);
        let mut links: Vec<_> = entries.into_iter().map(intern_key).collect();
        let mut heads = vec![NONE; links.len()];
        // This replaces the ID of each key by the link.
        for (position, (_, next)) in links.iter_mut().enumerate().rev() {
            *next = std::mem::replace(&mut heads[*next as usize], position as u32);
        }
        Self { keys, heads, links }
    }

    pub fn contains(&mut self, key: u64) -> bool {
        self.keys.find(hash_words([key])).is_some_and(|id| self.heads[id] != NONE)
    }

    pub fn pop(&mut self, key: u64) -> Option<usize> {
        let head = &mut self.heads[self.keys.find(hash_words([key]))?];
        let index;
        (index, *head) = *self.links.get(*head as usize)?;
        Some(index as usize)
    }
}

/// Returns, in the order of `old`, the records that share a hash which no other record has.
pub fn find_unique_pairs<'a, I: IntoIterator<Item = u64>>(
    old: &'a [Candidate],
    new: &'a [Candidate],
    list_hashes: impl Fn(&'a Fingerprint) -> I,
) -> Vec<[&'a Candidate; 2]> {
    const REPEATED: u32 = NONE - 1;
    let list_entries = |records: &'a [Candidate]| {
        let hashes = (0..).zip(records).map(|(offset, record)| (offset, list_hashes(&record.1)));
        hashes.flat_map(|(offset, hashes)| hashes.into_iter().map(move |hash| (hash, offset)))
    };
    let mut hashes = Interner::with_capacity(old.len());
    // For each hash, the offset of its record in `old` and in `new`.
    let mut pairs = Vec::<[u32; 2]>::new();
    list_entries(old).for_each(|(hash, offset)| match pairs.get_mut(hashes.intern(hash)) {
        Some([entry, _]) => *entry = REPEATED,
        None => pairs.push([offset, NONE]),
    });
    if !pairs.is_empty() {
        list_entries(new).for_each(|(hash, offset)| {
            if let Some([_, entry]) = hashes.find(hash).map(|id| &mut pairs[id]) {
                *entry = if *entry == NONE { offset } else { REPEATED };
            }
        });
    }
    pairs.retain(|pair| pair[0].max(pair[1]) < REPEATED);
    pairs.sort_unstable();
    pairs.dedup();
    pairs.into_iter().map(|pair| [&old[pair[0] as usize], &new[pair[1] as usize]]).collect()
}
