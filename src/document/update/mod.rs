//! The minimal edit that `update` and `set` share, for any format's tree.
//!
//! `update` deserializes the document as the user's type. The format's serializer writes both that
//! value (`old`) and the new one (`new`), and their difference is applied to the document. The
//! result is deserialized again, and is kept only if it equals the new value.
//!
//! `set` has no type to deserialize, so the document's own nodes are `old`.

mod aliases;
mod digest;
mod hash_sets;
mod layout;
mod merge;
mod pairing;
mod similarity;
pub mod tokens;
mod tree;

use std::borrow::Cow;

use digest::compute_hash;
use hash_sets::differ_only_in_hash_sets;
use layout::Item;
use merge::{Merge, Mode, ROOT_PATH};
use serde::Serialize;
use serde::de::DeserializeOwned;
pub use tree::{MergeRules, Normalized, Tree};
use tree::{borrow_all, get_name};

use crate::path::{Navigate, parse_index};
use crate::{Error, Map, Path, Result, Value, to_value};

/// A tree that serde can read and write.
pub trait TypedTree: Tree {
    fn read_value<T: DeserializeOwned>(&self) -> Result<T>;
    /// Serializes `value` as a node that can replace this one.
    fn write_value<T: Serialize>(&self, value: &T) -> Result<Self>;
    fn to_bytes(&self) -> Cow<'_, [u8]>;
    /// Returns this node, divided into children as `old`, its serialized value, is.
    fn prepare_merge(&self, _old: &Self) -> Self {
        self.clone()
    }
    /// Reduces `doc`, `old` and `new` to the part that changes, if that saves memory.
    fn narrow_trees(_trees: &[Self; 3]) -> Option<[Self; 3]> {
        None
    }
    /// Prepares a `merged` node to be deserialized, and to replace this one.
    fn finalize_merged(&self, merged: Self) -> Result<Self>;
}

/// Returns the document that deserializes as `value`, or `None` if `doc` already does.
pub fn compute_update<D: TypedTree, T: Serialize + DeserializeOwned>(
    doc: &D,
    value: &T,
) -> Result<Option<D>> {
    let Some(mut trees) = write_trees(doc, value)? else { return Ok(None) };
    if let Some(narrowed) = D::narrow_trees(&trees) {
        let expected_hash = compute_hash(trees[2].to_bytes());
        drop(trees);
        let merged = Merge::default().merge_root(&narrowed[0], &narrowed[1], &narrowed[2]);
        drop(narrowed);
        let is_expected = |merged: &D| {
            let actual = merged.read_value::<T>().and_then(|actual| doc.write_value(&actual));
            actual.is_ok_and(|actual| compute_hash(actual.to_bytes()) == expected_hash)
        };
        if let Some(merged) =
            merged.and_then(|merged| doc.finalize_merged(merged)).ok().filter(is_expected)
        {
            return Ok(Some(merged));
        }
        let Some(complete) = write_trees(doc, value)? else { return Ok(None) };
        trees = complete;
    }
    merge_until_equal(&trees, value).map(Some)
}

/// Returns the trees `doc`, `old` and `new`, or `None` if `doc` already deserializes as `value`.
fn write_trees<D: TypedTree, T: Serialize + DeserializeOwned>(
    doc: &D,
    value: &T,
) -> Result<Option<[D; 3]>> {
    let old = match doc.read_value::<T>() {
        Ok(current) => doc.write_value(&current),
        // An empty document has no value, and nothing to lose.
        Err(error)
            if error.get_missing_field().is_some()
                && get_name(doc).is_empty()
                && doc.get_children().is_empty() =>
        {
            doc.write_value(&Map::new())
        }
        Err(error) => return Err(error),
    };
    let (old, new) = match (old, doc.write_value(value)) {
        (Ok(old), Ok(new)) => (old, new),
        // A value that the options or the format cannot write needs no writing if it is unchanged.
        (Err(_), Err(_))
            if to_value(value).is_ok_and(|value| {
                doc.read_value::<T>().and_then(to_value).ok() == Some(value)
            }) =>
        {
            return Ok(None);
        }
        (_, Err(error)) | (Err(error), _) => return Err(error),
    };
    let is_unchanged = old.is_identical(&new)
        || (is_permutation(&old, &new) && is_equivalent_value(doc, &new, value)?);
    Ok((!is_unchanged).then(|| [doc.prepare_merge(&old), old, new]))
}

/// Merges until the result deserializes as `value`. Each attempt finds one more required field or
/// alias, or one more level of annotations.
fn merge_until_equal<D: TypedTree, T: Serialize + DeserializeOwned>(
    [doc, old, new]: &[D; 3],
    value: &T,
) -> Result<D> {
    let mut merge = Merge::default();
    loop {
        let merged = doc.finalize_merged(merge.merge_root(doc, old, new)?)?;
        let (has_progress, cause) = match merged.read_value::<T>() {
            Ok(actual) => {
                let actual = doc.write_value(&actual)?;
                if actual.is_identical(new) || is_equivalent_value(&merged, new, value)? {
                    return Ok(merged);
                }
                (merge.record_differences(Some(&actual), new, ROOT_PATH), None)
            }
            Err(error) => (merge.record_error(&error), Some(error)),
        };
        if merge.mode == Mode::Literal {
            return Err(create_read_back_error::<D, T>(&merged, value, cause));
        } else if !has_progress {
            merge.mode = Mode::Literal;
        }
    }
}

/// Returns the nodes that replace `doc`, all the nodes of one name, to give them the `new` value.
pub fn overwrite_nodes<D: Tree>(doc: &[&D], new: &[D]) -> Result<Vec<Item<D>>> {
    let merge = Merge::new(Mode::Overwrite);
    match (doc, new) {
        ([doc], [new]) => {
            merge.merge_group(&[doc], &[&select_replaced(*doc, new)], &[new], ROOT_PATH)
        }
        _ => merge.merge_group(doc, doc, &borrow_all(new), ROOT_PATH),
    }
}

/// Like [`overwrite_nodes`], for a node that must remain one node.
pub fn overwrite_node<D: Tree>(doc: &D, new: &D) -> Result<D> {
    apply_difference(doc, &select_replaced(doc, new), new)
}

/// Applies the difference between the serialized values `old` and `new` to `doc`, as `set` does.
pub fn apply_difference<D: Tree>(doc: &D, old: &D, new: &D) -> Result<D> {
    Merge::new(Mode::Overwrite).merge_root(doc, old, new)
}

/// Returns the part of `doc` that `new` replaces: a scalar does not replace children.
fn select_replaced<D: Tree>(doc: &D, new: &D) -> D {
    let is_scalar = new.get_children().is_empty() && !D::Rules::get_encoded_value(new).is_empty();
    if is_scalar && !doc.get_children().is_empty() {
        doc.with_children(Vec::new())
    } else {
        doc.clone()
    }
}

/// Returns a serialized node, all of which takes the layout of its new position.
pub fn copy_written<D: Tree>(new: &D) -> D {
    Merge::new(Mode::Overwrite).copy_new(new, ROOT_PATH)
}

/// Returns `true` if both have the same bytes in some order, which is faster to test than
/// `is_equivalent_value`.
fn is_permutation<D: TypedTree>(one: &D, other: &D) -> bool {
    let count_bytes = |tree: &D| {
        let mut counts = [0usize; 256];
        tree.to_bytes().iter().for_each(|&byte| counts[usize::from(byte)] += 1);
        counts
    };
    count_bytes(one) == count_bytes(other)
}

/// Returns `true` if `doc` deserializes as `value` although that is serialized differently, as a
/// hash map can be. `new` is the serialized `value`.
fn is_equivalent_value<D: TypedTree, T: Serialize + DeserializeOwned>(
    doc: &D,
    new: &D,
    value: &T,
) -> Result<bool> {
    let read = |tree: &D| tree.read_value::<T>().and_then(to_value).ok();
    let (Some(actual), expected) = (read(doc), to_value(value)?) else { return Ok(false) };
    Ok(actual == expected
        // No document can do better than the serializer's own output.
        || read(new).is_some_and(|best| best == actual)
        || differ_only_in_hash_sets(&actual, expected, || read(doc)))
}

/// Creates the error for a `merged` document that does not deserialize as `value`, with the path of
/// the `cause` or of the first difference.
fn create_read_back_error<D: TypedTree, T: Serialize + DeserializeOwned>(
    merged: &D,
    value: &T,
    cause: Option<Error>,
) -> Error {
    let reason = cause.as_ref().map(|cause| format!(" ({})", cause.message())).unwrap_or_default();
    let mut error = Error::data(format_args!(
        "the document would not read back as this value, and is left as it was{reason}"
    ));
    let path = match (cause, merged.read_value::<T>().and_then(to_value), to_value(value)) {
        (Some(cause), ..) => Path::parse(&cause.pointer()),
        (_, Ok(actual), Ok(expected)) => find_difference(&actual, &expected),
        _ => Path::default(),
    };
    for segment in path.iter().rev() {
        match parse_index(segment) {
            Some(index) => error.prepend_index(index),
            None => error.prepend_key(segment),
        }
    }
    error
}

fn find_difference<'a>(mut actual: &'a Value, mut expected: &'a Value) -> Path {
    let mut path = Path::default();
    loop {
        let segments = expected.list_children().into_iter();
        let mut children = segments.filter_map(|segment| {
            Some((actual.find_child(&segment)?, expected.find_child(&segment)?, segment))
        });
        let Some((actual_child, expected_child, segment)) =
            children.find(|(one, other, _)| one != other)
        else {
            return path;
        };
        path.push(segment);
        (actual, expected) = (actual_child, expected_child);
    }
}
