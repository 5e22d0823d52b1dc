//! Each format's own syntax: the examples of its specification, and what real files add to them.

#[path = "../support/formats.rs"]
mod formats;
#[path = "../support/mod.rs"]
mod support;

mod allocations;
mod errors;
mod laidout;
mod lax;
mod lax_annotations;
mod pgex;
mod reported;
mod veado;

use std::collections::BTreeMap;
use std::fmt::Debug;

use formats::Format;
use serde::Serialize;
use serde::de::DeserializeOwned;

types! {
    struct Point { x: i32, y: i32 }
    /// A document of one field.
    struct A<T> { a: T }
}

trait Case: Serialize + DeserializeOwned + Debug + PartialEq {}
impl<T: Serialize + DeserializeOwned + Debug + PartialEq> Case for T {}

fn a<T>(a: T) -> A<T> {
    A { a }
}

fn s(text: &str) -> String {
    text.into()
}

fn create_point(x: i32, y: i32) -> Point {
    Point { x, y }
}

fn create_map<T>(entries: impl IntoIterator<Item = (&'static str, T)>) -> BTreeMap<String, T> {
    entries.into_iter().map(|(key, value)| (s(key), value)).collect()
}

/// Assertions about one format.
trait Check: Format {
    /// `input` reads as `value`, through `from_slice` and through a bare `Deserializer`.
    #[track_caller]
    fn assert_reads<T: Case>(input: impl AsRef<[u8]>, value: T) {
        let input = input.as_ref();
        for read in [Self::from_slice::<T>(input), Self::deserialize_direct(input)] {
            let read = read.map_err(|error| error.to_string());
            assert_eq!(read.as_ref(), Ok(&value), "in {}", Self::show(input));
        }
    }

    /// `value` is written as exactly `bytes`, which read as `value`.
    #[track_caller]
    fn assert_round_trip<T: Case>(bytes: impl AsRef<[u8]>, value: T) {
        assert_eq!(Self::show(&Self::to_vec(&value).unwrap()), Self::show(bytes.as_ref()));
        Self::assert_reads(bytes, value);
    }

    #[track_caller]
    fn assert_rejects<T: Case>(input: impl AsRef<[u8]>, message: &str) {
        for read in
            [Self::from_slice::<T>(input.as_ref()), Self::deserialize_direct(input.as_ref())]
        {
            assert_eq!(read.map_err(|error| error.to_string()), Err(message.into()));
        }
    }

    #[track_caller]
    fn assert_writes_native(bytes: impl AsRef<[u8]>, value: impl Serialize) {
        assert_eq!(Self::show(&Self::to_native(&value).unwrap()), Self::show(bytes.as_ref()));
    }
}

impl<F: Format> Check for F {}
