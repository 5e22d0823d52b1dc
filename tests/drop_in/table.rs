//! One case for each part of serde's data model, and for each attribute.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};
use std::net::{IpAddr, SocketAddr};
use std::num::NonZeroU8;
use std::ops::Bound;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::formats::Format;
use crate::oracle::{assert_round_trip, assert_round_trip_like_json};
use crate::{in_each_format, map, s, types};

types! {
    struct Unit;
    struct Empty {}
    struct Meters(f64);
    struct Pair(i32, String);
    struct Point { x: i32, y: i32 }
    struct Vector { x: f32, y: f32 }
    struct Line { from: Point, to: Point, label: String }
    struct Only<T> { only: T }
    struct Tree { name: String, children: Vec<Tree> }
    struct Chain { next: Option<Box<Chain>> }
    struct Nest(Vec<Nest>);

    #[derive(Eq, Ord, PartialOrd)]
    enum Suit { Hearts, Spades, #[serde(rename = "no trump")] NoTrump, #[serde(rename = "7")] Seven }
    #[derive(Eq, Ord, PartialOrd)]
    struct Id(u32);

    enum External {
        Unit,
        Number(i32),
        Text(String),
        Maybe(Option<u8>),
        List(Vec<u8>),
        Records(Vec<Point>),
        Record(Point),
        Inner(Box<External>),
        Tuple(u8, String),
        NoTuple(),
        Struct { on: bool, at: Point },
        NoFields {},
        #[serde(rename = "odd: a/b #1")]
        Odd { n: u8 },
    }
    #[serde(tag = "type")]
    enum Internal { Unit, Record(Point), Struct { on: bool, n: u8, tags: Vec<String> }, Map(BTreeMap<String, u8>) }
    #[serde(tag = "t", content = "c")]
    enum Adjacent { Unit, Flag(bool), List(Vec<Point>), Tuple(u8, bool), Struct { name: String } }
    #[serde(untagged)]
    enum Untagged { Null, Int(i64), Float(f64), Text(String), List(Vec<u16>), Record(Point), Line(Line) }

    struct Style { width: u32, shown: bool, title: String, scale: f32 }
    struct Flat<T> { id: u8, #[serde(flatten)] inner: T }
    struct Extra { id: u8, #[serde(flatten)] point: Point, #[serde(flatten)] rest: BTreeMap<String, String> }
    #[serde(transparent)]
    struct Transparent { inner: Vec<Point> }
    struct Defaults { #[serde(default = "get_default_limit")] limit: Option<u8>, #[serde(default = "get_default_keys")] keys: Vec<u8> }
    struct Aliased { #[serde(alias = "colour")] color: String }
    struct Skips {
        #[serde(skip)] never: u8,
        #[serde(skip_serializing_if = "Option::is_none")] maybe: Option<u8>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")] list: Vec<u8>,
    }
    #[serde(deny_unknown_fields)]
    struct Strict { a: Option<u8>, b: Vec<u8>, c: Vec<String>, d: Empty }
    #[serde(rename_all = "SCREAMING-KEBAB-CASE")]
    struct Renamed { first_name: String, #[serde(rename = "")] empty: u8, #[serde(rename = "a b")] spaced: u8 }
    struct Slashed { #[serde(rename = "a/b")] one: u8, #[serde(rename = "a/c")] other: Point, a: u8 }
    struct Mixed { n: u8, point: Point, text: String, points: Vec<Point>, flags: Vec<bool> }
}

fn get_default_limit() -> Option<u8> {
    Some(5)
}

fn get_default_keys() -> Vec<u8> {
    vec![1, 2]
}

const P: Point = Point { x: 1, y: -2 };

fn create_line() -> Line {
    Line { from: P, to: Point { x: 0, y: 10 }, label: s("diagonal") }
}

fn create_style() -> Style {
    Style { width: 1, shown: true, title: s("007"), scale: 1.0 }
}

fn create_tree(name: &str, children: Vec<Tree>) -> Tree {
    Tree { name: s(name), children }
}

const SPECIAL_TEXTS: [&str; 44] = [
    "",
    " ",
    "two words",
    " lead",
    "trail ",
    "007",
    "1",
    "0",
    "-1.5",
    "true",
    "no",
    "null",
    "1 2 3",
    "a,b",
    "(1)",
    "x:y;z",
    "#",
    "a#b",
    "\"",
    "\"q\"",
    "'",
    "\\",
    "a\\",
    "[]",
    "%41",
    "a/b",
    "/",
    "http://x/y//z",
    "A_END",
    "\n",
    "a\nb\n",
    " a\n b",
    "a\r\nb",
    "\0",
    "\t",
    "< END",
    "<<< file",
    "<<<<<<< HEAD",
    "$value",
    "$rest",
    "$root",
    "a?",
    "\u{feff}é😀",
    "H41",
];

macro_rules! cases {
    ($check:ident { $($name:ident: $($value:expr),+;)* }) => {$(
        #[test]
        fn $name() {
            $($check($value);)+
        }
    )*};
}

cases! { assert_round_trip_like_json {
    round_trips_bools: true, false;
    round_trips_small_integers: u8::MAX, i8::MIN;
    round_trips_integers_that_look_like_bits: 0u64, 1u64, 10u64, 1011u64, 10_000_000_000_000_000_000u64;
    round_trips_extreme_64_bit_integers: u64::MAX, i64::MIN;
    round_trips_integers_of_128_bits: u128::MAX, i128::MIN, 1u128;
    round_trips_doubles: 0.1, -0.0, 1.0, 1e300, 5e-324, 1e21;
    round_trips_singles: 0.1f32, f32::MAX, 1e-7f32;
    round_trips_chars: 'a', '\n', '1', ' ', '😀';
    round_trips_long_text: "long line, with: all; sorts\\ \"of\" #things ".repeat(9);
    round_trips_long_lines: "a line\n\n.\n  indented\n".repeat(9);
    round_trips_special_texts: SPECIAL_TEXTS.map(s).to_vec();
    round_trips_unit: ();
    round_trips_unit_struct: Unit;
    round_trips_empty_struct: Empty {};
    round_trips_newtype: Meters(2.5);
    round_trips_tuple_struct: Pair(1, s("two words")), Pair(1, s("")), Pair(1, s("a\nb"));
    round_trips_plain_struct: P;
    round_trips_struct_of_floats: Vector { x: 0.5, y: 2.0 };
    round_trips_nested_struct: create_line();
    round_trips_scalars_after_structs: Mixed { n: 1, point: P, text: s("t"), points: vec![P], flags: vec![true] };
    round_trips_option: None::<u8>, Some(0u8);
    round_trips_option_of_text: Some(s("")), Some(s("null"));
    round_trips_option_of_struct: None::<Point>, Some(P);
    round_trips_option_of_list: None::<Vec<u8>>, Some(Vec::<u8>::new());
    round_trips_option_of_empty_struct: Some(Empty {});
    round_trips_lists_of_numbers: Vec::<u8>::new(), vec![7u8], vec![1u8, 0, 1];
    round_trips_lists_of_floats: vec![1.5], vec![1.0, 2.0], vec![0.5; 20];
    round_trips_lists_of_bools: vec![true], vec![false], vec![true, false], vec![false, true], vec![true; 70];
    round_trips_lists_of_text: vec![s("one")], vec![s("")], vec![s("a b"), s("1")];
    round_trips_lists_of_chars: vec!['a', ' ', '1'];
    round_trips_lists_of_structs: vec![P], vec![P, P], Vec::<Point>::new();
    round_trips_lists_of_nested_structs: vec![create_line()], vec![create_line(), create_line()];
    round_trips_lists_of_structs_without_scalars: vec![Only { only: P }], vec![Only { only: P }; 2];
    round_trips_lists_of_empty_structs: vec![Empty {}], vec![Empty {}; 2];
    round_trips_lists_of_units: vec![()], vec![(); 3];
    round_trips_lists_with_none: vec![Some(1), None, Some(3)], vec![None::<i32>], vec![None, Some(1)];
    round_trips_floats_with_none: vec![Some(1.5), Some(2.5), None, Some(3.5)];
    round_trips_structs_with_none: vec![None, Some(P), None], vec![Some(P), None];
    round_trips_lists_in_lists: vec![Vec::<u8>::new()], vec![vec![1u8]], vec![vec![1u8, 2]], vec![vec![1u8], vec![], vec![2, 3]];
    round_trips_text_in_lists_in_lists: vec![vec![s("a b")]], vec![vec![s("a"), s("b")], vec![s("")]];
    round_trips_structs_in_lists_in_lists: vec![vec![P]], vec![vec![P, P], vec![], vec![P]];
    round_trips_bools_in_lists_in_lists: vec![vec![true], vec![false, true]];
    round_trips_three_levels_of_lists: vec![vec![vec![1.5]]], vec![vec![vec![1.0, 2.0], vec![3.0]], vec![vec![]]];
    round_trips_recursive_lists: Nest(vec![Nest(vec![Nest(vec![Nest(vec![])]), Nest(vec![])])]);
    round_trips_tuple_of_one: (1u8,), (s("a"),), (P,);
    round_trips_tuple_of_scalars: (true, 1u8, s("word"), 2.5, 'c');
    round_trips_tuple_of_words: (s("a"), s("b")), (s("1"), s("a b"));
    round_trips_tuple_of_mixed_types: (1u8, P, vec![1, 2], (), s("a"), None::<u8>, (1.5, 2.5));
    round_trips_tuples_in_list: vec![(1u8, s("a"))], vec![(1u8, s("a")), (2, s("b c"))];
    round_trips_tuples_in_tuple: ((1, 2), (3, 4));
    round_trips_arrays: [0u8; 0], [1.0, 0.0, 0.0, 1.0], [[1u8, 2], [3, 4]];
    round_trips_sets_and_queues: BTreeSet::from([1, 2]), VecDeque::from([s("a")]);
    round_trips_bytes: ByteBuf::from([]), ByteBuf::from([65]), ByteBuf::from([0, 255, 10]), ByteBuf::from(*b"Hi");
    round_trips_empty_map: BTreeMap::<String, u8>::new();
    round_trips_hash_map: HashMap::from([(s("a"), 1), (s("b"), 2)]);
    round_trips_special_keys: BTreeMap::from(SPECIAL_TEXTS.map(|key| (s(key), s(key))));
    round_trips_special_keys_of_structs: BTreeMap::from(SPECIAL_TEXTS.map(|key| (s(key), P)));
    round_trips_special_keys_of_lists: BTreeMap::from(SPECIAL_TEXTS.map(|key| (s(key), vec![1.5, 2.5])));
    round_trips_special_keys_of_none: BTreeMap::from(SPECIAL_TEXTS.map(|key| (s(key), None::<u8>)));
    round_trips_paths_as_keys: map!(s("a") => 1.0, s("a/b") => 2.0, s("a/c/d") => 3.0, s("e/0") => 4.0);
    round_trips_integer_keys: map!(0u8 => s("a"), 1 => s("b")), map!(-1i64 => P), map!(u128::MAX => 1);
    round_trips_bool_keys: map!(false => 0, true => 1);
    round_trips_char_keys: map!('a' => 1, ' ' => 2, '/' => 3);
    round_trips_enum_keys: map!(Suit::Hearts => 1, Suit::NoTrump => 2, Suit::Seven => 3);
    round_trips_newtype_keys: map!(Id(7) => true);
    round_trips_maps_in_maps: map!(s("a") => map!(s("a") => map!(s("a") => 1)), s("b") => map!());
    round_trips_maps_in_list: vec![map!(s("a") => 1), map!(), map!(s("a") => 2, s("b") => 3)];
    round_trips_recursive_list: create_tree("root", vec![create_tree("a", vec![create_tree("b", vec![create_tree("c", vec![])])]), create_tree("d", vec![])]);
    round_trips_recursive_option: Chain { next: Some(Box::new(Chain { next: Some(Box::new(Chain { next: None })) })) };
    round_trips_unit_variants: Suit::Hearts, Suit::NoTrump, Suit::Seven, External::Unit;
    round_trips_unit_variants_in_list: vec![Suit::Spades], vec![Suit::Spades, Suit::NoTrump, Suit::Seven];
    round_trips_newtype_variants: External::Number(-1), External::Text(s("Unit")), External::Text(s("")), External::Maybe(None);
    round_trips_list_variants: External::List(vec![]), External::List(vec![1]), External::List(vec![1, 2]);
    round_trips_record_variants: External::Record(P), External::Records(vec![P]), External::Records(vec![P, P]);
    round_trips_variants_in_variants: External::Inner(Box::new(External::Unit)), External::Inner(Box::new(External::Record(P)));
    round_trips_tuple_variants: External::Tuple(1, s("a")), External::NoTuple();
    round_trips_struct_variants: External::Struct { on: true, at: P }, External::NoFields {}, External::Odd { n: 1 };
    round_trips_variants_in_list: vec![External::Unit, External::Number(1), External::Record(P), External::Unit];
    round_trips_results: Ok::<u8, String>(1), Err::<u8, String>(s("no"));
    round_trips_internally_tagged: Internal::Unit, Internal::Record(P), Internal::Map(map!(s("k") => 1));
    round_trips_internally_tagged_struct: Internal::Struct { on: true, n: 1, tags: vec![s("a")] }, Internal::Struct { on: false, n: 0, tags: vec![] };
    round_trips_adjacently_tagged: Adjacent::Unit, Adjacent::Flag(true), Adjacent::List(vec![P]), Adjacent::Tuple(1, true), Adjacent::Struct { name: s("1") };
    round_trips_untagged_scalars: Untagged::Null, Untagged::Int(1), Untagged::Float(1.0), Untagged::Text(s("1")), Untagged::Text(s("true"));
    round_trips_untagged_lists: Untagged::List(vec![]), Untagged::List(vec![1]), Untagged::List(vec![1, 0]);
    round_trips_untagged_structs: Untagged::Record(P), Untagged::Line(create_line());
    round_trips_untagged_in_list: vec![Untagged::Int(1), Untagged::Record(P), Untagged::Null, Untagged::List(vec![2]), Untagged::Text(s("a"))];
    round_trips_flattened_struct: Flat { id: 1, inner: create_style() };
    round_trips_flattened_option: Flat { id: 1, inner: Some(create_style()) }, Flat { id: 1, inner: None::<Style> };
    round_trips_flattened_twice: Flat { id: 0, inner: Only { only: Flat { id: 1, inner: create_style() } } };
    round_trips_flattened_collections: Flat { id: 1, inner: Mixed { n: 1, point: P, text: s(""), points: vec![P], flags: vec![true] } };
    round_trips_flattened_empty_collections: Flat { id: 1, inner: Strict { a: None, b: vec![], c: vec![s("a")], d: Empty {} } };
    round_trips_flattened_enum: Flat { id: 1, inner: External::Number(1) }, Flat { id: 1, inner: External::Struct { on: true, at: P } };
    round_trips_flattened_enum_field: Flat { id: 1, inner: Only { only: vec![External::Unit, External::Record(P), External::Struct { on: true, at: P }] } };
    round_trips_flattened_tagged_enum: Flat { id: 1, inner: Internal::Struct { on: true, n: 0, tags: vec![] } };
    round_trips_flattened_catch_all: Extra { id: 1, point: P, rest: map!(s("a") => s("1"), s("b c") => s("true")) };
    round_trips_transparent: Transparent { inner: vec![P] };
    round_trips_empty_fields_with_defaults: Defaults { limit: None, keys: vec![] };
    round_trips_alias: Aliased { color: s("#fff") };
    round_trips_skipped_fields: Skips { never: 0, maybe: None, list: vec![] }, Skips { never: 0, maybe: Some(1), list: vec![1] };
    round_trips_deny_unknown_fields: Strict { a: None, b: vec![1], c: vec![s("a")], d: Empty {} };
    round_trips_renamed_fields: Renamed { first_name: s("a"), empty: 1, spaced: 2 };
    round_trips_fields_with_slashes: Slashed { one: 1, other: P, a: 3 };
    round_trips_durations_and_ranges: Duration::new(1, 5), 1..5, Bound::Included(1), Bound::<u8>::Unbounded;
    round_trips_addresses: "::1".parse::<IpAddr>().unwrap(), "10.0.0.1:80".parse::<SocketAddr>().unwrap();
    round_trips_wrappers: PathBuf::from("/a b/c"), NonZeroU8::MIN, Box::new(P), Cow::<str>::Owned(s("a"));
    round_trips_json_values: serde_json::json!({ "a": [2, 2.5, "3", null, [], {}, [[4]]], "b": { "0": "x" }, "": {} });
}}

cases! { assert_round_trip {
    round_trips_infinities: f64::INFINITY, f32::NEG_INFINITY, vec![f64::INFINITY, 1.0];
    round_trips_double_rounded_single: 7.038_531e-26_f32;
}}

#[test]
fn round_trips_each_special_text() {
    SPECIAL_TEXTS.map(s).into_iter().for_each(assert_round_trip_like_json);
}

#[test]
fn round_trips_each_special_key() {
    SPECIAL_TEXTS.into_iter().for_each(|key| assert_round_trip_like_json(map!(s(key) => s(key))));
}

#[test]
fn preserves_nan_bits() {
    fn check<F: Format>(double: f64, single: f32) {
        let read = F::round_trip_through_string(&(double, single)).unwrap();
        assert_eq!((read.0.to_bits(), read.1.to_bits()), (double.to_bits(), single.to_bits()));
    }
    in_each_format!(check(f64::NAN, f32::NAN));
    in_each_format!(check(f64::from_bits(0xFFF0_0000_0000_0123), f32::from_bits(0xFFC0_0123)));
    in_each_format!(check(-0.0, f32::from_bits(0x7F80_0001)));
}

#[test]
fn borrows_unescaped_strings() {
    #[derive(Serialize, Deserialize)]
    struct Row<'a> {
        name: &'a str,
        #[serde(borrow)]
        plain: Cow<'a, str>,
        #[serde(borrow)]
        escaped: Cow<'a, str>,
        #[serde(borrow)]
        keys: BTreeMap<&'a str, &'a str>,
    }
    fn check<F: Format>(row: &Row) {
        let bytes = F::to_vec(row).unwrap();
        let read: Row = F::from_slice(&bytes).unwrap();
        assert_eq!((read.name, &read.escaped, &read.keys), (row.name, &row.escaped, &row.keys));
        assert!(matches!(read.plain, Cow::Borrowed("1")));
    }
    let keys = map!("key" => "value");
    let row = Row { name: "two words", plain: "1".into(), escaped: "\"\n".into(), keys };
    in_each_format!(check(&row));
}
