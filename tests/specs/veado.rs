//! veadotube's properties dictionary.

use std::collections::BTreeMap;

use serde::de::IgnoredAny;
use triform::{Value, value, veado};

use crate::formats::{Format, Veado};
use crate::{A, Check, Point, a, create_map, create_point, s, types};

types! {
    struct Object { transform: Transform, effects: Effects }
    struct Transform { position: [f64; 2], rotation: f64 }
    struct Effects { opacity: f64, tint: (f64, f64, f64, f64) }
}

/// One entry whose counts each fit in a byte.
fn encode_entry(tag: u8, pop: Option<u8>, push: &str, value: &[u8]) -> Vec<u8> {
    let (push_len, value_len) = ([push.len() as u8], [value.len() as u8]);
    [&[tag], pop.as_slice(), &push_len, push.as_bytes(), &value_len, value].concat()
}

fn encode_doubles(pop: Option<u8>, push: &str, values: &[f64]) -> Vec<u8> {
    encode_entry(
        4,
        pop,
        push,
        &values.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<_>>(),
    )
}

fn encode_small_integer(pop: Option<u8>, push: &str, value: u8) -> Vec<u8> {
    encode_entry(2, pop, push, &[value])
}

fn encode_dictionary<const N: usize>(entries: [Vec<u8>; N]) -> Vec<u8> {
    [entries.concat(), vec![0]].concat()
}

#[test]
fn round_trips_documented_pops_and_pushes() {
    let bytes = encode_dictionary([
        encode_doubles(None, "transform/position", &[3.0, -4.0]),
        encode_doubles(Some(1), "rotation", &[90.0]),
        encode_doubles(Some(2), "effects/opacity", &[0.5]),
        encode_doubles(Some(1), "tint", &[1.0, 0.5, 0.25, 1.0]),
    ]);
    let transform = Transform { position: [3.0, -4.0], rotation: 90.0 };
    let effects = Effects { opacity: 0.5, tint: (1.0, 0.5, 0.25, 1.0) };
    Veado::assert_round_trip(&bytes, Object { transform, effects });
    let flat = value!({
        "transform/position": [3.0, -4.0],
        "transform/rotation": 90.0,
        "effects/opacity": 0.5,
        "effects/tint": [1.0, 0.5, 0.25, 1.0],
    });
    assert_eq!(Veado::to_native(&flat).unwrap(), bytes);
    Veado::assert_reads(veado::to_bytes(&flat).unwrap(), flat);
}

#[test]
fn round_trips_four_value_types() {
    Veado::assert_round_trip(b"\x01\x01a\x03h\xc3\xa9\0", a(s("hé")));
    Veado::assert_round_trip(b"\x01\x01a\0\0", a(s("")));
    Veado::assert_round_trip(b"\x02\x01a\x02\xac\x02\0", a(300));
    Veado::assert_round_trip(b"\x02\x01a\x01\0\0", a(0));
    Veado::assert_round_trip(b"\x03\x01a\x02\xac\x02\0", a(-300));
    Veado::assert_round_trip(b"\x04\x01a\x08\0\0\0\0\0\0\xf0\x3f\0", a(1.0));
    Veado::assert_reads(b"\x03\x01a\x01\0\0", a(0u8));
}

#[test]
fn stores_bools_as_integers() {
    Veado::assert_round_trip(encode_dictionary([encode_small_integer(None, "a", 1)]), a(true));
    Veado::assert_round_trip(encode_dictionary([encode_small_integer(None, "a", 0)]), a(false));
}

#[test]
fn encodes_multibyte_counts() {
    let long = "x".repeat(300);
    let sized = [b"\xac\x02", long.as_bytes()].concat();
    let bytes = [&[1][..], &sized, &sized, &[0]].concat();
    Veado::assert_round_trip(bytes, BTreeMap::from([(long.clone(), long)]));
}

#[test]
fn reads_packed_doubles_as_any_type_of_same_length() {
    types! { struct Vector { x: f32, y: f32 } }
    let bytes = encode_dictionary([encode_doubles(None, "a", &[1.0, -2.0])]);
    Veado::assert_round_trip(&bytes, a(vec![1.0, -2.0]));
    Veado::assert_round_trip(&bytes, a((1.0, -2.0)));
    Veado::assert_round_trip(&bytes, a([1.0f32, -2.0]));
    Veado::assert_reads(&bytes, a(Vector { x: 1.0, y: -2.0 }));
    assert!(veado::from_bytes::<A<[f64; 1]>>(&bytes).is_err());
    assert!(veado::from_bytes::<A<[f64; 3]>>(&bytes).is_err());
    assert!(veado::from_bytes::<A<f64>>(&bytes).is_err());
}

#[test]
fn writes_other_lists_with_indices() {
    let bits = encode_dictionary([
        encode_small_integer(None, "a/0", 1),
        encode_small_integer(Some(1), "1", 0),
    ]);
    Veado::assert_round_trip(&bits, a(vec![1, 0]));
    Veado::assert_round_trip(&bits, a(vec![true, false]));
    let texts = encode_dictionary([
        encode_entry(1, None, "a/0", b"p"),
        encode_entry(1, Some(1), "1", b"q"),
    ]);
    Veado::assert_round_trip(texts, a(vec![s("p"), s("q")]));
    let points = encode_dictionary([
        encode_small_integer(None, "a/0/x", 1),
        encode_small_integer(Some(1), "y", 2),
        encode_small_integer(Some(2), "1/x", 3),
        encode_small_integer(Some(1), "y", 4),
    ]);
    Veado::assert_round_trip(points, a(vec![create_point(1, 2), create_point(3, 4)]));
}

#[test]
fn omits_pop_count_for_empty_stack() {
    Veado::assert_round_trip([0], BTreeMap::<String, u8>::new());
    // An entry that pops all and pushes nothing empties the stack again.
    let bytes = encode_dictionary([
        encode_small_integer(None, "x", 1),
        encode_small_integer(Some(1), "", 9),
        encode_small_integer(None, "y", 2),
    ]);
    Veado::assert_reads(bytes, create_point(1, 2));
}

#[test]
fn ends_dictionary_at_terminator() {
    let bytes = encode_dictionary([encode_small_integer(None, "a", 7)]);
    let payload = [&bytes[..], b"rest"].concat();
    assert_eq!(veado::take_from_bytes(&payload).unwrap(), (a(7), &b"rest"[..]));
    assert_eq!(veado::from_bytes::<A<u8>>(&payload).unwrap_err().offset(), bytes.len());
    for len in 0..bytes.len() {
        assert!(veado::from_bytes::<A<u8>>(&bytes[..len]).unwrap_err().is_eof(), "{len} bytes");
    }
}

#[test]
fn iterates_consecutive_dictionaries() {
    let bytes = [1, 2].map(|n| encode_dictionary([encode_small_integer(None, "a", n)])).concat();
    let mut values = veado::Deserializer::from_slice(&bytes).into_iter::<A<u8>>();
    assert_eq!((values.next().unwrap().unwrap(), values.byte_offset()), (a(1), bytes.len() / 2));
    assert_eq!(values.next().unwrap().unwrap(), a(2));
    assert!(values.next().is_none());
}

#[test]
fn splits_fields_and_keys_at_slash() {
    types! { struct Flat { #[serde(rename = "a/x")] x: u8, #[serde(rename = "a/y")] y: u8 } }
    let bytes = encode_dictionary([
        encode_small_integer(None, "a/x", 1),
        encode_small_integer(Some(1), "y", 2),
    ]);
    Veado::assert_round_trip(&bytes, Flat { x: 1, y: 2 });
    Veado::assert_round_trip(&bytes, create_map([("a/x", 1), ("a/y", 2)]));
    Veado::assert_round_trip(&bytes, create_map([("a", create_point(1, 2))]));
    Veado::assert_reads(&bytes, value!({ "a": { "x": 1, "y": 2 } }));
}

#[test]
fn reads_key_as_value_and_prefix() {
    let bytes = encode_dictionary([
        encode_small_integer(None, "a", 1),
        encode_small_integer(Some(0), "b", 2),
    ]);
    Veado::assert_round_trip(&bytes, create_map([("a", 1), ("a/b", 2)]));
    Veado::assert_reads(&bytes, a(1));
    let untyped: Value = veado::from_bytes(&bytes).unwrap();
    assert_eq!(Veado::to_native(&untyped).unwrap(), bytes);
    Veado::assert_reads(veado::to_bytes(&untyped).unwrap(), untyped);
}

#[test]
fn reads_index_with_value_and_children_as_map_key() {
    let bytes = encode_dictionary([
        encode_small_integer(None, "a/0", 2),
        encode_small_integer(Some(0), "b", 3),
    ]);
    Veado::assert_reads(bytes, value!({ "a": { "0": 2, "0/b": 3 } }));
}

#[test]
fn separates_path_from_sibling_named_zero() {
    let lists = a(create_map([("0", vec![0.5]), ("0/1", vec![1.5, 2.5])]));
    Veado::assert_reads(veado::to_bytes(&lists).unwrap(), lists);
}

#[test]
fn preserves_complete_keys_under_value() {
    let bytes = encode_dictionary([
        encode_small_integer(None, "a", 2),
        encode_small_integer(Some(0), "b/c", 3),
    ]);
    let expected = value!({ "a": 2, "a/b/c": 3 });
    assert_eq!(Veado::to_native(&expected).unwrap(), bytes);
    Veado::assert_reads(bytes, expected.clone());
    Veado::assert_reads(veado::to_bytes(&expected).unwrap(), expected);
}

#[test]
fn groups_keys_with_earlier_prefix() {
    let bytes = encode_dictionary([
        encode_small_integer(None, "a/x", 1),
        encode_small_integer(Some(2), "b/y", 9),
        encode_small_integer(Some(2), "a/y", 2),
    ]);
    Veado::assert_reads(&bytes, a(create_point(1, 2)));
    Veado::assert_reads(&bytes, value!({ "a": { "x": 1, "y": 2 }, "b": { "y": 9 } }));
}

#[test]
fn reads_non_minimal_pop() {
    let bytes = encode_dictionary([
        encode_small_integer(None, "a/x", 1),
        encode_small_integer(Some(2), "a/y", 2),
    ]);
    Veado::assert_reads(bytes, a(create_point(1, 2)));
}

#[test]
fn uses_last_duplicate_key() {
    Veado::assert_reads(
        encode_dictionary([
            encode_small_integer(None, "a", 1),
            encode_small_integer(Some(1), "a", 2),
        ]),
        a(2),
    );
}

#[test]
fn skips_value_of_unknown_type() {
    let bytes = encode_dictionary([
        encode_entry(9, None, "new", b"???"),
        encode_small_integer(Some(1), "a", 1),
    ]);
    Veado::assert_reads(bytes, a(1));
}

#[test]
fn rejects_corrupt_entries() {
    for bytes in [
        encode_dictionary([encode_entry(2, None, "x", b"")]),
        encode_dictionary([encode_entry(2, None, "x", b"\x01\x01")]),
        encode_dictionary([encode_entry(2, None, "x", b"\x80")]),
        encode_dictionary([encode_entry(4, None, "x", b"1234")]),
        encode_dictionary([encode_entry(1, None, "x", b"\xff")]),
    ] {
        assert!(veado::from_bytes::<Value>(&bytes).is_err(), "{}", bytes.escape_ascii());
    }
    let overdrawn = encode_dictionary([
        encode_small_integer(None, "x", 1),
        encode_small_integer(Some(2), "y", 2),
    ]);
    assert!(veado::from_bytes::<Point>(&overdrawn).unwrap_err().is_syntax());
    assert!(veado::from_bytes::<IgnoredAny>(&overdrawn).unwrap_err().is_syntax());
}
