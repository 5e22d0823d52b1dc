//! `update` from any value to any other.

use std::collections::BTreeMap;

use proptest::collection::{btree_map, vec};
use proptest::option;
use proptest::prelude::*;
use proptest::sample::select;
use triform::veado::{self, Properties};
use triform::{Value, lax, pgex};

use crate::{generate_lax_text, generate_pgex_text, support, types};

types! {
    struct All {
        text: String,
        flag: bool,
        maybe: Option<Part>,
        floats: Vec<f64>,
        texts: Vec<Option<String>>,
        rows: Vec<Vec<u8>>,
        parts: Vec<Part>,
        map: BTreeMap<String, Action>,
        actions: Vec<Action>,
    }
    struct Part { id: Option<u8>, at: (f64, f64), action: Action }
    enum Action { Stop, Say(String), Turn(u8, bool), Jump { height: u8, over: Vec<u8> } }
}

fn generate_text() -> impl Strategy<Value = String> {
    select(&["", "a", "b", "1", "1 2", "x # y", "one\ntwo", "a:1;", "a/b", "\"", " \r"])
        .prop_map(String::from)
}

fn generate_all() -> impl Strategy<Value = All> {
    let (small, float) = (|| 0..3u8, || select(&[0.0, 1.0, 2.5]));
    let action = || {
        prop_oneof![
            Just(Action::Stop),
            generate_text().prop_map(Action::Say),
            (small(), any::<bool>()).prop_map(|(angle, left)| Action::Turn(angle, left)),
            (small(), vec(small(), 0..3)).prop_map(|(height, over)| Action::Jump { height, over }),
        ]
    };
    let part = || {
        (option::of(small()), (float(), float()), action()).prop_map(|(id, at, action)| Part {
            id,
            at,
            action,
        })
    };
    let lists =
        (vec(float(), 0..3), vec(option::of(generate_text()), 0..3), vec(vec(small(), 0..3), 0..3));
    let records =
        (vec(part(), 0..3), btree_map(generate_text(), action(), 0..3), vec(action(), 0..3));
    (generate_text(), any::<bool>(), option::of(part()), lists, records).prop_map(
        |(text, flag, maybe, (floats, texts, rows), (parts, map, actions))| All {
            text,
            flag,
            maybe,
            floats,
            texts,
            rows,
            parts,
            map,
            actions,
        },
    )
}

/// Updates a document that has no unknown part but one at its top, which must stay.
macro_rules! assert_updates {
    ($format:ident, $unknown:literal, $values:expr) => {{
        let text = [$unknown, &$format::to_string(&$values[0]).unwrap()].concat();
        let mut document = $format::Document::parse(&text).unwrap();
        for value in &$values[1..] {
            document.update(value).unwrap_or_else(|error| panic!("{error} in {document:?}"));
            assert_eq!(&$format::from_str::<All>(&document.to_string()).unwrap(), value);
            assert!(document.to_string().contains($unknown), "{document:?}");
        }
    }};
}

/// Updates any document to the value of another, which gives that value or an error.
macro_rules! assert_updates_or_fails {
    ($format:ident, $from:expr, $to:expr) => {
        if let (Ok(mut document), Ok(value)) =
            ($format::Document::parse(&$from), $format::from_str::<Value>(&$to))
        {
            match document.update(&value) {
                Ok(()) => {
                    let read: Value = $format::from_str(&document.to_string()).unwrap();
                    assert!(value == read, "{document:?}");
                }
                Err(_) => assert_eq!(document.to_string(), $from),
            }
        }
    };
}

proptest! {
    #![proptest_config(support::create_seeded_config(400))]

    #[test]
    fn updates_typed_lax(values in vec(generate_all(), 3)) {
        assert_updates!(lax, "other  1.50 # note\n", values);
    }

    #[test]
    fn updates_typed_pgex(values in vec(generate_all(), 3)) {
        assert_updates!(pgex, "OTHER\nx : 1.50\nOTHER_END\n", values);
    }

    #[test]
    fn updates_typed_veado(values in vec(generate_all(), 3)) {
        let mut properties = Properties::parse(&veado::to_bytes(&values[0]).unwrap()).unwrap();
        properties.insert("other/x", 7);
        for value in &values[1..] {
            properties.update(value).unwrap_or_else(|error| panic!("{error} in {properties:?}"));
            assert_eq!(&veado::from_bytes::<All>(&properties.to_bytes()).unwrap(), value);
            assert_eq!(properties["other/x"].as_u64(), Some(7));
        }
    }

    #[test]
    fn updates_untyped_lax(from in generate_lax_text(), to in generate_lax_text()) {
        assert_updates_or_fails!(lax, from, to);
    }

    #[test]
    fn updates_untyped_pgex(from in generate_pgex_text(), to in generate_pgex_text()) {
        assert_updates_or_fails!(pgex, from, to);
    }
}
