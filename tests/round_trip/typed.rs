//! Values of randomly generated types round-trip.

use std::collections::BTreeMap;
use std::fmt;

use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use serde::de::{
    DeserializeSeed, EnumAccess, Error as _, MapAccess, SeqAccess, VariantAccess, Visitor,
};
use serde::ser::{SerializeStruct, SerializeStructVariant, SerializeTuple, SerializeTupleVariant};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::formats::{Format, Veado};
use crate::{generate_float, generate_integer, generate_text, in_each_format, support};

const FIELDS: &[&str] = &["a", "b", "two words", "0"];
const VARIANTS: &[&str] = &["A", "a", "7", "odd one", "x/y"];

/// A value that serializes as the derived type with the same structure would.
#[derive(Clone, Debug, PartialEq)]
enum Data {
    None,
    Some(Box<Data>),
    Bool(bool),
    Integer(i64),
    Float(f64),
    Text(String),
    List(Vec<Data>),
    Tuple(Vec<Data>),
    Map(Vec<(String, Data)>),
    Struct(Vec<Data>),
    /// Its content is `None` in a unit variant, and a tuple or struct in a variant of that kind.
    Variant(&'static str, Box<Data>),
}

fn generate_data() -> impl Strategy<Value = Data> {
    let leaf = prop_oneof![
        1 => Just(Data::None),
        1 => any::<bool>().prop_map(Data::Bool),
        2 => generate_integer().prop_map(Data::Integer),
        2 => generate_float().prop_map(Data::Float),
        3 => generate_text().prop_map(Data::Text),
    ];
    leaf.prop_recursive(5, 24, 3, |inner| {
        prop_oneof![
            inner.clone().prop_map(|data| match data {
                Data::None => data,
                _ => Data::Some(Box::new(data)),
            }),
            vec(inner.clone(), 0..4).prop_map(Data::List),
            vec(inner.clone(), 0..4).prop_map(Data::Tuple),
            vec(inner.clone(), 0..=FIELDS.len()).prop_map(Data::Struct),
            btree_map(generate_text(), inner.clone(), 0..4)
                .prop_map(|map| Data::Map(map.into_iter().collect())),
            (prop::sample::select(VARIANTS), inner)
                .prop_map(|(name, data)| Data::Variant(name, Box::new(data))),
        ]
    })
}

impl Serialize for Data {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::None => serializer.serialize_none(),
            Self::Some(data) => serializer.serialize_some(data),
            Self::Bool(value) => value.serialize(serializer),
            Self::Integer(value) => value.serialize(serializer),
            Self::Float(value) => value.serialize(serializer),
            Self::Text(value) => value.serialize(serializer),
            Self::List(items) => items.serialize(serializer),
            Self::Map(entries) => {
                serializer.collect_map(entries.iter().map(|(key, value)| (key, value)))
            }
            Self::Tuple(items) => {
                let mut tuple = serializer.serialize_tuple(items.len())?;
                items.iter().try_for_each(|item| tuple.serialize_element(item))?;
                tuple.end()
            }
            Self::Struct(values) => {
                let mut fields = serializer.serialize_struct("S", values.len())?;
                FIELDS
                    .iter()
                    .zip(values)
                    .try_for_each(|(name, value)| fields.serialize_field(name, value))?;
                fields.end()
            }
            Self::Variant(name, content) => match &**content {
                Self::None => serializer.serialize_unit_variant("E", 0, name),
                Self::Tuple(items) => {
                    let mut tuple =
                        serializer.serialize_tuple_variant("E", 0, name, items.len())?;
                    items.iter().try_for_each(|item| tuple.serialize_field(item))?;
                    tuple.end()
                }
                Self::Struct(values) => {
                    let mut fields =
                        serializer.serialize_struct_variant("E", 0, name, values.len())?;
                    FIELDS
                        .iter()
                        .zip(values)
                        .try_for_each(|(name, value)| fields.serialize_field(name, value))?;
                    fields.end()
                }
                _ => serializer.serialize_newtype_variant("E", 0, name, content),
            },
        }
    }
}

/// Reads a value of the same type as this one.
impl<'de> DeserializeSeed<'de> for &Data {
    type Value = Data;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Data, D::Error> {
        match self {
            Data::None | Data::Some(_) => deserializer.deserialize_option(self),
            Data::Bool(_) => bool::deserialize(deserializer).map(Data::Bool),
            Data::Integer(_) => i64::deserialize(deserializer).map(Data::Integer),
            Data::Float(_) => f64::deserialize(deserializer).map(Data::Float),
            Data::Text(_) => String::deserialize(deserializer).map(Data::Text),
            Data::List(_) => deserializer.deserialize_seq(self),
            Data::Tuple(items) => deserializer.deserialize_tuple(items.len(), self),
            Data::Map(_) => deserializer.deserialize_map(self),
            Data::Struct(values) => {
                deserializer.deserialize_struct("S", &FIELDS[..values.len()], self)
            }
            Data::Variant(..) => deserializer.deserialize_enum("E", VARIANTS, self),
        }
    }
}

impl<'de> Visitor<'de> for &Data {
    type Value = Data;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{self:?}")
    }

    fn visit_none<E>(self) -> Result<Data, E> {
        Ok(Data::None)
    }

    fn visit_some<D: Deserializer<'de>>(self, deserializer: D) -> Result<Data, D::Error> {
        let Data::Some(template) = self else { return Err(D::Error::custom("not null")) };
        template.deserialize(deserializer).map(Box::new).map(Data::Some)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<Data, A::Error> {
        let (templates, new): (_, fn(_) -> _) = match self {
            Data::List(templates) => (templates, Data::List),
            Data::Tuple(templates) => (templates, Data::Tuple),
            _ => return Err(A::Error::custom("not a list")),
        };
        let items =
            templates.iter().map_while(|template| seq.next_element_seed(template).transpose());
        items.collect::<Result<_, _>>().map(new)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Data, A::Error> {
        let templates: Vec<(&str, _)> = match self {
            Data::Map(entries) => {
                entries.iter().map(|(key, template)| (&**key, template)).collect()
            }
            Data::Struct(values) => FIELDS.iter().copied().zip(values).collect(),
            _ => return Err(A::Error::custom("not a map")),
        };
        let mut entries = Vec::new();
        while let Some(key) = map.next_key::<String>()? {
            let index = templates
                .iter()
                .position(|template| template.0 == key)
                .ok_or(A::Error::custom(&key))?;
            entries.push((index, (key, map.next_value_seed(templates[index].1)?)));
        }
        entries.sort_by_key(|entry| entry.0);
        let entries = entries.into_iter().map(|entry| entry.1);
        Ok(match self {
            Data::Map(_) => Data::Map(entries.collect()),
            _ => Data::Struct(entries.map(|entry| entry.1).collect()),
        })
    }

    fn visit_enum<A: EnumAccess<'de>>(self, access: A) -> Result<Data, A::Error> {
        let (name, variant) = access.variant::<String>()?;
        let (Data::Variant(_, template), Some(name)) =
            (self, VARIANTS.iter().find(|known| **known == name))
        else {
            return Err(A::Error::custom(name));
        };
        let content = match &**template {
            Data::None => variant.unit_variant().map(|()| Data::None),
            template @ Data::Tuple(items) => variant.tuple_variant(items.len(), template),
            template @ Data::Struct(values) => {
                variant.struct_variant(&FIELDS[..values.len()], template)
            }
            template => variant.newtype_variant_seed(template),
        };
        Ok(Data::Variant(name, Box::new(content?)))
    }
}

thread_local! {
    static TEMPLATE: std::cell::RefCell<Data> = const { std::cell::RefCell::new(Data::None) };
}

/// Represents the type of [`TEMPLATE`], since the `from_*` functions take no seed.
struct Typed(Data);

impl<'de> Deserialize<'de> for Typed {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        TEMPLATE.with_borrow(|template| template.deserialize(deserializer).map(Self))
    }
}

impl Data {
    /// A veado key with a `/` needs the key and the value to be requested in one call.
    fn has_path_key(&self) -> bool {
        match self {
            Self::Some(data) | Self::Variant(_, data) => data.has_path_key(),
            Self::List(all) | Self::Tuple(all) | Self::Struct(all) => {
                all.iter().any(Self::has_path_key)
            }
            Self::Map(entries) => {
                entries.iter().any(|(key, data)| key.contains('/') || data.has_path_key())
            }
            _ => false,
        }
    }
}

fn assert_round_trip<F: Format>(data: &Data) {
    if F::NAME == "veado" && data.has_path_key() {
        return;
    }
    let bytes = F::to_vec(data).unwrap();
    TEMPLATE.set(data.clone());
    let through_value = F::from_slice(&bytes).and_then(F::from_value);
    for (entry_point, read) in [
        ("from_slice", F::from_slice(&bytes)),
        ("Deserializer", F::deserialize_direct(&bytes)),
        ("through a Value", through_value),
    ] {
        let read = read.map(|Typed(data)| data);
        assert!(
            read.as_ref().is_ok_and(|read| read == data),
            "{entry_point}: {read:?} from {}",
            F::show(&bytes)
        );
    }
}

type Paths = (
    BTreeMap<String, Option<f64>>,
    BTreeMap<String, BTreeMap<String, String>>,
    BTreeMap<String, Vec<f64>>,
);

fn assert_path_keys_round_trip(maps: Paths) {
    let bytes = Veado::to_vec(&maps).unwrap();
    let mut reads = vec![Veado::from_slice::<Paths>(&bytes), Veado::deserialize_direct(&bytes)];
    // A `Value` cannot distinguish the floats at `a/0` and `a/1` from a packed vector.
    if !maps.0.keys().any(|key| key.contains("/0")) {
        reads.push(Veado::from_slice(&bytes).and_then(Veado::from_value));
    }
    for read in reads {
        assert!(
            read.as_ref().is_ok_and(|read| *read == maps),
            "{read:?} from {}",
            Veado::show(&bytes)
        );
    }
}

fn generate_path() -> impl Strategy<Value = String> {
    prop_oneof![4 => "[ab01](/[ab01]){0,3}", 1 => generate_text()]
}

proptest! {
    #![proptest_config(support::create_seeded_config(2000))]

    #[test]
    fn round_trips_arbitrary_types(data in generate_data()) {
        in_each_format!(assert_round_trip(&data));
    }

    #[test]
    fn round_trips_maps_with_path_keys(
        flat in btree_map(generate_path(), prop::option::of(generate_float()), 0..5),
        nested in btree_map(generate_path(), btree_map(generate_path(), generate_text(), 0..3), 0..3),
        lists in btree_map(generate_path(), vec(generate_float(), 0..3), 0..4),
    ) {
        assert_path_keys_round_trip((flat, nested, lists));
    }
}
