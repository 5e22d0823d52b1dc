//! From a [`Value`] to the PGE-X text that Moondust reads, by a [`Schema`].

use std::collections::BTreeMap;

use serde::{Serialize, Serializer};

use super::encoding::reject_nul;
use super::kind::list_keys;
use super::schema::{Element, Field, Presence, Syntax};
use super::{Kind, Schema, float, packed};
use crate::error::create_excerpt;
use crate::pgex::read::END;
use crate::pgex::with::VERBATIM;
use crate::pgex::{self, Options, write};
use crate::text::number;
use crate::{Error, Map, Result, Value, name};

impl Schema {
    /// Writes `value` as the text that [`decode`](Self::decode) reads, or returns `None` for a null
    /// or an empty list, which Moondust omits.
    ///
    /// It fails for a value that Moondust would reject, and for a name that
    /// [`check_new_name`](Self::check_new_name) rejects. An integer may be an integral float, a
    /// list may be its only element, and an empty list may be an empty object.
    pub fn encode(self, value: &Value) -> Result<Option<String>> {
        let mut encoder = Encoder { out: Vec::new(), options: &Options::new() };
        if is_omitted(self, value) {
            return Ok(None);
        }
        encoder.write_value(self, value)?;
        Ok(Some(String::from_utf8_lossy(&encoder.out).into_owned()))
    }
}

impl Kind {
    /// Writes `value` as a complete file of this kind, by [`Schema::encode`]. `options` apply to
    /// the unknown sections and markers.
    ///
    /// It fails if `value` has no section of this kind of file.
    ///
    /// ```
    /// use triform::{pgex::{self, moondust::Kind}, value};
    ///
    /// let level = value!({ "NPC": [{ "ID": 1, "X": 64.0, "FD": true }] });
    /// let text = Kind::Level.encode(&level, &pgex::Options::new())?;
    /// assert_eq!(text, b"NPC\nID:1;X:64;FD:1;\nNPC_END\n");
    /// assert!(Kind::Level.encode(&value!({}), &pgex::Options::new()).is_err());
    /// # Ok::<(), triform::Error>(())
    /// ```
    pub fn encode(self, value: &Value, options: &Options) -> Result<Vec<u8>> {
        self.check_keys(value)?;
        let (schema, mut encoder) = (self.schema(), Encoder { out: Vec::new(), options });
        let mut known =
            list_keys(value).into_iter().filter_map(|name| Some((name, schema.get(name)?)));
        if value.is_object() {
            encoder.write_value(schema, value)?;
        }
        if known.clone().all(|(name, schema)| is_omitted(schema, &value[name])) {
            // An empty list is written as an empty section, so that the file has a section.
            let (name, _) = known
                .find(|&(name, schema)| schema.item().is_some() && !value[name].is_null())
                .ok_or_else(|| Error::data(format_args!("the input has no section of {self}")))?;
            encoder.write_section(name, |_| Ok(()))?;
        }
        options.settings.check_size(encoder.out.len())?;
        Ok(encoder.out)
    }
}

fn is_omitted(schema: Schema, value: &Value) -> bool {
    let is_record = matches!(schema.syntax, Syntax::Record(_));
    match value {
        Value::Array(elements) => elements.is_empty() && (is_record || schema.item().is_some()),
        Value::Object(map) if is_record => map.iter().all(|(name, value)| {
            schema.get(name).map_or(value.is_null(), |schema| is_omitted(schema, value))
        }),
        // Lua encodes an empty list as `{}`.
        Value::Object(map) => map.is_empty() && schema.item().is_some(),
        _ => value.is_null(),
    }
}

/// Returns the shortest line that Moondust reads as a `record` of defaults: its first field.
pub(super) fn format_default_record(record: Schema) -> String {
    let first = record.get_fields().first().and_then(|field| {
        let text = field.schema.encode(&field.schema.default_value()).ok()??;
        Some(format!("{}:{text};", field.marker))
    });
    first.unwrap_or_default()
}

fn add_key_to_path<T>(result: Result<T>, key: &str) -> Result<T> {
    result.map_err(|mut error| {
        error.prepend_key(key);
        error
    })
}

#[cold]
fn create_type_error(schema: Schema, value: &Value) -> Error {
    let found = create_excerpt(&value.to_string());
    match schema.syntax {
        _ if schema.is_json() => Error::data(format_args!(
            "invalid value `{found}`, expected a string of JSON text; encode the value as a string"
        )),
        Syntax::String => Error::data(format_args!("invalid value `{found}`, expected a string")),
        syntax => Error::data(format_args!("invalid value `{found}`, expected {syntax}")),
    }
}

struct Encoder<'a> {
    out: Vec<u8>,
    options: &'a Options,
}

impl Encoder<'_> {
    fn write_value(&mut self, schema: Schema, value: &Value) -> Result<()> {
        let type_error = || create_type_error(schema, value);
        match (schema.syntax, value) {
            (Syntax::Bool, Value::Bool(bit)) => self.out.push(b'0' + u8::from(*bit)),
            (Syntax::Bool, _) if *value == 0 || *value == 1 => self.write_text(&value.to_string()),
            (Syntax::Integer { min, max }, Value::Number(number)) => {
                // Above 2^53 a float is no longer the integer that its author wrote.
                let from_float =
                    || float::to_integer(number.as_f64()?).filter(|n| n.abs() < 1 << 53);
                let integer = number.as_i128().or_else(|| from_float().map(i128::from));
                let integer = integer.filter(|integer| (min.into()..=max.into()).contains(integer));
                self.write_text(itoa::Buffer::new().format(integer.ok_or_else(type_error)?));
            }
            (Syntax::Float(precision), Value::Number(number)) => {
                let float = precision.check(number.as_f64().ok_or_else(type_error)?);
                match float.map_err(Error::data).map(|float| (float, float::to_integer(float)))? {
                    (_, Some(integer)) => number::write_signed(&mut self.out, integer),
                    (float, None) => number::write_float(&mut self.out, float, true),
                }
            }
            (Syntax::String, Value::String(text)) => self.write_string(text)?,
            (Syntax::Bits, Value::String(_) | Value::Number(_)) => {
                let digits = value.as_str().map_or_else(|| value.to_string(), String::from);
                if !digits.bytes().all(|digit| matches!(digit, b'0' | b'1')) {
                    return Err(type_error());
                }
                self.write_text(&digits);
            }
            (Syntax::Strings(Element::Entry), Value::Object(map)) => self.write_entries(map)?,
            (Syntax::Record(_), Value::Object(map)) => self.write_record(schema, map)?,
            (Syntax::Record(_), Value::Array(list)) if list.len() == 1 => {
                self.write_value(schema, &list[0])?
            }
            (Syntax::File(_), Value::Object(map)) => self.write_file(schema, map)?,
            _ => {
                let elements = value.as_array().map_or(std::slice::from_ref(value), |list| list);
                if matches!(schema.syntax, Syntax::ScrollPath) && !elements.len().is_multiple_of(4)
                {
                    return Err(type_error());
                }
                self.write_list(schema, schema.item().ok_or_else(type_error)?, elements)?;
            }
        }
        Ok(())
    }

    fn write_text(&mut self, text: &str) {
        self.out.extend_from_slice(text.as_bytes());
    }

    fn write_string(&mut self, text: &str) -> Result<()> {
        reject_nul(text).map_err(Error::data)?;
        write::write_string(&mut self.out, text.as_bytes());
        Ok(())
    }

    fn write_list(&mut self, list: Schema, item: Schema, elements: &[Value]) -> Result<()> {
        let [open, separator, close] = match list.syntax {
            Syntax::Bits => ["", "", ""],
            Syntax::Section(_) => ["", "\n", ""],
            _ => ["[", ",", "]"],
        };
        self.write_text(open);
        for (index, element) in elements.iter().enumerate() {
            self.write_text(if index > 0 { separator } else { "" });
            self.write_element(list, item, element).map_err(|mut error| {
                error.prepend_index(index);
                error
            })?;
        }
        self.write_text(close);
        Ok(())
    }

    fn write_element(&mut self, list: Schema, item: Schema, element: &Value) -> Result<()> {
        let start = self.out.len();
        let text = || element.as_str().map_or_else(|| element.to_string(), String::from);
        let canonical = match list.syntax {
            Syntax::Strings(Element::Integers(count)) => packed::parse_integers(&text(), count)
                .map(|integers| integers.iter().map(i64::to_string).collect::<Vec<_>>().join(",")),
            Syntax::Strings(Element::Setting) => {
                packed::parse_setting(&text()).map(|(key, value)| format!("{key}={value}"))
            }
            Syntax::Strings(Element::Entry) => packed::parse_entry(&text()).map(|_| text()),
            Syntax::Nested(_) => {
                // A string is the record's text, as the library's untyped reader returns it.
                let decoded = element.as_str().map(|text| item.decode(text)).transpose()?;
                self.write_value(item, decoded.as_ref().unwrap_or(element))?;
                Ok(String::from_utf8_lossy(&self.out.split_off(start)).into_owned())
            }
            Syntax::Section(_) if element.as_object().is_some_and(Map::is_empty) => {
                Err("a record must have at least one field".into())
            }
            Syntax::Section(_) if element.is_object() && is_omitted(item, element) => {
                self.write_value(item, element)?;
                self.write_text(&format_default_record(item));
                return Ok(());
            }
            _ => return self.write_value(item, element),
        };
        self.write_string(&canonical.map_err(Error::data)?)
    }

    fn write_entries(&mut self, map: &Map) -> Result<()> {
        let entries = map.iter().map(|(key, value)| {
            let entry = match value {
                Value::String(text) => packed::format_entry(key, text),
                Value::Number(number) => packed::format_entry(key, &number.to_string()),
                _ => Err(format!(
                    "invalid value `{}`, expected a string",
                    create_excerpt(&value.to_string())
                )),
            };
            add_key_to_path(entry.map(Value::from).map_err(Error::data), key)
        });
        self.write_value(Schema::strings(Element::Entry), &entries.collect::<Result<_>>()?)
    }

    fn write_record(&mut self, record: Schema, map: &Map) -> Result<()> {
        let fields = record.get_fields();
        let leading = fields.iter().find(|field| field.presence == Presence::Leading);
        let is_leading = |name: &str| leading.is_some_and(|field| field.marker == name);
        let entries = (map.iter().filter(|(name, _)| is_leading(name)))
            .chain(map.iter().filter(|(name, _)| !is_leading(name)));
        let mut legacy_name = None;
        for (name, value) in entries {
            let Some(field) = fields.iter().find(|field| field.marker == name) else {
                add_key_to_path(self.write_unknown_field(record, name, value), name)?;
                continue;
            };
            // An empty `SSS` cancels the legacy lists before it, so it is kept after one.
            let cancels_legacy =
                field.presence != Presence::Legacy && legacy_name == Some(field.schema.field_name);
            if !is_omitted(field.schema, value) || (cancels_legacy && value.is_array()) {
                self.write_text(name);
                self.out.push(b':');
                add_key_to_path(self.write_value(field.schema, value), name)?;
                self.out.push(b';');
                legacy_name = (field.presence == Presence::Legacy)
                    .then_some(field.schema.field_name)
                    .or(legacy_name);
            }
        }
        let is_missing = |field: &&Field| {
            matches!(field.presence, Presence::Required | Presence::Leading)
                && map.get(field.marker).is_none_or(Value::is_null)
        };
        let missing = fields.iter().find(is_missing);
        missing.map_or(Ok(()), |field| Err(serde::de::Error::missing_field(field.marker)))
    }

    fn write_unknown_field(&mut self, record: Schema, name: &str, value: &Value) -> Result<()> {
        record.check_new_name(name)?;
        if value.is_null() {
            return Ok(());
        }
        let section = self.serialize_entry("_", &BTreeMap::from([(name, Unknown(value))]))?;
        match section.lines().collect::<Vec<_>>()[..] {
            [_, field, _] if !value.is_object() => self.write_text(field),
            _ => {
                let message = "Moondust rejects a sub-section, so a field cannot contain an object";
                return Err(Error::data(message));
            }
        }
        Ok(())
    }

    fn write_file(&mut self, file: Schema, map: &Map) -> Result<()> {
        map.iter().try_for_each(|(name, value)| {
            let result = match file.get(name) {
                Some(schema) if is_omitted(schema, value) => Ok(()),
                Some(schema) => self.write_section(name, |encoder| {
                    encoder.write_value(schema, value).map(|()| encoder.out.push(b'\n'))
                }),
                None => {
                    file.check_new_name(name).and_then(|()| self.write_unknown_section(name, value))
                }
            };
            add_key_to_path(result, name)
        })
    }

    fn write_section(
        &mut self,
        name: &str,
        write_lines: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        self.write_text(&format!("{name}\n"));
        write_lines(self)?;
        self.write_text(&format!("{name}{END}\n"));
        Ok(())
    }

    fn write_unknown_section(&mut self, name: &str, value: &Value) -> Result<()> {
        let section = match value {
            Value::Null => return Ok(()),
            Value::String(text) => self.serialize_entry(name, &PlainText(text))?,
            _ if is_empty_collection(value) => self.serialize_entry(name, &Verbatim("\n"))?,
            _ => self.serialize_entry(name, &Unknown(value))?,
        };
        self.write_text(&section);
        Ok(())
    }

    /// Returns the PGE-X text of a document that has one entry.
    fn serialize_entry(&self, name: &str, value: &impl Serialize) -> Result<String> {
        let document = Unannotated(BTreeMap::from([(name, value)]));
        self.options.to_string(&document).map_err(|error| Error::data(error.message()))
    }
}

fn is_empty_collection(value: &Value) -> bool {
    value.as_array().is_some_and(Vec::is_empty) || value.as_object().is_some_and(Map::is_empty)
}

pub(super) struct Unannotated<T>(pub T);

impl<T: Serialize> Serialize for Unannotated<T> {
    fn serialize<S: Serializer>(&self, to: S) -> std::result::Result<S::Ok, S::Error> {
        to.serialize_newtype_struct(name::UNANNOTATED, &self.0)
    }
}

struct PlainText<'a>(&'a str);

impl Serialize for PlainText<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> std::result::Result<S::Ok, S::Error> {
        pgex::plain_text::serialize(self.0, to)
    }
}

struct Verbatim(&'static str);

impl Serialize for Verbatim {
    fn serialize<S: Serializer>(&self, to: S) -> std::result::Result<S::Ok, S::Error> {
        to.serialize_newtype_struct(VERBATIM, self.0)
    }
}

/// The value of an unknown name, without the annotations for null and for empty collections.
struct Unknown<'a>(&'a Value);

impl Serialize for Unknown<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> std::result::Result<S::Ok, S::Error> {
        match self.0 {
            value if is_empty_collection(value) => Verbatim("[]").serialize(to),
            Value::Array(elements) => to.collect_seq(elements.iter().map(Self)),
            Value::Object(map) => {
                let entries = map.iter().filter(|(_, value)| !value.is_null());
                to.collect_map(entries.map(|(name, value)| (name, Self(value))))
            }
            scalar => scalar.serialize(to),
        }
    }
}
