//! The alignment of two sequences of interned items.

use std::hash::{BuildHasher, Hasher};
use std::ops::Range;

use foldhash::{HashMap, HashMapExt, quality};
use imara_diff::{Algorithm, InternedInput, Token};

use super::hash::Interner;

/// Myers' algorithm is quadratic on sequences that differ throughout, so it gets at most this many
/// tokens of each at a time.
const WINDOW_LEN: usize = 128;

/// Replaces each item of `versions` by a token that is equal for equal items.
///
/// Items are identified by a 64-bit hash with a random seed, since comparing them is a cache miss.
pub fn intern<'a, I, const N: usize>(versions: [I; N]) -> [Vec<Token>; N]
where
    I: ExactSizeIterator<Item = &'a [u8]>,
{
    let state = quality::RandomState::default();
    let hash_item = |item| {
        let mut hasher = state.build_hasher();
        hasher.write(item);
        hasher.finish()
    };
    intern_hashes(versions.map(|items| items.map(hash_item)))
}

/// Replaces each hash of `versions` by a token. Tokens are numbered in order of first occurrence.
pub fn intern_hashes<I, const N: usize>(versions: [I; N]) -> [Vec<Token>; N]
where
    I: ExactSizeIterator<Item = u64>,
{
    // This suffices without growth even if one version has nothing in common with the others.
    let mut tokens = Interner::with_capacity(2 * versions.iter().map(I::len).max().unwrap_or(0));
    versions.map(|hashes| {
        // With the hashes computed first, the lookups' cache misses overlap.
        let hashes: Vec<_> = hashes.collect();
        hashes.iter().map(|&hash| Token(tokens.intern(hash) as u32)).collect()
    })
}

/// The number of occurrences of each token in a sequence.
pub struct Counts(Vec<u32>);

impl Counts {
    pub fn new(tokens: &[Token]) -> Self {
        let mut counts =
            vec![0; tokens.iter().map(|token| token.0 as usize + 1).max().unwrap_or(0)];
        tokens.iter().for_each(|token| counts[token.0 as usize] += 1);
        Self(counts)
    }

    pub fn get(&self, token: Token) -> u32 {
        self.0.get(token.0 as usize).copied().unwrap_or(0)
    }
}

/// An index in an old sequence and one in a new sequence. 32 bits halve the page faults.
pub type Pair = (u32, u32);

/// Returns a common subsequence, as increasing pairs.
///
/// This is a patience diff: tokens that occur once in each sequence are aligned first, and Myers'
/// algorithm runs only between them. By itself it would not be linear on a permutation.
pub fn align(old: &[Token], new: &[Token]) -> Vec<Pair> {
    let (old_counts, new_counts) = (Counts::new(old), Counts::new(new));
    let mut aligner = Aligner { old, new, old_counts, new_counts, replaced_counts: HashMap::new() };
    let anchors = aligner.find_anchors();
    let mut pairs = Vec::with_capacity(old.len().min(new.len()));
    let mut start = (0, 0);
    for anchor in anchors {
        let end = (anchor.0 as usize, anchor.1 as usize);
        if start.0 < end.0 && start.1 < end.1 {
            aligner.align_gap(start.0..end.0, start.1..end.1, &mut pairs);
        }
        pairs.push(anchor);
        start = (end.0 + 1, end.1 + 1);
    }
    aligner.align_gap(start.0..old.len(), start.1..new.len(), &mut pairs);
    pairs
}

/// Returns the ranges of two sequences of the lengths `lens` that lie between the aligned `pairs`.
pub fn list_hunks(pairs: &[Pair], lens: (usize, usize)) -> Vec<[Range<usize>; 2]> {
    let (mut hunks, mut start) = (Vec::new(), (0, 0));
    for end in pairs.iter().map(|&(old, new)| (old as usize, new as usize)).chain([lens]) {
        if start != end {
            hunks.push([start.0..end.0, start.1..end.1]);
        }
        start = (end.0 + 1, end.1 + 1);
    }
    hunks
}

/// Selects a longest subsequence of `pairs` whose second indices increase.
pub fn select_increasing(pairs: Vec<Pair>) -> Vec<Pair> {
    if pairs.is_sorted_by_key(|pair| pair.1) {
        return pairs;
    }
    // `tails[n]` is the least last index of an increasing subsequence of `n + 1` pairs.
    let mut tails = Vec::new();
    let rank_pair = |&(_, index): &Pair| {
        let rank = tails.partition_point(|&tail| tail < index);
        if rank == tails.len() {
            tails.push(index)
        } else {
            tails[rank] = index
        }
        rank as u32
    };
    let ranks: Vec<_> = pairs.iter().map(rank_pair).collect();
    let mut selected = Vec::with_capacity(tails.len());
    for (pair, rank) in pairs.into_iter().zip(ranks).rev() {
        if rank as usize + 1 + selected.len() == tails.len() {
            selected.push(pair);
        }
    }
    selected.reverse();
    selected
}

struct Aligner<'a> {
    old: &'a [Token],
    new: &'a [Token],
    old_counts: Counts,
    new_counts: Counts,
    /// For each repeated token, the number of its copies that are taken to be replaced.
    replaced_counts: HashMap<Token, u32>,
}

impl Aligner<'_> {
    fn get_counts(&self, token: Token) -> (u32, u32) {
        (self.old_counts.get(token), self.new_counts.get(token))
    }

    fn find_anchors(&self) -> Vec<Pair> {
        let mut new_indices = vec![0u32; self.new_counts.0.len()];
        (0..).zip(self.new).for_each(|(index, token)| new_indices[token.0 as usize] = index);
        let unique = (0..).zip(self.old).filter(|&(_, &token)| self.get_counts(token) == (1, 1));
        let pairs = unique.map(|(index, token)| (index, new_indices[token.0 as usize]));
        select_increasing(pairs.collect())
    }

    fn align_gap(&mut self, mut old: Range<usize>, mut new: Range<usize>, pairs: &mut Vec<Pair>) {
        while !old.is_empty() && !new.is_empty() {
            if self.old[old.start] == self.new[new.start] {
                pairs.push((old.start as u32, new.start as u32));
            } else if !self.try_replace_copy(self.old[old.start], self.new[new.start]) {
                break;
            }
            (old.start, new.start) = (old.start + 1, new.start + 1);
        }
        let is_equal = |&(old, new): &(usize, usize)| self.old[old] == self.new[new];
        let suffix_len = old.clone().rev().zip(new.clone().rev()).take_while(is_equal).count();
        let (old_end, new_end) = (old.end - suffix_len, new.end - suffix_len);
        if old.start < old_end && new.start < new_end {
            self.align_repeated(old.start..old_end, new.start..new_end, pairs);
        }
        pairs.extend((old_end as u32..old.end as u32).zip(new_end as u32..));
    }

    /// Whether `new` is a new token at the index of a copy of `old`, of which fewer remain. In a run of
    /// identical items, only the index identifies the ones that were changed.
    fn try_replace_copy(&mut self, old: Token, new: Token) -> bool {
        let (old_count, new_count) = self.get_counts(old);
        new_count > 0 && self.old_counts.get(new) == 0 && {
            let replaced_count = self.replaced_counts.entry(old).or_default();
            *replaced_count += 1;
            new_count + *replaced_count <= old_count
        }
    }

    /// Aligns the tokens that both sequences have, and that are not unique.
    fn align_repeated(&self, old: Range<usize>, new: Range<usize>, pairs: &mut Vec<Pair>) {
        let is_repeated = |token| matches!(self.get_counts(token), (2.., 1..) | (1.., 2..));
        let old: Vec<_> = old.filter(|&index| is_repeated(self.old[index])).collect();
        let new: Vec<_> = new.filter(|&index| is_repeated(self.new[index])).collect();
        let (mut old, mut new) = (&old[..], &new[..]);
        while !old.is_empty() && !new.is_empty() {
            let [old_window, new_window] =
                [old, new].map(|list| &list[..list.len().min(WINDOW_LEN)]);
            // The tokens are renumbered, since imara-diff allocates in proportion to the greatest one.
            let mut input = InternedInput::default();
            input.update_before(old_window.iter().map(|&index| self.old[index].0));
            input.update_after(new_window.iter().map(|&index| self.new[index].0));
            let diff = imara_diff::Diff::compute(Algorithm::Myers, &input);
            let kept_old = (0..old_window.len()).filter(|&offset| !diff.is_removed(offset as u32));
            let kept_new = (0..new_window.len()).filter(|&offset| !diff.is_added(offset as u32));
            let mut ends = (old_window.len(), new_window.len());
            for (old_offset, new_offset) in kept_old.zip(kept_new) {
                pairs.push((old[old_offset] as u32, new[new_offset] as u32));
                ends = (old_offset + 1, new_offset + 1);
            }
            // The next windows start after the last pair, unless that would advance too little.
            if ends.0.max(ends.1) < WINDOW_LEN / 2 {
                ends = (old_window.len(), new_window.len());
            }
            (old, new) = (&old[ends.0..], &new[ends.1..]);
        }
    }
}
