//! Data that version 1 of each format stored must read back equal in every later release.
//!
//! The files in `version1` were written by triform 0.1.0 (commit 15fb309). Never regenerate them.
//! Each maps a sample's name to a string with one character, U+0000 to U+00FF, for each byte.

#[path = "../support/formats.rs"]
mod formats;
#[path = "../golden/samples.rs"]
mod samples;
#[path = "../support/mod.rs"]
mod support;

mod buffered;

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::path::Path;

use formats::Format;
use serde::de::DeserializeOwned;

types! {
    struct Field<T> { a: T }
    struct Record<T> { r: Field<T> }
}

/// A value and a reader of its type. Values are compared as text, since NaN is not equal to itself.
struct Sample {
    name: &'static str,
    expected: String,
    read: fn(&[u8]) -> triform::Result<String>,
}

fn create_root_sample<F: Format, T: DeserializeOwned + Debug>(
    name: &'static str,
    value: T,
) -> Sample {
    let read = |bytes: &[u8]| F::from_slice::<T>(bytes).map(|value| format!("{value:?}"));
    Sample { name, expected: format!("{value:?}"), read }
}

fn create_field_sample<F: Format, T: DeserializeOwned + Debug>(name: &'static str, a: T) -> Sample {
    match F::NAME {
        "pgex" => create_root_sample::<F, _>(name, Record { r: Field { a } }),
        _ => create_root_sample::<F, _>(name, Field { a }),
    }
}

#[test]
fn reads_version_1_fixtures() {
    fn check_format<F: Format>() {
        let directory = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/compatibility/version1");
        let json = std::fs::read(directory.join(F::NAME).with_extension("json")).unwrap();
        let fixtures: BTreeMap<String, String> = serde_json::from_slice(&json).unwrap();
        assert_eq!(fixtures.len(), 102);

        let samples: Vec<_> = samples::create_samples::<F>()
            .into_iter()
            .chain(buffered::create_samples::<F>())
            .collect();
        for (name, stored) in fixtures {
            let bytes: Vec<_> = stored.chars().map(|c| u8::try_from(c).unwrap()).collect();
            let sample = samples.iter().find(|sample| sample.name == name).unwrap();
            let actual = (sample.read)(&bytes).unwrap_or_else(|error| error.to_string());
            assert_eq!(actual, sample.expected, "{name} in {}", F::show(&bytes));
        }
    }
    in_each_format!(check_format());
}
