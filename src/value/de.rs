//! A [`Value`] into any type.

use serde::de::{self, DeserializeOwned, IntoDeserializer, Visitor};

use super::cursor::{Borrowed, Owned, StringOwnership, ValueCursor};
use super::{Map, Number, Value};
use crate::de::{Decoder, Fields, forward_to_decoder, get_error_count};
use crate::settings::Settings;
use crate::{Error, Result};

/// Converts a [`Value`] into a value of any type. A bool may be given as 0 or 1.
///
/// For a `Value` that was read from a file, use that format's own `from_value`, which also accepts
/// the format's other representations.
///
/// ```
/// let pair: (u8, String) = triform::from_value(triform::value!([1, "two"]))?;
/// assert_eq!(pair, (1, "two".into()));
/// # Ok::<(), triform::Error>(())
/// ```
pub fn from_value<T: DeserializeOwned>(value: Value) -> Result<T> {
    value.create_decoder::<Borrowed>().read_root()
}

impl Value {
    fn create_decoder<'a, 'de, O: StringOwnership<'a, 'de>>(
        &'a self,
    ) -> Decoder<'de, ValueCursor<'a, O>> {
        Decoder::new(ValueCursor::new(self, None), Settings::default())
    }

    /// Reads a value directly if that causes no error. Otherwise `read_from_bytes` reads it through
    /// a format's
    /// bytes, so that it is accepted wherever those bytes would be.
    pub(crate) fn read_leniently<T: DeserializeOwned>(
        &self,
        settings: Settings,
        is_special_field: Option<fn(&str) -> bool>,
        read_from_bytes: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let errors = get_error_count();
        let mut decoder =
            Decoder::new(ValueCursor::<Borrowed>::new(self, is_special_field), settings);
        let direct = decoder.read_root();
        // If the type discarded an error, it may have lost a value.
        if direct.is_ok() && get_error_count() == errors && !decoder.has_type_mismatch() {
            return direct;
        }
        read_from_bytes().or_else(|error| direct.map_err(|_| error.without_position()))
    }
}

impl<'de> de::Deserializer<'de> for Value {
    type Error = Error;

    forward_to_decoder!(|value, read| value.create_decoder::<Owned>().read_root_once(read));
}

/// It cannot restart, so an `untagged` root does not read the number 1 as `true`, and may select a
/// later variant. `pgex::from_value` and `veado::from_value` try both interpretations.
impl<'de> de::Deserializer<'de> for &'de Value {
    type Error = Error;

    forward_to_decoder!(|value, read| value.create_decoder::<Borrowed>().read_root_once(read));
}

impl<'de> de::Deserializer<'de> for &'de Map {
    type Error = Error;

    forward_to_decoder!(|map, read| {
        Decoder::new(ValueCursor::<Borrowed>::from_map(map), Settings::default())
            .read_root_once(read)
    });
}

/// Lets the parts of a `Value` be read as that `Value` would be.
macro_rules! deserializer_as_value {
    ($($type:ty: $to_value:expr;)*) => {$(
        impl<'de> de::Deserializer<'de> for $type {
            type Error = Error;

            forward_to_decoder!(|part, read| {
                let value = $to_value(part);
                value.create_decoder::<Owned>().read_root_once(read)
            });
        }
    )*};
}

deserializer_as_value! {
    Map: Value::Object;
    Number: Value::Number;
    &Number: |number: &Number| Value::Number(number.clone());
}

macro_rules! into_deserializer {
    ($($type:ty),*) => {$(
        impl<'de> IntoDeserializer<'de, Error> for $type {
            type Deserializer = Self;

            fn into_deserializer(self) -> Self {
                self
            }
        }
    )*};
}

into_deserializer!(Value, &'de Value, Map, &'de Map);
