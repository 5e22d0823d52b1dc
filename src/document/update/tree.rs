//! The interface between the merge and a format's tree.

use std::borrow::Cow;

use foldhash::fast::RandomState;
use indexmap::IndexMap;

use crate::name::TypeSuffix;
use crate::text::number;

/// A node with a name, a value and children. Children of one name are a list, and a clone is cheap.
pub trait Tree: Clone {
    type Rules: MergeRules<Self>;

    fn get_children(&self) -> &[Self];
    /// Returns `true` if both have the same encoding.
    fn is_identical(&self, other: &Self) -> bool;
    /// Returns this node with other `children`. One with an index takes the position of the child
    /// that had that index.
    fn with_children(&self, children: Vec<(Option<usize>, Self)>) -> Self;
    /// Returns this node such that it takes the layout of its new siblings.
    fn into_inserted(self) -> Self {
        self
    }
}

/// What a format's nodes mean. `doc` is a node of the document, `old` is how the serializer writes
/// its current value, and `new` is how the serializer writes the new value.
pub trait MergeRules<T> {
    /// Returns a name that `node` shares only with the other occurrences of its entry.
    fn get_entry_name(node: &T) -> &str;
    /// Returns the value as it is written, which is empty if there is none.
    fn get_encoded_value(node: &T) -> &[u8];
    /// Returns the value in a form that is the same for all its lossless encodings. Spaces
    /// separate the items of a list.
    fn normalize_value(node: &T) -> Cow<'_, [u8]> {
        Self::get_encoded_value(node).into()
    }
    /// Returns `true` if every type that reads `new` reads the same value from `doc`.
    fn can_represent(_doc: &T, _new: &T) -> bool {
        false
    }
    /// Appends the numbers in the node's own value to `numbers`.
    fn collect_numbers(node: &T, numbers: &mut Vec<f64>) {
        let tokens = Self::get_encoded_value(node).split(|byte| b" ,()[]".contains(byte));
        numbers.extend(
            tokens.filter(|token| !token.is_empty()).filter_map(number::parse_float::<f64>),
        );
    }
    /// Returns the type suffix of a node that represents null or an empty value.
    fn get_suffix(node: &T) -> Option<TypeSuffix>;
    /// Returns the comments that do not belong to a child.
    fn collect_comments(_node: &T) -> String {
        String::new()
    }

    /// Returns `true` if `node` only wraps children that belong to its parent.
    fn is_wrapper(_node: &T) -> bool {
        false
    }
    /// Returns `true` if `node` is one line of a value, which has no data that a type ignores.
    fn is_line(_node: &T) -> bool {
        false
    }
    /// Returns `true` if omitting `doc` is the native encoding of `new`, as for a flag.
    fn is_cleared_by(_doc: &T, _new: &T) -> bool {
        false
    }
    /// Returns `true` if the children of `node` add to those of the other nodes of its name.
    fn merges_children(_node: &T) -> bool {
        false
    }

    /// Returns the node's type annotations, in a form that does not depend on its name.
    fn list_annotations(node: &T) -> Vec<&str>;
    /// Returns `node` with the annotations of `source`, or with none.
    fn with_annotations(node: &T, source: Option<&T>) -> T;
    /// Returns `doc` with the value of `new`, in its own style as far as `old` shows it. Returns
    /// `None` if the two are of different kinds.
    fn with_value(doc: &T, old: Option<&T>, new: &T) -> Option<T>;

    /// Normalizes `doc`, `old` and `new` to one representation. Returns `None` if `doc` already
    /// uses the serializer's representation.
    fn normalize_nodes(doc: &[&T], old: &[&T], new: &[&T]) -> Option<Normalized<T>>;
    /// Reverses `normalize_nodes`: puts the merged `elements` back into `doc`.
    fn repack_elements(doc: &T, elements: Vec<T>) -> Vec<T>;
}

pub struct Normalized<T> {
    /// The elements of the document's only node, if that had to be unpacked.
    pub elements: Option<Vec<T>>,
    pub old: Vec<T>,
    pub new: Vec<T>,
}

/// Nodes by name, in order of first appearance.
pub struct Groups<'a, T>(pub IndexMap<&'a str, Vec<&'a T>, RandomState>);

impl<'a, T: Tree> Groups<'a, T> {
    pub fn from_nodes(nodes: impl IntoIterator<Item = &'a T>) -> Self {
        let mut groups = IndexMap::<_, Vec<_>, _>::default();
        for node in nodes {
            groups.entry(get_name(node)).or_default().push(node);
        }
        Self(groups)
    }

    pub fn get(&self, name: &str) -> &[&'a T] {
        self.0.get(name).map_or(&[], Vec::as_slice)
    }
}

pub fn get_name<T: Tree>(node: &T) -> &str {
    T::Rules::get_entry_name(node)
}

pub fn borrow_all<T>(nodes: &[T]) -> Vec<&T> {
    nodes.iter().collect()
}

pub fn are_identical<T: Tree>(one: &[&T], other: &[&T]) -> bool {
    one.len() == other.len() && one.iter().zip(other).all(|(one, other)| one.is_identical(other))
}
