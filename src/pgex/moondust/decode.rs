//! From PGE-X text to a [`Value`] that has the text's own fields, typed by a [`Schema`].

use std::fmt;

use serde::de::{DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::schema::{Element, Syntax};
use super::{Kind, Schema, float, packed};
use crate::pgex::loss::{self, SectionRules};
use crate::text::input;
use crate::{Map, Value, pgex};

impl Schema {
    /// Reads `text` leniently, as the models do. It is a field's value as written in a file, a
    /// record's line, a section's lines or a complete file, according to this schema.
    ///
    /// A bit list is an array of bools, a record inside a string is an object, a float field with
    /// no fraction is an integer, and a saved game's data is an object of strings.
    pub fn decode(self, text: &str) -> crate::Result<Value> {
        let wrapped = match self.syntax {
            Syntax::File(_) => return self.deserialize(&mut pgex::Deserializer::from_str(text)),
            Syntax::Record(_) | Syntax::Section(_) => format!("$\n{text}\n$_END\n"),
            _ => format!("$:{text};"),
        };
        let entry = pgex::Deserializer::from_str(&wrapped).deserialize_map(OnlyEntry(self));
        entry.map_err(|error| crate::Error::data(error.message()))
    }
}

impl Kind {
    /// Reads a complete file by [`Schema::decode`]. It fails for a file of another kind.
    pub fn decode(self, file: &[u8]) -> crate::Result<Value> {
        let value = self.schema().decode(input::validate_utf8(file)?)?;
        self.check_keys(&value).map(|()| value)
    }

    /// Fails if [`decode`](Self::decode) would lose a value of `text`, as it does for a repeated
    /// marker.
    pub fn check_lossless(self, text: &str) -> crate::Result<()> {
        loss::check_document(text, &pgex::Options::new(), self.schema())
    }
}

impl SectionRules for Schema {
    const IS_ORDERED: bool = false;

    fn is_single_record(&self, section: &str) -> bool {
        self.get(section).is_some_and(|schema| schema.item().is_none())
    }

    fn has_nested_records(&self, section: &str, marker: &str) -> bool {
        let field = || self.get(section)?.item()?.get(marker);
        field().is_some_and(|field| matches!(field.syntax, Syntax::Nested(_)))
    }
}

/// Deserializes the value of a map's only entry.
struct OnlyEntry(Schema);

impl<'de> Visitor<'de> for OnlyEntry {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", self.0.syntax)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Value, A::Error> {
        entries.next_key::<serde::de::IgnoredAny>()?;
        entries.next_value_seed(self.0)
    }
}

/// Deserializes a value of this schema, or a null, as [`Schema::decode`] does.
impl<'de> DeserializeSeed<'de> for Schema {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<Value, D::Error> {
        from.deserialize_option(SchemaVisitor { schema: self, is_element: false })
    }
}

#[derive(Clone, Copy)]
struct SchemaVisitor {
    schema: Schema,
    /// Whether the value is an element of a list, and so cannot be a section of several records.
    is_element: bool,
}

impl<'de> DeserializeSeed<'de> for SchemaVisitor {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<Value, D::Error> {
        from.deserialize_option(self)
    }
}

impl<'de> Visitor<'de> for SchemaVisitor {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", self.schema.syntax)
    }

    fn visit_none<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_some<D: Deserializer<'de>>(self, from: D) -> Result<Value, D::Error> {
        match self.schema.syntax {
            Syntax::Bool => bool::deserialize(from).map(Value::from),
            Syntax::Integer { .. } => from.deserialize_i128(IntegerVisitor(self.schema)),
            Syntax::Float(_) => f64::deserialize(from).map(float::to_value),
            Syntax::String => String::deserialize(from).map(Value::from),
            Syntax::Strings(Element::Entry) => Vec::deserialize(from).map(decode_entries),
            Syntax::Record(_) if !self.is_element => from.deserialize_any(self),
            Syntax::Record(_) | Syntax::File(_) => from.deserialize_map(self),
            _ => from.deserialize_seq(self),
        }
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut elements: A) -> Result<Value, A::Error> {
        let Some(schema) = self.schema.item() else {
            // The lines of a section such as `HEAD` are one record.
            let mut merged = Map::new();
            while let Some(Value::Object(record)) = elements.next_element_seed(self.schema)? {
                merged.extend(record);
            }
            return Ok(merged.into());
        };
        let seed = Self { schema, is_element: true };
        std::iter::from_fn(|| elements.next_element_seed(seed).transpose()).collect()
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Value, A::Error> {
        let mut map = Map::new();
        while let Some(name) = entries.next_key::<String>()? {
            let value = match self.schema.get(&name) {
                Some(schema) => entries.next_value_seed(schema)?,
                None => entries.next_value()?,
            };
            map.insert(name, value);
        }
        Ok(map.into())
    }
}

/// Accepts any integer. Its errors describe the field's range, and not a Rust type.
struct IntegerVisitor(Schema);

impl Visitor<'_> for IntegerVisitor {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", self.0.syntax)
    }

    fn visit_i64<E>(self, integer: i64) -> Result<Value, E> {
        Ok(integer.into())
    }

    fn visit_u64<E>(self, integer: u64) -> Result<Value, E> {
        Ok(integer.into())
    }

    fn visit_i128<E>(self, integer: i128) -> Result<Value, E> {
        Ok(integer.into())
    }

    fn visit_u128<E>(self, integer: u128) -> Result<Value, E> {
        Ok(integer.into())
    }
}

/// Converts a saved game's data to an object, unless that would lose a repeated key or a part of
/// an entry.
fn decode_entries(entries: Vec<String>) -> Value {
    let parsed = entries.iter().filter(|entry| entry.matches('=').count() == 1);
    let parsed = parsed.flat_map(|entry| packed::parse_entry(entry));
    let map: Map = parsed.map(|(key, value)| (key, value.into())).collect();
    if map.len() == entries.len() { map.into() } else { entries.into() }
}
