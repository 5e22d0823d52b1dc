//! The markers and sections that the models do not name.

use std::fmt;

use indexmap::IndexMap;
use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Serialize, Serializer, ser};

use super::encoding::reject_nul;
use crate::error::create_excerpt;
use crate::pgex::document::encode_name;
use crate::pgex::read;
use crate::pgex::with::VERBATIM;
use crate::text::input;

/// A record's unknown markers, or a file's unknown sections, kept verbatim.
///
/// They are written after the known ones. To other formats each is a string, and a section's string
/// starts with a line end. An empty `Unknown` allocates nothing.
///
/// ```
/// use triform::pgex::{self, moondust::Section};
///
/// let section: Section = pgex::from_str(r#"SC:0;MF2:"b.ogg";MFSEC:0;"#)?;
/// assert_eq!(section.unknown.get("MF2"), Some("\"b.ogg\""));
/// # Ok::<(), triform::Error>(())
/// ```
#[derive(Clone, Default)]
#[allow(clippy::box_collection, reason = "every record has one, so it is kept to a word")]
pub struct Unknown(Option<Box<Vec<(String, Text)>>>);

/// A field's value or, after a line end, a section's lines.
#[derive(Clone, Eq, PartialEq)]
pub(super) struct Text(String);

/// The text of an annotation while its record is read. No value is a bare `;`.
const ANNOTATION: &str = ";";

impl Unknown {
    /// Whether there is nothing unknown.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.get_entries().is_empty()
    }

    /// A marker's value with its quotes and escapes, or a section's lines.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.iter().find(|entry| entry.0 == name).map(|entry| entry.1)
    }

    /// Each name with its text, in the file's order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, &str)> {
        self.iter_verbatim().map(|(name, text)| (name, text.get_lines().unwrap_or(&text.0)))
    }

    /// Removes a marker or a section, and returns whether it was present.
    pub fn remove(&mut self, name: &str) -> bool {
        let Some(entries) = &mut self.0 else { return false };
        entries.extract_if(.., |entry| entry.0 == name).count() > 0
    }

    #[inline]
    fn get_entries(&self) -> &[(String, Text)] {
        self.0.as_deref().map_or(&[], Vec::as_slice)
    }

    pub(super) fn iter_verbatim(&self) -> impl ExactSizeIterator<Item = (&str, &Text)> {
        self.get_entries().iter().map(|(name, text)| (name.as_str(), text))
    }

    /// Merges the unknown fields of several records. The last value of a marker is kept.
    pub(super) fn merge_all(records: Vec<Self>) -> Self {
        let entries = records.into_iter().flat_map(|record| record.0).flat_map(|entries| *entries);
        let merged: IndexMap<_, _, foldhash::fast::RandomState> = entries.collect();
        Self((!merged.is_empty()).then(|| Box::new(merged.into_iter().collect())))
    }

    pub(super) fn has_fields(&self) -> bool {
        self.iter_verbatim().any(|(_, text)| !text.is_section())
    }

    /// Returns the markers in the unknown `section`.
    pub(super) fn list_markers(&self, section: &str) -> Vec<&str> {
        list_markers(self.get(section).unwrap_or_default())
    }

    /// Stores the next value of `map` under `name`.
    #[cold]
    pub(super) fn read_entry<'de, A: MapAccess<'de>>(
        &mut self,
        name: String,
        map: &mut A,
        is_in_file: bool,
    ) -> Result<(), A::Error> {
        let text = map.next_value_seed(Verbatim { name: &name, is_in_file })?;
        self.0
            .get_or_insert_default()
            .push((name, text.unwrap_or_else(|| Text(ANNOTATION.into()))));
        Ok(())
    }

    /// Removes the annotations, and rejects a duplicate as [`SeenMarkers`](super::record::SeenMarkers)
    /// does.
    #[inline(always)]
    pub(super) fn finish_reading<E: de::Error>(&mut self) -> Result<(), E> {
        #[cold]
        fn finish_slow<E: de::Error>(entries: &mut Vec<(String, Text)>) -> Result<(), E> {
            let mut names = foldhash::HashSet::default();
            if entries.len() > 1
                && let Some((name, _)) = entries.iter().find(|(name, _)| !names.insert(name))
            {
                return Err(E::custom(format_args!("duplicate field `{}`", create_excerpt(name))));
            }
            entries.retain(|(_, text)| text.0 != ANNOTATION);
            Ok(())
        }
        self.0.as_deref_mut().map_or(Ok(()), finish_slow)
    }
}

/// Returns the markers in `lines`, as far as they are records.
pub(super) fn list_markers(lines: &str) -> Vec<&str> {
    let mut markers = Vec::new();
    for line in lines.lines() {
        let mut fields = read::Fields::new(line.as_bytes(), 0);
        while let Ok(Some(field)) = fields.next(line.as_bytes()) {
            markers.push(line[field.marker].trim_ascii());
        }
    }
    markers
}

impl PartialEq for Unknown {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.get_entries() == other.get_entries()
    }
}

impl Eq for Unknown {}

impl fmt::Debug for Unknown {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}

impl Text {
    fn get_lines(&self) -> Option<&str> {
        self.0.strip_prefix('\n')
    }

    pub(super) fn is_section(&self) -> bool {
        self.get_lines().is_some()
    }

    /// Returns `true` if the text, written under `name`, parses as exactly one field or section. Text
    /// from another format could otherwise add fields or sections.
    fn is_contained(&self, name: &str) -> bool {
        let Some(lines) = self.get_lines() else {
            let field = [b"A:", self.0.as_bytes(), b";"].concat();
            let read = read::Fields::new(&field, 0).next(&field);
            return matches!(read, Ok(Some(read)) if read.value.end == field.len() - 1);
        };
        let name = encode_name(name);
        let section = format!("{name}\n{lines}{name}{}", read::END);
        input::find_conflict(lines).is_none()
            && read::parse_section(&section, 0..section.len())
                .is_ok_and(|section| section.body.len() == lines.len())
    }
}

impl Serialize for Text {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        if !self.is_section() {
            reject_nul(&self.0).map_err(ser::Error::custom)?;
        }
        to.serialize_newtype_struct(VERBATIM, &self.0)
    }
}

/// Reads an unknown value. An annotation for null or for an empty value gives `None`.
struct Verbatim<'a> {
    name: &'a str,
    /// Whether the parent is a file, which may also have sections, and not a record.
    is_in_file: bool,
}

impl<'de> DeserializeSeed<'de> for Verbatim<'_> {
    type Value = Option<Text>;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<Self::Value, D::Error> {
        from.deserialize_newtype_struct(VERBATIM, self)
    }
}

impl<'de> Visitor<'de> for Verbatim<'_> {
    type Value = Option<Text>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let what = if self.is_in_file { "a section's lines" } else { "a field's value" };
        write!(f, "{what} in PGE-X, since `{}` is unknown to Moondust", create_excerpt(self.name))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Self::Value, E> {
        let text = Text(text.into());
        let found = match (text.is_section(), self.is_in_file) {
            (true, false) => "a sub-section",
            _ if !text.is_contained(self.name) => "text that would end early",
            _ => return Ok(Some(text)),
        };
        Err(E::invalid_value(de::Unexpected::Other(found), &self))
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, from: D) -> Result<Self::Value, D::Error> {
        from.deserialize_any(self)
    }

    fn visit_unit<E>(self) -> Result<Self::Value, E> {
        Ok(None)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self::Value, A::Error> {
        match items.next_element()? {
            Some(IgnoredAny) => Err(de::Error::invalid_type(de::Unexpected::Seq, &self)),
            None => Ok(None),
        }
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        match map.next_key()? {
            Some(IgnoredAny) => Err(de::Error::invalid_type(de::Unexpected::Map, &self)),
            None => Ok(None),
        }
    }
}
