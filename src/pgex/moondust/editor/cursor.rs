//! A position in a Moondust file, with the schema of the value there.

use crate::document::{Cursor, Position};
use crate::path::{Navigate, parse_index};
use crate::pgex::diff::value::is_canonical_integer;
use crate::pgex::moondust::{Schema, Shape};
use crate::pgex::{Document, Kind, Pgex};
use crate::{Map, Result, Value};

pub struct TypedCursor<'a> {
    cursor: Cursor<'a, Pgex>,
    /// `None` under a name that the model does not know, and inside JSON text.
    schema: Option<Schema>,
}

/// Returns the schema of what `segment` names in a value of `schema`. The values of a saved game's
/// data are items, under any key.
pub fn find_child_schema(schema: Schema, segment: &str) -> Option<Schema> {
    let is_item = || parse_index(segment).is_some() || schema.default_value().is_object();
    schema.item().map_or_else(|| schema.get(segment), |item| is_item().then_some(item))
}

/// Returns the member `name` of `record`, whose type is `schema`. An integer and an omitted field
/// are found without creating the record's nodes, which take ten times the memory of its text.
fn find_member<'a>(
    record: &Position<'a, Pgex>,
    name: &str,
    schema: Option<Schema>,
) -> Option<Cursor<'a, Pgex>> {
    let integer = match record.node.try_split_fields() {
        Some(fields) => {
            let (_, text) = fields.iter().find(|field| field.0 == name)?;
            schema.and_then(|schema| decode_integer(schema, text))
        }
        None => None,
    };
    integer.map(Cursor::Decoded).or_else(|| record.find_entry(name).map(Cursor::Node))
}

/// The fast path of [`Schema::decode`], for a number that prints as `text`.
fn decode_integer(schema: Schema, text: &str) -> Option<Value> {
    let is_number = matches!(schema.shape(), Shape::Integer | Shape::Float);
    (is_number && is_canonical_integer(text)).then(|| text.parse::<i32>().ok().map(Value::from))?
}

impl<'a> TypedCursor<'a> {
    pub fn from_root(document: &'a Document, schema: Schema) -> Self {
        Self { cursor: Cursor::Node(Position::from_root(document)), schema: Some(schema) }
    }

    /// Returns the position and the schema of a known file, section or record.
    fn find_container(&self) -> Option<(&Position<'a, Pgex>, Schema)> {
        let Cursor::Node(position) = &self.cursor else { return None };
        Some((position, self.schema.filter(|_| position.node.kind() != Kind::Field)?))
    }

    /// Returns the cursor that a path continues in: a known field is decoded, and so is JSON text.
    fn enter_value(&self) -> Cursor<'a, Pgex> {
        let Some(schema) = self.schema else { return self.cursor.clone() };
        let has_parts =
            schema.is_json() || matches!(schema.shape(), Shape::List(_) | Shape::Record(_));
        let value =
            has_parts.then(|| self.read_value().ok().flatten()).flatten().unwrap_or_default();
        Cursor::Decoded(match value.as_str() {
            Some(text) => text.parse().unwrap_or_default(),
            None => value,
        })
    }

    pub fn is_record(&self) -> bool {
        match self.find_container() {
            Some((_, schema)) => schema.item().is_none(),
            None => self.enter_value().is_record(),
        }
    }

    pub fn read_value(&self) -> Result<Option<Value>> {
        match (&self.cursor, self.schema) {
            // A null or an empty value has a type suffix and no text.
            (Cursor::Node(position), Some(schema))
                if position.node.name() == position.node.key() =>
            {
                let decode_field = |(marker, text): (&str, &str)| {
                    Some((marker.into(), decode_integer(schema.get(marker)?, text)?))
                };
                if let Some(fields) = position.node.try_split_fields()
                    && let Some(record) =
                        fields.into_iter().map(decode_field).collect::<Option<Map>>()
                {
                    return Ok(Some(record.into()));
                }
                let raw = self.read_raw();
                let text = String::from_utf8_lossy(&raw);
                if let Some(integer) = decode_integer(schema, &text) {
                    return Ok(Some(integer));
                }
                schema.decode(&text).map(Some).map_err(|error| position.node.attach_position(error))
            }
            (cursor, _) => cursor.read_value(),
        }
    }

    pub fn read_raw(&self) -> Vec<u8> {
        self.cursor.read_raw()
    }
}

impl Navigate for TypedCursor<'_> {
    fn find_child(&self, segment: &str) -> Option<Self> {
        let schema = self.schema.and_then(|schema| find_child_schema(schema, segment));
        let cursor = match self.find_container() {
            Some((list, schema)) if schema.item().is_some() => {
                Cursor::Node(list.find_item(parse_index(segment)?)?)
            }
            Some((record, _)) => find_member(record, segment, schema)?,
            None => self.enter_value().find_child(segment)?,
        };
        Some(Self { cursor, schema })
    }

    fn count_items(&self) -> Option<usize> {
        match self.find_container() {
            Some((list, schema)) => schema.item().map(|_| {
                if list.is_sole_item() && !list.node.has_records() {
                    0
                } else {
                    list.count_records()
                }
            }),
            None => self.enter_value().count_items(),
        }
    }

    fn list_keys(&self) -> Vec<String> {
        let Some((record, _)) = self.find_container() else {
            return self.enter_value().list_keys();
        };
        match record.node.try_split_fields() {
            Some(fields) => fields.iter().map(|field| field.0.into()).collect(),
            None => record.list_keys(),
        }
    }

    fn try_read_value(&self) -> Option<Value> {
        self.read_value().ok()?
    }

    fn is_sole_item(&self) -> bool {
        self.schema.is_none() && self.cursor.is_sole_item()
    }
}
