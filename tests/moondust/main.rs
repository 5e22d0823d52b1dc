//! The models of Moondust's files.

#[path = "../support/mod.rs"]
mod support;

mod corpus;
mod encode;
mod fields;
mod files;
mod references;
mod unknown;
mod validate;

use std::fmt::Debug;

use serde::Serialize;
use serde::de::DeserializeOwned;
use triform::{lax, pgex, veado};

/// Markers that are only read, and that are superseded by `SSS`.
const LEGACY_MARKERS: [&str; 3] = ["SM", "SB", "SS"];

trait Model: Serialize + DeserializeOwned + Debug + PartialEq {}

impl<T: Serialize + DeserializeOwned + Debug + PartialEq> Model for T {}

fn format_section(name: &str, lines: &str) -> String {
    format!("{name}\n{lines}\n{name}_END\n")
}

/// Saves a value, having checked that it comes back equal from every format.
#[track_caller]
fn assert_round_trip<T: Model>(value: &T) -> String {
    let text = pgex::to_string(value).unwrap();
    assert_eq!(pgex::Options::new().native_only(true).to_string(value).unwrap(), text);
    let copies: [(&str, T); 6] = [
        ("pgex", pgex::from_str(&text).unwrap()),
        ("a Deserializer", T::deserialize(&mut pgex::Deserializer::new(&text)).unwrap()),
        ("JSON", serde_json::from_str(&serde_json::to_string(value).unwrap()).unwrap()),
        ("lax", lax::from_str(&lax::to_string(value).unwrap()).unwrap()),
        ("veado", veado::from_slice(&veado::to_vec(value).unwrap()).unwrap()),
        ("Value", triform::from_value(triform::to_value(value).unwrap()).unwrap()),
    ];
    for (format, copy) in copies {
        assert!(copy == *value, "changed by {format}:\n{text:.2000}");
    }
    text
}

/// Loads a text that is saved byte for byte.
#[track_caller]
fn assert_unchanged<T: Model>(text: &str) -> T {
    let value = pgex::from_str(text).unwrap();
    assert_eq!(assert_round_trip(&value), text);
    value
}

#[track_caller]
fn format_read_error<T: Model>(text: &str) -> String {
    pgex::from_str::<T>(text).unwrap_err().to_string()
}
