//! The interface between the shared tree and a format.

use std::borrow::Cow;
use std::ops::Range;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::update::MergeRules;
use super::{Document, Items, Node, Placement};
use crate::Result;
use crate::settings::Settings;

/// The format of a [`Document`](super::Document): [`lax::Lax`](crate::lax::Lax) or
/// [`pgex::Pgex`](crate::pgex::Pgex). The trait is sealed, and serves as a bound.
///
/// ```
/// use triform::document::{Document, Syntax};
///
/// fn rename_player<S: Syntax>(text: &str, name: &str) -> triform::Result<String> {
///     let mut document = Document::<S>::parse(text)?;
///     document.set("name", name)?;
///     Ok(document.to_string())
/// }
/// assert_eq!(rename_player::<triform::lax::Lax>("name Ann", "Bo")?, "name Bo");
/// assert_eq!(rename_player::<triform::pgex::Pgex>("name:\"Ann\";", "Bo")?, "name:\"Bo\";");
/// # Ok::<(), triform::Error>(())
/// ```
pub trait Syntax: Clone + 'static + Grammar<Self> + MergeRules<Node<Self>> {}

/// A child's kind and range. The range has 32 bits, since all children's spans exist at once.
pub struct Span<K> {
    pub kind: K,
    range: Range<u32>,
}

impl<K> Span<K> {
    pub fn new(kind: K, range: Range<usize>) -> Self {
        Self { kind, range: range.start as u32..range.end as u32 }
    }

    pub fn to_range(&self) -> Range<usize> {
        self.range.start as usize..self.range.end as usize
    }
}

/// A text format, as a tree. A node's text is a head, then a body that contains its children.
///
/// Only `check_text` rejects text. The other methods treat invalid text as an opaque part.
pub trait Grammar<S: Syntax> {
    type Options: Clone + Default;
    /// What new text needs to know about the file, such as its indentation.
    type Layout: Default;
    type Kind: Copy + Eq;

    const ROOT: Self::Kind;
    /// The kind of a list's nameless elements, which are not a level of nesting.
    const RECORD: Option<Self::Kind>;
    /// Whether a repeated name is a list.
    const REPEATS_NAMES: bool;
    /// The key of a child of the root whose records contain entries of the root.
    const WRAPPER_KEY: Option<&'static str>;

    /// The key under which a path names a child's value apart from its children.
    const OWN_VALUE_KEY: Option<&'static str> = None;

    fn get_settings(options: &mut Self::Options) -> &mut Settings;
    fn check_text(text: &str, options: &Self::Options) -> Result<()>;
    fn detect_layout(text: &str) -> Self::Layout;
    fn measure_head(kind: Self::Kind, text: &str, options: &Self::Options) -> usize;
    /// Returns the children, as ranges of the node's body.
    fn split_body(node: &Node<S>) -> Vec<Span<Self::Kind>>;
    /// Returns `node`, with the same parts in its head as `written`, its serialized value, has.
    fn align_head(node: &Node<S>, _written: &Node<S>) -> Node<S> {
        node.reparse()
    }
    /// Returns the offset in the node's text that follows the comments above it.
    fn find_start(_node: &Node<S>) -> usize {
        0
    }

    fn decode_name(node: &Node<S>) -> Cow<'_, str>;
    fn decode_value(node: &Node<S>) -> Option<Cow<'_, str>>;
    /// Returns the value as written, without the name.
    fn get_raw_value(node: &Node<S>) -> Cow<'_, str>;
    /// Returns `true` if the name is written without an escape, so that a reserved one is ours.
    fn has_literal_name(node: &Node<S>) -> bool;
    /// Returns `true` if an annotation declares that `node` is a list of one element.
    fn is_annotated_list(node: &Node<S>) -> bool;
    /// Returns `node` without that annotation.
    fn remove_list_annotation(node: &Node<S>) -> Node<S>;

    /// Returns `true` for a value's list node and for its descendants.
    fn is_item(kind: Self::Kind) -> bool;
    /// Returns `true` if the value is a list whose items cannot be read or changed by themselves.
    fn is_packed_list(_node: &Node<S>) -> bool {
        false
    }
    /// Parses the value in the original head of `node`, if it has parts.
    fn parse_items(node: &Node<S>) -> Option<Items<S>>;
    /// Returns the text that replaces the `original` value, from the edited [`Items::node`].
    fn print_items<'a>(original: &'a str, items: &'a Node<S>) -> Cow<'a, str>;

    /// Returns an error if replacing the item `old` by `new` could make its list another type.
    fn check_item(_old: &Node<S>, _new: &Node<S>) -> Result<()> {
        Ok(())
    }

    /// Returns the key under which a path names the value of `node`, which may be the root.
    fn get_own_value_key(_node: &Node<S>) -> Option<&'static str> {
        None
    }
    /// Returns a childless node with that value, if there is one.
    fn get_own_value(_node: &Node<S>) -> Option<Node<S>> {
        None
    }
    /// Returns `node` with the value of `value`, or with none.
    fn with_own_value(node: &Node<S>, _value: Option<&Node<S>>) -> Result<Node<S>> {
        Ok(node.clone())
    }
    /// Returns `true` if the value of `node` names the enum variant `name`.
    fn has_variant(_node: &Node<S>, _name: &str) -> bool {
        false
    }

    fn check_child(parent: &Node<S>, child: &Node<S>) -> Result<()>;
    /// Returns `true` if the child is printed after its parent's tail, and so after the children
    /// for which this is `false`. No trivia precedes such a child.
    fn follows_tail(_parent: Self::Kind, _child: Self::Kind) -> bool {
        false
    }
    /// Prints `tail` after the children of an edited `node`. In `out`, the node starts at `start`
    /// and any trivia before the tail at `trivia_start`.
    fn print_tail(node: &Node<S>, tail: &str, out: &mut String, start: usize, trivia_start: usize);
    /// Returns `false` if printing needs a node for each child in `body`.
    fn can_print_as_trivia(_body: &str) -> bool {
        true
    }
    /// Adapts the child that was just printed to its siblings.
    fn fit_child(placement: &mut Placement<S>, out: &mut String);

    /// Deserializes `text`, which is the text of `node`.
    fn read_node<T: DeserializeOwned>(node: &Node<S>, text: &str) -> Result<T>;
    /// Serializes `value` as a node that can replace `template`.
    fn write_node<T: Serialize + ?Sized>(template: &Node<S>, value: &T) -> Result<Node<S>>;
    /// Like `write_node`, for a value of about the size of `template`.
    fn rewrite_node<T: Serialize + ?Sized>(template: &Node<S>, value: &T) -> Result<Node<S>>;
    /// Serializes `value` as a new nameless child of `list`.
    fn write_item<T: Serialize + ?Sized>(list: &Node<S>, value: &T) -> Result<Node<S>>;
    /// Adapts the `written` nodes of one name, which `set` is about to put in place of `old`, to
    /// what the format's own program reads.
    fn adapt_entry(_old: Option<&Node<S>>, written: Vec<Node<S>>) -> Vec<Node<S>> {
        written
    }
    /// Returns `node` with a value for which `decode_value` gives `text`.
    fn with_text(node: &Node<S>, text: &str) -> Result<Node<S>>;
    /// Puts a user's `text` at `path`, converted to the type of the value that it replaces.
    fn assign_text(document: &mut Document<S>, path: &[String], text: &str) -> Result<()>;
    /// Returns `node` under another `name`, which is escaped as needed unless `is_reserved`.
    fn with_name(node: &Node<S>, name: &str, is_reserved: bool) -> Result<Node<S>>;
    /// Returns a null or empty `node` under its bare name, so that it can have children.
    fn remove_suffix(node: &Node<S>) -> Node<S>;
}
