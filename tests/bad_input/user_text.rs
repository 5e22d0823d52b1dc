//! A user's text never becomes syntax.

use std::collections::BTreeMap;
use std::fmt::Debug;

use serde::Serialize;
use serde::de::DeserializeOwned;
use triform::{Value, lax, pgex, value};

use crate::formats::Format;
use crate::{in_each_format, types};

pub const SYNTAX_LIKE_TEXTS: &[&str] = &[
    "X_END",
    "a_END",
    "X\nX_END\nY",
    "\n",
    "a\r\nb",
    "x:1;y:2;",
    "END",
    "# a\nEND\nEND_\n",
    "<< END",
    "< END",
    "#",
    "a # b",
    "#[list]",
    "<<< file",
    "<<<<<<< HEAD",
    "a\n<<<<<<< HEAD\nb",
    "\\",
    "\"",
    ".",
    "a\n.\nb",
    "$value",
    "$rest",
    "$header",
    "$root",
    "$item",
    "$fields",
    "$date",
    "$(a)",
    "a?",
    "a?[]",
    "a?=",
    "a/b",
    "0",
    "null",
    "true",
    "\u{feff}a",
    "\0",
    " ",
    "",
    "define",
    "2024-01-02 x",
];

#[track_caller]
fn assert_round_trip<F: Format, T: Serialize + DeserializeOwned + PartialEq + Debug>(value: T) {
    let bytes = F::to_vec(&value).unwrap_or_else(|error| panic!("{}: {value:?}: {error}", F::NAME));
    assert_eq!(F::from_slice::<T>(&bytes).ok(), Some(value), "{}", F::show(&bytes));
}

#[test]
fn round_trips_strings_and_keys() {
    fn check<F: Format>() {
        for text in SYNTAX_LIKE_TEXTS.iter().map(|&text| text.to_owned()) {
            let map = BTreeMap::from([(text.clone(), text.clone()), ("z".into(), text.clone())]);
            assert_round_trip::<F, _>(text.clone());
            assert_round_trip::<F, _>(vec![text.clone(), text.clone()]);
            assert_round_trip::<F, _>(map.clone());
            assert_round_trip::<F, _>(BTreeMap::from([
                ("X".to_owned(), map.clone()),
                (text.clone(), map),
            ]));
            assert_round_trip::<F, _>(value!({ "X": [{ "a": text }, { "a": [text] }], "a": text }));
        }
    }
    in_each_format!(check());
}

#[test]
fn round_trips_long_key_in_root_list() {
    fn check<F: Format>() {
        assert_round_trip::<F, _>(vec![BTreeMap::from([("k".repeat(200), 2u8)])]);
    }
    in_each_format!(check());
}

#[test]
fn round_trips_plain_text_sections() {
    types! { struct Notes { #[serde(rename = "X", with = "pgex::plain_text")] notes: String, after: Vec<u8> } }
    for &text in SYNTAX_LIKE_TEXTS {
        assert_round_trip::<crate::formats::Pgex, _>(Notes { notes: text.into(), after: vec![2] });
    }
}

#[test]
fn round_trips_with_definitions_and_includes() {
    let options = lax::Options::new().definitions(true).include_dir("no such directory");
    for &text in SYNTAX_LIKE_TEXTS {
        let data = value!({ text: text, "z": { text: text } });
        let written = options.to_string(&data).unwrap();
        assert_eq!(options.from_str::<Value>(&written).ok(), Some(data), "{written}");
    }
}
