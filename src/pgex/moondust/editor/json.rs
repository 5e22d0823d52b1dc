//! Edits JSON text in place, so that its other bytes do not change.

use std::ops::Range;

use serde::de::{DeserializeOwned, IgnoredAny};

use crate::edit::value::assign_inside;
use crate::edit::{create_index_error, create_scalar_error};
use crate::path::parse_index;
use crate::{Error, Result, Value};

/// An entry of an object, or an item of an array under its index.
struct Member {
    key: String,
    start: usize,
    value: Range<usize>,
}

/// Reads the JSON value that follows `offset`, and returns its range.
fn read_next<T: DeserializeOwned>(json: &str, offset: usize) -> Option<(T, Range<usize>)> {
    let start =
        json.len() - json[offset..].trim_start_matches([' ', '\t', '\r', '\n', ',', ':']).len();
    let mut values = serde_json::Deserializer::from_str(&json[start..]).into_iter();
    Some((values.next()?.ok()?, start..start + values.byte_offset()))
}

/// Returns the members of the value at `start` of valid `json`, or `None` for a scalar.
fn list_members(json: &str, start: usize) -> Option<Vec<Member>> {
    let is_object = json[start..].starts_with('{');
    let (mut members, mut offset) = (Vec::new(), start + 1);
    let read_member = |index: usize, offset| {
        let (key, key_range) =
            if is_object { read_next(json, offset)? } else { (index.to_string(), offset..offset) };
        let (IgnoredAny, value) = read_next(json, key_range.end)?;
        Some(Member { key, start: if is_object { key_range.start } else { value.start }, value })
    };
    (is_object || json[start..].starts_with('[')).then_some(())?;
    while let Some(member) = read_member(members.len(), offset) {
        offset = member.value.end;
        members.push(member);
    }
    Some(members)
}

fn find_root(json: &str) -> Result<Range<usize>> {
    json.parse::<Value>().map_err(|error| {
        Error::data(format_args!("the field is not valid JSON: {}", error.message()))
    })?;
    Ok(json.len() - json.trim_start().len()..json.trim_end().len())
}

/// Returns `json`, the text at `path[..start]`, with `new` at the rest of `path`.
pub fn assign(json: &str, path: &[String], start: usize, new: &Value) -> Result<String> {
    let json = if json.trim().is_empty() { "null" } else { json };
    let nest = |start| {
        let mut nested = Value::Null;
        assign_inside(&mut nested, path, start, new.clone()).map(|()| nested.to_string())
    };
    let mut range = find_root(json)?;
    for (len, segment) in path.iter().enumerate().skip(start) {
        if &json[range.clone()] == "null" {
            return Ok([&json[..range.start], &nest(len)?, &json[range.end..]].concat());
        }
        let members =
            list_members(json, range.start).ok_or_else(|| create_scalar_error(&path[..len]))?;
        if let Some(member) = members.iter().rfind(|member| member.key == *segment) {
            range = member.value.clone();
            continue;
        }
        let key = match json[range.start..].starts_with('{') {
            true => format!("{}:", Value::from(segment.as_str())),
            false if parse_index(segment) == Some(members.len()) => String::new(),
            false => return Err(create_index_error(&path[..len], members.len())),
        };
        let (separator, offset) =
            members.last().map_or(("", range.start + 1), |last| (",", last.value.end));
        return Ok([&json[..offset], separator, &key, &nest(len + 1)?, &json[offset..]].concat());
    }
    Ok([&json[..range.start], &new.to_string(), &json[range.end..]].concat())
}

/// Returns `json` without the value at `path`.
pub fn remove(json: &str, path: &[String]) -> Result<String> {
    let mut start = find_root(json)?.start;
    for (len, segment) in (1..).zip(path) {
        let members = list_members(json, start).unwrap_or_default();
        let Some(index) = members.iter().rposition(|member| member.key == *segment) else { break };
        let member = &members[index];
        if len < path.len() {
            start = member.value.start;
            continue;
        }
        // One of the commas beside the member is removed with it.
        let range = match (members[..index].last(), members.get(index + 1)) {
            (_, Some(next)) => member.start..next.start,
            (Some(previous), None) => previous.value.end..member.value.end,
            (None, None) => member.start..member.value.end,
        };
        return Ok([&json[..range.start], &json[range.end..]].concat());
    }
    Ok(json.into())
}
