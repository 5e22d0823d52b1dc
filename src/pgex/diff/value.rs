//! The canonical text of a value, which is equal for values of equal meaning, and which a diff shows.

use std::borrow::Cow;

use super::syntax::{Lines, Member};
use crate::Value;
use crate::diff::{escape_controls, quote};
use crate::pgex::read::{self, Elements};
use crate::text::input::trim;
use crate::text::number;

/// The type of a value, where it makes more texts equivalent.
#[derive(Clone, Copy, PartialEq)]
#[cfg_attr(not(feature = "moondust"), allow(dead_code, reason = "only the models have types"))]
pub enum ValueType {
    Number,
    /// A string of JSON text.
    Json,
    Other,
}

#[inline]
pub fn normalize_member<'a>(member: &Member<'a>, value_type: ValueType) -> Cow<'a, str> {
    match member.value {
        Some(value)
            if is_canonical_integer(value) && member.get_name().len() == member.marker.len() =>
        {
            value.into()
        }
        _ => normalize_member_slow(member, value_type),
    }
}

#[inline]
pub fn is_canonical_integer(value: &str) -> bool {
    match value.as_bytes() {
        [b'1'..=b'9', rest @ ..] | [b'-', b'1'..=b'9', rest @ ..] => {
            rest.iter().all(u8::is_ascii_digit)
        }
        digits => digits == b"0",
    }
}

fn normalize_member_slow<'a>(member: &Member<'a>, value_type: ValueType) -> Cow<'a, str> {
    let value = match member.value {
        Some(value) => normalize_value(value, value_type),
        None => normalize_body(member.lines.split_section().1).into(),
    };
    match &member.marker[member.get_name().len()..] {
        "" => value,
        annotation => [&escape_controls(annotation), &*value].concat().into(),
    }
}

fn normalize_body(body: Lines) -> String {
    if body.is_plain_text() {
        return quote(&body.as_str().lines().collect::<Vec<_>>().join("\n"));
    }
    let normalize_record = |record: Lines| {
        let mut members = Vec::new();
        record.visit_members(|member| members.push(member));
        members.sort_by_key(Member::get_name);
        let format_member = |member: &Member| {
            let value = normalize_member(member, ValueType::Other);
            [&escape_controls(member.get_name()), " ", &value].concat()
        };
        format!("{{{}}}", members.iter().map(format_member).collect::<Vec<_>>().join(", "))
    };
    body.split_records().map(normalize_record).collect::<Vec<_>>().join(" ")
}

pub fn normalize_value(value: &str, value_type: ValueType) -> Cow<'_, str> {
    let normalized = match value.as_bytes() {
        _ if is_canonical_integer(value) => None,
        [b'"', .., b'"'] if value_type == ValueType::Json => decode_string(value).map(|text| {
            text.parse::<Value>()
                .map_or_else(|_| quote(&text), |json| escape_controls(&json.to_string()).into())
        }),
        [b'"', .., b'"'] if value.contains('\\') => decode_string(value).map(|text| quote(&text)),
        [b'[', .., b']'] => {
            let elements: Vec<_> = split_array(value).map(normalize_element).collect();
            Some(format!("[{}]", elements.join(",")))
        }
        // Without a model, digits with a leading zero may be a list of bits.
        [b'0'..=b'9' | b'-' | b'+' | b'.', ..]
            if value_type == ValueType::Number || value.contains(['.', 'e', 'E']) =>
        {
            number::parse_float::<f64>(value.as_bytes()).map(|float| (float + 0.0).to_string())
        }
        _ => None,
    };
    normalized.map_or_else(|| escape_controls(value), Cow::from)
}

/// A nested array is compared as text, which bounds the recursion.
fn normalize_element(element: &str) -> Cow<'_, str> {
    if element.starts_with('[') {
        escape_controls(element)
    } else {
        normalize_value(element, ValueType::Other)
    }
}

/// Returns the elements of `value`, or none if it is not an array.
pub fn split_array(value: &str) -> impl Iterator<Item = &str> {
    let bytes = value.as_bytes();
    let mut elements = Elements::new(bytes, 0..bytes.len());
    std::iter::from_fn(move || Some(&value[trim(bytes, elements.as_mut()?.next(bytes)?)]))
}

pub fn decode_string(value: &str) -> Option<String> {
    let inside = value.strip_prefix('"')?.strip_suffix('"')?;
    read::unescape(inside.as_bytes(), 0..inside.len(), &mut Vec::new()).map(String::from)
}
