//! The three formats behind one trait, so that a test is written once.
#![allow(dead_code, reason = "no test program uses all of it")]

use std::io::Read;

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use triform::{Result, Value, lax, pgex, veado};

pub trait Format: 'static {
    const NAME: &str;

    fn to_vec<T: Serialize + ?Sized>(value: &T) -> Result<Vec<u8>>;
    fn to_native<T: Serialize + ?Sized>(value: &T) -> Result<Vec<u8>>;
    fn to_self_describing<T: Serialize + ?Sized>(value: &T) -> Result<Vec<u8>>;
    fn to_writer<T: Serialize + ?Sized>(writer: &mut dyn std::io::Write, value: &T) -> Result<()>;
    fn to_value<T: Serialize>(value: T) -> Result<Value>;
    fn from_slice<'de, T: Deserialize<'de>>(bytes: &'de [u8]) -> Result<T>;
    fn from_reader<T: DeserializeOwned>(reader: &mut dyn Read) -> Result<T>;
    fn from_value<T: DeserializeOwned>(value: Value) -> Result<T>;
    /// Reads through a bare `Deserializer`.
    fn deserialize_direct<'de, T: Deserialize<'de>>(bytes: &'de [u8]) -> Result<T>;
    /// Reads through an adapter, which passes only seeds, so that no value can be retried.
    fn deserialize_through_adapter<T: DeserializeOwned>(bytes: &[u8]) -> Result<T>;
    fn read_stream<T: DeserializeOwned>(bytes: &[u8]) -> Result<Vec<T>>;
    /// Writes through a bare `Serializer`.
    fn serialize_direct<T: Serialize>(value: &T) -> Result<Vec<u8>>;

    /// The bytes that version 1 writes, which have no type annotation.
    fn to_unannotated<T: Serialize>(value: &T) -> Result<Vec<u8>> {
        #[derive(Serialize)]
        #[serde(rename = "$triform::unannotated")]
        struct Unannotated<T>(T);
        Self::to_vec(&Unannotated(value))
    }

    /// Writes and reads through a string, or through `to_bytes` and `from_bytes`.
    fn round_trip_through_string<T: Serialize + DeserializeOwned>(value: &T) -> Result<T>;

    /// Formats `bytes` for a failure message.
    fn show(bytes: &[u8]) -> String {
        let text = str::from_utf8(bytes).ok().filter(|_| Self::NAME != "veado");
        format!("{}:\n{}", Self::NAME, text.map_or(bytes.escape_ascii().to_string(), String::from))
    }
}

macro_rules! formats {
    ($($type:ident = $module:ident, $to:ident, $from:ident;)*) => {$(
        pub struct $type;

        impl Format for $type {
            const NAME: &str = stringify!($module);

            fn to_vec<T: Serialize + ?Sized>(value: &T) -> Result<Vec<u8>> {
                $module::to_vec(value)
            }
            fn to_native<T: Serialize + ?Sized>(value: &T) -> Result<Vec<u8>> {
                $module::Options::new().native_only(true).to_vec(value)
            }
            fn to_writer<T: Serialize + ?Sized>(writer: &mut dyn std::io::Write, value: &T) -> Result<()> {
                $module::to_writer(writer, value)
            }
            fn to_self_describing<T: Serialize + ?Sized>(value: &T) -> Result<Vec<u8>> {
                $module::Options::new().self_describing(true).to_vec(value)
            }

            fn deserialize_through_adapter<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
                let mut deserializer = $module::Deserializer::from_slice(bytes);
                serde_path_to_error::deserialize(&mut deserializer).map_err(|error| error.into_inner())
            }

            fn read_stream<T: DeserializeOwned>(bytes: &[u8]) -> Result<Vec<T>> {
                $module::Deserializer::from_slice(bytes).into_iter().collect()
            }

            fn serialize_direct<T: Serialize>(value: &T) -> Result<Vec<u8>> {
                let mut serializer = $module::Serializer::new(Vec::new());
                value.serialize(&mut serializer).map(|()| serializer.into_inner())
            }

            fn to_value<T: Serialize>(value: T) -> Result<Value> {
                $module::to_value(value)
            }
            fn from_slice<'de, T: Deserialize<'de>>(bytes: &'de [u8]) -> Result<T> {
                $module::from_slice(bytes)
            }
            fn from_reader<T: DeserializeOwned>(reader: &mut dyn Read) -> Result<T> {
                $module::from_reader(reader)
            }
            fn from_value<T: DeserializeOwned>(value: Value) -> Result<T> {
                $module::from_value(value)
            }
            fn deserialize_direct<'de, T: Deserialize<'de>>(bytes: &'de [u8]) -> Result<T> {
                let mut deserializer = $module::Deserializer::from_slice(bytes);
                let value = T::deserialize(&mut deserializer)?;
                deserializer.end().map(|()| value)
            }
            fn round_trip_through_string<T: Serialize + DeserializeOwned>(value: &T) -> Result<T> {
                $module::$from(&$module::$to(value)?)
            }
        }
    )*};
}

formats! {
    Veado = veado, to_bytes, from_bytes;
    Pgex = pgex, to_string, from_str;
    Lax = lax, to_string, from_str;
}

/// Calls a generic function with each format.
#[macro_export]
macro_rules! in_each_format {
    ($function:ident($($argument:expr),*)) => {{
        $function::<$crate::formats::Veado>($($argument),*);
        $function::<$crate::formats::Pgex>($($argument),*);
        $function::<$crate::formats::Lax>($($argument),*);
    }};
}
