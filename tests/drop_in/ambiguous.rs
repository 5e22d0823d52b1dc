//! Values whose bytes allow several interpretations, inside `flatten`, `tag` and `untagged`.

use std::collections::BTreeMap;

use serde::Deserialize;
use triform::{Value, pgex, value};

use crate::formats::{Format, Lax, Pgex};
use crate::oracle::assert_round_trip_like_json;
use crate::{in_each_format, s, support, types};

types! {
    struct Flat<T> { #[serde(flatten)] inner: T }
    struct One<T> { v: T }
    struct Two<A, B> { a: A, b: B }
    struct Point { x: u8 }
}

fn create_flattened<T>(v: T) -> Flat<One<T>> {
    Flat { inner: One { v } }
}

/// A pattern with no short period.
fn generate_bit(index: usize) -> bool {
    index.count_ones().is_multiple_of(2)
}

#[test]
fn round_trips_flattened_bool_and_integer() {
    assert_round_trip_like_json(create_flattened((true, 1u8)));
    assert_round_trip_like_json(create_flattened((0u8, false)));
    assert_round_trip_like_json(Flat { inner: Two { a: 1u8, b: true } });
}

#[test]
fn round_trips_flattened_bit_lists() {
    for bits in [
        vec![true],
        vec![false],
        vec![true, false],
        vec![false, true],
        (0..70).map(generate_bit).collect(),
    ] {
        assert_round_trip_like_json(create_flattened(bits));
    }
    assert_round_trip_like_json(Flat { inner: Two { a: vec![true, false], b: 10u8 } });
}

#[test]
fn round_trips_single_record_sections() {
    assert_round_trip_like_json(Flat { inner: Two { a: Point { x: 1 }, b: vec![Point { x: 1 }] } });
    assert_round_trip_like_json(create_flattened(vec![One { v: vec![One { v: true }] }]));
}

#[test]
fn round_trips_thousand_bools() {
    let inner: BTreeMap<_, _> =
        (0..1000).map(|index| (format!("k{index}"), generate_bit(index))).collect();
    assert_round_trip_like_json(Flat { inner });
    assert_round_trip_like_json(create_flattened(
        (0..1000)
            .map(|index| Two { a: generate_bit(index), b: u8::from(generate_bit(index)) })
            .collect::<Vec<_>>(),
    ));
}

#[test]
fn round_trips_large_map_beside_named_fields() {
    types! {
        struct Both<T> { #[serde(flatten)] named: Option<Two<T, Value>>, #[serde(flatten)] rest: BTreeMap<String, T> }
    }
    let rest: BTreeMap<_, _> =
        (0..50).map(|index| (format!("k{index}"), generate_bit(index))).collect();
    assert_round_trip_like_json(Both {
        named: Some(Two { a: true, b: value!(1) }),
        rest: rest.clone(),
    });
    let rest = rest.into_iter().map(|(key, bit)| (key, (bit, 1u8))).collect();
    assert_round_trip_like_json(Both {
        named: Some(Two { a: (true, 1), b: value!([1, 1]) }),
        rest,
    });
}

#[test]
fn round_trips_same_keys_with_different_types() {
    assert_round_trip_like_json(Flat { inner: Two { a: One { v: true }, b: One { v: 1u8 } } });
    assert_round_trip_like_json(Two {
        a: create_flattened(true),
        b: Flat { inner: Some(One { v: 1u8 }) },
    });
    assert_round_trip_like_json(create_flattened((One { v: 1u8 }, One { v: true })));
}

#[test]
fn preserves_flattened_option() {
    assert_round_trip_like_json(Flat { inner: Some(Two { a: true, b: vec![true, false] }) });
    assert_round_trip_like_json(Flat { inner: Some(One { v: vec![Point { x: 0 }] }) });
}

#[test]
fn preserves_integer_in_sibling_value() {
    assert_round_trip_like_json(Flat { inner: Two { a: true, b: value!(1) } });
    assert_round_trip_like_json(Flat {
        inner: Two { a: One { v: value!(1) }, b: One { v: true } },
    });
}

#[test]
fn round_trips_arbitrary_tag_names() {
    types! {
        #[serde(tag = "what kind")]
        enum Setting { Switch { v: bool }, Count { v: u8 }, Bits { v: Vec<bool> } }
        #[serde(tag = "0", content = "1")]
        enum Adjacent { Switch(bool), Count(u8) }
    }
    let setting = |index| match index % 3 {
        0 => Setting::Switch { v: generate_bit(index) },
        1 => Setting::Count { v: generate_bit(index).into() },
        _ => Setting::Bits { v: vec![generate_bit(index)] },
    };
    assert_round_trip_like_json((0..6).map(setting).collect::<Vec<_>>());
    assert_round_trip_like_json(create_flattened((0..600).map(setting).collect::<Vec<_>>()));
    assert_round_trip_like_json(create_flattened(vec![Adjacent::Switch(true), Adjacent::Count(1)]));
}

#[test]
fn reads_content_before_tag() {
    types! {
        #[serde(tag = "t", content = "c")]
        enum Adjacent { Switch(bool), Count(u8) }
    }
    fn check<F: Format>() {
        let bytes = F::to_vec(&value!({ "c": true, "t": "Switch" })).unwrap();
        assert_eq!(F::from_slice::<Adjacent>(&bytes).unwrap(), Adjacent::Switch(true));
    }
    in_each_format!(check());
}

#[test]
fn round_trips_untagged_variants_with_different_fields() {
    types! {
        #[serde(untagged)]
        enum Either { A { v: bool, name: String }, B { v: u8 } }
        #[serde(untagged)]
        enum Loose { Switch(bool), Text(String) }
    }
    assert_round_trip_like_json(Either::B { v: 1 });
    assert_round_trip_like_json(Either::A { v: true, name: s("a") });
    assert_round_trip_like_json(vec![
        Loose::Switch(true),
        Loose::Text(s("1")),
        Loose::Switch(false),
    ]);
    let either = |index| {
        if generate_bit(index) { Either::B { v: 1 } } else { Either::A { v: true, name: s("a") } }
    };
    assert_round_trip_like_json(create_flattened((0..100).map(either).collect::<Vec<_>>()));
}

#[test]
fn rejects_unresolvable_type_mismatch() {
    fn check<F: Format>() {
        let bytes = F::to_vec(&Two { a: true, b: "text" }).unwrap();
        let error = F::from_slice::<Flat<Two<bool, u8>>>(&bytes).unwrap_err();
        assert!(error.to_string().contains("text"), "{error}");
    }
    in_each_format!(check());
}

#[test]
fn rejects_ambiguous_root_in_bare_deserializer() {
    let bytes = Pgex::to_unannotated(&create_flattened(true)).unwrap();
    let error = Pgex::deserialize_direct::<Flat<Option<One<bool>>>>(&bytes).unwrap_err();
    assert!(error.to_string().contains("use a `from_*` function"), "{error}");
}

#[test_with::env(TRIFORM_CORPUS)]
#[test]
fn reads_real_levels_through_flatten() {
    #[derive(Deserialize, Debug, PartialEq)]
    #[serde(rename_all = "UPPERCASE")]
    struct Level {
        head: Option<Head>,
        #[serde(default)]
        block: Vec<Block>,
        #[serde(default)]
        layers: Vec<Layer>,
        #[serde(default)]
        events_classic: Vec<Event>,
    }
    #[derive(Deserialize, Debug, PartialEq)]
    #[serde(rename_all = "UPPERCASE")]
    struct Head {
        tl: Option<String>,
        sz: Option<u32>,
    }
    #[derive(Deserialize, Debug, PartialEq)]
    #[serde(rename_all = "UPPERCASE")]
    struct Block {
        id: u32,
        x: i32,
        cn: Option<i32>,
        iv: Option<bool>,
        sl: Option<bool>,
        lr: Option<String>,
    }
    #[derive(Deserialize, Debug, PartialEq)]
    #[serde(rename_all = "UPPERCASE")]
    struct Layer {
        lr: String,
        hd: Option<bool>,
    }
    #[derive(Deserialize, Debug, PartialEq)]
    #[serde(rename_all = "UPPERCASE")]
    struct Event {
        et: String,
        pc: Option<Vec<bool>>,
        ds: Option<bool>,
        au: Option<u8>,
    }

    let directory = support::get_corpus_path("pgex");
    let mut compared = 0;
    for path in support::list_files(&directory) {
        let bytes = std::fs::read(&path).unwrap();
        if let Ok(direct) = pgex::from_slice::<Level>(&bytes) {
            let flattened = pgex::from_slice::<Flat<Option<Level>>>(&bytes);
            assert!(flattened.unwrap().inner == Some(direct), "{}", path.display());
            compared += 1;
        }
    }
    assert!(compared > 50, "only {compared} levels");
}

#[test]
fn preserves_path_keys_in_flattened_option() {
    types! { struct Links { links: BTreeMap<String, String> } }
    let links = Links { links: BTreeMap::from([("a/b".into(), "c".into())]) };
    let value = Flat { inner: Some(links) };
    let bytes = triform::veado::to_bytes(&value).unwrap();
    assert_eq!(triform::veado::from_bytes(&bytes).ok(), Some(value));
}

#[test]
fn groups_duplicate_keys_in_bare_deserializer() {
    types! {
        struct Book { first: Page, second: Page }
        struct Page { a: Vec<u8>, b: u8 }
    }
    let text = "first\n  a 1\n  b 2\n  a 3\nsecond\n  a 5\n  b 6\n  a 7\n";
    let [first, second] = [(vec![1, 3], 2), (vec![5, 7], 6)].map(|(a, b)| Page { a, b });
    assert_eq!(Lax::deserialize_direct::<Book>(text.as_bytes()).unwrap(), Book { first, second });
    let value: triform::Value = Lax::deserialize_direct(text.as_bytes()).unwrap();
    assert_eq!(value["first"], triform::value!({ "a": [1, 3], "b": 2 }));
}
