//! Which values get a type annotation, and how annotated output is read and edited.

use std::borrow::Cow;
use std::cell::Cell;
use std::collections::{BTreeMap, HashMap};
use std::io::Read;

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use serde_json::json;
use serde_json::value::RawValue;
use serde_with::{DefaultOnError, EnumMap, MapSkipError, serde_as};
use triform::{Value, pgex, value, veado};

use crate::formats::{Format, Lax, Pgex, Veado};
use crate::oracle::{Case, assert_round_trip_like_json};
use crate::{in_each_format, map, s, types};

types! {
    struct Field<T> { a: T }
    struct Flat<T> { #[serde(flatten)] inner: T }
    struct Point { x: u8, on: bool }
    #[serde(tag = "type")] enum Tagged<T> { Variant { a: T } }
}

const POINT: Point = Point { x: 1, on: true };

/// Checks a value that needs no retry, so that adapters can read it too.
#[track_caller]
fn assert_single_pass<T: Case>(value: T) {
    fn check<F: Format>(value: &impl Case) {
        let bytes = F::to_vec(value).unwrap();
        for read in [F::deserialize_direct(&bytes), F::deserialize_through_adapter(&bytes)] {
            assert_eq!(
                read.map_err(|error| error.to_string()).as_ref(),
                Ok(value),
                "{}",
                F::show(&bytes)
            );
        }
    }
    in_each_format!(check(&value));
    assert_round_trip_like_json(value);
}

#[test]
fn round_trips_json_values() {
    assert_single_pass(json!({ "a": true, "l": [{ "x": 5 }], "b": [true, false] }));
    assert_single_pass(json!({ "deps": { "@types/node": "1", "@types/x": true } }));
    assert_single_pass(
        json!([1, true, "a,b", [true], [[false, true], 10], { "a": [0, false] }, true]),
    );
    assert_single_pass(map!(s("a/b") => json!(1), s("c") => json!([true])));
}

#[test]
fn round_trips_structs_in_untagged_newtype_variants() {
    types! {
        struct Count { v: u8 }
        struct Flag { v: bool }
        #[serde(untagged)] enum Either { Count(Count), Flag(Flag) }
    }
    assert_single_pass(Field { a: Either::Flag(Flag { v: true }) });
    assert_single_pass(Field { a: Some(Either::Count(Count { v: 1 })) });
}

#[test]
fn writes_renamed_structs_without_annotations() {
    types! {
        #[serde(rename = "NPC")] struct Npc { on: bool }
        #[serde(rename = "level-head")] struct Head { on: bool }
    }
    let value = Field { a: (Npc { on: true }, Head { on: true }) };
    assert_eq!(pgex::to_string(&value).unwrap(), "a\non:1;\non:1;\na_END\n");
}

#[test]
fn keeps_nested_maps_of_catch_all_variant() {
    types! {
        #[serde(tag = "type")] enum Node<V> { Group { children: Vec<u8> }, #[serde(untagged)] Other(V) }
    }
    let json = json!({ "children": { "type": "Empty" }, "type": "Group" });
    assert_round_trip_like_json(Field { a: Node::Other(Value::deserialize(&json).unwrap()) });
    assert_round_trip_like_json(Field { a: Node::Other(json) });
}

#[test]
fn round_trips_untagged_scalars() {
    types! {
        #[serde(untagged)] enum Either { Flag(bool), Count(i64) }
        #[serde(untagged)] enum OneOrMany { Many(Vec<Point>), One(Point) }
        #[serde(untagged)] enum Blob { Text(String), Bytes(ByteBuf) }
        #[serde(untagged)] enum Loose { Flag(bool), Any(serde_json::Value) }
    }
    for value in [Either::Flag(true), Either::Count(1), Either::Count(10)] {
        assert_single_pass(value.clone());
        assert_single_pass(Flat { inner: Field { a: value } });
    }
    assert_single_pass(Flat { inner: Field { a: (Either::Count(1), Either::Count(5), 1) } });
    assert_single_pass(OneOrMany::One(POINT));
    assert_single_pass(Flat {
        inner: Field { a: (OneOrMany::Many(vec![POINT]), Field { a: OneOrMany::One(POINT) }) },
    });
    assert_single_pass(Blob::Bytes(ByteBuf::from(*b"hi")));
    assert_round_trip_like_json(Loose::Any(json!(1)));
    assert_round_trip_like_json(Flat { inner: Field { a: Loose::Any(json!(1)) } });
}

#[test]
fn round_trips_path_keys_in_buffered_maps() {
    types! { struct Renamed { #[serde(rename = "a/b")] value: bool, #[serde(flatten)] inner: Point } }
    let paths = map!(s("text/html") => 1, s("text/css") => 0, s("z") => 2);
    assert_single_pass(Flat { inner: Some(paths.clone()) });
    assert_single_pass(Tagged::Variant { a: paths });
    assert_single_pass(Renamed { value: true, inner: POINT });
}

#[test]
fn round_trips_path_keys_through_error_skipping_adapters() {
    #[serde_as]
    #[derive(Serialize, Deserialize, Clone, Debug, PartialEq)]
    struct Skipping {
        #[serde_as(as = "DefaultOnError<BTreeMap<_, _>>")]
        default: BTreeMap<String, u8>,
        #[serde_as(as = "MapSkipError<_, _>")]
        skip: BTreeMap<String, u8>,
        #[serde_as(as = "serde_with::VecSkipError<_>")]
        list: Vec<BTreeMap<String, u8>>,
    }
    let paths = map!(s("x/y") => 1, s("z") => 2);
    assert_round_trip_like_json(Skipping {
        default: paths.clone(),
        skip: paths.clone(),
        list: vec![paths],
    });
}

#[test]
fn deserializes_tagged_bools_once() {
    thread_local!(static NEXT: Cell<u8> = const { Cell::new(0) });
    #[derive(Serialize, Deserialize)]
    #[serde(from = "u8")]
    struct Serial(u8);
    impl From<u8> for Serial {
        fn from(_: u8) -> Self {
            Self(NEXT.replace(NEXT.get() + 1))
        }
    }
    fn check<F: Format>() {
        let records = Field { a: [(); 3].map(|()| Tagged::Variant { a: (Serial(7), true) }) };
        NEXT.set(0);
        let read: Field<[Tagged<(Serial, bool)>; 3]> =
            F::from_slice(&F::to_vec(&records).unwrap()).unwrap();
        assert_eq!(read.a.map(|Tagged::Variant { a }| a.0.0), [0, 1, 2]);
    }
    in_each_format!(check());
}

#[test]
fn deserializes_annotated_values_in_place() {
    let expected = Tagged::Variant { a: true };
    let (text, mut value) = (pgex::to_string(&expected).unwrap(), Tagged::Variant { a: false });
    Deserialize::deserialize_in_place(&mut pgex::Deserializer::from_str(&text), &mut value)
        .unwrap();
    assert_eq!(value, expected);
}

#[test]
fn preserves_map_order() {
    let value = value!({ "a": { "first": { "x": 2 }, "second": 2, "third": [{ "y": 2 }], "4": 4, "last": { "z": 3 } } });
    let text = pgex::to_string(&value).unwrap();
    assert!(text.starts_with("a\nfirst?section:;second:2;third?section:;4:4;\nfirst\n"), "{text}");
    assert_eq!(pgex::from_str::<Value>(&text).unwrap().to_string(), value.to_string());
}

#[test]
fn rejects_duplicate_keys_when_writing() {
    types! { enum Step { Wait(u8), Go(Point) } }
    #[serde_as]
    #[derive(Serialize, Deserialize, Clone, Debug, PartialEq)]
    struct Steps(#[serde_as(as = "EnumMap")] Vec<Step>);
    fn check<F: Format>() {
        let error =
            F::to_vec(&Field { a: Steps(vec![Step::Go(POINT), Step::Wait(1), Step::Go(POINT)]) })
                .unwrap_err();
        assert!(error.message().contains("duplicate key") && error.path() == "a", "{error}");
    }
    in_each_format!(check());
    let steps = Field { a: Steps(vec![Step::Go(POINT), Step::Wait(1)]) };
    assert_eq!(Pgex::round_trip_through_string(&steps).unwrap(), steps);
}

#[test]
fn round_trips_raw_json() {
    fn check<F: Format>() {
        let json = r#"{ "b": [true,  1.50] }"#;
        let read =
            F::round_trip_through_string(&Field { a: RawValue::from_string(json.into()).unwrap() });
        assert_eq!(read.unwrap().a.get(), json);
        let other: Field<Box<RawValue>> =
            F::from_slice(&F::to_vec(&json!({ "a": { "b": [2, 3] } })).unwrap()).unwrap();
        assert_eq!(other.a.get(), r#"{"b":[2,3]}"#);
    }
    in_each_format!(check());
}

#[test]
fn gives_exact_size_hint_or_none() {
    struct Checked;
    impl<'de> serde::de::Visitor<'de> for Checked {
        type Value = ();

        fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
            f.write_str("a list")
        }

        fn visit_seq<A: serde::de::SeqAccess<'de>>(self, mut seq: A) -> Result<(), A::Error> {
            for remaining in [2, 1, 0] {
                assert!(seq.size_hint().is_none_or(|hint| hint == remaining));
                assert_eq!(seq.next_element::<Value>()?.is_some(), remaining > 0);
            }
            Ok(())
        }
    }
    impl<'de> Deserialize<'de> for Checked {
        fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            deserializer.deserialize_tuple(2, Self).map(|()| Self)
        }
    }
    for text in [r#"a:[1,"a,b c"];"#, "a\nx:1;\n\nx:2;\na_END\n", "a:10;", "a:H0102;"] {
        pgex::from_str::<BTreeMap<String, Checked>>(text).unwrap();
    }
    veado::from_bytes::<BTreeMap<String, Checked>>(
        &veado::to_bytes(&Field { a: [0.5, 1.0] }).unwrap(),
    )
    .unwrap();
}

#[test]
fn keeps_negative_zero_in_native_output() {
    fn check<F: Format>() {
        let bytes = F::to_native(&Field { a: Flat { inner: Field { a: -0.0 } } }).unwrap();
        assert!(
            F::from_slice::<Field<Flat<Field<f64>>>>(&bytes).unwrap().a.inner.a.is_sign_negative()
        );
    }
    in_each_format!(check());
}

#[test]
fn writes_plain_types_without_annotations() {
    types! {
        struct Meters(f64);
        struct Switch(bool);
        enum Action { Set(bool), Pair(bool, u8), Move { points: Vec<Point> } }
    }
    fn check<F: Format>() {
        let one = || vec![POINT];
        let value = (
            (
                true,
                Some(true),
                Box::new(true),
                Cell::new(true),
                Switch(true),
                &&true,
                [true, false],
                1u8,
            ),
            (
                one(),
                Some(one()),
                one().into_boxed_slice(),
                [POINT],
                (POINT,),
                Cow::from(one()),
                vec![one()],
                vec![Some(true)],
            ),
            (
                Action::Set(true),
                Action::Pair(true, 1),
                Action::Move { points: one() },
                ByteBuf::from(*b"hi"),
            ),
            (
                map!("a/b" => true),
                map!("a/b" => Meters(1.0)),
                HashMap::from([(1, one())]),
                map!("a" => Some(POINT), "b" => None),
            ),
        );
        let value = Field { a: value };
        let (bytes, expected) = (F::to_vec(&value).unwrap(), F::to_unannotated(&value).unwrap());
        assert_eq!(F::show(&bytes), F::show(&expected));
    }
    in_each_format!(check());
}

#[test]
fn writes_native_value_beside_annotation() {
    let value =
        Field { a: Flat { inner: json!({ "l": [POINT], "m": [1, true], "n": [true, false] }) } };
    assert_eq!(
        pgex::to_string(&value).unwrap(),
        "a\nl?section:;m:[1,1];m?bool(1):;m?int(0):;n:10;n?bits:;a?map:;\nl\non:1;on?bool:;x:1;x?int:;l?list:;\nl_END\na_END\n",
    );
    assert_eq!(Pgex::to_native(&value).unwrap(), b"a\nm:[1,1];n:10;\nl\non:1;x:1;\nl_END\na_END\n");
    assert_eq!(
        veado::to_bytes(&json!({ "a/b": true })).unwrap(),
        b"\x01\x0a$(a%2fb)?=\x03key\x02\x01\x03a/b\x01\x01\x01\x01\x03b?=\x04bool\0"
    );
}

#[test]
fn describes_plain_types_on_request() {
    types! { #[serde(untagged)] enum Either { A { v: bool }, B { v: u8 } } }
    fn check<F: Format>() {
        let plain = Field { a: (vec![POINT], POINT, [true, false], 10, map!("a/b" => false)) };
        let bytes = F::to_self_describing(&plain).unwrap();
        assert_eq!(
            F::from_slice(&bytes).ok(),
            serde_json::to_value(&plain).ok(),
            "{}",
            F::show(&bytes)
        );
        let both = vec![Either::A { v: true }, Either::B { v: 1 }];
        assert_eq!(
            F::deserialize_through_adapter(&F::to_self_describing(&both).unwrap()).ok(),
            Some(both)
        );
    }
    in_each_format!(check());
}

#[test]
fn ignores_stale_annotations() {
    let read = |text| pgex::from_str::<Value>(text).unwrap();
    assert_eq!(read("on?bool:;count:1;"), value!({ "count": 1 }));
    assert_eq!(read("count:1;on?bool:;"), value!({ "count": 1 }));
    assert_eq!(read("neon:1;on?bool:;"), value!({ "neon": 1 }));
    assert_eq!(read("on:7;on?bool:;a:\"x\";a?bits:;"), value!({ "on": 7, "a": "x" }));
    assert_eq!(read("a\nx:2;b?list:;c?section:;\na_END\n"), value!({ "a": { "x": 2 } }));
    assert_eq!(read("a\nx:2;a?map:;\nx:3;\na_END\n"), value!({ "a": [{ "x": 2 }, { "x": 3 }] }));
    assert_eq!(read("x?bool:1;"), value!({ "x?bool": 1 }));

    let mut properties =
        veado::Properties::parse(&veado::to_bytes(&json!({ "count": 1, "on": true })).unwrap())
            .unwrap();
    properties.remove("on");
    assert_eq!(veado::from_bytes::<Value>(&properties.to_bytes()).unwrap(), value!({ "count": 1 }));
}

#[test]
fn reads_values_typed_beside_type_suffixes() {
    assert_eq!(pgex::from_str(r#"a?:"http";"#).ok(), Some(Field { a: Some(s("http")) }));
    assert_eq!(pgex::from_str("a?[]:[1];").ok(), Some(Field { a: vec![1] }));
    assert_eq!(pgex::from_str("a?\nx:1;on:1;\na?_END\n").ok(), Some(Field { a: Some(POINT) }));
}

#[test]
fn loses_no_appended_document() {
    fn append<F: Format>(values: &[impl Serialize]) -> Vec<u8> {
        values.iter().flat_map(|value| F::to_vec(value).unwrap()).collect()
    }
    fn check<F: Format>() {
        let records = [1, 2, 3].map(|x| Field { a: Point { x, on: true } });
        let error = F::read_stream::<Field<Point>>(&append::<F>(&records)).unwrap_err();
        assert!(error.is_data(), "{error}");
        let error = F::read_stream::<Point>(&append::<F>(&[POINT; 3])).unwrap_err();
        assert!(error.message().contains("`x` is repeated"), "{error}");
        assert!(F::read_stream::<u8>(&append::<F>(&[1, 2, 3])).is_err());
        let lists = append::<F>(&[(); 3].map(|()| Field { a: [POINT] }));
        assert_eq!(F::read_stream(&lists).ok(), Some(vec![Field { a: vec![POINT; 3] }]));
        assert_eq!(F::read_stream::<Value>(b"").ok(), Some(Vec::new()));
    }
    check::<Pgex>();
    check::<Lax>();
    assert_eq!(Veado::read_stream(&append::<Veado>(&[POINT; 3])).ok(), Some(vec![POINT; 3]));
}

#[test]
fn reads_dictionaries_from_open_pipe() {
    /// Delivers one byte for each call, and fails where a pipe would block.
    struct Pipe(std::vec::IntoIter<u8>);
    impl Read for Pipe {
        fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
            buffer[0] = self.0.next().ok_or(std::io::ErrorKind::WouldBlock)?;
            Ok(1)
        }
    }
    let bytes = veado::to_bytes(&POINT).unwrap();
    let mut points =
        veado::Deserializer::from_reader(Pipe(bytes.repeat(2).into_iter())).into_iter::<Point>();
    for count in 1..=2 {
        assert_eq!(points.next().unwrap().unwrap(), POINT);
        assert_eq!(points.byte_offset(), count * bytes.len());
    }
    assert!(points.next().unwrap().unwrap_err().is_io());
}
