//! What sections, records and fields mean to the merge.

use std::borrow::Cow;

use super::syntax::get_written_key;
use super::{Node, NodeKind, Pgex, annotations, items, normalize};
use crate::document::update::tokens::{Tokens, is_same_float, match_number_style, normalize_token};
use crate::document::update::{MergeRules, Normalized};
use crate::name::{self, TypeSuffix};

impl MergeRules<Node> for Pgex {
    /// Only its escape distinguishes a user's `$fields` from the wrapper.
    fn get_entry_name(node: &Node) -> &str {
        match node.key() {
            key if key.starts_with('$') && name::is_reserved(key.as_bytes()) => {
                get_written_key(node)
            }
            key => key,
        }
    }

    fn get_encoded_value(node: &Node) -> &[u8] {
        node.get_value_text().as_bytes()
    }

    fn normalize_value(node: &Node) -> Cow<'_, [u8]> {
        let (text, mut normalized) = (node.get_value_text(), Vec::new());
        for item in
            items::list_items(text).unwrap_or_else(|| std::iter::once(0..text.len()).collect())
        {
            match items::decode_string(&text[item.clone()]) {
                Some(string) => normalized.extend(string.bytes().chain(*b"\" ")),
                None => normalize_token(&text[item], &mut normalized),
            }
        }
        normalized.into()
    }

    fn can_represent(doc: &Node, new: &Node) -> bool {
        let [written, new] = [doc, new].map(Node::get_value_text);
        is_same_float(written, new)
            || items::decode_string(new)
                .is_some_and(|text| items::decode_string(written) == Some(text))
    }

    fn get_suffix(node: &Node) -> Option<TypeSuffix> {
        let suffix = TypeSuffix::from_name(node.raw_name().as_bytes())
            .filter(|&suffix| suffix != TypeSuffix::Encoded)?;
        let is_empty = if node.kind == NodeKind::Field {
            node.find_parts().1.is_empty()
        } else {
            node.get_lines().is_empty()
        };
        is_empty.then_some(suffix)
    }

    fn is_wrapper(node: &Node) -> bool {
        node.kind == NodeKind::Section && node.raw_name() == name::FIELDS
    }

    fn merges_children(node: &Node) -> bool {
        !matches!(node.kind, NodeKind::Field | NodeKind::Item)
            && Self::get_suffix(node).is_none()
            && node.get_plain_text().is_none()
    }

    fn list_annotations(node: &Node) -> Vec<&str> {
        annotations::list_annotations(node)
    }

    fn with_annotations(node: &Node, source: Option<&Node>) -> Node {
        match source {
            Some(_) if node.kind == NodeKind::Record => node.clone(),
            _ => annotations::with_annotations(
                node,
                &source.map_or(Vec::new(), annotations::list_annotations),
            ),
        }
    }

    fn with_value(doc: &Node, old: Option<&Node>, new: &Node) -> Option<Node> {
        if doc.kind != new.kind || Self::get_suffix(doc).or(Self::get_suffix(new)).is_some() {
            return None;
        } else if !matches!(doc.kind, NodeKind::Field | NodeKind::Item) {
            return (Self::merges_children(doc) && Self::merges_children(new)).then(|| doc.clone());
        }
        let value = replace_value(
            doc.get_value_text(),
            old.map_or("", Node::get_value_text),
            new.get_value_text(),
        );
        Some(if doc.kind == NodeKind::Item {
            doc.create_node(doc.kind, value)
        } else {
            annotations::remove_stale_annotations(doc, doc.with_field_value(&value))
        })
    }

    fn normalize_nodes(doc: &[&Node], old: &[&Node], new: &[&Node]) -> Option<Normalized<Node>> {
        let ([node], [old], [new]) = (doc, old, new) else { return None };
        normalize::normalize_node(node, old, new)
    }

    fn repack_elements(doc: &Node, elements: Vec<Node>) -> Vec<Node> {
        elements.into_iter().map(|section| normalize::repack_records(doc, section)).collect()
    }
}

/// Returns `new` in the style in which `written` encodes `old`. An array keeps its unchanged items.
fn replace_value(written: &str, old: &str, new: &str) -> String {
    fn list_texts(array: &str) -> Option<Vec<&str>> {
        Some(items::list_items(array)?.into_iter().map(|item| &array[item]).collect())
    }
    let replace_items = || {
        let (ranges, old, new) = (items::list_items(written)?, list_texts(old)?, list_texts(new)?);
        let tokens = Tokens { text: written, ranges: &ranges, default_separator: "," };
        (ranges.len() == old.len() && !old.is_empty() && !new.is_empty())
            .then(|| tokens.apply_difference(&old, &new, replace_value))?
    };
    replace_items().unwrap_or_else(|| match_number_style(written, old, new).into())
}
