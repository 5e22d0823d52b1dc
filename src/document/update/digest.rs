//! Hashes of a node's data, and of the data in it that a type ignores.

use std::hash::{BuildHasher, Hash};
use std::sync::LazyLock;

use foldhash::HashMap;
use foldhash::quality::RandomState;

use super::aliases::is_set;
use super::tree::{Groups, MergeRules, Tree, borrow_all, get_name};

pub fn compute_hash(value: impl Hash) -> u64 {
    static STATE: LazyLock<RandomState> = LazyLock::new(RandomState::default);
    STATE.hash_one(value)
}

/// Returns a hash for the node's own value and one for each name among its children. They are
/// sorted, since a map may write its entries in any order.
pub fn hash_fields<T: Tree>(node: &T, is_normalized: bool) -> Vec<u64> {
    let hash_child = |child| (get_name(child), compute_hash(hash_fields(child, is_normalized)));
    let mut named: Vec<_> = node.get_children().iter().map(hash_child).collect();
    named.sort_by_key(|&(name, _)| name);
    let mut fields: Vec<_> =
        named.chunk_by(|one, other| one.0 == other.0).map(compute_hash).collect();
    let value = if is_normalized {
        T::Rules::normalize_value(node)
    } else {
        T::Rules::get_encoded_value(node).into()
    };
    fields.push(compute_hash((value, T::Rules::get_suffix(node).map(|suffix| suffix.as_str()))));
    fields.sort_unstable();
    fields
}

/// Returns a hash of the fields, comments and lossily read values that `doc` has and `old` lacks,
/// or 0 if there are none.
pub fn hash_unknown<T: Tree>(doc: &[&T], old: &[&T]) -> u64 {
    if let Some(normalized) = T::Rules::normalize_nodes(doc, old, old) {
        return match &normalized.elements {
            Some(elements) => hash_unknown(&borrow_all(elements), &borrow_all(&normalized.old)),
            None => hash_unknown(doc, &borrow_all(&normalized.old)),
        };
    }
    // A set has lost only the order.
    let by_value = is_set(doc, old).then(|| {
        let nodes =
            HashMap::from_iter(old.iter().map(|&node| (T::Rules::get_encoded_value(node), node)));
        Vec::from_iter(doc.iter().map(|node| nodes[T::Rules::get_encoded_value(node)]))
    });
    let old = by_value.as_deref().unwrap_or(old);
    let find_old = |index: usize| old.get(index).or(old.last()).copied();
    // A clone, so that the children that are parsed here are freed at once.
    let hash_node = |(index, &node): (usize, &&T)| {
        (index, hash_unknown_in(&node.clone(), find_old(index).cloned().as_ref()))
    };
    sum_hashes(doc.iter().enumerate().map(hash_node))
}

fn hash_unknown_in<T: Tree>(doc: &T, old: Option<&T>) -> u64 {
    let (value, comments) = (T::Rules::get_encoded_value(doc), T::Rules::collect_comments(doc));
    let own = match old {
        None => compute_hash((value, comments)),
        Some(old) => {
            let is_lossless =
                value == T::Rules::get_encoded_value(old) || sort_value(doc) == sort_value(old);
            let value = (!is_lossless).then_some(value);
            let comments = Some(comments).filter(|comments| {
                !comments.is_empty() && *comments != T::Rules::collect_comments(old)
            });
            if value.is_none() && comments.is_none() { 0 } else { compute_hash((value, comments)) }
        }
    };
    let known = Groups::from_nodes(old.map_or(&[][..], T::get_children));
    let groups = Groups::from_nodes(doc.get_children()).0.into_iter();
    own.wrapping_add(sum_hashes(
        groups.map(|(name, group)| (name, hash_unknown(&group, known.get(name)))),
    ))
}

/// Returns the normalized value in a form that ignores the order of its tokens, which a set loses.
fn sort_value<T: Tree>(node: &T) -> Vec<u64> {
    let mut tokens = Vec::from_iter(
        T::Rules::normalize_value(node).split(|&byte| byte == b' ').map(compute_hash),
    );
    tokens.sort_unstable();
    tokens
}

fn sum_hashes(hashes: impl Iterator<Item = (impl Hash, u64)>) -> u64 {
    hashes.filter(|(_, hash)| *hash != 0).map(compute_hash).fold(0, u64::wrapping_add)
}
