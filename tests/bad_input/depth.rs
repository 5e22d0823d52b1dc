//! `max_depth`, in reading, skipping, writing and building trees.

use serde::{Serialize, Serializer};
use triform::{Value, lax, pgex, value, veado};

use crate::entry_points::{self, Limits, read_all};
use crate::formats::Format;
use crate::{MIB, assert_rejected, encode_entry, in_each_format, run_with_memory_limit};

/// A document of `depth` maps, including the root. Each contains the next under the key `name`.
fn create_nested_document(format: &str, name: &str, depth: usize) -> Vec<u8> {
    match format {
        "veado" => {
            [encode_entry(None, &format!("{}x", format!("{name}/").repeat(depth - 1))), vec![0]]
                .concat()
        }
        "pgex" => {
            let names = || (1..depth).map(|level| format!("${}({name})", level + 1));
            let opening = names().map(|name| name + "\nx:1;\n");
            opening.chain(names().rev().map(|name| name + "_END\n")).collect::<String>().into()
        }
        _ => {
            let lines = (0..depth - 1).map(|level| format!("{}{name}\n", " ".repeat(level)));
            format!("{}{}x 1\n", lines.collect::<String>(), " ".repeat(depth - 1)).into()
        }
    }
}

#[test]
fn limits_read_depth_to_128() {
    for format in ["veado", "pgex", "lax"] {
        run_with_memory_limit(16 * MIB, || {
            for (name, result) in read_all(format, &create_nested_document(format, "a", 128)) {
                result.unwrap_or_else(|error| panic!("{name}: {error}"));
            }
            for depth in [129, 300] {
                for (name, result) in read_all(format, &create_nested_document(format, "a", depth))
                {
                    let error = assert_rejected(name, result, "limit of 128 (`max_depth`)");
                    assert!(error.is_syntax(), "{name}");
                }
            }
        });
    }
}

#[test]
fn applies_custom_max_depth() {
    for format in ["veado", "pgex", "lax"] {
        for (name, read) in entry_points::get_entry_points(format) {
            let limits = Limits { depth: Some(3), ..Limits::default() };
            read(&create_nested_document(format, "a", 3), limits)
                .unwrap_or_else(|error| panic!("{name}: {error}"));
            assert_rejected(
                name,
                read(&create_nested_document(format, "a", 4), limits),
                "limit of 3 (`max_depth`)",
            );
        }
    }
}

#[test]
fn limits_depth_of_recursive_type() {
    #[derive(serde::Deserialize)]
    struct Boxed {
        #[serde(rename = "a")]
        _a: Option<Box<Boxed>>,
    }
    #[derive(serde::Deserialize)]
    #[serde(untagged)]
    #[expect(dead_code)]
    enum Untagged {
        Flag(bool),
        Map(std::collections::BTreeMap<String, Untagged>),
    }
    fn check<F: Format>() {
        let [deepest, too_deep] =
            [128, 300].map(|depth| create_nested_document(F::NAME, "a", depth));
        run_with_memory_limit(16 * MIB, || {
            F::from_slice::<Boxed>(&deepest).unwrap();
            assert_rejected(F::NAME, F::from_slice::<Boxed>(&too_deep), "`max_depth`");
            assert_rejected(F::NAME, F::from_slice::<Untagged>(&too_deep), "`max_depth`");
        });
    }
    in_each_format!(check());
}

/// `Lists` deserializes the same line as its own element, recursively.
#[test]
fn limits_recursion_that_consumes_no_input() {
    #[derive(serde::Deserialize)]
    #[expect(dead_code)]
    struct Lists(Vec<Lists>);
    #[derive(serde::Deserialize)]
    struct Root {
        #[serde(rename = "a")]
        _a: Lists,
    }
    run_with_memory_limit(MIB, || {
        assert_rejected("lax", lax::from_str::<Root>("a x"), "`max_depth`")
    });
}

#[test]
fn limits_depth_of_nested_arrays() {
    let text = format!("a:{}{};", "[".repeat(5000), "]".repeat(5000));
    run_with_memory_limit(MIB, || {
        assert_rejected("pgex", pgex::from_str::<Value>(&text), "`max_depth`")
    });
}

#[test]
fn limits_veado_key_depth_in_flat_map_and_container() {
    let dictionary = create_nested_document("veado", "a", 100_000);
    let length = u32::try_from(dictionary.len()).unwrap().to_le_bytes();
    let file = [&b"VEADOTUBE\x07\0\0\0LOBJ"[..], &length, &dictionary].concat();
    run_with_memory_limit(4 * MIB, || {
        let scene = veado::Container::parse(&file).unwrap();
        assert_rejected("properties", scene.properties(7), "`max_depth`");
        assert_rejected("read", scene.chunk(7).unwrap().read::<Value>(), "`max_depth`");
        let flat = veado::from_bytes::<std::collections::BTreeMap<String, u8>>(&dictionary);
        assert_rejected("flat map", flat, "`max_depth`");
    });
}

#[test]
fn round_trips_key_with_more_segments_than_max_depth() {
    for slashes in [127, 128, 1000] {
        let map = std::collections::BTreeMap::from([("a/".repeat(slashes) + "z", 2u8)]);
        let bytes = veado::to_bytes(&map).unwrap();
        assert_eq!(veado::from_bytes(&bytes).ok(), Some(map));
        assert_eq!(veado::Properties::parse(&bytes).unwrap().len(), 1);
    }
}

#[test]
fn limits_write_depth_to_128() {
    fn check<F: Format>() {
        for wrap in [|inner: Value| value!({ "a": inner }), |inner: Value| value!([inner])] {
            run_with_memory_limit(16 * MIB, || {
                let deepest = (0..128).fold(value!(2), |inner, _| wrap(inner));
                assert_eq!(F::from_slice::<Value>(&F::to_vec(&deepest).unwrap()).unwrap(), deepest);
                assert_eq!(
                    F::from_value::<Value>(F::to_value(&deepest).unwrap()).unwrap(),
                    deepest
                );
                let too_deep = wrap(deepest);
                assert_rejected("to_vec", F::to_vec(&too_deep), "`max_depth`");
                assert_rejected("to_value", F::to_value(&too_deep), "`max_depth`");
                assert_rejected("from_value", F::from_value::<Value>(too_deep), "`max_depth`");
            });
        }
    }
    in_each_format!(check());
}

#[test]
fn rejects_cyclic_value() {
    #[derive(Clone, Copy)]
    enum Cyclic {
        List,
        Map,
        Variant,
    }
    impl Serialize for Cyclic {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            match self {
                Self::List => serializer.collect_seq([self]),
                Self::Map => serializer.collect_map([("a", self)]),
                Self::Variant => serializer.serialize_newtype_variant("E", 0, "V", self),
            }
        }
    }
    fn check<F: Format>() {
        for value in [Cyclic::List, Cyclic::Map, Cyclic::Variant] {
            run_with_memory_limit(MIB, || {
                assert_rejected("to_writer", F::to_writer(&mut Vec::new(), &value), "`max_depth`");
                assert_rejected("to_value", F::to_value(value), "`max_depth`");
            });
        }
    }
    in_each_format!(check());
}

#[test]
fn limits_depth_of_json_text() {
    run_with_memory_limit(4 * MIB, || {
        assert!(format!("{}{}", "[".repeat(10_000), "]".repeat(10_000)).parse::<Value>().is_err())
    });
}
