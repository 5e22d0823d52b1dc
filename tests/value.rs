//! `Value`, `Map`, `Number` and `value!`, apart from any format.

use std::borrow::Cow;
use std::hash::{BuildHasher, Hash, RandomState};

use serde_test::{Token, assert_de_tokens, assert_de_tokens_error, assert_tokens};
use triform::map::Entry;
use triform::{Map, Number, Value, value};

fn join_keys(map: &Map) -> String {
    map.keys().map(String::as_str).collect()
}

fn create_letter_map(keys: &str) -> Map<String, Value> {
    keys.chars().zip(0..).map(|(key, n)| (key.to_string(), Value::from(n))).collect()
}

#[track_caller]
fn assert_same<T: Eq + Hash + std::fmt::Debug>(a: T, b: T) {
    let state = RandomState::new();
    assert_eq!(a, b);
    assert_eq!(state.hash_one(a), state.hash_one(b));
}

#[test]
fn stores_value_in_four_words() {
    assert!(size_of::<Value>() <= 32);
}

#[test]
fn matches_serde_json_macro_and_accessors() {
    macro_rules! views {
        ($v:expr) => {
            format!(
                "{:?}",
                (
                    [$v.is_null(), $v.is_boolean(), $v.is_number(), $v.is_string()],
                    [$v.is_i64(), $v.is_u64(), $v.is_f64(), $v.is_array(), $v.is_object()],
                    ($v.as_null(), $v.as_bool(), $v.as_number(), $v.as_str()),
                    ($v.as_i64(), $v.as_u64(), $v.as_f64(), $v.as_array(), $v.as_object()),
                    format!("{0} {0:#} {0:?} {0:#?}", $v),
                )
            )
        };
    }
    macro_rules! check {
        ($(($($tokens:tt)+))*) => {$(
            let (ours, theirs) = (value!($($tokens)+), serde_json::json!($($tokens)+));
            assert_eq!(views!(ours), views!(theirs));
            assert_eq!(ours.to_string().parse::<Value>().unwrap(), ours);
        )*};
    }
    let (key, list) = ("k", vec![1, 2]);
    check! {
        (null) (true) (0) (-1) (u64::MAX) (i64::MIN) (1.0) (-0.0) (1e300) ("a\"\n") (())
        ([]) ({}) ([null]) ([[], {},]) (list) (None::<u8>)
        ([-1, null, 1 + 2, [null, -2], { "a": -3 }, list.len(), false,])
        ({ "a": null, "b": [true], key: list, })
        ({ "a": -1, ("b"): { "c": null }, String::from("d"): list[0], key.repeat(2): [-1] })
        ({ format!("{key}{}", 1): if list.is_empty() { 1 } else { 2 }, "z": Ok::<u8, u8>(1) })
    }
}

#[test]
fn reads_null_and_inserts_keys_by_index() {
    let mut v = Value::default();
    v["a"][String::from("b")] = value!([1, 2]);
    v["a"]["b"][1] = value!("two");
    assert_eq!(v, value!({ "a": { "b": [1, "two"] } }));
    assert!(v["x"][3]["y"].is_null() && v["a"]["b"][2].is_null());
    assert_eq!(v.get(0), None);
    assert_eq!(v.get_mut("x"), None);
    assert_eq!(v["a"].take(), value!({ "b": [1, "two"] }));
    assert_eq!(v, value!({ "a": null }));
}

#[test]
#[should_panic(expected = "not an object")]
fn panics_on_key_assignment_to_number() {
    value!(1)["a"] = Value::Null;
}

#[test]
fn resolves_pointers() {
    let mut v = value!({ "a/b": [10, { "~1": 11 }], "": 12, "01": 13 });
    assert_eq!(v.pointer(""), Some(&v));
    for (pointer, n) in [("/a~1b/0", 10), ("/a~1b/1/~01", 11), ("/", 12), ("/01", 13)] {
        assert_eq!(v.pointer(pointer).unwrap(), n);
        assert_eq!(v.pointer_mut(pointer).unwrap(), n);
    }
    for pointer in ["01", "/a/b", "/a~1b/01", "/a~1b/+1", "/a~1b/2", "/a~1b/", "//"] {
        assert_eq!(v.pointer(pointer), None, "{pointer}");
        assert_eq!(v.pointer_mut(pointer), None, "{pointer}");
    }
}

#[test]
fn converts_and_compares_values() {
    assert_eq!(Value::from(Cow::from("a")), "a");
    assert_eq!(String::from("a"), Value::from("a"));
    assert_eq!(Value::from([Some(1), None]), value!([1, null]));
    assert_eq!(Value::from(&[true][..]), Value::from(vec![true]));
    assert_eq!(Value::from_iter([("a", ())]), value!({ "a": null }));
    assert_eq!(Value::from_iter(1..3), value!([1, 2]));
    assert_eq!(7u8, Value::from(7i128));
    assert_eq!(Value::from(7), 7.0);
    assert_ne!(Value::from(7.0), 7);
    assert_ne!(Value::from(7.0), Value::from(7));
    assert_ne!(Value::from(u64::MAX), -1);
}

#[test]
fn preserves_128_bit_integers() {
    for n in [i128::MIN, i64::MIN as i128 - 1, i64::MIN as i128, -1, 0, 1 << 63, 1 << 64, i128::MAX]
    {
        let number = Number::from_i128(n).unwrap();
        assert_eq!(number.as_i128(), Some(n));
        assert_eq!(number.as_u128(), n.try_into().ok());
        assert_eq!(number.as_i64(), n.try_into().ok());
        assert_eq!(number.as_u64(), n.try_into().ok());
        assert_eq!(number.to_string(), n.to_string());
    }
    assert_eq!(Number::from_u128(u128::MAX).unwrap().as_i128(), None);
    assert_same(Number::from(5u128), Number::from(5i8));
}

#[test]
fn stores_non_finite_floats() {
    assert_same(Value::from(f64::NAN), Value::from(-f32::NAN));
    assert_same(Value::from(0.0), Value::from(-0.0));
    assert_ne!(Value::from(f64::INFINITY), Value::from(f64::NEG_INFINITY));
    assert_eq!(Value::from(f32::NEG_INFINITY), f64::NEG_INFINITY);
    assert_eq!(Number::from_f64(f64::NAN), None);
    assert_eq!(format!("{0} {0:?}", Value::from(f64::NAN)), "null Number(NaN)");
}

#[test]
fn preserves_f32_digits_and_bits() {
    assert_eq!(Value::from(0.1f32), 0.1f64);
    let sample = (0..u32::MAX).step_by(65_521).map(f32::from_bits);
    for float in sample.chain([7.038531e-26, -7.038531e-26, -0.0, f32::MAX]) {
        let back = Value::from(float).as_f64().unwrap() as f32;
        assert!(back.to_bits() == float.to_bits() || back.is_nan() && float.is_nan(), "{float:e}");
    }
}

#[test]
fn parses_long_json_numbers_exactly() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..5000 {
        let mut digits = |most| (0..rng.usize(1..most)).map(|_| rng.digit(10)).collect::<String>();
        let text = format!("1{}.{}", digits(12), digits(12));
        for text in [format!("{text}e-40"), text] {
            assert_eq!(text.parse::<Value>().unwrap().as_f64(), text.parse().ok(), "{text}");
        }
    }
}

#[test]
fn parses_and_prints_json() {
    let text = r#"{"b":[1,-2.5],"a":null}"#;
    assert_eq!(text.parse::<Value>().unwrap().to_string(), text);
    assert_eq!(text.parse::<Map>().unwrap().to_string(), text);
    assert_eq!("-3".parse::<Number>().unwrap(), Number::from(-3));
    assert!("[1,".parse::<Value>().is_err() && "[]".parse::<Map>().is_err());
}

#[test]
fn parses_json_numbers_exactly() {
    let padding = " ".repeat(16);
    for (text, expected) in [
        (u128::MAX.to_string(), value!(u128::MAX)),
        (i128::MIN.to_string(), value!(i128::MIN)),
        (format!("{}0", u128::MAX), value!(u128::MAX as f64 * 10.0)),
        ("1.7976931348623158e308".into(), value!(f64::MAX)),
        ("1e-400".into(), value!(0.0)),
        ("-9999999999999999999".into(), value!(-9_999_999_999_999_999_999_i128)),
        ("18446744073709551616".into(), value!(1_u128 << 64)),
        ("-0".into(), value!(-0.0)),
        ("0".into(), value!(0)),
        ("1E2".into(), value!(100.0)),
    ] {
        for text in [format!("{text}{padding}"), text] {
            assert_eq!(text.parse::<Value>().unwrap().to_string(), expected.to_string(), "{text}");
        }
    }
}

#[test]
fn borrows_from_map_reference() {
    #[derive(serde::Deserialize, Debug, PartialEq)]
    enum Shape<'a> {
        Label { text: &'a str, sizes: std::collections::BTreeMap<u8, bool> },
    }
    let value = value!({ "Label": { "text": "a", "sizes": { "7": 1 } } });
    let map = value.as_object().unwrap();
    let expected = Shape::Label { text: "a", sizes: [(7, true)].into() };
    assert_eq!(serde::Deserialize::deserialize(map).ok(), Some(expected));
    assert_eq!(serde::Deserialize::deserialize(map).ok(), Some(value.clone()));
    let error = <u8 as serde::Deserialize>::deserialize(map).unwrap_err();
    assert!(error.message().contains("a map"), "{error}");
}

#[test]
fn limits_json_depth() {
    let parse_nested = |depth| ("[".repeat(depth) + &"]".repeat(depth)).parse::<Value>();
    assert!(parse_nested(128).is_ok());
    let error = parse_nested(100_000).unwrap_err();
    assert_eq!((error.is_limit(), error.offset()), (true, 128));
}

/// Mutates valid JSON by replacing, inserting and truncating, with serde_json as the oracle.
#[test]
fn parses_json_grammar_like_serde_json() {
    let sample = r#" {"a":[0,-12, 3.5e+1,-0.25,123456789012345,true,false,null,[],{}],
        "é\"":"\\\/\b\f\n\r\t\u00e9\ud83d\ude00 and a long unescaped run","a":{"":[10]} } "#;
    let alphabet = Vec::from_iter("{}[],:\"\\ \n\r\t\0\x0C\x7F+-.0019eEudDcé".chars());
    let mut random = fastrand::Rng::with_seed(1);
    let mut accepted_count = 0;
    for _ in 0..20_000 {
        let mut characters = Vec::from_iter(sample.chars());
        for _ in 0..random.usize(1..3) {
            let index = random.usize(..characters.len());
            let character = *random.choice(&alphabet).unwrap();
            match random.u8(..8) {
                0 => characters.truncate(index + 1),
                1..4 => characters[index] = character,
                _ => characters.insert(index, character),
            }
        }
        let text = String::from_iter(characters);
        // serde_json rounds floats inexactly, so they are compared at a lower precision.
        fn round_floats(value: Value) -> Value {
            match value {
                Value::Array(items) => items.into_iter().map(round_floats).collect(),
                Value::Object(map) => map.into_iter().map(|(k, v)| (k, round_floats(v))).collect(),
                float if float.is_f64() => value!(float.as_f64().unwrap() as f32),
                other => other,
            }
        }
        match (text.parse::<Value>(), serde_json::from_str::<Value>(&text)) {
            (Ok(actual), Ok(expected)) => {
                assert_eq!(round_floats(actual), round_floats(expected), "{text}");
                accepted_count += 1;
            }
            (Err(actual), Err(expected)) => {
                assert!(text.is_char_boundary(actual.offset()), "{text}");
                // serde_json reports a surrogate, and a truncated `\u`, in other words.
                // A second exponent is an invalid number here, and an unexpected token there.
                let is_exponent =
                    text[..actual.offset()].trim_end_matches(['+', '-']).ends_with(['e', 'E']);
                if !is_exponent && !format!("{actual}{expected}").contains("escape") {
                    assert!(
                        expected.to_string().starts_with(&actual.message()),
                        "{text}: {actual}"
                    );
                }
            }
            (actual, expected) => panic!("{text}: {actual:?}, expected {expected:?}"),
        }
    }
    assert!(accepted_count > 2000, "{accepted_count}");
}

#[test]
fn preserves_key_order_without_comparing_it() {
    assert_same(value!({ "a": 1, "b": 2 }), value!({ "b": 2, "a": 1 }));
    assert_ne!(value!({ "a": 1 }), value!({ "a": 1, "b": 2 }));
    assert_ne!(value!({ "a": 1, "b": 2 }), value!({ "a": 2, "b": 1 }));

    let mut map = create_letter_map("edcba");
    assert_eq!(map.insert("d".into(), Value::Null), Some(value!(1)));
    map.remove("e");
    assert_eq!(join_keys(&map), "dcba");
    map.swap_remove("d");
    map.append(&mut create_letter_map("zc"));
    assert_eq!(join_keys(&map), "acbz");

    let mut nested = value!([{ "b": { "d": 0, "c": 0 }, "a": 0 }]);
    nested.sort_all_objects();
    assert_eq!(nested.to_string(), r#"[{"a":0,"b":{"c":0,"d":0}}]"#);
}

#[test]
fn edits_map_through_entry_api() {
    let mut map = create_letter_map("abc");
    map.entry("d").and_modify(|_| unreachable!()).or_insert(value!(3));
    map.entry("b").and_modify(|v| *v = value!(9)).or_insert_with(|| unreachable!());
    assert!(matches!(map.entry("x"), Entry::Vacant(entry) if entry.key() == "x"));
    let Entry::Occupied(entry) = map.entry("a") else { panic!("`a` is present") };
    assert_eq!(entry.remove(), 0);
    assert_eq!(map.to_string(), r#"{"b":9,"c":2,"d":3}"#);
}

/// Large maps are indexed and small ones are not, so edit across that size in both directions.
#[test]
fn edits_map_like_list_of_pairs() {
    let (mut map, mut model) = (Map::new(), Vec::<(String, Value)>::new());
    let mut seed = 1u64;
    let mut below = |limit: usize| {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (seed >> 33) as usize % limit
    };
    for step in 0..5000 {
        let (key, value) = (below(80).to_string(), Value::from(step));
        let at = model.iter().position(|(k, _)| *k == key);
        assert_eq!(map.contains_key(&key), at.is_some());
        match below(100) {
            0 => {
                map.retain(|k, _| *k < key);
                model.retain(|(k, _)| *k < key);
            }
            1 => {
                map.sort_keys();
                model.sort_by(|a, b| a.0.cmp(&b.0));
            }
            2..15 => assert_eq!(map.remove_entry(&key), at.map(|at| model.remove(at))),
            15..30 => assert_eq!(map.swap_remove_entry(&key), at.map(|at| model.swap_remove(at))),
            30..50 => {
                let old = at.map(|at| model.remove(at).1);
                let to = below(model.len() + 1);
                model.insert(to, (key.clone(), value.clone()));
                assert_eq!(map.shift_insert(to, key, value), old);
            }
            _ => {
                map.insert(key.clone(), value.clone());
                match at {
                    Some(at) => model[at].1 = value,
                    None => model.push((key, value)),
                }
            }
        }
        assert!(map.iter().eq(model.iter().map(|(k, v)| (k, v))));
        assert!(model.iter().all(|(k, v)| map[k] == *v));
    }
}

#[test]
fn serializes_value_as_tokens() {
    assert_tokens(
        &value!({ "z": [null, true, "s"], "a": -1 }),
        &[
            Token::Map { len: Some(2) },
            Token::Str("z"),
            Token::Seq { len: Some(3) },
            Token::Unit,
            Token::Bool(true),
            Token::Str("s"),
            Token::SeqEnd,
            Token::Str("a"),
            Token::I64(-1),
            Token::MapEnd,
        ],
    );
    assert_de_tokens(&Value::Null, &[Token::None]);
    assert_de_tokens(&value!("c"), &[Token::Some, Token::Char('c')]);
    assert_de_tokens(&value!(0.1), &[Token::F32(0.1)]);
    assert_de_tokens(&value!([]), &[Token::Seq { len: Some(usize::MAX) }, Token::SeqEnd]);
    assert_de_tokens_error::<Value>(
        &[Token::Bytes(b"a")],
        "invalid type: byte array, expected null, a bool, a number, a string, a list or a map",
    );
}

#[test]
fn serializes_number_as_tokens() {
    assert_tokens(&Number::from(1i8), &[Token::U64(1)]);
    assert_tokens(&Number::from(u64::MAX as u128), &[Token::U64(u64::MAX)]);
    assert_tokens(&Number::from(i64::MIN as i128), &[Token::I64(i64::MIN)]);
    assert_tokens(&Number::from_f64(1.5).unwrap(), &[Token::F64(1.5)]);
    assert_tokens(&Value::from(f64::INFINITY), &[Token::F64(f64::INFINITY)]);
    assert_de_tokens(&Number::from(1u8), &[Token::I32(1)]);
    assert_de_tokens_error::<Number>(
        &[Token::Str("1")],
        "invalid type: string \"1\", expected a number",
    );
}

// serde_test has no 128-bit tokens.
#[test]
fn serializes_128_bit_integers() {
    use serde::Deserialize;
    use serde::de::value::{Error, I128Deserializer, U128Deserializer};

    let high = Value::deserialize(U128Deserializer::<Error>::new(u128::MAX)).unwrap();
    let low = Number::deserialize(I128Deserializer::<Error>::new(i128::MIN)).unwrap();
    assert_eq!(serde_json::to_string(&high).unwrap(), u128::MAX.to_string());
    assert_eq!(serde_json::to_string(&low).unwrap(), i128::MIN.to_string());
}

#[test]
fn deserializes_number_as_any_type_in_range() {
    use serde::Deserialize;

    assert_eq!(f32::deserialize(&Number::from(3)).unwrap(), 3.0);
    assert_eq!(u8::deserialize(Number::from(255)).unwrap(), 255);
    assert!(u8::deserialize(Number::from(256)).is_err());
}
