//! Any type into a [`Value`].

use serde::Serialize;

use super::{Map, Number, Value};
use crate::Result;
use crate::ser::{
    Encode, Encoder, EncoderOwner, KeyOrigin, Sink, ValueSerializer, forward_to_serializer,
};
use crate::settings::{Annotations, Settings};
use crate::text::number::{BigInteger, Float};

/// Converts a value of any type into a [`Value`].
///
/// ```
/// assert_eq!(triform::to_value((1, "two"))?, triform::value!([1, "two"]));
/// # Ok::<(), triform::Error>(())
/// ```
pub fn to_value<T: Serialize>(value: T) -> Result<Value> {
    Builder::build(&value, Settings::default())
}

/// The serializer behind [`to_value`].
#[derive(Debug)]
pub struct Serializer;

impl Serializer {
    fn begin_document(self) -> Encoder<Builder> {
        Builder::create_encoder(Settings::default())
    }
}

impl serde::Serializer for Serializer {
    forward_to_serializer!(Encoder<Builder>);
}

impl EncoderOwner for Encoder<Builder> {
    type Sink = Builder;
    type Ok = Value;

    fn get_encoder(&mut self) -> &mut Self {
        self
    }

    fn finish(self, written: Value) -> Result<Value> {
        Ok(written)
    }
}

pub struct Builder(Settings);

impl Builder {
    pub(crate) fn build<T: Serialize + ?Sized>(value: &T, settings: Settings) -> Result<Value> {
        value.encode(&mut Self::create_encoder(settings))
    }

    fn create_encoder(settings: Settings) -> Encoder<Self> {
        Encoder::new(Self(Settings {
            native_only: false,
            annotations: Annotations::Never,
            ..settings
        }))
    }
}

impl Sink for Builder {
    type Output = Value;
    type List = Vec<Value>;
    type Map = (Map, String);

    #[inline]
    fn get_settings(&self) -> &Settings {
        &self.0
    }

    #[inline]
    fn write_null(&mut self) -> Value {
        Value::Null
    }

    #[inline]
    fn write_bool(&mut self, value: bool) -> Value {
        value.into()
    }

    #[inline]
    fn write_unsigned(&mut self, value: u64) -> Value {
        value.into()
    }

    #[inline]
    fn write_signed(&mut self, value: i64) -> Value {
        value.into()
    }

    fn write_big_integer(&mut self, value: BigInteger) -> Value {
        match value {
            BigInteger::Positive(n) => n.into(),
            BigInteger::Negative(n) => n.into(),
        }
    }

    #[inline]
    fn write_float<F: Float>(&mut self, value: F) -> Result<Value> {
        let wide = value.widen();
        Ok(Value::Number(if F::IS_F32 {
            Number::from_f32(f32::nearest(wide))
        } else {
            Number::from_any_f64(wide)
        }))
    }

    #[inline]
    fn write_string(&mut self, value: &str) -> Result<Value> {
        Ok(value.into())
    }

    #[inline]
    fn begin_list(&mut self, len: Option<usize>, _: bool) -> Vec<Value> {
        Vec::with_capacity(len.unwrap_or(0))
    }

    #[inline]
    fn begin_item(&mut self, _: &mut Vec<Value>, _: usize) {}

    #[inline]
    fn end_item(&mut self, list: &mut Vec<Value>, _: usize, written: Value) -> Result<()> {
        list.push(written);
        Ok(())
    }

    #[inline]
    fn end_list(&mut self, list: &mut Vec<Value>, _: usize) -> Result<Value> {
        Ok(Value::Array(std::mem::take(list)))
    }

    #[inline]
    fn begin_map(&mut self, len: Option<usize>, _: KeyOrigin, _: bool) -> Self::Map {
        (Map::with_capacity(len.unwrap_or(0)), String::new())
    }

    #[inline]
    fn begin_entry(&mut self, (_, key): &mut Self::Map, name: &str) -> Result<()> {
        *key = name.to_owned();
        Ok(())
    }

    #[inline]
    fn end_entry(&mut self, (map, key): &mut Self::Map, written: Value) -> Result<()> {
        map.insert(std::mem::take(key), written);
        Ok(())
    }

    #[inline]
    fn end_map(&mut self, (map, _): &mut Self::Map) -> Result<Value> {
        Ok(Value::Object(std::mem::take(map)))
    }
}
