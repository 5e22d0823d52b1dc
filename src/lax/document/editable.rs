//! The type that text takes in a Lax file, whose values are typed only by their form.

use super::{Attribute, Document, Kind, Lax, items};
use crate::document::Grammar;
use crate::document::update::tokens::parse_number;
use crate::edit::{create_index_error, typing};
use crate::error::create_excerpt;
use crate::lax::read::ValueSyntax;
use crate::lax::tokens;
use crate::path::Navigate;
use crate::{Error, Result, Value};

/// The type of a value, as far as its form shows it.
#[derive(Clone, Copy, Eq, PartialEq)]
enum ValueType {
    Bool,
    Number,
    String,
    TokenList,
    /// A bare name, a null, or text such as `1.50` and `yes` that several types read.
    Untyped,
}

fn infer_type(node: &Attribute) -> ValueType {
    let text = node.value().unwrap_or_default();
    let is_ambiguous = || {
        parse_number(text).is_some()
            || tokens::parse_bool(text.as_bytes()).is_some()
            || node.parse_line().syntax == ValueSyntax::Absent
    };
    match text {
        _ if Lax::is_item(node.kind) => ValueType::Untyped,
        _ if node.get_token_list().is_some() => ValueType::TokenList,
        "true" | "false" if node.get_bare_value().is_some() => ValueType::Bool,
        _ if node.get_bare_value().is_some() && node.get_string_value().is_none() => {
            ValueType::Number
        }
        _ if node.parse_line().syntax != ValueSyntax::Quoted
            && (is_ambiguous() || has_list_items(node)) =>
        {
            ValueType::Untyped
        }
        _ => ValueType::String,
    }
}

fn has_list_items(node: &Attribute) -> bool {
    items::parse_items(node).is_some_and(|items| items.is_list)
}

/// Puts `text` at `path`, with the type of the value that is there or of the other items of its list.
pub fn assign_text(document: &mut Document, path: &[String], text: &str) -> Result<()> {
    let (position, len) = document.resolve_strictly(path);
    let (node, exists) = (position.node, len == path.len());
    let json = text.starts_with(['[', '{']).then(|| text.parse::<Value>().ok()).flatten();
    let is_list = !position.is_own_value && position.count_items().is_some();
    let is_token = if exists {
        node.kind == Kind::Token
    } else {
        position.find_item(0).is_some_and(|item| item.node.kind == Kind::Token)
    };
    let expected = match exists {
        _ if is_token && !tokens::is_bare_token(text.as_bytes()) => {
            return Err(Error::data(format_args!(
                "`{}` is not one unquoted token",
                create_excerpt(text)
            )));
        }
        true if is_list && json.as_ref().is_some_and(Value::is_array) => {
            return document.assign(path, &json);
        }
        true if is_list && (position.count_occurrences() > 1 || node.value().is_none()) => {
            return Err(create_index_error(path, position.count_records()));
        }
        true if json.is_some()
            && node.count_children() > 0
            && !position.is_own_value
            && !Lax::is_item(node.kind) =>
        {
            return Err(Error::data(
                "it is a record; name one of its fields, or give the record as JSON",
            ));
        }
        true if node.kind == Kind::Root => ValueType::Untyped,
        true if Lax::is_item(node.kind) => ValueType::Untyped,
        true => infer_type(&node.create_node(node.kind, node.get_head().into())),
        false => {
            let previous = position.count_records().checked_sub(1).filter(|_| {
                len + 1 == path.len() && crate::path::parse_index(&path[len]).is_some()
            });
            let previous = previous
                .and_then(|index| position.find_item(index))
                .map(|item| infer_type(item.node));
            previous.filter(|&previous| previous == ValueType::String).unwrap_or(ValueType::Untyped)
        }
    };

    let untyped = Attribute::new("_", Some(text));
    let create_type_error = |template: Value| {
        let expected =
            if template.is_array() { "a list".into() } else { typing::describe_type(&template) };
        Err(Error::data(format_args!(
            "`{}` is not {expected}; give it as JSON to change the type",
            create_excerpt(text)
        )))
    };
    match (expected, text) {
        (ValueType::String, _) => document.assign(path, text),
        (ValueType::Number, _)
            if parse_number(text).is_none() && infer_type(&untyped) != ValueType::Number =>
        {
            create_type_error(0.5.into())
        }
        (ValueType::Bool, _) if tokens::parse_bool(text.as_bytes()).is_none() => {
            create_type_error(true.into())
        }
        (ValueType::TokenList, _) if !has_list_items(&untyped) => match text.parse() {
            Ok(number @ Value::Number(_)) => document.assign(path, &[number]),
            _ => create_type_error(Value::Array(Vec::new())),
        },
        (_, "true" | "false") => document.assign(path, &(text == "true")),
        _ if !exists && untyped.get_string_value().is_some() => document.assign(path, text),
        _ => document.set_text_with(path, text, |root| root.assign(path, &0)),
    }
}
