//! Deserializing and serializing any record, with its unknown names.

use std::fmt;
use std::marker::PhantomData;

use serde::de::{self, Deserialize, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde::ser::{self, Serialize, SerializeMap, SerializeStruct, Serializer};

use super::schema::{Field, Syntax};
use super::{Kind, Schema, Shape, Unknown};

/// The code and tables that [`records`](super::macros::records) generates for each record.
pub(super) trait Record: Default {
    type Marker;
    const NAME: &str;
    /// The kind of file, if this is a complete one.
    const KIND: Option<Kind>;
    const MARKERS: &[&str];
    const SHAPES: &[(&str, Shape)];
    const FIELDS: &[Field];
    const SCHEMA: Schema = Schema::new(
        Shape::Record(Self::SHAPES),
        if Self::KIND.is_some() {
            Syntax::File(Self::FIELDS)
        } else {
            Syntax::Record(Self::FIELDS)
        },
    );

    fn parse_marker(name: &[u8]) -> Option<Self::Marker>;
    fn get_unknown(&self) -> &Unknown;
    fn get_unknown_mut(&mut self) -> &mut Unknown;
    fn read_fields<'de, A: MapAccess<'de>>(&mut self, map: &mut A) -> Result<(), A::Error>;
    /// Returns a bit for each known marker to write, since serde requires their count first.
    fn select_markers(&self) -> u64;
    /// Writes the fields whose bits are set in `markers`.
    fn write_fields<E: EntrySink>(&self, markers: u64, sink: &mut E) -> Result<(), E::Error>;

    /// Returns the markers of the fields that differ from their default, and the unknown names.
    fn list_names(&self) -> Vec<&str>;
    /// Returns the same for a file's `HEAD`, which is an unknown section if the kind has none.
    fn list_head_names(&self) -> Vec<&str> {
        self.get_unknown().list_markers("HEAD")
    }
    /// Returns `true` if the file or its `HEAD` has an unknown name.
    fn has_unknown_names(&self) -> bool {
        !self.get_unknown().is_empty()
    }
}

/// Overwrites the fields of `record` that the input contains. Records are too large to move.
#[inline]
pub(super) fn deserialize_into<'de, R: Record, D: Deserializer<'de>>(
    record: &mut R,
    from: D,
) -> Result<(), D::Error> {
    from.deserialize_struct(R::NAME, R::MARKERS, RecordVisitor(record))
}

struct RecordVisitor<'a, R>(&'a mut R);

impl<'de, R: Record> Visitor<'de> for RecordVisitor<'_, R> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "struct {}", R::NAME)
    }

    #[inline]
    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        self.0.read_fields(&mut map)?;
        match R::KIND {
            Some(kind) if self.0.has_unknown_names() => {
                kind.check_model(self.0).map_err(de::Error::custom)
            }
            _ => Ok(()),
        }
    }
}

/// Deserializes one record, or a list of records whose later fields replace the earlier ones.
pub(super) fn deserialize_merged<'de, R: Record, D: Deserializer<'de>>(
    record: &mut R,
    from: D,
) -> Result<(), D::Error> {
    from.deserialize_any(MergeVisitor(record))
}

struct MergeVisitor<'a, R>(&'a mut R);

impl<'de, R: Record> Visitor<'de> for MergeVisitor<'_, R> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "struct {}", R::NAME)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        self.0.read_fields(&mut map)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut records: A) -> Result<(), A::Error> {
        let mut unknown = Vec::new();
        while records.next_element_seed(MergeVisitor(self.0))?.is_some() {
            unknown.push(std::mem::take(self.0.get_unknown_mut()));
        }
        *self.0.get_unknown_mut() = Unknown::merge_all(unknown);
        Ok(())
    }
}

impl<'de, R: Record> DeserializeSeed<'de> for MergeVisitor<'_, R> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<(), D::Error> {
        deserialize_merged(self.0, from)
    }
}

/// Returns the next known marker, and stores the entries before it in `unknown`.
#[inline(always)]
pub(super) fn read_marker<'de, R: Record, A: MapAccess<'de>>(
    map: &mut A,
    unknown: &mut Unknown,
) -> Result<Option<R::Marker>, A::Error> {
    loop {
        match map.next_key::<Key<R>>()? {
            Some(Key::Known(marker)) => return Ok(Some(marker)),
            Some(Key::Unknown(name)) => unknown.read_entry(*name, map, R::KIND.is_some())?,
            None => break,
        }
    }
    unknown.finish_reading().map(|()| None)
}

/// A bit for each marker that a record has contained so far.
#[derive(Default)]
pub(super) struct SeenMarkers(u64);

impl SeenMarkers {
    /// Rejects a duplicate as a derived struct does, on which our readers retry with duplicates
    /// grouped.
    #[inline(always)]
    pub fn insert<E: de::Error>(&mut self, bit: u32, marker: &'static str) -> Result<(), E> {
        if self.0 >> bit & 1 == 1 {
            return Err(E::duplicate_field(marker));
        }
        self.0 |= 1 << bit;
        Ok(())
    }
}

enum Key<R: Record> {
    Known(R::Marker),
    #[allow(clippy::box_collection, reason = "the key is returned in registers")]
    Unknown(Box<String>),
}

impl<'de, R: Record> Deserialize<'de> for Key<R> {
    #[inline(always)]
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_identifier(KeyVisitor(PhantomData))
    }
}

struct KeyVisitor<R>(PhantomData<R>);

impl<R: Record> Visitor<'_> for KeyVisitor<R> {
    type Value = Key<R>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a marker")
    }

    #[inline(always)]
    fn visit_str<E: de::Error>(self, name: &str) -> Result<Key<R>, E> {
        self.visit_bytes(name.as_bytes())
    }

    #[inline(always)]
    fn visit_bytes<E: de::Error>(self, name: &[u8]) -> Result<Key<R>, E> {
        #[cold]
        fn copy_name<R: Record, E: de::Error>(name: &[u8]) -> Result<Key<R>, E> {
            Ok(Key::Unknown(Box::new(str::from_utf8(name).map_err(E::custom)?.into())))
        }
        R::parse_marker(name).map_or_else(|| copy_name(name), |marker| Ok(Key::Known(marker)))
    }
}

#[inline]
pub(super) fn serialize_fields<R: Record, S: Serializer>(
    record: &R,
    to: S,
) -> Result<S::Ok, S::Error> {
    if !record.get_unknown().is_empty() {
        return serialize_with_unknown(record, to);
    }
    let markers = record.select_markers();
    let mut fields = StructSink(to.serialize_struct(R::NAME, markers.count_ones() as usize)?);
    record.write_fields(markers, &mut fields)?;
    fields.0.end()
}

/// Only a map can have keys that are not known at compile time.
#[cold]
fn serialize_with_unknown<R: Record, S: Serializer>(record: &R, to: S) -> Result<S::Ok, S::Error> {
    let (markers, unknown) = (record.select_markers(), record.get_unknown());
    let len = markers.count_ones() as usize + unknown.iter().len();
    let mut map = MapSink(to.serialize_map(Some(len))?);
    record.write_fields(markers, &mut map)?;
    for (name, text) in unknown.iter_verbatim() {
        if R::parse_marker(name.as_bytes()).is_some() || (text.is_section() && R::KIND.is_none()) {
            let message = format_args!("`{name}` cannot be unknown in a `{}`", R::NAME);
            return Err(ser::Error::custom(message));
        }
        map.0.serialize_entry(name, &text)?;
    }
    map.0.end()
}

/// Returns `condition`, and makes the compiler emit a branch that is predicted not taken.
#[inline(always)]
pub(super) fn is_unlikely(condition: bool) -> bool {
    #[cold]
    #[inline]
    fn mark_cold_path() {}
    if condition {
        mark_cold_path();
    }
    condition
}

/// The common interface of `SerializeStruct` and `SerializeMap`.
pub(super) trait EntrySink {
    type Error;

    fn write_entry(&mut self, key: &'static str, value: &impl Serialize)
    -> Result<(), Self::Error>;
}

struct StructSink<S>(S);
struct MapSink<S>(S);

impl<S: SerializeStruct> EntrySink for StructSink<S> {
    type Error = S::Error;

    #[inline(always)]
    fn write_entry(&mut self, key: &'static str, value: &impl Serialize) -> Result<(), S::Error> {
        self.0.serialize_field(key, value)
    }
}

impl<S: SerializeMap> EntrySink for MapSink<S> {
    type Error = S::Error;

    fn write_entry(&mut self, key: &'static str, value: &impl Serialize) -> Result<(), S::Error> {
        self.0.serialize_entry(key, value)
    }
}
