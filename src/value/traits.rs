//! `Serialize` and `Deserialize` for `Value`, `Map` and `Number`, and the JSON text built on them.

use std::fmt;
use std::str::FromStr;

use serde::de::{self, Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde::ser::{Serialize, Serializer};

use super::{Kind, Map, Number, Value};

/// The most that a size hint may reserve, since the hint can come from the input.
const MAX_RESERVED: usize = 4096;

impl Serialize for Value {
    #[inline]
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Null => serializer.serialize_unit(),
            Self::Bool(b) => serializer.serialize_bool(*b),
            Self::Number(n) => n.serialize(serializer),
            Self::String(text) => serializer.serialize_str(text),
            Self::Array(items) => serializer.collect_seq(items),
            Self::Object(map) => map.serialize(serializer),
        }
    }
}

impl Serialize for Map {
    #[inline]
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self)
    }
}

impl Serialize for Number {
    #[inline]
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        // Many serializers reject the 128-bit calls, so those are the last resort.
        match self.get_kind() {
            Kind::Positive(n) => match u64::try_from(n) {
                Ok(n) => serializer.serialize_u64(n),
                Err(_) => serializer.serialize_u128(n),
            },
            Kind::Negative(n) => match i64::try_from(n) {
                Ok(n) => serializer.serialize_i64(n),
                Err(_) => serializer.serialize_i128(n),
            },
            Kind::Float(float) => serializer.serialize_f64(float),
        }
    }
}

/// Defines `Visitor` methods that convert their argument.
macro_rules! visit {
    ($($method:ident($type:ty) => $convert:expr;)*) => {$(
        #[inline]
        fn $method<E: de::Error>(self, it: $type) -> Result<Self::Value, E> {
            Ok($convert(it))
        }
    )*};
}

struct ValueVisitor;

impl<'de> Visitor<'de> for ValueVisitor {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(crate::name::VALUE_EXPECTING)
    }

    visit! {
        visit_bool(bool) => Value::Bool;
        visit_i64(i64) => Value::from;
        visit_u64(u64) => Value::from;
        visit_i128(i128) => Value::from;
        visit_u128(u128) => Value::from;
        visit_f32(f32) => Value::from;
        visit_f64(f64) => Value::from;
        visit_str(&str) => Value::from;
        visit_string(String) => Value::String;
    }

    fn visit_unit<E: de::Error>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_none<E: de::Error>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_some<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        Value::deserialize(deserializer)
    }

    #[inline]
    fn visit_seq<A: SeqAccess<'de>>(self, mut access: A) -> Result<Value, A::Error> {
        let mut items = Vec::with_capacity(access.size_hint().unwrap_or(0).min(MAX_RESERVED));
        while let Some(item) = access.next_element()? {
            items.push(item);
        }
        Ok(Value::Array(items))
    }

    #[inline]
    fn visit_map<A: MapAccess<'de>>(self, access: A) -> Result<Value, A::Error> {
        MapVisitor.visit_map(access).map(Value::Object)
    }
}

struct MapVisitor;

impl<'de> Visitor<'de> for MapVisitor {
    type Value = Map;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a map")
    }

    fn visit_unit<E: de::Error>(self) -> Result<Map, E> {
        Ok(Map::new())
    }

    #[inline]
    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Map, A::Error> {
        let capacity = access.size_hint().unwrap_or(Map::RECORD_CAPACITY).min(MAX_RESERVED);
        let mut map = Map::new();
        // Not `next_entry`: requesting the key first makes veado read `a/b` as nested maps.
        while let Some(key) = access.next_key()? {
            if map.is_empty() {
                map = Map::with_capacity(capacity);
            }
            map.insert(key, access.next_value()?);
        }
        Ok(map)
    }
}

struct NumberVisitor;

impl Visitor<'_> for NumberVisitor {
    type Value = Number;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a number")
    }

    visit! {
        visit_i64(i64) => Number::from;
        visit_u64(u64) => Number::from;
        visit_i128(i128) => Number::from;
        visit_u128(u128) => Number::from;
        visit_f32(f32) => Number::from_f32;
        visit_f64(f64) => Number::from_any_f64;
    }
}

impl<'de> Deserialize<'de> for Value {
    #[inline]
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ValueVisitor)
    }
}

impl<'de> Deserialize<'de> for Map {
    #[inline]
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(MapVisitor)
    }
}

impl<'de> Deserialize<'de> for Number {
    #[inline]
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(NumberVisitor)
    }
}

/// Parses JSON.
impl FromStr for Value {
    type Err = crate::Error;

    fn from_str(json: &str) -> Result<Self, Self::Err> {
        super::json::parse(json)
    }
}

/// Parses JSON.
impl FromStr for Map {
    type Err = crate::Error;

    fn from_str(json: &str) -> Result<Self, Self::Err> {
        match json.parse()? {
            Value::Object(map) => Ok(map),
            other => crate::from_value(other),
        }
    }
}

/// Parses JSON.
impl FromStr for Number {
    type Err = crate::Error;

    fn from_str(json: &str) -> Result<Self, Self::Err> {
        crate::from_value(json.parse()?)
    }
}

/// Prints JSON, indented with `{:#}`. NaN and the infinities print as `null`.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        super::json::write(self, f)
    }
}

/// Prints JSON, indented with `{:#}`. NaN and the infinities print as `null`.
impl fmt::Display for Map {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        super::json::write(self, f)
    }
}
