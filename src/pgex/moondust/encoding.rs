//! How each Rust type of a model is deserialized and serialized, and its [`Schema`].

use std::fmt;
use std::marker::PhantomData;

use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde::ser::{self, SerializeSeq};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::float::{self, Precision};
use super::record::{self, EntrySink, Record};
use super::schema::{Element, Syntax};
use super::{Name, Schema, Shape};
use crate::Value;
use crate::pgex::nested;
use crate::scalar::Scalar;

/// One representation of a `T` in a file.
pub(super) trait Encoding<T> {
    const SCHEMA: Schema;
    /// Whether the value is small and independent of the previous one, so that it needs no seed.
    const IS_SCALAR: bool = false;

    fn deserialize_into<'de, D: Deserializer<'de>>(slot: &mut T, from: D) -> Result<(), D::Error>;
    fn serialize<S: Serializer>(value: &T, to: S) -> Result<S::Ok, S::Error>;

    /// Converts `value` for [`Schema::default_value`], which calls this only for a scalar.
    fn to_scalar(_value: &T) -> Value {
        Value::Null
    }

    /// Returns `true` if Moondust treats `value` as it treats a missing field.
    #[inline(always)]
    fn is_absent(_value: &T) -> bool {
        false
    }
}

/// Deserializes the next value of `map`. Returns `false` for a null, which Moondust ignores.
#[inline(always)]
pub(super) fn read_value<'de, E: Encoding<T>, T: Default, A: MapAccess<'de>>(
    map: &mut A,
    slot: &mut T,
) -> Result<bool, A::Error> {
    if const { !E::IS_SCALAR } {
        return map.next_value_seed(Slot::<E, T>(slot, PhantomData));
    }
    let scalar: Option<Scalar<Decoded<E, T>>> = map.next_value()?;
    Ok(scalar.map(|Scalar(Decoded(value, _))| *slot = value).is_some())
}

/// Serializes `value` as the field `marker`.
#[inline(always)]
pub(super) fn write_value<E: Encoding<T>, T, S: EntrySink>(
    sink: &mut S,
    marker: &'static str,
    value: &T,
) -> Result<(), S::Error> {
    let encoded = Encoded::<E, T>::new(value);
    if const { E::IS_SCALAR && !matches!(E::SCHEMA.shape, Shape::Text | Shape::Bool) } {
        sink.write_entry(marker, &Scalar(encoded))
    } else {
        sink.write_entry(marker, &encoded)
    }
}

struct Decoded<E, T>(T, PhantomData<E>);

impl<'de, E: Encoding<T>, T: Default> Deserialize<'de> for Decoded<E, T> {
    #[inline(always)]
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let mut value = T::default();
        E::deserialize_into(&mut value, from).map(|()| Self(value, PhantomData))
    }
}

struct Slot<'a, E, T>(&'a mut T, PhantomData<E>);

impl<'de, E: Encoding<T>, T> DeserializeSeed<'de> for Slot<'_, E, T> {
    type Value = bool;

    #[inline(always)]
    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<bool, D::Error> {
        from.deserialize_option(self)
    }
}

impl<'de, Enc: Encoding<T>, T> Visitor<'de> for Slot<'_, Enc, T> {
    type Value = bool;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a value")
    }

    fn visit_none<E>(self) -> Result<bool, E> {
        Ok(false)
    }

    fn visit_unit<E>(self) -> Result<bool, E> {
        Ok(false)
    }

    #[inline(always)]
    fn visit_some<D: Deserializer<'de>>(self, from: D) -> Result<bool, D::Error> {
        Enc::deserialize_into(self.0, from).map(|()| !Enc::is_absent(self.0))
    }
}

/// Serializes a `T` in the encoding `E`.
pub(super) struct Encoded<'a, E, T>(&'a T, PhantomData<E>);

impl<'a, E, T> Encoded<'a, E, T> {
    #[inline(always)]
    pub fn new(value: &'a T) -> Self {
        Self(value, PhantomData)
    }
}

impl<E: Encoding<T>, T> Serialize for Encoded<'_, E, T> {
    #[inline(always)]
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        E::serialize(self.0, to)
    }
}

/// The encoding of a field that specifies no other.
pub(super) struct Standard;

macro_rules! impl_scalars {
    ($($type:ty => $schema:expr, $check:expr;)*) => {$(
        impl Encoding<$type> for Standard {
            const SCHEMA: Schema = $schema;
            const IS_SCALAR: bool = true;

            #[inline(always)]
            fn deserialize_into<'de, D: Deserializer<'de>>(
                slot: &mut $type,
                from: D,
            ) -> Result<(), D::Error> {
                Deserialize::deserialize(from).map(|value| *slot = value)
            }

            #[inline(always)]
            fn serialize<S: Serializer>(value: &$type, to: S) -> Result<S::Ok, S::Error> {
                $check(value).map_err(ser::Error::custom::<&str>)?;
                value.serialize(to)
            }

            fn to_scalar(value: &$type) -> Value {
                value.clone().into()
            }
        }
    )*};
}

impl_scalars! {
    bool => Schema::new(Shape::Bool, Syntax::Bool), Ok;
    i32 => Schema::integer(i32::MIN as i64, i32::MAX as u64), Ok;
    i64 => Schema::integer(i64::MIN, i64::MAX as u64), Ok;
    u32 => Schema::integer(0, u32::MAX as u64), Ok;
    u64 => Schema::integer(0, u64::MAX), Ok;
    String => Schema::new(Shape::Text, Syntax::String), reject_nul;
    Name => Schema::new(Shape::Text, Syntax::String), reject_nul;
}

#[inline]
pub(super) fn reject_nul(text: &str) -> Result<(), &'static str> {
    if text.contains('\0') {
        Err("Moondust cannot read a string that contains NUL")
    } else {
        Ok(())
    }
}

macro_rules! impl_floats {
    ($($encoding:ident => $precision:ident),*) => {$(
        impl Encoding<f64> for $encoding {
            const SCHEMA: Schema = Schema::new(Shape::Float, Syntax::Float(Precision::$precision));
            const IS_SCALAR: bool = true;

            #[inline]
            fn deserialize_into<'de, D: Deserializer<'de>>(
                slot: &mut f64,
                from: D,
            ) -> Result<(), D::Error> {
                deserialize_finite(from).map(|value| *slot = value)
            }

            #[inline]
            fn serialize<S: Serializer>(&value: &f64, to: S) -> Result<S::Ok, S::Error> {
                Precision::$precision.check(value).map_err(ser::Error::custom)?;
                match float::to_integer(value) {
                    Some(integer) => to.serialize_i64(integer),
                    None => to.serialize_f64(value),
                }
            }

            fn to_scalar(&value: &f64) -> Value {
                float::to_value(value)
            }
        }
    )*};
}

/// A float that Moondust narrows to `f32`.
pub(super) struct Single;

/// A float that only the classic parser narrows to `f32`.
pub(super) struct ClassicSingle;

/// A float that Moondust reads as an integer.
pub(super) struct Integral;

impl_floats!(Standard => Double, Single => Single, ClassicSingle => ClassicSingle, Integral => Integral);

#[inline]
fn deserialize_finite<'de, D: Deserializer<'de>>(from: D) -> Result<f64, D::Error> {
    match f64::deserialize(from)? {
        value if value.is_finite() => Ok(value),
        value => Precision::Double.check(value).map_err(de::Error::custom),
    }
}

/// An unsigned integer that Moondust rejects above `LIMIT`.
pub(super) struct AtMost<const LIMIT: u64>;

/// A signed 32-bit integer for which Moondust rejects a minus sign.
pub(super) type N32 = AtMost<{ i32::MAX as u64 }>;

/// A signed 64-bit integer for which Moondust rejects a minus sign.
pub(super) type N64 = AtMost<{ i64::MAX as u64 }>;

impl<const LIMIT: u64> AtMost<LIMIT> {
    #[inline(always)]
    fn check_limit(value: u64) -> Result<(), String> {
        #[cold]
        fn format_error(value: u64, limit: u64) -> String {
            format!("{value} is more than {limit}, the maximum that Moondust reads here")
        }
        if value <= LIMIT { Ok(()) } else { Err(format_error(value, LIMIT)) }
    }
}

impl<T: Copy + Into<u64>, const LIMIT: u64> Encoding<T> for AtMost<LIMIT>
where
    Standard: Encoding<T>,
{
    const SCHEMA: Schema = Schema::integer(0, LIMIT);
    const IS_SCALAR: bool = true;

    #[inline(always)]
    fn deserialize_into<'de, D: Deserializer<'de>>(slot: &mut T, from: D) -> Result<(), D::Error> {
        Standard::deserialize_into(slot, from)?;
        Self::check_limit((*slot).into()).map_err(de::Error::custom)
    }

    #[inline(always)]
    fn serialize<S: Serializer>(value: &T, to: S) -> Result<S::Ok, S::Error> {
        Self::check_limit((*value).into()).map_err(ser::Error::custom)?;
        Standard::serialize(value, to)
    }

    fn to_scalar(value: &T) -> Value {
        Standard::to_scalar(value)
    }
}

impl<R: Record> Encoding<R> for Standard {
    const SCHEMA: Schema = R::SCHEMA;

    #[inline]
    fn deserialize_into<'de, D: Deserializer<'de>>(slot: &mut R, from: D) -> Result<(), D::Error> {
        record::deserialize_into(slot, from)
    }

    #[inline]
    fn serialize<S: Serializer>(value: &R, to: S) -> Result<S::Ok, S::Error> {
        record::serialize_fields(value, to)
    }
}

/// A section whose lines, and whose repetitions, Moondust merges into one record.
pub(super) struct Merged;

impl<R: Record> Encoding<R> for Merged {
    const SCHEMA: Schema = R::SCHEMA;

    fn deserialize_into<'de, D: Deserializer<'de>>(slot: &mut R, from: D) -> Result<(), D::Error> {
        record::deserialize_merged(slot, from)
    }

    fn serialize<S: Serializer>(value: &R, to: S) -> Result<S::Ok, S::Error> {
        record::serialize_fields(value, to)
    }
}

impl<R: Record> Encoding<Option<R>> for Merged {
    const SCHEMA: Schema = R::SCHEMA;

    fn deserialize_into<'de, D: Deserializer<'de>>(
        slot: &mut Option<R>,
        from: D,
    ) -> Result<(), D::Error> {
        record::deserialize_merged(slot.get_or_insert_default(), from)
    }

    fn serialize<S: Serializer>(value: &Option<R>, to: S) -> Result<S::Ok, S::Error> {
        value.as_ref().map(Encoded::<Self, R>::new).serialize(to)
    }
}

impl<T: Default> Encoding<Vec<T>> for Standard
where
    Standard: Encoding<T>,
{
    const SCHEMA: Schema = match <Self as Encoding<T>>::SCHEMA.syntax {
        Syntax::Bool => Schema::new(Shape::List(&Shape::Bool), Syntax::Bits),
        Syntax::String => Schema::strings(Element::Text),
        _ => Schema::new(
            Shape::List(&<Self as Encoding<T>>::SCHEMA.shape),
            Syntax::Section(&<Self as Encoding<T>>::SCHEMA),
        ),
    };

    fn deserialize_into<'de, D: Deserializer<'de>>(
        slot: &mut Vec<T>,
        from: D,
    ) -> Result<(), D::Error> {
        slot.clear();
        from.deserialize_seq(Append(slot))
    }

    fn serialize<S: Serializer>(list: &Vec<T>, to: S) -> Result<S::Ok, S::Error> {
        let mut elements = to.serialize_seq(Some(list.len()))?;
        for element in list {
            elements.serialize_element(&Encoded::<Self, T>::new(element))?;
        }
        elements.end()
    }
}

/// Deserializes each element of a list directly into the vector, since records are large.
struct Append<'a, T>(&'a mut Vec<T>);

impl<'de, T: Default> Visitor<'de> for Append<'_, T>
where
    Standard: Encoding<T>,
{
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a sequence")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut elements: A) -> Result<(), A::Error> {
        // The hint comes from the input, so it is not trusted.
        const MAX_PREALLOCATED_BYTES: usize = 16 << 20;
        let hint = elements.size_hint().unwrap_or(0);
        self.0.reserve_exact(hint.min(MAX_PREALLOCATED_BYTES / size_of::<T>()));
        while elements.next_element_seed(Append(self.0))?.is_some() {}
        self.0.shrink_to(2 * self.0.len() + 2);
        Ok(())
    }
}

impl<'de, T: Default> DeserializeSeed<'de> for Append<'_, T>
where
    Standard: Encoding<T>,
{
    type Value = ();

    #[inline]
    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<(), D::Error> {
        let index = self.0.len();
        self.0.resize_with(index + 1, T::default);
        Standard::deserialize_into(&mut self.0[index], from)
    }
}

/// Records, each inside a string.
pub(super) struct Nested;

impl<R: Record + Serialize> Encoding<Vec<R>> for Nested {
    const SCHEMA: Schema = Schema::new(Shape::List(&R::SCHEMA.shape), Syntax::Nested(&R::SCHEMA));

    fn deserialize_into<'de, D: Deserializer<'de>>(
        slot: &mut Vec<R>,
        from: D,
    ) -> Result<(), D::Error> {
        <Standard as Encoding<Vec<R>>>::deserialize_into(slot, from)
    }

    fn serialize<S: Serializer>(list: &Vec<R>, to: S) -> Result<S::Ok, S::Error> {
        nested::serialize(list, to)
    }

    fn is_absent(list: &Vec<R>) -> bool {
        list.is_empty()
    }
}
