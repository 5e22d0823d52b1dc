//! Compares what each entry point of a format reads back with what serde_json reads back.

use std::fmt::Debug;

use serde::Serialize;
use serde::de::DeserializeOwned;
use triform::{Result, Value};

use crate::formats::{Format, Lax, Pgex, Veado};

pub trait Model: Serialize + DeserializeOwned + Debug {}
impl<T: Serialize + DeserializeOwned + Debug> Model for T {}

/// Asserts that `value` round-trips through serde_json and through each format.
#[track_caller]
pub fn assert_round_trip<T: Model>(value: &T) {
    let json = serde_json::to_string(value).unwrap();
    let through_json = serde_json::from_str::<T>(&json).unwrap();
    assert_eq!(format!("{through_json:?}"), format!("{value:?}"), "serde_json changes the value");
    let failures = [
        list_failures::<Veado, T>(value),
        list_failures::<Pgex, T>(value),
        list_failures::<Lax, T>(value),
    ]
    .concat();
    assert!(failures.is_empty(), "expected {json}\n\n{}", failures.join("\n\n"));
}

/// One message for each entry point of `F` that does not read back `expected`.
pub fn list_failures<F: Format, T: Model>(expected: &T) -> Vec<String> {
    let (bytes, self_describing) = match (F::to_vec(expected), F::to_self_describing(expected)) {
        (Ok(bytes), Ok(self_describing)) => (bytes, self_describing),
        (Err(error), _) | (_, Err(error)) => return vec![format!("{}, to_vec: {error}", F::NAME)],
    };
    [
        ("from_slice", F::from_slice(&bytes)),
        ("serde_path_to_error", F::deserialize_through_adapter(&bytes)),
        ("from_slice and from_value", F::from_slice::<Value>(&bytes).and_then(F::from_value)),
        ("to_value and from_value", F::to_value(expected).and_then(F::from_value)),
        ("self_describing", F::from_slice(&self_describing)),
    ]
    .into_iter()
    .filter_map(|(entry_point, actual)| {
        Some(format!("{}, {entry_point}: {}", F::NAME, describe_difference(actual, expected)?))
    })
    .collect()
}

/// Compares `Debug` output, because `PartialEq` ignores the order of an `IndexMap`, and an inherited
/// field of cargo_toml is not equal to itself.
fn describe_difference<T: Model>(actual: Result<T>, expected: &T) -> Option<String> {
    let actual = match actual {
        Ok(actual) => actual,
        Err(error) => return Some(error.to_string()),
    };
    let is_equal = format!("{actual:?}") == format!("{expected:?}");
    (!is_equal).then(|| format!("read {}", serde_json::to_string(&actual).unwrap()))
}
