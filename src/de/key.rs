//! Deserializers for a map's key, which is always text.

use serde::de::{self, Deserializer, Error as _, Expected, IntoDeserializer, Unexpected, Visitor};

use super::cursor::Fields;
use crate::error::create_excerpt;
use crate::text::input::Text;
use crate::text::number::{self, BigInteger};
use crate::{Error, Result};

#[inline(always)]
pub fn visit_text<'de, V: Visitor<'de>, E: de::Error>(
    text: Text<'de, '_>,
    visitor: V,
) -> std::result::Result<V::Value, E> {
    match text {
        Text::Borrowed(text) => visitor.visit_borrowed_str(text),
        Text::Transient(text) => visitor.visit_str(text),
    }
}

/// Uses the narrowest method, as serde_json does, since some visitors implement no other.
pub fn visit_integer<'de, V: Visitor<'de>>(integer: BigInteger, visitor: V) -> Result<V::Value> {
    match integer {
        BigInteger::Positive(n) if integer.fits_64_bits() => visitor.visit_u64(n as u64),
        BigInteger::Negative(n) if integer.fits_64_bits() => visitor.visit_i64(n as i64),
        BigInteger::Positive(n) => visitor.visit_u128(n),
        BigInteger::Negative(n) => visitor.visit_i128(n),
    }
}

/// Parses a key as the type that is requested.
pub struct KeyDeserializer<'de, 'step>(pub Text<'de, 'step>);

impl KeyDeserializer<'_, '_> {
    fn parse<T>(&self, parse: fn(&[u8]) -> Option<T>, expected: &dyn Expected) -> Result<T> {
        parse(self.0.as_bytes()).ok_or_else(|| {
            let found = Unexpected::Str(&create_excerpt(&self.0));
            Error::custom(format_args!("invalid key: {found}, expected {expected}"))
        })
    }
}

macro_rules! deserialize_integers {
    ($($method:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
            visit_integer(self.parse(BigInteger::parse, &visitor)?, visitor)
        }
    )*};
}

impl<'de> Deserializer<'de> for KeyDeserializer<'de, '_> {
    type Error = Error;

    /// Always delivers text, since serde's buffer would take an integer for a field index.
    #[inline(always)]
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visit_text(self.0, visitor)
    }

    deserialize_integers! {
        deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 deserialize_i128
        deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 deserialize_u128
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let value = self.parse(|text| str::from_utf8(text).ok()?.parse().ok(), &visitor)?;
        visitor.visit_bool(value)
    }

    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let value = self.parse(number::parse_float, &visitor)?;
        visitor.visit_f32(value)
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let value = self.parse(number::parse_float, &visitor)?;
        visitor.visit_f64(value)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_some(self)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: Fields,
        visitor: V,
    ) -> Result<V::Value> {
        visitor.visit_enum((*self.0).into_deserializer())
    }

    serde::forward_to_deserialize_any! {
        char str string bytes byte_buf unit unit_struct seq tuple tuple_struct map struct
        identifier ignored_any
    }
}
