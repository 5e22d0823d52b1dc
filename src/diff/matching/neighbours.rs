//! Pairs the records that lie between the same two paired records in both lists.

use std::ops::Range;

use super::{Candidate, Evidence, Fingerprint, Matcher};
use crate::diff::sequence::list_hunks;

/// A record is compared with the records at most this far from its own index in the gap.
const WINDOW: usize = 3;

impl Matcher<'_> {
    /// Pairs the records of each gap that have at most `max_differences` differences.
    pub(super) fn pair_neighbours(&mut self, max_differences: usize) {
        let lens = (self.matching.partners.len(), self.matching.origins.len());
        for [old_range, new_range] in list_hunks(&self.matching.list_ordered_pairs(), lens) {
            let (old, new) =
                (select_range(&self.old, &old_range), select_range(&self.new, &new_range));
            // Among many reordered records, being in one gap is a coincidence.
            let reordered_count = old_range.len() - old.len() + new_range.len() - new.len();
            if old.is_empty() || new.is_empty() || reordered_count > WINDOW {
                continue;
            }
            for (old_offset, new_offset, evidence) in find_pairs(old, new) {
                let (old, new) = (&old[old_offset], &new[new_offset]);
                if old.1.count_differences(&new.1) <= max_differences {
                    self.matching.insert_changed([old, new], evidence);
                }
            }
        }
    }
}

fn select_range<'a>(records: &'a [Candidate], range: &Range<usize>) -> &'a [Candidate] {
    let [start, end] =
        [range.start, range.end].map(|index| records.partition_point(|record| record.0 < index));
    &records[start..end]
}

/// How well two records match. The lesser one is the better.
#[derive(Clone, Copy, Eq, Ord, PartialEq, PartialOrd)]
struct Cost {
    differences: usize,
    /// `false` if the gaps have equal lengths, and the records have the same offset in them.
    is_off_diagonal: bool,
    distance: u64,
}

/// The best match of one record so far, and the best of its other candidates.
#[derive(Clone, Copy, Default)]
struct Ranking {
    best: Option<(Cost, usize)>,
    second: Option<Cost>,
}

impl Ranking {
    fn insert(&mut self, cost: Cost, offset: usize) {
        let other = match self.best {
            Some((best, _)) if best <= cost => Some(cost),
            _ => self.best.replace((cost, offset)).map(|best| best.0),
        };
        self.second = other.into_iter().chain(self.second).min();
    }

    /// Whether every other candidate has more differences, or is both out of order and farther away.
    fn is_decisive(&self) -> bool {
        self.best.zip(self.second).is_none_or(|((best, _), second)| {
            best.differences < second.differences
                || !best.is_off_diagonal && best.distance < second.distance
        })
    }
}

/// Returns the offsets in `old` and in `new` of the records that are each other's best match.
fn find_pairs(old: &[Candidate], new: &[Candidate]) -> Vec<(usize, usize, Evidence)> {
    let mut old_rankings = vec![Ranking::default(); old.len()];
    let mut new_rankings = vec![Ranking::default(); new.len()];
    for (old_offset, (_, old_record)) in old.iter().enumerate() {
        for new_offset in get_window(old_offset, new.len()) {
            let new_record = &new[new_offset].1;
            let is_diagonal = old.len() == new.len() && old_offset == new_offset;
            if is_related(old_record, new_record, is_diagonal) {
                let cost = Cost {
                    differences: old_record.count_differences(new_record),
                    is_off_diagonal: !is_diagonal,
                    distance: old_record.measure_distance(new_record),
                };
                old_rankings[old_offset].insert(cost, new_offset);
                new_rankings[new_offset].insert(cost, old_offset);
            }
        }
    }
    // Outside the window, a gap of another length may contain a better match.
    let is_exhaustive = old.len() == new.len() || old.len().max(new.len()) <= WINDOW + 1;
    let pairs = old_rankings.iter().enumerate().filter_map(|(old_offset, ranking)| {
        let (cost, new_offset) = ranking.best?;
        let (reverse, old, new) =
            (&new_rankings[new_offset], &old[old_offset].1, &new[new_offset].1);
        let is_certain = (is_exhaustive
            || cost.differences == 1 && old_offset.max(new_offset) == 0)
            && ranking.is_decisive()
            && reverse.is_decisive()
            && (old.position.is_some() || old.is_similar(new));
        let evidence = if is_certain { Evidence::Certain } else { Evidence::Uncertain };
        (reverse.best?.1 == old_offset).then_some((old_offset, new_offset, evidence))
    });
    pairs.collect()
}

fn get_window(center: usize, len: usize) -> Range<usize> {
    center.saturating_sub(WINDOW)..len.min(center + WINDOW + 1)
}

/// Whether `new` can be an edited version of `old`, as opposed to another record.
fn is_related(old: &Fingerprint, new: &Fingerprint, is_diagonal: bool) -> bool {
    if old.position.is_some() {
        old.class == new.class || old.position == new.position
    } else if old.key.is_some() {
        old.class == new.class && old.get_field_sum() == new.get_field_sum()
    } else {
        old.class == new.class && (is_diagonal || old.is_similar(new))
    }
}
