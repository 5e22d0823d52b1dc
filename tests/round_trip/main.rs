//! Arbitrary values, with special characters in keys and strings, through each format.

mod buffered;
#[path = "../support/formats.rs"]
mod formats;
mod native_grammar;
#[path = "../support/mod.rs"]
mod support;
mod typed;
mod untyped;

use proptest::prelude::*;

/// Text made of fragments that are syntax in one of the formats.
fn generate_text() -> impl Strategy<Value = String> {
    const FRAGMENTS: &[&str] = &[
        "a", "b", "A", "0", "1", "2.5", "-", "true", "null", " ", "  ", "\t", "\n", "\n", "\r",
        "\0", "\x0b", "\"", "'", "\\", "#", ".", ",", "(", ")", "[", "]", "{}", ":", ";", "%",
        "%41", "/", "/", "?", "?[]", "?=", "<", "< END", "<<<", "<<<<<<<", "END", "_END", "$",
        "$value", "$rest", "$header", "$root", "$item", "$fields", "$(a)", "#[list]", "[list]",
        "Laidout ", "H41", "B1", "?bool", "?list", "é", "\u{a0}", "\u{feff}",
    ];
    let concatenate = |max_count| {
        prop::collection::vec(prop::sample::select(FRAGMENTS), 0..max_count)
            .prop_map(|all| all.concat())
    };
    prop_oneof![3 => prop::sample::select(&FRAGMENTS[..5]).prop_map(String::from), 4 => concatenate(3), 2 => concatenate(9)]
}

fn generate_float() -> impl Strategy<Value = f64> {
    prop_oneof![
        (-2..3).prop_map(f64::from),
        prop::num::f64::ANY.prop_filter("unequal", |float| !float.is_nan())
    ]
}

fn generate_integer() -> impl Strategy<Value = i64> {
    prop_oneof![-1..3i64, Just(10), any::<i64>()]
}
