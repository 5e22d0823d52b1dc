//! Takes the value of an integer, for the fast path of a field or an element.

use std::fmt;

use serde::ser::{Impossible, Serialize, Serializer};

use super::key::reject_methods;
use crate::type_name;

/// The value, if `T` is an integer or an `Option` of one, and it fits.
#[inline(always)]
pub fn try_get_integer<T: Serialize + ?Sized>(value: &T) -> Option<i64> {
    type_name::may_be_integer::<T>().then(|| value.serialize(IntegerSerializer).ok())?
}

struct IntegerSerializer;

type Result<T> = std::result::Result<T, fmt::Error>;

macro_rules! serialize_integers {
    ($($method:ident($type:ty))*) => {$(
        #[inline(always)]
        fn $method(self, value: $type) -> Result<i64> {
            i128::from(value).try_into().map_err(|_| fmt::Error)
        }
    )*};
}

impl Serializer for IntegerSerializer {
    type Ok = i64;
    type Error = fmt::Error;

    serialize_integers! {
        serialize_i8(i8) serialize_i16(i16) serialize_i32(i32) serialize_i64(i64) serialize_i128(i128)
        serialize_u8(u8) serialize_u16(u16) serialize_u32(u32) serialize_u64(u64)
    }

    #[inline(always)]
    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<i64> {
        value.serialize(self)
    }

    reject_methods! {
        fmt::Error;
        serialize_bool(bool)
        serialize_u128(u128)
        serialize_f32(f32)
        serialize_f64(f64)
        serialize_char(char)
        serialize_str(&str)
        serialize_unit_variant(&'static str, u32, &'static str)
        serialize_newtype_struct<T>(&'static str, &T)
    }
}
