//! serde's `EnumAccess` and `VariantAccess`.

use serde::de::{
    self, Deserialize, DeserializeSeed, Deserializer, IgnoredAny, Unexpected, Visitor,
};

use super::cursor::{Cursor, Fields, VariantForm};
use super::decoder::Decoder;
use super::key::KeyDeserializer;
use super::map::MapAccess;
use super::scalar::try_read_scalar;
use crate::{Error, Result};

/// Two references, so that a visitor keeps both in registers.
struct VariantAccess<'a, 'de, C: Cursor<'de>> {
    decoder: &'a mut Decoder<'de, C>,
    variant: &'a Variant<C::Key>,
}

struct Variant<Key> {
    /// The names of all variants of the enum.
    names: Fields,
    /// The variant's name, with the cursor at its content. `None` if the value is only the name.
    key: Option<Key>,
}

impl<'de, C: Cursor<'de>> Decoder<'de, C> {
    #[inline]
    pub(super) fn deserialize_variant<V: Visitor<'de>>(
        &mut self,
        variants: Fields,
        visitor: V,
    ) -> Result<V::Value> {
        let start = self.input.get_checkpoint();
        let visit = |visitor: V, decoder: &mut Self, key| {
            visitor
                .visit_enum(VariantAccess { decoder, variant: &Variant { names: variants, key } })
        };
        match self.input.open_variant(variants)? {
            Some(VariantForm::Name) => visit(visitor, self, None),
            Some(VariantForm::Tagged(key)) => {
                self.read_tagged(start, |decoder| visit(visitor, decoder, Some(key)))
            }
            Some(VariantForm::Map) => {
                self.read_map(None, visitor, |visitor, MapAccess { decoder, map }| {
                    if !decoder.advance_map(map)? {
                        return Err(Error::data("missing the name of a variant"));
                    }
                    let result = visit(visitor, decoder, Some(map.key));
                    if result.is_ok() {
                        decoder.expect_map_end(map)?;
                    }
                    result
                })
            }
            None => Err(self.create_type_error(&visitor)),
        }
    }

    /// Delivers a [`VariantForm::Tagged`] value as a map of one entry, which is the form that
    /// serde's buffer requires of an enum.
    #[cold]
    pub(super) fn deserialize_variant_as_map<V: Visitor<'de>>(
        &mut self,
        visitor: V,
    ) -> Result<V::Value> {
        let start = self.input.get_checkpoint();
        let Some(VariantForm::Tagged(key)) = self.input.open_variant(&[])? else {
            return Err(self.create_type_error(&visitor));
        };
        self.read_tagged(start, |decoder| {
            let variant = &Variant { names: &[], key: Some(key) };
            visitor.visit_map(SingleEntry {
                access: VariantAccess { decoder, variant },
                is_read: false,
            })
        })
    }

    #[cold]
    #[inline(never)]
    fn prepend_name(&mut self, key: C::Key, mut error: Error) -> Error {
        error.prepend_key(&self.input.cursor.get_key_text(key));
        error
    }

    #[inline(always)]
    fn read_tagged<T>(
        &mut self,
        start: C::Checkpoint,
        read: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.descend()?;
        let result = read(self);
        match &result {
            Ok(_) => self.remaining_depth += 1,
            Err(error) => self.abort_compound(start, error),
        }
        result
    }
}

impl<'de, C: Cursor<'de>> VariantAccess<'_, 'de, C> {
    #[inline(always)]
    fn read_name<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<K::Value> {
        let cursor = &mut self.decoder.input.cursor;
        let name = match self.variant.key {
            Some(key) => Some(cursor.get_key_text(key)),
            None => cursor.read_string(),
        };
        match name {
            Some(name) => {
                seed.deserialize(KeyDeserializer(name)).map_err(|error| self.locate_name(error))
            }
            None => Err(self.decoder.create_type_error(&"the name of a variant")),
        }
    }

    #[cold]
    #[inline(never)]
    fn locate_name(&mut self, mut error: Error) -> Error {
        if self.variant.key.is_some() {
            self.decoder.locate(&mut error, self.variant.key);
        }
        error
    }

    /// The variant's name, unless the value is only a name and so lacks the `expected` content.
    #[inline(always)]
    fn get_key(&self, expected: &'static str) -> Result<C::Key> {
        self.variant.key.ok_or_else(|| de::Error::invalid_type(Unexpected::UnitVariant, &expected))
    }

    #[inline(always)]
    fn read_content<T>(
        &mut self,
        expected: &'static str,
        read: impl FnOnce(&mut Decoder<'de, C>) -> Result<T>,
    ) -> Result<T> {
        let key = self.get_key(expected)?;
        self.decoder.read_once(read, |decoder, error| decoder.prepend_name(key, error))
    }

    /// Skips the content of a unit variant. It must be empty unless `#[serde(other)]` matched.
    fn skip_content(&mut self, key: C::Key) -> Result<()> {
        let name = self.decoder.input.cursor.get_key_bytes(key);
        let is_declared = self.variant.names.iter().any(|variant| variant.as_bytes() == name);
        self.read_content("unit variant", |decoder| {
            if is_declared && !decoder.input.is_unit() {
                return Err(decoder.create_type_error(&"a unit variant, which has no content"));
            }
            IgnoredAny::deserialize(decoder).map(drop)
        })
    }
}

impl<'de, C: Cursor<'de>> de::EnumAccess<'de> for VariantAccess<'_, 'de, C> {
    type Error = Error;
    type Variant = Self;

    #[inline]
    fn variant_seed<V: DeserializeSeed<'de>>(mut self, seed: V) -> Result<(V::Value, Self)> {
        Ok((self.read_name(seed)?, self))
    }
}

impl<'de, C: Cursor<'de>> de::VariantAccess<'de> for VariantAccess<'_, 'de, C> {
    type Error = Error;

    #[inline]
    fn unit_variant(mut self) -> Result<()> {
        self.variant.key.map_or(Ok(()), |key| self.skip_content(key))
    }

    fn newtype_variant_seed<T: DeserializeSeed<'de>>(mut self, seed: T) -> Result<T::Value> {
        self.read_content("newtype variant", |decoder| seed.deserialize(decoder))
    }

    #[inline]
    fn newtype_variant<T: Deserialize<'de>>(self) -> Result<T> {
        let key = self.get_key("newtype variant")?;
        match try_read_scalar(&mut self.decoder.input.cursor) {
            Some(value) => Ok(value),
            None => self.decoder.read_value(|decoder, error| decoder.prepend_name(key, error)),
        }
    }

    #[inline]
    fn tuple_variant<V: Visitor<'de>>(mut self, len: usize, visitor: V) -> Result<V::Value> {
        self.read_content("tuple variant", |decoder| decoder.deserialize_tuple(len, visitor))
    }

    #[inline]
    fn struct_variant<V: Visitor<'de>>(mut self, fields: Fields, visitor: V) -> Result<V::Value> {
        self.read_content("struct variant", |decoder| {
            decoder.deserialize_struct("", fields, visitor)
        })
    }
}

/// A variant as a map of one entry.
struct SingleEntry<'a, 'de, C: Cursor<'de>> {
    access: VariantAccess<'a, 'de, C>,
    is_read: bool,
}

impl<'de, C: Cursor<'de>> de::MapAccess<'de> for SingleEntry<'_, 'de, C> {
    type Error = Error;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>> {
        let is_read = std::mem::replace(&mut self.is_read, true);
        (!is_read).then(|| self.access.read_name(seed)).transpose()
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value> {
        self.access.read_content("a value", |decoder| seed.deserialize(decoder))
    }
}
