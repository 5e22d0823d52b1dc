//! The parts of a value that a path can select: the items of an array, and the fields of a record
//! inside a string.

use std::borrow::Cow;
use std::ops::Range;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Node, NodeKind, Pgex, annotations, find_field_parts};
use crate::document::update::MergeRules;
use crate::document::{Entry, Grammar, Items, Span, locate_at_start};
use crate::name::TypeSuffix;
use crate::pgex::read::{self, Elements};
use crate::pgex::write;
use crate::text::input::trim;
use crate::{Error, Result, Value};

/// Returns the items of `text`, if it is an array.
pub fn list_items(text: &str) -> Option<Vec<Range<usize>>> {
    let bytes = text.as_bytes();
    let mut elements = Elements::new(bytes, 0..text.len())?;
    Some(std::iter::from_fn(|| elements.next(bytes)).map(|item| trim(bytes, item)).collect())
}

/// Returns the text of a quoted string.
pub fn decode_string(written: &str) -> Option<String> {
    let inside = written.strip_prefix('"')?.strip_suffix('"')?.as_bytes();
    read::unescape(inside, 0..inside.len(), &mut Vec::new()).map(String::from)
}

/// Returns the length of the `[` and the spaces after it, or of all of a scalar's `text`.
pub fn measure_head(text: &str) -> usize {
    let inside = text.strip_prefix('[').filter(|inside| inside.ends_with(']'));
    inside.map_or(text.len(), |inside| text.len() - inside.trim_ascii_start().len())
}

pub fn split_array(array: &Node) -> Vec<Span<NodeKind>> {
    let head_len = array.get_original_head().len();
    let items = list_items(array.get_original()).unwrap_or_default().into_iter();
    items
        .map(|item| {
            Span::new(
                NodeKind::Item,
                item.start.max(head_len) - head_len..item.end.max(head_len) - head_len,
            )
        })
        .collect()
}

/// Returns `true` if a reader that has no type reads the value as a list of bools.
pub fn is_bit_list(node: &Node) -> bool {
    let value = node.get_original_head().split_once(':').filter(|_| node.kind == NodeKind::Field);
    value.is_some_and(|(_, value)| value.trim_ascii_start().starts_with(['0', '1', 'B']))
        && matches!(node.read(), Ok(Value::Array(_)))
}

/// Returns `true` for an array whose annotations refer to its items by position.
pub fn is_annotated_array(node: &Node) -> bool {
    node.kind == NodeKind::Field
        && node.get_original_head().ends_with("):;")
        && !annotations::list_annotations(node).is_empty()
}

pub fn parse_items(node: &Node) -> Option<Items<Pgex>> {
    let head = node.get_original_head();
    let range = match node.kind {
        NodeKind::Field => find_field_parts(head)?.1,
        NodeKind::Item => 0..head.len(),
        _ => return None,
    };
    let value = &head[range.clone()];
    if value.starts_with('[') && value.ends_with(']') {
        return Some(Items {
            node: node.slice_node(NodeKind::Item, range.clone()),
            range,
            is_list: true,
        });
    }
    let line = value.ends_with("\\;\"").then(|| decode_string(value))??;
    let is_record = !line.contains('\n') && Pgex::check_text(&line, node.get_options()).is_ok();
    is_record.then(|| Items {
        node: node.create_node(NodeKind::Record, line),
        range,
        is_list: false,
    })
}

/// Returns `true` if the field `name` in a record of `root` has a record inside a string.
pub fn has_nested_record(root: &Node, name: &str) -> bool {
    let mut fields = root.children().flat_map(Node::fields);
    !name.contains(':') && fields.any(|(marker, value)| marker == name && value.contains("\\:"))
}

/// Returns `true` for a record from a string. Any other has a line end, or no text yet.
pub fn is_nested_record(record: &Node) -> bool {
    record.get_original().ends_with(';')
}

pub fn print_items<'a>(original: &'a str, items: &'a Node) -> Cow<'a, str> {
    let text = items.to_text();
    let (line, mut string) = (text.trim_end_matches('\n'), Vec::new());
    if items.kind != NodeKind::Record {
        return text;
    } else if decode_string(original).as_deref() == Some(line)
        || !write::write_string(&mut string, line.as_bytes())
    {
        return original.into();
    }
    String::from_utf8_lossy(&string).into_owned().into()
}

pub fn read_item<T: DeserializeOwned>(item: &Node, text: &str) -> Result<T> {
    // Only an array can contain `null`.
    let array = item.get_options().from_str(&format!("_:[{text}];\n"));
    array.map(|Entry([value]): Entry<[T; 1]>| value).map_err(locate_at_start)
}

/// Serializes `value` as an item, with the options of `template`.
pub fn write_item<T: Serialize + ?Sized>(template: &Node, value: &T) -> Result<Node> {
    let field = Pgex::write_node(&template.create_node(NodeKind::Field, "_:0;".into()), value)?;
    let text = match (field.kind, Pgex::get_suffix(&field)) {
        (_, Some(TypeSuffix::Null)) => "null",
        (_, Some(TypeSuffix::EmptyList)) => "[]",
        (NodeKind::Field, None) => field.get_value_text(),
        _ => {
            return Err(Error::data(
                "expected a scalar or an array as an item of an array, found a record",
            ));
        }
    };
    Ok(template.create_node(NodeKind::Item, text.into()))
}
