//! Input with no type annotations, as version 1 and the original programs write it, through
//! `flatten`, `tag` and `untagged`.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde::de::{self, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Value, json};
use triform::{lax, pgex};

use crate::formats::{Format, Pgex, Veado};
use crate::oracle::Case;
use crate::{in_each_format, map, s, types};

types! {
    struct Field<T> { a: T }
    struct Flat<T> { #[serde(flatten)] inner: T }
    #[derive(Eq, Ord, PartialOrd)] struct Point { x: u8 }
    #[serde(tag = "type")] enum Tagged<T> { V1 { rows: T } }
}

fn flatten<T>(a: T) -> Flat<Option<Field<T>>> {
    Flat { inner: Some(Field { a }) }
}

#[track_caller]
fn assert_resolved<T: Case>(value: T) {
    fn check<F: Format>(value: &impl Case) {
        let bytes = F::to_unannotated(value).unwrap();
        let read = F::from_slice(&bytes);
        let shown = F::show(&bytes[..bytes.len().min(300)]);
        assert!(
            read.as_ref().is_ok_and(|read| value == read),
            "{:.300} from {shown}",
            format!("{read:?}")
        );
    }
    let field = Field { a: value };
    in_each_format!(check(&field));
}

thread_local!(static READ_COUNT: Cell<usize> = const { Cell::new(0) });

/// A bool that counts how often it is deserialized.
#[derive(Serialize, Clone, Debug, PartialEq)]
struct Counted(bool);

impl<'de> Deserialize<'de> for Counted {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        READ_COUNT.set(READ_COUNT.get() + 1);
        bool::deserialize(deserializer).map(Self)
    }
}

/// Checks that four times the `size` takes less than eight times the work.
#[track_caller]
fn assert_linear<T: Case>(size: usize, create: impl Fn(usize, &mut fastrand::Rng) -> T) {
    let [small, large] = [size / 4, size].map(|size| {
        READ_COUNT.set(0);
        assert_resolved(create(size, &mut fastrand::Rng::with_seed(1)));
        READ_COUNT.get()
    });
    assert!(large < 8 * small, "{small} and {large} bools were read");
}

#[test]
fn resolves_rows_with_varying_keys() {
    types! {
        struct Row {
            on: Counted,
            #[serde(default, skip_serializing_if = "BTreeMap::is_empty", flatten)]
            counts: BTreeMap<String, u8>,
        }
    }
    assert_linear(400, |size, rng| {
        let mut create_row = |_| {
            let counts = (0..10)
                .filter_map(|key| {
                    Some((format!("k{key}"), rng.u8(..6))).filter(|entry| entry.1 < 3)
                })
                .collect();
            Row { on: Counted(rng.bool()), counts }
        };
        Tagged::V1 { rows: (0..size).map(&mut create_row).collect::<Vec<_>>() }
    });
}

#[test]
fn resolves_trees() {
    types! {
        #[serde(tag = "type")]
        enum Tree {
            Group { visible: Counted, children: Vec<Tree> },
            Pair { left: Box<Tree>, right: Box<Tree>, visible: Counted },
            Leaf { visible: Counted, id: u32 },
        }
    }
    fn create_tree(size: usize, is_pair: bool, rng: &mut fastrand::Rng) -> Tree {
        let visible = Counted(rng.bool());
        if size <= 1 {
            return Tree::Leaf { visible, id: rng.u32(..3) };
        }
        let [left, right] = [(); 2].map(|()| create_tree(size / 2, is_pair, rng));
        if is_pair {
            Tree::Pair { left: left.into(), right: right.into(), visible }
        } else {
            Tree::Group { visible, children: vec![left, right] }
        }
    }
    assert_linear(1023, |size, rng| create_tree(size, false, rng));
    assert_linear(1023, |size, rng| create_tree(size, true, rng));
}

#[test]
fn resolves_records_with_many_distinct_strings() {
    types! { struct Item { name: String, kind: String, layer: String, on: Counted } }
    assert_linear(800, |size, rng| {
        let mut create_item = |index| {
            let [kind, layer] = [(); 2].map(|()| format!("s{}", rng.u8(..50)));
            Item { name: format!("n{index}"), kind, layer, on: Counted(rng.bool()) }
        };
        Tagged::V1 { rows: (0..size).map(&mut create_item).collect::<Vec<_>>() }
    });
}

#[test]
fn resolves_large_maps_tuples_and_untagged_roots() {
    types! { #[serde(untagged)] enum Root { Name(String), Rows { rows: Vec<(u8, Counted)> }, Other(Value) } }
    let create_rows = |size, rng: &mut fastrand::Rng| {
        (0..size).map(|_| (rng.u8(..2), Counted(rng.bool()))).collect::<Vec<_>>()
    };
    assert_linear(600, |size, rng| Flat {
        inner: (0..size)
            .map(|key| (format!("k{key}"), Counted(rng.bool())))
            .collect::<BTreeMap<_, _>>(),
    });
    assert_linear(200, |size, rng| {
        flatten((1u8, create_rows(size, rng), vec![Field { a: create_rows(size, rng) }]))
    });
    assert_linear(200, |size, rng| Root::Rows { rows: create_rows(size, rng) });
    let mut rows = vec![json!([1, 1]); 100];
    rows.push(json!([1, "no bool"]));
    assert_resolved(Root::Other(json!({ "rows": rows })));
}

/// Declares a type whose visitor has the given `expecting` text and methods.
macro_rules! visitor_type {
    ($name:ident($type:ty), $expecting:literal, { $($methods:tt)* }) => {
        #[derive(Serialize, Clone, Debug, PartialEq)]
        struct $name($type);

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                deserializer.deserialize_any(Self(Default::default())).map(Self)
            }
        }

        impl<'de> Visitor<'de> for $name {
            type Value = $type;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str($expecting)
            }

            $($methods)*
        }
    };
}

#[test]
fn resolves_visitors_with_any_expecting_text() {
    visitor_type!(Switch(bool), "a string", {
        fn visit_bool<E>(self, value: bool) -> Result<bool, E> {
            Ok(value)
        }
        fn visit_str<E>(self, text: &str) -> Result<bool, E> {
            Ok(text == "on")
        }
    });
    visitor_type!(Points(Vec<Point>), "whatever", {
        fn visit_str<E>(self, _: &str) -> Result<Vec<Point>, E> {
            Ok(Vec::new())
        }
        fn visit_seq<A: de::SeqAccess<'de>>(self, seq: A) -> Result<Vec<Point>, A::Error> {
            Vec::deserialize(de::value::SeqAccessDeserializer::new(seq))
        }
    });
    assert_resolved(Switch(true));
    assert_resolved(flatten(Switch(true)));
    assert_resolved(Points(vec![Point { x: 2 }]));
    assert_resolved(flatten(Points(vec![Point { x: 2 }])));
    assert_resolved(flatten(BTreeSet::from([Point { x: 2 }])));
}

#[test]
fn resolves_custom_errors_from_values() {
    fn deserialize_strictly<'de, D: Deserializer<'de>>(deserializer: D) -> Result<bool, D::Error> {
        Value::deserialize(deserializer)?.as_bool().ok_or_else(|| de::Error::custom("no bool"))
    }
    types! { struct Strict { #[serde(deserialize_with = "deserialize_strictly")] on: bool } }
    assert_resolved(Strict { on: true });
}

#[test]
fn reads_only_plain_text_sections_as_strings() {
    types! {
        enum Tool { Size(u8) }
        #[serde(untagged)] enum Choice { Name(String), Tool(Tool) }
    }
    assert_resolved(Choice::Tool(Tool::Size(5)));
    assert!(pgex::from_str::<Field<Choice>>("a\nSize:300;\na_END\n").is_err());
}

#[test]
fn reads_large_value_whose_untagged_variants_always_mismatch() {
    types! {
        #[serde(untagged)] enum Link<T> { Reference { target: String }, Item(T) }
        #[serde(untagged)] enum Label { Text(String), Point(Point), Count(u8) }
        struct Operation { start: Point, end: Point, label: Option<Label> }
    }
    let create_entry = |index: usize| {
        let label = [Label::Point(Point { x: 1 }), Label::Count(1)].into_iter().nth(index % 100);
        let operation = Operation { start: Point { x: 0 }, end: Point { x: 1 }, label };
        (format!("path{index}"), Link::Item(operation))
    };
    assert_resolved(flatten((0..600).map(create_entry).collect::<BTreeMap<_, _>>()));
}

#[test]
fn prefers_known_variant_to_catch_all() {
    types! {
        #[serde(untagged)] enum Count { Text(String), Number(u8) }
        #[serde(tag = "type")] enum Event { Known { on: bool, count: Count }, #[serde(untagged)] Other(Value) }
        enum Object { ImageData { filename: String }, #[serde(untagged)] Other(Value) }
        #[serde(untagged)] enum Loose { A { on: bool }, B {} }
    }
    assert_resolved(Event::Known { on: true, count: Count::Number(5) });
    assert_resolved(Event::Other(json!({ "type": "Known", "on": 1 })));
    assert_resolved(Event::Other(json!({ "type": "Known", "on": 1, "count": -5 })));
    assert_resolved(Loose::A { on: true });
    let expected = Field { a: Object::ImageData { filename: s("a") } };
    assert_eq!(lax::from_str("a 0 ImageData\n  filename a\n").ok(), Some(expected));

    let bytes = Pgex::to_vec(&Loose::A { on: true }).unwrap();
    assert!(Pgex::deserialize_direct::<Loose>(&bytes).is_err());
    let value = Pgex::to_value(&Loose::A { on: true }).unwrap();
    assert_eq!(Loose::deserialize(&value).ok(), Some(Loose::A { on: true }));
    assert_eq!(
        Pgex::from_value(Pgex::from_slice(&bytes).unwrap()).ok(),
        Some(Loose::A { on: true })
    );
}

#[test]
fn prefers_literal_interpretation() {
    types! {
        #[serde(untagged)] enum Either { A { v: bool }, B { v: u8 } }
        #[serde(untagged)] enum OneOrMany { Many(Vec<Point>), One(Point) }
        #[serde(untagged)] enum List { Bits(Vec<bool>), Numbers(Vec<u8>) }
    }
    assert_resolved(Either::B { v: 1 });
    assert_resolved(flatten(vec![Either::B { v: 1 }; 100]));
    assert_resolved(OneOrMany::One(Point { x: 1 }));
    assert_resolved(List::Numbers(vec![1, 0]));
    assert_resolved(List::Numbers([1, 0].repeat(100)));
}

#[test]
fn keeps_flattened_option_after_other_flattened_fields() {
    types! {
        enum Mode { Level(u8) }
        #[serde(try_from = "Point")] struct Checked { x: u8 }
        struct Switch { #[serde(alias = "enabled")] on: bool }
        struct Both<T> { #[serde(flatten)] first: T, #[serde(flatten)] second: Option<Switch> }
    }
    impl From<Point> for Checked {
        fn from(Point { x }: Point) -> Self {
            Self { x }
        }
    }
    assert_resolved(Both { first: Mode::Level(1), second: Some(Switch { on: true }) });
    assert_resolved(Both { first: Checked { x: 1 }, second: Some(Switch { on: true }) });
}

#[test]
fn resolves_path_keys_of_flattened_maps() {
    let expected = Flat { inner: Some(map!(s("text/html") => 1, s("a/b/c") => 2, s("z") => 3)) };
    assert_eq!(Veado::from_slice(&Veado::to_native(&expected).unwrap()).ok(), Some(expected));
}
