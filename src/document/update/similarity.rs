//! Measures of how similar two records are, which scale to long lists.

use foldhash::HashMap;

use super::tree::{MergeRules, Tree, get_name};

/// Returns how many of the sorted field hashes of `one` are also in `other`.
pub fn count_shared(one: &[u64], other: &[u64]) -> usize {
    one.iter().filter(|field| other.binary_search(field).is_ok()).count()
}

/// The records that have each field hash.
pub struct FieldIndex(HashMap<u64, Vec<usize>>);

impl FieldIndex {
    /// How many records are kept for each field, which keeps a search linear.
    const MAX_RECORDS: usize = 64;

    /// Indexes the `records` at `indices`.
    pub fn new(records: &[Vec<u64>], indices: &[usize]) -> Self {
        let mut index = HashMap::<_, Vec<_>>::default();
        for &record in indices {
            for &field in &records[record] {
                let owners = index.entry(field).or_default();
                owners.extend((owners.len() < Self::MAX_RECORDS).then_some(record));
            }
        }
        Self(index)
    }

    pub fn contains(&self, field: &u64) -> bool {
        self.0.contains_key(field)
    }

    /// Returns the records that have one of the `field_count` rarest of `fields`.
    pub fn find_candidates(
        &self,
        fields: &[u64],
        field_count: usize,
    ) -> impl Iterator<Item = usize> {
        let mut owners: Vec<_> =
            fields.iter().map(|field| self.0.get(field).map_or(&[][..], Vec::as_slice)).collect();
        owners.sort_unstable_by_key(|owners| owners.len());
        owners.into_iter().take(field_count).flatten().copied()
    }
}

/// Returns `true` if the numbers of a `changed` record are far closer to another's old ones than to
/// its own, and exchanging the two would halve the total change. Adding one offset to all records
/// never has that effect. `records` and `hashes` are the old and the new list.
pub fn are_numbers_swapped<T: Tree>(
    records: [&[&T]; 2],
    hashes: [&[Vec<u64>]; 2],
    changed: &[usize],
) -> bool {
    /// How many neighbours on each side are compared, in the order of the numbers.
    const RADIUS: usize = 4;

    let [old, new] = records.map(|records| {
        Vec::from_iter(changed.iter().map(|&index| {
            let mut numbers = Vec::new();
            collect_numbers(&records[index].clone(), &mut numbers);
            numbers
        }))
    });
    let measure = |new: &[f64], old: &[f64]| match new.len() == old.len() {
        true => new.iter().zip(old).map(|(new, old)| (new - old).abs()).sum(),
        false => f64::NAN,
    };
    let compare = |one: &[f64], other: &[f64]| {
        let mut orders = one.iter().zip(other).map(|(one, other)| one.total_cmp(other));
        orders.find(|order| order.is_ne()).unwrap_or(one.len().cmp(&other.len()))
    };
    let mut sorted = Vec::from_iter(0..changed.len());
    sorted.sort_unstable_by(|&one, &other| compare(&old[one], &old[other]));

    (0..changed.len()).any(|own| {
        let count_shared =
            |other: usize| count_shared(&hashes[1][changed[own]], &hashes[0][changed[other]]);
        let middle = sorted.partition_point(|&other| compare(&old[other], &new[own]).is_lt());
        sorted.iter().skip(middle.saturating_sub(RADIUS)).take(2 * RADIUS).any(|&other| {
            let (to_own, to_other) =
                (measure(&new[own], &old[own]), measure(&new[own], &old[other]));
            4.0 * to_other < to_own
                && 2.0 * (to_other + measure(&new[other], &old[own]))
                    < to_own + measure(&new[other], &old[other])
                && count_shared(other) >= count_shared(own)
        })
    })
}

/// Appends the numbers in `node` and its descendants, in the order of their names.
fn collect_numbers<T: Tree>(node: &T, numbers: &mut Vec<f64>) {
    T::Rules::collect_numbers(node, numbers);
    let mut children = Vec::from_iter(node.get_children());
    children.sort_by_key(|child| get_name(*child));
    children.into_iter().for_each(|child| collect_numbers(child, numbers));
}
