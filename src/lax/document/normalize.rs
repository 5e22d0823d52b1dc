//! The ways in which a file encodes a list, a struct or a variant differently from the serializer.

use super::{Attribute, Kind, Lax, items, rows};
use crate::document::Grammar;
use crate::document::update::Normalized;
use crate::lax::read::{Annotation, ValueSyntax};
use crate::lax::tokens;

pub fn normalize_nodes(
    doc: &[&Attribute],
    old: &[&Attribute],
    new: &[&Attribute],
) -> Option<Normalized<Attribute>> {
    if !doc
        .iter()
        .all(|node| node.count_children() == 0 && node.parse_line().syntax != ValueSyntax::Absent)
    {
        return None;
    }
    let [old, new] = match (doc, old, new) {
        // `points \`, with a row on each line.
        ([node], [_, ..], _) if node.parse_line().syntax == ValueSyntax::Block => {
            return rows::normalize_block(node, old, new);
        }
        // `rgbaf(1, 0, 0, 1)`, for a tuple variant.
        ([node], [old], [new])
            if node.get_bare_value().and_then(items::find_function_name).is_some()
                && new.count_children() == 1 =>
        {
            let old =
                if old.count_children() == 0 { (*old).clone() } else { flatten_variant(old)? };
            [vec![old], vec![flatten_variant(new)?]]
        }
        // `position (1, 2)`, for a struct.
        ([node], [old], [new]) if is_positional(node, old) => [
            vec![create_token_list(old, &join_fields(old)?)],
            vec![create_token_list(new, &join_fields(new)?)],
        ],
        // `weight 1` and `weight 2`, for a list of numbers.
        ([_, _, ..], _, [new])
            if is_flat_list(new)
                && doc.iter().all(|node| {
                    node.list_tokens().len() == 1 && node.get_token_list().is_none()
                }) =>
        {
            let old = match old {
                [old] if is_flat_list(old) => split_tokens(old),
                _ => old.iter().copied().cloned().collect(),
            };
            (old.len() == doc.len()).then(|| [old, split_tokens(new)])?
        }
        _ => return None,
    };
    Some(Normalized { elements: None, old, new })
}

/// Returns `true` for a list of scalars, as opposed to a list of one such list.
pub fn is_flat_list(node: &Attribute) -> bool {
    node.get_token_list().is_some() && !Lax::is_annotated_list(node)
}

/// Returns an attribute with the name of `node` and a list of `tokens`.
fn create_token_list(node: &Attribute, tokens: &str) -> Attribute {
    let name = &node.get_head()[node.parse_line().name];
    let is_inferred = tokens::is_list(tokens.as_bytes(), 0..tokens.len());
    let annotation = if is_inferred {
        String::new()
    } else {
        format!("{} {name}\n", Annotation::Words.get_keyword())
    };
    node.create_node(Kind::Attribute, format!("{annotation}{name} {tokens}\n"))
}

fn is_positional(node: &Attribute, old: &Attribute) -> bool {
    old.count_children() > 1
        && old.value().is_none()
        && old.count_children() == node.list_tokens().len()
}

/// Returns the values of a struct's fields, as tokens.
pub fn join_fields(node: &Attribute) -> Option<String> {
    let get_token = |field| {
        Attribute::get_bare_value(field)
            .filter(|token| tokens::is_bare_token(token.as_bytes()) && field.count_children() == 0)
    };
    let tokens = node.children().map(get_token).collect::<Option<Vec<_>>>()?;
    (node.value().is_none() && !tokens.is_empty()).then(|| tokens.join(" "))
}

/// Returns the name and the fields of a tuple variant, as one list of tokens.
fn flatten_variant(node: &Attribute) -> Option<Attribute> {
    let [variant] = node.get_nodes() else { return None };
    let fields = variant
        .get_bare_value()
        .filter(|fields| fields.split(' ').all(|field| tokens::is_bare_token(field.as_bytes())))?;
    let is_valid = node.value().is_none()
        && variant.count_children() == 0
        && items::find_function_name(&format!("{}()", variant.key())).is_some();
    is_valid.then(|| create_token_list(node, &[variant.key(), fields].join(" ")))
}

fn split_tokens(list: &Attribute) -> Vec<Attribute> {
    let name = &list.get_head()[list.parse_line().name];
    list.list_token_texts()
        .into_iter()
        .map(|token| list.create_node(Kind::Attribute, [name, " ", token, "\n"].concat()))
        .collect()
}
