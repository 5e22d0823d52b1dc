//! Converts the text of a new value to the type of the value that it replaces.

use super::format_value;
use crate::error::create_excerpt;
use crate::{Error, Result, Value};

/// Returns `true` if `text` is how `value` is printed, with any white space in a list or a map.
pub fn is_printed_form(value: &Value, text: &str) -> bool {
    match value {
        Value::Array(_) | Value::Object(_) => {
            text.parse::<Value>().is_ok_and(|parsed| parsed == *value)
        }
        _ => format_value(value) == text,
    }
}

/// Returns `true` if `text` denotes `value`, so that `2` equals 2.0 and `1` equals true.
pub fn is_equal(value: &Value, text: &str) -> bool {
    let is_same_float =
        || value.as_f64().is_some_and(|float| text.contains('.') && text.parse() == Ok(float));
    is_printed_form(value, text)
        || is_same_float()
        || parse_as(text, value).is_ok_and(|parsed| parsed == *value)
}

/// Parses `text` as a value of the type of `template`. For a null, it is any JSON or else a string.
pub fn parse_as(text: &str, template: &Value) -> Result<Value> {
    if template.as_object().is_some_and(|map| !map.is_empty()) {
        return Err(Error::data(
            "it is a record; name one of its fields, or give the record as JSON",
        ));
    }
    let is_bits = template[0].is_boolean() && text.bytes().all(|bit| matches!(bit, b'0' | b'1'));
    let float = text.parse::<f64>().ok().filter(|float| float.is_finite());
    let parsed = match (template, float, text.parse::<u64>()) {
        (Value::String(_), ..) => text.into(),
        _ if is_bits => text.bytes().map(|bit| bit == b'1').collect(),
        // People type `+5` and `.5`, which JSON does not have.
        (Value::Number(_), _, Ok(integer)) => integer.into(),
        (Value::Number(old), Some(float), _) if old.is_f64() && text.parse::<i128>().is_err() => {
            float.into()
        }
        _ => text.parse().unwrap_or_else(|_| text.into()),
    };
    convert(parsed, template).ok_or_else(|| {
        Error::data(format_args!("`{}` is not {}", create_excerpt(text), describe_type(template)))
    })
}

/// Returns `number` as a float, if that is exact.
pub fn convert_to_float(number: &Value) -> Option<Value> {
    let is_exact = |float: &f64| {
        number.is_f64()
            || number.as_number().and_then(|number| number.as_i128()) == Some(*float as i128)
    };
    number.as_f64().filter(is_exact).map(Value::from)
}

fn convert(new: Value, template: &Value) -> Option<Value> {
    let is_bit = |value: &Value| value.is_u64() && (*value == 0 || *value == 1);
    match (new, template) {
        (new, Value::Null) => Some(new),
        (new, Value::Bool(_)) if is_bit(&new) => Some((new == 1).into()),
        (Value::Bool(new), _) if is_bit(template) => Some(u8::from(new).into()),
        (new @ Value::Number(_), _) if template.is_f64() => convert_to_float(&new),
        (Value::Array(new), Value::Array(old)) => {
            let item = find_item_template(old).unwrap_or_default();
            new.into_iter().map(|new| convert(new, item)).collect()
        }
        (new, _) => (describe_type(&new) == describe_type(template)).then_some(new),
    }
}

/// Returns the first of `items` if all have its type.
pub fn find_item_template(items: &[Value]) -> Option<&Value> {
    let (first, others) = items.split_first()?;
    let expected = describe_type(first);
    others.iter().all(|item| describe_type(item) == expected).then_some(first)
}

pub fn describe_type(value: &Value) -> String {
    match value {
        Value::Null => "null".into(),
        Value::Bool(_) => "true or false".into(),
        Value::Number(number) if number.is_f64() => "a number".into(),
        Value::Number(_) => "an integer".into(),
        Value::String(_) => "a string".into(),
        Value::Object(_) => "a JSON object".into(),
        Value::Array(items) => match find_item_template(items) {
            Some(item) => format!("a JSON array in which each item is {}", describe_type(item)),
            None => "a JSON array".into(),
        },
    }
}
