//! serde's `Serializer`, implemented once for nested values, for documents, and for `Value`.

use serde::ser::{self, Serialize};

use super::annotation::{Annotator, Context};
use super::encoder::{Encode, Encoder, Keys, List, Map, prepend_key};
use super::key::KeySerializer;
use super::sink::{KeyOrigin, Sink, Subject};
use crate::text::number::BigInteger;
use crate::{Error, Result, name};

/// What a value is written for: a parent value, which takes its output, or a whole document.
pub trait EncoderOwner {
    type Sink: Sink;
    type Ok;

    fn get_encoder(&mut self) -> &mut Encoder<Self::Sink>;
    fn finish(self, output: <Self::Sink as Sink>::Output) -> Result<Self::Ok>;
}

impl<S: Sink> EncoderOwner for &mut Encoder<S> {
    type Sink = S;
    type Ok = S::Output;

    #[inline(always)]
    fn get_encoder(&mut self) -> &mut Encoder<S> {
        self
    }

    #[inline(always)]
    fn finish(self, output: S::Output) -> Result<S::Output> {
        Ok(output)
    }
}

impl<S: Sink, T: Serialize + ?Sized> Encode<S> for T {
    #[inline(always)]
    fn encode(&self, encoder: &mut Encoder<S>) -> Result<S::Output> {
        encoder.annotator.begin_value::<T>();
        let output = self.serialize(ValueSerializer(&mut *encoder));
        encoder.annotator.end_value::<T>();
        output
    }
}

/// Serializes one value for its owner.
pub struct ValueSerializer<O>(pub O);

type Output<O> = <<O as EncoderOwner>::Sink as Sink>::Output;

impl<O: EncoderOwner> ValueSerializer<O> {
    #[inline(always)]
    fn write(
        mut self,
        write: impl FnOnce(&mut Encoder<O::Sink>) -> Result<Output<O>>,
    ) -> Result<O::Ok> {
        let output = write(self.0.get_encoder())?;
        self.0.finish(output)
    }

    #[inline(always)]
    fn open_list(
        mut self,
        len: Option<usize>,
        is_tuple: bool,
        enter: impl FnOnce(&mut Annotator),
    ) -> Result<Compound<O, List<O::Sink>>> {
        let state = self.0.get_encoder().begin_list(len, is_tuple, enter)?;
        Ok(Compound { owner: self.0, state })
    }

    #[inline(always)]
    fn open_keyed_map(
        mut self,
        len: Option<usize>,
        is_ordered: bool,
        enter: impl FnOnce(&mut Annotator),
    ) -> Result<KeyedMap<O>> {
        let state = self.0.get_encoder().begin_keyed_map(len, is_ordered, enter)?;
        Ok(Compound { owner: self.0, state })
    }

    #[inline(always)]
    fn open_variant<C>(
        mut self,
        name: &'static str,
        begin_content: impl FnOnce(&mut Encoder<O::Sink>) -> Result<C>,
    ) -> Result<Compound<O, Variant<O::Sink, C>>> {
        let map = self.0.get_encoder().begin_variant(name)?;
        let content = prepend_key(name, begin_content(self.0.get_encoder()))?;
        Ok(Compound { owner: self.0, state: Variant { name, map, content } })
    }
}

macro_rules! serialize_integers {
    ($($method:ident($type:ty) => $write:ident,)*) => {$(
        #[inline(always)]
        fn $method(self, value: $type) -> Result<O::Ok> {
            self.write(#[inline(always)] |to| Ok(to.$write(value.into())))
        }
    )*};
}

impl<O: EncoderOwner> ser::Serializer for ValueSerializer<O> {
    type Ok = O::Ok;
    type Error = Error;
    type SerializeSeq = Compound<O, List<O::Sink>>;
    type SerializeTuple = Compound<O, List<O::Sink>>;
    type SerializeTupleStruct = Compound<O, List<O::Sink>>;
    type SerializeTupleVariant = Compound<O, Variant<O::Sink, List<O::Sink>>>;
    type SerializeMap = KeyedMap<O>;
    type SerializeStruct = Compound<O, Map<O::Sink>>;
    type SerializeStructVariant = Compound<O, Variant<O::Sink, Map<O::Sink>>>;

    serialize_integers! {
        serialize_i8(i8) => write_signed,
        serialize_i16(i16) => write_signed,
        serialize_i32(i32) => write_signed,
        serialize_i64(i64) => write_signed,
        serialize_u8(u8) => write_unsigned,
        serialize_u16(u16) => write_unsigned,
        serialize_u32(u32) => write_unsigned,
        serialize_u64(u64) => write_unsigned,
    }

    fn serialize_i128(self, value: i128) -> Result<O::Ok> {
        self.write(|to| to.write_big_integer(value.into()))
    }

    fn serialize_u128(self, value: u128) -> Result<O::Ok> {
        self.write(|to| to.write_big_integer(BigInteger::Positive(value)))
    }

    #[inline]
    fn serialize_bool(self, value: bool) -> Result<O::Ok> {
        self.write(|to| {
            let scope = to.annotator.get_bool_scope();
            let output = to.sink.write_bool(value);
            Ok(to.annotate(output, Subject::Bool, scope))
        })
    }

    #[inline]
    fn serialize_f32(self, value: f32) -> Result<O::Ok> {
        self.write(|to| to.sink.write_float(value))
    }

    #[inline]
    fn serialize_f64(self, value: f64) -> Result<O::Ok> {
        self.write(|to| to.sink.write_float(value))
    }

    #[inline]
    fn serialize_char(self, value: char) -> Result<O::Ok> {
        self.serialize_str(value.encode_utf8(&mut [0; 4]))
    }

    #[inline]
    fn serialize_str(self, value: &str) -> Result<O::Ok> {
        self.write(|to| to.sink.write_string(value))
    }

    fn serialize_bytes(self, value: &[u8]) -> Result<O::Ok> {
        self.write(|to| match to.sink.write_bytes(value) {
            Some(output) => Ok(to.annotate(output, Subject::Bytes, to.annotator.get_bytes_scope())),
            None => value.encode(to),
        })
    }

    #[inline]
    fn serialize_none(self) -> Result<O::Ok> {
        self.serialize_unit()
    }

    /// Keeps the recorded type, which is `Option<T>` unless an enum is in between.
    #[inline(always)]
    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<O::Ok> {
        value.serialize(self)
    }

    #[inline]
    fn serialize_unit(self) -> Result<O::Ok> {
        self.write(|to| Ok(to.sink.write_null()))
    }

    #[inline]
    fn serialize_unit_struct(self, _: &'static str) -> Result<O::Ok> {
        self.serialize_unit()
    }

    #[inline]
    fn serialize_unit_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
    ) -> Result<O::Ok> {
        self.write(|to| to.sink.write_unit_variant(variant))
    }

    #[inline]
    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        name: &'static str,
        value: &T,
    ) -> Result<O::Ok> {
        self.write(|to| {
            let outer_context = to.annotator.context;
            if name == name::UNANNOTATED {
                to.annotator.context = Context::Disabled;
            }
            let start = to.sink.begin_newtype(name);
            to.annotator.forget_type();
            to.newtype_content = Some(std::any::type_name::<T>());
            let output = value.encode(to)?;
            to.annotator.context = outer_context;
            to.sink.end_newtype(name, start, output)
        })
    }

    #[inline(always)]
    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        value: &T,
    ) -> Result<O::Ok> {
        let mut variant = self.open_variant(variant, |_| Ok(()))?;
        let content = value.encode(variant.owner.get_encoder());
        variant.close_variant(content)
    }

    #[inline(always)]
    fn serialize_seq(self, len: Option<usize>) -> Result<Self::SerializeSeq> {
        self.open_list(len, false, Annotator::enter_opaque)
    }

    #[inline]
    fn collect_seq<I: IntoIterator<Item: Serialize>>(self, elements: I) -> Result<O::Ok> {
        self.write(|to| {
            let elements = elements.into_iter();
            let mut list =
                to.begin_list(get_exact_len(&elements), false, Annotator::enter_collection::<I>)?;
            for element in elements {
                list.write_element(to, &element)?;
            }
            list.close(to)
        })
    }

    #[inline(always)]
    fn serialize_tuple(self, len: usize) -> Result<Self::SerializeTuple> {
        self.open_list(Some(len), true, Annotator::enter_tuple)
    }

    #[inline(always)]
    fn serialize_tuple_struct(
        self,
        _: &'static str,
        len: usize,
    ) -> Result<Self::SerializeTupleStruct> {
        self.open_list(Some(len), true, |_| {})
    }

    #[inline(always)]
    fn serialize_tuple_variant(
        self,
        _: &'static str,
        _: u32,
        name: &'static str,
        len: usize,
    ) -> Result<Self::SerializeTupleVariant> {
        self.open_variant(
            name,
            #[inline(always)]
            |to| to.begin_list(Some(len), true, |_| {}),
        )
    }

    #[inline(always)]
    fn serialize_map(self, len: Option<usize>) -> Result<Self::SerializeMap> {
        self.open_keyed_map(len, false, Annotator::enter_opaque)
    }

    #[inline]
    fn collect_map<K: Serialize, V: Serialize, I: IntoIterator<Item = (K, V)>>(
        mut self,
        entries: I,
    ) -> Result<O::Ok> {
        let entries = entries.into_iter();
        let is_ordered = self.0.get_encoder().annotator.is_ordered::<I>();
        let mut map = self.open_keyed_map(
            get_exact_len(&entries),
            is_ordered,
            Annotator::enter_collection::<I>,
        )?;
        for (key, value) in entries {
            ser::SerializeMap::serialize_entry(&mut map, &key, &value)?;
        }
        ser::SerializeMap::end(map)
    }

    #[inline(always)]
    fn serialize_struct(mut self, name: &'static str, len: usize) -> Result<Self::SerializeStruct> {
        let state = self.0.get_encoder().begin_struct(name, len)?;
        Ok(Compound { owner: self.0, state })
    }

    #[inline(always)]
    fn serialize_struct_variant(
        self,
        _: &'static str,
        _: u32,
        name: &'static str,
        len: usize,
    ) -> Result<Self::SerializeStructVariant> {
        self.open_variant(
            name,
            #[inline(always)]
            |to| to.begin_map(Some(len), KeyOrigin::Fields, |_| {}),
        )
    }
}

#[inline]
fn get_exact_len(iter: &impl Iterator) -> Option<usize> {
    let (min, max) = iter.size_hint();
    max.filter(|&max| max == min)
}

/// An open list, map or variant, with its owner.
pub struct Compound<O, C> {
    owner: O,
    state: C,
}

type KeyedMap<O> = Compound<O, (Map<<O as EncoderOwner>::Sink>, Keys)>;

pub struct Variant<S: Sink, C> {
    name: &'static str,
    map: Map<S>,
    content: C,
}

impl<O: EncoderOwner, C> Compound<O, Variant<O::Sink, C>> {
    #[inline(always)]
    fn close_variant(mut self, content: Result<Output<O>>) -> Result<O::Ok> {
        let Variant { name, map, .. } = &mut self.state;
        let output = self.owner.get_encoder().end_variant(map, name, content)?;
        self.owner.finish(output)
    }
}

macro_rules! serialize_lists {
    ($($trait:ident::$method:ident)*) => {$(
        impl<O: EncoderOwner> ser::$trait for Compound<O, List<O::Sink>> {
            type Ok = O::Ok;
            type Error = Error;

            #[inline(always)]
            fn $method<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
                self.state.write_element(self.owner.get_encoder(), value)
            }

            #[inline(always)]
            fn end(mut self) -> Result<O::Ok> {
                let output = self.state.close(self.owner.get_encoder())?;
                self.owner.finish(output)
            }
        }
    )*};
}

serialize_lists! {
    SerializeSeq::serialize_element SerializeTuple::serialize_element SerializeTupleStruct::serialize_field
}

impl<O: EncoderOwner> ser::SerializeTupleVariant for Compound<O, Variant<O::Sink, List<O::Sink>>> {
    type Ok = O::Ok;
    type Error = Error;

    #[inline(always)]
    fn serialize_field<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        prepend_key(
            self.state.name,
            self.state.content.write_element(self.owner.get_encoder(), value),
        )
    }

    #[inline(always)]
    fn end(mut self) -> Result<O::Ok> {
        let content = self.state.content.close(self.owner.get_encoder());
        self.close_variant(content)
    }
}

impl<O: EncoderOwner> ser::SerializeMap for KeyedMap<O> {
    type Ok = O::Ok;
    type Error = Error;

    fn serialize_key<K: Serialize + ?Sized>(&mut self, key: &K) -> Result<()> {
        let ((map, keys), to) = (&mut self.state, self.owner.get_encoder());
        key.serialize(KeySerializer(|key: &str| map.write_key(to, keys, key)))
    }

    #[inline]
    fn serialize_value<V: Serialize + ?Sized>(&mut self, value: &V) -> Result<()> {
        let (map, keys) = &mut self.state;
        map.write_pending_value(self.owner.get_encoder(), keys, value)
    }

    #[inline]
    fn serialize_entry<K: Serialize + ?Sized, V: Serialize + ?Sized>(
        &mut self,
        key: &K,
        value: &V,
    ) -> Result<()> {
        let ((map, keys), to) = (&mut self.state, self.owner.get_encoder());
        key.serialize(KeySerializer(|key: &str| map.write_entry(to, keys, key, value)))
    }

    #[inline(always)]
    fn end(mut self) -> Result<O::Ok> {
        let (map, keys) = &mut self.state;
        let output = map.close_keyed(self.owner.get_encoder(), keys)?;
        self.owner.finish(output)
    }
}

impl<O: EncoderOwner> ser::SerializeStruct for Compound<O, Map<O::Sink>> {
    type Ok = O::Ok;
    type Error = Error;

    #[inline(always)]
    fn serialize_field<T: Serialize + ?Sized>(
        &mut self,
        name: &'static str,
        value: &T,
    ) -> Result<()> {
        self.state.write_field(self.owner.get_encoder(), name, value)
    }

    #[inline(always)]
    fn skip_field(&mut self, name: &'static str) -> Result<()> {
        self.owner.get_encoder().sink.skip_field(name);
        Ok(())
    }

    #[inline(always)]
    fn end(mut self) -> Result<O::Ok> {
        let output = self.state.close(self.owner.get_encoder())?;
        self.owner.finish(output)
    }
}

impl<O: EncoderOwner> ser::SerializeStructVariant for Compound<O, Variant<O::Sink, Map<O::Sink>>> {
    type Ok = O::Ok;
    type Error = Error;

    #[inline(always)]
    fn serialize_field<T: Serialize + ?Sized>(
        &mut self,
        name: &'static str,
        value: &T,
    ) -> Result<()> {
        prepend_key(
            self.state.name,
            self.state.content.write_field(self.owner.get_encoder(), name, value),
        )
    }

    #[inline(always)]
    fn skip_field(&mut self, name: &'static str) -> Result<()> {
        self.owner.get_encoder().sink.skip_field(name);
        Ok(())
    }

    #[inline(always)]
    fn end(mut self) -> Result<O::Ok> {
        let content = self.state.content.close(self.owner.get_encoder());
        self.close_variant(content)
    }
}

/// Implements `Serializer` for a public type, whose `begin_document` returns an `$owner`.
macro_rules! forward_to_serializer {
    ($owner:ty) => {
        forward_to_serializer! { @types $owner:
            Ok Error SerializeSeq SerializeTuple SerializeTupleStruct SerializeTupleVariant
            SerializeMap SerializeStruct SerializeStructVariant
        }
        forward_to_serializer! { @methods
            serialize_bool[](value: bool) -> Ok
            serialize_i8[](value: i8) -> Ok
            serialize_i16[](value: i16) -> Ok
            serialize_i32[](value: i32) -> Ok
            serialize_i64[](value: i64) -> Ok
            serialize_i128[](value: i128) -> Ok
            serialize_u8[](value: u8) -> Ok
            serialize_u16[](value: u16) -> Ok
            serialize_u32[](value: u32) -> Ok
            serialize_u64[](value: u64) -> Ok
            serialize_u128[](value: u128) -> Ok
            serialize_f32[](value: f32) -> Ok
            serialize_f64[](value: f64) -> Ok
            serialize_char[](value: char) -> Ok
            serialize_str[](value: &str) -> Ok
            serialize_bytes[](value: &[u8]) -> Ok
            serialize_none[]() -> Ok
            serialize_some[T: Serialize + ?Sized](value: &T) -> Ok
            serialize_unit[]() -> Ok
            serialize_unit_struct[](name: &'static str) -> Ok
            serialize_unit_variant[](name: &'static str, index: u32, variant: &'static str) -> Ok
            serialize_newtype_struct[T: Serialize + ?Sized](name: &'static str, value: &T) -> Ok
            serialize_newtype_variant[T: Serialize + ?Sized](name: &'static str, index: u32, variant: &'static str, value: &T) -> Ok
            serialize_seq[](len: Option<usize>) -> SerializeSeq
            collect_seq[I: IntoIterator<Item: Serialize>](elements: I) -> Ok
            serialize_tuple[](len: usize) -> SerializeTuple
            serialize_tuple_struct[](name: &'static str, len: usize) -> SerializeTupleStruct
            serialize_tuple_variant[](name: &'static str, index: u32, variant: &'static str, len: usize) -> SerializeTupleVariant
            serialize_map[](len: Option<usize>) -> SerializeMap
            collect_map[K: Serialize, V: Serialize, I: IntoIterator<Item = (K, V)>](entries: I) -> Ok
            serialize_struct[](name: &'static str, len: usize) -> SerializeStruct
            serialize_struct_variant[](name: &'static str, index: u32, variant: &'static str, len: usize) -> SerializeStructVariant
        }
    };
    (@types $owner:ty: $($name:ident)*) => {
        $(type $name = <ValueSerializer<$owner> as serde::Serializer>::$name;)*
    };
    (@methods $($method:ident[$($generics:tt)*]($($arg:ident: $type:ty),*) -> $result:ident)*) => {$(
        fn $method<$($generics)*>(self, $($arg: $type),*) -> Result<Self::$result> {
            ValueSerializer(self.begin_document()).$method($($arg),*)
        }
    )*};
}

pub(crate) use forward_to_serializer;
