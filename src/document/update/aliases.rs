//! Types that read the document's nodes in another order, or under another name.

use foldhash::HashSet;

use super::digest::hash_fields;
use super::tree::{MergeRules, Tree, get_name};

pub fn collect_values<'a, T: Tree>(nodes: &[&'a T]) -> HashSet<&'a [u8]> {
    nodes.iter().map(|node| T::Rules::get_encoded_value(node)).collect()
}

/// Returns `true` if `old` has the values of `doc` in another order, as a set can.
pub fn is_set<T: Tree>(doc: &[&T], old: &[&T]) -> bool {
    let get_value = T::Rules::get_encoded_value;
    old.len() > 1
        && doc.iter().zip(old).any(|(one, other)| get_value(one) != get_value(other))
        && collect_values(doc) == collect_values(old)
}

/// Returns the name of the `unknown` node that is most similar to `old`. Deserializing the merged
/// document confirms the choice.
pub fn find_alias<'a, T: Tree + 'a>(
    unknown: impl Iterator<Item = &'a T>,
    old: &T,
) -> Option<&'a str> {
    let known = hash_fields(old, false);
    let count_differences = |node: &&T| {
        let own = hash_fields(*node, false);
        known.iter().filter(|field| own.binary_search(field).is_err()).count()
    };
    unknown.min_by_key(count_differences).map(get_name)
}
