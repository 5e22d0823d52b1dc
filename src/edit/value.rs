//! Paths into a [`Value`]: a JSON file, or the decoded form of a value that has no nodes of its own.

use super::{Editable, Editor, create_index_error, create_scalar_error};
use crate::path::{self, Match, Query, parse_index};
use crate::{Error, Map, Path, Result, Value};

/// Puts `new` at `path[start..]` in `target`, the value at `path[..start]`. A null becomes a map or
/// a list as the next segment requires.
pub fn assign_inside(
    mut target: &mut Value,
    path: &[String],
    start: usize,
    new: Value,
) -> Result<()> {
    for (len, segment) in path.iter().enumerate().skip(start) {
        let index = parse_index(segment);
        if target.is_null() {
            *target = if index.is_some() { Value::Array(Vec::new()) } else { Map::new().into() };
        }
        target = match target {
            Value::Object(map) => map.entry(segment).or_insert(Value::Null),
            Value::Array(items) => {
                let index = index.filter(|&index| index <= items.len());
                let index = index.ok_or_else(|| create_index_error(&path[..len], items.len()))?;
                items.resize(items.len().max(index + 1), Value::Null);
                &mut items[index]
            }
            _ => return Err(create_scalar_error(&path[..len])),
        };
    }
    *target = new;
    Ok(())
}

/// Removes the value at `path` from `target`, if there is one.
pub fn remove_inside(target: &mut Value, path: &[String]) {
    match (target, path) {
        (Value::Object(map), [key]) => _ = map.shift_remove(key),
        (Value::Array(items), [index]) => {
            _ = parse_index(index)
                .filter(|&index| index < items.len())
                .map(|index| items.remove(index))
        }
        (Value::Object(map), [key, rest @ ..]) => {
            map.get_mut(key).into_iter().for_each(|child| remove_inside(child, rest))
        }
        (Value::Array(items), [index, rest @ ..]) => {
            parse_index(index)
                .and_then(|index| items.get_mut(index))
                .into_iter()
                .for_each(|child| remove_inside(child, rest));
        }
        _ => {}
    }
}

/// The editor can only read, since a value has no text to preserve.
impl From<Value> for Editor<'_> {
    fn from(value: Value) -> Self {
        Self::new(value)
    }
}

fn create_read_only_error<T>() -> Result<T> {
    Err(Error::data("an editor that is made from a `Value` is read-only"))
}

impl Editable for Value {
    fn find_matches(&self, query: Query) -> Result<Vec<Match>> {
        Ok(query.find_matches(&self))
    }

    fn is_record(&self, path: &[String]) -> bool {
        path::find(self, path).is_some_and(Self::is_object)
    }

    fn read_value(&self, path: &[String]) -> Result<Option<Value>> {
        Ok(path::find(self, path).cloned())
    }

    fn read_raw(&self, path: &[String]) -> Result<Option<Vec<u8>>> {
        Ok(path::find(self, path).map(|value| value.to_string().into()))
    }

    fn assign_value(&mut self, _: &[String], _: &Value) -> Result<()> {
        create_read_only_error()
    }

    fn assign_text(&mut self, _: &[String], _: &str) -> Result<()> {
        create_read_only_error()
    }

    fn remove_paths(&mut self, _: &[Path]) -> Result<()> {
        create_read_only_error()
    }

    fn encode_file(&self) -> Result<Vec<u8>> {
        create_read_only_error()
    }
}
