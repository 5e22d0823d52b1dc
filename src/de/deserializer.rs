//! serde's `Deserializer` for a value inside a document.

use serde::de::value::MapDeserializer;
use serde::de::{self, Deserialize, Expected, IntoDeserializer, Visitor};

use super::ambiguous::{self, Substitute};
use super::cursor::{Cursor, Fields, SeqType};
use super::decoder::Decoder;
use super::key::{visit_integer, visit_text};
use super::kind::ValueKind;
use super::seq::PositionalFields;
use crate::text::input::Text;
use crate::text::number::BigInteger;
use crate::{Error, Result, name};

impl<'de, C: Cursor<'de>> Decoder<'de, C> {
    #[inline(always)]
    fn deserialize_integer<V: Visitor<'de>>(&mut self, visitor: V) -> Result<V::Value> {
        match self.input.try_read_integer() {
            Some(integer) => visit_i64(integer, visitor),
            None => self.deserialize_integer_slow(visitor),
        }
    }

    #[cold]
    #[inline(never)]
    fn deserialize_integer_slow<V: Visitor<'de>>(&mut self, visitor: V) -> Result<V::Value> {
        match self.input.read_integer() {
            Some(integer) => visit_integer(integer, visitor),
            None => Err(self.create_type_error(&visitor)),
        }
    }

    /// serde's buffer rejects 128-bit integers, so only our own `Value` gets one. Other visitors
    /// get a float, as they do from serde_json.
    #[inline(never)]
    fn deserialize_number_slow<V: Visitor<'de>>(&mut self, visitor: V) -> Result<V::Value> {
        let is_own_value = |visitor: &dyn Expected| visitor.to_string() == name::VALUE_EXPECTING;
        let start = self.input.get_checkpoint();
        match self.input.read_integer() {
            Some(BigInteger::Positive(0)) => {
                self.input.restore(start);
                let is_negative = self.input.read_float().is_some_and(f64::is_sign_negative);
                if is_negative { visitor.visit_f64(-0.0) } else { visitor.visit_u64(0) }
            }
            Some(integer) if integer.fits_64_bits() || is_own_value(&visitor) => {
                visit_integer(integer, visitor)
            }
            Some(integer) => visitor.visit_f64(integer.to_f64()),
            None => de::Deserializer::deserialize_f64(self, visitor),
        }
    }

    /// The kind that `deserialize_any` delivers. All visitors share this code.
    #[inline(never)]
    fn choose_kind(&mut self) -> Result<std::result::Result<ValueKind, Substitute>> {
        let inference = self.input.infer_kind()?;
        Ok(self.ambiguity.choose_kind(self.input.get_value_id(), self.remaining_depth, inference))
    }

    /// Reads a struct from a sequence of its field values.
    #[cold]
    #[inline(never)]
    pub(super) fn deserialize_positional<V: Visitor<'de>>(
        &mut self,
        fields: Fields,
        visitor: V,
    ) -> Result<V::Value> {
        let mut seq = PositionalFields::new(self);
        seq.open(fields.len(), &visitor)?;
        match visitor.visit_seq(&mut seq) {
            Ok(value) => seq.close().map(|()| value),
            Err(error) => Err(seq.abort(error)),
        }
    }

    #[cold]
    pub(super) fn deserialize_spanned<V: Visitor<'de>>(&mut self, visitor: V) -> Result<V::Value> {
        let span = self.input.get_span()?;
        visitor.visit_map(serde_spanned::de::SpannedDeserializer::new(self, span))
    }

    /// The JSON text for a `serde_json::value::RawValue`, which serializes as a struct with one
    /// field. Any other value is converted to JSON.
    #[cold]
    fn read_raw_json(&mut self) -> Result<String> {
        let start = self.input.get_checkpoint();
        let mut map = C::Map::default();
        let cursor = &mut self.input.cursor;
        let mut json = None;
        if cursor.open_map(&[], &mut map)? {
            if let Ok(Some(key)) = cursor.next_key(&mut map)
                && cursor.get_key_bytes(key) == RAW_VALUE.as_bytes()
            {
                json = cursor.read_string().map(|text| text.to_owned());
            }
            cursor.close_map(&map);
        }
        self.input.restore(start);
        json.map_or_else(|| Ok(serde_json::Value::deserialize(self)?.to_string()), Ok)
    }
}

/// The struct name and field name of `serde_json::value::RawValue`.
const RAW_VALUE: &str = "$serde_json::private::RawValue";

/// Calls `visit_u64` where possible, as serde_json does.
#[inline(always)]
fn visit_i64<'de, V: Visitor<'de>>(integer: i64, visitor: V) -> Result<V::Value> {
    if integer < 0 { visitor.visit_i64(integer) } else { visitor.visit_u64(integer as u64) }
}

macro_rules! deserialize_integers {
    ($($method:ident)*) => {$(
        #[inline]
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
            self.deserialize_integer(visitor)
        }
    )*};
}

impl<'de, C: Cursor<'de>> de::Deserializer<'de> for &mut Decoder<'de, C> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.choose_kind()? {
            Ok(ValueKind::Null) => visitor.visit_unit(),
            Ok(ValueKind::Bool) => self.deserialize_bool(visitor),
            Ok(ValueKind::Number) => match self.input.try_read_integer() {
                Some(integer) => visit_i64(integer, visitor),
                None => self.deserialize_number_slow(visitor),
            },
            Ok(ValueKind::String) => self.deserialize_str(visitor),
            Ok(ValueKind::Seq) => self.deserialize_seq(visitor),
            Ok(ValueKind::Map | ValueKind::KeyPrefix) => self.deserialize_map(visitor),
            Ok(ValueKind::Enum) => self.deserialize_variant_as_map(visitor),
            Err(Substitute::LimitError) => Err(ambiguous::create_limit_error()),
            Err(Substitute::Probe) => {
                visitor.visit_bytes(&ambiguous::encode_probe(self.input.get_value_id()))
            }
            Err(Substitute::Char) => visitor.visit_char(char::REPLACEMENT_CHARACTER),
        }
    }

    deserialize_integers! {
        deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 deserialize_i128
        deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 deserialize_u128
    }

    #[inline]
    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.input.try_read_bool().or_else(|| self.input.read_bool()) {
            Some(value) => visitor.visit_bool(value),
            None => Err(self.create_type_error(&visitor)),
        }
    }

    #[inline]
    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.input.try_read_float().or_else(|| self.input.read_float()) {
            Some(value) => visitor.visit_f32(value),
            None => Err(self.create_type_error(&visitor)),
        }
    }

    #[inline]
    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.input.try_read_float().or_else(|| self.input.read_float()) {
            Some(value) => visitor.visit_f64(value),
            None => Err(self.create_type_error(&visitor)),
        }
    }

    #[inline]
    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.input.read_string() {
            Some(text) => visit_text(text, visitor),
            None => Err(self.create_type_error(&visitor)),
        }
    }

    #[inline]
    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.deserialize_str(visitor)
    }

    #[inline]
    fn deserialize_char<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.deserialize_str(visitor)
    }

    #[inline]
    fn deserialize_identifier<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.deserialize_str(visitor)
    }

    fn deserialize_bytes<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        if let Some(bytes) = self.input.read_bytes() {
            return visitor.visit_byte_buf(bytes);
        }
        if self.input.infer_kind()?.kind == ValueKind::String {
            match self.input.read_string() {
                Some(Text::Borrowed(text)) => return visitor.visit_borrowed_bytes(text.as_bytes()),
                Some(Text::Transient(text)) => return visitor.visit_bytes(text.as_bytes()),
                None => {}
            }
        }
        visitor.visit_byte_buf(Vec::deserialize(self)?)
    }

    fn deserialize_byte_buf<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.deserialize_bytes(visitor)
    }

    #[inline(always)]
    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        if self.input.is_null() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        if self.input.is_null() {
            visitor.visit_unit()
        } else {
            Err(self.create_type_error(&visitor))
        }
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value> {
        self.deserialize_unit(visitor)
    }

    #[inline]
    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value> {
        if name == RAW_VALUE {
            let entry = (RAW_VALUE, self.read_raw_json()?);
            return visitor.visit_map(MapDeserializer::new([entry].into_iter()));
        } else if name.starts_with('$')
            && let Some(text) = self.input.read_verbatim(name)?
        {
            return visit_text(text, visitor);
        }
        visitor.visit_newtype_struct(self)
    }

    #[inline(always)]
    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.read_seq(SeqType::List, visitor)
    }

    #[inline(always)]
    fn deserialize_tuple<V: Visitor<'de>>(self, len: usize, visitor: V) -> Result<V::Value> {
        self.read_seq(SeqType::Tuple(len), visitor)
    }

    #[inline]
    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        len: usize,
        visitor: V,
    ) -> Result<V::Value> {
        self.deserialize_tuple(len, visitor)
    }

    #[inline]
    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.read_map(
            None,
            visitor,
            #[inline(always)]
            |visitor, map| visitor.visit_map(map),
        )
    }

    #[inline(always)]
    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        fields: Fields,
        visitor: V,
    ) -> Result<V::Value> {
        if name.starts_with('$') && serde_spanned::de::is_spanned(name) {
            return self.deserialize_spanned(visitor);
        }
        self.read_map(
            Some(fields),
            visitor,
            #[inline(always)]
            |visitor, map| visitor.visit_map(map),
        )
    }

    #[inline]
    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        variants: Fields,
        visitor: V,
    ) -> Result<V::Value> {
        self.deserialize_variant(variants, visitor)
    }

    #[inline]
    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        if self.input.try_skip().is_none() && !self.input.skip(self.remaining_depth)? {
            return Err(self.settings.create_depth_error());
        }
        visitor.visit_unit()
    }
}

impl<'de, C: Cursor<'de>> IntoDeserializer<'de, Error> for &mut Decoder<'de, C> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}
