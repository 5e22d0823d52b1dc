//! Pins each undocumented behaviour of serde and rustc that annotations or the retry depend on.

use std::any::type_name;
use std::cell::RefCell;
use std::collections::{BTreeMap, VecDeque};
use std::fmt;

use serde::de::value::{BytesDeserializer, MapDeserializer, StrDeserializer};
use serde::de::{self, DeserializeOwned, DeserializeSeed, IntoDeserializer, Visitor};
use serde::{Deserialize, Serialize};
use triform::pgex;

use crate::types;

types! {
    struct Switch { on: bool }
    struct Flat<T> { #[serde(flatten)] inner: T }
    #[serde(untagged)] enum Either { Flag(bool), Count(u8) }
}

thread_local!(static LOG: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) });

/// An error type that logs each message that it is constructed with.
#[derive(Debug)]
struct LoggedError;

impl fmt::Display for LoggedError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("logged")
    }
}

impl std::error::Error for LoggedError {}

impl de::Error for LoggedError {
    fn custom<T: fmt::Display>(message: T) -> Self {
        LOG.with_borrow_mut(|log| log.push(message.to_string()));
        Self
    }

    fn invalid_type(found: de::Unexpected, expected: &dyn de::Expected) -> Self {
        Self::custom(format_args!("{found:?} for {expected}"))
    }
}

/// Reads a map with these `entries`, and returns the errors that were constructed.
fn log_errors<'de, T: DeserializeOwned>(
    entries: Vec<(&str, impl IntoDeserializer<'de, LoggedError>)>,
) -> Vec<String> {
    _ = T::deserialize(MapDeserializer::new(entries.into_iter()));
    LOG.take()
}

#[test]
fn constructs_discarded_errors_through_format_error() {
    assert_eq!(
        log_errors::<Flat<Option<Switch>>>(vec![("on", 1u8)]),
        ["Unsigned(1) for a boolean"]
    );
}

#[test]
fn quotes_rejected_bytes() {
    assert_eq!(
        log_errors::<Flat<Switch>>(vec![("on", &[255u8][..])]),
        ["Bytes([255]) for a boolean"]
    );
    assert!(Either::deserialize(BytesDeserializer::<LoggedError>::new(&[255])).is_err());
    assert_eq!(LOG.take()[..2], ["Bytes([255]) for a boolean", "Bytes([255]) for u8"]);
}

#[test]
fn rejects_buffered_char() {
    assert_eq!(
        log_errors::<Flat<BTreeMap<String, String>>>(vec![("a", 'x')]),
        ["Char('x') for a string"]
    );
    assert!(log_errors::<Flat<serde_json::Value>>(vec![("a", 'x')]).is_empty());
}

#[test]
fn visits_variants_and_entries_in_order() {
    types! { #[serde(untagged)] enum Two { A { a: bool, b: String }, B { a: (), b: char } } }
    let errors = log_errors::<Two>(vec![("b", 2u8), ("a", 1u8)]);
    assert_eq!(errors[..2], ["Unsigned(2) for a string", "Unsigned(2) for a character"]);
}

/// Logs the typed access methods that are called, and fails on their `_seed` forms.
struct TypedAccess(u8);

impl TypedAccess {
    fn read<'de, T: Deserialize<'de>>(
        &mut self,
        method: &str,
        text: &str,
    ) -> Result<T, LoggedError> {
        LOG.with_borrow_mut(|log| log.push(format!("{method} {}", type_name::<T>())));
        self.0 += 1;
        T::deserialize(StrDeserializer::new(text))
    }
}

impl<'de> de::Deserializer<'de> for TypedAccess {
    type Error = LoggedError;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, LoggedError> {
        visitor.visit_map(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, LoggedError> {
        visitor.visit_seq(self)
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit
        unit_struct newtype_struct tuple tuple_struct map struct enum identifier ignored_any
    }
}

impl de::IntoDeserializer<'_, LoggedError> for TypedAccess {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

impl<'de> de::MapAccess<'de> for TypedAccess {
    type Error = LoggedError;

    fn next_key_seed<K: DeserializeSeed<'de>>(
        &mut self,
        _: K,
    ) -> Result<Option<K::Value>, LoggedError> {
        Err(LoggedError)
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, _: V) -> Result<V::Value, LoggedError> {
        Err(LoggedError)
    }

    fn next_key<K: Deserialize<'de>>(&mut self) -> Result<Option<K>, LoggedError> {
        (self.0 == 0).then(|| self.read("next_key", "name")).transpose()
    }

    fn next_value<V: Deserialize<'de>>(&mut self) -> Result<V, LoggedError> {
        self.read("next_value", "text")
    }
}

impl<'de> de::SeqAccess<'de> for TypedAccess {
    type Error = LoggedError;

    fn next_element_seed<T: DeserializeSeed<'de>>(
        &mut self,
        _: T,
    ) -> Result<Option<T::Value>, LoggedError> {
        Err(LoggedError)
    }

    fn next_element<T: Deserialize<'de>>(&mut self) -> Result<Option<T>, LoggedError> {
        (self.0 == 0).then(|| self.read("next_element", "text")).transpose()
    }
}

types! { struct Named { name: String } }

#[test]
fn calls_typed_access_methods() {
    types! { enum Outer { Inner(Flat<Switch>) } }
    assert_eq!(Named::deserialize(TypedAccess(0)).unwrap().name, "text");
    assert_eq!(Vec::<String>::deserialize(TypedAccess(0)).unwrap(), ["text"]);
    // A bare `Deserializer` can retry the content only if `newtype_variant` has its type.
    let outer = Outer::deserialize(&mut pgex::Deserializer::from_str("Inner\non:1;\nInner_END\n"));
    assert_eq!(outer.unwrap(), Outer::Inner(Flat { inner: Switch { on: true } }));
}

#[test]
fn names_field_identifier() {
    Named::deserialize(TypedAccess(0)).unwrap();
    let log = LOG.take();
    assert!(log[0].ends_with(">::deserialize::__Field"), "{log:?}");

    types! { enum Outer { Inner { name: String } } }
    let variant = de::value::MapDeserializer::new([("Inner", TypedAccess(0))].into_iter());
    Outer::deserialize(de::value::MapAccessDeserializer::new(variant)).unwrap();
    let log = LOG.take();
    assert!(log[0].ends_with(">::visit_enum::__Field"), "{log:?}");
}

/// Whether the bool inside `value` is annotated when `value` is a field.
fn is_annotated(value: impl Serialize) -> bool {
    #[derive(Serialize)]
    struct Field<T> {
        field: T,
    }
    pgex::to_string(&Field { field: value }).unwrap().contains("?bool:;")
}

#[test]
fn passes_untagged_enum_as_field_type() {
    assert!(is_annotated(Either::Flag(true)) && !is_annotated(true));
}

#[test]
fn collects_standard_collections_by_reference() {
    types! { #[serde(untagged)] enum Wrapped { List(Vec<Switch>), Map(BTreeMap<u8, bool>) } }
    let (list, map) = (vec![Switch { on: true }], BTreeMap::from([(1, true)]));
    assert!(
        !is_annotated(&list)
            && !is_annotated(&list[..])
            && !is_annotated(VecDeque::from(list.clone()))
            && !is_annotated(&map)
    );
    assert!(is_annotated(Wrapped::List(list)) && is_annotated(Wrapped::Map(map)));
}

#[test]
fn serializes_flatten_as_direct_map() {
    assert!(
        is_annotated(Flat { inner: Switch { on: true } }) && !is_annotated(Switch { on: true })
    );
}

#[test]
fn serializes_tag_as_str_field() {
    types! { #[serde(tag = "type")] enum Tagged { Struct { on: bool }, Newtype(Switch) } }
    assert!(
        is_annotated(Tagged::Struct { on: true })
            && is_annotated(Tagged::Newtype(Switch { on: true }))
    );
    assert!(!is_annotated((Named { name: "text".into() }, Switch { on: true })));
}

#[test]
fn formats_type_names_with_paths() {
    assert_eq!(
        type_name::<&Option<Box<[bool]>>>(),
        "&core::option::Option<alloc::boxed::Box<[bool]>>"
    );
    assert!(type_name::<serde_json::Value>().ends_with("::Value"));
}
