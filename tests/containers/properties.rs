use proptest::prelude::*;
use serde::Deserialize;
use triform::veado::{Options, Properties, Property};

use crate::{encode_long_keys, support};

/// `a/x` = 300, `a/y` = -1, `b/s` = "hi", `b/v` = [1, -2].
const WORKED: &[u8] = b"\x02\x03a/x\x02\xac\x02\x03\x01\x01y\x01\x01\x01\x02\x03b/s\x02hi\
    \x04\x01\x01v\x10\0\0\0\0\0\0\xf0\x3f\0\0\0\0\0\0\0\xc0\0";

/// A needless pop, a padded size, a negative zero, a repeated key, an unknown type, an empty push.
const NON_CANONICAL: &[u8] = b"\x02\x03a/x\x01\x01\x03\x02\x03a/y\x81\x00\x00\x02\x01\x01x\x01\x02\
    \x09\x01\x01u\x02\xff\xfe\x01\x01\x00\x01t\0";

fn list_keys(properties: &Properties) -> Vec<&str> {
    properties.iter().map(|(key, _)| key).collect()
}

#[test]
fn reads_and_writes_every_documented_type() {
    let parsed = Properties::parse(WORKED).unwrap();
    assert_eq!(
        format!("{parsed:?}"),
        r#"{"a/x": 300, "a/y": -1, "b/s": "hi", "b/v": [1.0, -2.0]}"#
    );

    let mut built = Properties::from_iter([("a/x", 300), ("a/y", -1)]);
    built.insert("b/s", "hi");
    built.insert("b/v", [1.0, -2.0]);
    assert_eq!(built, parsed);
    assert_eq!(built.to_bytes(), WORKED);
    assert_eq!(Properties::new().to_bytes(), [0]);
}

#[test]
fn converts_property_only_to_its_type() {
    assert_eq!(Property::from(i64::MIN).as_i64(), Some(i64::MIN));
    assert_eq!(Property::from(u64::MAX).as_u64(), Some(u64::MAX));
    assert_eq!(Property::from(u64::MAX).as_i64(), None);
    assert_eq!(Property::from(-1).as_u64(), None);
    assert_eq!([0, 1, 2].map(|n| Property::from(n).as_bool()), [Some(false), Some(true), None]);
    assert_eq!(Property::from(3).as_f64(), Some(3.0));
    assert_eq!(Property::from(3).as_str(), None);
    assert_eq!(Property::from([1.0, 2.0]).as_f64(), None);
    assert_eq!(Property::from("eight by").to_floats(), None);
    assert_eq!(Property::from("1").as_i128(), None);
    for (tag, bytes) in [(0, &b""[..]), (1, b"\xff"), (2, b""), (3, b"\x80"), (4, b"1234")] {
        assert!(Property::from_raw(tag, bytes).unwrap_err().is_data());
    }
}

#[test]
fn keeps_non_canonical_bytes_until_keys_change() {
    let mut properties = Properties::parse(NON_CANONICAL).unwrap();
    assert_eq!(
        format!("{properties:?}"),
        r#"{"a/x": 2, "a/y": 0, "a/u": type 9 [ff, fe], "a": "t"}"#
    );
    properties.insert("a/x", 2);
    properties.remove("absent");
    properties.retain(|_, _| true);
    assert_eq!(properties.to_bytes(), NON_CANONICAL);

    assert_eq!(properties.insert("a", 5), Some("t".into()));
    assert_eq!(
        properties.to_bytes(),
        [&NON_CANONICAL[..NON_CANONICAL.len() - 6], b"\x02\x01\x00\x01\x05\0"].concat()
    );
}

#[test]
fn keeps_order_and_unknown_types_on_edit() {
    let mut properties = Properties::parse(NON_CANONICAL).unwrap();
    assert_eq!(properties.remove("a/x"), Some(2.into()));
    assert_eq!(properties.insert("new", true), None);
    let parsed = Properties::parse(&properties.to_bytes()).unwrap();
    assert_eq!(list_keys(&parsed), ["a/y", "a/u", "a", "new"]);
    assert_eq!((parsed["a/u"].tag(), parsed["a/u"].as_bytes()), (9, &b"\xff\xfe"[..]));

    let mut properties = Properties::parse(WORKED).unwrap();
    properties.retain(|key, _| key.starts_with("b/"));
    assert_eq!(list_keys(&Properties::parse(&properties.to_bytes()).unwrap()), ["b/s", "b/v"]);
}

#[test]
fn reads_subset_of_keys_into_type() {
    #[derive(Deserialize, Debug)]
    struct Partial {
        b: B,
    }
    #[derive(Deserialize, Debug)]
    struct B {
        v: (f64, f64),
    }
    let mut properties = Properties::parse(WORKED).unwrap();
    properties.insert("b/u", Property::from_raw(9, b"?").unwrap());
    assert_eq!(properties.read::<Partial>().unwrap().b.v, (1.0, -2.0));
    properties.insert("b/v", "text");
    assert_eq!(properties.read::<Partial>().unwrap_err().path(), "b.v");
}

#[test]
fn rejects_every_truncation() {
    for bytes in [WORKED, NON_CANONICAL] {
        for len in 0..bytes.len() {
            let error = Properties::parse(&bytes[..len]).unwrap_err();
            assert!(error.is_eof() && error.offset() == len, "{error}");
        }
    }
}

#[test]
fn reports_cause_and_offset() {
    for (bytes, message) in [
        (&b"\0\0"[..], "bytes follow the end of the dictionary, at byte offset 1"),
        (b"\x01\x01\xff\0\0", "a key that is not UTF-8, at byte offset 2"),
        (b"\x01\x01k\x01\xff\0", "a string that is not UTF-8, at k, byte offset 4"),
        (b"\x01\x05$root\x01\xff\0", "a string that is not UTF-8, at $root, byte offset 8"),
        (
            b"\x01\x01k\xff\xff\xff\xff\x7f",
            "the input ends before its dictionary does, at byte offset 8",
        ),
    ] {
        assert_eq!(Properties::parse(bytes).unwrap_err().to_string(), message);
    }
}

#[test]
fn names_exceeded_limit() {
    let refusal = |options: Options, bytes| options.parse_properties(bytes).unwrap_err().message();
    assert!(Options::new().max_depth(2).max_bytes(WORKED.len()).parse_properties(WORKED).is_ok());
    assert!(refusal(Options::new().max_depth(1), WORKED).contains("`max_depth`"));
    assert!(refusal(Options::new().max_bytes(WORKED.len() - 1), WORKED).contains("`max_bytes`"));
    // 100 GB of keys, from 2 MB.
    assert!(
        refusal(Options::new(), &encode_long_keys(1_000_000, 100_000)).contains("expands past")
    );
}

proptest! {
    #![proptest_config(support::create_seeded_config(2000))]

    #[test]
    fn round_trips_edits(
        first in prop::collection::vec(("[ab/]{0,5}", any::<i64>()), 0..8),
        edits in prop::collection::vec(("[ab/]{0,2}", any::<Option<i64>>()), 0..4),
    ) {
        let built = Properties::from_iter(first);
        let mut properties = Properties::parse(&built.to_bytes()).unwrap();
        prop_assert!(properties.iter().eq(built.iter()));
        for (key, value) in edits {
            match value {
                Some(value) => properties.insert(key, value),
                None => properties.remove(&key),
            };
        }
        prop_assert!(Properties::parse(&properties.to_bytes()).unwrap().iter().eq(properties.iter()));
    }

    #[test]
    fn round_trips_every_parsed_dictionary(index in 0..NON_CANONICAL.len(), byte in 0..12u8) {
        let mut bytes = NON_CANONICAL.to_vec();
        bytes[index] = byte;
        match Properties::parse(&bytes) {
            Ok(properties) => prop_assert_eq!(properties.to_bytes(), bytes),
            Err(error) => prop_assert!(error.offset() <= bytes.len() && !error.is_data()),
        }
    }
}
