//! Matches the records of a changed list to the old ones.
//!
//! Two edits are unambiguous: unchanged records reordered and either added to or removed from, and
//! records changed in place with no evidence that any moved. Any other edit is ambiguous, which is
//! harmless only if the records concerned have the same unknown data.

use std::collections::VecDeque;

use foldhash::{HashMap, HashSet};

use super::digest::{hash_fields, hash_unknown};
use super::similarity::{FieldIndex, are_numbers_swapped, count_shared};
use super::tree::Tree;
use crate::{Error, Result};

/// For each new record, the index of the old one that it continues.
pub type Pairs = Vec<Option<usize>>;

fn hash_records<T: Tree>(records: &[&T], is_normalized: bool) -> Vec<Vec<u64>> {
    // A clone, so that each record's children are freed at once.
    records.iter().map(|&record| hash_fields(&record.clone(), is_normalized)).collect()
}

/// Pairs the records, or returns an error if unknown data could move to another record.
pub fn pair_records<T: Tree>(doc: &[&T], old: &[&T], new: &[&T]) -> Result<Pairs> {
    let [before, after] = [old, new].map(|records| hash_records(records, false));
    let hash_unknown = |index: usize| hash_unknown(&doc[index..=index], &old[index..=index]);
    let mut pairs = pair_unchanged(&before, &after);
    let unpaired = list_unpaired(&pairs, old.len());

    if old.len() - unpaired.len() == old.len().min(new.len()) {
        // Of records that deserialize equal, any could be the one that was removed.
        let kept: HashSet<_> = after.iter().collect();
        let duplicates = unpaired.iter().filter(|&&index| kept.contains(&before[index]));
        let duplicates: HashMap<_, _> =
            duplicates.map(|&index| (&before[index], hash_unknown(index))).collect();
        let differs =
            |index| duplicates.get(&before[index]).is_some_and(|hash| *hash != hash_unknown(index));
        return if (0..old.len()).any(differs) { Err(create_ambiguity_error()) } else { Ok(pairs) };
    }

    if old.len() == new.len() {
        let changed: Vec<_> =
            (0..old.len()).filter(|&index| before[index] != after[index]).collect();
        if are_fields_moved(&before, &after, &changed)
            || are_numbers_swapped([old, new], [&before, &after], &changed)
        {
            find_common_hash(changed.iter().map(|&index| hash_unknown(index)))?;
        }
        return Ok((0..old.len()).map(Some).collect());
    }

    let has_unknown = find_common_hash((0..old.len()).map(hash_unknown))? != 0;
    let unpaired = pair_similar(&before, &after, &mut pairs, unpaired);
    // Only the records that continue an old one get its unknown data, so those must be known.
    let is_ambiguous =
        old.len() == 1 || unpaired.iter().any(|&index| pairs.get(index) != Some(&None));
    if has_unknown && new.len() > old.len() && is_ambiguous {
        return Err(create_ambiguity_error());
    }
    let remaining = pair_by_position(&mut pairs, unpaired);
    // All old records have the same unknown data, so any remaining one will do.
    pairs
        .iter_mut()
        .filter(|pair| pair.is_none())
        .zip(remaining)
        .for_each(|(pair, old)| *pair = Some(old));
    Ok(pairs)
}

/// Pairs each record with the most plausible old one. It is for lists that have no unknown data
/// besides their formatting and comments.
pub fn pair_closest<T: Tree>(old: &[&T], new: &[&T]) -> Pairs {
    let [before, after] = [old, new].map(|records| hash_records(records, true));
    let mut pairs = pair_unchanged(&before, &after);
    let unpaired = list_unpaired(&pairs, old.len());
    let unpaired = pair_similar(&before, &after, &mut pairs, unpaired);
    pair_by_position(&mut pairs, unpaired);
    pairs
}

fn list_unpaired(pairs: &Pairs, old_len: usize) -> Vec<usize> {
    let mut is_paired = vec![false; old_len];
    pairs.iter().flatten().for_each(|&index| is_paired[index] = true);
    (0..old_len).filter(|&index| !is_paired[index]).collect()
}

/// Pairs equal records: those at either end by position, and the others in their order.
fn pair_unchanged(before: &[Vec<u64>], after: &[Vec<u64>]) -> Pairs {
    let is_same = |(one, other): &(&Vec<u64>, &Vec<u64>)| one == other;
    let prefix_len = before.iter().zip(after).take_while(is_same).count();
    let suffix = before[prefix_len..].iter().rev().zip(after[prefix_len..].iter().rev());
    let suffix_len = suffix.take_while(is_same).count();

    let mut candidates = HashMap::<_, VecDeque<_>>::default();
    for (index, record) in (prefix_len..).zip(&before[prefix_len..before.len() - suffix_len]) {
        candidates.entry(record).or_default().push_back(index);
    }
    let middle = after[prefix_len..after.len() - suffix_len].iter();
    let middle = middle.map(|record| candidates.get_mut(record)?.pop_front());
    let suffix = (before.len() - suffix_len..before.len()).map(Some);
    (0..prefix_len).map(Some).chain(middle).chain(suffix).collect()
}

/// Pairs each `unpaired` old record with the new one that shares the most fields with it, if there
/// is exactly one. Returns the old records that are still unpaired.
fn pair_similar(
    before: &[Vec<u64>],
    after: &[Vec<u64>],
    pairs: &mut Pairs,
    unpaired: Vec<usize>,
) -> Vec<usize> {
    let added: Vec<_> = (0..after.len()).filter(|&index| pairs[index].is_none()).collect();
    let index = FieldIndex::new(after, &added);
    let find_best = |&old: &usize| {
        let score = |new: usize| (count_shared(&before[old], &after[new]), new);
        let mut scores: Vec<_> =
            index.find_candidates(&before[old], before[old].len()).map(score).collect();
        scores.sort_unstable();
        scores.dedup();
        let (shared, new) = scores.pop()?;
        // Every record has a hash for its own value, even if it has none.
        let is_unique = shared > 1 && scores.last().is_none_or(|second| second.0 < shared);
        is_unique.then_some((std::cmp::Reverse(shared), old.abs_diff(new), old, new))
    };
    let mut matches: Vec<_> = unpaired.iter().filter_map(find_best).collect();
    matches.sort_unstable();
    for (.., old, new) in matches {
        pairs[new].get_or_insert(old);
    }
    list_unpaired(pairs, before.len())
}

/// Pairs the `unpaired` old records with the new ones that follow the same neighbour, or else
/// with those at the same index. Returns the old records that are still unpaired.
fn pair_by_position(pairs: &mut Pairs, unpaired: Vec<usize>) -> Vec<usize> {
    let mut remaining: HashSet<_> = unpaired.iter().copied().collect();
    for index in 0..pairs.len() {
        if pairs[index].is_none() {
            let successor =
                index.checked_sub(1).map_or(Some(0), |previous| Some(pairs[previous]? + 1));
            pairs[index] =
                [successor, Some(index)].into_iter().flatten().find(|old| remaining.remove(old));
        }
    }
    unpaired.into_iter().filter(|old| remaining.contains(old)).collect()
}

/// Returns `true` if a changed record now equals the old value of another, or shares more fields
/// with that than with its own.
fn are_fields_moved(before: &[Vec<u64>], after: &[Vec<u64>], changed: &[usize]) -> bool {
    let replaced: HashSet<_> = changed.iter().map(|&index| &before[index]).collect();
    if changed.iter().any(|&index| replaced.contains(&after[index])) {
        return true;
    }
    let index = FieldIndex::new(before, changed);
    changed.iter().any(|&own| {
        let fields = &after[own];
        let mut new_fields =
            fields.iter().filter(|field| before[own].binary_search(field).is_err());
        if !new_fields.any(|field| index.contains(field)) {
            return false;
        }
        // A record that shares more fields lacks fewer, so it has one of any that many.
        let shared = count_shared(fields, &before[own]);
        let mut others = index.find_candidates(fields, fields.len() - shared);
        others.any(|other| count_shared(fields, &before[other]) > shared)
    })
}

/// Returns the hash that all `hashes` equal.
fn find_common_hash(mut hashes: impl Iterator<Item = u64>) -> Result<u64> {
    let first = hashes.next().unwrap_or(0);
    if hashes.all(|other| other == first) { Ok(first) } else { Err(create_ambiguity_error()) }
}

fn create_ambiguity_error() -> Error {
    Error::data(
        "cannot match the new records of this list to the existing ones, whose unknown fields or \
         comments differ; call `update` on each record by itself",
    )
}
