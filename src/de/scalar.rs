//! The fast paths of scalars and field names, as deserializers whose error costs nothing. After
//! one, the caller deserializes again with the general deserializer.

use std::fmt;

use serde::de::{Deserialize, Deserializer, Visitor};

use super::cursor::Cursor;
use super::key::visit_text;
use crate::type_name;

/// Reads a `T` if it is a scalar in canonical form. Otherwise the cursor has not moved.
#[inline(always)]
pub fn try_read_scalar<'de, T: Deserialize<'de>>(cursor: &mut impl Cursor<'de>) -> Option<T> {
    let start = type_name::is_scalar::<T>().then(|| cursor.get_checkpoint())?;
    let value = T::deserialize(ScalarDeserializer(cursor)).ok();
    // Only such a type can reject a value that has been consumed.
    if value.is_none() && type_name::is_wrapped_scalar::<T>() {
        cursor.restore(start);
    }
    value
}

/// Reads a struct's field name from bytes, which need no UTF-8 validation.
#[inline(always)]
pub fn try_read_field_name<'de, K: Deserialize<'de>>(name: &[u8]) -> Option<K> {
    K::deserialize(FieldNameDeserializer(name)).ok()
}

#[derive(Debug)]
struct SlowPath;

type Result<T> = std::result::Result<T, SlowPath>;

impl fmt::Display for SlowPath {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("the value needs the general deserializer")
    }
}

impl std::error::Error for SlowPath {}

impl serde::de::Error for SlowPath {
    #[inline(always)]
    fn custom<T>(_: T) -> Self {
        Self
    }
}

struct ScalarDeserializer<'a, C>(&'a mut C);

macro_rules! deserialize_scalars {
    ($($method:ident => $read:ident, $visit:ident;)*) => {$(
        #[inline(always)]
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
            visitor.$visit(self.0.$read().ok_or(SlowPath)?)
        }
    )*};
}

impl<'de, C: Cursor<'de>> Deserializer<'de> for ScalarDeserializer<'_, C> {
    type Error = SlowPath;

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value> {
        Err(SlowPath)
    }

    deserialize_scalars! {
        deserialize_bool => try_read_bool, visit_bool;
        deserialize_f32 => try_read_float, visit_f32;
        deserialize_f64 => try_read_float, visit_f64;
        deserialize_i8 => try_read_integer, visit_i8;
        deserialize_i16 => try_read_integer, visit_i16;
        deserialize_i32 => try_read_integer, visit_i32;
        deserialize_i64 => try_read_integer, visit_i64;
        deserialize_i128 => try_read_integer, visit_i128;
        deserialize_u8 => try_read_integer, visit_u8;
        deserialize_u16 => try_read_integer, visit_u16;
        deserialize_u32 => try_read_integer, visit_u32;
        deserialize_u64 => try_read_integer, visit_u64;
        deserialize_u128 => try_read_integer, visit_u128;
    }

    #[inline(always)]
    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visit_text(self.0.read_string().ok_or(SlowPath)?, visitor)
    }

    /// No scalar can be read from a null.
    #[inline(always)]
    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_some(self)
    }

    serde::forward_to_deserialize_any! {
        char str bytes byte_buf unit unit_struct newtype_struct seq tuple tuple_struct map struct
        enum identifier ignored_any
    }
}

struct FieldNameDeserializer<'step>(&'step [u8]);

impl<'de> Deserializer<'de> for FieldNameDeserializer<'_> {
    type Error = SlowPath;

    #[inline]
    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value> {
        Err(SlowPath)
    }

    #[inline(always)]
    fn deserialize_identifier<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_bytes(self.0)
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf option
        unit unit_struct newtype_struct seq tuple tuple_struct map struct enum ignored_any
    }
}
