//! A map's key as text.

use serde::ser::{Impossible, Serialize, Serializer};

use crate::text::number::Float;
use crate::{Error, Result};

/// Hands a key's text to a function.
pub struct KeySerializer<F>(pub F);

impl<F: FnOnce(&str) -> Result<()>> KeySerializer<F> {
    fn float(self, value: impl Float) -> Result<()> {
        self.serialize_str(zmij::Buffer::new().format(value))
    }
}

macro_rules! integers {
    ($($method:ident($type:ty))*) => {$(
        fn $method(self, value: $type) -> Result<()> {
            self.serialize_str(itoa::Buffer::new().format(value))
        }
    )*};
}

/// Makes a `Serializer` fail with `$error` for the listed methods, and for all that are not for a
/// scalar.
macro_rules! reject_methods {
    ($error:expr; $($method:ident $(<$t:ident>)? ($($type:ty),*))*) => {
        reject_methods! { @types
            SerializeSeq SerializeTuple SerializeTupleStruct SerializeTupleVariant
            SerializeMap SerializeStruct SerializeStructVariant
        }
        reject_methods! { @methods $error;
            $($method $(<$t>)? ($($type),*) -> Ok)*
            serialize_bytes(&[u8]) -> Ok
            serialize_none() -> Ok
            serialize_unit() -> Ok
            serialize_unit_struct(&'static str) -> Ok
            serialize_newtype_variant<T>(&'static str, u32, &'static str, &T) -> Ok
            serialize_seq(Option<usize>) -> SerializeSeq
            serialize_tuple(usize) -> SerializeTuple
            serialize_tuple_struct(&'static str, usize) -> SerializeTupleStruct
            serialize_tuple_variant(&'static str, u32, &'static str, usize) -> SerializeTupleVariant
            serialize_map(Option<usize>) -> SerializeMap
            serialize_struct(&'static str, usize) -> SerializeStruct
            serialize_struct_variant(&'static str, u32, &'static str, usize) -> SerializeStructVariant
        }
    };
    (@types $($name:ident)*) => {
        $(type $name = Impossible<Self::Ok, Self::Error>;)*
    };
    (@methods $error:expr; $($method:ident $(<$t:ident>)? ($($type:ty),*) -> $result:ident)*) => {$(
        #[inline]
        fn $method $(<$t: Serialize + ?Sized>)? (self, $(_: $type),*) -> Result<Self::$result> {
            Err($error)
        }
    )*};
}

pub(super) use reject_methods;

impl<F: FnOnce(&str) -> Result<()>> Serializer for KeySerializer<F> {
    type Ok = ();
    type Error = Error;

    #[inline]
    fn serialize_str(self, value: &str) -> Result<()> {
        self.0(value)
    }

    fn serialize_char(self, value: char) -> Result<()> {
        self.serialize_str(value.encode_utf8(&mut [0; 4]))
    }

    fn serialize_bool(self, value: bool) -> Result<()> {
        self.serialize_str(if value { "true" } else { "false" })
    }

    fn serialize_f32(self, value: f32) -> Result<()> {
        self.float(value)
    }

    fn serialize_f64(self, value: f64) -> Result<()> {
        self.float(value)
    }

    fn serialize_unit_variant(self, _: &'static str, _: u32, name: &'static str) -> Result<()> {
        self.serialize_str(name)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        value: &T,
    ) -> Result<()> {
        value.serialize(self)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<()> {
        value.serialize(self)
    }

    integers! {
        serialize_i8(i8) serialize_i16(i16) serialize_i32(i32) serialize_i64(i64) serialize_i128(i128)
        serialize_u8(u8) serialize_u16(u16) serialize_u32(u32) serialize_u64(u64) serialize_u128(u128)
    }

    reject_methods!(Error::data("key must be a string, a number, a bool or a unit variant"););
}
