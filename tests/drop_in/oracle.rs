//! Round-trips a value through every entry point of each format, with serde_json as the oracle.

use std::fmt::Debug;

use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};
use triform::{Result, Value};

use crate::formats::{Format, Lax, Pgex, Veado};

pub trait Case: Serialize + DeserializeOwned + Debug + PartialEq + Clone {}
impl<T: Serialize + DeserializeOwned + Debug + PartialEq + Clone> Case for T {}

/// The value as a field between others, and as the elements of a list.
#[derive(Serialize, Deserialize, Clone, Debug, PartialEq)]
struct Enclosing<T> {
    before: u8,
    field: T,
    list: Vec<T>,
    after: u8,
}

/// Reads the same bytes, and skips the value.
#[derive(Deserialize, Debug, PartialEq)]
struct Skipping {
    before: u8,
    after: u8,
}

/// Checks a value that serde_json round-trips.
#[track_caller]
pub fn assert_round_trip_like_json<T: Case>(value: T) {
    let json = serde_json::to_string(&value).unwrap();
    assert_eq!(serde_json::from_str::<T>(&json).unwrap(), value, "serde_json changes the value");
    assert_round_trip(value);
}

#[track_caller]
pub fn assert_round_trip<T: Case>(value: T) {
    assert_round_trip_in_format::<Veado, T>(&value);
    assert_round_trip_in_format::<Pgex, T>(&value);
    assert_round_trip_in_format::<Lax, T>(&value);
}

#[track_caller]
pub fn assert_round_trip_in_format<F: Format, T: Case>(value: &T) {
    check_entry_points::<F, T>(value);
    for len in [2, 1] {
        let list = vec![value.clone(); len];
        let enclosing = Enclosing { before: 1, field: value.clone(), list, after: 2 };
        let bytes = check_entry_points::<F, _>(&enclosing);
        assert_read_equals::<F, _>(
            "Deserializer",
            &bytes,
            F::deserialize_direct(&bytes),
            &enclosing,
        );
        assert_read_equals::<F, _>(
            "skipping",
            &bytes,
            F::from_slice(&bytes),
            &Skipping { before: 1, after: 2 },
        );
    }
}

#[track_caller]
fn check_entry_points<F: Format, T: Case>(value: &T) -> Vec<u8> {
    let bytes = F::to_vec(value).unwrap();
    let mut written = Vec::new();
    F::to_writer(&mut written, value).unwrap();
    assert_eq!(written, bytes);

    let check =
        |entry_point, result| assert_read_equals::<F, T>(entry_point, &bytes, result, value);
    check("from_slice", F::from_slice(&bytes));
    check("through a string", F::round_trip_through_string(value));
    let self_describing = F::to_self_describing(value).unwrap();
    assert_read_equals::<F, T>(
        "self-describing",
        &self_describing,
        F::from_slice(&self_describing),
        value,
    );
    check("from_reader", F::from_reader(&mut &bytes[..]));
    check("to_value and from_value", F::to_value(value).and_then(F::from_value));
    check("bytes to Value to type", F::from_slice::<Value>(&bytes).and_then(F::from_value));
    assert_read_equals::<F, _>("ignoring", &bytes, F::from_slice(&bytes), &IgnoredAny);
    bytes
}

#[track_caller]
fn assert_read_equals<F: Format, T: Debug + PartialEq>(
    entry_point: &str,
    bytes: &[u8],
    result: Result<T>,
    value: &T,
) {
    if !result.as_ref().is_ok_and(|read| read == value) {
        panic!("{entry_point} gave {result:?}\ninstead of {value:?}\nin {}", F::show(bytes));
    }
}
