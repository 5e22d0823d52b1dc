//! Pairs the objects that were moved together, by one offset.
//!
//! When a row of equal tiles moves by one tile, all but one of them land on the old position of
//! another and are paired with it as identical. Such pairs form a chain from a removed record to an
//! added one, and each record of the chain is paired again, with the next one.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use foldhash::HashMap;

use super::{Evidence, Fingerprint, Matcher};

type Offset = [i64; 2];

/// The number of unpaired records that propose offsets.
const MAX_SAMPLE_COUNT: usize = 256;
/// The number of proposed offsets that are tried.
const MAX_OFFSET_COUNT: usize = 3;

impl Matcher<'_> {
    pub(super) fn pair_translated(&mut self) {
        let offsets = self.propose_offsets();
        if offsets.is_empty() {
            return;
        }
        let unchanged = self.index_unchanged();
        for offset in offsets {
            self.pair_by_offset(offset, &unchanged);
            self.drop_paired();
        }
    }

    /// Returns the most frequent offsets between records at corresponding indices.
    fn propose_offsets(&self) -> Vec<Offset> {
        let [old_list, new_list] = self.lists;
        let (old_len, new_len) = (old_list.tokens.len(), new_list.tokens.len());
        let samples =
            self.old.iter().enumerate().step_by(self.old.len().div_ceil(MAX_SAMPLE_COUNT));
        let samples: Vec<_> = samples.filter(|sample| sample.1.1.position.is_some()).collect();
        // For the attributes of each sample, their least position in both lists, which reordering does not change.
        let mut least: HashMap<_, _> = samples
            .iter()
            .map(|sample| (sample.1.1.get_attributes(), [None::<&Fingerprint>; 2]))
            .collect();
        for (side, list) in [&self.old, &self.new].into_iter().enumerate() {
            for (_, record) in list {
                if let Some(least) = least.get_mut(&record.get_attributes()) {
                    let candidates = least[side].into_iter().chain([record]);
                    least[side] = candidates.min_by_key(|record| record.position);
                }
            }
        }
        let mut offsets: Vec<_> =
            least.values().map(|&[old, new]| old?.find_offset(new?)).collect();
        let min_vote_count = (samples.len() / 8).max(2);
        for (rank, (index, record)) in samples {
            let indices = [Some(*index), (index + new_len).checked_sub(old_len)].into_iter();
            let aligned = indices.flatten().filter(|&index| index < new_len);
            offsets.extend(aligned.map(|index| record.find_offset(&(new_list.fingerprint)(index))));
            offsets.push(self.new.get(rank).and_then(|new| record.find_offset(&new.1)));
        }
        let mut votes = BTreeMap::<Offset, usize>::new();
        offsets.into_iter().flatten().for_each(|offset| *votes.entry(offset).or_default() += 1);
        let mut votes: Vec<_> =
            votes.into_iter().filter(|vote| vote.0 != [0, 0] && vote.1 >= min_vote_count).collect();
        votes.sort_by_key(|vote| Reverse(vote.1));
        votes.into_iter().take(MAX_OFFSET_COUNT).map(|vote| vote.0).collect()
    }

    /// Maps the content of each paired new record to its index.
    fn index_unchanged(&self) -> HashMap<u64, usize> {
        let paired = (0..).zip(&self.matching.origins).filter(|record| record.1.is_some());
        let entries: Vec<_> = paired
            .map(|(index, _)| ((self.lists[1].fingerprint)(index).get_content(), index))
            .collect();
        entries.into_iter().collect()
    }

    fn pair_by_offset(&mut self, offset: Offset, unchanged: &HashMap<u64, usize>) {
        let mut is_visited = vec![false; self.matching.origins.len()];
        // Each pair, and whether it is part of a chain of several.
        let (mut pairs, mut chain, mut chain_count) =
            (Vec::with_capacity(self.old.len()), Vec::new(), 0);
        for (start, record) in &self.old {
            let Some(mut position) = record.position else { continue };
            let mut old = *start;
            chain.clear();
            let is_complete = loop {
                position = [0, 1].map(|axis| position[axis].wrapping_add(offset[axis]));
                let content = record.get_content_at(Some(position));
                if let Some(new) = self.by_content.pop(content) {
                    chain.push((old, new));
                    break true;
                }
                let Some(&new) = unchanged.get(&content) else { break false };
                let Some(next) = self.matching.origins[new].map(|index| index as usize) else {
                    break false;
                };
                let is_changed = self.matching.partners[next].is_some_and(|new| new.is_changed());
                if is_changed || std::mem::replace(&mut is_visited[new], true) {
                    break false;
                }
                chain.push((std::mem::replace(&mut old, next), new));
            };
            // A row that only lost one end and grew at the other has its new record appended.
            let get_shift = |&(old, new): &(usize, usize)| new.wrapping_sub(old);
            if is_complete && chain.first().map(get_shift) == chain.last().map(get_shift) {
                pairs.extend(
                    chain.iter().map(|&(old, new)| (old as u32, new as u32, chain.len() > 1)),
                );
                chain_count += 1;
            }
        }
        if pairs.len() < 2 {
            return;
        }
        let is_majority = chain_count > 1 && 2 * pairs.len() > self.matching.partners.len();
        for (old, new, is_chained) in pairs {
            let evidence = match (is_majority, is_chained) {
                (true, _) => Evidence::Certain,
                (false, false) => Evidence::CertainInOrder,
                (false, true) => Evidence::Uncertain,
            };
            self.matching.insert_moved((old as usize, new as usize), offset, evidence);
        }
    }
}
